//! Functions, their blocks, and how each block ends.

use super::lexer::Token;
use super::scope::{ForwardScope, Scope};
use super::{Parser, without_number};
use crate::diagnostic::Fault;
use crate::ir::print::spelling::snake_case;
use crate::ir::*;

/// A function that is being read.
pub(super) struct Body<'a> {
    pub function: FunctionData,
    pub locals: Scope<'a, Local>,
    pub values: ForwardScope<'a, Value>,
    blocks: ForwardScope<'a, Block>,
}

impl<'a> Body<'a> {
    /// The value of `label`. Until its line has been read, it is an instruction without a result.
    pub fn value(&mut self, label: Token<'a>) -> Value {
        self.values.mention(label, || {
            self.function.instructions.push(Instruction {
                op: Op::Copy,
                ty: Type::VOID,
                operands: Span::default(),
                qualifiers: Qualifiers::empty(),
                word_offset: label.offset,
            })
        })
    }
}

impl<'a> Parser<'a> {
    /// The rest of a function, after the word `function`.
    pub(super) fn function(&mut self) -> Result<(), Fault> {
        let label = self.lexer.word("a function's label")?;
        let parameters = self.enclosed(["(", ")"], Self::ty)?;
        self.lexer.expect("->")?;
        let result = self.ty()?;
        let name = self.name(without_number(label.text, '.'))?;
        self.lexer.expect("{")?;
        self.lexer.end_line()?;
        let mut body = Body {
            function: FunctionData { parameters, ..FunctionData::new(name, result, 0, 0) },
            locals: Scope::default(),
            values: ForwardScope::default(),
            blocks: ForwardScope::default(),
        };
        while !self.is_at_block_end() && self.lexer.eat("local") {
            self.local(&mut body)?;
        }
        self.block(&mut body)?;
        while !self.lexer.eat("}") {
            self.block(&mut body)?;
        }
        body.blocks.finish()?;
        body.values.finish()?;
        self.functions.define(label, self.executable.functions.push(body.function))
    }

    fn local(&mut self, body: &mut Body<'a>) -> Result<(), Fault> {
        let label = self.lexer.word("a local's label")?;
        let name = self.name(without_number(label.text, '.'))?;
        self.lexer.expect(":")?;
        let local = body.function.locals.push(LocalData { name, ty: self.ty()? });
        body.locals.define(label, local)?;
        self.lexer.end_line()
    }

    /// Whether the line that comes next starts a block or ends the function.
    fn is_at_block_end(&self) -> bool {
        let next = self.lexer.next;
        next.text == "}" || next.is_word() && self.lexer.second().text == ":"
    }

    /// A reference to a block.
    pub(super) fn target(&mut self, body: &mut Body<'a>) -> Result<Block, Fault> {
        let label = self.lexer.word("a block's label")?;
        let blocks = &mut body.function.blocks;
        Ok(body.blocks.mention(label, || blocks.push(BlockData::empty(Exit::Unreachable))))
    }

    fn block(&mut self, body: &mut Body<'a>) -> Result<(), Fault> {
        let (label, block) = (self.lexer.next, self.target(body)?);
        self.lexer.expect(":")?;
        body.blocks.define(label)?;
        self.lexer.end_line()?;
        let start = body.function.schedule.len();
        let (word_offset, exit) = loop {
            let first = self.lexer.next;
            if self.is_at_block_end() {
                return Err(first.unexpected("a branch or another way to end the block"));
            }
            match self.exit(body)? {
                Some(exit) => break (first.offset, exit),
                None => self.instruction(body)?,
            }
        };
        let (instructions, merge) =
            (Span::between(start, body.function.schedule.len()), self.merge(body)?);
        body.function.blocks[block] = BlockData { body: instructions, merge, exit, word_offset };
        self.lexer.end_line()
    }

    /// The exit that comes next, unless an instruction does.
    fn exit(&mut self, body: &mut Body<'a>) -> Result<Option<Exit>, Fault> {
        let before = self.lexer;
        Ok(Some(match self.lexer.take().text {
            "branch" => Exit::Branch(self.target(body)?),
            "if" => {
                let (condition, then) = (self.operand(body)?, self.target(body)?);
                self.lexer.expect(",")?;
                Exit::If { condition, then, otherwise: self.target(body)? }
            }
            "switch" => self.switch(body)?,
            "return" if self.lexer.is_at_line_end() => Exit::Return(None),
            "return" => Exit::Return(Some(self.operand(body)?)),
            "unreachable" => Exit::Unreachable,
            // `discard` is an instruction if anything follows it in its block.
            "discard" if self.is_last_line_of_block() => Exit::Discard,
            _ => {
                self.lexer = before;
                return Ok(None);
            }
        }))
    }

    fn is_last_line_of_block(&mut self) -> bool {
        let before = self.lexer;
        let is_last = self.lexer.end_line().is_ok() && self.is_at_block_end();
        self.lexer = before;
        is_last
    }

    fn switch(&mut self, body: &mut Body<'a>) -> Result<Exit, Fault> {
        let (first, selector) = (self.lexer.next, self.operand(body)?);
        let ty = body.function.type_of(&self.executable.declarations, selector);
        let scalar = ty.as_scalar().filter(|scalar| scalar.is_integer());
        let scalar =
            scalar.ok_or_else(|| first.error("is not an integer that is defined above"))?;
        let mut cases = Vec::new();
        while !self.lexer.eat("default") {
            let bits = self.bits(scalar)?;
            self.lexer.expect(":")?;
            cases.push((bits, self.target(body)?));
            self.lexer.expect(",")?;
        }
        self.lexer.expect(":")?;
        let cases = Span::append(&mut body.function.cases, cases);
        Ok(Exit::Switch { selector, default: self.target(body)?, cases })
    }

    fn merge(&mut self, body: &mut Body<'a>) -> Result<Merge, Fault> {
        let mut block_after = |parser: &mut Self, keyword| {
            parser.lexer.expect(keyword)?;
            parser.lexer.expect("(")?;
            let block = parser.target(body)?;
            parser.lexer.expect(")").map(|()| block)
        };
        Ok(match self.lexer.next.text {
            "merge" => Merge::Selection { merge: block_after(self, "merge")?, hint: self.hint() },
            "loop_merge" => Merge::Loop {
                merge: block_after(self, "loop_merge")?,
                continuing: block_after(self, "continue")?,
                hint: self.hint(),
            },
            _ => Merge::None,
        })
    }

    fn hint(&mut self) -> Hint {
        let mut hints = [Hint::Flatten, Hint::Keep].into_iter();
        hints.find(|&hint| self.lexer.eat(&snake_case(hint))).unwrap_or(Hint::None)
    }
}
