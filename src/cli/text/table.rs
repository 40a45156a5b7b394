//! Columns of text.

use crate::output::{FAINT, HEADING};
use anstyle::Style;
use glspv::Printable;
use std::fmt::Write as _;
use std::io::{self, Write};

/// A longer cell sticks out, so that one long name does not widen every row.
const WIDEST: usize = SPACES.len();
const SPACES: &str = "                                                ";

/// A table. A column whose title starts with `>` is aligned right, and an empty one is left out.
pub struct Table<const N: usize> {
    titles: [&'static str; N],
    widths: [usize; N],
    /// The text of all cells, one after another.
    text: String,
    /// Where each cell of a row ends in that text, and the style of its first.
    rows: Vec<([usize; N], Style)>,
}

impl<const N: usize> Table<N> {
    pub fn new(titles: [&'static str; N]) -> Self {
        Table { titles, widths: [0; N], text: String::new(), rows: Vec::new() }
    }

    pub fn push(&mut self, cells: [String; N]) {
        self.push_styled(cells, Style::new());
    }

    pub fn push_styled(&mut self, cells: [String; N], first: Style) {
        let ends = std::array::from_fn(|column| {
            let start = self.text.len();
            _ = write!(self.text, "{}", Printable(&cells[column]));
            if self.text.len() > start {
                let title = self.titles[column].trim_start_matches('>').len();
                let width = self.text[start..].chars().count().clamp(title, WIDEST);
                self.widths[column] = self.widths[column].max(width);
            }
            self.text.len()
        });
        self.rows.push((ends, first));
    }

    fn line(&self, cells: [&str; N], first: Style) -> String {
        let mut line = String::with_capacity(self.widths.iter().sum::<usize>() + 4 * N);
        for (column, cell) in cells.into_iter().enumerate().filter(|&(at, _)| self.widths[at] > 0) {
            let padding = &SPACES[..self.widths[column].saturating_sub(cell.chars().count())];
            if self.titles[column].starts_with('>') {
                line.extend(["  ", padding, cell]);
            } else if column == 0 && !first.is_plain() {
                line += &format!("  {first}{cell}{padding}{first:#}");
            } else {
                line.extend(["  ", cell, padding]);
            }
        }
        line
    }

    /// The titles, then the rows, all equally wide.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let titles =
            self.line(self.titles.map(|title| title.trim_start_matches('>')), Style::new());
        let mut start = 0;
        let rows = self.rows.iter().map(move |(ends, style)| {
            self.line(ends.map(|end| &self.text[std::mem::replace(&mut start, end)..end]), *style)
        });
        std::iter::once(format!("{FAINT}{titles}{FAINT:#}")).chain(rows)
    }

    pub fn blank_line(&self) -> String {
        self.line([""; N], Style::new())
    }

    /// Writes the table under a heading, unless it has no rows.
    pub fn write(&self, out: &mut dyn Write, heading: &str) -> io::Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let titles =
            self.line(self.titles.map(|title| title.trim_start_matches('>')), Style::new());
        writeln!(out, "\n{HEADING}{heading}{HEADING:#}\n{FAINT}{}{FAINT:#}", titles.trim_end())?;
        self.lines().skip(1).try_for_each(|line| writeln!(out, "{}", line.trim_end()))
    }
}
