//! Turning Vulkan-flavoured shaders into GL ones.

use crate::boundary::{array, destroy, guard, put, string};
use crate::buffer::made_or_explained;
use crate::{GLboolean, GLenum, GLsizei, GLuint, GlspvBuffer};
use glspv::convert::{Binding, Bindings, ConvertOptions, Converted, PushConstants, YAxis, convert};
use glspv::{Module, Shader, SpecValue, Stage, Target};
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

/// Each row of the framebuffer holds what it would in Vulkan, so a window shows it upside down.
pub const GLSPV_Y_KEEP: GLenum = 0;
/// The shaders flip the picture.
pub const GLSPV_Y_FLIP: GLenum = 1;
/// The application flips the picture with glClipControl(GL_UPPER_LEFT, ...).
pub const GLSPV_Y_CLIP_CONTROL: GLenum = 2;

/// The uniform buffer bindings.
pub const GLSPV_SPACE_UNIFORM_BLOCKS: GLenum = 0;
/// The shader storage buffer bindings.
pub const GLSPV_SPACE_STORAGE_BLOCKS: GLenum = 1;
/// The texture units: combined samplers, and each pair of a texture and a sampler.
pub const GLSPV_SPACE_TEXTURES: GLenum = 2;
/// The image units.
pub const GLSPV_SPACE_IMAGES: GLenum = 3;
/// The uniform buffer binding of the push constants, which have no set or binding.
pub const GLSPV_SPACE_PUSH_CONSTANTS: GLenum = 4;

/// The fields of an entry, named as in bindings.json.
pub const GLSPV_FIELD_GL_BINDING: GLenum = 0;
/// The descriptor's set.
pub const GLSPV_FIELD_SET: GLenum = 1;
/// The descriptor's binding in that set.
pub const GLSPV_FIELD_BINDING: GLenum = 2;
/// The first array element of the descriptor that the entry covers.
pub const GLSPV_FIELD_ELEMENT: GLenum = 3;
/// How many array elements it covers.
pub const GLSPV_FIELD_COUNT: GLenum = 4;
/// The set of the separate sampler that a texture is paired with.
pub const GLSPV_FIELD_SAMPLER_SET: GLenum = 5;
/// That sampler's binding in its set.
pub const GLSPV_FIELD_SAMPLER_BINDING: GLenum = 6;
/// That sampler's first array element.
pub const GLSPV_FIELD_SAMPLER_ELEMENT: GLenum = 7;
/// How many of that sampler's array elements the entry covers.
pub const GLSPV_FIELD_SAMPLER_COUNT: GLenum = 8;
/// 1 if the pair is used for depth comparisons, or else 0.
pub const GLSPV_FIELD_SAMPLER_COMPARES: GLenum = 9;
/// As GL_*_SHADER_BIT values; 0 for an entry that was only pinned.
pub const GLSPV_FIELD_STAGES: GLenum = 10;
/// The bytes that the push constants' buffer must have.
pub const GLSPV_FIELD_SIZE: GLenum = 11;

/// The shaders and options of one conversion. It belongs to one thread at a time.
///
/// The first call on it that fails makes glspvConvert fail, with the reason.
#[derive(Default)]
pub struct GlspvConverter {
    shaders: Vec<Shader<'static>>,
    options: ConvertOptions,
    failure: Option<String>,
}

/// The GL modules of a program, and where its resources went. It never changes.
pub struct GlspvConverted(Converted);

impl GlspvConverter {
    /// Its shaders, unless a call on it has failed.
    pub(crate) fn shaders(&self) -> Result<&[Shader<'static>], String> {
        self.failure.clone().map_or(Ok(&self.shaders), Err)
    }
}

/// Does `step`, and keeps the first failure.
fn set_up(
    converter: Option<&mut GlspvConverter>,
    step: impl FnOnce(&mut GlspvConverter) -> Result<(), String>,
) {
    let Some(converter) = converter.filter(|converter| converter.failure.is_none()) else { return };
    let outcome = guard(|| Some(step(converter)));
    converter.failure = outcome.map_or(Some("a fault inside glspv".into()), Result::err);
}

/// A converter without shaders, with the default options. Free it with glspvDestroyConverter.
#[unsafe(no_mangle)]
pub extern "C" fn glspvCreateConverter() -> Box<GlspvConverter> {
    Box::default()
}

/// Frees a converter. What glspvConvert made from it stays valid. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyConverter(converter: Option<Box<GlspvConverter>>) {
    destroy(converter);
}

/// Takes a copy of one stage, with the arguments of glShaderBinary and glSpecializeShader. The
/// constants stay open, and the values become their defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvAddVulkanShader(
    converter: Option<&mut GlspvConverter>,
    shaderType: GLenum,
    binary: *const c_void,
    length: GLsizei,
    entryPoint: *const c_char,
    count: GLuint,
    constantIndices: *const GLuint,
    constantValues: *const GLuint,
) {
    // SAFETY: the crate's contract.
    let arguments = unsafe {
        let constants = (array(constantIndices, count), array(constantValues, count));
        (array(binary.cast::<u8>(), length), string(entryPoint), constants)
    };
    set_up(converter, |converter| {
        let (Ok(bytes), Ok(entry_point), (Ok(ids), Ok(bits))) = arguments else {
            return Err("a shader has a null pointer or a negative length".into());
        };
        let stage = Stage::from_gl_enum(shaderType)
            .ok_or_else(|| format!("{shaderType:#06X} is not a shader type"))?;
        let values = ids.iter().zip(bits).map(|(&id, &bits)| SpecValue { id, bits: bits.into() });
        let shader = Module::parse_owned(bytes, &Target::vulkan())
            .and_then(|module| module.specialize(stage, &entry_point, &values.collect::<Vec<_>>()));
        converter.shaders.push(shader.map_err(|errors| errors.to_string())?);
        Ok(())
    });
}

/// `yAxis` is a GLSPV_Y_* value. `mapDepth` maps Vulkan's 0 to 1 into GL's default of -1 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn glspvSetCoordinates(
    converter: Option<&mut GlspvConverter>,
    yAxis: GLenum,
    mapDepth: GLboolean,
) {
    set_up(converter, |GlspvConverter { options, .. }| {
        options.map_depth = mapDepth != 0;
        options.y_axis = match yAxis {
            GLSPV_Y_KEEP => YAxis::Keep,
            GLSPV_Y_FLIP => YAxis::Flip,
            GLSPV_Y_CLIP_CONTROL => YAxis::ClipControl,
            _ => return Err(format!("{yAxis} is not a GLSPV_Y_* value")),
        };
        Ok(())
    });
}

/// Whether to optimize the stages as one program, so that they must be used together. Off by default.
#[unsafe(no_mangle)]
pub extern "C" fn glspvSetOptimize(converter: Option<&mut GlspvConverter>, optimize: GLboolean) {
    set_up(converter, |converter| {
        converter.options.optimize = optimize != 0;
        Ok(())
    });
}

/// Pins a descriptor in a GLSPV_SPACE_*. A texture and sampler pair takes glspvSetPins.
#[unsafe(no_mangle)]
pub extern "C" fn glspvPinBinding(
    converter: Option<&mut GlspvConverter>,
    space: GLenum,
    set: GLuint,
    binding: GLuint,
    glBinding: GLuint,
) {
    set_up(converter, |converter| {
        let (pinned, pin) = (&mut converter.options.pinned, Binding::pin(set, binding, glBinding));
        match space {
            GLSPV_SPACE_UNIFORM_BLOCKS => pinned.uniform_blocks.push(pin),
            GLSPV_SPACE_STORAGE_BLOCKS => pinned.storage_blocks.push(pin),
            GLSPV_SPACE_TEXTURES => pinned.textures.push(pin),
            GLSPV_SPACE_IMAGES => pinned.images.push(pin),
            GLSPV_SPACE_PUSH_CONSTANTS => {
                pinned.push_constants = Some(PushConstants { gl_binding: glBinding, size: 0 })
            }
            _ => return Err(format!("{space} is not a GLSPV_SPACE_* value")),
        }
        Ok(())
    });
}

/// Replaces all pins with those of a bindings.json, such as glspvGetBindingsJson gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvSetPins(converter: Option<&mut GlspvConverter>, json: *const c_char) {
    // SAFETY: the crate's contract.
    let json = unsafe { string(json) };
    set_up(converter, |converter| {
        let json = json.map_err(|_| "the pins are null")?;
        let pinned = serde_json::from_str(json.trim_start_matches('\u{feff}'));
        converter.options.pinned = pinned
            .map_err(|error| format!("in the pins: {}", glspv::Printable(&error.to_string())))?;
        Ok(())
    });
}

/// Converts the shaders as one program. On failure it returns null, and `*error` gets the reason,
/// in a buffer to destroy. On success `*error` gets null.
#[unsafe(no_mangle)]
pub extern "C" fn glspvConvert(
    converter: Option<&GlspvConverter>,
    error: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> Option<Box<GlspvConverted>> {
    made_or_explained(error, || {
        let converter = converter.ok_or("the converter is null")?;
        let (shaders, options) = (converter.shaders()?, &converter.options);
        convert(shaders, options).map(GlspvConverted).map_err(|errors| errors.to_string())
    })
}

/// Frees the result of a conversion, and the modules in it. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyConverted(converted: Option<Box<GlspvConverted>>) {
    destroy(converted);
}

/// One stage's GL module, whose entry point has kept its name. Null if there is no such stage.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetConvertedCode(
    converted: Option<&GlspvConverted>,
    shaderType: GLenum,
) -> Option<Box<GlspvBuffer>> {
    let (_, words) =
        converted?.0.modules.iter().find(|(stage, _)| stage.gl_enum() == shaderType)?;
    Some(Box::new(GlspvBuffer::of_words(words.clone())))
}

/// The conversion's warnings as text, which is empty if there are none.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetConvertWarnings(
    converted: Option<&GlspvConverted>,
) -> Option<Box<GlspvBuffer>> {
    let log = guard(|| Some(converted?.0.warnings.to_string()))?;
    Some(Box::new(GlspvBuffer::of_text(log)))
}

/// The text of bindings.json.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetBindingsJson(
    converted: Option<&GlspvConverted>,
) -> Option<Box<GlspvBuffer>> {
    let json = guard(|| serde_json::to_string_pretty(&converted?.0.bindings).ok())?;
    Some(Box::new(GlspvBuffer::of_text(json)))
}

/// How many entries a GLSPV_SPACE_* has.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetBindingCount(
    converted: Option<&GlspvConverted>,
    space: GLenum,
) -> GLuint {
    converted.map_or(0, |GlspvConverted(Converted { bindings, .. })| match space {
        GLSPV_SPACE_PUSH_CONSTANTS => bindings.push_constants.is_some().into(),
        _ => bindings.lists().get(space as usize).map_or(0, |list| list.len() as GLuint),
    })
}

/// Writes one GLSPV_FIELD_* of an entry. False if there is no such entry, or it lacks the field.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetBindingField(
    converted: Option<&GlspvConverted>,
    space: GLenum,
    index: GLuint,
    field: GLenum,
    value: Option<&mut MaybeUninit<GLuint>>,
) -> GLboolean {
    let found =
        converted.and_then(|converted| field_of(&converted.0.bindings, space, index, field));
    found.map(|found| put(value, found)).is_some().into()
}

fn field_of(bindings: &Bindings, space: GLenum, index: GLuint, field: GLenum) -> Option<GLuint> {
    match (space, index, field) {
        (GLSPV_SPACE_PUSH_CONSTANTS, 0, GLSPV_FIELD_GL_BINDING) => {
            return Some(bindings.push_constants?.gl_binding);
        }
        (GLSPV_SPACE_PUSH_CONSTANTS, 0, GLSPV_FIELD_SIZE) => {
            return Some(bindings.push_constants?.size);
        }
        _ => {}
    }
    let entry = bindings.lists().get(space as usize)?.get(index as usize)?;
    Some(match field {
        GLSPV_FIELD_GL_BINDING => entry.gl_binding,
        GLSPV_FIELD_SET => entry.set,
        GLSPV_FIELD_BINDING => entry.binding,
        GLSPV_FIELD_ELEMENT => entry.element,
        GLSPV_FIELD_COUNT => entry.count,
        GLSPV_FIELD_SAMPLER_SET => entry.sampler?.set,
        GLSPV_FIELD_SAMPLER_BINDING => entry.sampler?.binding,
        GLSPV_FIELD_SAMPLER_ELEMENT => entry.sampler?.element,
        GLSPV_FIELD_SAMPLER_COUNT => entry.sampler?.count,
        GLSPV_FIELD_SAMPLER_COMPARES => entry.sampler?.compares.into(),
        GLSPV_FIELD_STAGES => entry.stages.iter().map(|stage| stage.properties().gl_bit).sum(),
        _ => return None,
    })
}
