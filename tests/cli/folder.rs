//! A temporary folder to run the command in.

use crate::support;
use glspv::Stage;
use std::path::PathBuf;
use std::process::Command;

/// The example program, which every folder starts with.
pub const LIT: &str = "lit.vert.spv lit.frag.spv";

pub struct Folder(tempfile::TempDir);

pub struct Printed {
    pub out: String,
    pub errors: String,
}

impl Folder {
    /// A copy of `examples/shaders`.
    pub fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        for file in support::repository("examples/shaders").read_dir().unwrap().map(Result::unwrap)
        {
            std::fs::copy(file.path(), folder.0.path().join(file.file_name())).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn compile(&self, name: &str, stage: Stage, source: &str) {
        self.write(name, support::glsl(stage, source));
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glspv"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Runs the command, which must end with `status`.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Printed {
        finish(&mut self.command(arguments), status)
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, status: i32) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --format json"), status).out).unwrap()
    }

    /// Runs a command that must fail with `status`, print nothing, and give `cause` on standard error.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, cause: &str) {
        let Printed { out, errors } = self.run(arguments, status);
        assert!(
            out.is_empty() && errors.contains(cause),
            "{arguments}: no `{cause}` in\n{out}{errors}"
        );
    }
}

#[track_caller]
pub fn finish(command: &mut Command, status: i32) -> Printed {
    let output = command.output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{out}{errors}");
    Printed { out, errors }
}
