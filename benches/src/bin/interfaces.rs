//! Times a small and a large whole program, from bytes to linked and dropped, and then one look-up by
//! name, through each interface. With `--driver`, only GL is timed, as the example driver.

use anyhow::{Result, ensure};
use glow::HasContext;
use glspv::service::Service;
use glspv::{EmitOptions, LinkOptions, Module, Program, ProgramInterface, Shader, Stage, Target};
use glspv_benches::timing::{median, seconds};
use glspv_capi::*;
use glspv_harness::{Context, DriverProgram, SpirvStage, tools};
use std::ffi::CString;
use std::hint::black_box;

const STAGES: [Stage; 2] = [Stage::Vertex, Stage::Fragment];
const SHADER_BINARY_FORMAT_SPIR_V: u32 = 0x9551;
const LOOK_UPS: u32 = 1000;

type Modules = [Vec<u8>; 2];

/// The median microseconds of `work`, over about a third of a second.
fn time(mut work: impl FnMut()) -> f64 {
    let rounds = (0.3 / seconds(&mut work)).clamp(5.0, 5000.0) as u32;
    1e6 * median((0..rounds).map(|_| seconds(&mut work)))
}

/// The nanoseconds of a look-up, and `None` if it finds nothing.
fn time_look_up(look_up: impl Fn() -> bool) -> Option<f64> {
    look_up().then(|| {
        time(|| (0..LOOK_UPS).for_each(|_| _ = black_box(look_up()))) * 1e3 / f64::from(LOOK_UPS)
    })
}

fn row(size: &str, interface: &str, link: f64, look_up: Option<f64>) {
    let look_up = look_up.map_or("-".to_owned(), |nanoseconds| format!("{nanoseconds:.0}"));
    println!("{size:<6} {interface:<30} {link:>10.1} {look_up:>11}");
}

fn in_rust<'a>(modules: &'a Modules, target: &Target) -> ([Shader<'a>; 2], Program) {
    let shader =
        |at: usize| Module::parse(&modules[at], target)?.specialize(STAGES[at], "main", &[]);
    let shaders = [0, 1].map(|at| shader(at).expect("the benchmark's shaders are valid"));
    let program = glspv::link(&shaders, target, LinkOptions::default()).expect("they link");
    (shaders, program)
}

fn in_service(modules: &Modules, target: &Target) -> Result<(Service, glspv::service::Handle)> {
    let mut service = Service::new(target.clone());
    let program = service.create_program();
    for (stage, module) in STAGES.into_iter().zip(modules) {
        let shader = service.create_shader(stage);
        service.shader_binary(&[shader], module)?;
        service.specialize_shader(shader, "main", &[])?;
        service.attach_shader(program, shader)?;
    }
    service.link_program(program)?;
    Ok((service, program))
}

fn in_c(modules: &Modules, target: Option<&GlspvTarget>) -> (Option<Box<GlspvContext>>, u32) {
    let owned = glspvCreateContext(target);
    let context = owned.as_deref();
    let program = glspvCreateProgram(context);
    for (stage, module) in STAGES.into_iter().zip(modules) {
        let shader = glspvCreateShader(context, stage.gl_enum());
        let (bytes, length) = (module.as_ptr().cast(), module.len() as i32);
        // SAFETY: each pointer comes with its length, and there are no constants.
        unsafe {
            glspvShaderBinary(context, 1, &shader, SHADER_BINARY_FORMAT_SPIR_V, bytes, length);
            glspvSpecializeShader(
                context,
                shader,
                c"main".as_ptr(),
                0,
                std::ptr::null(),
                std::ptr::null(),
            );
        }
        glspvAttachShader(context, program, shader);
    }
    glspvLinkProgram(context, program);
    (owned, program)
}

fn library(size: &str, modules: &Modules, name: &str) -> Result<()> {
    let target = Target::desktop();
    let (shaders, program) = in_rust(modules, &target);
    let look_up =
        time_look_up(|| program.location(ProgramInterface::Uniform, black_box(name)).is_some());
    row(size, "Rust", time(|| drop(black_box(in_rust(modules, &target)))), look_up);

    let (service, handle) = in_service(modules, &target)?;
    let find = || service.program(handle).ok()?.uniform_location(black_box(name)).ok()?;
    row(
        size,
        "service",
        time(|| drop(black_box(in_service(modules, &target)))),
        time_look_up(|| find().is_some()),
    );

    // SAFETY: the strings are terminated.
    let (c_target, c_name) =
        (unsafe { glspvCreateTarget(c"desktop".as_ptr()) }, CString::new(name)?);
    let (context, c_program) = in_c(modules, c_target.as_deref());
    // SAFETY: as above.
    let look_up = time_look_up(
        || unsafe { glspvGetUniformLocation(context.as_deref(), c_program, c_name.as_ptr()) } >= 0,
    );
    ensure!(look_up.is_some(), "the program did not link in C");
    row(size, "C", time(|| drop(black_box(in_c(modules, c_target.as_deref())))), look_up);

    let each = |job: &dyn Fn(&Shader) -> bool| time(|| assert!(shaders.iter().all(job)));
    row(size, "then translate", each(&|shader| shader.translate().is_ok()), None);
    row(
        size,
        "or emit",
        each(&|shader| glspv::emit(shader, &program, EmitOptions::default()).is_ok()),
        None,
    );
    let assign = || glspv::assign::assign(&shaders, &target, &mut Default::default()).is_ok();
    row(size, "or assign", time(|| assert!(assign())), None);
    Ok(())
}

fn gl(size: &str, interface: &str, context: &Context, modules: &Modules, name: &str) -> Result<()> {
    let stages = [0, 1].map(|at| SpirvStage::new(STAGES[at], &modules[at]));
    let link = || DriverProgram::from_spirv(context, &stages, false);
    let program = link()?;
    // SAFETY: the context is current, and the program is its own.
    let look_up = time_look_up(|| {
        unsafe { context.gl().get_uniform_location(program.handle(), name) }.is_some()
    });
    row(size, interface, time(|| assert!(link().is_ok())), look_up);
    Ok(())
}

fn main() -> Result<()> {
    let is_driver = std::env::args().any(|argument| argument == "--driver");
    let small = [
        include_str!("../../../examples/shaders/lit.vert"),
        include_str!("../../../examples/shaders/lit.frag"),
    ];
    let large =
        [include_str!("../../shaders/material.vert"), include_str!("../../shaders/material.frag")];
    let context = Context::new()?;
    if !is_driver {
        println!("{:<6} {:<30} {:>10} {:>11}", "size", "interface", "µs", "look-up ns");
    }
    for (size, [vertex, fragment]) in [("small", small), ("large", large)] {
        let modules = [
            tools::compile(STAGES[0], vertex, &["-G"])?,
            tools::compile(STAGES[1], fragment, &["-G"])?,
        ];
        let (_, program) = in_rust(&modules, &Target::desktop());
        let loose = program.uniforms().iter().rfind(|uniform| uniform.location().is_some());
        let name = loose.map_or("", |uniform| &program[uniform.name]);
        if !is_driver {
            library(size, &modules, name)?;
        }
        gl(
            size,
            if is_driver { "GL, example driver over Mesa" } else { "GL, Mesa" },
            &context,
            &modules,
            name,
        )?;
    }
    Ok(())
}
