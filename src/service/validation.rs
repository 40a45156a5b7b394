//! Whether a set of programs can run together (OpenGL 4.6, 11.1.3.11).

use super::Linked;
use crate::query::GlType;
use crate::{Code, Diagnostics, Fault, PerStage, Stage, check_pipeline};
use arrayvec::ArrayVec;
use glspv_linker::link::check_primitive_flow;
use smallvec::SmallVec;
use std::sync::Arc;

/// The linked program that runs each stage. It is kept alive, so it can be checked without a lock.
#[derive(Clone, Debug, Default)]
pub struct ActiveStages {
    stages: PerStage<Option<Arc<Linked>>>,
    /// Whether they are those of a pipeline, and not of one current program.
    is_pipeline: bool,
}

/// Why a set of programs cannot run, if it cannot.
#[derive(Debug, Default)]
pub(super) struct Obstacles {
    pub to_draws: Diagnostics,
    /// Only the faults that 11.1.3.11 lists, and none that concerns primitives or varyings.
    pub to_dispatches: Diagnostics,
}

/// One element of a sampler uniform.
#[derive(Clone, Copy)]
struct Sampler<'a> {
    unit: u32,
    ty: GlType,
    linked: &'a Linked,
    uniform: usize,
}

impl ActiveStages {
    /// All stages of `linked`, as `glUseProgram` makes them active.
    pub fn of_program(linked: &Arc<Linked>) -> ActiveStages {
        ActiveStages { is_pipeline: false, ..ActiveStages::of_pipeline(|_| Some(linked)) }
    }

    /// The stages of a pipeline that has `program` for each. One that lacks its stage is left out.
    pub fn of_pipeline<'a>(program: impl Fn(Stage) -> Option<&'a Arc<Linked>>) -> ActiveStages {
        let mut stages = PerStage::default();
        for stage in Stage::ALL {
            stages[stage] =
                program(stage).filter(|it| it.program().stages().contains(stage)).cloned();
        }
        ActiveStages { stages, is_pipeline: true }
    }

    /// The program that runs `stage`, if any does.
    pub fn get(&self, stage: Stage) -> Option<&Arc<Linked>> {
        self.stages[stage].as_ref()
    }

    /// What `glValidateProgram` and `glValidateProgramPipeline` find: any warnings, or the errors.
    ///
    /// It checks all that [`check_pipeline`] does, that each program is active for all its stages,
    /// and that no samplers of two types have one unit at present.
    pub fn validate(&self) -> Result<Diagnostics, Diagnostics> {
        let warnings = self.check_programs()?;
        self.check_samplers()?;
        Ok(warnings)
    }

    pub(super) fn is_same_as(&self, other: &ActiveStages) -> bool {
        let address = |stages: &ActiveStages, stage| stages.get(stage).map(Arc::as_ptr);
        self.is_pipeline == other.is_pipeline
            && Stage::ALL.into_iter().all(|stage| address(self, stage) == address(other, stage))
    }

    /// Each program once.
    fn programs(&self) -> ArrayVec<&Arc<Linked>, { Stage::ALL.len() }> {
        let mut programs = ArrayVec::new();
        for linked in Stage::ALL.into_iter().filter_map(|stage| self.get(stage)) {
            if !programs.iter().any(|known: &&Arc<Linked>| Arc::ptr_eq(known, linked)) {
                programs.push(linked);
            }
        }
        programs
    }

    fn check_primitive_flow(&self) -> Result<(), Diagnostics> {
        let programs: ArrayVec<_, { Stage::ALL.len() }> =
            self.programs().into_iter().map(|linked| linked.program()).collect();
        check_primitive_flow(&programs)
    }

    /// Which faults of the programs stop which commands.
    pub(super) fn obstacles(&self) -> Obstacles {
        let mut obstacles = Obstacles::default();
        let Err(errors) = self.check_programs() else { return obstacles };
        let of_flow = self.check_primitive_flow().err().unwrap_or_default();
        for error in errors.iter() {
            let (stops_draws, stops_dispatches) = match error.code {
                Code::StageCombination => (true, !of_flow.contains(error)),
                Code::StageMode => (true, false),
                // A combined limit is no one stage's. That on varyings is the vertex stage's.
                Code::Limit => (true, error.stage.is_none()),
                _ => (false, false),
            };
            if stops_draws {
                obstacles.to_draws.push(error.clone().into());
            }
            if stops_dispatches {
                obstacles.to_dispatches.push(error.clone().into());
            }
        }
        obstacles
    }

    /// The checks whose outcome stays the same for as long as the programs do.
    fn check_programs(&self) -> Result<Diagnostics, Diagnostics> {
        let (programs, mut errors) = (self.programs(), Diagnostics::default());
        let Some(first) = programs.first() else {
            let rule = "a pipeline has at least one stage (OpenGL 4.6, 11.1.3.11)";
            return Err(Code::StageCombination.error("no stage has a program").rule(rule).into());
        };
        // Its link has checked all else.
        if !self.is_pipeline && !first.program().is_separable() {
            return self.check_primitive_flow().map(|()| Diagnostics::default());
        }
        for linked in &programs {
            let is_elsewhere =
                |&stage: &Stage| !self.get(stage).is_some_and(|it| Arc::ptr_eq(it, linked));
            if let Some(stage) = linked.program().stages().iter().find(is_elsewhere) {
                let message = format!(
                    "a program is active for some of its stages, but not for its {stage} stage"
                );
                let rule =
                    "a program is active for all its stages or for none (OpenGL 4.6, 11.1.3.11)";
                errors.push(Code::StageCombination.error(message).in_stage(stage).rule(rule));
            }
        }
        errors.or_ok(())?;
        let pipeline = check_pipeline(programs.iter().map(|it| it.pipeline_code()), &first.target)?;
        // The declared units no longer matter: `check_samplers` reads the present ones.
        let mut warnings = Diagnostics::default();
        let relevant = pipeline.warnings.iter().filter(|warning| warning.code != Code::SharedUnit);
        relevant.for_each(|warning| warnings.push(warning.clone().into()));
        Ok(warnings)
    }

    /// Up to 64 samplers are checked without allocating.
    pub(super) fn check_samplers(&self) -> Result<(), Fault> {
        let mut samplers = SmallVec::<[Sampler<'_>; 64]>::new();
        for linked in self.programs() {
            let (slots, store) = (linked.default_block().slots(), linked.uniforms());
            if store.sampler_units().is_empty() {
                continue;
            }
            for (uniform, (data, slot)) in linked.program().uniforms().iter().zip(slots).enumerate()
            {
                if let ty @ GlType::Sampler(_) = data.ty {
                    let units = &store.sampler_units()[slot.sampler_index as usize..]
                        [..data.array_size as usize];
                    samplers.extend(units.iter().map(|&unit| Sampler {
                        unit,
                        ty,
                        linked,
                        uniform,
                    }));
                }
            }
        }
        samplers.sort_unstable_by_key(|sampler| (sampler.unit, sampler.uniform));
        let clashes =
            |pair: &&[Sampler<'_>]| pair[0].unit == pair[1].unit && pair[0].ty != pair[1].ty;
        let Some(&[a, b]) = samplers.windows(2).find(clashes) else { return Ok(()) };
        let message =
            format!("texture unit {} is that of both {} and {}", a.unit, a.label(), b.label());
        let rule = "samplers of two types cannot have one unit (OpenGL 4.6, 11.1.3.11)";
        Err(Code::SharedUnit.error(message).rule(rule))
    }
}

impl Sampler<'_> {
    fn label(&self) -> String {
        let program = self.linked.program();
        let uniform = &program.uniforms()[self.uniform];
        match &program[uniform.name] {
            "" => format!("the {} at location {}", self.ty.glsl(), uniform.location().unwrap_or(0)),
            name => format!("{} `{name}`", self.ty.glsl()),
        }
    }
}
