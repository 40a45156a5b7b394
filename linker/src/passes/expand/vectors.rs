//! The operations on vectors, done on their components.

use super::term::{self, Term, sum};
use super::{bits, matrices, split};
use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::slots::is_compound;
use smallvec::SmallVec;

pub(super) fn expand(executable: &mut Executable) -> Result<(), Fault> {
    term::replace_all(executable, matrices::formula)?;
    split::split(executable, is_split, rule)
}

fn is_split(types: &Types, ty: Type) -> bool {
    is_vector(ty) || is_compound(types, ty)
}

fn is_vector(ty: Type) -> bool {
    ty.shape().is_some_and(Shape::is_vector)
}

fn rule(
    builder: &mut Builder<'_>,
    Instruction { op, ty, .. }: Instruction,
    operands: &[Value],
) -> Result<Option<Edit>, Fault> {
    if !is_vector(ty) && !operands.iter().any(|&operand| is_vector(builder.type_of(operand))) {
        return Ok(None);
    }
    if op.variable().is_some() {
        return split_access(builder, op, ty, operands);
    }
    let op = if op == Op::Alu(Alu::VectorTimesScalar) { Op::Alu(Alu::FMul) } else { op };
    let is_regrouped = || {
        builder.type_of(operands[0]).shape().map(|shape| shape.rows)
            != ty.shape().map(|shape| shape.rows)
    };
    let is_componentwise = match op {
        Op::Alu(Alu::Bitcast) => !is_regrouped(),
        // A subgroup operation that moves or combines values.
        Op::Intrinsic(intrinsic, _) => intrinsic.kinds().1.contains(&OperandKind::Result),
        _ => op.is_componentwise(),
    };
    let new = match is_componentwise {
        true => Some(split::for_each_part(builder, op, ty, operands, is_split)?),
        false => term::build(builder, operands, |terms| formula(op, ty, terms)),
    };
    Ok(new.map(Edit::Replace))
}

/// The operations that move components about, or reduce them.
fn formula<'a>(op: Op, ty: Type, operands: &[Term<'a>]) -> Option<Term<'a>> {
    let shape = ty.shape().filter(|shape| !shape.is_matrix())?;
    let all = |a: Term<'a>, b| a.binary(Alu::LogicalAnd, b);
    let is_at = |index: Term<'a>, at: u8| index.eq(u64::from(at));
    match (op, operands) {
        (Op::Construct, _) => {
            Some(Term::vector(operands.iter().flat_map(|part| part.components())))
        }
        (Op::Shuffle(picks), &[a, b]) => {
            let pick = |&at: &u8| if at < a.rows() { a.part(at) } else { b.part(at - a.rows()) };
            Some(Term::vector(picks[..shape.rows.into()].iter().map(pick)))
        }
        (Op::Alu(Alu::Dot), &[a, b]) => sum(a.components().zip(b.components()).map(|(a, b)| a * b)),
        (Op::Alu(Alu::All), &[x]) => x.components().reduce(all),
        (Op::Alu(Alu::Any), &[x]) => x.components().reduce(|a, b| a.binary(Alu::LogicalOr, b)),
        (Op::Alu(Alu::Bitcast), &[x]) => Some(bits::regroup(x, shape)),
        (Op::Alu(Alu::VectorExtractDynamic), &[x, index]) => Some(
            (1..x.rows()).fold(x.part(0), |found, at| found.unless(is_at(index, at), x.part(at))),
        ),
        (Op::Alu(Alu::VectorInsertDynamic), &[x, part, index]) => {
            Some(Term::vector((0..x.rows()).map(|at| x.part(at).unless(is_at(index, at), part))))
        }
        (Op::Intrinsic(Intrinsic::SubgroupAllEqualKHR, _), &[x]) => {
            x.components().map(|part| part.apply(op, ty, &[])).reduce(all)
        }
        (Op::Intrinsic(Intrinsic::GroupNonUniformAllEqual, _), &[scope, x]) => {
            x.components().map(|part| scope.apply(op, ty, &[part])).reduce(all)
        }
        _ => None,
    }
}

/// Splits a lowered load or store, whose byte offset or component moves on with each part.
fn split_access(
    builder: &mut Builder<'_>,
    op: Op,
    ty: Type,
    operands: &[Value],
) -> Result<Option<Edit>, Fault> {
    let stored = operands.last().copied().filter(|_| ty == Type::VOID);
    let moved = stored.map_or(ty, |stored| builder.type_of(stored));
    let Some(shape) = moved.shape().filter(|shape| shape.is_vector()) else { return Ok(None) };
    let (position, step) = match op {
        Op::BlockLoad(_) | Op::BlockStore(_) => (1, shape.scalar.bytes()),
        Op::InputLoad(..) | Op::InputInterpolate(..) | Op::OutputLoad(..) | Op::OutputStore(..) => {
            (2, shape.scalar.bytes().div_ceil(4))
        }
        _ => (0, shape.scalar.bytes()),
    };
    let qualifiers = std::mem::take(&mut builder.qualifiers);
    let (mut own, mut parts) =
        (SmallVec::<[Value; 4]>::from_slice(operands), SmallVec::<[Value; 4]>::new());
    for at in 0..u32::from(shape.rows) {
        own[position] = builder.arithmetic_with(Alu::IAdd, operands[position], at * step);
        if let Some(stored) = stored {
            own[operands.len() - 1] = builder.part(stored, at)?;
        }
        let part =
            builder.emit(op, stored.map_or(Type::vector(shape.scalar, 1), |_| Type::VOID), &own);
        builder.function.instructions[part].qualifiers = qualifiers;
        parts.push(part);
    }
    Ok(Some(match stored {
        Some(_) => Edit::Remove,
        None => Edit::Replace(builder.emit(Op::Construct, ty, &parts)),
    }))
}
