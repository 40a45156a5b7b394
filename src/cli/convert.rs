//! `glspv convert`.

use crate::failure::{Failure, Status};
use crate::files;
use crate::linking;
use crate::load::{Loaded, Sources};
use crate::output::{self, GOOD, Output};
use crate::text::table::Table;
use glspv::convert::{Binding, Bindings, ConvertOptions, Converted, YAxis};
use glspv::{Diagnostics, Target};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// The folder for <stage>.spv and bindings.json
    #[arg(short = 'o', long = "output", value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    converting: Converting,
    /// Optimizes the stages as one program; specialization constants stay open
    #[arg(long)]
    optimize: bool,
    /// Writes nothing and fails if there are warnings
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    output: Output,
}

/// How to convert. The command that takes these has an argument `folder`, which says where to.
#[derive(clap::Args, Debug)]
#[group(requires = "folder", multiple = true)]
pub struct Converting {
    /// Flips the picture in the shaders, so that a GL window shows it upright
    #[arg(long)]
    flip_y: bool,
    /// Prepares for a flip that the application makes with glClipControl(GL_UPPER_LEFT, ...)
    #[arg(long, conflicts_with = "flip_y")]
    clip_control: bool,
    /// Maps depth from Vulkan's 0 to 1 into GL's default of -1 to 1
    #[arg(long)]
    map_depth: bool,
    /// Keeps the GL bindings in this file: some pins, or an earlier bindings.json
    #[arg(long, value_name = "FILE")]
    pub bindings: Option<PathBuf>,
}

impl Converting {
    pub fn options(&self, optimize: bool) -> Result<ConvertOptions, Failure> {
        let read = |path| files::parse_json(path, &files::read_text(path)?);
        Ok(ConvertOptions {
            y_axis: match (self.flip_y, self.clip_control) {
                (true, _) => YAxis::Flip,
                (_, true) => YAxis::ClipControl,
                _ => YAxis::Keep,
            },
            map_depth: self.map_depth,
            optimize,
            pinned: self.bindings.as_deref().map(read).transpose()?.unwrap_or_default(),
        })
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    convert_files(arguments).or_else(|failure| arguments.output.fail(failure))
}

fn convert_files(arguments: &Arguments) -> Result<Status, Failure> {
    let options = arguments.converting.options(arguments.optimize)?;
    let converted = convert(&arguments.sources.load(&Target::vulkan())?, &options)?;
    if arguments.deny_warnings {
        linking::deny(&converted.warnings)?;
    }
    let contents = contents(&converted)?;
    files::write_all(&arguments.folder, &contents, &arguments.sources.files)?;
    output::complain(&converted.warnings.to_string());
    arguments.output.print(&converted.bindings, |out| describe(out, &converted.bindings))?;
    Ok(Status::Success)
}

pub fn convert(stages: &[Loaded], options: &ConvertOptions) -> Result<Converted, Diagnostics> {
    glspv::convert::convert(stages.iter().map(|stage| &stage.shader), options)
        .map(|mut converted| {
            converted.warnings = linking::name_files(stages, converted.warnings);
            converted
        })
        .map_err(|errors| linking::name_files(stages, errors))
}

/// The modules and `bindings.json`.
pub fn contents(converted: &Converted) -> Result<Vec<files::Contents>, Failure> {
    let mut json = Vec::new();
    output::write_json(&mut json, &converted.bindings)
        .map_err(|error| Failure::Trouble(error.to_string()))?;
    let modules = converted.modules.iter().map(|(stage, words)| files::module(*stage, words));
    Ok(modules.chain([(files::BINDINGS.to_owned(), json)]).collect())
}

fn describe(out: &mut dyn Write, bindings: &Bindings) -> io::Result<()> {
    let stages: Vec<_> = bindings.entry_points.keys().map(|stage| stage.name()).collect();
    writeln!(out, "{GOOD}converted{GOOD:#} {}", stages.join(" + "))?;
    if let Some(push) = bindings.push_constants {
        let (binding, size) = (push.gl_binding, push.size);
        writeln!(out, "\npush constants: uniform buffer binding {binding}, {size} bytes")?;
    }
    let headings = ["uniform buffers", "storage buffers", "texture units", "image units"];
    for (heading, list) in headings.into_iter().zip(bindings.lists()) {
        let mut table = Table::new([">GL", "set.binding", "sampler", "name", "used by"]);
        list.iter().for_each(|binding| table.push(row(binding)));
        table.write(out, heading)?;
    }
    let state = bindings.application;
    let tasks = [
        (
            state.clip_distances > 0,
            format!("enable CLIP_DISTANCEi for each i below {}", state.clip_distances),
        ),
        (state.program_point_size, "enable PROGRAM_POINT_SIZE".to_owned()),
        (
            state.reads_base_vertex,
            "draw with indices or from vertex 0, as the vertex stage reads BaseVertex".to_owned(),
        ),
    ];
    let mut table = Table::new(["before drawing"]);
    tasks.into_iter().filter(|task| task.0).for_each(|task| table.push([task.1]));
    table.write(out, "left to the application")
}

fn row(entry: &Binding) -> [String; 5] {
    let run = |first: u64, count: u64| match count {
        0 | 1 => first.to_string(),
        _ => format!("{first}-{}", first.saturating_add(count - 1)),
    };
    let descriptor = |set, binding, element: u32, count: u32| match (element, count) {
        (0, 1) => format!("{set}.{binding}"),
        _ => format!("{set}.{binding}[{}]", run(element.into(), count.into())),
    };
    let sampler = entry.sampler.map(|sampler| {
        descriptor(sampler.set, sampler.binding, sampler.element, sampler.count)
            + if sampler.compares { " compares" } else { "" }
    });
    let stages: Vec<_> = entry.stages.iter().map(|stage| stage.name()).collect();
    let range = entry.gl_bindings();
    [
        run(range.start, range.end - range.start),
        descriptor(entry.set, entry.binding, entry.element, entry.count),
        sampler.unwrap_or_default(),
        entry.sampler_type.iter().chain([&entry.name]).cloned().collect::<Vec<_>>().join(" "),
        if stages.is_empty() { "none (only pinned)".to_owned() } else { stages.join(", ") },
    ]
}
