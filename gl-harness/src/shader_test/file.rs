//! A `.shader_test` file: its sections, and its shaders as SPIR-V.

use crate::program::SpirvStage;
use crate::tools::{self, ToolError};
use glspv_linker::Stage;
use std::fmt;

/// What `[vertex shader passthrough]` stands for. The compiler lists `gl_VertexID` and
/// `gl_InstanceID` as inputs of any vertex shader, and the tests count on both.
const PASSTHROUGH: &str = "#version 450
layout(location = 0) in vec4 piglit_vertex;
void main() { gl_Position = piglit_vertex; }
";

/// Why a test has no shaders to link.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The compiler or assembler refused a stage.
    #[error("the {0} shader: {1}")]
    Tool(Stage, ToolError),
    /// This line of a `specializations` section is malformed.
    #[error("`{0}` is not a specialization, such as `uint 0 42` or `float 1 0.5`")]
    Specialization(String),
}

/// A line such as `[vertex shader]`, and the lines up to the next one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// The heading without its brackets.
    pub name: String,
    /// The lines under the heading.
    pub body: String,
}

/// A test file. It displays as the text that it was parsed from, with any changes made since.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShaderTest {
    /// The comments before the first section.
    pub preface: String,
    /// In the file's order.
    pub sections: Vec<Section>,
}

/// One stage of a test, as SPIR-V.
#[derive(Clone, Debug)]
pub struct TestShader {
    /// The stage that its section names.
    pub stage: Stage,
    /// The module.
    pub bytes: Vec<u8>,
    /// Each `SpecId` with the bits of its value.
    pub constants: Vec<(u32, u32)>,
}

impl TestShader {
    /// The shader as a driver takes it, with the entry point `main`.
    pub fn as_stage(&self) -> SpirvStage<'_> {
        SpirvStage { constants: &self.constants, ..SpirvStage::new(self.stage, &self.bytes) }
    }
}

/// The name of `stage`'s GLSL section. Its others add ` spirv` or ` specializations`.
pub fn section_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vertex shader",
        Stage::TessControl => "tessellation control shader",
        Stage::TessEvaluation => "tessellation evaluation shader",
        Stage::Geometry => "geometry shader",
        Stage::Fragment => "fragment shader",
        Stage::Compute => "compute shader",
    }
}

impl ShaderTest {
    /// Splits `text` at its headings. Any text is accepted.
    pub fn parse(text: &str) -> ShaderTest {
        let mut test = ShaderTest::default();
        for line in text.split_inclusive('\n') {
            let heading = line.trim_end().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            match (heading, test.sections.last_mut()) {
                (Some(name), _) => {
                    test.sections.push(Section { name: name.into(), body: String::new() })
                }
                (None, Some(section)) => section.body.push_str(line),
                (None, None) => test.preface.push_str(line),
            }
        }
        test
    }

    /// The bodies of the sections called `name`.
    pub fn bodies(&self, name: &str) -> impl Iterator<Item = &str> {
        let sections = self.sections.iter().filter(move |section| section.name == name);
        sections.map(|section| section.body.as_str())
    }

    /// The trimmed lines of the sections called `name`, without blank ones and comments.
    pub fn lines(&self, name: &str) -> impl Iterator<Item = &str> {
        let lines = self.bodies(name).flat_map(str::lines).map(str::trim);
        lines.filter(|line| !line.is_empty() && !line.starts_with(['#', ';']))
    }

    /// Whether each stage is a separable program of its own.
    pub fn is_separable(&self) -> bool {
        self.lines("require").any(|line| line == "SSO ENABLED")
    }

    /// Builds the shaders, in pipeline order: from assembly where a stage has it, else from GLSL.
    pub fn shaders(&self) -> Result<Vec<TestShader>, BuildError> {
        let mut shaders = Vec::new();
        for stage in Stage::ALL {
            let name = format!("{} specializations", section_name(stage));
            let parse =
                |line| specialization(line).ok_or_else(|| BuildError::Specialization(line.into()));
            let constants = self.lines(&name).map(parse).collect::<Result<Vec<_>, _>>()?;
            let modules = self.modules(stage).map_err(|error| BuildError::Tool(stage, error))?;
            shaders.extend(modules.into_iter().map(|bytes| TestShader {
                stage,
                bytes,
                constants: constants.clone(),
            }));
        }
        Ok(shaders)
    }

    fn modules(&self, stage: Stage) -> Result<Vec<Vec<u8>>, ToolError> {
        let name = section_name(stage);
        let (assembly, passthrough) = (format!("{name} spirv"), format!("{name} passthrough"));
        if self.bodies(&assembly).next().is_some() {
            // The format's comments start with `#`, which the assembler does not know.
            let code = |body: &str| {
                body.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect::<String>()
            };
            return self
                .bodies(&assembly)
                .map(|body| tools::assemble(&code(body), "opengl4.5"))
                .collect();
        }
        let sources = self.bodies(name).chain(self.bodies(&passthrough).map(|_| PASSTHROUGH));
        sources.map(|source| tools::compile(stage, source, &["-G"])).collect()
    }
}

fn specialization(line: &str) -> Option<(u32, u32)> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["uint", id, value] => Some((id.parse().ok()?, value.parse().ok()?)),
        ["float", id, value] => Some((id.parse().ok()?, value.parse::<f32>().ok()?.to_bits())),
        _ => None,
    }
}

impl fmt::Display for ShaderTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.preface.as_str();
        for section in &self.sections {
            let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            writeln!(f, "{text}{line_end}[{}]", section.name)?;
            text = &section.body;
        }
        f.write_str(text)
    }
}
