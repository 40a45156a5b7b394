!separable
[tess_control]
layout(vertices = 4) out;
AT(0) in vec3 corner[];
in Skin { AT(2) vec4 weights; AT(1) ivec4 bones; } skin[];
struct Edge { float level; dvec3 bend; };
AT(0) out vec3 hull[];
AT(3) patch out Edge edges[2];
void main() {
    hull[gl_InvocationID] = corner[0] * skin[0].weights.x; edges[0].level = 1.0; gl_TessLevelInner[0] = 1.0;
}
