//! Tidying the functions that inlining will copy more than once, so that it copies less.

use super::numbering::Rules;
use super::{branches, numbering, stage};
use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::{dead_code, run};

pub(super) fn tidy(executable: &mut Executable, rules: Rules) -> Result<(), Fault> {
    if executable.functions.len() == 1 {
        return Ok(());
    }
    let mut copies = Arena::<Function, u8>::filled(0, executable.functions.len());
    copies[executable.entry_function()] = 1;
    // A function comes after all that it calls.
    for handle in executable.functions.handles().rev() {
        let function = &executable.functions[handle];
        for instruction in function.instructions.values() {
            if let Op::Call(callee) = instruction.op {
                copies[callee] = copies[callee].saturating_add(copies[handle]);
            }
        }
        if copies[handle] > 1 {
            tidy_one(executable, handle, rules)?;
        }
    }
    Ok(())
}

fn tidy_one(executable: &mut Executable, function: Function, rules: Rules) -> Result<(), Fault> {
    let mut cfg = Cfg::new(&executable.functions[function]);
    stage::promote(executable, function, &cfg)?;
    run(executable, "tidy a callee", |executable| {
        let mut editor = executable.editor(function);
        numbering::number_values(&mut editor, &cfg, rules);
        let Builder { declarations, function, .. } = &mut *editor;
        dead_code::remove(declarations, function);
        branches::straighten(&mut editor, &mut cfg).map(drop)
    })
}
