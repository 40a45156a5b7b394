//! The context, driver programs and the captured target.

use crate::support::glsl;
use glspv::target::Limit;
use glspv::{Stage, Target};
use glspv_harness::{Context, DriverError, DriverProgram, Input, SpirvStage, capture_target};

const ADD: &str = "#version 450
    layout(local_size_x = 1) in;
    #ifdef GL_SPIRV
    layout(constant_id = 3)
    #endif
    const uint extra = 1;
    layout(std140, binding = 2) uniform In { uint given; };
    layout(std430, binding = 1) buffer Out { uint sum; };
    void main() { sum += given + extra; }";

fn sum(program: &DriverProgram<'_>) -> u32 {
    let (given, start) = (20u32.to_ne_bytes().repeat(4), 300u32.to_ne_bytes());
    let outputs = program.run([1; 3], &[Input::uniform(2, &given), Input::storage(1, &start)]);
    u32::from_ne_bytes(outputs.unwrap().concat().try_into().unwrap())
}

#[test]
fn two_contexts_on_one_thread_run_spirv_and_glsl() {
    let (first, second) = (Context::new().unwrap(), Context::new().unwrap());
    let module = glsl(Stage::Compute, ADD);
    let stage = SpirvStage { constants: &[(3, 7)], ..SpirvStage::new(Stage::Compute, &module) };
    let from_spirv = DriverProgram::from_spirv(&first, &[stage], false).unwrap();
    let from_glsl = DriverProgram::from_glsl(&second, &[(Stage::Compute, ADD)], false).unwrap();
    assert_eq!((sum(&from_spirv), sum(&from_glsl)), (327, 321));
}

#[test]
fn a_refusal_names_the_stage() {
    let (context, module) = (Context::new().unwrap(), glsl(Stage::Compute, ADD));
    let stage = SpirvStage { entry_point: "absent", ..SpirvStage::new(Stage::Compute, &module) };
    let error = DriverProgram::from_spirv(&context, &[stage], false).unwrap_err();
    assert!(matches!(error, DriverError::Shader(Stage::Compute, _)), "{error}");
}

#[test]
fn the_captured_target_has_every_limit() {
    let target = capture_target(&Context::new().unwrap());
    for limit in Limit::ALL {
        // A query that failed would give 0.
        assert!(target.limits[limit] >= Target::gl46_min().limits[limit].min(1), "{limit:?}");
    }
    assert!(target.has_extension("SPV_KHR_shader_draw_parameters"), "{:?}", target.extensions);
    assert!(
        !target.worst_case_counting
            && !target.has_capability(glspv::ir::Capability::AtomicStorageOps)
    );
}
