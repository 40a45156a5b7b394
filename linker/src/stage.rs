//! GL's shader stages, and the one table of their properties.

use crate::limits::Limit;
use serde::{Deserialize, Serialize};
use spirv::{Capability, ExecutionModel};
use std::{fmt, str::FromStr};

/// A shader stage. The stages of one pipeline sort in the order in which they run.
///
/// ```
/// # use glspv_linker as glspv;
/// use glspv::{PipelineKind, Stage};
///
/// let stage: Stage = "tess_evaluation".parse()?;
/// assert_eq!(stage.properties().pipeline, PipelineKind::Graphics);
/// assert!(stage.properties().has_arrayed_inputs && !stage.properties().has_derivatives);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// The vertex shader.
    Vertex,
    /// The tessellation control shader.
    TessControl,
    /// The tessellation evaluation shader.
    TessEvaluation,
    /// The geometry shader.
    Geometry,
    /// The fragment shader.
    Fragment,
    /// The compute shader.
    Compute,
}

/// A kind of pipeline. All stages of a program belong to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PipelineKind {
    /// Runs for draw calls.
    Graphics,
    /// Runs for dispatches.
    Compute,
}

/// What sets a stage apart from the others. [`Stage::properties`] gives it.
#[derive(Debug)]
#[non_exhaustive]
pub struct StageProperties {
    /// The name used in reports and on the command line.
    pub name: &'static str,
    /// The shader type that `glCreateShader` takes.
    pub gl_enum: u32,
    /// Its bit for `glUseProgramStages`.
    pub gl_bit: u32,
    /// The enum of its `REFERENCED_BY_*` property.
    pub gl_referenced_by: u32,
    /// What `OpEntryPoint` calls it.
    pub execution_model: ExecutionModel,
    /// The capability that its execution model needs.
    pub capability: Capability,
    /// The kind of pipeline that it belongs to.
    pub pipeline: PipelineKind,
    /// Whether its inputs, other than patches, have an array element for each vertex.
    pub has_arrayed_inputs: bool,
    /// Whether its outputs, other than patches, have an array element for each vertex.
    pub has_arrayed_outputs: bool,
    /// Whether it runs before the rasterizer, and so writes `gl_PerVertex`.
    pub processes_vertices: bool,
    /// Whether its outputs can go to transform feedback and the rasterizer.
    pub can_feed_rasterizer: bool,
    /// Whether it has derivatives, and so implicit levels of detail.
    pub has_derivatives: bool,
    /// Whether it runs in work groups, which have shared memory.
    pub has_work_groups: bool,
    /// Which of a target's limits apply to it.
    pub limits: StageLimits,
}

/// The limits that each stage has its own of.
#[derive(Debug)]
#[non_exhaustive]
pub struct StageLimits {
    /// On the components of loose uniforms.
    pub uniform_components: Limit,
    /// On the components of loose uniforms and uniform blocks together.
    pub combined_uniform_components: Limit,
    /// On uniform blocks.
    pub uniform_blocks: Limit,
    /// On storage blocks.
    pub storage_blocks: Limit,
    /// On samplers.
    pub texture_units: Limit,
    /// On images.
    pub images: Limit,
    /// On atomic counters.
    pub counters: Limit,
    /// On atomic counter buffers.
    pub counter_buffers: Limit,
    /// On input components, or vertex attributes; `None` if all inputs are built in.
    pub inputs: Option<Limit>,
    /// On output components, or draw buffers; `None` if it has no outputs.
    pub outputs: Option<Limit>,
}

/// A row for each of [`Stage::ALL`].
const PROPERTIES: &[StageProperties; Stage::ALL.len()] = &[
    StageProperties {
        name: "vertex",
        gl_enum: 0x8B31,
        gl_bit: 0x01,
        gl_referenced_by: 0x9306,
        execution_model: ExecutionModel::Vertex,
        capability: Capability::Shader,
        pipeline: PipelineKind::Graphics,
        has_arrayed_inputs: false,
        has_arrayed_outputs: false,
        processes_vertices: true,
        can_feed_rasterizer: true,
        has_derivatives: false,
        has_work_groups: false,
        limits: StageLimits {
            uniform_components: Limit::VertexUniformComponents,
            combined_uniform_components: Limit::CombinedVertexUniformComponents,
            uniform_blocks: Limit::VertexUniformBlocks,
            storage_blocks: Limit::VertexShaderStorageBlocks,
            texture_units: Limit::VertexTextureImageUnits,
            images: Limit::VertexImageUniforms,
            counters: Limit::VertexAtomicCounters,
            counter_buffers: Limit::VertexAtomicCounterBuffers,
            inputs: Some(Limit::VertexAttribs),
            outputs: Some(Limit::VertexOutputComponents),
        },
    },
    StageProperties {
        name: "tess_control",
        gl_enum: 0x8E88,
        gl_bit: 0x08,
        gl_referenced_by: 0x9307,
        execution_model: ExecutionModel::TessellationControl,
        capability: Capability::Tessellation,
        pipeline: PipelineKind::Graphics,
        has_arrayed_inputs: true,
        has_arrayed_outputs: true,
        processes_vertices: true,
        can_feed_rasterizer: false,
        has_derivatives: false,
        has_work_groups: false,
        limits: StageLimits {
            uniform_components: Limit::TessControlUniformComponents,
            combined_uniform_components: Limit::CombinedTessControlUniformComponents,
            uniform_blocks: Limit::TessControlUniformBlocks,
            storage_blocks: Limit::TessControlShaderStorageBlocks,
            texture_units: Limit::TessControlTextureImageUnits,
            images: Limit::TessControlImageUniforms,
            counters: Limit::TessControlAtomicCounters,
            counter_buffers: Limit::TessControlAtomicCounterBuffers,
            inputs: Some(Limit::TessControlInputComponents),
            outputs: Some(Limit::TessControlOutputComponents),
        },
    },
    StageProperties {
        name: "tess_evaluation",
        gl_enum: 0x8E87,
        gl_bit: 0x10,
        gl_referenced_by: 0x9308,
        execution_model: ExecutionModel::TessellationEvaluation,
        capability: Capability::Tessellation,
        pipeline: PipelineKind::Graphics,
        has_arrayed_inputs: true,
        has_arrayed_outputs: false,
        processes_vertices: true,
        can_feed_rasterizer: true,
        has_derivatives: false,
        has_work_groups: false,
        limits: StageLimits {
            uniform_components: Limit::TessEvaluationUniformComponents,
            combined_uniform_components: Limit::CombinedTessEvaluationUniformComponents,
            uniform_blocks: Limit::TessEvaluationUniformBlocks,
            storage_blocks: Limit::TessEvaluationShaderStorageBlocks,
            texture_units: Limit::TessEvaluationTextureImageUnits,
            images: Limit::TessEvaluationImageUniforms,
            counters: Limit::TessEvaluationAtomicCounters,
            counter_buffers: Limit::TessEvaluationAtomicCounterBuffers,
            inputs: Some(Limit::TessEvaluationInputComponents),
            outputs: Some(Limit::TessEvaluationOutputComponents),
        },
    },
    StageProperties {
        name: "geometry",
        gl_enum: 0x8DD9,
        gl_bit: 0x04,
        gl_referenced_by: 0x9309,
        execution_model: ExecutionModel::Geometry,
        capability: Capability::Geometry,
        pipeline: PipelineKind::Graphics,
        has_arrayed_inputs: true,
        has_arrayed_outputs: false,
        processes_vertices: true,
        can_feed_rasterizer: true,
        has_derivatives: false,
        has_work_groups: false,
        limits: StageLimits {
            uniform_components: Limit::GeometryUniformComponents,
            combined_uniform_components: Limit::CombinedGeometryUniformComponents,
            uniform_blocks: Limit::GeometryUniformBlocks,
            storage_blocks: Limit::GeometryShaderStorageBlocks,
            texture_units: Limit::GeometryTextureImageUnits,
            images: Limit::GeometryImageUniforms,
            counters: Limit::GeometryAtomicCounters,
            counter_buffers: Limit::GeometryAtomicCounterBuffers,
            inputs: Some(Limit::GeometryInputComponents),
            outputs: Some(Limit::GeometryOutputComponents),
        },
    },
    StageProperties {
        name: "fragment",
        gl_enum: 0x8B30,
        gl_bit: 0x02,
        gl_referenced_by: 0x930A,
        execution_model: ExecutionModel::Fragment,
        capability: Capability::Shader,
        pipeline: PipelineKind::Graphics,
        has_arrayed_inputs: false,
        has_arrayed_outputs: false,
        processes_vertices: false,
        can_feed_rasterizer: false,
        has_derivatives: true,
        has_work_groups: false,
        limits: StageLimits {
            uniform_components: Limit::FragmentUniformComponents,
            combined_uniform_components: Limit::CombinedFragmentUniformComponents,
            uniform_blocks: Limit::FragmentUniformBlocks,
            storage_blocks: Limit::FragmentShaderStorageBlocks,
            texture_units: Limit::TextureImageUnits,
            images: Limit::FragmentImageUniforms,
            counters: Limit::FragmentAtomicCounters,
            counter_buffers: Limit::FragmentAtomicCounterBuffers,
            inputs: Some(Limit::FragmentInputComponents),
            outputs: Some(Limit::DrawBuffers),
        },
    },
    StageProperties {
        name: "compute",
        gl_enum: 0x91B9,
        gl_bit: 0x20,
        gl_referenced_by: 0x930B,
        execution_model: ExecutionModel::GLCompute,
        capability: Capability::Shader,
        pipeline: PipelineKind::Compute,
        has_arrayed_inputs: false,
        has_arrayed_outputs: false,
        processes_vertices: false,
        can_feed_rasterizer: false,
        has_derivatives: false,
        has_work_groups: true,
        limits: StageLimits {
            uniform_components: Limit::ComputeUniformComponents,
            combined_uniform_components: Limit::CombinedComputeUniformComponents,
            uniform_blocks: Limit::ComputeUniformBlocks,
            storage_blocks: Limit::ComputeShaderStorageBlocks,
            texture_units: Limit::ComputeTextureImageUnits,
            images: Limit::ComputeImageUniforms,
            counters: Limit::ComputeAtomicCounters,
            counter_buffers: Limit::ComputeAtomicCounterBuffers,
            inputs: None,
            outputs: None,
        },
    },
];

impl Stage {
    /// Every stage, in sorted order.
    pub const ALL: [Stage; 6] = [
        Stage::Vertex,
        Stage::TessControl,
        Stage::TessEvaluation,
        Stage::Geometry,
        Stage::Fragment,
        Stage::Compute,
    ];

    /// Its row in the table of stages.
    #[inline]
    pub const fn properties(self) -> &'static StageProperties {
        &PROPERTIES[self as usize]
    }

    /// The name used in reports and on the command line.
    pub const fn name(self) -> &'static str {
        self.properties().name
    }

    /// The shader type that `glCreateShader` takes.
    pub const fn gl_enum(self) -> u32 {
        self.properties().gl_enum
    }

    /// The stage of a shader type.
    pub fn from_gl_enum(value: u32) -> Option<Stage> {
        Self::ALL.into_iter().find(|stage| stage.gl_enum() == value)
    }

    /// What `OpEntryPoint` calls it.
    #[inline]
    pub const fn execution_model(self) -> ExecutionModel {
        self.properties().execution_model
    }
}

/// A value for every [`Stage`], which indexes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerStage<T>([T; Stage::ALL.len()]);

impl<T> std::ops::Index<Stage> for PerStage<T> {
    type Output = T;

    fn index(&self, stage: Stage) -> &T {
        &self.0[stage as usize]
    }
}

impl<T> std::ops::IndexMut<Stage> for PerStage<T> {
    fn index_mut(&mut self, stage: Stage) -> &mut T {
        &mut self.0[stage as usize]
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
    /// Whether `stage` is one of them.
    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & (1 << stage as u8) != 0
    }

    /// Whether there is none.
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
