//! `glspv check` and `glspv target`, on this machine's driver.

use crate::folder::{Folder, LIT, finish};
use glspv::Stage;

#[test]
fn check_confirms_the_example() {
    let folder = Folder::new();
    assert!(folder.run(&format!("check {LIT}"), 0).out.contains("\npassed"));
    let report = folder.json(&format!("check {LIT} --spec 0=false"), 0);
    assert_eq!([&report["link_status"], &report["check"]["passed"]], [true; 2]);
    assert!(report["check"]["confirmed_components"].as_u64().unwrap() >= 37, "{report}");
}

#[test]
fn check_reports_a_rejection() {
    assert_eq!(Folder::new().json("check lit.vert.spv lit.vert.spv", 1)["link_status"], false);
}

#[test]
fn check_fails_where_the_driver_disagrees() {
    // The specification lets a control stage go without an evaluation stage, and Mesa does not.
    let folder = Folder::new();
    folder.compile("first.spv", Stage::Vertex, "void main() {}");
    folder.compile("last.spv", Stage::TessControl, "layout(vertices = 3) out; void main() {}");
    let report = folder.json("check first.spv last.spv", 1);
    assert_eq!([&report["link_status"], &report["check"]["passed"]], [true, false]);
}

#[test]
fn a_check_that_witnessed_nothing_does_not_say_passed() {
    let folder = Folder::new();
    let views = "layout(local_size_x = 1) in;
        layout(binding = 0) buffer A { uint a; };
        layout(binding = 0) buffer B { float b; };
        void main() { a = uint(b); }";
    folder.compile("views.spv", Stage::Compute, views);
    let out = folder.run("check views.spv", 0).out;
    assert!(out.contains("\nNOT WITNESSED") && !out.contains("passed"), "{out}");
    assert_eq!(folder.json("check views.spv", 0)["check"]["passed"], false);
}

#[test]
fn a_known_fault_is_a_failure_on_a_driver_where_it_was_not_seen() {
    let folder = Folder::new();
    let packed =
        "layout(location = 0, component = 1) in float f; void main() { gl_Position = vec4(f); }";
    folder.compile("packed.spv", Stage::Vertex, packed);
    folder.run("check packed.spv", 0);
    // Mesa then gives this as its `GL_RENDERER`.
    let out = finish(folder.command("check packed.spv").env("force_gl_renderer", "Other"), 1).out;
    assert!(
        out.contains("FAILURE") && out.contains("excused only on llvmpipe of Mesa 22.3"),
        "{out}"
    );
}

#[test]
fn check_uses_the_device_that_it_is_given() {
    let folder = Folder::new();
    let listed = folder.run(&format!("check {LIT} --device 99"), 2).errors;
    let (before, after) = listed.split_once(" is llvmpipe").unwrap();
    let (device, name) =
        (before.rsplit(' ').next().unwrap(), after.split([';', '\n']).next().unwrap());
    let report = folder.json(&format!("check {LIT} --device {device}"), 0);
    let captured = folder.run(&format!("target --device {device}"), 0).out;
    assert!(captured.contains(name), "{captured}");
    folder.run("target --device 99", 2);
    assert_eq!(report["check"]["driver"], format!("llvmpipe{name}"));
}

#[test]
#[cfg(target_os = "linux")]
fn killing_check_ends_its_child() {
    use std::io::{Read, Write};
    use std::process::Stdio;
    let folder = Folder::new();
    let mut command = folder.command("check /dev/stdin");
    let mut check = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (check.stdin.take().unwrap(), check.stdout.take().unwrap());
    // This is more than a pipe holds, so it returns once the child is reading and waits for more.
    input.write_all(&vec![0; 4 << 20]).unwrap();
    check.kill().unwrap();
    check.wait().unwrap();
    // The output ends when the last process that holds it does.
    let (sender, ended) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(output.read_to_end(&mut Vec::new()).is_ok()));
    assert_eq!(ended.recv_timeout(std::time::Duration::from_secs(20)), Ok(true));
}

#[test]
fn the_captured_target_links_the_example() {
    let folder = Folder::new();
    folder.write("here.ron", folder.run("target", 0).out);
    folder.run(&format!("link {LIT} --target here.ron"), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_driver_only_check_and_target_fail() {
    let folder = Folder::new();
    let run = |arguments: &str, status| {
        finish(
            folder.command(arguments).env("__EGL_VENDOR_LIBRARY_FILENAMES", "absent.json"),
            status,
        )
        .errors
    };
    assert!(run(&format!("check {LIT}"), 2).contains("no OpenGL context"));
    assert!(run("target", 2).contains("no OpenGL context"));
    assert_eq!(run(&format!("link {LIT}"), 0), "");
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn link_loads_no_gl_or_window_library() {
    let folder = Folder::new();
    let loaded = |command| {
        finish(folder.command(&format!("{command} {LIT}")).env("LD_DEBUG", "files"), 0).errors
    };
    assert!(loaded("check").contains("libEGL"));
    let by_link = loaded("link");
    for library in ["libEGL", "libGL", "libX", "libxcb", "libxkb", "libwayland"] {
        assert!(!by_link.contains(library), "{by_link}");
    }
}
