//! The typed IR, for a back end or a pass of your own.
//!
//! [`Shader::translate`](crate::Shader::translate) gives the IR of one stage, and
//! [`ProgramCode`](crate::ProgramCode) holds that of a whole program.
//!
//! | To | Start at |
//! |---|---|
//! | Hold, print, parse or validate a stage | [`Executable`] |
//! | Read types, constants and global variables | [`Declarations`] |
//! | Walk code | [`FunctionData`], [`Cfg`] and [`Structure`] |
//! | Learn what an instruction takes and does | [`Op`] and [`Op::info`] |
//! | Change instructions, or add selections and loops | [`Editor`] and [`Builder`] |
//! | Change the edges between blocks | [`FunctionData::split_block`] and [`FunctionData::redirect`] |
//! | Find offsets in a block | [`layout`] |
//!
//! A handle, such as a [`Type`] or a [`Variable`], means something only in the stage that it came
//! from, and a [`Value`] or a [`Block`] only in its function. A *bare* type is one without offsets,
//! strides or interface decorations, as every value has.
//!
//! This walks lowered code as a back end would:
//!
//! ```
//! use glspv::ir::{Cfg, Op};
//! use glspv::{LinkOptions, Module, ProgramCode, Stage, Target, passes};
//!
//! let (target, bytes) = (Target::desktop(), std::fs::read("examples/shaders/lit.vert.spv")?);
//! let shader = Module::parse(&bytes, &target)?.specialize(Stage::Vertex, "main", &[])?;
//! let mut code = ProgramCode::link([&shader], &target, LinkOptions::default())?;
//! code.run(passes::LOWER)?;
//!
//! let stage = &code.stages()[0];
//! let function = &stage.functions[stage.entry_function()];
//! let mut offsets = Vec::new();
//! for &block in Cfg::new(function).order() {
//!     for &value in function.body(block) {
//!         if let Op::BlockLoad(_) = function.instructions[value].op {
//!             offsets.extend(stage.declarations.known(function.operands(value)[1]));
//!         }
//!     }
//! }
//! assert!(offsets.contains(&128), "`tiling` is read");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Tables and their handles.
pub use glspv_linker::ir::{Arena, Handle, Name, Names, Span};

// A stage and its declarations.
pub use glspv_linker::ir::{
    BlockSlot, BuiltInUse, Constant, Constants, Declarations, EntryPoint, Executable, Extent,
    Interface, Literal, Mode, Placement, Qualifiers, Recipe, ShaderIdentity, Text, UniformBase,
    Use, Variable, VariableData,
};

// Types.
pub use glspv_linker::ir::{
    Array, Contains, Facts, Image, Kind, MatrixLayout, Member, Scalar, Shape, Struct, Type, Types,
    layout,
};

// Functions and their control flow.
pub use glspv_linker::ir::{
    Block, BlockData, Cfg, Exit, Function, FunctionData, Hint, Instruction, Local, LocalData,
    Merge, Nest, Structure, Value,
};

// Operations.
pub use glspv_linker::ir::{
    Alu, Atomic, Effects, Interpolation, Intrinsic, Math, Memory, Op, OpInfo, OperandKind,
    Operands, Signature, Sources, Texture, TextureKind,
};

// Editing.
pub use glspv_linker::ir::{Builder, Edit, Editor, invalid};

// The types of other crates that appear in these, so that a user need not depend on those.
pub use rspirv::spirv::{
    BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel, FPRoundingMode,
    GlslStd450Op, GroupOperation, ImageFormat, Op as Opcode,
};
pub use smallvec::SmallVec;
