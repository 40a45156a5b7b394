//! A C program prints lowered code from its tables, and agrees with the Rust printer.

use crate::support::{files_under, glsl, repository, shader};
use crate::tools::{On, PREFIX, build, command, run, valgrind};
use glspv::ir::*;
use glspv::passes::{self, Pass};
use glspv::slots::{StageFacts, StageTables};
use glspv::{LinkOptions, ProgramCode, Stage, Target};
use glspv_capi::*;
use pretty_assertions::assert_eq;

const SOURCES: [&str; 11] = [
    "../examples/shaders/primes.comp",
    "../examples/shaders/lit.vert",
    "../tests/code/lowering/offsets.comp",
    "../tests/code/lowering/discard_in_continue.frag",
    "../tests/code/translation/atomics.comp",
    "../tests/code/translation/control_flow.frag",
    "../tests/code/translation/derivatives.frag",
    "../tests/code/translation/images.comp",
    "../tests/code/translation/shared.comp",
    "../tests/code/translation/textures.frag",
    "tests/shaders/small.tesc",
];

fn snake_case(value: impl std::fmt::Debug) -> String {
    let name = format!("{value:?}");
    let words = name.chars().flat_map(|it| [it.is_uppercase().then_some('_'), Some(it)]).flatten();
    words.skip(1).collect::<String>().to_lowercase()
}

fn words<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!(" {}", name.to_lowercase())).collect()
}

/// What SPIR-V's grammar or Rust's formatting makes of `{kind:number}`.
fn look_up(kind: &str, bits: u64) -> Option<String> {
    let number = bits as u32;
    Some(match kind {
        "float" => format!("{:?}", f32::from_bits(number)),
        "double" => format!("{:?}", f64::from_bits(bits)),
        "built_in" => format!("{:?}", BuiltIn::from_u32(number)?),
        "format" => snake_case(ImageFormat::from_u32(number)?),
        "mode" => snake_case(ExecutionMode::from_u32(number)?),
        "group" => snake_case(GroupOperation::from_u32(number)?),
        "qualifiers" => words(Qualifiers::from_bits(number)?.iter_names().map(|it| it.0)),
        "facts" => words(StageFacts::from_bits(number)?.iter_names().map(|it| it.0)),
        "math" => Op::Math(Math::from_spirv(GlslStd450Op::from_u32(number)?)?).mnemonic(),
        _ => {
            let opcode = Opcode::from_u32(number)?;
            let op = (Alu::from_spirv(opcode).map(Op::Alu))
                .or(Atomic::from_spirv(opcode).map(Op::Atomic))
                .or(Intrinsic::from_spirv(opcode).map(|it| Op::Intrinsic(it, None)))
                .or(Texture::from_spirv(opcode).map(Op::Texture))?;
            let is_projective = matches!(op, Op::Texture(texture) if texture.is_projective);
            op.mnemonic() + if is_projective { "(projective)" } else { "" }
        }
    })
}

fn with_names(printed: &str) -> String {
    let mut pieces = printed.split('{');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| {
        match piece.split_once('}').filter(|_| !piece.starts_with('\n')) {
            Some((field, rest)) => {
                let (kind, number) = field.split_once(':').unwrap();
                text + &look_up(kind, number.parse().unwrap()).unwrap() + rest
            }
            None => text + "{" + piece,
        }
    })
}

/// The printer's text without what the tables leave out: the numbers of structs, aggregates and
/// locals, what only the link reads, and the lines that only the parser needs.
fn as_in_tables(text: &str) -> String {
    const LINES: [&str; 8] = [
        "capabilities",
        "extension",
        "bare ",
        "constant ",
        "function ",
        "  local ",
        "}",
        "string ",
    ];
    const WORDS: [&str; 10] = [
        "block_index(",
        "block_size(",
        "base(",
        "reaches(",
        "xfb_buffer(",
        "xfb_stride(",
        "from $",
        "unused",
        "listed",
        "unlisted",
    ];
    let (entry, rest) = text.split_once('\n').unwrap();
    let mut kept = format!("{}\n", entry.split_once(" main").unwrap().1);
    for line in
        rest.lines().filter(|line| !line.is_empty() && !LINES.iter().any(|it| line.starts_with(it)))
    {
        let mut line = line.to_owned();
        for word in WORDS {
            if let Some(start) = line.find(&format!(" {word}")) {
                let length =
                    if word.ends_with('(') { line[start..].find(')').unwrap() } else { word.len() };
                line.replace_range(start..=start + length, "");
            }
        }
        let (marks, mut is_number) = (if line.contains("= local ") { "#$." } else { "#$" }, false);
        line.retain(|it| {
            let is_dropped = is_number && it.is_ascii_digit();
            is_number = is_dropped || marks.contains(it);
            !is_dropped
        });
        kept += &(line + "\n");
    }
    kept
}

#[test]
fn a_c_program_prints_the_tables_as_rust_prints_the_code() {
    let extensions = ["vert", "tesc", "tese", "geom", "frag", "comp"];
    let own =
        extensions.iter().flat_map(|end| files_under(&repository("../tests/code/slots"), end));
    let (mut arguments, mut shaders, target) = (Vec::new(), Vec::new(), Target::desktop());
    for (at, path) in SOURCES.map(repository).into_iter().chain(own).enumerate() {
        let stage = Stage::ALL
            [extensions.iter().position(|end| path.extension().unwrap() == *end).unwrap()];
        let module = glsl(stage, &std::fs::read_to_string(&path).unwrap());
        std::fs::write(PREFIX.join(format!("lowered{at}.spv")), &module).unwrap();
        arguments.push(format!("{}:lowered{at}", stage.gl_enum()));
        shaders.push(shader(&module, &target).unwrap());
    }
    let some =
        [passes::SAMPLERS_TO_INDICES, passes::SHARED_TO_OFFSETS, passes::MATRICES_TO_VECTORS];
    let choices: [(u32, &[Pass]); 6] = [
        (GLSPV_LOWER_SLOTS | GLSPV_EXPAND_ALL, &[passes::TO_SLOTS, passes::EXPAND].concat()),
        (GLSPV_LOWER_SLOTS, passes::TO_SLOTS),
        (GLSPV_LOWER_SAMPLERS | GLSPV_LOWER_SHARED | GLSPV_EXPAND_MATRICES, &some),
        (0, &[]),
        (GLSPV_LOWER_TO_CORE, &[]),
        (GLSPV_LOWER_OPTIMIZED | GLSPV_LOWER_SLOTS, &[passes::TO_SLOTS, passes::CLEAN_UP].concat()),
    ];
    let program = build("lowered");
    for (steps, chosen) in choices {
        let mut command = if steps == GLSPV_LOWER_SLOTS {
            valgrind(On::Mesa, &program)
        } else {
            command(On::Mesa, &program)
        };
        let printed = run(command.arg(steps.to_string()).args(&arguments));
        let printed: Vec<_> = printed.split_terminator('\u{c}').collect();
        assert_eq!(printed.len(), 2 * shaders.len());
        for (shader, printed) in shaders.iter().zip(printed.chunks(2)) {
            let mut code =
                ProgramCode::link([shader], &target, LinkOptions::new().with_separable(true))
                    .unwrap();
            if steps & GLSPV_LOWER_OPTIMIZED != 0 {
                code.optimize().unwrap();
            } else if steps == GLSPV_LOWER_TO_CORE {
                code.run(&[passes::SIMPLIFY, passes::TO_CORE_FEATURES].concat()).unwrap();
            }
            code.run(&[passes::LOWER, chosen].concat()).unwrap();
            let stage = &code.stages()[0];
            let text = format!("{stage}{}", StageTables::of(stage, code.program()).unwrap());
            assert_eq!(with_names(printed[0]), as_in_tables(&text), "steps {steps:#x}");
            assert_eq!(printed[1], text);
        }
    }
}

/// The tables pass these on as they are, so the header must give each its number in Rust.
#[test]
fn the_header_has_the_numbers_of_each_flag_and_kind() {
    let header = std::fs::read_to_string(repository("include/glspv.h")).unwrap();
    let number_of = |name: &str| {
        let (_, rest) = header.split_once(&format!("#define GLSPV_{} ", name.to_uppercase()))?;
        let value = rest.lines().next()?.trim_matches(['(', ')']);
        match value.strip_prefix("1 << ") {
            Some(bit) => Some(1 << bit.parse::<u32>().ok()?),
            None => value.parse::<u32>().ok(),
        }
    };
    let numbers = (Qualifiers::all()
        .iter_names()
        .map(|(name, it)| (format!("qualifier_{name}"), it.bits())))
    .chain(StageFacts::all().iter_names().map(|(name, it)| (format!("fact_{name}"), it.bits())))
    .chain(
        Sources::all().iter_names().map(|(name, it)| (format!("source_{name}"), it.bits().into())),
    )
    .chain(Scalar::ALL.map(|it| (format!("scalar_{it:?}"), it as u32)))
    .chain(Mode::ALL.map(|it| (format!("mode_{}", snake_case(it)), it as u32)));
    for (name, number) in numbers {
        assert_eq!(number_of(&name), Some(number), "{name}");
    }
}
