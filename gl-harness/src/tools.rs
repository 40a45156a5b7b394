//! The Khronos tools that build and check test shaders: `glslangValidator` and SPIRV-Tools.

use glspv_linker::Stage;
use std::process::Command;

/// Why a tool gave no module.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    /// The named tool could not be started, or its files not written.
    #[error("cannot run `{0}` (Debian: glslang-tools, spirv-tools): {1}")]
    NotRun(&'static str, std::io::Error),
    /// The named tool refused its input, with this log.
    #[error("`{0}` failed:\n{1}")]
    Failed(&'static str, String),
}

/// Runs `tool` on a file called `name` that holds `input`, and returns what it writes to `out.spv`.
fn run(tool: &'static str, name: &str, input: &[u8], flags: &[&str]) -> Result<Vec<u8>, ToolError> {
    let not_run = |error| ToolError::NotRun(tool, error);
    let folder = tempfile::tempdir().map_err(not_run)?;
    let written = folder.path().join("out.spv");
    std::fs::write(folder.path().join(name), input).map_err(not_run)?;
    std::fs::write(&written, []).map_err(not_run)?;
    let output =
        Command::new(tool).current_dir(&folder).arg(name).args(flags).output().map_err(not_run)?;
    if !output.status.success() {
        let log = [output.stdout, output.stderr].concat();
        return Err(ToolError::Failed(tool, String::from_utf8_lossy(&log).into_owned()));
    }
    std::fs::read(written).map_err(not_run)
}

/// Compiles GLSL. `flags` hold `-G` for GL or `-V` for Vulkan.
pub fn compile(stage: Stage, source: &str, flags: &[&str]) -> Result<Vec<u8>, ToolError> {
    let extension = match stage {
        Stage::Vertex => "vert",
        Stage::TessControl => "tesc",
        Stage::TessEvaluation => "tese",
        Stage::Geometry => "geom",
        Stage::Fragment => "frag",
        Stage::Compute => "comp",
    };
    let flags = [flags, &["-o", "out.spv"]].concat();
    run("glslangValidator", &format!("shader.{extension}"), source.as_bytes(), &flags)
}

/// Assembles SPIR-V for `environment`, such as `opengl4.5` or `spv1.4`. Numeric ids are kept.
pub fn assemble(source: &str, environment: &str) -> Result<Vec<u8>, ToolError> {
    let flags = ["--target-env", environment, "--preserve-numeric-ids", "-o", "out.spv"];
    run("spirv-as", "shader.spvasm", source.as_bytes(), &flags)
}

/// Runs `spirv-opt -O`.
pub fn optimize(module: &[u8]) -> Result<Vec<u8>, ToolError> {
    run("spirv-opt", "in.spv", module, &["-O", "-o", "out.spv"])
}

/// Runs `spirv-val` for `environment`.
pub fn validate(module: &[u8], environment: &str) -> Result<(), ToolError> {
    run("spirv-val", "in.spv", module, &["--target-env", environment]).map(drop)
}

/// Runs `spirv-dis`.
pub fn disassemble(module: &[u8]) -> Result<String, ToolError> {
    let text = run("spirv-dis", "in.spv", module, &["-o", "out.spv"])?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
