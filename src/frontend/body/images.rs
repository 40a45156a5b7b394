//! Textures and storage images.

use super::translator::{Translator, Values};
use crate::binary::Instruction;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{
    self, Dim, Kind, Literal, Qualifiers, Scalar, Sources, Texture, TextureKind, Type, Value,
};
use rspirv::spirv::{ImageOperands, Op};

impl Translator<'_, '_> {
    /// The sources that image operands name, and their ids. The memory model's become qualifiers.
    fn image_operands<'w>(
        &mut self,
        instruction: &Instruction<'_>,
        image: u32,
        words: &'w [u32],
    ) -> Result<(Sources, &'w [u32]), Fault> {
        let Some((&bits, ids)) = words.split_first() else { return Ok((Sources::empty(), words)) };
        let sources = Sources::from_bits_truncate((bits as u8 as u16) << Sources::SHIFT);
        let others = ImageOperands::from_bits_retain(bits & !0xFF);
        let scopes =
            others & (ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE);
        if others.contains(ImageOperands::NON_PRIVATE_TEXEL) {
            self.builder.qualifiers |= Qualifiers::COHERENT;
        }
        if others.contains(ImageOperands::VOLATILE_TEXEL) {
            self.builder.qualifiers |= Qualifiers::VOLATILE;
        }
        if bits >= ImageOperands::OFFSETS.bits() {
            return Err(instruction
                .error(Code::Unsupported, format_args!("has the image operands `{others:?}`")));
        }
        if others.intersects(ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND) {
            let image = self.value(instruction, image)?;
            let kind = self.builder.declarations.types.kind(self.builder.type_of(image));
            let is_signed = matches!(kind, Kind::Image(image) | Kind::SampledImage(image) if image.texel.is_signed());
            if others.contains(ImageOperands::SIGN_EXTEND) != is_signed {
                return Err(instruction.error(
                    Code::Unsupported,
                    "has a `SignExtend` or `ZeroExtend` that goes against its image's type",
                ));
            }
        }
        let count = sources.operands().count();
        if ids.len() != count + scopes.bits().count_ones() as usize {
            return Err(instruction.malformed("does not have the operands that its mask names"));
        }
        Ok((sources, &ids[..count]))
    }

    pub(super) fn texture(
        &mut self,
        instruction: &Instruction<'_>,
        mut texture: Texture,
    ) -> Result<Value, Fault> {
        let (fixed, rest) =
            instruction.operands[2..].split_at(2 + usize::from(!texture.sources.is_empty()));
        let (sources, ids) = self.image_operands(instruction, fixed[0], rest)?;
        texture.sources |= sources;
        if texture.to_spirv() != Some(instruction.op()) {
            return Err(
                instruction.error(Code::InvalidCode, "has a level of detail that does not suit it")
            );
        }
        let (ty, mut values) = (self.result_type(instruction)?, Values::new());
        self.values(instruction, fixed, &mut values)?;
        self.values(instruction, ids, &mut values)?;
        self.inherit(values[0]);
        if texture.kind == TextureKind::Sample && texture.sources.contains(Sources::LOD) {
            self.drop_level_of_rectangle(&mut texture, &mut values);
        }
        Ok(self.builder.emit(ir::Op::Texture(texture), ty, &values))
    }

    /// Outside the fragment stage glslang gives a rectangle texture a level, which SPIR-V forbids.
    /// It has only one, so gradients of zero say the same.
    fn drop_level_of_rectangle(&mut self, texture: &mut Texture, values: &mut Values) {
        let kind = self.builder.declarations.types.kind(self.builder.type_of(values[0]));
        if matches!(kind, Kind::SampledImage(image) if image.dim == Dim::DimRect)
            && !texture.sources.intersects(Sources::BIAS | Sources::GRADIENTS)
        {
            let level = 2 + usize::from(texture.sources.contains(Sources::COMPARATOR));
            values[level] = self.builder.constant(Type::vector(Scalar::F32, 2), Literal::Null);
            values.insert(level, values[level]);
            texture.sources ^= Sources::LOD | Sources::GRADIENTS;
        }
    }

    /// The image, four coordinates and sample that every access to a storage image starts with.
    pub(super) fn texel(
        &mut self,
        instruction: &Instruction<'_>,
        image: Value,
        coordinates: u32,
        sample: Option<u32>,
    ) -> Result<Values, Fault> {
        self.inherit(image);
        let coordinates = self.value(instruction, coordinates)?;
        let sample = match sample {
            Some(id) => self.value(instruction, id)?,
            None => self.builder.u32(0),
        };
        Ok(Values::from_slice(&[image, self.builder.resize(coordinates, 4)?, sample]))
    }

    /// Like [`Translator::texel`], for the operands of a read or write.
    fn addressed_texel(
        &mut self,
        instruction: &Instruction<'_>,
        address: &[u32],
        rest: &[u32],
    ) -> Result<Values, Fault> {
        let (sources, ids) = self.image_operands(instruction, address[0], rest)?;
        if !Sources::SAMPLE.contains(sources) {
            return Err(instruction.error(Code::Unsupported, "takes no image operand but a sample"));
        }
        let image = self.value(instruction, address[0])?;
        self.texel(instruction, image, address[1], ids.first().copied())
    }

    pub(super) fn image_write(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let operands = instruction.operands;
        let mut values = self.addressed_texel(instruction, &operands[..2], &operands[3..])?;
        let texel = self.value(instruction, operands[2])?;
        values.push(self.builder.resize(texel, 4)?);
        self.builder.emit(ir::Op::ImageStore, Type::VOID, &values);
        Ok(())
    }

    fn image_read(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let (operands, ty) = (instruction.operands, self.result_type(instruction)?);
        let values = self.addressed_texel(instruction, &operands[2..4], &operands[4..])?;
        let op = ir::Op::ImageLoad { is_sparse: instruction.op() == Op::ImageSparseRead };
        let Some(shape) = ty.shape() else { return Ok(self.builder.emit(op, ty, &values)) };
        let texel = self.builder.emit(op, Type::vector(shape.scalar, 4), &values);
        let texel = self.builder.resize(texel, shape.rows)?;
        self.as_result(instruction, texel)
    }

    /// Translates any other instruction on images. What is not one is unsupported.
    pub(super) fn image_operation(
        &mut self,
        instruction: &Instruction<'_>,
    ) -> Result<Value, Fault> {
        let (for_texture, for_storage) = match instruction.op() {
            Op::ImageRead | Op::ImageSparseRead => return self.image_read(instruction),
            Op::SampledImage => (ir::Op::CombineSampler, ir::Op::CombineSampler),
            Op::Image => (ir::Op::TextureOf, ir::Op::TextureOf),
            Op::ImageQuerySize | Op::ImageQuerySizeLod => (ir::Op::TextureSize, ir::Op::ImageSize),
            Op::ImageQueryLevels => (ir::Op::TextureLevels, ir::Op::TextureLevels),
            Op::ImageQuerySamples => (ir::Op::TextureSamples, ir::Op::ImageSamples),
            _ => return Err(instruction.unexpected("in a function")),
        };
        let (ty, mut values) = (self.result_type(instruction)?, Values::new());
        self.values(instruction, &instruction.operands[2..], &mut values)?;
        values.iter().for_each(|&value| self.inherit(value));
        let kind = self.builder.declarations.types.kind(self.builder.type_of(values[0]));
        let op = if matches!(kind, Kind::Image(image) if image.storage) {
            for_storage
        } else {
            for_texture
        };
        Ok(self.builder.emit(op, ty, &values))
    }
}
