//! Saving and loading program binaries.

use crate::damage::{exercise, load, reseal};
use crate::*;
use glspv::SpecValue;
use glspv::service::{GlError, PROGRAM_BINARY_FORMAT, UniformCall};

/// The scene, separable and with five tints.
fn saved(service: &mut Service) -> Arc<Linked> {
    let [program, _, fragment] = scene(service);
    service.shader_binary(&[fragment], &FRAGMENT).unwrap();
    service.specialize_shader(fragment, "main", &[SpecValue { id: 4, bits: 5 }]).unwrap();
    service.set_program_parameter(program, glow::PROGRAM_SEPARABLE, 1).unwrap();
    service.link_program(program).unwrap();
    service.uniform_block_binding(program, 0, 7).unwrap();
    let linked = linked(service, program);
    assert_eq!(
        parameter(service, program, glow::PROGRAM_BINARY_LENGTH),
        linked.binary().len() as i32
    );
    support::keep(&linked.binary());
    linked
}

#[test]
fn a_binary_restores_the_link_and_not_the_values() {
    let original = saved(&mut service());
    original.set_uniform(7, UniformCall::vectors(4, 1), &[1f32; 4]).unwrap();

    let mut other = service();
    other.report_names(false);
    let [program, ..] = scene(&mut other);
    let binary = original.binary();
    assert_eq!(other.program_binary(program, 0x875F, &binary), Err(GlError::InvalidEnum));
    other.program_binary(program, PROGRAM_BINARY_FORMAT, &binary).unwrap();
    let loaded = linked(&other, program);
    assert_eq!(loaded.program(), original.program());
    assert_eq!(*loaded.uniform_value::<f32>(7).unwrap(), [0.0; 4]);
    assert_eq!(loaded.uniforms().block_bindings(glspv::ProgramInterface::UniformBlock), [1]);
    assert_eq!(parameter(&other, program, glow::ATTACHED_SHADERS), 2);

    other.link_program(program).unwrap();
    assert_eq!(parameter(&other, program, glow::PROGRAM_SEPARABLE), 1);
    other.program_binary(program, PROGRAM_BINARY_FORMAT, &binary[1..]).unwrap();
    for pname in [glow::LINK_STATUS, glow::ACTIVE_UNIFORMS, glow::PROGRAM_BINARY_LENGTH] {
        assert_eq!(parameter(&other, program, pname), 0);
    }
}

#[test]
fn a_module_with_two_stages_is_held_once() {
    let module = support::assembly(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %v "first"
        OpEntryPoint Fragment %f "second"
        OpExecutionMode %f OriginLowerLeft
        %void = OpTypeVoid %type = OpTypeFunction %void
        %v = OpFunction %void None %type %a = OpLabel OpReturn OpFunctionEnd
        %f = OpFunction %void None %type %b = OpLabel OpReturn OpFunctionEnd"#,
    );
    let mut service = service();
    let program = service.create_program();
    for (stage, name) in [(Stage::Vertex, "first"), (Stage::Fragment, "second")] {
        let shader = loaded(&mut service, stage, &module);
        service.specialize_shader(shader, name, &[]).unwrap();
        service.attach_shader(program, shader).unwrap();
    }
    service.link_program(program).unwrap();
    let binary = linked(&service, program).binary();
    support::keep(&binary);
    assert!(binary.len() < 2 * module.len() && exercise(&binary));
}

#[test]
fn a_damaged_binary_fails_the_link() {
    let mut service = service();
    let binary = saved(&mut service).binary();
    let mut is_refused = |bytes: &[u8]| {
        load(&mut service, bytes).is_err_and(|log| log.starts_with("error[program-binary]"))
    };
    for at in 0..binary.len() {
        let mut flipped = binary.clone();
        flipped[at] ^= 1 << (at % 8);
        let mut cut = binary[..at].to_vec();
        assert!(is_refused(&flipped) && is_refused(&cut), "byte {at}");
        reseal(&mut cut);
        assert!(is_refused(&cut), "byte {at}");
    }
    let mut longer = [&binary[..], &[0; 4]].concat();
    reseal(&mut longer);
    assert!(is_refused(&longer));
}

#[test]
fn a_foreign_binary_fails_the_link_and_says_whose_it_is() {
    let binary = saved(&mut service()).binary();
    let log = load(&mut Service::new(Target::built_in("portable").unwrap()), &binary).unwrap_err();
    assert!(log.contains("another target"), "{log}");
    for (at, complaint) in [
        (0, "not written by glspv"),
        (8, "version of the format"),
        (16, "another version of glspv"),
    ] {
        let mut foreign = binary.clone();
        foreign[at] += 1;
        reseal(&mut foreign);
        assert!(load(&mut service(), &foreign).unwrap_err().contains(complaint));
    }
}

#[test]
fn a_binary_with_a_right_checksum_is_still_checked() {
    let (binary, seeds) = (saved(&mut service()).binary(), support::seeds(400));
    let survivors = seeds.clone().filter(|&seed| {
        let (mut mutant, mut rng) = (binary.clone(), fastrand::Rng::with_seed(seed));
        let at = rng.usize(..if seed % 2 == 0 { 64 } else { binary.len() });
        mutant[at] = rng.u8(..);
        exercise(&mutant)
    });
    assert!((1..seeds.clone().count()).contains(&survivors.count()));
}
