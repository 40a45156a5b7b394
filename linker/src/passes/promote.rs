//! Promoting locals to SSA values.

use super::derefs;
use super::lists::Lists;
use super::phi_placement::{Accesses, PhiPlacement};
use crate::diagnostic::{Code, Fault};
use crate::ir::*;
use smallvec::SmallVec;

/// A local that is written in parts stays in memory above this size, as each write copies it.
const LARGEST_SPLIT: u32 = 256;

/// What is known of one local.
#[derive(Clone, Default)]
struct Candidate {
    stays: bool,
    accesses: Accesses,
    /// The last block seen to store the whole local. A later load in that block needs no phi.
    overwritten_in: Option<Block>,
}

type Candidates = Arena<Local, Candidate>;

pub(super) fn promote(executable: &mut Executable) -> Result<(), Fault> {
    executable.functions.handles().try_for_each(|function| {
        let data = &executable.functions[function];
        match data.locals.is_empty() {
            true => Ok(()),
            false => promote_in(executable, function, &Cfg::new(data)).map(drop),
        }
    })
}

/// Says whether any local of `function`, whose graph is `cfg`, could go.
pub(super) fn promote_in(
    executable: &mut Executable,
    function: Function,
    cfg: &Cfg,
) -> Result<bool, Fault> {
    let mut editor = executable.editor(function);
    let mut candidates = survey(&editor, cfg);
    let phis = place_phis(&mut editor, cfg, &mut candidates)?;
    if candidates.values().iter().all(|candidate| candidate.stays) {
        return Ok(false);
    }
    let types = &editor.declarations.types;
    let holds_handles =
        editor.function.locals.values().iter().any(|local| !types.is_data(local.ty));
    rename(editor, cfg, candidates, &phis)?;
    // A pointer or texture that was in a local is now used where that was loaded.
    if holds_handles {
        derefs::localize(executable.editor(function))?;
    }
    Ok(true)
}

fn rename(
    editor: Editor<'_>,
    cfg: &Cfg,
    candidates: Candidates,
    phis: &Lists<Block, (Local, Value)>,
) -> Result<(), Fault> {
    let undo = Vec::with_capacity(2 * candidates.len());
    let mut renamer = Renamer { current: Arena::filled(None, candidates.len()), candidates, undo };
    // The blocks that dominate the present one, each with the length of `undo` before it.
    let mut scopes: Vec<(Block, usize)> = Vec::with_capacity(cfg.order().len());
    // For each block: the successors that have phis, and its place among their predecessors.
    let joins = cfg.order().iter().filter(|&&block| !phis.of(block).is_empty());
    let edges = joins.flat_map(|&join| {
        (0_u32..).zip(cfg.predecessors(join)).map(move |(position, &from)| (from, (join, position)))
    });
    let edges = Lists::new(editor.function.blocks.len(), edges.collect());
    editor.rewrite_blocks(cfg.dominator_order(), |editor, block, body| {
        while let Some((_, kept)) = scopes.pop_if(|scope| !cfg.dominates(scope.0, block)) {
            renamer
                .undo
                .drain(kept..)
                .rev()
                .for_each(|(local, value)| renamer.current[local] = value);
        }
        scopes.push((block, renamer.undo.len()));
        for &(local, phi) in phis.of(block) {
            editor.function.schedule.push(phi);
            renamer.write(local, phi);
        }
        editor.edit_all(body, |editor, value| renamer.rename(editor, value))?;
        for &(target, position) in edges.of(block) {
            for &(local, phi) in phis.of(target) {
                let value = renamer.read(editor, local);
                editor.set_operand(phi, position as usize, value);
            }
        }
        Ok(())
    })
}

fn local_of(function: &FunctionData, deref: Value) -> Option<Local> {
    if let Op::Local(local) = function.root(deref)? { Some(local) } else { None }
}

fn survey(editor: &Editor<'_>, cfg: &Cfg) -> Candidates {
    let (function, types) = (&*editor.function, &editor.declarations.types);
    let mut candidates: Candidates =
        function.locals.handles().map(|_| Candidate::default()).collect::<Vec<_>>().into();
    for &block in cfg.order() {
        let is_local = |mode| mode == Mode::Function;
        function.visit_pointer_uses(block, types, is_local, |user, position, deref| {
            let Some(local) = local_of(function, deref) else { return };
            let (op, candidate) = (function.instructions[user].op, &mut candidates[local]);
            let is_whole = matches!(function.op(deref), Some(Op::Local(_)));
            let is_access = position == 0 && matches!(op, Op::Load | Op::Store);
            candidate.stays |= !is_access || !is_whole && !has_known_place(editor, deref);
            if matches!(op, Op::Store) && is_whole {
                candidate.overwritten_in = Some(block);
            }
            let Accesses { stored_in, read_in } = &mut candidate.accesses;
            if candidate.overwritten_in != Some(block) && read_in.last() != Some(&block) {
                read_in.push(block);
            }
            if matches!(op, Op::Store) {
                candidate.stays |=
                    !is_whole && types.facts(function.locals[local].ty).packed_size > LARGEST_SPLIT;
                if stored_in.last() != Some(&block) {
                    stored_in.push(block);
                }
            }
        });
    }
    candidates
}

/// Whether each index of `deref` is known and in range, or picks a component of a vector.
fn has_known_place(builder: &Builder<'_>, deref: Value) -> bool {
    let (function, types) = (&*builder.function, &builder.declarations.types);
    function.chain(deref).all(|link| {
        let &[parent, index] = function.operands(link) else { return true };
        let whole = builder.pointee(parent).map_or(Type::VOID, |(_, whole)| whole);
        let is_resizable = types.as_array(whole).is_some_and(|array| array.sized_by.is_some());
        let is_known = builder.known(index).is_some_and(|index| index < types.child_count(whole));
        is_known && !is_resizable || whole.shape().is_some_and(Shape::is_vector)
    })
}

/// Makes the phis of each block, which are not yet scheduled and have yet to get their operands.
fn place_phis(
    editor: &mut Editor<'_>,
    cfg: &Cfg,
    candidates: &mut Candidates,
) -> Result<Lists<Block, (Local, Value)>, Fault> {
    let count = editor.function.blocks.len();
    let mut phis = Vec::new();
    if count == 1 {
        return Ok(Lists::new(count, phis));
    }
    let Builder { function, growth, .. } = &mut **editor;
    let mut placement = PhiPlacement::new(function, cfg, growth)?;
    for local in candidates.handles() {
        let (candidate, ty) = (&mut candidates[local], editor.function.locals[local].ty);
        if candidate.stays || candidate.accesses.read_in.is_empty() {
            continue;
        }
        let Some(joins) = placement.joins(&candidate.accesses) else {
            // Later passes must see where each pointer, texture and image comes from.
            if !editor.declarations.types.is_data(ty) {
                return Err(Code::TooLarge
                    .error("a pointer, texture or image in a local variable needs too many phis"));
            }
            candidate.stays = true;
            continue;
        };
        for join in joins {
            let phi = editor.emit(Op::Copy, ty, &[]);
            editor.function.schedule.pop();
            let incoming: SmallVec<[_; 4]> =
                cfg.predecessors(join).iter().map(|&from| (from, phi)).collect();
            editor.function.set_incoming(phi, &incoming);
            phis.push((join, (local, phi)));
        }
    }
    Ok(Lists::new(count, phis))
}

struct Renamer {
    candidates: Candidates,
    current: Arena<Local, Option<Value>>,
    /// The values that `current` had before each write.
    undo: Vec<(Local, Option<Value>)>,
}

impl Renamer {
    fn write(&mut self, local: Local, value: Value) {
        self.undo.push((local, self.current[local].replace(value)));
    }

    fn read(&mut self, editor: &mut Editor<'_>, local: Local) -> Value {
        let ty = editor.function.locals[local].ty;
        *self.current[local].get_or_insert_with(|| editor.constant(ty, Literal::Undefined))
    }

    #[inline]
    fn rename(&mut self, editor: &mut Editor<'_>, value: Value) -> Result<Edit, Fault> {
        let op = editor.function.instructions[value].op;
        let deref = match op {
            Op::Load | Op::Store => editor.function.operands(value)[0],
            Op::Local(_) | Op::Member(_) | Op::Element => value,
            _ => return Ok(Edit::Keep),
        };
        let Some(local) =
            local_of(editor.function, deref).filter(|&local| !self.candidates[local].stays)
        else {
            return Ok(Edit::Keep);
        };
        let is_whole = matches!(editor.function.op(deref), Some(Op::Local(_)));
        match op {
            Op::Load if is_whole => return Ok(Edit::Replace(self.read(editor, local))),
            Op::Store if is_whole => self.write(local, editor.function.operands(value)[1]),
            Op::Load | Op::Store => return self.access_part(editor, value, local),
            _ => {}
        }
        Ok(Edit::Remove)
    }

    fn access_part(
        &mut self,
        editor: &mut Editor<'_>,
        access: Value,
        local: Local,
    ) -> Result<Edit, Fault> {
        let operands = editor.function.operands(access);
        let stored = operands.get(1).copied();
        let mut links: SmallVec<[Value; 4]> = editor.function.chain(operands[0]).collect();
        links.pop();
        links.reverse();
        let whole = self.read(editor, local);
        let Some(stored) = stored else {
            let loaded = links.iter().try_fold(whole, |whole, &link| part(editor, whole, link));
            return loaded.map(Edit::Replace);
        };
        let updated = with_part(editor, whole, &links, stored)?;
        self.write(local, updated);
        Ok(Edit::Remove)
    }
}

/// The index that a link of a chain takes: known, or else a value.
fn index_of(editor: &Editor<'_>, whole: Value, link: Value) -> Result<u32, Value> {
    if let Some(Op::Member(index)) = editor.function.op(link) {
        return Ok(index);
    }
    let (index, count) = (
        editor.function.operands(link)[1],
        editor.declarations.types.child_count(editor.type_of(whole)),
    );
    editor.known(index).filter(|&index| index < count).ok_or(index)
}

fn part(editor: &mut Editor<'_>, whole: Value, link: Value) -> Result<Value, Fault> {
    match index_of(editor, whole, link) {
        Ok(index) => editor.extract(whole, index),
        Err(index) => {
            let (_, ty) = editor.pointee(link)?;
            Ok(editor.emit(Op::Alu(Alu::VectorExtractDynamic), ty, &[whole, index]))
        }
    }
}

fn with_part(
    editor: &mut Editor<'_>,
    whole: Value,
    links: &[Value],
    stored: Value,
) -> Result<Value, Fault> {
    let Some((&link, deeper)) = links.split_first() else { return Ok(stored) };
    let old = if deeper.is_empty() { stored } else { part(editor, whole, link)? };
    let (new, ty) = (with_part(editor, old, deeper, stored)?, editor.type_of(whole));
    Ok(match index_of(editor, whole, link) {
        Ok(index) => editor.emit(Op::Insert(index), ty, &[whole, new]),
        Err(index) => editor.emit(Op::Alu(Alu::VectorInsertDynamic), ty, &[whole, new, index]),
    })
}
