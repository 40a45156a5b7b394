layout(binding = 2, std140) uniform Block { layout(offset = 16, row_major) mat2x4 turn[2]; };
layout(location = 1) out vec4 color;
void main() { color = turn[1][0]; }
