//! The stages of a random pipeline. Each adds its built-ins and resources to what it passes on.

use crate::both::Sources;
use crate::property::Choices;
use crate::resources;
use glspv::Stage;
use glspv::ir::{Scalar, Shape};

/// The width and height of the viewport. As a power of two it keeps positions exact.
pub const VIEWPORT: u16 = 16;

/// The GLSL type of an attribute, its columns, how many of them it has, and its use.
type Attribute = (&'static str, Scalar, u8, u8, &'static str);

const ATTRIBUTES: [Attribute; 6] = [
    ("vec2", Scalar::F32, 2, 1, "#.y"),
    ("ivec3", Scalar::I32, 3, 1, "#.z"),
    ("mat2x3", Scalar::F32, 3, 2, "#[1].z + #[0].x"),
    ("dvec4", Scalar::F64, 4, 1, "#.w + #.x"),
    ("dvec2", Scalar::F64, 2, 1, "#.y"),
    ("dmat2x3", Scalar::F64, 3, 2, "#[1].z + #[0].y"),
];

/// What the stages and the draw have to agree on.
#[derive(Debug)]
pub struct Plan {
    pub tessellates: bool,
    has_control: bool,
    has_geometry: bool,
    pub makes_points: bool,
    pub writes_point_size: bool,
    pub is_multisampled: bool,
    pub clips: bool,
    pub captures: bool,
    attributes: Vec<Attribute>,
}

/// `place` is in pixels from the viewport's corner, and `tag` is the same for a whole primitive.
const VARYINGS: &str = "layout(location = 0) $ vec4 data%; layout(location = 1) flat $ int tag%;
layout(location = 2) $ Extra { vec2 place; float more; } extra%;\n";

fn varyings(direction: &str, suffix: &str) -> String {
    VARYINGS.replace('$', direction).replace('%', suffix)
}

/// Some of `terms`, each with another weight.
fn sum(choices: &mut Choices, terms: &[&str]) -> String {
    let chosen = (2..).zip(terms).filter(|_| choices.bool());
    chosen.fold("0.0".into(), |sum, (weight, term)| format!("{sum} + {weight} * float({term}) / 4"))
}

impl Plan {
    pub fn random(choices: &mut Choices) -> Plan {
        let (tessellates, makes_points) = (choices.bool(), choices.one_in(4));
        let is_multisampled = !makes_points && choices.one_in(5);
        Plan {
            tessellates,
            has_control: tessellates && !choices.one_in(4),
            has_geometry: choices.bool(),
            makes_points,
            writes_point_size: makes_points && choices.bool(),
            is_multisampled,
            clips: !is_multisampled && choices.one_in(3),
            captures: choices.one_in(3),
            attributes: (0..choices.range(0..4)).map(|_| choices.pick(&ATTRIBUTES)).collect(),
        }
    }

    /// The shape at each of GL's locations from 1 on.
    pub fn attribute_shapes(&self) -> impl Iterator<Item = Shape> {
        let columns = |&(_, scalar, rows, count, _): &Attribute| {
            vec![Shape::vector(scalar, rows); count.into()]
        };
        self.attributes.iter().flat_map(columns)
    }

    pub fn sources(&self, choices: &mut Choices) -> Sources {
        let present = [true, self.has_control, self.tessellates, self.has_geometry, true];
        let stages = Stage::ALL.into_iter().zip(present).filter(|it| it.1).map(|it| it.0);
        let source = |stage| {
            let counts = stage == Stage::Fragment && !self.is_multisampled;
            let resources = resources::function(choices, stage, 3, counts);
            let body = match stage {
                Stage::Vertex => self.vertex(choices),
                Stage::TessControl => self.control(choices),
                Stage::TessEvaluation => self.evaluation(choices),
                Stage::Geometry => self.geometry(choices),
                _ => self.fragment(choices),
            };
            let place = if self.is_multisampled { "sample vec2 place" } else { "vec2 place" };
            let body = body.replace("vec2 place", place);
            let extension = "#extension GL_ARB_shader_draw_parameters : require";
            (stage, format!("#version 450\n{extension}\n{resources}{body}"))
        };
        stages.map(source).collect()
    }

    /// The outputs of a stage that is not a control stage, and `finish()` to write the built-in ones.
    fn outputs(&self, choices: &mut Choices, is_last: bool) -> String {
        let (mut text, mut finish) = (varyings("out", "Out"), String::new());
        if is_last && self.writes_point_size {
            finish += "gl_PointSize = 2 + 2 * (tagOut & 1);\n";
        }
        if is_last && self.clips {
            finish += "gl_ClipDistance[0] = extraOut.place.x - 5.125; gl_ClipDistance[1] = 8.125 - extraOut.place.y;\n";
        }
        if is_last && self.captures {
            let (buffer, stride) = (choices.range(0..2), choices.pick(&["", ", xfb_stride = 48"]));
            text =
                text.replacen("location = 0", "location = 0, xfb_buffer = 0, xfb_offset = 24", 1);
            let size = if self.writes_point_size {
                "layout(xfb_offset = 16) float gl_PointSize;"
            } else {
                ""
            };
            let distances = if self.clips { "float gl_ClipDistance[2];" } else { "" };
            // From GLSL, Mesa captures no built-in by its offset. So there it captures copies.
            text += &format!(
                "layout(xfb_buffer = {buffer}{stride}) out;
#ifdef GL_SPIRV
layout(xfb_buffer = {buffer}) out gl_PerVertex {{
  layout(xfb_offset = 0) vec4 gl_Position; {size} {distances} }};
vec4 position; float size;
#else
layout(location = 6, xfb_buffer = {buffer}, xfb_offset = 0) out vec4 position;
{} float size;
#endif\n",
                if self.writes_point_size {
                    format!("layout(location = 7, xfb_buffer = {buffer}, xfb_offset = 16) out")
                } else {
                    String::new()
                }
            );
            finish += if self.writes_point_size {
                "size = gl_PointSize; position = gl_Position;"
            } else {
                "position = gl_Position;"
            };
        }
        text + &format!("void finish() {{ {finish} }}\n")
    }

    fn vertex(&self, choices: &mut Choices) -> String {
        let (mut inputs, mut used, mut location) = (String::new(), String::from("0.0"), 1);
        for &(ty, _, _, columns, usage) in &self.attributes {
            inputs += &format!("layout(location = {location}) in {ty} a{location};\n");
            used += &format!(
                " + {location} * float({}) / 4",
                usage.replace('#', &format!("a{location}"))
            );
            location += columns;
        }
        let outputs = self.outputs(choices, !self.tessellates && !self.has_geometry);
        let numbers = sum(
            choices,
            &["gl_VertexID", "gl_InstanceID", "gl_BaseVertexARB", "gl_BaseInstanceARB"],
        );
        let (w, near) = (choices.pick(&[1, 2, 4]), choices.pick(&[0.0, 0.0, -0.5]));
        format!(
            "layout(location = 0) in vec3 corner;\n{inputs}{outputs}void main() {{
  extraOut.place = corner.xy + gl_InstanceID;
  extraOut.more = corner.z;
  dataOut = vec4({used}, {numbers}, resources(), 1);
  tagOut = gl_InstanceID + (bits & 1);
  gl_Position = {w} * vec4(extraOut.place * 2 / {VIEWPORT} - 1, corner.z + {near:?} + 0.25 * (2 - gl_InstanceID), 1);
  finish();\n}}\n"
        )
    }

    fn control(&self, choices: &mut Choices) -> String {
        let level = if self.makes_points { 1 } else { choices.range(1..4) };
        let numbers = sum(choices, &["gl_InvocationID", "gl_PatchVerticesIn", "gl_PrimitiveID"]);
        format!(
            "layout(vertices = 3) out;\n{}{}layout(location = 5) patch out float total;
#define I gl_InvocationID
void main() {{
  gl_out[I].gl_Position = gl_in[I].gl_Position;
  dataOut[I] = dataIn[I] + vec4(0, {numbers}, resources(), 0);
  tagOut[I] = tagIn[I]; extraOut[I].place = extraIn[I].place; extraOut[I].more = extraIn[I].more;
  barrier();
  if (I == 0) {{
    total = dataOut[2].y;
    gl_TessLevelOuter = float[]({level}, 1, {level}, 1); gl_TessLevelInner = float[]({level}, 1);
  }}\n}}\n",
            varyings("in", "In[]"),
            varyings("out", "Out[]")
        )
    }

    fn evaluation(&self, choices: &mut Choices) -> String {
        let (order, points) =
            (choices.pick(&["ccw", "cw"]), if self.makes_points { ", point_mode" } else { "" });
        let (patch, total) = match self.has_control {
            true => ("layout(location = 5) patch in float total;\n", "total"),
            false => ("", "0"),
        };
        let numbers = sum(
            choices,
            &[
                "gl_TessCoord.x",
                "gl_TessCoord.y",
                "gl_TessLevelOuter[2]",
                "gl_TessLevelInner[0]",
                total,
            ],
        );
        let blend = |of: &str| {
            [0, 1, 2]
                .map(|at| format!("gl_TessCoord[{at}] * {}", of.replace('#', &at.to_string())))
                .join(" + ")
        };
        format!(
            "layout(triangles, {order}{points}) in;\n{}{patch}{}void main() {{
  gl_Position = {};
  dataOut = {} + vec4(0, {numbers}, resources(), 0);
  tagOut = tagIn[0]; extraOut.place = {}; extraOut.more = extraIn[1].more;
  finish();\n}}\n",
            varyings("in", "In[]"),
            self.outputs(choices, !self.has_geometry),
            blend("gl_in[#].gl_Position"),
            blend("dataIn[#]"),
            blend("extraIn[#].place"),
        )
    }

    fn geometry(&self, choices: &mut Choices) -> String {
        let (input, output, count) = if self.makes_points {
            ("points", "points", 1)
        } else {
            ("triangles", "triangle_strip", 3)
        };
        let vertex = choices.pick(&["i".to_owned(), format!("{count} - 1 - i")]);
        format!(
            "layout({input}) in; layout({output}, max_vertices = {count}) out;\n{}{}void main() {{
  float own = resources();
  for (int i = 0; i < {count}; i++) {{
    int at = {vertex};
    gl_Position = gl_in[at].gl_Position;
    dataOut = dataIn[at] + vec4(0, 0, own, 0);
    tagOut = tagIn[at]; extraOut.place = extraIn[at].place; extraOut.more = extraIn[at].more;
    finish();
    EmitVertex();
  }}\n}}\n",
            varyings("in", "In[]"),
            self.outputs(choices, true),
        )
    }

    fn fragment(&self, choices: &mut Choices) -> String {
        let convention = choices.pick(&[
            "",
            "origin_upper_left",
            "pixel_center_integer",
            "origin_upper_left, pixel_center_integer",
        ]);
        let mut text = match convention {
            "" => String::new(),
            _ => format!("layout({convention}) in vec4 gl_FragCoord;\n"),
        };
        text += &varyings("in", "In");
        let coordinates = [
            "gl_FragCoord.x",
            "gl_FragCoord.y",
            "gl_FragCoord.z",
            "gl_FragCoord.w",
            "gl_FragCoord[bits & 1]",
        ];
        let of_triangles = [
            "gl_FrontFacing",
            "dFdy(extraIn.place.y)",
            "dFdx(extraIn.place.x)",
            "dot(dFdyFine(extraIn.place + dataIn.y), vec2(1, 2))",
            "dFdyCoarse(gl_FragCoord.y)",
            "fwidth(dataIn.y)",
            "interpolateAtOffset(extraIn.place, vec2(0.125, 0.25)).y",
        ];
        let (first, second) = match (self.makes_points, self.is_multisampled) {
            (true, _) => {
                (sum(choices, &coordinates), sum(choices, &["gl_PointCoord.x", "gl_PointCoord.y"]))
            }
            (_, false) => (sum(choices, &coordinates), sum(choices, &of_triangles)),
            // A flipped picture has other sample positions. What holds for any is that a sample is where it says.
            (_, true) => {
                let miss = "distance(fract(extraIn.place), mix(gl_SamplePosition, 1 - gl_SamplePosition, bvec2(false, dFdy(extraIn.place.y) < 0)))";
                (
                    format!("8 * {miss}"),
                    sum(choices, &["gl_SampleID", "gl_FrontFacing", "gl_SamplePosition.x"]),
                )
            }
        };
        let depth = choices.pick(&[
            "",
            "",
            "gl_FragDepth = gl_FragCoord.z * 0.5;",
            "gl_FragDepth = gl_FragCoord.z - 0.25;",
        ]);
        format!(
            "{text}layout(location = 0) out vec4 color;\nvoid main() {{
  color = vec4({first}, {second}, resources() + tagIn + extraIn.more, dot(dataIn, vec4(0.25, 0.5, 1, 1)));
  {depth}\n}}\n"
        )
    }
}
