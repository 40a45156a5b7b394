//! piglit's `.shader_test` format: its sections, its shaders, and a runner for its queries.

mod file;
mod from_glsl;
mod queries;
mod runner;

pub use file::{BuildError, Section, ShaderTest, TestShader, section_name};
pub use runner::{Outcome, TestProgram};
