//! Which built-ins each stage has, and their types (GLSL 4.60, 7.1).

use crate::Stage;
use crate::ir::{BuiltIn, Scalar, Type, Types};

/// Whether `stage` has `built_in` as an input or output.
pub(crate) fn exists(built_in: BuiltIn, stage: Stage, is_output: bool) -> bool {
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
        // It decorates a constant.
        WorkgroupSize => false,
        NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId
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
        // The rest come with a capability, to which translation holds the target.
        _ => true,
    }
}

/// Whether `ty` is the type of `built_in`. An integer can have either sign.
pub(crate) fn has_right_type(built_in: BuiltIn, types: &Types, ty: Type) -> bool {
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
        NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId => (I32, 3, false),
        VertexId | InstanceId | BaseVertex | BaseInstance | DrawIndex | PrimitiveId
        | InvocationId | Layer | ViewportIndex | PatchVertices | SampleId
        | LocalInvocationIndex => (I32, 1, false),
        _ => return true,
    };
    let element = if is_array { types.as_array(ty).map(|array| array.element) } else { Some(ty) };
    element == Some(Type::vector(scalar, rows))
        || scalar == I32 && element == Some(Type::vector(U32, rows))
}
