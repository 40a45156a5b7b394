//! One stage's block of push constants, which has only the members that its code reads.

use super::{DrawState, Layout, PushConstant, PushConstantRange};
use crate::{Code, Fault, Stage, Stages};
use glspv_linker::ir::*;
use glspv_linker::passes::run;
use smallvec::SmallVec;

pub(super) struct Pushed {
    /// Where the range starts.
    offset: u32,
    variable: Option<Variable>,
    /// In order of first use.
    members: SmallVec<[PushConstant; 12]>,
    /// The instructions that point to the whole block. No pass that renumbers them may come between.
    roots: SmallVec<[Value; 8]>,
}

impl Pushed {
    pub fn at(offset: u32) -> Result<Pushed, Fault> {
        if !offset.is_multiple_of(16) || offset.checked_add(DrawState::SIZE as u32).is_none() {
            let message = format!("the push constants cannot start at byte {offset}");
            return Err(Code::LayoutAlignment
                .error(message)
                .rule("their offset is a multiple of 16"));
        }
        Ok(Pushed { offset, variable: None, members: SmallVec::new(), roots: SmallVec::new() })
    }

    /// Runs a pass that may [load](Self::load) push constants, and then gives the block its type.
    pub fn run(
        &mut self,
        code: &mut Executable,
        name: &str,
        pass: impl FnOnce(&mut Executable, &mut Pushed) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        run(code, name, |code| {
            let before = self.variable;
            pass(code, self)?;
            let Some(variable) = self.variable else { return Ok(()) };
            code.entry.uses.extend(before.is_none().then(|| Use::of_whole(variable)));
            self.declare_block(code, variable);
            Ok(())
        })
    }

    pub fn load(&mut self, builder: &mut Builder<'_>, wanted: PushConstant) -> Value {
        let index = self.members.iter().position(|&member| member == wanted).unwrap_or_else(|| {
            self.members.push(wanted);
            self.members.len() - 1
        });
        let variable = *self.variable.get_or_insert_with(|| {
            let data = VariableData::new(Name::default(), Mode::PushConstant, Type::VOID);
            builder.declarations.variables.push(data)
        });
        let (block, ty) = (builder.variable(variable), Type::numeric(wanted.shape()));
        self.roots.push(block);
        let pointer = builder.declarations.types.pointer(Mode::PushConstant, ty);
        let member = builder.emit(Op::Member(index as u32), pointer, &[block]);
        let bytes = Span { start: self.offset + wanted.offset(), len: wanted.shape().bytes() };
        builder.emit(Op::LoadPushConstant(bytes), ty, &[member])
    }

    /// Earlier members keep their places, so only the start of each chain of derefs changes.
    fn declare_block(&mut self, code: &mut Executable, variable: Variable) {
        let main = code.entry_function();
        let Declarations { names, types, variables, .. } = &mut code.declarations;
        let mut members = SmallVec::<[_; 12]>::from_slice(types.members_of(variables[variable].ty));
        if members.len() == self.members.len() {
            return;
        }
        for new in &self.members[members.len()..] {
            let mut member = Member::new(names.add(new.name()), Type::numeric(new.shape()));
            member.offset = Some(self.offset + new.offset());
            members.push(member);
        }
        variables[variable].ty = types.add_struct(Name::default(), true, &members);
        let pointer = types.pointer(Mode::PushConstant, variables[variable].ty);
        self.roots.iter().for_each(|&root| code.functions[main].instructions[root].ty = pointer);
    }

    /// Lists the members that `stage` reads in `layout`.
    pub fn list(self, stage: Stage, layout: &mut Layout) {
        if self.members.is_empty() {
            return;
        }
        let range = layout.push_constants.get_or_insert_with(|| PushConstantRange {
            offset: self.offset,
            size: DrawState::SIZE as u32,
            stages: Stages::default(),
            members: Vec::new(),
        });
        range.stages |= stage;
        range.members.extend(self.members);
        range.members.sort_unstable();
        range.members.dedup();
    }
}
