//! Refusing, before any rewrite, the declarations that stand for more than a link would take.

use crate::ir::{Declarations, Mode};
use crate::{Fault, Shader};
use glspv_linker::ceiling::{self, Budget};
use glspv_linker::link::WalkCost;

/// After this, a rewrite can afford to walk over each variable, and to copy its members and its name.
pub(super) fn check(shaders: &[&Shader<'_>]) -> Result<(), Fault> {
    let (mut walks, mut members) = (WalkCost::default(), Budget::new(ceiling::RESOURCES));
    let mut name_bytes = Budget::new(ceiling::CONVERTED_NAME_BYTES);
    for shader in shaders {
        let interface = shader.interface();
        let Declarations { types, names, variables, .. } = interface.declarations;
        for usage in &interface.entry.uses {
            let data = &variables[usage.variable];
            let is_varying = data.mode.is_input() || data.mode == Mode::Output;
            let inner = types.without_arrays(data.ty).0;
            if !(is_varying || data.mode.is_block() && usage.is_active()) {
                continue;
            }
            let name = types.as_struct(inner).map_or("", |structure| &names[structure.name]);
            (members.spend(types.members_of(inner).len() as u64))
                .and_then(|()| name_bytes.spend(name.len() as u64))
                .and_then(|()| walks.spend(types, data))
                .map_err(|fault| fault.at(data.word_offset).in_stage(shader.stage()))?;
        }
    }
    Ok(())
}
