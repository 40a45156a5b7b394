//! The options that say what form the linked stages are written in.

use crate::files;
use glspv::{Diagnostics, EmitOptions, ProgramCode};

/// How to emit. The command that takes these has an argument `emit`, which says where.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct Emitting {
    /// Emits each block as a plain array of words, accessed at the offsets that glspv computed
    #[arg(long, requires = "emit")]
    pub flat_blocks: bool,
    /// Optimizes the stages as one program before they are emitted
    #[arg(long, requires = "emit")]
    pub optimize: bool,
}

impl Emitting {
    /// The name and contents of each file.
    pub fn files(self, code: &ProgramCode) -> Result<Vec<(String, Vec<u8>)>, Diagnostics> {
        let mut code = std::borrow::Cow::Borrowed(code);
        if self.optimize {
            code.to_mut().optimize()?;
        }
        let modules = code.emit(EmitOptions::default().with_flat_blocks(self.flat_blocks))?;
        Ok(modules.iter().map(|(stage, words)| files::module(*stage, words)).collect())
    }
}
