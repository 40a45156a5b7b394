// The matrix starts at word 4 and is row-major, so column 1 of row 0 is word 5.
// writes: 0 1 5
layout(local_size_x = 1) in;
struct Part { mat2 turn; };
layout(std430, row_major, binding = 0) buffer Data { int first; int second; float picked; float unused; Part parts[2]; };
void main() { picked = parts[first].turn[second][first]; }
