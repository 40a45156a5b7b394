//! Reading the text that the printer writes, or that a person writes like it.
//!
//! While parsing, a fault's `word_offset` is a byte of the text, as is that of each instruction,
//! block and variable. So the validator's errors get a line and a column too.

mod constants;
mod functions;
mod instructions;
mod lexer;
mod scope;
mod types;
mod variables;
mod vocabulary;

use super::*;
use crate::ceiling::{Ceiling, MODULE_BYTES};
use crate::diagnostic::{Diagnostics, Fault};
use hashbrown::HashMap;
use lexer::{Lexer, Token};
use scope::Scope;
use smallvec::smallvec;
use std::str::FromStr;

/// Text is longer than the module that it came from. This still keeps every handle in its range.
const TEXT_BYTES: Ceiling = Ceiling { most: 8 * MODULE_BYTES.most, what: "bytes of IR text" };

/// Reads the text that [`Display`](std::fmt::Display) writes, and validates the result.
///
/// An error starts with its line and column. The IR belongs to no shader or program, and its word
/// offsets are bytes of the text.
impl FromStr for Executable {
    type Err = Diagnostics;

    fn from_str(text: &str) -> Result<Executable, Diagnostics> {
        TEXT_BYTES.check(text.len() as u64)?;
        parse(text).map_err(|fault| with_line_and_column(fault, text).into())
    }
}

fn with_line_and_column(mut fault: Fault, text: &str) -> Fault {
    let before = fault.word_offset.take().and_then(|at| text.get(..at as usize)).unwrap_or(text);
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
    fault.message = format!("line {line}, column {column}: {}", fault.message);
    fault
}

fn parse(text: &str) -> Result<Executable, Fault> {
    let mut parser = Parser::new(Lexer::new(text))?;
    let sizes = parser.entry_point()?;
    while !parser.lexer.next.text.is_empty() {
        parser.item()?;
        parser.lexer.end_line()?;
    }
    if let Some(sizes) = sizes {
        let [x, y, z] = sizes.map(|size| parser.resolve_size(size));
        parser.executable.entry.work_group_size = Some([x?, y?, z?]);
    }
    parser.executable.reset_empty_bodies();
    parser.executable.validate()?;
    parser.executable.intern_constants();
    Ok(parser.executable)
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    executable: Executable,
    strings: Scope<'a, Name>,
    structs: Scope<'a, Type>,
    constants: Scope<'a, Constant>,
    /// The constants that size something and have been fixed, by label.
    fixed_sizes: HashMap<&'a str, Constant>,
    variables: Scope<'a, Variable>,
    functions: Scope<'a, Function>,
}

/// A size, and the label of the constant that gives it.
type Size<'a> = (u32, Option<Token<'a>>);

impl<'a> Parser<'a> {
    /// Starts after the stage and the name of the entry point.
    fn new(mut lexer: Lexer<'a>) -> Result<Self, Fault> {
        let entry = EntryPoint {
            word_offset: lexer.next.offset,
            stage: lexer.read("a stage", |word| word.parse().ok())?,
            modes: smallvec![],
            work_group_size: None,
            uses: Vec::new(),
            source: ShaderIdentity::default(),
        };
        let mut declarations = Declarations::default();
        let name = match lexer.next.text.starts_with('"') {
            true => declarations.names.add(&lexer.string()?),
            false => declarations.names.add(lexer.word("the entry point's name")?.text),
        };
        Ok(Parser {
            lexer,
            executable: Executable::new(declarations, entry, name),
            strings: Scope::default(),
            structs: Scope::default(),
            constants: Scope::default(),
            fixed_sizes: HashMap::new(),
            variables: Scope::default(),
            functions: Scope::default(),
        })
    }

    /// Reads the modes and capabilities. It gives the work group's size, whose constants come later.
    fn entry_point(&mut self) -> Result<Option<[Size<'a>; 3]>, Fault> {
        let mut sizes = None;
        while !self.lexer.is_at_line_end() {
            let start = self.lexer.next;
            if self.lexer.eat("work_group_size") {
                let extents = self.enclosed(["(", ")"], Self::size)?.try_into();
                sizes = Some(extents.map_err(|_| start.error("takes three sizes"))?);
            } else {
                let mode = |word| vocabulary::EXECUTION_MODES.get(word).copied();
                let mode = self.lexer.read("an execution mode", mode)?;
                let operand = (self.lexer.next.text == "(").then(|| self.lexer.argument());
                self.executable.entry.modes.push((mode, operand.transpose()?));
            }
        }
        self.lexer.end_line()?;
        self.executable.capabilities = smallvec![Capability::Shader];
        if self.lexer.eat("capabilities") {
            let capability =
                |parser: &mut Self| parser.lexer.read("a capability", |word| word.parse().ok());
            self.executable.capabilities = self.enclosed(["(", ")"], capability)?.into();
            self.lexer.end_line()?;
        }
        while self.lexer.eat("extension") {
            self.executable.extensions.push(self.lexer.string()?);
            self.lexer.end_line()?;
        }
        Ok(sizes)
    }

    fn item(&mut self) -> Result<(), Fault> {
        let keyword = self.lexer.take();
        let mode = vocabulary::mode(keyword.text);
        match (keyword.text, mode) {
            ("function", _) if !self.lexer.next.text.starts_with('@') => self.function(),
            (_, Some(mode)) => self.variable(mode, keyword.offset),
            ("struct", _) => self.structure(false),
            ("block", _) => self.structure(true),
            ("bare", _) => self.bare_form(),
            ("constant", _) => self.constant_definition(),
            ("string", _) => {
                let label = self.lexer.marked('$')?;
                self.lexer.expect("=")?;
                let name = self.executable.declarations.names.add(&self.lexer.string()?);
                self.strings.define(label, name)
            }
            _ => Err(keyword.unexpected("a definition, a variable or a function")),
        }
    }

    /// The name that follows `named`, if that comes next; or else the one in `label`.
    fn name(&mut self, label: &str) -> Result<Name, Fault> {
        let names = &mut self.executable.declarations.names;
        if !self.lexer.eat("named") {
            Ok(names.add(label))
        } else if self.lexer.next.text.starts_with('$') {
            self.strings.get(self.lexer.take())
        } else {
            Ok(names.add(&self.lexer.string()?))
        }
    }

    /// One or more items with commas between them.
    fn separated<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let mut items = vec![item(self)?];
        while self.lexer.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items between two brackets.
    fn enclosed<T>(
        &mut self,
        [open, close]: [&str; 2],
        item: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        self.lexer.expect(open)?;
        let items = if self.lexer.next.text == close { Vec::new() } else { self.separated(item)? };
        self.lexer.expect(close).map(|()| items)
    }

    fn integers<T: TryFrom<i128>>(&mut self, brackets: [&str; 2]) -> Result<Vec<T>, Fault> {
        self.enclosed(brackets, |parser| parser.lexer.integer())
    }
}

/// The name in a label such as `color.3`. The number only tells equal names apart, and is optional.
fn without_number(label: &str, separator: char) -> &str {
    let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|d| d.is_ascii_digit());
    label.rsplit_once(separator).filter(|(_, end)| is_number(end)).map_or(label, |(name, _)| name)
}
