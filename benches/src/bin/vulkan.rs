//! Times the Vulkan output beside plain `emit`, on the same linked programs.

use anyhow::Result;
use clap::Parser;
use glspv::vulkan::VulkanOptions;
use glspv::{EmitOptions, ProgramCode, Target};
use glspv_benches::inputs::Inputs;
use glspv_benches::jobs::{checked_link, discard};
use glspv_benches::timing::{median, seconds};
use std::path::PathBuf;

const ROUNDS: usize = 15;

/// Times `emit_vulkan` and `emit` on the programs under each DIR, and on the project's own shaders. A
/// program is a .shader_test file, or a folder of .spv files that link together.
#[derive(Parser)]
struct Arguments {
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
}

/// The least time of each, taking turns.
fn time(code: &ProgramCode) -> [f64; 2] {
    let options = VulkanOptions::default();
    (0..ROUNDS).fold([f64::MAX; 2], |[plain, vulkan], _| {
        let plain = plain.min(seconds(|| discard(code.emit(EmitOptions::default()))));
        [plain, vulkan.min(seconds(|| discard(code.emit_vulkan(&options))))]
    })
}

fn main() -> Result<()> {
    let (mut by_size, target) = ([const { Vec::new() }; 3], Target::desktop());
    for input in Inputs::gather(&Arguments::parse().folders)?.programs {
        let size = usize::from(input.bytes().len() >= 4 << 10) + usize::from(input.bytes().len() > 32 << 10);
        // One that does not link, or that Vulkan cannot express, has no time.
        _ = checked_link(input.modules(), &target, |code| {
            by_size[size].extend(code.emit_vulkan(&Default::default()).ok().map(|_| time(&code)));
        });
    }
    println!("size    programs  emit, µs  ratio: median  highest");
    for (size, times) in ["small", "medium", "large"].into_iter().zip(by_size) {
        if !times.is_empty() {
            let (count, plain) = (times.len(), 1e6 * median(times.iter().map(|it| it[0])));
            let ratios = times.iter().map(|[plain, vulkan]| vulkan / plain);
            let (middle, highest) = (median(ratios.clone()), ratios.fold(0.0, f64::max));
            println!("{size:<7} {count:>8} {plain:>9.1} {middle:>14.2} {highest:>8.2}");
        }
    }
    Ok(())
}
