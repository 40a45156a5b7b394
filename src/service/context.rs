//! What each GL context has of its own: the current program, and pipeline objects (OpenGL 4.6, 7.3
//! and 7.4).

use super::GlError::{self, InvalidOperation};
use super::error::{first_message, unknown_enum};
use super::pipeline_object::PipelineObject;
use super::validation::Obstacles;
use super::{ActiveStages, GlResult, Handle, Linked, PROGRAM_BINARY_FORMAT, Service, gl};
use crate::{Diagnostics, Stage};
use hashbrown::HashMap;
use std::sync::Arc;

/// One context's current program and its pipeline objects, which GL does not share.
///
/// Each call takes the context's [`Service`], always the same one. Pipelines go by their `GLuint`
/// names. End with [`ContextState::release`], or the programs that it holds are never deleted.
///
/// ```
/// use glspv::Stage;
/// use glspv::service::{ContextState, GlResult, Service, UniformCall};
///
/// fn set_and_draw(gl: &mut ContextState, service: &Service, location: i32) -> GlResult {
///     gl.uniform_target(service)?.set_uniform(location, UniformCall::vectors(1, 1), &[0.5f32])?;
///     if let Some(linked) = gl.validate_draw(service)?.get(Stage::Fragment) {
///         println!("{:?}", linked.uniforms().bytes());
///     }
///     Ok(())
/// }
/// ```
#[derive(Debug, Default)]
pub struct ContextState {
    program: Option<Handle>,
    /// 0 if none is bound.
    pub(super) bound_pipeline: u32,
    /// A name that has been generated has no object until it is first used.
    pub(super) pipelines: HashMap<u32, Option<PipelineObject>>,
    pub(super) last_name: u32,
    /// The stages of the last draw or dispatch.
    checked: Option<(ActiveStages, Obstacles)>,
}

impl ContextState {
    /// `glUseProgram`.
    pub fn use_program(&mut self, service: &mut Service, program: Option<Handle>) -> GlResult {
        service.use_program(&mut self.program, program)
    }

    fn pipeline_in_use(&self) -> Option<&PipelineObject> {
        self.pipelines.get(&self.bound_pipeline)?.as_ref()
    }

    /// The program that `glUniform*` sets: the current one, or the bound pipeline's active one.
    #[inline]
    pub fn active_program(&self) -> Option<Handle> {
        self.program.or_else(|| self.pipeline_in_use()?.active_program)
    }

    /// What `glUniform*` is called on.
    #[inline]
    pub fn uniform_target<'s>(&self, service: &'s Service) -> GlResult<&'s Arc<Linked>> {
        service.uniform_target(self.active_program())
    }

    /// The programs that a draw or a dispatch would run now. A failed link has not changed them.
    pub fn active_stages(&self, service: &Service) -> ActiveStages {
        match (self.program, self.pipeline_in_use()) {
            (None, Some(pipeline)) => pipeline.active_stages(service),
            (program, _) => {
                let linked =
                    program.and_then(|program| service.program(program).ok()?.executable());
                linked.map(ActiveStages::of_program).unwrap_or_default()
            }
        }
    }

    /// The active stages, or the `INVALID_OPERATION` of a draw that cannot run them (OpenGL 4.6,
    /// 11.1.3.11). A draw without any program is no error.
    ///
    /// Interfaces that do not match fail only validation, as GL leaves their inputs undefined. The
    /// programs are compared only when they have changed; the units of samplers, each time.
    pub fn validate_draw(&mut self, service: &Service) -> GlResult<&ActiveStages> {
        self.validate(service, |obstacles| &obstacles.to_draws)
    }

    /// The program that a dispatch runs, or its `INVALID_OPERATION` (OpenGL 4.6, 11.1.3.11 and 19).
    ///
    /// It needs a compute stage, and does not mind graphics stages that disagree on their
    /// primitives or have too many varyings. Otherwise it is like [`ContextState::validate_draw`].
    pub fn validate_dispatch(&mut self, service: &Service) -> GlResult<&Arc<Linked>> {
        let stages = self.validate(service, |obstacles| &obstacles.to_dispatches)?;
        stages.get(Stage::Compute).ok_or_else(|| no_program(Stage::Compute))
    }

    fn validate(
        &mut self,
        service: &Service,
        relevant: fn(&Obstacles) -> &Diagnostics,
    ) -> GlResult<&ActiveStages> {
        let stages = self.active_stages(service);
        self.checked.take_if(|(checked, _)| !checked.is_same_as(&stages));
        let is_idle = self.program.is_none() && self.bound_pipeline == 0;
        let (stages, obstacles) = self.checked.get_or_insert_with(|| {
            let obstacles = stages.obstacles();
            (stages, obstacles)
        });
        let errors = relevant(obstacles);
        InvalidOperation.require(is_idle || errors.is_empty(), first_message(errors))?;
        stages
            .check_samplers()
            .map_err(|fault| InvalidOperation.because(first_message(&fault.into())))?;
        Ok(stages)
    }

    /// `glGetIntegerv` of `CURRENT_PROGRAM`, `PROGRAM_PIPELINE_BINDING`, `NUM_SPIR_V_EXTENSIONS`,
    /// `NUM_PROGRAM_BINARY_FORMATS` or `PROGRAM_BINARY_FORMATS`.
    pub fn integer(&self, service: &Service, pname: u32) -> GlResult<i32> {
        Ok(match pname {
            gl::CURRENT_PROGRAM => service.name(self.program.unwrap_or_default()),
            gl::PROGRAM_PIPELINE_BINDING => self.bound_pipeline,
            gl::NUM_SPIR_V_EXTENSIONS => service.target().extensions.len() as u32,
            gl::NUM_PROGRAM_BINARY_FORMATS => 1,
            gl::PROGRAM_BINARY_FORMATS => PROGRAM_BINARY_FORMAT,
            _ => return Err(unknown_enum(pname, "state that glspv keeps")),
        } as i32)
    }

    pub(super) fn require_stage(&self, service: &Service, stage: Stage) -> GlResult {
        self.active_stages(service).get(stage).map(drop).ok_or_else(|| no_program(stage))
    }

    /// Lets go of every program, as destroying the context does.
    pub fn release(mut self, service: &mut Service) -> GlResult {
        service.hold(&mut self.program, None)?;
        self.pipelines.into_values().flatten().try_for_each(|pipeline| pipeline.release(service))
    }
}

fn no_program(stage: Stage) -> GlError {
    InvalidOperation.because(format_args!("no program is active for the {stage} stage"))
}

impl Service {
    /// What `glUniform*` is called on in a context whose
    /// [active program](ContextState::active_program) is `active`.
    #[inline]
    pub fn uniform_target(&self, active: Option<Handle>) -> GlResult<&Arc<Linked>> {
        let active = active.ok_or_else(|| InvalidOperation.because("no program is active"))?;
        self.program(active)?.require_linked()
    }
}
