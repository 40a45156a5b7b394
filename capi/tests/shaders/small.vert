// The small.* shaders link in any combination. No program of them has two resources of one kind,
// so indices are the same in every driver.
layout(location = 3) in vec4 corner;
out gl_PerVertex { vec4 gl_Position; };
void main() { gl_Position = corner; }
