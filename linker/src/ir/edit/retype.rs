//! Changing the mode or type of variables, and of the derefs that lead into them.

use crate::diagnostic::{Code, Fault};
use crate::ir::*;

impl Executable {
    /// Lets `change` edit each variable that the entry point uses, and gives derefs the types that
    /// follow. The parts of a type that code loads or stores whole must stay as they are.
    pub fn retype_variables(
        &mut self,
        mut change: impl FnMut(&mut Types, Variable, &mut VariableData),
    ) -> Result<(), Fault> {
        let Declarations { types, variables, .. } = &mut self.declarations;
        let mut is_changed = false;
        for usage in &self.entry.uses {
            let data = &mut variables[usage.variable];
            let before = (data.mode, data.ty);
            change(types, usage.variable, data);
            is_changed |= before != (data.mode, data.ty);
        }
        if !is_changed {
            return Ok(());
        }
        self.edit_functions(|editor| editor.rewrite(follow_variable))
    }
}

fn follow_variable(editor: &mut Editor<'_>, value: Value) -> Result<Edit, Fault> {
    let op = editor.function.instructions[value].op;
    let (mode, pointee) = match op {
        Op::Variable(variable) => {
            let data = &editor.declarations.variables[variable];
            (data.mode, data.ty)
        }
        Op::Member(_) | Op::Element => {
            let (mode, whole) = editor.pointee(editor.function.operands(value)[0])?;
            let types = &editor.declarations.types;
            let part = if let Op::Member(index) = op {
                types.child(whole, index)
            } else {
                types.element(whole)
            };
            (mode, part.unwrap_or(whole))
        }
        _ => return follow_deref(editor, value).map(|()| Edit::Keep),
    };
    editor.function.instructions[value].ty = editor.declarations.types.pointer(mode, pointee);
    Ok(Edit::Keep)
}

/// Checks that an instruction still suits the derefs that it takes.
fn follow_deref(builder: &mut Builder<'_>, user: Value) -> Result<(), Fault> {
    let Instruction { op, ty, .. } = builder.function.instructions[user];
    let pointer = builder.function.operands(user).first().map(|&first| builder.type_of(first));
    let Some((mode, pointee)) =
        pointer.and_then(|pointer| builder.declarations.types.pointee(pointer))
    else {
        return Ok(());
    };
    let suits = match op {
        Op::Load | Op::LoadPushConstant(_) => {
            if mode != Mode::PushConstant {
                builder.function.instructions[user].op = Op::Load;
            }
            builder.declarations.types.bare(pointee) == ty
        }
        Op::Cast | Op::PointerElement { .. } => pointer == Some(ty),
        _ => true,
    };
    if suits {
        return Ok(());
    }
    Err(Code::Unsupported.error("a variable that has to be rewritten is loaded whole, or reached through a variable pointer"))
}

impl Types {
    /// `ty` with `change` applied to each member of the struct that it is or holds arrays of.
    pub fn map_members(
        &mut self,
        ty: Type,
        mut change: impl FnMut(&mut Types, &mut Member),
    ) -> Type {
        let old = self.without_arrays(ty).0;
        let Some(structure) = self.as_struct(old) else { return ty };
        let mut members = self.members(structure).to_vec();
        members.iter_mut().for_each(|member| change(self, member));
        if members == self.members(structure) {
            return ty;
        }
        let mut changed = self.add_struct(structure.name, structure.is_block, &members);
        // If only the layout has changed, values and initializers of the old struct still fit.
        let bare = self.bare(old);
        let keeps_values = members.iter().enumerate().all(|(index, member)| {
            let Member { name, ty, .. } = self.members_of(bare)[index];
            (name, ty) == (member.name, self.bare(member.ty))
        });
        match (keeps_values, self.facts(changed).contains.has_layout()) {
            (true, true) => self.set_bare(changed, bare),
            (true, false) if bare != old => changed = bare,
            _ => {}
        }
        self.with_innermost(ty, changed)
    }
}
