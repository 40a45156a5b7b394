//! Loose uniforms, samplers and images.

use super::case::Case;
use crate::query::differences::Difference::*;
use crate::rulings::*;
use glspv_linker::query::Property::*;
use glspv_linker::query::Uniform;

/// Each shadow sampler type, and the plain one.
const SHADOWS: [(u32, u32); 7] = {
    use glow::*;
    [
        (SAMPLER_1D_SHADOW, SAMPLER_1D),
        (SAMPLER_2D_SHADOW, SAMPLER_2D),
        (SAMPLER_CUBE_SHADOW, SAMPLER_CUBE),
        (SAMPLER_2D_RECT_SHADOW, SAMPLER_2D_RECT),
        (SAMPLER_1D_ARRAY_SHADOW, SAMPLER_1D_ARRAY),
        (SAMPLER_2D_ARRAY_SHADOW, SAMPLER_2D_ARRAY),
        (SAMPLER_CUBE_MAP_ARRAY_SHADOW, SAMPLER_CUBE_MAP_ARRAY),
    ]
};

pub(super) fn excuse(case: &Case<'_>) -> Option<Ruling> {
    let (evidence, entry) = (case.evidence, case.entry);
    let is_movable = |location| evidence.declared.is_placed_by_linker(location);
    // glspv lists it once for several stages, where the driver may list it for each.
    let is_merged_copy = |ours: &Uniform| {
        let types = (ours.ty.gl_enum(), entry.get(Type).unwrap_or(0));
        ours.location().is_some_and(is_movable)
            && ours.referenced_by.iter().count() > 1
            && (types.0 == types.1 || SHADOWS.contains(&types))
            && ours.unit(0).map(|unit| f64::from(unit).to_bits()) == Some(entry.first_value)
    };
    match *case.difference {
        Value(Location, &[ours], _) if is_movable(ours as u32) => Some(FREE_LOCATION),
        Extra => evidence.program.uniforms().iter().any(is_merged_copy).then_some(FREE_LOCATION),
        InitialValue { is_zero: true, .. } if !evidence.is_glsl => {
            let is_lent = evidence.declared.is_initialized_only_unused(entry.get(Location)?);
            is_lent.then_some(UNUSED_INITIALIZER.unconfirmed())
        }
        NoInitialValue => Some(WITHHELD),
        Value(ArraySize, [ours], [theirs]) if evidence.is_glsl && theirs < ours => {
            Some(SHORTENED.unconfirmed())
        }
        Value(Type, ..) if !evidence.is_glsl && case.has_types(SHADOWS) => {
            Some(SHADOW.unconfirmed())
        }
        Value(Type, ..) => case.half_as_float().map(Ruling::unconfirmed),
        _ => case.dead().or_else(|| case.moved()),
    }
}
