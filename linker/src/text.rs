//! Showing text that came from a module.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// Displays text with every character that could steer a terminal written as an escape.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl Printable<'_> {
    /// Whether `character` is a control, a line separator or a change of writing direction.
    pub fn escapes(character: char) -> bool {
        character.is_control()
            || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}')
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    }
}

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.contains(Self::escapes) {
            return f.pad(self.0);
        }
        self.0.chars().try_for_each(|character| match Self::escapes(character) {
            true => write!(f, "{}", character.escape_default()),
            false => f.write_char(character),
        })
    }
}

/// `name`, cut short if it is longer than any that a person writes. One name can stand in any number
/// of messages, or rows of a report.
pub fn abridged(name: &str) -> Cow<'_, str> {
    const LONGEST: usize = 256;
    match name.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &name[..end]).into(),
        None => name.into(),
    }
}
