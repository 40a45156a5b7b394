//! From the manifest of `glspv batch` to jobs.

mod syntax;

use crate::failure::Failure;
use crate::linking::Linking;
use crate::load::Sources;
use crate::options::Options;
use crate::{files, target};
use glspv::Target;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use syntax::{Mention, Program, Settings};

/// One program, with all of its options settled.
pub struct Job {
    pub name: String,
    pub sources: Sources,
    pub linking: Linking,
    pub target: Arc<Target>,
    /// For each file, the line of the manifest that names it.
    lines: Vec<usize>,
}

impl Job {
    /// Points `failure` at the first file that is not there, or else at the program's first.
    pub fn locate(&self, manifest: &Path, failure: Failure) -> Failure {
        let file = self.sources.files.iter().position(|file| !file.is_file());
        failure.at_line(manifest, self.lines[file.unwrap_or(0)])
    }
}

/// A manifest's text, and what the command line adds to it.
pub struct Manifest<'a> {
    path: &'a Path,
    options: &'a Options,
    text: String,
    /// The address of each line break.
    breaks: Vec<usize>,
    /// Each target that has been looked up, by name; the command line's has none.
    targets: HashMap<Option<PathBuf>, Arc<Target>>,
    /// Known once the manifest has been read to its end.
    settings: Option<Settings>,
}

impl<'a> Manifest<'a> {
    pub fn open(path: &'a Path, options: &'a Options) -> Result<Self, Failure> {
        let text = files::read_text(path)?;
        let breaks = text.matches('\n').map(|found| found.as_ptr().addr()).collect();
        Ok(Manifest { path, options, text, breaks, targets: HashMap::new(), settings: None })
    }

    /// Gives each job to `start` as soon as it is read, and says whether those jobs stand. They do
    /// not if a setting follows the programs; then those of a second call will.
    pub fn read(&mut self, mut start: impl FnMut(Job)) -> Result<bool, Failure> {
        let (text, known) = (std::mem::take(&mut self.text), self.settings.take());
        let (path, mut assumed, mut failure) = (self.path, known, None);
        let reader = syntax::Manifest(|so_far: &Settings, program| {
            if failure.is_none() {
                let settings = assumed.get_or_insert_with(|| so_far.clone());
                failure = self.job(settings, program).map(&mut start).err();
            }
        });
        let settings =
            files::parse_ron(path, &text, |text| glspv::ron_file::parse_with(text, reader))?;
        let stands = assumed.as_ref() == Some(&settings);
        (self.text, self.settings) = (text, Some(settings));
        failure.filter(|_| stands).map_or(Ok(stands), Err)
    }

    fn line(&self, mention: &Mention) -> usize {
        self.breaks.partition_point(|&at| at < mention.address) + 1
    }

    fn folder(&self) -> &'a Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn target(&mut self, name: Option<&Mention>) -> Result<Arc<Target>, Failure> {
        let key = name.map(|name| name.path.clone());
        if let Some(known) = self.targets.get(&key) {
            return Ok(known.clone());
        }
        let target = match name {
            Some(name) => target::find(&name.path, self.folder())
                .map_err(|failure| failure.at_line(self.path, self.line(name)))?,
            None => self.options.target.or(Target::desktop)?,
        };
        Ok(self.targets.entry(key).or_insert(Arc::new(target)).clone())
    }

    /// A program's own options beat the command line's, which beat the manifest's.
    fn job(&mut self, settings: &Settings, program: Program) -> Result<Job, Failure> {
        let Options { linking, target: option, .. } = self.options;
        // It is looked up even if no program uses it, so that a mistake in it is found.
        let default = self.target(settings.target.as_ref().filter(|_| option.target.is_none()))?;
        let files = &program.files.0;
        let listed = files.iter().map(|file| file.path.to_string_lossy());
        let names = !linking.no_names && settings.names.unwrap_or(true);
        Ok(Job {
            name: program.name.unwrap_or_else(|| listed.collect::<Vec<_>>().join(" + ")),
            sources: Sources {
                files: files.iter().map(|file| self.folder().join(&file.path)).collect(),
                entry: program.entry,
                spec: program.spec,
            },
            linking: Linking {
                separable: program.separable.unwrap_or(linking.separable || settings.separable),
                no_names: !program.names.unwrap_or(names),
            },
            target: program.target.as_ref().map_or(Ok(default), |name| self.target(Some(name)))?,
            lines: files.iter().map(|file| self.line(file)).collect(),
        })
    }
}
