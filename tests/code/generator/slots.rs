//! Shaders that also have loose uniforms and atomic counters, and that call built-in functions.

use super::types::Scalar::{Double, Float, Int, Uint};
use super::types::Type;
use super::{Generator, INVOCATIONS};
use crate::generated::property::Choices;

/// The storage binding of floats that need only be close. All else has one right answer.
pub const REALS: u32 = 5;
/// The storage binding of the results of exact functions.
pub const INTEGERS: u32 = 4;
/// The bytes that either of those takes.
pub const RESULT_BYTES: usize = 16 * CALLS * INVOCATIONS;
/// The bytes of the counters at binding 0, the only one that glslang has by default.
pub const COUNTER_BYTES: usize = 64;

const CALLS: usize = 5;

/// Each gives a `vec4` from `A`, `B` and `C`, whose components are 64ths strictly between -1 and 1.
/// None is near a step or a pole, unless it gets there exactly.
const OF_REALS: &[&str] = &[
    "roundEven(A * 8.0) + round(B * 8.0 + 0.03125)",
    "trunc(A * 5.0) + ceil(B * 5.0) * 0.25 + floor(C * 5.0) * 8.0",
    "fract(A * 7.0) + sign(B) + abs(C)",
    "mod(A * 9.0, 2.0) + mod(B, vec4(-0.25))",
    "modf(A * 6.0, whole) * 16.0 + modf(B, whole) + whole",
    "frexp(A * 100.0, exponent) + ldexp(B, ivec4(C * 4.0))",
    "min(A, B) + max(B, C) * 3.0 + clamp(C, -0.5, 0.25)",
    "mix(A, B, C) + mix(A, C, lessThan(A, B))",
    "step(A, B) + smoothstep(-0.5, 0.75, C)",
    "fma(A, B, C) + radians(A * 90.0) + degrees(B)",
    "sin(A * 3.0) + cos(B * 3.0) + tan(C)",
    "asin(A)",
    "acos(A)",
    "atan(A * 9.0)",
    "atan(A + 0.0078125, B)",
    "sinh(A * 3.0) + cosh(B) + tanh(C * 5.0)",
    "asinh(A * 9.0) + acosh(B + 2.5) + atanh(C)",
    "exp(A) + exp2(B * 3.0) + pow(C + 1.0, A * 2.0)",
    "log(A + 1.0) + log2(B + 1.0) + sqrt(C + 1.0) + inversesqrt(A + 1.0)",
    "vec4(length(A), distance(B.xyz, C.zyx), dot(A.xy, C.wz), length(B.x))",
    "normalize(A + vec4(2, 0, 0, 0)) + vec4(cross(B.xyz, C.xyz), 0)",
    "faceforward(A, B, C) + reflect(B, C)",
    "refract(A, B, C.x * 0.5 + 1.0)",
    "(mat4(A, B, C, A * B) * mat4(C, B * C, A, B))[word.x % 4u]",
    "(A * mat3x4(B, C, A)).xyzx + transpose(outerProduct(B.xyz, C) * A.y)[1]",
    "vec4(determinant(mat2(A)), determinant(mat3(A, B, C.x)), determinant(mat4(A, B, C, B * A)), 0)",
    "inverse(mat4(A, B, C, A * C) + mat4(5.0)) * B * 5.0",
    "vec4(inverse(mat3(A, B, C.x) + mat3(4.0)) * C.yzw, (C.xy * inverse(mat2(A) + mat2(3.0))).y) * 4.0",
    "unpackUnorm4x8(word.x) + unpackSnorm4x8(word.y)",
    "vec4(unpackUnorm2x16(word.x), unpackSnorm2x16(word.y))",
    "vec4(sqrt(dvec4(A) + 1.0) * length(dvec3(B.xyz)) + mix(dvec4(A), dvec4(B), dvec4(C)))",
];

/// Each gives a `uvec4` from `word`, any four words, and from `A`.
const OF_INTEGERS: &[&str] = &[
    "uvec4(abs(ivec4(word)) + sign(ivec4(word.yzwx) >> 30))",
    "min(word, word.wzyx) + max(word, word.y) * 3u + clamp(word, 1u << 30, 3u << 30)",
    "uvec4(min(ivec4(word), ivec4(word.wzyx)) ^ max(ivec4(word), 7) ^ clamp(ivec4(word), -1 << 30, 1 << 29))",
    "uvec4(findLSB(word << 28) + 64 * findMSB(word >> word.x % 32u) + 4096 * findMSB(ivec4(word) >> 29))",
    "bitfieldExtract(word, int(word.x % 17u), int(word.y % 17u))",
    "uvec4(bitfieldExtract(ivec4(word), int(word.x % 17u), int(word.y % 17u)))",
    "bitfieldInsert(word, word.yzwx, int(word.x % 17u), int(word.y % 17u))",
    "bitfieldReverse(word) + uvec4(bitCount(word))",
    "(uaddCarry(word, word.yzwx, low) + usubBorrow(word, word.zwxy, high), low + 2u * high)",
    "(umulExtended(word, word.yzwx, high, low), high + 3u * low)",
    "(imulExtended(ivec4(word), ivec4(word.yzwx), exponent, signed), uvec4(exponent + 3 * signed))",
    "word / (word.wzyx % 999u + 1u) + uvec4(ivec4(word) / 7 + ivec4(word >> 1) % 13)",
    "uvec4(packUnorm4x8(A * 1.5 + 0.001), packSnorm4x8(A * 1.5 + 0.001), packHalf2x16(A.xy), packHalf2x16(A.zw * 512.0))",
    "uvec4(packUnorm2x16(A.xy * 1.5 + 0.00000125), packSnorm2x16(A.zw * 1.5 + 0.00000125), 0, 0)",
    "floatBitsToUint(vec4(unpackHalf2x16(word.x & 0xBFFFBFFFu | 0x04000400u), frexp(A.xy + 2.0, exponent.xy))) + uint(exponent.x)",
    "uvec4(unpackDouble2x32(packDouble2x32(word.xy & 0xBFFFFFFFu | 0x01000000u) * 2.0), any(lessThan(A, vec4(-0.5))), all(notEqual(word % 4u, uvec4(0))))",
];

/// Counters are indexed alike in all invocations, as GLSL demands, and only one invocation reads
/// `lone`. Mesa misplaces arrays of arrays of them, and crashes on the operations of GLSL 4.60.
const OF_COUNTERS: &[&str] = &[
    "atomicCounterIncrement(hits[choice % 3u]);",
    "atomicCounterDecrement(misses[(choice >> 20) % 2u]);",
    "atomicCounterIncrement(misses[1]);",
    "if (id == 1u) hash += atomicCounterIncrement(lone);",
    "if (id == 1u) hash += atomicCounterDecrement(lone) + atomicCounter(lone);",
];

impl Generator<'_, '_> {
    /// A loose uniform of each type, but for structs that mix doubles with smaller numbers. Mesa
    /// reads those at other offsets than it writes them to, from GLSL too.
    fn loose_uniforms(&mut self) -> String {
        let (mut types, mut location) = (self.types.clone(), 1);
        let holds = |ty: &Type, scalar| ty.holds(&Type::Scalar(scalar));
        let holds_words = |ty: &Type| [Uint, Int, Float].into_iter().any(|it| holds(ty, it));
        types.retain(|ty| !(holds(ty, Double) && holds_words(ty)));
        self.choices.shuffle(&mut types);
        let declare = |ty: &Type| {
            let (name, first) = (self.name("u"), location + self.choices.range(0..3));
            location = first + ty.scalars();
            self.declare(&name, ty, false);
            format!("layout(location = {first}) uniform {ty} {name};\n")
        };
        types.iter().map(declare).collect()
    }
}

pub fn shader(choices: &mut Choices) -> String {
    let work = super::shader_with(choices, |generator| generator.loose_uniforms());
    let mut calls = String::new();
    for call in 0..CALLS {
        let [real, integer] = [OF_REALS, OF_INTEGERS].map(|all| choices.pick(all));
        calls += &format!(
            "  word = uvec4(next(), next(), next(), next());
  A = real(word); B = real(word >> 8); C = real(word >> 16);
  reals[id][{call}] = {real};
  integers[id][{call}] = {integer};
  if (word.x % 4u != 0u) {}\n",
            choices.pick(OF_COUNTERS),
        );
    }
    format!(
        "{}layout(location = 0) uniform uvec2 salt;
layout(binding = 0, offset = 4) uniform atomic_uint hits[3];
layout(binding = 0, offset = 20) uniform atomic_uint lone;
layout(binding = 0, offset = 40) uniform atomic_uint misses[2];
layout(std430, binding = {INTEGERS}) buffer Integers {{ uvec4 integers[{INVOCATIONS}][{CALLS}]; }};
layout(std430, binding = {REALS}) buffer Reals {{ vec4 reals[{INVOCATIONS}][{CALLS}]; }};
uint next() {{ return hash = stir(hash + salt.y); }}
vec4 real(uvec4 word) {{ return (vec4(word % 127u) - 63.0) / 64.0; }}
void main() {{
  first_part();
  uvec4 word, low, high; vec4 A, B, C, whole; ivec4 exponent, signed;
{calls}}}
",
        work.replace("void main()", "void first_part()")
    )
}
