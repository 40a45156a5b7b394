//! The committed header.

use crate::support::{assert_golden, repository};
use crate::tools::{WARNINGS, run};
use std::process::Command;

/// The declarations of what the macros of `src/uniform_calls.rs` define.
fn uniform_calls() -> String {
    let mut text = String::from(
        "// glUniform*, glProgramUniform*, glGetUniform* and glGetnUniform*. None of them allocates.\n",
    );
    for (letters, suffix, ty) in [
        ("f", "", "float"),
        ("d", "", "double"),
        ("i", "", "GlspvInt"),
        ("ui", "", "GlspvUint"),
        ("i64", "ARB", "int64_t"),
        ("ui64", "ARB", "uint64_t"),
    ] {
        let mut declare = |name: String, parameters: String| {
            let program = if name.starts_with("Uniform") { "" } else { "GlspvUint program, " };
            text += &format!(
                "void glspv{name}(const GlspvContext *context, {program}GlspvInt location, {parameters});\n"
            );
        };
        for command in ["Uniform", "ProgramUniform"] {
            for size in 1..=4 {
                let values: Vec<_> = (0..size).map(|at| format!("{ty} v{at}")).collect();
                declare(format!("{command}{size}{letters}{suffix}"), values.join(", "));
                declare(
                    format!("{command}{size}{letters}v{suffix}"),
                    format!("GlspvSizei count, const {ty} *value"),
                );
            }
            let shapes = ["2", "3", "4", "2x3", "2x4", "3x2", "3x4", "4x2", "4x3"];
            for shape in shapes.into_iter().filter(|_| matches!(letters, "f" | "d")) {
                let parameters =
                    format!("GlspvSizei count, GlspvBoolean transpose, const {ty} *value");
                declare(format!("{command}Matrix{shape}{letters}v"), parameters);
            }
        }
        declare(format!("GetUniform{letters}v{suffix}"), format!("{ty} *params"));
        declare(
            format!("GetnUniform{letters}v{suffix}"),
            format!("GlspvSizei bufSize, {ty} *params"),
        );
        text.push('\n');
    }
    text
}

#[test]
fn is_what_the_source_generates() {
    let config = cbindgen::Config::from_file(repository("cbindgen.toml")).unwrap();
    let source = cbindgen::Builder::new().with_config(config).with_src(repository("src/lib.rs"));
    let mut header = Vec::new();
    source.generate().unwrap().write(&mut header);
    let end = "#ifdef __cplusplus\n}";
    let header = String::from_utf8(header).unwrap().replacen(end, &(uniform_calls() + end), 1);
    assert_golden(&repository("include/glspv.h"), &header);
}

#[test]
fn compiles_as_c99_and_as_cpp() {
    for (compiler, language, standard) in [("cc", "c", "-std=c99"), ("c++", "c++", "-std=c++11")] {
        run(Command::new(compiler)
            .args(["-x", language, standard, "-pedantic", "-fsyntax-only"])
            .args(WARNINGS)
            .arg(repository("include/glspv.h")));
    }
}
