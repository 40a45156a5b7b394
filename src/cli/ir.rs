//! `glspv ir`.

use crate::failure::{Failure, Status, in_file};
use crate::linking::{self, Linking};
use crate::load::{Loaded, Several, Sources};
use crate::output;
use crate::target::TargetOption;
use glspv::ir::Executable;
use glspv::{Diagnostics, Printable, Target, passes};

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
    let (mut code, mut errors) = (Vec::new(), Diagnostics::default());
    for stage in &stages {
        match stage.shader.translate() {
            Ok(executable) => code.push(executable),
            Err(refusal) => errors.append(in_file(&stage.source.path, refusal)),
        }
    }
    Ok(errors.or_ok((stages, code))?)
}

fn lower(arguments: &Arguments) -> Result<(Vec<Loaded>, Vec<Executable>), Failure> {
    let target = arguments.target.or(Target::desktop)?;
    let stages = arguments.sources.load(&target)?;
    let mut code = arguments.linking.link(&stages, &target)?;
    output::complain(&linking::warnings(&stages, &code).to_string());
    code.run(passes::LOWER).map_err(|errors| linking::name_files(&stages, errors))?;
    Ok((stages, code.stages().to_vec()))
}
