// The elements are 16 bytes apart in the uniform block, and 4 in the storage block.
// writes: 0 4 2
layout(local_size_x = 1) in;
struct Pair { uint list[2]; };
layout(std140, binding = 0) uniform Wide { Pair wide; };
layout(std430, binding = 0) buffer Tight { Pair tight; };
Pair fetch() { return wide; }
void main() { tight = fetch(); }
