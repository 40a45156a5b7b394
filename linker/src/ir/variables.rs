//! Global variables.

use super::arena::handle;
use super::{Constant, Kind, Name, Placement, Qualifiers, Type, Types};

handle! {
    /// A handle to a global variable.
    pub Variable
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    /// An input from the stage before, or a vertex attribute.
    Input,
    Output,
    /// A built-in input that GL itself supplies.
    SystemValue,
    /// A loose uniform, sampler or image.
    Uniform,
    UniformBlock,
    StorageBlock,
    AtomicCounter,
    PushConstant,
    Shared,
    Private,
    Function,
}

impl Mode {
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

    pub const fn is_input(self) -> bool {
        matches!(self, Mode::Input | Mode::SystemValue)
    }

    pub const fn is_writable(self) -> bool {
        use Mode::*;
        matches!(self, Output | StorageBlock | Shared | Private | Function)
    }
}

/// A global variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableData {
    pub name: Name,
    pub mode: Mode,
    /// The full type, with every offset, stride and matrix order.
    pub ty: Type,
    pub initializer: Option<Constant>,
    pub qualifiers: Qualifiers,
    pub placement: Placement,
    pub binding: Option<u32>,
    pub descriptor_set: u32,
    /// Bytes into an atomic counter buffer or transform feedback buffer.
    pub offset: Option<u32>,
    /// Where the module declares it.
    pub word_offset: u32,
}

impl VariableData {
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
