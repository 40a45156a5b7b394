// Its input is not what screen.vert writes.
layout(location = 1) in vec4 place;
layout(location = 0) out vec4 color;
void main() { color = place; }
