// glslang: -G --target-env spirv1.5
// Before SPIR-V 1.5, the invocation to read from had to be a constant.
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Data { uint source; uint result; };
void main() { result = subgroupBroadcast(gl_LocalInvocationIndex, source); }
