#version 450
// A progressive path tracer: triangles in a bounding volume hierarchy, spheres and a fractal, with
// direct light weighed against bounces, and fog.

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const int MOST_BOUNCES = 8;

const float PI = 3.14159265, FAR = 1e20, NUDGE = 1e-3;
const uint MATTE = 0, METAL = 1, GLASS = 2, PLASTIC = 3;
const uint PLAIN = 0, CHECKER = 1, MARBLE = 2, TEXTURED = 3;

layout(std140, binding = 0) uniform Frame {
    mat4 cameraToWorld;
    vec4 fractalSphere;
    vec3 toSun;
    float sunCosine;
    vec3 sunColor;
    float fogDensity;
    vec3 fogColor;
    float fogAnisotropy;
    float halfHeight, aperture, focus, brightest;
    uint index, samples, sphereCount, lampCount, fractalMaterial;
} frame;

// A leaf has `count` triangles from `first`. Any other node has two children from `first`.
struct Node { vec3 low; uint first; vec3 high; uint count; };
struct Vertex { vec3 position; uint uv; vec3 normal; };
struct Sphere { vec3 center; float radius; uint material; };
struct Material { vec3 color; uint kind; vec3 emission; float roughness; vec3 absorption; float refraction; uint pattern; float scale; float layer; };
layout(std430, binding = 1) readonly buffer Nodes { Node nodes[]; };
layout(std430, binding = 2) readonly buffer Vertices { Vertex vertices[]; };
layout(std430, binding = 3) readonly buffer Triangles { uvec4 triangles[]; }; // Three corners and a material.
layout(std430, binding = 4) readonly buffer Spheres { Sphere spheres[]; };
layout(std430, binding = 5) readonly buffer Materials { Material materials[]; };
layout(std430, binding = 6) readonly buffer Lamps { uint lamps[]; }; // Every triangle that emits.
layout(binding = 7, rgba32f) uniform image2D accumulated;
layout(binding = 8) uniform sampler2DArray textures;
layout(binding = 9) uniform sampler2D sky;

struct Ray { vec3 origin, direction; };
struct Hit { float t; vec3 normal; vec2 uv; uint material; float area; };

uint seed;

uint scramble(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

float random() { return float(scramble(seed += 0x9e3779b9u) >> 8) / 16777216; }
float brightest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float weigh(float chosen, float other) { return chosen * chosen / (chosen * chosen + other * other); }

mat3 basis(vec3 z) {
    vec3 x = normalize(cross(abs(z.x) > 0.5 ? vec3(0, 1, 0) : vec3(1, 0, 0), z));
    return mat3(x, cross(z, x), z);
}

vec3 around(vec3 axis, float cosine) {
    float angle = 2 * PI * random(), sine = sqrt(max(1 - cosine * cosine, 0));
    return basis(axis) * vec3(sine * cos(angle), sine * sin(angle), cosine);
}

float enterBox(Ray ray, Node node, float limit) {
    vec3 a = (node.low - ray.origin) / ray.direction, b = (node.high - ray.origin) / ray.direction;
    float enter = max(brightest(min(a, b)), 0), leave = -brightest(-max(a, b));
    return enter <= min(leave, limit) ? enter : FAR;
}

void hitTriangle(Ray ray, uvec4 triangle, inout Hit hit) {
    Vertex a = vertices[triangle.x], b = vertices[triangle.y], c = vertices[triangle.z];
    vec3 ab = b.position - a.position, ac = c.position - a.position, start = ray.origin - a.position;
    vec3 plane = cross(ab, ac), swept = cross(start, ray.direction);
    float slope = -dot(ray.direction, plane);
    if (abs(slope) < 1e-12) return;
    float t = dot(start, plane) / slope, u = dot(ac, swept) / slope, v = -dot(ab, swept) / slope;
    if (u < 0 || v < 0 || u + v > 1 || t <= 0 || t >= hit.t) return;
    vec3 weights = vec3(1 - u - v, u, v);
    vec2 uv = mat3x2(unpackHalf2x16(a.uv), unpackHalf2x16(b.uv), unpackHalf2x16(c.uv)) * weights;
    hit = Hit(t, normalize(mat3(a.normal, b.normal, c.normal) * weights), uv, triangle.w, length(plane) / 2);
}

void hitMesh(Ray ray, bool anyWillDo, inout Hit hit) {
    uint stack[32];
    int height = 1;
    float limit = hit.t;
    stack[0] = 0;
    while (height > 0) {
        Node node = nodes[stack[--height]];
        if (node.count > 0) {
            for (uint i = 0; i < node.count; i++) hitTriangle(ray, triangles[node.first + i], hit);
            if (anyWillDo && hit.t < limit) return;
            continue;
        }
        float left = enterBox(ray, nodes[node.first], hit.t), right = enterBox(ray, nodes[node.first + 1], hit.t);
        uint nearer = left <= right ? 0 : 1;
        if (max(left, right) < FAR) stack[height++] = node.first + 1 - nearer;
        if (min(left, right) < FAR) stack[height++] = node.first + nearer;
    }
}

vec2 crossSphere(Ray ray, vec3 center, float radius) {
    float middle = dot(center - ray.origin, ray.direction);
    vec3 miss = ray.origin + middle * ray.direction - center;
    float chord = radius * radius - dot(miss, miss);
    return chord < 0 ? vec2(FAR, -FAR) : middle + vec2(-1, 1) * sqrt(chord);
}

vec2 globeUv(vec3 n) { return vec2(atan(n.z, n.x) / (2 * PI) + 0.5, acos(clamp(n.y, -1, 1)) / PI); }

void hitSphere(Ray ray, Sphere sphere, inout Hit hit) {
    vec2 span = crossSphere(ray, sphere.center, sphere.radius);
    float t = span.x > 0 ? span.x : span.y;
    if (t <= 0 || t >= hit.t) return;
    vec3 normal = (ray.origin + t * ray.direction - sphere.center) / sphere.radius;
    hit = Hit(t, normal, globeUv(normal), sphere.material, 0);
}

// The distance to a Menger sponge.
float sponge(vec3 p) {
    float size = frame.fractalSphere.w * 0.57, scale = 1;
    p = (p - frame.fractalSphere.xyz) / size;
    float gap = brightest(abs(p) - 1);
    for (int level = 0; level < 4; level++) {
        vec3 hole = abs(1 - 3 * abs(mod(p * scale, 2) - 1));
        scale *= 3;
        gap = max(gap, (-brightest(-max(hole, hole.yzx)) - 1) / scale);
    }
    return gap * size;
}

void hitFractal(Ray ray, inout Hit hit) {
    vec2 span = crossSphere(ray, frame.fractalSphere.xyz, frame.fractalSphere.w);
    float t = max(span.x, 0);
    for (int i = 0; i < 128 && t < min(span.y, hit.t); i++) {
        vec3 p = ray.origin + t * ray.direction, slope;
        float gap = sponge(p);
        if (gap < NUDGE / 4) {
            for (int axis = 0; axis < 3; axis++) slope[axis] = sponge(p + mat3(NUDGE / 4)[axis]) - gap;
            hit = Hit(t, normalize(slope), p.xz, frame.fractalMaterial, 0);
            return;
        }
        t += gap;
    }
}

Hit trace(Ray ray, float limit, bool anyWillDo) {
    Hit hit = Hit(limit, vec3(0), vec2(0), 0, 0);
    for (uint i = 0; i < frame.sphereCount; i++) hitSphere(ray, spheres[i], hit);
    hitMesh(ray, anyWillDo, hit);
    if (frame.fractalSphere.w > 0) hitFractal(ray, hit);
    return hit;
}

float noise(vec3 p) {
    vec3 blend = smoothstep(0, 1, fract(p));
    float sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        ivec3 offset = ivec3(corner, corner >> 1, corner >> 2) & 1;
        uvec3 cell = uvec3(ivec3(floor(p)) + offset);
        vec3 weights = mix(1 - blend, blend, vec3(offset));
        sum += weights.x * weights.y * weights.z * float(scramble(cell.x + scramble(cell.y + scramble(cell.z))) >> 8);
    }
    return sum / 16777216;
}

Material materialAt(Hit hit, vec3 p) {
    Material material = materials[hit.material];
    vec2 uv = hit.uv * material.scale;
    switch (material.pattern) {
    case CHECKER: material.color *= mod(floor(uv.x) + floor(uv.y), 2) < 1 ? 1 : 0.2; break;
    case MARBLE:
        float veins = p.x * material.scale;
        for (float octave = 1; octave < 32; octave *= 2) veins += 6 * noise(p * material.scale * octave) / octave;
        material.color *= 0.6 + 0.4 * sin(veins);
        break;
    case TEXTURED:
        vec4 texel = textureLod(textures, vec3(uv, material.layer), 0);
        material.color *= texel.rgb;
        material.roughness *= texel.a;
        break;
    }
    material.roughness = max(material.roughness * material.roughness, 0.002);
    return material;
}

float dielectric(float cosine, float ratio) {
    float inside = 1 - ratio * ratio * (1 - cosine * cosine);
    if (inside < 0) return 1;
    inside = sqrt(inside);
    vec2 polarized = vec2(ratio * cosine - inside, cosine - ratio * inside)
        / vec2(ratio * cosine + inside, cosine + ratio * inside);
    return dot(polarized, polarized) / 2;
}

float unmasked(float cosine, float a) { return 2 * cosine / (cosine + sqrt(mix(a * a, 1, cosine * cosine))); }
float glossChance(Material m) { return m.kind == METAL ? 1 : m.kind == PLASTIC ? 0.4 : 0; }

// The light that goes from `toLight` to `toEye`, with the cosine, and the density of choosing it.
vec4 scattering(Material m, vec3 normal, vec3 toEye, vec3 toLight) {
    float nl = dot(normal, toLight), nv = dot(normal, toEye);
    if (nl <= 0 || nv <= 0) return vec4(0);
    vec4 matte = vec4(m.color, 1) * nl / PI;
    if (m.kind == MATTE) return matte;
    vec3 halfway = normalize(toEye + toLight);
    float nh = dot(normal, halfway), vh = dot(toEye, halfway), a2 = m.roughness * m.roughness;
    float spread = nh * nh * (a2 - 1) + 1, facets = a2 / (PI * spread * spread);
    float gloss = facets * unmasked(nv, m.roughness) * unmasked(nl, m.roughness) / (4 * nv);
    float density = mix(matte.w, facets * nh / (4 * vh), glossChance(m));
    if (m.kind == METAL) return vec4(gloss * mix(m.color, vec3(1), pow(max(1 - vh, 0), 5)), density);
    return vec4(mix(matte.rgb, vec3(gloss), dielectric(vh, 1 / m.refraction)), density);
}

vec3 facet(vec3 normal, float a) {
    float u = random();
    return around(normal, sqrt((1 - u) / (1 + (a * a - 1) * u)));
}

float phase(float cosine) {
    float g = frame.fogAnisotropy;
    return (1 - g * g) / (4 * PI * pow(1 + g * g - 2 * g * cosine, 1.5));
}

vec3 scatterInFog(vec3 direction) {
    float g = frame.fogAnisotropy, u = 2 * random() - 1, bent = (1 - g * g) / (1 + g * u);
    return around(direction, abs(g) < 0.01 ? u : (1 + g * g - bent * bent) / (2 * g));
}

// Half of the light samples go to the sun.
float sunDensity() { return 0.5 / (2 * PI * (1 - frame.sunCosine)); }
float lampDensity(float span, float area, float cosine) { return 0.5 * span * span / (frame.lampCount * area * abs(cosine)); }
float fogDepth(float span) { return frame.fogDensity * min(span, 100); }

// The light that reaches `p` from one sample, and that sample's density.
vec4 sampleLight(vec3 p, out vec3 toLight) {
    float span = FAR;
    vec4 light = vec4(frame.sunColor, sunDensity());
    toLight = around(frame.toSun, mix(frame.sunCosine, 1, random()));
    if (random() < 0.5) {
        if (frame.lampCount == 0) return vec4(0, 0, 0, 1);
        uvec4 lamp = triangles[lamps[uint(random() * frame.lampCount)]];
        vec3 a = vertices[lamp.x].position, ab = vertices[lamp.y].position - a, ac = vertices[lamp.z].position - a;
        vec3 offset = a + sqrt(random()) * mix(ab, ac, random()) - p, plane = cross(ab, ac);
        span = length(offset);
        toLight = offset / span;
        light = vec4(materials[lamp.w].emission, lampDensity(span, length(plane) / 2, dot(normalize(plane), toLight)));
    }
    float limit = span * (1 - NUDGE);
    light.rgb *= trace(Ray(p, toLight), limit, true).t < limit ? 0 : exp(-fogDepth(span));
    return light;
}

vec3 radiance(Ray ray) {
    vec3 sum = vec3(0), carried = vec3(1);
    float density = FAR / 1e10; // No light sample can stand in for a camera ray or a refraction.
    for (int bounce = 0; bounce < MOST_BOUNCES; bounce++) {
        Hit hit = trace(ray, FAR, false);
        vec3 toLight, toEye = -ray.direction;
        float depth = -log(1 - random());
        if (depth < fogDepth(hit.t)) {
            ray.origin += ray.direction * depth / frame.fogDensity;
            carried *= frame.fogColor;
            vec4 light = sampleLight(ray.origin, toLight);
            float share = phase(dot(ray.direction, toLight));
            sum += carried * light.rgb * share * weigh(light.w, share) / light.w;
            ray.direction = scatterInFog(ray.direction);
            density = phase(-dot(toEye, ray.direction));
            continue;
        }
        if (hit.t == FAR) {
            sum += carried * textureLod(sky, globeUv(ray.direction), 0).rgb;
            if (dot(ray.direction, frame.toSun) > frame.sunCosine)
                sum += carried * frame.sunColor * weigh(density, sunDensity());
            break;
        }
        vec3 p = ray.origin + hit.t * ray.direction;
        Material material = materialAt(hit, p);
        bool isInside = dot(hit.normal, toEye) < 0;
        vec3 normal = isInside ? -hit.normal : hit.normal;
        if (isInside) carried *= exp(-material.absorption * hit.t);
        bool isLamp = hit.area > 0 && frame.lampCount > 0;
        sum += carried * material.emission * (isLamp ? weigh(density, lampDensity(hit.t, hit.area, dot(normal, toEye))) : 1);
        if (material.kind == GLASS) {
            float ratio = isInside ? material.refraction : 1 / material.refraction;
            vec3 tilted = facet(normal, material.roughness);
            bool mirrors = random() < dielectric(abs(dot(toEye, tilted)), ratio);
            ray = mirrors ? Ray(p + NUDGE * normal, reflect(-toEye, tilted))
                          : Ray(p - NUDGE * normal, refract(-toEye, tilted, ratio));
            density = FAR / 1e10;
            continue;
        }
        ray.origin = p + NUDGE * normal;
        vec4 light = sampleLight(ray.origin, toLight), direct = scattering(material, normal, toEye, toLight);
        sum += carried * light.rgb * direct.rgb * weigh(light.w, direct.w) / light.w;
        ray.direction = random() < glossChance(material) ? reflect(-toEye, facet(normal, material.roughness))
                                                         : around(normal, sqrt(random()));
        vec4 onward = scattering(material, normal, toEye, ray.direction);
        density = onward.w;
        if (density <= 0) break;
        carried *= onward.rgb / density;
        float survival = bounce < 3 ? 1 : min(brightest(carried), 0.95);
        if (random() >= survival) break;
        carried /= survival;
    }
    return sum;
}

Ray cameraRay(vec2 pixel, vec2 size) {
    vec2 film = (2 * (pixel + vec2(random(), random())) - size) / size.y * frame.halfHeight;
    vec2 lens = around(vec3(0, 0, 1), sqrt(random())).xy * frame.aperture;
    vec3 direction = normalize(vec3(film, -1) * frame.focus - vec3(lens, 0));
    return Ray((frame.cameraToWorld * vec4(lens, 0, 1)).xyz, mat3(frame.cameraToWorld) * direction);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(accumulated);
    if (any(greaterThanEqual(pixel, size))) return;
    seed = scramble(pixel.x + scramble(pixel.y + scramble(frame.index)));
    vec4 total = frame.index == 0 ? vec4(0) : imageLoad(accumulated, pixel);
    for (uint i = 0; i < frame.samples; i++) {
        vec3 color = radiance(cameraRay(pixel, size));
        if (!any(isnan(color)) && !any(isinf(color)))
            total += vec4(color / max(brightest(color) / frame.brightest, 1), 1);
    }
    imageStore(accumulated, pixel, total);
}
