//! Shared memory in code that has variable pointers into it. Each becomes a value, in the form of
//! one into block 0.

use super::accesses::{self, Access};
use super::address::Address;
use super::memory::lower_access;
use crate::diagnostic::{Code, Fault};
use crate::ir::*;
use crate::passes::blocks::{POINTER, edit_variable_pointer};
use crate::passes::origins::{self, Origins};
use crate::passes::remove_dead_code;

/// What `value` points to, if that is shared memory.
fn pointee(declarations: &Declarations, function: &FunctionData, value: Value) -> Option<Type> {
    let (mode, ty) = declarations.types.pointee(function.type_of(declarations, value))?;
    (mode == Mode::Shared).then_some(ty)
}

/// Whether an instruction takes a pointer into shared memory as a plain value.
pub(super) fn are_in(executable: &Executable) -> bool {
    executable.functions.values().iter().any(|function| {
        function.scheduled().any(|value| {
            let kinds = function.instructions[value].op.info().operands.kinds();
            let derefs = kinds.take_while(|&kind| kind == OperandKind::Deref).count();
            let mut values = function.operands(value)[derefs..].iter();
            values.any(|&value| pointee(&executable.declarations, function, value).is_some())
        })
    })
}

/// The variables must have their offsets.
pub(super) fn lower(executable: &mut Executable, packing: &mut Packing) -> Result<(), Fault> {
    executable.fix_specialization();
    accesses::split_all(executable, |it, deref| {
        pointee(it.declarations, it.function, deref).is_some()
    })?;
    executable.edit_functions(|editor| lower_function(editor, packing))?;
    remove_dead_code(executable)
}

fn lower_function(editor: Editor<'_>, packing: &mut Packing) -> Result<(), Fault> {
    let order = Cfg::order_of(editor.function);
    let Origins { origins, stray, .. } =
        origins::trace(&editor, &order, |mode| mode == Mode::Shared);
    if let Some(word_offset) = stray {
        let message = "a variable pointer cannot be lowered, as it does not always point into one shared variable";
        return Err(Code::Unsupported.error(message).at(word_offset));
    }
    // A phi changes its type while its users are still to come.
    let pointee_of = |value| pointee(editor.declarations, editor.function, value);
    let pointees: Arena<Value, _> = origins.handles().map(pointee_of).collect::<Vec<_>>().into();
    let origin = |value: &Value| Some((origins.get(*value).copied()??, pointees[*value]?));
    editor.rewrite(|editor, value| {
        let (Instruction { op, ty, .. }, operands) =
            (editor.function.instructions[value], editor.operands_of(value));
        let Some((variable, whole)) = operands.iter().chain([&value]).find_map(origin) else {
            return Ok(Edit::Keep);
        };
        let offset =
            |editor: &mut Editor<'_>| editor.emit(Op::Extract(1), Type::U32, &operands[..1]);
        let stride = packing.padded_size(&editor.declarations.types, whole);
        let offset = match op {
            Op::Variable(_) => {
                let start = editor.declarations.variables[variable].offset;
                editor.u32(start.unwrap_or(0))
            }
            Op::Cast => offset(editor),
            Op::PointerElement { .. } => {
                let start = offset(editor);
                editor.add_scaled(Some(start), operands[1], stride)
            }
            Op::Member(_) | Op::Element => {
                let parent = Address { dynamic: Some(offset(editor)), ..Address::new(whole, 0) };
                parent.follow(editor, packing, &[value])
            }
            Op::Load | Op::Store | Op::Atomic(_) if origin(&operands[0]).is_some() => {
                let (access, offset) = (Access::new(editor, value, variable), offset(editor));
                return lower_access(editor, &access, offset);
            }
            Op::PointerDifference { .. } => {
                return edit_variable_pointer(editor, value, Op::PointerDifference { stride }, ty);
            }
            _ => return edit_variable_pointer(editor, value, op, ty),
        };
        let block = editor.u32(0);
        Ok(Edit::Replace(editor.emit(Op::Construct, POINTER, &[block, offset])))
    })
}
