//! Comparing all that lies outside blocks.

use super::ChangeKind::{Added, ChangedDefault, ChangedType, Moved, Resized, Vanished};
use super::Impact::{Addition, Breaking, Harmless};
use super::pairing::{Pair, named, pair};
use super::unused::Key;
use super::{Changes, label, numbers, unless_zero};
use crate::host::reflection::brackets;
use crate::host::{Constant, Dimension, Variable};

fn place(variable: &Variable) -> String {
    numbers(&[
        ("location", variable.lasting_location()),
        ("component", unless_zero(variable.component)),
        ("index", unless_zero(variable.index)),
        ("set", unless_zero(variable.set)),
        ("binding", variable.binding),
        ("input attachment", variable.input_attachment_index),
        ("offset", variable.offset),
        ("stride", variable.stride),
    ])
}

fn type_of(variable: &Variable) -> String {
    let format = variable.format.as_ref().map(|format| format!(" ({format})"));
    format!("{}{}{}", variable.ty, brackets(&variable.arrays), format.unwrap_or_default())
}

impl Changes {
    pub fn variables(&mut self, old: &[Variable], new: &[Variable]) {
        let subject = |it: &Variable| {
            format!("{} {}", it.kind.noun(), label(&it.name, || format!("at {}", place(it))))
        };
        let pairs = pair(
            [old, new],
            |it| Some((it.kind.noun(), named(&it.name)?)),
            |it| (it.kind, place(it)),
        );
        for pair in pairs {
            match pair {
                Pair::Vanished(old) => self.missing(&subject(old), Key::of_variable(old)),
                Pair::Added(new) => {
                    let detail = format!("as {} at {}", type_of(new), place(new));
                    self.push(&subject(new), Added, detail, Addition);
                }
                Pair::Both(both @ [old, new]) => {
                    let subject = subject(old);
                    self.compare_names(&subject, both.map(|it| &*it.name));
                    // A link gives no location to a uniform that is not used.
                    let is_placed = |it: &Variable| it.location.or(it.binding).is_some();
                    let impact = if is_placed(old) { Breaking } else { Addition };
                    self.compare(&subject, Moved, both.map(place), impact);
                    if (&old.ty, &old.format, old.arrays.len())
                        == (&new.ty, &new.format, new.arrays.len())
                    {
                        self.compare_lengths(&subject, both.map(|it| &*it.arrays));
                    } else {
                        self.compare(&subject, ChangedType, both.map(type_of), Breaking);
                    }
                }
            }
        }
    }

    pub fn constants(&mut self, old: &[Constant], new: &[Constant]) {
        let subject = |it: &Constant| {
            format!("specialization constant {}", label(&it.name, || it.id.to_string()))
        };
        // Stages that were given different values have an entry each, for what is one constant.
        let [old, new] = [old, new].map(|constants| {
            let mut constants: Vec<_> = constants.iter().collect();
            constants.dedup_by_key(|it| (it.id, &it.name, &it.ty));
            constants
        });
        for pair in pair([&old, &new], |it| named(&it.name), |it| it.id) {
            match pair {
                Pair::Vanished(old) => self.push(&subject(old), Vanished, String::new(), Breaking),
                Pair::Added(new) => {
                    self.push(&subject(new), Added, format!("with id {}", new.id), Harmless)
                }
                Pair::Both(both) => {
                    let subject = subject(both[0]);
                    self.compare_names(&subject, both.map(|it| &*it.name));
                    self.compare(&subject, Moved, both.map(|it| format!("id {}", it.id)), Breaking);
                    if !self.compare(&subject, ChangedType, both.map(|it| it.ty.clone()), Breaking)
                    {
                        let defaults = both.map(|it| it.default.clone());
                        self.compare(&subject, ChangedDefault, defaults, Harmless);
                    }
                }
            }
        }
    }

    /// The application divides its work by this size when it dispatches.
    pub fn work_groups(&mut self, old: &[Dimension], new: &[Dimension]) {
        let size = |axes: &[Dimension]| match axes {
            [x, y, z] => format!("{} x {} x {}", x.length, y.length, z.length),
            _ => "none".to_owned(),
        };
        self.compare("the work group", Resized, [old, new].map(size), Breaking);
    }
}
