//! Names and decorations, filed under the id that they apply to.

use super::census::Census;
use super::ids::Ids;
use super::roles::Role;
use crate::binary::{Instruction, Instructions, Site, opcode};
use glspv_linker::ceiling;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::Qualifiers;
use rspirv::spirv::Op;

/// One name or decoration.
#[derive(Clone, Copy, Debug)]
pub(super) struct Annotation {
    /// One more than the index of the id's previous annotation, or 0.
    previous: u32,
    /// What its role says.
    pub value: u32,
    member: u16,
    pub role: Role,
}

const NO_MEMBER: u16 = u16::MAX;

impl Annotation {
    #[inline]
    pub fn member(&self) -> Option<usize> {
        (self.member != NO_MEMBER).then_some(self.member.into())
    }

    #[inline]
    pub fn qualifiers(&self) -> Qualifiers {
        match self.role {
            Role::Qualifiers => Qualifiers::from_bits_retain(self.value),
            _ => Qualifiers::empty(),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Annotations {
    all: Vec<Annotation>,
    through_groups: u64,
    /// The length of all names.
    pub name_words: u32,
}

impl Annotations {
    /// Readies an empty table for a module of this many `words`.
    #[inline]
    pub fn make_room(&mut self, words: usize) {
        // This is room enough for most, and saves counting them.
        self.all = Vec::with_capacity(words / 14);
    }

    /// The annotations of `id` and of its members, last first.
    #[inline(always)]
    pub fn of<'a>(&'a self, ids: &Ids, id: u32) -> impl Iterator<Item = &'a Annotation> + use<'a> {
        let (all, mut link) = (&self.all[..], ids.annotations(id));
        std::iter::from_fn(move || {
            all.get((link as usize).wrapping_sub(1))
                .inspect(|annotation| link = annotation.previous)
        })
    }

    /// The value that `id` itself has in `role`.
    #[inline]
    pub fn value(&self, ids: &Ids, id: u32, role: Role) -> Option<u32> {
        self.of(ids, id).find(|a| a.role == role && a.member == NO_MEMBER).map(|a| a.value)
    }

    #[inline(always)]
    fn push(&mut self, ids: &mut Ids, id: u32, member: u16, role: Role, value: u32) {
        let previous = std::mem::replace(ids.annotations_mut(id), self.all.len() as u32 + 1);
        self.all.push(Annotation { previous, value, member, role });
    }

    /// Files the names and decorations that come next in `module`. It stops at anything else, and at
    /// one that is too short.
    #[inline(never)]
    pub fn file(
        &mut self,
        ids: &mut Ids,
        module: &[u32],
        instructions: &mut Instructions<'_>,
    ) -> Result<(), Fault> {
        let mut rest = instructions.clone();
        while let Some((site, operands)) = rest.peek() {
            // Each kind's opcode for a member is one above its plain one, and has one more operand.
            let (member, role, value);
            if let at @ (0 | 1) = site.opcode.wrapping_sub(opcode::DECORATE).into() {
                let Some(&[index, number, ref values @ ..]) = operands.get(at..) else { break };
                member = member_index(site, index, at)?;
                (role, value) = Role::of(site, number, values, operands[operands.len() - 1])?;
            } else if let at @ (0 | 1) = site.opcode.wrapping_sub(opcode::NAME).into() {
                let Some(&[index, .., last]) = operands.get(at..) else { break };
                member = member_index(site, index, at)?;
                // A string is padded with zeros, so the high byte of its last word is one.
                if last >> 24 != 0 {
                    return Err(site.malformed("has a string with no terminator"));
                }
                self.name_words += (operands.len() - 1 - at) as u32;
                (role, value) = (Role::Name, site.offset);
            } else {
                break;
            }
            rest.pass(operands);
            if role != Role::Nothing {
                if self.all.len() == self.all.capacity() {
                    self.grow(module, site.offset);
                }
                self.push(ids, operands[0], member, role, value);
            }
        }
        *instructions = rest;
        Ok(())
    }

    /// Makes room for all that come from `offset` on. Only groups can use that up, and then it doubles.
    #[cold]
    fn grow(&mut self, module: &[u32], offset: u32) {
        if self.through_groups == 0 {
            self.all.reserve_exact(Census::take(module, offset).annotations as usize);
        }
    }

    /// Files a group's decorations under each target of an `OpGroupDecorate` or `OpGroupMemberDecorate`.
    #[cold]
    pub fn apply_group(
        &mut self,
        ids: &mut Ids,
        instruction: &Instruction<'_>,
    ) -> Result<(), Fault> {
        let group: Vec<Annotation> = self.of(ids, instruction.operands[0]).copied().collect();
        let width = if instruction.op() == Op::GroupMemberDecorate { 2 } else { 1 };
        let targets = instruction.operands[1..].chunks_exact(width);
        if !targets.remainder().is_empty() {
            return Err(instruction.malformed("has a target with no member"));
        }
        self.through_groups += group.len() as u64 * targets.len().max(1) as u64;
        ceiling::GROUP_DECORATIONS
            .check(self.through_groups)
            .map_err(|fault| fault.at(instruction.offset))?;
        for target in targets {
            let member = member_index(instruction.site, target[width - 1], width - 1)?;
            for annotation in group.iter().rev().filter(|annotation| annotation.role != Role::Name)
            {
                self.push(ids, target[0], member, annotation.role, annotation.value);
            }
        }
        Ok(())
    }
}

/// `word` as a member's index if `is_member` is 1, and no member if it is 0. Names and decorations
/// of both kinds are mixed, so this does not branch on it.
#[inline(always)]
fn member_index(site: Site, word: u32, is_member: usize) -> Result<u16, Fault> {
    let mask = (is_member as u32).wrapping_neg();
    if word & mask >= NO_MEMBER.into() {
        return Err(no_such_member(site, word));
    }
    Ok((word | !mask) as u16)
}

#[cold]
fn no_such_member(site: Site, member: u32) -> Fault {
    site.malformed(format_args!("names member {member}, which no struct has"))
}
