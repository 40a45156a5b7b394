//! The modules to measure: those under some folders, and the project's own benchmark shaders.

use crate::cache::cached;
use crate::jobs;
use anyhow::{Context, Result};
use glspv::{Stage, Target};
use glspv_harness::shader_test::ShaderTest;
use glspv_harness::tools::{self, ToolError};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const OWN_SHADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders");

/// One module.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub words: Vec<u32>,
}

impl Input {
    fn new(name: impl ToString, bytes: &[u8]) -> Input {
        let words = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
        Input { name: name.to_string(), words }
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    /// Whether `spirv-val` takes the module as one for OpenGL.
    pub fn is_valid_gl(&self) -> Result<bool> {
        cached(("valid", &self.words), || match tools::validate(self.bytes(), "opengl4.5") {
            Err(error @ ToolError::NotRun(..)) => Err(error.into()),
            verdict => Ok(verdict.is_ok()),
        })
    }
}

/// The modules of each job. No list holds a module twice.
#[derive(Debug, Default)]
pub struct Inputs {
    /// GL modules. A `.spv` file that does not link as it is comes here converted.
    pub link: Vec<Input>,
    pub ir: Vec<Input>,
    pub convert: Vec<Input>,
}

impl Inputs {
    pub fn gather(folders: &[PathBuf]) -> Result<Inputs> {
        let mut inputs = Inputs::default();
        for folder in folders {
            for_each_file(folder, |path, extension| match extension {
                "spv" => inputs.add_module(path),
                "shader_test" => inputs.add_test(path),
                _ => Ok(()),
            })?;
        }
        for_each_file(OWN_SHADERS.as_ref(), |path, extension| match extension {
            "vert" => inputs.add_own(path, Stage::Vertex),
            "frag" => inputs.add_own(path, Stage::Fragment),
            "comp" => inputs.add_own(path, Stage::Compute),
            _ => Ok(()),
        })?;
        for list in [&mut inputs.link, &mut inputs.ir, &mut inputs.convert] {
            let mut seen = HashSet::new();
            list.retain(|input| seen.insert(input.words.clone()));
        }
        Ok(inputs)
    }

    fn add_module(&mut self, path: &Path) -> Result<()> {
        let input = Input::new(path.display(), &std::fs::read(path)?);
        if jobs::link(input.bytes(), &Target::desktop(), drop).is_ok() {
            self.link.push(input.clone());
        } else {
            // A module that cannot be converted has no link job.
            _ = jobs::convert(input.bytes(), &Target::vulkan(), |converted| {
                let name = format!("{} (converted)", input.name);
                let modules = converted.modules.into_iter();
                self.link.extend(modules.map(|(_, words)| Input { name: name.clone(), words }));
            });
        }
        self.add_vulkan(input);
        Ok(())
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
        for (index, bytes) in modules.iter().enumerate() {
            let input = Input::new(format!("{} ({index})", path.display()), bytes);
            self.ir.push(input.clone());
            self.link.push(input);
        }
        Ok(())
    }

    fn add_own(&mut self, path: &Path, stage: Stage) -> Result<()> {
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
        self.link.extend(build("-G")?);
        build("-V")?.into_iter().for_each(|input| self.add_vulkan(input));
        Ok(())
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
