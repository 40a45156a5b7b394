// glslang: -V
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D pictures[4];
layout(binding = 4) buffer Gains { float gain; } gains[2];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 color;
void main() {
    color = texture(pictures[nonuniformEXT(which)], vec2(0)) * gains[nonuniformEXT(which)].gain;
}
