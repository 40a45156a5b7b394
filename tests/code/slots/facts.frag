// It reads two components of one input, and any element of another. `unread` has no slot.
layout(location = 0) in vec4 place;
layout(location = 1) sample in float weights[2];
layout(location = 3) in vec4 unread;
layout(location = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 blend;

struct Material { vec3 tint; sampler2D map; };
layout(location = 4) uniform Material materials[2];
layout(location = 0) uniform int chosen;
layout(location = 1, binding = 3) uniform sampler2D first;
layout(binding = 0, offset = 4) uniform atomic_uint drawn;

void main() {
    if (!gl_FrontFacing) discard;
    color = texture(materials[chosen].map, vec2(place.x, place.w)) + texelFetch(first, ivec2(0), 0);
    blend.y = weights[chosen];
    gl_FragDepth = materials[1].tint.z;
    atomicCounterIncrement(drawn);
}
