//! Types as text.

use super::spelling::{image_name, snake_case};
use super::{Defined, Printer};
use crate::ir::*;
use std::fmt::{self, Write};

impl Printer<'_> {
    pub(super) fn ty(&mut self, ty: Type) -> fmt::Result {
        self.check_size()?;
        match self.types.kind(ty) {
            Kind::Void => self.out.write_str("void"),
            Kind::Sampler => self.out.write_str("sampler"),
            Kind::Numeric(shape, MatrixLayout::NONE) => write!(self.out, "{shape}"),
            Kind::Numeric(shape, MatrixLayout { stride, row_major }) => {
                let order = if row_major { "row" } else { "column" };
                write!(self.out, "{shape}({order} stride {stride})")
            }
            Kind::Array(array) => {
                self.out.push('[');
                self.ty(array.element)?;
                if array.length > 0 {
                    self.out.push_str("; ");
                    self.size(array.length, array.sized_by)?;
                }
                if array.stride > 0 {
                    write!(self.out, "; stride {}", array.stride)?;
                }
                self.out.write_char(']')
            }
            Kind::Struct(structure) => {
                let number =
                    self.number(Defined::Struct(ty), |printer| printer.define_struct(structure))?;
                self.label(structure.name);
                write!(self.out, "#{number}")
            }
            Kind::Pointer(mode, pointee) => {
                write!(self.out, "&{} ", mode.name())?;
                self.ty(pointee)
            }
            Kind::Image(image) => self.image(image, false),
            Kind::SampledImage(image) => self.image(image, true),
        }
    }

    fn image(&mut self, image: Image, has_sampler: bool) -> fmt::Result {
        self.out.push_str(&image_name(image, has_sampler));
        match image.format {
            ImageFormat::Unknown => Ok(()),
            format => write!(self.out, "({})", snake_case(format)),
        }
    }

    fn define_struct(&mut self, structure: Struct) -> Result<usize, fmt::Error> {
        let head = self.capture(|printer| {
            printer.out.push_str(if structure.is_block { "block " } else { "struct " });
            printer.label(structure.name);
            printer.out.write_char('#')
        })?;
        let tail = self.capture(|printer| {
            printer.exact_name(structure.name)?;
            printer.out.push_str(" {\n");
            let mut members = printer.types.members(structure).iter().enumerate();
            members.try_for_each(|(index, member)| printer.member(index, member))?;
            printer.out.write_char('}')
        })?;
        Ok(self.add_definition(&head, &tail))
    }

    fn member(&mut self, index: usize, member: &Member) -> fmt::Result {
        self.out.push_str("  ");
        self.label(member.name);
        write!(self.out, ".{index}")?;
        self.exact_name(member.name)?;
        self.out.push_str(": ");
        self.ty(member.ty)?;
        self.placement(*self.types.placement(member), member.offset)?;
        self.qualifiers(member.qualifiers)?;
        self.out.write_char('\n')
    }

    /// Says which of the structs that have been written is the bare form of which.
    pub(super) fn bare_forms(&mut self) -> fmt::Result {
        let number = |ty| self.numbers.get(&Defined::Struct(ty)).copied();
        let pair = |ty| {
            let bare = self.types.known_bare(ty).filter(|&bare| bare != ty)?;
            number(bare).and(number(ty)).map(|number| (number, ty, bare))
        };
        let mut pairs: Vec<_> = self.types.table().filter_map(pair).collect();
        pairs.sort_by_key(|&(number, ..)| number);
        pairs.into_iter().try_for_each(|(_, ty, bare)| {
            self.out.push_str("bare ");
            self.ty(ty)?;
            self.out.push_str(" = ");
            self.ty(bare)?;
            self.end_line()
        })
    }
}
