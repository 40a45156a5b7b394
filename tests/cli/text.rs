//! The report for people.

use crate::folder::{Folder, LIT, finish};
use crate::support;
use glspv::{Printable, Stage};

#[track_caller]
fn assert_report(folder: &Folder, arguments: &str, golden: &str) {
    let path = support::repository(&format!("tests/cli/golden/{golden}.txt"));
    support::assert_golden(&path, &folder.run(arguments, 0).out);
}

#[test]
fn the_example_program() {
    assert_report(&Folder::new(), &format!("link {LIT}"), "lit");
    assert_report(&Folder::new(), "link lit.frag.spv --no-names --separable", "nameless");
}

#[test]
fn long_arrays_and_gaps_take_a_line_each() {
    let folder = Folder::new();
    let source = "struct Cell { vec3 flow; float history[100]; };
        layout(binding = 0) buffer World {
            layout(row_major) mat3x2 warp; Cell cells[1000][100]; layout(offset = 50000000) dvec2 far; uint log[];
        };
        layout(binding = 2) uniform Tile { float taps[3]; } tiles[3];
        layout(binding = 0, offset = 8) uniform atomic_uint steps[2];
        layout(location = 0) uniform ivec3 start[2] = ivec3[](ivec3(-1), ivec3(2));
        layout(local_size_x = 8) in;
        void main() { log[start[0].x] = atomicCounter(steps[0]) + uint(tiles[0].taps[0]); }";
    folder.compile("world.spv", Stage::Compute, source);
    assert_report(&folder, "link world.spv", "world");
}

#[test]
fn tessellation_geometry_and_capture() {
    let folder = Folder::new();
    let evaluation = "layout(quads, fractional_even_spacing, point_mode) in;
        layout(location = 1, component = 2) patch in float level; void main() { gl_PointSize = level; }";
    let geometry = "layout(points) in; layout(line_strip, max_vertices = 2) out;
        layout(location = 0, xfb_buffer = 1, xfb_offset = 4) out vec2 ends[2]; void main() { ends[0] = vec2(0); }";
    folder.compile("e.spv", Stage::TessEvaluation, evaluation);
    folder.compile("g.spv", Stage::Geometry, geometry);
    assert_report(&folder, "link e.spv g.spv --separable", "capture");
}

#[test]
fn colour_changes_nothing_else() {
    let (folder, arguments) = (Folder::new(), format!("link {LIT}"));
    let coloured = finish(folder.command(&arguments).env("CLICOLOR_FORCE", "1"), 0).out;
    assert!(coloured.contains('\u{1b}'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), folder.run(&arguments, 0).out);
}

#[test]
fn names_cannot_steer_a_terminal() {
    let folder = Folder::new();
    let mut module = folder.read("lit.frag.spv");
    let at = module.windows(14).position(|bytes| bytes == b"viewProjection").unwrap();
    module[at..at + 14].copy_from_slice(b"\x1b]0;\"\n\xc2\x9b\xe2\x80\xae\x7f\xff!");
    folder.write("odd.spv", module);
    for format in ["text", "json", "ron"] {
        let out = finish(
            folder.command(&format!("link odd.spv --format {format}")).env("CLICOLOR_FORCE", "1"),
            0,
        )
        .out;
        let unstyled = out.replace("\u{1b}[", "");
        assert!(!unstyled.contains(|found| found != '\n' && Printable::escapes(found)), "{out:?}");
    }
    let name = &folder.json("link odd.spv", 0)["resources"]["uniform"][3]["name"];
    assert_eq!(name, "Scene.\u{1b}]0;\"\n\u{9b}\u{202e}\u{7f}\u{fffd}!");
}

#[test]
fn each_subcommand_s_help_starts_with_its_description() {
    let folder = Folder::new();
    let overview = folder.run("--help", 0).out;
    for name in ["link", "check", "pipeline", "ir", "convert", "batch", "target"] {
        let listed = overview.lines().find_map(|line| line.strip_prefix(&format!("  {name} ")));
        assert_eq!(
            folder.run(&format!("{name} --help"), 0).out.lines().next(),
            listed.map(str::trim)
        );
    }
}
