//! Every GL enum that the project spells out has the value that Khronos's `gl.xml` gives its name.

#[path = "../support/mod.rs"]
mod support;

use glspv::ir::{Dim, Image, ImageFormat, Kind, Scalar, Shape};
use glspv::query::{GlType, Primitive, Spacing};
use glspv::service::GlError;
use glspv::target::Limit;
use glspv::{ProgramInterface, Property, Stage};
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

const GL_XML: &str = "/usr/share/khronos-api/gl.xml";

/// Each enum by its name, in upper case and without `GL_`.
static ENUMS: LazyLock<HashMap<String, u32>> = LazyLock::new(|| {
    let text = std::fs::read_to_string(GL_XML);
    let text = text.unwrap_or_else(|error| panic!("{GL_XML} (Debian: khronos-api): {error}"));
    let registry = roxmltree::Document::parse(&text).unwrap();
    let enums = registry.descendants().filter(|node| node.has_tag_name("enum"));
    let named = enums.filter_map(|node| {
        let name = node.attribute("name")?.strip_prefix("GL_")?.to_uppercase();
        Some((name, hexadecimal(node.attribute("value")?)?))
    });
    named.collect()
});

fn hexadecimal(text: &str) -> Option<u32> {
    u32::from_str_radix(text.strip_prefix("0x")?, 16).ok()
}

#[track_caller]
fn assert_enum(name: &str, value: u32) {
    assert_eq!(ENUMS.get(&name.to_uppercase()), Some(&value), "GL_{}", name.to_uppercase());
}

/// Most of these are private, so they are read from the source: each `const NAME: u32 = 0x1234;`.
#[test]
fn named_constants() {
    let mut count = 0;
    for folder in
        ["src", "linker/src", "gl-harness/src", "capi/src", "examples", "benches/src", "tests"]
    {
        for path in support::files_under(&support::repository(folder), "rs") {
            for line in std::fs::read_to_string(&path).unwrap().lines() {
                let words: Vec<_> =
                    line.split([' ', ':', ';']).filter(|word| !word.is_empty()).collect();
                if let [.., "const", name, "u32" | "GLenum", "=", value] = words[..]
                    && let Some(number) = hexadecimal(value)
                    // The service's list has GL's enums only. Elsewhere a number may be SPIR-V's.
                    && (path.ends_with("service/gl.rs") || ENUMS.contains_key(name))
                {
                    assert_enum(name, number);
                    count += 1;
                }
            }
        }
    }
    assert!(count >= 80, "only {count} constants were found");
}

#[test]
fn limits() {
    for limit in Limit::ALL {
        let (value, index) = limit.gl_query();
        let axis = index.map_or("", |index| ["_x", "_y", "_z"][index as usize]);
        assert_enum(limit.name().strip_suffix(axis).unwrap(), value);
    }
}

#[test]
fn interfaces_and_properties() {
    ProgramInterface::ALL.into_iter().for_each(|each| assert_enum(each.name(), each.gl_enum()));
    Property::ALL.into_iter().for_each(|each| assert_enum(each.name(), each.gl_enum()));
}

#[test]
fn stages() {
    for stage in Stage::ALL {
        assert_enum(&format!("{stage}_shader"), stage.gl_enum());
        assert_enum(&format!("{stage}_shader_bit"), stage.properties().gl_bit);
        assert_enum(&format!("referenced_by_{stage}_shader"), stage.properties().gl_referenced_by);
    }
}

#[test]
fn errors_primitives_and_spacings() {
    use Primitive::*;
    for error in [GlError::InvalidEnum, GlError::InvalidValue, GlError::InvalidOperation] {
        assert_enum(&error.to_string()["GL_".len()..], error as u32);
    }
    for primitive in [
        Points,
        Lines,
        LineStrip,
        Triangles,
        TriangleStrip,
        Quads,
        LinesAdjacency,
        TrianglesAdjacency,
        Isolines,
    ] {
        assert_enum(serde_json::json!(primitive).as_str().unwrap(), primitive as u32);
    }
    for spacing in [Spacing::Equal, Spacing::FractionalOdd, Spacing::FractionalEven] {
        assert_enum(serde_json::json!(spacing).as_str().unwrap(), spacing as u32);
    }
}

#[test]
fn types() {
    let mut types = HashSet::from([GlType::AtomicCounter]);
    for scalar in Scalar::ALL {
        let vectors = (1..=4).map(|rows| (1, rows));
        let matrices = (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows)));
        let shapes = vectors.chain(matrices.filter(|_| scalar.is_float()));
        types
            .extend(shapes.map(|(columns, rows)| GlType::Numeric(Shape { scalar, rows, columns })));
    }
    for dim in [Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::DimCube, Dim::DimRect, Dim::DimBuffer] {
        for texel in [Scalar::F32, Scalar::I32, Scalar::U32] {
            for flags in 0..16 {
                let [arrayed, multisampled, shadow, storage] =
                    [1, 2, 4, 8].map(|bit| flags & bit != 0);
                let format = ImageFormat::Unknown;
                let image = Image { texel, dim, arrayed, multisampled, shadow, storage, format };
                types.extend(GlType::of(Kind::Image(image)));
            }
        }
    }
    // A counter, the vectors, the matrices, the samplers with and without shadow, and the images.
    assert_eq!(types.len(), 1 + 12 * 4 + 3 * 9 + 33 + 7 + 33);
    types.iter().for_each(|ty| assert_enum(&ty.to_string(), ty.gl_enum()));
}
