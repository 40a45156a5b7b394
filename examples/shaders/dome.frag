#version 450

layout(location = 0) in vec2 position;
layout(location = 0) out vec4 color;

// A unit ball that is lit from the front: green below its equator, and grey above.
void main() {
    // The bug: outside the ball, this is the root of a negative number.
    float height = sqrt(1.0 - dot(position, position));
    if (position.y < 0.0) {
        color = vec4(0.0, height, 0.0, 1.0);
        return;
    }
    color = vec4(vec3(height), 1.0);
}
