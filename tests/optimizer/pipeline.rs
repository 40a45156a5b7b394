//! Random pipelines, with dead, constant, repeated and partly read varyings between all their stages.
//!
//! Each stage stirs what it reads into a hash and passes that on, so every live value reaches the pixels.

use crate::generator::{Generator, Kind, Type};
use crate::property::Choices;
use glspv::Stage;
use std::fmt;

#[derive(Clone)]
struct Varying {
    name: String,
    ty: Type,
    /// 0 unless it is an array.
    length: usize,
    location: usize,
    interpolation: &'static str,
    is_patch: bool,
    is_in_block: bool,
    is_captured: bool,
}

pub struct Pipeline {
    pub sources: Vec<(Stage, String)>,
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sources.iter().try_for_each(|(stage, source)| write!(f, "// {stage}\n{source}"))
    }
}

impl Pipeline {
    pub fn random(choices: &mut Choices) -> Pipeline {
        use Stage::*;
        let middle = choices.pick(&[
            &[][..],
            &[Geometry],
            &[TessControl, TessEvaluation],
            &[TessControl, TessEvaluation, Geometry],
            &[TessEvaluation],
        ]);
        let stages = [&[Vertex], middle, &[Fragment]].concat();
        let (mut inputs, mut sources) = (Vec::new(), Vec::new());
        for (position, &stage) in stages.iter().enumerate() {
            let outputs = stages
                .get(position + 1)
                .map_or(Vec::new(), |&next| interface(choices, stage, next));
            sources.push((stage, source(choices, stage, &inputs, &outputs)));
            inputs = outputs;
        }
        Pipeline { sources }
    }
}

/// The first is the hash.
fn interface(choices: &mut Choices, from: Stage, to: Stage) -> Vec<Varying> {
    let (mut varyings, mut location) = (Vec::<Varying>::new(), 0);
    let (count, in_block) = (choices.range(3..8) as usize, choices.pick(&[0, 0, 2, 3]));
    for index in 0..count {
        let mut ty = Type(
            choices.pick(&[Kind::Float, Kind::Float, Kind::Int, Kind::Uint]),
            1 + choices.index(4),
        );
        ty = if index == 0 {
            Type(Kind::Int, 1)
        } else if choices.one_in(3) {
            varyings[index - 1].ty
        } else {
            ty
        };
        let is_in_block = index > 0 && index + in_block >= count;
        let is_plain = index > 0 && !is_in_block;
        let length = if is_plain && choices.one_in(8) { 2 } else { 0 };
        let interpolation = match ty.0 {
            _ if to != Stage::Fragment => "",
            Kind::Float => choices.pick(&["", "", "flat ", "noperspective ", "centroid "]),
            _ => "flat ",
        };
        varyings.push(Varying {
            name: format!("{from}{index}"),
            is_patch: is_plain && from == Stage::TessControl && choices.one_in(3),
            is_captured: to == Stage::Fragment && (index == 0 || is_plain && choices.one_in(3)),
            ty,
            length,
            location,
            interpolation,
            is_in_block,
        });
        location += length.max(1) + usize::from(!is_in_block && choices.one_in(4));
    }
    varyings
}

fn is_arrayed(stage: Stage, storage: &str) -> bool {
    let properties = stage.properties();
    if storage == "in" { properties.has_arrayed_inputs } else { properties.has_arrayed_outputs }
}

fn declare(stage: Stage, storage: &str, varyings: &[Varying]) -> String {
    let vertices = |is_patch: bool| if is_arrayed(stage, storage) && !is_patch { "[]" } else { "" };
    let (mut source, mut offset) = (String::new(), 0);
    for Varying { name, ty, length, location, interpolation, is_patch, is_captured, .. } in
        varyings.iter().filter(|it| !it.is_in_block)
    {
        let capture = if *is_captured && storage == "out" {
            format!(", xfb_offset = {offset}")
        } else {
            String::new()
        };
        offset += usize::from(*is_captured) * 4 * ty.1 * length.max(&1);
        let (patch, array) =
            (if *is_patch { "patch " } else { "" }, if *length > 0 { "[2]" } else { "" });
        source += &format!(
            "layout(location = {location}{capture}) {interpolation}{patch}{storage} {ty} {name}{}{array};\n",
            vertices(*is_patch)
        );
    }
    let members: Vec<_> = varyings.iter().filter(|it| it.is_in_block).collect();
    if let Some(Varying { name, location, .. }) = members.first() {
        let body: String = members
            .iter()
            .map(|it| format!("{}{} {}; ", it.interpolation, it.ty, it.name))
            .collect();
        source += &format!(
            "layout(location = {location}) {storage} Block_{name} {{ {body}}} {storage}_block{};\n",
            vertices(false)
        );
    }
    source
}

/// Each scalar or vector of a varying, for the vertex with index `vertex`.
fn paths(stage: Stage, storage: &str, varying: &Varying, vertex: &str) -> Vec<String> {
    let index = if is_arrayed(stage, storage) && !varying.is_patch {
        format!("[{vertex}]")
    } else {
        String::new()
    };
    let name = &varying.name;
    let path = if varying.is_in_block {
        format!("{storage}_block{index}.{name}")
    } else {
        format!("{name}{index}")
    };
    if varying.length == 0 {
        vec![path]
    } else {
        (0..varying.length).map(|at| format!("{path}[{at}]")).collect()
    }
}

fn read(generator: &mut Generator, stage: Stage, input: &Varying) -> String {
    let vertex = generator.choices.pick(&["vertex", "vertex", "0", "2"]);
    let (rows, how) = (input.ty.1, generator.choices.range(0..7));
    let picks: String = match generator.choices.bool() {
        true => "xyzw"[..rows].into(),
        false => (0..1 + generator.choices.index(rows))
            .map(|_| ['x', 'y', 'z', 'w'][generator.choices.index(rows)])
            .collect(),
    };
    let ty = Type(input.ty.0, picks.len());
    let use_one = |path: &String| {
        // Interpolation leaves no whole numbers.
        let text = if ty.0 == Kind::Float {
            format!("round({path}.{picks})")
        } else {
            format!("{path}.{picks}")
        };
        match how {
            0 => return String::new(),
            1 => {
                return format!(
                    "if (vec2(1, 2).x > 1.5 * float(seed * 0 + 1)) {{\n{}}}\n",
                    Generator::note(&text, ty)
                );
            }
            _ => generator.declare(&text, ty, false),
        }
        if how > 3 { Generator::note(&text, ty) } else { String::new() }
    };
    paths(stage, "in", input, vertex).iter().map(use_one).collect()
}

/// `written` has the type and the local variable of each output so far.
fn write(
    generator: &mut Generator,
    path: &str,
    ty: Type,
    written: &mut Vec<(Type, String)>,
) -> String {
    let alike: Vec<_> = written.iter().filter(|it| it.0 == ty).map(|it| it.1.clone()).collect();
    match generator.choices.range(0..9) {
        0 | 1 => format!("{path} = {};\n", generator.constant(ty)),
        2..=4 if !alike.is_empty() => format!("{path} = {};\n", generator.choices.pick(&alike)),
        5 if ty.1 > 1 => format!(
            "{path} = {};\n{path}.y = {};\n",
            generator.value(ty),
            generator.value(Type(ty.0, 1))
        ),
        6 => format!(
            "{path} = {};\nif ({}) {path} = {};\n",
            generator.constant(ty),
            generator.value(Type(Kind::Bool, 1)),
            generator.constant(ty)
        ),
        _ => {
            let name = format!("shared_value{}", written.len());
            written.push((ty, name.clone()));
            format!("{ty} {name} = {};\n{path} = {name};\n", generator.value(ty))
        }
    }
}

fn source(choices: &mut Choices, stage: Stage, inputs: &[Varying], outputs: &[Varying]) -> String {
    let (layout, vertex) = match stage {
        Stage::Vertex => ("", "gl_VertexID"),
        Stage::TessControl => ("layout(vertices = 3) out;", "gl_InvocationID"),
        Stage::TessEvaluation => {
            ("layout(triangles) in;", "int(round(gl_TessCoord.y + 2.0 * gl_TessCoord.z))")
        }
        Stage::Geometry => {
            ("layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;", "0")
        }
        _ => ("layout(location = 0) out vec4 color;", "0"),
    };
    let declared: Vec<_> = inputs
        .iter()
        .enumerate()
        .filter(|(at, it)| *at == 0 || it.is_in_block || !choices.one_in(6))
        .map(|it| it.1.clone())
        .collect();
    let mut generator = Generator::new(choices);
    let mut body = String::from("hash = seed = vertex * 37 + 5;\n");
    if let Some((hash, others)) = declared.split_first() {
        body += &format!("hash += {};\n", paths(stage, "in", hash, "vertex")[0]);
        others.iter().for_each(|input| body += &read(&mut generator, stage, input));
    }
    for _ in 0..generator.choices.range(0..3) {
        body += &generator.statement(1);
    }
    let mut written = Vec::new();
    for output in outputs.iter().skip(1) {
        for path in paths(stage, "out", output, "gl_InvocationID") {
            body += &match output.is_patch {
                true => format!(
                    "if (gl_InvocationID == 1) {{\n{}}}\n",
                    write(&mut generator, &path, output.ty, &mut written.clone())
                ),
                false => write(&mut generator, &path, output.ty, &mut written),
            };
        }
    }
    if stage == Stage::TessControl {
        body += "gl_TessLevelOuter = float[](1, 1, 1, 1);\ngl_TessLevelInner = float[](1, 1);\nbarrier();\n";
        let own = generator.choices.pick(&outputs[1..]);
        body +=
            &Generator::note(&paths(stage, "out", &own, "(gl_InvocationID + 1) % 3")[0], own.ty);
    }
    body += &outputs.first().map_or(String::new(), |hash| {
        format!("{} = hash;\n", paths(stage, "out", hash, "gl_InvocationID")[0])
    });
    body += match stage {
        Stage::Vertex => "gl_Position = vec4(vertex == 1 ? 3 : -1, vertex == 2 ? 3 : -1, 0, 1);\n",
        Stage::TessControl => "gl_out[gl_InvocationID].gl_Position = gl_in[vertex].gl_Position;\n",
        Stage::Fragment => "color = vec4(hash & 0xFFFF, hash >> 16, 0, 1);\n",
        _ => "gl_Position = gl_in[vertex].gl_Position;\n",
    };
    let body = match stage {
        Stage::Geometry => {
            format!("for (int vertex = 0; vertex < 3; vertex++) {{\n{body}EmitVertex();\n}}\n")
        }
        _ => format!("int vertex = {vertex};\n{body}"),
    };
    let declarations = declare(stage, "in", &declared) + &declare(stage, "out", outputs);
    format!("#version 450\n{layout}\n{declarations}int hash, seed;\nvoid main() {{\n{body}}}\n")
}
