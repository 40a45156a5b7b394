//! Offsets and strides on inputs and outputs, which compilers leave where a type also serves in a block.

use crate::diagnostic::Fault;
use crate::ir::*;

/// Keeps only the offsets of captured outputs. A driver may take any other for one of those.
pub(super) fn remove(executable: &mut Executable) -> Result<(), Fault> {
    executable.retype_variables(|types, _, data| {
        if !data.mode.is_input() && data.mode != Mode::Output {
            return;
        }
        let members = types.members_of(types.without_arrays(data.ty).0);
        let has_buffer = data.placement.xfb_buffer.is_some();
        if !has_buffer && members.iter().all(|member| types.placement(member).xfb_buffer.is_none())
        {
            data.offset = None;
        }
        data.ty = types.map_members(data.ty, |types, member| {
            member.offset = member
                .offset
                .filter(|_| has_buffer || types.placement(member).xfb_buffer.is_some());
            member.ty = without_layout(types, member.ty);
        });
        data.ty = without_strides(types, data.ty);
    })
}

/// A nested struct's members may still have interpolation qualifiers, which must stay.
fn without_layout(types: &mut Types, ty: Type) -> Type {
    if !types.facts(ty).contains.has_layout() {
        return ty;
    }
    let ty = types.map_members(ty, |types, member| {
        (member.offset, member.ty) = (None, without_layout(types, member.ty));
    });
    without_strides(types, ty)
}

fn without_strides(types: &mut Types, ty: Type) -> Type {
    match types.kind(ty) {
        Kind::Numeric(shape, _) => Type::numeric(shape),
        Kind::Array(array) => {
            let element = without_strides(types, array.element);
            types.intern(Kind::Array(Array { element, stride: 0, ..array }))
        }
        _ => ty,
    }
}
