//! What is not translated is an error that names it.

use crate::assembly::compute;
use crate::corpus::features_outside_the_targets;
use crate::stage::{Linked, bytes, validate_like, words};
use crate::support::{assembly, glsl_with, shader};
use glspv::ir::Capability;
use glspv::{Code, Stage, Target};
use rspirv::grammar::{self, OperandKind, OperandQuantifier};
use rspirv::spirv::Op;

/// The log of a shader that has `line` in its `main`.
fn log(needs: &str, line: &str) -> Option<String> {
    let main = format!(
        "%main = OpFunction %void None %action\n%start = OpLabel\n{line}\nOpReturn\nOpFunctionEnd"
    );
    let module = assembly(&compute(&[needs, "", "", &main].join("\n; ---\n")));
    shader(&module, &Target::desktop())
        .and_then(|shader| shader.translate())
        .err()
        .map(|log| log.to_string())
}

#[test]
fn an_unknown_instruction_is_named() {
    assert_eq!(log("", "OpNop"), None);
    for (line, name) in [
        ("%x = OpSatConvertSToU %uint %u1", "OpSatConvertSToU"),
        ("OpLifetimeStart %data 0", "OpLifetimeStart"),
        ("OpNop\n!0x0001FFF0", "65520"),
        ("%x = OpSubgroupFirstInvocationKHR %uint %u3", "SubgroupBallotKHR"),
    ] {
        let log = log("", line).unwrap();
        assert!(log.contains(name), "{log}");
    }
}

#[test]
fn only_non_semantic_instruction_sets_are_skipped() {
    let import = |name| {
        format!("OpExtension \"SPV_KHR_non_semantic_info\"\n%set = OpExtInstImport \"{name}\"")
    };
    assert_eq!(log(&import("NonSemantic.Notes"), "%x = OpExtInst %void %set 7 %u1"), None);
    let log = log(&import("OpenCL.std"), "%x = OpExtInst %uint %set clz %u1").unwrap();
    assert!(log.contains("OpenCL.std"), "{log}");
}

#[test]
fn the_manual_lists_no_feature_that_a_target_has() {
    let (target, features) = (Target::vulkan(), features_outside_the_targets());
    let mut taken = target.capabilities.iter().map(|capability| format!("{capability:?}"));
    assert_eq!(taken.find(|name| features.contains(name)), None);
    assert_eq!(features.iter().find(|name| target.has_extension(name)), None);
}

#[test]
fn descriptor_indexing_is_gated_in_groups() {
    let source = "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform samplerBuffer lists[];
        layout(location = 0) flat in int which;
        layout(location = 0) out vec4 color;
        void main() { color = texelFetch(lists[which], 0) + texelFetch(lists[nonuniformEXT(which)], 0); }";
    let module = glsl_with(Stage::Fragment, source, &["-V"]);
    shader(&module, &Target::vulkan()).unwrap().translate().unwrap();
    let groups = [
        Capability::ShaderNonUniform,
        Capability::UniformTexelBufferArrayDynamicIndexing,
        Capability::UniformTexelBufferArrayNonUniformIndexing,
        Capability::RuntimeDescriptorArray,
    ];
    for (closed, capability) in groups.into_iter().enumerate() {
        let mut target = Target::vulkan();
        let gates = &mut target.descriptor_indexing;
        *[
            &mut gates.non_uniform,
            &mut gates.dynamic_indexing,
            &mut gates.non_uniform_indexing,
            &mut gates.runtime_arrays,
        ][closed] = false;
        let log = shader(&module, &target).unwrap_err();
        assert!(
            log.count() == 1 && log.to_string().contains(&format!("`{capability:?}`")),
            "{log}"
        );
    }
}

/// What may stand in a function under some built-in target, going by the grammar.
fn is_enabled(entry: &grammar::Instruction<'_>, target: &Target) -> bool {
    use Op::*;
    let op = entry.opcode;
    let is_declaration = op.is_type() || op.is_constant() || op.is_annotation() || op.is_debug();
    let is_preamble = matches!(
        op,
        Extension
            | ExtInstImport
            | MemoryModel
            | EntryPoint
            | ExecutionMode
            | ExecutionModeId
            | Capability
    );
    // The first needs `Addresses` or `UntypedPointersKHR` too, and the others are reserved.
    let is_unusable = op == CopyMemorySized || entry.opname.starts_with("ImageSparseSampleProj");
    // These cannot be tried alone: one ends the function, and one is for non-semantic sets.
    let is_framed = matches!(op, FunctionEnd | ExtInstWithForwardRefsKHR);
    let is_in_target = entry.capabilities.is_empty()
        && (entry.extensions.is_empty()
            || entry.extensions.iter().any(|name| target.has_extension(name)))
        || entry.capabilities.iter().any(|&capability| target.has_capability(capability));
    is_in_target && !is_declaration && !is_preamble && !is_unusable && !is_framed
}

/// Each opcode gets operands that make no sense, so any error will do but that it is not supported.
#[test]
fn every_opcode_that_a_target_enables_is_known() {
    const OPERAND: u32 = 900;
    let (target, main) = (
        Target::vulkan(),
        "%main = OpFunction %void None %action\n%start = OpLabel\nOpReturn\nOpFunctionEnd",
    );
    let constant = format!("%{OPERAND} = OpConstant %uint 7");
    let frame = words(&assembly(&compute(&["", "", &constant, main].join("\n; ---\n"))));
    let ty = frame.windows(3).find(|words| words[0] == 4 << 16 | Op::Constant as u32).unwrap()[1];
    let is_refused = |entry: &&grammar::Instruction<'_>| {
        let required =
            entry.operands.iter().filter(|operand| operand.quantifier == OperandQuantifier::One);
        let operands: Vec<u32> = required
            .map(|operand| match operand.kind {
                OperandKind::IdResultType => ty,
                OperandKind::IdResult => OPERAND - 1,
                OperandKind::IdRef | OperandKind::IdScope | OperandKind::IdMemorySemantics => {
                    OPERAND
                }
                _ => 0,
            })
            .collect();
        let first = (operands.len() as u32 + 1) << 16 | entry.opcode as u32;
        let (head, end) = frame.split_at(frame.len() - 2);
        let module = bytes(&[head, &[first], &operands, end].concat());
        shader(&module, &target)
            .and_then(|shader| shader.translate())
            .is_err_and(|log| log.has(Code::Unsupported))
    };
    let (enabled, others): (Vec<_>, Vec<_>) =
        grammar::INSTRUCTION_TABLE.iter().partition(|entry| is_enabled(entry, &target));
    assert!(enabled.len() > 200 && others.iter().copied().filter(is_refused).count() > 200);
    let refused: Vec<_> =
        enabled.into_iter().filter(is_refused).map(|entry| entry.opname).collect();
    assert_eq!(refused, [""; 0]);
}

/// Only lowering needs to know the one block that a pointer is in.
#[test]
fn a_pointer_without_one_origin_is_emitted_but_not_lowered() {
    let declarations = "%other = OpVariable %to_data StorageBuffer
        %to_pointer = OpTypePointer Private %at
        %kept = OpVariable %to_pointer Private
        %true = OpConstantTrue %bool";
    for choice in ["%p = OpSelect %at %true %a %b", "OpStore %kept %a\n%p = OpLoad %at %kept"] {
        let main = format!(
            "%main = OpFunction %void None %action
            %start = OpLabel
            %a = OpAccessChain %at %data %u0 %u0
            %b = OpAccessChain %at %other %u0 %u0
            {choice}
            OpStore %p %u1
            OpReturn
            OpFunctionEnd"
        );
        let needs = "OpCapability VariablePointers\nOpExtension \"SPV_KHR_variable_pointers\"";
        let sections = [needs, "OpDecorate %other Binding 1", declarations, &main];
        let module = assembly(&compute(&sections.join("\n; ---\n")));
        let linked = Linked::new(&module, &Target::desktop());
        validate_like(&module, &linked.emit(false).unwrap()).unwrap();
        assert!(linked.lower().unwrap_err().to_string().contains("one block variable"));
    }
}

#[test]
fn a_flat_block_refuses_an_atomic_that_words_cannot_do() {
    for (ty, extension) in [("float", "float"), ("uint64_t", "int64")] {
        let source = format!(
            "#extension GL_EXT_shader_atomic_{extension} : require
            #extension GL_ARB_gpu_shader_int64 : require
            layout(local_size_x = 1) in;
            layout(binding = 0) buffer Data {{ {ty} sum; }};
            void main() {{ atomicAdd(sum, sum); }}"
        );
        let module = glsl_with(Stage::Compute, &source, &["-G"]);
        let linked = Linked::new(&module, &Target::desktop());
        validate_like(&module, &linked.emit(false).unwrap()).unwrap();
        assert!(linked.emit(true).unwrap_err().has(Code::Unsupported));
    }
}

#[test]
fn a_stream_that_no_output_names_is_held_to_the_limit() {
    let emitting_to = |stream: u32| {
        let source = format!(
            "layout(points) in; layout(points, max_vertices = 1) out; void main() {{ EmitStreamVertex({stream}); }}"
        );
        shader(&glsl_with(Stage::Geometry, &source, &["-G"]), &Target::desktop())
            .unwrap()
            .translate()
    };
    let needs = glspv_linker::requirements::Requirements::of(&emitting_to(3).unwrap());
    assert!(needs.capabilities.contains(&Capability::GeometryStreams));
    assert!(emitting_to(4).unwrap_err().has(Code::Limit));
}

#[test]
fn an_id_of_another_function_is_refused() {
    let log = |line: &str| {
        let text = format!(
            "; ---\n; ---\n%local = OpTypePointer Function %uint\n; ---
            %first = OpFunction %void None %action %entry = OpLabel %variable = OpVariable %local Function
            %sum = OpIAdd %uint %u1 %u2 %constant = OpUndef %uint OpReturn OpFunctionEnd
            %main = OpFunction %void None %action %start = OpLabel %own = OpVariable %local Function
            %product = OpIMul %uint %u1 %u2 %call = OpFunctionCall %void %first
            {line} OpReturn OpFunctionEnd"
        );
        let shader = shader(&assembly(&compute(&text)), &Target::desktop()).unwrap();
        shader.translate().err().map(|log| log.to_string())
    };
    assert_eq!(log("OpStore %own %product"), None);
    for line in ["OpStore %own %sum", "OpStore %own %constant", "OpStore %variable %u1"] {
        assert!(log(line).unwrap().contains("not a value that is defined before it"), "{line}");
    }
    assert!(log("OpBranch %entry %next = OpLabel").unwrap().contains("a second time"));
}

#[test]
fn an_instruction_is_held_to_the_rules_where_control_can_reach_it() {
    assert_eq!(log("", "OpReturn %dead = OpLabel %x = OpIAdd %bool %u1 %u2"), None);
    for (line, cause) in [
        ("%x = OpIAdd %bool %u1 %u2", "`i_add` cannot give `bool`"),
        ("OpBranch %next %next = OpLabel %x = OpIAdd %bool %u1 %u2", "`i_add` cannot give `bool`"),
        (
            "%no = OpIEqual %bool %u1 %u2 %x = OpAccessChain %at %data %u0 %no",
            "`element` cannot give",
        ),
        (
            "OpBranch %next %next = OpLabel %x = OpNot %uint %u1 %y = OpPhi %uint %u1 %start",
            "`phi` cannot give",
        ),
        ("%x = OpPhi %uint", "a phi has no operands"),
    ] {
        let log = log("", line).unwrap();
        assert!(log.contains(cause), "{line}: {log}");
    }
}

#[test]
fn a_texel_pointer_of_a_later_function_is_refused() {
    let translate = |in_main: &str, in_callee: &str| {
        let text = format!(
            "; ---\nOpDecorate %image Binding 0\n; ---
            %Image = OpTypeImage %uint 2D 0 0 0 2 R32ui %to_image = OpTypePointer UniformConstant %Image
            %image = OpVariable %to_image UniformConstant %to_texel = OpTypePointer Image %uint
            %uvec2 = OpTypeVector %uint 2 %corner = OpConstantNull %uvec2\n; ---
            %main = OpFunction %void None %action %start = OpLabel %call = OpFunctionCall %void %callee
            {in_main} %old = OpAtomicIAdd %uint %texel %u1 %u0 %u1 OpReturn OpFunctionEnd
            %callee = OpFunction %void None %action %entry = OpLabel {in_callee} OpReturn OpFunctionEnd"
        );
        shader(&assembly(&compute(&text)), &Target::desktop()).unwrap().translate().map(drop)
    };
    let pointer = "%texel = OpImageTexelPointer %to_texel %image %corner %u0";
    assert_eq!(translate(pointer, ""), Ok(()));
    assert!(translate("", pointer).unwrap_err().has(Code::Malformed));
}

/// A loop whose continue construct is `blocks`, from `%continue` on.
fn continuing_with(blocks: &str) -> Vec<u8> {
    let main = format!(
        "%main = OpFunction %void None %action
        %start = OpLabel
        %first = OpAccessChain %at %data %u0 %u0
        %count = OpLoad %uint %first
        %is_small = OpULessThan %bool %count %u3
        OpBranch %loop
        %loop = OpLabel
        OpLoopMerge %after %continue None
        OpBranchConditional %is_small %continue %after
        %continue = OpLabel
        {blocks}
        %after = OpLabel
        OpReturn
        OpFunctionEnd"
    );
    assembly(&compute(&["", "", "", &main].join("\n; ---\n")))
}

#[test]
fn a_back_edge_from_inside_a_selection_is_refused() {
    let module = continuing_with(
        "OpSelectionMerge %never None
        OpSwitch %count %back
        %back = OpLabel
        OpBranch %loop
        %never = OpLabel
        OpUnreachable",
    );
    let log = shader(&module, &Target::desktop()).unwrap().translate().unwrap_err().to_string();
    assert!(log.contains("not structured") && !log.contains("after the pass"), "{log}");
}

#[test]
fn a_break_from_a_continue_construct_before_its_back_edge_is_refused() {
    let module = continuing_with(
        "OpBranchConditional %is_small %loop %select
        %select = OpLabel
        OpSelectionMerge %never None
        OpSwitch %count %leave
        %leave = OpLabel
        OpBranch %after
        %never = OpLabel
        OpUnreachable",
    );
    let log = shader(&module, &Target::desktop()).unwrap().translate().unwrap_err().to_string();
    assert!(log.contains("left before the loop's back edge"), "{log}");
}

#[test]
fn a_variable_pointer_needs_its_capability() {
    let declarations = "%true = OpConstantTrue %bool
        %null = OpConstantNull %at
        %giving = OpTypeFunction %at
        %taking = OpTypeFunction %void %at";
    for code in [
        "%p = OpSelect %at %true %first %first",
        "OpBranch %next\n%next = OpLabel\n%p = OpPhi %at %first %start",
        "%p = OpFunctionCall %at %give",
        "%x = OpFunctionCall %void %take %null",
        "OpStore %null %u1",
        "%p = OpUndef %at\nOpStore %p %u1",
    ] {
        let functions = format!(
            "%main = OpFunction %void None %action
            %start = OpLabel
            %first = OpAccessChain %at %data %u0 %u0
            {code}
            OpReturn
            OpFunctionEnd
            %give = OpFunction %at None %giving
            %giver = OpLabel
            %given = OpAccessChain %at %data %u0 %u1
            OpReturnValue %given
            OpFunctionEnd
            %take = OpFunction %void None %taking
            %taken = OpFunctionParameter %at
            %taker = OpLabel
            OpStore %taken %u1
            OpReturn
            OpFunctionEnd"
        );
        let translated = |needs| {
            let module =
                assembly(&compute(&[needs, "", declarations, &functions].join("\n; ---\n")));
            shader(&module, &Target::desktop()).unwrap().translate()
        };
        translated("OpCapability VariablePointers\nOpExtension \"SPV_KHR_variable_pointers\"")
            .unwrap();
        assert!(translated("").is_err_and(|log| log.has(Code::Capability)), "{code}");
    }
}
