//! GL's error codes.

/// Why GL refuses a call. Its discriminant is what `glGetError` returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GlError {
    #[error("GL_INVALID_ENUM")]
    InvalidEnum = 0x0500,
    #[error("GL_INVALID_VALUE")]
    InvalidValue = 0x0501,
    #[error("GL_INVALID_OPERATION")]
    InvalidOperation = 0x0502,
}

pub type GlResult<T = ()> = Result<T, GlError>;

impl GlError {
    /// This error, unless `condition` holds.
    #[inline]
    pub fn unless(self, condition: bool) -> GlResult {
        if condition { Ok(()) } else { Err(self) }
    }
}
