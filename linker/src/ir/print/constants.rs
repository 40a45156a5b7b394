//! Constants as text.

use super::{Defined, Printer, mnemonic};
use crate::ir::*;
use std::fmt::{self, Write};

impl Printer<'_> {
    /// Defines every specialization constant, in order, so that each finds its operands defined.
    pub(super) fn specialization_constants(&mut self) -> fmt::Result {
        let mut recipes = self.constants.recipes().iter();
        recipes.try_for_each(|&(constant, _)| self.define_constant(constant).map(drop))
    }

    /// The number of a constant whose identity matters, and not only its value.
    fn define_constant(&mut self, constant: Constant) -> Result<usize, fmt::Error> {
        self.number(Defined::Constant(constant), |printer| {
            let tail = printer.capture(|printer| {
                printer.out.push_str(" = ");
                let recipe = printer.constants.recipe(constant);
                match recipe {
                    Some(Recipe::Composite) => printer.literal(constant)?,
                    _ => printer.value_of(constant)?,
                }
                recipe.map_or(Ok(()), |recipe| printer.recipe(recipe))
            })?;
            Ok(printer.add_definition("constant $", &tail))
        })
    }

    fn recipe(&mut self, recipe: &Recipe) -> fmt::Result {
        self.out.push_str(" from ");
        let inputs = match *recipe {
            Recipe::Settable { id, name } => {
                write!(self.out, "id({id})")?;
                return if name.is_empty() { Ok(()) } else { self.named(name) };
            }
            Recipe::Composite => return self.out.write_str("composite"),
            Recipe::Alu(alu, ref inputs) => {
                self.out.push_str(&mnemonic(Op::Alu(alu)));
                &inputs[..]
            }
            Recipe::Extract(whole, ref indices) => {
                self.out.push_str("extract");
                self.numbers(['(', ')'], indices)?;
                &[whole]
            }
            Recipe::Insert { part, whole, ref indices } => {
                self.out.push_str("insert");
                self.numbers(['(', ')'], indices)?;
                &[whole, part]
            }
            Recipe::Shuffle(a, b, ref picks) => {
                self.out.push_str("shuffle");
                self.numbers(['[', ']'], picks)?;
                &[a, b]
            }
        };
        self.out.push(' ');
        self.list(inputs.iter().copied(), Self::constant)
    }

    /// An array's length or a work group's extent.
    pub(super) fn size(&mut self, size: u32, sized_by: Option<Constant>) -> fmt::Result {
        write!(self.out, "{size}")?;
        let Some(constant) = sized_by else { return Ok(()) };
        let number = self.define_constant(constant)?;
        write!(self.out, " from ${number}")
    }

    /// A constant as an operand.
    pub(super) fn constant(&mut self, constant: Constant) -> fmt::Result {
        if self.constants.recipe(constant).is_none() {
            return self.value_of(constant);
        }
        let number = self.define_constant(constant)?;
        write!(self.out, "${number}")
    }

    /// The present value of a constant: by number if it has any number of parts, or else in full.
    fn value_of(&mut self, constant: Constant) -> fmt::Result {
        let ty = self.constants.ty(constant);
        let (Literal::Composite(parts), None) = (self.constants.literal(constant), ty.shape())
        else {
            return self.literal(constant);
        };
        let number = self.number(Defined::Aggregate(ty, parts.as_ptr()), |printer| {
            let text = printer.capture(|printer| printer.literal(constant))?;
            if let Some(&number) = printer.aggregates.get(&text) {
                return Ok(number);
            }
            let number = printer.add_definition("constant $", &format!(" = {text}"));
            printer.aggregates.insert(text, number);
            Ok(number)
        })?;
        write!(self.out, "${number}")
    }

    fn literal(&mut self, constant: Constant) -> fmt::Result {
        let (ty, literal) = (self.constants.ty(constant), self.constants.literal(constant));
        let scalar = ty.as_scalar().zip(self.constants.bits(constant));
        match scalar {
            Some((Scalar::Bool, bits)) => return write!(self.out, "{}", bits != 0),
            Some((Scalar::U32, bits)) => return write!(self.out, "{bits}u"),
            Some((scalar @ (Scalar::I32 | Scalar::F32), bits)) => return self.bits(scalar, bits),
            _ => {}
        }
        self.ty(ty)?;
        self.out.push('(');
        match (literal, scalar) {
            (_, Some((scalar, bits))) => self.bits(scalar, bits)?,
            (Literal::Composite(parts), _) => self.list(parts.iter().copied(), Self::constant)?,
            (Literal::Null, _) => self.out.push_str("null"),
            _ => self.out.push_str("undefined"),
        }
        self.out.write_char(')')
    }

    /// A number without its type. The shortest decimal that names a float reads back exactly.
    pub(super) fn bits(&mut self, scalar: Scalar, bits: u64) -> fmt::Result {
        match scalar {
            _ if scalar.is_signed() => write!(self.out, "{}", scalar.sign_extend(bits)),
            _ if !scalar.is_float() => write!(self.out, "{bits}"),
            _ if scalar.to_float(bits).is_nan() => write!(self.out, "nan({bits:#x})"),
            Scalar::F32 => write!(self.out, "{:?}", f32::from_bits(bits as u32)),
            _ => write!(self.out, "{:?}", scalar.to_float(bits)),
        }
    }
}
