//! Comparing blocks, member by member.

use super::ChangeKind::{Added, ChangedType, Moved, Resized, Vanished};
use super::Impact::{Addition, Breaking, Harmless};
use super::pairing::{Pair, named, pair};
use super::unused::Key;
use super::{Changes, label, numbers, unless_zero};
use crate::host::{Block, Member};
use glspv_linker::abridged;

fn place(block: &Block) -> String {
    numbers(&[("set", unless_zero(block.set)), ("binding", block.binding)])
}

pub fn subject(block: &Block) -> String {
    format!(
        "{} {}",
        block.kind.noun(),
        label(block.given_name(), || format!("at {}", place(block)))
    )
}

/// The struct or block whose members are being compared.
#[derive(Clone, Copy)]
struct Parent<'a> {
    block: &'a str,
    /// Its path with a dot after it; empty for the block.
    path: &'a str,
    /// Bytes from the start of the old and of the new block.
    offsets: [u64; 2],
}

impl Changes {
    pub fn blocks(&mut self, old: &[Block], new: &[Block]) {
        let pairs = pair(
            [old, new],
            |block| named(block.given_name()),
            |block| (block.kind, block.set, block.binding),
        );
        for pair in pairs {
            match pair {
                Pair::Vanished(block) => self.missing(&subject(block), Key::of_block(block)),
                Pair::Added(block) => {
                    self.push(&subject(block), Added, format!("at {}", place(block)), Addition)
                }
                Pair::Both(both) => self.block(both),
            }
        }
    }

    fn block(&mut self, both @ [old, new]: [&Block; 2]) {
        let subject = subject(old);
        self.compare_names(&subject, both.map(|block| &*block.name));
        let instances = both.map(|block| &*block.instance_name);
        self.compare_names(&format!("the instance of {subject}"), instances);
        let ty = |block: &Block| block.kind.noun().to_owned() + &"[]".repeat(block.arrays.len());
        if !self.compare(&subject, ChangedType, both.map(ty), Breaking) {
            self.compare_lengths(&subject, both.map(|block| &*block.arrays));
        }
        self.compare(&subject, Moved, both.map(place), Breaking);
        self.layout(both);
        let impact = if new.size_with(0) > old.size_with(0) { Addition } else { Harmless };
        self.compare(
            &subject,
            Resized,
            both.map(|it| format!("{} bytes", it.size_with(0))),
            impact,
        );
    }

    /// Compares the members alone.
    pub fn layout(&mut self, both: [&Block; 2]) {
        let parent = Parent { block: &subject(both[0]), path: "", offsets: [0; 2] };
        self.members(both.map(|block| &*block.members), parent);
    }

    fn members(&mut self, lists: [&[Member]; 2], parent: Parent<'_>) {
        let path = |member: &Member| {
            let name = named(&member.name).map(|name| abridged(name).into_owned());
            format!("{}{}", parent.path, name.unwrap_or_else(|| format!("(at {})", member.offset)))
        };
        let subject = |member: &Member| format!("member `{}` of {}", path(member), parent.block);
        for pair in pair(lists, |member| named(&member.name), |member| member.offset) {
            match pair {
                Pair::Vanished(member) => {
                    self.push(&subject(member), Vanished, String::new(), Breaking)
                }
                Pair::Added(member) => {
                    let offset = parent.offsets[1] + u64::from(member.offset);
                    let detail = format!("as {} at offset {offset}", member.glsl());
                    self.push(&subject(member), Added, detail, Addition);
                }
                Pair::Both(both @ [old, _]) => {
                    let offsets = [0, 1].map(|at| parent.offsets[at] + u64::from(both[at].offset));
                    if self.member(&subject(old), both, offsets) && old.shape.is_none() {
                        let path = format!("{}{}.", path(old), "[]".repeat(old.arrays.len()));
                        let inner = Parent { path: &abridged(&path), offsets, ..parent };
                        self.members(both.map(|member| &*member.members), inner);
                    }
                }
            }
        }
    }

    /// Compares all but their own members, and says whether they are of one kind of type.
    fn member(
        &mut self,
        subject: &str,
        both @ [old, new]: [&Member; 2],
        offsets: [u64; 2],
    ) -> bool {
        if !(self.takes_missing_names && new.name.is_empty()) {
            self.compare_names(subject, both.map(|member| &*member.name));
        }
        // A struct that moves takes its members along, which need no line each.
        if old.offset != new.offset {
            self.compare(subject, Moved, offsets.map(|at| format!("offset {at}")), Breaking);
        }
        if (old.shape, old.arrays.len()) != (new.shape, new.arrays.len()) {
            self.push(
                subject,
                ChangedType,
                format!("from {} to {}", old.glsl(), new.glsl()),
                Breaking,
            );
            return false;
        }
        self.compare_lengths(subject, both.map(|member| &*member.arrays));
        // The stride of a single element places nothing.
        for (old, new) in old.arrays.iter().zip(&new.arrays).filter(|(old, _)| old.length != 1) {
            let strides = [old, new].map(|array| format!("array stride {}", array.stride));
            self.compare(subject, Moved, strides, Breaking);
        }
        let matrix = |member: &Member| {
            let vectors = if member.is_row_major { "rows" } else { "columns" };
            format!("{vectors} {} bytes apart", member.matrix_stride)
        };
        self.compare(subject, Moved, both.map(matrix), Breaking);
        true
    }
}
