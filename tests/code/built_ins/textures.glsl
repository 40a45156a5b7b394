#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_EXT_shader_atomic_float : require
#define TEXTURE layout(binding = 0) uniform
TEXTURE sampler1D t1; TEXTURE sampler2D t2; TEXTURE isampler3D t3; TEXTURE usamplerCube tc;
TEXTURE sampler1DArray t1a; TEXTURE isampler2DArray t2a; TEXTURE samplerCubeArray tca;
TEXTURE sampler2DRect tr; TEXTURE usamplerBuffer tb; TEXTURE sampler2DMS tm; TEXTURE isampler2DMSArray tma;
TEXTURE sampler1DShadow s1; TEXTURE sampler2DShadow s2; TEXTURE samplerCubeShadow sc; TEXTURE sampler2DRectShadow sr;
TEXTURE sampler1DArrayShadow s1a; TEXTURE sampler2DArrayShadow s2a; TEXTURE samplerCubeArrayShadow sca;
#define IMAGE layout(binding = 0, r32i) uniform
IMAGE iimage1D i1; IMAGE iimage2D i2; IMAGE iimage3D i3; IMAGE iimageCube ic; IMAGE iimage2DRect ir;
IMAGE iimage1DArray i1a; IMAGE iimage2DArray i2a; IMAGE iimageCubeArray ica; IMAGE iimageBuffer ib;
IMAGE iimage2DMS im; IMAGE iimage2DMSArray ima;
layout(binding = 1, r32f) uniform image2D real;
layout(binding = 2, r32ui) uniform uimage2D natural;
layout(binding = 3) uniform image2D unformatted;

#if FRAGMENT
#define QUERY(t, g) keep(textureSize(t, i.x)); keep(textureQueryLevels(t)); keep(textureQueryLod(t, g));
#define BIASED(call) keep(call);
#else
#define QUERY(t, g) keep(textureSize(t, i.x)); keep(textureQueryLevels(t));
#define BIASED(call)
#endif
// `p` is a coordinate, `g` a gradient, `o` an offset and `n` an integer coordinate.
#define SAMPLE(t, p, g) QUERY(t, g) keep(texture(t, p)); keep(textureGrad(t, p, g, g));
#define LEVEL(t, p) keep(textureLod(t, p, v.x)); BIASED(texture(t, p, v.x))
#define OFFSET(t, p, g, o) keep(textureOffset(t, p, o)); keep(textureGradOffset(t, p, g, g, o));
#define FETCH(t, p, n, o) keep(texelFetch(t, n, i.x)); keep(texelFetchOffset(t, n, i.x, o)); keep(textureLodOffset(t, p, v.x, o));
#define PROJECT(t, g, o) keep(textureProj(t, v)); keep(textureProjOffset(t, v, o)); \
    keep(textureProjGrad(t, v, g, g)); keep(textureProjGradOffset(t, v, g, g, o));
#define PROJECT_LEVEL(t, o) keep(textureProjLod(t, v, v.x)); keep(textureProjLodOffset(t, v, v.x, o)); BIASED(textureProj(t, v, v.x))
#define GATHER(t, p, a) keep(textureGatherOffset(t, p, i.xy, a)); keep(textureGatherOffsets(t, p, four, a)); keep(textureGather(t, p, a));
#define COMPARE(t, p) keep(textureGatherOffset(t, p, v.x, o2)); keep(textureGatherOffsets(t, p, v.x, four)); keep(textureGather(t, p, v.x));
#define STORAGE(t, n) keep(imageSize(t)); imageStore(t, n, imageLoad(t, n)); keep(imageAtomicAdd(t, n, 1));
#define SAMPLES(t, n) keep(imageSize(t)); keep(imageSamples(t)); imageStore(t, n, 1, imageLoad(t, n, i.x)); keep(imageAtomicAdd(t, n, i.x, 1));
#define ATOMICS(t, a) keep(imageAtomicMin(t, i.xy, a)); keep(imageAtomicMax(t, i.xy, a)); keep(imageAtomicAnd(t, i.xy, a)); \
    keep(imageAtomicOr(t, i.xy, a)); keep(imageAtomicXor(t, i.xy, a)); keep(imageAtomicCompSwap(t, i.xy, a, a));
const ivec2 o2 = ivec2(1, -1), four[4] = ivec2[](o2, o2, o2, o2);
const ivec3 o3 = ivec3(1);

void main() {
    SAMPLE(t1, v.x, v.x) SAMPLE(t2, v.xy, v.xy) SAMPLE(t3, v.xyz, v.xyz) SAMPLE(tc, v.xyz, v.xyz)
    SAMPLE(t1a, v.xy, v.x) SAMPLE(t2a, v.xyz, v.xy) SAMPLE(tca, v, v.xyz) SAMPLE(s1, v.xyz, v.x)
    SAMPLE(s2, v.xyz, v.xy) SAMPLE(sc, v, v.xyz) SAMPLE(s1a, v.xyz, v.x) SAMPLE(s2a, v, v.xy)
    QUERY(sca, v.xyz) keep(texture(sca, v, v.x));
    LEVEL(t1, v.x) LEVEL(t2, v.xy) LEVEL(t3, v.xyz) LEVEL(tc, v.xyz) LEVEL(t1a, v.xy) LEVEL(t2a, v.xyz)
    LEVEL(tca, v) LEVEL(s1, v.xyz) LEVEL(s2, v.xyz) LEVEL(s1a, v.xyz)
    OFFSET(t1, v.x, v.x, 1) OFFSET(t2, v.xy, v.xy, o2) OFFSET(t3, v.xyz, v.xyz, o3)
    OFFSET(t1a, v.xy, v.x, 1) OFFSET(t2a, v.xyz, v.xy, o2) OFFSET(s2, v.xyz, v.xy, o2) OFFSET(s2a, v, v.xy, o2)
    FETCH(t1, v.x, i.x, 1) FETCH(t2, v.xy, i.xy, o2) FETCH(t3, v.xyz, i.xyz, o3) FETCH(t1a, v.xy, i.xy, 1) FETCH(t2a, v.xyz, i.xyz, o2)
    keep(texelFetch(tr, i.xy)); keep(texelFetch(tb, i.x)); keep(texelFetch(tm, i.xy, i.z)); keep(texelFetch(tma, i.xyz, i.w));
    keep(textureSize(tr)); keep(textureSize(sr)); keep(textureSize(tb)); keep(textureSize(tm)); keep(textureSize(tma)); keep(textureSamples(tm));
    PROJECT(t1, v.x, 1) PROJECT(t2, v.xy, o2) PROJECT(t3, v.xyz, o3) PROJECT(s1, v.x, 1) PROJECT(s2, v.xy, o2)
#if FRAGMENT
    // Elsewhere glslang gives a rectangle a level of detail, which is not valid.
    keep(texture(sr, v.xyz)); OFFSET(tr, v.xy, v.xy, o2) PROJECT(tr, v.xy, o2) PROJECT(sr, v.xy, o2)
#endif
    PROJECT_LEVEL(t1, 1) PROJECT_LEVEL(t2, o2) PROJECT_LEVEL(t3, o3) PROJECT_LEVEL(s2, o2)
    GATHER(t2, v.xy, 1) GATHER(t2a, v.xyz, 2) GATHER(tr, v.xy, 3) COMPARE(s2, v.xy) COMPARE(s2a, v.xyz) COMPARE(sr, v.xy)
    keep(textureGather(tc, v.xyz)); keep(textureGather(tca, v)); keep(textureGather(sc, v.xyz, v.w)); keep(textureGather(sca, v, v.w));

    STORAGE(i1, i.x) STORAGE(i2, i.xy) STORAGE(i3, i.xyz) STORAGE(ic, i.xyz) STORAGE(ir, i.xy) STORAGE(ib, i.x)
    STORAGE(i1a, i.xy) STORAGE(i2a, i.xyz) STORAGE(ica, i.xyz) SAMPLES(im, i.xy) SAMPLES(ima, i.xyz)
    ATOMICS(i2, i.x) ATOMICS(natural, u.x) keep(imageAtomicExchange(real, i.xy, v.x)); keep(imageAtomicAdd(real, i.xy, v.x));
    imageStore(unformatted, i.xy, imageLoad(unformatted, i.xy));

    keep(sparseTexelsResidentARB(sparseTextureARB(t2, v.xy, v))); keep(sparseTextureARB(s2, v.xyz, v.x));
    keep(sparseTextureLodOffsetARB(t3, v.xyz, v.x, o3, i)); keep(sparseTextureGradARB(s2, v.xyz, v.xy, v.xy, v.x));
    keep(sparseTexelFetchARB(tm, i.xy, i.z, v)); keep(sparseTextureGatherARB(tc, v.xyz, u, 1));
    keep(sparseTextureGatherOffsetsARB(s2, v.xy, v.x, four, v)); keep(sparseImageLoadARB(im, i.xy, i.z, i));
    keep(textureGradClampARB(t2, v.xy, v.xy, v.xy, v.z));
    BIASED(textureOffsetClampARB(t2, v.xy, o2, v.z, v.w)) BIASED(sparseTextureClampARB(t2, v.xy, v.z, v))
}
