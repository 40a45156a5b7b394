//! Giving built-ins, derivatives and interpolation offsets the values that they have in GL.

use super::push_constants::Pushed;
use super::{PushConstant, may_have};
use crate::dialect::{self, float, map_component};
use crate::{Fault, Stage};
use glspv_linker::ir::*;

pub(super) fn to_vulkan(code: &mut Executable, pushed: &mut Pushed) -> Result<(), Fault> {
    match code.entry.stage {
        Stage::Vertex => vertex_numbers(code, pushed),
        Stage::Fragment => window_coordinates(code, pushed).and_then(|()| clamp_depth(code)),
        _ => Ok(()),
    }
}

fn vertex_numbers(code: &mut Executable, pushed: &mut Pushed) -> Result<(), Fault> {
    dialect::offset_instances(code, BuiltIn::InstanceId, Alu::ISub)?;
    for usage in &code.entry.uses {
        let built_in = &mut code.declarations.variables[usage.variable].placement.built_in;
        *built_in = built_in.map(|built_in| match built_in {
            BuiltIn::VertexId => BuiltIn::VertexIndex,
            BuiltIn::InstanceId => BuiltIn::InstanceIndex,
            other => other,
        });
    }
    if code.used_built_in(Mode::SystemValue, BuiltIn::BaseVertex).is_none() {
        return Ok(());
    }
    // In a draw without indices, Vulkan has the first vertex there and GL has 0.
    code.entry_editor().rewrite(|editor, value| {
        dialect::change_built_in(editor, value, &[BuiltIn::BaseVertex], |builder, _, base| {
            let is_indexed = pushed.load(builder, PushConstant::IsIndexed);
            Ok(builder.emit(Op::Alu(Alu::IMul), builder.type_of(base), &[base, is_indexed]))
        })
    })
}

/// Vulkan counts rows from the image's first, which is GL's bottom row unless the image is flipped.
fn window_coordinates(code: &mut Executable, pushed: &mut Pushed) -> Result<(), Fault> {
    use ExecutionMode::{OriginLowerLeft, OriginUpperLeft, PixelCenterInteger};
    const MIRRORED: [BuiltIn; 3] =
        [BuiltIn::FragCoord, BuiltIn::SamplePosition, BuiltIn::PointCoord];
    let entry = &mut code.entry;
    let convention = Convention {
        is_upper_left: entry.has_mode(OriginUpperLeft),
        has_integer_centers: entry.has_mode(PixelCenterInteger),
    };
    entry
        .modes
        .retain(|mode| !matches!(mode.0, OriginLowerLeft | OriginUpperLeft | PixelCenterInteger));
    entry.modes.push((OriginUpperLeft, None));

    let is_mirrored = |usage: &Use| {
        let built_in = code.declarations.variables[usage.variable].placement.built_in;
        built_in.is_some_and(|built_in| MIRRORED.contains(&built_in))
    };
    if !code.entry.uses.iter().any(is_mirrored) && !may_have(code, dialect::has_y_direction) {
        return Ok(());
    }
    code.entry_editor().rewrite(|editor, value| {
        if dialect::has_y_direction(editor.function.instructions[value].op) {
            let is_offset = matches!(editor.function.op(value), Some(Op::Interpolate(_)));
            return dialect::mirror_y_direction(editor, value, |builder, direction| {
                let scale = pushed.load(builder, PushConstant::WindowYScale);
                let mirrored = scaled(builder, direction, scale);
                Ok(if is_offset { keep_in_pixel(builder, direction, mirrored) } else { mirrored })
            });
        }
        dialect::change_built_in(editor, value, &MIRRORED, |builder, built_in, whole| {
            let scale = match built_in {
                BuiltIn::FragCoord => return convention.frag_coord(builder, whole, pushed),
                BuiltIn::PointCoord => pushed.load(builder, PushConstant::PointYScale),
                _ => pushed.load(builder, PushConstant::WindowYScale),
            };
            let middle = builder.f32(0.5);
            mirror_y(builder, whole, middle, scale)
        })
    })
}

/// Devices take offsets from -1/2 but only up to 7/16, so a mirrored one stops there.
fn keep_in_pixel(builder: &mut Builder<'_>, given: Value, mirrored: Value) -> Value {
    let highest = builder.f32(7.0 / 16.0);
    let bound = builder.emit(Op::Math(Math::FMax), Type::F32, &[given, highest]);
    builder.emit(Op::Math(Math::FMin), Type::F32, &[mirrored, bound])
}

/// The layout qualifiers of `gl_FragCoord`.
#[derive(Clone, Copy)]
struct Convention {
    is_upper_left: bool,
    has_integer_centers: bool,
}

impl Convention {
    fn frag_coord(
        self,
        builder: &mut Builder<'_>,
        coordinates: Value,
        pushed: &mut Pushed,
    ) -> Result<Value, Fault> {
        let mut scale = pushed.load(builder, PushConstant::WindowYScale);
        if self.is_upper_left {
            scale = builder.emit(Op::Alu(Alu::FNegate), Type::F32, &[scale]);
        }
        let (height, half) = (pushed.load(builder, PushConstant::WindowHeight), builder.f32(0.5));
        let middle = float(builder, Alu::FMul, height, half);
        let mirrored = mirror_y(builder, coordinates, middle, scale)?;
        (0..2).filter(|_| self.has_integer_centers).try_fold(mirrored, |vector, axis| {
            map_component(builder, vector, axis, |builder, at| {
                Ok(float(builder, Alu::FSub, at, half))
            })
        })
    }
}

/// Mirrors a vector's Y about `middle` if `scale` is -1. With 1 it stays exactly as it is.
fn mirror_y(
    builder: &mut Builder<'_>,
    vector: Value,
    middle: Value,
    scale: Value,
) -> Result<Value, Fault> {
    map_component(builder, vector, 1, |builder, y| {
        let (y, moved) =
            (float(builder, Alu::FMul, y, scale), float(builder, Alu::FMul, middle, scale));
        let origin = float(builder, Alu::FSub, middle, moved);
        Ok(float(builder, Alu::FAdd, y, origin))
    })
}

/// A scalar or vector of floating-point numbers, times a `float`.
fn scaled(builder: &mut Builder<'_>, value: Value, mut scale: Value) -> Value {
    let ty = builder.type_of(value);
    let shape = ty.shape().unwrap_or(Shape::vector(Scalar::F32, 1));
    if shape.scalar != Scalar::F32 {
        scale = builder.emit(Op::Alu(Alu::FConvert), Type::vector(shape.scalar, 1), &[scale]);
    }
    let alu = if shape.is_scalar() { Alu::FMul } else { Alu::VectorTimesScalar };
    builder.emit(Op::Alu(alu), ty, &[value, scale])
}

/// GL clamps a depth that a shader writes (OpenGL 4.6, 15.2.3). In Vulkan one outside 0 to 1 is undefined.
fn clamp_depth(code: &mut Executable) -> Result<(), Fault> {
    let Some(depth) = code.used_built_in(Mode::Output, BuiltIn::FragDepth) else { return Ok(()) };
    dialect::finish_outputs(code.entry_editor(), Stage::Fragment, None, |builder| {
        let deref = dialect::pointer_to(builder, depth)?;
        let operands = [builder.load(deref)?, builder.f32(0.0), builder.f32(1.0)];
        let clamped = builder.emit(Op::Math(Math::FClamp), Type::F32, &operands);
        builder.store(deref, clamped)
    })
}
