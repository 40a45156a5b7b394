//! The modes and decorations of variables that GL does not take.

use crate::{Fault, dialect};
use glspv_linker::ir::{Executable, Mode, Qualifiers};

/// Makes push constants a uniform block, and leaves interpolation qualifiers only on fragment inputs.
pub(super) fn to_gl(executable: &mut Executable) -> Result<(), Fault> {
    let stage = executable.entry.stage;
    executable.retype_variables(|types, _, data| match data.mode {
        Mode::PushConstant => data.mode = Mode::UniformBlock,
        Mode::Private => data.qualifiers -= Qualifiers::NON_WRITABLE,
        _ => dialect::interpolate_only_fragments(stage, types, data),
    })
}
