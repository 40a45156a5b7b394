//! One stage's block of push constants, which has only the members that its code reads.

use super::{DrawState, Layout, PushConstant, PushConstantRange};
use crate::{Code, Fault, Stages};
use glspv_linker::ir::*;
use smallvec::SmallVec;

pub(super) struct Pushed {
    variable: Variable,
    /// Where the range starts.
    offset: u32,
    /// In order of first use.
    members: SmallVec<[(PushConstant, Member); 6]>,
}

impl Pushed {
    /// Adds the block's variable, which has no members yet.
    pub fn declare(code: &mut Executable, offset: u32) -> Result<Pushed, Fault> {
        if !offset.is_multiple_of(16) || offset.checked_add(DrawState::SIZE as u32).is_none() {
            let message = format!("the push constants cannot start at byte {offset}");
            return Err(Code::LayoutAlignment
                .error(message)
                .rule("their offset is a multiple of 16"));
        }
        let name = code.declarations.names.add("draw");
        let variable = code.add_variable(VariableData::new(name, Mode::PushConstant, Type::U32));
        Ok(Pushed { variable, offset, members: SmallVec::new() })
    }

    pub fn load(
        &mut self,
        builder: &mut Builder<'_>,
        wanted: PushConstant,
    ) -> Result<Value, Fault> {
        let known = self.members.iter().position(|member| member.0 == wanted);
        let index = known.unwrap_or_else(|| self.add_member(builder, wanted));
        let block = builder.variable(self.variable);
        let member = builder.step_to(block, index as u32)?;
        builder.load(member)
    }

    fn add_member(&mut self, builder: &mut Builder<'_>, wanted: PushConstant) -> usize {
        let Declarations { names, types, variables, .. } = &mut *builder.declarations;
        let mut member = Member::new(names.add(wanted.name()), Type::numeric(wanted.shape()));
        member.offset = Some(self.offset + wanted.offset());
        self.members.push((wanted, member));
        let members: SmallVec<[_; 6]> = self.members.iter().map(|member| member.1).collect();
        let block = types.add_struct(Name::default(), true, &members);
        variables[self.variable].ty = block;
        // The earlier members have kept their places, so only the start of each chain changes.
        let pointer = types.pointer(Mode::PushConstant, block);
        let instructions = builder.function.instructions.values_mut().iter_mut();
        instructions
            .filter(|instruction| matches!(instruction.op, Op::Variable(it) if it == self.variable))
            .for_each(|instruction| instruction.ty = pointer);
        members.len() - 1
    }

    /// Lists the members in `layout`, or drops the variable if it has none.
    pub fn finish(self, code: &mut Executable, layout: &mut Layout) {
        if self.members.is_empty() {
            return code.entry.uses.retain(|usage| usage.variable != self.variable);
        }
        let range = layout.push_constants.get_or_insert_with(|| PushConstantRange {
            offset: self.offset,
            size: DrawState::SIZE as u32,
            stages: Stages::default(),
            members: Vec::new(),
        });
        range.stages |= code.entry.stage;
        range.members.extend(self.members.iter().map(|member| member.0));
        range.members.sort_unstable();
        range.members.dedup();
    }
}
