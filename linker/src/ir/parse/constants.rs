//! Constants, and the recipes of specialization constants.

use super::lexer::integer;
use super::{Parser, vocabulary};
use crate::diagnostic::Fault;
use crate::ir::assembling::DeclaringConstants;
use crate::ir::*;

/// The bits of `text` as a number of type `scalar`, if it is one.
fn bits_of(scalar: Scalar, text: &str) -> Option<u64> {
    match scalar {
        Scalar::Bool => text.parse::<bool>().ok().map(u64::from),
        // Going through a double would round twice.
        Scalar::F32 => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
        _ if scalar.is_float() => text.parse().ok().map(|value| scalar.float_bits(value)),
        _ => {
            let value = integer(text)?;
            let bits = scalar.truncate(value as u64);
            let kept =
                if scalar.is_signed() { scalar.sign_extend(bits).into() } else { i128::from(bits) };
            (kept == value).then_some(bits)
        }
    }
}

/// The type and digits of a constant that is written without its type: `true`, `1`, `1u` or `1.0`.
fn short_form(word: &str) -> Option<(Scalar, &str)> {
    match word.strip_suffix('u').filter(|digits| integer(digits).is_some()) {
        Some(digits) => Some((Scalar::U32, digits)),
        None if integer(word).is_some() => Some((Scalar::I32, word)),
        None => {
            let mut scalars = [Scalar::Bool, Scalar::F32].into_iter();
            scalars.find(|&scalar| bits_of(scalar, word).is_some()).map(|scalar| (scalar, word))
        }
    }
}

impl Parser<'_> {
    pub(super) fn constant(&mut self) -> Result<Constant, Fault> {
        self.nested_constant(0)
    }

    fn nested_constant(&mut self, depth: u8) -> Result<Constant, Fault> {
        self.check_nesting(depth)?;
        let first = self.lexer.next;
        if first.text.starts_with('$') {
            return self.constants.get(self.lexer.take());
        }
        let mut parts = Vec::new();
        let (ty, literal) = match short_form(first.text) {
            Some((Scalar::F32, _)) => (Type::F32, Literal::Scalar(self.bits(Scalar::F32)?)),
            Some((scalar, digits)) => {
                self.lexer.take();
                let bits = bits_of(scalar, digits).ok_or_else(|| first.error("is out of range"))?;
                (Type::vector(scalar, 1), Literal::Scalar(bits))
            }
            None => {
                let ty = self.ty()?;
                (ty, self.literal(ty, depth, &mut parts)?)
            }
        };
        let declarations = &mut self.executable.declarations;
        let constant = declarations.constants.add(ty, literal);
        declarations
            .check_literal(constant)
            .map(|()| constant)
            .map_err(|fault| fault.at(first.offset))
    }

    /// The value in parentheses after the type `ty`. A composite's parts go into `parts`.
    fn literal<'p>(
        &mut self,
        ty: Type,
        depth: u8,
        parts: &'p mut Vec<Constant>,
    ) -> Result<Literal<'p>, Fault> {
        if ty.as_scalar().is_none() && !matches!(self.lexer.second().text, "null" | "undefined") {
            *parts = self.enclosed(["(", ")"], |parser| parser.nested_constant(depth + 1))?;
            return Ok(Literal::Composite(parts));
        }
        self.lexer.expect("(")?;
        let literal = match ty.as_scalar() {
            _ if self.lexer.eat("null") => Literal::Null,
            Some(scalar) if self.lexer.next.text != "undefined" => {
                Literal::Scalar(self.bits(scalar)?)
            }
            _ => self.lexer.expect("undefined").map(|()| Literal::Undefined)?,
        };
        self.lexer.expect(")").map(|()| literal)
    }

    /// A number without its type. `nan(0x7fc00001)` gives all the bits of a NaN.
    pub(super) fn bits(&mut self, scalar: Scalar) -> Result<u64, Fault> {
        let token = self.lexer.take();
        let bits = if token.text == "nan" && scalar.is_float() {
            let is_nan =
                |&bits: &u64| scalar.truncate(bits) == bits && scalar.to_float(bits).is_nan();
            Some(self.lexer.argument()?).filter(is_nan)
        } else {
            bits_of(scalar, token.text)
        };
        bits.ok_or_else(|| token.unexpected(&format!("a value of type `{}`", scalar.glsl().0)))
    }

    /// The rest of a line that starts with `constant`.
    pub(super) fn constant_definition(&mut self) -> Result<(), Fault> {
        let label = self.lexer.marked('$')?;
        self.lexer.expect("=")?;
        let value = self.constant()?;
        let recipe = self.lexer.eat("from").then(|| self.recipe()).transpose()?;
        let declarations = &mut self.executable.declarations;
        let constant = match recipe {
            Some(recipe) => {
                let constant = declarations.constants.add_specialized(value, recipe.clone());
                declarations
                    .check_recipe(constant, &recipe)
                    .map_err(|fault| fault.at(label.offset))?;
                constant
            }
            // Arrays that equal constants sized before they were fixed stay different types.
            None => match declarations.constants.bits(value) {
                Some(bits) => declarations
                    .constants
                    .declare(declarations.constants.ty(value), Literal::Scalar(bits)),
                None => value,
            },
        };
        self.constants.define(label, constant)
    }

    fn recipe(&mut self) -> Result<Recipe, Fault> {
        let word = self.lexer.take();
        let (op, indices) = match (word.text, vocabulary::OPERATIONS.get(word.text).copied()) {
            ("id", _) => {
                return Ok(Recipe::Settable { id: self.lexer.argument()?, name: self.name("")? });
            }
            ("composite", _) => return Ok(Recipe::Composite),
            (_, Some(Op::Alu(alu))) => {
                return Ok(Recipe::Alu(alu, self.separated(Self::constant)?));
            }
            (_, Some(op @ (Op::Extract(_) | Op::Insert(_)))) => (op, self.integers(["(", ")"])?),
            (_, Some(op @ Op::Shuffle(_))) => (op, self.integers(["[", "]"])?),
            _ => return Err(word.unexpected("a recipe")),
        };
        match (op, &self.separated(Self::constant)?[..]) {
            (Op::Extract(_), &[whole]) => Ok(Recipe::Extract(whole, indices)),
            (Op::Insert(_), &[whole, part]) => Ok(Recipe::Insert { part, whole, indices }),
            (Op::Shuffle(_), &[a, b]) => Ok(Recipe::Shuffle(a, b, indices)),
            _ => Err(word.error("has the wrong number of operands")),
        }
    }
}
