//! `glspv link`.

use crate::failure::{Failure, Status};
use crate::linking::{self, Linking};
use crate::load::Sources;
use crate::output::Output;
use crate::target::TargetOption;
use crate::{files, text};
use glspv::query::Report;
use glspv::{EmitOptions, Target};
use std::path::PathBuf;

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
    /// Also writes each linked stage as DIR/<stage>.spv
    #[arg(long, value_name = "DIR")]
    emit: Option<PathBuf>,
    /// Emits each block as a plain array of words, accessed at the offsets that glspv computed
    #[arg(long, requires = "emit")]
    flat_blocks: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    link(arguments).or_else(|failure| arguments.output.fail(failure))
}

fn link(arguments: &Arguments) -> Result<Status, Failure> {
    let target = arguments.target.or(Target::desktop)?;
    let stages = arguments.sources.load(&target)?;
    let program = arguments.linking.link(&stages, &target)?;
    if let Some(folder) = &arguments.emit {
        let options = EmitOptions { flat_blocks: arguments.flat_blocks };
        let modules = linking::for_each(&stages, |stage| {
            let words = glspv::emit(&stage.shader, &program, options)?;
            Ok(files::module(stage.shader.stage(), &words))
        })?;
        files::write_all(folder, &modules)?;
    }
    let names = !arguments.linking.no_names;
    arguments
        .output
        .print(&Report(Ok(&program)), |out| text::write(out, &program, &stages, names))?;
    Ok(Status::Success)
}
