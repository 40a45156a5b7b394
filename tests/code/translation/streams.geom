layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0, stream = 1) out float weight;
void main() {
    weight = gl_in[0].gl_Position.w;
    EmitStreamVertex(1);
    EndStreamPrimitive(1);
}
