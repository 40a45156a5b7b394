//! Why the memory witness cannot read a block.

use crate::error::DriverError;

/// The most bytes of buffer that one block, or array of blocks, is given.
pub(super) const MOST_BYTES: u64 = 1 << 27;

#[derive(Debug, thiserror::Error)]
pub(super) enum Obstacle {
    /// Unlike the others, this speaks against glspv.
    #[error("the stage's module does not declare it where glspv says")]
    Undeclared,
    #[error("its declarations cannot be read: {0}")]
    Declarations(String),
    #[error("{0}")]
    Driver(#[from] DriverError),
    #[error("it needs over {} MiB of buffer", MOST_BYTES >> 20)]
    TooLarge,
}

pub(super) fn unreadable(reason: impl ToString) -> Obstacle {
    Obstacle::Declarations(reason.to_string())
}
