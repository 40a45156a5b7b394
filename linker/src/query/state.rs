//! The fixed-function state that a program's stages declare.

use serde::Serialize;

/// What `glGetProgramiv` and a back end need to know of each stage that is present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StageState {
    /// The size of the patch that the tessellation control stage writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tess_control_output_vertices: Option<u32>,
    /// Present with a tessellation evaluation stage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tessellation: Option<Tessellation>,
    /// Present with a geometry stage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub geometry: Option<Geometry>,
    /// Present with a fragment stage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fragment: Option<Fragment>,
    /// Present with a compute stage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compute: Option<Compute>,
}

/// How the tessellator works, as the two tessellation stages declare together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tessellation {
    /// Triangles, quads or isolines.
    pub primitive: Primitive,
    /// How it spaces an edge.
    pub spacing: Spacing,
    /// Whether the vertices of its triangles go clockwise.
    pub clockwise: bool,
    /// Whether it makes points, not lines or triangles.
    pub point_mode: bool,
}

/// What a geometry stage takes and emits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Geometry {
    /// The primitive that it takes.
    pub input: Primitive,
    /// The primitive that it emits.
    pub output: Primitive,
    /// The most vertices that one invocation emits.
    pub vertices_out: u32,
    /// How often it runs for each primitive.
    pub invocations: u32,
}

/// The execution modes of a fragment stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fragment {
    /// Whether `gl_FragCoord` counts from the top.
    pub origin_upper_left: bool,
    /// Whether pixel centres lie at whole numbers.
    pub pixel_center_integer: bool,
    /// Whether depth and stencil are tested before it runs.
    pub early_fragment_tests: bool,
    /// Whether its input sample mask leaves out the samples that fail those tests.
    pub post_depth_coverage: bool,
    /// How the stage may change the depth, if it writes one.
    pub depth: Option<DepthLayout>,
}

/// The work groups of a compute stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Compute {
    /// The invocations along x, y and z.
    pub work_group_size: [u32; 3],
    /// The bytes of its active shared variables, laid out in order by the rules of std430.
    pub shared_memory_size: u32,
}

/// A kind of primitive. Its discriminant is GL's enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Primitive {
    /// Single vertices.
    Points = 0,
    /// Separate lines.
    Lines = 1,
    /// Joined lines.
    LineStrip = 3,
    /// Separate triangles.
    Triangles = 4,
    /// Triangles that share edges.
    TriangleStrip = 5,
    /// The rectangular tessellation domain.
    Quads = 7,
    /// Lines with a neighbour at each end.
    LinesAdjacency = 0xA,
    /// Triangles with a neighbour at each edge.
    TrianglesAdjacency = 0xC,
    /// The tessellation domain of parallel lines.
    Isolines = 0x8E7A,
}

impl Primitive {
    /// The vertices of one primitive of this kind, with any adjacent ones.
    pub const fn vertices(self) -> u32 {
        match self {
            Primitive::Points => 1,
            Primitive::Lines | Primitive::LineStrip | Primitive::Isolines => 2,
            Primitive::Triangles | Primitive::TriangleStrip => 3,
            Primitive::Quads | Primitive::LinesAdjacency => 4,
            Primitive::TrianglesAdjacency => 6,
        }
    }
}

/// How the tessellator spaces an edge. Its discriminant is GL's enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Spacing {
    /// Segments of one length.
    Equal = 0x0202,
    /// An odd number of segments, two of which may be shorter.
    FractionalOdd = 0x8E7B,
    /// An even number of segments, two of which may be shorter.
    FractionalEven = 0x8E7C,
}

/// How a written depth relates to the interpolated one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum DepthLayout {
    /// In any way.
    Any,
    /// It is no less.
    Greater,
    /// It is no greater.
    Less,
    /// It is the same.
    Unchanged,
}
