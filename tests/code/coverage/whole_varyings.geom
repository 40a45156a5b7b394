// Inputs and outputs are copied whole, also where their types have locations or capture offsets.
layout(triangles) in;
layout(points, max_vertices = 1) out;
struct Pair { vec4 a; float b[2]; };
layout(location = 0) in Pair pairs[];
layout(location = 4) in Block { Pair pair; } blocks[];
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out Pair captured;
layout(location = 4, xfb_buffer = 1) out Result { layout(xfb_offset = 16) Pair pair; } result;
void main() {
    Pair all[3] = pairs;
    captured = all[gl_PrimitiveIDIn % 3];
    result.pair = blocks[1].pair;
    EmitVertex();
}
