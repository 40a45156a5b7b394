layout(local_size_x = 2, local_size_y = 3) in;
layout(constant_id = 7) const uint step = 1;
layout(binding = 0, offset = 8) uniform atomic_uint counter;
layout(binding = 3, std430) buffer Results { uint result; };
void main() { result = atomicCounterIncrement(counter) + step; }
