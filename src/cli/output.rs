//! Writing to the terminal or a pipe.

use crate::ceilings::REPORTED_INDICES;
use crate::failure::{Failure, Status};
use crate::report::LinkReport;
use anstyle::{AnsiColor, Style};
use glspv::{Diagnostics, Printable, Program};
use serde::Serialize;
use std::fmt;
use std::io::{self, BufWriter, Write};

pub const HEADING: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Ron,
}

/// The `--format` and `--quiet` options.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Output {
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Prints only problems: errors, warnings and failed checks
    #[arg(short, long)]
    pub quiet: bool,
}

impl Output {
    /// Prints `value` as JSON or RON, or has `text` describe it; or with `--quiet` does neither.
    pub fn print(
        self,
        value: &impl Serialize,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        match self.format {
            _ if self.quiet => Ok(()),
            Format::Text => print(text),
            Format::Json => print(|out| write_json(out, value)),
            Format::Ron => print(|out| write_ron(out, value)),
        }
    }

    /// The same options for a result that `--quiet` does not hide if it `is_problem`.
    pub fn loud_if(self, is_problem: bool) -> Output {
        Output { quiet: self.quiet && !is_problem, ..self }
    }

    /// Whether a report in JSON or RON will be printed for a success.
    pub fn is_structured(self) -> bool {
        self.format != Format::Text && !self.quiet
    }

    /// Refuses a program whose report would be out of all proportion to it.
    pub fn check_size(self, program: &Program) -> Result<(), Diagnostics> {
        let blocks = program.uniform_blocks().iter().chain(program.storage_blocks());
        let listed = blocks.filter(|_| self.is_structured());
        Ok(REPORTED_INDICES.check(listed.map(|block| block.variables.len() as u64).sum())?)
    }

    /// Writes `warnings` to standard error, unless the format has a place for them in its report.
    pub fn warn(self, warnings: &Diagnostics) {
        if !self.is_structured() {
            complain(&warnings.to_string());
        }
    }

    /// Ends a command with `failure`. In JSON and RON, a rejection is a report like any other.
    pub fn fail(self, failure: Failure) -> Result<Status, Failure> {
        match failure {
            Failure::Rejected(errors) if self.format != Format::Text => {
                self.loud_if(true).print(&LinkReport::rejected(&errors), |_| Ok(()))?;
                Ok(Status::Rejected)
            }
            failure => Err(failure),
        }
    }
}

/// Passes text on as bytes, and keeps the cause of a failure, which `fmt::Write` has no room for.
struct TextWriter<W> {
    out: W,
    error: Option<io::Error>,
}

impl<W: Write> fmt::Write for TextWriter<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.out.write_all(text.as_bytes()).map_err(|error| {
            self.error = Some(error);
            fmt::Error
        })
    }
}

/// JSON lets a string hold characters that steer a terminal; this escapes them too.
struct JsonEscaper<W>(W);

impl<W: Write> Write for JsonEscaper<W> {
    /// The serializer writes whole characters, and has escaped the controls below the space.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut written = 0;
        if bytes.iter().any(|&byte| byte > b'~') {
            let text = str::from_utf8(bytes).map_err(io::Error::other)?;
            for (at, found) in text.match_indices(Printable::escapes) {
                self.0.write_all(&bytes[written..at])?;
                found.encode_utf16().try_for_each(|unit| write!(self.0, "\\u{unit:04x}"))?;
                written = at + found.len();
            }
        }
        self.0.write_all(&bytes[written..]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut out = JsonEscaper(BufWriter::new(out));
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

pub fn write_ron(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let one_resource_a_line = ron::ser::PrettyConfig::new().depth_limit(3);
    let mut text = TextWriter { out: BufWriter::new(out), error: None };
    // The depth of a report is bounded by that of types.
    let options = glspv_linker::ron_file::options().without_recursion_limit();
    let written = options.to_writer_pretty(&mut text, value, one_resource_a_line);
    written.map_err(|error| text.error.take().unwrap_or_else(|| io::Error::other(error)))?;
    writeln!(text.out)?;
    text.out.flush()
}

/// Writes to standard output, where styles reach a terminal only. A reader may stop early.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Trouble(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes an info log, with the `error[...]` or `warning[...]` that starts each message in colour.
pub fn write_log(out: &mut dyn Write, log: &str, indent: &str) -> io::Result<()> {
    log.lines().try_for_each(|line| match line.split_once(':') {
        Some((kind, rest)) if kind.starts_with("error") => {
            writeln!(out, "{indent}{BAD}{kind}{BAD:#}:{rest}")
        }
        Some((kind, rest)) if kind.starts_with("warning") => {
            writeln!(out, "{indent}{CAUTION}{kind}{CAUTION:#}:{rest}")
        }
        _ => writeln!(out, "{indent}{line}"),
    })
}

/// Writes an info log to standard error.
pub fn complain(log: &str) {
    // If even this fails, the exit status is all that is left.
    let _ = write_log(&mut BufWriter::new(anstream::stderr().lock()), log, "");
}
