//! Which built-ins each stage has (GLSL 4.60, 7.1).

use super::Linker;
use super::parts::{Part, Port};
use super::port_rules::refuse;
use super::side::Side;
use crate::Stage;
use crate::diagnostic::Code;
use crate::ir::{BuiltIn, Mode, Scalar, Type, Types};

/// Whether `stage` has `built_in` as an input or output.
fn exists(built_in: BuiltIn, stage: Stage, is_output: bool) -> bool {
    use BuiltIn::*;
    use Stage::*;
    let reads = |stages: &[Stage]| !is_output && stages.contains(&stage);
    let writes = |stages: &[Stage]| is_output && stages.contains(&stage);
    let per_vertex =
        || reads(&[TessControl, TessEvaluation, Geometry]) || is_output && stage < Fragment;
    match built_in {
        Position | PointSize => per_vertex(),
        ClipDistance | CullDistance => per_vertex() || reads(&[Fragment]),
        VertexId | InstanceId | BaseVertex | BaseInstance | DrawIndex => reads(&[Vertex]),
        PrimitiveId => {
            reads(&[TessControl, TessEvaluation, Geometry, Fragment]) || writes(&[Geometry])
        }
        InvocationId => reads(&[TessControl, Geometry]),
        Layer | ViewportIndex => reads(&[Fragment]) || writes(&[Vertex, TessEvaluation, Geometry]),
        TessLevelOuter | TessLevelInner => reads(&[TessEvaluation]) || writes(&[TessControl]),
        TessCoord => reads(&[TessEvaluation]),
        PatchVertices => reads(&[TessControl, TessEvaluation]),
        FragCoord | PointCoord | FrontFacing | SampleId | SamplePosition | HelperInvocation => {
            reads(&[Fragment])
        }
        SampleMask => stage == Fragment,
        FragDepth | FragStencilRefEXT => writes(&[Fragment]),
        NumWorkgroups | WorkgroupSize | WorkgroupId | LocalInvocationId | GlobalInvocationId
        | LocalInvocationIndex | NumSubgroups | SubgroupId => reads(&[Compute]),
        // The rest come with a capability, which the target has already allowed.
        _ => true,
    }
}

/// Whether `ty` is the type of `built_in`. An integer can have either sign.
fn has_right_type(built_in: BuiltIn, types: &Types, ty: Type) -> bool {
    use BuiltIn::*;
    use Scalar::{Bool, F32, I32, U32};
    let (scalar, rows, is_array) = match built_in {
        Position | FragCoord => (F32, 4, false),
        TessCoord => (F32, 3, false),
        PointCoord | SamplePosition => (F32, 2, false),
        PointSize | FragDepth => (F32, 1, false),
        ClipDistance | CullDistance | TessLevelOuter | TessLevelInner => (F32, 1, true),
        FrontFacing | HelperInvocation => (Bool, 1, false),
        SampleMask => (I32, 1, true),
        NumWorkgroups | WorkgroupSize | WorkgroupId | LocalInvocationId | GlobalInvocationId => {
            (I32, 3, false)
        }
        VertexId | InstanceId | BaseVertex | BaseInstance | DrawIndex | PrimitiveId
        | InvocationId | Layer | ViewportIndex | PatchVertices | SampleId
        | LocalInvocationIndex => (I32, 1, false),
        _ => return true,
    };
    let element = if is_array { types.as_array(ty).map(|array| array.element) } else { Some(ty) };
    element == Some(Type::vector(scalar, rows))
        || scalar == I32 && element == Some(Type::vector(U32, rows))
}

impl Linker<'_> {
    /// Checks a built-in and counts it into `side`. Says whether it is sound.
    #[inline(never)]
    pub(super) fn check_built_in(
        &mut self,
        port: &Port<'_>,
        part: &Part<'_>,
        built_in: BuiltIn,
        side: &mut Side,
    ) -> bool {
        let global = &port.global;
        side.sums.built_in_blocks +=
            u32::from(part.member.is_some_and(|(index, _)| index == 0) && part.element == 0);
        let is_placed = part.placement.location.is_some() || part.placement.component.is_some();
        let (complaint, rule) = if is_placed || global.data.placement.location.is_some() {
            (
                "has a `Location` or `Component`".to_owned(),
                "built-ins have neither (OpenGL 4.6, 7.4.2)",
            )
        } else if part.member.is_some() && side.sums.built_in_blocks > 1 {
            (
                "is a second block of built-ins".to_owned(),
                "an interface has at most one (OpenGL 4.6, 7.4.2)",
            )
        } else if !port.reaches(part) {
            return true;
        } else if !exists(built_in, global.stage, port.is_output()) {
            (
                format!("is the built-in `{built_in:?}`"),
                "this stage has no such input or output (GLSL 4.60, 7.1)",
            )
        } else if !has_right_type(built_in, global.types(), part.ty) {
            (
                format!(
                    "gives the built-in `{built_in:?}` the type `{}`",
                    global.declarations.glsl(part.ty, "")
                ),
                "a built-in has the type of its GLSL variable (GLSL 4.60, 7.1)",
            )
        } else {
            let components = u64::from(global.types().facts(part.ty).packed_size / 4);
            match built_in {
                BuiltIn::ClipDistance => side.sums.distances[0] += components,
                BuiltIn::CullDistance => side.sums.distances[1] += components,
                BuiltIn::Position => side.sums.position_components += components,
                _ => {}
            }
            if !port.is_patch && global.data.mode != Mode::SystemValue {
                side.sums.components[0] += components;
                side.sums.built_in_components += components;
            }
            return true;
        };
        refuse(&mut self.errors, port, Code::BuiltIn, &complaint, rule)
    }
}
