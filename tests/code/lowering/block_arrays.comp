layout(local_size_x = 1) in;
struct Pair { float a; dvec2 b; };
layout(std140, binding = 0) uniform First { int which; };
layout(std140, binding = 1) uniform Grid { Pair pair; } grid[2][3];
layout(std430, binding = 0) buffer Data { Pair copy; };
void main() { copy = grid[which][2].pair; }
