//! Pipeline objects, and validation. `capi/tests` holds their calls against a real driver.

use crate::*;
use glspv::service::GlError::*;
use glspv::service::{ContextState, UniformCall};

const WRITES: (Stage, &str) = (
    Stage::Vertex,
    "layout(location = 0, binding = 1) uniform sampler2D heights; layout(location = 0) out vec4 shade;
    void main() { shade = textureLod(heights, vec2(0), 0); }",
);
const READS: (Stage, &str) = (
    Stage::Fragment,
    "layout(location = 0, binding = 1) uniform isampler2D ids; layout(location = 0) in vec4 shade;
    layout(location = 0) out vec4 color; void main() { color = shade * texture(ids, vec2(0)); }",
);
const READS_ELSEWHERE: (Stage, &str) = (
    Stage::Fragment,
    "layout(location = 5) in vec4 shade; layout(location = 0) out vec4 color; void main() { color = shade; }",
);

const VERTICES: (Stage, &str) = (Stage::Vertex, "void main() {}");
const CONTROL: (Stage, &str) = (Stage::TessControl, "layout(vertices = 3) out; void main() {}");
const TRIANGLES: (Stage, &str) = (Stage::TessEvaluation, "layout(triangles) in; void main() {}");
const TAKES_LINES: (Stage, &str) =
    (Stage::Geometry, "layout(lines) in; layout(points, max_vertices = 1) out; void main() {}");
const COMPUTE: (Stage, &str) = (Stage::Compute, "layout(local_size_x = 1) in; void main() {}");

/// Stages that link and can never draw, with the cause.
const UNDRAWABLE: [(&[(Stage, &str)], &str); 2] = [
    (&[VERTICES, CONTROL], "but no tess_evaluation stage"),
    (&[VERTICES, TRIANGLES, TAKES_LINES], "takes `lines`"),
];

struct Gl {
    service: Service,
    state: ContextState,
    pipeline: u32,
}

impl Gl {
    fn new() -> Gl {
        let mut state = ContextState::default();
        let pipeline = state.gen_pipeline();
        state.bind_pipeline(pipeline).unwrap();
        Gl { service: service(), state, pipeline }
    }

    fn add(&mut self, bits: u32, stages: &[(Stage, &str)]) -> Handle {
        let program = separable(&mut self.service, stages);
        self.state
            .use_program_stages(&mut self.service, self.pipeline, bits, Some(program))
            .unwrap();
        program
    }

    /// The log of a validation that fails.
    fn complaint(&mut self) -> Option<String> {
        let Gl { service, state, pipeline } = self;
        state.validate_pipeline(service, *pipeline).unwrap();
        let status = state.pipeline_parameter(service, *pipeline, glow::VALIDATE_STATUS).unwrap();
        (status == 0).then(|| state.pipeline_info_log(*pipeline).unwrap().to_owned())
    }

    fn draws(&mut self) -> bool {
        self.state.validate_draw(&self.service).is_ok()
    }

    fn dispatches(&mut self) -> bool {
        self.state.validate_dispatch(&self.service).is_ok()
    }
}

#[test]
fn samplers_of_two_types_clash_while_they_have_one_unit() {
    let mut gl = Gl::new();
    gl.add(glow::ALL_SHADER_BITS, &[WRITES]);
    let fragment = gl.add(glow::FRAGMENT_SHADER_BIT, &[READS]);
    let clash = "texture unit 1 is that of both sampler2D `heights` and isampler2D `ids`";
    assert!(gl.complaint().unwrap().contains(clash));
    assert!(!gl.draws() && *InvalidOperation.message() == *clash);

    assert_eq!(gl.state.uniform_target(&gl.service).err(), Some(InvalidOperation));
    gl.state.active_shader_program(&mut gl.service, gl.pipeline, Some(fragment)).unwrap();
    let target = gl.state.uniform_target(&gl.service).unwrap();
    target.set_uniform(0, UniformCall::vectors(1, 1), &[2]).unwrap();
    assert!(gl.complaint().is_none() && gl.draws());
    assert_eq!(gl.state.pipeline_info_log(gl.pipeline), Ok(""));
}

#[test]
fn interfaces_that_do_not_match_fail_validation_and_not_the_draw() {
    let mut gl = Gl::new();
    gl.add(glow::VERTEX_SHADER_BIT, &[WRITES]);
    gl.add(glow::FRAGMENT_SHADER_BIT, &[READS_ELSEWHERE]);
    assert!(gl.complaint().unwrap().contains("error[interface-missing]") && gl.draws());
}

#[test]
fn stages_that_cannot_run_fail_both() {
    let mut gl = Gl::new();
    assert!(gl.complaint().unwrap().contains("no stage has a program") && !gl.draws());
    let idle = (Stage::Fragment, "void main() {}");
    let program = gl.add(glow::VERTEX_SHADER_BIT, &[WRITES, idle]);
    assert!(gl.complaint().unwrap().contains("not for its fragment stage") && !gl.draws());

    relink(&mut gl.service, program, &[WRITES]);
    assert!(gl.complaint().is_none() && gl.draws());
    relink(&mut gl.service, program, &[]);
    assert!(gl.complaint().is_none() && gl.draws());
    gl.service.set_program_parameter(program, glow::PROGRAM_SEPARABLE, 0).unwrap();
    relink(&mut gl.service, program, &[WRITES]);
    assert!(gl.complaint().unwrap().contains("is not separable") && !gl.draws());

    gl.state.use_program(&mut gl.service, Some(program)).unwrap();
    assert!(gl.draws());
}

#[test]
fn faults_of_primitives_stop_a_draw_and_no_dispatch() {
    for (stages, cause) in UNDRAWABLE {
        let mut gl = Gl::new();
        gl.add(glow::ALL_SHADER_BITS, stages);
        assert!(!gl.dispatches() && InvalidOperation.message().contains("the compute stage"));
        gl.add(glow::COMPUTE_SHADER_BIT, &[COMPUTE]);
        assert!(gl.dispatches() && !gl.draws() && InvalidOperation.message().contains(cause));

        // GL lists this fault for dispatches too.
        gl.add(glow::VERTEX_SHADER_BIT, &[VERTICES]);
        assert!(!gl.dispatches() && InvalidOperation.message().contains("some of its stages"));
    }
}

#[test]
fn a_combined_limit_stops_a_dispatch_behind_a_fault_of_primitives() {
    let mut target = Target::desktop();
    target.limits[glspv::target::Limit::CombinedTextureImageUnits] = 3;
    let samples = "layout(location = 0) uniform sampler2D maps[2];
        void main() { textureLod(maps[1], vec2(0), 0); }";
    let mut gl = Gl { service: Service::new(target), ..Gl::new() };
    gl.add(glow::ALL_SHADER_BITS, &[(Stage::Vertex, samples), CONTROL]);
    gl.add(glow::COMPUTE_SHADER_BIT, &[COMPUTE]);
    assert!(gl.dispatches());
    gl.add(glow::FRAGMENT_SHADER_BIT, &[(Stage::Fragment, samples)]);
    assert!(!gl.dispatches() && gl.complaint().unwrap().contains("error[limit]"));
}

#[test]
fn too_many_varyings_between_two_programs_stop_a_draw_and_no_dispatch() {
    let mut target = Target::desktop();
    target.limits[glspv::target::Limit::VaryingComponents] = 4;
    let writes = "layout(location = 0) out vec4 shades[2]; void main() { shades[1] = vec4(0); }";
    let mut gl = Gl { service: Service::new(target), ..Gl::new() };
    gl.add(glow::VERTEX_SHADER_BIT, &[(Stage::Vertex, writes)]);
    gl.add(glow::FRAGMENT_SHADER_BIT, &[(Stage::Fragment, "void main() {}")]);
    gl.add(glow::COMPUTE_SHADER_BIT, &[COMPUTE]);
    assert!(gl.dispatches() && !gl.draws());
    assert!(gl.complaint().unwrap().contains("components of varyings"));
}

#[test]
fn a_program_that_can_never_draw_is_invalid_whether_or_not_it_is_separable() {
    for ((stages, cause), is_separable) in UNDRAWABLE.into_iter().flat_map(|it| [(it, 0), (it, 1)])
    {
        let mut gl = Gl::new();
        let program = gl.service.create_program();
        gl.service.set_program_parameter(program, glow::PROGRAM_SEPARABLE, is_separable).unwrap();
        relink(&mut gl.service, program, stages);
        gl.state.use_program(&mut gl.service, Some(program)).unwrap();
        assert!(!gl.draws() && InvalidOperation.message().contains(cause));
        gl.service.validate_program(program).unwrap();
        assert_eq!(parameter(&gl.service, program, glow::VALIDATE_STATUS), 0);
    }
}

#[test]
fn a_pipeline_holds_its_programs_until_its_context_ends() {
    let mut gl = Gl::new();
    let program = gl.add(glow::ALL_SHADER_BITS, &[WRITES]);
    gl.service.delete_program(program).unwrap();
    assert_eq!(parameter(&gl.service, program, glow::DELETE_STATUS), 1);
    gl.state.release(&mut gl.service).unwrap();
    assert!(gl.service.program(program).is_err());
}
