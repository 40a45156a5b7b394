//! Holds the optimizer's output beside that of `spirv-opt -O`: its size, and Mesa's time to link it.

use anyhow::Result;
use clap::Parser;
use glspv::{Printable, Stage, Target};
use glspv_benches::inputs::{Input, Inputs};
use glspv_benches::timing::{median, seconds};
use glspv_benches::{jobs, spirv_tools};
use glspv_harness::{Context, DriverProgram, SpirvStage};
use rspirv::spirv::Op;
use std::path::PathBuf;

/// Counts the instructions of the programs under each DIR after glspv's optimizer and after
/// spirv-opt -O. A program is a .shader_test file, or a folder of .spv files that link together.
#[derive(Parser)]
struct Arguments {
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// How many of the programs with the highest ratios to list
    #[arg(long, default_value_t = 20)]
    worst: usize,
    /// Also time Mesa's link of each form of each program
    #[arg(long)]
    mesa: bool,
}

type Modules = Vec<(Stage, Vec<u32>)>;

/// One program: as it came, after glspv's optimizer, and after spirv-opt.
struct Forms<'a> {
    name: &'a str,
    modules: [Modules; 3],
}

impl<'a> Forms<'a> {
    fn of(input: &'a Input, target: &Target) -> Option<Forms<'a>> {
        let mut ours = Vec::new();
        jobs::optimize(input.modules(), target, |modules| ours = modules).ok()?;
        let stage = |words: &[u32]| {
            let module = glspv::Module::parse(bytemuck::cast_slice(words), target).ok()?;
            let mut entry_points = module.entry_points();
            entry_points
                .next()
                .filter(|first| first.1 == "main" && entry_points.next().is_none())
                .map(|first| first.0)
        };
        let original: Modules = input
            .modules()
            .map(|words| Some((stage(words)?, words.to_vec())))
            .collect::<Option<_>>()?;
        let theirs =
            original.iter().map(|(stage, words)| Some((*stage, spirv_tools::optimize(words)?)));
        let theirs = theirs.collect::<Option<_>>()?;
        Some(Forms { name: &input.name, modules: [original, ours, theirs] })
    }

    fn counts(&self) -> [usize; 3] {
        self.modules.each_ref().map(|modules| modules.iter().map(|module| count(&module.1)).sum())
    }

    /// An empty shader counts as one instruction, so that the ratio is defined.
    fn ratio(&self) -> f64 {
        let [_, ours, theirs] = self.counts();
        ours.max(1) as f64 / theirs.max(1) as f64
    }
}

/// The instructions of functions, but for those that only give them their form.
fn count(words: &[u32]) -> usize {
    use Op::*;
    let starts = std::iter::successors(Some(5), |&at| Some(at + (words.get(at)? >> 16) as usize));
    let opcodes = starts.filter_map(|at| Op::from_u32(words.get(at)? & 0xFFFF));
    let is_form = |op: &Op| {
        matches!(
            op,
            Function
                | FunctionEnd
                | FunctionParameter
                | Label
                | Variable
                | SelectionMerge
                | LoopMerge
                | Branch
                | Return
                | ReturnValue
                | Line
                | NoLine
        )
    };
    opcodes.skip_while(|&op| op != Function).filter(|op| !is_form(op)).count()
}

fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}

fn main() -> Result<()> {
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("MESA_SHADER_CACHE_DISABLE", "true") };
    let (arguments, target) = (Arguments::parse(), Target::desktop());
    let inputs = Inputs::under(&arguments.folders)?.programs;
    let mut programs: Vec<_> =
        inputs.iter().filter_map(|input| Forms::of(input, &target)).collect();
    anyhow::ensure!(!programs.is_empty(), "there is no program that both optimizers take");
    programs.sort_by(|a, b| b.ratio().total_cmp(&a.ratio()));
    println!("ratio  original    glspv spirv-opt");
    for program in programs.iter().take(arguments.worst) {
        let [original, ours, theirs] = program.counts();
        println!(
            "{:5.2} {original:9} {ours:8} {theirs:9}  {}",
            program.ratio(),
            Printable(program.name)
        );
    }
    let [original, ours, theirs] =
        [0, 1, 2].map(|form| programs.iter().map(|it| it.counts()[form]).sum::<usize>());
    let mean = geometric_mean(programs.iter().map(Forms::ratio));
    println!(
        "{mean:5.3} {original:9} {ours:8} {theirs:9}  the geometric mean and the totals of {} programs",
        programs.len()
    );
    if arguments.mesa {
        time_mesa(&programs)?;
    }
    Ok(())
}

fn time_mesa(programs: &[Forms]) -> Result<()> {
    let context = Context::new()?;
    let target = glspv_harness::capture_target(&context);
    // The driver may crash on anything but a valid program within its limits.
    let is_safe = |program: &&Forms| {
        let originals = || program.modules[0].iter().map(|module| &module.1[..]);
        originals().all(spirv_tools::is_valid)
            && jobs::checked_link(originals(), &target, drop).is_ok()
    };
    let link =
        |modules: &Modules| {
            let stages: Vec<_> = modules
                .iter()
                .map(|(stage, words)| SpirvStage::new(*stage, bytemuck::cast_slice(words)))
                .collect();
            let is_separable = stages.len() == 1;
            DriverProgram::from_spirv(&context, &stages, is_separable).ok()?;
            Some(median((0..3).map(|_| {
                seconds(|| drop(DriverProgram::from_spirv(&context, &stages, is_separable)))
            })))
        };
    let all_forms = |program: &Forms| {
        Some([link(&program.modules[0])?, link(&program.modules[1])?, link(&program.modules[2])?])
    };
    let times: Vec<_> = programs.iter().filter(is_safe).filter_map(all_forms).collect();
    anyhow::ensure!(!times.is_empty(), "{} links none of the programs", context.driver());
    println!(
        "\n{} links {} of them, in this share of the original's time:",
        context.driver(),
        times.len()
    );
    for (form, name) in [(1, "glspv"), (2, "spirv-opt")] {
        let total = |form: usize| times.iter().map(|all| all[form]).sum::<f64>();
        let mean = geometric_mean(times.iter().map(|all| all[form] / all[0]));
        println!("after {name}: geometric mean {mean:.2}, in all {:.2}", total(form) / total(0));
    }
    Ok(())
}
