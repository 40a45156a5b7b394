// Column 1 of the row-major matrix 1 is words 13 and 17. The buffer has 256 bytes, so 20 vectors follow byte 96.
// writes: 13 17 20 1
layout(local_size_x = 1) in;
layout(std140, row_major, binding = 0) uniform Turns { uint zero; uint one; mat2 turns[2]; };
layout(std430, binding = 0) buffer Data { vec2 column; int count; uint latest; layout(offset = 96) uvec2 tail[]; } data;
void main() {
    data.column = turns[one][one];
    data.count = data.tail.length();
    atomicExchange(data.latest, one);
}
