//! Queries with names, which a real driver cannot confirm, and block bindings.

use crate::*;
use glspv::query::Answer;
use glspv::service::ActiveVariable;
use glspv::service::GlError::*;

#[test]
fn the_older_queries_know_names() {
    let mut service = service();
    let [program, ..] = linked_scene(&mut service);
    let program = service.program(program).unwrap();
    let variable = |name, size, ty| Ok(ActiveVariable { name, size, ty });

    assert_eq!(program.active_uniform(0), variable("tints[0]", 2, glow::FLOAT_VEC4));
    assert_eq!(program.uniform_location("tints[1]"), Ok(Some(4)));
    assert_eq!(program.uniform_index("tints[1]"), Ok(None));
    let indices = ["turn", "hits"].map(|name| program.uniform_index(name).unwrap().unwrap());
    let offsets = program.active_uniform_values(&indices, glow::UNIFORM_OFFSET).unwrap();
    assert_eq!(offsets.collect::<Vec<_>>(), [16, 4]);
    assert_eq!(program.uniform_block_index("Scene"), Ok(Some(0)));
    assert_eq!(program.active_uniform_block_name(0), Ok("Scene"));

    let corners = program.resource_index(glow::PROGRAM_INPUT, "corners").unwrap().unwrap();
    assert_eq!(program.active_attrib(corners), variable("corners[0]", 2, glow::FLOAT_VEC4));
    assert_eq!(program.attrib_location("corners[1]"), Ok(Some(3)));
    assert_eq!(program.frag_data_location("color"), Ok(Some(0)));
    assert_eq!(program.frag_data_index("color"), Ok(Some(1)));
    assert_eq!(program.transform_feedback_varying(0), variable("normal", 1, glow::FLOAT_VEC3));
}

#[test]
fn only_a_vertex_stage_has_attributes_and_only_a_fragment_stage_colors() {
    let mut service = service();
    let ([first, _, fragment], [last, vertex, _]) = (scene(&mut service), scene(&mut service));
    for (program, shader) in [(first, fragment), (last, vertex)] {
        service.detach_shader(program, shader).unwrap();
        service.link_program(program).unwrap();
    }
    assert_eq!(parameter(&service, last, glow::ACTIVE_ATTRIBUTES), 0);
    let [first, last] = [first, last].map(|program| service.program(program).unwrap());
    assert_eq!(first.resource_location(glow::PROGRAM_OUTPUT, "normal"), Ok(Some(0)));
    assert_eq!(first.frag_data_location("normal"), Ok(None));
    assert_eq!(last.resource_location(glow::PROGRAM_INPUT, "normal"), Ok(Some(0)));
    assert_eq!(
        (last.attrib_location("normal"), last.active_attrib(0)),
        (Ok(None), Err(InvalidValue))
    );
}

#[test]
fn names_can_be_turned_off() {
    let mut service = service();
    service.report_names(false);
    let [program, ..] = linked_scene(&mut service);
    assert_eq!(parameter(&service, program, glow::ACTIVE_UNIFORM_MAX_LENGTH), 1);
    assert_eq!(service.program(program).unwrap().uniform_location("tints"), Ok(None));
}

#[test]
fn a_binding_belongs_to_the_program_object_until_its_next_link() {
    let mut service = service();
    let [program, ..] = linked_scene(&mut service);
    let bindings = |service: &Service| {
        let program = service.program(program).unwrap();
        let storage =
            program.resource_values(glow::SHADER_STORAGE_BLOCK, 0, &[glow::BUFFER_BINDING]);
        (program.active_uniform_block(0, glow::UNIFORM_BLOCK_BINDING), storage.unwrap().next())
    };
    service.uniform_block_binding(program, 0, 7).unwrap();
    service.shader_storage_block_binding(program, 0, 8).unwrap();
    assert_eq!(bindings(&service), (Ok(Answer::Integer(7)), Some(8)));
    let linked = service.program(program).unwrap().linked().unwrap();
    assert_eq!(linked.program().uniform_blocks()[0].binding, 1);

    service.link_program(program).unwrap();
    assert_eq!(bindings(&service), (Ok(Answer::Integer(1)), Some(2)));
}
