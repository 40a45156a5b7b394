//! What is asked of a program or a module that is already there.

use crate::cost::Cost;
use crate::growth::SAME;
use crate::shapes::{UNIFORMS, roomy_target};
use crate::table::Table;
use anyhow::{Context, Result};
use glow::{TYPE, UNIFORM};
use glspv::ProgramInterface::Uniform;
use glspv::service::{Handle, Service};
use glspv::{Module, Program, Property, SpecValue, Stage, Target};
use glspv_benches::inputs::Input;
use glspv_benches::timing::median;
use std::hint::black_box;

const QUERIES: u32 = 20_000;

/// A program with many uniforms, both in a service and by itself.
struct Linked {
    service: Service,
    handle: Handle,
    program: Program,
    /// Which uniform each query asks for. They jump about, all over the program.
    asked: Vec<(u32, String)>,
}

/// Asks for the uniform with this index and name; `None` if there is no answer.
type Query = fn(&Linked, u32, &str) -> Option<()>;

const KINDS: [(&str, Query); 8] = [
    ("Program property", |it, index, _| {
        seen(it.program.property(Uniform, index, Property::Type)?)
    }),
    ("Program name", |it, index, _| seen(it.program.name(Uniform, index)?)),
    ("Program find", |it, _, name| seen(it.program.find(Uniform, name)?)),
    ("Program location", |it, _, name| seen(it.program.location(Uniform, name)?)),
    ("Service values", |it, index, _| {
        let program = it.service.program(it.handle).ok()?;
        seen(program.resource_values(UNIFORM, index, &[TYPE]).ok()?.next()?)
    }),
    ("Service name", |it, index, _| {
        seen(it.service.program(it.handle).ok()?.resource_name(UNIFORM, index).ok()?)
    }),
    ("Service index", |it, _, name| {
        seen(it.service.program(it.handle).ok()?.resource_index(UNIFORM, name).ok()??)
    }),
    ("Service location", |it, _, name| {
        seen(it.service.program(it.handle).ok()?.uniform_location(name).ok()??)
    }),
];

fn seen<T>(answer: T) -> Option<()> {
    black_box(answer);
    Some(())
}

impl Linked {
    fn new(uniforms: u32) -> Result<Linked> {
        let mut service = Service::new(roomy_target());
        let (shader, handle) = (service.create_shader(Stage::Compute), service.create_program());
        service.shader_binary(&[shader], UNIFORMS.build(uniforms, 1)?.bytes())?;
        service.specialize_shader(shader, "main", &[])?;
        service.attach_shader(handle, shader)?;
        service.link_program(handle)?;
        let program =
            service.program(handle)?.linked().context("the link fails")?.program().clone();
        let indices = (0..QUERIES).map(|query| query * 7919 % uniforms);
        let asked = indices.map(|index| (index, format!("uniform{index}"))).collect();
        Ok(Linked { service, handle, program, asked })
    }

    fn ask(&self, query: Query) -> Result<Cost> {
        let ask = |(index, name): &(u32, String)| black_box(query)(self, *index, name);
        Cost::of(|| self.asked.iter().try_for_each(ask).context("a query has no answer"))
    }
}

pub fn queries(table: &mut Table) -> Result<()> {
    let programs = [Linked::new(10)?, Linked::new(10_000)?];
    for (name, query) in KINDS {
        let label = format!("query 10 to 10000 uniforms: {name}");
        if table.wants(&label) {
            let mut allocations = 0;
            let costs = Cost::pair(|which| {
                programs[which].ask(query).inspect(|cost| allocations += cost.allocations)
            })?;
            table.times(&label, costs.map(|cost| cost.seconds / f64::from(QUERIES)), SAME);
            table.none(&format!("{label}, allocations"), allocations);
        }
    }
    Ok(())
}

/// From parsing a module to specializing it again: medians over the modules that have constants.
pub fn specializing(table: &mut Table, inputs: &[Input]) -> Result<()> {
    let target = Target::desktop();
    for (label, set) in
        [("parse to specialize: defaults", 0), ("parse to specialize: one value", 1)]
    {
        if !table.wants(label) {
            continue;
        }
        let mut pairs = Vec::new();
        for input in inputs {
            let Ok(module) = Module::parse(input.bytes(), &target) else { continue };
            let Some(constant) = module.spec_constants().next() else { continue };
            let (stage, name) = module.entry_points().next().context("no entry point")?;
            let values = [SpecValue { id: constant.id, bits: constant.default_bits ^ 1 }];
            // Not every value is legal for every constant.
            pairs.extend(Cost::pair(|which| match which {
                0 => Cost::of(|| Module::parse(input.bytes(), &target)),
                _ => Cost::of(|| module.specialize(stage, &name, &values[..set])),
            }));
        }
        let seconds = [0, 1].map(|which| median(pairs.iter().map(|pair| pair[which].seconds)));
        table.times(label, seconds, 1.0);
    }
    Ok(())
}
