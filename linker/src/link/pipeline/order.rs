//! Which programs go together, by their stages (OpenGL 4.6, 7.4 and 11.1.3.11).

use crate::diagnostic::{Code, Diagnostics, Fault};
use crate::query::Program;
use crate::{PerStage, Stage};

/// "the vertex + geometry program" or the like. A stage has one program, so this tells them apart.
fn label(program: &Program) -> String {
    let stages: Vec<_> = program.stages().iter().map(Stage::name).collect();
    format!("the {} program", stages.join(" + "))
}

fn error(stage: Stage, message: String, rule: &'static str) -> Fault {
    Code::StageCombination.error(message).in_stage(stage).rule(rule)
}

/// Succeeds if `programs` are separable, and their stages can be active together.
pub(super) fn check(programs: &[&Program]) -> Result<(), Diagnostics> {
    if programs.is_empty() {
        let rule = "a pipeline has at least one stage (OpenGL 4.6, 11.1.3.11)";
        return Err(Code::StageCombination.error("the pipeline has no programs").rule(rule).into());
    }
    let (mut errors, mut owners) =
        (Diagnostics::default(), PerStage::<Option<&Program>>::default());
    for &program in programs {
        if let Some(first) = program.stages().iter().next().filter(|_| !program.is_separable()) {
            let rule =
                "each program of a pipeline is linked with `PROGRAM_SEPARABLE` (OpenGL 4.6, 7.4)";
            errors.report(|| error(first, format!("{} is not separable", label(program)), rule));
        }
        for stage in program.stages().iter() {
            let Some(owner) = owners[stage] else {
                owners[stage] = Some(program);
                continue;
            };
            errors.report(|| {
                let message = match owner.stages() == program.stages() {
                    true => format!("two programs have a {stage} stage"),
                    false => {
                        format!("{} and {} both have a {stage} stage", label(owner), label(program))
                    }
                };
                error(stage, message, "each stage comes from one program (OpenGL 4.6, 7.4)")
            });
        }
    }
    check_interleaving(&owners, &mut errors);
    check_vertex_stage(&owners, &mut errors);
    errors.or_ok(())
}

fn check_interleaving(owners: &PerStage<Option<&Program>>, errors: &mut Diagnostics) {
    let owned = || Stage::ALL.into_iter().filter_map(|stage| Some((stage, owners[stage]?)));
    for (stage, inner) in owned() {
        let surrounds = |program: &Program| {
            let has = |side| program.stages().iter().any(|own| own.cmp(&stage) == side);
            has(std::cmp::Ordering::Less)
                && has(std::cmp::Ordering::Greater)
                && !program.stages().contains(stage)
        };
        if let Some((_, outer)) = owned().find(|(_, program)| surrounds(program)) {
            let (inner, outer) = (label(inner), label(outer));
            let message =
                format!("the {stage} stage of {inner} lies between two stages of {outer}");
            let rule =
                "no other program runs between two stages of a program (OpenGL 4.6, 11.1.3.11)";
            errors.push(error(stage, message, rule));
        }
    }
}

fn check_vertex_stage(owners: &PerStage<Option<&Program>>, errors: &mut Diagnostics) {
    let has = |stage: Stage| owners[stage].is_some();
    let needs_vertices = |&stage: &Stage| has(stage) && stage.properties().has_arrayed_inputs;
    if let Some(stage) = Stage::ALL.into_iter().find(needs_vertices).filter(|_| !has(Stage::Vertex))
    {
        let rule = "tessellation and geometry stages need a vertex stage (OpenGL 4.6, 11.1.3.11)";
        let message = format!("the pipeline has a {stage} stage but no vertex stage");
        errors.push(error(stage, message, rule));
    }
}
