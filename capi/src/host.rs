//! The application's side of the layouts: typed reflection, and writing by name.

use crate::boundary::{
    NO_ERROR, OUT_OF_MEMORY, array, destroy, guard, or_invalid_index, put, string,
};
use crate::buffer::made_or_explained;
use crate::{GLboolean, GLenum, GLsizei, GLuint, GlspvBuffer, GlspvConverter, GlspvLinked};
use glspv::host::{Field, Reflection, Value};
use glspv::ir::Shape;
use glspv::query::GlType;
use glspv::service::GlError;
use glspv::{Module, Property, Stage, Target};
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

/// The blocks, variables and specialization constants of a program. It never changes.
pub struct GlspvReflection(Reflection);

/// A resolved path into a block. It never changes, and outlives its reflection.
pub struct GlspvField {
    field: Field,
    /// GL's enum for its type, or 0 for a struct or an inner array.
    ty: GLenum,
    /// The bytes of one value without padding.
    value_size: usize,
    write: Write,
}

/// [`Field::write_packed`], which says whether it has written.
type Write = fn(&Field, &mut [u8], usize, &[u8]) -> bool;

/// The common types each have a copy of the code, in which every size is a constant.
fn writer_for(shape: Option<Shape>) -> Write {
    fn of<V: Value>() -> (Shape, Write) {
        (V::SHAPE, |field, buffer, first, values| {
            field.write_packed(buffer, first, V::SHAPE, values).is_ok()
        })
    }
    let common = [
        of::<f32>(),
        of::<[f32; 2]>(),
        of::<[f32; 3]>(),
        of::<[f32; 4]>(),
        of::<i32>(),
        of::<u32>(),
        of::<[[f32; 3]; 3]>(),
        of::<[[f32; 4]; 3]>(),
        of::<[[f32; 3]; 4]>(),
        of::<[[f32; 4]; 4]>(),
    ];
    let any: Write = |field, buffer, first, values| {
        field.shape.is_some_and(|shape| field.write_packed(buffer, first, shape, values).is_ok())
    };
    common.into_iter().find(|row| Some(row.0) == shape).map_or(any, |row| row.1)
}

/// Reflects a linked program. On failure it returns null, and `*error` gets the reason, in a buffer
/// to destroy. On success `*error` gets null.
#[unsafe(no_mangle)]
pub extern "C" fn glspvReflectLinked(
    linked: Option<&GlspvLinked>,
    error: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> Option<Box<GlspvReflection>> {
    made_or_explained(error, || {
        let linked = &linked.ok_or("the linked program is null")?.linked;
        Reflection::of_linked(linked).map(GlspvReflection).map_err(|errors| errors.to_string())
    })
}

/// The same for the shaders that glspvAddVulkanShader has taken, as they are: with their own sets,
/// bindings and push constants.
#[unsafe(no_mangle)]
pub extern "C" fn glspvReflectVulkanShaders(
    converter: Option<&GlspvConverter>,
    error: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> Option<Box<GlspvReflection>> {
    made_or_explained(error, || {
        let shaders = converter.ok_or("the converter is null")?.shaders()?;
        Reflection::of(shaders).map(GlspvReflection).map_err(|errors| errors.to_string())
    })
}

/// The same for one entry point of a module, for GL or for Vulkan, with no constant set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvReflectModule(
    shaderType: GLenum,
    binary: *const c_void,
    length: GLsizei,
    entryPoint: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> Option<Box<GlspvReflection>> {
    // SAFETY: the crate's contract.
    let arguments = unsafe { (array(binary.cast::<u8>(), length), string(entryPoint)) };
    made_or_explained(error, || {
        let (Ok(bytes), Ok(entry_point)) = arguments else {
            return Err("a shader has a null pointer or a negative length".into());
        };
        let stage = Stage::from_gl_enum(shaderType)
            .ok_or_else(|| format!("{shaderType:#06X} is not a shader type"))?;
        Module::parse(bytes, &Target::vulkan())
            .and_then(|module| Reflection::of([&module.specialize(stage, &entry_point, &[])?]))
            .map(GlspvReflection)
            .map_err(|errors| errors.to_string())
    })
}

/// Frees it. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyReflection(reflection: Option<Box<GlspvReflection>>) {
    destroy(reflection);
}

/// All of it, as the `reflection` of `glspv link --format json`.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetReflectionJson(
    reflection: Option<&GlspvReflection>,
) -> Option<Box<GlspvBuffer>> {
    let json = guard(|| serde_json::to_string_pretty(&reflection?.0).ok())?;
    Some(Box::new(GlspvBuffer::of_text(json)))
}

/// The index in the JSON's `blocks` of the first block called `name`, or else of the first whose
/// instance is. GL_INVALID_INDEX if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvFindBlock(
    reflection: Option<&GlspvReflection>,
    name: *const c_char,
) -> GLuint {
    // SAFETY: the crate's contract.
    let name = unsafe { string(name) };
    or_invalid_index(guard(|| {
        let reflection = &reflection?.0;
        let found = reflection.block(&name.ok()?)?;
        reflection.blocks.iter().position(|block| std::ptr::eq(block, found))?.try_into().ok()
    }))
}

/// The bytes to allocate for a block, with `count` elements in its runtime array if it has one.
/// 0 if there is no such block.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetBlockSize(
    reflection: Option<&GlspvReflection>,
    block: GLuint,
    count: usize,
) -> usize {
    guard(|| Some(reflection?.0.blocks.get(block as usize)?.size_with(count))).unwrap_or(0)
}

/// Resolves a path such as `lights[3].position`. An array without an index is a run of values, and
/// so is `lights[].position`. `error` is as for glspvReflectLinked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvFindField(
    reflection: Option<&GlspvReflection>,
    block: GLuint,
    path: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> Option<Box<GlspvField>> {
    // SAFETY: the crate's contract.
    let path = unsafe { string(path) };
    made_or_explained(error, || {
        let blocks = &reflection.ok_or("the reflection is null")?.0.blocks;
        let block = blocks.get(block as usize).ok_or("there is no such block")?;
        let field = block.field(&path.map_err(|_| "the path is null")?);
        let field = field.map_err(|error| error.to_string())?;
        Ok(GlspvField {
            field,
            ty: field.shape.map_or(0, |shape| GlType::Numeric(shape).gl_enum()),
            value_size: field.shape.map_or(0, |shape| shape.bytes() as usize),
            write: writer_for(field.shape),
        })
    })
}

/// Frees it. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyField(field: Option<Box<GlspvField>>) {
    destroy(field);
}

/// Writes its GL_TYPE (0 for a struct), GL_OFFSET, GL_ARRAY_SIZE (0 for a runtime array),
/// GL_ARRAY_STRIDE, GL_MATRIX_STRIDE or GL_IS_ROW_MAJOR. False for any other property.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetFieldProperty(
    field: Option<&GlspvField>,
    property: GLenum,
    value: Option<&mut MaybeUninit<GLuint>>,
) -> GLboolean {
    let found = field.and_then(|GlspvField { field, ty, .. }| {
        Some(match Property::from_gl_enum(property)? {
            Property::Type => *ty,
            Property::Offset => field.offset,
            Property::ArraySize => field.length.unwrap_or(1),
            Property::ArrayStride => field.array_stride,
            Property::MatrixStride => field.matrix.stride,
            Property::IsRowMajor => field.matrix.row_major.into(),
            _ => return None,
        })
    });
    found.map(|found| put(value, found)).is_some().into()
}

/// Stores `count` values in the field's elements from `first` on. `buffer` holds the whole block,
/// and does not overlap `values`. These are of `valueType`, such as GL_FLOAT_VEC3, without padding,
/// and matrices go column by column. It allocates nothing.
///
/// Returns GL_NO_ERROR; GL_INVALID_OPERATION for another type than the field's; or GL_INVALID_VALUE
/// for a null pointer, or an element past the array's or the buffer's end. Then nothing is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvWriteField(
    field: Option<&GlspvField>,
    buffer: *mut c_void,
    bufferSize: usize,
    valueType: GLenum,
    first: usize,
    count: usize,
    values: *const c_void,
) -> GLenum {
    let write = || {
        let GlspvField { field, ty, value_size, write } = field.ok_or(GlError::InvalidValue)?;
        GlError::InvalidOperation.unless(valueType == *ty && *ty != 0)?;
        // Values that cannot fit are refused before they are looked at.
        let size = count.checked_mul(*value_size).filter(|&size| size <= bufferSize);
        GlError::InvalidValue.unless(!buffer.is_null() && isize::try_from(bufferSize).is_ok())?;
        // SAFETY: the crate's contract, and the buffer is not null.
        let (buffer, values) = unsafe {
            let values = array(values.cast::<u8>(), size.ok_or(GlError::InvalidValue)?)?;
            (std::slice::from_raw_parts_mut(buffer.cast::<u8>(), bufferSize), values)
        };
        GlError::InvalidValue.unless(write(field, buffer, first, values))
    };
    guard(|| Some(write().map_or_else(|error| error as GLenum, |()| NO_ERROR)))
        .unwrap_or(OUT_OF_MEMORY)
}
