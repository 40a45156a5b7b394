//! The IR as text, which the parser reads back.

mod constants;
mod functions;
pub(super) mod spelling;
mod types;

pub(super) use spelling::mnemonic;

use super::*;
use crate::diagnostic::Fault;
use crate::{Printable, ceiling};
use hashbrown::HashMap;
use spelling::{LABEL_LENGTH, is_listed_by_default, label, snake_case};
use std::fmt::{self, Formatter, Write};

/// Writes the text that [`str::parse`] reads. If the IR is invalid, the error comes first as a
/// comment; and if its handles cannot be followed, or the text is too large, the error is all.
impl fmt::Display for Executable {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.text() {
            Ok(text) => write!(f, "{text}"),
            Err(fault) => f.write_str(&as_comment(&fault)),
        }
    }
}

/// The text of an [`Executable`], to be displayed.
#[derive(Clone, Debug)]
pub struct Text(Vec<Box<str>>);

impl Text {
    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.0.iter().map(|page| page.len()).sum()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|page| f.write_str(page))
    }
}

impl Executable {
    /// What it displays as; or an error if that is past [`ceiling::IR_TEXT_BYTES`].
    pub fn text(&self) -> Result<Text, Fault> {
        let mut pages = Vec::new();
        if let Err(fault) = self.validate() {
            pages.push(as_comment(&fault).into());
            if self.check_handles().is_err() {
                return Ok(Text(pages));
            }
        }
        // Writing to memory fails only at the ceiling.
        let printed = Printer::new(self).print(&mut pages);
        printed.map_err(|_| ceiling::IR_TEXT_BYTES.exceeded().in_stage(self.entry.stage))?;
        Ok(Text(pages))
    }
}

fn as_comment(fault: &Fault) -> String {
    fault.to_string().lines().flat_map(|line| ["; ", line, "\n"]).collect()
}

/// What is written once and then referred to by number, so that the text stays linear in size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Defined {
    Struct(Type),
    /// A specialization constant, or one that has been fixed and still sizes something.
    Constant(Constant),
    /// The value of a constant array or struct, by the address of the parts that its copies share.
    Aggregate(Type, *const Constant),
    LongName(Name),
}

struct Printer<'a> {
    executable: &'a Executable,
    types: &'a Types,
    constants: &'a Constants,
    out: String,
    /// What came before `out`. One buffer for all of it would need up to twice the room.
    pages: Vec<Box<str>>,
    /// The size of all finished pages and definitions.
    bytes: usize,
    /// The names of the operations so far, as working one out takes longer than the rest of its line.
    mnemonics: HashMap<Op, String>,
    /// The text of each definition, after those that it refers to. Its position is its number.
    definitions: Vec<Box<str>>,
    numbers: HashMap<Defined, usize>,
    /// Equal aggregates share a number, so the text does not depend on which are interned.
    aggregates: HashMap<String, usize>,
    variables: Numbering<Variable>,
    /// Those of the current function.
    values: Numbering<Value>,
    blocks: Numbering<Block>,
    locals: Numbering<Local>,
}

/// Numbers for handles, in the order of the text.
struct Numbering<H> {
    numbers: Arena<H, Option<u32>>,
    count: u32,
}

impl<H: Handle> Numbering<H> {
    /// Numbers `handles`, which are from a table of `length`. One that is repeated keeps its number.
    fn new(length: usize, handles: impl IntoIterator<Item = H>) -> Self {
        let mut numbering = Numbering { numbers: Arena::filled(None, length), count: 0 };
        handles.into_iter().for_each(|handle| _ = numbering.of(handle));
        numbering
    }

    /// The number of `handle`. One that the text never defines, as in invalid IR, gets the next.
    fn of(&mut self, handle: H) -> u32 {
        *self.numbers[handle].get_or_insert_with(|| {
            self.count += 1;
            self.count - 1
        })
    }
}

impl<'a> Printer<'a> {
    fn new(executable: &'a Executable) -> Self {
        let Declarations { types, constants, variables, .. } = &executable.declarations;
        let used = executable.entry.uses.iter().map(|usage| usage.variable);
        Printer {
            executable,
            types,
            constants,
            out: String::new(),
            pages: Vec::new(),
            bytes: 0,
            mnemonics: HashMap::new(),
            definitions: Vec::new(),
            numbers: HashMap::new(),
            aggregates: HashMap::new(),
            variables: Numbering::new(variables.len(), used),
            values: Numbering::new(0, []),
            blocks: Numbering::new(0, []),
            locals: Numbering::new(0, []),
        }
    }

    fn print(mut self, pages: &mut Vec<Box<str>>) -> fmt::Result {
        let Executable { entry, functions, .. } = self.executable;
        self.specialization_constants()?;
        self.entry()?;
        pages.push(std::mem::take(&mut self.out).into());
        entry.uses.iter().try_for_each(|usage| self.variable(usage))?;
        functions.handles().try_for_each(|function| self.function(function))?;
        // The definitions come first, but only now is it known which are needed.
        let body = self.take_pages();
        self.bare_forms()?;
        let bare_forms = self.take_pages();
        pages.extend(self.definitions.into_iter().chain(bare_forms).chain(body));
        Ok(())
    }

    fn check_size(&self) -> fmt::Result {
        ceiling::IR_TEXT_BYTES.check((self.bytes + self.out.len()) as u64).map_err(|_| fmt::Error)
    }

    fn end_line(&mut self) -> fmt::Result {
        const PAGE: usize = 4096;
        self.out.push('\n');
        if self.out.len() >= PAGE {
            self.pages.push(self.out.as_str().into());
            self.bytes += self.out.len();
            self.out.clear();
        }
        self.check_size()
    }

    fn take_pages(&mut self) -> Vec<Box<str>> {
        self.pages.push(std::mem::take(&mut self.out).into());
        std::mem::take(&mut self.pages)
    }

    /// What `write` writes, apart from the line that is being written.
    fn capture(
        &mut self,
        write: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> Result<String, fmt::Error> {
        let line = std::mem::take(&mut self.out);
        write(self)?;
        Ok(std::mem::replace(&mut self.out, line))
    }

    /// Adds the definition `{head}{number}{tail}`, and gives its number.
    fn add_definition(&mut self, head: &str, tail: &str) -> usize {
        let number = self.definitions.len();
        self.bytes += tail.len();
        self.definitions.push(format!("{head}{number}{tail}\n").into());
        number
    }

    /// The number of `defined`, which `define` gives the first time.
    fn number(
        &mut self,
        defined: Defined,
        define: impl FnOnce(&mut Self) -> Result<usize, fmt::Error>,
    ) -> Result<usize, fmt::Error> {
        if let Some(&number) = self.numbers.get(&defined) {
            return Ok(number);
        }
        let number = define(self)?;
        self.numbers.insert(defined, number);
        Ok(number)
    }

    fn text_of(&self, name: Name) -> &'a str {
        &self.executable.declarations.names[name]
    }

    fn label(&mut self, name: Name) {
        self.out.extend(label(self.text_of(name)));
    }

    fn is_plain(&self, name: Name) -> bool {
        label(self.text_of(name)).eq(self.text_of(name).chars())
    }

    /// Gives the whole of a name where it is declared, unless its label does.
    fn exact_name(&mut self, name: Name) -> fmt::Result {
        if self.is_plain(name) { Ok(()) } else { self.named(name) }
    }

    fn named(&mut self, name: Name) -> fmt::Result {
        self.out.push_str(" named ");
        if self.text_of(name).chars().nth(LABEL_LENGTH).is_none() {
            return self.quoted(name);
        }
        // Inlining gives one name to any number of locals.
        let number = self.number(Defined::LongName(name), |printer| {
            let text = printer.capture(|printer| printer.quoted(name))?;
            Ok(printer.add_definition("string $", &format!(" = {text}")))
        })?;
        write!(self.out, "${number}")
    }

    fn quoted(&mut self, name: Name) -> fmt::Result {
        self.quote(self.text_of(name))
    }

    fn quote(&mut self, text: &str) -> fmt::Result {
        let text = text.replace('\\', "\\\\").replace('"', "\\\"");
        write!(self.out, "\"{}\"", Printable(&text))
    }

    fn entry(&mut self) -> fmt::Result {
        let Executable { entry, name, capabilities, .. } = self.executable;
        write!(self.out, "{} ", entry.stage)?;
        match self.is_plain(*name) && !name.is_empty() {
            true => self.label(*name),
            false => self.quoted(*name)?,
        }
        if let Some(extents) = entry.work_group_size {
            self.out.push_str(" work_group_size(");
            self.list(extents, |printer, extent| printer.size(extent.size, extent.sized_by))?;
            self.out.push(')');
        }
        for &(mode, operand) in &entry.modes {
            write!(self.out, " {}", snake_case(mode))?;
            operand.map_or(Ok(()), |operand| write!(self.out, "({operand})"))?;
        }
        if capabilities[..] != [Capability::Shader] {
            self.out.push_str("\ncapabilities(");
            self.list(capabilities, |printer, capability| write!(printer.out, "{capability:?}"))?;
            self.out.push(')');
        }
        for extension in &self.executable.extensions {
            self.out.push_str("\nextension ");
            self.quote(extension)?;
        }
        writeln!(self.out)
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

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        items.into_iter().enumerate().try_for_each(|(index, item)| {
            self.out.push_str(if index > 0 { ", " } else { "" });
            write(self, item)?;
            self.check_size()
        })
    }

    /// Writes `items` between two brackets.
    fn numbers<T: fmt::Display>(
        &mut self,
        [open, close]: [char; 2],
        items: impl IntoIterator<Item = T>,
    ) -> fmt::Result {
        self.out.push(open);
        self.list(items, |printer, item| write!(printer.out, "{item}"))?;
        self.out.write_char(close)
    }

    fn global(&mut self, variable: Variable) -> fmt::Result {
        self.out.push('@');
        self.label(self.executable.declarations.variables[variable].name);
        write!(self.out, ".{}", self.variables.of(variable))
    }

    fn variable(&mut self, usage: &Use) -> fmt::Result {
        let data = &self.executable.declarations.variables[usage.variable];
        write!(self.out, "{} ", data.mode.name())?;
        self.global(usage.variable)?;
        self.exact_name(data.name)?;
        self.out.push_str(": ");
        self.ty(data.ty)?;
        let slot = self.executable.block_slots.get(usage.variable).copied().flatten();
        self.numbered(&[
            ("set", Some(data.descriptor_set).filter(|&set| set != 0)),
            ("binding", data.binding),
            ("block_index", slot.map(|slot| slot.index)),
            ("block_size", slot.and_then(|slot| slot.size)),
        ])?;
        if let Some(Some(base)) = self.executable.uniform_bases.get(usage.variable) {
            self.out.push_str(" base");
            self.numbers(['(', ')'], [base.offset, base.sampler, base.image])?;
        }
        self.placement(data.placement, data.offset)?;
        self.qualifiers(data.qualifiers)?;
        if usage.listed != is_listed_by_default(data.mode) {
            self.out.push_str(if usage.listed { " listed" } else { " unlisted" });
        }
        match usage.members {
            Use::ALL_MEMBERS => {}
            0 => self.out.push_str(" unused"),
            members => {
                self.out.push_str(" reaches");
                self.numbers(['(', ')'], (0..u16::BITS).filter(|bit| members >> bit & 1 != 0))?;
            }
        }
        if let Some(initializer) = data.initializer {
            self.out.push_str(" = ");
            self.constant(initializer)?;
        }
        self.end_line()
    }
}
