//! Contexts: a share group's objects, with an error flag and a current program of their own.

use crate::boundary::{destroy, guard};
use crate::{GLboolean, GLenum, GLuint, GlspvTarget};
use glspv::service::{GlResult, Handle, ProgramObject, Service};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

const NO_ERROR: GLenum = 0;
/// The one error after which GL's state is undefined, as it is after a panic.
const OUT_OF_MEMORY: GLenum = 0x0505;

/// What glspv keeps for one GL context.
pub struct GlspvContext {
    pub(crate) service: Arc<RwLock<Service>>,
    error: AtomicU32,
    current_program: Mutex<Option<Handle>>,
}

impl GlspvContext {
    fn of(service: Arc<RwLock<Service>>) -> Box<GlspvContext> {
        Box::new(GlspvContext { service, error: NO_ERROR.into(), current_program: None.into() })
    }

    pub(crate) fn read(&self) -> RwLockReadGuard<'_, Service> {
        self.service.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn write(&self) -> RwLockWriteGuard<'_, Service> {
        self.service.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn use_program(&self, program: GLuint) -> GlResult {
        let mut service = self.write();
        let mut current = self.current_program.lock().unwrap_or_else(PoisonError::into_inner);
        let program = (program != 0).then(|| service.handle(program));
        service.use_program(&mut current, program)
    }
}

/// Runs an entry point. A failure sets the error flag, unless an earlier error is still unread.
pub(crate) fn call<T>(
    context: Option<&GlspvContext>,
    body: impl FnOnce(&GlspvContext) -> GlResult<T>,
) -> Option<T> {
    let context = context?;
    let error = match guard(|| Some(body(context))) {
        Some(Ok(value)) => return Some(value),
        Some(Err(error)) => error as GLenum,
        None => OUT_OF_MEMORY,
    };
    let _ = context.error.compare_exchange(NO_ERROR, error, Relaxed, Relaxed);
    None
}

/// Runs an entry point that changes the object called `name`.
pub(crate) fn change<T>(
    context: Option<&GlspvContext>,
    name: GLuint,
    body: impl FnOnce(&mut Service, Handle) -> GlResult<T>,
) -> Option<T> {
    call(context, |context| {
        let mut service = context.write();
        let handle = service.handle(name);
        body(&mut service, handle)
    })
}

/// Runs an entry point that reads the object called `name`.
pub(crate) fn inspect<T>(
    context: Option<&GlspvContext>,
    name: GLuint,
    body: impl FnOnce(&Service, Handle) -> GlResult<T>,
) -> Option<T> {
    call(context, |context| {
        let service = context.read();
        body(&service, service.handle(name))
    })
}

/// Runs a query of the program called `name`.
pub(crate) fn query<T>(
    context: Option<&GlspvContext>,
    name: GLuint,
    body: impl FnOnce(&ProgramObject) -> GlResult<T>,
) -> Option<T> {
    inspect(context, name, |service, handle| body(service.program(handle)?))
}

/// Answers a yes-or-no question about `name`, which need not name anything.
pub(crate) fn is(
    context: Option<&GlspvContext>,
    name: GLuint,
    test: impl FnOnce(&Service, Handle) -> bool,
) -> GLboolean {
    inspect(context, name, |service, handle| Ok(test(service, handle))).unwrap_or(false).into()
}

/// The first context of a share group. It copies `target`.
#[unsafe(no_mangle)]
pub extern "C" fn glspvCreateContext(target: Option<&GlspvTarget>) -> Option<Box<GlspvContext>> {
    guard(|| Some(GlspvContext::of(Arc::new(Service::new(target?.0.clone()).into()))))
}

/// A context that shares its target and objects with `other`. They can be destroyed in any order.
#[unsafe(no_mangle)]
pub extern "C" fn glspvCreateSharedContext(
    other: Option<&GlspvContext>,
) -> Option<Box<GlspvContext>> {
    guard(|| Some(GlspvContext::of(other?.service.clone())))
}

/// Releases the context's current program. The group's objects go with its last context.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyContext(context: Option<Box<GlspvContext>>) {
    glspvUseProgram(context.as_deref(), 0);
    destroy(context);
}

/// Sets whether the group's later links report the names that modules have. They do at first.
#[unsafe(no_mangle)]
pub extern "C" fn glspvReportNames(context: Option<&GlspvContext>, enabled: GLboolean) {
    call(context, |context| {
        context.write().report_names(enabled != 0);
        Ok(())
    });
}

/// Sets whether the group's later links first number by name, as GLSL's linker does. They do not at
/// first. A program without names is linked as it is.
#[unsafe(no_mangle)]
pub extern "C" fn glspvAssignByName(context: Option<&GlspvContext>, enabled: GLboolean) {
    call(context, |context| {
        context.write().assign_by_name(enabled != 0);
        Ok(())
    });
}

/// glGetError.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetError(context: Option<&GlspvContext>) -> GLenum {
    context.map_or(NO_ERROR, |context| context.error.swap(NO_ERROR, Relaxed))
}

/// glUseProgram.
#[unsafe(no_mangle)]
pub extern "C" fn glspvUseProgram(context: Option<&GlspvContext>, program: GLuint) {
    call(context, |context| context.use_program(program));
}

/// Whether `name` is a shader that was last given a binary, or a program last linked from one.
/// A driver that also compiles GLSL answers for all other objects itself.
#[unsafe(no_mangle)]
pub extern "C" fn glspvOwns(context: Option<&GlspvContext>, name: GLuint) -> GLboolean {
    is(context, name, Service::owns)
}

/// Forgets a shader's module or a program's link. Call it from glShaderSource and glProgramBinary.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDisown(context: Option<&GlspvContext>, name: GLuint) {
    change(context, name, Service::disown);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_under_the_lock_is_an_error_and_leaves_the_context_usable() {
        let context = glspvCreateContext(Some(&GlspvTarget(Default::default())));
        let context = context.as_deref();
        assert_eq!(change::<()>(context, 0, |_, _| panic!("a fault")), None);
        assert_eq!(glspvGetError(context), OUT_OF_MEMORY);
        assert_eq!(crate::glspvCreateProgram(context), 1);
        assert_eq!(glspvGetError(context), NO_ERROR);
    }
}
