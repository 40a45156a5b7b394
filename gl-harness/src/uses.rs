//! Which ids an entry point uses, found without glspv's frontend.

use crate::module::{self, opcode};
use crate::program::SpirvStage;
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind, OperandQuantifier};
use rspirv::spirv::{Op, Word};
use std::collections::{HashMap, HashSet};

/// The ids in the interface of `stage`'s entry point and in the functions that it can reach.
pub(crate) fn ids_used_by(stage: &SpirvStage<'_>, words: &[u32]) -> HashSet<Word> {
    let (mut used, mut pending) = (HashSet::new(), Vec::new());
    let (mut bodies, mut function) = (HashMap::<Word, Vec<Word>>::new(), None);
    for (_, instruction) in module::instructions(words) {
        match (opcode(instruction), instruction) {
            (Some(Op::EntryPoint), &[_, model, main, ref rest @ ..]) => {
                let name = rest.iter().flat_map(|word| word.to_le_bytes());
                if model == stage.stage.execution_model() as u32
                    && name.take_while(|&byte| byte != 0).eq(stage.entry_point.bytes())
                {
                    pending.push(main);
                    pending.extend(rest.iter().skip(stage.entry_point.len() / 4 + 1));
                }
            }
            (Some(Op::Function), &[_, _, id, ..]) => function = Some(id),
            _ => {
                if let Some(function) = function {
                    bodies.entry(function).or_default().extend(leading_ids(instruction));
                }
            }
        }
    }
    while let Some(id) = pending.pop() {
        used.insert(id);
        pending.extend(bodies.remove(&id).unwrap_or_default());
    }
    used
}

/// The id operands before the first literal. No instruction takes a variable or callee after one,
/// except `OpExtInst` after its instruction number.
fn leading_ids(instruction: &[u32]) -> Vec<Word> {
    let grammar = INSTRUCTION_TABLE.lookup_opcode(instruction[0] & 0xFFFF);
    let (mut words, mut ids) = (instruction[1..].iter().copied(), Vec::new());
    for operand in grammar.map_or(&[][..], |grammar| grammar.operands) {
        use OperandKind::*;
        match (operand.kind, operand.quantifier) {
            (IdRef | PairIdRefIdRef, OperandQuantifier::ZeroOrMore) => ids.extend(&mut words),
            (IdRef, _) => ids.extend(words.next()),
            (IdResultType | IdResult | IdScope | IdMemorySemantics | LiteralExtInstInteger, _) => {
                words.next();
            }
            _ => break,
        }
    }
    ids
}
