#version 450

layout(constant_id = 0) const bool SPECULAR = true;

layout(std140, binding = 0) uniform Scene {
    mat4 viewProjection;
    vec3 eye;
    layout(row_major) mat4x3 model;
    vec2 tiling;
    vec3 ambient;
    float exposure;
} scene;

struct Light {
    vec3 position;
    float radius;
    vec3 color;
};

layout(std430, binding = 1) readonly buffer Lights {
    uint count;
    Light lights[];
};

layout(location = 0) uniform vec4 tint = vec4(1.0);
layout(location = 1, binding = 0) uniform sampler2D albedo;
layout(location = 2, binding = 1) uniform samplerCube sky;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec2 surfaceUv;

layout(location = 0) out vec4 color;

void main() {
    vec3 normal = normalize(worldNormal);
    vec3 light = scene.ambient;
    for (uint i = 0; i < count; i++) {
        vec3 toLight = lights[i].position - worldPosition;
        float falloff = max(1.0 - length(toLight) / lights[i].radius, 0.0);
        light += lights[i].color * falloff * max(dot(normal, normalize(toLight)), 0.0);
    }
    if (SPECULAR) {
        light += 0.1 * texture(sky, reflect(worldPosition - scene.eye, normal)).rgb;
    }
    color = texture(albedo, surfaceUv) * tint * vec4(light * scene.exposure, 1.0);
}
