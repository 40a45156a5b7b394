layout(constant_id = 7) const float alpha = 0.0;
struct Light { vec3 direction; float power; float tail; };
layout(binding = 3, std140) uniform Lights { Light lights[2]; };
layout(binding = 1, std140) uniform Ambient { float blue; };
layout(location = 2) uniform float red = 0.2;
layout(location = 1) in vec2 place;
layout(location = 0) out vec4 color;

// Named, and so active, but without effect: an optimizer removes them.
layout(location = 5) uniform vec2 idle[2];
layout(location = 11) uniform vec2 idle_presets[2] = vec2[](vec2(1.0, 2.0), vec2(3.0, 4.0));
layout(location = 7) uniform mat2x3 idle_matrix;
layout(location = 9, binding = 4) uniform sampler2D idle_maps[2];
layout(binding = 0, std140) uniform Idle { float idle_member; };

void main() {
    vec2 ignored = idle[1] + idle_presets[1] + idle_matrix[0].xy + texture(idle_maps[1], place).xy + idle_member;
    color = vec4(red, lights[1].tail, blue, alpha);
}
