//! How a stage's code accesses each of its inputs and outputs.

use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::varyings::vertices;
use smallvec::SmallVec;

/// A store of one vertex's whole value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Write {
    /// Two stores with the same number are in one block, with no barrier or vertex between them.
    stretch: u32,
    /// Its index, if the output has an element for each vertex.
    vertex: Option<Value>,
    pub value: Value,
}

#[derive(Clone, Default)]
pub(super) struct Accesses {
    /// Whether anything but a store looks at it.
    pub is_loaded: bool,
    /// Whether a pointer to it is used other than to load, store or interpolate.
    pub escapes: bool,
    /// Whether any access is other than a plain load or store of one vertex's whole value.
    pub is_irregular: bool,
    pub writes: SmallVec<[Write; 1]>,
}

pub(super) fn survey(stage: &Executable, mode: Mode) -> Arena<Variable, Accesses> {
    let (declarations, function) = (&stage.declarations, &stage.functions[stage.entry_function()]);
    let (mut all, mut stretch) =
        (Arena::<Variable, _>::filled(Accesses::default(), declarations.variables.len()), 0);
    for block in function.blocks.handles() {
        let (mut rest, is_wanted) = (function.body(block), |it| it == mode);
        stretch += 1;
        function.visit_pointer_uses(
            block,
            &declarations.types,
            is_wanted,
            |user, position, pointer| {
                while let Some((&passed, after)) =
                    rest.split_first().filter(|first| *first.0 != user)
                {
                    stretch += u32::from(matches!(function.op(passed), Some(Op::Intrinsic(..))));
                    rest = after;
                }
                let Some(Op::Variable(variable)) = function.root(pointer) else { return };
                let Instruction { op, qualifiers, .. } = function.instructions[user];
                let (data, operands) = (&declarations.variables[variable], function.operands(user));
                let (accesses, vertex) =
                    (&mut all[variable], function.operands(pointer).get(1).copied());
                let depth = function.chain(pointer).count() - 1;
                let is_plain = position == 0 && matches!(op, Op::Load | Op::Store);
                accesses.is_loaded |= !is_plain || op != Op::Store;
                accesses.escapes |= !is_plain && !matches!(op, Op::Interpolate(_));
                accesses.is_irregular |= !is_plain
                    || depth != usize::from(vertices(stage, data).is_some())
                    || (qualifiers | data.qualifiers)
                        .intersects(Qualifiers::VOLATILE | Qualifiers::SAMPLE)
                    || data.initializer.is_some();
                accesses.writes.extend((is_plain && op == Op::Store).then(|| Write {
                    stretch,
                    vertex,
                    value: operands[1],
                }));
            },
        );
    }
    all
}

/// Lets `replace` stand in for each access to one of `variables`, which are sorted and have only
/// regular ones. It gets the variable's entry, the index of the vertex, and the value to store, and
/// for a load gives the result.
pub(super) fn replace_all<T>(
    stage: &mut Executable,
    variables: &[(Variable, T)],
    mut replace: impl FnMut(
        &mut Editor<'_>,
        &T,
        Option<Value>,
        Option<Value>,
    ) -> Result<Option<Value>, Fault>,
) -> Result<(), Fault> {
    stage.entry_editor().rewrite(|editor, value| {
        let (op, operands) = (editor.function.instructions[value].op, editor.operands_of(value));
        let deref = if matches!(op, Op::Load | Op::Store) { operands[0] } else { value };
        let variable = editor.function.root(deref).and_then(Op::variable);
        let Some(Ok(at)) =
            variable.map(|variable| variables.binary_search_by_key(&variable, |entry| entry.0))
        else {
            return Ok(Edit::Keep);
        };
        if op.is_deref() {
            return Ok(Edit::Remove);
        }
        let vertex = editor.function.operands(deref).get(1).copied();
        Ok(replace(editor, &variables[at].1, vertex, operands.get(1).copied())?
            .map_or(Edit::Remove, Edit::Replace))
    })
}
