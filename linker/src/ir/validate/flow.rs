//! The rules that concern more than one block: structure, dominance, phis and the homes of derefs.

use super::Validator;
use crate::diagnostic::Fault;
use crate::ir::*;
use smallvec::SmallVec;

/// Checks every rule but one: a deref that is used outside its block is no error here, and its
/// user's offset is returned.
///
/// If `is_fresh`, the function comes straight from the frontend: its instructions have passed
/// [`Validator::instruction`], lie in the order of their handles, and but for phis use only earlier
/// ones.
pub(crate) fn check_flow(
    validator: Validator<'_>,
    cfg: &Cfg,
    is_fresh: bool,
) -> Result<Option<u32>, Fault> {
    let function = validator.function;
    Structure::new(function, cfg)?;
    let homes = &mut SmallVec::<[_; 256]>::from_elem(None, function.instructions.len());
    let mut flow = Flow { validator, function, cfg, homes, stray_deref: None };
    cfg.order().iter().try_for_each(|&block| flow.block(block, is_fresh))?;
    if !function.incoming.is_empty() {
        flow.phis()?;
    }
    Ok(flow.stray_deref)
}

impl Validator<'_> {
    /// A shortcut for [`check_flow`]: a function from the frontend that is one block and a return
    /// needs no graph. Any other gives `None`.
    pub(crate) fn check_straight(&self) -> Option<Result<(), Fault>> {
        let &[BlockData { merge: Merge::None, exit: exit @ Exit::Return(_), word_offset, .. }] =
            self.function.blocks.values()
        else {
            return None;
        };
        let has_phis = !self.function.phis(self.function.entry).is_empty();
        (!has_phis).then(|| self.exit(exit).map_err(|fault| fault.at(word_offset)))
    }
}

struct Flow<'a> {
    validator: Validator<'a>,
    function: &'a FunctionData,
    cfg: &'a Cfg,
    /// The block of each instruction that has been passed.
    homes: &'a mut [Option<Block>],
    stray_deref: Option<u32>,
}

impl Flow<'_> {
    /// The block of `value`, if it is available in `block`.
    #[inline]
    fn home(&self, value: Value, block: Block) -> Option<Block> {
        if value.as_constant().is_some() {
            return Some(block);
        }
        let home = (*self.homes.get(value.index())?)?;
        self.cfg.dominates(home, block).then_some(home)
    }

    #[inline]
    fn available(&self, value: Value, block: Block) -> Result<Block, Fault> {
        self.home(value, block)
            .ok_or_else(|| invalid("an operand is not defined on every path to its use"))
    }

    #[inline]
    fn is_block_local(&self, value: Value) -> bool {
        self.function.instructions[value].ty.shape().is_none()
            && self.function.is_block_local(self.validator.types(), value)
    }

    #[inline]
    fn block(&mut self, block: Block, is_fresh: bool) -> Result<(), Fault> {
        let (function, data) = (self.function, &self.function.blocks[block]);
        if !self.cfg.is_reachable(block) && data.body.len > 0 {
            return Err(
                invalid("a block that control cannot reach has instructions").at(data.word_offset)
            );
        }
        if block == function.entry && !self.cfg.predecessors(block).is_empty() {
            return Err(invalid("a branch leads to a function's first block").at(data.word_offset));
        }
        if is_fresh && self.has_only_sound_imports(block, data.body) {
            self.homes[data.body.range()].fill(Some(block));
        } else {
            self.body(block)?;
        }
        let mut exit = data.exit;
        let operand = exit.operand().map_or(Ok(block), |value| self.available(*value, block));
        operand.and_then(|_| self.validator.exit(exit)).map_err(|fault| fault.at(data.word_offset))
    }

    /// Whether each operand that `block` takes from another block dominates it, and may cross
    /// blocks. In a function from the frontend, a block's operands lie together, so this is one
    /// sweep.
    #[inline]
    fn has_only_sound_imports(&self, block: Block, body: Span) -> bool {
        let mut rest = &self.function.instructions.values()[body.range()];
        while let [Instruction { op: Op::Phi(_), operands, .. }, after @ ..] = rest {
            if operands.len == 0 {
                return false;
            }
            rest = after;
        }
        let spans =
            || rest.iter().map(|instruction| instruction.operands).filter(|span| span.len > 0);
        let Some((first, last)) = spans().next().zip(spans().next_back()) else { return true };
        self.function.operands[first.start as usize..last.range().end].iter().all(|&operand| {
            operand.index() >= body.start as usize
                || self.home(operand, block).is_some() && !self.is_block_local(operand)
        })
    }

    fn body(&mut self, block: Block) -> Result<(), Fault> {
        let function = self.function;
        let phis = function.phis(block).len();
        for (position, &value) in function.body(block).iter().enumerate() {
            let instruction = &function.instructions[value];
            if position >= phis {
                self.instruction(block, instruction)
                    .map_err(|fault| fault.at(instruction.word_offset))?;
            } else if instruction.operands.len == 0 {
                return Err(invalid("a phi has no operands").at(instruction.word_offset));
            }
            if self.homes[value.index()].replace(block).is_some() {
                return Err(invalid("an instruction is in two places").at(instruction.word_offset));
            }
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, block: Block, instruction: &Instruction) -> Result<(), Fault> {
        let operands = &self.function.operands[instruction.operands.range()];
        for (position, &operand) in operands.iter().enumerate() {
            if self.available(operand, block)? != block
                && self.is_block_local(operand)
                && !FunctionData::takes_any_pointer(instruction.op, position)
            {
                self.stray_deref = Some(instruction.word_offset);
            }
        }
        self.validator.instruction(instruction)
    }

    /// Checks phis last, since their operands can come from later blocks.
    fn phis(&self) -> Result<(), Fault> {
        // For each block, the phi that still awaits an operand from it.
        let mut awaited =
            SmallVec::<[Option<Value>; 32]>::from_elem(None, self.function.blocks.len());
        for &block in self.cfg.order() {
            let predecessors = self.cfg.predecessors(block);
            for &phi in self.function.phis(block) {
                let instruction = &self.function.instructions[phi];
                let fault = |complaint| invalid(complaint).at(instruction.word_offset);
                if self.function.incoming(phi).count() != predecessors.len() {
                    return Err(fault("a phi does not have one operand for each predecessor"));
                }
                predecessors.iter().for_each(|from| awaited[from.index()] = Some(phi));
                for (from, value) in self.function.incoming(phi) {
                    if awaited[from.index()].take() != Some(phi) {
                        return Err(fault(
                            "a phi names a block that is not a predecessor, or one twice",
                        ));
                    }
                    self.available(value, from)
                        .map_err(|fault| fault.at(instruction.word_offset))?;
                    let ty = self.function.type_of(self.validator.declarations, value);
                    if ty != instruction.ty || ty == Type::VOID {
                        return Err(fault("a phi has an operand of another type"));
                    }
                }
            }
        }
        Ok(())
    }
}
