//! Random compute shaders write the same bytes once they are optimized.

use crate::generator::{Generator, Kind, Type};
use crate::optimized::{optimized, words};
use crate::property::{self, Choices, fail};
use crate::support::glsl;
use glspv::Stage;
use glspv_harness::{Context, DriverProgram, Input, SpirvStage};

const INVOCATIONS: usize = 8;

/// Each invocation has its own part of shared memory and of the buffer.
const DECLARATIONS: &str = "#version 450
layout(local_size_x = 8) in;
layout(binding = 0, std140) uniform Given { vec4 floats[3]; ivec4 ints; } given_;
struct Own { vec4 floats[3]; ivec4 ints; };
layout(binding = 0, std430) buffer Results { Own own[8]; int hashes[8]; };
shared ivec2 scratch[8][3];
#define id gl_LocalInvocationID.x
int hash = 0, seed = 0;
";

fn shader(choices: &mut Choices) -> String {
    let mut generator = Generator::new(choices);
    let (floats, ints) = (Type(Kind::Float, 4), Type(Kind::Int, 4));
    generator.declare("given_.floats[#]", floats, false);
    generator.declare("given_.ints", ints, false);
    let mut source = DECLARATIONS.to_owned() + &generator.variable(true);
    for _ in 0..generator.choices.range(0..3) {
        source += &generator.function();
    }
    source += "void main() {\nhash = seed = int(id) * 77 + given_.ints.x;\n";
    source += "scratch[id][0] = scratch[id][1] = scratch[id][2] = ivec2(id);\n";
    generator.declare("own[id].floats[#]", floats, true);
    generator.declare("own[id].ints", ints, true);
    generator.declare("scratch[id][#]", Type(Kind::Int, 2), true);
    for _ in 0..generator.choices.range(4..10) {
        source += &generator.statement(2);
        if generator.choices.one_in(8) {
            source += "barrier();\nhash += scratch[7u - id][1].x;\nbarrier();\n";
        }
    }
    source + &generator.note_variables() + "hashes[id] = hash;\n}\n"
}

/// Three `vec4`s of small whole numbers and an `ivec4`, `count` times.
fn contents(count: usize) -> Vec<u32> {
    let word = |at: usize| {
        let number = (at * 7 % 11) as i32 - 5;
        if at % 16 < 12 { (number as f32).to_bits() } else { number as u32 }
    };
    (0..16 * count).map(word).collect()
}

#[test]
fn random_shaders_write_the_same_bytes() {
    let context = Context::new().unwrap();
    let (given, own) = (contents(1), [contents(INVOCATIONS), vec![0; INVOCATIONS]].concat());
    let inputs = [
        Input::uniform(0, bytemuck::cast_slice(&given)),
        Input::storage(0, bytemuck::cast_slice(&own)),
    ];
    let run = |module: &[u8]| -> Vec<u32> {
        let program =
            DriverProgram::from_spirv(&context, &[SpirvStage::new(Stage::Compute, module)], false);
        let words = words(&program.unwrap().run([1; 3], &inputs).unwrap()[0]);
        // GLSL does not keep the sign of a zero.
        let is_float = |at: usize| at < 16 * INVOCATIONS && at % 16 < 12;
        words
            .iter()
            .enumerate()
            .map(|(at, &word)| if is_float(at) && word << 1 == 0 { 0 } else { word })
            .collect()
    };
    property::check(24, shader, |source| {
        let original = glsl(Stage::Compute, source);
        let (expected, found) = (run(&original), run(&optimized(&[original]).map_err(fail)?[0]));
        assert!(
            expected[16 * INVOCATIONS..].iter().any(|&hash| hash != 0),
            "the shader has not run"
        );
        match (0..expected.len()).find(|&at| expected[at] != found[at]) {
            Some(at) => Err(fail(format!("word {at} is {:x}, not {:x}", found[at], expected[at]))),
            None => Ok(()),
        }
    });
}
