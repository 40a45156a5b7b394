//! Functions as text.

use super::{Printer, mnemonic, snake_case};
use crate::ir::*;
use std::fmt::{self, Write};

impl Printer<'_> {
    fn callee(&mut self, function: Function) -> fmt::Result {
        // glslang appends the parameter types to a name, after a parenthesis.
        let name = self.name(self.executable.functions[function].name).0;
        write!(
            self.out,
            "{}.{}",
            crate::Printable(name.split('(').next().unwrap_or(name)),
            function.index()
        )
    }

    pub(super) fn function(&mut self, handle: Function) -> fmt::Result {
        let function = &self.executable.functions[handle];
        let order = Cfg::order_of(function);
        let used = self.number_values(function, &order);
        self.out.push_str("\nfunction ");
        self.callee(handle)?;
        self.out.push('(');
        self.list(function.parameters.iter().copied(), Self::ty)?;
        self.out.push_str(") -> ");
        self.ty(function.result)?;
        self.out.push_str(" {\n");
        for (local, data) in function.locals.iter().filter(|(local, _)| used[*local]) {
            write!(self.out, "  local {}.{}: ", self.name(data.name), local.index())?;
            self.ty(data.ty)?;
            self.end_line()?;
        }
        for block in order {
            self.block(block)?;
            self.out.push_str(":\n");
            function.body(block).iter().try_for_each(|&value| self.instruction(function, value))?;
            self.exit(function, block)?;
        }
        self.out.write_str("}\n")
    }

    /// Numbers blocks and values in the order of the text, and finds the locals that are in use.
    fn number_values(&mut self, function: &FunctionData, order: &[Block]) -> Arena<Local, bool> {
        let mut used = Arena::filled(false, function.locals.len());
        (self.values, self.blocks) =
            (vec![0; function.instructions.len()], vec![0; function.blocks.len()]);
        order.iter().enumerate().for_each(|(number, block)| self.blocks[block.index()] = number);
        let values = order.iter().flat_map(|&block| function.body(block));
        for (number, &value) in
            values.filter(|&&value| function.instructions[value].ty != Type::VOID).enumerate()
        {
            self.values[value.index()] = number;
            if let Op::Local(local) = function.instructions[value].op {
                used[local] = true;
            }
        }
        used
    }

    fn block(&mut self, block: Block) -> fmt::Result {
        write!(self.out, "b{}", self.blocks[block.index()])
    }

    fn value(&mut self, value: Value) -> fmt::Result {
        match value.as_constant() {
            Some(constant) => self.constant(constant),
            None => write!(self.out, "%{}", self.values[value.index()]),
        }
    }

    fn mnemonic(&mut self, op: Op) {
        // These have too many values of their fields to remember each.
        let key = match op {
            Op::Variable(_) => Op::Variable(Variable::from_index(0)),
            Op::Local(_) => Op::Local(Local::from_index(0)),
            Op::Call(_) => Op::Call(Function::from_index(0)),
            Op::Member(_) => Op::Member(0),
            Op::Extract(_) => Op::Extract(0),
            Op::Phi(_) => Op::Phi(Span::default()),
            _ => op,
        };
        self.out.push_str(self.mnemonics.entry(key).or_insert_with(|| mnemonic(op)));
    }

    fn instruction(&mut self, function: &FunctionData, value: Value) -> fmt::Result {
        let Instruction { op, ty, qualifiers, .. } = function.instructions[value];
        self.out.push_str("  ");
        if ty != Type::VOID {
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
        match op {
            Op::Variable(variable)
            | Op::BlockLoad(variable)
            | Op::BlockStore(variable)
            | Op::BlockAtomic(variable, _)
            | Op::BlockSize(variable) => {
                self.out.push(' ');
                self.global(variable)
            }
            Op::Local(local) => {
                write!(self.out, " {}.{}", self.name(function.locals[local].name), local.index())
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
                write!(self.out, "{:?}", &picks[..ty.shape().map_or(4, |shape| shape.rows.into())])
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
        let signed = selector.and_then(Type::as_scalar).filter(|scalar| scalar.is_signed());
        let labels = function.cases(block).iter().map(|&(bits, _)| match signed {
            Some(scalar) => format!("{}: ", scalar.sign_extend(bits)),
            None => format!("{bits}: "),
        });
        let default = matches!(exit, Exit::Switch { .. }).then(|| "default: ".to_owned());
        let labels = labels.chain(std::iter::repeat(default.unwrap_or_default()));
        self.out.push_str(if function.successors(block).next().is_some() { " " } else { "" });
        self.list(labels.zip(function.successors(block)), |printer, (label, target)| {
            printer.out.push_str(&label);
            printer.block(target)
        })?;
        let words: &[&str] = if matches!(merge, Merge::Loop { .. }) {
            &["loop_merge", "continue"]
        } else {
            &["merge"]
        };
        for (word, target) in words.iter().zip(merge.targets()) {
            write!(self.out, " {word}(b{})", self.blocks[target.index()])?;
        }
        if let Merge::Selection { hint, .. } | Merge::Loop { hint, .. } = merge
            && hint != Hint::None
        {
            write!(self.out, " {}", snake_case(hint))?;
        }
        self.end_line()
    }
}
