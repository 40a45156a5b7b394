//! Random resources of every kind, with expressions that use them, and contents to bind.
//!
//! Every number is a small multiple of a power of two, so that sums are exact in any order.

use crate::property::Choices;
use glspv::ir::Scalar;
use glspv::query::GlType;
use glspv::vulkan::{Layout, Numbering, Resource as Kind, Scheme};
use glspv::{Program, Stage};
use glspv_harness::vulkan::{Picture, Scene, TexelFormat};
use glspv_harness::{BufferKind, Input};

/// Declarations, and `float` expressions that use them.
///
/// In them `@` stands for a location, and `?` for a dynamically uniform 0 or 1. The bindings are above
/// those of the generator of compute shaders.
struct Resource(&'static str, &'static [&'static str]);

const RESOURCES: &[Resource] = &[
    Resource("@ uniform vec3 plain; @ uniform float scalars[3];", &["plain.z + plain.x * 2", "scalars[? + 1]"]),
    Resource("@ uniform mat3x2 skew[2]; @ uniform ivec2 table[2][2];", &["(skew[?] * vec3(1, 2, 4)).y", "skew[1][2][?]", "table[?][?].y"]),
    Resource(
        "@ uniform bool flag; @ uniform bvec3 flags[2]; float count(bvec3 all[2]) { return float(all[1].x) + 2 * float(all[0].z); }",
        &["mix(0.25, 1.5, flag)", "float(flags[?][? + 1])", "float(any(flags[?]))", "count(flags)"],
    ),
    Resource("@ uniform dvec3 precise3[2]; @ uniform dmat2 fine;", &["float(precise3[?].z)", "float(fine[?].y)"]),
    Resource(
        "struct Inner { bool on; vec2 size; }; struct Outer { float first; Inner inner[2]; mat2 turn; };
        @ uniform Outer outer[2]; float area(Outer it) { return mix(it.inner[0].size.y, it.turn[1].x, it.inner[1].on); }",
        &["outer[?].inner[?].size.x", "area(outer[?])"],
    ),
    Resource(
        "struct Layer { sampler2D maps[2]; float weight; bool on; sampler2D mask; };
        struct Material { sampler2DRect rect; vec2 bias; Layer layers[2]; };
        @ uniform Material materials[2];
        float shade(Layer layer) { return layer.weight * textureLod(layer.mask, TEXEL, 0).x + float(layer.on); }",
        &[
            "textureLod(materials[?].layers[?].maps[?], TEXEL, 0).y + materials[?].layers[1].weight",
            "shade(materials[1].layers[0]) + materials[?].bias.y",
            "texture(materials[?].rect, vec2(2.5, 1.5)).z",
        ],
    ),
    Resource(
        "@ layout(binding = 0) uniform sampler2D tiles[2][2];",
        &["textureLod(tiles[?][?], TEXEL, 0).x", "texelFetch(tiles[1][?], ivec2(?, 1), 0).w", "textureSize(tiles[?][0], 0).y"],
    ),
    Resource(
        "@ layout(binding = 4) uniform sampler2DRect rects[2];",
        &[
            "texture(rects[?], vec2(1.5 + ?, 0.5 + ?)).x",
            "textureProj(rects[?], vec3(5, 3, 2)).y + textureProj(rects[0], vec4(1, 3, 9, 2)).x",
            "texelFetch(rects[?], ivec2(2, ?)).z + texelFetchOffset(rects[1], ivec2(0), ivec2(1)).x",
            "dot(vec2(textureSize(rects[?])), vec2(1, 0.25))",
            "dot(textureGather(rects[?], vec2(1.25, 0.75), 1), vec4(1, 2, 4, 8))",
            "textureGrad(rects[?], vec2(2.5, 1.5), vec2(1, 0), vec2(0, 1)).w",
        ],
    ),
    Resource("@ layout(binding = 6) uniform samplerBuffer lists[2];", &["texelFetch(lists[?], 2 + ?).y", "textureSize(lists[1])"]),
    Resource(
        "@ layout(binding = 8) uniform sampler3D volume; @ layout(binding = 9) uniform sampler2DArray layers;",
        &["textureLod(volume, vec3(TEXEL, 0.25 + 0.5 * ?), 0).x", "textureLod(layers, vec3(TEXEL, ?), 0).z"],
    ),
    Resource(
        "@ layout(binding = 10) uniform sampler2DShadow shadow; @ layout(binding = 11) uniform sampler2DRectShadow rectShadow;",
        &["textureLod(shadow, vec3(TEXEL, 0.53), 0)", "texture(rectShadow, vec3(0.5 + ?, 1.5, 0.53))"],
    ),
    Resource(
        "@ layout(binding = 0, rgba32f) readonly uniform image2D cells[2][2];
        @ layout(binding = 4, rgba32f) readonly uniform image2DRect rectImage;
        @ layout(binding = 5, rgba32f) readonly uniform imageBuffer listImage;",
        &["imageLoad(cells[?][?], ivec2(1, ?)).x", "imageLoad(rectImage, ivec2(2, ?)).y + imageSize(rectImage).x", "imageLoad(listImage, 1 + ?).z"],
    ),
    Resource("@ layout(binding = 6, r32ui) uniform uimage2D marks;", &["float(imageAtomicOr(marks, ivec2(?, ?), 2u << STAGE) & 0u)"]),
    Resource(
        "layout(std140, binding = 5) uniform Single { vec2 pair; layout(row_major) mat2x3 rows; } single;
        layout(std140, binding = 6) uniform Many { float values[2]; } many[2][2];",
        &["single.rows[?].z + single.pair.y", "many[?][?].values[?]"],
    ),
    Resource("layout(std430, binding = 6) readonly buffer Stores { float head; vec2 tail[]; } stores[2][2];", &["stores[?][?].tail[?].y", "stores[0][?].head + stores[1][0].tail.length()"]),
    Resource("layout(std430, binding = 10) coherent buffer Log { uint marked[2]; }; float mark(int at) { atomicOr(marked[at], 2u << STAGE); memoryBarrier(); return 1; }", &["mark(?)"]),
    Resource("layout(binding = 0, offset = 4) uniform atomic_uint still[2];", &["float(atomicCounter(still[?]) >> 20)"]),
    Resource(
        "layout(binding = 0, offset = 16) uniform atomic_uint ups[2]; layout(binding = 0, offset = 28) uniform atomic_uint down;
        float tally(int at) { if (COUNTS) { atomicCounterIncrement(ups[at]); memoryBarrierAtomicCounter(); atomicCounterDecrement(down); } return 1; }",
        &["tally(?)"],
    ),
];

const BITS: &str = "layout(location = 0) uniform int bits;";

/// The source for GL, in which `bits` is the constant that [`Contents`] of this `seed` has. llvmpipe
/// crashes on a dynamic index into samplers while textures of other targets are bound.
pub fn with_constant_bits(source: &str, seed: u64) -> String {
    source.replace(BITS, &format!("const int bits = {};", seed % 64))
}

/// Declarations of some resources, and `float resources()`, which uses them. `counts` is whether each
/// invocation of the stage is sure to run once, so that it may step counters.
pub fn function(choices: &mut Choices, stage: Stage, most: u32, counts: bool) -> String {
    let mut text = format!(
        "#define STAGE {}\n#define COUNTS {counts}\n#define TEXEL vec2(0.375 + 0.5 * (bits & 1), 0.8)
{BITS}\n",
        stage as u32
    );
    let mut chosen: Vec<_> =
        (0..choices.range(0..=most)).map(|_| choices.index(RESOURCES.len())).collect();
    chosen.sort_unstable();
    chosen.dedup();
    let mut sum = String::from("0.0");
    for index in chosen {
        let (Resource(declarations, uses), mut first) = (&RESOURCES[index], 1 + 40 * index);
        text += &replace_each(declarations, '@', || {
            first += 8;
            format!("layout(location = {})", first - 8)
        });
        text.push('\n');
        for weight in 1..=choices.range(1..=2) {
            let used = replace_each(choices.pick(uses), '?', || match choices.range(0..6) {
                constant @ 0..2 => constant.to_string(),
                bit => format!("(bits >> {bit} & 1)"),
            });
            sum += &format!("\n  + {weight} * ({used})");
        }
    }
    text + &format!("float resources() {{ return ({sum}) / 8; }}\n")
}

fn replace_each(text: &str, mark: char, mut new: impl FnMut() -> String) -> String {
    text.chars().map(|it| if it == mark { new() } else { it.into() }).collect()
}

/// The default scheme, or one that uses three sets and GL's bindings. The default block stays first:
/// Debian 12's lavapipe corrupts its heap if a branch depends on a late uniform buffer alone.
pub fn scheme(is_own: bool) -> Scheme {
    let own = Scheme::default()
        .with_kind(Kind::Sampler, Numbering::starting_at(2, 3))
        .with_kind(Kind::Image, Numbering::by_gl_binding(2, 0))
        .with_kind(Kind::StorageBlock, Numbering::by_gl_binding(0, 8))
        .with_kind(Kind::UniformBlock, Numbering::starting_at(3, 1));
    if is_own { own } else { Scheme::default() }
}

/// Something to bind for each of the resources.
pub struct Contents {
    buffers: Vec<(BufferKind, u32, Vec<u8>)>,
    default_block: Vec<u8>,
    units: Vec<(u32, u32)>,
    textures: Vec<Picture>,
    images: Vec<Picture>,
}

impl Contents {
    pub fn new(seed: u64, program: &Program, layout: &Layout) -> Contents {
        use glow::{TEXTURE_2D as FLAT, TEXTURE_BUFFER as LIST, TEXTURE_RECTANGLE as RECT};
        let rng = &mut fastrand::Rng::with_seed(seed);
        let bindings = (5..10)
            .map(|at| (BufferKind::Uniform, at))
            .chain((6..11).map(|at| (BufferKind::Storage, at)));
        let buffers = bindings
            .chain([(BufferKind::Counter, 0)])
            .map(|(kind, at)| (kind, at, floats(rng, 16)));
        let buffers = buffers.collect();
        let mut picture = |(target, format)| {
            let size = match target {
                LIST => [5, 1, 1],
                FLAT => [4, rng.u32(2..5), 1],
                RECT => [rng.u32(3..7), rng.u32(2..6), 1],
                _ => [4, 2, 2],
            };
            let count =
                size.iter().product::<u32>() * if format == TexelFormat::Colors { 4 } else { 1 };
            Picture { target, format, size, is_filtered: false, bytes: floats(rng, count) }
        };
        let colors = |target| (target, TexelFormat::Colors);
        let textures = [
            FLAT,
            FLAT,
            FLAT,
            FLAT,
            RECT,
            RECT,
            LIST,
            LIST,
            glow::TEXTURE_3D,
            glow::TEXTURE_2D_ARRAY,
        ];
        let textures = textures
            .map(colors)
            .into_iter()
            .chain([FLAT, RECT].map(|it| (it, TexelFormat::Depths)));
        let textures = textures.map(&mut picture).collect();
        let images = [FLAT, FLAT, FLAT, FLAT, RECT, LIST]
            .map(colors)
            .into_iter()
            .chain([(FLAT, TexelFormat::Words)]);
        let images = images.map(&mut picture).collect();
        Contents {
            buffers,
            default_block: default_block(rng, layout, seed % 64),
            units: units(rng, program),
            textures,
            images,
        }
    }

    pub fn scene(&self) -> Scene<'_> {
        let buffers =
            self.buffers.iter().map(|&(kind, binding, ref bytes)| Input { kind, binding, bytes });
        Scene {
            buffers: buffers.collect(),
            default_block: &self.default_block,
            units: self.units.clone(),
            textures: (0..).zip(&self.textures).collect(),
            images: (0..).zip(&self.images).collect(),
            ..Scene::default()
        }
    }
}

/// Sixteenths from 0 to 1.
pub fn floats(rng: &mut fastrand::Rng, count: u32) -> Vec<u8> {
    (0..count).flat_map(|_| (f32::from(rng.u8(0..=16)) / 16.0).to_ne_bytes()).collect()
}

/// A value for each component of each loose uniform, where the layout says that it lies.
fn default_block(rng: &mut fastrand::Rng, layout: &Layout, bits: u64) -> Vec<u8> {
    let Some(block) = &layout.default_block else { return Vec::new() };
    let mut bytes = vec![0xEE; block.size as usize];
    for member in &block.members {
        let shape = member.ty.shape().unwrap();
        for at in 0..member.array_size * shape.components() {
            let (element, component) = (at / shape.components(), at % shape.components());
            let (column, row) =
                (component / u32::from(shape.rows), component % u32::from(shape.rows));
            let offset =
                member.offset + element * member.array_stride + column * member.matrix_stride;
            let bits = match shape.scalar {
                Scalar::Bool => rng.u64(0..2),
                _ if member.name == "bits" => bits,
                float if float.is_float() => float.float_bits(f64::from(rng.u8(0..16)) / 16.0),
                _ => rng.u64(0..8),
            };
            shape
                .scalar
                .write_bits(bits, &mut bytes[(offset + row * shape.scalar.bytes()) as usize..]);
        }
    }
    bytes
}

/// A unit for each sampler in a struct, which can have no binding.
fn units(rng: &mut fastrand::Rng, program: &Program) -> Vec<(u32, u32)> {
    let mut units = Vec::new();
    for uniform in program.uniforms().iter().filter(|it| program[it.name].starts_with("materials"))
    {
        if let (GlType::Sampler(_), Some(first)) = (uniform.ty, uniform.location()) {
            let suitable = if uniform.ty.glsl() == "sampler2D" { 0..4 } else { 4..6 };
            units.extend(
                (first..first + uniform.array_size).map(|at| (at, rng.u32(suitable.clone()))),
            );
        }
    }
    units
}
