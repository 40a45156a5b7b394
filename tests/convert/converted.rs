//! Building Vulkan modules, converting them, and handing them to the driver.

use crate::support;
use glspv::convert::{Binding, Bindings, ConvertOptions};
use glspv::{Diagnostics, LinkOptions, Module, Program, Shader, Stage, Target};
use glspv_harness::{Context, DriverError, DriverProgram, Input, SpirvStage, tools};

/// Where compute shaders put their results. Its set is the highest, so it gets the last binding.
pub const RESULTS: &str = "layout(set = 7, binding = 0) buffer Results { float results[]; };\n";

/// A triangle that covers the viewport, at a depth of 0.25 and with a `w` of 2.
pub const COVER: &str = "void main() { gl_Position = 2 * vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0.25, 1); }";

pub fn vulkan(stage: Stage, source: &str) -> Vec<u8> {
    support::glsl_with(stage, source, &["-V"])
}

/// A compute shader that stores each of `values`.
pub fn storing(declarations: &str, values: &[&str]) -> Vec<u8> {
    let stores = values.iter().enumerate().map(|(at, value)| format!("results[{at}] = {value};\n"));
    let stores: String = stores.collect();
    vulkan(Stage::Compute, &format!("{declarations}\n{RESULTS}void main() {{\n{stores}}}"))
}

/// `module` with each `from` in its assembly replaced.
pub fn edited(module: &[u8], from: &str, to: &str) -> Vec<u8> {
    let text = tools::disassemble(module).unwrap();
    assert!(text.contains(from), "no `{from}` in\n{text}");
    tools::assemble(&text.replace(from, to), &format!("spv1.{}", module[5])).unwrap()
}

/// A converted program.
#[derive(Debug, PartialEq)]
pub struct Gl {
    pub modules: Vec<(Stage, Vec<u8>)>,
    pub bindings: Bindings,
}

/// Converts the first entry point of each module.
pub fn try_convert(
    modules: &[impl AsRef<[u8]>],
    options: &ConvertOptions,
) -> Result<Gl, Diagnostics> {
    let shaders = modules.iter().map(|module| support::shader(module.as_ref(), &Target::vulkan()));
    convert_shaders(&shaders.collect::<Result<Vec<_>, _>>()?, options)
}

pub fn convert_shaders(
    shaders: &[Shader<'_>],
    options: &ConvertOptions,
) -> Result<Gl, Diagnostics> {
    let converted = glspv::convert::convert(shaders, options)?;
    let bytes = |(stage, words): &(Stage, Vec<u32>)| (*stage, bytemuck::cast_slice(words).to_vec());
    Ok(Gl { modules: converted.modules.iter().map(bytes).collect(), bindings: converted.bindings })
}

/// Converts, and holds the result to `spirv-val` and to `gl46-min`.
#[track_caller]
pub fn convert_with(modules: &[impl AsRef<[u8]>], options: &ConvertOptions) -> Gl {
    let gl = try_convert(modules, options).unwrap_or_else(|errors| panic!("{errors}"));
    gl.validate().unwrap_or_else(|error| panic!("{error}\n{}", gl.assembly()));
    gl.link(&Target::gl46_min()).unwrap_or_else(|errors| panic!("{errors}\n{}", gl.assembly()));
    gl
}

#[track_caller]
pub fn convert(modules: &[impl AsRef<[u8]>]) -> Gl {
    convert_with(modules, &ConvertOptions::default())
}

impl Gl {
    pub fn validate(&self) -> Result<(), tools::ToolError> {
        self.modules.iter().try_for_each(|(_, bytes)| tools::validate(bytes, "opengl4.5"))
    }

    pub fn assembly(&self) -> String {
        self.modules.iter().map(|(_, bytes)| tools::disassemble(bytes).unwrap()).collect()
    }

    fn is_separable(&self) -> bool {
        self.modules.len() == 1 || self.modules[0].0 != Stage::Vertex
    }

    pub fn link(&self, target: &Target) -> Result<Program, Diagnostics> {
        let shaders = self.modules.iter().map(|(stage, bytes)| {
            Module::parse(bytes, target)?.specialize(
                *stage,
                &self.bindings.entry_points[stage],
                &[],
            )
        });
        let options = LinkOptions::new().with_separable(self.is_separable());
        glspv::link(&shaders.collect::<Result<Vec<_>, _>>()?, target, options)
    }

    pub fn on<'c>(
        &self,
        context: &'c Context,
        constants: &[(u32, u32)],
    ) -> Result<DriverProgram<'c>, DriverError> {
        let stages = self.modules.iter().map(|(stage, bytes)| SpirvStage {
            entry_point: &self.bindings.entry_points[stage],
            constants,
            ..SpirvStage::new(*stage, bytes)
        });
        DriverProgram::from_spirv(context, &stages.collect::<Vec<_>>(), self.is_separable())
    }

    /// `bytes` where the push constants went.
    pub fn pushed<'a>(&self, bytes: &'a [u8]) -> Input<'a> {
        Input::uniform(self.bindings.push_constants.unwrap().gl_binding, bytes)
    }

    /// Runs one work group, and gives the first `count` of its [`RESULTS`].
    pub fn results(&self, context: &Context, count: usize, inputs: &[Input<'_>]) -> Vec<f32> {
        self.specialized_results(context, &[], count, inputs)
    }

    pub fn specialized_results(
        &self,
        context: &Context,
        constants: &[(u32, u32)],
        count: usize,
        inputs: &[Input<'_>],
    ) -> Vec<f32> {
        let unwritten = bytes(&vec![-1.0; count]);
        let results = Input::storage(at(&self.bindings.storage_blocks, 7, 0), &unwritten);
        let program = self.on(context, constants).unwrap();
        floats(&program.run([1; 3], &[&[results], inputs].concat()).unwrap()[0])
    }
}

/// The first GL binding of a descriptor.
#[track_caller]
pub fn at(list: &[Binding], set: u32, binding: u32) -> u32 {
    list.iter().find(|entry| (entry.set, entry.binding) == (set, binding)).unwrap().gl_binding
}

pub fn bytes(values: &[f32]) -> Vec<u8> {
    bytemuck::cast_slice(values).to_vec()
}

pub fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect()
}

/// `size` bytes in which each float is its own offset.
pub fn offsets(size: u32) -> Vec<u8> {
    (0..size).step_by(4).flat_map(|offset| (offset as f32).to_ne_bytes()).collect()
}
