//! Holding several programs to one layout for each block that they share.

use super::{Change, Changes, blocks, label};
use crate::host::{Block, BlockKind, Member, Reflection};
use crate::{Code, Diagnostics};
use std::collections::HashMap;

/// How many names at one binding a block without a name is held against.
const SEARCHED: usize = 16;

const RULE: &str = "programs that share a block give it one layout, of which each may use a prefix";

/// Checks that one buffer can serve all of the named `programs` that use a block of one kind and
/// name, or without a name, of one binding. Gives the errors of each program, in order.
///
/// Each declaration is held against the longest. It may leave out members of that, and may end
/// within its last array. One without a name must also agree with a named one at its binding.
pub fn check_shared_blocks<'a>(programs: &[(&str, &'a Reflection)]) -> Vec<Diagnostics> {
    fn used(reflection: &Reflection) -> impl Iterator<Item = &Block> {
        reflection.blocks.iter().filter(|block| !block.referenced_by.is_empty())
    }
    fn key(block: &Block) -> (BlockKind, &str, Option<(u32, Option<u32>)>) {
        (
            block.kind,
            block.given_name(),
            block.name.is_empty().then_some((block.set, block.binding)),
        )
    }
    let (mut longest, mut names_at) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
    for &(name, reflection) in programs {
        for block in used(reflection) {
            let names = names_at.entry((block.kind, block.set, block.binding)).or_default();
            if !block.name.is_empty() && !names.contains(&key(block)) && names.len() <= SEARCHED {
                names.push(key(block));
            }
            let reach = (block.runtime_array().is_some(), block.size, count(&block.members));
            let kept = longest.entry(key(block)).or_insert((reach, name, block));
            if reach > kept.0 {
                *kept = (reach, name, block);
            }
        }
    }
    let check = |&(_, reflection): &(&str, &'a Reflection)| {
        let mut errors = Diagnostics::default();
        for block in used(reflection) {
            let (_, other, model) = longest[&key(block)];
            let of_named = || {
                let names = &names_at[&(block.kind, block.set, block.binding)];
                let clashes = names.iter().map(|key| {
                    let (_, other, model) = longest[key];
                    first_break(model, block).and(first_break(block, model)).zip(Some(other))
                });
                let is_searched = block.name.is_empty() && names.len() <= SEARCHED;
                is_searched.then(|| clashes.collect::<Option<Vec<_>>>())??.pop()
            };
            if let Some((change, other)) =
                first_break(block, model).zip(Some(other)).or_else(of_named)
            {
                let (block, other) = (blocks::subject(block), label(other, String::new));
                let message = format!("{block} has another layout in {other}: there, {change}");
                errors.push(Code::BlockMismatch.error(message).rule(RULE));
            }
        }
        errors
    };
    programs.iter().map(check).collect()
}

/// What keeps `block` from being a part of `model`.
fn first_break(block: &Block, model: &Block) -> Option<Change> {
    let mut changes = Changes { takes_missing_names: true, ..Changes::default() };
    changes.layout([block, model]);
    changes.first_break().cloned()
}

fn count(members: &[Member]) -> usize {
    members.iter().map(|member| 1 + count(&member.members)).sum()
}
