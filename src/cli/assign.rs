//! `glspv assign`.

use crate::failure::{Failure, Status};
use crate::files;
use crate::linking::{self, Linking};
use crate::load::{Loaded, Sources};
use crate::options::Options;
use crate::output::GOOD;
use crate::report::LinkReport;
use crate::text::{self, table::Table};
use glspv::assign::{Assigned, Move, Pins, with_defaults};
use glspv::{Code, Diagnostic, Diagnostics, ProgramCode, Target};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Debug)]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// The folder for <stage>.spv
    #[arg(short = 'o', long = "output", value_name = "DIR")]
    folder: PathBuf,
    /// A RON file of numbers to keep. It is made if need be, and gains every new name
    #[arg(long, value_name = "FILE")]
    pins: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    assign_files(arguments).or_else(|failure| arguments.options.output.fail(failure))
}

fn assign_files(arguments: &Arguments) -> Result<Status, Failure> {
    let Arguments { sources, folder, options, .. } = arguments;
    let target = options.target.or(Target::desktop)?;
    let mut pins = PinFile::read(arguments.pins.as_deref())?;
    let mut stages = sources.load(&target)?;
    let assigned = assign(&stages, &target, &mut pins.pins)?;
    let inputs = sources.files.iter().chain(&options.target.target).chain(&arguments.pins);
    let inputs: Vec<_> = inputs.cloned().collect();
    let (code, warnings, moves) = link(&mut stages, assigned, &target, options.linking)?;
    options.output.check_size(code.program())?;
    let varyings = code.varyings()?;
    files::write_all(folder, &contents(&stages), &inputs)?;
    pins.write()?;
    options.output.warn(&warnings);
    let program = code.program();
    let reflection = options.linking.reflect_for(options.output, &stages, &code);
    let report = LinkReport::linked(program, &varyings, reflection.as_ref());
    options.output.print(&report.with_warnings(&warnings).with_moves(&moves), |out| {
        describe(out, &stages, &moves)?;
        writeln!(out)?;
        text::write(out, program, &varyings, &stages, !options.linking.no_names)
    })?;
    Ok(Status::Success)
}

pub fn assign(
    stages: &[Loaded],
    target: &Target,
    pins: &mut Pins,
) -> Result<Assigned, Diagnostics> {
    let assigned = glspv::assign::assign(stages.iter().map(|stage| &stage.shader), target, pins);
    assigned.map_err(|errors| linking::name_files(stages, errors))
}

const AFTER_ASSIGNING: &str =
    "no output has its name, or is free at its location; the numbers are those after assigning";

/// Makes `stages` the `assigned` ones and links them. Also gives the warnings of both steps, and
/// what moved.
pub fn link(
    stages: &mut [Loaded],
    assigned: Assigned,
    target: &Target,
    linking: Linking,
) -> Result<(ProgramCode, Diagnostics, Vec<Move>), Failure> {
    stages.iter_mut().zip(assigned.shaders).for_each(|(stage, shader)| stage.shader = shader);
    // What is reported must hold for the modules as they are written.
    for stage in stages.iter_mut().filter(|stage| !stage.values.is_empty()) {
        let words = with_defaults(&stage.shader, &stage.values)?;
        *stage = stage.reload(bytemuck::cast_slice(&words), &stage.values, target)?;
    }
    let explain = |error: &mut Diagnostic| {
        if error.code == Code::InterfaceMissing && error.subjects.len() == 1 {
            error.advice = Some(AFTER_ASSIGNING);
        }
    };
    let code = linking.link(stages, target).map_err(|errors| errors.map(explain))?;
    let mut warnings = linking::name_files(stages, assigned.warnings);
    if linking.deny_warnings {
        linking::deny(&warnings)?;
    }
    warnings.append(linking::warnings(stages, &code));
    Ok((code, warnings, assigned.moves))
}

/// The module of each stage, with its new numbers, and the list of them.
pub fn contents(stages: &[Loaded]) -> Vec<files::Contents> {
    let module = |stage: &Loaded| files::module(stage.shader.stage(), stage.shader.words());
    let mut contents: Vec<_> = stages.iter().map(module).collect();
    contents.push(files::assigned_list(&contents));
    contents
}

/// Pins, and the file that keeps them between builds.
pub struct PinFile<'a> {
    pub pins: Pins,
    file: Option<(&'a Path, Option<Pins>)>,
}

impl<'a> PinFile<'a> {
    pub fn read(path: Option<&'a Path>) -> Result<PinFile<'a>, Failure> {
        let read = |path| files::parse_ron(path, &files::read_text(path)?, Pins::from_ron);
        let stored = path.filter(|path| path.exists()).map(read).transpose()?;
        Ok(PinFile { pins: stored.clone().unwrap_or_default(), file: path.zip(Some(stored)) })
    }

    /// A file that has all the pins already keeps its comments and its date.
    pub fn write(&self) -> Result<(), Failure> {
        match &self.file {
            Some((path, stored)) if stored.as_ref() != Some(&self.pins) => {
                files::write_one(path, self.pins.to_ron().into_bytes())
            }
            _ => Ok(()),
        }
    }
}

fn describe(out: &mut dyn Write, stages: &[Loaded], moves: &[Move]) -> io::Result<()> {
    let names: Vec<_> = stages.iter().map(|stage| stage.shader.stage().name()).collect();
    let idle = if moves.is_empty() { "; nothing moved" } else { "" };
    writeln!(out, "{GOOD}assigned{GOOD:#} {}{idle}", names.join(" + "))?;
    let mut table = Table::new(["stage", "variable", "number", ">from", ">to"]);
    for moved in moves {
        let member = moved.member.map(|index| format!(", member {index}")).unwrap_or_default();
        table.push([
            moved.stage.name().to_owned(),
            format!("{} {}{member}", moved.kind, moved.name),
            format!("{:?}", moved.number).to_lowercase(),
            moved.from.map_or("-".to_owned(), |from| from.to_string()),
            moved.to.to_string(),
        ]);
    }
    table.write(out, "moved")
}
