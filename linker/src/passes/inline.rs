//! Inlining every call into the entry point, top down, so that each instruction is copied once.

use super::{derefs, single_exit};
use crate::ceiling::Budget;
use crate::diagnostic::Fault;
use crate::ir::*;

pub(super) fn inline(executable: &mut Executable) -> Result<(), Fault> {
    let Executable { declarations, functions, growth, .. } = executable;
    if functions.len() <= 1 {
        return Ok(());
    }
    prepare_callees(declarations, functions, growth)?;
    let added = pay(functions, growth)?;
    let mut callees = std::mem::take(functions).into_values();
    let Some(mut main) = callees.pop() else { return Ok(()) };
    main.reserve(added);
    main.blocks.reserve(added / 8);
    main.locals.reserve(added / 8);
    let mut inliner = Inliner {
        main: &mut main,
        replacements: Replacements::default(),
        splits: Splits::default(),
        followers: Vec::with_capacity(4 * callees.len()),
    };
    inliner.replacements.make_room(inliner.main.instructions.len() + added);
    // Blocks that inlining adds are visited in their turn.
    let mut next = 0;
    while next < inliner.main.blocks.len() {
        inliner.inline_first_call(Block::from_index(next), &callees);
        next += 1;
    }
    inliner.finish();
    let cfg = pruned_cfg(declarations, &mut main);
    Structure::new(&main, &cfg)?;
    derefs::localize_in(Editor::new(declarations, &mut main, growth), cfg.order())?;
    functions.push(main);
    Ok(())
}

fn callee_of(function: &FunctionData, value: Value) -> Option<Function> {
    if let Op::Call(callee) = function.instructions[value].op { Some(callee) } else { None }
}

fn prepare_callees(
    declarations: &mut Declarations,
    functions: &mut Arena<Function, FunctionData>,
    growth: &mut Budget,
) -> Result<(), Fault> {
    let mut is_continuing = Arena::filled(false, functions.len());
    for (depth, handle) in functions.handles().rev().enumerate() {
        let function = &mut functions[handle];
        // Only in a loop, or called from one, can a function be part of a continue construct.
        let has_loops =
            function.blocks.values().iter().any(|it| matches!(it.merge, Merge::Loop { .. }));
        if has_loops || is_continuing[handle] {
            mark_continuing_callees(function, is_continuing[handle], &mut is_continuing)?;
        }
        if is_continuing[handle] {
            single_exit::discard_in_place(Editor::new(declarations, function, growth))?;
        }
        if depth > 0 && function.blocks.len() > 1 {
            single_exit::single_exit(declarations, function, growth)?;
        }
    }
    Ok(())
}

/// Marks the functions that `function` calls from a continue construct, or `anywhere`.
fn mark_continuing_callees(
    function: &FunctionData,
    anywhere: bool,
    is_continuing: &mut Arena<Function, bool>,
) -> Result<(), Fault> {
    let cfg = Cfg::new(function);
    let structure = Structure::new(function, &cfg)?;
    let counts = |&&block: &&Block| anywhere || structure.nest(block).continuing.is_some();
    let values = cfg.order().iter().filter(counts).flat_map(|&block| function.body(block));
    values.filter_map(|&value| callee_of(function, value)).for_each(|it| is_continuing[it] = true);
    Ok(())
}

/// Charges all that inlining will add to the budget, so that an explosion is refused before it is
/// built. Gives about how many instructions the entry point will gain.
fn pay(functions: &Arena<Function, FunctionData>, growth: &mut Budget) -> Result<usize, Fault> {
    let (mut sizes, mut written) = (Arena::<Function, u64>::default(), 0);
    for function in functions.values() {
        let pooled = function.operands.len() + function.cases.len();
        let own = (function.instructions.len()
            + function.blocks.len()
            + function.locals.len()
            + pooled / 4) as u64;
        let callees = function.scheduled().filter_map(|value| callee_of(function, value));
        sizes.push(callees.fold(own, |size, callee| size.saturating_add(sizes[callee])));
        written += own;
    }
    let total = sizes.values().last().copied().unwrap_or(0);
    growth.spend(total.saturating_sub(written)).map(|()| total as usize * 2 / 3)
}

struct Inliner<'a> {
    main: &'a mut FunctionData,
    replacements: Replacements,
    splits: Splits,
    /// The first block of each copy, and the block after it. Each is reached by one plain branch.
    followers: Vec<Block>,
}

impl Inliner<'_> {
    fn inline_first_call(&mut self, block: Block, callees: &[FunctionData]) {
        let mut body = self.main.body(block).iter().enumerate();
        let found = body.find_map(|(at, &value)| Some((at, value, callee_of(self.main, value)?)));
        let Some((at, call, callee)) = found else { return };
        // A loop's header cannot be cut at a call. Its code moves to a new block, which is visited
        // later.
        if matches!(self.main.blocks[block].merge, Merge::Loop { .. }) {
            self.splits.split(self.main, block, self.main.phis(block).len());
            return;
        }
        let after = self.splits.split(self.main, block, at + 1);
        self.main.blocks[block].body.len -= 1;
        let entry = self.copy(&callees[callee.index()], call, after);
        self.main.blocks[block].exit = Exit::Branch(entry);
        self.followers.extend([entry, after]);
    }

    /// Appends a copy of `callee` that takes `call`'s arguments and goes on to `after`, and returns its entry.
    fn copy(&mut self, callee: &FunctionData, call: Value, after: Block) -> Block {
        let main = &mut *self.main;
        let (values, blocks, locals) =
            (main.instructions.len(), main.blocks.len(), main.locals.len());
        let (operands, incoming, cases) =
            (main.operands.len(), main.incoming.len(), main.cases.len());
        let value = |old: Value| {
            if old.as_constant().is_some() { old } else { Value::from_index(values + old.index()) }
        };
        let block = |old: Block| Block::from_index(blocks + old.index());
        let shifted = |span: Span, by: usize| Span { start: span.start + by as u32, ..span };
        callee.locals.values().iter().for_each(|&local| _ = main.locals.push(local));
        main.operands.extend(callee.operands.iter().copied().map(value));
        main.incoming.extend(callee.incoming.iter().copied().map(block));
        main.cases.extend_from_slice(&callee.cases);
        for instruction in callee.instructions.values() {
            let op = match instruction.op {
                Op::Local(local) => Op::Local(Local::from_index(locals + local.index())),
                Op::Phi(span) => Op::Phi(shifted(span, incoming)),
                op => op,
            };
            let copy = main.instructions.push(Instruction {
                op,
                operands: shifted(instruction.operands, operands),
                ..*instruction
            });
            if let Op::Parameter(index) = op {
                let argument = self.replacements.resolve(main.operands(call)[index as usize]);
                self.replacements.set(copy, argument);
                if argument.as_constant().is_none() {
                    main.instructions[argument].qualifiers |=
                        instruction.qualifiers & Qualifiers::ACCESS;
                }
            } else if matches!(op, Op::Cast) {
                // A pointer to a whole variable is made anew, so that none has to cross a block.
                let source = self.replacements.resolve(main.operands(copy)[0]);
                if let Some(Op::Local(_) | Op::Variable(_)) = main.op(source) {
                    main.instructions[copy] = Instruction {
                        word_offset: instruction.word_offset,
                        ..main.instructions[source]
                    };
                }
            }
        }
        for (old, &(mut data)) in callee.blocks.iter() {
            let body = callee
                .body(old)
                .iter()
                .filter(|&&old| !matches!(callee.op(old), Some(Op::Parameter(_))));
            data.body = Span::append(&mut main.schedule, body.copied().map(value));
            if let Some(operand) = data.exit.operand() {
                *operand = value(*operand);
            }
            if let Exit::Switch { cases: span, .. } = &mut data.exit {
                *span = shifted(*span, cases);
            }
            data.merge = match data.merge {
                Merge::None => Merge::None,
                Merge::Selection { merge, hint } => Merge::Selection { merge: block(merge), hint },
                Merge::Loop { merge, continuing, hint } => {
                    Merge::Loop { merge: block(merge), continuing: block(continuing), hint }
                }
            };
            let copy = main.blocks.push(data);
            main.retarget(copy, block);
            if let Exit::Return(result) = data.exit {
                result.inspect(|&result| self.replacements.set(call, result));
                main.blocks[copy].exit = Exit::Branch(after);
            }
        }
        block(callee.entry)
    }

    fn finish(mut self) {
        self.splits.update_phis(self.main);
        self.replacements.apply(self.main);
        let mut follows = Arena::<Block, bool>::filled(false, self.main.blocks.len());
        self.followers.iter().for_each(|&block| follows[block] = true);
        let firsts = follows.handles().filter(|&block| !follows[block]);
        self.main.merge_blocks(firsts, |main, block| match main.blocks[block].exit {
            Exit::Branch(next) if follows[next] => Some(next),
            _ => None,
        });
    }
}
