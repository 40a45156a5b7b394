//! `glUniform*`, `glProgramUniform*`, `glGetUniform*` and `glGetnUniform*`.
//!
//! cbindgen does not expand macros, so `tests/embedding/header.rs` declares these in the header.

use crate::boundary::{Output, array};
use crate::context::{call, query};
use crate::{GLboolean, GLint, GLsizei, GLuint, GlspvContext};
use glspv::service::{UniformCall, UniformComponent};

/// Sets a uniform of `program`, or with `None` of the active one.
///
/// # Safety
/// `values` is null or has as many as GL reads.
unsafe fn set<T: UniformComponent>(
    context: Option<&GlspvContext>,
    program: Option<GLuint>,
    location: GLint,
    shape: UniformCall,
    values: *const T,
) {
    call(context, |context| {
        let service = context.read();
        let program = program.map(|name| service.handle(name));
        let linked =
            service.uniform_target(program.or_else(|| context.active_program(&service)))?;
        // SAFETY: the caller vouches for it.
        linked.set_uniform_with(location, shape, |needed| unsafe { array(values, needed) })
    });
}

/// # Safety
/// `params` is null or has room for `size` bytes, or if that is `None` for the whole value.
unsafe fn get<T: UniformComponent>(
    context: Option<&GlspvContext>,
    program: GLuint,
    location: GLint,
    size: Option<GLsizei>,
    params: *mut T,
) {
    // SAFETY: a value that is longer than `size` is refused before any of it is written.
    let out = unsafe { Output::unbounded(params) };
    query(context, program, |program| {
        let size = size.unwrap_or(GLsizei::MAX);
        out.write(program.require_linked()?.bounded_uniform_value(location, size)?.iter().copied())
    });
}

/// Exports a function under a name that is joined from parts.
macro_rules! export {
    ($($part:expr),+; |$($parameter:ident: $type:ty),*| $body:expr) => {
        const _: () = {
            #[unsafe(export_name = concat!($($part),+))]
            unsafe extern "C" fn entry($($parameter: $type),*) {
                // SAFETY: the crate's contract.
                unsafe { $body }
            }
        };
    };
}

/// `glspvUniform…` and `glspvProgramUniform…`.
macro_rules! setters {
    ($name:expr; |$($parameter:ident: $type:ty),*| $shape:expr, $values:expr) => {
        export!("glspvUniform", $name; |context: Option<&GlspvContext>, location: GLint $(, $parameter: $type)*|
            set(context, None, location, $shape, $values));
        export!("glspvProgramUniform", $name;
            |context: Option<&GlspvContext>, program: GLuint, location: GLint $(, $parameter: $type)*|
            set(context, Some(program), location, $shape, $values));
    };
}

macro_rules! vector {
    ($size:literal, $letters:literal, $suffix:literal, $type:ty, $($value:ident)+) => {
        setters!(concat!($size, $letters, $suffix); |$($value: $type),+|
            UniformCall::vectors($size, 1), [$($value),+].as_ptr());
        setters!(concat!($size, $letters, "v", $suffix); |count: GLsizei, values: *const $type|
            UniformCall::vectors($size, count), values);
    };
}

macro_rules! component {
    ($letters:literal, $suffix:literal, $type:ty) => {
        vector!(1, $letters, $suffix, $type, x);
        vector!(2, $letters, $suffix, $type, x y);
        vector!(3, $letters, $suffix, $type, x y z);
        vector!(4, $letters, $suffix, $type, x y z w);
        export!("glspvGetUniform", $letters, "v", $suffix;
            |context: Option<&GlspvContext>, program: GLuint, location: GLint, params: *mut $type|
            get(context, program, location, None, params));
        export!("glspvGetnUniform", $letters, "v", $suffix;
            |context: Option<&GlspvContext>, program: GLuint, location: GLint, size: GLsizei, params: *mut $type|
            get(context, program, location, Some(size), params));
    };
}

macro_rules! matrix {
    ($name:literal, $columns:literal, $rows:literal) => {
        matrix!($name, $columns, $rows, "fv", f32);
        matrix!($name, $columns, $rows, "dv", f64);
    };
    ($name:literal, $columns:literal, $rows:literal, $letters:literal, $type:ty) => {
        setters!(concat!("Matrix", $name, $letters); |count: GLsizei, transpose: GLboolean, values: *const $type|
            UniformCall::matrices($columns, $rows, count, transpose != 0), values);
    };
}

component!("f", "", f32);
component!("d", "", f64);
component!("i", "", i32);
component!("ui", "", u32);
component!("i64", "ARB", i64);
component!("ui64", "ARB", u64);
matrix!("2", 2, 2);
matrix!("3", 3, 3);
matrix!("4", 4, 4);
matrix!("2x3", 2, 3);
matrix!("2x4", 2, 4);
matrix!("3x2", 3, 2);
matrix!("3x4", 3, 4);
matrix!("4x2", 4, 2);
matrix!("4x3", 4, 3);
