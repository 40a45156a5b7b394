//! The reference back end of `examples/interpreter` writes what Mesa writes.

#[path = "../../examples/interpreter/main.rs"]
#[allow(dead_code, reason = "its `main` is not called")]
pub mod interpreter;

use crate::generated::property::{self, Choices, TestCaseError, TestCaseResult, fail};
use crate::generator::{self, slots};
use crate::goldens::{Case, counting};
use crate::stage::words;
use crate::support::{glsl, repository, shader};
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
        let Some(expected) = case.words("writes").or(case.words("writes when flat")) else {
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
