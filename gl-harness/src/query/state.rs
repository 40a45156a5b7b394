//! Tessellation, geometry and work group state.

use super::declared::Declared;
use crate::program::DriverProgram;
use crate::rulings::TESSELLATION_DEFAULTS;
use crate::verdict::{Verdict, Witness};
use glspv_linker::query::Program;
use rspirv::spirv::ExecutionMode;

/// The `glGetProgramiv` parameters that `program`'s stages have, with glspv's values.
pub(crate) fn stage_parameters(program: &Program) -> Vec<(&'static str, u32, Vec<i32>)> {
    let (state, mut parameters) = (program.state(), Vec::new());
    macro_rules! add {
        ($($name:ident: $($value:expr),+;)+) => {
            parameters.extend([$((stringify!($name), glow::$name, vec![$($value as i32),+])),+])
        };
    }
    if let Some(vertices) = state.tess_control_output_vertices {
        add! { TESS_CONTROL_OUTPUT_VERTICES: vertices; }
    }
    if let Some(tessellation) = state.tessellation {
        add! {
            TESS_GEN_MODE: tessellation.primitive;
            TESS_GEN_SPACING: tessellation.spacing;
            TESS_GEN_VERTEX_ORDER: if tessellation.clockwise { glow::CW } else { glow::CCW };
            TESS_GEN_POINT_MODE: tessellation.point_mode;
        }
    }
    if let Some(geometry) = state.geometry {
        add! {
            GEOMETRY_INPUT_TYPE: geometry.input;
            GEOMETRY_OUTPUT_TYPE: geometry.output;
            GEOMETRY_VERTICES_OUT: geometry.vertices_out;
            GEOMETRY_SHADER_INVOCATIONS: geometry.invocations;
        }
    }
    if let Some([x, y, z]) = state.compute.map(|compute| compute.work_group_size) {
        add! { COMPUTE_WORK_GROUP_SIZE: x, y, z; }
    }
    parameters
}

pub(super) fn compare(
    ours: &Program,
    declared: &Declared,
    theirs: &DriverProgram<'_>,
    witness: Witness,
    verdict: &mut Verdict,
) {
    for (name, parameter, expected) in stage_parameters(ours) {
        let (get, mut found) = (theirs.context.functions().get_program, [-1; 3]);
        // SAFETY: the context is current, and none of these parameters has over three integers.
        unsafe { get(theirs.handle().0.get(), parameter, found.as_mut_ptr()) };
        theirs.context.take_error();
        match &found[..expected.len()] {
            found if found == expected => verdict.equal_answers += 1,
            found => {
                let detail = format!("glspv says {expected:?}, the driver {found:?}");
                let is_known =
                    witness == Witness::Query && is_wrong_default(declared, parameter, found);
                let ruling = is_known.then_some(TESSELLATION_DEFAULTS.unconfirmed());
                verdict.add_difference(witness, name, detail, ruling);
            }
        }
    }
}

/// Whether `found` is spacing 0 or clockwise order, where the evaluation stage declares none.
fn is_wrong_default(declared: &Declared, parameter: u32, found: &[i32]) -> bool {
    use ExecutionMode::*;
    let (wrong, modes): (_, &[_]) = match parameter {
        glow::TESS_GEN_SPACING => (0, &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd]),
        glow::TESS_GEN_VERTEX_ORDER => (glow::CW, &[VertexOrderCw, VertexOrderCcw]),
        _ => return false,
    };
    found == [wrong as i32] && !declared.has_evaluation_mode(modes)
}
