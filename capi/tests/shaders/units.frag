#version 450
layout(location = 3, binding = 3) uniform samplerCube skies[2];
layout(location = 5) uniform float gain = 2.0;
layout(location = 6, binding = 5) uniform sampler1D ramp;
layout(location = 0) out vec4 color;
void main() { color = gain * texture(skies[0], vec3(1)) + texture(skies[1], vec3(1)) + texture(ramp, 0.0); }
