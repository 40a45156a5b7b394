//! `glspv ir`.

use crate::ceilings::REPEATED_BYTES;
use crate::failure::{Failure, Status, in_file};
use crate::linking::{self, Linking};
use crate::load::{Loaded, Several, Sources};
use crate::output;
use crate::target::TargetOption;
use glspv::ir::{Executable, Text};
use glspv::passes::{self, Pass};
use glspv::slots::StageTables;
use glspv::{Code, Diagnostics, Fault, Printable, Target};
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
    /// Optimizes the stages as one program before they are lowered, and cleans up afterwards
    #[arg(long, requires = "lower")]
    optimize: bool,
    /// Also lowers these kinds of variable to slots, or all of them, and prints the tables
    #[arg(long, requires = "lower", value_name = "KIND")]
    #[arg(num_args = 0.., require_equals = true, value_delimiter = ',')]
    slots: Option<Vec<Slots>>,
    /// Also expands these, or all of them, for a simple back end
    #[arg(long, requires = "lower", value_name = "WHAT")]
    #[arg(num_args = 0.., require_equals = true, value_delimiter = ',')]
    expand: Option<Vec<Expansion>>,
    #[command(flatten)]
    linking: Linking,
    #[command(flatten)]
    target: TargetOption,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
enum Slots {
    Uniforms,
    Samplers,
    Counters,
    Shared,
    Private,
    Varyings,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
enum Expansion {
    Math,
    Matrices,
    Vectors,
}

/// The passes that an option has `named`; or all, if it is given without a value.
fn chosen<T: PartialEq>(named: Option<&[T]>, all: &[(T, Pass)]) -> Vec<Pass> {
    let is_named = |step: &T| named.is_some_and(|named| named.is_empty() || named.contains(step));
    all.iter().filter(|(step, _)| is_named(step)).map(|&(_, pass)| pass).collect()
}

impl Arguments {
    fn passes(&self) -> Vec<Pass> {
        let slots = [
            (Slots::Uniforms, passes::UNIFORMS_TO_OFFSETS),
            (Slots::Samplers, passes::SAMPLERS_TO_INDICES),
            (Slots::Counters, passes::COUNTERS_TO_OFFSETS),
            (Slots::Shared, passes::SHARED_TO_OFFSETS),
            (Slots::Private, passes::PRIVATE_TO_OFFSETS),
            (Slots::Varyings, passes::VARYINGS_TO_LOCATIONS),
        ];
        let expansions = [
            (Expansion::Math, passes::MATH_TO_PRIMITIVES),
            (Expansion::Matrices, passes::MATRICES_TO_VECTORS),
            (Expansion::Vectors, passes::VECTORS_TO_SCALARS),
        ];
        let (slots, expansions) =
            (chosen(self.slots.as_deref(), &slots), chosen(self.expand.as_deref(), &expansions));
        let last = if self.optimize { passes::CLEAN_UP } else { &[] };
        [passes::LOWER, &slots, &expansions, last].concat()
    }
}

/// A stage's code, and the tables that follow it as comments.
type Printed = (Text, String);

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let (stages, code) = if arguments.lower { lower(arguments) } else { translate(arguments) }?;
    output::print(|out| {
        stages.iter().zip(&code).try_for_each(|(stage, (code, tables))| {
            if stages.len() > 1 {
                let title = format!(
                    "{}: {} `{}`",
                    stage.source.path.display(),
                    stage.shader.stage(),
                    stage.entry_point
                );
                writeln!(out, "; {}", Printable(&title))?;
            }
            write!(out, "{code}{tables}")
        })
    })?;
    Ok(Status::Success)
}

fn translate(arguments: &Arguments) -> Result<(Vec<Loaded>, Vec<Printed>), Failure> {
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
            Ok(text) => code.push((text, String::new())),
            Err(refusal) => errors.append(in_file(&stage.source.path, refusal)),
        }
        // Each further entry point could take as long to reach the same limit.
        if errors.has(Code::TooLarge) {
            break;
        }
    }
    Ok(errors.or_ok((stages, code))?)
}

fn lower(arguments: &Arguments) -> Result<(Vec<Loaded>, Vec<Printed>), Failure> {
    let target = arguments.target.or(Target::desktop)?;
    let stages = arguments.sources.load(&target)?;
    let mut code = arguments.linking.link(&stages, &target)?;
    output::complain(&linking::warnings(&stages, &code).to_string());
    if arguments.optimize {
        code.optimize().map_err(|errors| linking::name_files(&stages, errors))?;
    }
    code.run(&arguments.passes()).map_err(|errors| linking::name_files(&stages, errors))?;
    let mut size = Budget::new(ceiling::IR_TEXT_BYTES);
    let print = |stage: &Executable| {
        let (text, mut tables) = (stage.text()?, String::new());
        if arguments.slots.is_some() {
            tables = StageTables::of(stage, code.program())?.to_string();
        }
        size.spend((text.size() + tables.len()) as u64).map(|()| (text, tables))
    };
    let texts: Result<_, Fault> = code.stages().iter().map(print).collect();
    let texts = texts.map_err(|fault| linking::name_files(&stages, fault.into()))?;
    Ok((stages, texts))
}
