//! A linked program's uniforms and bindings as they were declared.

use crate::boundary::{guard, or_minus_one, put};
use crate::{GLboolean, GLenum, GLint, GLsizei, GLuint, GlspvLinked};
use glspv::ir::Shape;
use glspv::query::{GlType, Resource, Uniform};
use glspv::{Program, ProgramInterface};
use std::mem::MaybeUninit;

/// The uniform at a location, and which of its elements is there.
struct Element<'a> {
    program: &'a Program,
    uniform: &'a Uniform,
    index: u32,
    element: u32,
}

/// What `read` finds of the element at `location`, if there is one.
fn at<'a, T>(
    linked: Option<&'a GlspvLinked>,
    location: GLint,
    read: impl FnOnce(Element<'a>) -> Option<T>,
) -> Option<T> {
    guard(|| {
        let program = linked?.linked.program();
        let (index, element) = program.uniform_at(location.try_into().ok()?)?;
        read(Element { program, uniform: &program.uniforms()[index as usize], index, element })
    })
}

/// The size of the location table: one more than the highest location that has a uniform or is
/// ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetLocationCount(linked: Option<&GlspvLinked>) -> GLint {
    guard(|| Some(linked?.linked.program().location_count())).unwrap_or(0) as GLint
}

/// Whether glUniform* does nothing at `location`, without an error: it is -1, or only an unused
/// uniform declares it. Any other location without a uniform is GL_INVALID_OPERATION.
#[unsafe(no_mangle)]
pub extern "C" fn glspvIgnoresLocation(linked: Option<&GlspvLinked>, location: GLint) -> GLboolean {
    let ignores = guard(|| {
        let program = linked?.linked.program();
        Some(location == -1 || program.ignores_location(location.try_into().ok()?))
    });
    ignores.unwrap_or(false).into()
}

/// The index of the uniform at `location`, and which of its elements is there; false if none is.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetUniformAt(
    linked: Option<&GlspvLinked>,
    location: GLint,
    index: Option<&mut MaybeUninit<GLuint>>,
    element: Option<&mut MaybeUninit<GLuint>>,
) -> GLboolean {
    let found = at(linked, location, |found| {
        put(index, found.index);
        put(element, found.element);
        Some(())
    });
    found.is_some().into()
}

/// The type of the components at `location`, such as GL_FLOAT, and how many there are; 0 if no
/// uniform is there. A vector is one column, and a sampler or image is one GL_INT.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetUniformShape(
    linked: Option<&GlspvLinked>,
    location: GLint,
    columns: Option<&mut MaybeUninit<GLint>>,
    rows: Option<&mut MaybeUninit<GLint>>,
) -> GLenum {
    let component = at(linked, location, |found| {
        let one = |scalar| Shape { scalar, rows: 1, columns: 1 };
        let shape = found.uniform.ty.shape().unwrap_or(one(glspv::ir::Scalar::I32));
        put(columns, shape.columns.into());
        put(rows, shape.rows.into());
        Some(GlType::Numeric(one(shape.scalar)).gl_enum())
    });
    component.unwrap_or(0)
}

/// The declared initial value at `location`, and its length in words; null if there is none, and
/// the value starts as zero. It lasts as long as `linked`. Matrices go column by column. A 64-bit
/// component takes two words, low word first, and any other one.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetUniformInitializer(
    linked: Option<&GlspvLinked>,
    location: GLint,
    wordCount: Option<&mut MaybeUninit<GLsizei>>,
) -> *const GLuint {
    let words = at(linked, location, |Element { program, uniform, element, .. }| {
        let words = program.initializer(uniform)?;
        words.chunks(words.len() / uniform.array_size as usize).nth(element as usize)
    });
    put(wordCount, words.map_or(0, |words| words.len() as GLsizei));
    words.map_or(std::ptr::null(), <[_]>::as_ptr)
}

/// The unit that the sampler or image at `location` starts with; -1 if none is there.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetUniformUnit(linked: Option<&GlspvLinked>, location: GLint) -> GLint {
    or_minus_one(at(linked, location, |found| found.uniform.unit(found.element)))
}

/// The binding that a block or an atomic counter buffer has in the emitted code, whatever the
/// application has set since; -1 if there is no such resource.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetDeclaredBinding(
    linked: Option<&GlspvLinked>,
    programInterface: GLenum,
    index: GLuint,
) -> GLint {
    or_minus_one(guard(|| {
        let interface = ProgramInterface::from_gl_enum(programInterface)?;
        match linked?.linked.program().resource(interface, index)? {
            Resource::Buffer(buffer) => Some(buffer.binding),
            _ => None,
        }
    }))
}
