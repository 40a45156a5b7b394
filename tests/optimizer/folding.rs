//! What the optimizer computes from constants is what the driver computes from variables.

use crate::optimized::{link, optimized, words};
use crate::support::glsl;
use glspv::Stage;
use glspv::ir::Op;
use glspv_harness::{Context, DriverProgram, Input, SpirvStage};

/// Each gives a `vec4`, or something that makes one, from the `vec4`s `a`, `b` and `c`, and the integers `i` and `u`.
const EXPRESSIONS: &[&str] = &[
    "round(a)",
    "roundEven(a * 10.0)",
    "trunc(b)",
    "abs(b)",
    "sign(b)",
    "floor(b)",
    "ceil(b)",
    "fract(b)",
    "sqrt(a)",
    "inversesqrt(a)",
    "radians(b)",
    "degrees(b)",
    "sin(b)",
    "cos(b)",
    "tan(a)",
    "asin(a)",
    "acos(a)",
    "atan(b)",
    "sinh(b)",
    "cosh(b)",
    "tanh(b)",
    "asinh(b)",
    "acosh(c)",
    "atanh(a)",
    "exp(b)",
    "log(a)",
    "exp2(b)",
    "log2(a)",
    "atan(b, a - 0.5)",
    "pow(a, b)",
    "min(a, b)",
    "max(a, b)",
    "step(a, b)",
    "clamp(b, a, c)",
    "mix(b, c, a)",
    "smoothstep(a, c, b)",
    "fma(a, b, c)",
    "mod(b, a)",
    "mod(c, -a)",
    "a * b.y",
    "dot(a, b)",
    "length(b)",
    "distance(a, b)",
    "normalize(b)",
    "cross(a.xyz, b.xyz), 0",
    "reflect(b, normalize(a))",
    "mat3x4(a, b, c) * b.xyz",
    "c * mat3x4(a, b, c), 0",
    "(mat3x4(a, b, c) * mat2x3(b.xyz, c.yzw))[1]",
    "transpose(mat3x4(a, b, c))[3], 0",
    "outerProduct(a, b.xy)[1]",
    "(mat2x4(a, b) * c.z)[1]",
    "any(lessThan(b, a)), all(lessThan(b, a)), any(lessThan(c, a)), all(lessThan(a, c))",
    "abs(i)",
    "sign(i)",
    "findLSB(i)",
    "findMSB(i)",
    "findMSB(u)",
    "min(i, i.wzyx)",
    "max(i, i.wzyx)",
    "min(u, u.wzyx)",
    "max(u, u.wzyx)",
    "clamp(i, -3, 9)",
    "clamp(u, 3u, 9u)",
    "bitCount(i)",
    "bitfieldReverse(u) >> 24",
    "bitfieldExtract(i, 1, 3)",
    "bitfieldExtract(u, 1, 3)",
    "bitfieldInsert(i, i.wzyx, 2, 4)",
];

/// `zero` is a constant, or a number that the driver cannot know.
fn shader(zero: &str) -> Vec<u8> {
    let stores: String = EXPRESSIONS
        .iter()
        .enumerate()
        .map(|(at, text)| format!("results[{at}] = vec4({text});\n"))
        .collect();
    let source = format!(
        "layout(local_size_x = 1) in;
        layout(binding = 0) buffer Results {{ vec4 results[]; }};
        void main() {{
            int zero = {zero};
            vec4 a = vec4(0.25, 0.7, 0.125, 0.9) + zero, b = vec4(-1.3, 2.6, 0, 0.95) + zero, c = vec4(1.5, 3, 2.2, 7) + zero;
            ivec4 i = ivec4(0, -1, 44, -70) + zero;
            uvec4 u = uvec4(0, 1, 44, 4000000000u) + zero;
            {stores}
        }}"
    );
    glsl(Stage::Compute, &source)
}

#[test]
fn folded_functions_agree_with_the_driver() {
    let (context, constant) = (Context::new().unwrap(), [shader("0")]);
    let mut code = link(&constant);
    code.optimize().unwrap();
    let stage = &code.stages()[0];
    assert!(!stage.has_instruction(|it| matches!(it.op, Op::Alu(_) | Op::Math(_))), "{stage}");
    let run = |module: &[u8]| {
        let program =
            DriverProgram::from_spirv(&context, &[SpirvStage::new(Stage::Compute, module)], false)
                .unwrap();
        let results =
            program.run([1; 3], &[Input::storage(0, &vec![0; 16 * EXPRESSIONS.len()])]).unwrap();
        bytemuck::cast_slice::<u32, [f32; 4]>(&words(&results[0])).to_vec()
    };
    let (folded, computed) =
        (run(&optimized(&constant).unwrap()[0]), run(&shader("int(results[0].x)")));
    for ((text, folded), computed) in EXPRESSIONS.iter().zip(folded).zip(computed) {
        // The driver's inverse trigonometry is only this precise.
        let is_close =
            |row: usize| (folded[row] - computed[row]).abs() <= 1e-3 * computed[row].abs().max(1.0);
        assert!((0..4).all(is_close), "{text}: {folded:?}, but the driver has {computed:?}");
    }
}
