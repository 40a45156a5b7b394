//! Turning local arrays that only ever hold constants into initialized variables.
//!
//! Compilers copy a constant array into a local wherever it is indexed at run time. A read before
//! such a store is undefined, so the constants may as well be there from the start.

use crate::diagnostic::Fault;
use crate::ir::*;
use hashbrown::HashMap;

/// What has been stored to one local.
#[derive(Clone)]
enum Contents {
    Nothing,
    Whole(Constant),
    /// Each index with its constant.
    Elements(Vec<(u32, Constant)>),
    Varying,
}

pub(super) fn make_tables(executable: &mut Executable) -> Result<(), Fault> {
    let mut tables = HashMap::new();
    for function in executable.functions.handles() {
        let mut editor = executable.editor(function);
        if editor.function.locals.is_empty() {
            continue;
        }
        let mut variables = Arena::<Local, Option<Variable>>::default();
        for (local, contents) in survey(&editor).iter() {
            let LocalData { name, ty } = editor.function.locals[local];
            variables.push(initializer(editor.declarations, ty, contents).map(|constant| {
                let data = VariableData {
                    initializer: Some(constant),
                    ..VariableData::new(name, Mode::Private, ty)
                };
                *tables.entry(constant).or_insert_with(|| editor.declarations.variables.push(data))
            }));
        }
        if variables.values().iter().any(Option::is_some) {
            let order = Cfg::order_of(editor.function);
            editor.rewrite_blocks(order, |editor, _, body| {
                editor.edit_all(body, |editor, value| follow(editor, value, &variables))
            })?;
        }
    }
    if !tables.is_empty() {
        executable.add_missing_uses();
    }
    Ok(())
}

fn survey(builder: &Builder<'_>) -> Arena<Local, Contents> {
    let function = &*builder.function;
    let mut all = Arena::filled(Contents::Nothing, function.locals.len());
    for block in function.blocks.handles() {
        let is_local = |mode| mode == Mode::Function;
        function.visit_pointer_uses(
            block,
            &builder.declarations.types,
            is_local,
            |user, _, pointer| {
                let (op, operands) = (function.instructions[user].op, function.operands(user));
                let Some(Op::Local(local)) = function.root(pointer).filter(|_| op != Op::Load)
                else {
                    return;
                };
                let stored =
                    operands.get(1).filter(|_| op == Op::Store).and_then(|it| it.as_constant());
                let index = match function.operands(pointer) {
                    &[whole, index] if function.op(whole) == Some(Op::Local(local)) => {
                        builder.known(index)
                    }
                    _ => None,
                };
                let is_whole = function.op(pointer) == Some(Op::Local(local));
                all[local] =
                    match (std::mem::replace(&mut all[local], Contents::Nothing), stored, index) {
                        (Contents::Nothing, Some(new), _) if is_whole => Contents::Whole(new),
                        (Contents::Whole(old), Some(new), _) if old == new => Contents::Whole(new),
                        (Contents::Nothing, Some(new), Some(index)) => {
                            Contents::Elements(vec![(index, new)])
                        }
                        (Contents::Elements(mut elements), Some(new), Some(index)) => {
                            elements.push((index, new));
                            Contents::Elements(elements)
                        }
                        _ => Contents::Varying,
                    };
            },
        );
    }
    all
}

fn initializer(declarations: &mut Declarations, ty: Type, contents: &Contents) -> Option<Constant> {
    let Declarations { types, constants, .. } = declarations;
    if !types.is_data(ty) {
        return None;
    }
    match contents {
        &Contents::Whole(constant) => Some(constant),
        Contents::Elements(elements) => {
            let array = types.as_array(ty).filter(|array| array.sized_by.is_none())?;
            let mut elements = elements.clone();
            elements.sort_unstable();
            elements.dedup();
            let is_complete = elements.iter().map(|element| element.0).eq(0..array.length);
            let parts: Vec<_> = elements.iter().map(|element| element.1).collect();
            (is_complete && parts.iter().all(|&part| constants.recipe(part).is_none()))
                .then(|| constants.add(ty, Literal::Composite(&parts)))
        }
        Contents::Nothing | Contents::Varying => None,
    }
}

fn follow(
    editor: &mut Editor<'_>,
    value: Value,
    tables: &Arena<Local, Option<Variable>>,
) -> Result<Edit, Fault> {
    let op = editor.function.instructions[value].op;
    let deref = if op == Op::Store { editor.function.operands(value)[0] } else { value };
    let Some(Op::Local(local)) = editor.function.root(deref) else { return Ok(Edit::Keep) };
    Ok(match (tables[local], op) {
        (None, _) => Edit::Keep,
        (_, Op::Store) => Edit::Remove,
        (Some(table), Op::Local(_)) => Edit::Replace(editor.variable(table)),
        _ => {
            let (_, pointee) = editor.pointee(value)?;
            editor.function.instructions[value].ty =
                editor.declarations.types.pointer(Mode::Private, pointee);
            Edit::Keep
        }
    })
}
