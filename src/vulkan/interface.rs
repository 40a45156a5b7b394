//! Inputs, outputs and execution modes, where Vulkan's rules are stricter than GL's.

use super::accesses::{Home, Homes};
use super::{capture, inexpressible_in};
use crate::{Fault, Program, Stage, dialect};
use glspv_linker::ir::*;
use glspv_linker::passes::varyings;
use smallvec::SmallVec;

/// Leaves only the blocks, modes and decorations that Vulkan takes.
pub(super) fn tidy(code: &mut Executable, program: &Program) -> Result<(), Fault> {
    let has_overlaps = capture::has_overlapping_outputs(program, &code.entry);
    split_blocks(code, program, has_overlaps)?;
    if has_overlaps {
        capture::separate_outputs(code);
    }
    set_modes(code);
    let stage = code.entry.stage;
    code.retype_variables(|types, _, data| {
        // ARB_shader_ballot declares the subgroup size as a uniform.
        if data.mode == Mode::Uniform && data.placement.built_in.is_some() {
            (data.mode, data.placement.location) = (Mode::SystemValue, None);
        }
        if let Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner) = data.placement.built_in {
            data.qualifiers |= Qualifiers::PATCH;
        }
        dialect::interpolate_only_fragments(stage, types, data);
        match data.mode {
            Mode::Shared | Mode::Private => {
                (data.ty, data.placement) = (types.bare(data.ty), Placement::NONE);
                (data.binding, data.offset) = (None, None);
            }
            Mode::Output => data.binding = None,
            Mode::Input | Mode::SystemValue => {
                data.binding = None;
                let shape = types.without_arrays(data.ty).0.shape();
                let is_exact = |it: Shape| it.scalar.is_integer() || it.scalar == Scalar::F64;
                if stage == Stage::Fragment && shape.is_some_and(is_exact) {
                    data.qualifiers |= Qualifiers::FLAT;
                }
            }
            _ => {}
        }
    })
}

/// Replaces the structs and blocks that Vulkan would not take with a variable for each member.
fn split_blocks(code: &mut Executable, program: &Program, all_located: bool) -> Result<(), Fault> {
    // Two stages' `gl_PerVertex` must have the same members, while variables always match. Only
    // the block of a vertex stage that feeds nothing but the rasterizer stays.
    let is_simple = |stage| matches!(stage, Stage::Vertex | Stage::Fragment);
    let keeps_built_ins = program.stages().iter().all(is_simple)
        && !program.is_separable()
        && program.capture_buffers().is_empty();
    let (types, mut wholes) = (&code.declarations.types, Vec::new());
    for usage in &code.entry.uses {
        let data = &code.declarations.variables[usage.variable];
        let inner = types.without_arrays(data.ty).0;
        if data.mode != Mode::Input && data.mode != Mode::Output {
            continue;
        }
        let places = || types.members_of(inner).iter().map(|member| types.placement(member));
        // Locations are either the variable's, or those of all members of a block.
        let is_well_located = data.placement.location.is_none()
            && data.interface_type(types).is_some()
            && places().all(|place| place.location.is_some());
        let is_split = if places().any(|place| place.location.is_some()) {
            all_located || !is_well_located
        } else {
            !(keeps_built_ins && data.mode == Mode::Output)
                && places().any(|place| place.built_in.is_some())
        };
        if is_split && varyings::vertices(code, data).map_or(data.ty, |it| it.element) != inner {
            return Err(inexpressible_in(
                "an array of blocks whose members have locations",
                code,
                data,
            ));
        }
        wholes.extend(is_split.then_some(usage.variable));
    }
    if !wholes.is_empty() {
        wholes.sort_unstable();
        varyings::split(code, &wholes)?;
        drop_unused(code);
    }
    Ok(())
}

/// Forgets the variables that the code does not need. Vulkan wants an output for every input, read
/// or not.
pub(super) fn drop_unused(code: &mut Executable) {
    let (is_named, stage) = (code.named_variables(), code.entry.stage);
    let variables = &code.declarations.variables;
    code.entry.uses.retain_mut(|usage| {
        let data = &variables[usage.variable];
        if data.mode == Mode::Output && data.initializer.is_some() {
            usage.members = Use::ALL_MEMBERS;
        }
        let is_needed = match (data.mode, data.placement.built_in) {
            (Mode::Output, None) => true,
            (Mode::Output, Some(_)) => data.offset.is_some() || data.initializer.is_some(),
            // Whatever becomes of their values, these make a fragment stage run for each sample.
            (_, Some(BuiltIn::SampleId | BuiltIn::SamplePosition)) => usage.is_active(),
            (Mode::Input, _) if stage == Stage::Fragment => {
                usage.is_active() && data.qualifiers.contains(Qualifiers::SAMPLE)
            }
            _ => false,
        };
        is_needed || is_named[usage.variable]
    });
}

fn set_modes(code: &mut Executable) {
    dialect::reverse_winding(&mut code.entry);
    let implied = match code.entry.stage {
        Stage::Geometry => (ExecutionMode::Invocations, Some(1)),
        Stage::Fragment if code.used_built_in(Mode::Output, BuiltIn::FragDepth).is_some() => {
            (ExecutionMode::DepthReplacing, None)
        }
        _ => return,
    };
    if !code.entry.has_mode(implied.0) {
        code.entry.modes.push(implied);
    }
}

/// Gives each input as many components as its output in the stage `before`. Vulkan allows fewer only
/// with `maintenance4`.
pub(super) fn widen_inputs(code: &mut Executable, before: &Executable, homes: &mut Homes) {
    let (inputs, outputs) = (vectors(code, Mode::Input), vectors(before, Mode::Output));
    for (start, variable, shape) in inputs {
        let Ok(at) = outputs.binary_search_by_key(&start, |output| output.0) else { continue };
        if outputs[at].2.rows > shape.rows {
            let data = code.declarations.variables[variable];
            let wide = Type::vector(shape.scalar, outputs[at].2.rows);
            let ty = code.declarations.types.with_innermost(data.ty, wide);
            homes[variable] = Some(Home::Widened(code.add_variable(VariableData { ty, ..data })));
        }
    }
}

/// The location and first component of a variable that is a scalar or vector for each vertex.
type Vector = ((u32, u8), Variable, Shape);

/// Sorted by location.
fn vectors(code: &Executable, mode: Mode) -> SmallVec<[Vector; 8]> {
    let vector = |usage: &Use| {
        let data =
            Some(&code.declarations.variables[usage.variable]).filter(|it| it.mode == mode)?;
        let start = (data.placement.location?, data.placement.component.unwrap_or(0));
        let ty = varyings::vertices(code, data).map_or(data.ty, |array| array.element);
        Some((start, usage.variable, ty.shape().filter(|shape| !shape.is_matrix())?))
    };
    let mut found: SmallVec<_> = code.entry.uses.iter().filter_map(vector).collect();
    found.sort_unstable_by_key(|vector: &Vector| vector.0);
    found
}
