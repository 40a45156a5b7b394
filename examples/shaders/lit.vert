#version 450

layout(std140, binding = 0) uniform Scene {
    mat4 viewProjection;
    vec3 eye;
    layout(row_major) mat4x3 model;
    vec2 tiling;
    vec3 ambient;
    float exposure;
} scene;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec2 surfaceUv;

void main() {
    worldPosition = scene.model * vec4(position, 1.0);
    worldNormal = scene.model * vec4(normal, 0.0);
    surfaceUv = uv * scene.tiling;
    gl_Position = scene.viewProjection * vec4(worldPosition, 1.0);
}
