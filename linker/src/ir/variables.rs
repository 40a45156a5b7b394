//! Global variables.

use super::arena::handle;
use super::{Constant, Kind, Name, Placement, Qualifiers, Type, Types};

handle! {
    /// A handle to a global variable.
    pub Variable
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// An input from the stage before, or a vertex attribute.
    Input,
    /// An output to the next stage, or a fragment's colour or depth.
    Output,
    /// A built-in input that GL itself supplies.
    SystemValue,
    /// A loose uniform, sampler or image.
    Uniform,
    /// A read-only block that a uniform buffer backs, or an array of them.
    UniformBlock,
    /// A block that a shader storage buffer backs, or an array of them.
    StorageBlock,
    /// An `atomic_uint`, or an array of them.
    AtomicCounter,
    /// Vulkan's block of push constants, which only a target with Vulkan's features reads.
    PushConstant,
    /// Memory that the invocations of a work group share.
    Shared,
    /// A global of which each invocation has its own.
    Private,
    /// A local variable. Only pointers have this mode.
    Function,
}

impl Mode {
    /// Every mode, indexed by its discriminant.
    pub const ALL: [Mode; 11] = {
        use Mode::*;
        [
            Input,
            Output,
            SystemValue,
            Uniform,
            UniformBlock,
            StorageBlock,
            AtomicCounter,
            PushConstant,
            Shared,
            Private,
            Function,
        ]
    };

    /// The word for it in the IR's text, such as `ssbo`.
    pub const fn name(self) -> &'static str {
        match self {
            Mode::Input => "in",
            Mode::Output => "out",
            Mode::SystemValue => "system_value",
            Mode::Uniform => "uniform",
            Mode::UniformBlock => "ubo",
            Mode::StorageBlock => "ssbo",
            Mode::AtomicCounter => "counter",
            Mode::PushConstant => "push_constant",
            Mode::Shared => "shared",
            Mode::Private => "private",
            Mode::Function => "function",
        }
    }

    /// Whether the memory has an explicit layout.
    pub const fn is_block(self) -> bool {
        matches!(self, Mode::UniformBlock | Mode::StorageBlock | Mode::PushConstant)
    }

    /// Whether it is an input of either kind: from the stage before, or from GL.
    pub const fn is_input(self) -> bool {
        matches!(self, Mode::Input | Mode::SystemValue)
    }

    /// Whether code may store to it. A counter changes only through atomics, so it is not.
    pub const fn is_writable(self) -> bool {
        use Mode::*;
        matches!(self, Output | StorageBlock | Shared | Private | Function)
    }
}

/// A global variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableData {
    /// The name that the module gives it; empty if there is none.
    pub name: Name,
    /// The kind of memory that it lives in.
    pub mode: Mode,
    /// The full type, with every offset, stride and matrix order.
    pub ty: Type,
    /// Its value before the shader runs, or a loose uniform's value after the link.
    pub initializer: Option<Constant>,
    /// Its decorations that take no operand, such as `Flat` or `Coherent`.
    pub qualifiers: Qualifiers,
    /// Its location, or the built-in that it is.
    pub placement: Placement,
    /// The buffer binding point, texture unit or image unit of its first element.
    pub binding: Option<u32>,
    /// Vulkan's descriptor set; 0 if it has none.
    pub descriptor_set: u32,
    /// Bytes into an atomic counter buffer or transform feedback buffer.
    pub offset: Option<u32>,
    /// Where the module declares it.
    pub word_offset: u32,
}

impl VariableData {
    /// A variable without an initializer or any decoration.
    pub fn new(name: Name, mode: Mode, ty: Type) -> VariableData {
        VariableData {
            name,
            mode,
            ty,
            initializer: None,
            qualifiers: Qualifiers::empty(),
            placement: Placement::default(),
            binding: None,
            descriptor_set: 0,
            offset: None,
            word_offset: 0,
        }
    }

    /// The block, without the arrays around it, if the variable is an interface block.
    #[inline]
    pub fn interface_type(&self, types: &Types) -> Option<Type> {
        let (inner, _) = types.without_arrays(self.ty);
        matches!(types.kind(inner), Kind::Struct(block) if block.is_block).then_some(inner)
    }
}
