[vertex]
AT(0) in mat3x2 frame; AT(3) in dvec4 far; layout(location = 5, component = 1) in vec2 uv[2]; AT(9) in float unused;
void main() { READ(frame); READ(far); READ(uv[0]); }
[fragment]
layout(location = 0, index = 0) out vec4 color; layout(location = 0, index = 1) out vec4 coverage;
void main() { color = coverage = vec4(0); gl_FragDepth = 0.0; }
