//! The start of a module: its version, capabilities, extensions, entry point and modes.

use super::{Section, Words, Writer, string};
use glspv_linker::ir::{self, Executable, Mode, Scalar, Type};
use rspirv::binary::Assemble;
use rspirv::dr::ModuleHeader;
use rspirv::spirv::{AddressingModel, BuiltIn, Decoration, ExecutionMode, MemoryModel, Op, Word};

impl Writer<'_> {
    /// Writes what comes before the names. Nothing can be declared after this.
    pub(super) fn header(&mut self, main: Word) {
        let Executable { declarations, entry, name, .. } = self.executable;
        self.specialized_work_group_size();
        let mut header = ModuleHeader::new(self.next_id);
        header.set_version(1, self.requirements.minor_version);
        header.assemble_into(&mut self.header);
        let needs = self.requirements;
        needs
            .capabilities
            .iter()
            .for_each(|&capability| self.head(Op::Capability, [capability as Word]));
        needs.extensions.iter().for_each(|&extension| self.head(Op::Extension, string(extension)));
        for (name, id) in std::mem::take(&mut self.imports) {
            self.push(Section::Header, Op::ExtInstImport, (None, Some(id)), string(name));
        }
        self.head(
            Op::MemoryModel,
            [AddressingModel::Logical as Word, MemoryModel::GLSL450 as Word],
        );

        let is_listed = |mode: Mode| {
            mode.is_input() || mode == Mode::Output || self.requirements.minor_version >= 4
        };
        let listed = declarations.variables.iter().filter(|(_, data)| is_listed(data.mode));
        let ids: Words =
            listed.map(|(variable, _)| self.variable_ids[variable]).filter(|&id| id != 0).collect();
        let start = [entry.stage.execution_model() as Word, main];
        self.head(
            Op::EntryPoint,
            start.into_iter().chain(string(&declarations.names[*name])).chain(ids),
        );
        for &(mode, operand) in &entry.modes {
            self.head(Op::ExecutionMode, [main, mode as Word].into_iter().chain(operand));
        }
        if let Some([x, y, z]) = entry.work_group_size {
            self.head(
                Op::ExecutionMode,
                [main, ExecutionMode::LocalSize as Word, x.size, y.size, z.size],
            );
        }
    }

    fn head(&mut self, op: Op, operands: impl IntoIterator<Item = Word>) {
        self.push(Section::Header, op, (None, None), operands);
    }

    /// Declares `WorkgroupSize` if specialization can still change it.
    fn specialized_work_group_size(&mut self) {
        let constants = &self.executable.declarations.constants;
        let open = |extent: ir::Extent| {
            extent.sized_by.filter(|&constant| constants.recipe(constant).is_some())
        };
        let Some(size) = self
            .executable
            .entry
            .work_group_size
            .filter(|size| size.iter().any(|&extent| open(extent).is_some()))
        else {
            return;
        };
        let parts = size.map(|extent| match open(extent) {
            Some(constant) if constants.ty(constant) == Type::U32 => self.constant(constant),
            Some(constant) => {
                let (ty, signed, zero) =
                    (self.ty(Type::U32), self.constant(constant), self.scalar(Scalar::U32, 0));
                self.declare(Op::SpecConstantOp, Some(ty), &[Op::IAdd as Word, signed, zero])
            }
            None => self.scalar(Scalar::U32, extent.size.into()),
        });
        let ty = self.ty(Type::vector(Scalar::U32, 3));
        let id = self.declare(Op::SpecConstantComposite, Some(ty), &parts);
        self.decorate(id, None, Decoration::BuiltIn, Some(BuiltIn::WorkgroupSize as Word));
    }
}
