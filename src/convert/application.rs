//! What a converted program leaves to the application.

use super::bindings::ApplicationState;
use super::stage::Converting;
use crate::ir::{BuiltIn, Executable, Mode};

pub(super) fn state(stages: &[Converting]) -> ApplicationState {
    let mut stages = stages.iter().map(|stage| &stage.executable);
    let reads_base_vertex = stages
        .clone()
        .any(|stage| stage.used_built_in(Mode::SystemValue, BuiltIn::BaseVertex).is_some());
    let last = stages.rfind(|stage| stage.entry.stage.properties().can_feed_rasterizer);
    let written = |built_in| {
        last.and_then(|last: &Executable| Some((last, last.used_built_in(Mode::Output, built_in)?)))
    };
    let clip_distances = written(BuiltIn::ClipDistance)
        .map_or(0, |(last, found)| last.declarations.types.child_count(found.ty));
    ApplicationState {
        clip_distances,
        program_point_size: written(BuiltIn::PointSize).is_some(),
        reads_base_vertex,
    }
}
