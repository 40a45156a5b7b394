//! Where Vulkan's coordinate systems differ from GL's: the Y axis, depth, and the tessellation domain.

use crate::dialect::{self, float, map_component};
use crate::{Fault, Stage, Stages};
use glspv_linker::ir::*;

/// What to do about Vulkan's Y axis, which points down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum YAxis {
    /// Each row of the framebuffer holds what it would in Vulkan, so a GL window shows it upside down.
    #[default]
    Keep,
    /// The shaders flip the picture.
    Flip,
    /// The application flips the picture with `glClipControl(GL_UPPER_LEFT, ...)`.
    ClipControl,
}

/// How a program's coordinates change.
#[derive(Clone, Copy)]
pub(super) struct Coordinates {
    pub y_axis: YAxis,
    pub map_depth: bool,
    /// The stages that are converted together.
    pub present: Stages,
}

impl Coordinates {
    pub fn adjust(self, executable: &mut Executable) -> Result<(), Fault> {
        // With both origins, both stay for the link to refuse.
        let moves_origin = self.y_axis == YAxis::Keep
            && !executable.entry.has_mode(ExecutionMode::OriginLowerLeft);
        for (mode, _) in &mut executable.entry.modes {
            // Unflipped, Vulkan's first row is GL's bottom row.
            if moves_origin && *mode == ExecutionMode::OriginUpperLeft {
                *mode = ExecutionMode::OriginLowerLeft;
            }
        }
        dialect::reverse_winding(&mut executable.entry);
        let stage = executable.entry.stage;
        if stage == Stage::Fragment && self.y_axis != YAxis::Keep {
            flip_fragment(executable)?;
        }
        let is_last = self.present.iter().rfind(|stage| stage.properties().can_feed_rasterizer)
            == Some(stage);
        let position = executable.used_built_in(Mode::Output, BuiltIn::Position);
        match position.filter(|position| position.ty == Type::vector(Scalar::F32, 4)) {
            Some(position) if is_last && (self.y_axis == YAxis::Flip || self.map_depth) => {
                dialect::finish_outputs(
                    executable.entry_editor(),
                    stage,
                    Some(position),
                    |builder| self.move_vertex(builder, position),
                )
            }
            _ => Ok(()),
        }
    }

    fn move_vertex(self, builder: &mut Builder<'_>, position: BuiltInUse) -> Result<(), Fault> {
        let deref = dialect::pointer_to(builder, position)?;
        let mut position = builder.load(deref)?;
        if self.y_axis == YAxis::Flip {
            position = map_component(builder, position, 1, negate)?;
        }
        if self.map_depth {
            position = map_component(builder, position, 2, |builder, z| {
                let (doubled, w) = (float(builder, Alu::FAdd, z, z), builder.extract(position, 3)?);
                Ok(float(builder, Alu::FSub, doubled, w))
            })?;
        }
        builder.store(deref, position)
    }
}

fn negate(builder: &mut Builder<'_>, value: Value) -> Result<Value, Fault> {
    Ok(builder.emit(Op::Alu(Alu::FNegate), builder.type_of(value), &[value]))
}

/// In a flipped picture, GL's derivatives, offsets and sample positions along Y run against Vulkan's.
fn flip_fragment(executable: &mut Executable) -> Result<(), Fault> {
    // One of another type is left for the link to refuse.
    let position = executable.used_built_in(Mode::SystemValue, BuiltIn::SamplePosition);
    let is_typed = position.is_some_and(|position| position.ty == Type::vector(Scalar::F32, 2));
    let wanted: &[_] = if is_typed { &[BuiltIn::SamplePosition] } else { &[] };
    executable.entry_editor().rewrite(|editor, value| {
        if dialect::has_y_direction(editor.function.instructions[value].op) {
            return dialect::mirror_y_direction(editor, value, negate);
        }
        dialect::change_built_in(editor, value, wanted, |builder, _, position| {
            let one = builder.f32(1.0);
            map_component(builder, position, 1, |builder, y| Ok(float(builder, Alu::FSub, one, y)))
        })
    })
}
