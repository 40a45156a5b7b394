//! What fuzzing has found, each reduced to its kind.

use crate::modules::Compute;
use crate::support;
use glspv::{Code, Target};

#[test]
fn a_vertex_index_outside_the_vertex_stage_is_not_converted() {
    let index =
        Compute { annotations: "OpDecorate %v BuiltIn VertexIndex".into(), ..Compute::default() };
    let module = index.with_variable("Input", "%int", true).assemble();
    let shader = support::shader(&module, &Target::vulkan()).unwrap();
    assert!(
        glspv::convert::convert([&shader], &Default::default()).unwrap_err().has(Code::BuiltIn)
    );
}
