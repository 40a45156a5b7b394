//! Contexts: a share group's objects, with an error flag, a current program and pipelines of their own.

use crate::boundary::{NO_ERROR, OUT_OF_MEMORY, Output, destroy, guard};
use crate::{GLboolean, GLenum, GLint, GLuint, GlspvTarget};
use glspv::service::{
    ContextState, ErrorMessage, GlError, GlResult, Handle, ProgramObject, Service,
};
use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

const SPIR_V_EXTENSIONS: GLenum = 0x9553;

/// Takes a GL error, a line that says why, and the pointer that came with the callback.
pub type GlspvErrorCallback =
    Option<unsafe extern "C" fn(error: GLenum, message: *const c_char, user: *mut c_void)>;

/// What glspv keeps for one GL context.
pub struct GlspvContext {
    pub(crate) service: Arc<RwLock<Service>>,
    error: AtomicU32,
    callback: Mutex<(GlspvErrorCallback, AtomicPtr<c_void>)>,
    /// Locked after the service.
    state: Mutex<ContextState>,
    /// The name of the state's active program, which spares glUniform* one lock.
    active_program: AtomicU32,
}

impl GlspvContext {
    fn of(service: Arc<RwLock<Service>>) -> Box<GlspvContext> {
        let (callback, state, active_program) = Default::default();
        Box::new(GlspvContext { service, error: NO_ERROR.into(), callback, state, active_program })
    }

    pub(crate) fn read(&self) -> RwLockReadGuard<'_, Service> {
        self.service.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn write(&self) -> RwLockWriteGuard<'_, Service> {
        self.service.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn state(&self) -> MutexGuard<'_, ContextState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn active_program(&self, service: &Service) -> Option<Handle> {
        optional_program(service, self.active_program.load(Relaxed))
    }

    /// Sets the error flag, unless an earlier error is still unread, and tells the callback.
    #[cold]
    fn report(&self, error: GLenum, message: &str) {
        let _ = self.error.compare_exchange(NO_ERROR, error, Relaxed, Relaxed);
        let held = self.callback.lock().unwrap_or_else(PoisonError::into_inner);
        let (Some(callback), user) = (held.0, held.1.load(Relaxed)) else { return };
        drop(held);
        let mut text = [0; ErrorMessage::MOST_BYTES + 1];
        text[..message.len()].copy_from_slice(message.as_bytes());
        // SAFETY: the text is terminated, and whoever set the callback vouches for it.
        unsafe { callback(error, text.as_ptr().cast(), user) };
    }
}

/// A program's name in a call for which 0 means none.
pub(crate) fn optional_program(service: &Service, name: GLuint) -> Option<Handle> {
    (name != 0).then(|| service.handle(name))
}

/// Runs an entry point, and reports its failure once `body` has let go of every lock.
pub(crate) fn call<T>(
    context: Option<&GlspvContext>,
    body: impl FnOnce(&GlspvContext) -> GlResult<T>,
) -> Option<T> {
    let context = context?;
    match guard(|| Some(body(context))) {
        Some(Ok(value)) => return Some(value),
        Some(Err(error)) => context.report(error as GLenum, &error.message()),
        None => context.report(OUT_OF_MEMORY, "a fault inside glspv"),
    }
    None
}

/// Runs an entry point that can change which programs the context holds.
pub(crate) fn change_state<T>(
    context: Option<&GlspvContext>,
    body: impl FnOnce(&mut ContextState, &mut Service) -> GlResult<T>,
) -> Option<T> {
    call(context, |context| {
        let (mut service, mut state) = (context.write(), context.state());
        let outcome = body(&mut state, &mut service);
        context
            .active_program
            .store(service.name(state.active_program().unwrap_or_default()), Relaxed);
        outcome
    })
}

/// Runs any other entry point that needs the context's own state.
pub(crate) fn with_state<T>(
    context: Option<&GlspvContext>,
    body: impl FnOnce(&mut ContextState, &Service) -> GlResult<T>,
) -> Option<T> {
    call(context, |context| {
        let service = context.read();
        body(&mut context.state(), &service)
    })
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

/// Releases the context's current program and its pipelines. The group's objects go with its last context.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyContext(context: Option<Box<GlspvContext>>) {
    change_state(context.as_deref(), |state, service| std::mem::take(state).release(service));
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

/// Sets whether the group's later links optimize their code, which glspvGetCode then gives. They do
/// not at first. No answer changes, so the code may no longer use a resource that is listed as active.
#[unsafe(no_mangle)]
pub extern "C" fn glspvOptimizeCode(context: Option<&GlspvContext>, enabled: GLboolean) {
    call(context, |context| {
        context.write().optimize_code(enabled != 0);
        Ok(())
    });
}

/// Has `callback` told of each GL error of this context, for debug output; null for none. It runs on
/// the thread of the call that fails, before that returns and with no lock held. The message lasts
/// until the callback returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvSetErrorCallback(
    context: Option<&GlspvContext>,
    callback: GlspvErrorCallback,
    user: *mut c_void,
) {
    if let Some(context) = context {
        *context.callback.lock().unwrap_or_else(PoisonError::into_inner) = (callback, user.into());
    }
}

/// glGetError.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetError(context: Option<&GlspvContext>) -> GLenum {
    context.map_or(NO_ERROR, |context| context.error.swap(NO_ERROR, Relaxed))
}

/// glUseProgram.
#[unsafe(no_mangle)]
pub extern "C" fn glspvUseProgram(context: Option<&GlspvContext>, program: GLuint) {
    change_state(context, |state, service| {
        let program = optional_program(service, program);
        state.use_program(service, program)
    });
}

/// glGetIntegerv, for GL_CURRENT_PROGRAM, GL_PROGRAM_PIPELINE_BINDING, GL_NUM_SPIR_V_EXTENSIONS,
/// GL_NUM_PROGRAM_BINARY_FORMATS and GL_PROGRAM_BINARY_FORMATS. Each has one value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetIntegerv(
    context: Option<&GlspvContext>,
    pname: GLenum,
    data: *mut GLint,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::unbounded(data) };
    with_state(context, |state, service| out.write([state.integer(service, pname)?]));
}

/// glGetStringi, for GL_SPIR_V_EXTENSIONS: those of the target. The string lasts as long as the group.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetStringi(
    context: Option<&GlspvContext>,
    name: GLenum,
    index: GLuint,
) -> *const c_char {
    let found = call(context, |context| {
        GlError::InvalidEnum
            .require(name == SPIR_V_EXTENSIONS, "the list is not GL_SPIR_V_EXTENSIONS")?;
        Ok(context.read().spirv_extension(index)?.as_ptr())
    });
    found.unwrap_or(std::ptr::null())
}

/// Whether `name` is a shader that was last given a binary, or a program last linked from one.
/// A driver that also compiles GLSL answers for all other objects itself.
#[unsafe(no_mangle)]
pub extern "C" fn glspvOwns(context: Option<&GlspvContext>, name: GLuint) -> GLboolean {
    is(context, name, Service::owns)
}

/// Forgets a shader's module or a program's link. Call it from glShaderSource, and from
/// glProgramBinary with a format of the driver's own.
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
