//! Splitting selections into those of SPIR-V 1.0: a condition for each component, and no aggregates.

use super::{Edit, Editor};
use crate::diagnostic::Fault;
use crate::ir::{Alu, Builder, Kind, Op, Scalar, Type, Value};

pub(super) fn split(editor: Editor<'_>) -> Result<(), Fault> {
    editor.rewrite(|editor, value| {
        match (editor.function.op(value), editor.function.operands(value)) {
            (Some(Op::Alu(Alu::Select)), &[condition, a, b])
                if editor.type_of(condition) == Type::BOOL =>
            {
                editor.qualifiers = editor.function.instructions[value].qualifiers;
                select(editor, condition, a, b).map(Edit::Replace)
            }
            _ => Ok(Edit::Keep),
        }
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
