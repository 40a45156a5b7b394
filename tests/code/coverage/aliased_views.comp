// writes when flat: 0 9 9
layout(local_size_x = 1) in;
layout(std430, binding = 0) coherent buffer Words { uint words[]; };
layout(std430, binding = 0) coherent buffer Vector { uvec4 vector; };
void main() {
    words[1] = 9u;
    vector.z = vector.y;
}
