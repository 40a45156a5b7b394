// Converts a Vulkan compute shader, and runs the result on the driver.
#include "support.h"

static GlspvConverter *converter_of(const char *entry) {
    Module module = read_module("vulkan.comp");
    GlspvConverter *converter = glspvCreateConverter();
    GLuint id = 3, value = 100;
    glspvAddVulkanShader(converter, GL_COMPUTE_SHADER, module.bytes, module.size, entry, 1, &id, &value);
    return converter;
}

static GlspvConverted *finish(GlspvConverter *converter) {
    GlspvBuffer *error;
    GlspvConverted *converted = glspvConvert(converter, &error);
    CHECK(converted && !error);
    glspvDestroyConverter(converter);
    return converted;
}

static void fails(GlspvConverter *converter, const char *cause) {
    GlspvBuffer *error;
    CHECK(!glspvConvert(converter, &error) && strstr(glspvGetBufferData(error), cause));
    glspvDestroyBuffer(error);
    glspvDestroyConverter(converter);
}

// A field of the first entry.
static GLuint field(const GlspvConverted *converted, GLenum space, GLenum name) {
    GLuint value;
    CHECK(glspvGetBindingField(converted, space, 0, name, &value));
    return value;
}

static GLuint buffer_of(GLenum target, GLuint binding, const float values[4]) {
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, 4 * sizeof *values, values, GL_DYNAMIC_READ);
    glBindBufferBase(target, binding, buffer);
    return buffer;
}

static float run(const GlspvConverted *converted) {
    EGLContext context = open_context(EGL_NO_CONTEXT);
    GlspvBuffer *code = glspvGetConvertedCode(converted, GL_COMPUTE_SHADER);
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_COMPUTE_SHADER), texture;
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, glspvGetBufferData(code), glspvGetBufferSize(code));
    glspvDestroyBuffer(code);
    specialize(shader, "main", 0, NULL, NULL);
    glAttachShader(program, shader);
    glLinkProgram(program);
    glUseProgram(program);

    float result[4] = {0}, pushed[4] = {1, 2, 3, 4}, texel = 20;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_R32F, 1, 1);
    glTextureSubImage2D(texture, 0, 0, 0, 1, 1, GL_RED, GL_FLOAT, &texel);
    glBindTextureUnit(field(converted, GLSPV_SPACE_TEXTURES, GLSPV_FIELD_GL_BINDING), texture);
    buffer_of(GL_UNIFORM_BUFFER, field(converted, GLSPV_SPACE_PUSH_CONSTANTS, GLSPV_FIELD_GL_BINDING), pushed);
    GLuint binding = field(converted, GLSPV_SPACE_STORAGE_BLOCKS, GLSPV_FIELD_GL_BINDING);
    GLuint output = buffer_of(GL_SHADER_STORAGE_BUFFER, binding, result);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(output, 0, sizeof result, result);
    CHECK(glGetError() == GL_NO_ERROR);
    destroy_context(context);
    close_display();
    return result[0];
}

static void check_bindings(const GlspvConverted *converted) {
    const GLuint counts[] = {0, 1, 1, 0, 1, 0};
    for (GLenum space = 0; space < COUNT(counts); space++) CHECK(glspvGetBindingCount(converted, space) == counts[space]);
    // In the order of GLSPV_FIELD_*.
    const GLuint pair[] = {0, 1, 2, 3, 1, 4, 5, 0, 1, GL_FALSE, GL_COMPUTE_SHADER_BIT};
    for (GLenum name = 0; name < COUNT(pair); name++) CHECK(field(converted, GLSPV_SPACE_TEXTURES, name) == pair[name]);
    CHECK(field(converted, GLSPV_SPACE_STORAGE_BLOCKS, GLSPV_FIELD_GL_BINDING) == 6);
    CHECK(field(converted, GLSPV_SPACE_PUSH_CONSTANTS, GLSPV_FIELD_GL_BINDING) == 7);
    CHECK(field(converted, GLSPV_SPACE_PUSH_CONSTANTS, GLSPV_FIELD_SIZE) == 16);
    CHECK(!glspvGetBindingField(converted, GLSPV_SPACE_STORAGE_BLOCKS, 0, GLSPV_FIELD_SAMPLER_SET, NULL));
    CHECK(!glspvGetBindingField(converted, GLSPV_SPACE_TEXTURES, 1, GLSPV_FIELD_SET, NULL));
    CHECK(!glspvGetConvertedCode(converted, GL_VERTEX_SHADER));
}

static void check_failures(void) {
    fails(NULL, "null");
    fails(glspvCreateConverter(), "no shaders");
    fails(converter_of("absent"), "absent");
    fails(converter_of(NULL), "null");
    GlspvConverter *converter = converter_of("main");
    glspvSetPins(converter, "{\n\"texture\": []}");
    glspvSetCoordinates(converter, 9, GL_FALSE);
    fails(converter, "line 2");
    glspvSetCoordinates(converter = converter_of("main"), 9, GL_FALSE);
    fails(converter, "GLSPV_Y_");
    glspvPinBinding(converter = converter_of("main"), 9, 0, 0, 0);
    fails(converter, "GLSPV_SPACE_");
    glspvPinBinding(NULL, GLSPV_SPACE_IMAGES, 0, 0, 0);
    CHECK(!glspvGetBindingsJson(NULL) && !glspvGetBindingCount(NULL, 0) && !glspvGetConvertedCode(NULL, 0));
}

static size_t size_of_code(const GlspvConverted *converted) {
    GlspvBuffer *code = glspvGetConvertedCode(converted, GL_COMPUTE_SHADER);
    size_t size = glspvGetBufferSize(code);
    glspvDestroyBuffer(code);
    return size;
}

// With the argument "run", it also uses the driver.
int main(int count, char **arguments) {
    GlspvConverter *converter = converter_of("main");
    glspvSetCoordinates(converter, GLSPV_Y_FLIP, GL_TRUE);
    glspvPinBinding(converter, GLSPV_SPACE_STORAGE_BLOCKS, 2, 0, 6);
    glspvPinBinding(converter, GLSPV_SPACE_PUSH_CONSTANTS, 0, 0, 7);
    GlspvConverted *first = finish(converter);
    check_bindings(first);

    GlspvBuffer *json = glspvGetBindingsJson(first);
    glspvSetPins(converter = converter_of("main"), glspvGetBufferData(json));
    glspvDestroyBuffer(json);
    glspvSetOptimize(converter, GL_TRUE);
    GlspvConverted *second = finish(converter);
    CHECK(size_of_code(second) < size_of_code(first));
    glspvDestroyConverted(first);
    check_bindings(second);
    if (count > 1 && !strcmp(arguments[1], "run")) CHECK(run(second) == 123);
    glspvDestroyConverted(second);
    check_failures();
}
