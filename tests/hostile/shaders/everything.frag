#version 460
layout(location = 0) in vec3 normal;
layout(location = 0, component = 3) in float fog;
layout(location = 1) in Surface { vec2 uv[2]; flat int layer; } surface;
layout(location = 0) out vec4 color;
layout(binding = 4) uniform sampler2DArrayShadow shadows;
layout(binding = 5, r32ui) uniform uimage2D counts;
#ifdef VULKAN
layout(set = 1, binding = 0) uniform texture2D maps[2];
layout(set = 1, binding = 1) uniform sampler smoothly;
#define MAP(i) sampler2D(maps[i], smoothly)
#define COUNT() 1u
#else
layout(binding = 0) uniform sampler2D maps[2];
layout(binding = 0, offset = 4) uniform atomic_uint hits[2];
#define MAP(i) maps[i]
#define COUNT() atomicCounterIncrement(hits[1])
#endif

int next(int i) {
    if (fog < 0.0) discard;
    return i + 1;
}

void main() {
    color = texture(MAP(0), surface.uv[0], 0.5) + texelFetch(MAP(1), textureSize(MAP(1), 0) / 2, 0);
    for (int i = 0; i < 2; i = next(i))
        color += textureGatherOffset(MAP(i), interpolateAtOffset(normal, dFdy(surface.uv[i])).xy, ivec2(1), 2);
    color.a *= texture(shadows, vec4(surface.uv[1], surface.layer, modf(fog, color.r)));
    imageStore(counts, ivec2(gl_FragCoord), uvec4(imageAtomicAdd(counts, ivec2(0), COUNT())));
}
