//! The uniform store. `capi/tests` holds each of GL's calls against a real driver.

use crate::*;
use glspv::ProgramInterface;
use glspv::service::GlError::*;
use glspv::service::{Changes, UniformCall, Version};

pub const SOURCE: &str = "#version 460
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(location = 0) uniform vec3 lights[3];
    layout(location = 3) uniform dmat2x3 turn;
    layout(location = 4) uniform bvec2 flags = bvec2(true, false);
    layout(location = 5) uniform int plain;
    struct Odd { uint one[1]; };
    layout(location = 6) uniform Odd odd;
    layout(location = 7) uniform float unused;
    layout(location = 8, binding = 2) uniform sampler2D pages[2];
    layout(location = 10, r32f) uniform image2D sink;
    layout(location = 12) uniform float16_t small;
    layout(binding = 3, std140) uniform Scene { float time; };
    void main() {
        float sum = lights[1].x + float(turn[0].x) + float(flags.x) + plain + odd.one[0] + small + time;
        imageStore(sink, ivec2(0), sum * textureLod(pages[1], vec2(0), 0));
    }";

const ONE: UniformCall = UniformCall::vectors(1, 1);

fn program() -> (Service, Handle, Arc<Linked>) {
    let mut service = service();
    let program = separable(&mut service, &[(Stage::Compute, SOURCE)]);
    let linked = linked(&service, program);
    (service, program, linked)
}

#[test]
fn values_land_where_the_layout_says() {
    let (.., linked) = program();
    // The count runs past the array, and only the values that fit are needed.
    linked.set_uniform(1, UniformCall::vectors(3, 100), &[1f32, 2., 3., 4., 5., 6.]).unwrap();
    linked
        .set_uniform(3, UniformCall::matrices(2, 3, 1, true), &[1f64, 4., 2., 5., 3., 6.])
        .unwrap();
    linked.set_uniform(4, UniformCall::vectors(2, 1), &[-0f32, f32::NAN]).unwrap();
    linked.set_uniform(9, UniformCall::vectors(1, 2), &[7, -1]).unwrap();
    linked.set_uniform(12, ONE, &[1.5f32]).unwrap();

    let store = linked.uniforms();
    let floats: Vec<f32> =
        store.bytes()[..48].chunks(4).map(bytemuck::pod_read_unaligned).collect();
    assert_eq!(floats, [0., 0., 0., 0., 1., 2., 3., 0., 4., 5., 6., 0.]);
    let doubles: Vec<f64> =
        store.bytes()[64..128].chunks(8).map(bytemuck::pod_read_unaligned).collect();
    assert_eq!(doubles, [1., 2., 3., 0., 4., 5., 6., 0.]);
    assert_eq!(store.bytes()[128..136], *bytemuck::bytes_of(&[0u32, 1]));
    assert_eq!(store.bytes()[176..180], *bytemuck::bytes_of(&[0x3E00u16, 0]));
    assert_eq!((store.sampler_units(), store.image_units()), (&[2, 7][..], &[0][..]));
}

#[test]
fn a_wrong_call_changes_nothing_and_says_why() {
    let (.., linked) = program();
    let two = UniformCall::vectors(1, 2);
    let check = |outcome: glspv::service::GlResult, error, reason| {
        assert_eq!(outcome, Err(error));
        assert!(error.message().contains(reason), "{}", error.message());
    };
    check(linked.set_uniform(5, UniformCall::vectors(1, -1), &[1]), InvalidValue, "negative");
    check(
        linked.set_uniform(5, ONE, &[1u32]),
        InvalidOperation,
        "GL_INT, and the call gives `uint`",
    );
    check(linked.set_uniform(0, ONE, &[1f32]), InvalidOperation, "GL_FLOAT_VEC3");
    check(linked.set_uniform(4, UniformCall::vectors(2, 1), &[1f64; 2]), InvalidOperation, "dvec2");
    check(linked.set_uniform(5, two, &[1, 2]), InvalidOperation, "not an array");
    check(linked.set_uniform(8, two, &[1, 100_000]), InvalidValue, "no unit 100000");
    check(linked.set_uniform(10, ONE, &[-1]), InvalidValue, "max_image_units");
    check(linked.set_uniform(8, two, &[1]), InvalidValue, "too few");
    for location in [-2, 11, 13, i32::MAX] {
        check(linked.set_uniform(location, ONE, &[1]), InvalidOperation, "no uniform at");
    }
    for ignored in [-1, 7] {
        linked.set_uniform(ignored, two, &[1, 2]).unwrap();
    }
    assert_eq!(linked.uniforms().version(), Version(1));
    linked.set_uniform(6, two, &[1u32, 2]).unwrap();
}

#[test]
fn queries_convert_to_the_nearest_value() {
    let (.., linked) = program();
    let values = [-2.5, 0.4, 1e300, -1e300, 3e9, f64::INFINITY];
    linked.set_uniform(3, UniformCall::matrices(2, 3, 1, false), &values).unwrap();
    let (least, most) = (i32::MIN, i32::MAX);
    assert_eq!(*linked.uniform_value::<i32>(3).unwrap(), [-3, 0, most, least, most, most]);
    assert_eq!(linked.uniform_value::<u32>(3).unwrap()[..5], [0, 0, u32::MAX, 0, 3_000_000_000]);
    assert_eq!(
        linked.uniform_value::<f32>(3).unwrap()[2..],
        [f32::MAX, f32::MIN, 3e9, f32::INFINITY]
    );
    linked.set_uniform(5, ONE, &[-7]).unwrap();
    assert_eq!(*linked.uniform_value::<u64>(5).unwrap(), [0]);
    assert_eq!(*linked.uniform_value::<i64>(5).unwrap(), [-7]);
    assert_eq!(*linked.uniform_value::<f64>(4).unwrap(), [1.0, 0.0]);
    assert_eq!(*linked.uniform_value::<f32>(9).unwrap(), [3.0]);

    assert!(linked.uniform_value::<f32>(7).unwrap().is_empty());
    assert_eq!(linked.uniform_value::<f32>(-1), Err(InvalidOperation));
    let bounded = |size| linked.bounded_uniform_value::<f64>(0, size).map(|value| value.len());
    assert_eq!([-1, 23, 24].map(bounded), [Err(InvalidValue), Err(InvalidOperation), Ok(3)]);
}

#[test]
fn each_reader_learns_what_has_changed_since_it_last_looked() {
    let (mut service, program, linked) = program();
    let since = |version| linked.uniforms().changes_since(version);
    let version = || linked.uniforms().version();
    let everything = since(Version::default());
    assert_eq!(everything.bytes, 0..linked.default_block().size() as usize);
    assert!(everything.sampler_units && everything.image_units && everything.block_bindings);

    let first = version();
    linked.set_uniform(5, ONE, &[0]).unwrap();
    linked.set_uniform(4, UniformCall::vectors(2, 1), &[9, 0]).unwrap();
    linked.set_uniform(8, ONE, &[2]).unwrap();
    service.uniform_block_binding(program, 0, 3).unwrap();
    assert_eq!(since(first), Changes::default());

    linked.set_uniform(4, UniformCall::vectors(2, 1), &[0, 0]).unwrap();
    let second = version();
    linked.set_uniform(6, ONE, &[1u32]).unwrap();
    linked.set_uniform(10, ONE, &[1]).unwrap();
    assert_eq!((since(first).bytes, since(second).bytes), (128..176, 160..176));
    assert_eq!(linked.uniforms().uniforms_changed_since(first).collect::<Vec<_>>(), [2, 4, 6]);
    let changes = since(second);
    assert!(changes.image_units && !changes.sampler_units && !changes.block_bindings);

    let third = version();
    service.uniform_block_binding(program, 0, 4).unwrap();
    assert!(since(third).block_bindings && since(third).bytes.is_empty());
    assert_eq!(linked.uniforms().block_bindings(ProgramInterface::UniformBlock), [4]);
}
