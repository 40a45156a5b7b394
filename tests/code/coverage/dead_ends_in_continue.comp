// Both callees have blocks that control cannot reach, and are inlined into a continue construct.
// writes: 12 1
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint result; uint one; };
uint stride(uint i) {
    if (i < one) return 1u; else return 2u;
}
uint first_above(uint i) {
    for (uint k = 0u; ; k++) {
        switch (uint(k > i)) {
        case 0u: continue;
        default: return k;
        }
    }
}
void main() {
    for (uint i = 0u; i < 8u; i = first_above(i + stride(i)) - 1u + uint(i == 5u) * 9u) result += i + uint(i > 0u);
}
