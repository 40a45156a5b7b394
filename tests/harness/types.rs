//! Random GLSL types, for the generators.

use crate::property::Choices;
use glspv::ir::{Scalar, Shape};

#[derive(Clone, Debug)]
pub enum Type {
    Basic(Shape),
    /// The length is 0 for a runtime array.
    Array(Box<Type>, u32),
    Struct(Vec<Type>),
}

pub fn vector(scalar: Scalar, rows: u8) -> Type {
    Type::Basic(Shape { scalar, rows, columns: 1 })
}

impl Type {
    pub fn basic(choices: &mut Choices) -> Type {
        let scalar =
            choices.pick(&[Scalar::F32, Scalar::F32, Scalar::F64, Scalar::I32, Scalar::U32]);
        match scalar.is_float() && choices.bool() {
            true => Type::Basic(Shape {
                scalar,
                rows: choices.range(2..=4) as u8,
                columns: choices.range(2..=4) as u8,
            }),
            false => vector(scalar, choices.range(1..=4) as u8),
        }
    }

    /// A type with at most `depth` levels of arrays and structs.
    pub fn random(choices: &mut Choices, depth: u32) -> Type {
        match if depth == 0 { 0 } else { choices.range(..8) } {
            0..3 => Type::basic(choices),
            3..6 => Type::random(choices, depth - 1).array(choices.range(1..=3)),
            _ => Type::Struct(Type::members(choices, depth - 1)),
        }
    }

    pub fn members(choices: &mut Choices, depth: u32) -> Vec<Type> {
        let mut members = vec![Type::random(choices, depth)];
        // A choice before each member, and no count, lets shrinking cut out any one of them.
        while members.len() < 4 && choices.range(..3) > 0 {
            members.push(Type::random(choices, depth));
        }
        members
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
    pub fn random(choices: &mut Choices, index: u32, depth: u32) -> Block {
        let (is_storage, mut members) = (choices.bool(), Type::members(choices, depth));
        if is_storage && choices.one_in(3) {
            members.push(Type::random(choices, depth - 1).array(0));
        }
        let lengths = choices.pick(&[&[][..], &[], &[], &[], &[1], &[3], &[2, 2]]).to_vec();
        let block = Block { is_storage, binding: index * 5 + choices.range(..2), lengths, members };
        // Well within the smallest `MAX_UNIFORM_BLOCK_SIZE`, whatever the padding.
        let is_small = Type::Struct(block.members.clone()).total(|_| 1) <= 48;
        if is_small { block } else { Block::random(choices, index, depth) }
    }

    /// Its std140 or std430 declaration, and statements that read it.
    pub fn glsl(&self, choices: &mut Choices) -> (String, String) {
        let (binding, mut structs) = (self.binding, String::new());
        let orders = ["", "layout(row_major) ", "layout(column_major) "];
        let body = declare_members(&self.members, &format!("b{binding}"), &mut structs, |_| {
            choices.pick(&orders).into()
        });
        let (storage, rules) = match self.is_storage {
            true => ("buffer", choices.pick(&["std140", "std430"])),
            false => ("uniform", "std140"),
        };
        let order = choices.pick(&["", "layout(row_major) "]);
        let lengths: String =
            self.lengths.iter().rev().map(|length| format!("[{length}]")).collect();
        let declaration = format!(
            "{structs}{order}layout({rules}, binding = {binding}) {storage} B{binding} {body} b{binding}{lengths};\n"
        );
        let ty = self.lengths.iter().fold(Type::Struct(self.members.clone()), |ty, &n| ty.array(n));
        (declaration, read(&ty.values(&format!("b{binding}"))))
    }
}
