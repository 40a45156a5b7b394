#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#define MOVE(a) keep(subgroupAllEqual(a)); keep(subgroupBroadcast(a, 1)); keep(subgroupBroadcastFirst(a)); \
    keep(subgroupShuffle(a, u.x)); keep(subgroupShuffleXor(a, u.x)); keep(subgroupShuffleUp(a, u.x)); \
    keep(subgroupShuffleDown(a, u.x)); keep(subgroupQuadBroadcast(a, 1)); keep(subgroupQuadSwapHorizontal(a)); \
    keep(subgroupQuadSwapVertical(a)); keep(subgroupQuadSwapDiagonal(a));
#define SCAN(name, a) keep(subgroup##name(a)); keep(subgroupInclusive##name(a)); \
    keep(subgroupExclusive##name(a)); keep(subgroupClustered##name(a, 4));
#define ARITHMETIC(a) SCAN(Add, a) SCAN(Mul, a) SCAN(Min, a) SCAN(Max, a)
#define LOGIC(a) SCAN(And, a) SCAN(Or, a) SCAN(Xor, a)
void main() {
    MOVE(v) MOVE(d.x) MOVE(i) MOVE(b) ARITHMETIC(v) ARITHMETIC(d.x) ARITHMETIC(i) ARITHMETIC(u.x) LOGIC(u) LOGIC(b)
    subgroupBarrier(); subgroupMemoryBarrier(); subgroupMemoryBarrierBuffer(); subgroupMemoryBarrierImage();
    keep(subgroupElect()); keep(subgroupAll(b.x)); keep(subgroupAny(b.x));
    keep(subgroupInverseBallot(subgroupBallot(b.x))); keep(subgroupBallotBitExtract(u, u.x));
    keep(subgroupBallotBitCount(u)); keep(subgroupBallotInclusiveBitCount(u)); keep(subgroupBallotExclusiveBitCount(u));
    keep(subgroupBallotFindLSB(u)); keep(subgroupBallotFindMSB(u));
    keep(gl_SubgroupSize + gl_SubgroupInvocationID); keep(gl_SubgroupLtMask);
#if COMPUTE
    subgroupMemoryBarrierShared(); keep(gl_NumSubgroups + gl_SubgroupID);
#endif
}
