//! One module for each kind of rule: valid as written, and refused by name after one change.

use crate::{exercise, oracle, support};
use glspv::ir::{Alu, Op};
use glspv::{Stage, Target};
use glspv_harness::tools;
use glspv_linker::ceiling::{self, Budget};
use std::panic::{AssertUnwindSafe, catch_unwind};

const VALID: &str = include_str!("shaders/rules.spvasm");

/// A text of the valid module, what replaces it, and a part of the error.
const REFUSED: &[(&str, &str, &str)] = &[
    ("OpCompositeExtract %uint %size 0", "OpCompositeExtract %uint %u0", "has no index"),
    ("; decorations", "OpDecorate %Inner Block", "holds a block"),
    ("; decorations", "OpMemberDecorate %Inner 0 BuiltIn PointSize", "holds a block"),
    ("; decorations", "OpMemberDecorate %Inner 0 Index 0", "has a member with `Index`"),
    ("; decorations", "OpDecorate %texture BuiltIn Position", "decorated as an input or output"),
    ("; decorations", "OpDecorate %texture Flat", "decorated as an input or output"),
    ("BuiltIn FrontFacing", "BuiltIn FragCoord", "the built-in `FragCoord`"),
    ("OpTypeImage %float 2D 0 0 0", "OpTypeImage %float 3D 0 1 0", "do not go together"),
    ("OpTypeImage %float 2D 0 0 0", "OpTypeImage %float 2D 0 0 1", "does not suit a `sampler2DMS`"),
    ("%uv Bias %half", "%u1 Bias %half", "integer coordinates"),
    ("; decorations", "OpDecorate %buffer BuiltIn Position", "`BuiltIn` as a whole"),
    ("%uv Bias %half", "%uv Sample %u1", "does not suit a `sampler2D`"),
    (
        "ImplicitLod %vec4 %sampled %uv Bias %half",
        "ExplicitLod %vec4 %sampled %uv Lod|Grad %half %uv %uv",
        "does not suit",
    ),
    ("OpImageQuerySizeLod %uvec2 %image %u0", "OpImageQuerySize %uvec2 %image", "does not suit"),
    ("OpFNegate %float", "OpFConvert %float", "cannot give `float` from (float)"),
    ("OpConvertFToS %int", "OpConvertFToU %int", "cannot give `int` from (float)"),
    ("OpSDiv %int", "OpUDiv %int", "cannot give `int` from (int, uint)"),
    ("OpFMul %float", "OpDot %float", "cannot give `float` from (float, float)"),
    ("%order = OpConstant %uint 66", "%order = OpConstant %uint 70", "more than one order"),
    ("%order = OpConstant %uint 66", "%order = OpConstant %uint 68", "release, where nothing"),
    ("%order = OpConstant %uint 66", "%order = OpConstant %uint 8258", "`VulkanMemoryModel`"),
    ("; code", "OpMemoryBarrier %u1 %x", "is not a constant"),
    ("; code", "%a = OpAtomicCompareExchange %uint %word %u1 %u0 %order %x %x", "more strongly"),
    ("; code", "%a = OpGroupNonUniformIAdd %uint %u3 Reduce %x %u2", "does not suit it"),
    ("; code", "OpControlBarrier %u2 %u2 %u0", "has scope 2"),
    ("; code", "%a = OpGroupNonUniformIAdd %uint %u2 Reduce %x", "has scope 2"),
    ("; code", "%a = OpGroupNonUniformFAdd %uint %u3 Reduce %x", "cannot give `uint`"),
    ("; code", "%a = OpGroupNonUniformIAdd %uint %u3 ClusteredReduce %x %u3", "cluster size 3"),
    ("1 %one 2 %two 3 %three", "1 %one 2 %two 2 %three", "the same value"),
    ("1 %one 2 %two 3 %three", "1 %one 3 %three 2 %two", "not the next of its switch"),
    ("1 %one 2 %two 3 %three", "1 %one 2 %two 3 %out", "a construct around its switch"),
    ("1 %one 2 %two 3 %three", "1 %one 2 %two 3 %next", "a construct around its switch"),
    ("OpBranch %join ; three", "OpBranch %two", "not structured"),
    ("OpSelectionMerge %join", "OpSelectionMerge %next", "a merge block is shared"),
    ("OpLoopMerge %out %next", "OpLoopMerge %out %head", "its own continue target"),
];

/// Flaws for which glspv writes the valid equivalent.
const MENDED: &[(&str, &str)] = &[
    ("; modes", "OpExecutionMode %main OriginLowerLeft"),
    ("OpExecutionMode %main OriginLowerLeft", ""),
    ("; decorations", "OpDecorate %color NonWritable"),
    ("; decorations", "OpMemberDecorate %Inner 0 NoContraction"),
    ("BuiltIn FrontFacing", "BuiltIn TessCoord"),
    ("%buffer %u0 %u0 %u1", "%buffer %u0 %u0 %minus"),
    ("OpCapability ImageQuery", ""),
];

fn changed(from: &str, to: &str) -> Vec<u8> {
    assert!(VALID.contains(from), "{from}");
    tools::assemble(&VALID.replacen(from, to, 1), "spv1.3").unwrap()
}

fn log(module: &[u8], target: &Target) -> String {
    let translated = support::shader(module, target).and_then(|shader| shader.translate());
    translated.err().map(|errors| errors.to_string()).unwrap_or_default()
}

#[test]
fn each_broken_rule_is_named() {
    let valid = changed("", "");
    assert_eq!((oracle::validate(&valid), exercise::emitted(&valid).len()), (Ok(()), 2));
    for &(from, to, expected) in REFUSED {
        let log = log(&changed(from, to), &Target::desktop());
        assert!(log.contains(expected), "{to}: {log}");
    }
}

#[test]
fn a_harmless_flaw_is_not_passed_on() {
    for &(from, to) in MENDED {
        assert_eq!(exercise::emitted(&changed(from, to)).len(), 2, "{to}");
    }
}

#[test]
fn a_level_of_a_rectangle_texture_is_not_passed_on() {
    let source = "layout(binding = 0) uniform sampler2DRect t;
        void main() { gl_Position = textureOffset(t, vec2(0.5), ivec2(1)); }";
    assert_eq!(exercise::emitted(&support::glsl(Stage::Vertex, source)).len(), 2);
}

#[test]
fn an_undeclared_feature_is_held_to_the_target() {
    let module = changed("OpCapability ImageQuery", "");
    let mut target = Target::desktop();
    assert_eq!(log(&module, &target), "");
    target.capabilities.to_mut().retain(|&it| it != glspv::ir::Capability::ImageQuery);
    assert!(log(&module, &target).contains("needs the capability `ImageQuery`"));
}

#[test]
fn a_uniform_block_is_not_written_at_an_offset() {
    let source = "layout(local_size_x = 1) in;
        layout(binding = 0) uniform U { uint u; };
        layout(binding = 0) buffer B { uint b[]; };
        void main() { b[0] = u; atomicAdd(b[1], b.length()); }";
    let (module, target) = (support::glsl(Stage::Compute, source), Target::desktop());
    let mut lowered = support::shader(&module, &target).unwrap().translate().unwrap();
    glspv::lower(&mut lowered, &support::link(&[&module]).unwrap()).unwrap();
    let main = lowered.entry_function();
    let ops: Vec<_> = lowered.functions[main]
        .scheduled()
        .map(|value| (value, lowered.functions[main].instructions[value].op))
        .collect();
    let uniform = ops
        .iter()
        .find_map(|(_, op)| op.variable().filter(|_| matches!(op, Op::BlockLoad(_))))
        .unwrap();
    let mut refused = 0;
    for (value, op) in ops {
        let mut edited = lowered.clone();
        edited.functions[main].instructions[value].op = match op {
            Op::BlockStore(_) => Op::BlockStore(uniform),
            Op::BlockAtomic(_, atomic) => Op::BlockAtomic(uniform, atomic),
            Op::BlockSize(_) => Op::BlockSize(uniform),
            _ => continue,
        };
        refused += usize::from(edited.validate().is_err());
    }
    assert_eq!(refused, 3);
}

/// Stands in for a frontend that vouches for a mistyped addition.
#[test]
fn a_hole_in_the_frontend_fails_loudly() {
    let module =
        support::glsl(Stage::Vertex, "void main() { gl_PointSize = gl_Position.x + 1.0; }");
    let mut code = support::shader(&module, &Target::desktop()).unwrap().translate().unwrap();
    exercise::revalidate(&code);
    let instructions = code.functions.values_mut()[0].instructions.values_mut();
    instructions.iter_mut().find(|it| it.op == Op::Alu(Alu::FAdd)).unwrap().op = Op::Alu(Alu::IAdd);
    let is_loud = |run: &mut dyn FnMut()| {
        let message = catch_unwind(AssertUnwindSafe(run))
            .err()
            .map(|panic| panic.downcast::<String>().unwrap());
        message.is_some_and(|message| message.contains("the frontend accepted code"))
    };
    assert!(is_loud(&mut || exercise::revalidate(&code)));
    let growth = || Budget::new(ceiling::CODE_GROWTH);
    let mut finish =
        || glspv_linker::translation::finish_translation(&mut code, growth(), true).unwrap();
    assert_eq!(is_loud(&mut finish), cfg!(debug_assertions));
}

#[test]
fn the_oracle_objects_in_both_directions() {
    let (valid, invalid) = (changed("", ""), changed("OpFNegate %float", "OpFConvert %float"));
    let errors = support::shader(&invalid, &Target::desktop()).unwrap().translate().unwrap_err();
    oracle::check_refusal(&invalid, &errors);
    let errors = errors.map(|error| error.message = "a refusal that nothing excuses".into());
    assert!(catch_unwind(|| oracle::check_refusal(&valid, &errors)).is_err());
    let words: Vec<u32> = invalid.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    assert!(catch_unwind(|| oracle::check_output(&words)).is_err());
}

#[test]
#[ignore = "needs ../shared"]
fn of_the_shared_invalid_modules_only_the_control_links() {
    for path in support::files_under(&support::shared("cases/faults/invalid-code"), "spvasm") {
        let module = support::assembly(&std::fs::read_to_string(&path).unwrap());
        let log = log(&module, &Target::gl46_min());
        assert_eq!(log.is_empty(), path.ends_with("control.spvasm"), "{}: {log}", path.display());
    }
}

#[test]
fn a_first_block_that_is_a_header_and_returns_is_blamed_for_its_branch() {
    let module = support::assembly(
        r#"OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid %action = OpTypeFunction %void %main = OpFunction %void None %action
        %first = OpLabel OpSelectionMerge %merge None OpReturn %merge = OpLabel OpReturn OpFunctionEnd"#,
    );
    let log = log(&module, &Target::desktop());
    assert!(log.contains("a header ends in a branch that does not suit"), "{log}");
}
