#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 1) in;
layout(location = 0) uniform int64_t wide;
layout(binding = 0, std430) buffer Results { int64_t result; };
void main() { result = wide; }
