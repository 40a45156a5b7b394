//! Demoting an invocation to a helper, in core GL, which can only discard it.
//!
//! A demoted invocation runs on, so that its neighbours still get derivatives. So a flag holds its
//! stores back, and it is discarded at the end. Only an atomic on which a loop depends ends it
//! sooner: without that result, the loop might never end.

use crate::diagnostic::Fault;
use crate::ir::*;
use hashbrown::HashMap;

const DEMOTE: Op = Op::Intrinsic(Intrinsic::DemoteToHelperInvocation, None);
const IS_HELPER: Op = Op::Intrinsic(Intrinsic::IsHelperInvocationEXT, None);

pub(super) fn remove(executable: &mut Executable) -> Result<(), Fault> {
    if !executable.has_instruction(|instruction| matches!(instruction.op, DEMOTE | IS_HELPER)) {
        return Ok(());
    }
    executable.run(&[super::INLINE])?;
    let asks = executable.has_instruction(|instruction| instruction.op == IS_HELPER);
    let helper = asks.then(|| {
        executable.system_value(BuiltIn::HelperInvocation, "gl_HelperInvocation", Type::BOOL)
    });
    let mut editor = executable.entry_editor();
    let may_follow = after_demotes(editor.function);
    let needs_helpers = editor.function.scheduled().any(|value| {
        let effects = editor.function.instructions[value].op.info().effects;
        may_follow.values[value] && (effects.needs_derivatives || effects.needs_subgroup)
    });
    let steers_loop = needs_helpers.then(|| loop_inputs(&editor)).transpose()?;
    let flag = needs_helpers.then(|| editor.new_local(Type::BOOL));
    let (blocks, entry) = (editor.function.blocks.handles(), editor.function.entry);
    editor.rewrite_blocks(blocks, |editor, block, body| {
        if let Some(flag) = flag.filter(|_| block == entry) {
            let no = editor.bool(false);
            editor.store_local(flag, no);
        }
        editor.edit_all(body, |editor, value| {
            let steers = steers_loop.as_ref().is_some_and(|steers| steers[value]);
            let flag_here = flag.filter(|_| may_follow.values[value] && steers);
            if let Some(flag) = flag_here.filter(|_| writes_memory(editor, value)) {
                let is_demoted = editor.load_local(flag);
                editor.if_then(is_demoted, |editor| {
                    editor.emit(Op::Discard, Type::VOID, &[]);
                    Ok(None)
                })?;
                return Ok(Edit::Keep);
            }
            edit(editor, value, helper, flag, may_follow.values[value])
        })?;
        let returns = matches!(editor.function.blocks[editor.block()].exit, Exit::Return(_));
        if let Some(flag) = flag.filter(|_| returns && may_follow.exits[block]) {
            let is_demoted = editor.load_local(flag);
            editor.if_then(is_demoted, |editor| {
                let arm = editor.block();
                editor.function.blocks[arm].exit = Exit::Discard;
                Ok(None)
            })?;
        }
        Ok(())
    })?;
    super::nesting::finish_constructs(executable.entry_editor())
}

/// Without a `flag`, nothing needs a helper, so a demote is a discard.
fn edit(
    editor: &mut Editor<'_>,
    value: Value,
    helper: Option<Variable>,
    flag: Option<Local>,
    may_be_demoted: bool,
) -> Result<Edit, Fault> {
    let op = editor.function.instructions[value].op;
    if op == DEMOTE {
        match flag {
            Some(flag) => {
                let yes = editor.bool(true);
                editor.store_local(flag, yes);
            }
            None => _ = editor.emit(Op::Discard, Type::VOID, &[]),
        }
        return Ok(Edit::Remove);
    }
    let flag = flag.filter(|_| may_be_demoted);
    let started_as_helper = match (op, helper) {
        (IS_HELPER, Some(helper)) => {
            let deref = editor.variable(helper);
            Some(editor.load(deref)?)
                .filter(|&loaded| editor.type_of(loaded) == Type::BOOL)
                .ok_or_else(|| invalid("`HelperInvocation` is not a `bool`"))?
        }
        (Op::Load, _) if flag.is_some() && loads_helper_built_in(editor, value) => {
            editor.duplicate(value)
        }
        _ => {
            let Some(flag) = flag.filter(|_| writes_memory(editor, value)) else {
                return Ok(Edit::Keep);
            };
            let is_demoted = editor.load_local(flag);
            let is_alive = editor.emit(Op::Alu(Alu::LogicalNot), Type::BOOL, &[is_demoted]);
            let result = editor.if_then(is_alive, |editor| {
                Ok(Some(editor.duplicate(value)).filter(|&copy| editor.type_of(copy) != Type::VOID))
            })?;
            return Ok(result.map_or(Edit::Remove, Edit::Replace));
        }
    };
    Ok(Edit::Replace(flag.map_or(started_as_helper, |flag| {
        let is_demoted = editor.load_local(flag);
        editor.emit(Op::Alu(Alu::LogicalOr), Type::BOOL, &[started_as_helper, is_demoted])
    })))
}

fn loads_helper_built_in(builder: &Builder<'_>, load: Value) -> bool {
    let variable = builder.function.op(builder.function.operands(load)[0]).and_then(Op::variable);
    let built_in =
        variable.and_then(|variable| builder.declarations.variables[variable].placement.built_in);
    built_in == Some(BuiltIn::HelperInvocation) && builder.type_of(load) == Type::BOOL
}

/// Whether `value` writes to memory that outlives a discarded fragment.
fn writes_memory(builder: &Builder<'_>, value: Value) -> bool {
    match builder.function.instructions[value].op.info().effects.writes {
        Memory::POINTEE => {
            let pointee = builder.pointee(builder.function.operands(value)[0]);
            matches!(pointee, Ok((Mode::StorageBlock | Mode::AtomicCounter, _)))
        }
        writes => matches!(writes, Memory::BUFFERS | Memory::IMAGES),
    }
}

/// The instructions whose results can reach a branch in a loop, directly or through variables.
fn loop_inputs(builder: &Builder<'_>) -> Result<Arena<Value, bool>, Fault> {
    let function = &*builder.function;
    let cfg = Cfg::new(function);
    let structure = Structure::new(function, &cfg)?;
    let mut stores: HashMap<Op, Vec<Value>> = HashMap::new();
    for value in function.scheduled().filter(|&value| function.op(value) == Some(Op::Store)) {
        let root = function.root(function.operands(value)[0]);
        if let Some(root) = root.filter(|_| !writes_memory(builder, value)) {
            stores.entry(root).or_default().push(value);
        }
    }
    let in_loops =
        cfg.order().iter().filter(|&&block| structure.nest(block).innermost_loop.is_some());
    let condition = |&block: &Block| { function.blocks[block].exit }.operand().copied();
    let mut pending: Vec<_> = in_loops.filter_map(condition).collect();
    let mut reaches = Arena::filled(false, function.instructions.len());
    while let Some(value) = pending.pop() {
        let Some(op) = function.op(value) else { continue };
        if std::mem::replace(&mut reaches[value], true) {
            continue;
        }
        pending.extend(function.operands(value));
        pending.extend(stores.remove(&op).unwrap_or_default());
    }
    Ok(reaches)
}

/// SPIR-V 1.6 makes `HelperInvocation` volatile, since a demote changes it. Without a demote it
/// cannot change, and Mesa's GL crashes on a volatile read of it.
pub(super) fn steady_helper_built_in(executable: &mut Executable) -> Result<(), Fault> {
    let is_helper =
        |data: &VariableData| data.placement.built_in == Some(BuiltIn::HelperInvocation);
    if !executable.declarations.variables.values().iter().any(is_helper)
        || executable.has_instruction(|instruction| instruction.op == DEMOTE)
    {
        return Ok(());
    }
    let editor = &mut executable.entry_editor();
    for variable in editor.declarations.variables.handles() {
        let data = &mut editor.declarations.variables[variable];
        if is_helper(data) {
            data.qualifiers.remove(Qualifiers::VOLATILE);
        }
    }
    let is_read = |&value: &Value| {
        editor.function.op(value) == Some(Op::Load) && loads_helper_built_in(editor, value)
    };
    for load in editor.function.scheduled().filter(is_read).collect::<Vec<_>>() {
        editor.function.instructions[load].qualifiers.remove(Qualifiers::VOLATILE);
    }
    Ok(())
}

/// The instructions and exits that can run after a demote.
struct AfterDemotes {
    values: Arena<Value, bool>,
    exits: Arena<Block, bool>,
}

fn after_demotes(function: &FunctionData) -> AfterDemotes {
    let mut values = Arena::filled(false, function.instructions.len());
    let mut exits = Arena::filled(false, function.blocks.len());
    let mut is_entered: Arena<Block, bool> = exits.clone();
    let first_demote =
        |block| function.body(block).iter().position(|&value| function.op(value) == Some(DEMOTE));
    let mut pending: Vec<_> = function
        .blocks
        .handles()
        .filter_map(|block| Some((block, first_demote(block)? + 1)))
        .collect();
    while let Some((block, start)) = pending.pop() {
        function.body(block)[start..].iter().for_each(|&value| values[value] = true);
        exits[block] = true;
        let new = function
            .successors(block)
            .filter(|&next| !std::mem::replace(&mut is_entered[next], true));
        pending.extend(new.map(|next| (next, 0)));
    }
    AfterDemotes { values, exits }
}
