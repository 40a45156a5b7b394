//! The link-time optimizer.

use super::{FOLD_CONSTANTS, REMOVE_DEAD_CODE, SIMPLIFY};
use crate::diagnostic::Fault;
use crate::ir::Executable;

/// Optimizes the stages of one program, which are in pipeline order.
pub fn optimize(stages: &mut [Executable]) -> Result<(), Fault> {
    stages.iter_mut().try_for_each(|stage| {
        stage.run(SIMPLIFY)?;
        stage.run(&[FOLD_CONSTANTS, REMOVE_DEAD_CODE])
    })
}
