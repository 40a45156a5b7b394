//! What else the command can do about a failed link.

use crate::convert::convert;
use crate::failure::Failure;
use crate::linking::Linking;
use crate::load::{Loaded, Sources};
use glspv::convert::{ConvertOptions, Converted};
use glspv::ir::{BuiltIn, ExecutionMode, Mode, VariableData};
use glspv::{Code, Diagnostic, Diagnostics, Module, Target};
use std::rc::Rc;

const CONVERT: &str = "if this was compiled for Vulkan, `glspv convert` rewrites it for GL";
const PICK_PIPELINE: &str =
    "the module has graphics and compute entry points: --entry STAGE=NAME picks one kind";

/// The errors that a valid Vulkan program can have. Clashing bindings are not among them: convert
/// takes those for views of one buffer, which would hide the mistake.
const OF_VULKAN: [Code; 9] = [
    Code::VulkanFeature,
    Code::Version,
    Code::Capability,
    Code::Extension,
    Code::Environment,
    Code::LayoutAlignment,
    Code::LayoutOverlap,
    Code::BuiltIn,
    Code::InterfaceType,
];

/// Adds advice to the first error that `--entry` mends, or that `convert` is seen to mend.
pub fn advise(failure: Failure, sources: &Sources, linking: Linking, target: &Target) -> Failure {
    // A pipe cannot be read a second time.
    let can_try =
        sources.files.iter().all(|path| path.is_file() && !crate::files::is_standard_input(path));
    let errors = match failure {
        Failure::Rejected(errors) if can_try => errors,
        other => return other,
    };
    let Ok(stages) = sources.load(&Target::vulkan()) else { return errors.into() };
    let is_mended = || {
        let converted = convert(&stages, &ConvertOptions::default());
        converted.is_ok_and(|converted| link(&converted, linking, target).is_ok())
    };
    let (codes, advice) = if mixes_pipelines(&stages) {
        (&[Code::StageCombination][..], PICK_PIPELINE)
    } else if may_be_for_vulkan(&errors, &stages, &[]) && is_mended() {
        (&OF_VULKAN[..], CONVERT)
    } else {
        return errors.into();
    };
    let mut advice = Some(advice);
    Failure::Rejected(errors.map(|error| {
        if codes.contains(&error.code) {
            error.advice = advice.take().or(error.advice);
        }
    }))
}

/// Whether `stages`, which GL refuses with `errors`, may have been compiled for Vulkan. The
/// errors of `codes` do not speak against that.
pub fn may_be_for_vulkan(errors: &Diagnostics, stages: &[Loaded], codes: &[Code]) -> bool {
    let is_of_vulkan =
        |error: &Diagnostic| OF_VULKAN.contains(&error.code) || codes.contains(&error.code);
    errors.has(Code::VulkanFeature)
        || errors.iter().all(is_of_vulkan) && !stages.iter().any(is_for_gl)
}

/// Whether one module has given stages of two kinds of pipeline.
fn mixes_pipelines(stages: &[Loaded]) -> bool {
    let pipeline = |stage: &Loaded| stage.shader.stage().properties().pipeline;
    let are_mixed =
        |a: &Loaded, b: &Loaded| pipeline(a) != pipeline(b) && Rc::ptr_eq(&a.source, &b.source);
    stages.first().is_some_and(|first| stages.iter().any(|other| are_mixed(first, other)))
}

/// Whether the shader has something that only a compiler for GL writes.
pub fn is_for_gl(stage: &Loaded) -> bool {
    let interface = stage.shader.interface();
    let only_gl_has = |data: &VariableData| {
        matches!(data.placement.built_in, Some(BuiltIn::VertexId | BuiltIn::InstanceId))
            || data.mode == Mode::AtomicCounter
            || data.mode == Mode::Uniform && data.placement.location.is_some()
    };
    interface.entry.has_mode(ExecutionMode::OriginLowerLeft)
        || interface.declarations.variables.values().iter().any(only_gl_has)
}

pub fn link(converted: &Converted, linking: Linking, target: &Target) -> Result<(), Diagnostics> {
    let shaders = converted.modules.iter().map(|(stage, words)| {
        let module = Module::parse_owned(bytemuck::cast_slice(words), target)?;
        module.specialize(*stage, &converted.bindings.entry_points[stage], &[])
    });
    glspv::link(&shaders.collect::<Result<Vec<_>, _>>()?, target, linking.options()).map(drop)
}
