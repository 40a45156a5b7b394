//! The IR as text.

mod functions;

use super::*;
use crate::Printable;
use hashbrown::HashMap;
use std::fmt::{self, Formatter, Write};

/// `FOrdLessThan` as `f_ord_less_than`, and `NON_UNIFORM` as `non_uniform`.
fn snake_case(name: impl fmt::Debug) -> String {
    let name = format!("{name:?}");
    let (letters, mut text) = (name.as_bytes(), String::new());
    for (at, letter) in letters.iter().enumerate() {
        let ends_word = at > 0 && letters[at - 1].is_ascii_lowercase();
        let starts_word = at > 0 && letters.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (ends_word || starts_word) {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase().into());
    }
    text
}

/// The name of an operation, without its fields.
pub(super) fn mnemonic(op: Op) -> String {
    match op {
        Op::Alu(alu) => snake_case(alu).replace("d_pd", "dd"),
        Op::Math(math) => snake_case(math),
        Op::Atomic(atomic) => snake_case(atomic),
        Op::ImageAtomic(atomic) => format!("image_{}", snake_case(atomic)),
        Op::BlockAtomic(_, atomic) => format!("block_{}", snake_case(atomic)),
        Op::Intrinsic(intrinsic, _) => snake_case(intrinsic),
        Op::Interpolate(at) => format!("interpolate_at_{}", snake_case(at)),
        Op::Texture(texture) => format!("texture_{}", snake_case(texture.kind)),
        Op::ComparePointers(equal) => {
            format!("pointers_{}", if equal { "equal" } else { "differ" })
        }
        _ => {
            let mut text = snake_case(op);
            text.truncate(text.find(['(', ' ']).unwrap_or(text.len()));
            text
        }
    }
}

impl fmt::Display for Executable {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::new(self);
        printer.entry()?;
        f.write_str(&std::mem::take(&mut printer.out))?;
        self.entry.uses.iter().try_for_each(|usage| printer.variable(usage.variable))?;
        self.functions.handles().try_for_each(|function| printer.function(function))?;
        // The definitions come first, but only now is it known which are needed.
        let body = printer.take_pages();
        printer.definitions()?;
        printer.take_pages().iter().chain(&body).try_for_each(|page| f.write_str(page))
    }
}

/// A struct or a composite constant, which is written once and then referred to by number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Named {
    Struct(Type),
    Constant(Constant),
}

struct Printer<'a> {
    executable: &'a Executable,
    types: &'a Types,
    out: String,
    /// What came before `out`. One buffer for all of it would need up to twice the room.
    pages: Vec<Box<str>>,
    /// The names of the operations so far, as working one out takes longer than the rest of its line.
    mnemonics: HashMap<Op, String>,
    named: Vec<Named>,
    numbers: HashMap<Named, usize>,
    /// The numbers of the current function's values and blocks, in the order of the text.
    values: Vec<usize>,
    blocks: Vec<usize>,
}

impl<'a> Printer<'a> {
    fn new(executable: &'a Executable) -> Self {
        let types = &executable.declarations.types;
        let (out, pages, mnemonics, named, numbers, values, blocks) = Default::default();
        Printer { executable, types, out, pages, mnemonics, named, numbers, values, blocks }
    }

    fn end_line(&mut self) -> fmt::Result {
        const PAGE: usize = 4096;
        self.out.push('\n');
        if self.out.len() >= PAGE {
            self.pages.push(self.out.as_str().into());
            self.out.clear();
        }
        Ok(())
    }

    fn take_pages(&mut self) -> Vec<Box<str>> {
        self.pages.push(std::mem::take(&mut self.out).into());
        std::mem::take(&mut self.pages)
    }

    /// A name from the module, cut short since it is written at each use.
    fn name(&self, name: Name) -> Printable<'a> {
        let text = &self.executable.declarations.names[name];
        Printable(&text[..text.char_indices().nth(64).map_or(text.len(), |(end, _)| end)])
    }

    fn number(&mut self, named: Named) -> usize {
        *self.numbers.entry(named).or_insert_with(|| {
            self.named.push(named);
            self.named.len() - 1
        })
    }

    fn entry(&mut self) -> fmt::Result {
        let entry = &self.executable.entry;
        write!(self.out, "{} {}", entry.stage, self.name(self.executable.name))?;
        if let Some([x, y, z]) = entry.work_group_size {
            write!(self.out, " work_group_size({}, {}, {})", x.size, y.size, z.size)?;
        }
        for &(mode, operand) in &entry.modes {
            write!(self.out, " {}", snake_case(mode))?;
            operand.map_or(Ok(()), |operand| write!(self.out, "({operand})"))?;
        }
        writeln!(self.out)
    }

    fn ty(&mut self, ty: Type) -> fmt::Result {
        match self.types.kind(ty) {
            Kind::Numeric(shape, MatrixLayout { stride: 0, row_major: false }) => {
                write!(self.out, "{shape}")
            }
            Kind::Numeric(shape, MatrixLayout { stride, row_major }) => {
                write!(
                    self.out,
                    "{shape}({} stride {stride})",
                    if row_major { "row" } else { "column" }
                )
            }
            Kind::Array(array) => {
                self.out.push('[');
                self.ty(array.element)?;
                if array.length > 0 {
                    write!(self.out, "; {}", array.length)?;
                }
                if array.stride > 0 {
                    write!(self.out, "; stride {}", array.stride)?;
                }
                self.out.write_char(']')
            }
            Kind::Struct(structure) => {
                let number = self.number(Named::Struct(ty));
                write!(self.out, "{}#{number}", self.name(structure.name))
            }
            Kind::Pointer(mode, pointee) => {
                write!(self.out, "&{} ", mode.name())?;
                self.ty(pointee)
            }
            Kind::Image(image) if image.format != ImageFormat::Unknown => {
                write!(
                    self.out,
                    "{}({})",
                    self.executable.declarations.glsl(ty, ""),
                    snake_case(image.format)
                )
            }
            _ => self.out.write_str(&self.executable.declarations.glsl(ty, "")),
        }
    }

    fn qualifiers(&mut self, qualifiers: Qualifiers) -> fmt::Result {
        qualifiers
            .iter_names()
            .try_for_each(|(name, _)| write!(self.out, " {}", name.to_lowercase()))
    }

    fn numbered(&mut self, fields: &[(&str, Option<u32>)]) -> fmt::Result {
        let mut present = fields.iter().filter_map(|&(name, value)| Some((name, value?)));
        present.try_for_each(|(name, value)| write!(self.out, " {name}({value})"))
    }

    fn placement(&mut self, placement: Placement, offset: Option<u32>) -> fmt::Result {
        let Placement {
            location,
            component,
            index,
            built_in,
            stream,
            xfb_buffer,
            xfb_stride,
            secondary_view_offset,
        } = placement;
        secondary_view_offset
            .map_or(Ok(()), |layers| write!(self.out, " secondary_view_offset({layers})"))?;
        built_in.map_or(Ok(()), |built_in| write!(self.out, " built_in({built_in:?})"))?;
        let small = |value: Option<u8>| value.map(u32::from);
        self.numbered(&[
            ("location", location),
            ("component", small(component)),
            ("index", small(index)),
            ("stream", small(stream)),
            ("xfb_buffer", small(xfb_buffer)),
            ("xfb_stride", xfb_stride),
            ("offset", offset),
        ])
    }

    /// Writes the structs and constants that have been referred to, and those that they refer to.
    fn definitions(&mut self) -> fmt::Result {
        let mut next = 0;
        while let Some(&named) = self.named.get(next) {
            match named {
                Named::Struct(ty) => self.structure(ty)?,
                Named::Constant(constant) => {
                    write!(self.out, "constant ${next} = ")?;
                    self.composite(constant)?;
                }
            }
            self.end_line()?;
            next += 1;
        }
        Ok(())
    }

    fn structure(&mut self, ty: Type) -> fmt::Result {
        let is_block = matches!(self.types.kind(ty), Kind::Struct(structure) if structure.is_block);
        self.out.push_str(if is_block { "block " } else { "struct " });
        self.ty(ty)?;
        self.out.push_str(" {\n");
        for (index, member) in self.types.members_of(ty).iter().enumerate() {
            write!(self.out, "  {}.{index}: ", self.name(member.name))?;
            self.ty(member.ty)?;
            self.placement(*self.types.placement(member), member.offset)?;
            self.qualifiers(member.qualifiers)?;
            self.end_line()?;
        }
        self.out.write_char('}')
    }

    fn composite(&mut self, constant: Constant) -> fmt::Result {
        let constants = &self.executable.declarations.constants;
        self.ty(constants.ty(constant))?;
        self.out.push('(');
        match constants.literal(constant) {
            Literal::Composite(parts) => self.list(parts.iter().copied(), Self::constant)?,
            Literal::Null => self.out.push_str("null"),
            _ => self.out.push_str("undefined"),
        }
        self.out.write_char(')')
    }

    fn constant(&mut self, constant: Constant) -> fmt::Result {
        let constants = &self.executable.declarations.constants;
        let ty = constants.ty(constant);
        match (constants.literal(constant), ty.as_scalar()) {
            (Literal::Scalar(bits), Some(scalar)) => match scalar {
                Scalar::Bool => write!(self.out, "{}", bits != 0),
                Scalar::I32 => write!(self.out, "{}", bits as i32),
                Scalar::U32 => write!(self.out, "{bits}u"),
                Scalar::F32 => write!(self.out, "{:?}", f32::from_bits(bits as u32)),
                _ if scalar.is_float() => {
                    write!(self.out, "{}({:?})", scalar.glsl().0, scalar.to_float(bits))
                }
                _ if scalar.is_signed() => {
                    write!(self.out, "{}({})", scalar.glsl().0, scalar.sign_extend(bits))
                }
                _ => write!(self.out, "{}({bits})", scalar.glsl().0),
            },
            (Literal::Composite(_), _) if ty.shape().is_none() => {
                let number = self.number(Named::Constant(constant));
                write!(self.out, "${number}")
            }
            _ => self.composite(constant),
        }
    }

    fn list<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        write: impl Fn(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        items.enumerate().try_for_each(|(index, item)| {
            self.out.push_str(if index > 0 { ", " } else { "" });
            write(self, item)
        })
    }

    fn global(&mut self, variable: Variable) -> fmt::Result {
        let name = self.name(self.executable.declarations.variables[variable].name);
        write!(self.out, "@{name}.{}", variable.index())
    }

    fn variable(&mut self, variable: Variable) -> fmt::Result {
        let data = &self.executable.declarations.variables[variable];
        write!(self.out, "{} ", data.mode.name())?;
        self.global(variable)?;
        self.out.push_str(": ");
        self.ty(data.ty)?;
        self.numbered(&[
            ("set", Some(data.descriptor_set).filter(|&set| set != 0)),
            ("binding", data.binding),
        ])?;
        self.placement(data.placement, data.offset)?;
        self.qualifiers(data.qualifiers)?;
        if let Some(initializer) = data.initializer {
            self.out.push_str(" = ");
            self.constant(initializer)?;
        }
        self.end_line()
    }
}
