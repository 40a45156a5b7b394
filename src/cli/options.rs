//! The options that `link`, `check` and `batch` share.

use crate::failure::{Failure, Status};
use crate::linking::{Linking, warnings};
use crate::load::{Loaded, Sources};
use crate::output::Output;
use crate::target::TargetOption;
use glspv::{ProgramCode, Target};

#[derive(clap::Args, Debug)]
pub struct Options {
    #[command(flatten)]
    pub linking: Linking,
    #[command(flatten)]
    pub target: TargetOption,
    #[command(flatten)]
    pub output: Output,
}

impl Options {
    /// Links `sources` and goes on with `then`. A rejection by either is reported in the chosen format.
    pub fn link(
        &self,
        sources: &Sources,
        then: impl FnOnce(&[Loaded], &ProgramCode) -> Result<Status, Failure>,
    ) -> Result<Status, Failure> {
        let attempt = || {
            let target = self.target.or(Target::desktop)?;
            let advise = |failure| crate::advice::advise(failure, sources, self.linking, &target);
            let stages = sources.load(&target).map_err(advise)?;
            let code = self.linking.link(&stages, &target);
            let code = code.map_err(|errors| advise(errors.into()))?;
            self.output.warn(&warnings(&stages, &code));
            then(&stages, &code)
        };
        attempt().or_else(|failure| self.output.fail(failure))
    }
}
