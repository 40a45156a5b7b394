//! Turning Vulkan-flavoured shaders into GL ones.
//!
//! ```
//! use glspv::convert::{ConvertOptions, convert};
//! use glspv::{Module, Stage, Target};
//!
//! let bytes = std::fs::read("examples/textured_scene/scene.frag.spv")?;
//! let shader = Module::parse(&bytes, &Target::vulkan())?.specialize(Stage::Fragment, "main", &[])?;
//! let converted = convert([&shader], &ConvertOptions::default())?;
//! for texture in &converted.bindings.textures {
//!     println!("set {} binding {} is unit {}", texture.set, texture.binding, texture.gl_binding);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod application;
mod assign;
mod attributes;
mod bindings;
mod blocks;
mod built_ins;
mod coordinates;
mod descriptor_arrays;
mod features;
mod names;
mod retype;
mod samplers;
mod size;
mod stage;
mod varyings;

pub use bindings::{
    ApplicationState, Binding, Bindings, BoundElement, BufferKind, FlatBlock, FlatMember,
    PushConstants, SamplerBinding,
};
pub use coordinates::YAxis;

use crate::code::{all_or_errors, in_pipeline_order};
use crate::emit::{BEFORE_WRITING, EmittedSize, write};
use crate::ir::Executable;
use crate::{Code, Diagnostics, Fault, LinkOptions, Program, Shader, Stage, Stages, Target};
use coordinates::Coordinates;
use glspv_linker::passes::{self, run};
use glspv_linker::requirements::Requirements;
use stage::{Converting, unconvertible};

/// How to convert.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ConvertOptions {
    /// Which way up the picture is drawn.
    pub y_axis: YAxis,
    /// Maps depth from Vulkan's 0 to 1 into GL's default of -1 to 1.
    pub map_depth: bool,
    /// GL bindings to keep: some that the caller pins, or all of an earlier conversion.
    pub pinned: Bindings,
    /// Optimizes the stages as one program, so that they must be used together.
    pub optimize: bool,
}

/// The GL modules of a program, and where its resources went.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Converted {
    /// In pipeline order.
    pub modules: Vec<(Stage, Vec<u32>)>,
    /// Where the resources went, and what is left to the application.
    pub bindings: Bindings,
    /// What may not be as it was meant, and each limit of `desktop` that the result goes past.
    pub warnings: Diagnostics,
}

/// Converts all stages of a program together, so that their bindings agree.
///
/// Specialization constants stay open; the values that the shaders were given become their defaults.
/// It is an error if the result does not link, for any reason but a limit.
pub fn convert<'s, 'm: 's>(
    shaders: impl IntoIterator<Item = &'s Shader<'m>>,
    options: &ConvertOptions,
) -> Result<Converted, Diagnostics> {
    let shaders = in_pipeline_order(shaders)?;
    if shaders.is_empty() {
        return Err(Code::StageCombination.error("the program has no shaders").into());
    }
    size::check(&shaders)?;
    let present: Stages = shaders.iter().map(|shader| shader.stage()).collect();
    let coordinates = Coordinates { y_axis: options.y_axis, map_depth: options.map_depth, present };
    let mut warnings = Diagnostics::default();
    let mut stages = all_or_errors(
        shaders.iter().map(|shader| rewrite_stage(shader, coordinates, &mut warnings)),
    )?;

    let mut bindings = assign::assign(&mut stages, &options.pinned)?;
    names::warn_of_shared_buffers(&stages, &mut warnings);
    names::tell_blocks_apart(&mut stages)?;
    varyings::match_by_location(&mut stages)?;
    bindings.flat_blocks = blocks::flatten_illegal(&mut stages)?;
    bindings.application = application::state(&stages);

    let mut stages: Vec<_> = stages.into_iter().map(|stage| stage.executable).collect();
    let pipeline = |stage: &Executable| stage.entry.stage.properties().pipeline;
    let (mut modules, mut size) = (Vec::new(), EmittedSize::new());
    for stages in stages.chunk_by_mut(|a, b| pipeline(a) == pipeline(b)) {
        let program = link(stages, &mut warnings)?;
        if options.optimize {
            passes::optimize(stages)?;
        }
        modules.extend(all_or_errors(
            stages.iter_mut().map(|stage| size.admit(write_stage(stage, &program)?)),
        )?);
    }
    Ok(Converted { modules, bindings, warnings })
}

/// Does all that needs no other stage.
fn rewrite_stage(
    shader: &Shader<'_>,
    coordinates: Coordinates,
    warnings: &mut Diagnostics,
) -> Result<Converting, Diagnostics> {
    let mut executable = shader.translate()?;
    let code = &mut executable;
    code.drop_unused_resources();
    let inline_only = &[passes::INLINE, passes::QUALIFY_ACCESSES];
    code.run(if samplers::follows_locals(code) { passes::SIMPLIFY } else { inline_only })?;
    features::refuse(code)?;
    run(code, "fix descriptor arrays", |code| descriptor_arrays::fix_lengths(code, warnings))?;
    code.run(passes::TO_GL)?;
    code.run(passes::TO_CORE_FEATURES)?;
    run(code, "built-ins", built_ins::to_gl)?;
    run(code, "wide attributes", attributes::keep_numbers)?;
    run(code, "coordinates", |code| coordinates.adjust(code))?;
    let mut needs = run(code, "combine samplers", samplers::combine)?;
    assign::find_needs(code, &mut needs)?;
    run(code, "retype", retype::to_gl)?;
    Ok(Converting { executable, needs })
}

/// Limits are the driver's, so one that is exceeded is only a warning.
fn link(stages: &[Executable], warnings: &mut Diagnostics) -> Result<Program, Diagnostics> {
    let options = LinkOptions::default().with_separable(true).with_names(false);
    let mut target = Target::desktop();
    (target.portability_warnings, target.limits_only_warn) = (false, true);
    let code = |stage: &Executable| Some(stage.clone());
    let program = crate::link::link_stages(stages, Executable::interface, code, &target, options)?;
    let exceeded = program.warnings().iter().filter(|warning| warning.code == Code::Limit);
    exceeded.for_each(|warning| warnings.push(Box::new(warning.clone())));
    Ok(program)
}

fn write_stage(executable: &mut Executable, program: &Program) -> Result<(Stage, Vec<u32>), Fault> {
    let stage = executable.entry.stage;
    passes::adopt_modes(executable, program.state());
    executable.run(BEFORE_WRITING)?;
    let requirements = Requirements::of(executable);
    match requirements.vulkan_feature {
        Some(feature) => Err(unconvertible(feature).in_stage(stage)),
        None => Ok((stage, write(executable, &requirements)?)),
    }
}
