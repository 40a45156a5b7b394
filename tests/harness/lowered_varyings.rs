//! Lowered inputs and outputs, their masks and the capture table, against GLSL's own rules.

use crate::pipeline::Pipeline;
use crate::pipeline::numbers::{Number, words};
use crate::pipelines::compiler;
use crate::property::{self, TestCaseResult, fail};
use crate::support::shader;
use glspv::ir::{Executable, Op, Qualifiers, Scalar};
use glspv::slots::{StageTables, VaryingSlot, VaryingTable};
use glspv::{LinkOptions, ProgramCode, Target, passes};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

fn same<T: PartialEq + Debug>(what: &str, found: T, expected: T) -> TestCaseResult {
    match found == expected {
        true => Ok(()),
        false => Err(fail(format!("{what}: found {found:?}, not {expected:?}"))),
    }
}

/// Each number is loaded or stored where GLSL puts it. The order of the code tells which is which.
fn check_accesses(stage: &Executable, numbers: &[Number]) -> TestCaseResult {
    let (declarations, function) = (&stage.declarations, &stage.functions[stage.entry_function()]);
    let access = |value| {
        let operands = function.operands(value);
        let (is_input, moved) = match function.instructions[value].op {
            Op::InputLoad(_, None) => (true, value),
            Op::OutputStore(_, None) => (false, operands[3]),
            _ => return None,
        };
        let address = [0, 1, 2].map(|at| declarations.known(operands[at]));
        Some((is_input, function.type_of(declarations, moved).as_scalar(), address))
    };
    let expected = numbers.iter().filter(|number| number.is_used).map(|number| {
        // Code reads vertex 1, and writes that of its own invocation.
        let vertex = if number.is_per_vertex { number.is_input.then_some(1) } else { Some(0) };
        let address = [vertex, Some(number.location), Some(number.component)];
        (number.is_input, Some(number.scalar), address)
    });
    same(
        "accesses",
        function.scheduled().filter_map(access).collect::<Vec<_>>(),
        expected.collect(),
    )
}

/// Each component that a table has outside built-ins, with its row.
fn components(table: &VaryingTable) -> impl Iterator<Item = (&VaryingSlot, u32)> {
    let slots = table.slots.iter().filter(|slot| slot.built_in.is_none());
    slots.flat_map(|slot| (0..8).filter(|&at| has(slot.components, at)).map(move |at| (slot, at)))
}

fn has(mask: u8, component: u32) -> bool {
    mask >> component & 1 != 0
}

fn check_masks(table: &VaryingTable, numbers: &[Number]) -> TestCaseResult {
    let found = components(table).map(|(slot, at)| {
        let [is_patch, is_flat] =
            [Qualifiers::PATCH, Qualifiers::FLAT].map(|it| slot.qualifiers.contains(it));
        let uses = [slot.read, slot.written].map(|mask| has(mask, at));
        ((slot.location, at), slot.scalar, uses, [is_patch, is_flat, slot.is_per_vertex])
    });
    let mut expected: Vec<_> = (numbers.iter())
        .flat_map(|it| {
            let uses = [it.is_input, !it.is_input].map(|kind| kind && it.is_used);
            let kinds = [it.is_patch, it.is_flat, it.is_per_vertex];
            (0..words(it.scalar))
                .map(move |word| ((it.location, it.component + word), it.scalar, uses, kinds))
        })
        .collect();
    expected.sort_by_key(|component| component.0);
    same("components", found.collect(), expected)?;
    let locations = |is_input| {
        let used = numbers.iter().filter(|it| it.is_used && it.is_input == is_input);
        used.fold(0, |mask, it| mask | 1 << it.location)
    };
    same("locations", [table.locations_read, table.locations_written], [true, false].map(locations))
}

/// The location, component and type of what goes to each buffer and offset.
type Captured = BTreeMap<(u32, u32), (u32, u32, Scalar)>;

fn captured(tables: &StageTables) -> Captured {
    let numbers = tables.captures.iter().flat_map(|it| {
        (0..u32::from(it.count)).map(|at| {
            let component = u32::from(it.component) + at * words(it.scalar);
            ((it.buffer, it.offset + at * it.scalar.bytes()), (it.location, component, it.scalar))
        })
    });
    numbers.collect()
}

fn check_captures(tables: &StageTables, numbers: &[Number]) -> TestCaseResult {
    let expected: Captured = (numbers.iter())
        .filter_map(|it| Some((it.capture?, (it.location, it.component, it.scalar))))
        .collect();
    for capture in &tables.captures {
        // A record ends after its last number, at a multiple of its widest (GLSL 4.60, 4.4.2.1).
        let record = expected.range((capture.buffer, 0)..(capture.buffer + 1, 0));
        let (end, widest) = record.fold((0, 4), |(_, widest), (&(_, offset), (.., scalar))| {
            (offset + scalar.bytes(), scalar.bytes().max(widest))
        });
        same("the stride", capture.stride, end.next_multiple_of(widest))?;
    }
    same("captures", captured(tables), expected)
}

/// The optimizer moves varyings. Whatever is read or captured must still be written where it now is.
fn check_moved(plain: &[StageTables], optimized: &[StageTables]) -> TestCaseResult {
    let used = |table, mask: fn(&VaryingSlot) -> u8| -> BTreeSet<_> {
        let used = components(table).filter(|&(slot, at)| has(mask(slot), at));
        used.map(|(slot, at)| (slot.location, at, slot.qualifiers.contains(Qualifiers::PATCH)))
            .collect()
    };
    for (at, tables) in optimized.iter().enumerate() {
        let [before, after] = [&plain[at], tables].map(captured);
        let records =
            |all: &Captured| all.iter().map(|(&at, from)| (at, from.2)).collect::<Vec<_>>();
        same("optimized captures", records(&after), records(&before))?;
        let mut needed: BTreeSet<_> = after.values().map(|it| (it.0, it.1, false)).collect();
        if let Some(next) = optimized.get(at + 1) {
            needed.extend(used(&next.inputs, |slot| slot.read));
        }
        let unwritten = &needed - &used(&tables.outputs, |slot| slot.written);
        same("optimized and not written", unwritten, BTreeSet::new())?;
    }
    Ok(())
}

fn lower(code: &mut ProgramCode) -> Vec<StageTables> {
    code.run(&[passes::LOWER, passes::TO_SLOTS, passes::EXPAND].concat()).unwrap();
    code.stages().iter().map(|stage| StageTables::of(stage, code.program()).unwrap()).collect()
}

#[test]
fn each_number_is_where_glsl_puts_it() {
    let (glsl, target, mut captures) = (compiler(), Target::desktop(), 0);
    property::check(20, Pipeline::capturing, |pipeline| {
        let shaders: Vec<_> = (pipeline.sources().iter())
            .map(|(stage, source)| shader(&glsl(*stage, source), &target).unwrap())
            .collect();
        let options = LinkOptions::new().with_separable(pipeline.separable);
        let mut code = ProgramCode::link(&shaders, &target, options).map_err(fail)?;
        let mut optimized = code.clone();
        let tables = lower(&mut code);
        for ((stage, tables), numbers) in code.stages().iter().zip(&tables).zip(&pipeline.numbers) {
            let (inputs, outputs) = numbers.split_at(numbers.partition_point(|it| it.is_input));
            check_accesses(stage, numbers)?;
            check_masks(&tables.inputs, inputs)?;
            check_masks(&tables.outputs, outputs)?;
            check_captures(tables, outputs)?;
            captures += tables.captures.len();
        }
        optimized.optimize().map_err(fail)?;
        check_moved(&tables, &lower(&mut optimized))
    });
    println!("{captures} rows of captures");
    assert!(captures > 0);
}
