//! Splitting selections into those of SPIR-V 1.0: a condition for each component, and no aggregates.

use crate::diagnostic::Fault;
use crate::ir::{
    Alu, Block, Builder, Declarations, Edit, Editor, Executable, FunctionData, Kind, Op, Scalar,
    Type, Value,
};

/// Whether `value` picks among more than scalars by one condition.
fn is_too_new(declarations: &Declarations, function: &FunctionData, value: Value) -> bool {
    let instruction = &function.instructions[value];
    matches!(instruction.op, Op::Alu(Alu::Select))
        && instruction.ty.as_scalar().is_none()
        && function.type_of(declarations, function.operands(value)[0]) == Type::BOOL
}

/// The vectors that have been made of the last condition, which selections in a row often share.
#[derive(Default)]
struct Splats {
    of: Option<(Block, Value)>,
    by_rows: [Option<Value>; 5],
}

impl Splats {
    fn enter(&mut self, block: Block, condition: Value) {
        if self.of.replace((block, condition)) != Some((block, condition)) {
            self.by_rows = [None; 5];
        }
    }
}

pub(super) fn split(executable: &mut Executable) -> Result<(), Fault> {
    executable.edit_functions(split_in)
}

fn split_in(editor: Editor<'_>) -> Result<(), Fault> {
    let mut values = editor.function.instructions.handles();
    if !values.any(|value| is_too_new(editor.declarations, editor.function, value)) {
        return Ok(());
    }
    let mut splats = Splats::default();
    editor.rewrite(|editor, value| match *editor.function.operands(value) {
        [condition, a, b] if is_too_new(editor.declarations, editor.function, value) => {
            editor.qualifiers = editor.function.instructions[value].qualifiers;
            splats.enter(editor.block(), condition);
            select(editor, &mut splats, condition, a, b).map(Edit::Replace)
        }
        _ => Ok(Edit::Keep),
    })
}

fn select(
    builder: &mut Builder<'_>,
    splats: &mut Splats,
    mut condition: Value,
    a: Value,
    b: Value,
) -> Result<Value, Fault> {
    let ty = builder.type_of(a);
    match builder.declarations.types.kind(ty) {
        Kind::Numeric(shape, _) if shape.is_scalar() => {}
        Kind::Numeric(shape, _) if shape.is_vector() => {
            let conditions = &[condition; 4][..shape.rows.into()];
            let ty = Type::vector(Scalar::Bool, shape.rows);
            let splat = &mut splats.by_rows[usize::from(shape.rows)];
            condition = *splat.get_or_insert_with(|| builder.emit(Op::Construct, ty, conditions));
        }
        Kind::Numeric(..) | Kind::Array(_) | Kind::Struct(_) => {
            return builder.construct_with(ty, ty, |builder, at| {
                let (a, b) = (builder.extract(a, at)?, builder.extract(b, at)?);
                select(builder, splats, condition, a, b)
            });
        }
        _ => {}
    }
    Ok(builder.emit(Op::Alu(Alu::Select), ty, &[condition, a, b]))
}
