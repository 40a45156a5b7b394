//! The `glspv` command, from the start of its process to the end. These rows need an idle machine.

use crate::costly_shapes::{self, QUICK, SLOW};
use crate::growth::LINEAR;
use crate::shapes::{self, roomy_target};
use crate::table::Table;
use anyhow::{Result, ensure};
use glspv::target::Limit;
use glspv_benches::inputs::Input;
use glspv_benches::timing::{median, seconds};
use glspv_harness::tools;
use std::fs;
use std::process::{Command, ExitStatus, Stdio};
use tempfile::TempDir;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const GLSPV: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/release/glspv");

pub fn commands(table: &mut Table) -> Result<()> {
    let reports = shapes::ALL[..3].iter().map(|shape| {
        (
            format!("command: text report, {} {} to {}", shape.name, shape.count, 10 * shape.count),
            shape,
        )
    });
    let reports: Vec<_> = reports.filter(|(label, _)| table.wants(label)).collect();
    if reports.is_empty() {
        return Ok(());
    }
    let folder = Folder::new()?;
    for (label, shape) in reports {
        table.times(&label, text_report(&folder, shape.small_and_large()?)?, LINEAR);
    }
    Ok(())
}

/// Each costly shape of the tests, which has to end within a second under a cap of 1 GiB.
pub fn costly(table: &mut Table) -> Result<()> {
    let label = |shape: &costly_shapes::Shape| format!("costly: {} {:?}", shape.name, shape.job);
    let shapes: Vec<_> =
        QUICK.iter().chain(SLOW).filter(|shape| table.wants(&label(shape))).collect();
    if shapes.is_empty() {
        return Ok(());
    }
    let folder = Folder::new()?;
    for shape in shapes {
        let mut command =
            folder.command(&["bash", "-c", r#"ulimit -v 1048576 && exec "$0" "$@""#, GLSPV]);
        command.args(shape.job.arguments()).stderr(Stdio::null());
        for (stage, module) in (shape.build)() {
            folder.write(stage.name(), tools::assemble(&module.text(stage), "opengl4.5")?)?;
            command.arg(stage.name());
        }
        let mut status = Ok(ExitStatus::default());
        let taken = seconds(|| status = command.status());
        match status? {
            status if status.code() == Some(shape.refusal.is_some().into()) => {
                table.within(&label(shape), taken, 1.0)
            }
            status => table.failure(&label(shape), status),
        }
    }
    Ok(())
}

/// Where the commands run.
struct Folder(TempDir);

impl Folder {
    /// Also builds the command.
    fn new() -> Result<Folder> {
        let build = ["build", "--release", "--bin", "glspv", "--target-dir", "target"];
        ensure!(
            Command::new("cargo").args(build).current_dir(ROOT).status()?.success(),
            "no glspv"
        );
        Ok(Folder(tempfile::tempdir()?))
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.0.path().join(name), contents)?)
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.0).stdout(Stdio::null());
        command
    }

    /// The median seconds of two commands, which take turns.
    fn race(&self, commands: [&[&str]; 2], rounds: usize) -> Result<[f64; 2]> {
        let mut samples = [Vec::new(), Vec::new()];
        for _ in 0..rounds {
            for (words, samples) in commands.iter().zip(&mut samples) {
                let mut command = self.command(words);
                let mut status = Ok(ExitStatus::default());
                samples.push(seconds(|| status = command.status()));
                ensure!(status?.success(), "`{}` fails", words.join(" "));
            }
        }
        Ok(samples.map(median))
    }
}

fn text_report(folder: &Folder, [small, large]: [Input; 2]) -> Result<[f64; 2]> {
    let limits =
        Limit::ALL.map(|limit| format!("{}: {}", limit.name(), roomy_target().limits[limit]));
    folder.write("roomy.ron", format!("(limits: ({}))", limits.join(", ")))?;
    folder.write("small.spv", small.bytes())?;
    folder.write("large.spv", large.bytes())?;
    let link = |file| [GLSPV, "link", "--target", "roomy.ron", file];
    folder.race([&link("small.spv"), &link("large.spv")], 11)
}
