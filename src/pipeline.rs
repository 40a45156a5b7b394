//! Checking that separable programs fit together.

use crate::ir::Executable;
use crate::{Code, Diagnostics, Pipeline, ProgramCode, Target};
use glspv_linker::link::{self, PipelineProgram};
use glspv_linker::passes::omit_dead_uses;

/// Says whether separable `programs`, given in any order and each with all its stages, make a pipeline.
///
/// It checks the order of their stages, the interfaces between them by the rules of a link, and the
/// combined limits of `target`. Each program keeps its own uniform locations.
///
/// ```
/// use glspv::{LinkOptions, Module, ProgramCode, Stage, Target};
///
/// let target = Target::desktop();
/// let link = |stage, path| -> Result<_, Box<dyn std::error::Error>> {
///     let bytes = std::fs::read(path)?;
///     let shader = Module::parse(&bytes, &target)?.specialize(stage, "main", &[])?;
///     Ok(ProgramCode::link([&shader], &target, LinkOptions::new().with_separable(true))?)
/// };
/// let vertex = link(Stage::Vertex, "examples/shaders/lit.vert.spv")?;
/// let fragment = link(Stage::Fragment, "examples/shaders/lit.frag.spv")?;
///
/// let pipeline = glspv::check_pipeline([&vertex, &fragment], &target)?;
/// assert_eq!(pipeline.varyings[0].to, Stage::Fragment);
/// assert!(glspv::check_pipeline([&vertex, &vertex], &target).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check_pipeline<'a>(
    programs: impl IntoIterator<Item = &'a ProgramCode>,
    target: &Target,
) -> Result<Pipeline, Diagnostics> {
    let (mut members, mut names) = (Vec::new(), true);
    let programs: Vec<_> = programs.into_iter().collect();
    for code in &programs {
        members.push(PipelineProgram { program: code.program(), stages: code.interfaces()? });
        names &= code.reports_names;
    }
    link::check_pipeline(&members, target, names).or_else(|errors| {
        let is_of_interfaces =
            errors.has(Code::InterfaceMissing) || errors.has(Code::InterfaceType);
        if !is_of_interfaces {
            return Err(errors);
        }
        // As in a link, an input that only dead code reads needs no output.
        let live: Vec<Vec<_>> =
            programs.iter().map(|code| code.stages().iter().map(live_code).collect()).collect();
        let members: Vec<_> = (programs.iter().zip(&live))
            .map(|(code, stages)| PipelineProgram {
                program: code.program(),
                stages: stages.iter().map(Executable::interface).collect(),
            })
            .collect();
        link::check_pipeline(&members, target, names)
    })
}

/// A copy of `stage` without the uses that its constants make dead, if those can be found.
fn live_code(stage: &Executable) -> Executable {
    let mut live = stage.clone();
    if omit_dead_uses(&mut live).is_ok() { live } else { stage.clone() }
}
