//! A program's code, lowered by the passes that a back end chooses, as flat tables.

mod code;
mod declarations;
mod kinds;
mod operations;
mod rows;
mod stage;

pub use kinds::*;
pub use operations::*;
pub use rows::*;

use crate::boundary::{destroy, guard};
use crate::buffer::made_or_explained;
use crate::{GLenum, GlspvBuffer, GlspvLinked};
use glspv::passes::{self, Pass};
use glspv::slots::StageTables;
use glspv::{ProgramCode, Stage};
use stage::FlatStage;
use std::mem::MaybeUninit;

/// Loose uniforms become offsets into the default block.
pub const GLSPV_LOWER_UNIFORMS: GLenum = 1;
/// Samplers and images become indices.
pub const GLSPV_LOWER_SAMPLERS: GLenum = 1 << 1;
/// Atomic counters become a binding and an offset.
pub const GLSPV_LOWER_COUNTERS: GLenum = 1 << 2;
/// Shared variables become offsets.
pub const GLSPV_LOWER_SHARED: GLenum = 1 << 3;
/// Private variables, and the locals that are not SSA values, become offsets.
pub const GLSPV_LOWER_PRIVATE: GLenum = 1 << 4;
/// Inputs, outputs and system values become locations and components.
pub const GLSPV_LOWER_VARYINGS: GLenum = 1 << 5;
/// All of those, after which no pointer is left.
pub const GLSPV_LOWER_SLOTS: GLenum = 0x3F;
/// GLSL.std.450 becomes a few primitives.
pub const GLSPV_EXPAND_MATH: GLenum = 1 << 8;
/// Matrices, structs and arrays become vectors.
pub const GLSPV_EXPAND_MATRICES: GLenum = 1 << 9;
/// Those and vectors become scalars.
pub const GLSPV_EXPAND_VECTORS: GLenum = 1 << 10;
/// Every expansion.
pub const GLSPV_EXPAND_ALL: GLenum = 0x700;
/// Demotes become discards, and non-uniform indices of resources become constant ones.
pub const GLSPV_LOWER_TO_CORE: GLenum = 1 << 16;
/// The stages are optimized as one program first, and cleaned up last.
pub const GLSPV_LOWER_OPTIMIZED: GLenum = 1 << 17;

/// In the order in which they run, after `passes::LOWER`.
const STEPS: [(GLenum, Pass); 9] = [
    (GLSPV_LOWER_UNIFORMS, passes::UNIFORMS_TO_OFFSETS),
    (GLSPV_LOWER_SAMPLERS, passes::SAMPLERS_TO_INDICES),
    (GLSPV_LOWER_COUNTERS, passes::COUNTERS_TO_OFFSETS),
    (GLSPV_LOWER_SHARED, passes::SHARED_TO_OFFSETS),
    (GLSPV_LOWER_PRIVATE, passes::PRIVATE_TO_OFFSETS),
    (GLSPV_LOWER_VARYINGS, passes::VARYINGS_TO_LOCATIONS),
    (GLSPV_EXPAND_MATH, passes::MATH_TO_PRIMITIVES),
    (GLSPV_EXPAND_MATRICES, passes::MATRICES_TO_VECTORS),
    (GLSPV_EXPAND_VECTORS, passes::VECTORS_TO_SCALARS),
];

/// The lowered stages of a program. It never changes, and outlives what it was made from.
pub struct GlspvLowered {
    code: ProgramCode,
    /// One for each stage of `code`.
    stages: Vec<FlatStage>,
}

fn lower(mut code: ProgramCode, steps: GLenum) -> Result<ProgramCode, glspv::Diagnostics> {
    if steps & GLSPV_LOWER_OPTIMIZED != 0 {
        code.optimize()?;
    }
    if steps & GLSPV_LOWER_TO_CORE != 0 {
        code.run(&[passes::SIMPLIFY, passes::TO_CORE_FEATURES].concat())?;
    }
    let chosen = STEPS.iter().filter(|(bit, _)| steps & bit != 0).map(|&(_, pass)| pass);
    code.run(&Vec::from_iter(passes::LOWER.iter().copied().chain(chosen)))?;
    if steps & GLSPV_LOWER_OPTIMIZED != 0 {
        code.run(passes::CLEAN_UP)?;
    }
    Ok(code)
}

/// Lowers a copy of the program's code: each stage becomes one function in SSA form, with offsets
/// into its blocks, and then goes through the GLSPV_LOWER_* and GLSPV_EXPAND_* bits of `steps`.
/// If that fails it returns null, and `*error` gets an info log to destroy; otherwise null.
#[unsafe(no_mangle)]
pub extern "C" fn glspvLower(
    linked: Option<&GlspvLinked>,
    steps: GLenum,
    error: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> Option<Box<GlspvLowered>> {
    made_or_explained(error, || {
        let linked = linked.ok_or("the linked program is null")?;
        let known =
            GLSPV_LOWER_SLOTS | GLSPV_EXPAND_ALL | GLSPV_LOWER_TO_CORE | GLSPV_LOWER_OPTIMIZED;
        if steps & !known != 0 {
            return Err(format!("{:#X} is no step of lowering", steps & !known));
        }
        let code = lower(linked.linked.code().clone(), steps).map_err(|log| log.to_string())?;
        let stages = code.stages().iter().map(|stage| FlatStage::new(stage, code.program()));
        Ok(GlspvLowered { stages: stages.collect::<Result<_, _>>()?, code })
    })
}

/// The tables of one stage, which last until `lowered` is destroyed. Null if it has no such stage.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetStageTables(
    lowered: Option<&GlspvLowered>,
    shaderType: GLenum,
) -> Option<&GlspvStageTables> {
    let (lowered, stage) = (lowered?, Stage::from_gl_enum(shaderType)?);
    let position = lowered.code.stages().iter().position(|code| code.entry.stage == stage)?;
    lowered.stages.get(position).map(FlatStage::tables)
}

/// The same as text, as `glspv ir` prints it. Null if there is no such stage, or it is too large.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetLoweredText(
    lowered: Option<&GlspvLowered>,
    shaderType: GLenum,
) -> Option<Box<GlspvBuffer>> {
    guard(|| {
        let code = &lowered?.code;
        let stage = code.stage(Stage::from_gl_enum(shaderType)?)?;
        let (text, tables) = (stage.text().ok()?, StageTables::of(stage, code.program()).ok()?);
        Some(Box::new(GlspvBuffer::of_text(format_args!("{text}{tables}"))))
    })
}

/// Frees it. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyLowered(lowered: Option<Box<GlspvLowered>>) {
    destroy(lowered);
}
