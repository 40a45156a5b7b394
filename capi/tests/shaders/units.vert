#version 450
// The units.* shaders link, and make a pipeline, in any combination. Their samplers are of four types.
layout(location = 0, binding = 1) uniform sampler2D heights;
layout(location = 1) uniform vec4 shift;
out gl_PerVertex { vec4 gl_Position; };
void main() { gl_Position = textureLod(heights, vec2(0), 0) + shift; }
