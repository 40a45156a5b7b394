// The vector becomes values. The array has a dynamic index, so it stays in memory.
// writes: 15 1
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint result; uint one; };
void main() {
    uvec2 pair = uvec2(5, 6);
    if (one == 1u) pair[one] = 7u;
    uint list[2] = uint[](pair.y, 8u);
    result = list[0] + list[one];
}
