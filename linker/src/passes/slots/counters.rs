//! Atomic counters as the binding of a buffer and a byte offset (OpenGL 4.6, 7.7).

use super::accesses;
use super::address::Address;
use crate::diagnostic::Fault;
use crate::ir::*;
use spirv::{MemorySemantics, Scope};

pub(super) fn to_offsets(executable: &mut Executable) -> Result<(), Fault> {
    let chosen = accesses::choose(executable, |data| data.mode == Mode::AtomicCounter);
    let mut packing = Packing::new(Unit::Bytes);
    accesses::rewrite(executable, &chosen, |editor, access| {
        let data = editor.declarations.variables[access.variable];
        let Some(binding) = data.binding.filter(|_| access.ty == Type::U32) else {
            return Err(invalid("an atomic counter is not a `uint` with a binding"));
        };
        let start = Address::new(data.ty, data.offset.unwrap_or(0));
        let address = [editor.u32(binding), start.follow(editor, &mut packing, &access.links)];
        let (atomic, rest) = match access.op {
            Op::Atomic(atomic) => (atomic, access.rest.clone()),
            // A plain load is `atomicCounter` too.
            _ => {
                let words = [Scope::Device as u32, MemorySemantics::empty().bits()];
                (Atomic::AtomicLoad, words.into_iter().map(|word| editor.u32(word)).collect())
            }
        };
        let op = Op::CounterAtomic(access.variable, atomic);
        Ok(Edit::Replace(access.emit(editor, (op, Type::U32), &address, &rest)))
    })
}
