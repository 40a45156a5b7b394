[compute]
!spec 7=5
!spec 11=16
layout(local_size_x = 2, local_size_y = 3, local_size_x_id = 11) in;
layout(constant_id = 7) const int N = 2;
BIND(1) uniform Curve { float scale; vec4 knots[N * 2 + 1]; };
shared float lanes[gl_WorkGroupSize.x * 2];
void main() { lanes[0] = scale; }
