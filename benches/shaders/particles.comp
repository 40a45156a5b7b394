#version 450
// One step of a particle system: emission, force fields, fluid pressure, collisions, and a list of
// the visible particles that is sorted by depth within each work group.

const uint GROUP = 256;
layout(local_size_x = 256) in;
layout(constant_id = 0) const int SUBSTEPS = 2;

const float PI = 3.14159265;
const uint BALL = 0, BOX = 1, RING = 2, CAPSULE = 3, CYLINDER = 4, MESH = 5;
const uint ATTRACTOR = 0, VORTEX = 1, TURBULENCE = 2, WIND = 3, BAKED = 4, DIPOLE = 5;
const uint FLUID = 1, FLOCKS = 2, HITS_SCREEN = 4, DIES_ON_IMPACT = 8;

layout(std140, binding = 0) uniform Step {
    mat4 viewProjection;
    mat4 inverseViewProjection;
    vec4 frustum[6];
    vec3 eye;
    float duration;
    vec3 gravity;
    float time;
    vec4 terrainBounds; // The corner and the size, in x and z.
    float cellSize, restDensity, stiffness, viscosity;
    vec3 flocking; // Separation, alignment and cohesion.
    uint index, particleCount, cellCount, fieldCount, colliderCount, mostImpacts;
} pass;

struct Particle { vec3 position; float age; vec3 velocity; float lifetime; vec4 rotation; vec3 spin; float density; uint emitter; float size; };
struct Shape { vec4 rotation; vec3 position; uint kind; vec3 extent; };
struct Emitter {
    Shape shape;
    vec4 colors[4];
    vec4 sizes;
    vec3 velocity;
    float spread;
    vec2 lifetimes;
    float drag, buoyancy;
    uint flags, firstTriangle, triangleCount;
    int due;
};
struct Field { vec3 position; uint kind; vec3 axis; float strength; float radius; float frequency; };
struct Collider { Shape shape; vec3 velocity; float bounce; float friction; };
struct Impact { vec3 position; uint emitter; vec3 normal; float speed; };
struct Sprite { vec3 position; uint color; uvec2 rotation; float size; float stretch; };

layout(std430, binding = 1) readonly buffer Before { Particle before[]; };
layout(std430, binding = 2) writeonly buffer After { Particle after[]; };
layout(std430, binding = 3) buffer Emitters { Emitter emitters[]; };
layout(std430, binding = 4) readonly buffer Fields { Field fields[]; };
layout(std430, binding = 5) readonly buffer Colliders { Collider colliders[]; };
layout(std430, binding = 6) readonly buffer Cells { uvec2 cells[]; }; // Each cell's run in `before`.
layout(std430, binding = 7) readonly buffer Corners { vec4 corners[]; };
layout(std430, binding = 8) buffer Impacts { uint impactCount; Impact impacts[]; };
layout(std430, binding = 9) buffer Draw { uint vertexCount, spriteCount, firstVertex, firstSprite; Sprite sprites[]; };
layout(binding = 10) uniform sampler2D terrain;
layout(binding = 11) uniform sampler2D sceneDepth;
layout(binding = 12) uniform sampler3D bakedFlow;

shared float depths[GROUP];
shared uint order[GROUP];
shared uint visibleCount, groupStart;
uint seed;

uvec3 scramble(uvec3 v) {
    v = v * 747796405u + 2891336453u;
    v += v.yzx * v.zxy;
    v ^= v >> 15;
    return v + v.yzx * v.zxy;
}

vec3 random() { return vec3(scramble(uvec3(gl_GlobalInvocationID.x, pass.index, seed++)) >> 8) / 16777216; }

vec3 randomDirection() {
    vec2 u = random().xy * vec2(2, 2 * PI) - vec2(1, 0);
    return vec3(sqrt(1 - u.x * u.x) * vec2(cos(u.y), sin(u.y)), u.x);
}

vec3 rotate(vec4 q, vec3 v) { return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
vec4 compose(vec4 a, vec4 b) { return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz)); }

// The gradient of value noise.
vec3 noiseSlope(vec3 p) {
    vec3 f = fract(p), blend = f * f * f * (f * (6 * f - 15) + 10), rate = 30 * f * f * (f - 1) * (f - 1);
    vec3 slope = vec3(0);
    for (int corner = 0; corner < 8; corner++) {
        ivec3 offset = ivec3(corner, corner >> 1, corner >> 2) & 1;
        float value = float(scramble(uvec3(ivec3(floor(p)) + offset)).x >> 8) / 16777216;
        vec3 weights = mix(1 - blend, blend, vec3(offset));
        slope += value * rate * vec3(2 * offset - 1) * weights.yzx * weights.zxy;
    }
    return slope;
}

// The cross product of two gradients has no divergence, so particles do not bunch up in it.
vec3 swirl(vec3 p) {
    vec3 flow = vec3(0);
    for (float octave = 1; octave < 8; octave *= 2)
        flow += cross(noiseSlope(p * octave + pass.time * 0.2), noiseSlope(p * octave + 71.3)) / octave;
    return flow;
}

vec3 pointIn(Emitter emitter) {
    vec3 u = random(), extent = emitter.shape.extent, circle = vec3(cos(2 * PI * u.x), 0, sin(2 * PI * u.x));
    switch (emitter.shape.kind) {
    case BALL: return randomDirection() * extent.x * pow(u.y, 1.0 / 3);
    case BOX: return (2 * u - 1) * extent;
    case RING: return circle * extent.x + randomDirection() * extent.y * u.y;
    case CAPSULE: return vec3(0, (2 * u.x - 1) * extent.y, 0) + randomDirection() * extent.x * u.y;
    case CYLINDER: return circle * extent.x * sqrt(u.y) + vec3(0, (2 * u.z - 1) * extent.y, 0);
    }
    uint first = 3 * (emitter.firstTriangle + uint(u.x * emitter.triangleCount));
    return mix(corners[first], mix(corners[first + 1], corners[first + 2], u.y), sqrt(u.z)).xyz * extent;
}

void respawn(inout Particle p, Emitter emitter) {
    vec3 u = random(), jitter = randomDirection() * emitter.spread * length(emitter.velocity);
    p.position = emitter.shape.position + rotate(emitter.shape.rotation, pointIn(emitter));
    p.velocity = rotate(emitter.shape.rotation, emitter.velocity + jitter);
    p.rotation = vec4(randomDirection() * sin(PI * u.x), cos(PI * u.x));
    p.spin = jitter.zxy;
    p.lifetime = mix(emitter.lifetimes.x, emitter.lifetimes.y, u.y);
    p.age = u.z * pass.duration;
    p.density = pass.restDensity;
}

vec3 fieldForce(Field field, vec3 position, vec3 velocity) {
    vec3 offset = field.position - position;
    float span = max(length(offset), 0.05), strength = field.strength * (1 - smoothstep(0, field.radius, span));
    if (strength == 0) return vec3(0);
    vec3 inward = offset / span, toAxis = offset - field.axis * dot(offset, field.axis);
    switch (field.kind) {
    case ATTRACTOR: return strength * inward / (span * span);
    case VORTEX: return strength * (cross(toAxis, field.axis) + 0.3 * toAxis) / (0.1 + dot(toAxis, toAxis));
    case TURBULENCE: return strength * swirl(position * field.frequency);
    case WIND:
        float gust = 1 + 0.5 * sin(field.frequency * (pass.time - dot(position, field.axis)));
        vec3 relative = field.axis * gust - velocity;
        return strength * relative * length(relative);
    case BAKED: return strength * textureLod(bakedFlow, 0.5 - 0.5 * offset / field.radius, 0).xyz;
    }
    return strength * cross(velocity, 3 * inward * dot(field.axis, inward) - field.axis) / (span * span * span);
}

vec3 acceleration(Emitter emitter, vec3 position, vec3 velocity) {
    vec3 sum = pass.gravity * (1 - emitter.buoyancy) - emitter.drag * velocity;
    for (uint i = 0; i < pass.fieldCount; i++) sum += fieldForce(fields[i], position, velocity);
    return sum;
}

float pressure(float density) { return pass.stiffness * max(pow(density / pass.restDensity, 7) - 1, 0) / (density * density); }

vec3 neighborForce(inout Particle p, uint flags) {
    float h = pass.cellSize, density = 0, flockSize = 0;
    vec3 fluid = vec3(0), apart = vec3(0), heading = vec3(0), center = vec3(0);
    ivec3 home = ivec3(floor(p.position / h));
    for (int i = 0; i < 27; i++) {
        uvec2 run = cells[scramble(uvec3(home + ivec3(i % 3, i / 3 % 3, i / 9) - 1)).x % pass.cellCount];
        for (uint j = run.x; j < run.y; j++) {
            Particle other = before[j];
            vec3 offset = p.position - other.position;
            float span = length(offset), closeness = 1 - span / h;
            if (closeness <= 0 || other.age >= other.lifetime) continue;
            density += 315 / (64 * PI * h * h * h) * pow(1 - span * span / (h * h), 3);
            if (span < 1e-6) continue;
            float kernel = 45 / (PI * h * h * h * h) * closeness;
            fluid += (pressure(p.density) + pressure(other.density)) * kernel * closeness * offset / span;
            fluid += pass.viscosity * (other.velocity - p.velocity) * kernel / (h * other.density);
            if (other.emitter != p.emitter || dot(offset, p.velocity) > 0.7 * span * length(p.velocity)) continue;
            apart += offset / (span * span);
            heading += other.velocity - p.velocity;
            center -= offset;
            flockSize++;
        }
    }
    p.density = max(density, 0.1 * pass.restDensity);
    vec3 force = (flags & FLUID) != 0 ? fluid : vec3(0);
    if ((flags & FLOCKS) != 0 && flockSize > 0) force += mat3(apart, heading, center) * pass.flocking / flockSize;
    return force;
}

float gapTo(Shape shape, vec3 position) {
    vec3 p = rotate(vec4(-shape.rotation.xyz, shape.rotation.w), position - shape.position), extent = shape.extent;
    switch (shape.kind) {
    case BALL: return length(p) - extent.x;
    case RING: return length(vec2(length(p.xz) - extent.x, p.y)) - extent.y;
    case CAPSULE: return length(p - vec3(0, clamp(p.y, -extent.y, extent.y), 0)) - extent.x;
    case CYLINDER:
        vec2 rim = vec2(length(p.xz), abs(p.y)) - extent.xy;
        return length(max(rim, 0)) + min(max(rim.x, rim.y), 0);
    }
    vec3 outside = abs(p) - extent;
    return length(max(outside, 0)) + min(max(outside.x, max(outside.y, outside.z)), 0);
}

void bounceOff(inout Particle p, vec3 normal, float depth, vec3 wallVelocity, float bounce, float friction) {
    p.position += normal * depth;
    vec3 relative = p.velocity - wallVelocity;
    float speed = -dot(relative, normal);
    if (speed <= 0) return;
    vec3 slide = relative + speed * normal;
    float grip = min(friction * (1 + bounce) * speed / max(length(slide), 1e-5), 1);
    p.velocity = wallVelocity + slide * (1 - grip) + normal * speed * bounce;
    p.spin = mix(p.spin, cross(normal, slide) / max(p.size, 1e-3), grip);
    if ((emitters[p.emitter].flags & DIES_ON_IMPACT) == 0 || p.age >= p.lifetime) return;
    p.age = p.lifetime;
    uint slot = atomicAdd(impactCount, 1);
    if (slot < pass.mostImpacts) impacts[slot] = Impact(p.position, p.emitter, normal, speed);
}

void hitColliders(inout Particle p) {
    for (uint i = 0; i < pass.colliderCount; i++) {
        Collider collider = colliders[i];
        float gap = gapTo(collider.shape, p.position);
        if (gap >= p.size) continue;
        vec3 slope = vec3(gapTo(collider.shape, p.position + vec3(1e-3, 0, 0)),
                          gapTo(collider.shape, p.position + vec3(0, 1e-3, 0)),
                          gapTo(collider.shape, p.position + vec3(0, 0, 1e-3))) - gap;
        bounceOff(p, normalize(slope), p.size - gap, collider.velocity, collider.bounce, collider.friction);
    }
}

void hitTerrain(inout Particle p) {
    vec2 size = vec2(textureSize(terrain, 0)), uv = (p.position.xz - pass.terrainBounds.xy) / pass.terrainBounds.zw;
    float depth = textureLod(terrain, uv, 0).r + p.size - p.position.y;
    if (depth <= 0) return;
    vec4 heights = textureGather(terrain, uv);
    vec2 slope = vec2(dot(heights, vec4(-1, 1, 1, -1)), dot(heights, vec4(1, 1, -1, -1))) * size / (2 * pass.terrainBounds.zw);
    vec3 normal = normalize(vec3(-slope.x, 1, -slope.y));
    bounceOff(p, normal, depth * normal.y, vec3(0), 0.3, 0.6);
}

vec3 scenePoint(vec2 uv) {
    vec4 world = pass.inverseViewProjection * vec4(2 * vec3(uv, textureLod(sceneDepth, uv, 0).r) - 1, 1);
    return world.xyz / world.w;
}

void hitScreen(inout Particle p) {
    vec4 clip = pass.viewProjection * vec4(p.position, 1);
    if (any(greaterThanEqual(abs(clip.xyz), clip.www))) return;
    vec2 uv = 0.5 + 0.5 * clip.xy / clip.w, texel = 1 / vec2(textureSize(sceneDepth, 0));
    vec3 wall = scenePoint(uv);
    vec3 normal = normalize(cross(scenePoint(uv + vec2(texel.x, 0)) - wall, scenePoint(uv + vec2(0, texel.y)) - wall));
    float depth = p.size - dot(p.position - wall, normal);
    if (depth > 0 && depth < 4 * p.size) bounceOff(p, normal, depth, vec3(0), 0.4, 0.3);
}

// The weights of a cubic Bézier curve over the particle's life.
vec4 lifeCurve(Particle p) {
    float t = clamp(p.age / p.lifetime, 0, 1), s = 1 - t;
    return vec4(s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t);
}

void advance(inout Particle p, Emitter emitter) {
    float dt = pass.duration / SUBSTEPS;
    vec3 crowd = (emitter.flags & (FLUID | FLOCKS)) != 0 ? neighborForce(p, emitter.flags) : vec3(0);
    p.size = dot(emitter.sizes, lifeCurve(p));
    for (int i = 0; i < SUBSTEPS; i++) {
        vec3 midway = p.velocity + dt / 2 * (crowd + acceleration(emitter, p.position, p.velocity));
        p.velocity += dt * (crowd + acceleration(emitter, p.position + dt / 2 * p.velocity, midway));
        p.position += dt * midway;
        p.rotation = normalize(p.rotation + dt / 2 * compose(vec4(p.spin, 0), p.rotation));
        hitColliders(p);
        hitTerrain(p);
    }
    if ((emitter.flags & HITS_SCREEN) != 0) hitScreen(p);
    p.age += pass.duration;
}

bool isInView(Particle p) {
    for (int i = 0; i < 6; i++)
        if (dot(pass.frustum[i], vec4(p.position, 1)) < -p.size) return false;
    return true;
}

Sprite toSprite(Particle p) {
    vec4 colors[4] = emitters[p.emitter].colors;
    vec4 color = mat4(colors[0], colors[1], colors[2], colors[3]) * lifeCurve(p);
    color.a *= smoothstep(p.size, 4 * p.size, distance(p.position, pass.eye));
    uvec2 rotation = uvec2(packSnorm2x16(p.rotation.xy), packSnorm2x16(p.rotation.zw));
    return Sprite(p.position, packUnorm4x8(color), rotation, p.size, length(p.velocity) * pass.duration);
}

// A bitonic sort, farthest first. Gives the place of this invocation's particle.
uint rankByDepth(float depth) {
    uint self = gl_LocalInvocationIndex;
    depths[self] = depth;
    order[self] = self;
    barrier();
    for (uint run = 2; run <= GROUP; run *= 2) {
        for (uint stride = run / 2; stride > 0; stride /= 2) {
            uint partner = self ^ stride;
            if (partner > self) {
                uint mine = order[self], theirs = order[partner];
                if ((depths[mine] < depths[theirs]) == ((self & run) == 0)) {
                    order[self] = theirs;
                    order[partner] = mine;
                }
            }
            barrier();
        }
    }
    uint owner = order[self];
    barrier();
    order[owner] = self;
    barrier();
    return order[self];
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (gl_LocalInvocationIndex == 0) visibleCount = 0;
    barrier();
    seed = 0;
    Particle p = before[min(index, pass.particleCount - 1)];
    bool isVisible = false;
    if (index < pass.particleCount) {
        Emitter emitter = emitters[p.emitter];
        if (p.age >= p.lifetime && atomicAdd(emitters[p.emitter].due, -1) > 0) respawn(p, emitter);
        if (p.age < p.lifetime) advance(p, emitter);
        after[index] = p;
        isVisible = p.age < p.lifetime && isInView(p);
    }
    if (isVisible) atomicAdd(visibleCount, 1);
    uint rank = rankByDepth(isVisible ? distance(p.position, pass.eye) : -1);
    if (gl_LocalInvocationIndex == 0) groupStart = atomicAdd(spriteCount, visibleCount);
    barrier();
    if (isVisible) sprites[groupStart + rank] = toSprite(p);
}
