struct Pair { float a; float b; };
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out float result;
Pair mixed(const float s, const mat2 m, const float list[2], const Pair p, out float more, sampler2D t) {
    more = texture(t, m[0]).x;
    return Pair(s + list[1], p.b);
}
void main() { result = mixed(1, mat2(2), float[](3, 4), Pair(5, 6), result, picture).a; }
