//! Every property of every resource, against golden files: `layouts/NAME.glsl` gives `NAME.ron`.

use crate::{sketch, support};
use glspv::query::Report;

#[test]
fn reports_match_their_goldens() {
    let sources = support::files_under(&support::repository("tests/link/layouts"), "glsl");
    assert!(!sources.is_empty());
    for source in sources {
        let program = sketch::program(&std::fs::read_to_string(&source).unwrap());
        let one_resource_a_line = ron::ser::PrettyConfig::new().depth_limit(3).indentor("  ");
        let report = glspv_linker::ron_file::options()
            .to_string_pretty(&Report(Ok(&program)), one_resource_a_line)
            .unwrap();
        let filled = report.lines().filter(|line| !line.ends_with(": [],"));
        support::assert_golden(
            &source.with_extension("ron"),
            &filled.flat_map(|line| [line, "\n"]).collect::<String>(),
        );
    }
}
