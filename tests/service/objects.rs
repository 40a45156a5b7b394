//! Handles, lifetimes, binaries and specialization.

use crate::*;
use glspv::SpecValue;
use glspv::service::GlError::*;

#[test]
fn a_stale_or_wrong_handle_is_gls_error() {
    let mut service = service();
    let (program, shader) = (service.create_program(), service.create_shader(Stage::Vertex));
    assert_eq!(service.link_program(shader), Err(InvalidOperation));
    assert_eq!(service.delete_shader(program), Err(InvalidOperation));

    let name = service.name(shader);
    service.delete_shader(shader).unwrap();
    let successor = service.create_named_shader(name, Stage::Vertex).unwrap();
    assert_eq!(service.attach_shader(program, shader), Err(InvalidValue));
    assert_eq!(service.handle(name), successor);
    assert_eq!(service.create_named_program(name), Err(InvalidValue));
    assert_eq!(service.create_named_program(0), Err(InvalidValue));

    service.create_named_program(name + 1).unwrap();
    let next = service.create_program();
    assert_eq!(service.name(next), name + 2);
}

#[test]
fn deletion_waits_for_the_last_holder() {
    let mut service = service();
    let ([program, vertex, _], [other, ..]) =
        (linked_scene(&mut service), linked_scene(&mut service));
    let mut current = None;
    service.use_program(&mut current, Some(program)).unwrap();
    service.retain_program(program).unwrap();
    service.delete_shader(vertex).unwrap();
    service.delete_program(program).unwrap();
    service.release_program(program).unwrap();
    service.use_program(&mut current, Some(program)).unwrap();
    assert_eq!(parameter(&service, program, glow::DELETE_STATUS), 1);
    assert_eq!(service.shader(vertex).unwrap().parameter(glow::DELETE_STATUS), Ok(1));

    service.use_program(&mut current, Some(other)).unwrap();
    assert!(service.program(program).is_err() && service.shader(vertex).is_err());
    service.use_program(&mut current, None).unwrap();
    assert_eq!(service.release_program(other), Err(InvalidOperation));
}

#[test]
fn a_malformed_binary_changes_only_the_log() {
    let mut service = service();
    let [_, vertex, _] = scene(&mut service);
    assert_eq!(service.shader_binary(&[vertex], &VERTEX[..VERTEX.len() - 8]), Err(InvalidValue));
    let shader = service.shader(vertex).unwrap();
    assert!(shader.info_log().starts_with("error[malformed]"));
    assert_eq!(shader.parameter(glow::INFO_LOG_LENGTH), Ok(shader.info_log().len() as i32 + 1));
    assert_eq!(shader.parameter(glow::COMPILE_STATUS), Ok(1));
}

#[test]
fn what_the_target_lacks_fails_the_specialization() {
    let source = "layout(push_constant) uniform P { vec4 v; }; void main() { gl_Position = v; }";
    let mut service = service();
    let module = support::glsl_with(Stage::Vertex, source, &["-V"]);
    let shader = loaded(&mut service, Stage::Vertex, &module);
    assert_eq!(service.specialize_shader(shader, "main", &[]), Ok(()));
    let shader = service.shader(shader).unwrap();
    assert_eq!([SPIR_V_BINARY, glow::COMPILE_STATUS].map(|p| shader.parameter(p)), [Ok(1), Ok(0)]);
    assert!(shader.info_log().contains("error[vulkan-feature]"));
}

#[test]
fn specialization_has_gls_errors() {
    let mut service = service();
    let (vertex, fragment) =
        (service.create_shader(Stage::Vertex), service.create_shader(Stage::Fragment));
    assert_eq!(service.specialize_shader(vertex, "main", &[]), Err(InvalidOperation));
    service.shader_binary(&[vertex, fragment], &FRAGMENT).unwrap();
    assert_eq!(service.specialize_shader(vertex, "main", &[]), Err(InvalidOperation));

    let mut specialize = |entry, id, bits| {
        let error = service.specialize_shader(fragment, entry, &[SpecValue { id, bits }]).err();
        (error, service.shader(fragment).unwrap().parameter(glow::COMPILE_STATUS) == Ok(1))
    };
    assert_eq!(specialize("other", 4, 3), (Some(InvalidValue), false));
    assert_eq!(specialize("main", 5, 3), (Some(InvalidValue), false));
    assert_eq!(specialize("main", 4, 0), (None, false));
    assert_eq!(specialize("main", 4, 3), (None, true));
    assert_eq!(specialize("main", 4, 3), (Some(InvalidOperation), true));
}

#[test]
fn objects_without_spirv_are_the_drivers() {
    let mut service = service();
    let [program, vertex, fragment] = linked_scene(&mut service);
    service.disown(vertex).unwrap();
    assert!(!service.owns(vertex) && service.owns(program));

    service.link_program(program).unwrap();
    let log = service.program(program).unwrap().info_log();
    assert!(log.contains("vertex shader 2 holds no SPIR-V") && service.owns(program));
    service.disown(fragment).unwrap();
    service.link_program(program).unwrap();
    assert!(!service.owns(program));
}
