//! One block variable, cut out of its module with the types, constants and decorations it needs.

use super::obstacle::{Obstacle, unreadable};
use crate::module::{self, literal_at};
use crate::program::SpirvStage;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use std::collections::{HashMap, HashSet};

/// The value of each constant that sizes an array.
pub(super) type Lengths = HashMap<Word, u32>;

/// The decorations that decide where data lies. Others, such as `NonReadable`, could forbid the read.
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

pub(super) fn id_at(instruction: &Instruction, index: usize) -> Result<Word, Obstacle> {
    let id = module::id_at(instruction, index);
    id.ok_or_else(|| unreadable(format_args!("Op{} lacks an id", instruction.class.opname)))
}

impl Declarations {
    /// The variable that `stage`'s module declares at `word_offset`.
    pub fn of(stage: &SpirvStage<'_>, word_offset: u32) -> Result<Declarations, Obstacle> {
        let mut source =
            module::declarations(&stage.words(), word_offset as usize).map_err(unreadable)?;
        let last = source.types_global_values.last();
        let variable = last.filter(|last| last.class.opcode == Op::Variable);
        let variable = variable.and_then(|variable| variable.result_id);
        let variable = variable.ok_or(Obstacle::Undeclared)?;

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
        let is_kept =
            |operand: &Operand| matches!(operand, Operand::Decoration(d) if KEPT.contains(d));
        let mut annotations = source.annotations;
        annotations.retain(|annotation| annotation.operands.iter().any(is_kept));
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

    /// The operand of `decoration` if `id` has it; 0 for a decoration that takes no operand.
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
