// Operands that the compiler cannot fold, and `keep`, which makes a result matter.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#define FRAGMENT (STAGE == 4)
#define COMPUTE (STAGE == 5)
#if STAGE == 1
layout(vertices = 3) out;
#elif STAGE == 2
layout(triangles) in;
#elif STAGE == 3
layout(points) in;
layout(points, max_vertices = 2) out;
#elif COMPUTE
layout(local_size_x = 2) in;
#endif
layout(std430, binding = 0) buffer Data {
    vec4 v; dvec4 d; ivec4 i; uvec4 u; mat4 m; dmat3 dm; mat2x3 oblong;
    int64_t l; uint64_t ul; f16vec4 h; i16vec4 s; u8vec4 y; float sum;
};
#define keep(a) sum += float(a)
#define b greaterThan(v, vec4(0))
