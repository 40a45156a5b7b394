//! Separate textures and samplers become the pairs that are used.

use crate::converted::*;
use glspv::convert::{Binding, Bindings, ConvertOptions, SamplerBinding};
use glspv_harness::{Context, Sampling, Texels, Texture};
use pretty_assertions::assert_eq;

/// `look` reads past the right edge, where each of the three samplers finds another texel.
const DECLARATIONS: &str = "#extension GL_EXT_samplerless_texture_functions : require
    layout(set = 0, binding = 0) uniform texture2D single;
    layout(set = 0, binding = 1) uniform texture2D maps[4];
    layout(set = 0, binding = 2) uniform texture2D depths;
    layout(set = 0, binding = 3) uniform textureBuffer texels;
    layout(set = 0, binding = 4) uniform samplerBuffer combinedTexels;
    layout(set = 0, binding = 5) uniform texture2D grid[2][2];
    layout(set = 1, binding = 0) uniform sampler wraps[3];
    layout(set = 1, binding = 1) uniform sampler clamps;
    layout(set = 1, binding = 2) uniform samplerShadow less;
    #define ONE gl_NumWorkGroups.x
    float look(texture2D map, sampler how) { return textureLod(sampler2D(map, how), vec2(1.375, 0.5), 0).x; }
    float outer(sampler how, texture2D map) { return ONE > 0 ? look(map, how) : 0; }";

/// Binds what `gl.bindings` asks for. Texel `x` of a texture is `100 * binding + 10 * element + x`;
/// `look` finds texel 3 with `clamps` and `wraps[0]`, 1 with `wraps[1]` and 2 with `wraps[2]`.
fn run(gl: &Gl, count: usize) -> Vec<f32> {
    let (context, mut units) = (Context::new().unwrap(), Vec::new());
    for entry in &gl.bindings.textures {
        for slot in entry.slots() {
            let row =
                [0, 1, 2, 3].map(|x| [(100 * entry.binding + 10 * slot.element + x) as f32; 4]);
            let texels = match entry.binding {
                2 => Texels::Depths(1, &[0.5]),
                3 | 4 => Texels::Buffer(&row),
                _ => Texels::Colors(4, &row),
            };
            let wraps = [glow::CLAMP_TO_EDGE, glow::REPEAT, glow::MIRRORED_REPEAT];
            let sampling = entry.sampler.map(|sampler| Sampling {
                wrap: wraps[slot.sampler_element as usize],
                compare: sampler.compares.then_some(glow::LESS),
                ..Sampling::NEAREST
            });
            units.push((Texture::new(&context, texels).unwrap(), slot.gl_binding, sampling));
        }
    }
    units.iter().for_each(|(texture, unit, sampling)| texture.bind(*unit, *sampling).unwrap());
    gl.results(&context, count, &[])
}

/// Checks each expression's value, and each pair's name and number of units.
#[track_caller]
fn check(cases: &[(&str, f32)], pairs: &[(&str, usize)]) -> Gl {
    let (values, expected): (Vec<_>, Vec<_>) = cases.iter().copied().unzip();
    let gl = convert(&[storing(DECLARATIONS, &values)]);
    let made =
        gl.bindings.textures.iter().map(|entry| (entry.name.as_str(), entry.slots().count()));
    assert_eq!(made.collect::<Vec<_>>(), pairs);
    assert_eq!(run(&gl, cases.len()), expected);
    gl
}

#[test]
fn pairs_are_found_through_function_parameters() {
    check(
        &[
            ("look(single, clamps)", 3.),
            ("outer(wraps[1], single)", 1.),
            ("outer(clamps, single)", 3.),
        ],
        &[("single_wraps_1", 1), ("single_clamps", 1)],
    );
}

#[test]
fn constant_indices_take_only_the_units_that_they_use() {
    check(
        &[
            ("look(maps[3], wraps[2])", 132.),
            ("outer(wraps[1], maps[1])", 111.),
            ("look(grid[1][0], clamps)", 523.),
        ],
        &[("maps_1_wraps_1", 1), ("maps_3_wraps_2", 1), ("grid_2_clamps", 1)],
    );
}

#[test]
fn dynamic_indices_take_whole_arrays() {
    let textures = [("look(maps[ONE + 1], clamps)", 123.), ("look(maps[3], clamps)", 133.)];
    check(&textures, &[("maps_clamps", 4)]);
    check(&[("outer(wraps[ONE + 1], maps[1])", 112.)], &[("maps_1_wraps", 3)]);
    check(&[("look(grid[ONE][ONE - 1], wraps[1])", 521.)], &[("grid_wraps_1", 4)]);
    let both = [
        ("outer(wraps[ONE], maps[ONE * 3])", 131.),
        ("look(maps[2], wraps[2])", 122.),
        ("texelFetch(maps[ONE], ivec2(0), 0).x", 110.),
    ];
    check(&both, &[("maps_wraps", 12)]);
}

#[test]
fn a_fetch_or_query_shares_a_pair_or_has_no_sampler() {
    let cases = [
        ("texelFetch(single, ivec2(2, 0), 0).x", 2.),
        ("look(single, clamps)", 3.),
        ("textureSize(maps[2], 0).x", 4.),
        ("texelFetch(maps[2], ivec2(1, 0), 0).x", 121.),
        ("textureQueryLevels(maps[2])", 3.),
    ];
    let gl = check(&cases, &[("single_clamps", 1), ("maps_2", 1)]);
    assert_eq!(gl.bindings.textures[1].sampler, None);
}

#[test]
fn comparisons_get_a_shadow_sampler_that_no_fetch_goes_through() {
    let cases = [
        ("textureLod(sampler2DShadow(depths, less), vec3(0.5, 0.5, 0.25), 0)", 1.),
        ("textureLod(sampler2DShadow(depths, less), vec3(0.5, 0.5, 0.75), 0)", 0.),
        ("texelFetch(depths, ivec2(0), 0).x", 0.5),
    ];
    let gl = check(&cases, &[("depths", 1), ("depths_less", 1)]);
    let program = gl.link(&glspv::Target::gl46_min()).unwrap();
    let types: Vec<_> = program.uniforms().iter().map(|uniform| uniform.ty.glsl()).collect();
    assert_eq!(types, ["sampler2D", "sampler2DShadow"]);
    check(&[cases[0], ("textureSize(depths, 0).x", 1.)], &[("depths_less", 1)]);
}

#[test]
fn texel_buffers_are_texture_units() {
    check(
        &[
            ("texelFetch(texels, 2).x", 302.),
            ("texelFetch(combinedTexels, 1).x", 401.),
            ("textureSize(texels)", 4.),
        ],
        &[("texels", 1), ("combinedTexels", 1)],
    );
}

#[test]
fn a_single_pair_takes_its_place_in_a_reused_array_or_its_own_pin() {
    let whole = convert(&[storing(DECLARATIONS, &["look(maps[ONE], wraps[ONE])"])]).bindings;
    let sampler = SamplerBinding { set: 1, binding: 1, element: 0, count: 1, compares: false };
    let pin = Binding { sampler: Some(sampler), ..Binding::pin(0, 0, 14) };
    let pinned = Bindings { textures: vec![pin, whole.textures[0].clone()], ..whole };
    let module = storing(DECLARATIONS, &["look(maps[2], wraps[1])", "look(single, clamps)"]);
    let gl = convert_with(&[module], &ConvertOptions { pinned, ..ConvertOptions::default() });
    let units: Vec<_> = gl.bindings.textures.iter().map(Binding::gl_bindings).collect();
    assert_eq!(units, [14..15, 0..12]);
    assert_eq!(run(&gl, 2), [121., 3.]);
}

#[test]
fn a_pair_keeps_its_unit_after_another_program_takes_the_whole_array() {
    let reusing = |value, pinned| {
        let options = ConvertOptions { pinned, ..ConvertOptions::default() };
        convert_with(&[storing(DECLARATIONS, &[value])], &options)
    };
    let first = reusing("look(single, wraps[0])", Bindings::default());
    let second = reusing("look(single, wraps[ONE])", first.bindings);
    assert_eq!(reusing("look(single, wraps[0])", second.bindings).modules, first.modules);
}
