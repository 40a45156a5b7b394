//! Finding the accesses to some variables, once each moves a scalar, a vector or an opaque value.

use crate::diagnostic::{Code, Fault};
use crate::ir::*;
use crate::passes::{access, nesting, remove_dead_code, shared_initializers};
use smallvec::SmallVec;
use spirv::Scope;

/// A load, store, atomic or interpolation through a deref.
pub(super) struct Access {
    pub op: Op,
    /// The type of its result.
    pub ty: Type,
    pub variable: Variable,
    /// The members and elements that lead from the variable to what is accessed.
    pub links: SmallVec<[Value; 8]>,
    /// The operands after the deref.
    pub rest: SmallVec<[Value; 8]>,
    /// Its own, and those of its chain, which will be gone.
    pub qualifiers: Qualifiers,
}

impl Access {
    /// The instruction `value`, whose first operand is a deref into `variable`.
    pub fn new(builder: &Builder<'_>, value: Value, variable: Variable) -> Access {
        let function = &*builder.function;
        let (Instruction { op, ty, qualifiers, .. }, operands) =
            (function.instructions[value], function.operands(value));
        let mut links: SmallVec<[Value; 8]> = function.chain(operands[0]).collect();
        let of_link = |&link: &Value| access::of_link(builder.declarations, function, link);
        let qualifiers = qualifiers | links.iter().map(of_link).collect();
        links.pop();
        links.reverse();
        Access { op, ty, variable, links, rest: operands[1..].into(), qualifiers }
    }

    /// Emits `op` in its place, on the operands `address` and then `rest`.
    pub fn emit(
        &self,
        builder: &mut Builder<'_>,
        (op, ty): (Op, Type),
        address: &[Value],
        rest: &[Value],
    ) -> Value {
        let operands: SmallVec<[Value; 8]> = address.iter().chain(rest).copied().collect();
        let value = builder.emit(op, ty, &operands);
        builder.function.instructions[value].qualifiers = self.qualifiers;
        value
    }
}

/// Which variables a pass lowers.
pub(super) type Chosen = Arena<Variable, bool>;

/// Chooses among the variables that code points to.
pub(super) fn choose(executable: &Executable, is_wanted: impl Fn(&VariableData) -> bool) -> Chosen {
    let variables = &executable.declarations.variables;
    let mut chosen = Arena::filled(false, variables.len());
    for function in executable.functions.values() {
        for value in function.scheduled() {
            if let Op::Variable(variable) = function.instructions[value].op {
                chosen[variable] = is_wanted(&variables[variable]);
            }
        }
    }
    chosen
}

/// Lets `lower` edit each access to the `chosen` variables, and removes the derefs that this frees.
pub(super) fn rewrite(
    executable: &mut Executable,
    chosen: &Chosen,
    mut lower: impl FnMut(&mut Editor<'_>, &Access) -> Result<Edit, Fault>,
) -> Result<(), Fault> {
    if !chosen.values().contains(&true) {
        return Ok(());
    }
    // An offset can only be worked out from lengths that no longer change.
    executable.fix_specialization();
    split_all(executable, |builder, deref| variable_of(builder.function, deref, chosen).is_some())?;
    for function in executable.functions.handles() {
        let blocks = executable.functions[function].blocks.len();
        executable.editor(function).rewrite(|editor, value| {
            match find(editor, value, chosen)? {
                Some(access) => lower(editor, &access),
                None => Ok(Edit::Keep),
            }
        })?;
        if executable.functions[function].blocks.len() > blocks {
            nesting::finish_constructs(executable.editor(function))?;
        }
    }
    remove_dead_code(executable)
}

fn variable_of(function: &FunctionData, operand: Value, chosen: &Chosen) -> Option<Variable> {
    match function.root(operand)? {
        Op::Variable(variable) if chosen[variable] => Some(variable),
        _ => None,
    }
}

fn find(builder: &Builder<'_>, value: Value, chosen: &Chosen) -> Result<Option<Access>, Fault> {
    let function = &*builder.function;
    let (op, operands) = (function.instructions[value].op, function.operands(value));
    let takes_deref = op.info().operands.kinds().next() == Some(OperandKind::Deref);
    let rest = &operands[takes_deref.into()..];
    if let Some(variable) = rest.iter().find_map(|&operand| variable_of(function, operand, chosen))
    {
        let data = &builder.declarations.variables[variable];
        let (mode, name) = (data.mode.name(), builder.declarations.glsl_declaration(data));
        return Err(Code::Unsupported.error(format!(
            "`{name}`, of mode `{mode}`, cannot be lowered, as a pointer into it is a variable pointer or an argument"
        )));
    }
    let deref = operands.first().filter(|_| takes_deref && !op.is_deref());
    let variable = deref.and_then(|&deref| variable_of(function, deref, chosen));
    Ok(variable.map(|variable| Access::new(builder, value, variable)))
}

/// Splits each load or store of an array, a struct or a matrix through a deref that `is_chosen`.
pub(super) fn split_all(
    executable: &mut Executable,
    is_chosen: impl Fn(&Builder<'_>, Value) -> bool,
) -> Result<(), Fault> {
    executable
        .edit_functions(|editor| editor.rewrite(|editor, value| split(editor, value, &is_chosen)))
}

fn split(
    editor: &mut Editor<'_>,
    value: Value,
    is_chosen: &impl Fn(&Builder<'_>, Value) -> bool,
) -> Result<Edit, Fault> {
    let Instruction { op, ty, qualifiers, .. } = editor.function.instructions[value];
    let (deref, stored) = match (op, editor.function.operands(value)) {
        (Op::Load, &[deref]) => (deref, None),
        (Op::Store, &[deref, stored]) => (deref, Some(stored)),
        _ => return Ok(Edit::Keep),
    };
    let moved = stored.map_or(ty, |stored| editor.type_of(stored));
    if !is_compound(&editor.declarations.types, moved) || !is_chosen(editor, deref) {
        return Ok(Edit::Keep);
    }
    editor.qualifiers = qualifiers;
    match stored {
        Some(stored) => store_parts(editor, deref, stored, &is_compound).map(|()| Edit::Remove),
        None => load_parts(editor, deref, &is_compound).map(Edit::Replace),
    }
}

/// Whether `ty` is a matrix, an array or a struct.
pub(in crate::passes) fn is_compound(types: &Types, ty: Type) -> bool {
    match types.kind(ty) {
        Kind::Numeric(shape, _) => shape.is_matrix(),
        kind => matches!(kind, Kind::Array(_) | Kind::Struct(_)),
    }
}

/// Loads through `deref`, part by part where a type `is_split`.
pub(in crate::passes) fn load_parts(
    builder: &mut Builder<'_>,
    deref: Value,
    is_split: &impl Fn(&Types, Type) -> bool,
) -> Result<Value, Fault> {
    let (_, pointee) = builder.pointee(deref)?;
    let ty = builder.declarations.types.bare(pointee);
    if !is_split(&builder.declarations.types, ty) {
        return builder.load(deref);
    }
    builder.construct_with(ty, ty, |builder, at| {
        let part = builder.step_to(deref, at)?;
        load_parts(builder, part, is_split)
    })
}

/// Stores through `deref`, part by part where a type `is_split`.
pub(in crate::passes) fn store_parts(
    builder: &mut Builder<'_>,
    deref: Value,
    value: Value,
    is_split: &impl Fn(&Types, Type) -> bool,
) -> Result<(), Fault> {
    let ty = builder.type_of(value);
    if !is_split(&builder.declarations.types, ty) {
        return builder.store(deref, value);
    }
    (0..builder.split(ty)?).try_for_each(|at| {
        let (target, part) = (builder.step_to(deref, at)?, builder.part(value, at)?);
        store_parts(builder, target, part, is_split)
    })
}

/// Turns the initializers of the variables of `mode` into stores at the start of the entry point.
pub(super) fn store_initializers(executable: &mut Executable, mode: Mode) -> Result<(), Fault> {
    let (is_named, mut initialized) = (executable.named_variables(), Vec::new());
    for usage in &mut executable.entry.uses {
        let data = &mut executable.declarations.variables[usage.variable];
        // An output's first value is seen even if no code names it.
        if data.mode == mode && (mode == Mode::Output || is_named[usage.variable]) {
            let Some(value) = data.initializer.take() else { continue };
            usage.members = Use::ALL_MEMBERS;
            initialized.push((usage.variable, value));
        }
    }
    if initialized.is_empty() {
        return Ok(());
    }
    let is_shared = executable.entry.stage.properties().has_arrayed_outputs;
    let editor = executable.entry_editor();
    let (blocks, entry) = (editor.function.blocks.handles(), editor.function.entry);
    editor.rewrite_blocks(blocks, |editor, block, body| {
        for &(variable, value) in initialized.iter().filter(|_| block == entry) {
            let deref = editor.variable(variable);
            shared_initializers::fill(editor, deref, value, None)?;
        }
        if block == entry && mode == Mode::Output && is_shared {
            // No invocation may write to them before all have set them.
            let words = [Scope::Workgroup as u32, Scope::Invocation as u32, 0];
            let operands = words.map(|word| editor.u32(word));
            editor.emit(Op::Intrinsic(Intrinsic::ControlBarrier, None), Type::VOID, &operands);
        }
        editor.edit_all(body, |_, _| Ok(Edit::Keep))
    })?;
    nesting::finish_constructs(executable.entry_editor())
}
