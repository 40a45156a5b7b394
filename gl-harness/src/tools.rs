//! The Khronos tools that build and check test shaders: `glslangValidator`, `glslc` and SPIRV-Tools.

use glspv_linker::Stage;
use std::process::Command;

/// Why a tool gave no module.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    /// The named tool could not be started, or its files not written.
    #[error("cannot run `{0}` (Debian: glslang-tools, glslc, spirv-tools): {1}")]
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

fn extension(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vert",
        Stage::TessControl => "tesc",
        Stage::TessEvaluation => "tese",
        Stage::Geometry => "geom",
        Stage::Fragment => "frag",
        Stage::Compute => "comp",
    }
}

/// Compiles GLSL. `flags` hold `-G` for GL or `-V` for Vulkan.
pub fn compile(stage: Stage, source: &str, flags: &[&str]) -> Result<Vec<u8>, ToolError> {
    let flags = [flags, &["-o", "out.spv"]].concat();
    run("glslangValidator", &format!("shader.{}", extension(stage)), source.as_bytes(), &flags)
}

/// Compiles each source alone, as `glslangValidator -G --aml --amb` does, and gives its module, or
/// else the log of all sources. One `glslc` takes them all, since glslang is slow to start.
pub fn compile_apart(
    sources: &[(Stage, impl AsRef<str>)],
) -> Result<Vec<Result<Vec<u8>, ToolError>>, ToolError> {
    let not_run = |error| ToolError::NotRun("glslc", error);
    let folder = tempfile::tempdir().map_err(not_run)?;
    let mut names = Vec::new();
    for (index, (stage, source)) in sources.iter().enumerate() {
        names.push(format!("{index}.{}", extension(*stage)));
        std::fs::write(folder.path().join(&names[index]), source.as_ref()).map_err(not_run)?;
    }
    let flags = ["-c", "--target-env=opengl", "-fauto-map-locations", "-fauto-bind-uniforms"];
    let output = Command::new("glslc").current_dir(&folder).args(flags).args(&names).output();
    let output = output.map_err(not_run)?;
    if output.status.code().is_none() && sources.len() > 1 {
        // A crash on one source must not cost the others their modules.
        let alone = sources.chunks(1).map(|source| Ok(compile_apart(source)?.remove(0)));
        return alone.collect();
    }
    let refusal = |_| ToolError::Failed("glslc", String::from_utf8_lossy(&output.stderr).into());
    let module = |name| std::fs::read(folder.path().join(format!("{name}.spv"))).map_err(refusal);
    Ok(names.iter().map(module).collect())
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
