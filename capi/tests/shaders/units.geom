#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 2, binding = 2) uniform sampler3D field;
in gl_PerVertex { vec4 gl_Position; } gl_in[];
out gl_PerVertex { vec4 gl_Position; };
void main() {
    gl_Position = textureLod(field, gl_in[0].gl_Position.xyz, 0);
    EmitVertex();
}
