//! The start of a module: its version, capabilities, extensions, entry point and modes.

use super::{Writer, instruction, words};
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
    /// The words that come before the names. Nothing can be declared after this.
    pub(super) fn header(&mut self, main: Word) -> Vec<Word> {
        let entry = &self.executable.entry;
        self.specialized_work_group_size();
        let mut header = ModuleHeader::new(self.next_id);
        header.set_version(1, self.dialect.minor_version);
        let mut out = header.assemble();
        let mut push =
            |op, id, operands| instruction(op, (None, id), operands).assemble_into(&mut out);
        let (capabilities, extensions) = self.requirements();
        capabilities
            .into_iter()
            .for_each(|capability| push(Op::Capability, None, vec![capability.into()]));
        extensions
            .into_iter()
            .for_each(|extension| push(Op::Extension, None, vec![extension.into()]));
        self.glsl.inspect(|&glsl| push(Op::ExtInstImport, Some(glsl), vec!["GLSL.std.450".into()]));
        push(
            Op::MemoryModel,
            None,
            vec![AddressingModel::Logical.into(), MemoryModel::GLSL450.into()],
        );

        let name = &self.executable.declarations.names[self.executable.name];
        let mut operands =
            vec![entry.stage.execution_model().into(), Operand::IdRef(main), name.into()];
        for (variable, data) in self.executable.declarations.variables.iter() {
            let is_listed = data.mode.is_input()
                || data.mode == Mode::Output
                || self.dialect.minor_version >= 4;
            operands.extend(
                Some(self.variable_ids[variable])
                    .filter(|&id| id != 0 && is_listed)
                    .map(Operand::IdRef),
            );
        }
        let is_too_long = operands.len() + name.len() / 4 >= usize::from(u16::MAX);
        push(Op::EntryPoint, None, operands);
        for &(mode, operand) in &entry.modes {
            push(Op::ExecutionMode, None, words([main, mode as Word].into_iter().chain(operand)));
        }
        if let Some(size) = entry.work_group_size {
            push(
                Op::ExecutionMode,
                None,
                words(
                    [main, ExecutionMode::LocalSize as Word]
                        .into_iter()
                        .chain(size.map(|extent| extent.size)),
                ),
            );
        }
        self.is_too_long |= is_too_long;
        out
    }

    /// The capabilities, and the extensions that bring them to SPIR-V 1.0.
    fn requirements(&self) -> (Vec<Capability>, Vec<&'static str>) {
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
