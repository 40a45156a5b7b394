//! What `glspv batch` makes of one program. Nothing is written here.

use super::Arguments;
use super::manifest::Job;
use crate::failure::Failure;
use crate::files::Contents;
use crate::linking::{self, Linking, name_files};
use crate::load::{Loaded, overridden};
use crate::output::{self, Format, Output};
use crate::report::LinkReport;
use crate::{assign, convert, reflect, structs};
use glspv::assign::{Assigned, Move};
use glspv::convert::{Bindings, ConvertOptions};
use glspv::host::Reflection;
use glspv::{Diagnostics, ProgramCode, Target};
use serde::Serialize;
use std::path::Path;

pub type Attempt = Result<Products, Failure>;

#[derive(Default)]
pub struct Products {
    pub warnings: Diagnostics,
    pub moves: Vec<Move>,
    pub reflection: Option<Reflection>,
    /// For `--same-layouts`: the reflection with its names, even if they are not to be reported.
    pub layouts: Option<Reflection>,
    /// The assigned or the converted modules.
    pub rewritten: Vec<Contents>,
    pub emitted: Vec<Contents>,
    pub structs: Option<Contents>,
    pub report: Option<Contents>,
}

/// What is asked for, of every program.
pub struct Recipe<'a> {
    pub arguments: &'a Arguments,
    pub conversion: Option<ConvertOptions>,
}

impl Recipe<'_> {
    pub fn load(&self, job: &Job, target: &Target) -> Result<Vec<Loaded>, Failure> {
        let load = || {
            let stages = job.sources.load(target)?;
            match overridden(&job.sources.spec[job.matrix_start..], &stages) {
                Some(choice) => Err(Failure::Trouble(format!(
                    "the matrix has constant {} twice: a later key is the same constant",
                    choice.key
                ))),
                None => Ok(stages),
            }
        };
        load().map_err(|failure| job.locate(&self.arguments.manifest, failure))
    }

    pub fn attempt(&self, job: &Job) -> Attempt {
        if let Some(options) = &self.conversion {
            return self.of_converted(job, options);
        }
        let stages = self.load(job, &job.target)?;
        let Arguments { emit, structs, same_layouts, .. } = self.arguments;
        if job.target.vulkan && emit.is_none() && (structs.is_some() || *same_layouts) {
            return self.of_vulkan(job, &stages);
        }
        let code = job.linking.link(&stages, &job.target)?;
        let products =
            Products { warnings: linking::warnings(&stages, &code), ..Products::default() };
        self.finish(job, &stages, &code, products, |_| Ok(()))
    }

    /// Takes the modules as they are, as `glspv structs` does, since GL's rules are not theirs.
    fn of_vulkan(&self, job: &Job, stages: &[Loaded]) -> Attempt {
        let mut products = Products::default();
        let reflection =
            self.describe(job, with_names(job).reflect(stages, None)?, &mut products)?;
        if self.arguments.reports.is_some() {
            products.report = Some(self.report_file(&reflect::Report { reflection: &reflection })?);
        }
        Ok(Products { reflection: Some(reflection), ..products })
    }

    /// Makes the structs and layouts of `products`, and gives `reflection` as it is to be reported.
    fn describe(
        &self,
        job: &Job,
        reflection: Reflection,
        products: &mut Products,
    ) -> Result<Reflection, Failure> {
        products.layouts = self.arguments.same_layouts.then(|| reflection.clone());
        let reflection = if job.linking.no_names { reflection.without_names() } else { reflection };
        if let Some(mut options) = self.arguments.style.options() {
            options.prefix = job.prefix.clone().unwrap_or(options.prefix);
            let name = structs::file_name(options.language).to_owned();
            products.structs = Some((name, reflection.structs(&options)?.into_bytes()));
        }
        Ok(reflection)
    }

    pub fn of_assigned(&self, job: &Job, mut stages: Vec<Loaded>, assigned: Assigned) -> Attempt {
        let (code, warnings, moves) =
            assign::link(&mut stages, assigned, &job.target, job.linking)?;
        let rewritten = assign::contents(&stages);
        let products = Products { warnings, moves, rewritten, ..Products::default() };
        self.finish(job, &stages, &code, products, |_| Ok(()))
    }

    fn of_converted(&self, job: &Job, options: &ConvertOptions) -> Attempt {
        let originals = self.load(job, &Target::vulkan())?;
        let converted = convert::convert(&originals, options)?;
        if job.linking.deny_warnings {
            linking::deny(&converted.warnings)?;
        }
        let reload = |(stage, (_, words)): (&Loaded, &(_, Vec<u32>))| {
            stage.reload(bytemuck::cast_slice(words), &[], &job.target)
        };
        let stages = originals.iter().zip(&converted.modules).map(reload);
        let stages = stages.collect::<Result<Vec<_>, _>>()?;
        let code = job.linking.link(&stages, &job.target)?;
        let (rewritten, mut warnings) =
            (convert::contents(&converted)?, converted.warnings.clone());
        warnings.append(linking::warnings(&stages, &code));
        let products = Products { warnings, rewritten, ..Products::default() };
        self.finish(job, &stages, &code, products, |reflection| {
            if !converted.bindings.flat_blocks.is_empty() {
                let original = with_names(job).reflect(&originals, None)?;
                restore_flat_blocks(reflection, &original, &converted.bindings);
            }
            Ok(())
        })
    }

    /// Adds what is made in the same way from any linked program.
    fn finish(
        &self,
        job: &Job,
        stages: &[Loaded],
        code: &ProgramCode,
        mut products: Products,
        amend: impl FnOnce(&mut Reflection) -> Result<(), Diagnostics>,
    ) -> Attempt {
        let Arguments { emit, emitting, structs, reports, same_layouts, options, .. } =
            self.arguments;
        if emit.is_some() {
            products.emitted = emitting.files(code).map_err(|errors| name_files(stages, errors))?;
        }
        let reflection = match structs.is_some() || reports.is_some() || *same_layouts {
            true => Some(with_names(job).reflect(stages, Some(code))?),
            false => with_names(job).reflect_for(options.output, stages, code),
        };
        let Some(mut reflection) = reflection else { return Ok(products) };
        amend(&mut reflection)?;
        let reflection = self.describe(job, reflection, &mut products)?;
        if reports.is_some() {
            Output { format: Format::Json, quiet: false }.check_size(code.program())?;
            let varyings = code.varyings()?;
            let report = LinkReport::linked(code.program(), &varyings, Some(&reflection));
            products.report = Some(self.report_file(&report.with_warnings(&products.warnings))?);
        }
        Ok(Products { reflection: Some(reflection), ..products })
    }

    pub fn report_file(&self, report: &impl Serialize) -> Result<Contents, Failure> {
        let (mut bytes, format) = (Vec::new(), self.arguments.options.output.format);
        let name = report_name(format);
        let written = match format {
            Format::Ron => output::write_ron(&mut bytes, report),
            _ => output::write_json(&mut bytes, report),
        };
        written.map_err(|error| Failure::of_file(Path::new(name), error))?;
        Ok((name.to_owned(), bytes))
    }
}

pub fn report_name(format: Format) -> &'static str {
    if matches!(format, Format::Ron) { "report.ron" } else { "report.json" }
}

fn with_names(job: &Job) -> Linking {
    Linking { no_names: false, ..job.linking }
}

/// A block that GL cannot lay out has become an array of words, but its bytes are still those of
/// the `original`, whose members the application needs.
fn restore_flat_blocks(reflection: &mut Reflection, original: &Reflection, bindings: &Bindings) {
    use glspv::convert::BufferKind;
    use glspv::host::BlockKind::{PushConstant, Storage, Uniform};
    for flat in &bindings.flat_blocks {
        let (kind, list) = match flat.kind {
            BufferKind::UniformBlock => (Uniform, &bindings.uniform_blocks),
            BufferKind::StorageBlock => (Storage, &bindings.storage_blocks),
        };
        let source = match list.iter().find(|entry| entry.gl_binding == flat.gl_binding) {
            Some(entry) => (kind, entry.set, Some(entry.binding)),
            None => (PushConstant, 0, None),
        };
        // Of several views of one buffer, the one of this name.
        let is_other = |name: &str| !flat.name.starts_with(name);
        let views = original.blocks.iter().filter(|it| (it.kind, it.set, it.binding) == source);
        let from = views.min_by_key(|it| (it.name != flat.name, is_other(&it.name)));
        let views = reflection.blocks.iter_mut();
        let views = views.filter(|it| (it.kind, it.binding) == (kind, Some(flat.gl_binding)));
        if let Some((from, to)) = from.zip(views.min_by_key(|it| it.name != flat.name)) {
            (to.members, to.size) = (from.members.clone(), from.size);
        }
    }
}
