//! Files and pipes that are too large, closed or full, and the folder that output goes to.

use crate::folder::{Folder, LIT, finish};
use glspv::Stage;
use std::collections::BTreeMap;
use std::fs::File;

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = Folder::new();
    File::create(folder.path("huge")).unwrap().set_len(64 << 30).unwrap();
    folder.fails("link huge", 1, "error[too-large]: huge: ");
    folder.fails("batch huge", 2, "huge: larger than");
}

#[test]
#[cfg(unix)]
fn an_endless_file_is_refused() {
    Folder::new().fails("link /dev/zero", 1, "error[too-large]");
}

#[test]
fn a_closed_pipe_leaves_the_status_as_it_is() {
    let folder = Folder::new();
    for (arguments, status) in
        [(&*format!("link {LIT}"), 0), ("link lit.vert --format json", 1), ("link lit.vert", 1)]
    {
        let (_, closed) = std::io::pipe().unwrap();
        finish(
            folder.command(arguments).stdout(closed.try_clone().unwrap()).stderr(closed),
            status,
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_status_2() {
    let folder = Folder::new();
    for arguments in [&format!("link {LIT}"), "target desktop", "batch programs.ron --format json"]
    {
        let printed =
            finish(folder.command(arguments).stdout(File::create("/dev/full").unwrap()), 2);
        assert!(printed.errors.contains("cannot write to standard output"), "{}", printed.errors);
    }
}

/// Both commands that write stages, each followed by the folder.
const WRITERS: [&str; 2] = ["link --emit", "convert -o"];

/// The name and contents of everything in `name`. A folder has no contents.
fn listing(folder: &Folder, name: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = folder.path(name).read_dir().unwrap().map(Result::unwrap);
    let read = |entry: std::fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap_or_default())
    };
    entries.map(read).collect()
}

#[test]
#[cfg(unix)]
fn no_spelling_of_an_input_is_overwritten() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new();
    folder.write("in/vertex.spv", folder.read("lit.vert.spv"));
    symlink("in", folder.path("linked")).unwrap();
    symlink("in/vertex.spv", folder.path("soft.spv")).unwrap();
    std::fs::hard_link(folder.path("in/vertex.spv"), folder.path("hard.spv")).unwrap();
    let before = listing(&folder, "in");
    for writer in WRITERS {
        for (out, input) in [
            ("in", "in/vertex.spv"),
            ("in/.", "./in/../in/vertex.spv"),
            ("new/../in", "in/vertex.spv"),
            ("linked", "in/vertex.spv"),
            ("in", "soft.spv"),
            ("in", "hard.spv"),
        ] {
            let cause = format!("would overwrite the input {input}");
            folder.fails(&format!("{writer} {out} lit.frag.spv {input}"), 2, &cause);
        }
        finish(folder.command(&format!("{writer} . vertex.spv")).current_dir(folder.path("in")), 2);
    }
    assert_eq!(listing(&folder, "in"), before);
}

#[test]
fn an_earlier_run_s_files_go_and_others_stay() {
    let folder = Folder::new();
    folder.write("out/notes.txt", "mine");
    let names_after = |arguments: &str| {
        folder.run(arguments, 0);
        listing(&folder, "out").into_keys().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        names_after(&format!("convert {LIT} -o out")),
        "bindings.json fragment.spv notes.txt vertex.spv"
    );
    assert_eq!(
        names_after("convert lit.vert.spv --bindings out/bindings.json -o out"),
        "bindings.json notes.txt vertex.spv"
    );
    assert_eq!(names_after("link lit.frag.spv --separable --emit out"), "fragment.spv notes.txt");
}

#[test]
fn what_would_pass_for_output_but_is_not_glspv_s_to_remove_is_refused() {
    let folder = Folder::new();
    let refuses = |arguments: &str, out: &str, cause: &str| {
        let before = listing(&folder, out);
        folder.fails(arguments, 2, cause);
        assert_eq!(listing(&folder, out), before);
    };
    folder.run("link lit.vert.spv --emit renamed", 0);
    std::fs::rename(folder.path("renamed/vertex.spv"), folder.path("renamed/geometry.spv"))
        .unwrap();
    folder.write("compiled/fragment.spv", folder.read("lit.frag.spv"));
    for writer in WRITERS {
        refuses(
            &format!("{writer} renamed renamed/geometry.spv"),
            "renamed",
            "the input renamed/geometry.spv",
        );
        refuses(&format!("{writer} compiled lit.vert.spv"), "compiled", "glspv did not write this");
    }
    folder.write("pins/bindings.json", r#"{"push_constants": {"gl_binding": 13}}"#);
    refuses("link lit.vert.spv --emit pins", "pins", "glspv did not write this");
}

/// A folder with a small program, `small.*`, whose files are all unlike those of [`LIT`].
fn with_small_program() -> Folder {
    let folder = Folder::new();
    folder.compile("small.vert", Stage::Vertex, "void main() {}");
    folder.compile("small.frag", Stage::Fragment, "void main() {}");
    folder
}

#[test]
fn a_file_in_the_way_leaves_the_others_as_they_were() {
    let folder = with_small_program();
    folder.run("convert small.vert small.frag -o out", 0);
    std::fs::remove_file(folder.path("out/fragment.spv")).unwrap();
    folder.write("out/fragment.spv/kept", "");
    let before = listing(&folder, "out");
    for writer in WRITERS {
        folder.fails(&format!("{writer} out {LIT}"), 2, "fragment.spv: this is a folder");
        assert_eq!(listing(&folder, "out"), before);
    }
    assert!(folder.path("out/fragment.spv/kept").exists());
}

#[test]
#[cfg(unix)]
fn a_write_that_is_cut_short_leaves_the_old_files_and_no_others() {
    let folder = with_small_program();
    folder.run("convert small.vert small.frag -o out", 0);
    let before = listing(&folder, "out");
    // Passing the limit on file size raises a signal that ends a process, or an error if it is ignored.
    for (prelude, status) in [("", None), ("trap '' XFSZ;", Some(2))] {
        let script =
            format!("{prelude} ulimit -c 0; ulimit -f 1; exec \"$0\" convert {LIT} -o out");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_glspv")]).current_dir(folder.path(""));
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert_eq!(listing(&folder, "out"), before);
    }
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_all_old_files_or_all_new_ones() {
    use nix::sys::signal::{SIGINT, SIGTERM, kill};
    let folder = with_small_program();
    folder.run(&format!("convert {LIT} -o new"), 0);
    let new = listing(&folder, "new");
    for signal in [SIGINT, SIGTERM].repeat(10) {
        folder.run("convert small.vert small.frag -o out", 0);
        let old = listing(&folder, "out");
        let mut command = folder.command(&format!("convert {LIT} -o out"));
        let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        // The signal is sent as soon as the command touches the folder.
        while child.try_wait().unwrap().is_none() {
            if folder.path("out").read_dir().unwrap().count() != old.len() {
                kill(nix::unistd::Pid::from_raw(child.id() as i32), signal).unwrap();
                break;
            }
        }
        child.wait().unwrap();
        let found = listing(&folder, "out");
        assert!(found == old || found == new, "{:?}", found.keys());
    }
}
