//! What instructions need: the capability of their row, and what their operands add to it.

use super::walk::{Needs, Walk};
use crate::Stage;
use crate::ir::Capability::*;
use crate::ir::*;

impl<N: Needs> Walk<'_, N> {
    /// Takes in what the operations need, whatever their types.
    pub(super) fn operations(&mut self, function: &FunctionData) {
        for block in function.blocks.handles() {
            for &value in function.body(block) {
                let instruction = &function.instructions[value];
                let is_basic = match instruction.op {
                    Op::Alu(alu) => !alu.is_derivative(),
                    Op::Math(math) => math != Math::FrexpStruct,
                    Op::Element => function.operands(value)[1].as_constant().is_some(),
                    Op::Variable(_)
                    | Op::Local(_)
                    | Op::Member(_)
                    | Op::Load
                    | Op::Store
                    | Op::Construct
                    | Op::Extract(_)
                    | Op::Insert(_)
                    | Op::Shuffle(_)
                    | Op::Phi(_)
                    | Op::Call(_)
                    | Op::Parameter(_) => true,
                    _ => false,
                };
                if !is_basic || instruction.qualifiers.contains(Qualifiers::NON_UNIFORM) {
                    self.operation(function, value);
                }
            }
        }
    }

    /// Takes in what the types of results and operands need.
    pub(super) fn values(&mut self, function: &FunctionData) {
        let declarations = &self.executable.declarations;
        for value in function.scheduled() {
            let Instruction { op, ty, word_offset, .. } = function.instructions[value];
            // These point into a type that has been taken in whole.
            if let Op::Variable(_) | Op::Member(_) = op {
                continue;
            }
            self.needs.locate(word_offset);
            let moves_only = op.is_deref()
                || matches!(
                    op,
                    Op::Load
                        | Op::LoadPushConstant(_)
                        | Op::Store
                        | Op::Copy
                        | Op::Alu(Alu::FConvert | Alu::SConvert | Alu::UConvert)
                );
            self.value(ty, !moves_only);
            for &operand in function.operands(value) {
                if !moves_only || operand.as_constant().is_some() {
                    self.value(function.type_of(declarations, operand), true);
                }
            }
            let is_plain_pointer =
                matches!(op, Op::Local(_) | Op::Element | Op::Cast | Op::Parameter(_));
            if !is_plain_pointer {
                self.variable_pointer(ty);
            }
            if matches!(op, Op::Phi(_) | Op::Alu(Alu::Select))
                && ty.shape().is_none()
                && self.may_choose_a_block(function, value)
            {
                self.need(VariablePointers);
            }
        }
        for operand in
            function.blocks.values().iter().filter_map(|block| { block.exit }.operand().copied())
        {
            self.value(function.type_of(declarations, operand), true);
        }
    }

    fn value(&mut self, ty: Type, is_computed_with: bool) {
        match ty.shape() {
            Some(shape) if shape.scalar.bytes() == 4 => {}
            _ if is_computed_with => self.arithmetic_in(ty),
            _ => self.ty(ty),
        }
    }

    /// `VariablePointersStorageBuffer` lets a phi or selection choose only within one block.
    fn may_choose_a_block(&self, function: &FunctionData, choice: Value) -> bool {
        let Executable { declarations, capabilities, .. } = self.executable;
        let pointers = function.operands(choice).iter().filter(|&&operand| {
            operand.as_constant().is_none()
                && declarations.types.pointee(function.type_of(declarations, operand)).is_some()
        });
        let mut roots = pointers.map(|&pointer| function.root(pointer).and_then(Op::variable));
        // Where a pointer cannot be followed to its variable, the source knows best.
        if roots.clone().any(|root| root.is_none()) && capabilities.contains(&VariablePointers) {
            return true;
        }
        let first = roots.by_ref().flatten().next();
        roots.flatten().any(|root| Some(root) != first)
    }

    fn variable_pointer(&mut self, ty: Type) {
        match self.executable.declarations.types.pointee(ty) {
            Some((Mode::StorageBlock, _)) => {
                self.needs.need_one_of(&[VariablePointersStorageBuffer, VariablePointers])
            }
            Some(_) => self.need(VariablePointers),
            None => {}
        }
    }

    fn operation(&mut self, function: &FunctionData, value: Value) {
        let declarations = &self.executable.declarations;
        let (types, operands) = (&declarations.types, function.operands(value));
        let Instruction { op, ty, qualifiers, word_offset, .. } = function.instructions[value];
        self.needs.locate(word_offset);
        if qualifiers.contains(Qualifiers::NON_UNIFORM) {
            self.need(ShaderNonUniform);
        }
        let first =
            operands.first().map_or(Type::VOID, |&first| function.type_of(declarations, first));
        let has = |ty, small| types.facts(ty).contains.contains(small);
        match op.info().capabilities() {
            [GroupNonUniformArithmetic, ..] => self.need(GroupNonUniformArithmetic),
            [AtomicFloat16AddEXT, ..] => self.need(if has(ty, Contains::BITS_64) {
                AtomicFloat64AddEXT
            } else {
                AtomicFloat32AddEXT
            }),
            [Addresses, ..] => {}
            capabilities => self.needs.need_one_of(capabilities),
        }
        match op {
            Op::Element if operands[1].as_constant().is_none() => {
                self.descriptor_index(first, qualifiers.contains(Qualifiers::NON_UNIFORM))
            }
            Op::Cast if operands[0].as_constant().is_some() => self.variable_pointer(ty),
            Op::ComparePointers(_) | Op::PointerDifference { .. } => {
                self.variable_pointer(first);
                self.needs.need_version(4);
            }
            Op::Intrinsic(
                Intrinsic::GroupNonUniformBroadcast | Intrinsic::GroupNonUniformQuadBroadcast,
                _,
            ) if operands[2].as_constant().is_none() => self.needs.need_version(5),
            // Before subgroups came, only the stages with work groups or patches had this barrier.
            Op::Intrinsic(Intrinsic::ControlBarrier, _)
                if !matches!(self.executable.entry.stage, Stage::TessControl | Stage::Compute) =>
            {
                self.need(GroupNonUniform)
            }
            Op::Atomic(atomic) => {
                let Some((mode, stored)) = types.pointee(first) else { return };
                let is_basic = matches!(
                    atomic,
                    Atomic::AtomicLoad | Atomic::AtomicIIncrement | Atomic::AtomicIDecrement
                );
                if mode == Mode::AtomicCounter && !is_basic {
                    self.need(AtomicStorageOps);
                }
                if has(stored, Contains::BITS_64 | Contains::INTEGER) {
                    self.need(Int64Atomics);
                }
            }
            Op::ImageLoad { .. } | Op::ImageStore => {
                if matches!(types.kind(first), Kind::Image(image) if image.format == ImageFormat::Unknown && image.dim != Dim::DimSubpassData)
                {
                    self.need(if op == Op::ImageStore {
                        StorageImageWriteWithoutFormat
                    } else {
                        StorageImageReadWithoutFormat
                    });
                }
            }
            Op::Texture(texture) => self.look_up(texture),
            Op::Interpolate(Interpolation::Vertex) => {
                self.needs.need_extension(&["SPV_AMD_shader_explicit_vertex_parameter"])
            }
            Op::Interpolate(_) | Op::Alu(_)
                if op.info().effects.needs_derivatives && has(ty, Contains::FLOAT_16) =>
            {
                self.needs.need_extension(&["SPV_AMD_gpu_shader_half_float"])
            }
            Op::Math(Math::FrexpStruct) if has(ty, Contains::INTEGER_16) => {
                self.needs.need_extension(&["SPV_AMD_gpu_shader_int16"])
            }
            _ => {}
        }
    }

    fn look_up(&mut self, texture: Texture) {
        let gathers = texture.kind == TextureKind::Gather;
        let needs = [
            (Sources::OFFSET | Sources::CONSTANT_OFFSETS, ImageGatherExtended),
            (Sources::MIN_LOD, MinLod),
            (
                if gathers { Sources::BIAS | Sources::LOD } else { Sources::empty() },
                ImageGatherBiasLodAMD,
            ),
        ];
        needs
            .into_iter()
            .filter(|need| texture.sources.intersects(need.0))
            .for_each(|need| self.need(need.1));
    }

    /// Takes in an index that is not constant, into the array that `pointer` leads to.
    fn descriptor_index(&mut self, pointer: Type, is_non_uniform: bool) {
        let types = &self.executable.declarations.types;
        let Some((mode, array)) =
            types.pointee(pointer).filter(|&(_, ty)| types.is_descriptor_array(ty))
        else {
            return;
        };
        let (dynamic, non_uniform) = match (mode, types.kind(types.without_arrays(array).0)) {
            (Mode::UniformBlock, _) => {
                (UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing)
            }
            (Mode::StorageBlock, _) => {
                (StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing)
            }
            (Mode::Uniform, Kind::Image(image)) if image.storage => {
                (StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing)
            }
            (Mode::Uniform, _) => {
                (SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing)
            }
            _ => return,
        };
        self.need(if is_non_uniform { non_uniform } else { dynamic });
    }
}
