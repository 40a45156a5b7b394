#version 460
// Each invocation tests one number, and then all list the primes among them in order.
layout(local_size_x = 32) in;

layout(location = 0) uniform uint first = 100u;
layout(binding = 0) uniform atomic_uint found;
layout(std430, binding = 0) buffer Primes { uint primes[8]; };

shared bool is_prime[32];

void main() {
    uint id = gl_LocalInvocationIndex, number = first + id;
    bool has_divisor = number < 2u;
    for (uint divisor = 2u; divisor <= uint(sqrt(float(number))); divisor++)
        has_divisor = has_divisor || number % divisor == 0u;
    is_prime[id] = !has_divisor;
    barrier();

    uint rank = 0u;
    for (uint before = 0u; before < id; before++)
        rank += uint(is_prime[before]);
    if (is_prime[id]) {
        atomicCounterIncrement(found);
        primes[min(rank, 7u)] = number;
    }
}
