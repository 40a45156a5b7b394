//! The rewrites between GL's and Vulkan's shaders that run in both directions: `convert` takes
//! them one way, and the Vulkan output the other.

mod attributes;

pub(crate) use attributes::{copy_inputs, load_new_input};

use crate::{Code, Fault, Stage};
use glspv_linker::ir::*;

/// Vulkan's tessellation domain has its origin at the upper left, and GL's at the lower left.
pub(crate) fn reverse_winding(entry: &mut EntryPoint) {
    for (mode, _) in &mut entry.modes {
        *mode = match *mode {
            ExecutionMode::VertexOrderCw => ExecutionMode::VertexOrderCcw,
            ExecutionMode::VertexOrderCcw => ExecutionMode::VertexOrderCw,
            mode => mode,
        };
    }
}

/// Takes the interpolation qualifiers off each input and output but a fragment stage's inputs.
pub(crate) fn interpolate_only_fragments(stage: Stage, types: &mut Types, data: &mut VariableData) {
    if data.mode == Mode::Output || data.mode.is_input() && stage != Stage::Fragment {
        data.qualifiers -= Qualifiers::INTERPOLATION;
        let has_any = |member: &Member| member.qualifiers.intersects(Qualifiers::INTERPOLATION);
        if types.members_of(types.without_arrays(data.ty).0).iter().any(has_any) {
            data.ty = types
                .map_members(data.ty, |_, member| member.qualifiers -= Qualifiers::INTERPOLATION);
        }
    }
}

/// Emits a pointer to a built-in.
pub(crate) fn pointer_to(builder: &mut Builder<'_>, built_in: BuiltInUse) -> Result<Value, Fault> {
    let whole = builder.variable(built_in.variable);
    built_in.member.map_or(Ok(whole), |member| builder.step_to(whole, member))
}

/// Emits `finish` wherever the stage's outputs leave it: at each return, or each emitted vertex.
///
/// `restored` is an output that `finish` changes, and that a geometry stage then gets back. Shaders
/// count on its value after a vertex, though they should not.
pub(crate) fn finish_outputs(
    editor: Editor<'_>,
    stage: Stage,
    restored: Option<BuiltInUse>,
    mut finish: impl FnMut(&mut Builder<'_>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let blocks = editor.function.blocks.handles();
    editor.rewrite_blocks(blocks, |editor, block, body| {
        editor.edit_all(body, |editor, value| {
            let Some(Op::Intrinsic(Intrinsic::EmitVertex | Intrinsic::EmitStreamVertex, _)) =
                editor.function.op(value)
            else {
                return Ok(Edit::Keep);
            };
            let deref = restored.map(|output| pointer_to(editor, output)).transpose()?;
            let before = deref.map(|deref| editor.load(deref)).transpose()?;
            finish(editor)?;
            editor.duplicate(value);
            deref.zip(before).map_or(Ok(()), |(deref, before)| editor.store(deref, before))?;
            Ok(Edit::Remove)
        })?;
        let returns = matches!(editor.function.blocks[block].exit, Exit::Return(_));
        if returns && stage != Stage::Geometry { finish(editor) } else { Ok(()) }
    })
}

/// Arithmetic on `float`s.
pub(crate) fn float(builder: &mut Builder<'_>, alu: Alu, a: Value, b: Value) -> Value {
    builder.emit(Op::Alu(alu), Type::F32, &[a, b])
}

/// `vector` with `change` applied to one component.
pub(crate) fn map_component(
    builder: &mut Builder<'_>,
    vector: Value,
    index: u32,
    change: impl FnOnce(&mut Builder<'_>, Value) -> Result<Value, Fault>,
) -> Result<Value, Fault> {
    let old = builder.extract(vector, index)?;
    let new = change(builder, old)?;
    builder.insert(vector, &[index], new)
}

/// Whether `op` takes or gives a direction along the framebuffer's Y axis.
pub(crate) fn has_y_direction(op: Op) -> bool {
    matches!(
        op,
        Op::Alu(Alu::DPdy | Alu::DPdyFine | Alu::DPdyCoarse)
            | Op::Interpolate(Interpolation::Offset)
    )
}

/// Applies `mirror` to the direction of an instruction that [has one](has_y_direction).
pub(crate) fn mirror_y_direction(
    editor: &mut Editor<'_>,
    value: Value,
    mirror: impl FnOnce(&mut Builder<'_>, Value) -> Result<Value, Fault>,
) -> Result<Edit, Fault> {
    if let [_, offset] = *editor.function.operands(value) {
        let offset = map_component(editor, offset, 1, mirror)?;
        editor.set_operand(value, 1, offset);
        return Ok(Edit::Keep);
    }
    let derivative = editor.duplicate(value);
    mirror(editor, derivative).map(Edit::Replace)
}

/// If `value` loads one of the `wanted` system values, or a component of one, it gets what `change`
/// makes of the whole instead.
pub(crate) fn change_built_in(
    builder: &mut Builder<'_>,
    value: Value,
    wanted: &[BuiltIn],
    change: impl FnOnce(&mut Builder<'_>, BuiltIn, Value) -> Result<Value, Fault>,
) -> Result<Edit, Fault> {
    let Instruction { op: Op::Load, ty, .. } = builder.function.instructions[value] else {
        return Ok(Edit::Keep);
    };
    let deref = builder.function.operands(value)[0];
    let Some(Op::Variable(variable)) = builder.function.root(deref) else { return Ok(Edit::Keep) };
    let built_in = builder.declarations.variables[variable].placement.built_in;
    let Some(built_in) = built_in.filter(|built_in| wanted.contains(built_in)) else {
        return Ok(Edit::Keep);
    };
    let whole = builder.variable(variable);
    let whole = builder.load(whole)?;
    let changed = change(builder, built_in, whole)?;
    Ok(Edit::Replace(match *builder.function.operands(deref) {
        [_, index] => match builder.known(index) {
            Some(at) if at < builder.declarations.types.child_count(builder.type_of(changed)) => {
                builder.extract(changed, at)?
            }
            _ => builder.emit(Op::Alu(Alu::VectorExtractDynamic), ty, &[changed, index]),
        },
        _ => changed,
    }))
}

/// Adds `BaseInstance` to each load of `instance`, or with `ISub` takes it off. GL counts instances
/// from 0 in every draw, and Vulkan from the draw's first.
pub(crate) fn offset_instances(
    executable: &mut Executable,
    instance: BuiltIn,
    alu: Alu,
) -> Result<(), Fault> {
    if executable.used_built_in(Mode::SystemValue, instance).is_none() {
        return Ok(());
    }
    let base = executable.system_value(BuiltIn::BaseInstance, "gl_BaseInstance", Type::I32);
    executable.entry_editor().rewrite(|editor, value| {
        change_built_in(editor, value, &[instance], |builder, _, number| {
            let base = builder.variable(base);
            let base = builder.load(base)?;
            let types = [builder.type_of(number), builder.type_of(base)];
            if !alu.accepts(&builder.declarations.types, types[0], &types) {
                let message = format!("`{instance:?}` or `BaseInstance` is not a 32-bit integer");
                return Err(Code::BuiltIn.error(message));
            }
            Ok(builder.emit(Op::Alu(alu), types[0], &[number, base]))
        })
    })
}
