// Goes between shared.vert and shared.frag, and takes as many locations after theirs as it is told.
layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(constant_id = 0) const int count = 1;
layout(location = 7) uniform float unused[count];
layout(location = 0) out vec2 seen;
void main() { seen = vec2(0); }
