#define COMMON(a) keep(abs(a)); keep(sign(a)); keep(floor(a)); keep(trunc(a)); keep(round(a)); \
    keep(roundEven(a)); keep(ceil(a)); keep(fract(a)); keep(mod(a, a)); keep(modf(a, a)); \
    keep(min(a, a)); keep(max(a, a)); keep(clamp(a, a, a)); keep(mix(a, a, a)); keep(step(a, a)); \
    keep(smoothstep(a, a, a)); keep(isnan(a)); keep(isinf(a)); keep(fma(a, a, a)); keep(sqrt(a)); \
    keep(inversesqrt(a)); keep(length(a)); keep(distance(a, a)); keep(dot(a, a)); keep(normalize(a)); \
    keep(faceforward(a, a, a)); keep(reflect(a, a)); keep(refract(a, a, length(a))); keep(-a * a / a + a - a); \
    keep(a == a); keep(a != a);
#define ANALYTIC(a) keep(radians(a)); keep(degrees(a)); keep(sin(a)); keep(cos(a)); keep(tan(a)); \
    keep(asin(a)); keep(acos(a)); keep(atan(a)); keep(atan(a, a)); keep(sinh(a)); keep(cosh(a)); \
    keep(tanh(a)); keep(asinh(a)); keep(acosh(a)); keep(atanh(a)); keep(pow(a, a)); keep(exp(a)); \
    keep(log(a)); keep(exp2(a)); keep(log2(a));
#define INTEGER(a) keep(min(a, a)); keep(max(a, a)); keep(clamp(a, a, a)); keep(~a & a | a ^ -a); \
    keep(a << a >> a); keep(a << i.x >> u.x); keep(a * a / a % a + a - a); keep(a == a); keep(a != a);
#define BITS(a) keep(bitfieldExtract(a, i.x, i.y)); keep(bitfieldInsert(a, a, i.x, i.y)); \
    keep(bitfieldReverse(a)); keep(bitCount(a)); keep(findLSB(a)); keep(findMSB(a));
#define ORDER(a) keep(lessThan(a, a)); keep(lessThanEqual(a, a)); keep(greaterThan(a, a)); \
    keep(greaterThanEqual(a, a)); keep(equal(a, a)); keep(notEqual(a, a)); keep(mix(a, a, b)); \
    keep(vec4(a)); keep(dvec4(a)); keep(ivec4(a)); keep(uvec4(a)); keep(bvec4(a)); keep(f16vec4(a)); \
    keep(i64vec4(a)); keep(u8vec4(a)); keep((a + a)[i.x]);
#define MATRIX(a) keep(matrixCompMult(a, a)); keep(outerProduct(a[0], a[1])); keep(transpose(a) * a); \
    keep(a[0] * a); keep(transpose(a) * a[0]); keep(a * 2 + a / 2 - -a); keep(a == a);
void main() {
    COMMON(v) COMMON(v.x) COMMON(d) COMMON(d.x) COMMON(h) ANALYTIC(v) ANALYTIC(v.x) ANALYTIC(h)
    INTEGER(i) INTEGER(u) INTEGER(i.x) INTEGER(l) INTEGER(ul) INTEGER(s) INTEGER(y)
    BITS(i) BITS(u) BITS(u.x) ORDER(v) ORDER(d) ORDER(i) ORDER(u) ORDER(h) ORDER(s)
    MATRIX(m) MATRIX(dm) MATRIX(oblong)
    keep(determinant(m)); keep(determinant(dm)); keep(inverse(m)); keep(inverse(dm));
    keep(cross(v.xyz, v.yzw)); keep(cross(d.xyz, d.yzw));
    keep(abs(i)); keep(sign(i)); keep(abs(l)); keep(sign(s));
    keep(frexp(v, i)); keep(frexp(d.x, i.x)); keep(ldexp(v, i)); keep(ldexp(d.x, i.x));
    keep(uaddCarry(u, u, u)); keep(usubBorrow(u.x, u.y, u.z));
    umulExtended(u, u, u, u); imulExtended(i.x, i.y, i.z, i.w);
    keep(any(b)); keep(all(not(b))); keep(b == b); keep(b != b); keep(b.x ^^ b.y); keep(mix(b, b, b));
    bool p = b.x, q = b.y; keep(p && q); keep(p || q);
    keep(floatBitsToInt(v)); keep(floatBitsToUint(v)); keep(intBitsToFloat(i)); keep(uintBitsToFloat(u));
    keep(packUnorm2x16(v.xy)); keep(packSnorm2x16(v.xy)); keep(packUnorm4x8(v)); keep(packSnorm4x8(v));
    keep(unpackUnorm2x16(u.x)); keep(unpackSnorm2x16(u.x)); keep(unpackUnorm4x8(u.x)); keep(unpackSnorm4x8(u.x));
    keep(packHalf2x16(v.xy)); keep(unpackHalf2x16(u.x)); keep(packDouble2x32(u.xy)); keep(unpackDouble2x32(d.x));
    keep(packInt2x32(i.xy)); keep(unpackUint2x32(ul)); keep(doubleBitsToInt64(d.x)); keep(pack32(y));
    keep(packFloat2x16(h.xy)); keep(unpackFloat2x16(u.x)); keep(pack64(s)); keep(unpack8(u.x));
    precise float exact = v.x * v.y + v.z; keep(exact);
}
