//! What each decoration means to glspv.

use crate::binary::Site;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::Qualifiers;
use rspirv::spirv::{Decoration, FPRoundingMode};

macro_rules! roles {
    ($($flag:ident)*; $first:ident $($valued:ident)*) => {
        /// What an annotation says. Unless noted, that is the decoration of the same name, and the
        /// annotation's value is the decoration's operand.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Role {
            /// What holds anyway.
            Nothing,
            /// The value is the offset of the instruction with the name.
            Name,
            /// The value is these qualifiers.
            Qualifiers,
            $($flag,)*
            $first,
            $($valued,)*
        }

        impl Role {
            const DECORATIONS: &[(Decoration, Role)] = &[
                // Column-major is what a matrix is without `RowMajor`.
                (Decoration::ColMajor, Role::Nothing),
                $((Decoration::$flag, Role::$flag),)*
                (Decoration::$first, Role::$first),
                $((Decoration::$valued, Role::$valued),)*
            ];

            const fn takes_operand(self) -> bool {
                self as u8 >= Role::$first as u8
            }
        }
    };
}

// Those without an operand, then those with one. From `BuiltIn` on, they place an input or output.
roles! {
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

/// A decoration's role, and the value of one that takes no operand.
#[derive(Clone, Copy)]
struct Meaning {
    role: Role,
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
    const UNLISTED: Meaning =
        Meaning { role: Role::Qualifiers, operands: u8::MAX, qualifiers: Qualifiers::empty() };

    const fn of(number: u32) -> Meaning {
        let (mut roles, mut flags) = (Role::DECORATIONS, Qualifiers::DECORATIONS);
        while let &[(decoration, role), ref rest @ ..] = roles {
            if decoration as u32 == number {
                return Meaning { role, operands: role.takes_operand() as u8, ..Meaning::UNLISTED };
            }
            roles = rest;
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

impl Role {
    /// Whether it places an input or output.
    #[inline(always)]
    pub fn is_placement(self) -> bool {
        self >= Role::BuiltIn
    }

    /// The role and value of the decoration with this `number` and `operands`, whose instruction
    /// ends in the word `last`.
    #[inline(always)]
    pub fn of(site: Site, number: u32, operands: &[u32], last: u32) -> Result<(Role, u32), Fault> {
        match CORE.get(number as usize) {
            Some(meaning) if operands.len() < 2 && operands.len() == meaning.operands.into() => {
                let operand = last & u32::from(meaning.operands).wrapping_neg();
                Ok((meaning.role, operand | meaning.qualifiers.bits()))
            }
            _ => Role::of_rare(site, number, operands),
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
    fn of_rare(site: Site, number: u32, operands: &[u32]) -> Result<(Role, u32), Fault> {
        let decoration = site.enumerant(number, "decoration", Decoration::from_u32)?;
        let Meaning { role, qualifiers, operands: count } = Meaning::of(number);
        match (decoration, operands) {
            (Decoration::FPRoundingMode, &[mode]) => {
                let mode = site.enumerant(mode, "rounding mode", FPRoundingMode::from_u32)?;
                Ok((Role::Qualifiers, Qualifiers::of_rounding(mode).bits()))
            }
            _ if HINTS.contains(&decoration) => Ok((Role::Nothing, 0)),
            (Decoration::GLSLShared | Decoration::GLSLPacked, _) => {
                let fault = site.error(Code::Environment, format_args!("uses `{decoration:?}`"));
                Err(fault.rule("blocks are laid out explicitly (OpenGL 4.6, 7.6.2.3)"))
            }
            _ if count == Meaning::UNLISTED.operands => Err(site.error(
                Code::Unsupported,
                format_args!("uses the decoration `{decoration:?}`, which is not supported"),
            )),
            _ if !role.takes_operand() => Ok((role, qualifiers.bits())),
            (_, &[operand, ..]) => Ok((role, operand)),
            (_, []) => Err(site.malformed(format_args!("gives `{decoration:?}` no value"))),
        }
    }
}
