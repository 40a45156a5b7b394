#version 460
layout(constant_id = 3) const int BONES = 2;
struct Bone { mat3x4 pose; float weight[2]; };
layout(std140, binding = 1, row_major) uniform Skeleton { mat4 view; Bone bones[BONES * 2 + 1]; } skeleton;
layout(location = 0) in vec4 position;
layout(location = 1) in ivec2 joints;
layout(location = 0, xfb_buffer = 1, xfb_offset = 4) out vec3 normal;
layout(location = 0, component = 3) out float fog;
layout(location = 1) out Surface { vec2 uv[2]; flat int layer; } surface;
#ifdef VULKAN
layout(push_constant) uniform Push { float scale[3]; vec2 shift; } push;
#define INSTANCE gl_InstanceIndex
#else
struct Push { float scale[3]; vec2 shift; };
layout(location = 2) uniform Push push = Push(float[](1.0, 2.0, 3.0), vec2(0.5));
#define INSTANCE gl_InstanceID
#endif

void main() {
    Bone bone = skeleton.bones[joints.x];
    normal = position * bone.pose * bone.weight[joints.y];
    fog = push.scale[joints.y];
    surface.uv = vec2[](position.xy, push.shift);
    surface.layer = INSTANCE;
    gl_Position = skeleton.view * position;
    gl_ClipDistance[1] = fog;
}
