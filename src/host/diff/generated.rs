//! Comparing the names that [`Reflection::structs`] gives, which depend on the whole program.

use super::ChangeKind::{Moved, Renamed, Vanished};
use super::Changes;
use super::Impact::Breaking;
use crate::host::Reflection;
use crate::host::structs::{Meaning, meanings};
use std::borrow::Cow;
use std::collections::HashSet;

impl Changes {
    /// Comes last, since most changes of these names follow from one that is noted already.
    pub fn generated_names(&mut self, old: &Reflection, new: &Reflection) {
        let new = match old.clone().without_names() == *old {
            true => Cow::Owned(new.clone().without_names()),
            false => Cow::Borrowed(new),
        };
        let Ok(old) = meanings(old) else { return };
        let new = match meanings(&new) {
            Ok(new) => new,
            Err(fault) => {
                let detail = format!("as {}", fault.message);
                return self.push("the generated code", Vanished, detail, Breaking);
            }
        };
        let mut renamed = HashSet::new();
        for (name, meaning) in &old {
            if let Some((old, new)) = meaning.ty.as_ref().zip(new.get(name).and_then(Meaning::ty))
                && old != new
                && renamed.insert((old, new))
            {
                let subject = format!("the generated struct `{old}`");
                self.push(&subject, Renamed, format!("to `{new}` in `{name}`"), Breaking);
            }
        }
        if self.first_break().is_some() {
            return;
        }
        for (name, old) in &old {
            let subject = format!("the generated `{name}`");
            match new.get(name) {
                None => self.push(&subject, Vanished, String::new(), Breaking),
                Some(new) if new.number != old.number || new.is_shorter_than(old) => {
                    self.push(&subject, Moved, "in part or whole".to_owned(), Breaking)
                }
                Some(_) => {}
            }
        }
    }
}
