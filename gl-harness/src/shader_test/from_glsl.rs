//! Making a test of SPIR-V from a test of GLSL.

use super::file::{Section, ShaderTest, section_name};
use crate::tools::{self, ToolError};
use glspv_linker::Stage;

/// The runner's own SPIR-V for this stage has no names.
const PASSTHROUGH: &str = "in vec4 piglit_vertex;\nvoid main() { gl_Position = piglit_vertex; }\n";

impl Section {
    /// Its stage and its source as GLSL 4.50, if it holds GLSL.
    fn glsl(&self) -> Option<(Stage, String)> {
        let (stage, body) = match self.name.as_str() {
            "vertex shader passthrough" => (Stage::Vertex, PASSTHROUGH),
            name => (Stage::ALL.into_iter().find(|&it| section_name(it) == name)?, &*self.body),
        };
        let lines = body.split_inclusive('\n').filter(|line| !line.trim().starts_with("#version"));
        Some((stage, std::iter::once("#version 450\n").chain(lines).collect()))
    }
}

impl ShaderTest {
    /// The source of each GLSL section, with `#version 450` in place of its own version.
    pub fn glsl_sources(&self) -> Vec<(Stage, String)> {
        self.sections.iter().filter_map(Section::glsl).collect()
    }

    /// The same test under `SPIRV ONLY`, with one of `modules` for each of [`Self::glsl_sources`].
    pub fn with_modules(&self, modules: &[Vec<u8>]) -> Result<ShaderTest, ToolError> {
        let (mut test, mut modules) = (self.clone(), modules.iter());
        for section in &mut test.sections {
            if section.name == "require" {
                section.body.insert_str(0, "SPIRV ONLY\n");
            }
            let Some((stage, _)) = section.glsl() else { continue };
            let Some(module) = modules.next() else { break };
            section.name = format!("{} spirv", section_name(stage));
            section.body = tools::disassemble(module)?;
        }
        Ok(test)
    }
}
