//! The type of a uniform of each GLSL type, against the enums of the `glow` crate.

use crate::sketch::program;
use glspv::{ProgramInterface, Property, Stage};

macro_rules! types {
    ($($glsl:ident $gl:ident,)*) => {
        const TYPES: &[(&str, &str, u32)] = &[$((stringify!($glsl), stringify!($gl), glow::$gl),)*];
    };
}

types! {
    float FLOAT, vec2 FLOAT_VEC2, vec3 FLOAT_VEC3, vec4 FLOAT_VEC4,
    double DOUBLE, dvec2 DOUBLE_VEC2, dvec3 DOUBLE_VEC3, dvec4 DOUBLE_VEC4,
    int INT, ivec2 INT_VEC2, ivec3 INT_VEC3, ivec4 INT_VEC4,
    uint UNSIGNED_INT, uvec2 UNSIGNED_INT_VEC2, uvec3 UNSIGNED_INT_VEC3, uvec4 UNSIGNED_INT_VEC4,
    bool BOOL, bvec2 BOOL_VEC2, bvec3 BOOL_VEC3, bvec4 BOOL_VEC4,
    mat2 FLOAT_MAT2, mat2x3 FLOAT_MAT2x3, mat2x4 FLOAT_MAT2x4,
    mat3x2 FLOAT_MAT3x2, mat3 FLOAT_MAT3, mat3x4 FLOAT_MAT3x4,
    mat4x2 FLOAT_MAT4x2, mat4x3 FLOAT_MAT4x3, mat4 FLOAT_MAT4,
    dmat2 DOUBLE_MAT2, dmat2x3 DOUBLE_MAT2x3, dmat2x4 DOUBLE_MAT2x4,
    dmat3x2 DOUBLE_MAT3x2, dmat3 DOUBLE_MAT3, dmat3x4 DOUBLE_MAT3x4,
    dmat4x2 DOUBLE_MAT4x2, dmat4x3 DOUBLE_MAT4x3, dmat4 DOUBLE_MAT4,
    sampler1D SAMPLER_1D, isampler1D INT_SAMPLER_1D,
    usampler1D UNSIGNED_INT_SAMPLER_1D, sampler1DShadow SAMPLER_1D_SHADOW,
    sampler2D SAMPLER_2D, isampler2D INT_SAMPLER_2D,
    usampler2D UNSIGNED_INT_SAMPLER_2D, sampler2DShadow SAMPLER_2D_SHADOW,
    sampler3D SAMPLER_3D, isampler3D INT_SAMPLER_3D, usampler3D UNSIGNED_INT_SAMPLER_3D,
    samplerCube SAMPLER_CUBE, isamplerCube INT_SAMPLER_CUBE,
    usamplerCube UNSIGNED_INT_SAMPLER_CUBE, samplerCubeShadow SAMPLER_CUBE_SHADOW,
    sampler2DRect SAMPLER_2D_RECT, isampler2DRect INT_SAMPLER_2D_RECT,
    usampler2DRect UNSIGNED_INT_SAMPLER_2D_RECT, sampler2DRectShadow SAMPLER_2D_RECT_SHADOW,
    samplerBuffer SAMPLER_BUFFER, isamplerBuffer INT_SAMPLER_BUFFER,
    usamplerBuffer UNSIGNED_INT_SAMPLER_BUFFER,
    sampler1DArray SAMPLER_1D_ARRAY, isampler1DArray INT_SAMPLER_1D_ARRAY,
    usampler1DArray UNSIGNED_INT_SAMPLER_1D_ARRAY, sampler1DArrayShadow SAMPLER_1D_ARRAY_SHADOW,
    sampler2DArray SAMPLER_2D_ARRAY, isampler2DArray INT_SAMPLER_2D_ARRAY,
    usampler2DArray UNSIGNED_INT_SAMPLER_2D_ARRAY, sampler2DArrayShadow SAMPLER_2D_ARRAY_SHADOW,
    samplerCubeArray SAMPLER_CUBE_MAP_ARRAY, isamplerCubeArray INT_SAMPLER_CUBE_MAP_ARRAY,
    usamplerCubeArray UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY, samplerCubeArrayShadow SAMPLER_CUBE_MAP_ARRAY_SHADOW,
    sampler2DMS SAMPLER_2D_MULTISAMPLE, isampler2DMS INT_SAMPLER_2D_MULTISAMPLE, usampler2DMS UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE,
    sampler2DMSArray SAMPLER_2D_MULTISAMPLE_ARRAY, isampler2DMSArray INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
    usampler2DMSArray UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
    image1D IMAGE_1D, iimage1D INT_IMAGE_1D, uimage1D UNSIGNED_INT_IMAGE_1D,
    image2D IMAGE_2D, iimage2D INT_IMAGE_2D, uimage2D UNSIGNED_INT_IMAGE_2D,
    image3D IMAGE_3D, iimage3D INT_IMAGE_3D, uimage3D UNSIGNED_INT_IMAGE_3D,
    imageCube IMAGE_CUBE, iimageCube INT_IMAGE_CUBE, uimageCube UNSIGNED_INT_IMAGE_CUBE,
    image2DRect IMAGE_2D_RECT, iimage2DRect INT_IMAGE_2D_RECT,
    uimage2DRect UNSIGNED_INT_IMAGE_2D_RECT,
    imageBuffer IMAGE_BUFFER, iimageBuffer INT_IMAGE_BUFFER,
    uimageBuffer UNSIGNED_INT_IMAGE_BUFFER,
    image1DArray IMAGE_1D_ARRAY, iimage1DArray INT_IMAGE_1D_ARRAY,
    uimage1DArray UNSIGNED_INT_IMAGE_1D_ARRAY,
    image2DArray IMAGE_2D_ARRAY, iimage2DArray INT_IMAGE_2D_ARRAY,
    uimage2DArray UNSIGNED_INT_IMAGE_2D_ARRAY,
    imageCubeArray IMAGE_CUBE_MAP_ARRAY, iimageCubeArray INT_IMAGE_CUBE_MAP_ARRAY,
    uimageCubeArray UNSIGNED_INT_IMAGE_CUBE_MAP_ARRAY,
    image2DMS IMAGE_2D_MULTISAMPLE, iimage2DMS INT_IMAGE_2D_MULTISAMPLE, uimage2DMS UNSIGNED_INT_IMAGE_2D_MULTISAMPLE,
    image2DMSArray IMAGE_2D_MULTISAMPLE_ARRAY, iimage2DMSArray INT_IMAGE_2D_MULTISAMPLE_ARRAY,
    uimage2DMSArray UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY,
}

#[test]
fn every_type_has_its_enum_and_names() {
    for types in TYPES.chunks(32) {
        let (mut declarations, mut uses) = (String::new(), String::new());
        for (at, (glsl, ..)) in types.iter().enumerate() {
            let is_image = glsl.contains("image");
            let is_opaque = is_image || glsl.contains("sampler");
            let binding = if is_opaque { "BIND(0)" } else { "" };
            let access = if is_image { "writeonly" } else { "" };
            declarations += &format!("AT({at}) {binding} {access} uniform {glsl} u{at};\n");
            let has_levels = !["Rect", "Buffer", "MS"].iter().any(|kind| glsl.contains(kind));
            uses += &match (is_opaque, is_image) {
                (false, _) => format!("READ(u{at});"),
                (_, true) => format!("imageSize(u{at});"),
                _ => format!("textureSize(u{at}{});", if has_levels { ", 0" } else { "" }),
            };
        }
        let program = program(&format!("[fragment]\n{declarations} void main() {{ {uses} }}"));
        let found = program
            .uniforms()
            .iter()
            .map(|uniform| (uniform.ty.glsl(), uniform.ty.to_string(), uniform.ty.gl_enum()));
        let expected =
            types.iter().map(|&(glsl, name, value)| (glsl.to_owned(), name.to_owned(), value));
        pretty_assertions::assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }
}

#[test]
fn interfaces_properties_and_stages_have_their_enums() {
    use glow::*;
    let interfaces = [
        UNIFORM,
        UNIFORM_BLOCK,
        BUFFER_VARIABLE,
        SHADER_STORAGE_BLOCK,
        ATOMIC_COUNTER_BUFFER,
        PROGRAM_INPUT,
        PROGRAM_OUTPUT,
        TRANSFORM_FEEDBACK_VARYING,
        TRANSFORM_FEEDBACK_BUFFER,
    ];
    assert_eq!(ProgramInterface::ALL.map(ProgramInterface::gl_enum), interfaces);
    let properties = [
        NAME_LENGTH,
        TYPE,
        ARRAY_SIZE,
        OFFSET,
        BLOCK_INDEX,
        ARRAY_STRIDE,
        MATRIX_STRIDE,
        IS_ROW_MAJOR,
        ATOMIC_COUNTER_BUFFER_INDEX,
        BUFFER_BINDING,
        BUFFER_DATA_SIZE,
        NUM_ACTIVE_VARIABLES,
        ACTIVE_VARIABLES,
        TOP_LEVEL_ARRAY_SIZE,
        TOP_LEVEL_ARRAY_STRIDE,
        LOCATION,
        LOCATION_COMPONENT,
        LOCATION_INDEX,
        IS_PER_PATCH,
        TRANSFORM_FEEDBACK_BUFFER_INDEX,
        TRANSFORM_FEEDBACK_BUFFER_STRIDE,
        REFERENCED_BY_VERTEX_SHADER,
        REFERENCED_BY_TESS_CONTROL_SHADER,
        REFERENCED_BY_TESS_EVALUATION_SHADER,
        REFERENCED_BY_GEOMETRY_SHADER,
        REFERENCED_BY_FRAGMENT_SHADER,
        REFERENCED_BY_COMPUTE_SHADER,
    ];
    assert_eq!(Property::ALL.map(Property::gl_enum), properties);
    let stages = [
        VERTEX_SHADER,
        TESS_CONTROL_SHADER,
        TESS_EVALUATION_SHADER,
        GEOMETRY_SHADER,
        FRAGMENT_SHADER,
        COMPUTE_SHADER,
    ];
    assert_eq!(Stage::ALL.map(Stage::gl_enum), stages);
}
