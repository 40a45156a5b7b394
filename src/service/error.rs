//! GL's error codes with their messages, and the log of a failed link.

use crate::{Diagnostics, Printable};
use arrayvec::ArrayString;
use std::cell::Cell;
use std::fmt::{Display, Write};

/// Why GL refuses a call. Its discriminant is what `glGetError` returns.
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GlError {
    /// An enum is not one that the call takes.
    #[error("GL_INVALID_ENUM")]
    InvalidEnum = 0x0500,
    /// A number or a name is out of range.
    #[error("GL_INVALID_VALUE")]
    InvalidValue = 0x0501,
    /// The object is of the wrong kind, or in the wrong state.
    #[error("GL_INVALID_OPERATION")]
    InvalidOperation = 0x0502,
}

/// The result of a call that GL can refuse.
pub type GlResult<T = ()> = Result<T, GlError>;

impl std::fmt::Debug for GlError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

thread_local! {
    /// Kept beside the error, so that a `GlError` stays GL's plain number. Queries run on several
    /// threads at once, so the service cannot hold it.
    static LATEST: Cell<Option<ErrorMessage>> = const { Cell::new(None) };
}

impl GlError {
    /// This error, unless `condition` holds.
    #[inline]
    pub fn unless(self, condition: bool) -> GlResult {
        self.require(condition, "")
    }

    /// This error, with `complaint` as its [message](Self::message), unless `condition` holds.
    #[inline]
    pub fn require(self, condition: bool, complaint: impl Display) -> GlResult {
        if condition { Ok(()) } else { Err(self.because(complaint)) }
    }

    /// This error, with `reason` as its [message](Self::message).
    #[cold]
    pub fn because(self, reason: impl Display) -> GlError {
        let mut message = ErrorMessage { error: self, text: ArrayString::new() };
        // A reason that does not fit is cut short.
        let _ = write!(message, "{reason}");
        LATEST.set(Some(message));
        self
    }

    /// Why this thread's latest call was refused with this error: one line, for debug output.
    /// Ask before the thread's next call. It is empty if there was no such call.
    ///
    /// ```
    /// let mut service = glspv::service::Service::new(glspv::Target::desktop());
    /// let program = service.create_program();
    /// let error = service.delete_shader(program).unwrap_err();
    /// assert_eq!(&*error.message(), "object 1 is a program, not a shader");
    /// ```
    pub fn message(self) -> ErrorMessage {
        let latest = LATEST.get().filter(|message| message.error == self);
        latest.unwrap_or(ErrorMessage { error: self, text: ArrayString::new() })
    }
}

/// Why GL refuses a call, as text. [`GlError::message`] gives it, without allocating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ErrorMessage {
    error: GlError,
    text: ArrayString<{ ErrorMessage::MOST_BYTES }>,
}

impl ErrorMessage {
    /// The greatest length of a message. It is far below any driver's `MAX_DEBUG_MESSAGE_LENGTH`.
    pub const MOST_BYTES: usize = 255;
}

impl Write for ErrorMessage {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        text.chars().try_for_each(|character| self.text.write_char(character))
    }
}

impl std::ops::Deref for ErrorMessage {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Display for ErrorMessage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self)
    }
}

/// `INVALID_ENUM` for a `value` that is not `what` the call takes.
pub(super) fn unknown_enum(value: u32, what: &str) -> GlError {
    GlError::InvalidEnum.because(format_args!("{value:#06X} is not {what}"))
}

/// The one line of `errors` that goes with a GL error. The info log has them all.
pub(super) fn first_message(errors: &Diagnostics) -> Printable<'_> {
    Printable(errors.first().map_or("", |first| &first.message))
}

/// With the terminator, unless the log is empty.
pub(super) fn log_length(log: &str) -> u32 {
    log.len() as u32 + u32::from(!log.is_empty())
}

/// Why a link has failed. Both `{}` and `{:?}` print it as it is, so `?` in `main` does too.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InfoLog(pub(super) std::sync::Arc<str>);

impl std::ops::Deref for InfoLog {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Debug for InfoLog {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self)
    }
}
