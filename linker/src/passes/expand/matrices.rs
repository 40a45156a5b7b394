//! The arithmetic of matrices, done on their columns.

use super::split;
use super::term::{self, Operand, Term, sum};
use crate::diagnostic::Fault;
use crate::ir::{Alu, Executable, Math, Op, Type};
use crate::passes::slots::is_compound;
use hashbrown::HashMap;

pub(super) fn expand(executable: &mut Executable) -> Result<(), Fault> {
    term::replace_all(executable, formula)?;
    split::split(executable, is_compound, |_, _, _| Ok(None))
}

fn columns(matrix: Term<'_>) -> Vec<Term<'_>> {
    (0..matrix.shape().columns).map(|at| matrix.part(at)).collect()
}

fn scaled<'a>(column: Term<'a>, factor: Term<'a>) -> Term<'a> {
    column.apply(Op::Alu(Alu::VectorTimesScalar), column.ty, &[factor])
}

fn weighted<'a>(columns: &[Term<'a>], weights: Term<'a>) -> Option<Term<'a>> {
    sum(columns.iter().zip(weights.components()).map(|(&column, weight)| scaled(column, weight)))
}

pub(super) fn formula<'a>(op: Op, _: Type, operands: &[Term<'a>]) -> Option<Term<'a>> {
    Some(match (op, operands) {
        (Op::Alu(Alu::MatrixTimesScalar), &[matrix, factor]) => {
            Term::vector(columns(matrix).into_iter().map(|column| scaled(column, factor)))
        }
        (Op::Alu(Alu::MatrixTimesVector), &[matrix, vector]) => weighted(&columns(matrix), vector)?,
        (Op::Alu(Alu::VectorTimesMatrix), &[vector, matrix]) => {
            Term::vector(columns(matrix).into_iter().map(|column| vector.dot(column)))
        }
        (Op::Alu(Alu::MatrixTimesMatrix), &[a, b]) => {
            let left = columns(a);
            Term::vector(columns(b).into_iter().filter_map(|column| weighted(&left, column)))
        }
        (Op::Alu(Alu::OuterProduct), &[column, row]) => {
            Term::vector(row.components().map(|factor| scaled(column, factor)))
        }
        (Op::Alu(Alu::Transpose), &[matrix]) => {
            let columns = columns(matrix);
            let row = |at| Term::vector(columns.iter().map(|column| column.part(at)));
            Term::vector((0..matrix.rows()).map(row))
        }
        (Op::Math(Math::Determinant), &[matrix]) => Minors::of(matrix).determinant(),
        (Op::Math(Math::MatrixInverse), &[matrix]) => Minors::of(matrix).inverse(),
        _ => return None,
    })
}

/// The determinants of parts of a square matrix, each worked out once.
struct Minors<'a> {
    /// By column, then by row.
    entries: Vec<Vec<Term<'a>>>,
    /// By the masks of the columns and rows that they keep.
    known: HashMap<(u32, u32), Term<'a>>,
    all: u32,
}

impl<'a> Minors<'a> {
    fn of(matrix: Term<'a>) -> Self {
        let entries = columns(matrix).into_iter().map(|column| column.components().collect());
        Minors { entries: entries.collect(), known: HashMap::new(), all: (1 << matrix.rows()) - 1 }
    }

    /// Expands along the first of `columns`.
    fn minor(&mut self, columns: u32, rows: u32) -> Term<'a> {
        let column = columns.trailing_zeros() as usize;
        if columns.is_power_of_two() {
            return self.entries[column][rows.trailing_zeros() as usize];
        }
        if let Some(&known) = self.known.get(&(columns, rows)) {
            return known;
        }
        let products = (0..4).filter(|row| rows >> row & 1 != 0).map(|row: usize| {
            self.entries[column][row] * self.minor(columns ^ 1 << column, rows ^ 1 << row)
        });
        let products: Vec<_> = products.collect();
        let signed = |sum: Term<'a>, at: usize| {
            if at % 2 == 1 { sum - products[at] } else { sum + products[at] }
        };
        let minor = (1..products.len()).fold(products[0], signed);
        self.known.insert((columns, rows), minor);
        minor
    }

    fn determinant(&mut self) -> Term<'a> {
        self.minor(self.all, self.all)
    }

    fn inverse(&mut self) -> Term<'a> {
        let (determinant, size) = (self.determinant(), self.entries.len());
        let factor = 1.0.like(determinant) / determinant;
        Term::vector((0..size).map(|column| {
            let cofactors = (0..size).map(|row| {
                let minor = self.minor(self.all ^ 1 << row, self.all ^ 1 << column);
                if (row + column) % 2 == 1 { -minor } else { minor }
            });
            scaled(Term::vector(cofactors), factor)
        }))
    }
}
