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

/// The commands that write stages, each followed by the folder.
const WRITERS: [&str; 3] = ["link --emit", "convert -o", "assign -o"];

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
    assert_eq!(
        names_after(&format!("assign {LIT} -o out")),
        ".assigned fragment.spv notes.txt vertex.spv"
    );
    assert_eq!(names_after("assign lit.vert.spv -o out"), ".assigned notes.txt vertex.spv");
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
    folder.run(&format!("assign {LIT} -o changed"), 0);
    folder.write("changed/fragment.spv", folder.read("dome.frag.spv"));
    refuses("assign lit.vert.spv -o changed", "changed", "glspv did not write this");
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
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_signal_between_any_two_moves_leaves_no_mix_of_old_and_new() {
    use nix::sys::signal::{SIGINT, SIGKILL, SIGTERM};
    use std::os::unix::process::ExitStatusExt;
    const RAISE_IN_RENAME: &str = "#include <fcntl.h>
        #include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        int rename(const char *from, const char *to) {
            static int calls;
            if (calls++ == atoi(getenv(\"MOVE\"))) raise(atoi(getenv(\"SIGNAL\")));
            return renameat(AT_FDCWD, from, AT_FDCWD, to);
        }";
    let folder = with_small_program();
    folder.write("raise.c", RAISE_IN_RENAME);
    let mut compiler = std::process::Command::new("cc");
    finish(
        compiler
            .args(["-shared", "-fPIC", "raise.c", "-o", "raise.so"])
            .current_dir(folder.path("")),
        0,
    );
    folder.run(&format!("convert {LIT} -o new"), 0);
    let new = listing(&folder, "new");
    // Three old files move out, and three new ones in.
    for (signal, at) in
        [SIGINT, SIGTERM, SIGKILL].into_iter().flat_map(|signal| (0..6).map(move |at| (signal, at)))
    {
        let out = format!("{signal}-{at}");
        folder.run(&format!("convert small.vert small.frag -o {out}"), 0);
        let old = listing(&folder, &out);
        let mut command = folder.command(&format!("convert {LIT} -o {out}"));
        command.env("LD_PRELOAD", folder.path("raise.so"));
        command.env("MOVE", at.to_string()).env("SIGNAL", (signal as i32).to_string());
        let end = command.output().unwrap().status;
        // A test that a shell starts in the background inherits an ignored SIGINT.
        assert!(
            end.signal() == Some(signal as i32) || (signal == SIGINT && end.success()),
            "{out}: {end}"
        );
        let mut found = listing(&folder, &out);
        if signal == SIGKILL {
            // Nothing can tidy up after this one, so files may be missing.
            found.retain(|name, _| !name.starts_with(".glspv-"));
            let is_part_of = |whole: &BTreeMap<_, _>| {
                found.iter().all(|(name, bytes)| whole.get(name) == Some(bytes))
            };
            assert!(is_part_of(&old) || is_part_of(&new), "{out}");
        } else {
            assert!(found == new, "{out}: {:?}", found.keys());
        }
    }
}
