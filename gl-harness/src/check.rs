//! Holding a linked program against the witnesses.

use crate::{Context, DriverError, DriverProgram, Judgement, SpirvStage, Verdict, Witness};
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
    let doubted = memory::witness(context, program, modules, &mut verdict);
    match link() {
        Ok(theirs) => query::compare((program, modules), &theirs, witness, &doubted, &mut verdict),
        Err(error @ DriverError::Link(_)) if has_two_views(program) => {
            verdict.add(Judgement::DriverFault, witness, "the program", error).reason =
                "two views of one binding are valid";
            let detail = "the driver has no program to query";
            verdict.add(Judgement::Unwitnessed, witness, "every resource", detail);
        }
        Err(error) => {
            verdict.add(Judgement::Failure, witness, "the program", error);
        }
    }
    verdict
}

fn has_two_views(program: &Program) -> bool {
    let shares_a_binding = |blocks: &[Buffer]| {
        let mut seen = std::collections::HashSet::new();
        !blocks.iter().all(|block| seen.insert(block.binding))
    };
    shares_a_binding(program.uniform_blocks()) || shares_a_binding(program.storage_blocks())
}
