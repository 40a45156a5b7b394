//! The fixed-function state that a program's stages declare.

use serde::Serialize;

/// What `glGetProgramiv` and a back end need to know of each stage that is present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StageState {
    /// The size of the patch that the tessellation control stage writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tess_control_output_vertices: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tessellation: Option<Tessellation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub geometry: Option<Geometry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fragment: Option<Fragment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compute: Option<Compute>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tessellation {
    pub primitive: Primitive,
    pub spacing: Spacing,
    pub clockwise: bool,
    pub point_mode: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Geometry {
    pub input: Primitive,
    pub output: Primitive,
    pub vertices_out: u32,
    pub invocations: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fragment {
    pub origin_upper_left: bool,
    pub pixel_center_integer: bool,
    pub early_fragment_tests: bool,
    pub post_depth_coverage: bool,
    /// How the stage may change the depth, if it writes one.
    pub depth: Option<DepthLayout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Compute {
    pub work_group_size: [u32; 3],
    /// The bytes of its active shared variables, without padding.
    pub shared_memory_size: u32,
}

/// A kind of primitive. Its discriminant is GL's enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Primitive {
    Points = 0,
    Lines = 1,
    LineStrip = 3,
    Triangles = 4,
    TriangleStrip = 5,
    Quads = 7,
    LinesAdjacency = 0xA,
    TrianglesAdjacency = 0xC,
    Isolines = 0x8E7A,
}

/// How the tessellator spaces an edge. Its discriminant is GL's enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Spacing {
    Equal = 0x0202,
    FractionalOdd = 0x8E7B,
    FractionalEven = 0x8E7C,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum DepthLayout {
    Any,
    Greater,
    Less,
    Unchanged,
}
