//! Times glspv beside its peers, in one process.

mod contenders;
mod race;
mod report;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use glspv_benches::inputs::{Input, Inputs};
use glspv_harness::Context;
use race::race;
use serde::Serialize;
use std::path::PathBuf;

/// Mesa and spirv-opt take a hundred times as long as the others, so they get no more rounds than this.
const SLOW_ROUNDS: u32 = 3;

/// Times glspv beside its peers on the .spv and .shader_test files under each DIR, and on the
/// shaders in benches/shaders.
#[derive(Parser)]
struct Arguments {
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Print a list of {job, size, peer, modules, speedup}
    #[arg(long, conflicts_with_all = ["only_glspv", "modules"])]
    json: bool,
    /// Time only these jobs
    #[arg(long, value_delimiter = ',', default_value = "link,ir,convert,optimize")]
    job: Vec<Job>,
    /// Time only modules of these sizes
    #[arg(long, value_delimiter = ',', default_value = "small,medium,large")]
    size: Vec<Size>,
    /// How often to walk through the modules
    #[arg(long, default_value_t = 21, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Run glspv alone, ROUNDS times through the modules, as for perf or callgrind
    #[arg(long, value_name = "ROUNDS", conflicts_with = "rounds")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    only_glspv: Option<u32>,
    /// Leave Mesa out
    #[arg(long)]
    no_mesa: bool,
    /// Also print each module's times, in microseconds
    #[arg(long)]
    modules: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Job {
    Link,
    Ir,
    Convert,
    Optimize,
    /// A link that also checks the code
    Check,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Size {
    /// Under 4 KB
    Small,
    Medium,
    /// Over 32 KB
    Large,
}

impl Size {
    fn of(input: &Input) -> Size {
        match input.bytes().len() {
            ..4096 => Size::Small,
            4096..=32768 => Size::Medium,
            _ => Size::Large,
        }
    }
}

fn main() -> Result<()> {
    // spirq records a backtrace for errors that it then handles, and Mesa would answer from its cache.
    for (name, value) in [
        ("RUST_BACKTRACE", "0"),
        ("RUST_LIB_BACKTRACE", "0"),
        ("MESA_SHADER_CACHE_DISABLE", "true"),
    ] {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var(name, value) };
    }
    let arguments = Arguments::parse();
    let inputs = Inputs::gather(&arguments.folders)?;
    let mut rows = Vec::new();
    for &job in &arguments.job {
        let all = match job {
            Job::Link => &inputs.link,
            Job::Ir => &inputs.ir,
            Job::Convert => &inputs.convert,
            Job::Optimize | Job::Check => &inputs.programs,
        };
        // No figure needs a module that glspv refuses, and some of those crash SPIRV-Cross.
        let ours = contenders::glspv(job);
        let counts =
            |input: &&Input| arguments.size.contains(&Size::of(input)) && (ours.run)(input);
        let inputs: Vec<_> = all.iter().filter(counts).collect();
        let times = match arguments.only_glspv {
            Some(rounds) => race(&[ours], &inputs, rounds),
            None => race_peers(job, &inputs, &arguments)?,
        };
        if arguments.modules {
            report::print_modules(job, &inputs, &times);
        }
        match &times[..] {
            [ours] => report::print_alone(job, &inputs, ours),
            times => rows.extend(report::rows(job, &inputs, times)),
        }
    }
    if arguments.json {
        println!("{}", serde_json::to_string_pretty(&rows)?);
    } else if arguments.only_glspv.is_none() {
        report::print_table(&rows);
    }
    Ok(())
}

/// The times of the floor, of glspv and then of the peers.
fn race_peers(job: Job, inputs: &[&Input], arguments: &Arguments) -> Result<Vec<race::Times>> {
    let mut contenders = vec![contenders::floor(), contenders::glspv(job)];
    contenders.extend(contenders::libraries(job));
    let rounds =
        if job == Job::Optimize { arguments.rounds.min(SLOW_ROUNDS) } else { arguments.rounds };
    let mut times = race(&contenders, inputs, rounds);
    if job == Job::Link && !arguments.no_mesa {
        let context = Context::new()?;
        let driver = context.driver();
        anyhow::ensure!(
            driver.contains("Mesa"),
            "the driver is {driver}, not Mesa: pass --no-mesa"
        );
        let mesa = contenders::mesa(&context, inputs)?;
        times.extend(race(&[mesa], inputs, arguments.rounds.min(SLOW_ROUNDS)));
    }
    Ok(times)
}
