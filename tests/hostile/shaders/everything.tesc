#version 460
layout(vertices = 3) out;
layout(location = 0) in vec3 normals[];
layout(location = 0) out vec3 smoothed[];
layout(location = 1) patch out Bulge { vec4 centre; float height; } bulge;
layout(binding = 0) uniform sampler2DRect heights;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    smoothed[gl_InvocationID] = normalize(cross(normals[0], normals[gl_PatchVerticesIn - 1]));
    barrier();
    if (gl_InvocationID == 0) {
        bulge.centre = gl_out[1].gl_Position;
        bulge.height = texelFetch(heights, ivec2(gl_PrimitiveID, textureSize(heights).y)).r;
        gl_TessLevelInner[0] = pow(bulge.height, 2.0);
        for (int i = 0; i < 3; i++) gl_TessLevelOuter[i] = length(normals[i]);
    }
}
