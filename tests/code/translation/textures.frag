layout(binding = 0) uniform sampler2DShadow shadow;
layout(binding = 1) uniform usampler2D counts;
layout(location = 0) out float depth;
layout(location = 1) out uvec4 count;
layout(location = 2) out ivec2 size;
const vec2 at = vec2(0.5);
void main() {
    depth = textureProj(shadow, vec4(1)) + textureGather(shadow, at, 0.25).x;
    count = textureGradOffset(counts, at, vec2(1), vec2(2), ivec2(3))
        + textureGatherOffsets(counts, at, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)), 2)
        + texelFetch(counts, ivec2(1), 4);
    size = textureSize(counts, 1);
}
