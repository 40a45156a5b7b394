// Opaque parameters are used after a return inside a loop, where other values go through locals.
layout(binding = 0) uniform sampler2D pictures[2];
layout(binding = 0, r32ui) uniform uimage2D counts;
layout(binding = 0) uniform atomic_uint counter;
layout(location = 0) uniform int which;
layout(location = 0) in vec2 uv[2];
layout(location = 0) out vec4 color;
vec4 search(sampler2D all[2], sampler2D one, atomic_uint counter) {
    for (int i = 0; i < 2; i++) {
        if (texture(all[i], uv[i]).a > 0.5) return texture(one, interpolateAtCentroid(uv[i]));
        imageAtomicAdd(counts, textureSize(one, 0), atomicCounterIncrement(counter));
    }
    return texelFetch(one, ivec2(0), 0);
}
void main() { color = which > 0 ? search(pictures, pictures[which], counter) : vec4(0); }
