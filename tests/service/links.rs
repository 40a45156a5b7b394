//! Linking again, in steps and in parallel.

use crate::*;
use glspv::SpecValue;
use glspv::service::GlError;

#[test]
fn a_linked_program_outlives_everything() {
    let mut service = service();
    let [program, ..] = linked_scene(&mut service);
    let linked = service.program(program).unwrap().linked().unwrap().clone();
    drop(service);
    let seen = std::thread::spawn(move || {
        (linked.program().uniforms().len(), linked.shader(Stage::Vertex).map(|found| found.stage()))
    });
    assert_eq!(seen.join().unwrap(), (4, Some(Stage::Vertex)));
}

#[test]
fn a_failed_link_loses_the_earlier_one() {
    let mut service = service();
    let [program, _, fragment] = linked_scene(&mut service);
    service.set_validation(program, true, "").unwrap();
    service.shader_binary(&[fragment], &FRAGMENT).unwrap();
    let state = |service: &Service| {
        [glow::LINK_STATUS, glow::VALIDATE_STATUS, glow::ACTIVE_UNIFORMS]
            .map(|pname| parameter(service, program, pname))
    };
    assert_eq!(state(&service), [1, 1, 4]);
    service.link_program(program).unwrap();
    service.set_validation(program, true, "").unwrap();
    assert_eq!(state(&service), [0, 0, 0]);
    assert!(service.program(program).unwrap().info_log().contains("has not been specialized"));
}

#[test]
fn settings_wait_for_the_next_link() {
    let mut service = service();
    let [program, ..] = linked_scene(&mut service);
    service.set_program_parameter(program, glow::PROGRAM_SEPARABLE, 1).unwrap();
    assert_eq!(parameter(&service, program, glow::PROGRAM_SEPARABLE), 0);
    service.link_program(program).unwrap();
    assert_eq!(parameter(&service, program, glow::PROGRAM_SEPARABLE), 1);
    assert!(service.program(program).unwrap().linked().unwrap().program().is_separable());
}

#[test]
fn links_run_in_parallel_on_the_inputs_that_they_began_with() {
    let mut service = service();
    let [_, vertex, fragment] = scene(&mut service);
    let begin = |count| {
        service.shader_binary(&[fragment], &FRAGMENT).unwrap();
        service.specialize_shader(fragment, "main", &[SpecValue { id: 4, bits: count }]).unwrap();
        let program = service.create_program();
        service.attach_shader(program, vertex).unwrap();
        service.attach_shader(program, fragment).unwrap();
        let mut link = service.begin_link(program).unwrap();
        (program, count, std::thread::spawn(move || link.run().is_ok().then_some(link)))
    };
    for (program, count, thread) in [2, 3, 4, 5].map(begin) {
        service.finish_link(thread.join().unwrap().unwrap());
        assert_eq!(service.program(program).unwrap().active_uniform(0).unwrap().size, count as i32);
    }
}

#[test]
fn an_overtaken_or_orphaned_link_has_no_effect() {
    let mut service = service();
    let [program, ..] = scene(&mut service);
    let [earlier, mut later, last] = [(); 3].map(|()| service.begin_link(program).unwrap());
    later.reject("too many registers");
    service.finish_link(later);
    service.finish_link(earlier);
    assert_eq!(service.program(program).unwrap().info_log(), "too many registers");

    service.delete_program(program).unwrap();
    let successor = service.create_program();
    service.finish_link(last);
    assert_eq!(parameter(&service, successor, glow::LINK_STATUS), 0);
}

#[test]
fn an_invalid_body_fails_the_link() {
    let mut service = service();
    let [program, vertex, _] = scene(&mut service);
    assert_eq!(service.begin_link(program).unwrap().translate().unwrap().len(), 2);

    let text = glspv_harness::tools::disassemble(&VERTEX).unwrap();
    let broken = support::assembly(&text.replace("OpLoad %v4float", "OpLoad %v3float"));
    service.shader_binary(&[vertex], &broken).unwrap();
    service.specialize_shader(vertex, "main", &[]).unwrap();
    assert!(service.begin_link(program).unwrap().translate().is_err());
    service.link_program(program).unwrap();
    assert_eq!(parameter(&service, program, glow::LINK_STATUS), 0);
    assert!(service.program(program).unwrap().info_log().contains("error[invalid-code]"));
}

#[test]
fn warnings_are_in_the_info_log() {
    let mut service = service();
    let source = "layout(location = 20) in vec4 p; void main() { gl_Position = p; }";
    let program = linked_alone(&mut service, source);
    assert_eq!(parameter(&service, program, glow::LINK_STATUS), 1);
    assert!(service.program(program).unwrap().info_log().starts_with("warning[not-portable]"));
}

#[test]
fn a_linked_program_keeps_its_code() {
    let mut service = service();
    let [program, ..] = linked_scene(&mut service);
    let linked = service.program(program).unwrap().linked().unwrap();
    let modules = linked.code().emit(Default::default()).unwrap();
    let anew =
        glspv::emit(linked.shader(Stage::Fragment).unwrap(), linked.program(), Default::default());
    assert_eq!(modules[1], (Stage::Fragment, anew.unwrap()));
}

#[test]
fn a_binary_is_loaded_only_where_it_was_parsed() {
    let (mut service, stranger) = (service(), service());
    let shader = service.create_shader(Stage::Vertex);
    let foreign = stranger.binary_parser().parse(&VERTEX);
    assert_eq!(service.load_binary(&[shader], &foreign), Err(GlError::InvalidOperation));
    let cut = service.binary_parser().parse(&VERTEX[..30]);
    assert_eq!(service.load_binary(&[shader], &cut), Err(GlError::InvalidValue));
    service.load_binary(&[shader], &service.binary_parser().parse(&VERTEX)).unwrap();
    assert_eq!(service.shader(shader).unwrap().parameter(SPIR_V_BINARY), Ok(1));
}

#[test]
fn setting_an_unused_uniform_is_ignored() {
    let mut service = service();
    let source = "layout(location = 0) uniform vec4 place; layout(location = 2) uniform float idle;
        void main() { gl_Position = place; }";
    let program = linked_alone(&mut service, source);
    let program = service.program(program).unwrap();
    let (ignored, refused) = (Ok(None), Err(GlError::InvalidOperation));
    assert_eq!(
        [-2, -1, 0, 1, 2, 3].map(|location| program.uniform_to_set(location)),
        [refused, ignored, Ok(Some((0, 0))), refused, ignored, refused]
    );
}

fn linked_alone(service: &mut Service, vertex_source: &str) -> Handle {
    let shader = loaded(service, Stage::Vertex, &support::glsl(Stage::Vertex, vertex_source));
    service.specialize_shader(shader, "main", &[]).unwrap();
    let program = service.create_program();
    service.attach_shader(program, shader).unwrap();
    service.link_program(program).unwrap();
    program
}

#[test]
fn errors_print_plainly_when_main_returns_them() {
    let mut service = service();
    let program = service.create_program();
    service.link_program(program).unwrap();
    let object = service.program(program).unwrap();
    let printed = |error: Box<dyn std::error::Error>| format!("{error:?}");
    assert!(object.info_log().starts_with("error[stage-combination]"));
    assert_eq!(printed(object.outcome().unwrap_err().into()), object.info_log());
    assert_eq!(printed(GlError::InvalidValue.into()), "GL_INVALID_VALUE");
}

#[test]
fn a_service_can_number_by_name() {
    let mut service = service();
    let program = service.create_program();
    for (stage, name) in [(Stage::Vertex, "zoom"), (Stage::Fragment, "alpha")] {
        let source =
            format!("layout(location = 0) uniform float {name}; void main() {{ {name} == 1; }}");
        let shader = loaded(&mut service, stage, &support::glsl(stage, &source));
        service.specialize_shader(shader, "main", &[]).unwrap();
        service.attach_shader(program, shader).unwrap();
    }
    for (assigns, alpha) in [(false, None), (true, Some(1))] {
        service.assign_by_name(assigns);
        service.link_program(program).unwrap();
        let linked = service.program(program).unwrap().outcome().unwrap();
        assert_eq!(linked.program().location(glspv::ProgramInterface::Uniform, "alpha"), alpha);
        assert_eq!(linked.moves().len(), usize::from(assigns));
    }
}

#[test]
fn a_link_is_complete_once_it_is_finished_or_dropped() {
    let mut service = service();
    let [program, vertex, _] = scene(&mut service);
    let is_complete = |service: &Service| parameter(service, program, glow::COMPLETION_STATUS) == 1;
    assert_eq!(service.shader(vertex).unwrap().parameter(glow::COMPLETION_STATUS), Ok(1));
    let [overtaken, latest] = [(); 2].map(|()| service.begin_link(program).unwrap());
    assert!(!is_complete(&service));
    service.finish_link(latest);
    assert!(is_complete(&service));
    drop(overtaken);

    let [first, cancelled] = [(); 2].map(|()| service.begin_link(program).unwrap());
    drop(cancelled);
    assert!(!is_complete(&service));
    service.finish_link(first);
    assert!(is_complete(&service));
}

#[test]
fn a_linked_program_answers_in_flight_and_after_a_failed_link() {
    let (mut service, mut gl) = (service(), glspv::service::ContextState::default());
    let [program, ..] = scene(&mut service);
    let mut link = service.begin_link(program).unwrap();
    let view = glspv::service::ProgramObject::from(link.run().unwrap().clone());
    let binding = || {
        let answer = view.active_uniform_block(0, glow::UNIFORM_BLOCK_BINDING).unwrap();
        answer.integers().next().unwrap()
    };
    assert_eq!((view.uniform_location("tints[1]"), binding()), (Ok(Some(4)), 1));

    service.finish_link(link);
    service.uniform_block_binding(program, 0, 9).unwrap();
    gl.use_program(&mut service, Some(program)).unwrap();
    relink(&mut service, program, &[]);
    assert_eq!((parameter(&service, program, glow::ACTIVE_UNIFORM_BLOCKS), binding()), (0, 9));
    let running = gl.validate_draw(&service).unwrap().get(Stage::Fragment).unwrap();
    assert!(Arc::ptr_eq(running, view.linked().unwrap()));

    gl.use_program(&mut service, None).unwrap();
    assert!(service.program(program).unwrap().executable().is_none());
}

#[test]
fn the_switch_optimizes_the_code_and_changes_no_answer() {
    let mut service = service();
    let source = "layout(location = 0) uniform float idle; layout(location = 0) out float depth;
        float twice(float x) { return x + x; }
        void main() { float unused = twice(idle); depth = twice(1.0); }";
    let [plain, optimized] = [false, true].map(|enabled| {
        service.optimize_code(enabled);
        let program = separable(&mut service, &[(Stage::Fragment, source)]);
        linked(&service, program)
    });
    let mut expected = plain.code().clone();
    expected.optimize().unwrap();
    let text = |code: &glspv::ProgramCode| code.stages()[0].to_string();
    assert_eq!(text(optimized.code()), text(&expected));
    assert_ne!(text(optimized.code()), text(plain.code()));
    assert_eq!(text(optimized.pipeline_code()), text(plain.code()));
    assert_eq!((optimized.program(), optimized.binary()), (plain.program(), plain.binary()));
}
