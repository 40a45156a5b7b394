//! What no rewrite can give Vulkan.

use super::{DrawState, inexpressible, inexpressible_in};
use crate::{Fault, Program, Stage};
use glspv_linker::ir::*;

/// Checks what the link alone decides.
pub(super) fn check_program(program: &Program) -> Result<(), Fault> {
    let stages = program.stages();
    // Another program can bring the evaluation stage only if nothing follows the control stage.
    let is_open = program.is_separable() && stages.iter().next_back() == Some(Stage::TessControl);
    if stages.contains(Stage::TessControl) && !stages.contains(Stage::TessEvaluation) && !is_open {
        return Err(inexpressible("a control stage without an evaluation stage"));
    }
    let most = DrawState::texture(0).counter_offsets.len();
    if program.counter_buffers().len() > most {
        return Err(inexpressible(format_args!("the offsets of more than {most} counter buffers")));
    }
    Ok(())
}

/// Such a stage hands positions on without any code, so they cannot be moved into Vulkan's clip space.
pub(super) fn check_passthrough(code: &Executable) -> Result<(), Fault> {
    let capability = Capability::GeometryShaderPassthroughNV;
    if code.entry.stage == Stage::Geometry && code.capabilities.contains(&capability) {
        let what = format_args!("GL's clip space in a stage that has `{capability:?}`");
        return Err(inexpressible(what).in_stage(Stage::Geometry));
    }
    Ok(())
}

/// Checks what the rewrites have left.
pub(super) fn check(code: &mut Executable) -> Result<(), Fault> {
    for usage in &code.entry.uses {
        let data = &code.declarations.variables[usage.variable];
        if data.placement.built_in.is_some() && data.ty == Type::vector(Scalar::U64, 1) {
            return Err(inexpressible_in("a subgroup mask of 64 bits", code, data));
        }
    }
    let editor = code.entry_editor();
    let Some((value, what)) = editor
        .function
        .instructions
        .handles()
        .find_map(|value| Some((value, lack(&editor, value)?)))
    else {
        return Ok(());
    };
    Err(inexpressible(what).at(editor.function.instructions[value].word_offset))
}

fn lack(builder: &Builder<'_>, value: Value) -> Option<&'static str> {
    const CHOSEN: &str =
        "a sampler or image that is chosen at run time other than by an array index";
    let (types, function) = (&builder.declarations.types, &*builder.function);
    let Instruction { op, ty, .. } = function.instructions[value];
    let is_opaque =
        |ty: Type| ty.shape().is_none() && types.facts(ty).contains.contains(Contains::OPAQUE);
    let first = || builder.type_of(function.operands(value)[0]);
    match op {
        Op::Phi(_) | Op::Alu(Alu::Select) | Op::Construct | Op::Insert(_) => {
            is_opaque(ty).then_some(CHOSEN)
        }
        Op::Local(local) => is_opaque(function.locals[local].ty).then_some(CHOSEN),
        Op::Alu(
            Alu::BitCount
            | Alu::BitReverse
            | Alu::BitFieldInsert
            | Alu::BitFieldSExtract
            | Alu::BitFieldUExtract,
        ) => (first().shape()?.scalar.bits() != 32)
            .then_some("a bit count, reversal or field of an integer that does not have 32 bits"),
        Op::Texture(texture) if texture.kind != TextureKind::Gather => texture
            .sources
            .contains(Sources::OFFSET)
            .then_some("a texel offset that is not constant, other than in a gather"),
        Op::ImageAtomic(_) => match types.kind(first()) {
            Kind::Image(Image {
                format: ImageFormat::R32i | ImageFormat::R32ui | ImageFormat::R32f,
                ..
            }) => None,
            _ => Some("an atomic on an image whose format is not `r32i`, `r32ui` or `r32f`"),
        },
        _ => None,
    }
}
