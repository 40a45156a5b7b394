//! Loose uniforms, samplers, images, counters and blocks, each shared by some of the stages.

use super::{Item, Pipeline};
use crate::property::Choices;
use crate::types::{Block, Type, read, vector};
use glspv::Code;
use glspv::ir::Scalar;

/// Each type without its class prefix, and whether it is queried with a level.
const SAMPLERS: [(&str, bool); 11] = [
    ("1D", true),
    ("2D", true),
    ("3D", true),
    ("Cube", true),
    ("1DArray", true),
    ("2DArray", true),
    ("CubeArray", true),
    ("2DRect", false),
    ("Buffer", false),
    ("2DMS", false),
    ("2DMSArray", false),
];

/// A resource, and one that cannot be in the same program at the same place.
struct Resource {
    kind: &'static str,
    code: Code,
    item: Item,
    rival: Item,
}

impl Pipeline {
    pub(super) fn add_resources(&mut self, choices: &mut Choices) {
        let (mut resources, mut location) = (Vec::new(), 0);
        for _ in 0..choices.range(..4) {
            resources.push(loose_uniform(choices, &mut location));
        }
        for _ in 0..choices.range(..4) {
            resources.push(opaque_uniform(choices, &mut location));
        }
        for index in 0..choices.range(..4) {
            resources.push(counter(choices, index));
        }
        for index in 0..choices.range(..3) {
            resources.push(block(choices, index));
        }
        for Resource { kind, code, item, rival } in resources {
            let users = (0..self.stages.len()).filter(|_| choices.bool());
            for (earlier_users, shader) in users.enumerate() {
                self.items[shader].push(item.clone());
                if earlier_users > 0 {
                    self.offer(shader, kind, code, rival.clone());
                }
            }
        }
    }
}

/// A type that differs from `ty`.
fn another(ty: &Type) -> Type {
    vector(if ty.values("")[0].1.scalar == Scalar::I32 { Scalar::U32 } else { Scalar::I32 }, 1)
}

fn loose_uniform(choices: &mut Choices, next: &mut u32) -> Resource {
    let (ty, location) = (Type::random(choices, 2), *next + choices.range(..3));
    *next = location + ty.total(|_| 1);
    let (name, initial) = (format!("u{location}"), choices.bool().then(|| choices.range(1..100)));
    let item = |ty: &Type| {
        let mut structs = String::new();
        let declared = ty.declare(&name, &name, &mut structs);
        let initializer = match (ty, initial) {
            (Type::Basic(shape), Some(first)) => {
                let values = (first..).take(usize::from(shape.rows * shape.columns));
                format!(
                    " = {shape}({})",
                    values.map(|value| value.to_string()).collect::<Vec<_>>().join(", ")
                )
            }
            _ => String::new(),
        };
        let declaration =
            format!("{structs}layout(location = {location}) uniform {declared}{initializer};\n");
        Item { declaration, code: read(&ty.values(&name)) }
    };
    Resource {
        kind: "uniform type",
        code: Code::UniformClash,
        item: item(&ty),
        rival: item(&another(&ty)),
    }
}

fn opaque_uniform(choices: &mut Choices, next: &mut u32) -> Resource {
    let (location, unit, is_array, is_image) =
        (*next, choices.range(..6), choices.one_in(3), choices.bool());
    *next += 2;
    let ((target, has_levels), class) = (choices.pick(&SAMPLERS), choices.index(3));
    let can_compare =
        class == 0 && !is_image && !["3D", "Buffer", "2DMS", "2DMSArray"].contains(&target);
    let shadow = if can_compare && choices.bool() { "Shadow" } else { "" };
    let (length, element) = if is_array { ("[2]", "[1]") } else { ("", "") };
    let item = |class: usize, shadow: &str| {
        let (prefix, format) = [("", "r32f"), ("i", "r32i"), ("u", "r32ui")][class];
        let (format, noun, size) = match (is_image, has_levels) {
            (true, _) => {
                (format!(", {format}"), "image", format!("imageSize(t{location}{element})"))
            }
            (_, true) => {
                (String::new(), "sampler", format!("textureSize(t{location}{element}, 0)"))
            }
            _ => (String::new(), "sampler", format!("textureSize(t{location}{element})")),
        };
        let declaration = format!(
            "layout(location = {location}, binding = {unit}{format}) uniform {prefix}{noun}{target}{shadow} t{location}{length};\n"
        );
        Item { declaration, code: format!("sum += float({size});\n") }
    };
    Resource {
        kind: "opaque type",
        code: Code::UniformClash,
        item: item(class, shadow),
        rival: item((class + 1) % 3, ""),
    }
}

fn counter(choices: &mut Choices, index: u32) -> Resource {
    let (binding, offset) = (choices.range(..3), index * 16 + 4 * choices.range(1..3));
    let item = |offset: u32, length: &str, element: &str| Item {
        declaration: format!(
            "layout(binding = {binding}, offset = {offset}) uniform atomic_uint c{index}{length};\n"
        ),
        code: format!("sum += atomicCounterIncrement(c{index}{element});\n"),
    };
    let (length, element) = choices.pick(&[("", ""), ("[2]", "[1]")]);
    let rival = item(offset - 4, "[2]", "[1]");
    Resource {
        kind: "counter overlap",
        code: Code::CounterOverlap,
        item: item(offset, length, element),
        rival,
    }
}

fn block(choices: &mut Choices, index: u32) -> Resource {
    let block = Block::random(choices, index, 2);
    let mut rival = block.clone();
    let changed = choices.index(block.members.len());
    rival.members[changed] = another(&block.members[changed]);
    let [item, rival] = [block, rival].map(|block| {
        let (declaration, code) = block.glsl(&mut choices.clone());
        Item { declaration, code }
    });
    Resource { kind: "block member", code: Code::BlockMismatch, item, rival }
}
