// writes: 3 1 2 3 0 1 2
layout(local_size_x = 1) in;
layout(constant_id = 0) const int N = 3;
layout(std430, binding = 0) buffer Data { uint count; uint skipped[3]; uint list[N]; };
void main() {
    uint made[N];
    made[1] = 1u; made[2] = 2u; made[0] = count;
    for (int i = 0; i < N; i++) list[i] = made[i];
    count = N;
}
