#version 450
// The vertex stage of material.frag: morph targets, skinning, instancing and wind.

#ifdef VULKAN
#define VERTEX gl_VertexIndex
#define INSTANCE gl_InstanceIndex
#else
#define VERTEX gl_VertexID
#define INSTANCE gl_InstanceID
#endif

layout(constant_id = 10) const bool SKINNED = true;

layout(std140, binding = 3) uniform Motion {
    mat4 viewProjection;
    mat4 lastViewProjection;
    vec4 morphWeights[2];
    vec3 wind;
    float time;
    int morphCount;
    int vertexCount;
} motion;

struct Instance { mat4 model; mat4 lastModel; vec4 tint; uint firstJoint; float sway; };
struct Morph { vec3 position; vec3 normal; };
layout(std430, binding = 5) readonly buffer Instances { Instance instances[]; };
layout(std430, binding = 6) readonly buffer Joints { mat4 joints[]; };
layout(std430, binding = 7) readonly buffer Morphs { Morph morphs[]; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in uvec4 jointIndices;
layout(location = 5) in vec4 jointWeights;

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec4 worldTangent;
layout(location = 3) out vec2 surfaceUv;
layout(location = 4) out vec4 tint;
layout(location = 5) out vec4 clipNow;
layout(location = 6) out vec4 clipBefore;

mat4 skin(uint first) {
    mat4 blended = mat4(0);
    for (int i = 0; i < 4; i++) blended += joints[first + jointIndices[i]] * jointWeights[i];
    return blended;
}

vec3 sway(vec3 world, float height, float amount) {
    float phase = dot(world.xz, vec2(0.31, 0.17)) + motion.time;
    return motion.wind * amount * height * height * (sin(phase) + 0.3 * sin(2.7 * phase));
}

void main() {
    Instance instance = instances[INSTANCE];
    vec4 local = vec4(position, 1);
    vec3 localNormal = normal;
    for (int i = 0; i < motion.morphCount; i++) {
        Morph morph = morphs[i * motion.vertexCount + VERTEX];
        float weight = motion.morphWeights[i / 4][i % 4];
        local.xyz += morph.position * weight;
        localNormal += morph.normal * weight;
    }
    mat4 pose = SKINNED ? skin(instance.firstJoint) : mat4(1);
    mat4 model = instance.model * pose;
    vec3 world = (model * local).xyz;
    vec3 bend = sway(world, local.y, instance.sway);

    worldPosition = world + bend;
    worldNormal = normalize(transpose(inverse(mat3(model))) * localNormal);
    worldTangent = vec4(normalize(mat3(model) * tangent.xyz), tangent.w);
    surfaceUv = uv;
    tint = instance.tint;
    clipNow = motion.viewProjection * vec4(worldPosition, 1);
    clipBefore = motion.lastViewProjection * (instance.lastModel * pose * local + vec4(bend, 0));
    gl_Position = clipNow;
}
