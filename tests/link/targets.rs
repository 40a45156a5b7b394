//! Built-in targets and target files.

use glspv::Target;
use glspv::ir::Capability;
use glspv::target::Limit;

#[test]
fn built_in_targets_survive_their_own_file() {
    for name in Target::BUILT_IN {
        let target = Target::built_in(name).unwrap();
        assert_eq!(Target::from_ron(&target.to_ron()).unwrap(), target);
    }
}

#[test]
fn each_built_in_target_takes_what_the_one_before_does() {
    let targets = [Target::gl46_min(), Target::portable(), Target::desktop(), Target::vulkan()];
    for (lesser, greater) in targets.iter().zip(&targets[1..]) {
        assert!(lesser.capabilities.iter().all(|&capability| greater.has_capability(capability)));
        assert!(lesser.extensions.iter().all(|extension| greater.has_extension(extension)));
        assert!(Limit::ALL.iter().all(|&limit| lesser.limits[limit] <= greater.limits[limit]));
    }
}

#[test]
fn a_file_states_only_what_differs() {
    let text = r#"(base: "gl46-min", name: "kiosk", spirv_version: (1, 3), limits: (max_draw_buffers: 4),
        add_capabilities: ["Int64"], remove_capabilities: ["Float64"],
        add_extensions: ["SPV_KHR_16bit_storage"], remove_extensions: ["SPV_KHR_subgroup_vote"])"#;
    let (target, mut limits) = (Target::from_ron(text).unwrap(), Target::gl46_min().limits);
    limits[Limit::DrawBuffers] = 4;
    assert_eq!((&*target.name, target.spirv_version, &target.limits), ("kiosk", (1, 3), &limits));
    let capabilities = [Capability::Int64, Capability::Float64, Capability::Geometry];
    assert_eq!(
        capabilities.map(|capability| target.has_capability(capability)),
        [true, false, true]
    );
    assert!(
        target.has_extension("SPV_KHR_16bit_storage")
            && !target.has_extension("SPV_KHR_subgroup_vote")
    );
    assert_eq!(Target::from_ron("()").unwrap().limits, Target::desktop().limits);
}

#[test]
fn files_are_read_as_editors_save_them() {
    let text = "\u{feff}// Büro\r\nTarget(\r\n\t/* fewer */ limits: (max_draw_buffers: 0x4,),\r\n)\r\n\r\n";
    assert_eq!(Target::from_ron(text).unwrap().limits[Limit::DrawBuffers], 4);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let mistakes = [
        ("limit: ()", "limit"),
        ("limits: (max_draw_bufers: 4)", "max_draw_bufers"),
        ("limits: (max_draw_buffers: 4, max_draw_buffers: 2)", "max_draw_buffers"),
        ("limits: (max_draw_buffers: -4)", "out of bounds"),
        ("descriptor_indexing: (bindless: true)", "bindless"),
        (r#"base: "mobile""#, "`mobile` is not a built-in target"),
        (r#"add_capabilities: ["Int128"]"#, "`Int128` is not a SPIR-V capability"),
        ("spirv_version: (13, 0)", "1.0 to 1.6"),
    ];
    for (line, cause) in mistakes {
        let error = Target::from_ron(&format!(
            "(\n    name: \"kiosk\",\n    {line},\n    vulkan: false,\n)"
        ))
        .unwrap_err();
        assert!(error.line == 3 && error.cause.contains(cause), "{line}: {error}");
    }
}
