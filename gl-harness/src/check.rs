//! Holding a linked program against the witnesses.

use crate::context::Context;
use crate::error::DriverError;
use crate::program::{DriverProgram, SpirvStage};
use crate::rulings::TWO_VIEWS;
use crate::verdict::{Judgement, Verdict, Witness};
use crate::{memory, query};
use glspv_linker::Stage;
use glspv_linker::query::{Buffer, Program};

/// Holds `program`, linked from `modules`, against memory and the driver's queries on `modules`.
///
/// The modules go to the driver in this process, so their code must be valid.
pub fn check(context: &Context, program: &Program, modules: &[SpirvStage<'_>]) -> Verdict {
    let link = || DriverProgram::from_spirv(context, modules, program.is_separable());
    hold(context, program, modules, Witness::Query, link)
}

/// As [`check`], but queries the driver on the GLSL that `modules` were compiled from, names too.
pub fn check_glsl(
    context: &Context,
    program: &Program,
    modules: &[SpirvStage<'_>],
    sources: &[(Stage, impl AsRef<str>)],
) -> Verdict {
    let link = || DriverProgram::from_glsl(context, sources, program.is_separable());
    hold(context, program, modules, Witness::Glsl, link)
}

fn hold<'c>(
    context: &'c Context,
    program: &Program,
    modules: &[SpirvStage<'_>],
    witness: Witness,
    link: impl FnOnce() -> Result<DriverProgram<'c>, DriverError>,
) -> Verdict {
    let mut verdict = Verdict::new(context.driver());
    let confirmed = memory::witness(context, program, modules, &mut verdict);
    match link() {
        Ok(theirs) => query::compare(program, modules, &theirs, witness, &confirmed, &mut verdict),
        Err(error) => {
            let is_about_views =
                matches!(&error, DriverError::Link(log) if log.contains(VIEWS_REFUSED));
            let ruling = (is_about_views && has_two_views(program)).then_some(TWO_VIEWS);
            verdict.add_difference(witness, "the program", error, ruling);
            let detail = "the driver has no program to query";
            verdict.add(Judgement::Unwitnessed, witness, "every resource", detail, "");
        }
    }
    verdict.conclude()
}

/// What Mesa's log says when it refuses two views of one binding.
const VIEWS_REFUSED: &str = "has mismatching definitions";

fn has_two_views(program: &Program) -> bool {
    let shares_a_binding = |blocks: &[Buffer]| {
        let mut seen = std::collections::HashSet::new();
        !blocks.iter().all(|block| seen.insert(block.binding))
    };
    shares_a_binding(program.uniform_blocks()) || shares_a_binding(program.storage_blocks())
}
