//! The types of texture and image operations.

use super::Validator;
use crate::ir::signature::{floats, integers, is_integer_scalar};
use crate::ir::*;

impl Validator<'_> {
    /// A texture without its sampler, or if `storage` a storage image.
    fn image(&self, ty: Type, storage: bool) -> Option<Image> {
        match self.types().kind(ty) {
            Kind::Image(image) if image.storage == storage => Some(image),
            _ => None,
        }
    }

    fn sampled(&self, ty: Type) -> Option<Image> {
        match self.types().kind(ty) {
            Kind::SampledImage(image) => Some(image),
            _ => None,
        }
    }

    /// Whether `result` is `rows` texel components of `image`, after a residency code if `is_sparse`.
    fn is_texel(&self, result: Type, image: Image, rows: u8, is_sparse: bool) -> Option<bool> {
        let texel = match (is_sparse, self.types().members_of(result)) {
            (true, [code, texel]) if is_integer_scalar(code.ty) => texel.ty,
            (true, _) => return None,
            (false, _) => result,
        };
        let shape = if image.texel.is_float() { floats(texel) } else { integers(texel) }?;
        Some(shape.rows == rows && shape.scalar.bits() == 32)
    }

    pub(super) fn is_image_op_typed(
        &self,
        op: Op,
        ty: Type,
        operands: &[Value],
        of: &[Type],
    ) -> Option<bool> {
        let is_size = |image: Image| {
            let rows = if image.dim == Dim::DimCube { 2 } else { image.dimensions() }
                + u8::from(image.arrayed);
            Some(integers(ty)?.rows == rows)
        };
        let texel_of = |image, coordinates, sample| {
            self.image(image, true).filter(|_| {
                integers(coordinates).is_some_and(|c| c.rows == 4) && is_integer_scalar(sample)
            })
        };
        Some(match (op, of) {
            (Op::CombineSampler, &[texture, Type::SAMPLER]) => {
                let (texture, combined) = (self.image(texture, false)?, self.sampled(ty)?);
                Image { shadow: combined.shadow, ..texture } == combined
            }
            (Op::TextureOf, &[combined]) => self.sampled(combined)? == self.image(ty, false)?,
            (Op::Texture(texture), &[handle, coordinate, ref sources @ ..]) => {
                let image = if texture.kind == TextureKind::Fetch {
                    self.image(handle, false)
                } else {
                    self.sampled(handle)
                }?;
                self.is_lookup_typed(texture, image, ty, coordinate)?
                    && texture.sources.operands().count() == sources.len()
                    && (texture.sources.operands().zip(sources).zip(&operands[2..])).all(
                        |((source, &ty), &value)| {
                            self.is_source_typed(texture, image, source, ty, value) == Some(true)
                        },
                    )
            }
            (Op::TextureSize, &[texture]) => is_size(self.image(texture, false)?)?,
            (Op::TextureSize, &[texture, level]) => {
                is_size(self.image(texture, false)?)? && is_integer_scalar(level)
            }
            (Op::ImageSize, &[image]) => is_size(self.image(image, true)?)?,
            (Op::TextureLevels, &[texture]) => {
                self.image(texture, false).is_some() && is_integer_scalar(ty)
            }
            (Op::TextureSamples | Op::ImageSamples, &[image]) => {
                self.image(image, matches!(op, Op::ImageSamples))?.multisampled
                    && is_integer_scalar(ty)
            }
            (Op::ImageLoad { is_sparse }, &[image, coordinates, sample]) => {
                self.is_texel(ty, texel_of(image, coordinates, sample)?, 4, is_sparse)?
            }
            (Op::ImageStore, &[image, coordinates, sample, texel]) => {
                self.is_texel(texel, texel_of(image, coordinates, sample)?, 4, false)?
                    && ty == Type::VOID
            }
            (Op::ImageAtomic(atomic), &[image, coordinates, sample, ref rest @ ..]) => {
                let stored = Type::vector(texel_of(image, coordinates, sample)?.texel, 1);
                self.function.op(operands[0])? == Op::Load
                    && self.is_atomic_typed(atomic, stored, ty, rest)
            }
            _ => false,
        })
    }

    fn is_lookup_typed(
        &self,
        texture: Texture,
        image: Image,
        result: Type,
        coordinate: Type,
    ) -> Option<bool> {
        texture.to_spirv()?;
        if texture.kind == TextureKind::QueryLod {
            return Some(
                floats(result)?.rows == 2 && floats(coordinate)?.rows >= image.dimensions(),
            );
        }
        let coordinate = if texture.kind == TextureKind::Fetch {
            integers(coordinate)
        } else {
            floats(coordinate)
        }?;
        let needed = image.dimensions() + u8::from(image.arrayed) + u8::from(texture.is_projective);
        let is_one =
            texture.kind == TextureKind::Sample && texture.sources.contains(Sources::COMPARATOR);
        Some(
            coordinate.rows >= needed
                && self.is_texel(result, image, if is_one { 1 } else { 4 }, texture.is_sparse)?,
        )
    }

    fn is_source_typed(
        &self,
        texture: Texture,
        image: Image,
        source: Sources,
        ty: Type,
        value: Value,
    ) -> Option<bool> {
        Some(match source {
            Sources::COMPONENT | Sources::SAMPLE => is_integer_scalar(ty),
            Sources::LOD if texture.kind == TextureKind::Fetch => is_integer_scalar(ty),
            Sources::GRADIENTS => floats(ty)?.rows == image.dimensions(),
            Sources::OFFSET => integers(ty)?.rows == image.dimensions(),
            Sources::CONSTANT_OFFSET => {
                integers(ty)?.rows == image.dimensions() && value.as_constant().is_some()
            }
            Sources::CONSTANT_OFFSETS => {
                let array = self.types().as_array(ty)?;
                array.length == 4
                    && integers(array.element)?.rows == 2
                    && value.as_constant().is_some()
            }
            _ => floats(ty)?.is_scalar(),
        })
    }
}
