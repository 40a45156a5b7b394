//! Names, packed into one buffer.

use super::Span;

/// A name in a [`Names`] buffer. The default is the empty name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(pub(crate) Span);

impl Name {
    pub fn is_empty(self) -> bool {
        self.0.len == 0
    }
}

/// The text of many names. Index it with a [`Name`].
#[derive(Clone, Debug, Default)]
pub struct Names(pub(crate) String);

impl Names {
    /// Makes room for `bytes` in all.
    pub fn reserve(&mut self, bytes: usize) {
        self.0.reserve_exact(bytes.saturating_sub(self.0.len()));
    }

    #[inline]
    pub fn add(&mut self, text: &str) -> Name {
        let start = self.0.len();
        self.0.push_str(text);
        Name(Span::between(start, self.0.len()))
    }
}

/// The name in these bytes of a buffer.
impl From<Span> for Name {
    #[inline]
    fn from(bytes: Span) -> Name {
        Name(bytes)
    }
}

impl From<String> for Names {
    fn from(text: String) -> Names {
        Names(text)
    }
}

impl std::ops::Index<Name> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        &self.0[name.0.range()]
    }
}
