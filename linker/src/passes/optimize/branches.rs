//! Straightening control flow: small selections become `select`s, a loop that cannot repeat becomes
//! its body, and blocks that always follow each other become one.

use crate::diagnostic::Fault;
use crate::ir::*;
use smallvec::SmallVec;

/// How many instructions the arms of a selection may have together for both to be run, unless the
/// author has asked for that.
const MOST_SPECULATED: u32 = 8;
const MOST_SPECULATED_ON_REQUEST: u32 = 64;

/// How many blocks one arm is followed through.
const LONGEST_ARM: usize = 16;

/// What leads to a block.
#[derive(Clone, Copy, Default)]
struct Arrivals {
    predecessors: u32,
    /// Whether it is a merge block or a continue target.
    is_named: bool,
}

struct Straightener<'a, 'b> {
    builder: &'b mut Builder<'a>,
    cfg: &'b Cfg,
    arrivals: Arena<Block, Arrivals>,
}

/// Keeps `cfg` up to date, and says whether a construct has gone, which can leave more to simplify.
pub(super) fn straighten(builder: &mut Builder<'_>, cfg: &mut Cfg) -> Result<bool, Fault> {
    if cfg.order().len() == 1 {
        return Ok(false);
    }
    let mut arrivals =
        Arena::<Block, _>::filled(Arrivals::default(), builder.function.blocks.len());
    for &block in cfg.order() {
        arrivals[block].predecessors = cfg.predecessors(block).len() as u32;
        builder.function.blocks[block].merge.targets().for_each(|it| arrivals[it].is_named = true);
    }
    let mut straightener = Straightener { builder, cfg, arrivals };
    let mut has_fewer_constructs = straightener.unwrap_loops()?;
    for &block in cfg.order().iter().rev() {
        has_fewer_constructs |= straightener.flatten(block).is_some();
    }
    let Straightener { builder, arrivals, .. } = straightener;
    let reachable = cfg.order().iter().copied().filter(|&block| cfg.is_reachable(block));
    let follower = |function: &FunctionData, block| follower(function, &arrivals, block);
    if builder.function.merge_blocks(reachable, follower) || has_fewer_constructs {
        *cfg = Cfg::new(builder.function);
    }
    Ok(has_fewer_constructs)
}

impl Straightener<'_, '_> {
    /// Unwraps the loops that run once, as inlining makes them of early returns.
    fn unwrap_loops(&mut self) -> Result<bool, Fault> {
        let (cfg, function) = (self.cfg, &mut *self.builder.function);
        let runs_once = |function: &FunctionData, header: Block| match function.blocks[header] {
            BlockData {
                merge: Merge::Loop { merge, continuing, .. },
                exit: Exit::Branch(_),
                ..
            } => {
                let is_stub =
                    !cfg.is_reachable(continuing) && cfg.predecessors(continuing).is_empty();
                Some((merge, continuing)).filter(|_| is_stub && function.phis(header).is_empty())
            }
            _ => None,
        };
        if !cfg.order().iter().any(|&header| runs_once(function, header).is_some()) {
            return Ok(false);
        }
        let (structure, mut is_changed) = (Structure::new(function, cfg)?, false);
        for &header in cfg.order() {
            let Some((end, stub)) = runs_once(function, header) else { continue };
            let only_branches =
                |from: &Block| matches!(function.blocks[*from].exit, Exit::Branch(_));
            let construct_of = |block| structure.nest(block).innermost;
            match *cfg.predecessors(end) {
                ref breaks if !breaks.iter().all(only_branches) => continue,
                [only] if construct_of(only) == Some(header) => self.arrivals[end].is_named = false,
                // Of `if (c) { a; break; } b; break;` becomes `if (c) a; else b;`.
                [first, second] => {
                    let Some(selection) = construct_of(first)
                        .filter(|&it| structure.construct_around(it) == Some(header))
                    else {
                        continue;
                    };
                    let BlockData {
                        merge: Merge::Selection { merge, hint },
                        exit: Exit::If { .. },
                        ..
                    } = function.blocks[selection]
                    else {
                        continue;
                    };
                    let is_other_arm = match *cfg.predecessors(merge) {
                        [] => construct_of(second) == Some(selection),
                        [from] => {
                            construct_of(second) == Some(header)
                                && (from == selection || only_branches(&from))
                        }
                        _ => false,
                    };
                    if !is_other_arm {
                        continue;
                    }
                    function.blocks[selection].merge = Merge::Selection { merge: end, hint };
                    self.arrivals[merge].is_named = false;
                }
                _ => continue,
            }
            function.blocks[header].merge = Merge::None;
            function.blocks[stub].exit = Exit::Unreachable;
            self.arrivals[header].predecessors -= 1;
            is_changed = true;
        }
        Ok(is_changed)
    }

    /// What it costs to run `value` where it is not needed, if that is harmless.
    fn cost_of_speculating(&self, value: Value) -> Option<u32> {
        use Alu::*;
        let function = &*self.builder.function;
        let Instruction { op, ty, qualifiers, .. } = function.instructions[value];
        match op {
            _ if qualifiers.intersects(Qualifiers::NON_UNIFORM | Qualifiers::ACCESS) => None,
            Op::Variable(_) | Op::Member(_) | Op::Extract(_) | Op::Construct | Op::Shuffle(_) => {
                Some(0)
            }
            Op::Element => {
                let (&[whole, index], types) =
                    (function.operands(value), &self.builder.declarations.types)
                else {
                    return None;
                };
                let whole = self.builder.pointee(whole).ok()?.1;
                let is_fixed = types.as_array(whole).is_none_or(|array| array.sized_by.is_none());
                (is_fixed && self.builder.known(index)? < types.child_count(whole)).then_some(0)
            }
            // A block need not have a buffer until it is read.
            Op::Load => {
                let (mode, _) = self.builder.pointee(function.operands(value)[0]).ok()?;
                (matches!(mode, Mode::Input | Mode::Uniform) && ty.shape().is_some()).then_some(1)
            }
            // These have undefined behaviour for some operands.
            Op::Alu(
                UDiv | SDiv | UMod | SMod | SRem | VectorExtractDynamic | VectorInsertDynamic,
            ) => None,
            Op::Alu(MatrixTimesMatrix | MatrixTimesVector | VectorTimesMatrix)
            | Op::Math(Math::MatrixInverse | Math::Determinant) => Some(MOST_SPECULATED),
            Op::Alu(_) | Op::Insert(_) => op.effects().is_pure().then_some(1),
            Op::Math(_) => Some(2),
            _ => None,
        }
    }

    /// The last block of the arm from `start` to `merge`, if it has any, and what it costs to run it anyway.
    fn arm(&self, start: Block, merge: Block) -> Option<(Option<Block>, u32)> {
        let (mut next, mut last, mut cost) = (start, None, 0);
        for _ in 0..LONGEST_ARM {
            if next == merge {
                return Some((last, cost));
            }
            let function = &*self.builder.function;
            let BlockData { merge: Merge::None, exit: Exit::Branch(target), body, .. } =
                function.blocks[next]
            else {
                return None;
            };
            if !is_plain(function, &self.arrivals, next)
                || body.len > 4 * MOST_SPECULATED_ON_REQUEST
            {
                return None;
            }
            cost += function
                .body(next)
                .iter()
                .map(|&value| self.cost_of_speculating(value))
                .sum::<Option<u32>>()?;
            (last, next) = (Some(next), target);
        }
        None
    }

    /// Runs both arms of the selection at `header` in turn, and selects among their results.
    fn flatten(&mut self, header: Block) -> Option<()> {
        let BlockData {
            merge: Merge::Selection { merge, hint },
            exit: Exit::If { condition, then, otherwise },
            ..
        } = self.builder.function.blocks[header]
        else {
            return None;
        };
        let most = match hint {
            Hint::None => MOST_SPECULATED,
            Hint::Flatten => MOST_SPECULATED_ON_REQUEST,
            Hint::Keep => return None,
        };
        if then == otherwise || self.arrivals[merge].predecessors != 2 {
            return None;
        }
        let ((then_end, then_cost), (otherwise_end, otherwise_cost)) =
            (self.arm(then, merge)?, self.arm(otherwise, merge)?);
        let function = &mut *self.builder.function;
        let phis: SmallVec<[Value; 4]> = function.phis(merge).into();
        let is_selectable = |&phi: &Value| {
            function.instructions[phi].ty.shape().is_some_and(|shape| !shape.is_matrix())
        };
        if then_cost + otherwise_cost + phis.len().saturating_sub(1) as u32 > most
            || !phis.iter().all(is_selectable)
        {
            return None;
        }
        for phi in phis {
            let from = |end: Option<Block>| {
                function
                    .incoming(phi)
                    .find(|edge| edge.0 == end.unwrap_or(header))
                    .map_or(phi, |edge| edge.1)
            };
            let operands = [condition, from(then_end), from(otherwise_end)];
            let operands = Span::append(&mut function.operands, operands);
            let select = &mut function.instructions[phi];
            (select.op, select.operands) = (Op::Alu(Alu::Select), operands);
        }
        let data = &mut function.blocks[header];
        (data.merge, data.exit) =
            (Merge::None, Exit::Branch(if then_end.is_some() { then } else { otherwise }));
        then_end.inspect(|&end| function.blocks[end].exit = Exit::Branch(otherwise));
        self.arrivals[merge] = Arrivals { predecessors: 1, is_named: false };
        Some(())
    }
}

/// Whether only one block leads to `block`, and it means nothing to any construct.
fn is_plain(function: &FunctionData, arrivals: &Arena<Block, Arrivals>, block: Block) -> bool {
    matches!(arrivals[block], Arrivals { predecessors: 1, is_named: false })
        // A loop whose continue construct never ends has no back edge.
        && !matches!(function.blocks[block].merge, Merge::Loop { .. })
        && function.phis(block).is_empty()
}

/// The block that can become the end of `block`.
fn follower(
    function: &FunctionData,
    arrivals: &Arena<Block, Arrivals>,
    block: Block,
) -> Option<Block> {
    let Exit::Branch(next) = function.blocks[block].exit else { return None };
    let BlockData { merge, exit, .. } = function.blocks[next];
    // A loop's header can take over a plain branch, but no second construct and no other exit.
    let only_branches = merge == Merge::None && matches!(exit, Exit::Branch(_) | Exit::If { .. });
    let suits = function.blocks[block].merge == Merge::None || only_branches;
    (suits && is_plain(function, arrivals, next)).then_some(next)
}
