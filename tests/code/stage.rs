//! One stage, linked alone.

use crate::support;
use glspv::{Diagnostics, EmitOptions, LinkOptions, Program, ProgramCode, Shader, Stage, Target};
use glspv_harness::{Context, DriverProgram, Input, SpirvStage, tools};

/// Whether blocks are flat, and a word for that.
pub const FORMS: [(bool, &str); 2] = [(false, "plain"), (true, "flat")];

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect()
}

/// `spirv-val` under GL's rules; or under SPIR-V's own for `module`'s version, if GL's refuse `original`.
pub fn validate_like(original: &[u8], module: &[u8]) -> Result<(), tools::ToolError> {
    tools::validate(module, "opengl4.5").or_else(|error| {
        match tools::validate(original, "opengl4.5") {
            Ok(()) => Err(error),
            Err(_) => tools::validate(module, &format!("spv1.{}", words(module)[1] >> 8 & 0xFF)),
        }
    })
}

/// Runs one work group, and gives the storage buffers.
pub fn run(context: &Context, module: &[u8], inputs: &[Input<'_>]) -> Vec<Vec<u8>> {
    let stages = [SpirvStage::new(Stage::Compute, module)];
    DriverProgram::from_spirv(context, &stages, false).unwrap().run([1; 3], inputs).unwrap()
}

pub struct Linked {
    pub shader: Shader<'static>,
    pub program: Program,
}

impl Linked {
    pub fn new(module: &[u8], target: &Target) -> Linked {
        let linked = support::shader(module, target).and_then(|shader| Self::of(shader, target));
        linked.unwrap_or_else(|log| panic!("{log}"))
    }

    pub fn of(shader: Shader<'static>, target: &Target) -> Result<Linked, Diagnostics> {
        let program = glspv::link([&shader], target, LinkOptions::new().with_separable(true))?;
        Ok(Linked { shader, program })
    }

    pub fn lower(&self) -> Result<glspv::ir::Executable, Diagnostics> {
        let mut executable = self.shader.translate()?;
        glspv::lower(&mut executable, &self.program).map(|()| executable)
    }

    pub fn emit(&self, flat_blocks: bool) -> Result<Vec<u8>, Diagnostics> {
        Ok(bytes(&glspv::emit(
            &self.shader,
            &self.program,
            EmitOptions::default().with_flat_blocks(flat_blocks),
        )?))
    }

    pub fn emit_optimized(&self, target: &Target) -> Result<Vec<u8>, Diagnostics> {
        let mut code =
            ProgramCode::link([&self.shader], target, LinkOptions::new().with_separable(true))?;
        code.optimize()?;
        Ok(bytes(&code.emit(EmitOptions::default())?[0].1))
    }

    /// The stage in each of the [`FORMS`], each held to `spirv-val`.
    pub fn emit_valid(&self, original: &[u8]) -> Result<Vec<Vec<u8>>, String> {
        let emit = |&(flat, form)| {
            let module = self.emit(flat).map_err(|log| format!("{form}: {log}"))?;
            validate_like(original, &module).map_err(|error| format!("{form}: {error}"))?;
            Ok(module)
        };
        FORMS.iter().map(emit).collect()
    }
}
