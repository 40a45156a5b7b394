//! Writing what `glspv batch` has made, each program into a folder of its name.

use super::Arguments;
use super::manifest::Job;
use super::products::{Products, report_name};
use crate::failure::Failure;
use crate::files::{self, Contents};
use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};

pub struct Folders<'a> {
    arguments: &'a Arguments,
    /// The files that the batch reads, by their folders. No output may replace one.
    inputs: BTreeMap<PathBuf, Vec<PathBuf>>,
}

impl<'a> Folders<'a> {
    /// Checks that every program has a folder of its own, if anything is to be written.
    pub fn new(arguments: &'a Arguments, jobs: &[Job]) -> Result<Self, Failure> {
        let Arguments { assign, folder, emit, structs, reports, manifest, .. } = arguments;
        let mut folders = Folders { arguments, inputs: BTreeMap::new() };
        let options = [
            ("--assign", assign),
            ("--convert", folder),
            ("--emit", emit),
            ("--structs", structs),
            ("--reports", reports),
        ];
        let Some((option, _)) = options.into_iter().find(|option| option.1.is_some()) else {
            return Ok(folders);
        };
        let whole =
            |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        if emit.is_some()
            && emit.as_ref().map(whole) == assign.as_ref().or(folder.as_ref()).map(whole)
        {
            return Err(Failure::Trouble(format!("--emit and {option} need different folders")));
        }
        let mut names = HashSet::new();
        for job in jobs {
            let name = Path::new(&job.name);
            let is_plain = name.components().all(|part| matches!(part, Component::Normal(_)));
            if !job.is_named || !is_plain || job.name.is_empty() || !names.insert(name) {
                let cause = "needs a `name` that is a relative path, and no other program's";
                return Err(job.locate(manifest, Failure::Trouble(format!("{option} {cause}"))));
            }
        }
        let files: HashSet<_> = jobs.iter().flat_map(|job| &job.sources.files).collect();
        for file in files.into_iter().chain([manifest]).filter_map(|file| file.canonicalize().ok())
        {
            folders.inputs.entry(file.parent().unwrap_or(&file).to_owned()).or_default().push(file);
        }
        Ok(folders)
    }

    pub fn write(&self, job: &Job, products: &mut Products) -> Result<(), Failure> {
        let Arguments { assign, folder, emit, structs, .. } = self.arguments;
        let rewritten = assign.as_ref().or(folder.as_ref());
        for (root, modules) in
            [(rewritten, &products.rewritten), (emit.as_ref(), &products.emitted)]
        {
            if let Some(folder) = root.map(|root| root.join(&job.name)) {
                files::write_all(&folder, modules, self.inputs_in(&folder))?;
            }
        }
        self.write_file(structs.as_deref(), job, products.structs.take())?;
        self.write_report(job, products.report.take())
    }

    /// Removes what an earlier run wrote for `job`, which must not pass for the result of this one.
    pub fn clear(&self, job: &Job, keeps_report: bool) -> Result<(), Failure> {
        let Arguments { assign, folder, emit, structs, style, reports, options, .. } =
            self.arguments;
        let path =
            |root: &Option<PathBuf>, name: &str| Some(root.as_ref()?.join(&job.name).join(name));
        let mut paths =
            vec![path(reports, report_name(options.output.format)).filter(|_| !keeps_report)];
        paths.extend(
            style.options().map(|it| path(structs, crate::structs::file_name(it.language))),
        );
        for name in files::output_names() {
            let ours = |root| path(root, &name).filter(|path| files::is_earlier_output(path));
            paths.extend([assign, folder, emit].map(ours));
        }
        let remove = |path: PathBuf| {
            // The file of `--bindings` can be an earlier output, and the next run needs it again.
            let mut inputs = self.inputs_in(path.parent().unwrap_or(&path)).to_vec();
            inputs.extend(self.arguments.converting.bindings.clone());
            files::remove(&path, &inputs)
        };
        paths.into_iter().flatten().try_for_each(remove)
    }

    pub fn write_report(&self, job: &Job, report: Option<Contents>) -> Result<(), Failure> {
        self.write_file(self.arguments.reports.as_deref(), job, report)
    }

    fn write_file(
        &self,
        root: Option<&Path>,
        job: &Job,
        file: Option<Contents>,
    ) -> Result<(), Failure> {
        let Some((root, (name, bytes))) = root.zip(file) else { return Ok(()) };
        let folder = root.join(&job.name);
        files::update(&folder.join(name), bytes, self.inputs_in(&folder))
    }

    fn inputs_in(&self, folder: &Path) -> &[PathBuf] {
        let inputs = folder.canonicalize().ok().and_then(|folder| self.inputs.get(&folder));
        inputs.map_or(&[], Vec::as_slice)
    }
}
