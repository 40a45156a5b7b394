layout(local_size_x = 1) in;
layout(binding = 0, r32ui) uniform uimage1D line;
layout(binding = 1, rgba8) uniform image2DMS plane;
void main() {
    imageStore(plane, imageSize(plane), 1, imageLoad(plane, ivec2(2, 3), 4));
    imageAtomicCompSwap(line, 5, 6u, 7u);
}
