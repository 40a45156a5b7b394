//! `glspv link --emit DIR --vulkan`.

#[path = "../cli/folder.rs"]
#[allow(dead_code, reason = "the command's other tests use the rest")]
mod folder;

use folder::{Folder, LIT};
use glspv_harness::tools;
use serde_json::Value;

fn layout(folder: &Folder) -> Value {
    serde_json::from_slice(&folder.read("out/layout.json")).unwrap()
}

#[test]
fn it_writes_modules_and_a_layout_that_a_later_run_replaces() {
    let folder = Folder::new();
    let mut sizes = Vec::new();
    for more in ["", "--optimize"] {
        folder.run(&format!("link {LIT} --emit out --vulkan {more}"), 0);
        for stage in ["vertex", "fragment"] {
            tools::validate(&folder.read(&format!("out/{stage}.spv")), "vulkan1.1").unwrap();
        }
        assert_eq!(layout(&folder)["descriptors"][4]["type"], "SAMPLER_CUBE");
        sizes.push(folder.read("out/vertex.spv").len());
    }
    assert!(sizes[1] < sizes[0], "{sizes:?}");
    folder.run(&format!("link {LIT} --emit out"), 0);
    assert!(!folder.path("out/layout.json").exists());
    folder.write("out/layout.json", "{}");
    folder.fails(&format!("link {LIT} --emit out"), 2, "glspv did not write this");
}

#[test]
fn it_takes_a_scheme() {
    let (folder, link) =
        (Folder::new(), format!("link {LIT} --emit out --vulkan --scheme scheme.json"));
    folder.fails(&link, 2, "scheme.json");
    folder.write("scheme.json", r#"{"kinds": {"texture": {}}}"#);
    folder.fails(&link, 2, "unknown variant `texture`");
    folder.write("scheme.json", r#"{"pins": [{"resource": "image", "set": 0, "binding": 0}]}"#);
    folder.fails(&link, 1, "pins image 0");
    assert!(!folder.path("out").exists());

    folder.write("scheme.json", "\u{feff}{\"kinds\": {\"sampler\": {\"set\": 2, \"binding\": 8, \"by_gl_binding\": true}}}\r\n");
    folder.run(&format!("{link} --push-constant-offset 16"), 0);
    let layout = layout(&folder);
    assert_eq!([&layout["descriptors"][4]["set"], &layout["descriptors"][4]["binding"]], [2, 9]);
    assert_eq!(layout["push_constants"]["offset"], 16);
    folder.fails(&format!("link {LIT} --emit out --scheme scheme.json"), 2, "--vulkan");
    folder.fails(&format!("link {LIT} --vulkan"), 2, "--emit");
}

#[test]
#[cfg(target_os = "linux")]
fn it_loads_no_vulkan_library() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("link {LIT} --emit out --vulkan"));
    let loaded = folder::finish(command.env("LD_DEBUG", "files"), 0).errors;
    assert!(loaded.contains("libc.so") && !loaded.contains("libvulkan"), "{loaded}");
}
