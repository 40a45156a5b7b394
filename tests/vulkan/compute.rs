//! Random compute shaders write the same bytes on Vulkan as on GL.

use crate::both::{self, Sources, check_compiled};
use crate::generator;
use crate::property::{Choices, TestCaseResult, fail};
use crate::resources::{self, Contents};
use glspv::vulkan::DrawState;
use glspv::{LinkOptions, Stage};
use glspv_harness::vulkan::Pass;
use glspv_harness::{BufferKind, Context, DriverProgram, Input, SpirvStage};
use std::fmt;

#[derive(Debug)]
struct Settings {
    contents: u64,
    is_optimized: bool,
    has_own_scheme: bool,
    /// The words from the counter buffer's descriptor to GL's range.
    counter_offset: u8,
}

struct Case(Settings, Sources);

impl Case {
    fn random(choices: &mut Choices) -> Case {
        let settings = Settings {
            contents: choices.range(..).into(),
            is_optimized: choices.bool(),
            has_own_scheme: choices.bool(),
            counter_offset: choices.range(0..64) as u8,
        };
        let resources = resources::function(choices, Stage::Compute, 6, true);
        let work = generator::shader(choices).replace("void main()", "void first_part()");
        // The generator branches on these blocks, and `resources::scheme` says what comes of that.
        let work = work.replace("binding = 1) uniform Grid", "binding = 11) readonly buffer Grid");
        let main = "void main() { first_part(); hashes[id] += floatBitsToUint(resources()); }";
        let source = format!("#version 450\n{resources}{work}{main}");
        let for_gl = resources::with_constant_bits(&source, settings.contents);
        Case(settings, vec![(Stage::Compute, source), (Stage::Compute, for_gl)])
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "// {:?}\n{}", self.0, self.1[0].1)
    }
}

fn check(Case(settings, _): &Case, modules: &[Vec<u8>]) -> TestCaseResult {
    let mut code = both::link(&modules[..1], LinkOptions::new()).map_err(fail)?;
    if settings.is_optimized {
        code.optimize().map_err(fail)?;
    }
    let options = both::for_lavapipe().with_scheme(resources::scheme(settings.has_own_scheme));
    let vulkan = code.emit_vulkan(&options).map_err(fail)?;
    let contents = Contents::new(settings.contents, code.program(), &vulkan.layout);
    let (mut scene, blocks) = (contents.scene(), generator::Buffers::new(settings.contents));
    let moved = |input: Input<'_>| (input.kind == BufferKind::Uniform) && input.binding > 0;
    let mut inputs = blocks.inputs();
    inputs.sort_by_key(|&input| moved(input));
    for input in inputs.iter_mut().filter(|input| moved(**input)) {
        *input = Input::storage(10 + input.binding, input.bytes);
    }
    scene.buffers.splice(0..0, inputs);

    let context = Context::new().unwrap();
    // GLSL leaves the order of the generator's side effects to the compiler, so GL gets SPIR-V too.
    let stages = [SpirvStage::new(Stage::Compute, &modules[1])];
    let driver = DriverProgram::from_spirv(&context, &stages, false).map_err(fail)?;
    let expected = scene.run_on_gl(&driver, code.program(), None).map_err(fail)?;
    if crate::stage::words(&expected.buffers[0])[..generator::INVOCATIONS] == blocks.first_words() {
        return Err(fail("GL has written nothing"));
    }

    // GL's range of the counter buffer, which comes last, starts some words into its descriptor.
    let (mut state, skipped) = (DrawState::texture(0), 4 * usize::from(settings.counter_offset));
    state.counter_offsets[0] = settings.counter_offset;
    let counters = scene.buffers.last_mut().filter(|it| it.kind == BufferKind::Counter).unwrap();
    let longer = [&vec![0; skipped], counters.bytes].concat();
    counters.bytes = &longer;
    let pass = Pass { push_constants: &state.push_constants(), ..Pass::default() };
    let pipeline = both::pipeline(&vulkan, &scene, None).map_err(fail)?;
    let mut found = pipeline.run(&scene, None, pass).map_err(fail)?;
    found.buffers.last_mut().unwrap().drain(..skipped);
    both::compare(&found, &expected).map_err(fail)
}

#[test]
fn random_shaders_write_the_same_bytes_as_on_gl() {
    check_compiled(6, Case::random, |case| &case.1, check);
}
