//! Costly modules get the same answers through C as from the command, within 1 GiB.

use crate::shapes::{QUICK, SLOW, Shape};
use crate::support::assembly;
use crate::tools::{On, PREFIX, build, command};
use std::path::PathBuf;
use std::sync::LazyLock;

static HOST: LazyLock<PathBuf> = LazyLock::new(|| build("costly"));

fn check(shape: &Shape) {
    let mut host = command(On::Mesa, "bash");
    host.args(["-c", r#"ulimit -v 1048576 && exec "$0" "$@""#]).arg(&*HOST);
    host.arg(format!("{:?}", shape.job));
    for (stage, module) in (shape.build)() {
        let path = PREFIX.join(format!("{}.{stage}.spv", shape.name));
        std::fs::write(&path, assembly(&module.text(stage))).unwrap();
        host.arg(stage.gl_enum().to_string()).arg(path);
    }
    let output = host.output().unwrap();
    let (status, log) = (output.status.code(), String::from_utf8(output.stderr).unwrap());
    let (expected, cause) = shape.refusal.map_or((0, ""), |cause| (1, cause));
    assert!(
        status == Some(expected) && log.contains(cause),
        "{}: {status:?}\n{log:.2000}",
        shape.name
    );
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
