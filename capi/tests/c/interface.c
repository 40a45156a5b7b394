// The C interface by itself, without a GL context.
#include "support.h"

#include <pthread.h>

static GlspvContext *gl;

#define FAILS(error, call) CHECK(glspvGetError(gl) == GL_NO_ERROR && ((void)(call), glspvGetError(gl) == (error)))

static void attach(GlspvContext *context, GLuint program, GLenum type, const char *name) {
    Module module = read_module(name);
    GLuint shader = glspvCreateShader(context, type);
    glspvShaderBinary(context, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
    glspvSpecializeShader(context, shader, "main", 0, NULL, NULL);
    glspvAttachShader(context, program, shader);
    glspvDeleteShader(context, shader);
}

static GLuint link_scene(GlspvContext *context) {
    GLuint program = glspvCreateProgram(context);
    attach(context, program, GL_VERTEX_SHADER, "screen.vert");
    attach(context, program, GL_FRAGMENT_SHADER, "scene.frag");
    glspvLinkProgram(context, program);
    return program;
}

static bool log_has(GlspvContext *context, GLuint program, const char *text) {
    char log[1024] = "";
    glspvGetProgramInfoLog(context, program, sizeof log, NULL, log);
    return strstr(log, text);
}

static void targets_describe_the_driver(void) {
    CHECK(!glspvCreateTarget("no such target"));
    GlspvBuffer *error;
    CHECK(!glspvParseTarget("(\nlimits: (max_mistakes: 1))", &error));
    CHECK(!strncmp(glspvGetBufferData(error), "2:", 2) && glspvGetBufferSize(error) == strlen(glspvGetBufferData(error)));
    glspvDestroyBuffer(error);

    GlspvTarget *target = glspvParseTarget("(base: \"gl46-min\", limits: (max_draw_buffers: 4))", &error);
    CHECK(target && !error && glspvGetLimit(target, GL_MAX_DRAW_BUFFERS, -1) == 4);
    CHECK(glspvGetLimit(target, GL_MAX_COMPUTE_WORK_GROUP_SIZE, 2) == 64);
    CHECK(glspvGetLimit(target, GL_MAX_COMPUTE_WORK_GROUP_SIZE, -1) == -1);
    CHECK(!glspvSetLimit(target, GL_MAX_TEXTURE_SIZE, -1, 1) && !glspvSetLimit(target, GL_MAX_DRAW_BUFFERS, -1, -1));
    GLenum pname;
    GLint index;
    GLuint limits = 0;
    for (; glspvEnumerateLimits(limits, &pname, &index); limits++)
        CHECK(glspvGetLimit(target, pname, index) >= 0);
    CHECK(limits > 80);

    CHECK(glspvSetLimit(target, GL_MAX_FRAGMENT_UNIFORM_BLOCKS, -1, 2));
    GlspvContext *small = glspvCreateContext(target);
    glspvDestroyTarget(target);
    CHECK(log_has(small, link_scene(small), "error[limit]"));
    glspvDestroyContext(small);
}

// The buffers are on the heap, where Valgrind sees a write past their end.
static void short_buffers_are_filled_and_no_more(GLuint program) {
    GLuint block = glspvGetUniformBlockIndex(gl, program, "Lights");
    for (GLsizei size = 0, length; size < 9; size++) {
        char *name = malloc(size);
        glspvGetProgramResourceName(gl, program, GL_UNIFORM_BLOCK, block, size, &length, name);
        CHECK(length == (size == 0 ? 0 : size > 6 ? 6 : size - 1));
        CHECK(size == 0 || (!strncmp(name, "Lights", length) && name[length] == 0));
        free(name);

        const GLenum properties[] = {GL_BUFFER_BINDING, GL_ACTIVE_VARIABLES};
        GLint *values = malloc(size * sizeof *values);
        glspvGetProgramResourceiv(gl, program, GL_UNIFORM_BLOCK, block, 2, properties, size, &length, values);
        CHECK(length == (size < 7 ? size : 7) && (size == 0 || values[0] == 3));
        free(values);
    }
}

static void null_pointers_are_errors(GLuint program) {
    GLuint shader = glspvCreateShader(gl, GL_VERTEX_SHADER), index = 0;
    const GLenum format = GL_SHADER_BINARY_FORMAT_SPIR_V;
    const char *no_name = NULL;
    GLint value;
    FAILS(GL_INVALID_VALUE, glspvShaderBinary(gl, 1, NULL, format, "", 1));
    FAILS(GL_INVALID_VALUE, glspvShaderBinary(gl, 1, &shader, format, NULL, 20));
    FAILS(GL_INVALID_VALUE, glspvSpecializeShader(gl, shader, NULL, 0, NULL, NULL));
    FAILS(GL_INVALID_VALUE, glspvSpecializeShader(gl, shader, "main", 1, NULL, NULL));
    FAILS(GL_INVALID_VALUE, glspvGetShaderiv(gl, shader, GL_SHADER_TYPE, NULL));
    FAILS(GL_INVALID_VALUE, glspvGetShaderInfoLog(gl, shader, 8, NULL, NULL));
    FAILS(GL_INVALID_VALUE, glspvGetProgramiv(gl, program, GL_LINK_STATUS, NULL));
    FAILS(GL_INVALID_VALUE, glspvGetAttachedShaders(gl, program, 2, NULL, NULL));
    FAILS(GL_INVALID_VALUE, glspvGetProgramResourceiv(gl, program, GL_UNIFORM, 0, 1, NULL, 1, NULL, &value));
    FAILS(GL_INVALID_VALUE, glspvGetUniformLocation(gl, program, NULL));
    FAILS(GL_INVALID_VALUE, glspvGetUniformIndices(gl, program, 1, &no_name, &index));
    FAILS(GL_INVALID_VALUE, glspvGetActiveUniformsiv(gl, program, 1, &index, GL_UNIFORM_TYPE, NULL));
    FAILS(GL_INVALID_VALUE, glspvSetValidation(gl, program, GL_TRUE, NULL));
    FAILS(GL_INVALID_VALUE, glspvFinishLink(gl, NULL));
    FAILS(GL_NO_ERROR, glspvGetActiveUniform(gl, program, 0, 0, NULL, NULL, NULL, NULL));

    CHECK(!glspvCreateTarget(NULL) && !glspvParseTarget(NULL, NULL) && !glspvCreateContext(NULL));
    CHECK(!glspvCreateSharedContext(NULL) && !glspvCreateProgram(NULL) && !glspvGetError(NULL));
    CHECK(glspvGetUniformLocation(NULL, program, "red") == -1 && glspvGetLimit(NULL, GL_MAX_DRAW_BUFFERS, -1) == -1);
    CHECK(!glspvRunLink(NULL) && !glspvHasStage(NULL, GL_VERTEX_SHADER) && !glspvGetLocationCount(NULL));
    CHECK(!glspvGetCode(NULL, GL_VERTEX_SHADER, GLSPV_CODE_IR, NULL) && !glspvGetBufferData(NULL));
    glspvRejectLink(NULL, NULL);
    glspvDestroyContext(NULL);
    glspvDestroyLinked(NULL);
    glspvDestroyBuffer(NULL);
}

static void the_first_error_is_kept(void) {
    glspvCreateShader(gl, GL_FLOAT);
    glspvLinkProgram(gl, 0);
    CHECK(glspvGetError(gl) == GL_INVALID_ENUM && glspvGetError(gl) == GL_NO_ERROR);
}

static void names_are_found(GLuint program) {
    const char *names[] = {"idle", "missing", "lights[1].tail"};
    GLuint indices[3];
    glspvGetUniformIndices(gl, program, 3, names, indices);
    CHECK(indices[1] == GL_INVALID_INDEX);
    GLint offset, size;
    glspvGetActiveUniformsiv(gl, program, 1, &indices[2], GL_UNIFORM_OFFSET, &offset);
    GLenum type;
    char name[16];
    glspvGetActiveUniform(gl, program, indices[0], sizeof name, NULL, &size, &type, name);
    CHECK(offset == 48 && size == 2 && type == GL_FLOAT_VEC2 && !strcmp(name, "idle[0]"));
    CHECK(glspvGetUniformLocation(gl, program, "idle[1]") == 6);
    CHECK(glspvGetFragDataLocation(gl, program, "color") == 0 && glspvGetFragDataIndex(gl, program, "color") == 0);
}

static void a_link_runs_in_steps(void) {
    GLuint program = link_scene(gl);
    GlspvLink *link = glspvBeginLink(gl, program);
    GlspvLinked *linked = glspvRunLink(link);
    CHECK(glspvOwnsLink(link) && linked);
    glspvDestroyLinked(linked);
    glspvRejectLink(link, "too many registers");
    glspvFinishLink(gl, link);
    CHECK(log_has(gl, program, "too many registers"));
    FAILS(GL_INVALID_OPERATION, glspvGetLinked(gl, program));
    glspvDestroyLink(glspvBeginLink(gl, program));
    FAILS(GL_INVALID_OPERATION, glspvUseProgram(gl, program));

    GlspvTarget *target = glspvCreateTarget("desktop");
    GlspvContext *stranger = glspvCreateContext(target);
    FAILS(GL_INVALID_OPERATION, glspvFinishLink(gl, glspvBeginLink(stranger, link_scene(stranger))));
    glspvDestroyContext(stranger);
    glspvDestroyTarget(target);
}

static void an_invalid_body_fails_the_link(void) {
    const GLuint float_add = 5 << 16 | 129, integer_add = 5 << 16 | 128;
    Module module = read_module("coat.frag");
    for (GLsizei at = 0; at < module.size; at += 4)
        if (!memcmp(module.bytes + at, &float_add, 4))
            memcpy(module.bytes + at, &integer_add, 4);
    GLuint program = glspvCreateProgram(gl), shader = glspvCreateShader(gl, GL_FRAGMENT_SHADER);
    glspvShaderBinary(gl, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
    glspvSpecializeShader(gl, shader, "main", 0, NULL, NULL);
    glspvAttachShader(gl, program, shader);
    glspvLinkProgram(gl, program);
    GLint is_linked;
    glspvGetProgramiv(gl, program, GL_LINK_STATUS, &is_linked);
    CHECK(!is_linked && log_has(gl, program, "error[invalid-code]"));
}

static void warnings_and_unused_locations_are_told(void) {
    GLuint program = glspvCreateProgram(gl);
    attach(gl, program, GL_VERTEX_SHADER, "unportable.vert");
    attach(gl, program, GL_FRAGMENT_SHADER, "coat.frag");
    glspvLinkProgram(gl, program);
    GlspvLinked *linked = glspvGetLinked(gl, program);
    CHECK(glspvGetWarningCount(linked) == 1 && glspvGetWarningStage(linked, 0) == GL_VERTEX_SHADER);
    GlspvBuffer *code = glspvGetWarning(linked, 0, GLSPV_WARNING_CODE), *text = glspvGetWarning(linked, 0, GLSPV_WARNING_TEXT);
    CHECK(!strcmp(glspvGetBufferData(code), "not-portable") && log_has(gl, program, glspvGetBufferData(text)));
    CHECK(!glspvGetWarning(linked, 1, GLSPV_WARNING_CODE) && !glspvGetWarning(linked, 0, 3));
    for (GLint location = -2; location < 8; location++)
        CHECK(glspvIgnoresLocation(linked, location) == (location == -1 || location == 5));
    CHECK(glspvGetLocationCount(linked) == 6);
    glspvDestroyBuffer(code);
    glspvDestroyBuffer(text);
    glspvDestroyLinked(linked);
}

static void *link_and_use(void *context) {
    for (int round = 0; round < 8; round++) {
        GLuint program = link_scene(context);
        glspvUseProgram(context, program);
        glspvDeleteProgram(context, program);
        CHECK(glspvGetUniformLocation(context, program, "red") == 2 && glspvGetError(context) == GL_NO_ERROR);
    }
    return NULL;
}

static void contexts_share_objects_between_threads(GLuint program) {
    GlspvContext *contexts[4];
    pthread_t threads[4];
    for (int at = 0; at < 4; at++)
        CHECK(!pthread_create(&threads[at], NULL, link_and_use, contexts[at] = glspvCreateSharedContext(gl)));
    for (int at = 0; at < 4; at++)
        pthread_join(threads[at], NULL);
    glspvUseProgram(contexts[0], program);
    glspvDeleteProgram(gl, program);
    CHECK(glspvIsProgram(gl, program));
    for (int at = 0; at < 4; at++)
        glspvDestroyContext(contexts[at]);
    CHECK(!glspvIsProgram(gl, program));
}

static void uniform_storage_is_described(const GlspvLinked *linked) {
    GLuint index, element;
    GLint columns, rows;
    GLsizei words;
    CHECK(glspvGetLocationCount(linked) == 13 && !glspvGetUniformAt(linked, 3, NULL, NULL));
    CHECK(glspvGetUniformAt(linked, 6, &index, &element) && index == 1 && element == 1);
    CHECK(glspvGetUniformShape(linked, 7, &columns, &rows) == GL_FLOAT && columns == 2 && rows == 3);
    const GLuint *initial = glspvGetUniformInitializer(linked, 12, &words);
    CHECK(words == 2 && !memcmp(initial, (float[]){3, 4}, 8));
    CHECK(!glspvGetUniformInitializer(linked, 7, &words) && words == 0);
    CHECK(glspvGetUniformUnit(linked, 10) == 5 && glspvGetUniformUnit(linked, 2) == -1);
    CHECK(glspvGetDeclaredBinding(linked, GL_UNIFORM_BLOCK, 2) == 3);
    CHECK(glspvGetDeclaredBinding(linked, GL_UNIFORM_BLOCK, 3) == -1);
}

static void each_form_of_code_is_given(const GlspvLinked *linked) {
    GlspvBuffer *code[4], *error;
    for (GLenum form = 0; form < 4; form++) {
        CHECK((code[form] = glspvGetCode(linked, GL_FRAGMENT_SHADER, form, &error)) && !error);
        const void *data = glspvGetBufferData(code[form]);
        CHECK(form <= GLSPV_CODE_FLAT_SPIRV ? *(const GLuint *)data == 0x07230203 : strstr(data, "color") != NULL);
    }
    CHECK(glspvGetBufferSize(code[GLSPV_CODE_SPIRV]) != glspvGetBufferSize(code[GLSPV_CODE_FLAT_SPIRV]));
    CHECK(strcmp(glspvGetBufferData(code[GLSPV_CODE_IR]), glspvGetBufferData(code[GLSPV_CODE_LOWERED_IR])));
    for (GLenum form = 0; form < 4; form++)
        glspvDestroyBuffer(code[form]);
    CHECK(!glspvGetCode(linked, GL_FRAGMENT_SHADER, 99, NULL));
    CHECK(!glspvHasStage(linked, GL_COMPUTE_SHADER) && !glspvGetCode(linked, GL_COMPUTE_SHADER, GLSPV_CODE_IR, &error));
    CHECK(strstr(glspvGetBufferData(error), "no stage"));
    glspvDestroyBuffer(error);
}

int main(void) {
    puts(glspvGetVersion());
    targets_describe_the_driver();
    GlspvTarget *target = glspvCreateTarget("desktop");
    gl = glspvCreateContext(target);
    glspvDestroyTarget(target);

    GLuint program = link_scene(gl);
    GlspvLinked *linked = glspvGetLinked(gl, program);
    short_buffers_are_filled_and_no_more(program);
    null_pointers_are_errors(program);
    the_first_error_is_kept();
    names_are_found(program);
    a_link_runs_in_steps();
    an_invalid_body_fails_the_link();
    warnings_and_unused_locations_are_told();
    contexts_share_objects_between_threads(program);
    glspvDestroyContext(gl);

    uniform_storage_is_described(linked);
    each_form_of_code_is_given(linked);
    glspvDestroyLinked(linked);
}
