//! The state of a program pipeline object (OpenGL 4.6, 7.4.3).

use super::{ActiveStages, GlResult, Handle, Service};
use crate::{PerStage, Stage};

/// Each of its programs is retained.
#[derive(Debug, Default)]
pub(super) struct PipelineObject {
    pub programs: PerStage<Option<Handle>>,
    pub active_program: Option<Handle>,
    pub is_validated: bool,
    pub log: String,
}

impl PipelineObject {
    pub fn active_stages(&self, service: &Service) -> ActiveStages {
        ActiveStages::of_pipeline(|stage| service.program(self.programs[stage]?).ok()?.executable())
    }

    pub fn release(self, service: &mut Service) -> GlResult {
        let held = Stage::ALL.map(|stage| self.programs[stage]).into_iter();
        held.chain([self.active_program]).flatten().try_for_each(|it| service.release_program(it))
    }
}
