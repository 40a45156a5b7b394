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
fn link_loads_no_gl_library() {
    let folder = Folder::new();
    let loaded = |command| {
        finish(folder.command(&format!("{command} {LIT}")).env("LD_DEBUG", "files"), 0).errors
    };
    assert!(loaded("check").contains("libEGL"));
    let by_link = loaded("link");
    assert!(!by_link.contains("libEGL") && !by_link.contains("libGL"), "{by_link}");
}
