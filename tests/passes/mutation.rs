//! Mutated text is refused with its place, or is IR that prints, parses again and is lowered.

use crate::samples::{self, assert_round_trip};
use crate::support::seeds;
use fastrand::Rng;
use glspv::ir::Executable;
use glspv::passes;

const ODD_PIECES: [&str; 16] = [
    "",
    "\n",
    "\"",
    "\\",
    "\0",
    "é",
    ";",
    "[",
    "(",
    "}",
    "-1",
    "0",
    "4294967295",
    "4294967296",
    "nan(0x1)",
    "-170141183460469231731687303715884105728",
];

/// Words and single other characters, which join up to `text` again.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || "_.#%@$".contains(character);
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|character| !is_word(character)).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(length.max(first.len_utf8()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

fn mutate(rng: &mut Rng, text: &str, other: &str) -> String {
    let by_lines = rng.u8(..4) == 0;
    let split =
        |text| if by_lines { str::split_inclusive(text, '\n').collect() } else { pieces(text) };
    let (mut parts, others): (Vec<&str>, Vec<&str>) = (split(text), split(other));
    if parts.is_empty() {
        return other.to_owned();
    }
    let (at, elsewhere) = (rng.usize(..parts.len()), rng.usize(..parts.len()));
    // A piece that starts alike is often of the same kind, and so gets as far as the validator.
    let alike = |part: &&str| part.chars().next() == parts[at].chars().next();
    match rng.u8(..10) {
        0 => parts.swap(at, elsewhere),
        1 => parts.insert(at, parts[elsewhere]),
        2 => _ = parts.remove(at),
        3 => parts.truncate(at),
        4 => parts[at] = rng.choice(ODD_PIECES).unwrap(),
        5 => parts[at] = rng.choice(others).unwrap(),
        _ => parts[at] = rng.choice(Vec::from_iter(parts.iter().copied().filter(alike))).unwrap(),
    }
    parts.concat()
}

/// Any valid IR goes through each pass for a back end, in any order, or is refused.
fn lower(stage: &Executable, seed: u64) {
    let mut all = [passes::TO_SLOTS, passes::EXPAND, &[passes::MATRICES_TO_VECTORS]].concat();
    Rng::with_seed(seed).shuffle(&mut all);
    let mut stage = stage.clone();
    for pass in all {
        let mut lowered = stage.clone();
        if lowered.run(&[pass]).is_ok() {
            lowered.validate().unwrap();
            stage = lowered;
        }
    }
}

#[test]
fn no_text_makes_the_parser_or_the_validator_panic() {
    let texts = samples::all();
    let (mut accepted, mut malformed, mut invalid) = (0, 0, 0);
    for seed in seeds(4000) {
        let rng = &mut Rng::with_seed(seed);
        let mut text = rng.choice(&texts).unwrap().clone();
        for _ in 0..rng.u8(1..4) {
            let other = rng.choice(&texts).unwrap();
            text = mutate(rng, &text, other);
        }
        let outcome = std::panic::catch_unwind(|| {
            text.parse::<Executable>()
                .inspect(assert_round_trip)
                .inspect(|stage| lower(stage, seed))
        });
        match outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{text}")) {
            Ok(_) => accepted += 1,
            Err(errors) => {
                assert!(errors[0].message.starts_with("line "), "seed {seed}: {errors}");
                *if errors.has(glspv::Code::Malformed) { &mut malformed } else { &mut invalid } +=
                    1;
            }
        }
    }
    println!("{accepted} accepted, {malformed} malformed, {invalid} invalid");
    assert!(accepted > 0 && malformed > 0 && invalid > 0);
}
