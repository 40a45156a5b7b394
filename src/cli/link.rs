//! `glspv link`.

use crate::emit::Emitting;
use crate::failure::{Failure, Status};
use crate::linking;
use crate::load::{Loaded, Sources};
use crate::options::Options;
use crate::report::LinkReport;
use crate::{files, text};
use glspv::ProgramCode;
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    options: Options,
    /// Also writes each linked stage as DIR/<stage>.spv
    #[arg(long, value_name = "DIR")]
    emit: Option<PathBuf>,
    #[command(flatten)]
    emitting: Emitting,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    arguments.options.link(&arguments.sources, |stages, code| report(arguments, stages, code))
}

fn report(arguments: &Arguments, stages: &[Loaded], code: &ProgramCode) -> Result<Status, Failure> {
    arguments.options.output.check_size(code.program())?;
    let varyings = code.varyings()?;
    if let Some(folder) = &arguments.emit {
        let modules = arguments.emitting.files(code);
        let modules = modules.map_err(|errors| linking::name_files(stages, errors))?;
        let inputs = arguments.sources.files.iter().chain(&arguments.options.target.target);
        files::write_all(folder, &modules, &inputs.cloned().collect::<Vec<_>>())?;
    }
    let (program, Options { linking, output, .. }) = (code.program(), &arguments.options);
    let reflection = linking.reflect_for(*output, stages, code);
    output.print(&LinkReport::linked(program, &varyings, reflection.as_ref()), |out| {
        text::write(out, program, &varyings, stages, !linking.no_names)
    })?;
    Ok(Status::Success)
}
