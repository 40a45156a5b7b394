//! A picture of a block's bytes, 16 to a row: which member holds each one, and which are padding.

use crate::output::FAINT;
use anstyle::{AnsiColor, Style};
use glspv::ir::layout::Place;
use glspv::ir::{Array, Types};
use std::fmt::Write;
use std::ops::Range;

const ROW: u64 = 16;
const SHORT_ARRAY: u64 = 8 * ROW;
/// Past this many runs, an array shows one element, which keeps the map in proportion to the table.
const DETAILED_RUNS: usize = 1024;

/// Stands for the `n`th member that is not a struct, in the table and on the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Key(usize);

impl Key {
    /// Gives this key and moves on to the next.
    pub fn take(&mut self) -> Key {
        std::mem::replace(self, Key(self.0 + 1))
    }

    pub fn letter(self) -> char {
        char::from([b'A', b'a'][self.0 / 26 % 2] + (self.0 % 26) as u8)
    }

    pub fn style(self) -> Style {
        use AnsiColor::*;
        [Cyan, Yellow, Magenta, Green, Blue, Red][self.0 % 6].on_default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Member(Key),
    /// Array elements that are like those before them.
    Repeats,
    Padding,
}

struct Painter<'a> {
    types: &'a Types,
    runs: Vec<(Range<u64>, Content)>,
    next: Key,
}

impl Painter<'_> {
    fn paint(&mut self, place: Place) {
        if let Some(array) = self.types.as_array(place.ty) {
            self.array(place, array);
        } else if self.types.element(place.ty).is_some() || place.ty.shape().is_some() {
            let key = self.next.take();
            self.components(place, key);
        } else {
            self.types
                .members_of(place.ty)
                .iter()
                .for_each(|member| self.paint(place.member(member)));
        }
    }

    fn components(&mut self, place: Place, key: Key) {
        if place.ty.shape().is_some() && !place.is_scattered() {
            let start = u64::from(place.offset);
            let end = start + u64::from(place.size(self.types));
            return self.runs.push((start..end, Content::Member(key)));
        }
        let types = self.types;
        let parts = (0..types.child_count(place.ty)).filter_map(|index| place.child(types, index));
        parts.for_each(|part| self.components(part, key));
    }

    /// Paints all of a short array, and the start of a long one.
    fn array(&mut self, place: Place, array: Array) {
        let Some((first, stride)) = place.elements(self.types) else { return };
        let (length, stride) = (u64::from(array.length.max(1)), u64::from(stride.max(1)));
        let shown = match length * stride {
            _ if self.runs.len() > DETAILED_RUNS => 1,
            bytes if bytes <= SHORT_ARRAY => length,
            _ => (2 * ROW).div_ceil(stride),
        };
        let key = self.next;
        for index in 0..shown {
            self.next = key;
            self.paint(first.moved((index * stride) as u32));
        }
        if shown < length {
            let start = u64::from(place.offset);
            let end = start + u64::from(place.size(self.types));
            self.runs.push((start + shown * stride..end, Content::Repeats));
        }
    }
}

/// The map of a block that takes `size` bytes: a line of titles, then its rows.
pub fn lines(types: &Types, block: Place, size: u32) -> Vec<String> {
    let mut painter = Painter { types, runs: Vec::new(), next: Key::default() };
    painter.paint(block);
    painter.runs.sort_unstable_by_key(|run| run.0.start);
    let mut runs = painter.runs.iter().peekable();
    // What lies at a byte, and where that ends. The bytes are asked for in rising order.
    let mut content_at = |byte: u64| {
        while runs.next_if(|run| run.0.end <= byte).is_some() {}
        match runs.peek() {
            Some((bytes, content)) if bytes.start <= byte => (*content, bytes.end),
            next => (Content::Padding, next.map_or(size.into(), |run| run.0.start)),
        }
    };
    let width = size.to_string().len();
    let mut lines = vec![format!("{FAINT}{:width$} +0   +4   +8   +12{FAINT:#}", "")];
    let mut row = 0;
    while row < size.into() {
        let (content, end) = content_at(row);
        let bytes = (end - row) / ROW * ROW;
        let summary = match content {
            Content::Repeats if bytes > 0 => Some("more elements"),
            Content::Padding if bytes > 2 * ROW => Some("padding"),
            _ => None,
        };
        let picture = match summary {
            Some(what) => format!(" {FAINT}{bytes} bytes of {what}{FAINT:#}"),
            None => draw(std::array::from_fn(|column| content_at(row + column as u64).0)),
        };
        lines.push(format!("{FAINT}{row:>width$}{FAINT:#}{picture}"));
        row += if summary.is_some() { bytes } else { ROW };
    }
    lines
}

fn draw(row: [Content; ROW as usize]) -> String {
    let mut text = String::with_capacity(128);
    for word in row.chunks(4) {
        text.push(' ');
        for alike in word.chunk_by(|a, b| a == b) {
            let (mark, style) = match alike[0] {
                Content::Member(key) => (key.letter(), key.style().invert()),
                Content::Repeats => ('~', FAINT),
                Content::Padding => ('.', FAINT),
            };
            _ = write!(text, "{style}");
            text.extend(std::iter::repeat_n(mark, alike.len()));
            _ = write!(text, "{style:#}");
        }
    }
    text
}
