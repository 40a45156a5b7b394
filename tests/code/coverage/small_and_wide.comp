// Word 1 becomes the bytes AB, 00, and the 16 bits 2 + 0x1200. Word 2 is two halves, 1.5 and -2.
// Words 4 and 5 are the 64 bits of words 6 and 7, plus 1 << 32. Word 3 sign-extends the byte AB.
// writes when flat: 0 0x120200AB 0xC0003E00 0xFFFFFFAB 6 8 6 7 0x08010008
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 1) in;
layout(std140, binding = 0) uniform Source { uvec2 skipped; u16vec2 two; };
layout(std430, binding = 0) buffer Data {
    uint zero; int8_t small; uint8_t kept; uint16_t medium; f16vec2 halves; int extended;
    uint64_t sum; uint64_t wide; u8vec4 bytes;
};
void main() {
    small = int8_t(0xABu + zero);
    medium = uint16_t(uint(two.x) + uint(two.y) + 0x1200u);
    halves.x = float16_t(1.5 + float(zero));
    halves.y = float16_t(float(halves.x) - 3.5);
    extended = int(small);
    sum = wide + (uint64_t(1) << 32);
    bytes.zw = u8vec2(uvec2(1u + zero, uint(bytes.x)));
}
