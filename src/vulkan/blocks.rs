//! Uniform blocks whose layout GL takes and core Vulkan does not, such as a `mat2` with a stride of 8.

use crate::Fault;
use glspv_linker::ir::{Executable, Mode};
use glspv_linker::link::layout_rules::{self, Alignments};
use glspv_linker::passes;

/// Makes each of those an array of words with the same bytes, or with `all` every block.
pub(super) fn flatten_illegal(code: &mut Executable, all: bool) -> Result<(), Fault> {
    let declarations = &code.declarations;
    for variable in code.block_slots.handles().filter(|_| !all) {
        let (data, mut is_illegal) = (&declarations.variables[variable], false);
        if data.mode == Mode::UniformBlock && code.block_slots[variable].is_some() {
            let (block, rules) =
                (declarations.types.without_arrays(data.ty).0, Alignments::PortableUniformBlock);
            layout_rules::check(declarations, block, rules, &mut |_| is_illegal = true);
        }
        code.block_slots[variable].take_if(|_| !is_illegal);
    }
    if code.block_slots.values().iter().all(Option::is_none) {
        return Ok(());
    }
    code.run(passes::FLATTEN_BLOCKS)
}
