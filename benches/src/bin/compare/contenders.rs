//! Who does each job. A call starts from the module in memory, and ends with the answer dropped.

use crate::Job;
use anyhow::Result;
use glspv::{Module, Target};
use glspv_benches::inputs::Input;
use glspv_benches::jobs::{self, discard};
use glspv_benches::spirv_tools;
use glspv_harness::{Context, DriverProgram, SpirvStage};
use std::collections::HashMap;

unsafe extern "C" {
    fn spirv_cross_reflect(words: *const u32, count: usize) -> bool;
    fn spirv_cross_to_glsl(words: *const u32, count: usize) -> bool;
}

pub struct Contender<'a> {
    pub name: &'static str,
    /// Does the job, and says whether the module was accepted.
    pub run: Box<dyn Fn(&Input) -> bool + 'a>,
}

impl<'a> Contender<'a> {
    fn new(name: &'static str, run: impl Fn(&Input) -> bool + 'a) -> Self {
        Contender { name, run: Box::new(run) }
    }
}

pub fn glspv(job: Job) -> Contender<'static> {
    let target =
        if matches!(job, Job::Ir | Job::Convert) { Target::vulkan() } else { Target::desktop() };
    Contender::new("glspv", move |input| {
        match job {
            Job::Link => jobs::link(input.bytes(), &target, discard),
            Job::Ir => jobs::ir(input.bytes(), &target, discard),
            Job::Convert => jobs::convert(input.bytes(), &target, discard),
            Job::Optimize => jobs::optimize(input.modules(), &target, discard),
            Job::Check => jobs::checked_link(input.modules(), &target, discard),
        }
        .is_ok()
    })
}

/// The least that any reader does: hopping from each instruction to the next.
pub fn floor() -> Contender<'static> {
    Contender::new("floor", |input| {
        let mut offset = 5;
        while let Some(word) = input.words.get(offset) {
            offset += (word >> 16).max(1) as usize;
        }
        discard(offset);
        true
    })
}

/// The libraries that do `job`.
pub fn libraries(job: Job) -> Vec<Contender<'static>> {
    match job {
        Job::Link => vec![Contender::new("spirq", spirq), spirv_cross(spirv_cross_reflect)],
        Job::Ir => vec![Contender::new("naga", naga)],
        Job::Convert => vec![spirv_cross(spirv_cross_to_glsl)],
        Job::Optimize => vec![Contender::new("spirv-opt", |input| {
            input.modules().all(|module| spirv_tools::optimize(module).is_some())
        })],
        Job::Check => {
            vec![Contender::new("spirv-val", |input| input.modules().all(spirv_tools::is_valid))]
        }
    }
}

fn spirq(input: &Input) -> bool {
    spirq::ReflectConfig::new().spv(&input.words[..]).reflect().map(discard).is_ok()
}

/// The frontend alone, without naga's validator and with its optional work turned off.
fn naga(input: &Input) -> bool {
    use naga::front::spv::{Frontend, Options};
    let options = Options {
        adjust_coordinate_space: false,
        strict_capabilities: false,
        ..Options::default()
    };
    Frontend::new(input.words.iter().copied(), &options).parse().map(discard).is_ok()
}

fn spirv_cross(job: unsafe extern "C" fn(*const u32, usize) -> bool) -> Contender<'static> {
    // SAFETY: the pointer comes with its array's length, and the shim lets no exception out.
    Contender::new("spirv-cross", move |input| unsafe {
        job(input.words.as_ptr(), input.words.len())
    })
}

/// The driver's specialize and link. It may crash on anything but a valid program within its
/// limits, so it is shown only those.
pub fn mesa<'a>(context: &'a Context, inputs: &[&Input]) -> Result<Contender<'a>> {
    let target = glspv_harness::capture_target(context);
    let mut entry_points = HashMap::new();
    for input in inputs {
        if jobs::link(input.bytes(), &target, drop).is_ok() && spirv_tools::is_valid(&input.words) {
            let module = Module::parse(input.bytes(), &target)?;
            let owned = module.entry_points().map(|(stage, name)| (stage, name.into_owned()));
            entry_points.insert(input.words.as_ptr(), owned.collect::<Vec<_>>());
        }
    }
    Ok(Contender::new("mesa", move |input| {
        entry_points.get(&input.words.as_ptr()).is_some_and(|entry_points| {
            entry_points.iter().all(|(stage, entry_point)| {
                let stage = SpirvStage { entry_point, ..SpirvStage::new(*stage, input.bytes()) };
                DriverProgram::from_spirv(context, &[stage], true).is_ok()
            })
        })
    }))
}
