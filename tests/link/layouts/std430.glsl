[compute]
struct Grain { dvec3 place; float mass; uint tags[2]; };
struct Bin { vec2 edge; Grain first[2]; };
layout(std430, binding = 1) buffer Heap { uint used; Bin bins[3]; float grid[2][5]; Grain grains[]; };
layout(std430, binding = 0) buffer Trail { uint head; vec3 steps[]; } trail;
void main() { used = trail.head; }
