// glslang: -V
layout(push_constant) uniform Push { int at; vec4 tints[3]; layout(row_major) mat2 turn; };
layout(location = 0) out vec4 tint;
layout(location = 1) out vec2 axis;
void main() {
    tint = tints[1] + tints[at];
    axis = turn[1];
}
