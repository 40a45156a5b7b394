//! The words of the text form. The parser's tables are made from these functions.

use crate::ir::*;
use std::fmt;

/// The most characters of a name that are written at each use.
pub(super) const LABEL_LENGTH: usize = 64;

/// `FOrdLessThan` as `f_ord_less_than`, and `NON_UNIFORM` as `non_uniform`.
pub(in crate::ir) fn snake_case(name: impl fmt::Debug) -> String {
    let name = format!("{name:?}");
    let (letters, mut text) = (name.as_bytes(), String::new());
    for (at, letter) in letters.iter().enumerate() {
        let ends_word = at > 0 && letters[at - 1].is_ascii_lowercase();
        let starts_word = at > 0 && letters.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (ends_word || starts_word) {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase().into());
    }
    text
}

/// The name of an operation, without its fields.
pub(in crate::ir) fn mnemonic(op: Op) -> String {
    match op {
        Op::Alu(alu) => snake_case(alu).replace("d_pd", "dd"),
        Op::Math(math) => snake_case(math),
        Op::Atomic(atomic) => snake_case(atomic),
        Op::ImageAtomic(atomic) => format!("image_{}", snake_case(atomic)),
        Op::BlockAtomic(_, atomic) => format!("block_{}", snake_case(atomic)),
        Op::CounterAtomic(_, atomic) => format!("counter_{}", snake_case(atomic)),
        Op::SharedAtomic(_, atomic) => format!("shared_{}", snake_case(atomic)),
        Op::InputInterpolate(at, ..) => format!("input_at_{}", snake_case(at)),
        Op::Intrinsic(intrinsic, _) => snake_case(intrinsic),
        Op::Interpolate(at) => format!("interpolate_at_{}", snake_case(at)),
        Op::Texture(texture) => format!("texture_{}", snake_case(texture.kind)),
        Op::ComparePointers(equal) => {
            format!("pointers_{}", if equal { "equal" } else { "differ" })
        }
        _ => {
            let mut text = snake_case(op);
            text.truncate(text.find(['(', ' ']).unwrap_or(text.len()));
            text
        }
    }
}

/// One operation for each mnemonic. The fields that are written after the mnemonic are blank.
pub(in crate::ir) fn operations() -> impl Iterator<Item = Op> {
    let variable = Variable::from_index(0);
    let singles = [
        Op::Variable(variable),
        Op::Local(Local::from_index(0)),
        Op::Cast,
        Op::PointerElement { stride: 0 },
        Op::Member(0),
        Op::Element,
        Op::Load,
        Op::LoadPushConstant(Span::default()),
        Op::Store,
        Op::ArrayLength,
        Op::ComparePointers(true),
        Op::ComparePointers(false),
        Op::PointerDifference { stride: 0 },
        Op::Parameter(0),
        Op::Phi(Span::default()),
        Op::Call(Function::from_index(0)),
        Op::Discard,
        Op::Copy,
        Op::Construct,
        Op::Extract(0),
        Op::Insert(0),
        Op::Shuffle([0; 4]),
        Op::CombineSampler,
        Op::TextureOf,
        Op::TextureSize,
        Op::TextureLevels,
        Op::TextureSamples,
        Op::ImageSize,
        Op::ImageSamples,
        Op::ImageLoad { is_sparse: false },
        Op::ImageStore,
        Op::BlockLoad(variable),
        Op::BlockStore(variable),
        Op::BlockSize(variable),
        Op::UniformLoad(variable),
        Op::SamplerAt(variable),
        Op::ImageAt(variable),
        Op::SharedLoad(variable),
        Op::SharedStore(variable),
        Op::PrivateLoad(variable),
        Op::PrivateStore(variable),
        Op::InputLoad(variable, None),
        Op::OutputLoad(variable, None),
        Op::OutputStore(variable, None),
    ];
    let places = [
        Interpolation::Centroid,
        Interpolation::Sample,
        Interpolation::Offset,
        Interpolation::Vertex,
    ];
    let interpolations = (places.into_iter())
        .flat_map(move |at| [Op::Interpolate(at), Op::InputInterpolate(at, variable, None)]);
    let kinds =
        [TextureKind::Sample, TextureKind::Fetch, TextureKind::Gather, TextureKind::QueryLod];
    let lookups = kinds.map(|kind| {
        Op::Texture(Texture {
            kind,
            sources: Sources::empty(),
            is_projective: false,
            is_sparse: false,
        })
    });
    let atomics = Atomic::ALL.iter().flat_map(move |&atomic| {
        [
            Op::Atomic(atomic),
            Op::ImageAtomic(atomic),
            Op::BlockAtomic(variable, atomic),
            Op::CounterAtomic(variable, atomic),
            Op::SharedAtomic(variable, atomic),
        ]
    });
    (singles.into_iter().chain(interpolations).chain(lookups).chain(atomics))
        .chain(Alu::ALL.iter().map(|&alu| Op::Alu(alu)))
        .chain(Math::ALL.iter().map(|&math| Op::Math(math)))
        .chain(Intrinsic::ALL.iter().map(|&intrinsic| Op::Intrinsic(intrinsic, None)))
}

/// GLSL's name for an image type, with a suffix where GLSL has one name for several types.
pub(in crate::ir) fn image_name(image: Image, has_sampler: bool) -> String {
    let noun = match (has_sampler, image.storage) {
        (true, _) => "sampler",
        (false, true) => "image",
        (false, false) => "texture",
    };
    match (image.storage, image.shadow, image.dim) {
        (true, true, _) => format!("{}Shadow", image.glsl(noun)),
        (false, _, Dim::DimSubpassData) => format!("{}_{noun}", image.glsl(noun)),
        _ => image.glsl(noun),
    }
}

/// Whether `character` can be part of a name that is written without quotes.
pub(in crate::ir) fn is_label_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

/// Whether the entry point lists a variable of `mode`, where the text does not say.
pub(in crate::ir) fn is_listed_by_default(mode: Mode) -> bool {
    mode.is_input() || mode == Mode::Output
}

/// The part of a name that is written at each use: short, and a single word whatever the name holds.
pub(super) fn label(name: &str) -> impl Iterator<Item = char> {
    // glslang appends the parameter types to a function's name, after a parenthesis.
    let start = name.chars().take(LABEL_LENGTH).take_while(|&character| character != '(');
    start.map(|character| if is_label_character(character) { character } else { '_' })
}
