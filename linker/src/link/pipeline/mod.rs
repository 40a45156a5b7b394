//! Whether separable programs fit together in one pipeline (OpenGL 4.6, 7.4 and 11.1.3.11).
//!
//! The link's own steps for varyings and totals run over the stages of all programs. Those for
//! uniforms and blocks do not, since each program keeps its own.

mod built_in_blocks;
mod order;
mod primitives;
mod resources;

pub use primitives::check_primitive_flow;

use super::parts::Port;
use super::{Global, LinkOptions, Linker, varyings_between};
use crate::diagnostic::{Code, Diagnostics, Fault};
use crate::ir::Interface;
use crate::query::{Program, StagePair, StageState};
use crate::target::Target;
use crate::{PipelineKind, Stage, Stages};

/// One program of a pipeline.
#[derive(Clone, Debug)]
pub struct PipelineProgram<'a> {
    /// What its link made.
    pub program: &'a Program,
    /// The stages that it was linked from.
    pub stages: Vec<Interface<'a>>,
}

/// Separable programs that fit together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pipeline {
    /// The stages of each program, in pipeline order.
    pub programs: Vec<Stages>,
    /// What passes from each graphics stage to the next, within a program or between two.
    pub varyings: Vec<StagePair>,
    /// What may go wrong when the programs are used together. Their own warnings are not repeated.
    pub warnings: Diagnostics,
}

/// Checks `programs`, given in any order, and reports every way in which they do not fit.
///
/// Unless `names` is set, the names in [`Pipeline::varyings`] are empty.
pub fn check_pipeline(
    programs: &[PipelineProgram<'_>],
    target: &Target,
    names: bool,
) -> Result<Pipeline, Diagnostics> {
    let mut members: Vec<_> = programs.iter().map(|member| member.program).collect();
    members.sort_by_key(|program| program.stages().iter().next());
    order::check(&members)?;

    let mut stages: Vec<_> = programs.iter().flat_map(|member| &member.stages).copied().collect();
    stages.sort_by_key(|stage| stage.entry.stage);
    let is_graphics =
        |it: &Interface<'_>| it.entry.stage.properties().pipeline == PipelineKind::Graphics;
    let graphics = &stages[..stages.partition_point(is_graphics)];

    let mut whole = Program { state: joint_state(&members), ..Program::default() };
    let options = LinkOptions::new().with_separable(true).with_names(names);
    let mut linker = Linker::new(&stages, target, options, &mut whole);
    linker.is_pipeline = true;
    if let Err(fault) = linker.run_pipeline(&members, graphics) {
        linker.errors.push(fault);
    }
    linker.errors.or_ok(())?;

    let mut warnings = Diagnostics::default();
    let is_known = |warning| members.iter().any(|program| program.warnings().contains(warning));
    let new = whole.warnings().iter().filter(|&warning| !is_known(warning));
    new.for_each(|warning| warnings.push(Box::new(warning.clone())));
    Ok(Pipeline {
        programs: members.iter().map(|program| program.stages()).collect(),
        varyings: varyings_between(&whole, graphics, names)?,
        warnings,
    })
}

/// The state of each stage, from the program that has it.
fn joint_state(programs: &[&Program]) -> StageState {
    let states = || programs.iter().map(|program| program.state());
    StageState {
        tess_control_output_vertices: states().find_map(|state| state.tess_control_output_vertices),
        tessellation: states().find_map(|state| state.tessellation),
        geometry: states().find_map(|state| state.geometry),
        fragment: states().find_map(|state| state.fragment),
        compute: states().find_map(|state| state.compute),
    }
}

impl<'a> Linker<'a> {
    /// Like [`Linker::run`], for the stages of several `programs`.
    fn run_pipeline(
        &mut self,
        programs: &[&Program],
        graphics: &'a [Interface<'a>],
    ) -> Result<(), Fault> {
        self.survey()?;
        self.compare_domains();
        let flow = check_primitive_flow(programs).err().unwrap_or_default();
        flow.iter().for_each(|error| self.errors.push(error.clone().into()));
        // Where a stage is missing, the interfaces around it mean nothing. The totals still do.
        let graphics = if flow.has(Code::StageCombination) { &[] } else { graphics };
        if !graphics.is_empty() {
            let geometry = graphics.iter().filter(|stage| stage.entry.stage == Stage::Geometry);
            self.is_passthrough =
                geometry.flat_map(Global::all).any(|global| Port::new(global).is_passthrough);
            let all = std::mem::replace(&mut self.stages, graphics);
            self.link_varyings();
            if self.options.names && self.errors.is_empty() {
                self.warn_of_crossed_wires();
            }
            self.stages = all;
        }
        for pair in graphics.windows(2) {
            let has =
                |program: &Program, at: usize| program.stages().contains(pair[at].entry.stage);
            if !programs.iter().any(|program| has(program, 0) && has(program, 1)) {
                self.compare_built_in_blocks(&pair[0], &pair[1]);
            }
        }
        programs.iter().for_each(|program| self.count_resources(program));
        self.check_totals();
        self.check_sampler_units()
    }
}
