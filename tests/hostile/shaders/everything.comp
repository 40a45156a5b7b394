#version 460
layout(local_size_x_id = 0, local_size_y = 2) in;
struct Body { dvec2 at; mat2 spin; uint tags[2]; };
layout(std430, binding = 0) buffer World { uint count; Body bodies[]; } worlds[2];
layout(std140, binding = 2) uniform Start { Body first; int mode; };
shared uint tally[gl_WorkGroupSize.x];
const float WEIGHTS[3] = float[](0.25, 0.5, 0.25);

int search(inout Body body, uint wanted) {
    for (int i = 0; i < 2; i++) {
        do {
            if (body.tags[i] == wanted) return i;
            body.tags[i] >>= 1;
        } while (body.tags[i] > 4u);
        body.spin[i] *= WEIGHTS[i];
    }
    return -1;
}

void main() {
    Body body = first;
    switch (mode) {
    case 0: body.at.yx = body.at;
    case 1: if (search(body, 3u) < 0) return; break;
    default: body.spin = inverse(body.spin);
    }
    tally[gl_LocalInvocationID.x] = atomicAdd(worlds[mode].count, 1u);
    barrier();
    worlds[1].bodies[tally[0] % worlds[1].bodies.length()] = body;
}
