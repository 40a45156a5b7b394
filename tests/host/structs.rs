//! Generated structs, held against real compilers. Their own assertions check each offset and size.

use crate::reflection::module;
use crate::{compilers, reflect, support};
use glspv::Code;
use glspv::host::{Half, Language, Reflection, StructOptions, Writer};

fn structs(reflection: &Reflection, language: Language) -> String {
    reflection.structs(&StructOptions::new(language)).unwrap()
}

/// Runs `body` as C and as C++ after the header, which is included twice, and gives what it prints.
fn in_c(reflection: &Reflection, body: &str) -> Vec<u8> {
    let header = structs(reflection, Language::C);
    let source =
        format!("{header}{header}#include <stdio.h>\nint main(void) {{ {body} return 0; }}\n");
    let printed = compilers::c("c99", &source);
    ["gnu11", "c++11"]
        .iter()
        .for_each(|standard| assert_eq!(compilers::c(standard, &source), printed));
    printed
}

fn in_rust(reflection: &Reflection, body: &str) -> Vec<u8> {
    let items = structs(reflection, Language::Rust);
    compilers::rust(&format!("mod g {{ {items} }}\nfn main() {{ {body} }}"))
}

/// Makes `assignments` to a struct `b` of `block` in each language, which must give these bytes.
fn assert_bytes(reflection: &Reflection, block: &str, assignments: &str, expected: &[u8]) {
    let c = format!("static {block} b; {assignments} fwrite(&b, sizeof b, 1, stdout);");
    assert_eq!(in_c(reflection, &c), expected);
    let rust = format!(
        "let mut b = g::{block}::ZERO; {assignments}
        let bytes: [u8; size_of::<g::{block}>()] = unsafe {{ std::mem::transmute(b) }};
        std::io::Write::write_all(&mut std::io::stdout(), &bytes).unwrap();"
    );
    assert_eq!(in_rust(reflection, &rust), expected);
}

#[test]
fn numbers_of_every_width_and_the_scalar_layout() {
    let reflection = reflect(
        "#extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_EXT_scalar_block_layout : require
        struct Odd { double wide; float narrow; };
        layout(scalar, binding = 0) buffer Data {
            int8_t a; u8vec3 b; int16_t c; float16_t d; uint64_t e; i64vec2 f; vec3 g[2]; Odd odd; uint16_t h;
        };
        layout(scalar, binding = 1) buffer Open { double head; float gap; float rest[]; };
        layout(binding = 2) buffer Bare { vec3 only[]; };
        void main() { a = int8_t(rest[0] + only[0].x); }",
    );
    let block = reflection.block("Data").unwrap();
    let mut bytes = vec![0; block.size_with(0)];
    let mut writer = Writer::new(block, &mut bytes);
    writer.set("a", &-1i8).unwrap().set("b", &[0u8, 0, 2]).unwrap().set("c", &-3i16).unwrap();
    writer
        .set("d", &Half::from(1.0))
        .unwrap()
        .set("e", &5u64)
        .unwrap()
        .set("f", &[0, -6i64])
        .unwrap();
    writer
        .set("g[1][0]", &7f32)
        .unwrap()
        .set("odd.narrow", &8f32)
        .unwrap()
        .set("h", &9u16)
        .unwrap();
    let assignments = "b.a = -1; b.b[2] = 2; b.c = -3; b.d = 0x3c00; b.e = 5; b.f[1] = -6;
        b.g[1][0] = 7.0; b.odd.narrow = 8.0; b.h = 9;";
    assert_bytes(&reflection, "Data", assignments, &bytes);
    assert_eq!(bytes[..8], [255, 0, 0, 2, 253, 255, 0, 0x3c]);
    let sizes = r#"printf("%d %d", (int)OPEN_SIZE(2), (int)BARE_SIZE(2));"#;
    assert_eq!(in_c(&reflection, sizes), b"20 32");
}

#[test]
fn a_generated_size_is_never_below_gl_s_minimum() {
    let reflection =
        reflect("layout(binding = 0) buffer E { vec4 q; float w[]; }; void main() { w[0] = 1; }");
    let c = r#"for (int n = 0; n < 6; n++) printf("%d ", (int)E_SIZE(n));"#;
    assert_eq!(in_c(&reflection, c), b"32 32 32 32 32 36 ");
    let rust = r#"for n in 0..6 { print!("{} ", g::E::size_with(n)) }"#;
    assert_eq!(in_rust(&reflection, rust), b"32 32 32 32 32 36 ");
}

#[test]
fn the_header_can_stand_among_the_standard_ones() {
    let members = "I EOF M_PI INFINITY NAN FLT_MAX RAND_MAX near far noreturn EDOM CHAR_BIT SIGINT";
    let members: String = members.split(' ').map(|name| format!("float {name};")).collect();
    let reflection = reflect(&format!(
        "struct time {{ float t; }}; struct FILE {{ float y1; }};
        layout(binding = 0) buffer random {{ time a; FILE signal; {members} }};
        void main() {{ I = 1; }}"
    ));
    let headers = "complex errno float limits math signal stdio stdlib stdnoreturn time";
    let includes: String = headers.split(' ').map(|it| format!("#include <{it}.h>\n")).collect();
    let header = structs(&reflection, Language::C);
    let main = "int main(void) { random_ b; b.EOF_ = b.near_ = b.signal.y1 = 0; return b.EOF_; }";
    compilers::c("gnu11", &format!("{includes}#define near\n{header}{main}\n"));
    compilers::c("gnu11", &format!("{header}{includes}{main}\n"));
}

#[test]
fn one_struct_in_two_layouts_is_two_types_and_in_one_is_one() {
    let reflection = reflect(
        "struct Pair { float weights[2]; };
        layout(std140, binding = 0) uniform A { Pair one; Pair many[2]; };
        layout(std430, set = 1, binding = 3) buffer B { Pair tight; };
        void main() { tight.weights[0] = one.weights[1]; }",
    );
    let body = "let (mut a, mut b) = (g::A::ZERO, g::B::ZERO);
        a.many[1] = g::Pair_A { ..a.one }; b.tight = g::Pair_B { weights: [a.many[1].weights[1].value; 2] };
        print!(\"{} {} {} {}\", size_of_val(&a.one), size_of_val(&b.tight), g::B_SET, g::B_BINDING);";
    assert_eq!(in_rust(&reflection, body), b"32 8 1 3");
}

/// HLSL's packing, with members out of order.
#[test]
fn a_member_can_lie_in_the_padding_of_an_array_or_a_matrix() {
    let layout = |last: u32| {
        let decorations = format!(
            "OpDecorate %a ArrayStride 16
            OpMemberDecorate %B 0 Offset {last}\nOpMemberDecorate %B 1 Offset 0
            OpMemberDecorate %B 2 Offset 48\nOpMemberDecorate %B 2 MatrixStride 16
            OpMemberDecorate %B 3 Offset 72"
        );
        let types = "%a = OpTypeArray %f %three\n%v = OpTypeVector %f 2\n%m = OpTypeMatrix %v 2
            %B = OpTypeStruct %f %a %m %f";
        Reflection::of_modules([module(&decorations, types)]).unwrap()
    };
    let mut words = [0f32; 20];
    [9, 4, 8, 13, 17, 18].into_iter().zip(1u8..).for_each(|(at, number)| words[at] = number.into());
    let assignments = "b.member0 = 1.0; b.member1[1].value = 2.0; b.member1_last = 3.0;
        b.member2[0][1] = 4.0; b.member2_last[1] = 5.0; b.member3 = 6.0;";
    assert_bytes(&layout(36), "StorageBlock0", assignments, bytemuck::cast_slice(&words));
    let overlapping = layout(32).structs(&StructOptions::new(Language::C));
    assert!(overlapping.unwrap_err().has(Code::LayoutOverlap));
}

#[test]
fn any_names_give_valid_and_distinct_identifiers() {
    let long = "x".repeat(1000);
    let names = [
        "a.b",
        "a_b",
        "a_b",
        "",
        "member3",
        "class",
        "class_",
        "type",
        "self",
        "Self",
        "_",
        "__LINE__",
        "_Bool",
        "9lives",
        "uint8_t",
        "u8",
        "f32",
        "NULL",
        "linux",
        "SIZE_MAX",
        "offsetof",
        "_pad4",
        "größe",
        "*/ x; /*",
        "\n#error\n",
        "\\",
        "\u{202e}",
        "value",
        "main",
        "core",
        "Default",
        "ZERO",
        "B_BINDING",
        "GLSPV_ASSERT",
        "B",
        &long,
        &long,
    ];
    let members: String = (0..names.len()).map(|at| format!("S m{at}[2];")).collect();
    let mut reflection = reflect(&format!(
        "struct S {{ float first; vec2 second; }}; layout(binding = 0) buffer B {{ {members} }};
        layout(binding = 1) uniform sampler2D t; void main() {{ m0[0].first = 1; }}"
    ));
    for (at, name) in names.iter().enumerate() {
        let member = &mut reflection.blocks[0].members[at];
        let inner = &mut member.members[0].name;
        for text in [&mut member.name, &mut member.struct_name, inner] {
            *text = name.to_string();
        }
        let (mut block, mut texture) =
            (reflection.blocks[0].clone(), reflection.variables[0].clone());
        block.members.truncate(1);
        (block.name, block.binding) = (name.to_string(), Some(at as u32 + 2));
        (texture.name, texture.binding) = (name.to_string(), Some(at as u32 + 2));
        reflection.blocks.push(block);
        reflection.variables.push(texture);
    }
    // A valid name is never displaced by one that is made up.
    let offsets = r#"printf("%d %d", (int)offsetof(B, a_b), (int)offsetof(B, class_));"#;
    assert_eq!(in_c(&reflection, offsets), b"32 192");
    let offsets = r#"print!("{} {}", std::mem::offset_of!(g::B, member3), std::mem::offset_of!(g::B, type_));"#;
    assert_eq!(in_rust(&reflection, offsets), b"128 224");
}

#[test]
fn the_desktop_example_has_today_s_structs() {
    let modules = ["vert", "frag"]
        .map(|stage| support::repository(&format!("examples/desktop/scene.{stage}.spv")));
    let reflection =
        Reflection::of_modules(modules.map(|path| std::fs::read(path).unwrap())).unwrap();
    let source =
        reflection.structs(&StructOptions::new(Language::Rust).with_bytemuck(true)).unwrap();
    support::assert_golden(&support::repository("examples/desktop/structs.rs"), &source);
}
