layout(local_size_x = 1) in;
layout(binding = 0, offset = 4) uniform atomic_uint counter;
layout(std430, binding = 0) buffer Data { int least; uint latest; };
void main() {
    atomicMin(least, -2);
    atomicExchange(latest, atomicCounterIncrement(counter) + atomicCounter(counter));
}
