//! Random GLSL types, for both generators.

use fastrand::Rng;
use glspv::ir::{Scalar, Shape};

#[derive(Clone, Debug)]
pub enum Type {
    Basic(Shape),
    /// The length is 0 for a runtime array.
    Array(Box<Type>, u32),
    Struct(Vec<Type>),
}

pub fn pick<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}

pub fn one_in(rng: &mut Rng, odds: u32) -> bool {
    rng.u32(..odds) == 0
}

pub fn vector(scalar: Scalar, rows: u8) -> Type {
    Type::Basic(Shape { scalar, rows, columns: 1 })
}

impl Type {
    pub fn basic(rng: &mut Rng) -> Type {
        let scalar = pick(rng, &[Scalar::F32, Scalar::F32, Scalar::F64, Scalar::I32, Scalar::U32]);
        match scalar.is_float() && rng.bool() {
            true => Type::Basic(Shape { scalar, rows: rng.u8(2..=4), columns: rng.u8(2..=4) }),
            false => vector(scalar, rng.u8(1..=4)),
        }
    }

    /// A type with at most `depth` levels of arrays and structs.
    pub fn random(rng: &mut Rng, depth: u32) -> Type {
        match if depth == 0 { 0 } else { rng.u32(..8) } {
            0..3 => Type::basic(rng),
            3..6 => Type::random(rng, depth - 1).array(rng.u32(1..=3)),
            _ => Type::Struct(Type::members(rng, depth - 1)),
        }
    }

    pub fn members(rng: &mut Rng, depth: u32) -> Vec<Type> {
        (0..rng.u32(1..=4)).map(|_| Type::random(rng, depth)).collect()
    }

    pub fn array(self, length: u32) -> Type {
        Type::Array(Box::new(self), length)
    }

    /// Every value of a basic type in a variable called `name`, as an expression.
    pub fn values(&self, name: &str) -> Vec<(String, Shape)> {
        match self {
            Type::Basic(shape) => vec![(name.to_owned(), *shape)],
            Type::Array(element, length) => (0..*length.max(&1))
                .flat_map(|index| element.values(&format!("{name}[{index}]")))
                .collect(),
            Type::Struct(members) => (0..)
                .zip(members)
                .flat_map(|(index, ty)| ty.values(&format!("{name}.m{index}")))
                .collect(),
        }
    }

    /// The sum of `measure` over its values.
    pub fn total(&self, measure: impl Fn(Shape) -> u32) -> u32 {
        self.values("").into_iter().map(|(_, shape)| measure(shape)).sum()
    }

    /// Declares `name`. The structs that it needs go to `structs`, named after `tag`.
    pub fn declare(&self, name: &str, tag: &str, structs: &mut String) -> String {
        match self {
            Type::Basic(shape) => format!("{shape} {name}"),
            Type::Array(element, 0) => element.declare(&format!("{name}[]"), tag, structs),
            Type::Array(element, length) => {
                element.declare(&format!("{name}[{length}]"), tag, structs)
            }
            Type::Struct(members) => {
                let body = declare_members(members, tag, structs, |_| String::new());
                structs.push_str(&format!("struct S{tag} {body};\n"));
                format!("S{tag} {name}")
            }
        }
    }
}

/// The braces of a struct or block, whose members are `m0`, `m1` and so on.
pub fn declare_members(
    members: &[Type],
    tag: &str,
    structs: &mut String,
    mut qualifiers: impl FnMut(&Type) -> String,
) -> String {
    let declare = |(index, ty): (u32, &Type)| {
        format!(
            "{}{}; ",
            qualifiers(ty),
            ty.declare(&format!("m{index}"), &format!("{tag}_{index}"), structs)
        )
    };
    format!("{{ {}}}", (0..).zip(members).map(declare).collect::<String>())
}

/// Statements that add a component of each of `values` to `sum`.
pub fn read(values: &[(String, Shape)]) -> String {
    values.iter().map(|(value, _)| format!("sum += float({value});\n")).collect()
}

/// A uniform or storage block, or an array of them.
#[derive(Clone, Debug)]
pub struct Block {
    pub is_storage: bool,
    pub binding: u32,
    /// The lengths of the arrays around it, from the inside out.
    pub lengths: Vec<u32>,
    pub members: Vec<Type>,
}

impl Block {
    /// Block number `index` takes bindings from `index * 5` on.
    pub fn random(rng: &mut Rng, index: u32, depth: u32) -> Block {
        let (is_storage, mut members) = (rng.bool(), Type::members(rng, depth));
        if is_storage && one_in(rng, 3) {
            members.push(Type::random(rng, depth - 1).array(0));
        }
        let lengths = pick(rng, &[&[][..], &[], &[], &[], &[1], &[3], &[2, 2]]).to_vec();
        let block = Block { is_storage, binding: index * 5 + rng.u32(..2), lengths, members };
        // Well within the smallest `MAX_UNIFORM_BLOCK_SIZE`, whatever the padding.
        let is_small = Type::Struct(block.members.clone()).total(|_| 1) <= 48;
        if is_small { block } else { Block::random(rng, index, depth) }
    }

    /// Its std140 or std430 declaration, and statements that read it.
    pub fn glsl(&self, rng: &mut Rng) -> (String, String) {
        let (binding, mut structs) = (self.binding, String::new());
        let orders = ["", "layout(row_major) ", "layout(column_major) "];
        let body = declare_members(&self.members, &format!("b{binding}"), &mut structs, |_| {
            pick(rng, &orders).into()
        });
        let (storage, rules) = match self.is_storage {
            true => ("buffer", pick(rng, &["std140", "std430"])),
            false => ("uniform", "std140"),
        };
        let order = pick(rng, &["", "layout(row_major) "]);
        let lengths: String =
            self.lengths.iter().rev().map(|length| format!("[{length}]")).collect();
        let declaration = format!(
            "{structs}{order}layout({rules}, binding = {binding}) {storage} B{binding} {body} b{binding}{lengths};\n"
        );
        let ty = self.lengths.iter().fold(Type::Struct(self.members.clone()), |ty, &n| ty.array(n));
        (declaration, read(&ty.values(&format!("b{binding}"))))
    }
}
