//! Files and pipes that are too large, closed or full.

use crate::folder::{Folder, LIT, finish};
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
