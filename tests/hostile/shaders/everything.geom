#version 460
layout(lines, invocations = 2) in;
layout(points, max_vertices = 4) out;
layout(location = 0) in vec3 normal[];
layout(location = 0, stream = 0) out vec3 direction;
layout(location = 1, stream = 1, xfb_buffer = 0, xfb_offset = 0) out float weight;

void main() {
    for (int i = 0; i < 2; i++) {
        switch (gl_PrimitiveIDIn + i) {
        case 0: case 4: continue;
        case 1: gl_Layer = gl_InvocationID;
        default: gl_PointSize = 2.0;
        case 2: gl_ViewportIndex = 1; break;
        case 3: if (normal[i].x < 0.0) break; return;
        }
        direction = normal[i];
        gl_Position = gl_in[i].gl_Position;
        EmitStreamVertex(0);
        weight = normal[i].y;
        EmitStreamVertex(1);
    }
    EndStreamPrimitive(1);
}
