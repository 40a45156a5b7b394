//! Writing new numbers into a module's decorations, and leaving every other word as it is.

use super::{Move, Number};
use crate::binary::{Group, HEADER_WORDS, Instructions};
use crate::{Code, Fault};
use hashbrown::HashMap;
use rspirv::spirv::{Decoration, Op};
use std::collections::BTreeMap;

/// An id, the index of one of its members, and a decoration.
type Key = (u32, Option<u32>, u32);

fn decoration(number: Number) -> u32 {
    (match number {
        Number::Location => Decoration::Location,
        Number::Component => Decoration::Component,
        Number::Binding => Decoration::Binding,
        _ => Decoration::Offset,
    }) as u32
}

/// `module`, which has been parsed, with `moves` made.
pub(super) fn apply<'a>(
    module: &[u32],
    moves: impl Iterator<Item = &'a Move>,
) -> Result<Vec<u32>, Fault> {
    let layout = Layout::of(module)?;
    let mut changes = BTreeMap::<Key, &Move>::new();
    for moved in moves {
        let variable = Instructions::at(module, moved.word_offset)?.operands;
        let id = if moved.member.is_some() { layout.innermost(variable[0]) } else { variable[1] };
        let earlier = changes.insert((id, moved.member, decoration(moved.number)), moved);
        if earlier.is_some_and(|earlier| earlier.to != moved.to) {
            return Err(refusal(
                moved,
                "shares its decorations with a variable that needs other numbers",
            ));
        }
    }
    let mut words = module.to_vec();
    let mut unmade = changes.clone();
    for (key, offset) in layout.numbers {
        if let Some(moved) = changes.get(&key) {
            words[offset] = moved.to;
            unmade.remove(&key);
        }
    }
    let mut added = Vec::new();
    for ((id, _, decoration), moved) in unmade {
        if moved.from.is_some() {
            return Err(refusal(moved, "has its number from a decoration group"));
        }
        added.extend([4 << 16 | Op::Decorate as u32, id, decoration, moved.to]);
    }
    words.splice(layout.declarations_start..layout.declarations_start, added);
    Ok(words)
}

fn refusal(moved: &Move, complaint: &str) -> Fault {
    let message =
        format!("{} `{}` cannot be renumbered, as it {complaint}", moved.kind, moved.name);
    Code::Unsupported.error(message).at(moved.word_offset)
}

/// Where a module has its numbers.
struct Layout {
    /// The offset of each decoration's one operand.
    numbers: Vec<(Key, usize)>,
    /// What each pointer type points to, and each array type's element.
    inner_types: HashMap<u32, u32>,
    declarations_start: usize,
}

impl Layout {
    fn of(module: &[u32]) -> Result<Layout, Fault> {
        let (mut numbers, mut inner_types, mut start) = (Vec::new(), HashMap::new(), None);
        let mut instructions = Instructions::new(module, HEADER_WORDS as u32..module.len() as u32);
        while let Some(instruction) = instructions.next()? {
            let last = instructions.offset() as usize - 1;
            let op = instruction.op();
            if op.is_type() || instruction.form.group == Group::Constant || op == Op::Line {
                start.get_or_insert(instruction.offset as usize);
            }
            match (op, instruction.operands) {
                (Op::Decorate, &[id, kind, _]) => numbers.push(((id, None, kind), last)),
                (Op::MemberDecorate, &[id, member, kind, _]) => {
                    numbers.push(((id, Some(member), kind), last))
                }
                (Op::TypePointer, &[id, _, inner]) | (Op::TypeArray, &[id, inner, _]) => {
                    inner_types.insert(id, inner);
                }
                (Op::Function, _) => break,
                _ => {}
            }
        }
        Ok(Layout { numbers, inner_types, declarations_start: start.unwrap_or(module.len()) })
    }

    /// The type inside a pointer and its arrays. Each is declared before its use, so this ends.
    fn innermost(&self, ty: u32) -> u32 {
        std::iter::successors(Some(ty), |ty| self.inner_types.get(ty).copied()).last().unwrap_or(ty)
    }
}
