//! Functions as text.

use super::spelling::{mnemonic, snake_case};
use super::{Numbering, Printer};
use crate::ir::*;
use std::fmt::{self, Write};

/// For each instruction, whether the text names its result: it has one, or something reads it.
fn named_values(function: &FunctionData, order: &[Block]) -> Arena<Value, bool> {
    let results = function.instructions.values().iter();
    let mut is_named = Arena::from(Vec::from_iter(results.map(|data| data.ty != Type::VOID)));
    let values = order.iter().flat_map(|&block| function.body(block));
    let operands = values.flat_map(|&value| function.operands(value));
    for &operand in operands.filter(|operand| operand.as_constant().is_none()) {
        is_named[operand] = true;
    }
    is_named
}

impl Printer<'_> {
    fn callee(&mut self, function: Function) -> fmt::Result {
        self.label(self.executable.functions[function].name);
        write!(self.out, ".{}", function.index())
    }

    pub(super) fn function(&mut self, handle: Function) -> fmt::Result {
        let function = &self.executable.functions[handle];
        let order = Cfg::order_of(function);
        let is_named = named_values(function, &order);
        let values = || order.iter().flat_map(|&block| function.body(block).iter().copied());
        let mut locals = Vec::from_iter(values().filter_map(|value| match function.op(value) {
            Some(Op::Local(local)) => Some(local),
            _ => None,
        }));
        locals.sort_unstable();
        locals.dedup();
        self.locals = Numbering::new(function.locals.len(), locals.iter().copied());
        self.blocks = Numbering::new(function.blocks.len(), order.iter().copied());
        self.values = Numbering::new(is_named.len(), values().filter(|&value| is_named[value]));

        self.out.push_str("\nfunction ");
        self.callee(handle)?;
        self.out.push('(');
        self.list(function.parameters.iter().copied(), Self::ty)?;
        self.out.push_str(") -> ");
        self.ty(function.result)?;
        self.exact_name(function.name)?;
        self.out.push_str(" {\n");
        for local in locals {
            self.out.push_str("  local ");
            self.local(function, local)?;
            self.exact_name(function.locals[local].name)?;
            self.out.push_str(": ");
            self.ty(function.locals[local].ty)?;
            self.end_line()?;
        }
        for block in order {
            self.block(block)?;
            self.out.push_str(":\n");
            for &value in function.body(block) {
                self.instruction(function, value, is_named[value])?;
            }
            self.exit(function, block)?;
        }
        self.out.write_str("}\n")
    }

    fn local(&mut self, function: &FunctionData, local: Local) -> fmt::Result {
        self.label(function.locals[local].name);
        write!(self.out, ".{}", self.locals.of(local))
    }

    fn block(&mut self, block: Block) -> fmt::Result {
        write!(self.out, "b{}", self.blocks.of(block))
    }

    fn value(&mut self, value: Value) -> fmt::Result {
        match value.as_constant() {
            Some(constant) => self.constant(constant),
            None => write!(self.out, "%{}", self.values.of(value)),
        }
    }

    fn mnemonic(&mut self, op: Op) {
        // These have too many values of their fields to remember each.
        let mut key = match op {
            Op::Local(_) => Op::Local(Local::from_index(0)),
            Op::Call(_) => Op::Call(Function::from_index(0)),
            Op::Member(_) => Op::Member(0),
            Op::Extract(_) => Op::Extract(0),
            Op::Phi(_) => Op::Phi(Span::default()),
            _ => op,
        };
        key.variable_mut().into_iter().for_each(|variable| *variable = Variable::from_index(0));
        self.out.push_str(self.mnemonics.entry(key).or_insert_with(|| mnemonic(op)));
    }

    fn instruction(
        &mut self,
        function: &FunctionData,
        value: Value,
        is_named: bool,
    ) -> fmt::Result {
        let Instruction { op, ty, qualifiers, .. } = function.instructions[value];
        self.out.push_str("  ");
        if is_named {
            self.value(value)?;
            self.out.push_str(": ");
            self.ty(ty)?;
            self.out.push_str(" = ");
        }
        self.mnemonic(op);
        self.fields(function, op, ty)?;
        let operands = function.operands(value);
        self.out.push_str(if operands.is_empty() { "" } else { " " });
        match op {
            Op::Phi(_) => self.list(function.incoming(value), |printer, (from, value)| {
                printer.block(from)?;
                printer.out.push_str(": ");
                printer.value(value)
            }),
            Op::Texture(texture) => {
                let sources = [Sources::empty(); 2].into_iter().chain(texture.sources.operands());
                self.list(sources.zip(operands), |printer, (source, &value)| {
                    source.iter_names().try_for_each(|(name, _)| {
                        write!(printer.out, "{}: ", name.to_lowercase())
                    })?;
                    printer.value(value)
                })
            }
            _ => self.list(operands.iter().copied(), Self::value),
        }?;
        self.qualifiers(qualifiers)?;
        self.end_line()
    }

    /// What an operation holds besides its name.
    fn fields(&mut self, function: &FunctionData, op: Op, ty: Type) -> fmt::Result {
        if let Some(variable) = op.variable() {
            op.built_in().map_or(Ok(()), |built_in| write!(self.out, "({built_in:?})"))?;
            self.out.push(' ');
            return self.global(variable);
        }
        match op {
            Op::Local(local) => {
                self.out.push(' ');
                self.local(function, local)
            }
            Op::Call(callee) => {
                self.out.push(' ');
                self.callee(callee)
            }
            Op::Member(index) | Op::Parameter(index) | Op::Extract(index) | Op::Insert(index) => {
                write!(self.out, "({index})")
            }
            Op::PointerElement { stride } | Op::PointerDifference { stride } => {
                write!(self.out, "(stride {stride})")
            }
            Op::LoadPushConstant(bytes) => write!(self.out, "(bytes {:?})", bytes.range()),
            Op::Shuffle(picks) => {
                self.numbers(['[', ']'], &picks[..ty.shape().map_or(4, |shape| shape.rows.into())])
            }
            Op::Texture(Texture { is_projective: true, .. }) => self.out.write_str("(projective)"),
            Op::Texture(Texture { is_sparse: true, .. }) | Op::ImageLoad { is_sparse: true } => {
                self.out.write_str("(sparse)")
            }
            Op::Intrinsic(_, Some(operation)) => write!(self.out, "({})", snake_case(operation)),
            _ => Ok(()),
        }
    }

    fn exit(&mut self, function: &FunctionData, block: Block) -> fmt::Result {
        let BlockData { merge, mut exit, .. } = function.blocks[block];
        self.out.push_str(match exit {
            Exit::Branch(_) => "  branch",
            Exit::If { .. } => "  if",
            Exit::Switch { .. } => "  switch",
            Exit::Return(_) => "  return",
            Exit::Discard => "  discard",
            Exit::Unreachable => "  unreachable",
        });
        if let Some(&mut value) = exit.operand() {
            self.out.push(' ');
            self.value(value)?;
        }
        let declarations = &self.executable.declarations;
        let selector = exit.operand().map(|value| function.type_of(declarations, *value));
        let scalar = selector.and_then(Type::as_scalar).unwrap_or(Scalar::U64);
        let cases = function.cases(block).iter().map(|case| Some(case.0)).chain([None; 2]);
        self.out.push_str(if function.successors(block).next().is_some() { " " } else { "" });
        self.list(cases.zip(function.successors(block)), |printer, (case, target)| {
            if matches!(exit, Exit::Switch { .. }) {
                match case {
                    Some(bits) => printer.bits(scalar, bits)?,
                    None => printer.out.push_str("default"),
                }
                printer.out.push_str(": ");
            }
            printer.block(target)
        })?;
        let words: &[&str] = if matches!(merge, Merge::Loop { .. }) {
            &["loop_merge", "continue"]
        } else {
            &["merge"]
        };
        for (word, target) in words.iter().zip(merge.targets()) {
            write!(self.out, " {word}(b{})", self.blocks.of(target))?;
        }
        if let Merge::Selection { hint, .. } | Merge::Loop { hint, .. } = merge
            && hint != Hint::None
        {
            write!(self.out, " {}", snake_case(hint))?;
        }
        self.end_line()
    }
}
