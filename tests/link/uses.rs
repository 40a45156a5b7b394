//! Entry points, and which variables each one makes active.

use crate::sketch::program;
use crate::support::{self, assembly};
use glspv::{Code, Module, Program, ProgramInterface, Stage, Stages, Target};

fn locations(program: &Program) -> Vec<(u32, Stages)> {
    program
        .uniforms()
        .iter()
        .map(|uniform| (uniform.location().unwrap(), uniform.referenced_by))
        .collect()
}

#[test]
fn any_instruction_at_any_depth_is_a_use() {
    let program = program(
        "[vertex]
        BIND(5) uniform sampler2D bark; void main() {}
        [fragment]
        !flags -G --keep-uncalled
        BIND(5) uniform sampler2D bark; BIND(6) uniform sampler2D moss;
        BIND(0) buffer Tally { uint tally; }; BIND(1) buffer Rings { float rings[]; }; BIND(2) buffer Idle { int idle; };
        vec4 inner(sampler2D image) { return texture(image, vec2(0)); }
        vec4 outer(sampler2D image) { atomicAdd(tally, rings.length()); return inner(image); }
        vec4 uncalled() { idle = 0; return inner(moss); }
        void main() { outer(bark); }",
    );
    assert_eq!(locations(&program), [(0, Stage::Fragment.into())]);
    assert_eq!(program.name(ProgramInterface::Uniform, 0), Some("bark"));
    assert_eq!(program.uniforms()[0].unit(0), Some(5));
    assert!(program.storage_blocks().iter().map(|block| block.binding).eq([0, 1]));
}

#[test]
fn a_literal_that_equals_an_id_is_no_use() {
    let module = |last: &str| {
        assembly(&format!(
            r#"OpCapability Shader %glsl = OpExtInstImport "GLSL.std.450" OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main" %file = OpString "literals.vert"
            OpDecorate %2 Location 0
            %void = OpTypeVoid %procedure = OpTypeFunction %void %float = OpTypeFloat 32 %int = OpTypeInt 32 1
            %vec4 = OpTypeVector %float 4 %zero = OpConstantNull %vec4 %one = OpConstant %int 1
            %local = OpTypePointer Function %vec4
            %pointer = OpTypePointer UniformConstant %float %2 = OpVariable %pointer UniformConstant
            %main = OpFunction %void None %procedure %start = OpLabel
            %scratch = OpVariable %local Function OpLine %file 2 2
            OpStore %scratch %zero Aligned 2
            %picked = OpCompositeExtract %float %zero 2 %mixed = OpVectorShuffle %vec4 %zero %zero 2 2 2 2
            %rounded = OpExtInst %float %glsl RoundEven %picked
            OpSelectionMerge %end DontFlatten OpSwitch %one %end 2 %case
            %case = OpLabel OpBranch %end
            %end = OpLabel {last} OpReturn OpFunctionEnd"#
        ))
    };
    assert_eq!(support::link(&[module("")]).unwrap().uniforms().len(), 0);
    assert_eq!(support::link(&[module("%read = OpLoad %float %2")]).unwrap().uniforms().len(), 1);
}

#[test]
fn entry_points_are_chosen_by_name_and_stage() {
    let source = std::fs::read_to_string(support::repository("tests/link/entry_points.spvasm"));
    let (bytes, target) = (assembly(&source.unwrap()), Target::desktop());
    let module = Module::parse(&bytes, &target).unwrap();
    for (fragment, location) in [("draw", 2), ("shadow", 3)] {
        let shaders = [(Stage::Vertex, "draw"), (Stage::Fragment, fragment)]
            .map(|(stage, name)| module.specialize(stage, name, &[]).unwrap());
        let program = glspv::link(&shaders, &target, Default::default()).unwrap();
        assert_eq!(
            locations(&program),
            [(1, Stage::Vertex.into()), (location, Stage::Fragment.into())]
        );
    }
    assert!(module.specialize(Stage::Vertex, "shadow", &[]).unwrap_err().has(Code::EntryStage));
    assert!(module.specialize(Stage::Vertex, "main", &[]).unwrap_err().has(Code::EntryPoint));
}

#[test]
fn a_pointer_is_a_use_in_each_place_that_can_hold_one() {
    let module = |id: u32, line: &str| {
        assembly(&format!(
            r#"OpCapability Shader %glsl = OpExtInstImport "GLSL.std.450" OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main" %{id} OpDecorate %{id} Location 0
            %void = OpTypeVoid %procedure = OpTypeFunction %void %float = OpTypeFloat 32
            %bool = OpTypeBool %true = OpConstantTrue %bool %one = OpConstant %float 1
            %pointer = OpTypePointer Output %float %{id} = OpVariable %pointer Output %none = OpUndef %pointer
            %uncalled = OpFunction %void None %procedure %first = OpLabel OpStore %{id} %one OpReturn OpFunctionEnd
            %main = OpFunction %void None %procedure %start = OpLabel OpBranch %end
            %end = OpLabel {} OpReturn OpFunctionEnd"#,
            line.replace('@', &format!("%{id}"))
        ))
    };
    // A low id, one past the table of ids, and one past any table.
    for id in [1, 150, 4_000_000] {
        let outputs = |line| support::link(&[module(id, line)]).unwrap().outputs().len();
        assert_eq!(outputs("%x = OpExtInst %float %glsl FMin %one %one"), 0, "{id}");
        for line in [
            "OpStore @ %one",
            "%x = OpLoad %float @",
            "%x = OpAccessChain %pointer @",
            "%x = OpCopyObject %pointer @",
            "%x = OpExtInst %float %glsl Modf %one @",
            "%x = OpExtInst %float %glsl InterpolateAtCentroid @",
            "%x = OpExtInst %float %glsl InterpolateAtOffset @ %one",
            "%x = OpSelect %pointer %true @ %none",
            "%x = OpSelect %pointer %true %none @",
            "%x = OpPhi %pointer @ %start",
            "%x = OpPhi %pointer %none %start @ %end",
            "%x = OpPhi %pointer %none %start %none %end @ %first",
        ] {
            assert_eq!(outputs(line), 1, "{line} with id {id}");
        }
    }
}
