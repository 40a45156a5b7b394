//! GL's error codes, and the log of a failed link.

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

impl GlError {
    /// This error, unless `condition` holds.
    #[inline]
    pub fn unless(self, condition: bool) -> GlResult {
        if condition { Ok(()) } else { Err(self) }
    }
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
