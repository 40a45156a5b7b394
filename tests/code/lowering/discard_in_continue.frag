layout(location = 0) in float limit;
layout(location = 0) out float level;
float advance(const float x) {
    if (x > limit) discard;
    return x + 1;
}
void main() {
    for (float x = 0; x < 4; x = advance(x)) level = x;
}
