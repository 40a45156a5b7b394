//! The tables as comments in the IR's text.

use super::StageTables;
use crate::ir::{BuiltIn, Shape};
use std::fmt::{self, Formatter};

/// `location 3`, or `ClipDistance 1`.
fn place(built_in: Option<BuiltIn>, location: u32) -> String {
    built_in.map_or_else(|| format!("location {location}"), |it| format!("{it:?} {location}"))
}

/// `xy`, or `-` for none. The second half of a 64-bit attribute is in capitals.
fn letters(mask: u8) -> String {
    let set = "xyzwXYZW".chars().enumerate().filter(|(bit, _)| mask >> bit & 1 != 0);
    if mask == 0 { "-".into() } else { set.map(|(_, letter)| letter).collect() }
}

fn write_flags<'a>(f: &mut Formatter<'_>, mut names: impl Iterator<Item = &'a str>) -> fmt::Result {
    names.try_for_each(|name| write!(f, " {}", name.to_lowercase()))?;
    writeln!(f)
}

impl fmt::Display for StageTables {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (noun, table) in [("input", &self.inputs), ("output", &self.outputs)] {
            for slot in &table.slots {
                let (place, scalar) =
                    (place(slot.built_in, slot.location), Shape::vector(slot.scalar, 1));
                let [all, read, written] = [slot.components, slot.read, slot.written].map(letters);
                write!(f, "; {noun} {place}: {scalar} {all} read({read}) written({written})")?;
                for (name, number) in [("index", slot.index), ("stream", slot.stream)] {
                    (number > 0).then(|| write!(f, " {name}({number})")).transpose()?;
                }
                let qualifiers = slot.qualifiers.iter_names().map(|(name, _)| name);
                write_flags(f, qualifiers.chain(slot.is_per_vertex.then_some("each_vertex")))?;
            }
        }
        for capture in &self.captures {
            let super::Capture { component, buffer, offset, stride, stream, .. } = capture;
            let shape = Shape::vector(capture.scalar, capture.count);
            write!(f, "; capture {}: {shape}", place(capture.built_in, capture.location))?;
            write!(f, " component({component}) buffer({buffer}) offset({offset})")?;
            writeln!(f, " stride({stride}) stream({stream})")?;
        }
        for (noun, table) in [("shared", &self.shared), ("private", &self.private)] {
            if table.size > 0 {
                writeln!(f, "; {noun} memory: {} bytes", table.size)?;
            }
        }
        if !self.facts.is_empty() {
            f.write_str("; facts:")?;
            write_flags(f, self.facts.iter_names().map(|(name, _)| name))?;
        }
        Ok(())
    }
}
