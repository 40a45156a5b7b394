//! Values with Rust's operators, so that an expansion reads as its formula.

use crate::diagnostic::Fault;
use crate::ir::*;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::ops;

/// A builder that any number of terms can emit to. The trait hides its lifetimes.
trait Sink {
    fn with(&self, build: &mut dyn FnMut(&mut Builder<'_>) -> Value) -> Term<'_>;
}

impl Sink for RefCell<&mut Builder<'_>> {
    fn with(&self, build: &mut dyn FnMut(&mut Builder<'_>) -> Value) -> Term<'_> {
        let builder = &mut **self.borrow_mut();
        let value = build(builder);
        Term { sink: self, value, ty: builder.type_of(value) }
    }
}

/// A value. Each operation on it emits an instruction, for floats or for integers as its type says.
#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    sink: &'a dyn Sink,
    value: Value,
    pub ty: Type,
}

/// Emits what `formula` makes of `operands`, if anything.
pub(super) fn build(
    builder: &mut Builder<'_>,
    operands: &[Value],
    formula: impl for<'t> FnOnce(&[Term<'t>]) -> Option<Term<'t>>,
) -> Option<Value> {
    let sink = RefCell::new(builder);
    let terms: SmallVec<[Term<'_>; 4]> =
        operands.iter().map(|&value| sink.with(&mut |_| value)).collect();
    formula(&terms).map(|term| term.value)
}

/// Replaces each arithmetic instruction for which `formula`, given its operation, its type and its
/// operands, has a term.
pub(super) fn replace_all(
    executable: &mut Executable,
    formula: impl for<'t> Fn(Op, Type, &[Term<'t>]) -> Option<Term<'t>>,
) -> Result<(), Fault> {
    executable.edit_functions(|editor| {
        editor.rewrite(|editor, value| {
            let Instruction { op, ty, qualifiers, .. } = editor.function.instructions[value];
            if !matches!(op, Op::Alu(_) | Op::Math(_)) {
                return Ok(Edit::Keep);
            }
            // The steps of a formula need their full precision, even if its result does not.
            editor.qualifiers = qualifiers - Qualifiers::RELAXED_PRECISION;
            let operands = editor.operands_of(value);
            let new = build(editor, &operands, |terms| Some(formula(op, ty, terms)?.cast(ty)));
            Ok(new.map_or(Edit::Keep, Edit::Replace))
        })
    })
}

/// A term, or a number that becomes a constant of its partner's type.
pub(super) trait Operand<'a>: Copy {
    /// It, with as many components as `partner`.
    fn like(self, partner: Term<'a>) -> Term<'a>;
}

impl<'a> Operand<'a> for Term<'a> {
    fn like(self, partner: Term<'a>) -> Term<'a> {
        let rows = partner.rows();
        if self.rows() == rows { self } else { Term::vector((0..rows).map(|_| self)) }
    }
}

impl<'a> Operand<'a> for f64 {
    fn like(self, partner: Term<'a>) -> Term<'a> {
        partner.scalar().float_bits(self).like(partner)
    }
}

impl<'a> Operand<'a> for u64 {
    fn like(self, partner: Term<'a>) -> Term<'a> {
        partner.sink.with(&mut |builder| builder.splat(partner.ty, self))
    }
}

impl<'a> Term<'a> {
    /// Only numbers are asked for it.
    pub fn shape(self) -> Shape {
        self.ty.shape().unwrap_or(Shape::vector(Scalar::U32, 1))
    }

    pub fn scalar(self) -> Scalar {
        self.shape().scalar
    }

    pub fn rows(self) -> u8 {
        self.shape().rows
    }

    /// The bits of each component.
    pub fn width(self) -> u64 {
        self.scalar().bits().into()
    }

    /// Emits `op` on this and `rest`.
    pub fn apply(self, op: Op, ty: Type, rest: &[Term<'a>]) -> Term<'a> {
        let operands: SmallVec<[Value; 4]> =
            [self].iter().chain(rest).map(|term| term.value).collect();
        self.sink.with(&mut |builder| builder.emit(op, ty, &operands))
    }

    /// The scalar, vector or matrix of one to four `parts`.
    pub fn vector(parts: impl IntoIterator<Item = Term<'a>>) -> Term<'a> {
        let parts: SmallVec<[Term<'a>; 4]> = parts.into_iter().collect();
        let (first, count) = (parts[0], parts.len() as u8);
        let shape = match first.shape() {
            _ if count == 1 => return first,
            part if part.is_scalar() => Shape { rows: count, ..part },
            column => Shape { columns: count, ..column },
        };
        first.apply(Op::Construct, Type::numeric(shape), &parts[1..])
    }

    /// A column of a matrix, or a component of a vector. A scalar is its own.
    pub fn part(self, index: u8) -> Term<'a> {
        let part = |builder: &mut Builder<'_>| builder.part(self.value, index.into());
        if self.rows() == 1 {
            return self;
        }
        self.sink.with(&mut |builder| part(builder).unwrap_or(self.value))
    }

    /// The type of member `index` of the struct `ty`.
    pub fn member_type(self, ty: Type, index: u32) -> Type {
        let mut member = ty;
        self.sink.with(&mut |builder| {
            member = builder.declarations.types.child(ty, index).unwrap_or(ty);
            self.value
        });
        member
    }

    /// Each component of a scalar or vector.
    pub fn components(self) -> impl Iterator<Item = Term<'a>> {
        (0..self.rows()).map(move |index| self.part(index))
    }

    pub fn unary(self, alu: Alu) -> Term<'a> {
        self.apply(Op::Alu(alu), self.ty, &[])
    }

    pub fn binary(self, alu: Alu, other: impl Operand<'a>) -> Term<'a> {
        self.apply(Op::Alu(alu), self.ty, &[other.like(self)])
    }

    pub fn math(self, math: Math) -> Term<'a> {
        self.apply(Op::Math(math), self.ty, &[])
    }

    /// Applies the conversion `alu` to each component.
    pub fn convert(self, alu: Alu, to: Scalar) -> Term<'a> {
        self.apply(Op::Alu(alu), Type::vector(to, self.rows()), &[])
    }

    /// The same bits as another type.
    pub fn cast(self, ty: Type) -> Term<'a> {
        if self.ty == ty { self } else { self.apply(Op::Alu(Alu::Bitcast), ty, &[]) }
    }

    /// The bits of each component, as unsigned integers.
    pub fn bits(self) -> Term<'a> {
        self.cast(Type::vector(unsigned(self.width()), self.rows()))
    }

    /// Unsigned integers of `width` bits, which `extension`, `UConvert` or `SConvert`, fills up.
    pub fn resize(self, extension: Alu, width: u64) -> Term<'a> {
        if self.width() == width { self.bits() } else { self.convert(extension, unsigned(width)) }
    }

    pub fn test(self, alu: Alu, other: impl Operand<'a>) -> Term<'a> {
        self.apply(Op::Alu(alu), Type::vector(Scalar::Bool, self.rows()), &[other.like(self)])
    }

    /// Integers compare as unsigned.
    pub fn lt(self, other: impl Operand<'a>) -> Term<'a> {
        self.test(self.either(Alu::FOrdLessThan, Alu::ULessThan), other)
    }

    pub fn eq(self, other: impl Operand<'a>) -> Term<'a> {
        self.test(self.either(Alu::FOrdEqual, Alu::IEqual), other)
    }

    /// This, but `other` in the components where `condition` holds.
    pub fn unless(self, condition: Term<'a>, other: impl Operand<'a>) -> Term<'a> {
        let arms = [other.like(self).cast(self.ty), self];
        condition.like(self).apply(Op::Alu(Alu::Select), self.ty, &arms)
    }

    pub fn dot(self, other: Term<'a>) -> Term<'a> {
        let ty = Type::vector(self.scalar(), 1);
        if self.ty == ty { self * other } else { self.apply(Op::Alu(Alu::Dot), ty, &[other]) }
    }

    fn either(self, of_floats: Alu, of_integers: Alu) -> Alu {
        if self.scalar().is_float() { of_floats } else { of_integers }
    }
}

fn unsigned(width: u64) -> Scalar {
    Scalar::integer(width as u32, false).unwrap_or(Scalar::U32)
}

macro_rules! operators {
    ($($name:ident $method:ident $of_floats:ident $of_integers:ident,)*) => {$(
        impl<'a, T: Operand<'a>> ops::$name<T> for Term<'a> {
            type Output = Term<'a>;

            fn $method(self, other: T) -> Term<'a> {
                self.binary(self.either(Alu::$of_floats, Alu::$of_integers), other)
            }
        }
    )*};
}

operators! {
    Add add FAdd IAdd,
    Sub sub FSub ISub,
    Mul mul FMul IMul,
    Div div FDiv UDiv,
    BitAnd bitand BitwiseAnd BitwiseAnd,
    BitOr bitor BitwiseOr BitwiseOr,
    BitXor bitxor BitwiseXor BitwiseXor,
    Shl shl ShiftLeftLogical ShiftLeftLogical,
    Shr shr ShiftRightLogical ShiftRightLogical,
}

impl<'a> ops::Neg for Term<'a> {
    type Output = Term<'a>;

    fn neg(self) -> Term<'a> {
        self.unary(self.either(Alu::FNegate, Alu::SNegate))
    }
}

/// The sum of one or more terms, from left to right.
pub(super) fn sum<'a>(terms: impl Iterator<Item = Term<'a>>) -> Option<Term<'a>> {
    terms.reduce(|sum, term| sum + term)
}
