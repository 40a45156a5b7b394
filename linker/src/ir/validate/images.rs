//! The types of texture and image operations, and the kinds of texture that each suits.

use super::Validator;
use crate::diagnostic::Fault;
use crate::ir::signature::{floats, integers, is_integer_scalar, is_word};
use crate::ir::*;

impl Validator<'_> {
    /// A texture without its sampler, or if `storage` a storage image.
    pub(super) fn image(&self, ty: Type, storage: bool) -> Option<Image> {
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
        Some(texel == Type::vector(image.texel, rows))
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
            self.image(image, true).filter(|_| is_word(coordinates, 4) && is_word(sample, 1))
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
                matches!(self.function.op(operands[0])?, Op::Load | Op::ImageAt(_))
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
                floats(result)?.rows == 2
                    && floats(coordinate)?.rows >= image.dimensions()
                    && floats(coordinate)?.scalar == Scalar::F32,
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
                && coordinate.scalar.bits() == 32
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
            Sources::COMPONENT | Sources::SAMPLE => is_word(ty, 1),
            Sources::LOD if texture.kind == TextureKind::Fetch => is_word(ty, 1),
            Sources::GRADIENTS => ty == Type::vector(Scalar::F32, image.dimensions()),
            Sources::OFFSET => is_word(ty, image.dimensions()),
            Sources::CONSTANT_OFFSET => {
                is_word(ty, image.dimensions()) && value.as_constant().is_some()
            }
            Sources::CONSTANT_OFFSETS => {
                let array = self.types().as_array(ty)?;
                array.length == 4 && is_word(array.element, 2) && value.as_constant().is_some()
            }
            _ => ty == Type::F32,
        })
    }

    /// Checks that a look-up or query, whose operands have the right types `of`, suits its texture.
    pub(super) fn check_texture_kind(&self, op: Op, of: &[Type]) -> Result<(), Fault> {
        let (Kind::Image(image) | Kind::SampledImage(image)) = self.types().kind(of[0]) else {
            return Ok(());
        };
        let suits = match op {
            Op::Texture(texture) => {
                suits_kind(texture, image)
                    && allowed_sources(texture, image).contains(texture.sources)
            }
            Op::TextureSize => {
                image.has_levels() == (of.len() == 2)
                    && of[1..].iter().all(|&level| is_word(level, 1))
            }
            _ => image.has_levels(),
        };
        if suits {
            return Ok(());
        }
        let (op, image) = (print::mnemonic(op), image.glsl("sampler"));
        let rule = "each kind of texture has its own functions (GLSL 4.60, 8.9)";
        Err(invalid(format!("`{op}` with these operands does not suit a `{image}`")).rule(rule))
    }
}

fn suits_kind(texture: Texture, image: Image) -> bool {
    let compares_volume = image.dim == Dim::Dim3D && texture.sources.contains(Sources::COMPARATOR);
    match texture.kind {
        TextureKind::Fetch => {
            image.dim != Dim::DimCube
                && image.multisampled == texture.sources.contains(Sources::SAMPLE)
        }
        _ if image.multisampled || image.dim == Dim::DimBuffer || compares_volume => false,
        TextureKind::Sample => {
            !texture.is_projective || image.dim != Dim::DimCube && !image.arrayed
        }
        TextureKind::Gather => {
            matches!(image.dim, Dim::Dim2D | Dim::DimCube | Dim::DimRect)
                && texture.sources.contains(Sources::COMPONENT)
                    != texture.sources.contains(Sources::COMPARATOR)
        }
        TextureKind::QueryLod => image.has_levels(),
    }
}

/// The sources that `texture` may have, given those that it has.
fn allowed_sources(texture: Texture, image: Image) -> Sources {
    const OFFSETS: Sources =
        Sources::OFFSET.union(Sources::CONSTANT_OFFSET).union(Sources::CONSTANT_OFFSETS);
    let has = |source| texture.sources.contains(source);
    let level = if has(Sources::LOD) {
        Sources::LOD
    } else if has(Sources::GRADIENTS) {
        Sources::GRADIENTS | Sources::MIN_LOD
    } else {
        Sources::BIAS | Sources::MIN_LOD
    };
    let one_offset = OFFSETS - Sources::CONSTANT_OFFSETS;
    let mut allowed = match texture.kind {
        TextureKind::Sample => Sources::COMPARATOR | one_offset | level,
        TextureKind::Fetch => Sources::LOD | Sources::SAMPLE | one_offset,
        TextureKind::Gather => {
            Sources::COMPARATOR
                | Sources::COMPONENT
                | OFFSETS
                | level & (Sources::LOD | Sources::BIAS)
        }
        TextureKind::QueryLod => Sources::empty(),
    };
    if !image.has_levels() {
        allowed -= Sources::BIAS | Sources::LOD | Sources::MIN_LOD;
    }
    if image.dim == Dim::DimCube || (texture.sources & OFFSETS).bits().count_ones() > 1 {
        allowed -= OFFSETS;
    }
    allowed
}
