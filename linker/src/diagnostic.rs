//! Errors as data. GL's info log is their [`Display`](fmt::Display).

use crate::{Printable, Stage, ceiling};
use serde::Serialize;
use std::fmt;

macro_rules! codes {
    ($($variant:ident $name:literal,)*) => {
        /// The stable kind of a [`Diagnostic`]. The manual gives each one's cause and cure.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
        #[non_exhaustive]
        pub enum Code {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Code {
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
    Unconvertible "unconvertible",
    BindingConflict "binding-conflict",
    SharedDescriptor "shared-descriptor",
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
            word_offset: None,
        })
    }
}

/// Whether a [`Diagnostic`] refuses the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The module or program is refused.
    Error,
    /// The result stands, but may not be what was meant, or may not work everywhere.
    Warning,
}

/// One diagnostic, boxed so that a `Result` stays small.
pub type Fault = Box<Diagnostic>;

/// One reason why a module or program is refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub stage: Option<Stage>,
    /// The declarations involved.
    pub subjects: Vec<Subject>,
    /// The rule that is broken, with its place in the specification.
    pub rule: Option<&'static str>,
    /// The instruction at fault, in words from the start of its module.
    pub word_offset: Option<u32>,
}

/// A declaration that a [`Diagnostic`] is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Subject {
    pub stage: Stage,
    /// The declaration, written as GLSL.
    pub declaration: String,
    /// File and line of the declaration or else of its first use, where the module has `OpLine`.
    pub source: Option<(String, u32)>,
    pub word_offset: u32,
}

impl Diagnostic {
    /// Makes it a warning.
    pub fn into_warning(mut self: Fault) -> Fault {
        self.severity = Severity::Warning;
        self
    }

    pub fn rule(mut self: Fault, rule: &'static str) -> Fault {
        self.rule = Some(rule);
        self
    }

    /// Sets the word offset, unless a more exact one is already known.
    pub fn at(mut self: Fault, word_offset: u32) -> Fault {
        self.word_offset.get_or_insert(word_offset);
        self
    }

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
        self.rule.map_or(Ok(()), |rule| writeln!(f, "  {rule}"))
    }
}

/// Every reason why a module or program is refused.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    unreported: usize,
}

impl Diagnostics {
    #[cold]
    #[allow(clippy::boxed_local, reason = "a fault is always boxed")]
    pub fn push(&mut self, fault: Fault) {
        if self.list.len() < ceiling::REPORTED_ERRORS {
            self.list.push(*fault);
        } else {
            self.unreported += 1;
        }
    }

    /// Like [`push`](Self::push), but does not spend time on a message that would be dropped.
    #[cold]
    pub fn report(&mut self, fault: impl FnOnce() -> Fault) {
        if self.list.len() < ceiling::REPORTED_ERRORS {
            self.push(fault());
        } else {
            self.unreported += 1;
        }
    }

    pub fn append(&mut self, other: Diagnostics) {
        self.unreported += other.unreported;
        other.list.into_iter().for_each(|diagnostic| self.push(Box::new(diagnostic)));
    }

    /// Rewrites each diagnostic, as a caller does to say which file they are about.
    pub fn map(mut self, change: impl FnMut(&mut Diagnostic)) -> Self {
        self.list.iter_mut().for_each(change);
        self
    }

    /// How many errors there are, described or not.
    pub fn count(&self) -> usize {
        self.list.len() + self.unreported
    }

    pub fn has(&self, code: Code) -> bool {
        self.list.iter().any(|diagnostic| diagnostic.code == code)
    }

    /// `Ok(value)` if there is no error.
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
        self.list.iter().try_for_each(|diagnostic| diagnostic.fmt(f))?;
        match self.unreported {
            0 => Ok(()),
            more => writeln!(f, "and {more} more errors"),
        }
    }
}

impl std::error::Error for Diagnostics {}
