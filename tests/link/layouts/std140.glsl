[vertex]
struct Wave { vec4 shape; float speed; };
layout(std140, binding = 2) uniform Water {
    float time; vec3 wind; float depth; float taps[3]; Wave waves[2];
    mat2x3 skew; layout(row_major) mat2x3 tilt[2][2]; dvec3 origin; bool calm;
} water;
void main() { READ(water.time); }
