//! The clip and cull distances that a stage reads from the one before.

use super::PushConstant;
use super::accesses::{Home, Homes};
use super::push_constants::Pushed;
use crate::Fault;
use glspv_linker::ir::*;
use glspv_linker::passes::varyings;

const BOTH: [BuiltIn; 2] = [BuiltIn::ClipDistance, BuiltIn::CullDistance];

fn inputs(code: &Executable) -> [Option<Variable>; 2] {
    BOTH.map(|built_in| code.used_built_in(Mode::Input, built_in).map(|input| input.variable))
}

/// Gives a stage that reads either kind all of both that the stage `before` writes.
pub(super) fn widen(code: &mut Executable, before: &Executable, homes: &mut Homes) {
    let inputs = inputs(code);
    let Some(read) = inputs.into_iter().flatten().next() else { return };
    for (built_in, input) in BOTH.into_iter().zip(inputs) {
        let Some(output) = before.used_built_in(Mode::Output, built_in) else { continue };
        let mut data = code.declarations.variables[input.unwrap_or(read)];
        let vertices = varyings::vertices(code, &data);
        let Declarations { types, names, .. } = &mut code.declarations;
        let length = |types: &Types, ty| types.array_levels(ty).last().map_or(0, |it| it.length);
        let written = length(&before.declarations.types, output.ty);
        let declared = input.map_or(0, |_| length(types, data.ty));
        let distances = types.array(Type::F32, written.max(declared), 0);
        data.ty = vertices.map_or(distances, |it| types.array(distances, it.length, 0));
        data.name = names.add(&format!("gl_{built_in:?}"));
        data.placement.built_in = Some(built_in);
        let wide = code.add_variable(data);
        input.inspect(|&input| homes[input] = Some(Home::Widened(wide)));
    }
}

/// Makes each cull distance seem to depend on a clip distance, after [`widen`]. Mesa keeps both in one
/// array, and looks for cull distances in the wrong place once it has found the clip distances dead.
pub(super) fn keep_clip_alive(code: &mut Executable, pushed: &mut Pushed) -> Result<(), Fault> {
    let [Some(clip), Some(cull)] = inputs(code) else { return Ok(()) };
    code.entry_editor().rewrite(|editor, value| {
        let Instruction { op, ty, .. } = editor.function.instructions[value];
        let root = || editor.function.root(editor.function.operands(value)[0]);
        let is_read = matches!(op, Op::Load | Op::Interpolate(_)) && ty == Type::F32;
        if !is_read || root() != Some(Op::Variable(cull)) {
            return Ok(Edit::Keep);
        }
        let mut first = editor.variable(clip);
        while editor.pointee(first)?.1 != Type::F32 {
            first = editor.step_to(first, 0)?;
        }
        let flag_and_one = [pushed.load(editor, PushConstant::IsIndexed), editor.u32(1)];
        let never = editor.emit(Op::Alu(Alu::UGreaterThan), Type::BOOL, &flag_and_one);
        let operands = [never, editor.load(first)?, editor.duplicate(value)];
        Ok(Edit::Replace(editor.emit(Op::Alu(Alu::Select), ty, &operands)))
    })
}
