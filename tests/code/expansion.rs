//! Each formula of `MATH_TO_PRIMITIVES` against Rust's own function, at the edges of its domain too.

use crate::interpreted::expanded;
use crate::interpreted::interpreter::machine::{Binding, Buffers, dispatch};
use crate::stage::{bytes, words};
use crate::support::{glsl, shader};
use glspv::ir::Scalar;
use glspv::{Stage, Target};

/// What each of `expressions` gives as a `uint` for each pair of words `a` and `b`, which are the
/// floats `x` and `y`.
fn evaluate(expressions: &[&str], pairs: &[[u32; 2]]) -> Vec<Vec<u32>> {
    let count = expressions.len();
    let stores =
        expressions.iter().enumerate().map(|(at, it)| format!("results[id][{at}] = uint({it});\n"));
    let source = format!(
        "layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Results {{ uint results[][{count}]; }};
        layout(std430, binding = 1) buffer Pairs {{ uvec2 pairs[]; }};
        #define F floatBitsToUint
        void main() {{
            uint id = gl_WorkGroupID.x, a = pairs[id].x, b = pairs[id].y, low, high;
            float x = uintBitsToFloat(a), y = uintBitsToFloat(b), whole;
            int e, f;
            {}
        }}",
        stores.collect::<String>()
    );
    let target = Target::desktop();
    let code = expanded(&shader(&glsl(Stage::Compute, &source), &target).unwrap(), &target, false);
    let mut buffers = Buffers::from([
        (Binding::Storage(0), vec![0; 4 * count * pairs.len()]),
        (Binding::Storage(1), bytes(pairs.as_flattened())),
    ]);
    dispatch(&code, [pairs.len() as u32, 1, 1], &mut buffers).unwrap();
    words(&buffers[&Binding::Storage(0)]).chunks(count).map(<[u32]>::to_vec).collect()
}

fn all_pairs(values: &[u32]) -> Vec<[u32; 2]> {
    values.iter().flat_map(|&a| values.iter().map(move |&b| [a, b])).collect()
}

type Real = (&'static str, fn(f64, f64) -> f64);
type Exact = (&'static str, fn(u32, u32) -> Option<u32>);

/// Where Rust gives no finite `float`, GLSL leaves the result undefined.
#[test]
fn functions_of_reals_are_within_their_stated_bounds() {
    let functions: &[Real] = &[
        ("asin(x)", |x, _| x.asin()),
        ("acos(x)", |x, _| x.acos()),
        ("atan(x)", |x, _| x.atan()),
        ("atan(x, y)", |x, y| if [x, y] == [0.0; 2] { f64::NAN } else { x.atan2(y) }),
        ("tan(x)", |x, _| x.tan()),
        ("sinh(x)", |x, _| x.sinh()),
        ("cosh(x)", |x, _| x.cosh()),
        ("tanh(x)", |x, _| x.tanh()),
        ("asinh(x)", |x, _| x.asinh()),
        ("acosh(x)", |x, _| x.acosh()),
        ("atanh(x)", |x, _| x.atanh()),
        ("exp(x)", |x, _| x.exp()),
        ("log(x)", |x, _| x.ln()),
        ("pow(x, y)", |x, y| {
            if (y * x.log2()).abs() < 16.0 || x == 0.0 && y > 0.0 { x.powf(y) } else { f64::NAN }
        }),
        ("trunc(x)", |x, _| x.trunc()),
        ("ceil(x)", |x, _| x.ceil()),
        ("modf(x, whole)", |x, _| x.fract()),
    ];
    let sizes = [1e-6, 0.1, 0.41, 0.42, 0.5, 0.9, 0.999, 1.0, 1.5, 2.5, 9.0, 1e3, 1e9f32];
    let signed = |size: f32| [size.to_bits(), (-size).to_bits()];
    let values = sizes.into_iter().flat_map(signed).chain([0]);
    let mut pairs = all_pairs(&values.collect::<Vec<_>>());
    // The whole range of the exponentials, and where a square overflows.
    let ends = [1.0003, 87.7, 88.72, 89.41, 8191.0, 8193.0, 1.9e19, f32::MAX];
    let sweep = (1..400).map(|step| step as f32 * 0.2237).chain(ends);
    pairs.extend(sweep.flat_map(signed).map(|x| [x, 1f32.to_bits()]));
    let expressions: Vec<_> = functions.iter().map(|(text, _)| format!("F({text})")).collect();
    let results = evaluate(&expressions.iter().map(String::as_str).collect::<Vec<_>>(), &pairs);
    for (pair, results) in pairs.iter().zip(results) {
        let [x, y] = pair.map(|bits| f64::from(f32::from_bits(bits)));
        for ((text, function), found) in functions.iter().zip(results) {
            let (expected, found) = (function(x, y), f64::from(f32::from_bits(found)));
            let is_steep = ["exp(x)", "sinh(x)", "cosh(x)"].contains(text) && x.abs() > 44.0;
            let bound = if is_steep { 7e-6 } else { 2e-6 };
            let is_close = (found - expected).abs() <= bound * expected.abs().max(1.0);
            assert!(
                is_close || !(expected as f32).is_finite(),
                "{text} of {x}, {y} is {found}, not {expected}"
            );
        }
    }
}

fn check_exactly(functions: &[Exact], pairs: &[[u32; 2]]) {
    let results = evaluate(&functions.iter().map(|it| it.0).collect::<Vec<_>>(), pairs);
    for (&[a, b], results) in pairs.iter().zip(results) {
        for ((text, function), found) in functions.iter().zip(results) {
            let expected = function(a, b).unwrap_or(found);
            assert!(found == expected, "{text} of {a:#x}, {b:#x} is {found:#x}, not {expected:#x}");
        }
    }
}

#[test]
fn functions_of_integers_are_exact() {
    fn field(b: u32) -> Option<(u32, u64)> {
        let (offset, count) = (b & 63, b >> 8 & 63);
        (offset + count <= 32).then_some((offset, (1 << count) - 1))
    }
    let functions: &[Exact] = &[
        ("abs(int(a))", |a, _| Some((a as i32).unsigned_abs())),
        ("sign(int(a))", |a, _| Some((a as i32).signum() as u32)),
        ("findLSB(a)", |a, _| Some(if a == 0 { u32::MAX } else { a.trailing_zeros() })),
        ("findMSB(int(a))", |a, _| {
            Some((if (a as i32) < 0 { !a } else { a }).checked_ilog2().unwrap_or(u32::MAX))
        }),
        ("int(a) % int(b)", |a, b| {
            let (a, b) = (i64::from(a as i32), i64::from(b as i32));
            Some(((a.checked_rem(b)? + b) % b) as u32)
        }),
        ("(umulExtended(a, b, high, low), high)", |a, b| {
            Some(((u64::from(a) * u64::from(b)) >> 32) as u32)
        }),
        ("(imulExtended(int(a), int(b), e, f), e)", |a, b| {
            Some(((i64::from(a as i32) * i64::from(b as i32)) >> 32) as u32)
        }),
        ("(uaddCarry(a, b, high), high)", |a, b| Some(a.overflowing_add(b).1.into())),
        ("(usubBorrow(a, b, high), high)", |a, b| Some((a < b).into())),
        ("bitfieldExtract(a, int(b & 63u), int(b >> 8 & 63u))", |a, b| {
            field(b).map(|(offset, mask)| (u64::from(a) >> offset & mask) as u32)
        }),
        ("bitfieldInsert(~a, a, int(b & 63u), int(b >> 8 & 63u))", |a, b| {
            field(b).map(|(offset, mask)| {
                !a & !((mask << offset) as u32) | ((u64::from(a) & mask) << offset) as u32
            })
        }),
    ];
    let values = [
        0,
        1,
        7,
        32,
        0x011F,
        0x2000,
        0x0804,
        0xFFFF,
        0x1_0000,
        0x7FFF_FFFF,
        0x8000_0000,
        0x9E37_79B9,
        !6,
        !0,
    ];
    check_exactly(functions, &all_pairs(&values));
}

#[test]
fn halves_and_exponents_are_exact() {
    fn float(bits: u32) -> f64 {
        f32::from_bits(bits).into()
    }
    fn nearest_half(x: f64) -> u32 {
        // Infinity counts as the step after the largest number.
        let value = |&half: &u64| Scalar::F16.to_float(half).min(65536.0);
        let below = Scalar::F16.float_bits(x.abs()).saturating_sub(1);
        let distance =
            |half: &u64| ((value(half) - x.abs().min(65536.0)).abs().to_bits(), half % 2);
        let nearest = (below..=(below + 2).min(0x7C00)).min_by_key(distance).unwrap();
        nearest as u32 | u32::from(x.is_sign_negative()) << 15
    }
    fn exponent(a: u32) -> Option<i32> {
        let size = Some(float(a).abs()).filter(|size| size.is_finite())?;
        Some(if size == 0.0 { 0 } else { (size.to_bits() >> 52) as i32 - 1022 })
    }
    fn scaled(a: u32, b: u32) -> Option<u32> {
        let product = (float(a) * 2f64.powi((b as i32).clamp(-500, 500))) as f32;
        (!product.is_nan()).then(|| product.to_bits())
    }
    let functions: &[Exact] = &[
        ("packHalf2x16(vec2(x, 0))", |a, _| (!float(a).is_nan()).then(|| nearest_half(float(a)))),
        ("isnan(unpackHalf2x16(packHalf2x16(vec2(0, x))).y)", |a, _| {
            Some(float(a).is_nan().into())
        }),
        ("F(unpackHalf2x16(a).y)", |a, _| {
            let half = Some(Scalar::F16.to_float((a >> 16).into())).filter(|half| !half.is_nan());
            half.map(|half| (half as f32).to_bits())
        }),
        ("(frexp(x, e), e)", |a, _| exponent(a).map(|it| it as u32)),
        ("(frexp(double(x), e), e)", |a, _| exponent(a).map(|it| it as u32)),
        ("F(frexp(x, e))", |a, _| {
            exponent(a).map(|it| ((float(a) / 2f64.powi(it)) as f32).to_bits())
        }),
        ("F(ldexp(x, int(b)))", scaled),
        ("F(float(ldexp(double(x), int(b))))", scaled),
        ("ldexp(ldexp(double(x), 896), -2200) == 0", |a, _| Some(float(a).is_finite().into())),
    ];
    // Each kind of half, the floats around the ties between them, and a spread of all others.
    let halves = [0, 1, 2, 0x3FF, 0x400, 0x3C00, 0x3C01, 0x7BFF, 0x7C00, 0x8001, 0xFBFF];
    let ties = halves.into_iter().flat_map(|half| {
        let [low, high] =
            [half, half + 1].map(|it| Scalar::F16.to_float(it).clamp(-65536.0, 65536.0));
        let middle = (((low + high) / 2.0) as f32).to_bits();
        [(low as f32).to_bits(), middle - 1, middle, middle + 1, (half as u32) << 16]
    });
    let values = ties.chain((0..200u32).map(|at| at.wrapping_mul(0x9E37_79B9))).chain([
        1,
        0x7F7F_FFFF,
        0x7F80_0000,
    ]);
    let powers = [0, 1, -5, 128, 276, -126, -140, -200, -253, -276, -1000, i32::MIN, i32::MAX];
    let powers = powers.map(|it| it as u32);
    check_exactly(functions, &values.flat_map(|a| powers.map(|b| [a, b])).collect::<Vec<_>>());
}
