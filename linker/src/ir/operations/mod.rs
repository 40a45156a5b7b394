//! What instructions do. `table` has one row for each operation, which everything else reads.

mod info;
mod op;
mod rows;
pub(super) mod signature;
mod table;
mod texture;

pub use info::{Effects, Memory, OpInfo, OperandKind, Operands};
pub use op::{Interpolation, Op};
pub use signature::Signature;
pub use table::{Alu, Atomic, Intrinsic, Math};
pub use texture::{Sources, Texture, TextureKind};
