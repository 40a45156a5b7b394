//! The resources that are not in blocks, a table for each kind.

use super::stage_list;
use super::table::Table;
use glspv::Program;
use glspv::ir::Scalar;
use glspv::query::{GlType, StagePair, Uniform, UniformStorage, Varying};
use std::io::{self, Write};

/// How many components of an initializer are shown.
const SHOWN: usize = 4;

pub fn write(
    out: &mut dyn Write,
    program: &Program,
    between_stages: &[StagePair],
) -> io::Result<()> {
    uniforms(program).write(out, "uniforms")?;
    counters(program).write(out, "atomic counters")?;
    varyings(program, program.inputs()).write(out, "inputs")?;
    super::varyings::write(out, between_stages)?;
    varyings(program, program.outputs()).write(out, "outputs")?;
    captures(program).write(out, "transform feedback")
}

/// GLSL for a resource, with its length where GL's name has `[0]`.
pub(super) fn declaration(ty: GlType, name: &str, array_size: u32) -> String {
    let (stem, length) = match name.strip_suffix("[0]") {
        None if array_size == 1 => (name, String::new()),
        stem => (stem.unwrap_or(name), format!("[{array_size}]")),
    };
    format!("{}{}{stem}{length}", ty.glsl(), if stem.is_empty() { "" } else { " " })
}

pub(super) fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn uniforms(program: &Program) -> Table<5> {
    let mut table = Table::new([">location", "uniform", ">unit", "initial value", "used by"]);
    for uniform in program.uniforms().iter().filter(|uniform| uniform.location().is_some()) {
        table.push([
            optional(uniform.location()),
            declaration(uniform.ty, &program[uniform.name], uniform.array_size),
            optional(uniform.unit(0)),
            optional(initial_value(program, uniform)),
            stage_list(uniform.referenced_by),
        ]);
    }
    table
}

fn initial_value(program: &Program, uniform: &Uniform) -> Option<String> {
    let scalar = uniform.ty.shape()?.scalar;
    let components = program.initializer(uniform)?.chunks(scalar.bytes().div_ceil(4) as usize);
    let more = if components.len() > SHOWN { ", ..." } else { "" };
    let spell = |words: &[u32]| {
        let bits = words.iter().rfold(0, |high, &word| high << 32 | u64::from(word));
        match scalar {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::F64 => format!("{:?}", scalar.to_float(bits)),
            _ if scalar.is_float() => format!("{:?}", scalar.to_float(bits) as f32),
            _ if scalar.is_signed() => scalar.sign_extend(bits).to_string(),
            _ => bits.to_string(),
        }
    };
    Some(components.take(SHOWN).map(spell).collect::<Vec<_>>().join(", ") + more)
}

fn counters(program: &Program) -> Table<4> {
    let mut table = Table::new([">binding", ">offset", "counter", "used by"]);
    for uniform in program.uniforms() {
        if let UniformStorage::Counter { buffer_index, offset, .. } = uniform.storage {
            table.push([
                program.counter_buffers()[buffer_index as usize].binding.to_string(),
                offset.to_string(),
                declaration(uniform.ty, &program[uniform.name], uniform.array_size),
                stage_list(uniform.referenced_by),
            ]);
        }
    }
    table
}

fn varyings(program: &Program, varyings: &[Varying]) -> Table<5> {
    let mut table = Table::new([">location", ">component", ">index", "variable", "built-in"]);
    for varying in varyings {
        let patch = if varying.is_per_patch { "patch " } else { "" };
        let is_unnamed = varying.name.is_empty();
        table.push([
            optional(varying.location),
            optional(Some(varying.component).filter(|&component| component > 0)),
            optional(varying.index.filter(|&index| index > 0)),
            patch.to_owned() + &declaration(varying.ty, &program[varying.name], varying.array_size),
            optional(
                varying.built_in.filter(|_| is_unnamed).map(|built_in| format!("{built_in:?}")),
            ),
        ]);
    }
    table
}

fn captures(program: &Program) -> Table<5> {
    let mut table = Table::new([">buffer", ">stride", ">stream", ">offset", "output"]);
    for varying in program.captured_varyings() {
        let buffer = &program.capture_buffers()[varying.buffer_index as usize];
        table.push([
            buffer.binding.to_string(),
            buffer.stride.to_string(),
            buffer.stream.to_string(),
            varying.offset.to_string(),
            declaration(varying.ty, &program[varying.name], varying.array_size),
        ]);
    }
    table
}
