// Only the fragment stage uses it.
layout(location = 3) uniform float gain = 0.6;

void main() {
    gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID >> 1) * 4 - 1, 0, 1);
}
