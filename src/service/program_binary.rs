//! The format of program binaries (OpenGL 4.6, 7.5). One holds the modules and settings of a link,
//! and loading it links them again, so its bytes are trusted no more than any module's.
//!
//! Numbers are 32 bits and little-endian. A string of bytes follows its length.
//!
//! | Part | Holds |
//! |---|---|
//! | Header | `GLSPVBIN`, the format's version, glspv's version as a string, the target's checksum |
//! | Link | The switches as bits, and the number of shaders |
//! | Each shader | Its type, its entry point as a string, the number of constants and each one's id, low and high bits. Then the index of the first shader with its module, and if that is its own, the module as a string. |
//! | End | The CRC-32 of all before it |

use super::binaries::{Binary, Specialized};
use super::linked::{Recipe, Switches};
use super::{BinaryParser, Linked};
use crate::{Code, Diagnostics, Fault, SpecValue, Stage};
use std::sync::Arc;

/// The `binaryFormat` of glspv's program binaries. It lies outside the range of GL's own enums.
pub const PROGRAM_BINARY_FORMAT: u32 = u32::from_be_bytes(*b"GSPV");

const MAGIC: &[u8] = b"GLSPVBIN";
const FORMAT_VERSION: u32 = 1;
const GLSPV_VERSION: &[u8] = env!("CARGO_PKG_VERSION").as_bytes();

const SEPARABLE: u32 = 1;
const REPORTS_NAMES: u32 = 2;
const ASSIGNS: u32 = 4;

struct Writer<F>(F);

impl<F: FnMut(&[u8])> Writer<F> {
    fn number(&mut self, number: u32) {
        self.0(&number.to_le_bytes());
    }

    fn string(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32);
        self.0(bytes);
    }

    /// All but the final checksum.
    fn recipe(&mut self, Recipe { shaders, switches }: &Recipe, target_checksum: u32) {
        self.0(MAGIC);
        self.number(FORMAT_VERSION);
        self.string(GLSPV_VERSION);
        self.number(target_checksum);
        let bit = |is_set, bit| if is_set { bit } else { 0 };
        self.number(
            bit(switches.separable, SEPARABLE)
                | bit(switches.reports_names, REPORTS_NAMES)
                | bit(switches.assigns, ASSIGNS),
        );
        self.number(shaders.len() as u32);
        for (index, held) in shaders.iter().enumerate() {
            self.number(held.shader.stage().gl_enum());
            self.string(held.entry_point.as_bytes());
            self.number(held.values.len() as u32);
            for &SpecValue { id, bits } in &held.values {
                [id, bits as u32, (bits >> 32) as u32].into_iter().for_each(|it| self.number(it));
            }
            let first = shaders.iter().position(|other| Arc::ptr_eq(&other.binary, &held.binary));
            self.number(first.unwrap_or(index) as u32);
            if first == Some(index) {
                self.string(bytemuck::cast_slice(held.shader.words()));
            }
        }
    }
}

impl Linked {
    /// `glGetProgramBinary`, in [`PROGRAM_BINARY_FORMAT`].
    pub fn binary(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.binary_length());
        let append = |part: &[u8]| bytes.extend_from_slice(part);
        Writer(append).recipe(&self.recipe, self.target.checksum());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// `PROGRAM_BINARY_LENGTH`.
    pub fn binary_length(&self) -> usize {
        let mut length = size_of::<u32>();
        Writer(|part: &[u8]| length += part.len()).recipe(&self.recipe, 0);
        length
    }
}

fn refusal(complaint: &str) -> Fault {
    let rule = "link the program from its shaders, and save its binary again (OpenGL 4.6, 7.5)";
    Code::ProgramBinary.error(format!("the program binary {complaint}")).rule(rule)
}

fn damaged() -> Fault {
    refusal("is damaged or incomplete")
}

fn require(condition: bool, complaint: &str) -> Result<(), Fault> {
    if condition { Ok(()) } else { Err(refusal(complaint)) }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn number(&mut self) -> Result<u32, Fault> {
        let (number, rest) = self.0.split_first_chunk().ok_or_else(damaged)?;
        self.0 = rest;
        Ok(u32::from_le_bytes(*number))
    }

    fn string(&mut self) -> Result<&'a [u8], Fault> {
        let length = self.number()? as usize;
        self.0.split_off(..length).ok_or_else(damaged)
    }

    fn spec_value(&mut self) -> Result<SpecValue, Fault> {
        let (id, low, high) = (self.number()?, self.number()?, self.number()?);
        Ok(SpecValue { id, bits: u64::from(high) << 32 | u64::from(low) })
    }

    fn module(
        &mut self,
        earlier: &[Arc<Specialized>],
        parser: &BinaryParser,
    ) -> Result<Arc<Binary>, Diagnostics> {
        match self.number()? as usize {
            own if own == earlier.len() => parser.find_or_parse(self.string()?),
            first => Ok(earlier.get(first).ok_or_else(damaged)?.binary.clone()),
        }
    }

    fn shader(
        &mut self,
        earlier: &[Arc<Specialized>],
        parser: &BinaryParser,
    ) -> Result<Specialized, Diagnostics> {
        let stage = Stage::from_gl_enum(self.number()?).ok_or_else(damaged)?;
        let entry_point = str::from_utf8(self.string()?).map_err(|_| damaged())?;
        let values: Vec<_> =
            (0..self.number()?).map(|_| self.spec_value()).collect::<Result<_, _>>()?;
        Specialized::new(self.module(earlier, parser)?, stage, entry_point, &values)
    }
}

/// What follows the header, if the binary is whole and is one for this glspv and this target.
fn open<'a>(bytes: &'a [u8], parser: &BinaryParser) -> Result<Reader<'a>, Fault> {
    require(bytes.starts_with(MAGIC), "was not written by glspv")?;
    // Another version of the format may have its checksum elsewhere.
    let version = Reader(&bytes[MAGIC.len()..]).number()?;
    require(
        version == FORMAT_VERSION,
        "has a version of the format that this glspv does not read",
    )?;
    let (sealed, checksum) = bytes.split_last_chunk().ok_or_else(damaged)?;
    if crc32fast::hash(sealed) != u32::from_le_bytes(*checksum) {
        return Err(damaged());
    }
    let mut reader = Reader(&sealed[MAGIC.len()..]);
    reader.number()?;
    require(reader.string()? == GLSPV_VERSION, "was written by another version of glspv")?;
    require(reader.number()? == parser.target.checksum(), "was linked for another target")?;
    Ok(reader)
}

/// Reads a binary. Whether to optimize changes no answer, so that is taken from `present`.
pub(super) fn read(
    bytes: &[u8],
    parser: &BinaryParser,
    present: Switches,
) -> Result<Recipe, Diagnostics> {
    let mut reader = open(bytes, parser)?;
    let (bits, count) = (reader.number()?, reader.number()? as usize);
    if bits & !(SEPARABLE | REPORTS_NAMES | ASSIGNS) != 0 || count > Stage::ALL.len() {
        return Err(damaged().into());
    }
    let switches = Switches {
        separable: bits & SEPARABLE != 0,
        reports_names: bits & REPORTS_NAMES != 0,
        assigns: bits & ASSIGNS != 0,
        ..present
    };
    let mut shaders = Vec::with_capacity(count);
    for _ in 0..count {
        shaders.push(Arc::new(reader.shader(&shaders, parser)?));
    }
    if reader.0.is_empty() { Ok(Recipe { shaders, switches }) } else { Err(damaged().into()) }
}
