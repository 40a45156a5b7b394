//! Leaving out the uses of variables that specialization makes dead.

use crate::diagnostic::Fault;
use crate::ir::Executable;

/// Removes the code that specialization makes dead, and makes the variables that only that code
/// uses inactive. Says whether there were any.
pub fn omit_dead_uses(executable: &mut Executable) -> Result<bool, Fault> {
    executable.fix_specialization();
    executable.run(super::SIMPLIFY)?;
    let before = executable.named_variables();
    executable.run(&[super::FOLD_CONSTANTS, super::REMOVE_DEAD_CODE])?;
    let after = executable.named_variables();
    let entry = &mut executable.entry;
    for usage in
        entry.uses.iter_mut().filter(|usage| before[usage.variable] && !after[usage.variable])
    {
        usage.members = 0;
        entry.source.omits_dead_uses = true;
    }
    Ok(entry.source.omits_dead_uses)
}
