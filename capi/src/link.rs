//! Linking, at once or in steps, and what it makes.

use crate::boundary::{destroy, guard, string};
use crate::context::{call, change, query};
use crate::{GLboolean, GLenum, GLuint, GlspvContext};
use glspv::Stage;
use glspv::service::{GlError, GlResult, Handle, Link, Linked, Service};
use std::ffi::c_char;
use std::sync::{Arc, RwLock, Weak};

/// A link that has taken its inputs, and can run on any thread.
pub struct GlspvLink {
    link: Link,
    group: Weak<RwLock<Service>>,
}

/// What a successful link makes. Its code and resources never change, and its uniform values and
/// block bindings are the present ones. It outlives its program object and context.
pub struct GlspvLinked {
    pub(crate) linked: Arc<Linked>,
    pub(crate) emitted: crate::code::Emitted,
}

impl GlspvLinked {
    pub(crate) fn of(linked: &Arc<Linked>) -> Box<GlspvLinked> {
        Box::new(GlspvLinked { linked: linked.clone(), emitted: Default::default() })
    }
}

/// Function bodies are checked too. The info log of a link that succeeds holds its warnings.
/// No lock is held while it links, so other threads can link and query meanwhile.
#[unsafe(no_mangle)]
pub extern "C" fn glspvLinkProgram(context: Option<&GlspvContext>, program: GLuint) {
    if let Some(link) = glspvBeginLink(context, program) {
        glspvFinishLink(context, Some(link));
    }
}

/// The first step of glspvLinkProgram: takes the inputs. Null after a GL error. The program's
/// GL_COMPLETION_STATUS_ARB is false until the link is finished or destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn glspvBeginLink(
    context: Option<&GlspvContext>,
    program: GLuint,
) -> Option<Box<GlspvLink>> {
    begin(context, program, Service::begin_link)
}

pub(crate) fn begin(
    context: Option<&GlspvContext>,
    program: GLuint,
    start: impl FnOnce(&mut Service, Handle) -> GlResult<Link>,
) -> Option<Box<GlspvLink>> {
    let group = Arc::downgrade(&context?.service);
    change(context, program, start).map(|link| Box::new(GlspvLink { link, group }))
}

/// Whether any of the link's shaders is owned by glspv. If none is, the link is the driver's.
#[unsafe(no_mangle)]
pub extern "C" fn glspvOwnsLink(link: Option<&GlspvLink>) -> GLboolean {
    link.is_some_and(|link| link.link.is_owned()).into()
}

/// Links, unless that is done already, and gives what was made; null if the link fails.
#[unsafe(no_mangle)]
pub extern "C" fn glspvRunLink(link: Option<&mut GlspvLink>) -> Option<Box<GlspvLinked>> {
    guard(|| link?.link.run().ok().map(GlspvLinked::of))
}

/// Makes the link fail with `infoLog`, for a driver whose back end refuses the code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvRejectLink(link: Option<&mut GlspvLink>, infoLog: *const c_char) {
    // SAFETY: the crate's contract.
    let log = unsafe { string(infoLog) };
    guard(|| link.map(|link| link.link.reject(log.unwrap_or_default())));
}

/// The last step: runs the link if need be, installs its outcome, and destroys it. A link of
/// another share group is GL_INVALID_OPERATION. One that a later link has overtaken has no effect.
#[unsafe(no_mangle)]
pub extern "C" fn glspvFinishLink(context: Option<&GlspvContext>, link: Option<Box<GlspvLink>>) {
    call(context, |context| {
        let GlspvLink { mut link, group } =
            *link.ok_or_else(|| GlError::InvalidValue.because("the link is null"))?;
        let is_ours = group.as_ptr() == Arc::as_ptr(&context.service);
        GlError::InvalidOperation.require(is_ours, "the link is of another share group")?;
        // Before the lock is taken. The link keeps its outcome.
        let _ = link.run();
        context.write().finish_link(link);
        Ok(())
    });
}

/// Cancels a link that has not been finished.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyLink(link: Option<Box<GlspvLink>>) {
    destroy(link);
}

/// What the program's last link made. Null, with GL_INVALID_OPERATION, if it is not linked.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetLinked(
    context: Option<&GlspvContext>,
    program: GLuint,
) -> Option<Box<GlspvLinked>> {
    query(context, program, |program| program.require_linked().map(GlspvLinked::of))
}

/// Frees it. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyLinked(linked: Option<Box<GlspvLinked>>) {
    destroy(linked);
}

/// A number that is the same for two GlspvLinked exactly if one link made both, for as long as either
/// lives. A driver can find its compiled code by it. It is 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetLinkId(linked: Option<&GlspvLinked>) -> usize {
    linked.map_or(0, |linked| Arc::as_ptr(&linked.linked).addr())
}

/// Whether the program has a stage of that type.
#[unsafe(no_mangle)]
pub extern "C" fn glspvHasStage(linked: Option<&GlspvLinked>, shaderType: GLenum) -> GLboolean {
    guard(|| linked?.linked.shader(Stage::from_gl_enum(shaderType)?)).is_some().into()
}
