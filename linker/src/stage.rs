//! GL's six shader stages.

use serde::{Deserialize, Serialize};
use spirv::ExecutionModel;
use std::{fmt, str::FromStr};

/// A shader stage. The order is that of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
}

impl Stage {
    pub const ALL: [Stage; 6] = [
        Stage::Vertex,
        Stage::TessControl,
        Stage::TessEvaluation,
        Stage::Geometry,
        Stage::Fragment,
        Stage::Compute,
    ];

    /// The name used in reports and on the command line.
    pub const fn name(self) -> &'static str {
        ["vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute"]
            [self as usize]
    }

    /// The shader type that `glCreateShader` takes.
    pub const fn gl_enum(self) -> u32 {
        [0x8B31, 0x8E88, 0x8E87, 0x8DD9, 0x8B30, 0x91B9][self as usize]
    }

    pub fn from_gl_enum(value: u32) -> Option<Stage> {
        Self::ALL.into_iter().find(|stage| stage.gl_enum() == value)
    }

    pub const fn execution_model(self) -> ExecutionModel {
        use ExecutionModel::*;
        [Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment, GLCompute]
            [self as usize]
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Stage {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|stage| stage.name() == name).ok_or_else(|| {
            format!("`{name}` is not a stage ({})", Self::ALL.map(Stage::name).join(", "))
        })
    }
}

/// A set of stages.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Stages(u8);

impl Stages {
    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & (1 << stage as u8) != 0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The stages in pipeline order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Stage> {
        Stage::ALL.into_iter().filter(move |&stage| self.contains(stage))
    }
}

impl From<Stage> for Stages {
    fn from(stage: Stage) -> Self {
        Stages(1 << stage as u8)
    }
}

impl<T: Into<Stages>> std::ops::BitOrAssign<T> for Stages {
    fn bitor_assign(&mut self, other: T) {
        self.0 |= other.into().0;
    }
}

impl FromIterator<Stage> for Stages {
    fn from_iter<I: IntoIterator<Item = Stage>>(stages: I) -> Self {
        Stages(stages.into_iter().fold(0, |bits, stage| bits | Stages::from(stage).0))
    }
}

impl fmt::Debug for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Stages {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
