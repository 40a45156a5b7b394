// Writes by name into the blocks of a GL and of a Vulkan shader, and prints the first's reflection.
#include "support.h"
#include <stdint.h>

static GLuint property(const GlspvField *field, GLenum name) {
    GLuint value;
    CHECK(glspvGetFieldProperty(field, name, &value));
    return value;
}

static GlspvReflection *reflect_linked(void) {
    Module module = read_module("host.comp");
    GlspvTarget *target = glspvCreateTarget("desktop");
    GlspvContext *context = glspvCreateContext(target);
    glspvDestroyTarget(target);
    GLuint shader = glspvCreateShader(context, GL_COMPUTE_SHADER), program = glspvCreateProgram(context);
    glspvShaderBinary(context, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
    glspvSpecializeShader(context, shader, "main", 0, NULL, NULL);
    glspvAttachShader(context, program, shader);
    glspvLinkProgram(context, program);
    GlspvLinked *linked = glspvGetLinked(context, program);
    GlspvReflection *reflection = glspvReflectLinked(linked, NULL);
    glspvDestroyLinked(linked);
    glspvDestroyContext(context);
    return reflection;
}

static void write_by_name(const GlspvReflection *reflection) {
    GLuint scene = glspvFindBlock(reflection, "scene");
    CHECK(scene == 0 && glspvFindBlock(reflection, "absent") == GL_INVALID_INDEX);
    float bytes[20] = {0};
    CHECK(glspvGetBlockSize(reflection, scene, 3) == sizeof bytes);

    GlspvField *turn = glspvFindField(reflection, scene, "turn", NULL);
    GlspvField *radii = glspvFindField(reflection, scene, "lights[].radius", NULL);
    CHECK(property(turn, GL_IS_ROW_MAJOR) && property(turn, GL_MATRIX_STRIDE) == 8);
    CHECK(property(radii, GL_OFFSET) == 44 && property(radii, GL_ARRAY_STRIDE) == 16);
    CHECK(property(radii, GL_TYPE) == GL_FLOAT && property(radii, GL_ARRAY_SIZE) == 0);
    CHECK(!glspvGetFieldProperty(radii, GL_LOCATION, NULL));

    const float values[6] = {1, 2, 3, 4, 5, 6};
    CHECK(glspvWriteField(turn, bytes, sizeof bytes, GL_FLOAT_MAT2x3, 0, 1, values) == GL_NO_ERROR);
    CHECK(glspvWriteField(radii, bytes, sizeof bytes, GL_FLOAT, 1, 2, values) == GL_NO_ERROR);
    CHECK(glspvWriteField(turn, bytes, sizeof bytes, GL_FLOAT_MAT3x2, 0, 1, values) == GL_INVALID_OPERATION);
    CHECK(glspvWriteField(turn, bytes, sizeof bytes, GL_FLOAT_MAT2x3, 1, 1, values) == GL_INVALID_VALUE);
    CHECK(glspvWriteField(radii, bytes, sizeof bytes, GL_FLOAT, 0, 4, values) == GL_INVALID_VALUE);
    CHECK(glspvWriteField(radii, bytes, sizeof bytes, GL_FLOAT, SIZE_MAX, 2, values) == GL_INVALID_VALUE);
    CHECK(glspvWriteField(radii, bytes, sizeof bytes, GL_FLOAT, 0, SIZE_MAX, values) == GL_INVALID_VALUE);
    CHECK(glspvWriteField(radii, NULL, sizeof bytes, GL_FLOAT, 0, 1, values) == GL_INVALID_VALUE);
    CHECK(glspvWriteField(radii, bytes, sizeof bytes, GL_FLOAT, 0, 1, NULL) == GL_INVALID_VALUE);
    CHECK(glspvWriteField(NULL, bytes, sizeof bytes, GL_FLOAT, 0, 1, values) == GL_INVALID_VALUE);
    const float expected[20] = {1, 4, 2, 5, 3, 6, [15] = 1, [19] = 2};
    CHECK(memcmp(bytes, expected, sizeof bytes) == 0);
    glspvDestroyField(turn);
    glspvDestroyField(radii);

    GlspvBuffer *error;
    CHECK(!glspvFindField(reflection, scene, "lights[2].colour", &error));
    CHECK(strstr(glspvGetBufferData(error), "no `lights[2].colour`"));
    glspvDestroyBuffer(error);
}

static void find_push_constants(GlspvReflection *reflection) {
    GLuint push = glspvFindBlock(reflection, "Push");
    GlspvField *pair = glspvFindField(reflection, push, "pair", NULL);
    CHECK(glspvGetBlockSize(reflection, push, 0) == 16);
    glspvDestroyReflection(reflection);
    CHECK(property(pair, GL_OFFSET) == 8 && property(pair, GL_TYPE) == GL_FLOAT_VEC2);
    glspvDestroyField(pair);
}

int main(void) {
    GlspvReflection *reflection = reflect_linked();
    write_by_name(reflection);
    GlspvBuffer *json = glspvGetReflectionJson(reflection);
    puts(glspvGetBufferData(json));
    glspvDestroyBuffer(json);
    glspvDestroyReflection(reflection);

    Module module = read_module("push.comp");
    find_push_constants(glspvReflectModule(GL_COMPUTE_SHADER, module.bytes, module.size, "main", NULL));
    GlspvConverter *converter = glspvCreateConverter();
    glspvAddVulkanShader(converter, GL_COMPUTE_SHADER, module.bytes, module.size, "main", 0, NULL, NULL);
    find_push_constants(glspvReflectVulkanShaders(converter, NULL));
    glspvDestroyConverter(converter);
    CHECK(!glspvReflectLinked(NULL, NULL) && !glspvGetReflectionJson(NULL));
    CHECK(!glspvReflectModule(GL_VERTEX_SHADER, module.bytes, module.size, "main", NULL));
}
