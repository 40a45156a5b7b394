// glslang: -G --target-env spirv1.3
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Data { uint result; };
void main() {
    result = subgroupClusteredAdd(subgroupBallotExclusiveBitCount(subgroupBallot(subgroupElect())), 2);
}
