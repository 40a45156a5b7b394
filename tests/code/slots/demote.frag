#extension GL_EXT_demote_to_helper_invocation : require
// A helper runs on for the derivative, and `interpolateAtOffset` keeps its offset whole.
layout(location = 0) in vec2 place;
layout(location = 0) out vec2 slope;

void main() {
    if (place.x < 0.0) demote;
    slope = dFdx(interpolateAtOffset(place, vec2(0.25)));
    gl_SampleMask[0] = 1;
}
