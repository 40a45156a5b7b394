//! Whether a failed link should point to `glspv convert`.

use crate::convert::convert;
use crate::failure::Failure;
use crate::linking::Linking;
use crate::load::Sources;
use glspv::convert::{ConvertOptions, Converted};
use glspv::{Diagnostics, Module, Target};

/// Makes a failed link point to `convert` exactly when converting would mend it, by trying.
pub fn advise(failure: Failure, sources: &Sources, linking: Linking, target: &Target) -> Failure {
    const ADVICE: &str = "if this was compiled for Vulkan, `glspv convert` rewrites it for GL";
    // A pipe cannot be read a second time.
    let can_try = sources.files.iter().all(|path| path.is_file());
    let errors = match failure {
        Failure::Rejected(errors) if can_try => errors,
        other => return other,
    };
    let stages = sources.load(&Target::vulkan()).ok();
    let converted = stages.and_then(|stages| convert(&stages, &ConvertOptions::default()).ok());
    let advises = |rule: &&str| rule.contains("`glspv convert`");
    let Some(converted) = converted else {
        return errors.map(|error| _ = error.rule.take_if(|rule| advises(rule))).into();
    };
    let is_advised = errors.iter().filter_map(|error| error.rule).any(|rule| advises(&rule));
    let mut is_due = !is_advised && link(&converted, linking, target).is_ok();
    Failure::Rejected(errors.map(|error| {
        if std::mem::take(&mut is_due) {
            error.rule = Some(error.rule.map_or(ADVICE, |rule| format!("{rule}; {ADVICE}").leak()));
        }
    }))
}

pub fn link(converted: &Converted, linking: Linking, target: &Target) -> Result<(), Diagnostics> {
    let shaders = converted.modules.iter().map(|(stage, words)| {
        let module = Module::parse_owned(bytemuck::cast_slice(words), target)?;
        module.specialize(*stage, &converted.bindings.entry_points[stage], &[])
    });
    glspv::link(&shaders.collect::<Result<Vec<_>, _>>()?, target, linking.options()).map(drop)
}
