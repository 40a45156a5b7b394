//! Keeping a module within SPIR-V's universal limits (2.17), and within glspv's limit on its size.

use super::Writer;
use crate::{Fault, Stage};
use glspv_linker::ceiling::{self, Budget};
use rspirv::spirv::Op;

/// Holds the modules of a program to the limit on their size together.
pub(crate) struct EmittedSize(Budget);

impl EmittedSize {
    pub fn new() -> Self {
        EmittedSize(Budget::new(ceiling::EMITTED_BYTES))
    }

    /// Passes `module` on, if there is still room for it.
    pub fn admit(&mut self, module: (Stage, Vec<u32>)) -> Result<(Stage, Vec<u32>), Fault> {
        self.0.spend(4 * module.1.len() as u64).map_err(|fault| fault.in_stage(module.0))?;
        Ok(module)
    }
}

impl Writer<'_> {
    /// Whether the module is surely fine after an instruction of `length` words has been added to it.
    pub(super) fn is_far_from_limits(&self, length: usize) -> bool {
        length <= ceiling::STRUCT_MEMBERS.most as usize
            && 4 * self.words <= ceiling::EMITTED_BYTES.most as usize
    }

    #[cold]
    pub(super) fn check_instruction(&self, op: Op, length: usize) -> Result<(), Fault> {
        if op == Op::TypeStruct {
            ceiling::STRUCT_MEMBERS.check(length as u64 - 2)?;
        }
        ceiling::INSTRUCTION_WORDS.check(length as u64)?;
        ceiling::EMITTED_BYTES.check(4 * self.words as u64)
    }

    /// Gives the limit that writing has run into, if any.
    pub(super) fn stop_at_limit(&mut self) -> Result<(), Fault> {
        self.excess.take().map_or(Ok(()), Err)
    }

    /// Checks the finished module.
    pub(super) fn check_totals(&mut self) -> Result<(), Fault> {
        self.stop_at_limit()?;
        ceiling::EMITTED_IDS.check(self.next_id.into())?;
        ceiling::LOCAL_VARIABLES.check(self.locals)?;
        let globals = self.variable_ids.values().iter().filter(|&&id| id != 0);
        ceiling::GLOBAL_VARIABLES.check(globals.count() as u64)
    }
}
