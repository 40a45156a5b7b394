//! A linked GL program as Vulkan SPIR-V, for a layer that implements GL over Vulkan.
//!
//! ```
//! use glspv::vulkan::{DrawState, Resource, VulkanOptions};
//! use glspv::{LinkOptions, Module, ProgramCode, Stage, Target};
//!
//! let target = Target::desktop();
//! let vertex = std::fs::read("examples/shaders/lit.vert.spv")?;
//! let fragment = std::fs::read("examples/shaders/lit.frag.spv")?;
//! let shaders = [
//!     Module::parse(&vertex, &target)?.specialize(Stage::Vertex, "main", &[])?,
//!     Module::parse(&fragment, &target)?.specialize(Stage::Fragment, "main", &[])?,
//! ];
//! let code = ProgramCode::link(&shaders, &target, LinkOptions::default())?;
//! let vulkan = code.emit_vulkan(&VulkanOptions::default())?;
//!
//! let sky = vulkan.layout.descriptors.iter().find(|descriptor| descriptor.name == "sky").unwrap();
//! assert_eq!((sky.resource, sky.elements[0].gl_binding), (Resource::Sampler, 1));
//!
//! // Before each draw, for `vkCmdPushConstants`:
//! let bytes = DrawState::window(600).push_constants();
//! assert_eq!(bytes.len() as u32, vulkan.layout.push_constants.unwrap().size);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accesses;
mod attributes;
mod barriers;
mod blocks;
mod built_ins;
mod capture;
mod capture_copies;
mod control_stage;
mod descriptors;
mod distances;
mod draw_state;
mod features;
mod interface;
mod layout;
mod push_constants;
mod rasterizer;
mod refusals;
mod resources;
mod scheme;
mod textures;

pub use draw_state::{DrawState, PushConstant};
pub use layout::{
    Attribute, CaptureBinding, DefaultBlockLayout, DefaultBlockMember, Descriptor,
    DescriptorElement, DescriptorType, Features, Layout, PushConstantRange, Resource,
};
pub use scheme::{Numbering, Pin, Scheme};

use crate::emit::{BEFORE_WRITING, EmittedSize, write};
use crate::ir::Capability::{StorageBuffer8BitAccess, StorageBuffer16BitAccess};
use crate::ir::{Executable, Op, VariableData};
use crate::query::DefaultBlock;
use crate::{Code, Diagnostics, Fault, Program, ProgramCode, Stage, Stages};
use descriptors::Descriptors;
use glspv_linker::passes::{self, run};
use glspv_linker::requirements::Requirements;
use push_constants::Pushed;

/// How to write a program for Vulkan. Start from [`VulkanOptions::default`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VulkanOptions {
    /// Which set and binding each descriptor gets.
    pub scheme: Scheme,
    /// Where glspv's push constants start, after any of the caller's own: a multiple of 16.
    pub push_constant_offset: u32,
    /// GL's `PATCH_VERTICES`, for the control stage that is made if a program tessellates without
    /// one. 3 by default.
    pub patch_vertices: u32,
    /// Whether the program's last vertex, evaluation or geometry stage is also the pipeline's. Clear
    /// it for a separable program that another's tessellation or geometry stage follows: it then keeps
    /// GL's positions, and captures nothing.
    pub feeds_rasterizer: bool,
    /// Branches on each index into an array of samplers or images, for a device that lacks
    /// `shaderSampledImageArrayDynamicIndexing` or `shaderStorageImageArrayDynamicIndexing`.
    pub constant_image_indices: bool,
    /// Makes each uniform or storage block a plain array of words, as
    /// [`EmitOptions::flat_blocks`](crate::EmitOptions::flat_blocks) does.
    pub flat_blocks: bool,
}

impl Default for VulkanOptions {
    fn default() -> Self {
        VulkanOptions {
            scheme: Scheme::default(),
            push_constant_offset: 0,
            patch_vertices: 3,
            feeds_rasterizer: true,
            constant_image_indices: false,
            flat_blocks: false,
        }
    }
}

macro_rules! setters {
    ($($setter:ident $field:ident: $ty:ty,)*) => {
        impl VulkanOptions {
            $(#[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
            #[must_use]
            pub fn $setter(self, $field: $ty) -> VulkanOptions {
                VulkanOptions { $field, ..self }
            })*
        }
    };
}

setters! {
    with_scheme scheme: Scheme,
    with_push_constant_offset push_constant_offset: u32,
    with_patch_vertices patch_vertices: u32,
    with_feeds_rasterizer feeds_rasterizer: bool,
    with_constant_image_indices constant_image_indices: bool,
    with_flat_blocks flat_blocks: bool,
}

/// A program's Vulkan modules, and all that a pipeline needs besides.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VulkanCode {
    /// In pipeline order. Each has one entry point, called `main`.
    pub modules: Vec<(Stage, Vec<u32>)>,
    /// The content of `layout.json`.
    pub layout: Layout,
}

impl ProgramCode {
    /// Writes each stage as SPIR-V for Vulkan 1.1 and later. What Vulkan cannot express is an error
    /// that names it.
    ///
    /// Descriptors come from the link, so they are the same before and after [`ProgramCode::optimize`].
    pub fn emit_vulkan(&self, options: &VulkanOptions) -> Result<VulkanCode, Diagnostics> {
        self.interfaces()?;
        Ok(emit(self, options)?)
    }
}

/// What the rewrites of every stage read.
struct Context<'a> {
    program: &'a Program,
    options: &'a VulkanOptions,
    default_block: DefaultBlock,
    descriptors: Descriptors,
    /// The stage whose vertices go to transform feedback and the rasterizer, if the program has it.
    last_vertex_stage: Option<Stage>,
}

fn last_vertex_stage(stages: Stages, options: &VulkanOptions) -> Option<Stage> {
    let last = stages.iter().rfind(|stage| stage.properties().processes_vertices)?;
    let is_followed = !options.feeds_rasterizer && !stages.contains(Stage::Fragment);
    (last.properties().can_feed_rasterizer && !is_followed).then_some(last)
}

fn emit(linked: &ProgramCode, options: &VulkanOptions) -> Result<VulkanCode, Fault> {
    let (program, stages) = (linked.program(), linked.stages());
    refusals::check_program(program)?;
    let last_vertex_stage = last_vertex_stage(program.stages(), options);
    let mut layout = Layout::new(last_vertex_stage.map_or(&[], |_| program.capture_buffers()));
    let default_block = program.default_block();
    let descriptors = Descriptors::new(program, stages, &options.scheme)?;
    let context = Context { program, options, default_block, descriptors, last_vertex_stage };
    let (mut modules, mut size) = (Vec::with_capacity(stages.len()), EmittedSize::new());
    let mut finish = |code: &mut Executable, pushed: Pushed, layout: &mut Layout| {
        let stage = code.entry.stage;
        pushed.list(stage, layout);
        layout.stages |= stage;
        let words = write_stage(code, &mut layout.needs).map_err(|fault| fault.in_stage(stage))?;
        size.admit((stage, words)).map(|module| modules.push(module))
    };
    let mut before = None;
    for stage in stages {
        refusals::check_passthrough(stage)?;
        let mut code = stage.clone();
        linked.simplify(&mut code)?;
        let pushed = rewrite(&mut code, before.as_ref(), &context, &mut layout)?;
        if code.entry.stage == Stage::TessEvaluation && !layout.stages.contains(Stage::TessControl)
        {
            let (mut control, pushed) = control_stage::passing_patches_to(&code, options)?;
            layout.patch_vertices = Some(options.patch_vertices);
            finish(&mut control, pushed, &mut layout)?;
        }
        finish(&mut code, pushed, &mut layout)?;
        before = Some(code);
    }
    layout.default_block = DefaultBlockLayout::of(program, &context.default_block);
    layout.descriptors = context.descriptors.into_list();
    Ok(VulkanCode { modules, layout })
}

/// About how many instructions the rewrites add to a stage.
const USUAL_GROWTH: usize = 48;

/// Rewrites one simplified stage. `before` is the stage before it, rewritten already.
fn rewrite(
    code: &mut Executable,
    before: Option<&Executable>,
    context: &Context<'_>,
    layout: &mut Layout,
) -> Result<Pushed, Fault> {
    code.name = code.declarations.names.add("main");
    run(code, "mark dynamic indices", |code| {
        textures::mark_dynamic_indices(code, context.options)
    })?;
    code.run(passes::TO_GL)?;
    code.run(passes::TO_CORE_FEATURES)?;
    blocks::flatten_illegal(code, context.options.flat_blocks)?;
    interface::drop_unused(code);
    code.entry_editor().function.reserve(USUAL_GROWTH);
    run(code, "number attributes", |code| attributes::renumber(code, context.program, layout))?;
    run(code, "tidy the interface", |code| interface::tidy(code, context.program))?;
    let mut pushed = Pushed::at(context.options.push_constant_offset)?;
    pushed.run(code, "move resources", |code, pushed| {
        let mut homes = resources::declare(code, context)?;
        if let Some(before) = before {
            interface::widen_inputs(code, before, &mut homes);
            distances::widen(code, before, &mut homes);
        }
        accesses::redirect(code, &homes, pushed)?;
        distances::keep_clip_alive(code, pushed)
    })?;
    run(code, "rewrite textures", textures::to_vulkan)?;
    run(code, "rewrite barriers", barriers::to_vulkan)?;
    pushed.run(code, "rewrite built-ins", built_ins::to_vulkan)?;
    let is_last = context.last_vertex_stage == Some(code.entry.stage);
    let buffers = if is_last { context.program.capture_buffers() } else { &[] };
    run(code, "declare captures", |code| capture::declare(code, buffers))?;
    if is_last {
        pushed.run(code, "finish vertices", |code, pushed| {
            rasterizer::finish_vertices(code, buffers, pushed)
        })?;
    }
    run(code, "refuse", refusals::check)?;
    Ok(pushed)
}

fn write_stage(code: &mut Executable, needs: &mut Features) -> Result<Vec<u32>, Fault> {
    code.run(BEFORE_WRITING)?;
    // A GL module can keep small types in memory without these, and a Vulkan one cannot.
    code.capabilities.extend([StorageBuffer16BitAccess, StorageBuffer8BitAccess]);
    let requirements = Requirements { has_descriptor_sets: true, ..Requirements::of(code) };
    textures::restrict_unformatted_images(code, &requirements);
    needs.add(code, &requirements)?;
    write(code, &requirements)
}

/// Whether any operation `is_wanted`. It is quick, as it also looks at those that have been removed.
fn may_have(code: &Executable, is_wanted: impl Fn(Op) -> bool) -> bool {
    code.functions[code.entry_function()].instructions.values().iter().any(|it| is_wanted(it.op))
}

/// The error for what Vulkan lacks.
#[cold]
fn inexpressible(what: impl std::fmt::Display) -> Fault {
    Code::Unconvertible.error(format!("Vulkan cannot do {what}"))
}

/// The same, for what a variable is or holds.
#[cold]
fn inexpressible_in(what: &str, code: &Executable, data: &VariableData) -> Fault {
    let declaration = code.declarations.glsl_declaration(data);
    inexpressible(format_args!("{what}: `{declaration}`")).at(data.word_offset)
}
