//! Where Vulkan's coordinate systems differ from GL's: the Y axis, depth, and the tessellation domain.

use super::{ConvertOptions, Converting, YAxis};
use crate::{Code, Diagnostics, LinkOptions, Shader, Stage, Stages, Target};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::*;

const VEC4: Type = Type::vector(Scalar::F32, 4);

pub(super) fn adjust(
    executable: &mut Executable,
    present: Stages,
    options: &ConvertOptions,
) -> Result<(), Fault> {
    for (mode, _) in &mut executable.entry.modes {
        *mode = match *mode {
            // Unflipped, Vulkan's first row is GL's bottom row.
            ExecutionMode::OriginUpperLeft if options.y_axis == YAxis::Keep => {
                ExecutionMode::OriginLowerLeft
            }
            // Vulkan's domain has its origin at the upper left and GL's at the lower left.
            ExecutionMode::VertexOrderCw => ExecutionMode::VertexOrderCcw,
            ExecutionMode::VertexOrderCcw => ExecutionMode::VertexOrderCw,
            mode => mode,
        };
    }
    let stage = executable.entry.stage;
    let is_last = present.iter().rfind(|&stage| stage < Stage::Fragment) == Some(stage)
        && stage != Stage::TessControl;
    if stage == Stage::Fragment && options.y_axis != YAxis::Keep {
        flip_fragment(executable.entry_editor())?;
    }
    match find_position(executable) {
        Some(position) if is_last && (options.y_axis == YAxis::Flip || options.map_depth) => {
            move_vertices(executable.entry_editor(), stage, position, options)
        }
        _ => Ok(()),
    }
}

/// The output variable that is or holds the position, and its member.
fn find_position(executable: &Executable) -> Option<(Variable, Option<u32>)> {
    let types = &executable.declarations.types;
    let is_position =
        |placement: Placement, ty| placement.built_in == Some(BuiltIn::Position) && ty == VEC4;
    executable.entry.uses.iter().filter(|usage| usage.is_active()).find_map(|usage| {
        let data = Some(&executable.declarations.variables[usage.variable])
            .filter(|data| data.mode == Mode::Output)?;
        let member = types
            .members_of(data.ty)
            .iter()
            .position(|member| is_position(*types.placement(member), member.ty));
        (member.is_some() || is_position(data.placement, data.ty))
            .then_some((usage.variable, member.map(|index| index as u32)))
    })
}

/// Changes the position wherever a vertex is finished.
fn move_vertices(
    editor: Editor<'_>,
    stage: Stage,
    (variable, member): (Variable, Option<u32>),
    options: &ConvertOptions,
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
    let one = builder.constant(Type::F32, Literal::Scalar(1f32.to_bits().into()));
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

/// The two tessellation stages must agree on their modes, by the same rule in Vulkan as in GL.
pub(super) fn check_tessellation_modes(shaders: &[&Shader<'_>]) -> Result<(), Diagnostics> {
    let is_pair = |pair: &&[&Shader<'_>]| {
        [pair[0].stage(), pair[1].stage()] == [Stage::TessControl, Stage::TessEvaluation]
    };
    let Some(pair) = shaders.windows(2).find(is_pair) else { return Ok(()) };
    let options = LinkOptions::new().with_separable(true).with_names(false);
    let all =
        crate::link(pair.iter().copied(), &Target::vulkan(), options).err().unwrap_or_default();
    let mut errors = Diagnostics::default();
    all.iter()
        .filter(|error| error.code == Code::StageMode)
        .for_each(|error| errors.push(Box::new(error.clone())));
    errors.or_ok(())
}

/// Moves each tessellation mode to the stage where GL looks for it. HLSL declares them all in the first.
pub(super) fn share_tessellation_modes(stages: &mut [Converting]) {
    let mut entries = stages
        .iter_mut()
        .map(|stage| &mut stage.executable.entry)
        .skip_while(|entry| entry.stage != Stage::TessControl);
    let (Some(control), Some(evaluation)) =
        (entries.next(), entries.next().filter(|entry| entry.stage == Stage::TessEvaluation))
    else {
        return;
    };
    let mut modes: Vec<_> = control.modes.drain(..).chain(evaluation.modes.drain(..)).collect();
    modes.sort_unstable();
    modes.dedup();
    (control.modes, evaluation.modes) =
        modes.into_iter().partition(|mode| mode.0 == ExecutionMode::OutputVertices);
}
