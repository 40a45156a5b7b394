#version 460
// Balls, with no vertex buffer: the vertex index picks a point of a sphere, and the instance a ball.

layout(set = 0, binding = 0) uniform Camera { vec3 eye; float aspect; vec3 sun; } camera;
layout(set = 2, binding = 0) readonly buffer Balls { vec4 balls[]; };

// Packed as std430, which a GL uniform block cannot be. The fragment stage sees the bytes after it.
layout(push_constant) uniform Shape { float stretch[3]; } shape;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

const int SEGMENTS = 64;
const float PI = 3.14159265, NEAR = 0.1, FAR = 1000, ZOOM = 2.6;
const ivec2 CORNERS[6] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};

void main() {
    int quad = gl_VertexIndex / 6;
    uv = vec2(ivec2(quad % SEGMENTS, quad / SEGMENTS) + CORNERS[gl_VertexIndex % 6]) / SEGMENTS;
    vec2 angle = uv * vec2(2 * PI, PI);
    vec3 direction = vec3(cos(angle.x) * sin(angle.y), cos(angle.y), sin(angle.x) * sin(angle.y));
    direction.yz = mat2(0.87, -0.493, 0.493, 0.87) * direction.yz;

    vec3 stretch = vec3(shape.stretch[0], shape.stretch[1], shape.stretch[2]);
    vec4 ball = balls[gl_InstanceIndex];
    position = ball.xyz + ball.w * stretch * direction;
    normal = direction / stretch;

    // Vulkan's clip space: Y points down, and depth runs from 0 to 1.
    vec3 view = position - camera.eye;
    view.yz = mat2(0.985, -0.174, 0.174, 0.985) * view.yz;
    gl_Position = vec4(ZOOM * view.x / camera.aspect, -ZOOM * view.y, (view.z - NEAR) * FAR / (FAR - NEAR), view.z);
}
