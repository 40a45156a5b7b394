// writes: 1 0 2
layout(local_size_x = 2) in;
layout(std430, binding = 0) buffer Data { uint words[]; };
shared uint tile[2];
void main() {
    uint id = gl_LocalInvocationIndex;
    tile[id] = words[id];
    memoryBarrierShared();
    barrier();
    words[id] = tile[id ^ 1u];
}
