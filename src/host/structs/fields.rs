//! The fields of generated structs: their names, and the forms of scalars, vectors and matrices.

use super::identifiers::Scope;
use crate::host::reflection::brackets;
use crate::host::{Block, BlockKind, Dimension, Member, type_names};
use crate::ir::layout::major_vectors;
use crate::ir::{Scalar, Shape};
use crate::{Code, Fault};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Element {
    Scalar(Scalar),
    /// An index into the plan's structs.
    Struct(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: String,
    pub element: Element,
    /// The lengths of its arrays, outermost first; 0 for a runtime array.
    pub lengths: Vec<u64>,
    pub offset: u64,
    pub size: u64,
    /// What it is in GLSL; empty for padding.
    pub comment: String,
}

/// Where a member, or a part of one, is to go.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub block: &'a Block,
    /// The name of the struct that declares it.
    pub owner: &'a str,
    pub name: &'a str,
    pub offset: u64,
    /// The bytes from there to whatever comes next.
    pub room: u64,
    /// Whether it is an array's element, which a struct fills to its stride.
    pub is_element: bool,
}

pub fn block_name(block: &Block) -> String {
    let given =
        [block.given_name(), &block.instance_name].into_iter().find(|name| !name.is_empty());
    given.map(str::to_owned).unwrap_or_else(|| match (block.binding, block.set) {
        (None, _) if block.kind == BlockKind::PushConstant => "PushConstants".to_owned(),
        (binding, 0) => format!("{:?}Block{}", block.kind, binding.unwrap_or(0)),
        (binding, set) => format!("{:?}Block{set}_{}", block.kind, binding.unwrap_or(0)),
    })
}

/// The members in the order of their offsets, each with its identifier. Names that are valid are
/// taken first, so that no name that is made up displaces one.
pub fn by_offset<'a>(members: &'a [Member], scope: &mut Scope) -> Vec<(&'a Member, String)> {
    let exact: Vec<_> = members.iter().map(|member| scope.take_exactly(&member.name)).collect();
    let mut named = Vec::new();
    for (index, (member, exact)) in members.iter().zip(exact).enumerate() {
        let name = exact.unwrap_or_else(|| match member.name.is_empty() {
            true => scope.take(&format!("member{index}")),
            false => scope.take(&member.name),
        });
        named.push((member, name));
    }
    named.sort_by_key(|(member, _)| (member.offset, member.size));
    named
}

/// A field without a name or arrays of its own, for `member` inside `arrays`.
pub fn part(
    member: &Member,
    arrays: &[Dimension],
    site: Site<'_>,
    element: Element,
    size: u64,
) -> Field {
    let comment = describe(member, arrays);
    Field { name: String::new(), element, lengths: Vec::new(), offset: site.offset, size, comment }
}

pub fn end(fields: &[Field]) -> u64 {
    fields.last().map_or(0, |field| field.offset + field.size)
}

/// Calls the first of a member's parts `name`, and the others after it.
pub fn named(parts: Vec<Field>, name: &str, scope: &mut Scope) -> impl Iterator<Item = Field> {
    parts.into_iter().enumerate().map(move |(at, part)| Field {
        name: if at == 0 { name.to_owned() } else { scope.take(&format!("{name}_last")) },
        ..part
    })
}

/// A scalar, an array of components, or a matrix's array of whole strides.
pub fn numeric(member: &Member, shape: Shape, site: Site<'_>) -> Result<Vec<Field>, Fault> {
    let field = part(member, &[], site, Element::Scalar(shape.scalar), 0);
    let (count, vector) = major_vectors(shape, member.matrix());
    let (count, stride) = (u64::from(count), u64::from(member.matrix_stride));
    let (scalar, size) = (u64::from(shape.scalar.bytes()), u64::from(vector.bytes()));
    let before_last = count.saturating_sub(1) * stride;
    if before_last + size > site.room
        || shape.is_matrix() && (stride < size || stride % scalar != 0)
    {
        return Err(overlap(site));
    }
    let vectors = |count| Field {
        lengths: vec![count, stride / scalar],
        size: count * stride,
        ..field.clone()
    };
    let lengths = if vector.is_scalar() { vec![] } else { vec![vector.rows.into()] };
    let last = Field { lengths, offset: site.offset + before_last, size, ..field.clone() };
    Ok(match shape.is_matrix() {
        false => vec![last],
        true if count * stride <= site.room => vec![vectors(count)],
        true => vec![vectors(count - 1), last],
    })
}

/// The member's type in GLSL, and how to read its field. It holds no text from the module.
fn describe(member: &Member, arrays: &[Dimension]) -> String {
    let mut text = type_names::name(member.shape) + &brackets(arrays);
    if member.shape.is_some_and(Shape::is_matrix) {
        text += if member.is_row_major { ", by [row][column]" } else { ", by [column][row]" };
    }
    if member.shape.is_some_and(|shape| shape.scalar == Scalar::F16) {
        text += ", as bits";
    }
    text
}

pub fn overlap(site: Site<'_>) -> Fault {
    Code::LayoutOverlap.error(format!(
        "no struct has the layout of {} `{}`: `{}` of `{}` overlaps what follows it, or itself",
        site.block.kind.noun(),
        block_name(site.block),
        site.name,
        site.owner
    ))
}
