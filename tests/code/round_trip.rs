//! IR that is printed and parsed prints the same, and is emitted as the same SPIR-V.

use crate::goldens::Case;
use crate::stage::Linked;
use crate::support::{files_under, glsl, shader, shared};
use glspv::ir::Executable;
use glspv::{EmitOptions, LinkOptions, Module, ProgramCode, Shader, Stage, Target};
use glspv_harness::shader_test::ShaderTest;
use pretty_assertions::assert_eq;
use rspirv::binary::Disassemble;
use std::collections::HashMap;

/// The module as text, with ids numbered in the order that they come. Those of blocks depend on
/// their handles, which the text does not keep.
fn canonical(words: &[u32]) -> String {
    let mut module = rspirv::dr::load_words(words).unwrap();
    let mut numbers = HashMap::new();
    for instruction in module.all_inst_iter_mut() {
        let operands =
            instruction.operands.iter_mut().filter_map(|operand| operand.id_ref_any_mut());
        for id in
            instruction.result_type.iter_mut().chain(&mut instruction.result_id).chain(operands)
        {
            let next = numbers.len() as u32 + 1;
            *id = *numbers.entry(*id).or_insert(next);
        }
    }
    module.header.as_mut().unwrap().bound = numbers.len() as u32 + 1;
    module.disassemble()
}

#[derive(Default)]
struct Checker {
    /// For each stage, a program whose code any IR can take the place of, even IR that does not link.
    hosts: HashMap<Stage, ProgramCode>,
    translated: usize,
    lowered: usize,
    emitted: usize,
}

impl Checker {
    fn host(stage: Stage) -> ProgramCode {
        let layout = match stage {
            Stage::TessControl => "layout(vertices = 1) out;",
            Stage::TessEvaluation => "layout(quads) in;",
            Stage::Geometry => "layout(points) in; layout(points, max_vertices = 1) out;",
            _ => "",
        };
        let (module, target) =
            (glsl(stage, &format!("{layout} void main() {{}}")), Target::desktop());
        let mut options = LinkOptions::default();
        options.separable = true;
        ProgramCode::link([&shader(&module, &target).unwrap()], &target, options).unwrap()
    }

    fn emit(&mut self, mut executable: Executable, flat_blocks: bool) -> Result<String, String> {
        let stage = executable.entry.stage;
        let mut code = self.hosts.entry(stage).or_insert_with(|| Self::host(stage)).clone();
        executable.entry.source = code.stages()[0].entry.source;
        code.edit("replace", |_, stages| {
            stages[0] = executable;
            Ok(())
        })
        .unwrap();
        let modules = code.emit(EmitOptions::default().with_flat_blocks(flat_blocks));
        modules.map(|modules| canonical(&modules[0].1)).map_err(|errors| errors[0].message.clone())
    }

    fn compare(&mut self, executable: Executable, is_lowered: bool) {
        let text = executable.to_string();
        let parsed: Executable = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(text, parsed.to_string());
        // Offsets into blocks can be emitted only with flat blocks.
        let [expected, actual] = [executable, parsed].map(|code| self.emit(code, is_lowered));
        match (expected, actual) {
            (Ok(expected), Ok(actual)) => {
                assert_eq!(expected, actual);
                self.emitted += 1;
            }
            (expected, actual) => assert_eq!(expected, actual),
        }
    }

    fn check(&mut self, shader: Shader<'static>, target: &Target) {
        let Ok(executable) = shader.translate() else { return };
        self.compare(executable, false);
        self.translated += 1;
        if let Ok(executable) = Linked::of(shader, target).and_then(|linked| linked.lower()) {
            self.compare(executable, true);
            self.lowered += 1;
        }
    }

    fn check_module(&mut self, bytes: &[u8], target: &Target) {
        let Ok(module) = Module::parse_owned(bytes, target) else { return };
        let shaders = module
            .entry_points()
            .filter_map(|(stage, name)| module.specialize(stage, &name, &[]).ok());
        shaders.for_each(|shader| self.check(shader, target));
    }

    fn finish(self) {
        let Checker { translated, lowered, emitted, .. } = self;
        println!(
            "{translated} translated and {lowered} lowered print the same; {emitted} emit the same"
        );
        assert!(lowered > 0 && emitted > translated);
    }
}

#[test]
fn goldens() {
    let mut checker = Checker::default();
    Case::all("").for_each(|case| checker.check(case.shader(), &case.target));
    checker.finish();
}

#[test]
#[ignore = "needs ../shared"]
fn corpus() {
    let mut checker = Checker::default();
    for path in files_under(&shared("corpus"), "spv") {
        println!("{}", path.display());
        checker.check_module(&std::fs::read(path).unwrap(), &Target::vulkan());
    }
    for path in files_under(&shared("corpus"), "shader_test") {
        println!("{}", path.display());
        let shaders = ShaderTest::parse(&std::fs::read_to_string(path).unwrap()).shaders().unwrap();
        shaders.iter().for_each(|shader| checker.check_module(&shader.bytes, &Target::desktop()));
    }
    checker.finish();
}
