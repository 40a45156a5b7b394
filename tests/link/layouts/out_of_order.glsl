[vertex]
BIND(0) uniform Mixed { layout(offset = 64) vec4 high; layout(offset = 16) mat2 middle; layout(offset = 4) float low; };
void main() { READ(low); }
