//! Which stages go together (OpenGL 4.6, 7.3), and the state that their execution modes declare.

use super::limits::User;
use super::parts::Port;
use super::{Global, Linker, shared_memory};
use crate::Stage;
use crate::diagnostic::{Code, Diagnostics, Fault};
use crate::ir::{ExecutionMode as M, Interface};
use crate::query::{Compute, DepthLayout, Fragment, Geometry, Primitive, Spacing, Tessellation};
use crate::target::Limit;

const CONFLICT: &str = "has conflicting execution modes for its";

pub(super) const DOMAINS: [(M, Primitive); 3] = [
    (M::Triangles, Primitive::Triangles),
    (M::Quads, Primitive::Quads),
    (M::Isolines, Primitive::Isolines),
];
const SPACINGS: [(M, Spacing); 3] = [
    (M::SpacingEqual, Spacing::Equal),
    (M::SpacingFractionalOdd, Spacing::FractionalOdd),
    (M::SpacingFractionalEven, Spacing::FractionalEven),
];
const CLOCKWISE: [(M, bool); 2] = [(M::VertexOrderCw, true), (M::VertexOrderCcw, false)];
const GEOMETRY_INPUTS: [(M, Primitive); 5] = [
    (M::InputPoints, Primitive::Points),
    (M::InputLines, Primitive::Lines),
    (M::InputLinesAdjacency, Primitive::LinesAdjacency),
    (M::Triangles, Primitive::Triangles),
    (M::InputTrianglesAdjacency, Primitive::TrianglesAdjacency),
];
const GEOMETRY_OUTPUTS: [(M, Primitive); 3] = [
    (M::OutputPoints, Primitive::Points),
    (M::OutputLineStrip, Primitive::LineStrip),
    (M::OutputTriangleStrip, Primitive::TriangleStrip),
];
const UPPER_LEFT: [(M, bool); 2] = [(M::OriginUpperLeft, true), (M::OriginLowerLeft, false)];
const DEPTH_LAYOUTS: [(M, DepthLayout); 3] = [
    (M::DepthGreater, DepthLayout::Greater),
    (M::DepthLess, DepthLayout::Less),
    (M::DepthUnchanged, DepthLayout::Unchanged),
];

/// The execution modes that decide one stage's state. The tessellation stages share theirs.
struct Modes<'a> {
    /// The stage that errors are about.
    owner: &'a Interface<'a>,
    sources: &'a [Interface<'a>],
    /// The [`bit`] of each mode that the sources have.
    declared: u64,
    errors: &'a mut Diagnostics,
}

/// A bit of its own for each mode that decides any state.
fn bit(mode: M) -> u64 {
    1 << if mode == M::PostDepthCoverage { 62 } else { (mode as u32).min(63) }
}

impl<'a> Modes<'a> {
    #[inline]
    fn new(
        owner: &'a Interface<'a>,
        sources: &'a [Interface<'a>],
        errors: &'a mut Diagnostics,
    ) -> Self {
        let mut declared = 0;
        for source in sources {
            source.entry.modes.iter().for_each(|&(mode, _)| declared |= bit(mode));
        }
        Modes { owner, sources, declared, errors }
    }

    #[cold]
    fn error(&mut self, complaint: &str, what: &str) {
        let entry = self.owner.entry;
        let fault: Fault =
            Code::StageMode.error(format!("the {} stage {complaint} {what}", entry.stage));
        let rule = "a stage declares each mode that it needs, in one way (OpenGL 4.6, 7.3 and C.4)";
        self.errors.push(fault.in_stage(entry.stage).at(entry.word_offset).rule(rule));
    }

    #[inline]
    fn choice<T: Copy>(&mut self, what: &str, choices: &[(M, T)]) -> Option<T> {
        let chosen = self.declared & choices.iter().fold(0, |all, choice| all | bit(choice.0));
        if chosen & chosen.wrapping_sub(1) != 0 {
            self.error(CONFLICT, what);
        }
        choices.iter().find(|choice| self.has(choice.0)).map(|choice| choice.1)
    }

    fn number(&mut self, what: &str, wanted: M) -> Option<u32> {
        let modes = self.sources.iter().flat_map(|source| &source.entry.modes);
        let mut found = modes.filter_map(|&(mode, operand)| operand.filter(|_| mode == wanted));
        let first = found.next()?;
        if found.any(|other| other != first) {
            self.error(CONFLICT, what);
        }
        Some(first)
    }

    fn has(&self, mode: M) -> bool {
        self.declared & bit(mode) != 0
    }

    fn require<T>(&mut self, what: &str, value: Option<T>) -> Option<T> {
        if value.is_none() {
            self.error("does not declare", what);
        }
        value
    }

    fn patch_size(&mut self) -> Option<u32> {
        let size = self.number("patch size", M::OutputVertices).filter(|&size| size > 0);
        self.require("a patch size above 0 (`OutputVertices`)", size)
    }

    fn tessellation_choices(&mut self) -> (Option<Primitive>, Option<Spacing>, Option<bool>) {
        (
            self.choice("primitive mode", &DOMAINS),
            self.choice("spacing", &SPACINGS),
            self.choice("vertex order", &CLOCKWISE),
        )
    }

    fn tessellation(&mut self) -> Option<Tessellation> {
        let (primitive, spacing, clockwise) = self.tessellation_choices();
        Some(Tessellation {
            spacing: spacing.unwrap_or(Spacing::Equal),
            clockwise: clockwise.unwrap_or(false),
            point_mode: self.has(M::PointMode),
            primitive: self
                .require("a primitive mode (`Triangles`, `Quads` or `Isolines`)", primitive)?,
        })
    }

    fn geometry(&mut self, is_passthrough: bool) -> Option<Geometry> {
        let input = self.choice("input primitive", &GEOMETRY_INPUTS);
        let mut output = self.choice("output primitive", &GEOMETRY_OUTPUTS);
        let mut vertices = self.number("vertex count", M::OutputVertices);
        if is_passthrough {
            vertices = input.map(Primitive::vertices);
            output = input.map(|input| match input {
                Primitive::Lines => Primitive::LineStrip,
                Primitive::Triangles => Primitive::TriangleStrip,
                other => other,
            });
        }
        let invocations = self.number("invocation count", M::Invocations).or(Some(1));
        let input = self.require("an input primitive", input);
        let output = self.require("an output primitive", output);
        let vertices = self.require("a maximum vertex count (`OutputVertices`)", vertices);
        let invocations =
            self.require("an invocation count above 0", invocations.filter(|&n| n > 0));
        Some(Geometry {
            input: input?,
            output: output?,
            vertices_out: vertices?,
            invocations: invocations?,
        })
    }

    fn fragment(&mut self) -> Fragment {
        let replaced = self.has(M::DepthReplacing).then_some(DepthLayout::Any);
        Fragment {
            origin_upper_left: self.choice("origin", &UPPER_LEFT).unwrap_or(false),
            pixel_center_integer: self.has(M::PixelCenterInteger),
            early_fragment_tests: self.has(M::EarlyFragmentTests),
            post_depth_coverage: self.has(M::PostDepthCoverage),
            depth: self.choice("depth layout", &DEPTH_LAYOUTS).or(replaced),
        }
    }

    fn compute(&mut self) -> Option<Compute> {
        let size =
            self.require("a work group size (`LocalSize`)", self.owner.entry.work_group_size)?;
        Some(Compute {
            work_group_size: size.map(|extent| extent.size),
            shared_memory_size: shared_memory::size(self.owner),
        })
    }
}

impl Linker<'_> {
    /// Whether the link can go on to the stages' contents.
    pub(super) fn check_stage_combination(&mut self) -> bool {
        let stages: crate::Stages = self.stages.iter().map(|stage| stage.entry.stage).collect();
        self.program.stages = stages;
        let mut refuse = |message: String, rule| {
            self.errors.push(Code::StageCombination.error(message).rule(rule))
        };
        if stages.is_empty() {
            refuse(
                "the program has no shaders".into(),
                "a program has at least one stage (OpenGL 4.6, 7.3)",
            );
            return false;
        }
        if let Some(pair) =
            self.stages.windows(2).find(|pair| pair[0].entry.stage == pair[1].entry.stage)
        {
            let rule = "a SPIR-V stage comes from exactly one shader (ARB_gl_spirv)";
            refuse(format!("the program has more than one {} shader", pair[0].entry.stage), rule);
            return false;
        }
        let first = self.stages[0].entry.stage;
        let pipeline = first.properties().pipeline;
        if let Some(other) =
            self.stages.iter().find(|it| it.entry.stage.properties().pipeline != pipeline)
        {
            let other = other.entry.stage;
            let rule = "a compute shader is alone in its program (OpenGL 4.6, 7.3)";
            refuse(format!("the program has both a {other} and a {first} shader"), rule);
        }
        if !self.options.separable && first.properties().has_arrayed_inputs {
            let rule =
                "only a separable program can start after the vertex stage (OpenGL 4.6, 7.3)";
            refuse(format!("the program has a {first} shader but no vertex shader"), rule);
        }
        true
    }

    pub(super) fn link_stage_state(&mut self) {
        let is_tessellation = |stage| matches!(stage, Stage::TessControl | Stage::TessEvaluation);
        let share_modes = |a: &Interface<'_>, b: &Interface<'_>| {
            is_tessellation(a.entry.stage) && is_tessellation(b.entry.stage)
        };
        for sources in self.stages.chunk_by(share_modes) {
            match sources[0].entry.stage {
                Stage::Vertex => {}
                Stage::Fragment => {
                    let mut modes = Modes::new(&sources[0], sources, &mut self.errors);
                    self.program.state.fragment = Some(modes.fragment());
                }
                _ => self.link_limited_state(sources),
            }
        }
        self.check_state_limits();
    }

    /// For the stages whose state the target limits: one, or the tessellation stages together.
    #[cold]
    fn link_limited_state(&mut self, sources: &[Interface<'_>]) {
        let mut modes = Modes::new(&sources[0], sources, &mut self.errors);
        let state = &mut self.program.state;
        for owner in sources {
            modes.owner = owner;
            match owner.entry.stage {
                Stage::Vertex | Stage::Fragment => {}
                Stage::TessControl => {
                    state.tess_control_output_vertices = modes.patch_size();
                    if sources.len() == 1 {
                        modes.tessellation_choices();
                    }
                }
                Stage::TessEvaluation => state.tessellation = modes.tessellation(),
                Stage::Geometry => {
                    self.is_passthrough =
                        Global::all(owner).any(|global| Port::new(global).is_passthrough);
                    state.geometry = modes.geometry(self.is_passthrough);
                }
                Stage::Compute => state.compute = modes.compute(),
            }
        }
    }

    fn check_state_limits(&mut self) {
        if let Some(size) = self.program.state.tess_control_output_vertices {
            let user = User::stage(Stage::TessControl);
            self.fits(user, size.into(), "vertices in a patch", Limit::PatchVertices);
        }
        if let Some(geometry) = self.program.state.geometry {
            let user = User::stage(Stage::Geometry);
            self.fits(
                user,
                geometry.vertices_out.into(),
                "output vertices",
                Limit::GeometryOutputVertices,
            );
            self.fits(
                user,
                geometry.invocations.into(),
                "invocations",
                Limit::GeometryShaderInvocations,
            );
        }
        if let Some(compute) = self.program.state.compute {
            let user = User::stage(Stage::Compute);
            let size = compute.work_group_size.map(u64::from);
            for (extent, limit) in size.into_iter().zip(Limit::WORK_GROUP_SIZE) {
                self.fits(user, extent, "invocations along one axis", limit);
            }
            let invocations = size.into_iter().fold(1, u64::saturating_mul);
            self.fits(
                user,
                invocations,
                "invocations in a work group",
                Limit::ComputeWorkGroupInvocations,
            );
            let shared = compute.shared_memory_size.into();
            self.fits(user, shared, "bytes of shared memory", Limit::ComputeSharedMemorySize);
        }
    }
}
