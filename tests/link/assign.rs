//! Numbering by name, and the warnings where names and numbers disagree.

use crate::sketch::Sketch;
use glspv::assign::{Number, Pins, assign, assign_group};
use glspv::{Code, Diagnostics, Program, ProgramInterface};
use glspv_harness::tools;

/// Each stage is numbered from 0.
fn apart(text: &str) -> Sketch {
    let flags = |stage: &str| format!("[{stage}]\n!flags -G --aml --amb");
    let stages = ["vertex", "tess_control", "tess_evaluation", "geometry", "fragment"];
    let text = stages
        .iter()
        .fold(text.to_owned(), |text, stage| text.replace(&format!("[{stage}]"), &flags(stage)));
    Sketch::new(&text)
}

fn refusal(text: &str) -> Diagnostics {
    let sketch = apart(text);
    assign(&sketch.shaders().unwrap(), &sketch.target, &mut Pins::default()).unwrap_err()
}

/// All instructions but the decorations that hold numbers.
fn without_numbers(words: &[u32]) -> Vec<String> {
    let text = tools::disassemble(bytemuck::cast_slice(words)).unwrap();
    let is_number = |line: &str| {
        [" Location ", " Component ", " Binding "].iter().any(|it| line.contains(it))
            || line.contains("OpDecorate") && line.contains(" Offset ")
    };
    text.lines().filter(|line| !is_number(line)).map(str::to_owned).collect()
}

/// Assigns, holds the result to what is always promised, and gives it with a line for each move.
fn assigned(sketch: &Sketch, pins: &mut Pins) -> (Program, Vec<String>) {
    let shaders = sketch.shaders().unwrap();
    let result = assign(&shaders, &sketch.target, pins).unwrap();
    for (before, after) in shaders.iter().zip(&result.shaders) {
        assert_eq!(without_numbers(before.words()), without_numbers(after.words()));
        tools::validate(bytemuck::cast_slice(after.words()), "opengl4.5").unwrap();
    }
    let again = assign(&result.shaders, &sketch.target, &mut Pins::default()).unwrap();
    assert_eq!(again.moves, []);
    let program = glspv::link(&result.shaders, &sketch.target, sketch.options).unwrap();
    assert!(!program.warnings().has(Code::NameMismatch), "{}", program.warnings());
    let moves = result.moves.iter().map(|it| {
        let number =
            if it.number == Number::Location { String::new() } else { format!("{:?} ", it.number) };
        format!("{} {} {number}{}", it.stage, it.name, it.to)
    });
    let mut moves: Vec<_> = moves.collect();
    moves.sort();
    (program, moves)
}

fn moves(text: &str) -> Vec<String> {
    assigned(&apart(text), &mut Pins::default()).1
}

#[test]
fn one_name_gets_one_location_and_two_names_get_two() {
    let text = "[vertex]
        uniform mat4 view; uniform float zoom[2]; uniform vec4 tint;
        void main() { gl_Position = view * tint * zoom[1]; }
        [fragment]
        uniform vec4 tint; uniform vec2 size[2]; out vec4 c; void main() { c = tint * size[1].x; }";
    assert_eq!(moves(text), ["fragment size 4", "fragment tint 3"]);
}

#[test]
fn a_number_that_no_compiler_would_give_stays() {
    let text = "[vertex]
        uniform float a[9]; out vec4 v; void main() { v = vec4(a[8]); }
        [fragment]
        AT(7) uniform float b; AT(5) in vec4 v; out vec4 c; void main() { c = v * b; }";
    assert_eq!(moves(text), ["vertex a 8", "vertex v 5"]);
}

#[test]
fn each_kind_of_binding_is_numbered_apart() {
    let stage = |tag: &str| {
        format!(
            "BIND(0) uniform U{tag} {{ float u; }} us[2]; BIND(0) buffer S{tag} {{ float s; }};
            AT(0) BIND(0) uniform sampler2D t{tag}; layout(location = 1, binding = 0, r32f) uniform image2D i{tag};
            BIND(0) uniform atomic_uint n{tag};
            void main() {{ s = us[1].u + textureSize(t{tag}, 0).x + imageSize(i{tag}).x + atomicCounter(n{tag}); }}"
        )
    };
    let moved = moves(&format!("[vertex]\n{}\n[fragment]\n{}", stage("V"), stage("F")));
    let bindings: Vec<_> = moved.iter().filter(|it| it.split(' ').count() == 4).collect();
    let expected = ["SF Binding 1", "UF Binding 2", "iF Binding 1", "nF Offset 4", "tF Binding 1"];
    assert_eq!(bindings, expected.map(|it| format!("fragment {it}")).each_ref());
}

#[test]
fn views_of_one_binding_stay_together_and_unused_resources_take_none() {
    let text = "[vertex]
        BIND(0) buffer Own { float o; }; void main() { o = 1; }
        [fragment]
        BIND(0) buffer Floats { float f; }; BIND(0) buffer Words { uint w; }; BIND(0) buffer Idle { int i; };
        void main() { f = w; }";
    assert_eq!(moves(text), ["vertex Own Binding 1"]);
    let mut pins = Pins::from_ron(r#"(storage_blocks: {"Own": 0})"#).unwrap();
    assert_eq!(
        assigned(&apart(text), &mut pins).1,
        ["fragment Floats Binding 1", "fragment Words Binding 1"]
    );
}

#[test]
fn varyings_of_every_form_follow_their_names() {
    let text = "[vertex]
        struct S { vec3 a; mat2 m; };
        out dvec4 wide; out S s; out Block { vec2 x; float y[2]; } b; out float last[2];
        void main() { wide = dvec4(0); s.a = vec3(0); b.x = vec2(0); last[0] = 0; }
        [tess_control]
        layout(vertices = 3) out; struct S { vec3 a; mat2 m; };
        in Block { vec2 x; float y[2]; } other[]; in S s[]; in dvec4 wide[]; in float last[][2];
        out vec3 each[]; patch out vec2 once;
        void main() { each[gl_InvocationID] = s[0].a * float(wide[0].x) * last[0][1]; once = other[0].x; }
        [tess_evaluation]
        layout(triangles) in; patch in vec2 once; in vec3 each[];
        void main() { gl_Position = vec4(each[0], once.x); }";
    let expected = ["Block 5", "s 2", "wide 0"].map(|it| format!("tess_control {it}"));
    let later = ["each 0", "once 1"].map(|it| format!("tess_evaluation {it}"));
    assert_eq!(moves(text), [&expected[..], &later[..]].concat());
}

#[test]
fn a_block_whose_members_have_locations_moves_whole() {
    let text = "[vertex]
        out B { AT(4) vec4 a; AT(6) vec4 b; }; void main() { a = b = vec4(0); }
        [fragment]
        in B { AT(0) vec4 a; AT(2) vec4 b; }; out vec4 c; void main() { c = a + b; }";
    assert_eq!(moves(text), ["fragment B 4", "fragment B 4", "fragment B 6"]);
}

#[test]
fn an_input_without_a_namesake_keeps_the_output_at_its_location() {
    let text = "[vertex]
        AT(0) out vec4 vColor; AT(1) out vec2 uv; void main() { vColor = vec4(0); uv = vec2(0); }
        [fragment]
        AT(0) in vec4 inColor; AT(2) in vec2 uv; out vec4 c; void main() { c = inColor * uv.x; }";
    assert_eq!(moves(text).len(), 1);
    assert!(moves(text)[0].contains(" uv "));
}

#[test]
fn attributes_and_colours_move_only_if_they_collide() {
    let text = "[vertex]
        AT(0) in vec4 p; in vec2 uv; AT(7) in vec4 q; void main() { gl_Position = p * uv.x * q; }
        [fragment]
        AT(0) out vec4 c; layout(location = 0, index = 1) out vec4 blend; void main() { c = blend = vec4(0); }";
    assert_eq!(moves(text), ["vertex uv 1"]);
}

#[test]
fn varyings_are_packed_only_where_the_target_needs_it() {
    let each = |line: &dyn Fn(usize) -> String| (0..8).map(line).collect::<String>();
    let declared =
        |way: &str| each(&|n| format!("{way} vec3 a{n}; {way} float b{n}; flat {way} int c{n};"));
    let (stores, loads) = (
        each(&|n| format!("a{n} = vec3(b{n} = c{n} = 1);")),
        each(&|n| format!("o += a{n} * b{n} * c{n};")),
    );
    let text = format!(
        "[vertex]\n{} void main() {{ gl_Position = vec4(0); {stores} }}\n[fragment]\n{} out vec3 o; void main() {{ {loads} }}",
        declared("out"),
        declared("in")
    );
    assert!(moves(&text).is_empty());
    let tight = apart(&format!("{text}\n!target portable"));
    assert!(assigned(&tight, &mut Pins::default()).1.is_empty());
    let mut tight = tight;
    tight.target.limits[glspv::target::Limit::FragmentInputComponents] = 40;
    assert!(tight.link().unwrap_err().has(Code::Limit));
    let (program, moved) = assigned(&tight, &mut Pins::default());
    assert!(moved.contains(&"fragment b0 Component 3".to_owned()), "{moved:?}");
    assert_eq!(program.slot_map().slots().iter().map(|slot| slot.locations.end).max(), Some(10));
}

#[test]
fn constants_stay_open_and_keep_their_values() {
    let text = "[vertex]
        !spec 0=5
        layout(constant_id = 0) const int N = 2; AT(0) uniform float a[N]; void main() { gl_Position = vec4(a[1]); }
        [fragment]
        AT(0) uniform vec4 b; out vec4 c; void main() { c = b; }";
    assert_eq!(moves(text), ["fragment b 5"]);
}

#[test]
fn unused_uniform_blocks_of_one_name_must_match() {
    let text = |offset| {
        let stage =
            |offset| format!("uniform B {{ layout(offset = {offset}) vec4 x; }}; void main() {{}}");
        format!("[vertex]\n{}\n[fragment]\n{}", stage(16), stage(offset))
    };
    assert!(moves(&text(16)).is_empty());
    assert!(refusal(&text(32)).has(Code::NameType));
}

#[test]
fn one_name_with_two_types_shows_both() {
    for (vertex, fragment) in [
        ("uniform vec3 x;", "uniform vec4 x;"),
        ("out vec4 x;", "in vec3 x;"),
        ("out B { vec4 x, y; };", "in B { vec4 y, x; };"),
        ("struct S { int a, b; }; uniform S x;", "struct S { int b, a; }; uniform S x;"),
        ("uniform B { vec4 x; };", "uniform B { float pad; vec4 x; };"),
    ] {
        let errors = refusal(&format!(
            "[vertex]\n{vertex} void main() {{ READ(x); }}\n[fragment]\n{fragment} void main() {{ READ(x); }}"
        ));
        assert_eq!(
            (errors.len(), errors[0].code, errors[0].subjects.len()),
            (1, Code::NameType, 2)
        );
    }
}

#[test]
fn a_module_without_names_is_told_so() {
    let sketch = Sketch::new(
        "[vertex]\n!flags -G -g0\nAT(0) uniform vec4 x; void main() { gl_Position = x; }",
    );
    let errors =
        assign(&sketch.shaders().unwrap(), &sketch.target, &mut Pins::default()).unwrap_err();
    assert!(errors.has(Code::NoNames) && errors.to_string().contains("-g0"), "{errors}");
}

#[test]
fn pins_hold_and_no_other_name_takes_one() {
    let text = "[vertex]\nuniform Camera { mat4 m; }; uniform Model { vec4 p; }; void main() { gl_Position = m * p; }";
    let mut pins =
        Pins::from_ron(r#"(uniform_blocks: {"Camera": 4, "Absent": 1, "Gone": 0})"#).unwrap();
    assert_eq!(
        assigned(&apart(text), &mut pins).1,
        ["vertex Camera Binding 4", "vertex Model Binding 2"]
    );
    assert_eq!((pins.uniform_blocks["Model"].first, pins.uniform_blocks["Absent"].first), (2, 1));
    assert_eq!(Pins::from_ron(&pins.to_ron()).unwrap(), pins);

    pins.uniform_blocks.insert("Model".into(), 4.into());
    let sketch = apart(text);
    assert!(
        assign(&sketch.shaders().unwrap(), &sketch.target, &mut pins)
            .unwrap_err()
            .has(Code::BindingConflict)
    );
}

#[test]
fn a_group_has_each_name_at_one_number() {
    let programs = [
        "uniform Camera { mat4 m; }; uniform float w[3]; void main() { gl_Position = m[0] * w[2]; }",
        "uniform Sky { vec4 s; }; uniform Camera { mat4 m; }; uniform float w[1]; uniform float z;
        void main() { gl_Position = s * m * w[0] * z; }",
    ]
    .map(|source| apart(&format!("[vertex]\n{source}")).shaders().unwrap());
    let target = glspv::Target::desktop();
    let group = assign_group(&programs, &target, &mut Pins::default()).unwrap();
    let [a, b] =
        [0, 1].map(|at| glspv::link(&group[at].shaders, &target, Default::default()).unwrap());
    let binding = |program: &Program, name| {
        program.uniform_blocks().iter().find(|it| &program[it.name] == name).unwrap().binding
    };
    assert_eq!(binding(&a, "Camera"), binding(&b, "Camera"));
    assert_ne!(binding(&b, "Sky"), binding(&b, "Camera"));
    assert_eq!(b.location(ProgramInterface::Uniform, "z"), Some(3));
}

fn two_stages(vertex: &str, fragment: &str) -> Sketch {
    let main = |declared: &str| {
        let reads = declared
            .split(';')
            .filter_map(|it| it.rsplit(' ').next())
            .filter(|it| it.len() == 1 && *it != "}");
        format!(
            "{declared} void main() {{ {} }}",
            reads
                .map(|name| match declared.contains("atomic") {
                    true => format!("atomicCounter({name});"),
                    false => format!("READ({name});"),
                })
                .collect::<String>()
        )
    };
    apart(&format!("[vertex]\n{}\n[fragment]\n{}", main(vertex), main(fragment)))
}

#[test]
fn a_link_warns_where_names_and_numbers_disagree() {
    for (vertex, fragment, count) in [
        ("uniform float a;", "uniform float b;", 1),
        ("uniform A { vec4 a; };", "uniform B { vec4 b; };", 1),
        ("buffer A { vec4 a; };", "buffer B { vec4 b; };", 1),
        ("AT(0) uniform float a;", "AT(1) uniform float a;", 1),
        ("out vec3 a; out vec3 b;", "in vec3 b; in vec3 a;", 2),
        ("out vec3 a; out vec3 b;", "in vec3 b;", 1),
        ("BIND(0) uniform atomic_uint a;", "BIND(0) uniform atomic_uint b;", 1),
        ("buffer A { vec4 a; };", "buffer B { vec4 a; };", 1),
        ("BIND(0) uniform A { vec4 a; };", "BIND(1) uniform A { vec2 a; };", 0),
        ("out vec3 a;", "in vec3 b;", 0),
        ("uniform A { vec4 a; };", "uniform B { vec4 a; };", 0),
        ("BIND(0) uniform A { vec4 a; };", "BIND(1) uniform A { vec2 b; };", 0),
        (
            "BIND(0) buffer A { vec4 a; };",
            "BIND(0) buffer A { vec4 a; }; BIND(0) buffer B { vec4 b; };",
            0,
        ),
    ] {
        let sketch = two_stages(vertex, fragment);
        let warnings = sketch.link().unwrap().warnings().clone();
        assert_eq!(warnings.len(), count, "{vertex} {fragment}\n{warnings}");
        assert!(warnings.iter().all(|it| it.code == Code::NameMismatch && it.subjects.len() == 2));
        if count > 0 {
            assert!(!assigned(&sketch, &mut Pins::default()).1.is_empty());
        }
    }
}

#[test]
fn an_error_names_assign_only_if_that_mends_it() {
    let errors = two_stages("uniform mat4 a;", "uniform vec4 b; in vec4 c;").link().unwrap_err();
    let advice = |code| errors.iter().find(|error| error.code == code).unwrap().advice;
    assert!(
        advice(Code::UniformClash)
            .is_some_and(|it| it.contains("glspv assign") && it.contains("--aml"))
    );
    assert_eq!(advice(Code::InterfaceMissing), None);
}

#[test]
fn a_link_warns_of_members_in_another_order() {
    for kind in [["out", "in"], ["uniform"; 2]] {
        let [vertex, fragment] = [(kind[0], "a; vec4 b"), (kind[1], "b; vec4 a")]
            .map(|(kind, members)| format!("{kind} B {{ vec4 {members}; }};"));
        assert!(two_stages(&vertex, &fragment).link().unwrap().warnings().has(Code::NameMismatch));
    }
}

#[test]
fn a_binding_that_both_sources_give_stays_shared() {
    let stage = |tag: &str, location: u32| {
        format!(
            "BIND(5) uniform Camera{tag} {{ mat4 m; }}; AT({location}) BIND(7) uniform sampler2D map{tag};
            void main() {{ READ(m); textureSize(map{tag}, 0); }}"
        )
    };
    assert!(
        moves(&format!("[vertex]\n{}\n[fragment]\n{}", stage("V", 0), stage("F", 1))).is_empty()
    );
}

#[test]
fn a_binding_that_follows_those_of_other_kinds_is_not_taken_for_explicit() {
    let stage = |map: &str| {
        format!(
            "uniform float gain; uniform sampler2D {map}; void main() {{ READ(gain); textureSize({map}, 0); }}"
        )
    };
    let text = format!("[vertex]\n{}\n[fragment]\n{}", stage("height"), stage("albedo"));
    assert_eq!(moves(&text), ["fragment albedo 2", "fragment albedo Binding 0"]);
}

#[test]
fn a_pin_keeps_all_the_numbers_of_an_absent_array() {
    let mut pins = Pins::default();
    let mut run = |declared: &str, read: &str| {
        let sketch =
            apart(&format!("[vertex]\n{declared} void main() {{ gl_Position = {read}; }}"));
        let moved = assigned(&sketch, &mut pins).1;
        pins = Pins::from_ron(&pins.to_ron()).unwrap();
        moved
    };
    assert!(run("uniform vec4 list[4];", "list[3]").is_empty());
    assert_eq!(run("uniform vec4 p;", "p"), ["vertex p 4"]);
    assert_eq!(run("uniform vec4 p; uniform vec4 list[4];", "list[3] + p").len(), 2);
}

#[test]
fn two_views_cannot_have_two_pins() {
    let sketch = apart(
        "[vertex]\nBIND(0) buffer A { int a; }; BIND(0) buffer B { int b; }; void main() { a = b; }",
    );
    let mut pins = Pins::from_ron(r#"(storage_blocks: {"A": 2, "B": 5})"#).unwrap();
    let log =
        assign(&sketch.shaders().unwrap(), &sketch.target, &mut pins).unwrap_err().to_string();
    assert!(log.contains("`A`") && log.contains("`B`"), "{log}");
}

#[test]
fn which_of_two_colliding_colours_moves_is_a_guess_until_one_is_pinned() {
    let sketch = apart(
        "[fragment]\nout vec4 a; AT(0) out vec4 b; void main() { a = vec4(1); b = vec4(2); }",
    );
    let run = |pins: &str| {
        assign(&sketch.shaders().unwrap(), &sketch.target, &mut Pins::from_ron(pins).unwrap())
    };
    assert!(run("()").unwrap().warnings.has(Code::GuessedNumber));
    let pinned = run(r#"(fragment_outputs: {"b": 0, "a": 1})"#).unwrap();
    assert!(pinned.warnings.is_empty() && pinned.moves.iter().map(|it| &it.name).eq(["a"]));
    assert!(run(r#"(fragment_outputs: {"b": 0, "a": 0})"#).unwrap_err().has(Code::BindingConflict));
}
