//! Running the `link` and `verify` lines of a test against a linker.

use super::file::{BuildError, ShaderTest, TestShader};
use super::queries::{self, Query};
use crate::program::SpirvStage;
use glspv_linker::Stage;
use glspv_linker::link::LinkOptions;
use glspv_linker::query::Program;
use std::fmt::Display;

/// The starts of the lines that set up, draw or probe. They need a renderer, not a linker.
const DRAWING: [&str; 19] = [
    "atomic counter",
    "block array index",
    "block matrix stride",
    "block offset",
    "block row major",
    "clear",
    "compute",
    "disable",
    "draw",
    "enable",
    "image texture",
    "patch parameter",
    "probe",
    "relative probe",
    "ssbo",
    "tex",
    "uniform",
    "verify query_object",
    "xfb",
];

/// One program of a test, linked with names and without.
#[derive(Clone, Debug)]
pub struct TestProgram {
    /// The stages that were linked.
    pub shaders: Vec<TestShader>,
    /// The result, with names.
    pub program: Program,
    unnamed: Program,
}

impl TestProgram {
    /// The shaders as a driver takes them.
    pub fn stages(&self) -> Vec<SpirvStage<'_>> {
        self.shaders.iter().map(TestShader::as_stage).collect()
    }
}

/// What became of a test's lines.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// Empty if the link failed.
    pub programs: Vec<TestProgram>,
    /// How many `link` and `verify` lines hold.
    pub held: usize,
    /// How many lines were left for a runner that draws.
    pub drawing: usize,
    /// The lines that do not hold, each with what was found.
    pub failures: Vec<String>,
    /// The lines that the runner does not know.
    pub not_understood: Vec<String>,
}

impl Outcome {
    /// Whether every line was understood and holds.
    pub fn passed(&self) -> bool {
        self.failures.is_empty() && self.not_understood.is_empty()
    }
}

impl ShaderTest {
    /// Links the test's shaders with `link`, and holds its `[test]` section against the result.
    pub fn run<E: Display>(
        &self,
        link: impl Fn(&[SpirvStage<'_>], LinkOptions) -> Result<Program, E>,
    ) -> Result<Outcome, BuildError> {
        let (shaders, separable) = (self.shaders()?, self.is_separable());
        let link = |shaders: &[TestShader]| {
            let stages: Vec<_> = shaders.iter().map(TestShader::as_stage).collect();
            let [program, unnamed] = [true, false].map(|names| {
                link(&stages, LinkOptions::new().with_separable(separable).with_names(names))
            });
            Ok(TestProgram { shaders: shaders.to_vec(), program: program?, unnamed: unnamed? })
        };
        let linked: Result<Vec<_>, E> = match separable {
            true => shaders.chunks(1).map(link).collect(),
            false => link(&shaders).map(|program| vec![program]),
        };
        let mut runner = Runner::default();
        match linked {
            Ok(programs) => runner.outcome.programs = programs,
            Err(_) if self.lines("test").any(|line| line == "link error") => {}
            Err(log) => runner.outcome.failures.push(format!("the link fails:\n{log}")),
        }
        self.lines("test").for_each(|line| runner.run(line));
        Ok(runner.outcome)
    }
}

#[derive(Default)]
struct Runner {
    outcome: Outcome,
    /// The program that queries go to.
    active: usize,
    block_binding: u32,
}

impl Runner {
    fn run(&mut self, line: &str) {
        let spaced = line.replace(['(', ')'], " ");
        let words: Vec<_> = spaced.split_whitespace().collect();
        if DRAWING.iter().any(|start| line.starts_with(start)) {
            self.outcome.drawing += 1;
        } else if self.obey(line, &words).is_none() {
            self.outcome.not_understood.push(line.to_owned());
        }
    }

    /// `None` if the line is not understood.
    fn obey(&mut self, line: &str, words: &[&str]) -> Option<()> {
        let programs = &self.outcome.programs;
        match *words {
            ["link", expected @ ("success" | "error")] => {
                self.record(line, expected, if programs.is_empty() { "error" } else { "success" })
            }
            ["block", "binding", binding] => self.block_binding = binding.parse().ok()?,
            ["active", "shader", "program", shader] => {
                let name = shader.strip_prefix("GL_")?.strip_suffix("_SHADER")?;
                let stage: Stage = name.to_lowercase().parse().ok()?;
                self.active = programs.iter().position(|p| p.program.stages().contains(stage))?;
            }
            ["verify", ..] if programs.is_empty() => self.record(line, "a program", "no program"),
            ["verify", ref question @ .., expected] => {
                let TestProgram { program, unnamed, .. } = &programs[self.active];
                let program = if queries::concerns_names(question) { unnamed } else { program };
                let found =
                    Query { program, block_binding: self.block_binding }.answer(question)?;
                self.record(line, &queries::value(expected), &found);
            }
            _ => return None,
        }
        Some(())
    }

    fn record(&mut self, line: &str, expected: &str, found: &str) {
        match expected == found {
            true => self.outcome.held += 1,
            false => self.outcome.failures.push(format!("{line}: found {found}")),
        }
    }
}
