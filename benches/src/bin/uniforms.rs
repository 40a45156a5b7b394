//! Times `glUniform*` on the current program: through the service, through C, and on Mesa. Each call
//! changes the value.

use anyhow::{Result, ensure};
use glow::HasContext;
use glspv::service::{ContextState, PROGRAM_BINARY_FORMAT, Service, UniformCall, UniformComponent};
use glspv::{Stage, Target};
use glspv_benches::timing::{median, seconds};
use glspv_capi::*;
use glspv_harness::{Context, DriverProgram, SpirvStage, tools};
use std::hint::black_box;

const SOURCE: &str = "#version 450
    layout(location = 0) uniform vec4 tint;
    layout(location = 1) uniform mat4 view;
    layout(location = 2) uniform vec4 lights[64];
    layout(location = 66) uniform sampler2D page;
    layout(location = 0) out vec4 color;
    void main() { color = view * tint + lights[int(tint.x)] + texture(page, vec2(0)); }";

const CALLS: usize = 1000;

// Macros define these, so the crate has no Rust names for them.
#[allow(improper_ctypes, reason = "the context is opaque, and only its address is passed")]
unsafe extern "C" {
    fn glspvUniform1iv(context: &GlspvContext, location: i32, count: i32, values: *const i32);
    fn glspvUniform4fv(context: &GlspvContext, location: i32, count: i32, values: *const f32);
    fn glspvUniformMatrix4fv(
        context: &GlspvContext,
        location: i32,
        count: i32,
        transpose: u8,
        values: *const f32,
    );
}

/// The median nanoseconds of `set`, which is given each of two sets of values in turn.
fn time<T>(values: &[Vec<T>; 2], set: impl Fn(&[T])) -> f64 {
    let round = || seconds(|| (0..CALLS).for_each(|call| set(black_box(&values[call % 2]))));
    median((0..501).map(|_| round())) * 1e9 / CALLS as f64
}

fn row<T: UniformComponent + From<u8>>(
    (state, service): (&ContextState, &Service),
    (name, location, call, numbers): (&str, u32, UniformCall, usize),
    in_c: impl Fn(i32, *const T),
    in_gl: impl Fn(Option<&glow::UniformLocation>, &[T]),
) {
    let values = [1, 2].map(|value| vec![T::from(value); numbers]);
    let rust = time(&values, |values| {
        let linked = black_box(state).uniform_target(service).expect("a program is current");
        linked.set_uniform(black_box(location as i32), call, values).expect("the call is valid");
    });
    let c = time(&values, |values| in_c(location as i32, values.as_ptr()));
    let gl = time(&values, |values| in_gl(Some(&glow::NativeUniformLocation(location)), values));
    println!("{name:<10} {rust:>8.1} {c:>8.1} {gl:>8.1}");
}

fn main() -> Result<()> {
    let module = tools::compile(Stage::Fragment, SOURCE, &["-G"])?;
    let (mut service, mut state) = (Service::new(Target::desktop()), ContextState::default());
    let (program, shader) = (service.create_program(), service.create_shader(Stage::Fragment));
    service.shader_binary(&[shader], &module)?;
    service.specialize_shader(shader, "main", &[])?;
    service.attach_shader(program, shader)?;
    service.link_program(program)?;
    state.use_program(&mut service, Some(program))?;
    let (rust, binary) = ((&state, &service), state.uniform_target(&service)?.binary());

    let context = Context::new()?;
    let on_mesa =
        DriverProgram::from_spirv(&context, &[SpirvStage::new(Stage::Fragment, &module)], false)?;
    let gl = context.gl();
    // SAFETY: the GL context is current, and each pointer has as many values as its call reads.
    unsafe {
        gl.use_program(Some(on_mesa.handle()));
        let c = &*glspvCreateContext(glspvCreateTarget(c"desktop".as_ptr()).as_deref())
            .expect("the target is built in");
        let name = glspvCreateProgram(Some(c));
        glspvProgramBinary(
            Some(c),
            name,
            PROGRAM_BINARY_FORMAT,
            binary.as_ptr().cast(),
            binary.len() as i32,
        );
        glspvUseProgram(Some(c), name);

        println!("{:<10} {:>8} {:>8} {:>8}   ns for each call", "uniform", "service", "C", "Mesa");
        for (name, location, count) in [("vec4", 0, 1), ("vec4[64]", 2, 64)] {
            row(
                rust,
                (name, location, UniformCall::vectors(4, count), 4 * count as usize),
                |at, values| glspvUniform4fv(c, at, count, values),
                |at, values| gl.uniform_4_f32_slice(at, values),
            );
        }
        row(
            rust,
            ("mat4", 1, UniformCall::matrices(4, 4, 1, false), 16),
            |at, values| glspvUniformMatrix4fv(c, at, 1, 0, values),
            |at, values| gl.uniform_matrix_4_f32_slice(at, false, values),
        );
        row(
            rust,
            ("sampler", 66, UniformCall::vectors(1, 1), 1),
            |at, values| glspvUniform1iv(c, at, 1, values),
            |at, values| gl.uniform_1_i32_slice(at, values),
        );
        ensure!(glspvGetError(Some(c)) == 0 && gl.get_error() == 0, "a call was refused");
    }
    Ok(())
}
