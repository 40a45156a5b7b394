//! The modules to measure: those under some folders, and the project's own benchmark shaders.

use crate::cache::cached;
use crate::jobs;
use anyhow::{Context, Result};
use glspv::{Stage, Target};
use glspv_harness::shader_test::ShaderTest;
use glspv_harness::tools;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

const OWN_SHADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders");

/// One module, or the modules of a program one after another.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub words: Vec<u32>,
    /// Where each module lies among those.
    modules: Vec<Range<usize>>,
}

impl Input {
    pub fn new(name: impl ToString, bytes: &[u8]) -> Input {
        Input::of_program(name, &[bytes])
    }

    fn of_program(name: impl ToString, modules: &[impl AsRef<[u8]>]) -> Input {
        let mut input = Input { name: name.to_string(), words: Vec::new(), modules: Vec::new() };
        for bytes in modules {
            let start = input.words.len();
            input
                .words
                .extend(bytes.as_ref().as_chunks().0.iter().copied().map(u32::from_ne_bytes));
            input.modules.push(start..input.words.len());
        }
        input
    }

    pub fn modules(&self) -> impl Iterator<Item = &[u32]> {
        self.modules.iter().map(|range| &self.words[range.clone()])
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }
}

/// The modules of each job. No list holds a module twice.
#[derive(Debug, Default)]
pub struct Inputs {
    /// GL modules. A `.spv` file that does not link as it is comes here converted.
    pub link: Vec<Input>,
    pub ir: Vec<Input>,
    pub convert: Vec<Input>,
    /// Whole GL programs: each test, and each folder whose modules link together. A GL module of
    /// any other folder is a program on its own.
    pub programs: Vec<Input>,
}

impl Inputs {
    /// What is under `folders`.
    pub fn under(folders: &[PathBuf]) -> Result<Inputs> {
        let mut inputs = Inputs::default();
        let mut by_folder = BTreeMap::<PathBuf, Vec<Input>>::new();
        for folder in folders {
            for_each_file(folder, |path, extension| match extension {
                "spv" => {
                    let input = Input::new(path.display(), &std::fs::read(path)?);
                    inputs.add_module(input.clone());
                    by_folder.entry(path.with_file_name("")).or_default().push(input);
                    Ok(())
                }
                "shader_test" => inputs.add_test(path),
                _ => Ok(()),
            })?;
        }
        by_folder
            .into_iter()
            .for_each(|(folder, modules)| inputs.add_programs(folder.display(), modules));
        Ok(inputs.without_repeats())
    }

    /// What is under `folders`, and the project's own shaders.
    pub fn gather(folders: &[PathBuf]) -> Result<Inputs> {
        let mut inputs = Inputs::under(folders)?;
        let mut own = BTreeMap::<PathBuf, Vec<Input>>::new();
        let mut add_own = |path: &Path, stage| {
            inputs
                .add_own(path, stage)
                .map(|plain| own.entry(path.with_extension("")).or_default().push(plain))
        };
        for_each_file(OWN_SHADERS.as_ref(), |path, extension| match extension {
            "vert" => add_own(path, Stage::Vertex),
            "frag" => add_own(path, Stage::Fragment),
            "comp" => add_own(path, Stage::Compute),
            _ => Ok(()),
        })?;
        own.into_iter().for_each(|(stem, modules)| inputs.add_programs(stem.display(), modules));
        Ok(inputs.without_repeats())
    }

    fn without_repeats(mut self) -> Inputs {
        for list in [&mut self.link, &mut self.ir, &mut self.convert, &mut self.programs] {
            let mut seen = HashSet::new();
            list.retain(|input| seen.insert(input.words.clone()));
        }
        self
    }

    fn add_programs(&mut self, name: impl ToString, modules: Vec<Input>) {
        let whole = Input::of_program(name, &modules.iter().map(Input::bytes).collect::<Vec<_>>());
        match jobs::checked_link(whole.modules(), &Target::desktop(), drop) {
            Ok(()) => self.programs.push(whole),
            Err(_) => self.programs.extend(modules),
        }
    }

    fn add_module(&mut self, input: Input) {
        if jobs::link(input.bytes(), &Target::desktop(), drop).is_ok() {
            self.link.push(input.clone());
        } else {
            // A module that cannot be converted has no link job.
            _ = jobs::convert(input.bytes(), &Target::vulkan(), |converted| {
                let name = format!("{} (converted)", input.name);
                let modules = converted.modules.into_iter();
                self.link.extend(
                    modules.map(|(_, words)| Input::new(&name, bytemuck::cast_slice(&words))),
                );
            });
        }
        self.add_vulkan(input);
    }

    fn add_test(&mut self, path: &Path) -> Result<()> {
        let text = std::fs::read_to_string(path)?;
        let built = cached(("test", &text), || {
            let shaders = ShaderTest::parse(&text).shaders()?.into_iter();
            Ok(shaders.map(|shader| shader.bytes).collect::<Vec<_>>())
        });
        let modules = built.unwrap_or_else(|error| {
            eprintln!("leaving out {}: {}", path.display(), glspv::Printable(&error.to_string()));
            Vec::new()
        });
        self.programs.push(Input::of_program(path.display(), &modules));
        for (index, bytes) in modules.iter().enumerate() {
            let input = Input::new(format!("{} ({index})", path.display()), bytes);
            self.ir.push(input.clone());
            self.link.push(input);
        }
        Ok(())
    }

    /// Gives the shader as it is compiled for GL.
    fn add_own(&mut self, path: &Path, stage: Stage) -> Result<Input> {
        let source = std::fs::read_to_string(path)?;
        let build = |flavor: &str| -> Result<[Input; 2]> {
            let [plain, optimized] = cached((flavor, stage as u32, &source), || {
                let plain = tools::compile(stage, &source, &[flavor])?;
                let optimized = tools::optimize(&plain)?;
                Ok([plain, optimized])
            })?;
            let name = format!("{} {flavor}", path.display());
            Ok([Input::new(&name, &plain), Input::new(name + " -O", &optimized)])
        };
        let [plain, optimized] = build("-G")?;
        self.link.extend([plain.clone(), optimized]);
        build("-V")?.into_iter().for_each(|input| self.add_vulkan(input));
        Ok(plain)
    }

    fn add_vulkan(&mut self, input: Input) {
        self.ir.push(input.clone());
        self.convert.push(input);
    }
}

/// Calls `visit` with the path and extension of each file under `folder`, in the order of their names.
fn for_each_file(folder: &Path, mut visit: impl FnMut(&Path, &str) -> Result<()>) -> Result<()> {
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type().is_file() {
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            visit(path, &extension).with_context(|| path.display().to_string())?;
        }
    }
    Ok(())
}
