//! A seeded sample of the GLSL tests in Debian's piglit package, as tests of SPIR-V.

use super::runner::Runner;
use crate::support::{files_under, repository};
use crate::tools::run;
use glspv_harness::shader_test::ShaderTest;
use glspv_harness::tools;
use std::path::{Path, PathBuf};
use std::process::Command;

/// How many tests share a compiler's process, and a runner's.
const BATCH: usize = 100;

/// A test that passes from GLSL, and whose stages all compile.
pub struct Counted {
    /// Its path in piglit, without the extension.
    pub name: String,
    /// The test with SPIR-V in place of its GLSL.
    pub file: PathBuf,
}

pub struct Sample {
    folder: PathBuf,
    order: Vec<String>,
    /// How many tests have been looked at.
    pub drawn: usize,
}

/// FNV-1a with a last mix. The order must not change with Rust's own hasher.
fn rank(seed: u64, name: &str) -> u64 {
    let bytes = seed.to_le_bytes().into_iter().chain(name.bytes());
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325, step);
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Sample {
    /// `set` is an argument of `scripts/piglit-tests`.
    pub fn new(set: &str, seed: u64) -> Sample {
        let folder = run(Command::new(repository("../scripts/piglit-tests")).arg(set));
        let folder = PathBuf::from(folder.trim_end());
        let name = |path: PathBuf| {
            path.strip_prefix(&folder).unwrap().with_extension("").display().to_string()
        };
        let mut order: Vec<_> = files_under(&folder, "shader_test").into_iter().map(name).collect();
        order.sort_by_cached_key(|name| rank(seed, name));
        Sample { folder, order, drawn: 0 }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.shader_test"))
    }

    /// Draws the next tests, and writes those that count into `scratch`.
    pub fn next_batch(&mut self, scratch: &Path) -> Vec<Counted> {
        let (start, end) = (self.drawn, self.order.len().min(self.drawn + BATCH));
        assert!(start < end, "piglit has no more tests");
        self.drawn = end;
        let read = |name: &String| {
            ShaderTest::parse(&String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap()))
        };
        let tests = self.order[start..end].iter().map(|name| (name, read(name)));
        let tests: Vec<_> = tests.filter(|(_, test)| can_count(test)).collect();

        let sources: Vec<_> = tests.iter().flat_map(|(_, test)| test.glsl_sources()).collect();
        let mut modules = tools::compile_apart(&sources).unwrap().into_iter();
        let compiled = tests.iter().filter_map(|(name, test)| {
            let own: Vec<_> = modules.by_ref().take(test.glsl_sources().len()).collect();
            Some((*name, test, own.into_iter().collect::<Result<Vec<_>, _>>().ok()?))
        });
        let compiled: Vec<_> = compiled.collect();

        let originals: Vec<_> = compiled.iter().map(|(name, ..)| self.path(name)).collect();
        let from_glsl = compiled.iter().zip(Runner::on_mesa().run(&originals));
        let counted = from_glsl.filter(|(_, outcome)| outcome.passed).map(|(test, _)| test);
        let write = |(name, test, modules): &(&String, &ShaderTest, Vec<Vec<u8>>)| {
            let file = scratch.join(format!("{name}.shader_test"));
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(&file, test.with_modules(modules).unwrap().to_string()).unwrap();
            Counted { name: name.to_string(), file }
        };
        counted.map(write).collect()
    }
}

fn can_count(test: &ShaderTest) -> bool {
    let has_spirv = test.lines("require").any(|line| line.starts_with("SPIRV"));
    !test.glsl_sources().is_empty() && !has_spirv
}
