[compute]
!flags -V --target-env spirv1.3
#extension GL_EXT_shader_explicit_arithmetic_types : require
BIND(0) buffer Packed { uint8_t flags; int16_t bias; f16vec3 normal; i8vec2 steps[3]; f16mat2 spin; u64vec2 ids; };
void main() { flags = uint8_t(1); }
