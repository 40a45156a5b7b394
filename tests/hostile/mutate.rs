//! Changes to a module that keep its instruction boundaries, so that they get past the first check.
//! The fuzzer uses them too.

use fastrand::Rng;

const HEADER: usize = 5;
const MAGIC: u32 = 0x0723_0203;
const EDGES: [u32; 12] = [0, 1, 2, 3, 4, 16, 255, 256, 65535, 1 << 31, u32::MAX - 3, u32::MAX];

/// The instructions of one module or of several in a row. A header counts as one, marked `true`.
fn split(mut words: &[u32]) -> Option<Vec<(bool, Vec<u32>)>> {
    let mut instructions = Vec::new();
    while let Some(&first) = words.first() {
        let length = if first == MAGIC { HEADER } else { (first >> 16).max(1) as usize };
        let (instruction, rest) = words.split_at_checked(length)?;
        instructions.push((first == MAGIC, instruction.to_vec()));
        words = rest;
    }
    Some(instructions).filter(|instructions| instructions.len() > 1)
}

/// `bytes` with a few changes, or `None` if they are not whole instructions.
pub fn mutate(bytes: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    let mut all = split(&words)?;
    for _ in 0..=rng.usize(..3) * rng.usize(..2) {
        let at = rng.usize(..all.len());
        let near = (at + rng.usize(..9)).saturating_sub(4).min(all.len() - 1);
        let other = if rng.bool() { near } else { rng.usize(..all.len()) };
        if all[at].0 || all[other].0 {
            continue;
        }
        let donor = all[other].1.clone();
        let instruction = &mut all[at].1;
        let operand = rng.usize(..instruction.len()).max(1).min(instruction.len() - 1);
        let borrowed = donor[rng.usize(..donor.len()).max(1).min(donor.len() - 1)];
        match rng.u8(..16) {
            0..=4 => instruction[operand] = borrowed,
            5 | 6 => {
                instruction[operand] = instruction[operand].wrapping_add_signed(rng.i32(-3..=3))
            }
            7 => instruction[operand] = EDGES[rng.usize(..EDGES.len())],
            8 => instruction[0] = instruction[0].wrapping_add_signed(rng.i32(-3..=3)),
            9 => instruction[0] = if rng.bool() { donor[0] } else { rng.u32(..404) },
            10 => instruction.push(borrowed),
            11 => instruction.truncate(operand.max(1)),
            12 => *instruction = donor,
            13 => all.swap(at, other),
            14 => all.insert(at, (false, donor)),
            _ if all.len() > 1 => drop(all.remove(at)),
            _ => {}
        }
    }
    for (_, instruction) in all.iter_mut().filter(|(is_header, _)| !is_header) {
        instruction[0] = (instruction.len() as u32) << 16 | instruction[0] & 0xFFFF;
    }
    Some(
        all.iter()
            .flat_map(|(_, instruction)| instruction)
            .flat_map(|word| word.to_ne_bytes())
            .collect(),
    )
}
