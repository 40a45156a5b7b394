//! Each `programs/NAME.ir` has the stages of one program, with a line `---` between them, and
//! `NAME.out` is what the optimizer leaves. `GLSPV_BLESS=1` writes the `.out` files.

use crate::support::{assert_golden, files_under, repository};
use glspv::ir::Executable;

#[test]
fn each_program_gives_the_output_beside_it() {
    let paths = files_under(&repository("tests/optimizer/programs"), "ir");
    assert!(!paths.is_empty());
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let parse =
            |text: &str| text.parse().unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let mut stages: Vec<Executable> = text.split("\n---\n").map(parse).collect();
        glspv_linker::passes::optimize(&mut stages).unwrap();
        let texts: Vec<_> = stages.iter().map(Executable::to_string).collect();
        assert_golden(&path.with_extension("out"), &texts.join("---\n"));
    }
}
