#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_clock : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_KHR_memory_scope_semantics : require
#if FRAGMENT
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(pixel_interlock_ordered) in;
layout(location = 0) in Varyings { vec4 list[2]; } varyings;
#elif COMPUTE
#extension GL_EXT_shader_atomic_int64 : require
shared uint tile;
shared int64_t wide;
#endif
layout(binding = 0) uniform atomic_uint counters[2];
#define c counters[1]
#define ATOMICS(a) keep(atomicAdd(a, a)); keep(atomicMin(a, a)); keep(atomicMax(a, a)); keep(atomicAnd(a, a)); \
    keep(atomicOr(a, a)); keep(atomicXor(a, a)); keep(atomicExchange(a, a)); keep(atomicCompSwap(a, a, a)); \
    atomicStore(a, atomicLoad(a, gl_ScopeWorkgroup, 0, 0), gl_ScopeWorkgroup, 0, 0);
void main() {
    ATOMICS(i.y) ATOMICS(u[i.x]) keep(atomicExchange(v.x, v.y));
    keep(atomicCounter(c)); keep(atomicCounterIncrement(c)); keep(atomicCounterDecrement(c));
    keep(atomicCounterAdd(c, 1)); keep(atomicCounterSubtract(c, 1)); keep(atomicCounterMin(c, 1));
    keep(atomicCounterMax(c, 1)); keep(atomicCounterAnd(c, 1)); keep(atomicCounterOr(c, 1));
    keep(atomicCounterXor(c, 1)); keep(atomicCounterExchange(c, 1)); keep(atomicCounterCompSwap(c, 1, 2));
    memoryBarrier(); memoryBarrierAtomicCounter(); memoryBarrierBuffer(); memoryBarrierImage();
    keep(anyInvocation(b.x)); keep(allInvocations(b.x)); keep(allInvocationsEqual(b.x));
    keep(ballotARB(b.x)); keep(readInvocationARB(v, u.x)); keep(readFirstInvocationARB(i));
    keep(gl_SubGroupEqMaskARB); keep(gl_SubGroupInvocationARB); keep(gl_SubGroupSizeARB);
    keep(clock2x32ARB()); keep(clockRealtimeEXT());
#if STAGE == 0
    keep(gl_VertexID + gl_InstanceID + gl_DrawID + gl_BaseVertex + gl_BaseInstance);
    gl_Position = v; gl_PointSize = 1; gl_ClipDistance[1] = 1; gl_CullDistance[0] = 1;
#elif STAGE == 1
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_PatchVerticesIn - 1].gl_Position;
    barrier();
    gl_TessLevelOuter[i.x] = gl_PrimitiveID; gl_TessLevelInner[0] = gl_out[0].gl_Position.x;
#elif STAGE == 2
    gl_Position = gl_in[1].gl_Position * gl_TessCoord.x * gl_TessLevelOuter[0];
#elif STAGE == 3
    gl_Layer = gl_InvocationID; gl_ViewportIndex = gl_PrimitiveIDIn; gl_PrimitiveID = 1;
    EmitVertex(); EndPrimitive(); EmitStreamVertex(1); EndStreamPrimitive(1);
#elif FRAGMENT
    beginInvocationInterlockARB(); endInvocationInterlockARB();
    keep(dFdx(v) + dFdy(v) + fwidth(v) + dFdxFine(v) + dFdyFine(v) + fwidthFine(v));
    keep(dFdxCoarse(v.x) + dFdyCoarse(v.x) + fwidthCoarse(v.x));
    keep(interpolateAtCentroid(varyings.list[i.x])); keep(interpolateAtSample(varyings.list[0].y, i.x));
    keep(interpolateAtOffset(varyings.list[1], v.xy));
    keep(gl_FragCoord); keep(gl_FrontFacing); keep(gl_PointCoord); keep(gl_SamplePosition);
    keep(gl_HelperInvocation); keep(helperInvocationEXT());
    gl_SampleMask[0] = gl_SampleMaskIn[0] + gl_Layer; gl_FragDepth = v.x;
    if (b.x) demote;
    if (b.y) discard;
#else
    ATOMICS(tile) ATOMICS(wide)
    barrier(); memoryBarrierShared(); groupMemoryBarrier();
    keep(gl_NumWorkGroups + gl_WorkGroupSize + gl_WorkGroupID + gl_LocalInvocationID + gl_GlobalInvocationID);
#endif
}
