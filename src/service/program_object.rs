//! The state of a program object (OpenGL 4.6, 7.3).

use super::{GlError, GlResult, Handle, InfoLog, Linked};
use crate::{Program, ProgramInterface, Stage};
use std::sync::Arc;

/// A program object. [`Service::program`](super::Service::program) gives it.
#[derive(Debug, Default)]
pub struct ProgramObject {
    pub(super) shaders: Vec<Handle>,
    /// What the next link will use.
    pub(super) settings: Settings,
    pub(super) last_link: LastLink,
    /// What an earlier link made, if it was in use when the last one failed.
    superseded: Option<Arc<Linked>>,
    links_begun: u64,
    /// Each link that could still take effect holds a clone.
    in_flight: Option<Arc<()>>,
    pub(super) holders: usize,
    pub(super) is_deleted: bool,
}

/// What `glProgramParameteri` sets.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Settings {
    pub separable: bool,
    pub retrievable: bool,
}

/// All that the next link replaces.
#[derive(Debug, Default)]
pub(super) struct LastLink {
    /// Which of the program's links this is.
    pub serial: u64,
    pub is_owned: bool,
    pub linked: Option<Arc<Linked>>,
    pub is_retrievable: bool,
    pub log: String,
    pub is_validated: bool,
}

/// A program object that belongs to no service, and answers every query for `linked`: also while its
/// link is in flight, and after the real object has been linked again or deleted.
impl From<Arc<Linked>> for ProgramObject {
    fn from(linked: Arc<Linked>) -> ProgramObject {
        let last_link = LastLink { linked: Some(linked), is_owned: true, ..LastLink::default() };
        ProgramObject { last_link, ..ProgramObject::default() }
    }
}

impl ProgramObject {
    /// `glGetAttachedShaders`.
    pub fn attached_shaders(&self) -> &[Handle] {
        &self.shaders
    }

    /// `glGetProgramInfoLog`.
    pub fn info_log(&self) -> &str {
        &self.last_link.log
    }

    /// What the last link made, if it succeeded. A driver keeps a clone while it draws with it.
    #[inline]
    pub fn linked(&self) -> Option<&Arc<Linked>> {
        self.last_link.linked.as_ref()
    }

    /// Like [`ProgramObject::linked`], with the info log as the error.
    pub fn outcome(&self) -> Result<&Arc<Linked>, InfoLog> {
        self.linked().ok_or_else(|| InfoLog(self.info_log().into()))
    }

    /// Like [`ProgramObject::linked`], with `INVALID_OPERATION` as the error. `glProgramUniform*`,
    /// `glGetUniform*` and `glGetProgramBinary` are this, and then a call on the result.
    #[inline]
    pub fn require_linked(&self) -> GlResult<&Arc<Linked>> {
        self.linked().ok_or_else(|| {
            GlError::InvalidOperation.because("the program has not been linked successfully")
        })
    }

    /// What runs where the program is in use. A failed link leaves that as it was (OpenGL 4.6, 7.3).
    pub fn executable(&self) -> Option<&Arc<Linked>> {
        self.linked().or(self.superseded.as_ref())
    }

    /// The serial number of a new link, and what it holds until it is finished or dropped.
    pub(super) fn begin_link(&mut self) -> (u64, Arc<()>) {
        self.links_begun += 1;
        (self.links_begun, self.in_flight.get_or_insert_default().clone())
    }

    pub(super) fn is_linking(&self) -> bool {
        self.in_flight.as_ref().is_some_and(|token| Arc::strong_count(token) > 1)
    }

    pub(super) fn install(&mut self, link: LastLink) {
        if link.serial == self.links_begun {
            self.in_flight = None;
        }
        let earlier = std::mem::replace(&mut self.last_link, link).linked;
        self.superseded = earlier.or(self.superseded.take());
        self.drop_unused_executable();
    }

    pub(super) fn drop_unused_executable(&mut self) {
        if self.holders == 0 || self.last_link.linked.is_some() {
            self.superseded = None;
        }
    }

    /// Also outdates the links that are still running.
    pub(super) fn forget_link(&mut self) {
        self.links_begun += 1;
        self.install(LastLink { serial: self.links_begun, ..LastLink::default() });
        self.superseded = None;
    }

    #[inline]
    pub(super) fn program(&self) -> Option<&Program> {
        self.linked().map(|linked| linked.program())
    }

    pub(super) fn has_stage(&self, stage: Stage) -> bool {
        self.program().is_some_and(|program| program.stages().contains(stage))
    }

    pub(super) fn count(&self, interface: ProgramInterface) -> u32 {
        self.program().map_or(0, |program| program.count(interface))
    }

    pub(super) fn max_name_length(&self, interface: ProgramInterface) -> u32 {
        self.program().map_or(0, |program| program.max_name_length(interface))
    }

    /// What the last link made, if that has the resource.
    #[inline]
    pub(super) fn having(&self, interface: ProgramInterface, index: u32) -> GlResult<&Linked> {
        let linked = self.linked().filter(|linked| index < linked.program().count(interface));
        linked.map(Arc::as_ref).ok_or_else(|| no_resource(index))
    }
}

pub(super) fn no_resource(index: u32) -> GlError {
    GlError::InvalidValue
        .because(format_args!("the program has no active resource of that kind at index {index}"))
}
