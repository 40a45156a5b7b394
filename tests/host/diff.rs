//! Comparing two programs, and the blocks that several share.

use glspv::Stage;
use glspv::host::{Impact, Language, Reflection, StructOptions, check_shared_blocks, diff};
use glspv_harness::tools;

const SHADER: &str = "#version 460
    layout(constant_id = 0) const int STEPS = 4;
    struct Light { vec3 position; float radius; };
    layout(std140, binding = 1) uniform Scene { mat4 view; vec3 eye; Light lights[4]; /*end*/ };
    layout(location = 2) uniform vec4 tint;
    layout(binding = 3, rgba8) readonly uniform image2D picture;
    layout(location = 0) in vec2 uv;
    void main() { gl_Position = vec4(eye, STEPS) + tint + uv.x; }";

/// The shader, and then the shader after each replacement.
fn variants<'a>(edits: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<Reflection> {
    let edited = edits.map(|(old, new)| SHADER.replace(old, new));
    let sources: Vec<_> =
        [SHADER.to_owned()].into_iter().chain(edited).map(|it| (Stage::Vertex, it)).collect();
    let modules = tools::compile_apart(&sources).unwrap().into_iter();
    modules.map(|module| Reflection::of_modules([module.unwrap()]).unwrap()).collect()
}

#[test]
fn each_change_is_named_and_only_some_break() {
    use Impact::{Addition, Breaking, Harmless};
    let cases = [
        (
            "mat4 view; vec3 eye;",
            "vec3 eye; mat4 view;",
            Breaking,
            "`eye` of uniform block `Scene` moved from offset 64 to offset 0",
        ),
        (
            "float radius",
            "int radius",
            Breaking,
            "`lights[].radius` of uniform block `Scene` changed type from float to int",
        ),
        ("float radius;", "", Breaking, "`lights[].radius` of uniform block `Scene` vanished"),
        (
            "float radius;",
            "float radius; float gain;",
            Breaking,
            "moved from array stride 16 to array stride 32",
        ),
        ("radius", "reach", Breaking, "was renamed to `reach`"),
        (
            "mat4 view",
            "layout(row_major) mat4 view",
            Breaking,
            "from columns 16 bytes apart to rows 16",
        ),
        ("lights[4]", "lights[3]", Breaking, "changed size from [4] to [3]"),
        ("binding = 1", "binding = 2", Breaking, "`Scene` moved from binding 1 to binding 2"),
        ("uniform Scene", "buffer Scene", Breaking, "from uniform block to storage block"),
        (
            "location = 2",
            "location = 5",
            Breaking,
            "uniform `tint` moved from location 2 to location 5",
        ),
        ("rgba8", "r32f", Breaking, "from image2D (rgba8) to image2D (r32f)"),
        ("vec2 uv", "ivec2 uv", Breaking, "input `uv` changed type"),
        ("constant_id = 0", "constant_id = 1", Breaking, "`STEPS` moved from id 0 to id 1"),
        ("lights[4]", "lights[8]", Addition, "`Scene` changed size from 144 bytes to 208 bytes"),
        (
            "/*end*/",
            "float fog;",
            Addition,
            "`fog` of uniform block `Scene` was added as float at offset 144",
        ),
        ("vec3 eye;", "vec3 eye; float gap;", Addition, "at offset 76"),
        ("STEPS = 4", "STEPS = 5", Harmless, "changed its default from 4 to 5"),
    ];
    let all = variants(cases.iter().map(|case| (case.0, case.1)));
    for ((_, edit, impact, expected), new) in cases.into_iter().zip(&all[1..]) {
        let changes = diff(&all[0], new);
        let text: String = changes.iter().map(|change| format!("{change}\n")).collect();
        assert!(text.contains(expected), "{edit}: {text}");
        assert_eq!(
            changes.iter().map(|change| change.impact).max(),
            Some(impact),
            "{edit}: {text}"
        );
        assert_eq!(diff(new, new), []);
    }
    // Without names, things are matched by their places.
    let nameless = all[0].clone().without_names();
    assert_eq!(diff(&nameless, &all[5]), []);
    assert!(diff(&nameless, &all[2])[0].to_string().contains("changed type from float to int"));
}

#[test]
fn programs_can_share_a_prefix_of_a_block_and_nothing_else() {
    let edits =
        [("Light lights[4];", ""), ("lights[4]", "lights[2]"), ("mat4 view", "vec4 view[4]")];
    let all = variants(edits.into_iter());
    let programs: Vec<_> = ["whole", "head", "fewer", "other"].into_iter().zip(&all).collect();
    let errors = check_shared_blocks(&programs);
    assert_eq!(errors.iter().map(|errors| errors.len()).collect::<Vec<_>>(), [0, 0, 0, 1]);
    assert!(
        errors[3].to_string().contains("`Scene` has another layout in `whole`"),
        "{}",
        errors[3]
    );
    let nameless = all.iter().map(|it| it.clone().without_names());
    for (nameless, expected) in nameless.zip([0, 0, 0, 1]) {
        let errors = check_shared_blocks(&[("whole", &all[0]), ("nameless", &nameless)]);
        assert_eq!([errors[0].len(), errors[1].len()], [0, expected]);
    }
}

#[test]
fn slang_s_structured_buffers_go_by_their_instances() {
    let program = |[nodes, counts]: [u32; 2], node: &str| {
        let mut reflection = crate::reflect(&format!(
            "layout(binding = {nodes}) buffer A {{ {node} x[]; }} nodes;
            layout(binding = {counts}) buffer B {{ uint x[]; }} counts;
            void main() {{ counts.x[0] = nodes.x.length(); }}"
        ));
        reflection.blocks.iter_mut().for_each(|block| block.name = "RWStructuredBuffer".into());
        reflection
    };
    let all = [program([0, 1], "vec4"), program([1, 0], "vec4"), program([0, 1], "vec2")];
    let header = all[0].structs(&StructOptions::new(Language::C)).unwrap();
    assert!(header.contains("#define COUNTS_BINDING 1") && header.contains("} nodes;"), "{header}");
    assert_eq!(
        diff(&all[0], &all[1]).iter().map(|change| change.to_string()).collect::<Vec<_>>(),
        [
            "storage block `nodes` moved from binding 0 to binding 1",
            "storage block `counts` moved from binding 1 to binding 0"
        ]
    );
    let errors = check_shared_blocks(&["a", "b", "c"].into_iter().zip(&all).collect::<Vec<_>>());
    assert_eq!(errors.iter().map(|errors| errors.len()).collect::<Vec<_>>(), [0, 0, 1]);
}
