//! Writing specialization values into a module as its defaults.

use crate::binary::{HEADER_WORDS, Instructions};
use crate::{Diagnostics, Shader, SpecValue};
use rspirv::spirv::{Decoration, Op};
use std::collections::HashMap;

/// The module of `shader` with `values` as the defaults of its constants, which stay open. Loaded
/// without values, it then has the layouts that it has with these.
pub fn with_defaults(shader: &Shader<'_>, values: &[SpecValue]) -> Result<Vec<u32>, Diagnostics> {
    const SPEC_ID: u32 = Decoration::SpecId as u32;
    let values: HashMap<_, _> = values.iter().map(|value| (value.id, value.bits)).collect();
    let (mut bits_of, mut signed_widths, module) = (HashMap::new(), HashMap::new(), shader.words());
    let mut words = module.to_vec();
    let mut instructions = Instructions::new(module, HEADER_WORDS as u32..module.len() as u32);
    while let Some(instruction) = instructions.next()? {
        let at = instruction.offset as usize;
        match (instruction.op(), instruction.operands) {
            (Op::Decorate, &[id, SPEC_ID, constant]) => {
                bits_of.extend(values.get(&constant).map(|&bits| (id, bits)))
            }
            (Op::GroupDecorate, [group, targets @ ..]) => {
                if let Some(&bits) = bits_of.get(group) {
                    bits_of.extend(targets.iter().map(|&id| (id, bits)));
                }
            }
            (Op::TypeInt, &[id, width @ 1..32, 1]) => signed_widths.extend([(id, width)]),
            (Op::SpecConstantTrue | Op::SpecConstantFalse, [_, id]) => {
                let Some(&bits) = bits_of.get(id) else { continue };
                let op = if bits == 0 { Op::SpecConstantFalse } else { Op::SpecConstantTrue };
                words[at] = 3 << 16 | op as u32;
            }
            (Op::SpecConstant, [ty, id, literal @ ..]) => {
                let Some(&bits) = bits_of.get(id) else { continue };
                // A narrow signed literal is sign-extended (SPIR-V, 2.2.1).
                let spare = signed_widths.get(ty).map_or(0, |width| 32 - width);
                let halves = [((bits as i32) << spare >> spare) as u32, (bits >> 32) as u32];
                let places = words[at + 3..][..literal.len()].iter_mut();
                places.zip(halves).for_each(|(word, half)| *word = half);
            }
            (Op::Function, _) => break,
            _ => {}
        }
    }
    Ok(words)
}
