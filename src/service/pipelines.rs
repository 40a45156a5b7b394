//! The commands on program pipeline objects (OpenGL 4.6, 7.4 and 7.14).

use super::GlError::{InvalidOperation, InvalidValue};
use super::error::{log_length, unknown_enum};
use super::pipeline_object::PipelineObject;
use super::{ContextState, GlResult, Handle, Service, gl};
use crate::Stage;

impl ContextState {
    /// `glGenProgramPipelines`, for one name.
    pub fn gen_pipeline(&mut self) -> u32 {
        self.add_pipeline(None)
    }

    /// `glCreateProgramPipelines`, for one name.
    pub fn create_pipeline(&mut self) -> u32 {
        self.add_pipeline(Some(PipelineObject::default()))
    }

    fn add_pipeline(&mut self, object: Option<PipelineObject>) -> u32 {
        loop {
            self.last_name = self.last_name.wrapping_add(1);
            if self.last_name != 0 && !self.pipelines.contains_key(&self.last_name) {
                self.pipelines.insert(self.last_name, object);
                return self.last_name;
            }
        }
    }

    /// The object, which is created if its name has only been generated.
    fn pipeline(&mut self, name: u32) -> GlResult<&mut PipelineObject> {
        match self.pipelines.get_mut(&name) {
            Some(object) => Ok(object.get_or_insert_default()),
            None => {
                Err(InvalidOperation.because(format_args!("{name} is not the name of a pipeline")))
            }
        }
    }

    /// `glDeleteProgramPipelines`, for one name. One that is not in use is ignored.
    pub fn delete_pipeline(&mut self, service: &mut Service, pipeline: u32) -> GlResult {
        if self.bound_pipeline == pipeline {
            self.bound_pipeline = 0;
        }
        self.pipelines.remove(&pipeline).flatten().map_or(Ok(()), |object| object.release(service))
    }

    /// `glIsProgramPipeline`.
    pub fn is_pipeline(&self, pipeline: u32) -> bool {
        self.pipelines.get(&pipeline).is_some_and(Option::is_some)
    }

    /// `glBindProgramPipeline`.
    pub fn bind_pipeline(&mut self, pipeline: u32) -> GlResult {
        if pipeline != 0 {
            self.pipeline(pipeline)?;
        }
        self.bound_pipeline = pipeline;
        Ok(())
    }

    /// `glUseProgramStages`, with GL's bits for `stages`.
    pub fn use_program_stages(
        &mut self,
        service: &mut Service,
        pipeline: u32,
        stages: u32,
        program: Option<Handle>,
    ) -> GlResult {
        let pipeline = self.pipeline(pipeline)?;
        let unknown =
            Stage::ALL.iter().fold(stages, |bits, stage| bits & !stage.properties().gl_bit);
        InvalidValue.require(
            unknown == 0 || stages == gl::ALL_SHADER_BITS,
            format_args!("the bits {unknown:#X} are not those of any stage"),
        )?;
        let mut present = Default::default();
        if let Some(program) = program {
            let program = service.program(program)?.require_linked()?.program();
            InvalidOperation
                .require(program.is_separable(), "the program was not linked as separable")?;
            present = program.stages();
        }
        // A deleted program must not die between leaving one stage and entering the next.
        let mut guard = None;
        service.hold(&mut guard, program)?;
        for stage in Stage::ALL.into_iter().filter(|stage| stages & stage.properties().gl_bit != 0)
        {
            service
                .hold(&mut pipeline.programs[stage], program.filter(|_| present.contains(stage)))?;
        }
        service.hold(&mut guard, None)
    }

    /// `glActiveShaderProgram`.
    pub fn active_shader_program(
        &mut self,
        service: &mut Service,
        pipeline: u32,
        program: Option<Handle>,
    ) -> GlResult {
        program.map(|program| service.program(program)).transpose()?;
        service.use_program(&mut self.pipeline(pipeline)?.active_program, program)
    }

    /// `glValidateProgramPipeline`, by [`ActiveStages::validate`](super::ActiveStages::validate).
    pub fn validate_pipeline(&mut self, service: &Service, pipeline: u32) -> GlResult {
        let pipeline = self.pipeline(pipeline)?;
        let outcome = pipeline.active_stages(service).validate();
        pipeline.is_validated = outcome.is_ok();
        pipeline.log = outcome.unwrap_or_else(|errors| errors).to_string();
        Ok(())
    }

    /// `glGetProgramPipelineiv`.
    pub fn pipeline_parameter(
        &mut self,
        service: &Service,
        pipeline: u32,
        pname: u32,
    ) -> GlResult<i32> {
        let pipeline = self.pipeline(pipeline)?;
        let name = |program: Option<Handle>| service.name(program.unwrap_or_default());
        Ok(match (pname, Stage::from_gl_enum(pname)) {
            (_, Some(stage)) => name(pipeline.programs[stage]),
            (gl::ACTIVE_PROGRAM, _) => name(pipeline.active_program),
            (gl::VALIDATE_STATUS, _) => pipeline.is_validated.into(),
            (gl::INFO_LOG_LENGTH, _) => log_length(&pipeline.log),
            _ => return Err(unknown_enum(pname, "a parameter of a pipeline")),
        } as i32)
    }

    /// `glGetProgramPipelineInfoLog`.
    pub fn pipeline_info_log(&self, pipeline: u32) -> GlResult<&str> {
        match self.pipelines.get(&pipeline) {
            Some(Some(object)) => Ok(&object.log),
            _ => Err(InvalidValue.because(format_args!("{pipeline} is not a pipeline object"))),
        }
    }
}
