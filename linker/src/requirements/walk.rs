//! The one walk that finds what a stage needs, both to declare it and to hold a target to it.

use crate::ir::{Capability, Executable, Type};
use rspirv::dr::Operand;
use smallvec::SmallVec;

/// Takes in needs as they are found.
pub(super) trait Needs {
    /// An empty list needs nothing.
    fn need_one_of(&mut self, capabilities: &[Capability]);
    /// Any one of `names` will do.
    fn need_extension(&mut self, names: &[&'static str]);
    fn need_version(&mut self, minor: u8);
    fn need_vulkan(&mut self, _feature: &'static str) {}
    /// Tells where in the module the needs that follow come from.
    fn locate(&mut self, _word_offset: u32) {}
}

pub(super) struct Walk<'a, N> {
    pub executable: &'a Executable,
    pub needs: N,
    /// By position in the table of types.
    is_seen: SmallVec<[bool; 64]>,
}

impl<'a, N: Needs> Walk<'a, N> {
    pub fn new(executable: &'a Executable, needs: N) -> Self {
        let is_seen = SmallVec::from_elem(false, executable.declarations.types.table().len());
        Walk { executable, needs, is_seen }
    }

    /// Without `with_values`, it leaves out what the types of values need, which is most of the work.
    pub fn run(mut self, with_values: bool) -> N {
        let Executable { declarations, entry, functions, .. } = self.executable;
        self.needs.locate(entry.word_offset);
        self.need(Capability::Shader);
        self.need(entry.stage.properties().capability);
        entry.modes.iter().for_each(|&(mode, _)| self.enumerant(mode.into()));
        for &(constant, _) in declarations.constants.recipes() {
            self.arithmetic_in(declarations.constants.ty(constant));
        }
        entry.uses.iter().for_each(|usage| self.variable(usage));
        for function in functions.values() {
            self.operations(function);
            if with_values {
                self.values(function);
            }
        }
        self.needs
    }

    pub fn need(&mut self, capability: Capability) {
        self.needs.need_one_of(&[capability]);
    }

    /// Takes in what the grammar says of a decoration, built-in, execution mode or image format.
    pub fn enumerant(&mut self, operand: Operand) {
        match operand.required_capabilities()[..] {
            [] => self.needs.need_extension(&operand.required_extensions()),
            ref capabilities => self.needs.need_one_of(capabilities),
        }
    }

    /// Whether `ty` is an entry of the table of types that has been visited before.
    pub fn revisits(&mut self, ty: Type) -> bool {
        let types = &self.executable.declarations.types;
        let position = types.position(ty).filter(|_| types.pointee(ty).is_none());
        position.is_some_and(|position| std::mem::replace(&mut self.is_seen[position], true))
    }
}
