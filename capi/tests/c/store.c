// What a back end reads of a linked program, without a GL context: its queries, its uniform store,
// and what a draw runs.
#include "support.h"

static GlspvContext *gl;

static GLuint attach(GLuint program, GLenum type, const char *name) {
    Module module = read_module(name);
    GLuint shader = glspvCreateShader(gl, type);
    glspvShaderBinary(gl, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
    glspvSpecializeShader(gl, shader, "main", 0, NULL, NULL);
    glspvAttachShader(gl, program, shader);
    return shader;
}

static GLint parameter(GLuint program, GLenum pname) {
    GLint value = -1;
    glspvGetProgramiv(gl, program, pname, &value);
    return value;
}

static GlspvLinked *link_alone(GLenum type, const char *name, GLuint *program) {
    *program = glspvCreateProgram(gl);
    glspvProgramParameteri(gl, *program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    attach(*program, type, name);
    glspvLinkProgram(gl, *program);
    return glspvGetLinked(gl, *program);
}

static GLint ambient_binding(const GlspvLinked *linked) {
    GLint binding = -1;
    GLuint block = glspvGetLinkedResourceIndex(linked, GL_UNIFORM_BLOCK, "Ambient");
    CHECK(!glspvGetLinkedResourceiv(linked, GL_UNIFORM_BLOCK, block, 1, &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &binding));
    return binding;
}

static void a_link_answers_in_flight_and_after_a_failed_one(void) {
    GLuint program = glspvCreateProgram(gl);
    attach(program, GL_VERTEX_SHADER, "screen.vert");
    attach(program, GL_FRAGMENT_SHADER, "scene.frag");
    GlspvLink *link = glspvBeginLink(gl, program);
    GlspvLinked *linked = glspvRunLink(link);
    CHECK(!parameter(program, GL_COMPLETION_STATUS_ARB) && !parameter(program, GL_ACTIVE_UNIFORM_BLOCKS));
    GLint blocks = 0;
    char name[8];
    CHECK(!glspvGetLinkedInterfaceiv(linked, GL_UNIFORM_BLOCK, GL_ACTIVE_RESOURCES, &blocks) && blocks == 3);
    CHECK(!glspvGetLinkedResourceName(linked, GL_PROGRAM_OUTPUT, 0, sizeof name, NULL, name) && !strcmp(name, "color"));
    CHECK(glspvGetLinkedResourceLocation(linked, GL_UNIFORM, "idle[1]") == 6 && ambient_binding(linked) == 1);
    CHECK(glspvGetLinkedResourceLocationIndex(linked, GL_PROGRAM_OUTPUT, "color") == 0);
    CHECK(glspvGetLinkediv(linked, GL_GEOMETRY_VERTICES_OUT, &blocks) == GL_INVALID_OPERATION);
    CHECK(glspvGetLinkedInterfaceiv(linked, GL_FLOAT, GL_ACTIVE_RESOURCES, &blocks) == GL_INVALID_ENUM);
    CHECK(glspvGetLinkediv(NULL, GL_ACTIVE_UNIFORMS, &blocks) == GL_INVALID_VALUE);
    glspvFinishLink(gl, link);
    CHECK(parameter(program, GL_COMPLETION_STATUS_ARB));

    glspvUniformBlockBinding(gl, program, glspvGetUniformBlockIndex(gl, program, "Ambient"), 9);
    glspvUseProgram(gl, program);
    attach(program, GL_FRAGMENT_SHADER, "small.frag");
    glspvLinkProgram(gl, program);
    GlspvLinked *running = glspvGetActiveLinked(gl, GL_FRAGMENT_SHADER);
    CHECK(!parameter(program, GL_LINK_STATUS) && glspvValidateDraw(gl) && !glspvGetActiveLinked(gl, GL_COMPUTE_SHADER));
    CHECK(glspvGetLinkId(running) == glspvGetLinkId(linked) && ambient_binding(running) == 9);
    glspvDestroyLinked(running);
    glspvDestroyLinked(linked);

    GLint size[3];
    linked = link_alone(GL_COMPUTE_SHADER, "small.comp", &program);
    glspvDeleteProgram(gl, program);
    CHECK(!glspvGetLinkediv(linked, GL_COMPUTE_WORK_GROUP_SIZE, size) && size[0] == 2 && size[1] == 3);
    glspvDestroyLinked(linked);
}

static void a_copy_follows_the_store(void) {
    GLuint program, units[2];
    GlspvLinked *linked = link_alone(GL_FRAGMENT_SHADER, "scene.frag", &program);
    GLsizei whole = glspvGetStoreSize(linked, GLSPV_STORE_BYTES), offset, size;
    // On the heap, where Valgrind sees an access past the end.
    float *copy = malloc(whole), *pair = memcpy(malloc(8), (float[]){5, 6}, 8);
    uint64_t version = 0;
    CHECK(glspvGetStoreChanges(linked, &version, &offset, &size) & GLSPV_STORE_BYTES && offset == 0 && size == whole);
    CHECK(glspvReadStore(linked, GLSPV_STORE_BYTES, 0, whole, copy) && copy[glspvGetUniformSlot(linked, 2, NULL) / 4] == 0.2f);
    CHECK(!glspvGetStoreChanges(linked, &version, NULL, NULL));

    uint64_t before = version;
    CHECK(glspvGetChangedUniforms(linked, before, 0, NULL) == 0);
    glspvProgramUniform2fv(gl, program, 6, 1000, pair);
    glspvProgramUniformMatrix2x3fv(gl, program, 7, 1, GL_TRUE, (float[]){1, 4, 2, 5, 3, 6});
    CHECK(glspvGetStoreChanges(linked, &version, &offset, &size) == GLSPV_STORE_BYTES && size < whole);
    CHECK(glspvReadStore(linked, GLSPV_STORE_BYTES, offset, size, (char *)copy + offset));
    GLuint changed[3] = {0, 99, 99};
    CHECK(glspvGetChangedUniforms(linked, before, 1, changed) == 2 && changed[1] == 99);
    CHECK(glspvGetChangedUniforms(linked, before, 3, changed) == 2 && changed[2] == 99);
    CHECK(changed[0] == glspvGetLinkedResourceIndex(linked, GL_UNIFORM, "idle"));
    CHECK(changed[1] == glspvGetLinkedResourceIndex(linked, GL_UNIFORM, "idle_matrix"));
    CHECK(glspvGetChangedUniforms(linked, before, 1, NULL) == -1 && glspvGetChangedUniforms(NULL, 0, 0, NULL) == -1);
    GLint stride, matrix = glspvGetUniformSlot(linked, 7, &stride);
    CHECK(copy[glspvGetUniformSlot(linked, 6, NULL) / 4 + 1] == 6 && copy[(matrix + stride) / 4 + 1] == 5);

    glspvProgramUniform1i(gl, program, 10, 8);
    CHECK(glspvGetStoreChanges(linked, &version, NULL, &size) == GLSPV_STORE_SAMPLER_UNITS && size == 0);
    CHECK(glspvReadStore(linked, GLSPV_STORE_SAMPLER_UNITS, 0, sizeof units, units));
    CHECK(units[glspvGetUniformSlot(linked, 9, NULL)] == 4 && units[glspvGetUniformSlot(linked, 10, NULL)] == 8);
    glspvUniformBlockBinding(gl, program, 1, 7);
    CHECK(glspvGetStoreChanges(linked, &version, NULL, NULL) & GLSPV_STORE_UNIFORM_BLOCK_BINDINGS);
    CHECK(glspvReadStore(linked, GLSPV_STORE_UNIFORM_BLOCK_BINDINGS, 4, 4, units) && units[0] == 7);

    CHECK(!glspvReadStore(linked, GLSPV_STORE_BYTES, 1, whole, copy) && !glspvReadStore(linked, GLSPV_STORE_BYTES, 0, 4, NULL));
    CHECK(glspvGetStoreSize(linked, 3) == -1 && glspvGetUniformSlot(linked, 3, NULL) == -1 && !glspvGetError(gl));
    glspvProgramUniform2fv(gl, program, 5, 1, NULL);
    CHECK(glspvGetError(gl) == GL_INVALID_VALUE);
    free(copy);
    free(pair);
    glspvDestroyLinked(linked);
}

static void stages_are_validated_without_a_pipeline(void) {
    GLuint program;
    GlspvLinked *vertex = link_alone(GL_VERTEX_SHADER, "screen.vert", &program);
    for (int fits = 0; fits < 2; fits++) {
        GlspvLinked *fragment = link_alone(GL_FRAGMENT_SHADER, fits ? "place.frag" : "elsewhere.frag", &program);
        GlspvBuffer *log;
        CHECK(glspvValidateStages((const GlspvLinked *[6]){vertex, [4] = fragment}, &log) == fits);
        CHECK(fits || strstr(glspvGetBufferData(log), "error[interface-missing]"));
        glspvDestroyBuffer(log);
        glspvDestroyLinked(fragment);
    }
    glspvDestroyLinked(vertex);
}

static void a_pipeline_that_cannot_draw_dispatches(void) {
    GLuint pipeline, program;
    glspvCreateProgramPipelines(gl, 1, &pipeline);
    glspvUseProgram(gl, 0);
    glspvBindProgramPipeline(gl, pipeline);
    glspvDestroyLinked(link_alone(GL_VERTEX_SHADER, "small.vert", &program));
    glspvUseProgramStages(gl, pipeline, GL_VERTEX_SHADER_BIT, program);
    glspvDestroyLinked(link_alone(GL_TESS_CONTROL_SHADER, "small.tesc", &program));
    glspvUseProgramStages(gl, pipeline, GL_TESS_CONTROL_SHADER_BIT, program);
    CHECK(!glspvGetError(gl) && !glspvValidateDispatch(gl) && glspvGetError(gl) == GL_INVALID_OPERATION);
    glspvDestroyLinked(link_alone(GL_COMPUTE_SHADER, "small.comp", &program));
    glspvUseProgramStages(gl, pipeline, GL_COMPUTE_SHADER_BIT, program);
    CHECK(glspvValidateDispatch(gl) && !glspvGetError(gl));
    CHECK(!glspvValidateDraw(gl) && glspvGetError(gl) == GL_INVALID_OPERATION);
}

static void a_failed_call_creates_no_pipeline(void) {
    GLuint first, second;
    glspvCreateProgramPipelines(gl, 1, &first);
    glspvCreateProgramPipelines(gl, 1, NULL);
    CHECK(glspvGetError(gl) == GL_INVALID_VALUE && !glspvIsProgramPipeline(gl, first + 1));
    glspvGenProgramPipelines(gl, 1, NULL);
    CHECK(glspvGetError(gl) == GL_INVALID_VALUE);
    glspvGenProgramPipelines(gl, 1, &second);
    CHECK(second == first + 1);
}

static void optimized_code_is_shorter(void) {
    size_t sizes[2];
    GLuint program;
    for (int optimizes = 0; optimizes < 2; optimizes++) {
        glspvOptimizeCode(gl, optimizes);
        GlspvLinked *linked = link_alone(GL_FRAGMENT_SHADER, "scene.frag", &program);
        GlspvBuffer *code = glspvGetCode(linked, GL_FRAGMENT_SHADER, GLSPV_CODE_IR, NULL);
        sizes[optimizes] = glspvGetBufferSize(code);
        CHECK(code && glspvGetUniformLocation(gl, program, "idle_matrix") == 7);
        glspvDestroyBuffer(code);
        glspvDestroyLinked(linked);
    }
    CHECK(sizes[1] < sizes[0]);
}

// It can call back in, since no lock is held.
static void keep_message(GLenum error, const char *message, void *kept) {
    glspvDeleteProgram(gl, glspvCreateProgram(gl));
    snprintf(kept, 100, "%#x %s", error, message);
}

static void the_targets_extensions_are_listed(void) {
    GLint count = 0, format = 0;
    char message[100] = "";
    glspvSetErrorCallback(gl, keep_message, message);
    glspvGetIntegerv(gl, GL_PROGRAM_BINARY_FORMATS, &format);
    glspvGetIntegerv(gl, GL_NUM_SPIR_V_EXTENSIONS, &count);
    CHECK(format == GLSPV_PROGRAM_BINARY_FORMAT && count == 1);
    CHECK(!strcmp(glspvGetStringi(gl, GL_SPIR_V_EXTENSIONS, 0), "SPV_KHR_shader_ballot") && !*message);
    CHECK(!glspvGetStringi(gl, GL_SPIR_V_EXTENSIONS, 1) && !strcmp(message, "0x501 no SPIR-V extension has index 1"));
}

int main(void) {
    GlspvTarget *target = glspvParseTarget("(base: \"desktop\", extensions: [\"SPV_KHR_shader_ballot\"])", NULL);
    gl = glspvCreateContext(target);
    glspvDestroyTarget(target);
    a_link_answers_in_flight_and_after_a_failed_one();
    a_copy_follows_the_store();
    stages_are_validated_without_a_pipeline();
    a_pipeline_that_cannot_draw_dispatches();
    a_failed_call_creates_no_pipeline();
    optimized_code_is_shorter();
    the_targets_extensions_are_listed();
    glspvDestroyContext(gl);
}
