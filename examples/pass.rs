//! A debugging pass of your own: it paints each fragment magenta whose colour has a NaN.
//!
//! `cargo run --example pass` prints the edited IR. With a folder after it, it also writes the
//! SPIR-V there.

use glspv::ir::{Alu, Edit, Editor, Executable, Exit, Op, Scalar, Type, Variable};
use glspv::query::Direction;
use glspv::{EmitOptions, Fault, LinkOptions, Module, Program, ProgramCode, Stage, Target};
use std::error::Error;

const VEC4: Type = Type::vector(Scalar::F32, 4);
const MAGENTA: [f32; 4] = [1.0, 0.0, 1.0, 1.0];

/// Checks each `vec4` colour output wherever the fragment stage returns.
pub fn paint_nans(program: &Program, stages: &mut [Executable]) -> Result<(), Fault> {
    let Some(stage) = stages.iter_mut().find(|stage| stage.entry.stage == Stage::Fragment) else {
        return Ok(());
    };
    let outputs = program.slot_map().interface(Stage::Fragment, Direction::Output).iter();
    // An output with index 1 is a blend factor, and no colour.
    let colors: Vec<_> = outputs
        .filter(|slot| slot.is_active && slot.index == 0)
        .map(|slot| slot.variable)
        .filter(|&variable| stage.declarations.variables[variable].ty == VEC4)
        .collect();

    let editor = stage.entry_editor();
    let blocks = editor.function.blocks.handles();
    editor.rewrite_blocks(blocks, |editor, block, body| {
        editor.edit_all(body, |_, _| Ok(Edit::Keep))?;
        if editor.function.blocks[block].exit == Exit::Return(None) {
            colors.iter().try_for_each(|&color| paint_if_nan(editor, color))?;
        }
        Ok(())
    })
}

/// Emits `if (any(isnan(color))) color = MAGENTA;`.
fn paint_if_nan(editor: &mut Editor<'_>, color: Variable) -> Result<(), Fault> {
    let pointer = editor.variable(color);
    let value = editor.load(pointer)?;
    let nans = editor.emit(Op::Alu(Alu::IsNan), Type::vector(Scalar::Bool, 4), &[value]);
    let has_nan = editor.emit(Op::Alu(Alu::Any), Type::BOOL, &[nans]);
    editor.if_then(has_nan, |editor| {
        let components = MAGENTA.map(|component| editor.f32(component));
        let magenta = editor.emit(Op::Construct, VEC4, &components);
        editor.store(pointer, magenta)?;
        Ok(None)
    })?;
    Ok(())
}

/// Links a program whose fragment stage has a bug that gives NaNs.
pub fn link_dome() -> Result<ProgramCode, Box<dyn Error>> {
    let target = Target::desktop();
    let vertex = Module::parse(include_bytes!("shaders/dome.vert.spv"), &target)?;
    let fragment = Module::parse(include_bytes!("shaders/dome.frag.spv"), &target)?;
    let shaders = [
        vertex.specialize(Stage::Vertex, "main", &[])?,
        fragment.specialize(Stage::Fragment, "main", &[])?,
    ];
    Ok(ProgramCode::link(&shaders, &target, LinkOptions::default())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut code = link_dome()?;
    code.edit("paint NaNs", paint_nans)?;
    println!("{}", code.stage(Stage::Fragment).ok_or("no fragment stage")?);

    let folder = std::env::args_os().nth(1).map(std::path::PathBuf::from);
    for (stage, words) in code.emit(EmitOptions::default())? {
        println!("; {stage}: {} words of SPIR-V", words.len());
        if let Some(folder) = &folder {
            let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
            std::fs::write(folder.join(format!("{stage}.spv")), bytes)?;
        }
    }
    Ok(())
}
