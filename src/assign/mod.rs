//! Giving a program the wiring that GLSL's linker would have given it.
//!
//! ```
//! use glspv::assign::{Pins, assign};
//! use glspv::{LinkOptions, Module, Stage, Target};
//!
//! let target = Target::desktop();
//! let vertex = std::fs::read("examples/shaders/lit.vert.spv")?;
//! let fragment = std::fs::read("examples/shaders/lit.frag.spv")?;
//! let shaders = [
//!     Module::parse(&vertex, &target)?.specialize(Stage::Vertex, "main", &[])?,
//!     Module::parse(&fragment, &target)?.specialize(Stage::Fragment, "main", &[])?,
//! ];
//! let mut pins = Pins::default();
//! pins.uniform_blocks.insert("Scene".into(), 3.into());
//! let assigned = assign(&shaders, &target, &mut pins)?;
//! let program = glspv::link(&assigned.shaders, &target, LinkOptions::default())?;
//! assert_eq!(program.uniform_blocks()[0].binding, 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod defaults;
mod renumber;

pub use defaults::with_defaults;

pub(crate) use advice::advise;
pub use glspv_linker::link::assign::{Move, Number, Pin, Pins};

use crate::code::{all_or_errors, in_pipeline_order};
use crate::{Diagnostics, Shader, Target};
use glspv_linker::link::assign::plan;

/// A program whose numbers follow its names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assigned {
    /// In pipeline order, specialized as before. [`Shader::words`] gives each one's module.
    pub shaders: Vec<Shader<'static>>,
    /// Each number that changed.
    pub moves: Vec<Move>,
    /// The moves that are a guess.
    pub warnings: Diagnostics,
}

/// Gives each name one location or binding in all of `shaders`, and different names different ones.
///
/// Only numbers change, and only where they must. `pins` are kept, and gain the number of every
/// other resource. The result is not linked, so it may have errors that numbers do not cause.
pub fn assign<'s, 'm: 's>(
    shaders: impl IntoIterator<Item = &'s Shader<'m>>,
    target: &Target,
    pins: &mut Pins,
) -> Result<Assigned, Diagnostics> {
    Ok(assign_group([shaders], target, pins)?.remove(0))
}

/// Like [`assign`], for programs that are all to have a resource's name at one number.
pub fn assign_group<'s, 'm: 's>(
    programs: impl IntoIterator<Item = impl IntoIterator<Item = &'s Shader<'m>>>,
    target: &Target,
    pins: &mut Pins,
) -> Result<Vec<Assigned>, Diagnostics> {
    let programs = all_or_errors(programs.into_iter().map(in_pipeline_order))?;
    let interfaces =
        |shaders: &Vec<&'s Shader<'m>>| shaders.iter().map(|it| it.interface()).collect();
    let plan = plan(&programs.iter().map(interfaces).collect::<Vec<_>>(), target, pins)?;
    let assigned =
        programs.iter().zip(plan.moves).zip(plan.warnings).map(|((shaders, moves), warnings)| {
            let renumbered = |shader: &&Shader<'_>| {
                // The stages of one module get the same words, so that each file can stand for all.
                let is_in_module = |moved: &&Move| {
                    shaders.iter().any(|it| {
                        it.stage() == moved.stage && std::ptr::eq(it.words(), shader.words())
                    })
                };
                let words = renumber::apply(shader.words(), moves.iter().filter(is_in_module));
                shader.with_words(words.map_err(|fault| fault.in_stage(shader.stage()))?, target)
            };
            let shaders = all_or_errors(shaders.iter().map(renumbered))?;
            Ok::<_, Diagnostics>(Assigned { shaders, moves, warnings })
        });
    let assigned = all_or_errors(assigned)?;
    *pins = plan.pins;
    Ok(assigned)
}
