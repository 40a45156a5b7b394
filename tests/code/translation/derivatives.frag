layout(location = 0) in vec2 uv;
layout(location = 0) out vec2 color;
void main() {
    color = dFdxFine(interpolateAtCentroid(uv)) + fwidth(interpolateAtSample(uv, 1))
        + dFdy(interpolateAtOffset(uv, vec2(0.25)));
}
