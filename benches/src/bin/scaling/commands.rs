//! The `glspv` command, from the start of its process to the end. These rows need an idle machine.

use crate::growth::LINEAR;
use crate::shapes::{self, roomy_target};
use crate::table::{Bound, Table};
use anyhow::{Context, Result, ensure};
use glspv::Target;
use glspv::target::Limit;
use glspv_benches::inputs::Input;
use glspv_benches::jobs;
use glspv_benches::timing::{median, seconds};
use std::fs;
use std::process::{Command, ExitStatus, Stdio};
use tempfile::TempDir;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const GLSPV: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/release/glspv");
const BATCH_PROGRAMS: usize = 5_000;

const START: &str = "command: empty process to link";
const BATCH: &str = "command: batch on two cores to one";

pub fn commands(table: &mut Table, inputs: &[Input]) -> Result<()> {
    let reports = shapes::ALL[..3].iter().map(|shape| {
        (
            format!("command: text report, {} {} to {}", shape.name, shape.count, 10 * shape.count),
            shape,
        )
    });
    let reports: Vec<_> = reports.filter(|(label, _)| table.wants(label)).collect();
    if reports.is_empty() && !table.wants(START) && !table.wants(BATCH) {
        return Ok(());
    }
    let build = ["build", "--release", "--bin", "glspv", "--target-dir", "target"];
    ensure!(Command::new("cargo").args(build).current_dir(ROOT).status()?.success(), "no glspv");
    let folder = Folder(tempfile::tempdir()?);
    if table.wants(START) {
        start(table, &folder)?;
    }
    for (label, shape) in reports {
        table.times(&label, text_report(&folder, shape.small_and_large()?)?, LINEAR);
    }
    if table.wants(BATCH) {
        table.times(BATCH, batch(&folder, inputs)?, Bound::AtLeast(1.7));
    }
    Ok(())
}

/// Where the commands run.
struct Folder(TempDir);

impl Folder {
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

fn start(table: &mut Table, folder: &Folder) -> Result<()> {
    let [vertex, fragment] =
        ["vert", "frag"].map(|end| format!("{ROOT}/examples/shaders/lit.{end}.spv"));
    let link = [GLSPV, "link", &vertex, &fragment];
    table.times(START, folder.race([&["/bin/true"], &link], 301)?, Bound::AtMost(2.0));

    let loaded = folder.command(&link).env("LD_DEBUG", "files").output()?.stderr;
    let loaded = String::from_utf8_lossy(&loaded);
    let is_gl =
        |line: &&str| ["libEGL", "libGL", "libOpenGL"].iter().any(|name| line.contains(name));
    let count = loaded.lines().filter(|line| line.contains("calling init")).filter(is_gl).count();
    table.none(&format!("{START}, GL libraries"), count as u64);
    Ok(())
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

/// Each program has a file of its own, so that the batch has no module to share.
fn batch(folder: &Folder, inputs: &[Input]) -> Result<[f64; 2]> {
    let links = |input: &&Input| {
        let mut programs = 0;
        jobs::link(input.bytes(), &Target::desktop(), |_| programs += 1).is_ok() && programs == 1
    };
    let linking: Vec<_> = inputs.iter().filter(links).collect();
    let mut programs = String::new();
    for (index, input) in linking.iter().cycle().take(BATCH_PROGRAMS).enumerate() {
        folder.write(&format!("{index}.spv"), input.bytes())?;
        programs += &format!("(name: \"{index}\", files: [\"{index}.spv\"], separable: true),\n");
    }
    folder.write("batch.ron", format!("(programs: [{programs}])"))?;
    let [first, second, ..] = allowed_cores()?[..] else { anyhow::bail!("there is only one core") };
    let (two, one) = (format!("{first},{second}"), first.to_string());
    let on = |cores| ["taskset", "-c", cores, GLSPV, "batch", "batch.ron"];
    folder.race([&on(&two), &on(&one)], 11)
}

/// The cores that this process may run on.
fn allowed_cores() -> Result<Vec<u32>> {
    let status = fs::read_to_string("/proc/self/status")?;
    let list = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
    let mut cores = Vec::new();
    for range in list.context("the kernel lists no cores")?.trim().split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        cores.extend(first.parse::<u32>()?..=last.parse()?);
    }
    Ok(cores)
}
