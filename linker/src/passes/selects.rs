//! Splitting selections into those of SPIR-V 1.0: a condition for each component, and no aggregates.

use crate::diagnostic::Fault;
use crate::ir::{
    Alu, Builder, Declarations, Edit, Editor, Executable, FunctionData, Kind, Op, Scalar, Type,
    Value,
};

/// Whether `value` picks among more than scalars by one condition.
fn is_too_new(declarations: &Declarations, function: &FunctionData, value: Value) -> bool {
    let instruction = &function.instructions[value];
    matches!(instruction.op, Op::Alu(Alu::Select))
        && instruction.ty.as_scalar().is_none()
        && function.type_of(declarations, function.operands(value)[0]) == Type::BOOL
}

pub(super) fn split(executable: &mut Executable) -> Result<(), Fault> {
    executable.edit_functions(split_in)
}

fn split_in(editor: Editor<'_>) -> Result<(), Fault> {
    let mut values = editor.function.instructions.handles();
    if !values.any(|value| is_too_new(editor.declarations, editor.function, value)) {
        return Ok(());
    }
    editor.rewrite(|editor, value| match *editor.function.operands(value) {
        [condition, a, b] if is_too_new(editor.declarations, editor.function, value) => {
            editor.qualifiers = editor.function.instructions[value].qualifiers;
            select(editor, condition, a, b).map(Edit::Replace)
        }
        _ => Ok(Edit::Keep),
    })
}

fn select(
    builder: &mut Builder<'_>,
    mut condition: Value,
    a: Value,
    b: Value,
) -> Result<Value, Fault> {
    let ty = builder.type_of(a);
    match builder.declarations.types.kind(ty) {
        Kind::Numeric(shape, _) if shape.is_scalar() => {}
        Kind::Numeric(shape, _) if shape.is_vector() => {
            let conditions = &[condition; 4][..shape.rows.into()];
            condition =
                builder.emit(Op::Construct, Type::vector(Scalar::Bool, shape.rows), conditions);
        }
        Kind::Numeric(..) | Kind::Array(_) | Kind::Struct(_) => {
            return builder.construct_with(ty, ty, |builder, at| {
                let (a, b) = (builder.extract(a, at)?, builder.extract(b, at)?);
                select(builder, condition, a, b)
            });
        }
        _ => {}
    }
    Ok(builder.emit(Op::Alu(Alu::Select), ty, &[condition, a, b]))
}
