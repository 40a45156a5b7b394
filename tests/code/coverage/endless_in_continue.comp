// The callee never returns, so no edge leads back to the header of the loop.
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint count; };
uint spin() {
    for (;;) count++;
    return 0u;
}
void main() {
    for (uint i = 0u; i < count; i += spin()) count += i;
}
