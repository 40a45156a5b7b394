//! Names, packed into one buffer.

use super::Span;

/// A name in a [`Names`] buffer. The default is the empty name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(pub(crate) Span);

/// Nearly every name has at most this many bytes. A copy of a fixed size takes no loop and no call.
pub const SHORT_NAME: usize = 32;

impl Name {
    /// Whether it is the empty name, which stands for no name.
    pub fn is_empty(self) -> bool {
        self.0.len == 0
    }
}

/// The text of many names. Index it with a [`Name`] of the same stage's IR.
#[derive(Clone, Debug, Default)]
pub struct Names(pub(crate) String);

impl Names {
    /// Appends the text of one of `source`'s names.
    #[inline]
    pub(super) fn extend(&mut self, source: &Names, Name(name): Name) {
        let (start, end) = (name.start as usize, self.0.len() + name.len as usize);
        match source.0.get(start..start + SHORT_NAME) {
            Some(enough) if name.len as usize <= SHORT_NAME => {
                self.0.push_str(enough);
                self.0.truncate(end);
            }
            _ => self.extend_slowly(&source[Name(name)]),
        }
    }

    fn extend_slowly(&mut self, text: &str) {
        self.0.push_str(text);
    }

    /// Appends `text`, and gives the name that finds it in this buffer. Equal texts are not shared.
    #[inline]
    pub fn add(&mut self, text: &str) -> Name {
        let start = self.0.len();
        self.0.push_str(text);
        Name(Span::between(start, self.0.len()))
    }
}

impl std::ops::Index<Name> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        &self.0[name.0.range()]
    }
}
