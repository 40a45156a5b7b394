//! Names and decorations, filed under the id that they apply to.

use super::decorations::AnnotationKind;
use super::ids::Ids;
use crate::binary::{Group, Instruction, Instructions, Site};
use glspv_linker::ceiling;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::Qualifiers;
use rspirv::spirv::Op;

/// One name or decoration.
#[derive(Clone, Copy, Debug)]
pub(super) struct Annotation {
    /// One more than the index of the id's previous annotation, or 0.
    previous: u32,
    /// The decoration's operand, unless [`AnnotationKind`] says otherwise.
    pub value: u32,
    member: u16,
    pub kind: AnnotationKind,
}

const NO_MEMBER: u16 = u16::MAX;

impl Annotation {
    #[inline]
    pub fn member(&self) -> Option<usize> {
        (self.member != NO_MEMBER).then_some(self.member.into())
    }

    #[inline]
    pub fn qualifiers(&self) -> Qualifiers {
        match self.kind {
            AnnotationKind::Qualifiers => Qualifiers::from_bits_retain(self.value),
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
        self.all = Vec::with_capacity((words / 10).min(1024));
    }

    /// The annotations of `id` and of its members, last first.
    #[inline]
    pub fn of<'a>(&'a self, ids: &Ids, id: u32) -> impl Iterator<Item = &'a Annotation> + use<'a> {
        let (all, mut link) = (&self.all[..], ids.annotations(id));
        std::iter::from_fn(move || {
            all.get((link as usize).wrapping_sub(1))
                .inspect(|annotation| link = annotation.previous)
        })
    }

    /// The value of the annotation of this `kind` on `id` itself, and not on a member.
    #[inline]
    pub fn value(&self, ids: &Ids, id: u32, kind: AnnotationKind) -> Option<u32> {
        self.of(ids, id).find(|a| a.kind == kind && a.member == NO_MEMBER).map(|a| a.value)
    }

    #[inline]
    fn push(&mut self, ids: &mut Ids, id: u32, member: u16, kind: AnnotationKind, value: u32) {
        let previous = std::mem::replace(ids.annotations_mut(id), self.all.len() as u32 + 1);
        self.all.push(Annotation { previous, value, member, kind });
    }

    /// Files the names and decorations that come next, which in a small module are half of all instructions.
    #[inline(never)]
    pub fn file_run(
        &mut self,
        ids: &mut Ids,
        instructions: &mut Instructions<'_>,
    ) -> Result<(), Fault> {
        let mut rest = instructions.clone();
        while let Some(instruction) = rest.next_in(Group::Annotation) {
            self.file(ids, &instruction)?;
        }
        *instructions = rest;
        Ok(())
    }

    #[inline]
    fn file(&mut self, ids: &mut Ids, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let Instruction { site, operands, form } = *instruction;
        let is_member = usize::from(form.is_of_member);
        let member = member_index(site, operands[is_member], is_member)?;
        let (rest, last) = (&operands[1 + is_member..], operands[operands.len() - 1]);
        let (kind, value) = if matches!(form.op, Op::Decorate | Op::MemberDecorate) {
            AnnotationKind::of(site, rest[0], &rest[1..], last)?
        } else if last >> 24 == 0 {
            self.name_words += rest.len() as u32;
            (AnnotationKind::Name, site.offset)
        } else {
            // A string is padded with zeros, so the high byte of its last word is one.
            return Err(site.malformed("has a string with no terminator"));
        };
        if kind != AnnotationKind::Nothing {
            self.push(ids, operands[0], member, kind, value);
        }
        Ok(())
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
            for annotation in
                group.iter().rev().filter(|annotation| annotation.kind != AnnotationKind::Name)
            {
                self.push(ids, target[0], member, annotation.kind, annotation.value);
            }
        }
        Ok(())
    }
}

/// `word` as a member's index if `is_member` is 1, and no member if it is 0. Names and decorations
/// of both kinds are mixed, so this does not branch on it.
#[inline]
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
