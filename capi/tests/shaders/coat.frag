// The samplers of a struct start at unit 0.
struct Coat {
    sampler2D base;
    sampler2D gloss;
};
layout(location = 0) uniform Coat coat;
layout(location = 2, binding = 1) uniform sampler2D page;
layout(location = 3) uniform float gain;
layout(location = 5) uniform float unused;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(texture(coat.gloss, vec2(0)).r, texture(page, vec2(0)).r, gain + texture(coat.base, vec2(0)).g, 1);
}
