//! GL's type tokens (OpenGL 4.6, table 7.3, and the extensions for 8-, 16- and 64-bit types).

use crate::ir::{Dim, Image, Kind, Scalar, Shape};
use std::fmt;

/// The value of the `TYPE` property. It displays as the enum's name without `GL_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GlType {
    /// A scalar, vector or matrix.
    Numeric(Shape),
    /// A texture with its sampler.
    Sampler(Texels),
    /// An image for loads and stores.
    Image(Texels),
    /// An `atomic_uint`.
    AtomicCounter,
}

/// What a sampler or image uniform can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texels {
    /// A row of `TARGETS`.
    target: u8,
    /// Float, signed or unsigned.
    class: u8,
    shadow: bool,
}

/// For each `Scalar`: its name, its extension's suffix, and the enums of 1 to 4 components.
const VECTORS: [(&str, &str, [u32; 4]); 12] = [
    ("BOOL", "", [0x8B56, 0x8B57, 0x8B58, 0x8B59]),
    ("INT8", "_NV", [0x8FE0, 0x8FE1, 0x8FE2, 0x8FE3]),
    ("INT16", "_NV", [0x8FE4, 0x8FE5, 0x8FE6, 0x8FE7]),
    ("INT", "", [0x1404, 0x8B53, 0x8B54, 0x8B55]),
    ("INT64", "_ARB", [0x140E, 0x8FE9, 0x8FEA, 0x8FEB]),
    ("UNSIGNED_INT8", "_NV", [0x8FEC, 0x8FED, 0x8FEE, 0x8FEF]),
    ("UNSIGNED_INT16", "_NV", [0x8FF0, 0x8FF1, 0x8FF2, 0x8FF3]),
    ("UNSIGNED_INT", "", [0x1405, 0x8DC6, 0x8DC7, 0x8DC8]),
    ("UNSIGNED_INT64", "_ARB", [0x140F, 0x8FF5, 0x8FF6, 0x8FF7]),
    ("FLOAT16", "_NV", [0x8FF8, 0x8FF9, 0x8FFA, 0x8FFB]),
    ("FLOAT", "", [0x1406, 0x8B50, 0x8B51, 0x8B52]),
    ("DOUBLE", "", [0x140A, 0x8FFC, 0x8FFD, 0x8FFE]),
];

/// For half, single and double precision: the enums by columns, then rows.
const MATRICES: [[[u32; 3]; 3]; 3] = [
    [[0x91C5, 0x91C8, 0x91C9], [0x91CA, 0x91C6, 0x91CB], [0x91CC, 0x91CD, 0x91C7]],
    [[0x8B5A, 0x8B65, 0x8B66], [0x8B67, 0x8B5B, 0x8B68], [0x8B69, 0x8B6A, 0x8B5C]],
    [[0x8F46, 0x8F49, 0x8F4A], [0x8F4B, 0x8F47, 0x8F4C], [0x8F4D, 0x8F4E, 0x8F48]],
];

/// For each texture target: its name, its samplers, its shadow sampler or 0, and its images.
const TARGETS: [(&str, [u32; 3], u32, [u32; 3]); 11] = [
    ("1D", [0x8B5D, 0x8DC9, 0x8DD1], 0x8B61, [0x904C, 0x9057, 0x9062]),
    ("2D", [0x8B5E, 0x8DCA, 0x8DD2], 0x8B62, [0x904D, 0x9058, 0x9063]),
    ("3D", [0x8B5F, 0x8DCB, 0x8DD3], 0, [0x904E, 0x9059, 0x9064]),
    ("CUBE", [0x8B60, 0x8DCC, 0x8DD4], 0x8DC5, [0x9050, 0x905B, 0x9066]),
    ("2D_RECT", [0x8B63, 0x8DCD, 0x8DD5], 0x8B64, [0x904F, 0x905A, 0x9065]),
    ("BUFFER", [0x8DC2, 0x8DD0, 0x8DD8], 0, [0x9051, 0x905C, 0x9067]),
    ("1D_ARRAY", [0x8DC0, 0x8DCE, 0x8DD6], 0x8DC3, [0x9052, 0x905D, 0x9068]),
    ("2D_ARRAY", [0x8DC1, 0x8DCF, 0x8DD7], 0x8DC4, [0x9053, 0x905E, 0x9069]),
    ("CUBE_MAP_ARRAY", [0x900C, 0x900E, 0x900F], 0x900D, [0x9054, 0x905F, 0x906A]),
    ("2D_MULTISAMPLE", [0x9108, 0x9109, 0x910A], 0, [0x9055, 0x9060, 0x906B]),
    ("2D_MULTISAMPLE_ARRAY", [0x910B, 0x910C, 0x910D], 0, [0x9056, 0x9061, 0x906C]),
];

const CLASSES: [(Scalar, &str); 3] =
    [(Scalar::F32, ""), (Scalar::I32, "INT_"), (Scalar::U32, "UNSIGNED_INT_")];

/// The dimension, arrayness and multisampling of each row of `TARGETS`.
const ARRANGEMENTS: [(Dim, bool, bool); 11] = [
    (Dim::Dim1D, false, false),
    (Dim::Dim2D, false, false),
    (Dim::Dim3D, false, false),
    (Dim::DimCube, false, false),
    (Dim::DimRect, false, false),
    (Dim::DimBuffer, false, false),
    (Dim::Dim1D, true, false),
    (Dim::Dim2D, true, false),
    (Dim::DimCube, true, false),
    (Dim::Dim2D, false, true),
    (Dim::Dim2D, true, true),
];

impl Texels {
    fn of(image: Image) -> Option<Texels> {
        let arrangement = (image.dim, image.arrayed, image.multisampled);
        let target = ARRANGEMENTS.iter().position(|&row| row == arrangement)?;
        let class = CLASSES.iter().position(|&(scalar, _)| scalar == image.texel)?;
        let shadow = image.shadow && !image.storage && class == 0 && TARGETS[target].2 != 0;
        Some(Texels { target: target as u8, class: class as u8, shadow })
    }

    fn glsl(self, noun: &str) -> String {
        let (dim, arrayed, multisampled) = ARRANGEMENTS[usize::from(self.target)];
        let (texel, shadow) = (CLASSES[usize::from(self.class)].0, self.shadow);
        let format = spirv::ImageFormat::Unknown;
        Image { texel, dim, arrayed, multisampled, shadow, storage: false, format }.glsl(noun)
    }
}

impl GlType {
    /// The token for a basic type, if GL has one.
    #[inline]
    pub fn of(kind: Kind) -> Option<GlType> {
        match kind {
            Kind::Numeric(shape, _) => Some(GlType::Numeric(shape)),
            Kind::Image(image) if image.storage => Texels::of(image).map(GlType::Image),
            Kind::Image(image) | Kind::SampledImage(image) => {
                Texels::of(image).map(GlType::Sampler)
            }
            _ => None,
        }
    }

    /// The rows, columns and component type of a scalar, vector or matrix.
    pub fn shape(self) -> Option<Shape> {
        match self {
            GlType::Numeric(shape) => Some(shape),
            _ => None,
        }
    }

    /// GL's enum for it.
    pub fn gl_enum(self) -> u32 {
        match self {
            GlType::Numeric(Shape { scalar, rows, columns: 1 }) => {
                VECTORS[scalar as usize].2[usize::from(rows) - 1]
            }
            GlType::Numeric(Shape { scalar, rows, columns }) => {
                let precision = scalar.bytes().ilog2() as usize - 1;
                MATRICES[precision][usize::from(columns) - 2][usize::from(rows) - 2]
            }
            GlType::Sampler(texels) if texels.shadow => TARGETS[usize::from(texels.target)].2,
            GlType::Sampler(texels) => {
                TARGETS[usize::from(texels.target)].1[usize::from(texels.class)]
            }
            GlType::Image(texels) => {
                TARGETS[usize::from(texels.target)].3[usize::from(texels.class)]
            }
            GlType::AtomicCounter => 0x92DB,
        }
    }

    /// GLSL's keyword for the type.
    pub fn glsl(self) -> String {
        match self {
            GlType::Numeric(shape) => shape.to_string(),
            GlType::Sampler(texels) => texels.glsl("sampler"),
            GlType::Image(texels) => texels.glsl("image"),
            GlType::AtomicCounter => "atomic_uint".to_owned(),
        }
    }
}

impl fmt::Display for GlType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            GlType::Numeric(shape) => {
                let (name, suffix, _) = VECTORS[shape.scalar as usize];
                let matrix_suffix = if suffix.is_empty() { "" } else { "_AMD" };
                match (shape.columns, shape.rows) {
                    (_, 1) => write!(f, "{name}{suffix}"),
                    (1, rows) => write!(f, "{name}_VEC{rows}{suffix}"),
                    (columns, rows) if columns == rows => {
                        write!(f, "{name}_MAT{rows}{matrix_suffix}")
                    }
                    (columns, rows) => write!(f, "{name}_MAT{columns}x{rows}{matrix_suffix}"),
                }
            }
            GlType::Sampler(texels) | GlType::Image(texels) => {
                let noun = if matches!(self, GlType::Image(_)) { "IMAGE" } else { "SAMPLER" };
                let (class, target) = (usize::from(texels.class), usize::from(texels.target));
                let shadow = if texels.shadow { "_SHADOW" } else { "" };
                write!(f, "{}{noun}_{}{shadow}", CLASSES[class].1, TARGETS[target].0)
            }
            GlType::AtomicCounter => f.write_str("UNSIGNED_INT_ATOMIC_COUNTER"),
        }
    }
}

impl serde::Serialize for GlType {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
