//! What the service does not spend.

use crate::*;
use allocation_counter::measure;
use glspv::service::{ContextState, UniformCall, Version};

#[test]
fn queries_allocate_nothing() {
    let mut service = service();
    let [program, vertex, _] = linked_scene(&mut service);
    let name = service.name(program);
    let spent = measure(|| {
        let program = service.program(service.handle(name)).unwrap();
        let properties = [glow::BUFFER_BINDING, glow::ACTIVE_VARIABLES];
        assert_eq!(
            program.resource_values(glow::UNIFORM_BLOCK, 0, &properties).unwrap().count(),
            3
        );
        assert_eq!(program.interface_parameter(glow::UNIFORM, glow::MAX_NAME_LENGTH), Ok(9));
        assert_eq!(program.uniform_location("tints[1]"), Ok(Some(4)));
        assert_eq!(program.active_uniform(0).unwrap().size, 2);
        assert_eq!(program.active_uniform_values(&[0, 1], glow::UNIFORM_TYPE).unwrap().count(), 2);
        assert_eq!(*program.parameter(glow::LINK_STATUS).unwrap(), [1]);
        assert_eq!(service.shader(vertex).unwrap().parameter(glow::COMPILE_STATUS), Ok(1));
        assert!(program.parameter(glow::PROGRAM_BINARY_LENGTH).unwrap()[0] > 0);
        assert!(!program.active_uniform(99).unwrap_err().message().is_empty());
    });
    assert_eq!(spent.count_total, 0);
}

#[test]
fn setting_uniforms_and_drawing_allocate_nothing() {
    let (mut service, mut gl) = (service(), ContextState::default());
    let program = separable(&mut service, &[(Stage::Compute, uniforms::SOURCE)]);
    gl.use_program(&mut service, Some(program)).unwrap();
    gl.validate_draw(&service).unwrap();
    let spent = measure(|| {
        let linked = gl.uniform_target(&service).unwrap();
        linked.set_uniform(0, UniformCall::vectors(3, 2), &[1f32; 6]).unwrap();
        linked.set_uniform(3, UniformCall::matrices(2, 3, 1, true), &[1f64; 6]).unwrap();
        linked.set_uniform(4, UniformCall::vectors(2, 1), &[1, 0]).unwrap();
        linked.set_uniform(8, UniformCall::vectors(1, 2), &[7, 8]).unwrap();
        linked.set_uniform(5, UniformCall::vectors(1, 2), &[7, 8]).unwrap_err();
        linked.set_uniform(5, UniformCall::vectors(2, 1), &[7, 8]).unwrap_err();
        assert_eq!(*linked.uniform_value::<i32>(1).unwrap(), [1; 3]);
        assert!(linked.uniforms().changes_since(Version(1)).sampler_units);
        gl.validate_draw(&service).unwrap();
    });
    assert_eq!(spent.count_total, 0);
}

#[test]
fn a_module_is_parsed_once_for_as_long_as_it_is_held() {
    let mut service = service();
    let [program, vertex, fragment] = linked_scene(&mut service);
    for shader in [vertex, fragment] {
        service.detach_shader(program, shader).unwrap();
        service.delete_shader(shader).unwrap();
    }
    let shader = service.create_shader(Stage::Fragment);
    let load = |service: &mut Service| {
        let spent = measure(|| service.shader_binary(&[shader], &FRAGMENT).unwrap());
        service.disown(shader).unwrap();
        spent.bytes_total
    };
    assert_eq!(load(&mut service), 0);
    service.delete_program(program).unwrap();
    assert!(load(&mut service) >= FRAGMENT.len() as u64);
}
