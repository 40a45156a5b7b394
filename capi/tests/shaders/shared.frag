struct Lamp {
    float size;
    float gains[2];
};
layout(location = 0) uniform Lamp lamps[2];
layout(location = 6, binding = 2) uniform sampler2D page;
layout(location = 0) in vec2 seen;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(seen.x, lamps[1].gains[1], seen.y + texture(page, vec2(0)).r, 1);
}
