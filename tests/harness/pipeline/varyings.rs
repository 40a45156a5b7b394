//! The inputs and outputs between stages and at both ends, and transform feedback.

use super::numbers::{Number, numbers};
use super::{Item, Pipeline};
use crate::property::Choices;
use crate::types::{Type, declare_members, read, vector};
use glspv::ir::{Scalar, Shape};
use glspv::{Code, Stage};

/// No interface reaches this location.
const UNUSED_LOCATION: u32 = 15;

#[derive(Clone)]
struct Varying {
    name: String,
    ty: Type,
    location: u32,
    component: Option<u8>,
    /// Whether `ty`, a struct, is declared as an interface block.
    is_block: bool,
    is_patch: bool,
    is_flat: bool,
    shares_with_array: bool,
}

fn locations(shape: Shape) -> u32 {
    u32::from(shape.columns) * if shape.scalar == Scalar::F64 && shape.rows > 2 { 2 } else { 1 }
}

/// `ty` with another type of scalar in its first value, in no more locations.
fn retyped(ty: &Type) -> Type {
    match ty {
        Type::Basic(shape) => {
            vector(if shape.scalar == Scalar::I32 { Scalar::U32 } else { Scalar::I32 }, shape.rows)
        }
        Type::Array(element, length) => retyped(element).array(*length),
        Type::Struct(members) => Type::Struct([&[retyped(&members[0])], &members[1..]].concat()),
    }
}

impl Varying {
    /// Mesa's GLSL linker refuses to capture an array of arrays or a block that holds aggregates,
    /// and crashes on a captured variable that shares a location with an array.
    fn is_capturable(&self) -> bool {
        match &self.ty {
            Type::Struct(members) if self.is_block => {
                members.iter().all(|member| matches!(member, Type::Basic(_)))
            }
            ty => {
                !self.shares_with_array
                    && !ty.values("").iter().any(|(path, _)| path.contains("]["))
            }
        }
    }

    fn is_per_vertex(&self, stage: Stage, is_input: bool) -> bool {
        !self.is_patch
            && (stage == Stage::TessControl
                || is_input && matches!(stage, Stage::TessEvaluation | Stage::Geometry))
    }

    fn numbers(&self, stage: Stage, is_input: bool, capture: Option<(u32, u32)>) -> Vec<Number> {
        let start = Number {
            scalar: self.ty.values("")[0].1.scalar,
            location: self.location,
            component: self.component.unwrap_or(0).into(),
            is_input,
            is_used: true,
            is_patch: self.is_patch,
            is_flat: self.is_flat,
            is_per_vertex: self.is_per_vertex(stage, is_input),
            capture,
        };
        // Any vector is one vertex attribute.
        numbers(&self.ty, start, if is_input && stage == Stage::Vertex { 8 } else { 4 })
    }

    fn item(&self, stage: Stage, is_input: bool, capture: Option<(u32, u32)>) -> Item {
        let Varying { name, location, .. } = self;
        let (declared, used) = match (self.is_per_vertex(stage, is_input), is_input) {
            (false, _) => (name.clone(), name.clone()),
            (true, true) => (format!("{name}[]"), format!("{name}[1]")),
            (true, false) => (format!("{name}[]"), format!("{name}[gl_InvocationID]")),
        };
        let (mut structs, flat) = (String::new(), if self.is_flat { "flat " } else { "" });
        let storage = if is_input { "in" } else { "out" };
        let declared = match &self.ty {
            Type::Struct(members) if self.is_block => {
                let body = declare_members(members, name, &mut structs, |_| flat.into());
                format!("{storage} Block_{name} {body} {declared}")
            }
            ty => format!("{flat}{storage} {}", ty.declare(&declared, name, &mut structs)),
        };
        let component =
            self.component.map(|first| format!(", component = {first}")).unwrap_or_default();
        let capture = capture
            .map(|(buffer, offset)| format!(", xfb_buffer = {buffer}, xfb_offset = {offset}"))
            .unwrap_or_default();
        let patch = if self.is_patch { "patch " } else { "" };
        let values = self.ty.values(&used);
        let write = |(value, shape): &(String, Shape)| format!("{value} = {shape}(sum);\n");
        Item {
            declaration: format!(
                "{structs}layout(location = {location}{component}{capture}) {patch}{declared};\n"
            ),
            code: if is_input { read(&values) } else { values.iter().map(write).collect() },
        }
    }
}

/// The variables from the stage before `consumer` to it; past the fragment stage that is `None`.
fn interface(
    choices: &mut Choices,
    tag: usize,
    consumer: Option<Stage>,
    has_patches: bool,
) -> Vec<Varying> {
    let (mut varyings, mut location) = (Vec::new(), 0);
    let (room, wanted) =
        (if consumer.is_some() { UNUSED_LOCATION } else { 8 }, choices.range(1..=4) as usize);
    while varyings.len() < wanted && location < room - 2 {
        let scalar = choices.pick(&[Scalar::F32, Scalar::I32, Scalar::U32]);
        let (is_packed, split) = (choices.one_in(4), choices.range(1..=3) as u8);
        let simple = match consumer {
            _ if is_packed => Some(vector(scalar, split)),
            None => Some(vector(scalar, choices.range(1..=4) as u8)),
            Some(Stage::Vertex) => Some(Type::basic(choices)),
            Some(_) => None,
        };
        let ty = match simple {
            Some(ty) if choices.one_in(3) => ty.array(2),
            Some(ty) => ty,
            None => Type::random(choices, 2),
        };
        let end = location + ty.total(locations);
        if end > room {
            continue;
        }
        let varying = Varying {
            name: format!("v{tag}_{location}"),
            location,
            component: is_packed.then_some(0),
            is_block: matches!(ty, Type::Struct(_)) && choices.bool(),
            is_patch: has_patches && choices.one_in(3),
            is_flat: consumer == Some(Stage::Fragment),
            shares_with_array: is_packed && matches!(ty, Type::Array(..)),
            ty,
        };
        if is_packed {
            let (name, ty) = (format!("w{tag}_{location}"), vector(scalar, 4 - split));
            varyings.push(Varying { name, ty, component: Some(split), ..varying.clone() });
        }
        varyings.push(varying);
        location = end + choices.range(..2);
    }
    varyings
}

impl Pipeline {
    pub(super) fn add_varyings(&mut self, choices: &mut Choices, captures_all: bool) {
        for boundary in 0..=self.stages.len() {
            let producer = boundary.checked_sub(1).map(|shader| self.stages[shader]);
            let consumer = self.stages.get(boundary).copied();
            let next = consumer.or(match producer {
                Some(Stage::Fragment) => None,
                Some(Stage::TessControl) => Some(Stage::TessEvaluation),
                _ => Some(Stage::Fragment),
            });
            let has_patches =
                next == Some(Stage::TessEvaluation) && producer != Some(Stage::Vertex);
            let captures = next == Some(Stage::Fragment) && (captures_all || choices.bool());
            let mut ends = [0; 4];
            for varying in interface(choices, boundary, next, has_patches) {
                if producer.is_some() {
                    let capture = (captures
                        && (captures_all || varying.is_capturable() && choices.bool()))
                    .then(|| capture(choices, &varying.ty, &mut ends));
                    self.add_varying(boundary - 1, &varying, false, capture.flatten());
                }
                if consumer.is_some() {
                    self.add_varying(boundary, &varying, true, None);
                }
                if let (Some(_), Some(stage)) = (producer, consumer) {
                    self.offer_inputs(boundary, stage, &varying);
                }
            }
        }
    }

    fn add_varying(
        &mut self,
        shader: usize,
        varying: &Varying,
        is_input: bool,
        capture: Option<(u32, u32)>,
    ) {
        let stage = self.stages[shader];
        self.items[shader].push(varying.item(stage, is_input, capture));
        self.numbers[shader].extend(varying.numbers(stage, is_input, capture));
    }

    fn offer_inputs(&mut self, shader: usize, stage: Stage, input: &Varying) {
        let mut offer = |kind, code, changed: Varying| {
            self.offer(shader, kind, code, changed.item(stage, true, None))
        };
        let alone = Varying {
            component: None,
            is_block: false,
            ty: vector(Scalar::F32, 1),
            ..input.clone()
        };
        offer(
            "input location",
            Code::InterfaceMissing,
            Varying { location: UNUSED_LOCATION, ..alone },
        );
        if input.component.is_some() {
            return;
        }
        offer(
            "input type",
            Code::InterfaceType,
            Varying { ty: retyped(&input.ty), ..input.clone() },
        );
        if let Type::Basic(Shape { scalar, rows: rows @ (1 | 3), columns: 1 }) = input.ty {
            offer(
                "input width",
                Code::InterfaceType,
                Varying { ty: vector(scalar, rows + 1), ..input.clone() },
            );
        }
    }
}

/// A buffer and an offset to capture a `ty` at. The buffers are filled up to `ends`.
fn capture(choices: &mut Choices, ty: &Type, ends: &mut [u32; 4]) -> Option<(u32, u32)> {
    let buffer = choices.index(ends.len());
    let offset = ends[buffer] + 8 * choices.range(..2);
    let bytes = |shape: Shape| u32::from(shape.rows * shape.columns) * shape.scalar.bytes();
    let end = offset + ty.total(|shape| bytes(shape).next_multiple_of(8));
    // The 64 components that every driver takes.
    if end > 256 {
        return None;
    }
    ends[buffer] = end;
    Some((buffer as u32, offset))
}
