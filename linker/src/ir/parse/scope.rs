//! What the labels of the text stand for.

use super::lexer::Token;
use crate::diagnostic::Fault;
use hashbrown::HashMap;

/// Labels of one kind, each of which is defined before it is used.
pub(super) struct Scope<'a, T>(HashMap<&'a str, T>);

impl<T> Default for Scope<'_, T> {
    fn default() -> Self {
        Scope(HashMap::new())
    }
}

impl<'a, T: Copy> Scope<'a, T> {
    pub fn define(&mut self, label: Token<'a>, meaning: T) -> Result<(), Fault> {
        self.0.insert(label.text, meaning).map_or(Ok(()), |_| Err(label.error("is defined twice")))
    }

    pub fn get(&self, label: Token<'_>) -> Result<T, Fault> {
        self.0.get(label.text).copied().ok_or_else(|| label.error("is not defined above"))
    }
}

/// Labels that may be used before they are defined: values and blocks.
pub(super) struct ForwardScope<'a, T> {
    /// What each stands for, and where it was first used.
    mentioned: HashMap<&'a str, (T, Token<'a>)>,
    defined: Scope<'a, ()>,
}

impl<T> Default for ForwardScope<'_, T> {
    fn default() -> Self {
        ForwardScope { mentioned: HashMap::new(), defined: Scope::default() }
    }
}

impl<'a, T: Copy> ForwardScope<'a, T> {
    /// What `label` stands for. The first time, `reserve` makes a place for that.
    pub fn mention(&mut self, label: Token<'a>, reserve: impl FnOnce() -> T) -> T {
        self.mentioned.entry(label.text).or_insert_with(|| (reserve(), label)).0
    }

    pub fn define(&mut self, label: Token<'a>) -> Result<(), Fault> {
        self.defined.define(label, ())
    }

    /// Refuses the first label that has been used and not defined.
    pub fn finish(&self) -> Result<(), Fault> {
        let labels = self.mentioned.values().map(|&(_, label)| label);
        let undefined = labels.filter(|label| !self.defined.0.contains_key(label.text));
        let first = undefined.min_by_key(|label| label.offset);
        first.map_or(Ok(()), |label| Err(label.error("is not defined in this function")))
    }
}
