//! Where in its source each global variable is declared, from `OpLine` or from debug information.

use super::evaluate::Evaluator;
use super::ids::Definition;
use crate::binary::Instruction;
use glspv_linker::ir::{Handle, Variable};

/// The numbers of these instructions are the same in both sets of debug information.
const DEBUG_GLOBAL_VARIABLE: u32 = 18;
const DEBUG_SOURCE: u32 = 35;

impl Evaluator<'_> {
    /// Gives `variable` the place of the `OpLine` at `offset`.
    pub(super) fn note_line(&mut self, variable: Variable, offset: u32) {
        let operands = &self.words[offset as usize + 1..];
        self.note_source(variable, operands[0], operands[1]);
    }

    fn note_source(&mut self, variable: Variable, file: u32, line: u32) {
        if let Some(sources) = &mut self.out.sources
            && let Some(file) = sources.file(&self.out.ids, file)
        {
            sources.lines.push((variable, file, line));
        }
    }

    /// Reads an instruction that has no effect on the code. One that is not as expected tells nothing.
    pub(super) fn non_semantic(&mut self, instruction: &Instruction<'_>) -> Definition {
        let debug_info =
            self.preamble.debug_info.filter(|&(set, _)| set == instruction.operands[2]);
        let Some((_, has_literals)) = debug_info else { return Definition::NonSemantic };
        let ids = &self.out.ids;
        match instruction.operands[3..] {
            [DEBUG_SOURCE, file, ..] if matches!(ids.get(file), Definition::String(_)) => {
                return ids.get(file);
            }
            [DEBUG_GLOBAL_VARIABLE, _, _, source, line, _, _, _, variable, ..] => {
                let line = match ids.get(line) {
                    _ if has_literals => Some(line),
                    // A second evaluation still knows the ids that come later, but not their constants.
                    Definition::Constant(line)
                        if line.index() < self.out.declarations.constants.len() =>
                    {
                        self.out.declarations.known(line.into())
                    }
                    _ => None,
                };
                if let (
                    Definition::Variable(variable) | Definition::BuiltInBlock(variable),
                    Some(line @ 1..),
                ) = (ids.get(variable), line)
                {
                    self.note_source(variable, source, line);
                }
            }
            _ => {}
        }
        Definition::NonSemantic
    }
}
