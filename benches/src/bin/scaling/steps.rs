//! Each thing that glspv does to a module, measured apart from what has to come before it.

use crate::cost::Cost;
use crate::shapes::roomy_target;
use anyhow::Result;
use glspv::passes::{self, Pass};
use glspv::query::Report;
use glspv::{Diagnostics, EmitOptions, Module, Program, Shader, Stage, Target};
use glspv_benches::jobs::{self, SEPARABLE};
use std::io::{Write, sink};

type Step = fn(&[u8]) -> Result<Cost>;

/// The reports are written to a sink, so their heap is what they need beside their text.
pub const ALL: [(&str, Step); 16] = [
    ("link", link),
    ("translate", translate),
    ("pass adopt", adopt),
    ("pass remove_dead_code", |bytes| pass(bytes, &[], &[passes::REMOVE_DEAD_CODE])),
    ("pass simplify", |bytes| pass(bytes, &[], SIMPLIFY)),
    ("pass split_selects", |bytes| pass(bytes, &[SIMPLIFY], &[passes::SPLIT_SELECTS])),
    ("pass blocks_to_offsets", |bytes| pass(bytes, &[SIMPLIFY], TO_OFFSETS)),
    ("pass offsets_to_words", |bytes| pass(bytes, &[SIMPLIFY, TO_OFFSETS], TO_WORDS)),
    ("pass to_slots", |bytes| pass(bytes, &[passes::LOWER], passes::TO_SLOTS)),
    ("pass expand", |bytes| pass(bytes, &[passes::LOWER, passes::TO_SLOTS], passes::EXPAND)),
    ("optimize", |bytes| pass(bytes, &[], &[passes::OPTIMIZE])),
    ("emit", |bytes| emit(bytes, false)),
    ("emit flat", |bytes| emit(bytes, true)),
    ("convert", |bytes| job(bytes, &Target::vulkan(), |b, t, keep| jobs::convert(b, t, keep))),
    ("json report", json_report),
    ("printed ir", printed_ir),
];

pub fn link(bytes: &[u8]) -> Result<Cost> {
    job(bytes, &roomy_target(), |bytes, target, keep| jobs::link(bytes, target, keep))
}

pub fn translate(bytes: &[u8]) -> Result<Cost> {
    job(bytes, &Target::vulkan(), |bytes, target, keep| jobs::ir(bytes, target, keep))
}

fn job<T>(
    bytes: &[u8],
    target: &Target,
    run: impl Fn(&[u8], &Target, &mut dyn FnMut(T)) -> Result<(), Diagnostics>,
) -> Result<Cost> {
    let mut kept = None;
    Ok(Cost::of(|| run(bytes, target, &mut |answer| kept = Some(answer)))?)
}

fn linked(bytes: &[u8]) -> Result<(Shader<'_>, Program)> {
    let target = roomy_target();
    let module = Module::parse(bytes, &target)?;
    let stage = module.entry_points().next().map_or(Stage::Compute, |entry| entry.0);
    let shader = module.specialize(stage, "main", &[])?;
    let program = glspv::link([&shader], &target, SEPARABLE)?;
    Ok((shader, program))
}

const SIMPLIFY: &[Pass] = passes::SIMPLIFY;
const TO_OFFSETS: &[Pass] = &[passes::BLOCKS_TO_OFFSETS, passes::REMOVE_DEAD_CODE];
const TO_WORDS: &[Pass] = &[passes::OFFSETS_TO_WORDS];

fn adopt(bytes: &[u8]) -> Result<Cost> {
    let (shader, program) = linked(bytes)?;
    let mut executable = shader.translate()?;
    Ok(Cost::of(|| glspv_linker::passes::adopt(&mut executable, &program))
        .map_err(Diagnostics::from)?)
}

fn pass(bytes: &[u8], earlier: &[&[Pass]], measured: &[Pass]) -> Result<Cost> {
    let mut code = glspv::ProgramCode::link([&linked(bytes)?.0], &roomy_target(), SEPARABLE)?;
    code.run(&earlier.concat())?;
    Ok(Cost::of(|| code.run(measured))?)
}

fn emit(bytes: &[u8], flat_blocks: bool) -> Result<Cost> {
    let (shader, program) = linked(bytes)?;
    Ok(Cost::of(|| {
        glspv::emit(&shader, &program, EmitOptions::default().with_flat_blocks(flat_blocks))
    })?)
}

/// The buffer makes the text really be formatted; a bare sink skips that.
fn drain() -> impl Write {
    std::io::BufWriter::new(sink())
}

fn json_report(bytes: &[u8]) -> Result<Cost> {
    let (_, program) = linked(bytes)?;
    Ok(Cost::of(|| serde_json::to_writer_pretty(drain(), &Report(Ok(&program))))?)
}

fn printed_ir(bytes: &[u8]) -> Result<Cost> {
    let executable = linked(bytes)?.0.translate()?;
    Ok(Cost::of(|| write!(drain(), "{executable}"))?)
}
