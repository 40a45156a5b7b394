//! Where Vulkan's coordinate systems differ from GL's: the Y axis, depth, and the tessellation domain.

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
            *mode = match *mode {
                // Unflipped, Vulkan's first row is GL's bottom row.
                ExecutionMode::OriginUpperLeft if moves_origin => ExecutionMode::OriginLowerLeft,
                // Vulkan's domain has its origin at the upper left and GL's at the lower left.
                ExecutionMode::VertexOrderCw => ExecutionMode::VertexOrderCcw,
                ExecutionMode::VertexOrderCcw => ExecutionMode::VertexOrderCw,
                mode => mode,
            };
        }
        let stage = executable.entry.stage;
        if stage == Stage::Fragment && self.y_axis != YAxis::Keep {
            flip_fragment(executable.entry_editor())?;
        }
        let is_last = self.present.iter().rfind(|stage| stage.properties().can_feed_rasterizer)
            == Some(stage);
        let position = executable.used_built_in(Mode::Output, BuiltIn::Position);
        match position.filter(|position| position.ty == Type::vector(Scalar::F32, 4)) {
            Some(position) if is_last && (self.y_axis == YAxis::Flip || self.map_depth) => {
                move_vertices(executable.entry_editor(), stage, position, self)
            }
            _ => Ok(()),
        }
    }
}

/// Changes the position wherever a vertex is finished.
fn move_vertices(
    editor: Editor<'_>,
    stage: Stage,
    BuiltInUse { variable, member, .. }: BuiltInUse,
    options: Coordinates,
) -> Result<(), Fault> {
    let adjust = |editor: &mut Editor<'_>| {
        let whole = editor.variable(variable);
        let deref = member.map_or(Ok(whole), |member| editor.step_to(whole, member))?;
        let mut position = editor.load(deref)?;
        if options.y_axis == YAxis::Flip {
            position = negate_y(editor, position)?;
        }
        if options.map_depth {
            let (z, w) = (editor.extract(position, 2)?, editor.extract(position, 3)?);
            let doubled = editor.emit(Op::Alu(Alu::FAdd), Type::F32, &[z, z]);
            let mapped = editor.emit(Op::Alu(Alu::FSub), Type::F32, &[doubled, w]);
            position = editor.insert(position, &[2], mapped)?;
        }
        editor.store(deref, position)
    };
    let blocks = editor.function.blocks.handles();
    editor.rewrite_blocks(blocks, |editor, block, body| {
        editor.edit_all(body, |editor, value| match editor.function.op(value) {
            Some(Op::Intrinsic(Intrinsic::EmitVertex | Intrinsic::EmitStreamVertex, _)) => {
                adjust(editor).map(|()| Edit::Keep)
            }
            _ => Ok(Edit::Keep),
        })?;
        let is_finished = stage != Stage::Geometry
            && matches!(editor.function.blocks[block].exit, Exit::Return(_));
        if is_finished { adjust(editor) } else { Ok(()) }
    })
}

fn negate_y(builder: &mut Builder<'_>, vector: Value) -> Result<Value, Fault> {
    let y = builder.extract(vector, 1)?;
    let negated = builder.emit(Op::Alu(Alu::FNegate), builder.type_of(y), &[y]);
    builder.insert(vector, &[1], negated)
}

/// In a flipped picture, GL's derivatives, offsets and sample positions along Y run against Vulkan's.
fn flip_fragment(editor: Editor<'_>) -> Result<(), Fault> {
    editor.rewrite(|editor, value| {
        let (Instruction { op, ty, .. }, operands) =
            (editor.function.instructions[value], editor.operands_of(value));
        match op {
            Op::Alu(Alu::DPdy | Alu::DPdyFine | Alu::DPdyCoarse) => {
                let derivative = editor.emit(op, ty, &operands);
                return Ok(Edit::Replace(editor.emit(Op::Alu(Alu::FNegate), ty, &[derivative])));
            }
            Op::Interpolate(Interpolation::Offset) => {
                let offset = negate_y(editor, operands[1])?;
                editor.set_operand(value, 1, offset);
            }
            Op::Load => return flip_sample_position(editor, operands[0]),
            _ => {}
        }
        Ok(Edit::Keep)
    })
}

/// Replaces a load through `deref`, if that is of the sample position or one of its components.
fn flip_sample_position(builder: &mut Builder<'_>, deref: Value) -> Result<Edit, Fault> {
    let Some(Op::Variable(variable)) = builder.function.root(deref) else { return Ok(Edit::Keep) };
    let data = builder.declarations.variables[variable];
    if data.placement.built_in != Some(BuiltIn::SamplePosition)
        || data.ty != Type::vector(Scalar::F32, 2)
    {
        return Ok(Edit::Keep);
    }
    let whole = builder.variable(variable);
    let position = builder.load(whole)?;
    let one = builder.f32(1.0);
    let y = builder.extract(position, 1)?;
    let y = builder.emit(Op::Alu(Alu::FSub), Type::F32, &[one, y]);
    let flipped = builder.insert(position, &[1], y)?;
    Ok(Edit::Replace(match *builder.function.operands(deref) {
        [_, index] => {
            builder.emit(Op::Alu(Alu::VectorExtractDynamic), Type::F32, &[flipped, index])
        }
        _ => flipped,
    }))
}
