#version 460

layout(set = 0, binding = 0) uniform Camera { vec3 eye; float aspect; vec3 sun; } camera;
layout(set = 0, binding = 1) uniform sampler smoothly;
layout(set = 1, binding = 0) uniform texture2D patterns[3];
layout(set = 2, binding = 0) readonly buffer Balls { vec4 balls[]; };

layout(push_constant) uniform Material { layout(offset = 12) int pattern; vec3 tint; } material;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

const int TILES = 1, SKY = 2;
const vec3 HAZE = vec3(0.95, 0.78, 0.62);

float ink(texture2D pattern, vec2 at) {
    return texture(sampler2D(pattern, smoothly), at).r;
}

// How much light from `direction` gets past the balls. The first two are the sky and the floor.
float unblocked(vec3 direction, float softness) {
    float light = 1;
    for (int i = 2; i < balls.length(); i++) {
        vec3 to = balls[i].xyz - position;
        float along = dot(to, direction), gap = length(to - along * direction) - balls[i].w;
        if (along > 0 && length(to) > 1.002 * balls[i].w) light *= smoothstep(-1, 1, gap / (softness * along));
    }
    return light;
}

void main() {
    vec3 n = normalize(normal), ray = normalize(position - camera.eye), sun = normalize(camera.sun);
    vec2 at = material.pattern == TILES ? mat2(0.4, 0.2, -0.2, 0.4) * position.xz : uv * vec2(6, 1);
    float inked = ink(patterns[material.pattern], material.pattern == SKY ? vec2(0.5, 0.1 + 3 * ray.y) : at);
    vec3 lit = mix(HAZE, material.tint, inked * step(0, ray.y));
    if (material.pattern != SKY) {
        vec3 albedo = mix(vec3(0.9, 0.86, 0.78), material.tint, inked);
        float direct = max(dot(n, sun), 0) * unblocked(sun, 0.08);
        float ambient = (0.7 + 0.3 * n.y) * (0.45 + 0.55 * unblocked(vec3(0, 1, 0), 0.6));
        lit = albedo * (direct * vec3(0.95, 0.8, 0.6) + ambient * vec3(0.3, 0.36, 0.48));
        lit += direct * pow(max(dot(reflect(ray, n), sun), 0), 60);
        lit = mix(lit, HAZE, smoothstep(8, 45, distance(position, camera.eye)));
    }
    color = vec4(pow(lit, vec3(1 / 2.2)), 1);
}
