//! Times the Vulkan output beside plain `emit`: from bytes to modules, and from a linked program.

use anyhow::Result;
use clap::Parser;
use glspv::vulkan::VulkanOptions;
use glspv::{EmitOptions, ProgramCode, Target};
use glspv_benches::inputs::{Input, Inputs};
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

/// The least times of the link from bytes, of `emit` and of `emit_vulkan`, taking turns.
fn time(input: &Input, code: &ProgramCode, target: &Target) -> [f64; 3] {
    let options = VulkanOptions::default();
    (0..ROUNDS).fold([f64::MAX; 3], |[link, plain, vulkan], _| {
        [
            link.min(seconds(|| discard(checked_link(input.modules(), target, discard)))),
            plain.min(seconds(|| discard(code.emit(EmitOptions::default())))),
            vulkan.min(seconds(|| discard(code.emit_vulkan(&options)))),
        ]
    })
}

fn main() -> Result<()> {
    let (mut by_size, target) = ([const { Vec::new() }; 3], Target::desktop());
    for input in Inputs::gather(&Arguments::parse().folders)?.programs {
        let bytes = input.bytes().len();
        let times = &mut by_size[usize::from(bytes >= 4 << 10) + usize::from(bytes > 32 << 10)];
        // One that does not link, or that Vulkan cannot express, has no time.
        _ = checked_link(input.modules(), &target, |code| {
            if code.emit_vulkan(&VulkanOptions::default()).is_ok() {
                times.push(time(&input, &code, &target));
            }
        });
    }
    println!("The median of the Vulkan output's time over the plain one's:");
    println!("size    programs  from bytes  the last step alone  added µs");
    for (size, times) in ["small", "medium", "large"].into_iter().zip(by_size) {
        if !times.is_empty() {
            let whole =
                median(times.iter().map(|[link, plain, vulkan]| (link + vulkan) / (link + plain)));
            let alone = median(times.iter().map(|[_, plain, vulkan]| vulkan / plain));
            let added = 1e6 * median(times.iter().map(|[_, plain, vulkan]| vulkan - plain));
            println!("{size:<7} {:>8} {whole:>11.2} {alone:>20.2} {added:>9.1}", times.len());
        }
    }
    Ok(())
}
