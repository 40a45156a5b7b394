// A linked program for Vulkan: its modules, its layout as data, and the state of a draw.
#include "support.h"

static GlspvVulkan *vulkan;

static GLuint value_of(GLenum list, GLuint index, GLenum key) {
    GLuint value;
    CHECK(glspvGetVulkanValue(vulkan, list, index, key, &value));
    return value;
}

static GLuint element_of(GLuint descriptor, GLuint element, GLenum key) {
    GLuint value;
    CHECK(glspvGetVulkanElement(vulkan, descriptor, element, key, &value));
    return value;
}

static bool holds(GlspvBuffer *buffer, const char *text) {
    bool found = buffer && strstr(glspvGetBufferData(buffer), text);
    glspvDestroyBuffer(buffer);
    return found;
}

static GlspvLinked *link_modules(void) {
    GlspvTarget *target = glspvCreateTarget("desktop");
    GlspvContext *gl = glspvCreateContext(target);
    GLuint program = glspvCreateProgram(gl);
    for (int at = 0; at < 2; at++) {
        Module module = read_module(at ? "layered.frag" : "layered.vert");
        GLuint shader = glspvCreateShader(gl, at ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glspvShaderBinary(gl, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
        glspvSpecializeShader(gl, shader, "main", 0, NULL, NULL);
        glspvAttachShader(gl, program, shader);
    }
    glspvLinkProgram(gl, program);
    GlspvLinked *linked = glspvGetLinked(gl, program);
    glspvDestroyContext(gl);
    glspvDestroyTarget(target);
    return linked;
}

static void check_layout(void) {
    enum { VERTEX = 1, FRAGMENT = 16, COMBINED_IMAGE_SAMPLER = 1, UNIFORM_BUFFER = 6 };
    const GLenum descriptors = GLSPV_LAYOUT_DESCRIPTORS, attributes = GLSPV_LAYOUT_ATTRIBUTES;
    CHECK(value_of(GLSPV_LAYOUT_PROGRAM, 0, GLSPV_KEY_STAGES) == (VERTEX | FRAGMENT));
    CHECK(value_of(GLSPV_LAYOUT_PROGRAM, 0, GLSPV_KEY_API_VERSION) == (1u << 22 | 1u << 12));
    CHECK(glspvGetVulkanCount(vulkan, descriptors) == 2);
    CHECK(value_of(descriptors, 0, GLSPV_KEY_RESOURCE) == GLSPV_RESOURCE_DEFAULT_BLOCK);
    CHECK(value_of(descriptors, 0, GLSPV_KEY_DESCRIPTOR_TYPE) == UNIFORM_BUFFER);
    CHECK(value_of(descriptors, 0, GLSPV_KEY_BINDING) == 9 && value_of(GLSPV_LAYOUT_DEFAULT_BLOCK, 0, GLSPV_KEY_SIZE) == 16);
    CHECK(value_of(descriptors, 1, GLSPV_KEY_SET) == 1 && value_of(descriptors, 1, GLSPV_KEY_BINDING) == 13);
    CHECK(value_of(descriptors, 1, GLSPV_KEY_DESCRIPTOR_TYPE) == COMBINED_IMAGE_SAMPLER);
    CHECK(value_of(descriptors, 1, GLSPV_KEY_COUNT) == 4 && value_of(descriptors, 1, GLSPV_KEY_STAGES) == FRAGMENT);
    CHECK(value_of(descriptors, 1, GLSPV_KEY_TYPE) == GL_SAMPLER_2D_RECT);
    CHECK(holds(glspvGetVulkanName(vulkan, descriptors, 1), "maps[0][0]"));
    CHECK(element_of(1, 3, GLSPV_KEY_GL_BINDING) == 6 && element_of(1, 3, GLSPV_KEY_LOCATION) == 4);
    CHECK(element_of(1, 3, GLSPV_KEY_INDEX) == 2);
    CHECK(glspvGetVulkanCount(vulkan, attributes) == 3 && value_of(attributes, 1, GLSPV_KEY_OFFSET) == 16);
    CHECK(value_of(attributes, 1, GLSPV_KEY_WORDS) == 2);
    CHECK(value_of(attributes, 2, GLSPV_KEY_GL_LOCATION) == 1 && value_of(attributes, 2, GLSPV_KEY_LOCATION) == 2);
    CHECK(value_of(GLSPV_LAYOUT_CAPTURE_BUFFERS, 0, GLSPV_KEY_STRIDE) == 8);
    CHECK(value_of(GLSPV_LAYOUT_PUSH_CONSTANTS, 0, GLSPV_KEY_OFFSET) == 16);
    const GLenum uniforms = GLSPV_LAYOUT_DEFAULT_BLOCK_MEMBERS, pushed = GLSPV_LAYOUT_PUSH_CONSTANT_MEMBERS;
    CHECK(glspvGetVulkanCount(vulkan, uniforms) == 1 && holds(glspvGetVulkanName(vulkan, uniforms, 0), "is_lit"));
    CHECK(value_of(uniforms, 0, GLSPV_KEY_TYPE) == GL_BOOL && value_of(uniforms, 0, GLSPV_KEY_COUNT) == 1);
    CHECK(value_of(GLSPV_LAYOUT_INITIAL_WORDS, 0, GLSPV_KEY_VALUE) == 1);
    CHECK(holds(glspvGetVulkanName(vulkan, pushed, 1), "depth_scale") && value_of(pushed, 1, GLSPV_KEY_OFFSET) == 4);
    CHECK(glspvGetVulkanCount(vulkan, GLSPV_LAYOUT_FEATURES) == 2);
    CHECK(holds(glspvGetVulkanName(vulkan, GLSPV_LAYOUT_FEATURES, 0), "shaderFloat64"));
    CHECK(holds(glspvGetVulkanName(vulkan, GLSPV_LAYOUT_EXTENSIONS, 0), "VK_EXT_transform_feedback"));
    CHECK(holds(glspvGetVulkanLayoutJson(vulkan), "\"descriptor_type\": \"COMBINED_IMAGE_SAMPLER\""));

    CHECK(!glspvGetVulkanValue(vulkan, descriptors, 2, GLSPV_KEY_SET, NULL));
    CHECK(!glspvGetVulkanValue(vulkan, descriptors, 0, GLSPV_KEY_TYPE, NULL));
    CHECK(!glspvGetVulkanValue(vulkan, GLSPV_LAYOUT_PUSH_CONSTANTS, 1, GLSPV_KEY_SIZE, NULL));
    CHECK(!glspvGetVulkanElement(vulkan, 1, 4, GLSPV_KEY_INDEX, NULL) && !glspvGetVulkanName(vulkan, 99, 0));
    CHECK(!glspvGetVulkanCount(NULL, descriptors) && !glspvGetVulkanCode(vulkan, GL_GEOMETRY_SHADER));
}

static void check_draw_state(void) {
    GlspvDrawState *state = glspvCreateDrawState();
    float words[32];
    GLsizei size = value_of(GLSPV_LAYOUT_PUSH_CONSTANTS, 0, GLSPV_KEY_SIZE);
    CHECK(glspvIsFrontFaceClockwise(state, GL_FALSE) && glspvGetRectangleY(state, 10, 20) == 10);
    CHECK(glspvSetDrawState(state, GLSPV_DRAW_FLIPPED, 0, 1) && glspvSetDrawState(state, GLSPV_DRAW_HEIGHT, 0, 600));
    CHECK(glspvSetDrawState(state, GLSPV_DRAW_INNER_LEVEL, 1, 2.5) && !glspvSetDrawState(state, GLSPV_DRAW_INNER_LEVEL, 2, 1));
    CHECK(!glspvSetDrawState(state, GLSPV_DRAW_COUNTER_OFFSET, 0, 256) && !glspvSetDrawState(state, GLSPV_DRAW_HEIGHT, 0, -1));
    CHECK(!glspvIsFrontFaceClockwise(state, GL_FALSE) && glspvGetRectangleY(state, 10, 20) == 570);
    CHECK(!glspvGetPushConstants(state, size - 1, words) && !glspvGetPushConstants(state, size, NULL));
    CHECK(glspvGetPushConstants(state, sizeof words, words));
    CHECK(words[0] == -1 && words[1] == 0.5 && words[7] == 600 && words[17] == 2.5);
    glspvDestroyDrawState(state);
}

int main(void) {
    GlspvLinked *linked = link_modules();
    GlspvVulkanOptions *options = glspvCreateVulkanOptions();
    GlspvBuffer *error;
    CHECK(glspvSetVulkanOption(options, GLSPV_VULKAN_PUSH_CONSTANT_OFFSET, 16) && !glspvSetVulkanOption(options, 99, 0));
    CHECK(glspvSetVulkanNumbering(options, GLSPV_RESOURCE_SAMPLER, 1, 10, GL_TRUE));
    CHECK(glspvPinVulkanDescriptor(options, GLSPV_RESOURCE_DEFAULT_BLOCK, 0, 0, 9));
    vulkan = glspvEmitVulkan(linked, options, &error);
    CHECK(vulkan && !error);
    check_layout();
    check_draw_state();

    GlspvBuffer *code = glspvGetVulkanCode(vulkan, GL_FRAGMENT_SHADER);
    FILE *file = fopen("layered.vulkan.spv", "wb");
    CHECK(code && file && fwrite(glspvGetBufferData(code), glspvGetBufferSize(code), 1, file) && !fclose(file));
    glspvDestroyBuffer(code);
    glspvDestroyVulkan(vulkan);

    CHECK(glspvPinVulkanDescriptor(options, GLSPV_RESOURCE_IMAGE, 7, 0, 0));
    CHECK(!glspvEmitVulkan(linked, options, &error) && holds(error, "pins image 7"));
    CHECK(!glspvEmitVulkan(NULL, NULL, &error) && holds(error, "null"));
    CHECK((vulkan = glspvEmitVulkan(linked, NULL, NULL)) && value_of(GLSPV_LAYOUT_DESCRIPTORS, 1, GLSPV_KEY_BINDING) == 1);
    glspvDestroyVulkan(vulkan);
    glspvDestroyVulkanOptions(options);
    glspvDestroyLinked(linked);
}
