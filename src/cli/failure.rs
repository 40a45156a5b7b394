//! How a command ends.

use glspv::{Diagnostics, Printable};
use glspv_harness::NoContext;
use std::fmt;
use std::path::Path;

pub const EXIT_STATUS: &str = "Exit status: 0 for success; 1 when a module or program is rejected \
    or a check disagrees; 2 for a wrong call, a file that cannot be read, or no GL context.";

/// The exit status. A greater one is worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    Rejected = 1,
    Trouble = 2,
}

#[derive(Debug)]
pub enum Failure {
    /// A module or the program is refused.
    Rejected(Diagnostics),
    /// The work could not be done: a wrong call, a file that cannot be used, or no GL context.
    Trouble(String),
}

impl Failure {
    pub fn of_file(path: &Path, cause: impl fmt::Display) -> Failure {
        Failure::Trouble(format!("{}: {cause}", path.display()))
    }

    /// Says which line of a manifest asked for the work that could not be done.
    pub fn at_line(self, path: &Path, line: usize) -> Failure {
        match self {
            Failure::Trouble(cause) => {
                Failure::Trouble(format!("{}:{line}: {cause}", path.display()))
            }
            rejected => rejected,
        }
    }

    pub fn status(&self) -> Status {
        match self {
            Failure::Rejected(_) => Status::Rejected,
            Failure::Trouble(_) => Status::Trouble,
        }
    }
}

impl From<Diagnostics> for Failure {
    fn from(errors: Diagnostics) -> Failure {
        Failure::Rejected(errors)
    }
}

impl From<NoContext> for Failure {
    fn from(error: NoContext) -> Failure {
        Failure::Trouble(error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Rejected(errors) => errors.fmt(f),
            Failure::Trouble(cause) => writeln!(f, "error: {}", Printable(cause)),
        }
    }
}

/// Says in each message which file it is about.
pub fn in_file(path: &Path, errors: impl Into<Diagnostics>) -> Diagnostics {
    errors.into().map(|error| name_file(path, error))
}

pub fn name_file(path: &Path, error: &mut glspv::Diagnostic) {
    error.message = format!("{}: {}", path.display(), error.message);
}
