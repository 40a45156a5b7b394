//! `glspv ir`.

use crate::failure::{Failure, Status, in_file};
use crate::linking::{self, Linking};
use crate::load::{Loaded, Several, Sources};
use crate::output;
use crate::target::TargetOption;
use glspv::ir::Executable;
use glspv::{Printable, Target};

#[derive(clap::Args, Debug)]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// Links the modules, and prints their code as a back end gets it
    #[arg(long)]
    lower: bool,
    #[command(flatten)]
    linking: Linking,
    #[command(flatten)]
    target: TargetOption,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let (stages, code) = if arguments.lower { lower(arguments) } else { translate(arguments) }?;
    output::print(|out| {
        stages.iter().zip(&code).try_for_each(|(stage, code)| {
            if stages.len() > 1 {
                let title = format!(
                    "{}: {} `{}`",
                    stage.source.path.display(),
                    stage.shader.stage(),
                    stage.entry_point
                );
                writeln!(out, "; {}", Printable(&title))?;
            }
            write!(out, "{code}")
        })
    })?;
    Ok(Status::Success)
}

fn translate(arguments: &Arguments) -> Result<(Vec<Loaded>, Vec<Executable>), Failure> {
    let target = arguments.target.or(Target::vulkan)?;
    let stages = arguments.sources.load_with(&target, Several::TakeAll)?;
    let code = linking::translate(&stages)?;
    Ok((stages, code))
}

fn lower(arguments: &Arguments) -> Result<(Vec<Loaded>, Vec<Executable>), Failure> {
    let target = arguments.target.or(Target::desktop)?;
    let stages = arguments.sources.load(&target)?;
    let (program, mut code) = arguments.linking.link_with_code(&stages, &target)?;
    for (stage, code) in stages.iter().zip(&mut code) {
        glspv::lower(code, &program).map_err(|errors| in_file(&stage.source.path, errors))?;
    }
    Ok((stages, code))
}
