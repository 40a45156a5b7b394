//! What the text form can say, and how it refuses the rest.

use crate::samples::{self, assert_round_trip, parse};
use glspv::ir::*;
use glspv::{Code, Printable};
use pretty_assertions::assert_eq;

/// A compute stage with these declarations, whose `main` has this body.
fn stage(declarations: &str, body: &str) -> String {
    format!("compute main\n{declarations}\nfunction main() -> void {{\nb0:\n{body}\nreturn\n}}\n")
}

#[track_caller]
fn assert_refused(text: &str, expected: &str) {
    assert_eq!(text.parse::<Executable>().unwrap_err()[0].message, expected);
}

/// `text/` holds the forms that no golden has, written as the printer writes them.
#[test]
fn printed_text_parses_and_prints_the_same() {
    for (path, text) in ["tests/code", "tests/passes/text"].into_iter().flat_map(samples::read) {
        assert_eq!(text, parse(&text).to_string(), "{}", path.display());
    }
}

#[test]
fn labels_comments_and_the_order_of_blocks_are_free() {
    let text = "
        ; Anything after a semicolon is a comment.
        fragment main origin_lower_left

        out @color: [uint; 2] location(0x1) ; But not within brackets.
        function main() -> void {
        start:
            branch b70
        end:
            %sum: uint = i_add %9, 0xFFu\r
            discard
        b70:
            %9: uint = copy uint(7)
            branch end
        }";
    let printed = "fragment main origin_lower_left\nout @color.0: [uint; 2] location(1)\n\n\
        function main.0() -> void {\nb0:\n  branch b1\nb1:\n  %0: uint = copy 7u\n  branch b2\n\
        b2:\n  %1: uint = i_add %0, 255u\n  discard\n}\n";
    assert_eq!(parse(text).to_string(), printed);
}

#[test]
fn any_name_comes_back_whole_and_stays_on_its_line() {
    let long = "é\"".repeat(200);
    let names = [
        "",
        "a.1",
        "7",
        "a#1",
        "f(vf3;",
        "two words",
        "\n}\nb0:",
        "\u{1b}[2J\u{202e}\0",
        "\\",
        "\\n",
        &long,
    ];
    let text = stage("struct S#0 {\nm: uint\n}\nprivate @v: S#0", "");
    for name in names {
        let mut executable = parse(&text);
        let declarations = &mut executable.declarations;
        let handle = declarations.names.add(name);
        let ty = declarations.types.add_struct(handle, false, &[Member::new(handle, Type::U32)]);
        declarations.variables.values_mut()[0] = VariableData::new(handle, Mode::Private, ty);
        (executable.name, executable.functions.values_mut()[0].name) = (handle, handle);

        let printed = executable.to_string();
        assert_eq!(printed.lines().count(), 10 + usize::from(name == long), "{printed}");
        assert!(!printed.replace('\n', "").contains(Printable::escapes), "{printed:?}");
        let parsed = parse(&printed);
        let Declarations { names, types, variables, .. } = &parsed.declarations;
        let variable = variables.values()[0];
        let (structure, member) =
            (types.as_struct(variable.ty).unwrap(), types.members_of(variable.ty)[0]);
        let found = [
            parsed.name,
            parsed.functions.values()[0].name,
            variable.name,
            structure.name,
            member.name,
        ];
        assert_eq!(found.map(|handle| &names[handle]), [name; 5]);
    }
}

#[test]
fn each_number_keeps_its_bits() {
    let mut rng = fastrand::Rng::with_seed(0);
    for scalar in Scalar::ALL {
        let sign = 1 << (scalar.bits() - 1);
        let infinity = scalar.float_bits(f64::INFINITY);
        let edges = [0, 1, sign, sign - 1, u64::MAX, infinity, infinity | sign, infinity | 1];
        for bits in edges.into_iter().chain([(); 100].map(|()| rng.u64(..))) {
            let (ty, bits) = (Type::vector(scalar, 1), scalar.truncate(bits));
            let mut executable = parse(&stage("private @v: uint", ""));
            let initializer =
                Some(executable.declarations.constants.add(ty, Literal::Scalar(bits)));
            let variable = &mut executable.declarations.variables.values_mut()[0];
            (variable.ty, variable.initializer) = (ty, initializer);

            let Declarations { constants, variables, .. } =
                parse(&executable.to_string()).declarations;
            let constant = variables.values()[0].initializer.unwrap();
            assert_eq!((constants.ty(constant), constants.bits(constant)), (ty, Some(bits)));
        }
    }
}

#[test]
fn what_is_shared_is_printed_once() {
    const COUNT: usize = 1000;
    let array = format!("constant $all = [uint; {COUNT}]({})", ["1u"; COUNT].join(", "));
    let mut declarations = format!("string $name = \"{}\"\n{array}\n", "n".repeat(10 * COUNT));
    for index in 0..COUNT {
        declarations += &format!("constant ${index} = $all from select true, $all, $all\n");
        declarations += &format!("private @.{index} named $name: [uint; {COUNT}] = ${index}\n");
    }
    let text = stage(&declarations, "");
    let executable = parse(&text);
    assert!(executable.to_string().len() < 2 * text.len());
    assert_round_trip(&executable);
}

#[test]
fn an_error_has_its_line_and_column() {
    let in_body = |body, expected| assert_refused(&stage("", body), expected);
    assert_refused("", "line 1, column 1: expected a stage, but found the end of the text");
    assert_refused("compute main\n", "line 2, column 1: there is no function");
    in_body("%é: uint = add 1u", "line 5, column 12: expected an operation, but found `add`");
    in_body("%0: uint = copy %1", "line 5, column 17: `%1` is not defined in this function");
    in_body("%0: int = copy 2147483648", "line 5, column 16: `2147483648` is out of range");
    in_body("  %0: int = copy 1u", "line 5, column 3: `copy` cannot give `int` from (uint)");
    in_body("%0: int = copy 1\n%0: int = copy 1", "line 6, column 1: `%0` is defined twice");
    in_body("call main", "line 5, column 6: `main` is not defined above");
    in_body(
        "b1:",
        "line 5, column 1: expected a branch or another way to end the block, but found `b1`",
    );
    in_body(
        "%0: vec2 = copy vec2(1.0)",
        "line 5, column 17: a constant's value does not fit its type",
    );
    in_body(
        "%0: float = copy nan(0x1)",
        "line 5, column 18: expected a value of type `float`, but found `nan`",
    );
    in_body(
        "return\nb1:\n%0: int = copy 1",
        "line 8, column 1: a block that nothing leads to has instructions",
    );

    let declared = |declarations, expected| assert_refused(&stage(declarations, ""), expected);
    declared("struct S#0 {\nm: S#0\n}", "line 3, column 4: `S#0` is not defined above");
    declared(
        "private @v: uint = 1",
        "line 2, column 1: an initializer does not have its variable's type",
    );
    declared(
        "constant $0 = 2u from id(0)\nprivate @v: [uint; 3 from $0]",
        "line 3, column 27: a size is not the value of the constant that gives it",
    );
    declared(
        "constant $0 = 2u from i_add 1u, 1.0",
        "line 2, column 10: a specialization constant's recipe does not fit its type",
    );
    declared(
        "block A#0 {\nm: uint\n}\nstruct B#1 {\nm: int\n}\nbare A#0 = B#1",
        "line 8, column 12: `B#1` is not the same struct with its layout taken away",
    );
}

#[test]
fn deep_nesting_is_refused_before_it_exhausts_the_stack() {
    let structs = (1..100).map(|depth| format!("struct #{depth} {{\nm: #{}\n}}\n", depth - 1));
    for declarations in [
        format!("private @v: {}", "[".repeat(1 << 20)),
        format!("private @v: {}", "&private ".repeat(1 << 17)),
        format!("constant $0 = {}", "vec2(".repeat(1 << 17)),
        format!("struct #0 {{\n}}\n{}", String::from_iter(structs)),
    ] {
        assert!(stage(&declarations, "").parse::<Executable>().unwrap_err().has(Code::TooLarge));
    }
}

#[test]
fn the_example_in_the_manual_parses() {
    let manual = std::fs::read_to_string(crate::support::repository("docs/ir-text.md")).unwrap();
    let example = manual.split("```").find_map(|block| block.strip_prefix("text\n")).unwrap();
    assert_round_trip(&parse(example));
}
