//! Type declarations. Layout decorations become part of the type that they reach.

use super::evaluate::Evaluator;
use super::ids::Definition;
use super::variables::place;
use crate::binary::Instruction;
use glspv_linker::ceiling;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{
    Array, Constant, Contains, Declarations, Image, Kind, MatrixLayout, Member, Mode, Name,
    Qualifiers, Scalar, Shape, Type,
};
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};
use smallvec::SmallVec;

/// The value of `constant` as an array length or a work group size, or why it cannot be one.
pub(super) fn positive_size(
    declarations: &Declarations,
    constant: Constant,
) -> Result<u32, String> {
    let constants = &declarations.constants;
    let scalar = constants.ty(constant).as_scalar().filter(|scalar| scalar.is_integer());
    let scalar = scalar.ok_or("is not an integer")?;
    let bits = constants
        .bits(constant)
        .ok_or("is undefined, as after a division by zero or too large a shift")?;
    let value = if scalar.is_signed() { i128::from(scalar.sign_extend(bits)) } else { bits.into() };
    u32::try_from(value).ok().filter(|&size| size > 0).ok_or_else(|| format!("is {value}"))
}

impl Evaluator<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, instruction: &Instruction<'_>) -> Result<Definition, Fault> {
        let operands = instruction.operands;
        let ty = match instruction.op() {
            Op::TypeVoid => Type::VOID,
            Op::TypeBool => Type::BOOL,
            Op::TypeInt => {
                self.scalar(instruction, Scalar::integer(operands[1], operands[2] != 0))?
            }
            Op::TypeFloat => self
                .scalar(instruction, Scalar::float(operands[1]).filter(|_| operands.len() == 2))?,
            Op::TypeVector | Op::TypeMatrix => self.vector_or_matrix(instruction)?,
            Op::TypeArray | Op::TypeRuntimeArray => return self.array(instruction),
            Op::TypeStruct => return self.structure(instruction),
            Op::TypePointer => return self.pointer(instruction),
            Op::TypeFunction => return Ok(Definition::Other),
            Op::TypeImage => self.image(instruction)?,
            Op::TypeSampledImage => {
                match self.out.declarations.types.kind(self.out.ty(instruction, operands[1])?) {
                    Kind::Image(image) if !image.storage => {
                        self.out.declarations.types.intern(Kind::SampledImage(image))
                    }
                    _ => return Err(instruction.malformed("is not made of a texture")),
                }
            }
            Op::TypeSampler => {
                self.vulkan_feature(
                    instruction,
                    "a sampler apart from its texture (`OpTypeSampler`)",
                );
                Type::SAMPLER
            }
            _ => {
                return Err(instruction
                    .unexpected(self.words, "among types, constants and global variables"));
            }
        };
        Ok(Definition::Type(ty))
    }

    #[inline]
    fn scalar(
        &mut self,
        instruction: &Instruction<'_>,
        scalar: Option<Scalar>,
    ) -> Result<Type, Fault> {
        use Capability::*;
        let unsupported =
            || instruction.error(Code::Unsupported, "has a width or encoding that GL lacks");
        let scalar = scalar.ok_or_else(unsupported)?;
        let (arithmetic, storage): (_, &[Capability]) = match (scalar.bits(), scalar.is_float()) {
            (32, _) => return Ok(Type::vector(scalar, 1)),
            (64, true) => (Float64, &[]),
            (64, false) => (Int64, &[Int64Atomics]),
            (8, _) => (
                Int8,
                &[StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8],
            ),
            (_, is_float) => (
                if is_float { Float16 } else { Int16 },
                &[
                    StorageBuffer16BitAccess,
                    UniformAndStorageBuffer16BitAccess,
                    StoragePushConstant16,
                    StorageInputOutput16,
                ],
            ),
        };
        if !self.preamble.declares(&[arithmetic]) && !self.preamble.declares(storage) {
            let complaint =
                format_args!("of {} bits needs the capability `{arithmetic:?}`", scalar.bits());
            return Err(instruction.error(Code::Capability, complaint));
        }
        Ok(Type::vector(scalar, 1))
    }

    #[inline]
    fn vector_or_matrix(&mut self, instruction: &Instruction<'_>) -> Result<Type, Fault> {
        let (part, count) =
            (self.out.ty(instruction, instruction.operands[1])?.shape(), instruction.operands[2]);
        Ok(Type::numeric(match (instruction.op(), part, count) {
            (Op::TypeVector, Some(part), 2..=4) if part.is_scalar() => {
                Shape { rows: count as u8, ..part }
            }
            (Op::TypeMatrix, Some(part), 2..=4) if part.is_vector() && part.scalar.is_float() => {
                Shape { columns: count as u8, ..part }
            }
            _ => {
                return Err(instruction
                    .malformed("is not 2 to 4 scalars, or 2 to 4 floating-point columns"));
            }
        }))
    }

    /// Holds a new aggregate or pointer to the nesting limit, which every recursive walk relies on.
    fn nested(&self, ty: Type, is_buffer_block: bool) -> Result<Definition, Fault> {
        let facts = self.out.declarations.types.facts(ty);
        ceiling::TYPE_NESTING.check(facts.depth.into())?;
        if facts.contains.contains(Contains::ABSTRACT) && !self.preamble.has_variable_pointers {
            return Err(Code::Capability.error("a type holds `void`, or a pointer without the capability `VariablePointersStorageBuffer`"));
        }
        Ok(if is_buffer_block { Definition::BufferBlock(ty) } else { Definition::Type(ty) })
    }

    #[inline(never)]
    fn array(&mut self, instruction: &Instruction<'_>) -> Result<Definition, Fault> {
        let operands = instruction.operands;
        let element = self.out.ty(instruction, operands[1])?;
        let stride =
            self.preamble.annotations.operand(operands[0], Decoration::ArrayStride).unwrap_or(0);
        let mut array = Array { element, length: 0, stride, sized_by: None };
        if let Some(&length) = operands.get(2) {
            let length = self.out.constant(instruction, length)?;
            array.sized_by = self.out.declarations.constants.recipe(length).map(|_| length);
            array.length = positive_size(&self.out.declarations, length).unwrap_or_else(|why| {
                let when = if array.sized_by.is_some() { "after specialization, " } else { "" };
                let fault = Code::InvalidSize.error(format!("{when}the length of an array {why}"));
                let rule = "an array has a length from 1 to 4294967295 (SPIR-V, OpTypeArray)";
                self.out.invalid_size.get_or_insert(fault.at(instruction.offset).rule(rule));
                1
            });
        }
        let ty = self.out.declarations.types.intern(Kind::Array(array));
        self.nested(ty, matches!(self.out.definitions.get(operands[1]), Definition::BufferBlock(_)))
    }

    #[inline(never)]
    fn structure(&mut self, instruction: &Instruction<'_>) -> Result<Definition, Fault> {
        let mut members = SmallVec::<[Member; 16]>::with_capacity(instruction.operands.len() - 1);
        for &id in &instruction.operands[1..] {
            members.push(Member::new(Name::default(), self.out.ty(instruction, id)?));
        }
        let mut matrices =
            SmallVec::<[MatrixLayout; 16]>::from_elem(MatrixLayout::default(), members.len());
        let (mut name, mut role, mut shared) = (Name::default(), None, Qualifiers::empty());
        for annotation in self.preamble.annotations.of(instruction.operands[0]) {
            let Some(index) = annotation.member() else {
                match (annotation.name(), annotation.decoration()) {
                    (Some(offset), _) => name = self.name(offset),
                    (_, Some((kind @ (Decoration::Block | Decoration::BufferBlock), _))) => {
                        role = Some(kind)
                    }
                    (_, Some((decoration, _))) => shared |= Qualifiers::from_decoration(decoration),
                    _ => {}
                }
                continue;
            };
            let missing =
                || instruction.malformed(format_args!("has no member {index} to name or decorate"));
            let member = members.get_mut(index).ok_or_else(missing)?;
            if let Some(offset) = annotation.name() {
                member.name = self.name(offset);
                continue;
            }
            match annotation.decoration() {
                Some((Decoration::Offset, offset)) => member.offset = Some(offset),
                Some((Decoration::MatrixStride, stride)) => matrices[index].stride = stride,
                Some((Decoration::RowMajor, _)) => matrices[index].row_major = true,
                Some((Decoration::ColMajor, _)) | None => {}
                Some((decoration, operand)) => {
                    member.qualifiers |= Qualifiers::from_decoration(decoration);
                    let mut placement = self.out.declarations.types.placement(member);
                    if place(self, instruction, &mut placement, decoration, operand)? {
                        self.out.declarations.types.place(member, placement);
                    }
                }
            }
        }
        let types = &mut self.out.declarations.types;
        for (member, &layout) in members.iter_mut().zip(&matrices) {
            member.qualifiers |= shared;
            if layout != MatrixLayout::default()
                && let Some(shape) =
                    types.without_arrays(member.ty).0.shape().filter(|shape| shape.is_matrix())
            {
                let matrix = types.intern(Kind::Numeric(shape, layout));
                member.ty = types.with_innermost(member.ty, matrix);
            }
        }
        let ty = types.add_struct(name, role.is_some(), &members);
        self.nested(ty, role == Some(Decoration::BufferBlock))
    }

    #[inline]
    fn pointer(&mut self, instruction: &Instruction<'_>) -> Result<Definition, Fault> {
        let operands = instruction.operands;
        let pointee = self.out.ty(instruction, operands[2])?;
        let mode =
            match instruction.enumerant(operands[1], "storage class", StorageClass::from_u32)? {
                StorageClass::Function => Mode::Function,
                StorageClass::Input => Mode::Input,
                StorageClass::Output => Mode::Output,
                StorageClass::UniformConstant => Mode::Uniform,
                StorageClass::Uniform => match self.out.definitions.get(operands[2]) {
                    Definition::BufferBlock(_) => Mode::StorageBlock,
                    _ => Mode::UniformBlock,
                },
                StorageClass::StorageBuffer if self.preamble.takes_storage_buffer_class => {
                    Mode::StorageBlock
                }
                StorageClass::Workgroup => Mode::Shared,
                StorageClass::Private => Mode::Private,
                StorageClass::AtomicCounter => Mode::AtomicCounter,
                StorageClass::PushConstant => Mode::PushConstant,
                StorageClass::Image => return Ok(Definition::Other),
                class => {
                    let fault = Code::Environment
                        .error(format!("the target lacks the storage class `{class:?}`"));
                    return Err(fault.rule("GL has only the storage classes of OpenGL 4.6, C.4"));
                }
            };
        // No one else sees this memory, so a layout that its type happens to have means nothing.
        let is_internal = matches!(mode, Mode::Function | Mode::Private | Mode::Shared);
        let pointee = if is_internal { self.out.declarations.types.bare(pointee) } else { pointee };
        let ty = self.out.declarations.types.pointer(mode, pointee);
        match self.out.declarations.types.pointee(pointee) {
            Some(_) => self.nested(ty, false),
            // A plain pointer ends the chain, so it may point to the deepest type there is.
            None => Ok(Definition::Type(ty)),
        }
    }

    #[inline(never)]
    fn image(&mut self, instruction: &Instruction<'_>) -> Result<Type, Fault> {
        let operands = instruction.operands;
        let texel = self.out.ty(instruction, operands[1])?.as_scalar();
        let texel = texel.filter(|&texel| matches!(texel, Scalar::F32 | Scalar::I32 | Scalar::U32));
        let (Some(texel), sampled @ (1 | 2)) = (texel, operands[6]) else {
            let rule = "an image has 32-bit texels, and is either sampled or a storage image (OpenGL 4.6, C.4)";
            return Err(instruction
                .error(Code::Environment, "declares an image that GL lacks")
                .rule(rule));
        };
        let image = Image {
            texel,
            dim: instruction.enumerant(operands[2], "dimension", Dim::from_u32)?,
            shadow: operands[3] == 1,
            arrayed: operands[4] != 0,
            multisampled: operands[5] != 0,
            storage: sampled == 2,
            format: instruction.enumerant(operands[7], "image format", ImageFormat::from_u32)?,
        };
        if image.dim == Dim::DimSubpassData && !self.preamble.takes_vulkan {
            return Err(
                Code::VulkanFeature.error("the module uses an input attachment (`SubpassData`)")
            );
        }
        Ok(self.out.declarations.types.intern(Kind::Image(image)))
    }
}
