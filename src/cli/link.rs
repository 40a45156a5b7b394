//! `glspv link`.

use crate::failure::{Failure, Status};
use crate::load::{Linking, Sources};
use crate::output::Output;
use crate::target::TargetOption;
use crate::text;
use glspv::Target;
use glspv::query::Report;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    linking: Linking,
    #[command(flatten)]
    target: TargetOption,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    link(arguments).or_else(|failure| arguments.output.fail(failure))
}

fn link(arguments: &Arguments) -> Result<Status, Failure> {
    let target = arguments.target.or(Target::desktop)?;
    let stages = arguments.sources.load(&target)?;
    let program = arguments.linking.link(&stages, &target)?;
    let names = !arguments.linking.no_names;
    arguments
        .output
        .print(&Report(Ok(&program)), |out| text::write(out, &program, &stages, names))?;
    Ok(Status::Success)
}
