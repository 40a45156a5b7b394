struct Lamp {
    float size;
    float gains[2];
};
layout(location = 0) uniform Lamp lamps[2];
layout(location = 6, binding = 2) uniform sampler2D page;
layout(location = 0) out vec2 seen;

void main() {
    seen = vec2(lamps[1].gains[0], textureLod(page, vec2(0), 0).r);
    gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID >> 1) * 4 - 1, 0, 1);
}
