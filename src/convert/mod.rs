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

mod assign;
mod bindings;
mod blocks;
mod built_ins;
mod coordinates;
mod features;
mod leftovers;
mod memory_model;
mod retype;
mod samplers;

pub use bindings::{Binding, Bindings, PushConstants, SamplerBinding, Slot};

use crate::{Code, Diagnostics, Shader, Stage, Stages};
use assign::Need;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{Capability, Contains, Executable, Use, Variable, VariableData};
use glspv_linker::passes::{self, run};

/// How to convert.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ConvertOptions {
    pub y_axis: YAxis,
    /// Maps depth from Vulkan's 0 to 1 into GL's default of -1 to 1.
    pub map_depth: bool,
    /// GL bindings to keep: some that the caller pins, or all of an earlier conversion.
    pub pinned: Bindings,
}

/// What to do about Vulkan's Y axis, which points down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum YAxis {
    /// Each row of the framebuffer holds what it would in Vulkan, so a GL window shows it upside down.
    #[default]
    Keep,
    /// The shaders flip the picture.
    Flip,
    /// The application flips the picture with `glClipControl(GL_UPPER_LEFT, ...)`.
    ClipControl,
}

/// The GL modules of a program, and where its resources went.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Converted {
    /// In pipeline order.
    pub modules: Vec<(Stage, Vec<u32>)>,
    pub bindings: Bindings,
}

/// One stage on its way to GL.
struct Converting {
    executable: Executable,
    /// Its resources that need a GL binding.
    needs: Vec<Need>,
}

/// Converts all stages of a program together, so that their bindings agree.
///
/// Specialization constants stay open; the values that the shaders were given become their defaults.
pub fn convert<'s, 'm: 's>(
    shaders: impl IntoIterator<Item = &'s Shader<'m>>,
    options: &ConvertOptions,
) -> Result<Converted, Diagnostics> {
    let mut shaders: Vec<_> = shaders.into_iter().collect();
    shaders.sort_by_key(|shader| shader.stage());
    if shaders.is_empty() {
        return Err(Code::StageCombination.error("the program has no shaders").into());
    }
    if let Some(pair) = shaders.windows(2).find(|pair| pair[0].stage() == pair[1].stage()) {
        return Err(Code::StageCombination
            .error(format!("the program has more than one {} shader", pair[0].stage()))
            .into());
    }
    coordinates::check_tessellation_modes(&shaders)?;
    let present: Stages = shaders.iter().map(|shader| shader.stage()).collect();
    let (mut stages, mut errors) = (Vec::new(), Diagnostics::default());
    for shader in shaders {
        match prepare(shader, present, options) {
            Ok(stage) => stages.push(stage),
            Err(more) => errors.append(more),
        }
    }
    errors.or_ok(())?;
    coordinates::share_tessellation_modes(&mut stages);
    let bindings = assign::assign(&mut stages, &options.pinned)?;
    blocks::flatten_illegal(&mut stages)?;
    let modules = stages.iter_mut().map(finish).collect::<Result<_, _>>()?;
    Ok(Converted { modules, bindings })
}

/// Does all that needs no other stage.
fn prepare(
    shader: &Shader<'_>,
    present: Stages,
    options: &ConvertOptions,
) -> Result<Converting, Diagnostics> {
    let mut executable = shader.translate()?;
    executable.drop_unused_resources();
    let needs_values = traces_values(&executable);
    let code = &mut executable;
    code.run(if needs_values { passes::SIMPLIFY } else { &[passes::INLINE] })?;
    features::refuse(code)?;
    run(code, "memory model", memory_model::to_glsl)?;
    run(code, "built-ins", built_ins::to_gl)?;
    run(code, "coordinates", |code| coordinates::adjust(code, present, options))?;
    let mut needs = Vec::new();
    run(code, "combine samplers", |code| {
        samplers::combine(code, &mut needs)?;
        if needs.is_empty() { Ok(()) } else { code.run(&[passes::REMOVE_DEAD_CODE]) }
    })?;
    assign::find_needs(code, &mut needs)?;
    run(code, "retype", retype::to_gl)?;
    Ok(Converting { executable, needs })
}

/// Whether textures, samplers, pointers or `NonUniform` have to be followed through locals.
/// If not, the locals are left for the driver to promote.
fn traces_values(executable: &Executable) -> bool {
    let declarations = &executable.declarations;
    let is_traced = |ty| {
        declarations.types.facts(ty).contains.intersects(Contains::OPAQUE | Contains::ABSTRACT)
    };
    let mut locals =
        executable.functions.values().iter().flat_map(|function| function.locals.values());
    executable.capabilities.contains(&Capability::ShaderNonUniform)
        || executable
            .entry
            .uses
            .iter()
            .any(|usage| samplers::is_separate(declarations, usage.variable))
        || locals.any(|local| is_traced(local.ty))
}

fn finish(stage: &mut Converting) -> Result<(Stage, Vec<u32>), Fault> {
    stage.executable.run(&[passes::SPLIT_SELECTS, passes::CLOSE_DEAD_ENDS])?;
    features::trim_capabilities(&mut stage.executable);
    let mut words = crate::emit::write(&stage.executable)?;
    if features::trim_number_capabilities(&mut stage.executable, &words)? {
        words = crate::emit::write(&stage.executable)?;
    }
    leftovers::refuse(&words).map_err(|fault| fault.in_stage(stage.executable.entry.stage))?;
    Ok((stage.executable.entry.stage, words))
}

/// Declares a variable that the entry point uses.
fn add_variable(
    declarations: &mut crate::ir::Declarations,
    uses: &mut Vec<Use>,
    data: VariableData,
) -> Variable {
    let variable = declarations.variables.push(data);
    uses.push(Use {
        variable,
        members: Use::ALL_MEMBERS,
        listed: true,
        file: Default::default(),
        line: 0,
    });
    variable
}

/// The error for a feature that GL lacks.
fn unconvertible(feature: impl std::fmt::Display) -> Fault {
    Code::Unconvertible.error(format!("GL cannot do {feature}"))
}
