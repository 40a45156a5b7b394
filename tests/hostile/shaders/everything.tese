#version 460
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) in vec3 smoothed[];
layout(location = 1) patch in Bulge { vec4 centre; float height; } bulge;
layout(location = 0) out vec3 normal;
layout(binding = 1) uniform samplerCube sky;
layout(binding = 2) uniform sampler2DMS noise;

void main() {
    normal = mat3(smoothed[0], smoothed[1], smoothed[2]) * gl_TessCoord;
    uint carry, bits = uaddCarry(floatBitsToUint(bulge.height), uint(gl_TessLevelOuter[1]), carry);
    bits = bitfieldExtract(bits / 3u, findMSB(carry), 4) % bitfieldReverse(carry);
    vec4 lift = textureLod(sky, normal, float(textureQueryLevels(sky))) + texelFetch(noise, ivec2(bits), 1);
    gl_Position = gl_in[0].gl_Position + bulge.centre * float(double(dot(lift, lift)) * 0.1lf);
}
