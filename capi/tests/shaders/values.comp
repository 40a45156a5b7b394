#version 450
#extension GL_ARB_gpu_shader_int64 : require
// A uniform of each type that GL has a call for. All but `unused` reach the result, and arrays are
// indexed by a variable, so that no driver drops or shortens one.
layout(local_size_x = 1) in;

#define VECTORS(at, S, V2, V3, V4, name)           \
    layout(location = at) uniform S name##_a;      \
    layout(location = at + 1) uniform V2 name##_b; \
    layout(location = at + 2) uniform V3 name##_c; \
    layout(location = at + 3) uniform V4 name##_d;
#define SUM(name) (float(name##_a) + float(name##_b.y) + float(name##_c.z) + float(name##_d.w))
VECTORS(0, float, vec2, vec3, vec4, f)
VECTORS(4, double, dvec2, dvec3, dvec4, d)
VECTORS(8, int, ivec2, ivec3, ivec4, i)
VECTORS(12, uint, uvec2, uvec3, uvec4, u)
VECTORS(16, int64_t, i64vec2, i64vec3, i64vec4, l)
VECTORS(20, uint64_t, u64vec2, u64vec3, u64vec4, w)
VECTORS(24, bool, bvec2, bvec3, bvec4, b)

#define MATRICES(at, A, B, C, name)               \
    layout(location = at) uniform A name##_a;     \
    layout(location = at + 1) uniform B name##_b; \
    layout(location = at + 2) uniform C name##_c;
#define CORNERS(name) float(name##_a[1][1] + name##_b[1][1] + name##_c[1][1])
MATRICES(28, mat2, mat3, mat4, square)
MATRICES(31, dmat2, dmat3, dmat4, dsquare)
MATRICES(34, mat2x3, mat2x4, mat3x4, tall)
MATRICES(37, mat3x2, mat4x2, mat4x3, wide)
MATRICES(40, dmat2x3, dmat2x4, dmat3x4, dtall)
MATRICES(43, dmat3x2, dmat4x2, dmat4x3, dwide)

struct Lamp {
    vec3 color;
    dvec3 places[2];
    bool is_on;
};
layout(location = 46) uniform Lamp lamps[2];
layout(location = 54) uniform mat3x2 bones[3];
layout(location = 57) uniform bvec2 flags[2] = bvec2[](bvec2(true, false), bvec2(false, true));
layout(location = 59) uniform int grid[2][2] = {{1, 2}, {3, 4}};
layout(location = 63) uniform float single[1];
layout(location = 64) uniform vec2 unused;
layout(location = 66, binding = 3) uniform sampler2D pages[2];
layout(location = 68, binding = 2, r32f) uniform image2D sinks[2];

void main() {
    float sum = SUM(f) + SUM(d) + SUM(i) + SUM(u) + SUM(l) + SUM(w) + SUM(b) + CORNERS(square) + CORNERS(dsquare) +
                CORNERS(tall) + CORNERS(wide) + CORNERS(dtall) + CORNERS(dwide);
    sum += lamps[i_a].color.x + float(lamps[i_a].places[u_a].x) + float(lamps[i_a].is_on) + bones[i_a][0].x;
    sum += float(flags[i_a].x) + grid[i_a][u_a] + single[i_a];
    imageStore(sinks[i_a], ivec2(0), sum * textureLod(pages[i_a], vec2(0), 0));
}
