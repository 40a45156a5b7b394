#version 450
// A forward uber-shader: a layered material under clustered lights, with shadows, probes and fog.

layout(constant_id = 0) const int SHADOW_TAPS = 12;
layout(constant_id = 1) const int PARALLAX_STEPS = 24;

const float PI = 3.14159265;
const uint NORMAL_MAP = 1, PARALLAX = 2, TRIPLANAR = 4, CLEAR_COAT = 8, SHEEN = 16;
const uint ANISOTROPY = 32, SUBSURFACE = 64, THIN_FILM = 128, CUTOUT = 256, TRANSMISSION = 512;
const uint POINT = 0, SPOT = 1, TUBE = 2;

layout(std140, binding = 0) uniform Camera {
    mat4 view;
    mat4 viewProjection;
    vec3 position;
    float exposure;
    uvec3 clusterCounts;
    float near;
    vec2 viewport;
    float far;
    int toneCurve;
} camera;

layout(std140, binding = 1) uniform Environment {
    mat4 cascades[4];
    vec4 cascadeEnds;
    vec3 toSun;
    float shadowRadius;
    vec3 sunColor;
    float wetness;
    vec3 harmonics[9];
    vec3 probeLow, probeHigh, probeCenter;
    vec3 fogColor;
    float fogDensity, fogFalloff, fogAnisotropy;
} environment;

layout(std140, binding = 2) uniform Material {
    vec4 baseColor;
    vec3 emission;
    float metalness;
    vec3 sheenColor;
    float sheenRoughness;
    vec3 scatterColor;
    float thickness;
    mat3x2 uvTransform;
    float roughness, refraction, coat, coatRoughness, anisotropy, filmThickness;
    float transmission, heightScale, detailScale, cutoff;
    uint features;
} material;

struct Light { vec3 position; float range; vec3 color; uint kind; vec3 axis; float halfLength; vec2 cone; int shadow; };
layout(std430, binding = 8) readonly buffer Lights { Light lights[]; };
layout(std430, binding = 9) readonly buffer Clusters { uvec2 clusters[]; };
layout(std430, binding = 10) readonly buffer LightLists { uint lightIndices[]; };

layout(binding = 11) uniform sampler2D colorMap;
layout(binding = 12) uniform sampler2D normalMap;
layout(binding = 13) uniform sampler2D propertyMap; // Occlusion, roughness, metalness and depth.
layout(binding = 14) uniform sampler2D detailMap;
layout(binding = 15) uniform sampler2D splitSum;
layout(binding = 16) uniform sampler2D opaqueScene;
layout(binding = 17) uniform samplerCube probe;
layout(binding = 18) uniform sampler2DArrayShadow sunShadows;
layout(binding = 19) uniform samplerCubeArrayShadow lightShadows;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec4 worldTangent;
layout(location = 3) in vec2 surfaceUv;
layout(location = 4) in vec4 tint;
layout(location = 5) in vec4 clipNow;
layout(location = 6) in vec4 clipBefore;

layout(location = 0) out vec4 fragmentColor;
layout(location = 1) out vec2 velocity;

struct Surface {
    vec3 diffuse, specular, normal, coatNormal, tangent, bitangent, toEye;
    float alpha, roughness, occlusion, facing;
};

bool has(uint feature) { return (material.features & feature) != 0; }
float saturate(float x) { return clamp(x, 0, 1); }
float square(float x) { return x * x; }
float screenNoise() { return fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584)))); }

vec2 parallax(vec2 uv, vec3 toEye) {
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    vec2 stride = toEye.xy / max(toEye.z, 0.1) * material.heightScale / PARALLAX_STEPS;
    float gap = textureGrad(propertyMap, uv, dx, dy).a, lastGap = gap;
    for (int i = 1; i <= PARALLAX_STEPS && gap > 0; i++) {
        uv -= stride;
        lastGap = gap;
        gap = textureGrad(propertyMap, uv, dx, dy).a - float(i) / PARALLAX_STEPS;
    }
    return uv + stride * saturate(-gap / max(lastGap - gap, 1e-5));
}

vec4 lookUp(sampler2D map, vec2 uv) {
    if (!has(TRIPLANAR)) return texture(map, uv);
    vec3 weights = pow(abs(worldNormal), vec3(4));
    weights /= weights.x + weights.y + weights.z;
    return texture(map, worldPosition.zy) * weights.x + texture(map, worldPosition.xz) * weights.y
        + texture(map, worldPosition.xy) * weights.z;
}

vec3 unpackNormal(vec4 texel) {
    vec2 xy = texel.xy * 2 - 1;
    return vec3(xy, sqrt(saturate(1 - dot(xy, xy))));
}

Surface readSurface() {
    Surface s;
    s.toEye = normalize(camera.position - worldPosition);
    s.normal = s.coatNormal = normalize(gl_FrontFacing ? worldNormal : -worldNormal);
    s.tangent = normalize(worldTangent.xyz - s.normal * dot(worldTangent.xyz, s.normal));
    s.bitangent = cross(s.normal, s.tangent) * worldTangent.w;
    mat3 frame = mat3(s.tangent, s.bitangent, s.normal);
    vec2 uv = material.uvTransform * vec3(surfaceUv, 1);
    if (has(PARALLAX)) uv = parallax(uv, s.toEye * frame);
    if (has(NORMAL_MAP)) {
        vec3 base = unpackNormal(lookUp(normalMap, uv));
        vec3 detail = unpackNormal(texture(detailMap, uv * material.detailScale));
        s.normal = normalize(frame * vec3(base.xy + detail.xy, base.z * detail.z));
    }
    vec4 color = lookUp(colorMap, uv) * material.baseColor * tint;
    vec3 properties = lookUp(propertyMap, uv).rgb;
    float metalness = properties.b * material.metalness;
    float wet = environment.wetness * smoothstep(0.2, 0.9, s.normal.y);
    s.alpha = color.a;
    s.occlusion = properties.r;
    s.diffuse = color.rgb * (1 - metalness) * mix(1, 0.55, wet);
    s.specular = mix(vec3(square((material.refraction - 1) / (material.refraction + 1))), color.rgb, metalness);
    // A normal that varies within the pixel is extra roughness.
    vec3 dx = dFdx(s.normal), dy = dFdy(s.normal);
    float roughness = mix(properties.g * material.roughness, 0.08, wet);
    s.roughness = clamp(sqrt(square(roughness) + min(dot(dx, dx) + dot(dy, dy), 0.2)), 0.04, 1);
    s.facing = max(dot(s.normal, s.toEye), 1e-4);
    if (has(THIN_FILM)) {
        float path = 2 * material.filmThickness * sqrt(1.77 - (1 - square(s.facing)));
        s.specular = min(s.specular * (1 + 0.8 * cos(2 * PI * path / vec3(650, 530, 450))), 1);
    }
    return s;
}

vec3 fresnel(vec3 headOn, float cosine) { return headOn + (1 - headOn) * pow(1 - saturate(cosine), 5); }

float microfacets(float roughness, float nh, float nv, float nl) {
    float a2 = square(square(roughness));
    float distribution = a2 / (PI * square(nh * nh * (a2 - 1) + 1));
    float masking = nl * sqrt(nv * nv * (1 - a2) + a2) + nv * sqrt(nl * nl * (1 - a2) + a2);
    return distribution * 0.5 / max(masking, 1e-5);
}

float brushedMicrofacets(Surface s, vec3 toLight, vec3 halfway) {
    vec2 a = max(square(s.roughness) * vec2(1 + material.anisotropy, 1 - material.anisotropy), 0.002);
    mat3 frame = mat3(s.tangent, s.bitangent, s.normal);
    vec3 h = halfway * frame / vec3(a, 1), v = s.toEye * frame, l = toLight * frame;
    float masking = l.z * length(v * vec3(a, 1)) + v.z * length(l * vec3(a, 1));
    return 0.5 / max(PI * a.x * a.y * square(dot(h, h)) * masking, 1e-5);
}

vec3 sheen(float nh, float nv, float nl) {
    float sharpness = 1 / max(square(material.sheenRoughness), 0.01);
    float fibers = (2 + sharpness) * pow(max(1 - nh * nh, 1e-4), sharpness / 2) / (2 * PI);
    return material.sheenColor * fibers / (4 * (nl + nv - nl * nv));
}

vec3 reflected(Surface s, vec3 toLight) {
    vec3 halfway = normalize(s.toEye + toLight);
    float nl = saturate(dot(s.normal, toLight)), nh = saturate(dot(s.normal, halfway));
    float lh = saturate(dot(toLight, halfway));
    float lobe = has(ANISOTROPY) ? brushedMicrofacets(s, toLight, halfway)
                                 : microfacets(s.roughness, nh, s.facing, nl);
    float grazing = 2 * s.roughness * lh * lh - 0.5;
    vec3 diffuse = s.diffuse / PI * (1 + grazing * pow(1 - nl, 5)) * (1 + grazing * pow(1 - s.facing, 5));
    vec3 color = diffuse + lobe * fresnel(s.specular, lh);
    if (has(SHEEN)) color += sheen(nh, s.facing, nl);
    color *= nl;
    if (has(SUBSURFACE)) {
        float through = pow(saturate(dot(s.toEye, -normalize(toLight + 0.3 * s.normal))), 6);
        color += material.scatterColor * s.diffuse * through * exp(-material.thickness);
    }
    if (has(CLEAR_COAT)) {
        float coatNl = saturate(dot(s.coatNormal, toLight));
        float coat = microfacets(material.coatRoughness, saturate(dot(s.coatNormal, halfway)),
                                 saturate(dot(s.coatNormal, s.toEye)), coatNl);
        color = mix(color, vec3(coat * coatNl), material.coat * fresnel(vec3(0.04), lh).x);
    }
    return color;
}

vec2 spiral(int tap) {
    float angle = tap * 2.39996 + screenNoise() * 2 * PI;
    return sqrt((tap + 0.5) / SHADOW_TAPS) * vec2(cos(angle), sin(angle));
}

float cascadeShadow(int cascade, vec3 normal) {
    vec4 clip = environment.cascades[cascade] * vec4(worldPosition + normal * 0.02 * (cascade + 1), 1);
    vec3 at = clip.xyz / clip.w * 0.5 + 0.5;
    vec2 radius = environment.shadowRadius / vec2(textureSize(sunShadows, 0).xy);
    float lit = 0;
    for (int tap = 0; tap < SHADOW_TAPS; tap++)
        lit += texture(sunShadows, vec4(at.xy + spiral(tap) * radius, cascade, at.z));
    return lit / SHADOW_TAPS;
}

float sunShadow(float depth, vec3 normal) {
    int cascade = int(dot(step(environment.cascadeEnds, vec4(depth)), vec4(1)));
    if (cascade > 3) return 1;
    float lit = cascadeShadow(cascade, normal), end = environment.cascadeEnds[cascade];
    float blend = smoothstep(0.9 * end, end, depth);
    if (blend > 0) lit = mix(lit, cascade == 3 ? 1 : cascadeShadow(cascade + 1, normal), blend);
    return lit;
}

float lightShadow(Light light, vec3 toLight, float reach) {
    vec3 side = normalize(cross(toLight, abs(toLight.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    mat2x3 disc = mat2x3(side, cross(toLight, side)) * 0.01;
    float lit = 0;
    for (int tap = 0; tap < SHADOW_TAPS; tap++)
        lit += texture(lightShadows, vec4(disc * spiral(tap) - toLight, light.shadow), reach - 0.002);
    return lit / SHADOW_TAPS;
}

vec3 localLight(Surface s, Light light) {
    vec3 offset = light.position - worldPosition;
    if (light.kind == TUBE) {
        // The point of the tube that is nearest to the mirror ray stands for all of it.
        vec3 mirror = reflect(-s.toEye, s.normal);
        float slant = dot(mirror, light.axis);
        float along = (dot(offset, mirror) * slant - dot(offset, light.axis)) / max(1 - slant * slant, 1e-4);
        offset += light.axis * clamp(along, -light.halfLength, light.halfLength);
    }
    float span = length(offset), reach = span / light.range;
    vec3 toLight = offset / span;
    float strength = square(saturate(1 - square(square(reach)))) / max(span * span, 0.01);
    if (light.kind == SPOT) strength *= smoothstep(light.cone.x, light.cone.y, dot(-toLight, light.axis));
    if (strength <= 0) return vec3(0);
    if (light.shadow >= 0) strength *= lightShadow(light, toLight, reach);
    return light.color * strength * reflected(s, toLight);
}

uvec2 findCluster(float depth) {
    vec3 at = vec3(gl_FragCoord.xy / camera.viewport, log(depth / camera.near) / log(camera.far / camera.near));
    uvec3 cell = uvec3(clamp(at, 0, 0.9999) * vec3(camera.clusterCounts));
    return clusters[cell.x + camera.clusterCounts.x * (cell.y + camera.clusterCounts.y * cell.z)];
}

vec3 irradiance(vec3 n) {
    return max(environment.harmonics[0] + environment.harmonics[1] * n.y + environment.harmonics[2] * n.z
        + environment.harmonics[3] * n.x + environment.harmonics[4] * n.x * n.y
        + environment.harmonics[5] * n.y * n.z + environment.harmonics[6] * (3 * n.z * n.z - 1)
        + environment.harmonics[7] * n.x * n.z + environment.harmonics[8] * (n.x * n.x - n.y * n.y), 0);
}

vec3 probeReflection(vec3 ray, float roughness) {
    vec3 exits = max((environment.probeHigh - worldPosition) / ray, (environment.probeLow - worldPosition) / ray);
    vec3 wall = worldPosition + ray * min(exits.x, min(exits.y, exits.z));
    return textureLod(probe, wall - environment.probeCenter, roughness * (textureQueryLevels(probe) - 1)).rgb;
}

vec3 ambient(Surface s) {
    vec2 terms = texture(splitSum, vec2(s.facing, s.roughness)).xy;
    vec3 mirrored = (s.specular * terms.x + terms.y) * (1 + s.specular * (1 / (terms.x + terms.y) - 1));
    vec3 normal = s.normal;
    if (has(ANISOTROPY))
        normal = normalize(mix(normal, cross(cross(s.bitangent, s.toEye), s.bitangent), material.anisotropy));
    vec3 below = irradiance(s.normal) * s.occlusion;
    if (has(TRANSMISSION)) {
        vec3 inside = refract(-s.toEye, s.normal, 1 / material.refraction);
        vec4 clip = camera.viewProjection * vec4(worldPosition + inside * material.thickness, 1);
        vec3 behind = textureLod(opaqueScene, clip.xy / clip.w * 0.5 + 0.5, 6 * s.roughness).rgb;
        below = mix(below, behind * pow(material.scatterColor, vec3(material.thickness)), material.transmission);
    }
    float open = saturate(pow(s.facing + s.occlusion, square(s.roughness)) - 1 + s.occlusion);
    vec3 color = s.diffuse * below * (1 - mirrored)
        + probeReflection(reflect(-s.toEye, normal), s.roughness) * mirrored * open;
    if (!has(CLEAR_COAT)) return color;
    vec3 coat = probeReflection(reflect(-s.toEye, s.coatNormal), material.coatRoughness);
    return mix(color, coat, material.coat * fresnel(vec3(0.04), dot(s.coatNormal, s.toEye)));
}

vec3 fog(vec3 color, vec3 toEye) {
    float rise = environment.fogFalloff * (worldPosition.y - camera.position.y);
    float density = environment.fogDensity * exp(-environment.fogFalloff * camera.position.y);
    if (abs(rise) > 1e-3) density *= (1 - exp(-rise)) / rise;
    float g = environment.fogAnisotropy;
    float phase = (1 - g * g) / (4 * PI * pow(1 + g * g + 2 * g * dot(toEye, environment.toSun), 1.5));
    vec3 glow = environment.fogColor * (irradiance(-toEye) + environment.sunColor * phase);
    return mix(glow, color, exp(-density * distance(worldPosition, camera.position)));
}

vec3 toDisplay(vec3 color) {
    switch (camera.toneCurve) {
    case 1: color /= 1 + dot(color, vec3(0.2126, 0.7152, 0.0722)); break;
    case 2: color = 1 - exp(-color); break;
    case 3: color = pow(color, vec3(1.4)) / (pow(color, vec3(1.4)) + 0.41); break;
    }
    color = mix(12.92 * color, 1.055 * pow(color, vec3(1 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
    return color + (screenNoise() - 0.5) / 255;
}

void main() {
    Surface s = readSurface();
    if (has(CUTOUT) && s.alpha < material.cutoff) discard;
    float depth = -(camera.view * vec4(worldPosition, 1)).z;
    vec3 color = material.emission + ambient(s);
    color += environment.sunColor * sunShadow(depth, s.coatNormal) * reflected(s, environment.toSun);
    uvec2 cluster = findCluster(depth);
    for (uint i = 0; i < cluster.y; i++) color += localLight(s, lights[lightIndices[cluster.x + i]]);
    fragmentColor = vec4(toDisplay(fog(color, s.toEye) * camera.exposure), s.alpha);
    velocity = 0.5 * (clipNow.xy / clipNow.w - clipBefore.xy / clipBefore.w);
}
