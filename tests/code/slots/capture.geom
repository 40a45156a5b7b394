// Two streams, a built-in array, a matrix, and a `dvec3` that takes two locations.
layout(points) in;
layout(points, max_vertices = 2) out;

layout(location = 0) in vec3 speed[];
layout(xfb_buffer = 0) out gl_PerVertex {
    layout(xfb_offset = 8) vec4 gl_Position;
    layout(xfb_offset = 0) float gl_ClipDistance[2];
};
layout(location = 1, xfb_buffer = 0, xfb_offset = 24) out mat2 turn;
layout(location = 3, component = 3) out float loose;
layout(location = 4, stream = 1, xfb_buffer = 2, xfb_offset = 8, xfb_stride = 48) out dvec3 far;

void main() {
    gl_Position = gl_in[0].gl_Position;
    gl_ClipDistance[1] = speed[0].z;
    turn[1] = vec2(1.0);
    EmitStreamVertex(0);
    far = dvec3(1.0, 2.0, 3.0);
    EmitStreamVertex(1);
}
