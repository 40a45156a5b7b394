//! Loose uniforms, samplers and blocks, each declared by some of the stages and read by some of those.

use super::{Item, hash};
use crate::property::Choices;
use crate::types::{Type, declare_members, vector};
use glspv::ir::{Scalar, Shape};
use glspv_harness::BufferKind;

#[derive(Clone, Copy)]
pub enum Kind {
    Loose(Shape),
    Sampler,
    /// It holds at most 16 `vec4`s, which every layout places alike.
    Block(BufferKind),
}

/// What an application sets with one call, and the name by which it asks for it.
pub struct Resource {
    pub name: String,
    pub kind: Kind,
}

/// `ty` with only the types that the harness can set.
fn settable(ty: Type) -> Type {
    match ty {
        Type::Basic(shape) => Type::Basic(Shape {
            scalar: if shape.scalar.is_float() { Scalar::F32 } else { shape.scalar },
            columns: if shape.is_matrix() { shape.rows } else { 1 },
            ..shape
        }),
        Type::Array(element, length) => settable(*element).array(length),
        Type::Struct(members) => Type::Struct(members.into_iter().map(settable).collect()),
    }
}

/// The suffix of a declaration that may be an array, and that of each of its elements.
fn subscripts(choices: &mut Choices) -> (&'static str, &'static [&'static str]) {
    if choices.one_in(3) { ("[2]", &["[0]", "[1]"]) } else { ("", &[""]) }
}

fn loose(choices: &mut Choices, name: &str) -> (Item, Vec<Resource>) {
    let depth = choices.pick(&[0, 0, 1, 2]);
    let (ty, mut structs) = (settable(Type::random(choices, depth)), String::new());
    let (declared, values) = (ty.declare(name, name, &mut structs), ty.values(name));
    let declaration = format!("{structs}uniform {declared};\n");
    let item = Item { declaration, reads: hash(&values), ..Item::default() };
    let resource = |(name, shape)| Resource { name, kind: Kind::Loose(shape) };
    (item, values.into_iter().map(resource).collect())
}

fn sampler(choices: &mut Choices, name: &str) -> (Item, Vec<Resource>) {
    let (length, elements) = subscripts(choices);
    let names = elements.iter().map(|element| format!("{name}{element}"));
    let fetch = |name| vector(Scalar::F32, 1).values(&format!("texelFetch({name}, ivec2(0), 0).x"));
    let reads = hash(&names.clone().flat_map(fetch).collect::<Vec<_>>());
    let declaration = format!("uniform sampler2D {name}{length};\n");
    let resources = names.map(|name| Resource { name, kind: Kind::Sampler });
    (Item { declaration, reads, ..Item::default() }, resources.collect())
}

fn block(choices: &mut Choices, name: &str) -> (Item, Vec<Resource>) {
    let (kind, storage) =
        choices.pick(&[(BufferKind::Uniform, "uniform"), (BufferKind::Storage, "buffer")]);
    let (length, elements) = subscripts(choices);
    let options = [vector(Scalar::F32, 4), vector(Scalar::F32, 4).array(2)];
    let members: Vec<_> = (0..choices.range(1..=2)).map(|_| choices.pick(&options)).collect();
    let mut body = declare_members(&members, name, &mut String::new(), |_| String::new());
    let ty = Type::Struct(members);
    let values = elements.iter().flat_map(|element| ty.values(&format!("{name}{element}")));
    let (mut reads, mut instance) = (hash(&values.collect::<Vec<_>>()), name);
    if length.is_empty() && choices.bool() {
        // Without an instance name the members are global, so each block needs its own names.
        body = body.replace(" m", &format!(" {name}_m"));
        (reads, instance) = (reads.replace(".m", "_m"), "");
    }
    let declaration = format!("{storage} Block_{name} {body} {instance}{length};\n");
    let resource =
        |element| Resource { name: format!("Block_{name}{element}"), kind: Kind::Block(kind) };
    (Item { declaration, reads, ..Item::default() }, elements.iter().map(resource).collect())
}

/// Adds declarations to the `items` of each stage, and gives the resources that are read.
pub fn add(choices: &mut Choices, items: &mut [Vec<Item>]) -> Vec<Resource> {
    let mut read = Vec::new();
    // Three blocks of two elements in five stages stay within every limit of Mesa's.
    let makers = [loose, loose, loose, loose, sampler, sampler, sampler, block, block, block];
    for (index, make) in makers.into_iter().enumerate() {
        if !choices.bool() {
            continue;
        }
        let (item, mut resources) = make(choices, &format!("u{index}"));
        for items in &mut *items {
            match choices.index(5) {
                0 | 1 => {}
                2 => items.push(Item { reads: String::new(), ..item.clone() }),
                _ => {
                    items.push(item.clone());
                    read.append(&mut resources);
                }
            }
        }
    }
    read
}
