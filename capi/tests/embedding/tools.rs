//! Installing the libraries, and building and running C programs against them.

use crate::support::{files_under, glsl, repository};
use glspv::Stage;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub const WARNINGS: [&str; 3] = ["-Wall", "-Wextra", "-Werror"];

/// Gives the standard output of a command that must succeed.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|out| String::from_utf8_lossy(out));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout.into_owned()
}

/// Runs the install script with a debug build.
pub fn install(variables: &[(&str, &Path)]) {
    run(Command::new(repository("install")).env("PROFILE", "dev").envs(variables.iter().copied()));
}

/// A prefix that holds an installation, and each shader of `tests/shaders` as `NAME.STAGE.spv`.
pub static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| {
    let prefix = Path::new(env!("CARGO_TARGET_TMPDIR")).join("embedding");
    if prefix.exists() {
        std::fs::remove_dir_all(&prefix).unwrap();
    }
    install(&[("PREFIX", &prefix)]);
    let extensions = ["vert", "tesc", "tese", "geom", "frag", "comp"];
    for (stage, extension) in Stage::ALL.into_iter().zip(extensions) {
        for path in files_under(&repository("tests/shaders"), extension) {
            let module = glsl(stage, &std::fs::read_to_string(&path).unwrap());
            let name = format!("{}.spv", path.file_name().unwrap().display());
            std::fs::write(prefix.join(name), module).unwrap();
        }
    }
    prefix
});

/// Builds `output` in the prefix, with the flags that pkg-config gives for `packages`.
pub fn build_with(compiler: &str, packages: &str, output: &str, sources: &[PathBuf]) -> PathBuf {
    let flags = run(Command::new("pkg-config")
        .arg("--cflags")
        .args(packages.split(' '))
        .env("PKG_CONFIG_PATH", PREFIX.join("lib/pkgconfig")));
    // pkg-config escapes its output for a shell.
    let script = format!(r#"{compiler} -g -o {output} "$@" {flags}"#);
    run(Command::new("bash")
        .args(["-c", &script, "bash"])
        .args(WARNINGS)
        .args(sources)
        .current_dir(&*PREFIX));
    PREFIX.join(output)
}

/// Builds `tests/c/NAME.c` against the shared library.
pub fn build(name: &str) -> PathBuf {
    let sources = [name, "support"].map(|name| repository(&format!("tests/c/{name}.c")));
    build_with("cc -std=c99 -pthread", "--libs glspv egl opengl", name, &sources)
}

/// How a program is run.
#[derive(Clone, Copy, PartialEq)]
pub enum On {
    Mesa,
    Driver,
}

/// A command that runs in the prefix, with the settings that tests count on.
pub fn command(on: On, program: impl AsRef<OsStr>) -> Command {
    let driver = repository("../examples/driver/run");
    let mut command = Command::new(if on == On::Driver { driver } else { "env".into() });
    let inherited = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let libraries = [PREFIX.join("lib")].into_iter().chain(std::env::split_paths(&inherited));
    command
        .arg(program)
        .current_dir(&*PREFIX)
        .env("LD_LIBRARY_PATH", std::env::join_paths(libraries).unwrap())
        .envs([("PROFILE", "dev"), ("GLSPV_NAMES", "1"), ("MESA_SHADER_CACHE_DISABLE", "true")]);
    command
}

/// Like [`command`], but any memory error or leak fails the program.
pub fn valgrind(on: On, program: &Path) -> Command {
    let mut command = command(on, "valgrind");
    command
        .args(["--quiet", "--error-exitcode=99", "--leak-check=full", "--keep-debuginfo=yes"])
        .args(["--show-leak-kinds=definite,indirect", "--errors-for-leak-kinds=definite,indirect"])
        .arg("--num-callers=40")
        .arg(format!("--suppressions={}", repository("tests/system.supp").display()))
        .arg(program);
    command
}
