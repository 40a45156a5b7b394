//! What each decoration means to glspv.

use crate::binary::Site;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::Qualifiers;
use rspirv::spirv::{Decoration, FPRoundingMode};

macro_rules! annotation_kinds {
    ($($flag:ident)*; $first:ident $($valued:ident)*) => {
        /// What an annotation says. Unless noted, that is the decoration of the same name, and the
        /// annotation's value is the decoration's operand.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum AnnotationKind {
            /// A decoration that states the default, and so changes nothing.
            Nothing,
            /// The value is the offset of the instruction with the name.
            Name,
            /// The value is these qualifiers.
            Qualifiers,
            $($flag,)*
            $first,
            $($valued,)*
        }

        impl AnnotationKind {
            const DECORATIONS: &[(Decoration, AnnotationKind)] = &[
                // Column-major is what a matrix is without `RowMajor`.
                (Decoration::ColMajor, AnnotationKind::Nothing),
                $((Decoration::$flag, AnnotationKind::$flag),)*
                (Decoration::$first, AnnotationKind::$first),
                $((Decoration::$valued, AnnotationKind::$valued),)*
            ];

            const fn takes_operand(self) -> bool {
                self as u8 >= AnnotationKind::$first as u8
            }
        }
    };
}

// Those without an operand, then those with one. From `BuiltIn` on, they place an input or output.
annotation_kinds! {
    Block BufferBlock RowMajor;
    SpecId ArrayStride MatrixStride Offset Binding DescriptorSet BuiltIn Location Component Index
    Stream XfbBuffer XfbStride SecondaryViewportRelativeNV
}

/// Decorations that only inform an optimizer or a reflection tool, and so are dropped.
/// `InputAttachmentIndex` is among them because any use of an input attachment is refused.
const HINTS: [Decoration; 13] = {
    use Decoration::*;
    [
        Uniform,
        UniformId,
        Alignment,
        AlignmentId,
        MaxByteOffset,
        MaxByteOffsetId,
        NoSignedWrap,
        NoUnsignedWrap,
        RestrictPointer,
        CounterBuffer,
        UserSemantic,
        UserTypeGOOGLE,
        InputAttachmentIndex,
    ]
};

/// A decoration's kind, and the value of one that takes no operand.
#[derive(Clone, Copy)]
struct Meaning {
    kind: AnnotationKind,
    /// How many operands it takes.
    operands: u8,
    qualifiers: Qualifiers,
}

/// The meanings of SPIR-V 1.0's decorations, by number.
static CORE: [Meaning; 48] = {
    let mut table = [Meaning::UNLISTED; 48];
    let mut number = 0;
    while number < table.len() {
        table[number] = Meaning::of(number as u32);
        number += 1;
    }
    table
};

impl Meaning {
    const UNLISTED: Meaning = Meaning {
        kind: AnnotationKind::Qualifiers,
        operands: u8::MAX,
        qualifiers: Qualifiers::empty(),
    };

    const fn of(number: u32) -> Meaning {
        let (mut kinds, mut flags) = (AnnotationKind::DECORATIONS, Qualifiers::DECORATIONS);
        while let &[(decoration, kind), ref rest @ ..] = kinds {
            if decoration as u32 == number {
                return Meaning { kind, operands: kind.takes_operand() as u8, ..Meaning::UNLISTED };
            }
            kinds = rest;
        }
        while let &[(decoration, qualifiers), ref rest @ ..] = flags {
            if decoration as u32 == number {
                return Meaning { operands: 0, qualifiers, ..Meaning::UNLISTED };
            }
            flags = rest;
        }
        Meaning::UNLISTED
    }
}

impl AnnotationKind {
    /// Whether it places an input or output.
    #[inline]
    pub fn is_placement(self) -> bool {
        self >= AnnotationKind::BuiltIn
    }

    /// The kind and value of the decoration with this `number` and `operands`, whose instruction
    /// ends in the word `last`.
    #[inline]
    pub fn of(
        site: Site,
        number: u32,
        operands: &[u32],
        last: u32,
    ) -> Result<(AnnotationKind, u32), Fault> {
        match CORE.get(number as usize) {
            Some(meaning) if operands.len() < 2 && operands.len() == meaning.operands.into() => {
                let operand = last & u32::from(meaning.operands).wrapping_neg();
                Ok((meaning.kind, operand | meaning.qualifiers.bits()))
            }
            _ => AnnotationKind::of_rare(site, number, operands),
        }
    }

    /// Refuses a decoration whose operands are strings or ids, unless it is a hint.
    pub fn drop_hint(site: Site, number: u32) -> Result<(), Fault> {
        match site.enumerant(number, "decoration", Decoration::from_u32)? {
            decoration if HINTS.contains(&decoration) => Ok(()),
            decoration => Err(site.error(
                Code::Unsupported,
                format_args!("cannot give the decoration `{decoration:?}`"),
            )),
        }
    }

    /// For a decoration that is unknown, of no use or from an extension, or has the wrong operands.
    #[cold]
    fn of_rare(site: Site, number: u32, operands: &[u32]) -> Result<(AnnotationKind, u32), Fault> {
        let decoration = site.enumerant(number, "decoration", Decoration::from_u32)?;
        let Meaning { kind, qualifiers, operands: count } = Meaning::of(number);
        match (decoration, operands) {
            (Decoration::FPRoundingMode, &[mode]) => {
                let mode = site.enumerant(mode, "rounding mode", FPRoundingMode::from_u32)?;
                Ok((AnnotationKind::Qualifiers, Qualifiers::of_rounding(mode).bits()))
            }
            _ if HINTS.contains(&decoration) => Ok((AnnotationKind::Nothing, 0)),
            (Decoration::GLSLShared | Decoration::GLSLPacked, _) => {
                let fault = site.error(Code::Environment, format_args!("uses `{decoration:?}`"));
                Err(fault.rule("blocks are laid out explicitly (OpenGL 4.6, 7.6.2.3)"))
            }
            _ if count == Meaning::UNLISTED.operands => Err(site.error(
                Code::Unsupported,
                format_args!("uses the decoration `{decoration:?}`, which is not supported"),
            )),
            _ if !kind.takes_operand() => Ok((kind, qualifiers.bits())),
            (_, &[operand, ..]) => Ok((kind, operand)),
            (_, []) => Err(site.malformed(format_args!("gives `{decoration:?}` no value"))),
        }
    }
}
