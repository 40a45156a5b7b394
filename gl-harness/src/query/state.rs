//! Stage state and the initial values of loose uniforms.

use super::declared::Declared;
use super::differences::Difference;
use crate::{DriverProgram, Judgement, Verdict, Witness};
use glspv_linker::ir::Scalar;
use glspv_linker::query::{Program, Uniform};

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

pub(super) fn compare_stages(
    (ours, declared): (&Program, &Declared),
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
                let (judgement, reason) = match witness == Witness::Query
                    && declared.leaves_open(parameter)
                {
                    true => {
                        (Judgement::DriverFault, "the driver has the wrong tessellation defaults")
                    }
                    false => (Judgement::Failure, ""),
                };
                verdict.add(judgement, witness, name, detail).reason = reason;
            }
        }
    }
}

/// What glspv says that `element` of `uniform` starts with: its unit or its initializer.
pub(super) fn initial_value(
    program: &Program,
    uniform: &Uniform,
    element: u32,
) -> Option<Vec<f64>> {
    let Some(shape) = uniform.ty.shape() else {
        return Some(vec![uniform.unit(element)?.into()]);
    };
    let number = |words: &[u32]| {
        let bits = words.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
        match shape.scalar {
            scalar if scalar.is_float() => scalar.to_float(bits),
            scalar if scalar.is_signed() => scalar.sign_extend(bits) as f64,
            Scalar::Bool => f64::from(bits != 0),
            _ => bits as f64,
        }
    };
    let words = shape.scalar.bytes().div_ceil(4) as usize;
    let components = usize::from(shape.rows * shape.columns);
    let value = program.initializer(uniform)?.chunks(words * components).nth(element as usize)?;
    Some(value.chunks(words).map(number).collect())
}

/// Compares the first `elements` elements of `uniform` with those at the driver's `location`.
pub(super) fn compare_initial_values(
    (ours, uniform): (&Program, &Uniform),
    (theirs, location): (&DriverProgram<'_>, u32),
    elements: u32,
) -> Result<u64, Difference<'static>> {
    let mut equal = 0;
    for element in 0..elements {
        let Some(expected) = initial_value(ours, uniform, element) else { break };
        let found = theirs.uniform_value(location + element).ok_or(Difference::NoInitialValue)?;
        let found = &found[..expected.len()];
        if !found.iter().zip(&expected).all(|(a, b)| a == b || a.to_bits() == b.to_bits()) {
            return Err(Difference::InitialValue(format!(
                "element {element} starts as {expected:?} for glspv, {found:?} for the driver"
            )));
        }
        equal += 1;
    }
    Ok(equal)
}

impl DriverProgram<'_> {
    /// The components of the uniform at `location`, unless the driver writes none.
    pub(super) fn uniform_value(&self, location: u32) -> Option<[f64; 16]> {
        let unwritten = f64::MIN;
        let (get, mut found) = (self.context.functions().get_uniform, [unwritten; 16]);
        let room = size_of_val(&found) as i32;
        // SAFETY: the context is current, and `found` has `room` bytes.
        unsafe { get(self.handle().0.get(), location as i32, room, found.as_mut_ptr()) };
        self.context.take_error();
        (found[0] != unwritten).then_some(found)
    }
}
