// A return inside two loops leaves both.
// writes: 23 1
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint result; uint unused[5]; uint six; };
uint factors(const uint n) {
    for (uint a = 2u; a < n; a++)
        for (uint b = a; b < n; b++)
            if (a * b == n) return 10u * a + b;
    return 0u;
}
void main() { result = factors(six); }
