//! Finding the variable that each pointer points into.

use crate::diagnostic::{Code, Fault};
use crate::ir::{
    Arena, Block, BlockSlot, Editor, Executable, Instruction, Mode, Op, Value, Variable,
};

/// A copy of [`Executable::block_slots`], to read while the functions are edited.
pub(super) struct BlockSlots(pub Arena<Variable, Option<BlockSlot>>);

impl BlockSlots {
    pub fn of(executable: &Executable) -> BlockSlots {
        BlockSlots(executable.block_slots.clone())
    }

    pub fn get(&self, variable: Variable) -> Option<BlockSlot> {
        *self.0.get(variable)?
    }

    pub fn index(&self, variable: Variable) -> Option<u32> {
        Some(self.get(variable)?.index)
    }
}

/// The variable that each pointer to be lowered points into, and whether any is a variable pointer.
pub(super) fn find(
    editor: &Editor<'_>,
    order: &[Block],
    slots: &BlockSlots,
) -> Result<(Arena<Value, Option<Variable>>, bool), Fault> {
    let Origins { mut origins, stray, has_variable_pointers } =
        trace(editor, order, Mode::is_block);
    if let Some(word_offset) = stray.filter(|_| slots.0.values().iter().any(Option::is_some)) {
        let message = "a variable pointer cannot be lowered, as it does not always point into one block variable";
        return Err(Code::Unsupported.error(message).at(word_offset));
    }
    for origin in origins.values_mut() {
        *origin = origin.filter(|&variable| slots.get(variable).is_some());
    }
    Ok((origins, has_variable_pointers))
}

/// What [`trace`] finds.
pub(super) struct Origins {
    /// The variable that each pointer points into.
    pub origins: Arena<Value, Option<Variable>>,
    /// The word offset of a pointer that has several of those, or none.
    pub stray: Option<u32>,
    pub has_variable_pointers: bool,
}

/// Follows the pointers into each memory that `is_traced` from their variables.
pub(super) fn trace(editor: &Editor<'_>, order: &[Block], is_traced: fn(Mode) -> bool) -> Origins {
    let function = &*editor.function;
    let (mut pointers, mut has_comparisons) = (Vec::new(), false);
    for &value in order.iter().flat_map(|&block| function.body(block)) {
        let Instruction { op, ty, .. } = function.instructions[value];
        has_comparisons |= matches!(op, Op::ComparePointers(_) | Op::PointerDifference { .. });
        if editor.declarations.types.pointee(ty).is_some_and(|(mode, _)| is_traced(mode)) {
            pointers.push(value);
        }
    }
    // A phi can have its only source on a back edge, so origins flow along sorted (source, user) pairs.
    let (mut flows, mut pending) = (Vec::new(), Vec::new());
    for &pointer in &pointers {
        match function.instructions[pointer].op {
            Op::Variable(variable) => pending.push((pointer, variable)),
            _ => flows.extend(function.operands(pointer).iter().map(|&source| (source, pointer))),
        }
    }
    flows.sort_unstable();
    let mut origins: Arena<Value, Option<Variable>> =
        Arena::filled(None, function.instructions.len());
    let mut stray = None;
    while let Some((pointer, variable)) = pending.pop() {
        match origins[pointer].replace(variable) {
            Some(other) if other != variable => stray = Some(pointer),
            Some(_) => {}
            None => {
                let users = flows[flows.partition_point(|flow| flow.0 < pointer)..].iter();
                let users = users.take_while(|flow| flow.0 == pointer);
                pending.extend(users.map(|&(_, user)| (user, variable)));
            }
        }
    }
    let stray = stray.or_else(|| pointers.iter().copied().find(|&value| origins[value].is_none()));
    let stray = stray.map(|pointer| function.instructions[pointer].word_offset);
    let is_variable = |&value: &Value| {
        !matches!(function.instructions[value].op, Op::Variable(_) | Op::Member(_) | Op::Element)
            && origins[value].is_some()
    };
    let has_variable_pointers = has_comparisons || pointers.iter().any(is_variable);
    Origins { origins, stray, has_variable_pointers }
}
