//! The last step of a translation.

use super::derefs;
use crate::ceiling::Budget;
use crate::diagnostic::Fault;
use crate::ir::{Executable, pruned_cfg, validate};

/// Checks the control flow of freshly translated IR, empties the blocks that control cannot reach,
/// and moves derefs to the blocks that use them.
///
/// If `instructions_are_checked`, the frontend vouches for each instruction on its own. Passes
/// get what is left of `growth`.
pub fn finish_translation(
    executable: &mut Executable,
    growth: Budget,
    instructions_are_checked: bool,
) -> Result<(), Fault> {
    executable.growth = growth;
    executable.drop_foreign_built_ins();
    executable.check_interface()?;
    for handle in executable.functions.handles() {
        if instructions_are_checked
            && let Some(verdict) = executable.validator(handle).check_straight()
        {
            verdict?;
            continue;
        }
        let Executable { declarations, functions, .. } = executable;
        let cfg = pruned_cfg(declarations, &mut functions[handle]);
        if validate::check_flow(executable.validator(handle), &cfg, instructions_are_checked)?
            .is_some()
        {
            derefs::localize_in(executable.editor(handle), cfg.order())?;
        }
    }
    executable.intern_constants();
    // An error here would pass for a correct refusal, and hide that release builds accept the code.
    if cfg!(debug_assertions)
        && let Err(fault) = executable.validate()
    {
        panic!("the frontend accepted code that the validator refuses: {fault}");
    }
    Ok(())
}
