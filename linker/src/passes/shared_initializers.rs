//! Initializers of shared variables, which GL lacks, as stores and a barrier at the start.

use crate::diagnostic::Fault;
use crate::ir::*;
use spirv::{MemorySemantics, Scope};

pub(super) fn to_stores(executable: &mut Executable) -> Result<(), Fault> {
    let mut initialized = Vec::new();
    for usage in &executable.entry.uses {
        let data = &mut executable.declarations.variables[usage.variable];
        let initializer = data.initializer.take_if(|_| data.mode == Mode::Shared);
        initialized
            .extend(initializer.filter(|_| usage.is_active()).map(|value| (usage.variable, value)));
    }
    let Some(size) = executable.entry.work_group_size.filter(|_| !initialized.is_empty()) else {
        return Ok(());
    };
    let index = executable.system_value(
        BuiltIn::LocalInvocationIndex,
        "gl_LocalInvocationIndex",
        Type::U32,
    );
    let editor = executable.entry_editor();
    let (blocks, entry) = (editor.function.blocks.handles(), editor.function.entry);
    editor.rewrite_blocks(blocks, |editor, block, body| {
        if block == entry {
            let index = editor.variable(index);
            let index = editor.load(index)?;
            let [x, y, z] = size.map(|extent| count(editor, extent.size, extent.sized_by));
            let area = editor.arithmetic(Alu::IMul, x?, y?);
            let share = Share {
                first: as_uint(editor, index)?,
                step: editor.arithmetic(Alu::IMul, area, z?),
            };
            for &(variable, value) in &initialized {
                let deref = editor.variable(variable);
                fill(editor, deref, value, Some(share))?;
            }
            let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
            let operands = [Scope::Workgroup as u32, Scope::Workgroup as u32, semantics.bits()]
                .map(|word| editor.u32(word));
            editor.emit(Op::Intrinsic(Intrinsic::ControlBarrier, None), Type::VOID, &operands);
        }
        editor.edit_all(body, |_, _| Ok(Edit::Keep))
    })?;
    super::nesting::finish_constructs(executable.entry_editor())
}

/// The elements of an array that one invocation of the work group writes.
#[derive(Clone, Copy)]
pub(super) struct Share {
    first: Value,
    step: Value,
}

/// Stores `value` through `deref`. With a `share`, all invocations get here, and divide the work.
pub(super) fn fill(
    editor: &mut Editor<'_>,
    deref: Value,
    value: Constant,
    share: Option<Share>,
) -> Result<(), Fault> {
    let (_, ty) = editor.pointee(deref)?;
    let is_null = editor.declarations.constants.literal(value) == Literal::Null;
    if let Some(array) = editor.declarations.types.as_array(ty).filter(|_| is_null) {
        let Share { first, step } =
            share.unwrap_or(Share { first: editor.u32(0), step: editor.u32(1) });
        let length = count(editor, array.length, array.sized_by)?;
        let zero = editor.declarations.constants.add(array.element, Literal::Null);
        return editor.for_range([first, length, step], |editor, index| {
            let element = editor.step(deref, index)?;
            fill(editor, element, zero, None)
        });
    }
    if is_null && editor.declarations.types.as_struct(ty).is_some() {
        return (0..editor.split(ty)?).try_for_each(|index| {
            let member = editor.step_to(deref, index)?;
            let (_, ty) = editor.pointee(member)?;
            let zero = editor.declarations.constants.add(ty, Literal::Null);
            fill(editor, member, zero, share)
        });
    }
    let Some(share) = share else { return editor.store(deref, value.into()) };
    let zero = editor.u32(0);
    let is_first = editor.emit(Op::Alu(Alu::IEqual), Type::BOOL, &[share.first, zero]);
    editor.if_then(is_first, |editor| editor.store(deref, value.into()).map(|()| None)).map(drop)
}

/// A length as a `uint`, which follows its specialization constant while that is open.
fn count(
    builder: &mut Builder<'_>,
    present: u32,
    sized_by: Option<Constant>,
) -> Result<Value, Fault> {
    match sized_by.filter(|&constant| builder.declarations.constants.recipe(constant).is_some()) {
        Some(constant) => as_uint(builder, constant.into()),
        None => Ok(builder.u32(present)),
    }
}

fn as_uint(builder: &mut Builder<'_>, value: Value) -> Result<Value, Fault> {
    let scalar = builder.type_of(value).as_scalar().filter(|scalar| scalar.is_integer());
    Ok(match scalar.ok_or_else(|| invalid("`LocalInvocationIndex` is not an integer"))? {
        Scalar::U32 => value,
        Scalar::I32 => builder.emit(Op::Alu(Alu::Bitcast), Type::U32, &[value]),
        _ => builder.emit(Op::Alu(Alu::UConvert), Type::U32, &[value]),
    })
}
