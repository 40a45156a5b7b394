//! Holding a function to the limit on nesting, after a pass has added selections or loops to it.

use crate::diagnostic::Fault;
use crate::ir::{Cfg, Editor, Structure};

/// Checks the nesting, and re-creates the derefs that the new blocks use.
pub fn finish_constructs(editor: Editor<'_>) -> Result<(), Fault> {
    let cfg = Cfg::new(editor.function);
    Structure::new(editor.function, &cfg)?;
    super::derefs::localize_in(editor, cfg.order())
}
