//! One block variable, cut out of its module with the types, constants and decorations it needs.

use super::Obstacle;
use super::leaves::Lengths;
use crate::SpirvStage;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use std::collections::{HashMap, HashSet};

const HEADER_WORDS: usize = 5;

/// The decorations that decide where data lies. Others could forbid the read.
const KEPT: [Decoration; 9] = {
    use Decoration::*;
    [Block, BufferBlock, Binding, Offset, ArrayStride, MatrixStride, RowMajor, ColMajor, SpecId]
};

#[derive(Debug)]
pub(super) struct Declarations {
    /// Global instructions and their annotations, and nothing else.
    pub module: dr::Module,
    pub variable: Word,
    /// The values of those specialization constants that remain.
    pub constants: Vec<(u32, u32)>,
    definitions: HashMap<Word, usize>,
    literals: HashMap<(Word, Decoration), u32>,
}

pub(super) fn unreadable(reason: impl ToString) -> Obstacle {
    Obstacle::Declarations(reason.to_string())
}

pub(super) fn id_at(instruction: &Instruction, index: usize) -> Result<Word, Obstacle> {
    let id = instruction.operands.get(index).and_then(Operand::id_ref_any);
    id.ok_or_else(|| unreadable(format_args!("Op{} lacks an id", instruction.class.opname)))
}

pub(super) fn literal_at(instruction: &Instruction, index: usize) -> Option<u32> {
    match *instruction.operands.get(index)? {
        Operand::LiteralBit32(value) => Some(value),
        Operand::LiteralBit64(value) => value.try_into().ok(),
        _ => None,
    }
}

impl Declarations {
    /// The variable that `stage`'s module declares at `word_offset`.
    pub fn of(stage: &SpirvStage<'_>, word_offset: u32) -> Result<Declarations, Obstacle> {
        let mut source =
            dr::load_words(up_to(&stage.words(), word_offset as usize)?).map_err(unreadable)?;
        let last = source.types_global_values.last();
        let variable = last.filter(|last| last.class.opcode == Op::Variable);
        let variable = variable.and_then(|variable| variable.result_id);
        let variable = variable.ok_or_else(|| unreadable("no variable is at its word offset"))?;

        // Everything is declared before its use, so one pass backwards finds all that is needed.
        let mut needed = HashSet::from([variable]);
        let is_needed =
            |needed: &HashSet<Word>, id: Option<Word>| id.is_some_and(|id| needed.contains(&id));
        for global in source.types_global_values.iter().rev() {
            if is_needed(&needed, global.result_id) {
                needed.extend(global.operands.iter().filter_map(Operand::id_ref_any));
                needed.extend(global.result_type);
            }
        }
        source.types_global_values.retain(|global| is_needed(&needed, global.result_id));
        let mut annotations = without_groups(&source.annotations);
        annotations.retain(|annotation| is_needed(&needed, id_at(annotation, 0).ok()));

        let literal = |annotation: &Instruction| match annotation.operands[..] {
            [Operand::IdRef(id), Operand::Decoration(decoration), ..] => {
                Some(((id, decoration), literal_at(annotation, 2).unwrap_or(0)))
            }
            _ => None,
        };
        let literals: HashMap<_, _> = annotations.iter().filter_map(literal).collect();
        let settable =
            literals.iter().filter(|((_, decoration), _)| *decoration == Decoration::SpecId);
        let settable: HashSet<u32> = settable.map(|(_, &id)| id).collect();
        let constants = stage.constants.iter().copied().filter(|(id, _)| settable.contains(id));
        let (header, types_global_values) = (source.header, source.types_global_values);
        let ids = types_global_values.iter().filter_map(|global| global.result_id);
        let definitions = ids.zip(0..).collect();
        let module = dr::Module { header, annotations, types_global_values, ..Default::default() };
        Ok(Declarations { module, variable, constants: constants.collect(), definitions, literals })
    }

    pub fn definition(&self, id: Word) -> Result<&Instruction, Obstacle> {
        let index = self.definitions.get(&id);
        let index = index.ok_or_else(|| unreadable(format_args!("%{id} is not declared")))?;
        Ok(&self.module.types_global_values[*index])
    }

    /// The operand of a decoration on `id`, or 0 for one that has none.
    pub fn decoration(&self, id: Word, decoration: Decoration) -> Option<u32> {
        self.literals.get(&(id, decoration)).copied()
    }

    /// The array lengths that are plain constants, and the ids of those that are not.
    pub fn array_lengths(&self) -> (Lengths, Vec<Word>) {
        let (mut plain, mut specialized) = (Lengths::new(), Vec::new());
        let globals = self.module.types_global_values.iter();
        let arrays = globals.filter(|global| global.class.opcode == Op::TypeArray);
        for id in arrays.filter_map(|array| id_at(array, 1).ok()) {
            match self.definition(id) {
                Ok(constant) if constant.class.opcode == Op::Constant => {
                    plain.extend(literal_at(constant, 0).map(|length| (id, length)))
                }
                _ => specialized.push(id),
            }
        }
        (plain, specialized)
    }
}

/// The module up to and with the instruction at `last`, without what bears on no type.
fn up_to(words: &[u32], last: usize) -> Result<Vec<u32>, Obstacle> {
    let truncated = || unreadable("the module ends before the variable");
    let mut kept = words.get(..HEADER_WORDS).ok_or_else(truncated)?.to_vec();
    let mut at = HEADER_WORDS;
    while at <= last {
        let first = words.get(at).ok_or_else(truncated)?;
        let instruction =
            words.get(at..at + (first >> 16).max(1) as usize).ok_or_else(truncated)?;
        use Op::*;
        let is_text =
            |op| matches!(op, Source | SourceContinued | String | Name | MemberName | EntryPoint);
        let is_note = |op| {
            matches!(
                op,
                ExtInst | ExtInstWithForwardRefsKHR | DecorateString | MemberDecorateString
            )
        };
        if !Op::from_u32(first & 0xFFFF).is_some_and(|op| is_text(op) || is_note(op)) {
            kept.extend(instruction);
        }
        at += instruction.len();
    }
    Ok(kept)
}

/// The `KEPT` decorations, with those of each group put on the group's targets.
fn without_groups(annotations: &[Instruction]) -> Vec<Instruction> {
    let is_kept = |operand: &Operand| matches!(operand, Operand::Decoration(d) if KEPT.contains(d));
    let is_direct = |annotation: &&Instruction| annotation.operands.iter().any(is_kept);
    let mut direct: Vec<_> = annotations.iter().filter(is_direct).cloned().collect();
    let mut by_target = HashMap::<_, Vec<_>>::new();
    for annotation in &direct {
        let decoration = annotation.operands[1..].to_vec();
        by_target.entry(id_at(annotation, 0).ok()).or_default().push(decoration);
    }
    for annotation in annotations {
        let (op, target_words) = match annotation.class.opcode {
            Op::GroupDecorate => (Op::Decorate, 1),
            Op::GroupMemberDecorate => (Op::MemberDecorate, 2),
            _ => continue,
        };
        for decoration in by_target.get(&id_at(annotation, 0).ok()).into_iter().flatten() {
            let apply =
                |target| Instruction::new(op, None, None, [target, &decoration[..]].concat());
            direct.extend(annotation.operands[1..].chunks(target_words).map(apply));
        }
    }
    direct
}
