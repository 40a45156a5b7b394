//! The error for two layouts at one binding, which shows the first member in which they differ.

use super::Global;
use super::same_type::TypeComparer;
use crate::diagnostic::{Code, Fault};
use crate::ir::{Kind, Member, Type};

pub(super) fn error(globals: [Global<'_>; 2], binding: u32, layouts: &mut TypeComparer) -> Fault {
    let [earlier, later] = globals;
    let blocks = globals.map(|global| global.types().without_arrays(global.data.ty).0);
    let complaint = format!(
        "does not match the {} stage's block at binding {binding}: {}",
        earlier.stage,
        difference(globals, blocks, layouts)
    );
    let rule = "stages that share a binding declare the same layout (ARB_gl_spirv, issue 21)";
    later.clash(earlier, Code::BlockMismatch, &later.noun(), complaint).rule(rule)
}

/// How two structs differ. Each pair holds the earlier stage's, then the later one's.
fn difference(globals: [Global<'_>; 2], structs: [Type; 2], layouts: &mut TypeComparer) -> String {
    let types = globals.map(|global| global.types());
    let members = [0, 1].map(|side| types[side].members_of(structs[side]));
    let same = |(a, b): &(&Member, &Member)| {
        a.offset == b.offset && layouts.same((types[0], a.ty), (types[1], b.ty))
    };
    let at = members[0].iter().zip(members[1]).take_while(same).count();
    let pair = members.map(|members| members.get(at));
    if let [Some(a), Some(b)] = pair {
        let inner = [types[0].without_arrays(a.ty).0, types[1].without_arrays(b.ty).0];
        if [0, 1].iter().all(|&side| !types[side].members_of(inner[side]).is_empty())
            && !layouts.same((types[0], inner[0]), (types[1], inner[1]))
        {
            let outer = describe(globals[1], b);
            return format!("in member {at} ({outer}), {}", difference(globals, inner, layouts));
        }
    }
    let [theirs, ours] = [0, 1].map(|side| {
        pair[side].map_or("missing".to_owned(), |member| describe(globals[side], member))
    });
    format!("member {at} is {ours} here, but {theirs} there")
}

fn describe(global: Global<'_>, member: &Member) -> String {
    let (declarations, types) = (global.declarations, global.types());
    let declared = declarations.glsl(member.ty, &declarations.names[member.name]);
    let mut text = format!("`{declared}` at offset {}", member.offset.unwrap_or(0));
    let mut ty = member.ty;
    while let Some(array) = types.as_array(ty) {
        text += &format!(", array stride {}", array.stride);
        ty = array.element;
    }
    if let Kind::Numeric(shape, matrix) = types.kind(ty)
        && shape.is_matrix()
    {
        let order = if matrix.row_major { "row" } else { "column" };
        text += &format!(", {order}-major, matrix stride {}", matrix.stride);
    }
    text
}
