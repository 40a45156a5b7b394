//! The kinds of texture and image that Vulkan lacks or declares another way.

use super::VulkanOptions;
use crate::Fault;
use crate::dialect::{float, map_component};
use glspv_linker::ir::*;
use glspv_linker::requirements::Requirements;

fn image_of(types: &Types, ty: Type) -> Option<Image> {
    match types.kind(types.without_arrays(ty).0) {
        Kind::Image(image) | Kind::SampledImage(image) => Some(image),
        _ => None,
    }
}

/// Marks the samplers and images that must not have a dynamic index as non-uniform, for the pass that
/// removes such indices. For texel buffers, Vulkan has them only with descriptor indexing.
pub(super) fn mark_dynamic_indices(
    code: &mut Executable,
    options: &VulkanOptions,
) -> Result<(), Fault> {
    let Declarations { types, variables, .. } = &code.declarations;
    let is_aggregate = |usage: &Use| {
        let facts = types.facts(variables[usage.variable].ty);
        facts.depth > 0 && facts.contains.contains(Contains::OPAQUE)
    };
    if !code.entry.uses.iter().any(is_aggregate) {
        return Ok(());
    }
    let is_marked = |image: Image| options.constant_image_indices || image.dim == Dim::DimBuffer;
    for function in code.functions.values_mut() {
        for instruction in function.instructions.values_mut() {
            if matches!(instruction.op, Op::Load)
                && image_of(types, instruction.ty).is_some_and(is_marked)
            {
                instruction.qualifiers |= Qualifiers::NON_UNIFORM;
            }
        }
    }
    Ok(())
}

/// Makes rectangle textures and images 2D ones, and takes the sampler off buffer textures.
pub(super) fn to_vulkan(code: &mut Executable) -> Result<(), Fault> {
    let Declarations { types, variables, .. } = &code.declarations;
    let mut images =
        code.entry.uses.iter().filter_map(|it| image_of(types, variables[it.variable].ty));
    if !images.any(|image| matches!(image.dim, Dim::DimRect | Dim::DimBuffer)) {
        return Ok(());
    }
    code.entry_editor().rewrite(rewrite_use)?;
    let mut editor = code.entry_editor();
    let Builder { declarations, function, .. } = &mut *editor;
    for instruction in function.instructions.values_mut() {
        instruction.ty = vulkan_type(&mut declarations.types, instruction.ty);
    }
    code.retype_variables(|types, _, data| data.ty = vulkan_type(types, data.ty))
}

fn vulkan_type(types: &mut Types, ty: Type) -> Type {
    let kind = match types.kind(types.without_arrays(ty).0) {
        Kind::SampledImage(image) if image.dim == Dim::DimBuffer => Kind::Image(image),
        Kind::SampledImage(image) if image.dim == Dim::DimRect => {
            Kind::SampledImage(Image { dim: Dim::Dim2D, ..image })
        }
        Kind::Image(image) if image.dim == Dim::DimRect => {
            Kind::Image(Image { dim: Dim::Dim2D, ..image })
        }
        _ => return ty,
    };
    let inner = types.intern(kind);
    types.with_innermost(ty, inner)
}

fn rewrite_use(editor: &mut Editor<'_>, value: Value) -> Result<Edit, Fault> {
    let (Instruction { op, ty, .. }, mut operands) =
        (editor.function.instructions[value], editor.operands_of(value));
    let handle = operands.first().map(|&first| editor.type_of(first));
    let Some(image) = handle.and_then(|handle| image_of(&editor.declarations.types, handle)) else {
        return Ok(Edit::Keep);
    };
    Ok(match (image.dim, op) {
        (Dim::DimBuffer, Op::TextureOf) => Edit::Replace(operands[0]),
        (Dim::DimRect, Op::TextureSize) => {
            operands.push(editor.u32(0));
            Edit::Replace(editor.emit(op, ty, &operands))
        }
        (Dim::DimRect, Op::Texture(mut fetch)) if fetch.kind == TextureKind::Fetch => {
            fetch.sources |= Sources::LOD;
            operands.insert(2, editor.u32(0));
            Edit::Replace(editor.emit(Op::Texture(fetch), ty, &operands))
        }
        (Dim::DimRect, Op::Texture(texture)) => {
            let size = size_of(editor, operands[0], image);
            let sources = (2..).zip(texture.sources.operands());
            let gradients = sources.filter(|source| source.1 == Sources::GRADIENTS);
            for at in gradients.map(|source| source.0).chain([1]) {
                let normalized = normalize(editor, operands[at], size)?;
                editor.set_operand(value, at, normalized);
            }
            Edit::Keep
        }
        _ => Edit::Keep,
    })
}

/// The width and height of a rectangle texture with its sampler, as a `vec2`.
fn size_of(builder: &mut Builder<'_>, sampled: Value, image: Image) -> Value {
    let ty = builder.declarations.types.intern(Kind::Image(image));
    let operands = [builder.emit(Op::TextureOf, ty, &[sampled]), builder.u32(0)];
    let size = builder.emit(Op::TextureSize, Type::vector(Scalar::I32, 2), &operands);
    builder.emit(Op::Alu(Alu::ConvertSToF), Type::vector(Scalar::F32, 2), &[size])
}

/// Divides the first two components of `texels` by `size`. A projection's divisor follows them.
fn normalize(builder: &mut Builder<'_>, texels: Value, size: Value) -> Result<Value, Fault> {
    if builder.type_of(texels) == builder.type_of(size) {
        return Ok(builder.emit(Op::Alu(Alu::FDiv), builder.type_of(size), &[texels, size]));
    }
    (0..2).try_fold(texels, |vector, axis| {
        let extent = builder.extract(size, axis)?;
        map_component(builder, vector, axis, |builder, at| {
            Ok(float(builder, Alu::FDiv, at, extent))
        })
    })
}

/// Unless the device can read or write images without a format, each must say that it is not.
pub(super) fn restrict_unformatted_images(code: &mut Executable, requirements: &Requirements) {
    let Declarations { types, variables, .. } = &mut code.declarations;
    for usage in &code.entry.uses {
        let data = &mut variables[usage.variable];
        let image = image_of(types, data.ty);
        if image.is_some_and(|image| image.storage && image.format == ImageFormat::Unknown) {
            for (capability, promise) in [
                (Capability::StorageImageReadWithoutFormat, Qualifiers::NON_READABLE),
                (Capability::StorageImageWriteWithoutFormat, Qualifiers::NON_WRITABLE),
            ] {
                if !requirements.capabilities.contains(&capability) {
                    data.qualifiers |= promise;
                }
            }
        }
    }
}
