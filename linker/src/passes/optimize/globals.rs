//! Moving global variables that only one invocation sees into locals, where they can become values.

use crate::Stage;
use crate::diagnostic::Fault;
use crate::ir::*;
use hashbrown::HashMap;

/// A whole variable, or one member of a block of built-ins.
type Home = (Variable, Option<u32>);

/// How the code accesses one home.
#[derive(Clone, Copy, Default)]
struct Accesses {
    count: u32,
    is_loaded: bool,
    is_stored: bool,
    /// Whether an index is not constant, so that a local would stay in memory too.
    is_indexed: bool,
}

/// Moves each private variable into a local, and likewise each of the outputs `unread`, which are
/// sorted. An output that is accessed more than once gets a local that is copied out at the end.
pub(super) fn move_to_locals(
    executable: &mut Executable,
    unread: &[Variable],
) -> Result<(), Fault> {
    if executable.functions.len() > 1 {
        return Ok(());
    }
    let stage = executable.entry.stage;
    let is_dropped = |variable, data: &VariableData| {
        data.mode == Mode::Private || unread.binary_search(&variable).is_ok()
    };
    let variables = &executable.declarations.variables;
    let drops_any = executable
        .entry
        .uses
        .iter()
        .any(|usage| is_dropped(usage.variable, &variables[usage.variable]));
    let mut editor = executable.entry_editor();
    // A control stage shares its outputs, and a geometry stage hands them on with each vertex.
    let last = only_return(editor.function)
        .filter(|_| !matches!(stage, Stage::TessControl | Stage::Geometry));

    let (homes, mut staying) = survey(&editor, drops_any);
    let has_room =
        has_room_for_phis(editor.function, homes.iter().filter(|home| home.1.is_loaded).count());
    for &((variable, _), accesses) in &homes {
        let data = &editor.declarations.variables[variable];
        let types = &editor.declarations.types;
        // As values, numbers of 8 or 16 bits need capabilities that an output of them does not.
        let is_small =
            data.mode == Mode::Output && types.facts(data.ty).contains.intersects(Contains::SMALL);
        let becomes_values = accesses.is_loaded || !is_dropped(variable, data);
        if data.qualifiers.contains(Qualifiers::VOLATILE)
            || becomes_values && (is_small || !has_room || !types.is_data(data.ty))
        {
            staying.push(variable);
        }
    }
    staying.sort_unstable();
    let (mut locals, mut copied_out, mut initialized) = (HashMap::new(), Vec::new(), Vec::new());
    for ((variable, member), accesses) in homes {
        if staying.binary_search(&variable).is_ok() {
            continue;
        }
        let data = editor.declarations.variables[variable];
        let types = &mut editor.declarations.types;
        let ty = member.map_or(data.ty, |member| types.members_of(data.ty)[member as usize].ty);
        if !is_dropped(variable, &data) {
            let is_worth_it = accesses.count > 1 && accesses.is_stored && !accesses.is_indexed;
            if !is_worth_it || last.is_none() || ty.shape().is_none() || data.initializer.is_some()
            {
                continue;
            }
            copied_out.push((variable, member));
        }
        let ty = types.bare(ty);
        let local = editor.function.locals.push(LocalData { name: data.name, ty });
        initialized.extend(data.initializer.map(|value| (local, value)));
        locals.insert((variable, member), local);
    }
    if !locals.is_empty() {
        let order = Cfg::order_of(editor.function);
        editor.rewrite_blocks(order, |editor, block, body| {
            if block == editor.function.entry {
                initialized
                    .iter()
                    .for_each(|&(local, value)| editor.store_local(local, value.into()));
            }
            editor.edit_all(body, |editor, value| {
                follow(editor, value, &locals).map(|()| Edit::Keep)
            })?;
            copied_out.iter().filter(|_| Some(block) == last).try_for_each(|home| {
                let (value, whole) = (editor.load_local(locals[home]), editor.variable(home.0));
                let target = home.1.map_or(Ok(whole), |member| editor.step_to(whole, member))?;
                editor.store(target, value)
            })
        })?;
    }
    let variables = &executable.declarations.variables;
    executable.entry.uses.retain(|usage| {
        !is_dropped(usage.variable, &variables[usage.variable])
            || staying.binary_search(&usage.variable).is_ok()
    });
    Ok(())
}

/// Whether `count` more variables could each have a phi at the widest join, without that
/// outgrowing the function.
fn has_room_for_phis(function: &FunctionData, count: usize) -> bool {
    let room = 4 * function.instructions.len() + 1024;
    count * function.blocks.len() <= room || {
        let mut arrivals = Arena::<Block, usize>::filled(0, function.blocks.len());
        function
            .blocks
            .handles()
            .flat_map(|block| function.successors(block))
            .for_each(|to| arrivals[to] += 1);
        arrivals.values().iter().all(|edges| edges * count <= room)
    }
}

fn only_return(function: &FunctionData) -> Option<Block> {
    let mut returns =
        function.blocks.iter().filter(|(_, data)| matches!(data.exit, Exit::Return(_)));
    returns.next().filter(|_| returns.next().is_none()).map(|(block, _)| block)
}

fn is_built_in_block(declarations: &Declarations, variable: Variable) -> bool {
    let types = &declarations.types;
    let first = types.members_of(declarations.variables[variable].ty).first();
    first.is_some_and(|member| types.placement(member).built_in.is_some())
}

/// The accesses to each private variable and output, and those whose pointers go elsewhere.
fn survey(builder: &Builder<'_>, drops_any: bool) -> (Vec<(Home, Accesses)>, Vec<Variable>) {
    let (function, declarations) = (&*builder.function, &*builder.declarations);
    let (mut found, mut escaped) = (Vec::with_capacity(16), Vec::new());
    let is_candidate = |mode| matches!(mode, Mode::Private | Mode::Output);
    for block in function.blocks.handles() {
        function.visit_pointer_uses(
            block,
            &declarations.types,
            is_candidate,
            |user, position, pointer| {
                let Some(Op::Variable(variable)) = function.root(pointer) else { return };
                let (mut member, mut is_indexed) = (None, false);
                for link in function.chain(pointer) {
                    match function.instructions[link].op {
                        Op::Member(index) => member = Some(index),
                        Op::Element => {
                            is_indexed |= builder.known(function.operands(link)[1]).is_none()
                        }
                        _ => {}
                    }
                }
                let (op, has_members) =
                    (function.instructions[user].op, is_built_in_block(declarations, variable));
                let member = member.filter(|_| has_members);
                if position > 0
                    || !matches!(op, Op::Load | Op::Store)
                    || has_members && member.is_none()
                {
                    escaped.push(variable);
                }
                found.push((
                    (variable, member),
                    Accesses {
                        count: 1,
                        is_loaded: matches!(op, Op::Load),
                        is_stored: matches!(op, Op::Store),
                        is_indexed,
                    },
                ));
            },
        );
    }
    // Code can name a variable that it never accesses, and lowered code accesses it without a deref.
    for instruction in function.instructions.values().iter().take_while(|_| drops_any) {
        match (instruction.op, instruction.op.variable()) {
            (Op::Variable(variable), _)
                if is_candidate(declarations.variables[variable].mode)
                    && !is_built_in_block(declarations, variable) =>
            {
                found.push(((variable, None), Accesses::default()));
            }
            (op, Some(variable)) if !op.is_deref() => escaped.push(variable),
            _ => {}
        }
    }
    found.sort_unstable_by_key(|access| access.0);
    found.dedup_by(|(home, more), (first, sum)| {
        if home == first {
            sum.count += more.count;
            sum.is_loaded |= more.is_loaded;
            sum.is_stored |= more.is_stored;
            sum.is_indexed |= more.is_indexed;
        }
        home == first
    });
    (found, escaped)
}

/// Points a deref at the local that has taken its variable's place.
fn follow(
    editor: &mut Editor<'_>,
    deref: Value,
    locals: &HashMap<Home, Local>,
) -> Result<(), Fault> {
    let Instruction { op, ty, .. } = editor.function.instructions[deref];
    let Some((Mode::Private | Mode::Output, pointee)) = editor.declarations.types.pointee(ty)
    else {
        return Ok(());
    };
    let parent = editor.function.operands(deref).first().copied();
    let home = match (op, parent.and_then(|parent| editor.function.op(parent))) {
        (Op::Variable(variable), _) => Some((variable, None)),
        (Op::Member(member), Some(Op::Variable(variable))) => Some((variable, Some(member))),
        _ => None,
    };
    if let Some(&local) = home.and_then(|home| locals.get(&home)) {
        let instruction = &mut editor.function.instructions[deref];
        (instruction.op, instruction.operands) = (Op::Local(local), Span::default());
    } else if !matches!(editor.function.root(deref), Some(Op::Local(_))) {
        return Ok(());
    }
    let types = &mut editor.declarations.types;
    let bare = types.bare(pointee);
    editor.function.instructions[deref].ty = types.pointer(Mode::Function, bare);
    Ok(())
}
