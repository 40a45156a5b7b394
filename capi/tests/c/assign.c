// Numbering by name, on two stages that the compiler numbered apart.
#include "support.h"

static GlspvContext *gl;

static GLuint link_modules(const Module modules[2]) {
    GLuint program = glspvCreateProgram(gl);
    for (int at = 0; at < 2; at++) {
        GLuint shader = glspvCreateShader(gl, at ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glspvShaderBinary(gl, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, modules[at].bytes, modules[at].size);
        glspvSpecializeShader(gl, shader, "main", 0, NULL, NULL);
        glspvAttachShader(gl, program, shader);
    }
    glspvLinkProgram(gl, program);
    return program;
}

static bool is_linked(GLuint program) {
    GLint status = GL_FALSE;
    glspvGetProgramiv(gl, program, GL_LINK_STATUS, &status);
    return status;
}

static Module module_of(GLuint program, GLenum stage) {
    GlspvLinked *linked = glspvGetLinked(gl, program);
    GlspvBuffer *error, *code = glspvGetCode(linked, stage, GLSPV_CODE_MODULE, &error);
    Module module;
    CHECK(code && !error && glspvGetBufferSize(code) <= sizeof module.bytes);
    module.size = glspvGetBufferSize(code);
    memcpy(module.bytes, glspvGetBufferData(code), module.size);
    glspvDestroyBuffer(code);
    glspvDestroyLinked(linked);
    return module;
}

static bool are_same(const Module *a, const Module *b) {
    return a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

static void print_moves(GLuint program) {
    GlspvLinked *linked = glspvGetLinked(gl, program);
    GlspvBuffer *moves = glspvGetMovesJson(linked);
    puts(glspvGetBufferData(moves));
    glspvDestroyBuffer(moves);
    glspvDestroyLinked(linked);
}

int main(void) {
    GlspvTarget *target = glspvCreateTarget("desktop");
    gl = glspvCreateContext(target);
    glspvDestroyTarget(target);
    const Module apart[] = {read_module("apart.vert"), read_module("apart.frag")};
    CHECK(!is_linked(link_modules(apart)));

    glspvAssignByName(gl, GL_TRUE);
    GLuint program = link_modules(apart);
    CHECK(is_linked(program));
    CHECK(glspvGetUniformLocation(gl, program, "scale") == 0 && glspvGetUniformLocation(gl, program, "tint") == 1);
    print_moves(program);
    const Module assigned[] = {module_of(program, GL_VERTEX_SHADER), module_of(program, GL_FRAGMENT_SHADER)};
    CHECK(are_same(&assigned[0], &apart[0]) && !are_same(&assigned[1], &apart[1]));

    // The modules that it gave need no more help.
    glspvAssignByName(gl, GL_FALSE);
    CHECK(!is_linked(link_modules(apart)));
    program = link_modules(assigned);
    CHECK(is_linked(program) && glspvGetUniformLocation(gl, program, "tint") == 1);
    print_moves(program);

    CHECK(glspvGetError(gl) == GL_NO_ERROR);
    glspvDestroyContext(gl);
}
