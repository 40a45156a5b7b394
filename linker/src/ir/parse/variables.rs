//! Global variables, and the decorations that they share with members.

use super::lexer::Lexer;
use super::{Parser, vocabulary, without_number};
use crate::diagnostic::Fault;
use crate::ir::print::spelling::is_listed_by_default;
use crate::ir::*;

/// What both a variable and a member can be decorated with.
#[derive(Default)]
pub(super) struct Decorations {
    pub placement: Placement,
    pub offset: Option<u32>,
    pub qualifiers: Qualifiers,
}

impl Decorations {
    /// Reads one more.
    pub fn read(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Fault> {
        let (word, placement) = (lexer.take(), &mut self.placement);
        match word.text {
            "location" => placement.location = Some(lexer.argument()?),
            "component" => placement.component = Some(lexer.argument()?),
            "index" => placement.index = Some(lexer.argument()?),
            "stream" => placement.stream = Some(lexer.argument()?),
            "xfb_buffer" => placement.xfb_buffer = Some(lexer.argument()?),
            "xfb_stride" => placement.xfb_stride = Some(lexer.argument()?),
            "secondary_view_offset" => placement.secondary_view_offset = Some(lexer.argument()?),
            "offset" => self.offset = Some(lexer.argument()?),
            "built_in" => {
                lexer.expect("(")?;
                placement.built_in = Some(lexer.read("a built-in", |word| word.parse().ok())?);
                lexer.expect(")")?;
            }
            text => {
                self.qualifiers |=
                    vocabulary::flag(text).ok_or_else(|| word.unexpected("a decoration"))?;
            }
        }
        Ok(())
    }
}

impl Parser<'_> {
    /// The rest of a variable's line, which starts at byte `start` with its mode.
    pub(super) fn variable(&mut self, mode: Mode, start: u32) -> Result<(), Fault> {
        let label = self.lexer.marked('@')?;
        let name = self.name(without_number(&label.text[1..], '.'))?;
        self.lexer.expect(":")?;
        let mut data =
            VariableData { word_offset: start, ..VariableData::new(name, mode, self.ty()?) };
        let variable = Variable::from_index(self.executable.declarations.variables.len());
        let mut usage = Use { listed: is_listed_by_default(mode), ..Use::of_whole(variable) };
        let (mut decorations, mut slot) = (Decorations::default(), None::<BlockSlot>);
        let mut base = None;
        while !self.lexer.is_at_line_end() {
            let before = self.lexer;
            let word = self.lexer.take();
            match word.text {
                "set" => data.descriptor_set = self.lexer.argument()?,
                "binding" => data.binding = Some(self.lexer.argument()?),
                "block_index" => {
                    slot = Some(BlockSlot { index: self.lexer.argument()?, size: None })
                }
                "block_size" => {
                    let slot =
                        slot.as_mut().ok_or_else(|| word.error("follows no `block_index`"))?;
                    slot.size = Some(self.lexer.argument()?);
                }
                "base" => {
                    let [offset, sampler, image] = self.integers(["(", ")"])?[..] else {
                        return Err(word.error("takes an offset, a sampler and an image"));
                    };
                    base = Some(UniformBase { offset, sampler, image });
                }
                "listed" => usage.listed = true,
                "unlisted" => usage.listed = false,
                "unused" => usage.members = 0,
                "reaches" => {
                    let add = |bits, member| Some(bits | 1u16.checked_shl(member)?);
                    let members = self.integers(["(", ")"])?.into_iter().try_fold(0, add);
                    usage.members = members.ok_or_else(|| word.error("takes members 0 to 15"))?;
                }
                "=" => {
                    // The validator compares the initializer's type with this one.
                    self.types().bare(data.ty);
                    data.initializer = Some(self.constant()?);
                }
                _ => {
                    self.lexer = before;
                    decorations.read(&mut self.lexer)?;
                }
            }
        }
        Decorations {
            placement: data.placement,
            offset: data.offset,
            qualifiers: data.qualifiers,
        } = decorations;
        self.executable.declarations.variables.push(data);
        self.executable.entry.uses.push(usage);
        self.executable.block_slots.push(slot);
        self.executable.uniform_bases.push(base);
        self.variables.define(label, variable)
    }
}
