//! Which built-ins each stage has (GLSL 4.60, 7.1).

use super::Linker;
use super::locations::LocationTable;
use super::parts::{Part, Port};
use super::port_rules::refuse;
use crate::Stage;
use crate::diagnostic::Code;
use crate::ir::{BuiltIn, Mode, Scalar, Type, Types};

/// Whether `stage` has `built_in` as an input or output.
fn exists(built_in: BuiltIn, stage: Stage, is_output: bool) -> bool {
    use BuiltIn::*;
    use Stage::*;
    let reads = |stages: &[Stage]| !is_output && stages.contains(&stage);
    let writes = |stages: &[Stage]| is_output && stages.contains(&stage);
    let properties = stage.properties();
    let per_vertex =
        || if is_output { properties.processes_vertices } else { properties.has_arrayed_inputs };
    match built_in {
        Position | PointSize | SecondaryPositionNV => per_vertex(),
        ViewportMaskNV | SecondaryViewportMaskNV => is_output && per_vertex(),
        ClipDistance | CullDistance => per_vertex() || reads(&[Fragment]),
        VertexId | InstanceId | BaseVertex | BaseInstance | DrawIndex => reads(&[Vertex]),
        PrimitiveId => {
            reads(&[TessControl, TessEvaluation, Geometry, Fragment]) || writes(&[Geometry])
        }
        InvocationId => reads(&[TessControl, Geometry]),
        Layer | ViewportIndex => reads(&[Fragment]) || is_output && properties.can_feed_rasterizer,
        TessLevelOuter | TessLevelInner => reads(&[TessEvaluation]) || writes(&[TessControl]),
        TessCoord => reads(&[TessEvaluation]),
        PatchVertices => reads(&[TessControl, TessEvaluation]),
        FragCoord | PointCoord | FrontFacing | SampleId | SamplePosition | HelperInvocation => {
            reads(&[Fragment])
        }
        SampleMask => stage == Fragment,
        FragDepth | FragStencilRefEXT => writes(&[Fragment]),
        NumWorkgroups | WorkgroupSize | WorkgroupId | LocalInvocationId | GlobalInvocationId
        | LocalInvocationIndex | NumSubgroups | SubgroupId => {
            !is_output && properties.has_work_groups
        }
        SubgroupSize
        | SubgroupLocalInvocationId
        | SubgroupEqMask
        | SubgroupGeMask
        | SubgroupGtMask
        | SubgroupLeMask
        | SubgroupLtMask => !is_output,
        BaryCoordNoPerspAMD
        | BaryCoordNoPerspCentroidAMD
        | BaryCoordNoPerspSampleAMD
        | BaryCoordSmoothAMD
        | BaryCoordSmoothCentroidAMD
        | BaryCoordSmoothSampleAMD
        | BaryCoordPullModelAMD
        | BaryCoordKHR
        | BaryCoordNoPerspKHR => reads(&[Fragment]),
        // The rest come with a capability, which the target has already allowed.
        _ => true,
    }
}

/// Whether `ty` is the type of `built_in`. An integer can have either sign.
fn has_right_type(built_in: BuiltIn, types: &Types, ty: Type) -> bool {
    use BuiltIn::*;
    use Scalar::{Bool, F32, I32, U32};
    let (scalar, rows, is_array) = match built_in {
        Position | FragCoord | SecondaryPositionNV => (F32, 4, false),
        TessCoord | BaryCoordPullModelAMD | BaryCoordKHR | BaryCoordNoPerspKHR => (F32, 3, false),
        BaryCoordNoPerspAMD
        | BaryCoordNoPerspCentroidAMD
        | BaryCoordNoPerspSampleAMD
        | BaryCoordSmoothAMD
        | BaryCoordSmoothCentroidAMD
        | BaryCoordSmoothSampleAMD => (F32, 2, false),
        PointCoord | SamplePosition => (F32, 2, false),
        PointSize | FragDepth => (F32, 1, false),
        ClipDistance | CullDistance | TessLevelOuter | TessLevelInner => (F32, 1, true),
        FrontFacing | HelperInvocation => (Bool, 1, false),
        SampleMask | ViewportMaskNV | SecondaryViewportMaskNV => (I32, 1, true),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
            // ARB_shader_ballot declares them as `uint64_t`, and some compilers keep that type.
            if ty == Type::vector(Scalar::U64, 1) {
                return true;
            }
            (I32, 4, false)
        }
        SubgroupSize
        | SubgroupLocalInvocationId
        | NumSubgroups
        | SubgroupId
        | FragStencilRefEXT => (I32, 1, false),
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
    /// Checks a built-in and counts it into `table`. Says whether it is sound.
    pub(super) fn check_built_in(
        &mut self,
        port: &Port<'_>,
        part: &Part<'_>,
        built_in: BuiltIn,
        table: &mut LocationTable,
    ) -> bool {
        let global = &port.global;
        table.sums.built_in_blocks += u32::from(
            part.member.is_some_and(|(index, _)| index == 0)
                && part.element == 0
                && !port.is_passed_on(),
        );
        let is_placed = part.placement.location.is_some() || part.placement.component.is_some();
        let (complaint, rule) = if is_placed || global.data.placement.location.is_some() {
            (
                "has a `Location` or `Component`".to_owned(),
                "built-ins have neither (OpenGL 4.6, 7.4.2)",
            )
        } else if part.member.is_some() && table.sums.built_in_blocks > 1 {
            (
                "is a second block of built-ins".to_owned(),
                "an interface has at most one (OpenGL 4.6, 7.4.2)",
            )
        } else if !port.reaches(part) {
            return true;
        } else if !exists(built_in, global.stage, port.is_output) {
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
                BuiltIn::ClipDistance => table.sums.distances[0] += components,
                BuiltIn::CullDistance => table.sums.distances[1] += components,
                BuiltIn::Position => table.sums.position_components += components,
                BuiltIn::ViewportMaskNV | BuiltIn::ViewportIndex | BuiltIn::Layer => {
                    table.sums.has_viewport_outputs |= port.is_output;
                }
                _ => {}
            }
            if !port.is_patch && global.data.mode != Mode::SystemValue {
                table.sums.components[0] += components;
                table.sums.built_in_components += components;
            }
            return true;
        };
        refuse(&mut self.errors, port, Code::BuiltIn, &complaint, rule)
    }
}
