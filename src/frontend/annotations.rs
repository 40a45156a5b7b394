//! Names and decorations, filed under the id that they apply to.

use super::ids::IdMap;
use crate::binary::Instruction;
use glspv_linker::ceiling;
use glspv_linker::diagnostic::{Code, Fault};
use rspirv::spirv::{Decoration, Op};

/// One name or decoration.
#[derive(Clone, Copy, Debug)]
pub(super) struct Annotation {
    /// One more than the index of the id's previous annotation, or 0.
    previous: u32,
    /// The decoration's first operand, or the offset of the name's instruction.
    operand: u32,
    member: u16,
    kind: u16,
}

const NO_MEMBER: u16 = u16::MAX;
const NAME: u16 = u16::MAX;

impl Annotation {
    #[inline]
    pub fn member(self) -> Option<usize> {
        (self.member != NO_MEMBER).then_some(self.member.into())
    }

    /// The offset of the name's instruction, if this is one.
    #[inline]
    pub fn name(self) -> Option<u32> {
        (self.kind == NAME).then_some(self.operand)
    }

    /// The decoration and its first operand, if this is one.
    #[inline]
    pub fn decoration(self) -> Option<(Decoration, u32)> {
        if self.kind == NAME {
            return None;
        }
        Decoration::from_u32(self.kind.into()).map(|decoration| (decoration, self.operand))
    }
}

#[derive(Debug, Default)]
pub(super) struct Annotations {
    /// For each id, one more than the index of its last annotation.
    last: IdMap<u32>,
    all: Vec<Annotation>,
    through_groups: u64,
}

impl Annotations {
    pub fn new(last: IdMap<u32>, capacity: usize) -> Self {
        Annotations { last, all: Vec::with_capacity(capacity), through_groups: 0 }
    }

    /// The annotations of `id` and of its members, last first.
    #[inline]
    pub fn of(&self, id: u32) -> impl Iterator<Item = Annotation> {
        let at = |link: u32| self.all.get((link as usize).wrapping_sub(1)).copied();
        std::iter::successors(at(self.last.get(id)), move |annotation| at(annotation.previous))
    }

    /// The operand of `id`'s `wanted` decoration.
    #[inline]
    pub fn operand(&self, id: u32, wanted: Decoration) -> Option<u32> {
        self.of(id)
            .find(|a| u32::from(a.kind) == wanted as u32 && a.member == NO_MEMBER)
            .map(|a| a.operand)
    }

    /// The offset of the instruction that names `id`.
    pub fn name(&self, id: u32) -> Option<u32> {
        self.of(id).filter(|annotation| annotation.member == NO_MEMBER).find_map(Annotation::name)
    }

    #[inline]
    fn push(&mut self, id: u32, member: u16, kind: u16, operand: u32) {
        let previous = self.last.replace(id, self.all.len() as u32 + 1);
        self.all.push(Annotation { previous, operand, member, kind });
    }

    /// Files an `OpName` or `OpMemberName`.
    #[inline]
    pub fn add_name(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let (member, _) = split_member(instruction, Op::MemberName)?;
        // A string is padded with zeros, so the high byte of its last word is one.
        if instruction.operands[instruction.operands.len() - 1] >> 24 != 0 {
            return Err(instruction.malformed("has a string with no terminator"));
        }
        self.push(instruction.operands[0], member, NAME, instruction.offset);
        Ok(())
    }

    /// Files an `OpDecorate` or `OpMemberDecorate`.
    #[inline]
    pub fn add_decoration(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        use Decoration::*;
        let (member, at) = split_member(instruction, Op::MemberDecorate)?;
        let operands = instruction.operands;
        let decoration = instruction.enumerant(operands[at], "decoration", Decoration::from_u32)?;
        let operand = match (operands.get(at + 1), decoration) {
            (_, FPRoundingMode) => {
                return Err(instruction.error(Code::Unsupported, "uses `FPRoundingMode`"));
            }
            (Some(&operand), _) => operand,
            (
                None,
                SpecId | ArrayStride | MatrixStride | BuiltIn | Stream | Location | Component
                | Index | Binding | DescriptorSet | Offset | XfbBuffer | XfbStride,
            ) => {
                return Err(instruction.malformed(format_args!("gives `{decoration:?}` no value")));
            }
            (None, GLSLShared | GLSLPacked) => {
                let fault =
                    instruction.error(Code::Environment, format_args!("uses `{decoration:?}`"));
                return Err(fault.rule("blocks are laid out explicitly (OpenGL 4.6, 7.6.2.3)"));
            }
            // Column-major is what a matrix is without `RowMajor`.
            (None, ColMajor) => return Ok(()),
            (None, _) => 0,
        };
        self.push(operands[0], member, decoration as u16, operand);
        Ok(())
    }

    /// Files a group's decorations under each target of an `OpGroupDecorate` or `OpGroupMemberDecorate`.
    pub fn apply_group(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let group: Vec<Annotation> = self.of(instruction.operands[0]).collect();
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
            let member =
                target.get(1).map_or(Ok(NO_MEMBER), |&member| member_index(instruction, member))?;
            for annotation in group.iter().rev().filter(|annotation| annotation.kind != NAME) {
                self.push(target[0], member, annotation.kind, annotation.operand);
            }
        }
        Ok(())
    }
}

/// The member that an annotation is for, and the position of the operand after it.
#[inline]
fn split_member(instruction: &Instruction<'_>, member_op: Op) -> Result<(u16, usize), Fault> {
    match instruction.op() == member_op {
        true => Ok((member_index(instruction, instruction.operands[1])?, 2)),
        false => Ok((NO_MEMBER, 1)),
    }
}

#[inline]
fn member_index(instruction: &Instruction<'_>, member: u32) -> Result<u16, Fault> {
    let index = u16::try_from(member).ok().filter(|&index| index != NO_MEMBER);
    index.ok_or_else(|| {
        instruction.malformed(format_args!("names member {member}, which no struct has"))
    })
}
