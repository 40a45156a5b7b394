// Only the atomic and the reads of volatile memory have an effect. An access keeps its member's qualifiers.
// writes: 2 1
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { coherent uint count; uint plain; volatile uint watched; };
layout(binding = 0, r32ui) volatile uniform uimage1D signal;
void main() {
    uint list[4];
    list[plain] = atomicAdd(count, 2u) * plain;
    uint seen = watched + imageLoad(signal, 0).x;
}
