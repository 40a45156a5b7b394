//! What `docs/back-ends.md` promises of code that is lowered to slots and expanded.

use glspv::ir::*;
use glspv::query::Direction;
use glspv::slots::StageTables;
use glspv::{Diagnostics, Program, passes};
use std::collections::HashSet;

/// The core operations on scalars that are no primitives.
const EXPANDED: &[Alu] = {
    use Alu::*;
    &[
        FMod,
        FRem,
        SMod,
        QuantizeToF16,
        Fwidth,
        FwidthFine,
        FwidthCoarse,
        BitFieldInsert,
        BitFieldSExtract,
        BitFieldUExtract,
    ]
};

/// Runs `TO_SLOTS` and `EXPAND` on a stage that `LOWER` has left, and panics on a broken promise.
pub fn expand(mut stage: Executable, program: &Program) -> Result<Executable, Diagnostics> {
    stage.run_in(program, passes::TO_SLOTS)?;
    let before = StageTables::of(&stage, program)?;
    check_against_slot_map(&stage, program, &before);
    stage.run(passes::EXPAND)?;
    stage.validate().unwrap();
    check_is_small(&stage);
    check_accesses(&stage, &StageTables::of(&stage, program)?);
    Ok(stage)
}

/// Without the optimizer, each varying is where the link has put it.
fn check_against_slot_map(stage: &Executable, program: &Program, tables: &StageTables) {
    for (direction, table) in
        [(Direction::Input, &tables.inputs), (Direction::Output, &tables.outputs)]
    {
        let linked = program.slot_map().interface(stage.entry.stage, direction).iter();
        let is_own = |variable| {
            (stage.declarations.variables[variable].mode == Mode::Output)
                == (direction == Direction::Output)
        };
        let linked = linked.filter(|slot| {
            is_own(slot.variable) && (slot.is_active || direction == Direction::Output)
        });
        let linked: HashSet<_> = linked
            .flat_map(|slot| {
                slot.locations
                    .clone()
                    .map(|at| (slot.variable, at, slot.component.into(), slot.shape.scalar))
            })
            .collect();
        let own = table.slots.iter().filter(|slot| slot.built_in.is_none());
        let own = own.map(|slot| {
            (slot.variable, slot.location, slot.components.trailing_zeros(), slot.scalar)
        });
        assert_eq!(own.collect::<HashSet<_>>(), linked);
    }
    let limit = program.state().compute.map_or(0, |compute| compute.shared_memory_size);
    assert!(
        tables.shared.size <= limit,
        "{} bytes of shared memory, not {limit}",
        tables.shared.size
    );
}

/// No deref is left, and only an operation that SPIR-V defines on composites is next to one.
pub fn check_is_small(stage: &Executable) {
    let (declarations, function) = (&stage.declarations, &stage.functions[stage.entry_function()]);
    let is_composite = |&value: &Value| {
        let ty = function.type_of(declarations, value);
        declarations.types.child_count(ty) > 0
    };
    for value in function.scheduled() {
        let (op, operands) = (function.instructions[value].op, function.operands(value));
        let is_allowed = match op {
            Op::Math(math) if !passes::MATH_PRIMITIVES.contains(&math) => false,
            Op::Alu(alu) if EXPANDED.contains(&alu) => false,
            Op::Construct => {
                !operands.iter().any(is_composite)
                    || function.instructions[value].ty.shape().is_none()
            }
            Op::Extract(_) => !matches!(function.op(operands[0]), None | Some(Op::Construct)),
            Op::InputInterpolate(..) => !is_composite(&value),
            Op::Texture(_) | Op::TextureSize | Op::Intrinsic(..) => true,
            Op::ImageSize | Op::ImageLoad { .. } | Op::ImageStore | Op::ImageAtomic(_) => true,
            _ => !op.is_deref() && !operands.iter().chain([&value]).any(is_composite),
        };
        assert!(is_allowed, "`{}` is left in\n{stage}", op.mnemonic());
    }
}

/// Each access to an input or output at a constant location that the table has is in its masks.
fn check_accesses(stage: &Executable, tables: &StageTables) {
    let (declarations, function) = (&stage.declarations, &stage.functions[stage.entry_function()]);
    let slots = || tables.inputs.slots.iter().chain(&tables.outputs.slots);
    let marked = slots().flat_map(|slot| {
        let components = (0..8).filter(|at| (slot.read | slot.written) >> at & 1 != 0);
        components.map(|at| (slot.variable, slot.built_in, slot.location, at))
    });
    let marked: HashSet<_> = marked.collect();
    let declared: HashSet<_> =
        slots().map(|slot| (slot.variable, slot.built_in, slot.location)).collect();
    for value in function.scheduled() {
        let op = function.instructions[value].op;
        let (Op::InputLoad(variable, built_in) | Op::OutputStore(variable, built_in)) = op else {
            continue;
        };
        let [location, component] =
            [1, 2].map(|at| declarations.known(function.operands(value)[at]));
        // A constant index past the end of an array is valid code.
        let has_arrays = declarations.types.facts(declarations.variables[variable].ty).depth > 0;
        let is_found = |location| {
            marked.contains(&(variable, built_in, location, component.unwrap()))
                || has_arrays && !declared.contains(&(variable, built_in, location))
        };
        assert!(
            location.is_none_or(is_found),
            "`{}` is in no slot of\n{stage}{tables}",
            op.mnemonic()
        );
    }
}
