//! Keeping a module within SPIR-V's universal limits (2.17), and within glspv's limit on its size.

use super::{Section, Writer};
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
    /// Checks the module after an instruction of `length` words has been added to it.
    pub(super) fn check_instruction(
        &mut self,
        section: Section,
        op: Op,
        length: usize,
    ) -> Result<(), Fault> {
        match (section, op) {
            (_, Op::TypeStruct) => ceiling::STRUCT_MEMBERS.check(length as u64 - 2)?,
            (Section::Code, Op::Variable) => self.locals += 1,
            _ => {}
        }
        ceiling::INSTRUCTION_WORDS.check(length as u64)?;
        let words =
            self.names.len() + self.annotations.len() + self.globals.len() + self.code.len();
        ceiling::EMITTED_BYTES.check(4 * (self.header.len() + words) as u64)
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
