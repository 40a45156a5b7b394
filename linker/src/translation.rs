//! What only a frontend needs: to fill the tables and lay out blocks as it reads them, and to finish
//! the result. None of it keeps the IR's invariants by itself, so `glspv` does not re-export it.
//! The traits cannot be imported through `glspv`, so its documentation leaves their impls out too.

use crate::ceiling::Budget;
use crate::ir::{Builder, Declarations, EntryPoint, Executable, FunctionData, Name, Names, Span};

pub use crate::ir::assembling::{Assembling, DeclaringConstants, DeclaringTypes};
pub use crate::ir::names::SHORT_NAME;
pub use crate::ir::types::StructDraft;
pub use crate::ir::validate::Validator;
pub use crate::passes::finish::finish_translation;

/// A buffer of names whose text has been gathered already.
#[inline]
pub fn names_of(text: String) -> Names {
    Names(text)
}

/// The name in these `bytes` of a buffer.
#[inline]
pub fn name_at(bytes: Span) -> Name {
    Name(bytes)
}

/// A copy of `declarations` with room for names of this many bytes in all.
pub fn clone_with_room(declarations: &Declarations, name_bytes: usize) -> Declarations {
    let Declarations { names, types, constants, variables } = declarations;
    let mut text = String::with_capacity(name_bytes.max(names.0.len()));
    text.push_str(&names.0);
    Declarations {
        names: Names(text),
        types: types.clone(),
        constants: constants.clone(),
        variables: variables.clone(),
    }
}

/// An executable that has no functions yet.
#[inline]
pub fn new_executable(declarations: Declarations, entry: EntryPoint, name: Name) -> Executable {
    Executable::new(declarations, entry, name)
}

/// A builder for a function that is not yet part of an executable.
#[inline]
pub fn new_builder<'a>(
    declarations: &'a mut Declarations,
    function: &'a mut FunctionData,
    growth: &'a mut Budget,
) -> Builder<'a> {
    Builder::new(declarations, function, growth)
}
