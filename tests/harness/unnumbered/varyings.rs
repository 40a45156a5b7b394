//! The varyings between each two stages, of which the later may leave some out or unread.

use super::{Item, components, hash};
use crate::property::Choices;
use crate::types::{Type, declare_members, vector};
use glspv::Stage;
use glspv::ir::{Scalar, Shape};

#[derive(Clone)]
struct Varying {
    ty: Type,
    /// Whether `ty`, a struct, is declared as an interface block.
    is_block: bool,
    is_patch: bool,
    interpolation: &'static str,
}

fn locations(ty: &Type) -> u32 {
    let is_wide = |shape: Shape| shape.scalar == Scalar::F64 && shape.rows > 2;
    ty.total(|shape| u32::from(shape.columns) << u32::from(is_wide(shape)))
}

impl Varying {
    fn new(choices: &mut Choices, ty: Type, [from, to]: [Stage; 2]) -> Varying {
        let is_float = ty.values("").iter().all(|(_, shape)| shape.scalar == Scalar::F32);
        let interpolation = match to {
            Stage::Fragment if is_float => choices.pick(&["", "flat ", "noperspective "]),
            Stage::Fragment => "flat ",
            _ => "",
        };
        let is_patch = from == Stage::TessControl && choices.one_in(3);
        let is_block = matches!(ty, Type::Struct(_)) && choices.bool();
        Varying { ty, is_block, is_patch, interpolation }
    }

    fn item(&self, name: &str, stage: Stage, is_input: bool) -> Item {
        let vertex = match (stage, is_input) {
            _ if self.is_patch => "",
            (Stage::TessControl, _) => "[gl_InvocationID]",
            (Stage::TessEvaluation, true) => "[1]",
            (Stage::Geometry, true) => "[0]",
            _ => "",
        };
        let storage = if is_input { "in" } else { "out" };
        // Only a block's own name has to match.
        let variable = if self.is_block { format!("{name}_{storage}") } else { name.to_owned() };
        let declared = format!("{variable}{}", if vertex.is_empty() { "" } else { "[]" });
        let (mut structs, interpolation) = (String::new(), self.interpolation);
        let declared = match &self.ty {
            Type::Struct(members) if self.is_block => {
                let body = declare_members(members, name, &mut structs, |_| interpolation.into());
                format!("{storage} Block_{name} {body} {declared}")
            }
            ty => format!("{interpolation}{storage} {}", ty.declare(&declared, name, &mut structs)),
        };
        let declaration =
            format!("{structs}{}{declared};\n", if self.is_patch { "patch " } else { "" });
        let values = self.ty.values(&format!("{variable}{vertex}"));
        if is_input {
            return Item { declaration, reads: hash(&values), writes: String::new() };
        }
        let guard = if self.is_patch { "if (gl_InvocationID == 0) " } else { "" };
        let write = |(value, shape): &(String, Shape)| {
            let scalars =
                (0..components(value, *shape).len()).map(|at| format!("(sum >> {at}) & 1023u"));
            let scalars = scalars.collect::<Vec<_>>().join(", ");
            format!("sum = sum * 69069u + (sum >> 15) + 1u; {guard}{value} = {shape}({scalars});\n")
        };
        Item { declaration, reads: String::new(), writes: values.iter().map(write).collect() }
    }
}

/// Varyings of any form.
fn roomy(choices: &mut Choices, stages: [Stage; 2]) -> Vec<Varying> {
    let (mut varyings, mut left) = (Vec::new(), 20);
    for _ in 0..choices.range(1..=5) {
        let depth = choices.pick(&[0, 1, 1, 2]);
        let ty = Some(Type::random(choices, depth)).filter(|ty| locations(ty) < left);
        let ty = ty.unwrap_or(vector(Scalar::F32, 1));
        left = left.saturating_sub(locations(&ty));
        varyings.push(Varying::new(choices, ty, stages));
    }
    varyings
}

/// Varyings that fit into `room` locations only if they share them.
fn tight(choices: &mut Choices, stages: [Stage; 2], mut room: u32) -> Vec<Varying> {
    let mut varyings = Vec::new();
    let whole = Type::random(choices, 1);
    if locations(&whole) < room && !matches!(whole, Type::Array(..)) {
        room -= locations(&whole);
        varyings.push(Varying::new(choices, whole, stages));
    }
    for _ in 0..room {
        let scalar =
            choices.pick(&[Scalar::F32, Scalar::F32, Scalar::I32, Scalar::U32, Scalar::F64]);
        let widths = match scalar {
            Scalar::F64 => &[1, 1][..],
            _ => choices.pick(&[&[1, 3][..], &[2, 2], &[1, 1, 2], &[1, 1, 1, 1], &[1, 2]]),
        };
        let kind = Varying::new(choices, vector(scalar, 1), stages);
        let of_width = |&width| Varying { ty: vector(scalar, width), ..kind.clone() };
        varyings.extend(widths.iter().map(of_width));
    }
    varyings
}

/// Adds declarations to the `items` of each stage.
pub fn add(choices: &mut Choices, stages: &[Stage], room: Option<u32>, items: &mut [Vec<Item>]) {
    for (at, pair) in stages.windows(2).enumerate() {
        let pair @ [from, to] = [pair[0], pair[1]];
        let varyings = match room {
            Some(room) => tight(choices, pair, room),
            None => roomy(choices, pair),
        };
        for (index, varying) in varyings.iter().enumerate() {
            let name = format!("v{at}_{index}");
            items[at].push(varying.item(&name, from, false));
            let input = varying.item(&name, to, true);
            // The first is always read, so that each stage's hash reaches the pixels.
            match if index == 0 { 0 } else { choices.index(6) } {
                5 => {}
                4 => items[at + 1].push(Item { reads: String::new(), ..input }),
                _ => items[at + 1].push(input),
            }
        }
    }
}
