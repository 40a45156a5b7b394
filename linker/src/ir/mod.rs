//! The typed IR.
//!
//! [`Declarations`] and an [`EntryPoint`] are all that the linker reads. An [`Executable`] adds the
//! functions.

mod arena;
pub(crate) mod assembling;
mod cfg;
mod constants;
mod decorations;
mod edit;
mod executable;
mod facts;
mod fold;
mod function;
mod glsl;
mod image;
pub mod layout;
pub(crate) mod names;
mod numeric;
mod operations;
mod packing;
mod parse;
mod path;
mod print;
mod shader;
mod sources;
mod structure;
pub(crate) mod types;
pub(crate) mod validate;
mod variables;

pub use arena::{Arena, Handle, Span};
pub use cfg::Cfg;
pub use constants::{Constant, Constants, Literal, Recipe};
pub use decorations::{Placement, Qualifiers};
pub use edit::{Builder, Edit, Editor, invalid};
pub(crate) use edit::{Replacements, Splits, pruned_cfg};
pub use executable::{BlockSlot, BuiltInUse, Executable, UniformBase};
pub use facts::{Contains, Facts};
pub use function::{
    Block, BlockData, Exit, Function, FunctionData, Hint, Instruction, Local, LocalData, Merge,
    Value,
};
pub use image::Image;
pub use names::{Name, Names};
pub use numeric::{Scalar, Shape};
use operations::signature;
pub use operations::{
    Alu, Atomic, Effects, Interpolation, Intrinsic, Math, Memory, Op, OpInfo, OperandKind,
    Operands, Signature, Sources, Texture, TextureKind,
};
pub use packing::{Packing, Unit};
pub use print::Text;
pub use shader::{Declarations, EntryPoint, Extent, Interface, ShaderIdentity, Use};
pub use spirv::GroupOperation;
pub use spirv::{BuiltIn, Capability, Dim, ExecutionMode, ImageFormat};
pub use structure::{Nest, Structure};
pub use types::{Array, Kind, MatrixLayout, Member, Struct, Type, Types};
pub use variables::{Mode, Variable, VariableData};
