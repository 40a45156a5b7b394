#version 450

// Traces rays among balls on a polished floor. Add or reorder members of these blocks, compile again and
// make structs.rs again: the rest of the Rust code holds no offset, stride, size or binding.

layout(std140, binding = 3) uniform Camera {
    vec2 resolution;
    vec3 eye;
    mat3 orientation;
} camera;

struct Ball {
    float radius;
    vec3 center;
    vec3 color;
    float gloss;
    float glow;
};

layout(std430, binding = 5) readonly buffer Scene {
    uint count;
    Ball balls[];
};

layout(location = 0) out vec4 pixel;

const vec3 SUN = normalize(vec3(-0.6, 0.55, 0.6));
const float FAR = 1e4;

vec3 sky(vec3 ray) {
    vec3 dusk = mix(vec3(0.008, 0.025, 0.11), vec3(0.8, 0.26, 0.1), exp(-16 * max(ray.y, 0)));
    return dusk + vec3(5, 3.6, 2.2) * pow(max(dot(ray, SUN), 0), 90);
}

// How far along the ray the nearest ball or the floor is. `hit` is the ball, or -1 for the floor.
float trace(vec3 from, vec3 ray, out int hit) {
    float nearest = ray.y < 0 ? -from.y / ray.y : FAR;
    hit = -1;
    for (int i = 0; i < count; i++) {
        vec3 offset = balls[i].center - from;
        float along = dot(offset, ray);
        float chord = along * along - dot(offset, offset) + balls[i].radius * balls[i].radius;
        float t = along - sqrt(max(chord, 0));
        if (chord > 0 && t > 1e-3 && t < nearest) {
            nearest = t;
            hit = i;
        }
    }
    return nearest;
}

// The light that reaches a surface from the sky, the sun and the balls that glow.
vec3 light(vec3 at, vec3 normal) {
    vec3 lamps = vec3(0);
    float sun = max(dot(normal, SUN), 0), open = 0.6 + 0.4 * normal.y;
    for (int i = 0; i < count; i++) {
        Ball ball = balls[i];
        vec3 offset = ball.center - at;
        float away = length(offset), along = dot(offset, SUN);
        float cover = max(dot(normal, offset), 0) * ball.radius * ball.radius / (away * away * away);
        lamps += ball.color * ball.glow * cover;
        open *= 1 - cover;
        float gap = length(offset - along * SUN) - ball.radius;
        if (along > 0) sun *= smoothstep(-0.08, 0.08, gap / along);
    }
    return vec3(0.16, 0.19, 0.34) * open + vec3(1.1, 0.8, 0.55) * sun + lamps;
}

vec3 shade(vec3 from, vec3 ray) {
    vec3 color = vec3(0), share = vec3(1);
    for (int bounce = 0; bounce < 3; bounce++) {
        int hit;
        float t = trace(from, ray, hit);
        if (t >= FAR) break;
        from += t * ray;
        vec2 wave = sin(from.xz * 2.2);
        float tile = smoothstep(-1, 1, wave.x * wave.y * 1500 / (1 + t * t));
        Ball surface = Ball(0, from - vec3(0, 1, 0), vec3(0.015, 0.02, 0.03) + 0.14 * tile, 0.1, 0);
        if (hit >= 0) surface = balls[hit];
        vec3 normal = normalize(from - surface.center);
        float haze = 1 - exp(-t * t / 2500);
        float mirror = mix(surface.gloss, 0.8, pow(1 + min(dot(ray, normal), 0), 5));
        vec3 own = surface.color * (0.06 * surface.glow + light(from, normal) * (1 - mirror));
        color += share * mix(own, sky(ray), haze);
        share *= mirror * (1 - haze);
        ray = reflect(ray, normal);
    }
    return color + share * sky(ray);
}

void main() {
    vec3 sum = vec3(0);
    // Two rays for each pixel smooth the edges.
    for (float nudge = -0.25; nudge < 0.5; nudge += 0.5) {
        vec2 screen = (2 * (gl_FragCoord.xy + nudge) - camera.resolution) / camera.resolution.y;
        sum += 1 - exp(-1.6 * shade(camera.eye, camera.orientation * normalize(vec3(screen, 2.4))));
    }
    pixel = vec4(pow(sum / 2, vec3(1 / 2.2)), 1);
}
