//! Type declarations but for structs. Layout decorations become part of the type that they reach.

use super::decorations::AnnotationKind;
use super::evaluate::Evaluator;
use super::ids::Definition;
use crate::binary::{Instruction, Site};
use glspv_linker::ceiling;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{
    Array, Constant, Contains, Declarations, Image, Kind, Mode, Scalar, Shape, Type,
};
use rspirv::spirv::{Capability, Dim, ImageFormat, Op, StorageClass};

/// The mode of each storage class, by number, that every target has.
const MODES: &[Option<Mode>] = &{
    let mut modes = [None; StorageClass::AtomicCounter as usize + 1];
    modes[StorageClass::UniformConstant as usize] = Some(Mode::Uniform);
    modes[StorageClass::Input as usize] = Some(Mode::Input);
    modes[StorageClass::Uniform as usize] = Some(Mode::UniformBlock);
    modes[StorageClass::Output as usize] = Some(Mode::Output);
    modes[StorageClass::Workgroup as usize] = Some(Mode::Shared);
    modes[StorageClass::Private as usize] = Some(Mode::Private);
    modes[StorageClass::Function as usize] = Some(Mode::Function);
    modes[StorageClass::PushConstant as usize] = Some(Mode::PushConstant);
    modes[StorageClass::AtomicCounter as usize] = Some(Mode::AtomicCounter);
    modes
};

/// The value of `constant` as an array length or a work group size, or why it cannot be one.
#[inline]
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
    #[inline]
    pub(super) fn scalar(&self, site: Site, scalar: Option<Scalar>) -> Result<Definition, Fault> {
        let unsupported = || site.error(Code::Unsupported, "has a width or encoding that GL lacks");
        let scalar = scalar.ok_or_else(unsupported)?;
        if scalar.bits() != 32 {
            self.require_width(site, scalar)?;
        }
        Ok(Definition::Type(Type::vector(scalar, 1)))
    }

    fn require_width(&self, site: Site, scalar: Scalar) -> Result<(), Fault> {
        use Capability::*;
        let (arithmetic, storage): (_, &[Capability]) = match (scalar.bits(), scalar.is_float()) {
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
            return Err(site.error(Code::Capability, complaint));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn vector(&self, site: Site, part: u32, count: u32) -> Result<Definition, Fault> {
        match (self.out.ids.ty(site, part)?.as_scalar(), count) {
            (Some(scalar), 2..=4) => Ok(Definition::Type(Type::vector(scalar, count as u8))),
            _ => Err(site.malformed("is not 2 to 4 scalars")),
        }
    }

    pub(super) fn matrix(&self, site: Site, column: u32, count: u32) -> Result<Definition, Fault> {
        match (self.out.ids.ty(site, column)?.shape(), count) {
            (Some(column), 2..=4) if column.is_vector() && column.scalar.is_float() => {
                Ok(Definition::Type(Type::numeric(Shape { columns: count as u8, ..column })))
            }
            _ => Err(site.malformed("is not 2 to 4 floating-point columns")),
        }
    }

    /// Holds a new aggregate or pointer to the nesting limit, which every recursive walk relies on.
    #[inline]
    pub(super) fn nested(&self, ty: Type, is_buffer_block: bool) -> Result<Definition, Fault> {
        let facts = self.out.declarations.types.facts(ty);
        ceiling::TYPE_NESTING.check(facts.depth.into())?;
        if facts.contains.contains(Contains::ABSTRACT) && !self.preamble.has_variable_pointers {
            return Err(Code::Capability.error("a type holds `void`, or a pointer without the capability `VariablePointersStorageBuffer`"));
        }
        Ok(if is_buffer_block { Definition::BufferBlock(ty) } else { Definition::Type(ty) })
    }

    #[inline(never)]
    pub(super) fn array(
        &mut self,
        site: Site,
        id: u32,
        element: u32,
        length: Option<u32>,
    ) -> Result<Definition, Fault> {
        let is_buffer_block = matches!(self.out.ids.get(element), Definition::BufferBlock(_));
        let element = self.out.ids.ty(site, element)?;
        let stride = self.annotation(id, AnnotationKind::ArrayStride).unwrap_or(0);
        let mut array = Array { element, length: 0, stride, sized_by: None };
        if let Some(length) = length {
            let length = self.out.ids.constant(site, length)?;
            array.sized_by = self.out.declarations.constants.recipe(length).map(|_| length);
            array.length = positive_size(&self.out.declarations, length).unwrap_or_else(|why| {
                let when = if array.sized_by.is_some() { "after specialization, " } else { "" };
                let fault = Code::InvalidSize.error(format!("{when}the length of an array {why}"));
                let rule = "an array has a length from 1 to 4294967295 (SPIR-V, OpTypeArray)";
                self.out.invalid_size.get_or_insert(fault.at(site.offset).rule(rule));
                1
            });
        }
        let ty = self.out.declarations.types.intern(Kind::Array(array));
        self.nested(ty, is_buffer_block)
    }

    #[inline]
    pub(super) fn pointer(&mut self, site: Site, class: u32, id: u32) -> Result<Definition, Fault> {
        match (MODES.get(class as usize), self.out.ids.get(id)) {
            // The common case: a pointer to a number needs no entry in the table, and has no layout
            // to strip.
            (Some(&Some(mode)), Definition::Type(pointee)) if pointee.shape().is_some() => {
                Ok(Definition::Type(self.out.declarations.types.pointer(mode, pointee)))
            }
            _ => self.other_pointer(site, class, id),
        }
    }

    #[inline(never)]
    fn other_pointer(&mut self, site: Site, class: u32, id: u32) -> Result<Definition, Fault> {
        let pointee = self.out.ids.ty(site, id)?;
        let is_buffer_block = matches!(self.out.ids.get(id), Definition::BufferBlock(_));
        let mode = match MODES.get(class as usize) {
            Some(Some(Mode::UniformBlock)) if is_buffer_block => Mode::StorageBlock,
            Some(&Some(mode)) => mode,
            _ => match site.enumerant(class, "storage class", StorageClass::from_u32)? {
                StorageClass::StorageBuffer if self.preamble.takes_storage_buffer_class => {
                    Mode::StorageBlock
                }
                StorageClass::Image => return Ok(Definition::Other),
                class => {
                    let fault = Code::Environment
                        .error(format!("the target lacks the storage class `{class:?}`"));
                    return Err(fault.rule("GL has only the storage classes of OpenGL 4.6, C.4"));
                }
            },
        };
        // The application never sees this memory, so a layout that its type happens to have means
        // nothing.
        let is_internal = matches!(mode, Mode::Function | Mode::Private | Mode::Shared);
        let types = &mut self.out.declarations.types;
        let pointee = if is_internal { types.bare(pointee) } else { pointee };
        let ty = types.pointer(mode, pointee);
        match types.pointee(pointee) {
            Some(_) => self.nested(ty, false),
            // Only pointers to pointers count towards the nesting limit, so the deepest type can
            // have a pointer.
            None => Ok(Definition::Type(ty)),
        }
    }

    /// An image, a sampler, or both in one.
    pub(super) fn opaque(&mut self, instruction: &Instruction<'_>) -> Result<Definition, Fault> {
        let kind = match instruction.op() {
            Op::TypeImage => Kind::Image(self.image(instruction)?),
            Op::TypeSampledImage => {
                let image = self.out.ids.ty(instruction.site, instruction.operands[1])?;
                match self.out.declarations.types.kind(image) {
                    Kind::Image(image) if !image.storage => Kind::SampledImage(image),
                    _ => return Err(instruction.malformed("is not made of a texture")),
                }
            }
            _ => {
                self.vulkan
                    .uses(instruction.site, "a sampler apart from its texture (`OpTypeSampler`)");
                Kind::Sampler
            }
        };
        Ok(Definition::Type(self.out.declarations.types.intern(kind)))
    }

    fn image(&self, instruction: &Instruction<'_>) -> Result<Image, Fault> {
        let operands = instruction.operands;
        let texel = self.out.ids.ty(instruction.site, operands[1])?.as_scalar();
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
        Ok(image)
    }
}
