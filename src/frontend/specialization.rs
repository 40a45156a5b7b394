//! Specialization constants, and values for them.

use glspv_linker::ir::Scalar;

/// A value for a specialization constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpecValue {
    /// The constant's `SpecId`.
    pub id: u32,
    /// The value's bits in the constant's own type. For a `bool`, anything but 0 is true.
    pub bits: u64,
}

/// A specialization constant that a module declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecConstant<'a> {
    /// Its `SpecId`.
    pub id: u32,
    /// Empty if the module gives none.
    pub name: &'a str,
    /// Its type.
    pub scalar: Scalar,
    /// The bits of the value that it has unless it is set.
    pub default_bits: u64,
}
