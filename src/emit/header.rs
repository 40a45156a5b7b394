//! The start of a module: its version, capabilities, extensions, entry point and modes.

use super::{Section, Words, Writer, words};
use glspv_linker::ir::{self, Executable, FunctionData, Mode, Scalar, Type, Value};
use rspirv::binary::Assemble;
use rspirv::dr::{ModuleHeader, Operand};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, MemoryModel, Op, Word,
};

/// The oldest SPIR-V that can say what the code does.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub minor_version: u8,
    /// Whether storage blocks are in the `StorageBuffer` class, and not `BufferBlock`s.
    pub has_storage_buffer_class: bool,
}

impl Dialect {
    pub fn of(executable: &Executable) -> Dialect {
        use Capability::*;
        let declares = |wanted: &[Capability]| {
            executable.capabilities.iter().any(|capability| wanted.contains(capability))
        };
        let has_variable_pointers = declares(&[VariablePointers, VariablePointersStorageBuffer]);
        let subgroups = GroupNonUniform as u32..=GroupNonUniformQuad as u32;
        let has_subgroups = executable
            .capabilities
            .iter()
            .any(|&capability| subgroups.contains(&(capability as u32)));
        let functions = executable.functions.values().iter();
        let versions = functions
            .flat_map(|function| function.scheduled().map(|value| first_version(function, value)));
        let minor_version = versions.fold(if has_subgroups { 3 } else { 0 }, u8::max);
        Dialect {
            minor_version,
            has_storage_buffer_class: has_variable_pointers
                || minor_version >= 4
                || declares(&[StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess]),
        }
    }
}

/// The minor version that brought an instruction, if no capability tells it; otherwise 0.
fn first_version(function: &FunctionData, value: Value) -> u8 {
    use ir::Intrinsic::{GroupNonUniformBroadcast, GroupNonUniformQuadBroadcast};
    match function.instructions[value].op {
        ir::Op::ComparePointers(_) | ir::Op::PointerDifference { .. } => 4,
        ir::Op::Intrinsic(GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast, _)
            if function.operands(value)[2].as_constant().is_none() =>
        {
            5
        }
        _ => 0,
    }
}

impl Writer<'_> {
    /// Writes what comes before the names. Nothing can be declared after this.
    pub(super) fn header(&mut self, main: Word) {
        let Executable { declarations, entry, name, .. } = self.executable;
        self.specialized_work_group_size();
        let mut header = ModuleHeader::new(self.next_id);
        header.set_version(1, self.dialect.minor_version);
        header.assemble_into(&mut self.header);
        let (capabilities, extensions) = self.requirements();
        capabilities
            .into_iter()
            .for_each(|capability| self.head(Op::Capability, [capability.into()]));
        extensions.into_iter().for_each(|extension| self.head(Op::Extension, [extension.into()]));
        if self.glsl.is_some() {
            self.push(
                Section::Header,
                Op::ExtInstImport,
                (None, self.glsl),
                ["GLSL.std.450".into()],
            );
        }
        self.head(Op::MemoryModel, [AddressingModel::Logical.into(), MemoryModel::GLSL450.into()]);

        let is_listed =
            |mode: Mode| mode.is_input() || mode == Mode::Output || self.dialect.minor_version >= 4;
        let listed = declarations.variables.iter().filter(|(_, data)| is_listed(data.mode));
        let ids: Words =
            listed.map(|(variable, _)| self.variable_ids[variable]).filter(|&id| id != 0).collect();
        let start = [
            entry.stage.execution_model().into(),
            Operand::IdRef(main),
            declarations.names[*name].into(),
        ];
        self.head(Op::EntryPoint, start.into_iter().chain(words(ids)));
        for &(mode, operand) in &entry.modes {
            self.head(Op::ExecutionMode, words([main, mode as Word].into_iter().chain(operand)));
        }
        if let Some([x, y, z]) = entry.work_group_size {
            self.head(
                Op::ExecutionMode,
                words([main, ExecutionMode::LocalSize as Word, x.size, y.size, z.size]),
            );
        }
    }

    fn head(&mut self, op: Op, operands: impl IntoIterator<Item = Operand>) {
        self.push(Section::Header, op, (None, None), operands);
    }

    /// The capabilities, and the extensions that bring them to SPIR-V 1.0.
    fn requirements(&self) -> (Vec<Capability>, Vec<&'static str>) {
        if self.executable.capabilities[..] == [Capability::Shader] {
            return (vec![Capability::Shader], Vec::new());
        }
        let older = |capability| match capability {
            Capability::ShaderLayer | Capability::ShaderViewportIndex => {
                Capability::ShaderViewportIndexLayerEXT
            }
            _ => capability,
        };
        let mut capabilities: Vec<_> = self
            .executable
            .capabilities
            .iter()
            .copied()
            .map(older)
            .chain([Capability::Shader])
            .collect();
        capabilities.sort_unstable();
        capabilities.dedup();
        let first_extension =
            |&capability| Operand::Capability(capability).required_extensions().first().copied();
        let mut extensions: Vec<_> = capabilities.iter().filter_map(first_extension).collect();
        extensions.extend(
            self.dialect.has_storage_buffer_class.then_some("SPV_KHR_storage_buffer_storage_class"),
        );
        extensions.sort_unstable();
        extensions.dedup();
        (capabilities, extensions)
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
