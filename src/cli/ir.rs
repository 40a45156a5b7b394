//! `glspv ir`.

use crate::ceilings::REPEATED_BYTES;
use crate::failure::{Failure, Status, in_file};
use crate::linking::{self, Linking};
use crate::load::{Loaded, Several, Sources};
use crate::output;
use crate::target::TargetOption;
use glspv::ir::{Executable, Text};
use glspv::{Code, Diagnostics, Printable, Target, passes};
use glspv_linker::ceiling::{self, Budget};
use std::collections::HashSet;
use std::rc::Rc;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// Links the modules, and prints their code as a back end gets it
    #[arg(long)]
    lower: bool,
    /// Optimizes the stages as one program before they are lowered
    #[arg(long, requires = "lower")]
    optimize: bool,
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

fn translate(arguments: &Arguments) -> Result<(Vec<Loaded>, Vec<Text>), Failure> {
    let target = arguments.target.or(Target::vulkan)?;
    let stages = arguments.sources.load_with(&target, Several::TakeAll)?;
    let (mut code, mut errors) = (Vec::new(), Diagnostics::default());
    let (mut repeated, mut seen) = (Budget::new(REPEATED_BYTES), HashSet::new());
    for stage in &stages {
        let is_repeat = !seen.insert((stage.shader.stage(), Rc::as_ptr(&stage.source)));
        let text = stage.shader.translate().and_then(|executable| {
            let text = executable.text()?;
            repeated.spend(if is_repeat { text.size() as u64 } else { 0 })?;
            Ok(text)
        });
        match text {
            Ok(text) => code.push(text),
            Err(refusal) => errors.append(in_file(&stage.source.path, refusal)),
        }
        // Each further entry point could take as long to reach the same limit.
        if errors.has(Code::TooLarge) {
            break;
        }
    }
    Ok(errors.or_ok((stages, code))?)
}

fn lower(arguments: &Arguments) -> Result<(Vec<Loaded>, Vec<Text>), Failure> {
    let target = arguments.target.or(Target::desktop)?;
    let stages = arguments.sources.load(&target)?;
    let mut code = arguments.linking.link(&stages, &target)?;
    output::complain(&linking::warnings(&stages, &code).to_string());
    if arguments.optimize {
        code.optimize().map_err(|errors| linking::name_files(&stages, errors))?;
    }
    code.run(passes::LOWER).map_err(|errors| linking::name_files(&stages, errors))?;
    let mut size = Budget::new(ceiling::IR_TEXT_BYTES);
    let print = |stage: &Executable| {
        stage.text().and_then(|text| size.spend(text.size() as u64).map(|()| text))
    };
    let texts: Result<_, _> = code.stages().iter().map(print).collect();
    let texts = texts.map_err(|fault| linking::name_files(&stages, fault.into()))?;
    Ok((stages, texts))
}
