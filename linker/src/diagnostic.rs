//! Errors and warnings as data. GL's info log is their [`Display`](fmt::Display).

use crate::{Printable, Stage};
use serde::Serialize;
use std::fmt;

macro_rules! codes {
    ($($variant:ident $name:literal,)*) => {
        /// The stable kind of a [`Diagnostic`]. The manual gives each one's cause and cure.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
        #[non_exhaustive]
        pub enum Code {
            $(
                #[doc = concat!("`", $name, "` in an info log or a report.")]
                #[serde(rename = $name)]
                $variant,
            )*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            /// The code as it stands in `error[...]`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    NotSpirv "not-spirv",
    Malformed "malformed",
    TooLarge "too-large",
    Version "version",
    Capability "capability",
    Extension "extension",
    VulkanFeature "vulkan-feature",
    Environment "environment",
    Unsupported "unsupported",
    EntryPoint "entry-point",
    EntryStage "entry-stage",
    UnknownConstant "unknown-constant",
    InvalidSize "invalid-size",
    Recursion "recursion",
    InvalidCode "invalid-code",
    StageCombination "stage-combination",
    StageMode "stage-mode",
    MissingDecoration "missing-decoration",
    InvalidDecoration "invalid-decoration",
    InvalidType "invalid-type",
    LayoutIncomplete "layout-incomplete",
    LayoutAlignment "layout-alignment",
    LayoutOverlap "layout-overlap",
    BlockMismatch "block-mismatch",
    UniformClash "uniform-clash",
    CounterOverlap "counter-overlap",
    InterfaceMissing "interface-missing",
    InterfaceType "interface-type",
    LocationAlias "location-alias",
    BuiltIn "built-in",
    XfbLayout "xfb-layout",
    XfbOverlap "xfb-overlap",
    Limit "limit",
    NotPortable "not-portable",
    IgnoredBinding "ignored-binding",
    DeniedWarning "denied-warning",
    Unconvertible "unconvertible",
    BindingConflict "binding-conflict",
    SharedDescriptor "shared-descriptor",
    FixedLength "fixed-length",
    InexactBuiltIns "inexact-built-ins",
    SharedUnit "shared-unit",
    NameMismatch "name-mismatch",
    NameType "name-type",
    NoNames "no-names",
    GuessedNumber "guessed-number",
    ProgramBinary "program-binary",
}

impl Code {
    /// Starts a diagnostic of this kind.
    #[cold]
    pub fn error(self, message: impl Into<String>) -> Fault {
        Box::new(Diagnostic {
            code: self,
            severity: Severity::Error,
            message: message.into(),
            stage: None,
            subjects: Vec::new(),
            rule: None,
            advice: None,
            word_offset: None,
        })
    }
}

/// Whether a [`Diagnostic`] refuses the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The module or program is refused.
    Error,
    /// The result stands, but may not be what was meant, or may not work everywhere.
    Warning,
}

/// One diagnostic, boxed so that a `Result` stays small.
pub type Fault = Box<Diagnostic>;

/// One reason why a module or program is refused, or one warning about it.
///
/// Both `{}` and `{:?}` print it as it stands in the info log.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What kind of fault it is.
    pub code: Code,
    /// Whether it refuses the program.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// The stage at fault, if it is one stage.
    pub stage: Option<Stage>,
    /// The declarations involved.
    pub subjects: Vec<Subject>,
    /// The rule that is broken, with its place in the specification.
    pub rule: Option<&'static str>,
    /// The likely cause, or what to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<&'static str>,
    /// The instruction at fault, in words from the start of its module.
    pub word_offset: Option<u32>,
}

/// A declaration that a [`Diagnostic`] is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Subject {
    /// The stage that declares it.
    pub stage: Stage,
    /// The declaration, written as GLSL.
    pub declaration: String,
    /// File and line of the declaration or else of its first use, where the module has `OpLine`.
    pub source: Option<(String, u32)>,
    /// Where its module declares it, in words from the start.
    pub word_offset: u32,
}

impl Diagnostic {
    /// Makes it a warning.
    pub fn into_warning(mut self: Fault) -> Fault {
        self.severity = Severity::Warning;
        self
    }

    /// Whether its severity is [`Severity::Warning`].
    pub fn is_warning(&self) -> bool {
        self.severity == Severity::Warning
    }

    /// Sets the rule that is broken.
    pub fn rule(mut self: Fault, rule: &'static str) -> Fault {
        self.rule = Some(rule);
        self
    }

    /// Sets the word offset, unless a more exact one is already known.
    pub fn at(mut self: Fault, word_offset: u32) -> Fault {
        self.word_offset.get_or_insert(word_offset);
        self
    }

    /// Sets the stage at fault.
    pub fn in_stage(mut self: Fault, stage: Stage) -> Fault {
        self.stage = Some(stage);
        self
    }

    /// Adds a subject. The last one added is the one at fault.
    pub fn about(mut self: Fault, subject: Subject) -> Fault {
        self.stage = Some(subject.stage);
        self.word_offset = Some(subject.word_offset);
        self.subjects.push(subject);
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        writeln!(f, "{severity}[{}]: {}", self.code.name(), Printable(&self.message))?;
        let place = |subject: &Subject| match &subject.source {
            Some((file, line)) => format!("{}:{line}", Printable(file)),
            None => format!("word {}", subject.word_offset),
        };
        let stage_width = self.subjects.iter().map(|s| s.stage.name().len()).max().unwrap_or(0);
        let place_width = self.subjects.iter().map(|s| place(s).len().min(80)).max().unwrap_or(0);
        for subject in &self.subjects {
            let (stage, declaration) = (subject.stage, Printable(&subject.declaration));
            writeln!(f, "  {stage:stage_width$}  {:place_width$}  {declaration}", place(subject))?;
        }
        match (self.subjects.is_empty(), self.stage, self.word_offset) {
            (true, Some(stage), Some(word)) => writeln!(f, "  {stage}  word {word}")?,
            (true, None, Some(word)) => writeln!(f, "  at word {word}")?,
            _ => {}
        }
        self.rule.iter().chain(&self.advice).try_for_each(|line| writeln!(f, "  {line}"))
    }
}

/// Every reason why a module or program is refused, or every warning about one that is not.
///
/// Both `{}` and `{:?}` print the info log, so `?` in `main` does too.
///
/// ```
/// # use glspv_linker::diagnostic::{Code, Diagnostics};
///
/// let errors = Diagnostics::from(Code::Limit.error("too many samplers"));
/// assert_eq!(errors[0].code, Code::Limit);
/// assert_eq!(format!("{errors:?}"), "error[limit]: too many samplers\n");
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    unreported: usize,
}

impl Diagnostics {
    /// Diagnostics past this many are counted, not described.
    pub const MOST_REPORTED: usize = 256;

    /// Adds one diagnostic.
    #[cold]
    #[allow(clippy::boxed_local, reason = "a fault is always boxed")]
    pub fn push(&mut self, fault: Fault) {
        if self.list.len() < Self::MOST_REPORTED {
            self.list.push(*fault);
        } else {
            self.unreported += 1;
        }
    }

    /// Like [`push`](Self::push), but does not spend time on a message that would be dropped.
    #[cold]
    pub fn report(&mut self, fault: impl FnOnce() -> Fault) {
        if self.list.len() < Self::MOST_REPORTED {
            self.push(fault());
        } else {
            self.unreported += 1;
        }
    }

    /// Adds all of `other`.
    pub fn append(&mut self, other: Diagnostics) {
        self.unreported += other.unreported;
        other.list.into_iter().for_each(|diagnostic| self.push(Box::new(diagnostic)));
    }

    /// Rewrites each diagnostic, as a caller does to say which file they are about.
    pub fn map(mut self, change: impl FnMut(&mut Diagnostic)) -> Self {
        self.list.iter_mut().for_each(change);
        self
    }

    /// How many there are, described or not.
    pub fn count(&self) -> usize {
        self.list.len() + self.unreported
    }

    /// Whether any of those described has `code`.
    pub fn has(&self, code: Code) -> bool {
        self.list.iter().any(|diagnostic| diagnostic.code == code)
    }

    /// `Ok(value)` if the list is empty.
    pub fn or_ok<T>(self, value: T) -> Result<T, Diagnostics> {
        if self.list.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl From<Fault> for Diagnostics {
    fn from(fault: Fault) -> Self {
        Diagnostics { list: vec![*fault], unreported: 0 }
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.iter().try_for_each(|diagnostic| write!(f, "{diagnostic}"))?;
        match self.unreported {
            0 => Ok(()),
            more if self.list.iter().all(Diagnostic::is_warning) => {
                writeln!(f, "and {more} more warnings")
            }
            more => writeln!(f, "and {more} more errors"),
        }
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

impl std::error::Error for Diagnostics {}
