//! Mesa does not give a second stage the values of a sampler, a struct or an array of arrays that an
//! earlier one declares. So, as in the example driver, each stage gets its own copy of those.

use glspv::{Program, Shader, Stage};
use rspirv::binary::Assemble;
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Op, StorageClass};
use std::collections::HashSet;

/// More locations than a generated program takes.
const STRIDE: u32 = 4096;

/// The module, with those uniforms moved to the stage's own range of locations.
pub fn separated(shader: &Shader<'_>) -> Vec<u32> {
    let mut module = rspirv::dr::load_words(shader.words()).unwrap();
    let (mut arrays, mut copied) = (HashSet::new(), HashSet::new());
    for it in &module.types_global_values {
        let id = |at: usize| it.operands[at].id_ref_any();
        let is_copied = match it.class.opcode {
            Op::TypeStruct | Op::TypeSampledImage => true,
            Op::TypeArray => {
                arrays.insert(it.result_id);
                arrays.contains(&id(0)) || copied.contains(&id(0))
            }
            Op::TypePointer => {
                it.operands[0] == StorageClass::UniformConstant.into() && copied.contains(&id(1))
            }
            Op::Variable => copied.contains(&it.result_type),
            _ => false,
        };
        copied.extend(is_copied.then_some(it.result_id));
    }
    for it in &mut module.annotations {
        if let [
            Operand::IdRef(id),
            Operand::Decoration(Decoration::Location),
            Operand::LiteralBit32(location),
        ] = &mut it.operands[..]
            && copied.contains(&Some(*id))
        {
            *location += STRIDE * shader.stage() as u32;
        }
    }
    module.assemble()
}

/// Where the driver has the number at `location`, whose name is `name`.
pub fn copies(program: &Program, name: &str, location: u32) -> Option<Vec<u32>> {
    if !name.contains('.') && !name.contains("][") {
        return Some(vec![location]);
    }
    let users = program.uniforms()[program.uniform_at(location)?.0 as usize].referenced_by;
    let stages = Stage::ALL.into_iter().filter(|&stage| users.contains(stage));
    Some(stages.map(|stage| location + STRIDE * stage as u32).collect())
}
