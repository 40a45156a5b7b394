//! Instructions.

use super::functions::Body;
use super::lexer::{Lexer, integer};
use super::{Parser, vocabulary};
use crate::diagnostic::Fault;
use crate::ir::*;

impl<'a> Parser<'a> {
    pub(super) fn instruction(&mut self, body: &mut Body<'a>) -> Result<(), Fault> {
        let (first, mut result, mut ty) = (self.lexer.next, None, Type::VOID);
        if first.text.starts_with('%') {
            result = Some(body.value(self.lexer.take()));
            body.values.define(first)?;
            self.lexer.expect(":")?;
            ty = self.ty()?;
            self.lexer.expect("=")?;
        }
        let op = self.lexer.read("an operation", |word| vocabulary::OPERATIONS.get(word))?;
        let mut op = self.with_fields(*op, ty, body)?;
        let operands = self.operands(&mut op, body)?;
        let mut qualifiers = Qualifiers::empty();
        while !self.lexer.is_at_line_end() {
            qualifiers |=
                self.lexer.read("a qualifier or the end of the line", vocabulary::flag)?;
        }
        let function = &mut body.function;
        let operands = Span::append(&mut function.operands, operands);
        let instruction = Instruction { op, ty, operands, qualifiers, word_offset: first.offset };
        let value = result.unwrap_or_else(|| function.instructions.push(instruction));
        function.instructions[value] = instruction;
        function.schedule.push(value);
        self.lexer.end_line()
    }

    pub(super) fn operand(&mut self, body: &mut Body<'a>) -> Result<Value, Fault> {
        match self.lexer.next.text.starts_with('%') {
            true => Ok(body.value(self.lexer.take())),
            false => self.constant().map(Value::from),
        }
    }

    /// Reads the operands, and records in `op` the blocks or sources that they are labelled with.
    fn operands(&mut self, op: &mut Op, body: &mut Body<'a>) -> Result<Vec<Value>, Fault> {
        let first = self.lexer.next;
        let is_qualifier = || vocabulary::flag::<Qualifiers>(first.text).is_some();
        if self.lexer.is_at_line_end() || !matches!(op, Op::Phi(_)) && is_qualifier() {
            return Ok(Vec::new());
        }
        let (mut blocks, mut sources) = (Vec::new(), Vec::new());
        let mut count = 0;
        let operands = self.separated(|parser| {
            count += 1;
            match op {
                Op::Phi(_) => blocks.push(parser.target(body)?),
                // The texture and the coordinate have no label.
                Op::Texture(_) if count > 2 => {
                    sources.push(parser.lexer.read("a texture source", vocabulary::flag)?);
                }
                _ => return parser.operand(body),
            }
            parser.lexer.expect(":")?;
            parser.operand(body)
        })?;
        match op {
            Op::Phi(incoming) => *incoming = Span::append(&mut body.function.incoming, blocks),
            Op::Texture(texture) => {
                texture.sources = sources.iter().copied().collect::<Sources>();
                if !texture.sources.operands().eq(sources) {
                    return Err(first.error("has sources that are repeated or out of order"));
                }
            }
            _ => {}
        }
        Ok(operands)
    }

    /// `op` with the fields that follow its mnemonic.
    ///
    /// The match has no default, so that a new operation is not forgotten: give it an arm here, and a
    /// place in the printer's `operations` and `fields`.
    fn with_fields(&mut self, mut op: Op, ty: Type, body: &Body<'a>) -> Result<Op, Fault> {
        match &mut op {
            Op::InputLoad(_, built_in)
            | Op::InputInterpolate(.., built_in)
            | Op::OutputLoad(_, built_in)
            | Op::OutputStore(_, built_in) => {
                let read =
                    |lexer: &mut Lexer<'a>| lexer.read("a built-in", |word| word.parse().ok());
                *built_in =
                    (self.lexer.next.text == "(").then(|| self.field(None, read)).transpose()?;
            }
            Op::Local(local) => *local = body.locals.get(self.lexer.word("a local")?)?,
            Op::Call(callee) => *callee = self.functions.get(self.lexer.word("a function")?)?,
            Op::Member(index) | Op::Parameter(index) | Op::Extract(index) | Op::Insert(index) => {
                *index = self.lexer.argument()?;
            }
            Op::PointerElement { stride } | Op::PointerDifference { stride } => {
                *stride = self.field(Some("stride"), Lexer::integer)?;
            }
            Op::LoadPushConstant(bytes) => {
                *bytes = self.field(Some("bytes"), |lexer| lexer.read("a range", byte_range))?;
            }
            Op::Shuffle(picks) => {
                let (first, given) = (self.lexer.next, self.integers(["[", "]"])?);
                if ty.shape().is_none_or(|shape| given.len() != shape.rows.into()) {
                    return Err(first.error("does not hold a pick for each component"));
                }
                picks[..given.len()].copy_from_slice(&given);
            }
            Op::Texture(texture) => {
                texture.is_projective = self.option("projective")?;
                texture.is_sparse = self.option("sparse")?;
            }
            Op::ImageLoad { is_sparse } => *is_sparse = self.option("sparse")?,
            Op::Intrinsic(_, operation) if self.lexer.next.text == "(" => {
                let known = |word| vocabulary::GROUP_OPERATIONS.get(word).copied();
                *operation =
                    Some(self.field(None, |lexer| lexer.read("a group operation", known))?);
            }
            Op::Variable(_)
            | Op::BlockLoad(_)
            | Op::BlockStore(_)
            | Op::BlockAtomic(..)
            | Op::BlockSize(_)
            | Op::UniformLoad(_)
            | Op::SamplerAt(_)
            | Op::ImageAt(_)
            | Op::CounterAtomic(..)
            | Op::SharedLoad(_)
            | Op::SharedStore(_)
            | Op::SharedAtomic(..)
            | Op::PrivateLoad(_)
            | Op::PrivateStore(_)
            | Op::Cast
            | Op::Element
            | Op::Load
            | Op::Store
            | Op::ArrayLength
            | Op::Atomic(_)
            | Op::Interpolate(_)
            | Op::ComparePointers(_)
            | Op::Phi(_)
            | Op::Discard
            | Op::Alu(_)
            | Op::Math(_)
            | Op::Copy
            | Op::Construct
            | Op::CombineSampler
            | Op::TextureOf
            | Op::TextureSize
            | Op::TextureLevels
            | Op::TextureSamples
            | Op::ImageSize
            | Op::ImageSamples
            | Op::ImageStore
            | Op::ImageAtomic(_)
            | Op::Intrinsic(..) => {}
        }
        if let Some(variable) = op.variable_mut() {
            *variable = self.variables.get(self.lexer.marked('@')?)?;
        }
        Ok(op)
    }

    /// A value in parentheses, after `keyword` if it has one.
    fn field<T>(
        &mut self,
        keyword: Option<&str>,
        read: impl FnOnce(&mut Lexer<'a>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        ["("].into_iter().chain(keyword).try_for_each(|word| self.lexer.expect(word))?;
        let value = read(&mut self.lexer)?;
        self.lexer.expect(")").map(|()| value)
    }

    /// Whether `(word)` comes next.
    fn option(&mut self, word: &str) -> Result<bool, Fault> {
        let is_next = self.lexer.next.text == "(" && self.lexer.second().text == word;
        if is_next { self.field(Some(word), |_| Ok(true)) } else { Ok(false) }
    }
}

/// The bytes that `16..32` names.
fn byte_range(text: &str) -> Option<Span> {
    let (start, end) = text.split_once("..")?;
    let (start, end) = (integer(start)?, integer(end)?);
    Some(Span { start: start.try_into().ok()?, len: end.checked_sub(start)?.try_into().ok()? })
}
