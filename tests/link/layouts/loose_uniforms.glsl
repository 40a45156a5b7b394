[vertex]
struct Lamp { vec3 color; float reach[2]; };
AT(1) uniform Lamp lamps[2];
AT(10) uniform mat2 spin = mat2(1, 2, 3, 4);
BIND(5) uniform sampler2D height;
layout(binding = 0, offset = 4) uniform atomic_uint drawn;
void main() { READ(lamps[0].color); READ(spin); textureSize(height, 0); atomicCounter(drawn); }
[fragment]
AT(10) uniform mat2 spin;
AT(12) uniform int grid[2][3];
BIND(5) uniform sampler2D relief;
layout(binding = 2, r32ui) uniform uimage2D tallies[2];
layout(binding = 0, offset = 4) uniform atomic_uint drawn;
layout(binding = 0, offset = 12) uniform atomic_uint bins[2];
void main() {
    READ(spin); READ(grid[1][1]); textureSize(relief, 0); imageSize(tallies[1]);
    atomicCounter(drawn); atomicCounter(bins[0]);
}
