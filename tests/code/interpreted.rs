//! The reference back end of `examples/interpreter` writes what Mesa writes.

#[path = "../../examples/interpreter/main.rs"]
#[allow(dead_code, reason = "its `main` is not called")]
pub mod interpreter;

use crate::generated::property::{self, Choices, TestCaseError, TestCaseResult, fail};
use crate::generator::{self, slots};
use crate::goldens::{Case, counting};
use crate::stage::words;
use crate::support::{glsl, repository, shader};
use glspv::service::{Service, UniformCall};
use glspv::{LinkOptions, Program, ProgramCode, Shader, Stage, Target, passes};
use glspv_harness::{BufferKind, Context, DriverProgram, Input, SpirvStage};
use interpreter::machine::{Binding, Buffers, dispatch};
use std::fmt;

/// How far a float may be from Mesa's, as a share of its size or of 1, whichever is greater.
const TOLERANCE: f32 = 1e-3;

pub fn expanded(shader: &Shader<'_>, target: &Target, is_optimized: bool) -> ProgramCode {
    let mut code = ProgramCode::link([shader], target, LinkOptions::default()).unwrap();
    if is_optimized {
        code.optimize().unwrap();
    }
    code.run(&[passes::LOWER, passes::TO_SLOTS, passes::EXPAND].concat()).unwrap();
    if is_optimized {
        code.run(passes::CLEAN_UP).unwrap();
    }
    crate::lowered::check_is_small(&code.stages()[0]);
    code
}

fn binding_of(input: &Input<'_>) -> Binding {
    match input.kind {
        BufferKind::Uniform => Binding::Uniform(input.binding),
        BufferKind::Storage => Binding::Storage(input.binding),
        BufferKind::Counter => Binding::Counters(input.binding),
    }
}

/// A default block in which each word, padding too, is a small integer as a float.
fn random_default_block(program: &Program, seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let words = 0..program.default_block().size() / 4;
    words.flat_map(|_| f32::from(rng.u16(1..1024)).to_ne_bytes()).collect()
}

struct Random {
    source: String,
    contents: u64,
}

impl fmt::Display for Random {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#version 460\n// contents {}\n{}", self.contents, self.source)
    }
}

fn check(context: &Context, Random { source, contents }: &Random) -> TestCaseResult {
    let (module, target) = (glsl(Stage::Compute, source), Target::desktop());
    let shader = shader(&module, &target).map_err(|log| TestCaseError::reject(log.to_string()))?;
    let codes = [false, true].map(|is_optimized| expanded(&shader, &target, is_optimized));
    let program = codes[0].program();
    let (blocks, uniforms) =
        (generator::Buffers::new(*contents), random_default_block(program, *contents));
    let (mut inputs, zeros) = (blocks.inputs(), [0; slots::RESULT_BYTES]);
    let (kind, bytes) = (BufferKind::Counter, &counting()[..slots::COUNTER_BYTES]);
    inputs.extend([slots::INTEGERS, slots::REALS].map(|binding| Input::storage(binding, &zeros)));
    inputs.push(Input { kind, binding: 0, bytes });

    let stages = [SpirvStage::new(Stage::Compute, &module)];
    let driver = DriverProgram::from_spirv(context, &stages, false).map_err(fail)?;
    driver.set_default_block(program, &uniforms).map_err(fail)?;
    let outputs = driver.run([1; 3], &inputs).map_err(fail)?;
    for (code, form) in codes.iter().zip(["plain", "optimized"]) {
        let mut buffers: Buffers =
            inputs.iter().map(|it| (binding_of(it), it.bytes.to_vec())).collect();
        buffers.insert(Binding::DefaultBlock, uniforms.clone());
        dispatch(code, [1; 3], &mut buffers).map_err(fail)?;
        let written = inputs.iter().filter(|input| input.kind != BufferKind::Uniform);
        for (binding, expected) in written.map(binding_of).zip(&outputs) {
            let agree = |&(ours, theirs): &(u32, u32)| {
                let [a, b] = [ours, theirs].map(f32::from_bits);
                ours == theirs
                    || binding == Binding::Storage(slots::REALS)
                        && (a - b).abs() <= TOLERANCE * b.abs().max(1.0)
            };
            let mut pairs = words(&buffers[&binding]).into_iter().zip(words(expected)).enumerate();
            if let Some((at, (ours, theirs))) = pairs.find(|(_, pair)| !agree(pair)) {
                return Err(fail(format!(
                    "{form}: word {at} of {binding:?} is {ours:x}, not {theirs:x}"
                )));
            }
        }
    }
    Ok(())
}

#[test]
fn random_shaders_write_the_same_bytes_as_on_mesa() {
    let context = Context::new().unwrap();
    let random = |choices: &mut Choices| Random {
        contents: choices.range(..).into(),
        source: slots::shader(choices),
    };
    property::check(8, random, |random| check(&context, random));
}

/// The interpreter has no textures or images.
#[test]
fn each_source_writes_what_it_says() {
    let mut count = 0;
    for case in Case::all("") {
        let Some(expected) =
            ["writes", "writes when flat", "interpreted"].iter().find_map(|name| case.words(name))
        else {
            continue;
        };
        let code = expanded(&case.linked().shader, &case.target, false);
        let mut buffers =
            Buffers::from([Binding::Uniform(0), Binding::Storage(0)].map(|at| (at, counting())));
        buffers
            .insert(Binding::DefaultBlock, code.program().default_block().initial_bytes().to_vec());
        match dispatch(&code, [1; 3], &mut buffers).map_err(|error| error.to_string()) {
            Err(error) if ["`image_at`", "`sampler_at`"].iter().any(|it| error.contains(it)) => {
                continue;
            }
            result => result.unwrap(),
        }
        assert_eq!(words(&buffers[&Binding::Storage(0)])[..expected.len()], expected);
        count += 1;
    }
    assert!(count > 10);
}

#[test]
fn the_example_lists_the_primes_from_100() {
    let (target, path) = (Target::desktop(), repository("examples/shaders/primes.comp.spv"));
    let code = expanded(&shader(&std::fs::read(path).unwrap(), &target).unwrap(), &target, false);
    let buffers = interpreter::run_on_zeros(&code).unwrap();
    assert_eq!(words(&buffers[&Binding::Storage(0)]), [101, 103, 107, 109, 113, 127, 131, 0]);
    assert_eq!(words(&buffers[&Binding::Counters(0)]), [7]);
}

#[test]
fn lowered_code_reads_what_the_uniform_store_holds() {
    let source = "
        layout(local_size_x = 1) in;
        struct Light { bool on; sampler2D unused; dvec3 far; mat2x3 turn; int steps[2]; };
        layout(location = 1) uniform int which;
        layout(location = 2) uniform Light lights[2];
        layout(location = 20) uniform uvec2 kept = uvec2(5, 6);
        layout(std430, binding = 0) buffer Results { uint results[5]; };
        void main() {
            results = uint[](uint(lights[which].on), uint(lights[which].far.z),
                uint(lights[which].turn[1].y), uint(lights[which].steps[which]), kept.y);
        }";
    let mut gl = Service::new(Target::desktop());
    let (program, shader) = (gl.create_program(), gl.create_shader(Stage::Compute));
    gl.shader_binary(&[shader], &glsl(Stage::Compute, source)).unwrap();
    gl.specialize_shader(shader, "main", &[]).unwrap();
    gl.attach_shader(program, shader).unwrap();
    gl.link_program(program).unwrap();
    let linked = gl.program(program).unwrap().require_linked().unwrap();
    // The second light starts at location 8.
    linked.set_uniform(1, UniformCall::vectors(1, 1), &[1i32]).unwrap();
    linked.set_uniform(8, UniformCall::vectors(1, 1), &[0.5f32]).unwrap();
    linked.set_uniform(10, UniformCall::vectors(3, 1), &[10.0f64, 11.0, 12.0]).unwrap();
    linked
        .set_uniform(
            11,
            UniformCall::matrices(2, 3, 1, false),
            &[20f32, 21.0, 22.0, 23.0, 24.0, 25.0],
        )
        .unwrap();
    linked.set_uniform(12, UniformCall::vectors(1, 2), &[30i32, 31]).unwrap();

    let mut code = linked.code().clone();
    code.run(&[passes::LOWER, passes::TO_SLOTS, passes::EXPAND].concat()).unwrap();
    let uniforms = (Binding::DefaultBlock, linked.uniforms().bytes().to_vec());
    let mut buffers = Buffers::from([uniforms, (Binding::Storage(0), vec![0; 20])]);
    dispatch(&code, [1; 3], &mut buffers).unwrap();
    assert_eq!(words(&buffers[&Binding::Storage(0)]), [1, 12, 24, 31, 6]);
}
