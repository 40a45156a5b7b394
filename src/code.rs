//! A linked program together with the code of all its stages.

use crate::emit::{EmittedSize, emit_stage};
use crate::ir::{EntryPoint, Executable, Interface};
use crate::passes::{Pass, SIMPLIFY};
use crate::query::StagePair;
use crate::{Code, Diagnostics, EmitOptions, Fault, LinkOptions, Program, Shader, Stage, Target};
use glspv_linker::link::varyings_between;
use glspv_linker::passes::{adopt, check_edit, optimize};
use std::sync::Arc;

/// A linked [`Program`] and the validated IR of its stages, which cannot be mismatched.
///
/// Passes change the code, never the program's answers. A clone shares the program and has code of
/// its own. After a pass has failed, the code is gone and each later call gives the same error.
///
/// ```
/// use glspv::{EmitOptions, LinkOptions, Module, ProgramCode, Stage, Target, passes};
///
/// let target = Target::desktop();
/// let vertex = std::fs::read("examples/shaders/lit.vert.spv")?;
/// let fragment = std::fs::read("examples/shaders/lit.frag.spv")?;
/// let shaders = [
///     Module::parse(&vertex, &target)?.specialize(Stage::Vertex, "main", &[])?,
///     Module::parse(&fragment, &target)?.specialize(Stage::Fragment, "main", &[])?,
/// ];
/// let mut code = ProgramCode::link(&shaders, &target, LinkOptions::default())?;
/// assert_eq!(code.program().uniform_blocks().len(), 1);
///
/// let modules = code.emit(EmitOptions::default())?;
/// assert_eq!(modules[1].0, Stage::Fragment);
///
/// code.run(passes::LOWER)?;
/// assert!(code.stages().iter().all(|stage| stage.functions.len() == 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProgramCode {
    program: Arc<Program>,
    /// In pipeline order; or the error of the pass that left them invalid.
    stages: Result<Vec<Executable>, Diagnostics>,
    /// The entry points as they were linked, once the optimizer has changed their varyings.
    linked_entries: Option<Arc<[EntryPoint]>>,
    /// Whether the optimizer was the last to change the code, which then needs no simplifying.
    is_optimized: bool,
    driver_is_known: bool,
    pub(crate) reports_names: bool,
}

impl ProgramCode {
    /// Links `shaders` and translates their code. The errors are those of both steps.
    pub fn link<'s, 'm: 's>(
        shaders: impl IntoIterator<Item = &'s Shader<'m>>,
        target: &Target,
        options: LinkOptions,
    ) -> Result<ProgramCode, Diagnostics> {
        let mut shaders: Vec<_> = shaders.into_iter().collect();
        shaders.sort_by_key(|shader| shader.stage());
        // Several shaders for one stage do not link, however many there are.
        let firsts = shaders.chunk_by(|a, b| a.stage() == b.stage()).map(|alike| alike[0]);
        let stages = all_or_errors(firsts.map(Shader::translate));
        let (program, mut stages) = match (crate::link(shaders, target, options), stages) {
            (Err(mut errors), Err(more)) => {
                errors.append(more);
                return Err(errors);
            }
            (program, stages) => (program?, stages?),
        };
        stages.iter_mut().try_for_each(|stage| adopt(stage, &program))?;
        Ok(ProgramCode {
            program: Arc::new(program),
            stages: Ok(stages),
            linked_entries: None,
            is_optimized: false,
            driver_is_known: target.describes_driver,
            reports_names: options.names,
        })
    }

    /// The program's resources and stage state.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The code of each stage, in pipeline order.
    pub fn stages(&self) -> &[Executable] {
        self.stages.as_deref().unwrap_or_default()
    }

    /// The code of `stage`, if the program has that.
    pub fn stage(&self, stage: Stage) -> Option<&Executable> {
        self.stages().iter().find(|executable| executable.entry.stage == stage)
    }

    /// For each stage but the last, its outputs and the inputs of the next stage that they feed.
    ///
    /// This puts names to the [slot map](Program::slot_map) on each call, so that no link pays for them.
    pub fn varyings(&self) -> Result<Vec<StagePair>, Diagnostics> {
        Ok(varyings_between(&self.program, &self.interfaces()?, self.reports_names)?)
    }

    /// The declarations of each stage as they were linked, in pipeline order.
    pub(crate) fn interfaces(&self) -> Result<Vec<Interface<'_>>, Diagnostics> {
        let stages = self.stages.as_ref().map_err(Diagnostics::clone)?;
        let mut interfaces: Vec<_> = stages.iter().map(Executable::interface).collect();
        let linked = self.linked_entries.as_deref().unwrap_or_default();
        interfaces.iter_mut().zip(linked).for_each(|(stage, entry)| stage.entry = entry);
        Ok(interfaces)
    }

    /// Runs glspv's `passes`, in order, on every stage.
    pub fn run(&mut self, passes: &[Pass]) -> Result<(), Diagnostics> {
        self.change(|program, stages| {
            all_or_errors(stages.iter_mut().map(|stage| stage.run_in(program, passes)))
        })
    }

    /// Optimizes the stages as one program. The [`Program`]'s answers stay as they are.
    ///
    /// The varyings between the stages may go, or move to other locations, so use all stages or none.
    pub fn optimize(&mut self) -> Result<(), Diagnostics> {
        if self.stages().len() > 1 && self.linked_entries.is_none() {
            self.linked_entries =
                Some(self.stages().iter().map(|stage| stage.entry.clone()).collect());
        }
        self.change(|_, stages| Ok(vec![optimize(stages)?]))?;
        self.is_optimized = true;
        Ok(())
    }

    /// Runs a pass of your own, which sees the program and all stages in pipeline order.
    ///
    /// The pass may add variables, and use a deref in any block that it dominates: both are tidied
    /// up afterwards. Then each stage is validated, and an error names the pass by `name`.
    /// `examples/pass.rs` is such a pass.
    pub fn edit(
        &mut self,
        name: &str,
        pass: impl FnOnce(&Program, &mut [Executable]) -> Result<(), Fault>,
    ) -> Result<(), Diagnostics> {
        self.change(|program, stages| {
            let identities = |stages: &[Executable]| -> Vec<_> {
                stages.iter().map(|stage| (stage.entry.stage, stage.entry.source)).collect()
            };
            let before = identities(stages);
            pass(program, stages)?;
            if identities(stages) != before {
                let message =
                    format!("the pass `{name}` has put another shader in a stage's place");
                return Err(Code::StageCombination.error(message).into());
            }
            all_or_errors(stages.iter_mut().map(|stage| check_edit(stage, name)))
        })
    }

    /// Writes each stage as GL SPIR-V, as [`emit`](crate::emit()) does, in pipeline order.
    ///
    /// SPIR-V has no form for the offsets that [`LOWER`](crate::passes::LOWER) leaves, so emit first,
    /// or lower a clone.
    pub fn emit(&self, options: EmitOptions) -> Result<Vec<(Stage, Vec<u32>)>, Diagnostics> {
        self.emit_each(self.stages.as_ref().map_err(Diagnostics::clone)?.iter().cloned(), options)
    }

    /// Like [`ProgramCode::emit`], without the copy that lets the code be used again.
    pub fn into_modules(
        mut self,
        options: EmitOptions,
    ) -> Result<Vec<(Stage, Vec<u32>)>, Diagnostics> {
        let stages = std::mem::replace(&mut self.stages, Ok(Vec::new()))?;
        self.emit_each(stages.into_iter(), options)
    }

    fn emit_each(
        &self,
        stages: impl Iterator<Item = Executable>,
        options: EmitOptions,
    ) -> Result<Vec<(Stage, Vec<u32>)>, Diagnostics> {
        let mut size = EmittedSize::new();
        all_or_errors(stages.map(|mut code| {
            self.simplify(&mut code)?;
            size.admit((code.entry.stage, emit_stage(code, options, self.driver_is_known)?))
        }))
    }

    /// Runs [`SIMPLIFY`] on one of its stages, or a copy, unless the optimizer has done as much.
    pub(crate) fn simplify(&self, stage: &mut Executable) -> Result<(), Fault> {
        stage.run(if self.is_optimized { &[] } else { SIMPLIFY })
    }

    fn change(
        &mut self,
        change: impl FnOnce(&Program, &mut [Executable]) -> Result<Vec<()>, Diagnostics>,
    ) -> Result<(), Diagnostics> {
        self.is_optimized = false;
        let stages = self.stages.as_mut().map_err(|errors| errors.clone())?;
        change(&self.program, stages)
            .map(drop)
            .inspect_err(|errors| self.stages = Err(errors.clone()))
    }
}

/// The result of each stage, or the errors of all that have any.
pub(crate) fn all_or_errors<T>(
    results: impl Iterator<Item = Result<T, impl Into<Diagnostics>>>,
) -> Result<Vec<T>, Diagnostics> {
    let mut errors = Diagnostics::default();
    let values =
        results.filter_map(|result| result.map_err(|more| errors.append(more.into())).ok());
    let values = values.collect();
    errors.or_ok(values)
}

/// Sorts `shaders` by stage. It is an error if two are of one stage.
pub(crate) fn in_pipeline_order<'s, 'm>(
    shaders: impl IntoIterator<Item = &'s Shader<'m>>,
) -> Result<Vec<&'s Shader<'m>>, Diagnostics> {
    let mut shaders: Vec<_> = shaders.into_iter().collect();
    shaders.sort_by_key(|shader| shader.stage());
    match shaders.windows(2).find(|pair| pair[0].stage() == pair[1].stage()) {
        None => Ok(shaders),
        Some(pair) => {
            let message = format!("the program has more than one {} shader", pair[0].stage());
            Err(Code::StageCombination.error(message).into())
        }
    }
}
