//! `VertexIndex` and `InstanceIndex`, with the values that they have in Vulkan.

use super::add_variable;
use crate::Stage;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::*;
use std::collections::BTreeMap;

pub(super) fn to_gl(executable: &mut Executable) -> Result<(), Fault> {
    if executable.entry.stage != Stage::Vertex {
        return Ok(());
    }
    split_input_blocks(executable)?;
    let variables = &executable.declarations.variables;
    let find = |wanted| {
        executable
            .entry
            .uses
            .iter()
            .find(|usage| variables[usage.variable].placement.built_in == Some(wanted))
    };
    let declared_base = find(BuiltIn::BaseInstance).map(|usage| usage.variable);
    if find(BuiltIn::InstanceIndex).is_some_and(Use::is_active) {
        let base = declared_base.unwrap_or_else(|| {
            let name = executable.declarations.names.add("gl_BaseInstance");
            add_variable(
                &mut executable.declarations,
                &mut executable.entry.uses,
                system_value(name, Type::I32, BuiltIn::BaseInstance),
            )
        });
        executable.capabilities.push(Capability::DrawParameters);
        add_base_instance(executable.entry_editor(), base)?;
    }
    for data in executable.declarations.variables.values_mut() {
        // GL's `VertexId` already counts from the first vertex or the base vertex.
        data.placement.built_in = data.placement.built_in.map(|built_in| match built_in {
            BuiltIn::VertexIndex => BuiltIn::VertexId,
            BuiltIn::InstanceIndex => BuiltIn::InstanceId,
            other => other,
        });
    }
    Ok(())
}

fn system_value(name: Name, ty: Type, built_in: BuiltIn) -> VariableData {
    let placement = Placement { built_in: Some(built_in), ..Placement::default() };
    VariableData { placement, ..VariableData::new(name, Mode::SystemValue, ty) }
}

/// Makes a variable of each built-in that is read from a block of vertex inputs, which GL does not have.
fn split_input_blocks(executable: &mut Executable) -> Result<(), Fault> {
    let Executable { declarations, entry, .. } = executable;
    let is_split = |declarations: &Declarations, variable: Variable| {
        let (data, types) = (&declarations.variables[variable], &declarations.types);
        let members = types.members_of(data.ty);
        data.mode == Mode::Input
            && !members.is_empty()
            && members.iter().all(|member| types.placement(member).built_in.is_some())
    };
    let blocks: Vec<Variable> = entry
        .uses
        .iter()
        .map(|usage| usage.variable)
        .filter(|&v| is_split(declarations, v))
        .collect();
    if blocks.is_empty() {
        return Ok(());
    }
    entry.uses.retain(|usage| blocks.binary_search(&usage.variable).is_err());
    let (mut uses, mut made) = (Vec::new(), BTreeMap::new());
    executable.entry_editor().rewrite(|editor, value| {
        let (Some(Op::Member(index)), Some(Op::Variable(block))) =
            (editor.function.op(value), editor.function.root(value))
        else {
            return Ok(Edit::Keep);
        };
        let types = &editor.declarations.types;
        let member =
            types.members_of(editor.declarations.variables[block].ty).get(index as usize).copied();
        let scalar = member.filter(|member| {
            member.ty.as_scalar().is_some() && blocks.binary_search(&block).is_ok()
        });
        let Some((member, built_in)) =
            scalar.and_then(|member| Some((member, types.placement(&member).built_in?)))
        else {
            return Ok(Edit::Keep);
        };
        let data = system_value(member.name, member.ty, built_in);
        let variable = *made
            .entry((block, index))
            .or_insert_with(|| add_variable(editor.declarations, &mut uses, data));
        Ok(Edit::Replace(editor.variable(variable)))
    })?;
    executable.entry.uses.append(&mut uses);
    Ok(())
}

/// GL's `InstanceId` starts at 0 in every draw.
fn add_base_instance(editor: Editor<'_>, base: Variable) -> Result<(), Fault> {
    editor.rewrite(|editor, value| {
        let (Some(Op::Load), &[deref]) =
            (editor.function.op(value), editor.function.operands(value))
        else {
            return Ok(Edit::Keep);
        };
        let Some(Op::Variable(variable)) = editor.function.op(deref) else { return Ok(Edit::Keep) };
        if editor.declarations.variables[variable].placement.built_in
            != Some(BuiltIn::InstanceIndex)
        {
            return Ok(Edit::Keep);
        }
        let base = editor.variable(base);
        let (instance, base) = (editor.load(deref)?, editor.load(base)?);
        let types = [editor.type_of(instance), editor.type_of(base)];
        if !Alu::IAdd.accepts(&editor.declarations.types, types[0], &types) {
            return Err(crate::Code::BuiltIn
                .error("`InstanceIndex` or `BaseInstance` is not a 32-bit integer"));
        }
        Ok(Edit::Replace(editor.emit(Op::Alu(Alu::IAdd), types[0], &[instance, base])))
    })
}
