//! Passing quickly over the instructions of a function that name no global variable.
//!
//! A link must learn which globals each function names, and most of a module is function bodies.
//! Decoding each instruction would branch on its opcode, which a processor cannot predict. The skim
//! instead reads the two words that could be pointers, and stops only where one is a global.

use crate::binary::{CORE, Form, GRAMMAR, Instructions, Pointers};
use std::sync::LazyLock;

/// What the skim needs of an opcode's [`Form`], in 4 bytes. The default makes it stop.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Row {
    /// The least word count, and how many consecutive word counts from it on can be skimmed.
    least: u8,
    counts: u8,
    /// The only words that can be pointers, unless pointers are variable. Word 0 stands for none.
    pointers: [u8; 2],
}

static ROWS: LazyLock<[Row; CORE]> =
    LazyLock::new(|| std::array::from_fn(|opcode| Row::of(GRAMMAR.form(opcode as u16))));

impl Row {
    fn of(form: &Form) -> Row {
        let most = u16::from(form.least).saturating_add(form.optional).min(u8::MAX.into()) as u8;
        let (pointers, most) = match form.pointers {
            Pointers::Nowhere => ([0, 0], most),
            Pointers::At(word) => ([word, 0], most),
            Pointers::Perhaps { at, words } => (at, words.min(most)),
            Pointers::Anywhere => return Row::default(),
        };
        let counts = most - form.least + 1;
        Row { least: form.least, counts, pointers }
    }
}

/// Skips instructions until one has to be decoded in full.
///
/// Where an instruction uses a `watched` id, it calls `named` with the id and the offset; the
/// result says whether the id stays watched. The last entry of `watched` stands for all higher ids.
#[inline]
pub(super) fn skim(
    instructions: &mut Instructions<'_>,
    watched: &mut [bool],
    mut named: impl FnMut(u32, u32) -> bool,
) {
    let Some(last) = watched.len().checked_sub(1) else { return };
    let (rows, mut rest) = (&*ROWS, instructions.rest());
    while let Some(&first) = rest.first()
        && let Some(row) = rows.get(usize::from(first as u16))
        && (first >> 16).wrapping_sub(row.least.into()) < row.counts.into()
        && let Some(after) = rest.get(first as usize >> 16..)
        // These may lie in the next instruction, which at worst causes a closer look.
        && let [Some(&a), Some(&b)] = row.pointers.map(|at| rest.get(usize::from(at)))
    {
        if watched[last.min(a as usize)] | watched[last.min(b as usize)] {
            if row.pointers[1] != 0 || row.pointers[0] == 0 || a as usize >= last {
                break;
            }
            instructions.skip_to(rest);
            watched[a as usize] = named(a, instructions.offset());
        }
        rest = after;
    }
    instructions.skip_to(rest);
}
