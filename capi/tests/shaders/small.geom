layout(points, invocations = 2) in;
layout(line_strip, max_vertices = 5) out;
layout(location = 0, xfb_buffer = 1, xfb_offset = 4, xfb_stride = 16) out vec2 captured;
void main() {
    captured = vec2(1.0);
    EmitVertex();
}
