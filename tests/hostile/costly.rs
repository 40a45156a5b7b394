//! Input that is costly in two dimensions gets an answer or a named limit from the command, within 1 GiB.

use crate::modules::{Compute, repeat};
use crate::shapes::{Job, QUICK, SLOW, Shape};
use crate::support;
use glspv::Stage;
use std::process::{Command, Stdio};
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Folder {
        let folder = tempfile::tempdir().unwrap();
        files
            .iter()
            .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
        Folder(folder)
    }

    /// Runs the command under the cap, and gives its status and its complaints.
    fn run(&self, arguments: &[&str]) -> (Option<i32>, String) {
        let script = r#"ulimit -v 1048576 && exec "$0" "$@""#;
        let output = Command::new("bash")
            .current_dir(&self.0)
            .args(["-c", script, env!("CARGO_BIN_EXE_glspv")])
            .args(arguments)
            .stdout(Stdio::null())
            .output()
            .unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }

    #[track_caller]
    fn assert_ends(&self, arguments: &[&str], status: i32, cause: &str) {
        let (found, log) = self.run(arguments);
        assert!(
            found == Some(status) && log.contains(cause),
            "{found:?} without `{cause}`:\n{log:.2000}"
        );
        assert!(log.len() < 1 << 20, "the log has {} bytes", log.len());
    }
}

fn check(shape: &Shape) {
    println!("{} {:?}", shape.name, shape.job);
    let stages = (shape.build)();
    let modules: Vec<_> = stages
        .iter()
        .map(|(stage, module)| (stage.name(), support::assembly(&module.text(*stage))))
        .collect();
    let files: Vec<_> = modules.iter().map(|(name, bytes)| (*name, &bytes[..])).collect();
    let arguments = shape.job.arguments().iter().copied().chain(files.iter().map(|file| file.0));
    let (status, cause) = shape.refusal.map_or((0, ""), |cause| (1, cause));
    let (folder, mut arguments) = (Folder::with(&files), arguments.collect::<Vec<_>>());
    folder.assert_ends(&arguments, status, cause);
    // Optimizing can remove what a refusal is for, and must not bring one.
    if shape.refusal.is_none() && !matches!(shape.job, Job::Report | Job::Json) {
        arguments.push("--optimize");
        folder.assert_ends(&arguments, 0, "");
    }
    if shape.refusal.is_none() && matches!(shape.job, Job::Emit) {
        *arguments.last_mut().unwrap() = "--vulkan";
        folder.assert_ends(&arguments, 0, "");
    }
}

#[test]
fn each_quick_shape_ends_as_it_should() {
    QUICK.iter().for_each(check);
}

#[test]
#[ignore = "slow in a debug build"]
fn each_slow_shape_ends_as_it_should() {
    SLOW.iter().for_each(check);
}

#[test]
fn entry_points_times_declarations() {
    let entries = repeat(3000, |n, _| format!("OpEntryPoint GLCompute %main \"e{n}\""));
    let module = Compute { interface: format!("\n{entries}"), ..Compute::default() };
    let folder = Folder::with(&[("a.spv", &module.assemble())]);
    folder.assert_ends(&["ir", "a.spv"], 1, "repeated for each entry point");
    folder.assert_ends(&["ir", "a.spv", "--entry", "compute=e7"], 0, "");
}

#[test]
fn bindings_times_members_in_a_report() {
    let mut module = crate::modules::nested_structs(17, 2);
    module.annotations += "OpDecorate %t17 BufferBlock";
    module.declarations += "%n = OpConstant %t0 40\n%a = OpTypeArray %t17 %n";
    let module = module.with_variable("Uniform", "%a", false).assemble();
    let target = b"(limits: (max_compute_shader_storage_blocks: 40, max_combined_shader_storage_blocks: 40))";
    let folder = Folder::with(&[("a.spv", &module), ("t.ron", target)]);
    let link = ["link", "a.spv", "--target", "t.ron"];
    folder.assert_ends(&link, 0, "");
    let json = Command::new(env!("CARGO_BIN_EXE_glspv"))
        .current_dir(&folder.0)
        .args(link)
        .args(["--format", "json"])
        .output();
    assert!(String::from_utf8(json.unwrap().stdout).unwrap().contains("indices of block members"));
}

#[test]
fn a_tree_too_large_to_reflect() {
    let mut module = crate::modules::nested_structs(12, 2);
    module.annotations.insert_str(0, &format!("OpName %t1 \"{}\"\n", "x".repeat(40_000)));
    module.annotations += "OpDecorate %t12 BufferBlock";
    let folder =
        Folder::with(&[("a.spv", &module.with_variable("Uniform", "%t12", false).assemble())]);
    let limit = "bytes of typed reflection";
    folder.assert_ends(&["structs", "a.spv", "--language", "c"], 1, limit);
    folder.assert_ends(&["link", "a.spv", "--format", "json"], 0, limit);
}

#[test]
fn settings_times_constants_and_files_in_a_manifest() {
    let module = Compute {
        annotations: repeat(20_000, |n, _| format!("OpDecorate %s{n} SpecId {n}")),
        declarations: repeat(20_000, |n, _| format!("%s{n} = OpSpecConstant %t0 0")),
        ..Compute::default()
    };
    let settings = repeat(20_000, |n, _| format!("\"{n}=1\","));
    let settings = format!("(programs: [(files: [\"a.spv\"], spec: [{settings}])])");
    let module = support::assembly(&module.text(Stage::Compute));
    let folder = Folder::with(&[("a.spv", &module), ("settings.ron", settings.as_bytes())]);
    folder.assert_ends(&["batch", "settings.ron"], 0, "");
    folder.assert_ends(&[&["link"][..], &["a.spv"; 5000]].concat(), 1, "files of one program");
}

#[test]
fn a_target_with_long_lists() {
    let names = repeat(20_000, |n, _| format!("\"SPV_{n}\","));
    let target = format!("(add_extensions: [{names}], remove_extensions: [{names}])");
    let folder =
        Folder::with(&[("a.spv", &Compute::default().assemble()), ("t.ron", target.as_bytes())]);
    folder.assert_ends(&["link", "a.spv", "--target", "t.ron"], 2, "entries in a target's list");
}
