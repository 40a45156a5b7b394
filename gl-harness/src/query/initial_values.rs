//! The values that loose uniforms start with, as `glGetUniformdv` gives them.

use crate::program::DriverProgram;
use glspv_linker::ir::Scalar;
use glspv_linker::query::{Program, Uniform};

/// What glspv says that `element` of `uniform` starts with: its unit or its initializer.
pub(super) fn of_glspv(program: &Program, uniform: &Uniform, element: u32) -> Option<Vec<f64>> {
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

/// The components of the uniform at `location`, unless the driver writes none.
pub(super) fn of_driver(program: &DriverProgram<'_>, location: u32) -> Option<[f64; 16]> {
    let unwritten = f64::MIN;
    let (get, mut found) = (program.context.functions().get_uniform, [unwritten; 16]);
    let room = size_of_val(&found) as i32;
    // SAFETY: the context is current, and `found` has `room` bytes.
    unsafe { get(program.handle().0.get(), location as i32, room, found.as_mut_ptr()) };
    program.context.take_error();
    (found[0] != unwritten).then_some(found)
}
