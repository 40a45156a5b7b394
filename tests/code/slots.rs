//! Lowering to slots, on whole stages. Each source under `slots` has its code and tables beside it.

use crate::goldens::Case;
use crate::lowered;
use crate::support::{assert_golden, glsl, shader};
use glspv::ir::{BuiltIn, Executable, Mode};
use glspv::slots::StageTables;
use glspv::{Code, LinkOptions, ProgramCode, Stage, Target, passes};

#[test]
fn each_source_gives_the_code_and_tables_beside_it() {
    for case in Case::all("slots") {
        let linked = case.linked();
        let mut stage = linked.lower().unwrap();
        stage.run_in(&linked.program, passes::TO_SLOTS).unwrap();
        let tables = StageTables::of(&stage, &linked.program).unwrap();
        assert_golden(&case.path.with_extension("ir"), &stage.to_string());
        assert_golden(&case.path.with_extension("tables"), &tables.to_string());
    }
}

#[test]
fn every_source_is_lowered_and_expanded_to_code_that_parses_again() {
    for case in Case::all("") {
        let linked = case.linked();
        let Ok(stage) = linked.lower() else { continue };
        let text = lowered::expand(stage, &linked.program).unwrap().to_string();
        assert_eq!(text.parse::<Executable>().unwrap().to_string(), text);
    }
}

#[test]
fn the_passes_can_run_in_any_order_and_twice() {
    for case in Case::all("slots") {
        let linked = case.linked();
        let all = [passes::TO_SLOTS, passes::EXPAND].concat();
        let tables = |order: &[passes::Pass]| {
            let mut stage = linked.lower().unwrap();
            stage.run_in(&linked.program, order).unwrap();
            lowered::check_is_small(&stage);
            StageTables::of(&stage, &linked.program).unwrap()
        };
        let backwards: Vec<_> = all.iter().rev().chain(&all).copied().collect();
        assert_eq!(tables(&backwards), tables(&all));
    }
}

const CAPTURING: &str = "layout(location = 0) uniform vec2 size;
    layout(location = 3, xfb_buffer = 1, xfb_offset = 8) out vec2 kept;
    void main() { kept = size; }";

fn link(source: &str) -> ProgramCode {
    let target = Target::desktop();
    let shader = shader(&glsl(Stage::Vertex, source), &target).unwrap();
    ProgramCode::link([&shader], &target, LinkOptions::new().with_separable(true)).unwrap()
}

#[test]
fn the_tables_follow_an_output_that_a_pass_has_moved() {
    let mut code = link(CAPTURING);
    let move_outputs = |_: &_, stages: &mut [Executable]| {
        let variables = stages[0].declarations.variables.values_mut().iter_mut();
        for data in variables.filter(|data| data.mode == Mode::Output) {
            (data.placement.location, data.placement.component) = (Some(1), Some(2));
        }
        Ok(())
    };
    code.edit("move outputs", move_outputs).unwrap();
    code.run(&[passes::LOWER, passes::TO_SLOTS].concat()).unwrap();
    let tables = StageTables::of(&code.stages()[0], code.program()).unwrap();
    assert_eq!((tables.outputs.locations_written, tables.outputs.slots[0].written), (0b10, 0b1100));
    let [capture] = tables.captures[..] else { panic!("{tables}") };
    assert_eq!((capture.location, capture.component, capture.buffer, capture.offset), (1, 2, 1, 8));
}

#[test]
fn a_captured_built_in_has_a_row_though_it_is_never_written() {
    let mut code = link(
        "out gl_PerVertex { vec4 gl_Position; layout(xfb_offset = 0) float gl_PointSize; float gl_ClipDistance[2]; };
        void main() { gl_Position = vec4(0); }",
    );
    code.run(&[passes::LOWER, passes::TO_SLOTS].concat()).unwrap();
    let tables = StageTables::of(&code.stages()[0], code.program()).unwrap();
    let rows: Vec<_> = tables.outputs.slots.iter().map(|it| (it.built_in, it.written)).collect();
    assert_eq!(rows, [(Some(BuiltIn::Position), 0b1111), (Some(BuiltIn::PointSize), 0)]);
    assert!(tables.captures.len() == 1 && !tables.outputs.has(BuiltIn::PointSize));
}

#[test]
fn a_dynamic_location_marks_only_numbers_of_its_own_type() {
    let mut code = link(
        "layout(location = 0) out Mixed { vec3 near[2]; dvec2 far; ivec2 cell; };
        void main() { near[gl_VertexID] = vec3(0); }",
    );
    code.run(&[passes::LOWER, passes::TO_SLOTS].concat()).unwrap();
    let outputs = StageTables::of(&code.stages()[0], code.program()).unwrap().outputs;
    let written: Vec<_> = outputs.slots.iter().map(|slot| slot.written).collect();
    assert_eq!((written, outputs.locations_written), (vec![0b111, 0b111, 0, 0], 0b11));
}

#[test]
fn a_stage_is_lowered_only_for_its_own_program() {
    let (code, other) = (link(CAPTURING), link("void main() { gl_Position = vec4(0); }"));
    let mut stage = code.stages()[0].clone();
    assert_eq!(StageTables::of(&stage, other.program()).unwrap_err().code, Code::StageCombination);
    let refusal = stage.run_in(other.program(), passes::TO_SLOTS).unwrap_err();
    assert_eq!(refusal.code, Code::StageCombination);
}
