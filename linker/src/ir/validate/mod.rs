//! The validator. IR that passes it can be lowered and emitted without further checks.
//!
//! - **Handles:** each lies within its table, and types and constants have no cycles. This is
//!   checked first, so no IR makes the validator panic.
//! - **Interface:** types are well formed, and each variable has the type and decorations that its
//!   mode allows. The link has the rules for what is active, and for stages together.
//! - **Structure:** control flow follows SPIR-V's rules; a block that control cannot reach is empty;
//!   a function calls only those before it.
//! - **Dominance:** each operand is defined before its use, on every path. Phis come first in their
//!   block, and have one operand for each predecessor.
//! - **Types:** each instruction has the operands and result that [`Op`] describes. Values have bare types.
//! - **Modes:** nothing writes to read-only memory, and an operation stays in the stages that have it.
//! - **Derefs:** a chain lies in the block that uses it.
//! - **Uses:** each variable that code names is among the entry point's uses.

pub(crate) mod built_ins;
mod flow;
pub(super) mod handles;
mod images;
mod instructions;
mod interface;
mod intrinsics;
mod lowered;

pub(crate) use flow::check_flow;
pub(crate) use intrinsics::VULKAN_SEMANTICS;

use super::*;
use crate::Stage;
use crate::diagnostic::Fault;
use smallvec::SmallVec;

impl Executable {
    /// Checks every rule of the IR, and names the first that is broken.
    pub fn validate(&self) -> Result<(), Fault> {
        if let Some(word_offset) = self.validate_untidy()? {
            return Err(invalid("a deref is used outside its block").at(word_offset));
        }
        let mut is_missing = self.named_variables();
        self.entry.uses.iter().for_each(|usage| is_missing[usage.variable] = false);
        match is_missing.iter().find(|(_, is_missing)| **is_missing) {
            Some((variable, _)) => {
                let data = &self.declarations.variables[variable];
                let name = &self.declarations.names[data.name];
                let complaint =
                    format!("code names the variable `{name}`, which the entry point's uses miss");
                Err(invalid(complaint).at(data.word_offset))
            }
            None => Ok(()),
        }
    }

    /// Checks every rule but those on derefs and uses, which can be restored in IR that keeps the
    /// others. It gives the offset of an instruction that breaks the rule on derefs.
    pub(crate) fn validate_untidy(&self) -> Result<Option<u32>, Fault> {
        self.check_handles()?;
        self.check_interface()?;
        self.functions.iter().try_fold(None, |stray_deref, (function, data)| {
            let cfg = Cfg::new(data);
            let found = check_flow(self.validator(function), &cfg, false)?;
            check_detached_blocks(data, &cfg).map(|()| stray_deref.or(found))
        })
    }

    pub(crate) fn validator(&self, function: Function) -> Validator<'_> {
        Validator {
            declarations: &self.declarations,
            entry: &self.entry,
            capabilities: &self.capabilities,
            callees: &self.functions.values()[..function.index()],
            function: &self.functions[function],
        }
    }
}

/// The other rules see only the blocks of the control-flow graph, so the rest must hold nothing.
fn check_detached_blocks(function: &FunctionData, cfg: &Cfg) -> Result<(), Fault> {
    let mut blocks = function.blocks.iter();
    match blocks.find(|&(block, data)| data.body.len > 0 && !cfg.is_reachable(block)) {
        Some((_, data)) => {
            Err(invalid("a block that nothing leads to has instructions").at(data.word_offset))
        }
        None => Ok(()),
    }
}

impl FunctionData {
    /// Whether `value` is re-created in each block that uses it: a deref, or a texture or image
    /// that a deref or an index leads to.
    #[inline]
    pub fn is_block_local(&self, types: &Types, value: Value) -> bool {
        self.instructions.get(value).is_some_and(|instruction| match instruction.op {
            Op::CombineSampler | Op::SamplerAt(_) | Op::ImageAt(_) => true,
            // One that comes from another `TextureOf` is not re-created, which keeps these chains short.
            Op::TextureOf => self.operands(value).iter().all(|&combined| {
                self.is_block_local(types, combined)
                    && self.op(self.operands(combined)[0]) != Some(Op::TextureOf)
            }),
            Op::Load if instruction.ty.shape().is_none() => {
                let source =
                    self.operands(value).first().and_then(|&deref| self.instructions.get(deref));
                types.facts(instruction.ty).contains.contains(Contains::OPAQUE)
                    && source
                        .and_then(|deref| types.pointee(deref.ty))
                        .is_some_and(|(mode, _)| mode == Mode::Uniform)
            }
            op => op.is_deref(),
        })
    }

    /// Whether operand `position` of `op` is a plain pointer value, which can come from any block.
    #[inline]
    pub(crate) fn takes_any_pointer(op: Op, position: usize) -> bool {
        op.info().operands.kinds().nth(position) == Some(OperandKind::Pointer)
    }
}

/// The rules on types, modes and stages. They concern one instruction at a time, so a frontend can
/// apply them as it goes.
#[derive(Clone, Copy, Debug)]
pub struct Validator<'a> {
    /// The types, constants and variables that the function refers to.
    pub declarations: &'a Declarations,
    /// The entry point, whose stage limits the operations.
    pub entry: &'a EntryPoint,
    /// The capabilities that the module declares.
    pub capabilities: &'a [Capability],
    /// The functions before this one.
    pub callees: &'a [FunctionData],
    /// The function whose instructions are checked.
    pub function: &'a FunctionData,
}

impl<'a> Validator<'a> {
    fn stage(&self) -> Stage {
        self.entry.stage
    }

    #[inline]
    fn types(&self) -> &'a Types {
        &self.declarations.types
    }

    /// Checks an instruction that is not a phi. Its operands must be values of the function.
    #[inline]
    pub fn instruction(&self, instruction: &Instruction) -> Result<(), Fault> {
        let operands = &self.function.operands[instruction.operands.range()];
        let type_of = |&operand: &Value| self.function.type_of(self.declarations, operand);
        let (mut few, many): (_, Vec<Type>);
        few = [Type::VOID; 8];
        let types = match few.get_mut(..operands.len()) {
            Some(types) => {
                types.iter_mut().zip(operands).for_each(|(ty, operand)| *ty = type_of(operand));
                &*types
            }
            None => {
                many = operands.iter().map(type_of).collect();
                &many
            }
        };
        match self.check(instruction, operands, types) {
            Some(verdict) => verdict,
            None => Err(self.mistyped(instruction, types)),
        }
    }

    #[cold]
    fn mistyped(&self, instruction: &Instruction, types: &[Type]) -> Fault {
        let name = |&ty: &Type| match self.types().pointee(ty) {
            Some((mode, pointee)) => {
                format!("&{} {}", mode.name(), self.declarations.glsl(pointee, ""))
            }
            None => self.declarations.glsl(ty, ""),
        };
        let operands: Vec<_> = types.iter().take(8).map(name).collect();
        let (op, result) = (print::mnemonic(instruction.op), name(&instruction.ty));
        invalid(format!("`{op}` cannot give `{result}` from ({})", operands.join(", ")))
    }

    /// Checks how a block ends. What that reads must be a value of the function.
    #[inline]
    fn exit(&self, mut exit: Exit) -> Result<(), Fault> {
        let operand = exit.operand().map(|value| self.function.type_of(self.declarations, *value));
        let ty = operand.unwrap_or(Type::VOID);
        match exit {
            Exit::If { .. } if ty != Type::BOOL => Err(invalid("a condition is not a `bool`")),
            Exit::Switch { .. } if !signature::is_integer_scalar(ty) => {
                Err(invalid("a selector is not an integer"))
            }
            Exit::Switch { cases, .. }
                if self.function.cases[cases.range()].iter().any(|&(bits, _)| {
                    ty.as_scalar().is_some_and(|scalar| scalar.truncate(bits) != bits)
                }) =>
            {
                Err(invalid("a case has a value that its selector cannot have"))
            }
            Exit::Switch { cases, .. }
                if has_repeated_value(&self.function.cases[cases.range()]) =>
            {
                Err(invalid("two cases of a switch have the same value"))
            }
            Exit::Return(value)
                if ty != self.function.result || value.is_some() && ty == Type::VOID =>
            {
                Err(invalid("a function returns a value that is not of its result type"))
            }
            Exit::Discard => self.only_in(Stage::Fragment, "discard"),
            _ => Ok(()),
        }
    }

    fn only_in(&self, stage: Stage, what: &str) -> Result<(), Fault> {
        match self.stage() == stage {
            true => Ok(()),
            false => Err(invalid(format!("`{what}` is only for the {stage} stage"))),
        }
    }
}

fn has_repeated_value(cases: &[(u64, Block)]) -> bool {
    let mut values: SmallVec<[u64; 16]> = cases.iter().map(|case| case.0).collect();
    values.sort_unstable();
    values.windows(2).any(|pair| pair[0] == pair[1])
}
