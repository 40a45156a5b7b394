//! The `glspv` command. Each subcommand has a file; `load` and `output` serve them all.

mod advice;
mod assign;
mod batch;
mod ceilings;
mod check;
mod convert;
mod diff;
mod emit;
mod failure;
mod files;
mod ir;
mod link;
mod linking;
mod load;
mod options;
mod output;
mod pipeline;
mod reflect;
mod report;
mod selection;
mod structs;
mod target;
mod text;

use clap::Parser;
use failure::Status;
use std::process::ExitCode;

/// Links OpenGL SPIR-V programs, and reports their interface or why they do not link.
#[derive(Parser)]
#[command(name = "glspv", version, after_help = failure::EXIT_STATUS)]
enum Command {
    /// Links the modules as one program and prints its interface
    Link(link::Arguments),
    /// Links, then holds the result against this machine's GL driver
    Check(check::Arguments),
    /// Says whether separable programs fit together
    Pipeline(pipeline::Arguments),
    /// Prints the validated IR
    Ir(ir::Arguments),
    /// Numbers the stages' uniforms and varyings by name, as GLSL's linker does
    Assign(assign::Arguments),
    /// Turns Vulkan-flavoured modules into GL ones
    Convert(convert::Arguments),
    /// Prints each block as a tree of members, for GL or for Vulkan
    Reflect(reflect::Arguments),
    /// Prints a C or Rust struct for each block, and constants for bindings and locations
    Structs(structs::Arguments),
    /// Compares two reports, and fails if host code written for the first would break
    Diff(diff::Arguments),
    /// Links every program that a RON manifest lists
    Batch(batch::Arguments),
    /// Prints a target, or with no name this machine's driver, as RON
    Target(target::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Link(arguments) => link::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Pipeline(arguments) => pipeline::run(&arguments),
        Command::Ir(arguments) => ir::run(&arguments),
        Command::Assign(arguments) => assign::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Reflect(arguments) => reflect::run(&arguments),
        Command::Structs(arguments) => structs::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Batch(arguments) => batch::run(&arguments),
        Command::Target(arguments) => target::run(&arguments),
    };
    let status: Status = outcome.unwrap_or_else(|failure| {
        output::complain(&failure.to_string());
        failure.status()
    });
    ExitCode::from(status as u8)
}
