//! Reading the RON files that people write: targets and manifests.

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

/// A mistake in a RON file. It displays as `line:column: cause`.
#[derive(Clone, PartialEq, Eq)]
pub struct RonError {
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

impl std::fmt::Display for RonError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, crate::Printable(&self.cause))
    }
}

impl std::fmt::Debug for RonError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for RonError {}

/// The dialect of every such file: an optional field is written without `Some`.
pub fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Parses the text of a file.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, RonError> {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(RonError { line: 1, column: 1, cause: "the file is empty".to_owned() });
    }
    options().from_str(text).map_err(|error| RonError {
        line: error.span.end.line,
        column: error.span.end.col,
        cause: error.code.to_string(),
    })
}
