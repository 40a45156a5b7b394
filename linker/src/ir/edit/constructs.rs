//! Emitting selections and loops in the middle of a block that an [`Editor`] is laying out.

use crate::diagnostic::Fault;
use crate::ir::{Alu, Block, Editor, Exit, Hint, Literal, Merge, Op, Span, Type, Value};
use smallvec::SmallVec;

impl Editor<'_> {
    /// Runs the code that `arm` emits only if `condition` holds. If `arm` gives a value, so does
    /// this; it is undefined where the condition is false.
    pub fn if_then(
        &mut self,
        condition: Value,
        arm: impl FnOnce(&mut Self) -> Result<Option<Value>, Fault>,
    ) -> Result<Option<Value>, Fault> {
        let (header, merge) = self.start_selection()?;
        let then = self.open_new_block(merge);
        self.function.blocks[header].exit = Exit::If { condition, then, otherwise: merge };
        let result = arm(self)?;
        let end = self.move_to(merge);
        Ok(result.map(|result| {
            let ty = self.type_of(result);
            let undefined = self.constant(ty, Literal::Undefined);
            self.phi(ty, &[(end, result), (header, undefined)])
        }))
    }

    /// Runs the code that `arm` emits for the number that `selector` has, from 0 to `count - 1`. Any
    /// other number runs the last. If each call of `arm` gives a value, this gives the chosen one.
    pub fn switch(
        &mut self,
        selector: Value,
        count: u32,
        mut arm: impl FnMut(&mut Self, u32) -> Result<Option<Value>, Fault>,
    ) -> Result<Option<Value>, Fault> {
        let (header, merge) = self.start_selection()?;
        let (mut cases, mut results) = (Vec::new(), SmallVec::<[_; 8]>::new());
        for number in 0..count {
            cases.push((number.into(), self.open_new_block(merge)));
            let result = arm(self, number)?;
            results.extend(result.map(|result| (self.block(), result)));
        }
        let default = cases.pop().map_or(merge, |last| last.1);
        let cases = self.function.add_cases(cases);
        self.function.blocks[header].exit = Exit::Switch { selector, default, cases };
        self.move_to(merge);
        Ok(results.first().map(|&(_, first)| self.phi(self.type_of(first), &results)))
    }

    /// Runs the code that `body` emits for each `uint` from `start` on, in steps of `step`, below `end`.
    pub fn for_range(
        &mut self,
        [start, end, step]: [Value; 3],
        body: impl FnOnce(&mut Self, Value) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (before, merge) = self.start_construct()?;
        let header = self.open_new_block(merge);
        self.function.blocks[before].exit = Exit::Branch(header);
        let index = self.phi(Type::U32, &[]);
        let condition = self.emit(Op::Alu(Alu::ULessThan), Type::BOOL, &[index, end]);
        let continuing = self.function.add_block(Exit::Branch(header));
        let then = self.open_new_block(continuing);
        let data = &mut self.function.blocks[header];
        data.merge = Merge::Loop { merge, continuing, hint: Hint::None };
        data.exit = Exit::If { condition, then, otherwise: merge };
        body(self, index)?;
        self.move_to(continuing);
        let next = self.emit(Op::Alu(Alu::IAdd), Type::U32, &[index, step]);
        self.function.set_incoming(index, &[(before, start), (continuing, next)]);
        self.move_to(merge);
        Ok(())
    }

    /// Moves the open block's exit to a new block, and gives both.
    fn start_construct(&mut self) -> Result<(Block, Block), Fault> {
        self.growth.spend(4)?;
        if matches!(self.function.blocks[self.block()].merge, Merge::Loop { .. }) {
            let rest = self.split_open_block();
            self.move_to(rest);
        }
        Ok((self.block(), self.split_open_block()))
    }

    fn start_selection(&mut self) -> Result<(Block, Block), Fault> {
        let (header, merge) = self.start_construct()?;
        self.function.blocks[header].merge = Merge::Selection { merge, hint: Hint::None };
        Ok((header, merge))
    }

    fn split_open_block(&mut self) -> Block {
        self.close_block();
        let (block, mut splits) = (self.block(), std::mem::take(&mut self.splits));
        let end = self.function.body(block).len();
        let tail = splits.split(self.function, block, end);
        self.splits = splits;
        tail
    }

    /// Opens a new block that goes on to `next`.
    fn open_new_block(&mut self, next: Block) -> Block {
        let block = self.function.add_block(Exit::Branch(next));
        self.function.blocks[block].word_offset = self.word_offset;
        self.move_to(block);
        block
    }

    /// Opens `block`, and gives the one that was open.
    fn move_to(&mut self, block: Block) -> Block {
        self.close_block();
        let start = self.function.schedule.len();
        std::mem::replace(&mut self.open, (block, start)).0
    }

    fn phi(&mut self, ty: Type, incoming: &[(Block, Value)]) -> Value {
        let phi = self.emit(Op::Phi(Span::default()), ty, &[]);
        self.function.set_incoming(phi, incoming);
        self.splits.current_phis.push(phi);
        phi
    }
}
