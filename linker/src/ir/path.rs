//! The names that GL gives to the parts of a variable (OpenGL 4.6, 7.3.1.1).

use super::{Name, Names, Span};
use std::cell::Cell;

/// The way from a variable down to one of its parts, which GL turns into a name.
#[derive(Clone, Debug)]
pub struct Path<'a> {
    parent: Option<&'a Path<'a>>,
    step: Step,
    /// Whether every part of it has a name.
    is_named: bool,
    /// Its text in the output buffer, once that has been written. A longer path then copies this
    /// prefix in one go, at any depth.
    spelled: Cell<Name>,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    /// A block without an instance name: its members' names stand alone.
    Anonymous,
    Field(Name),
    Index(u32),
}

impl<'a> Path<'a> {
    #[inline]
    fn new(parent: Option<&'a Path<'a>>, step: Step, is_named: bool) -> Path<'a> {
        Path { parent, step, is_named, spelled: Cell::default() }
    }

    /// The path of a block without an instance name.
    #[inline]
    pub fn anonymous() -> Path<'a> {
        Path::new(None, Step::Anonymous, false)
    }

    /// The path of a whole variable or block called `name`.
    #[inline]
    pub fn root(name: Name) -> Path<'a> {
        Path::new(None, Step::Field(name), !name.is_empty())
    }

    /// This path with `.name` after it.
    #[inline]
    pub fn field(&'a self, name: Name) -> Path<'a> {
        match self.step {
            Step::Anonymous => Path::root(name),
            _ => Path::new(Some(self), Step::Field(name), self.is_named & !name.is_empty()),
        }
    }

    /// This path with `[index]` after it.
    #[inline]
    pub fn index(&'a self, index: u32) -> Path<'a> {
        Path::new(Some(self), Step::Index(index), self.is_named)
    }

    /// Whether every part of it has a name.
    #[inline]
    pub fn is_named(&self) -> bool {
        self.is_named
    }

    /// The path's text, or `None` if any part of it has no name.
    pub fn text(&self, source: &Names) -> Option<String> {
        let mut text = Names::default();
        self.is_named.then(|| self.spell_anew(source, &mut text)).map(|()| text.0)
    }

    fn spell_anew(&self, source: &Names, out: &mut Names) {
        self.parent.inspect(|parent| parent.spell_anew(source, out));
        self.spell_step(source, out);
    }

    /// Appends the text of a named path to `out`, which must be one buffer for all paths from a
    /// root.
    pub(crate) fn spell(&self, source: &Names, out: &mut Names) -> Name {
        let start = out.0.len();
        if let Some(parent) = self.parent {
            match parent.spelled.get() {
                Name(Span { len: 0, .. }) => parent.spelled.set(parent.spell(source, out)),
                Name(span) => out.0.extend_from_within(span.range()),
            }
        }
        self.spell_step(source, out);
        Name(Span::between(start, out.0.len()))
    }

    #[inline]
    fn spell_step(&self, source: &Names, out: &mut Names) {
        match self.step {
            Step::Anonymous => {}
            Step::Field(name) => {
                if self.parent.is_some() {
                    out.0.push('.');
                }
                out.extend(source, name);
            }
            Step::Index(0) => out.0.push_str("[0]"),
            Step::Index(index) => spell_index(index, &mut out.0),
        }
    }
}

fn spell_index(index: u32, out: &mut String) {
    out.push('[');
    out.push_str(itoa::Buffer::new().format(index));
    out.push(']');
}
