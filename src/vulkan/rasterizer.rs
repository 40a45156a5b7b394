//! The outputs that the rasterizer reads: GL's clip space, point size and clip distances.

use super::push_constants::Pushed;
use super::{PushConstant, capture_copies};
use crate::dialect::{self, float, map_component, pointer_to};
use crate::query::CaptureBuffer;
use crate::{Fault, Stage};
use glspv_linker::ir::*;

/// Applies the draw's state to each vertex of the last stage before the rasterizer.
pub(super) fn finish_vertices(
    code: &mut Executable,
    buffers: &[CaptureBuffer],
    pushed: &mut Pushed,
) -> Result<(), Fault> {
    let [position, own_size, distances] =
        [BuiltIn::Position, BuiltIn::PointSize, BuiltIn::ClipDistance]
            .map(|built_in| code.used_built_in(Mode::Output, built_in));
    let size = own_size.or_else(|| can_make_points(&code.entry).then(|| declare_size(code)));
    let copies = capture_copies::declare(code, buffers, &[position, size, distances])?;
    let stage = code.entry.stage;
    dialect::finish_outputs(code.entry_editor(), stage, position, |builder| {
        copies.iter().try_for_each(|copy| copy.fill(builder))?;
        position.map_or(Ok(()), |position| move_position(builder, position, pushed))?;
        size.map_or(Ok(()), |size| set_size(builder, size, own_size.is_some(), pushed))?;
        distances.map_or(Ok(()), |distances| disable_distances(builder, distances, pushed))
    })
}

/// What a vertex stage makes depends on the draw.
fn can_make_points(entry: &EntryPoint) -> bool {
    entry.stage == Stage::Vertex
        || entry.has_mode(ExecutionMode::OutputPoints)
        || entry.has_mode(ExecutionMode::PointMode)
}

/// The output for a point size that the shader does not write. Vulkan has no `glPointSize`.
fn declare_size(code: &mut Executable) -> BuiltInUse {
    let Declarations { types, variables, names, .. } = &mut code.declarations;
    let is_size = |placement: &Placement| placement.built_in == Some(BuiltIn::PointSize);
    let is_declared = code.entry.uses.iter_mut().any(|usage| {
        let data = &variables[usage.variable];
        let member = types.members_of(data.ty).iter().position(|it| is_size(types.placement(it)));
        let is_it = data.mode == Mode::Output && (member.is_some() || is_size(&data.placement));
        if is_it {
            usage.members |= member.map_or(Use::ALL_MEMBERS, |index| 1 << index.min(15));
        }
        is_it
    });
    if !is_declared {
        let mut data = VariableData::new(names.add("gl_PointSize"), Mode::Output, Type::F32);
        data.placement.built_in = Some(BuiltIn::PointSize);
        code.add_variable(data);
    }
    code.used_built_in(Mode::Output, BuiltIn::PointSize).expect("it is declared and used by now")
}

/// With a scale of 1 the depth stays exactly as it is, which a reversed depth buffer needs.
fn move_position(
    builder: &mut Builder<'_>,
    position: BuiltInUse,
    pushed: &mut Pushed,
) -> Result<(), Fault> {
    let deref = pointer_to(builder, position)?;
    let position = builder.load(deref)?;
    let (y_scale, z_scale) = (
        pushed.load(builder, PushConstant::ClipYScale),
        pushed.load(builder, PushConstant::DepthScale),
    );
    let moved = map_component(builder, position, 1, |builder, y| {
        Ok(float(builder, Alu::FMul, y, y_scale))
    })?;
    let moved = map_component(builder, moved, 2, |builder, z| {
        let (one, w) = (builder.f32(1.0), builder.extract(position, 3)?);
        let w_scale = float(builder, Alu::FSub, one, z_scale);
        let (z, w) = (float(builder, Alu::FMul, z, z_scale), float(builder, Alu::FMul, w, w_scale));
        Ok(float(builder, Alu::FAdd, z, w))
    })?;
    builder.store(deref, moved)
}

fn set_size(
    builder: &mut Builder<'_>,
    output: BuiltInUse,
    is_written: bool,
    pushed: &mut Pushed,
) -> Result<(), Fault> {
    let deref = pointer_to(builder, output)?;
    let mut size = pushed.load(builder, PushConstant::PointSize);
    if is_written {
        let (is_enabled, own) =
            (pushed.load(builder, PushConstant::ProgramPointSize), builder.load(deref)?);
        size = if_not_zero(builder, is_enabled, own, size);
    }
    builder.store(deref, size)
}

/// In Vulkan every distance clips, so one that GL has not enabled becomes 0.
fn disable_distances(
    builder: &mut Builder<'_>,
    output: BuiltInUse,
    pushed: &mut Pushed,
) -> Result<(), Fault> {
    let (array, enabled) =
        (pointer_to(builder, output)?, pushed.load(builder, PushConstant::ClipDistances));
    (0..builder.split(output.ty)?).try_for_each(|index| {
        let deref = builder.step_to(array, index)?;
        let bit =
            builder.arithmetic_with(Alu::BitwiseAnd, enabled, 1u32.checked_shl(index).unwrap_or(0));
        let (distance, zero) = (builder.load(deref)?, builder.f32(0.0));
        let distance = if_not_zero(builder, bit, distance, zero);
        builder.store(deref, distance)
    })
}

fn if_not_zero(builder: &mut Builder<'_>, word: Value, then: Value, otherwise: Value) -> Value {
    let zero = builder.u32(0);
    let is_set = builder.emit(Op::Alu(Alu::INotEqual), Type::BOOL, &[word, zero]);
    builder.emit(Op::Alu(Alu::Select), Type::F32, &[is_set, then, otherwise])
}
