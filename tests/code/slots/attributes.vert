// As an attribute a `dvec4` takes one location, and as a varying two. Each `Corner` takes three.
layout(location = 0) in dvec4 wide[2];
layout(location = 2) in mat2 turn;

struct Corner { dvec4 far; float weight; };
layout(location = 1) out Corner corners[2];

void main() {
    corners[1].far = wide[1];
    corners[0].far.z = wide[0].w;
    corners[1].weight = turn[gl_VertexID].y;
}
