//! GL's object model. `capi/tests` also holds it against a real driver.

#[path = "../support/mod.rs"]
mod support;

mod binaries;
mod cost;
mod damage;
mod links;
mod objects;
mod pipelines;
mod queries;
mod uniforms;

use glspv::service::{Handle, Linked, Service};
use glspv::{Stage, Target};
use std::sync::{Arc, LazyLock};

const SPIR_V_BINARY: u32 = 0x9552;

static VERTEX: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let source = "
        layout(location = 2) in vec4 corners[2];
        layout(location = 0, xfb_offset = 0) out vec3 normal;
        void main() { gl_Position = corners[1]; normal = corners[0].xyz; }";
    support::glsl(Stage::Vertex, source)
});

static FRAGMENT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let source = "
        layout(constant_id = 4) const int count = 2;
        layout(location = 3) uniform vec4 tints[count];
        layout(binding = 1, std140) uniform Scene { float time; mat3 turn; };
        layout(binding = 2, std430) buffer Log { uint entries[]; };
        layout(binding = 0, offset = 4) uniform atomic_uint hits;
        layout(location = 0) in vec3 normal;
        layout(location = 0, index = 1) out vec4 color;
        void main() { color = tints[1] + (turn * normal).x; entries[atomicCounterIncrement(hits)] = 1; }";
    support::glsl(Stage::Fragment, source)
});

fn service() -> Service {
    Service::new(Target::desktop())
}

/// A shader that holds `module`, unspecialized.
fn loaded(service: &mut Service, stage: Stage, module: &[u8]) -> Handle {
    let shader = service.create_shader(stage);
    service.shader_binary(&[shader], module).unwrap();
    shader
}

/// A program that is ready to link, with its vertex and its fragment shader.
fn scene(service: &mut Service) -> [Handle; 3] {
    let program = service.create_program();
    let [vertex, fragment] =
        [(Stage::Vertex, &VERTEX), (Stage::Fragment, &FRAGMENT)].map(|(stage, module)| {
            let shader = loaded(service, stage, module);
            service.specialize_shader(shader, "main", &[]).unwrap();
            service.attach_shader(program, shader).unwrap();
            shader
        });
    [program, vertex, fragment]
}

fn linked_scene(service: &mut Service) -> [Handle; 3] {
    let handles = scene(service);
    service.link_program(handles[0]).unwrap();
    assert_eq!(service.program(handles[0]).unwrap().info_log(), "");
    handles
}

/// What `glGetProgramiv` answers.
fn parameter(service: &Service, program: Handle, pname: u32) -> i32 {
    service.program(program).unwrap().parameter(pname).unwrap()[0]
}

/// Gives `program` these stages in place of its own, and links it.
fn relink(service: &mut Service, program: Handle, stages: &[(Stage, &str)]) {
    for shader in service.program(program).unwrap().attached_shaders().to_vec() {
        service.detach_shader(program, shader).unwrap();
    }
    for &(stage, source) in stages {
        let shader = loaded(service, stage, &support::glsl(stage, source));
        service.specialize_shader(shader, "main", &[]).unwrap();
        service.attach_shader(program, shader).unwrap();
    }
    service.link_program(program).unwrap();
}

/// A linked, separable program.
fn separable(service: &mut Service, stages: &[(Stage, &str)]) -> Handle {
    let program = service.create_program();
    service.set_program_parameter(program, glow::PROGRAM_SEPARABLE, 1).unwrap();
    relink(service, program, stages);
    linked(service, program);
    program
}

fn linked(service: &Service, program: Handle) -> Arc<Linked> {
    service.program(program).unwrap().outcome().unwrap().clone()
}
