//! Keeping a module within SPIR-V's universal limits (2.17), and within glspv's limit on its size.

use super::{Section, Writer};
use crate::{Fault, ceiling};
use rspirv::spirv::Op;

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
