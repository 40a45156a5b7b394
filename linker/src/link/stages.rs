//! Which stages go together (OpenGL 4.6, 7.3), and the state that their execution modes declare.

use super::limits::User;
use super::{Global, Linker};
use crate::Stage;
use crate::diagnostic::{Code, Fault};
use crate::ir::{ExecutionMode as M, Interface, Mode};
use crate::query::{Compute, DepthLayout, Fragment, Geometry, Primitive, Spacing, Tessellation};
use crate::target::Limit;

const DOMAINS: [(M, Primitive); 3] = [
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
    owner: &'a Interface<'a>,
    sources: &'a [Interface<'a>],
    errors: &'a mut crate::diagnostic::Diagnostics,
}

impl Modes<'_> {
    #[cold]
    fn error(&mut self, complaint: String) {
        let entry = self.owner.entry;
        let fault: Fault = Code::StageMode.error(format!("the {} stage {complaint}", entry.stage));
        let rule = "a stage declares each mode that it needs, in one way (OpenGL 4.6, 7.3 and C.4)";
        self.errors.push(fault.in_stage(entry.stage).at(entry.word_offset).rule(rule));
    }

    /// The one value that `pick` finds among the modes.
    #[inline]
    fn unique<T: Copy + PartialEq>(
        &mut self,
        what: &str,
        pick: impl Fn(M, Option<u32>) -> Option<T>,
    ) -> Option<T> {
        let modes = self.sources.iter().flat_map(|source| &source.entry.modes);
        let mut found = modes.filter_map(|&(mode, operand)| pick(mode, operand));
        let first = found.next()?;
        if found.any(|other| other != first) {
            self.error(format!("has conflicting execution modes for its {what}"));
        }
        Some(first)
    }

    #[inline]
    fn choice<T: Copy + PartialEq>(&mut self, what: &str, choices: &[(M, T)]) -> Option<T> {
        self.unique(what, |mode, _| choices.iter().find(|choice| choice.0 == mode).map(|c| c.1))
    }

    fn number(&mut self, what: &str, wanted: M) -> Option<u32> {
        self.unique(what, |mode, operand| operand.filter(|_| mode == wanted))
    }

    fn has(&self, mode: M) -> bool {
        self.sources.iter().any(|source| source.entry.has_mode(mode))
    }

    fn require<T>(&mut self, what: &str, value: Option<T>) -> Option<T> {
        if value.is_none() {
            self.error(format!("does not declare {what}"));
        }
        value
    }

    fn patch_size(&mut self) -> Option<u32> {
        let size = self.number("patch size", M::OutputVertices).filter(|&size| size > 0);
        self.require("a patch size above 0 (`OutputVertices`)", size)
    }

    fn tessellation(&mut self) -> Option<Tessellation> {
        let primitive = self.choice("primitive mode", &DOMAINS);
        Some(Tessellation {
            spacing: self.choice("spacing", &SPACINGS).unwrap_or(Spacing::Equal),
            clockwise: self.choice("vertex order", &CLOCKWISE).unwrap_or(false),
            point_mode: self.has(M::PointMode),
            primitive: self
                .require("a primitive mode (`Triangles`, `Quads` or `Isolines`)", primitive)?,
        })
    }

    fn geometry(&mut self) -> Option<Geometry> {
        let input = self.choice("input primitive", &GEOMETRY_INPUTS);
        let output = self.choice("output primitive", &GEOMETRY_OUTPUTS);
        let vertices = self.number("vertex count", M::OutputVertices);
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
        let shared = Global::all(self.owner)
            .filter(|global| global.data.mode == Mode::Shared && global.usage.is_active())
            .map(|global| global.types().facts(global.data.ty).packed_size);
        Some(Compute {
            work_group_size: size.map(|extent| extent.size),
            shared_memory_size: shared.fold(0, u32::saturating_add),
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
        if stages.contains(Stage::Compute) && first != Stage::Compute {
            let rule = "a compute shader is alone in its program (OpenGL 4.6, 7.3)";
            refuse(format!("the program has both a compute and a {first} shader"), rule);
        }
        if !self.options.separable && (Stage::TessControl..=Stage::Geometry).contains(&first) {
            let rule =
                "only a separable program can start after the vertex stage (OpenGL 4.6, 7.3)";
            refuse(format!("the program has a {first} shader but no vertex shader"), rule);
        }
        true
    }

    pub(super) fn link_stage_state(&mut self) {
        let until = |stage| self.stages.partition_point(|other| other.entry.stage < stage);
        for owner in self.stages {
            let stage = owner.entry.stage;
            let sources = match stage {
                Stage::TessControl | Stage::TessEvaluation => {
                    &self.stages[until(Stage::TessControl)..until(Stage::Geometry)]
                }
                _ => std::slice::from_ref(owner),
            };
            let mut modes = Modes { owner, sources, errors: &mut self.errors };
            let state = &mut self.program.state;
            match stage {
                Stage::Vertex => {}
                Stage::TessControl => state.tess_control_output_vertices = modes.patch_size(),
                Stage::TessEvaluation => state.tessellation = modes.tessellation(),
                Stage::Geometry => state.geometry = modes.geometry(),
                Stage::Fragment => state.fragment = Some(modes.fragment()),
                Stage::Compute => state.compute = modes.compute(),
            }
        }
        self.check_state_limits();
    }

    fn check_state_limits(&mut self) {
        let state = self.program.state;
        if let Some(size) = state.tess_control_output_vertices {
            self.fits(
                User::Stage(Stage::TessControl),
                size.into(),
                "vertices in a patch",
                Limit::PatchVertices,
            );
        }
        if let Some(geometry) = state.geometry {
            let user = User::Stage(Stage::Geometry);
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
        if let Some(compute) = state.compute {
            let (user, size) =
                (User::Stage(Stage::Compute), compute.work_group_size.map(u64::from));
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
