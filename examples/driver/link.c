// glspv links, and Mesa is the back end: it links the emitted code under the program's own name.
// So using programs and pipelines, and drawing, need no wrappers.
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const GLenum STAGES[STAGE_COUNT] = {GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                    GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER};

// Mesa refuses two views of one binding. Flat blocks make one block of them.
static bool shares_a_binding(const GlspvLinked *linked, GLenum interface) {
    for (size_t block = count_blocks(linked, interface); block-- > 0;)
        for (size_t other = 0; other < block; other++)
            if (glspvGetDeclaredBinding(linked, interface, other) == glspvGetDeclaredBinding(linked, interface, block))
                return true;
    return false;
}

// Emits each stage, and gives the copies of the uniforms. If that fails, so does the link.
static Copies *emit(GlspvLink *link, const GlspvLinked *linked, Code code[STAGE_COUNT]) {
    bool flat = setting("GLSPV_FLAT_BLOCKS", false) || shares_a_binding(linked, GL_UNIFORM_BLOCK) ||
                shares_a_binding(linked, GL_SHADER_STORAGE_BLOCK);
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (!glspvHasStage(linked, STAGES[stage]))
            continue;
        GLenum form = flat ? GLSPV_CODE_FLAT_SPIRV : GLSPV_CODE_SPIRV;
        GlspvBuffer *error = NULL, *emitted = glspvGetCode(linked, STAGES[stage], form, &error);
        if (!emitted) {
            glspvRejectLink(link, error ? glspvGetBufferData(error) : "error: glspv could not emit the code\n");
            glspvDestroyBuffer(error);
            return NULL;
        }
        size_t size = glspvGetBufferSize(emitted);
        GLuint *words = memcpy(resize(NULL, size, 1), glspvGetBufferData(emitted), size);
        code[stage] = (Code){words, words + size / sizeof *words};
        glspvDestroyBuffer(emitted);
    }
    Copies *copies = separate_uniforms(linked, code);
    if (!copies)
        glspvRejectLink(link, "error: Mesa needs a copy of a uniform for each stage, and too few locations are free\n");
    return copies;
}

// Attaching first keeps a deleted shader alive. With 0 for `to`, the shaders are only detached.
static void move_shaders(GLuint from, GLuint to) {
    GLint count = 0;
    MESA(glGetProgramiv)(from, GL_ATTACHED_SHADERS, &count);
    while (count-- > 0) {
        GLuint shader;
        MESA(glGetAttachedShaders)(from, 1, NULL, &shader);
        if (to)
            MESA(glAttachShader)(to, shader);
        MESA(glDetachShader)(from, shader);
    }
}

// Attaches a shader that dies when it is detached. One without code makes Mesa's link fail.
static void attach_code(GLuint program, GLenum type, Code code) {
    GLuint shader = MESA(glCreateShader)(type);
    if (code.words) {
        MESA(glShaderBinary)(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, code.words, (code.end - code.words) * sizeof(GLuint));
        MESA(glSpecializeShaderARB)(shader, "main", 0, NULL, NULL);
    }
    MESA(glAttachShader)(program, shader);
    MESA(glDeleteShader)(shader);
}

static void attach_stages(GLuint program, const GlspvLinked *linked, const Code code[STAGE_COUNT]) {
    // A program binary brings its own setting.
    GLint is_separable = GL_FALSE;
    glspvGetLinkediv(linked, GL_PROGRAM_SEPARABLE, &is_separable);
    MESA(glProgramParameteri)(program, GL_PROGRAM_SEPARABLE, is_separable);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (code[stage].words)
            attach_code(program, STAGES[stage], code[stage]);
}

// Links `code` in place of the application's shaders; or if `linked` is null, makes the program unlinked.
// False after a GL error, such as for a program that transform feedback is using.
static bool link_in_mesa(GLuint program, const GlspvLinked *linked, const Code code[STAGE_COUNT]) {
    GLuint shelf = MESA(glCreateProgram)();
    move_shaders(program, shelf);
    if (linked)
        attach_stages(program, linked, code);
    else
        attach_code(program, GL_VERTEX_SHADER, (Code){0});
    // Code that Mesa refuses fails the link. That is no error of the application's.
    MESA(glGetError)();
    MESA(glLinkProgram)(program);
    bool happened = mesa_succeeded();
    move_shaders(program, 0);
    move_shaders(shelf, program);
    MESA(glDeleteProgram)(shelf);
    return happened;
}

static void reject_if_mesa_failed(GlspvLink *link, GLuint program) {
    GLint is_linked = GL_FALSE;
    MESA(glGetProgramiv)(program, GL_LINK_STATUS, &is_linked);
    if (is_linked)
        return;
    char log[4096];
    int start = snprintf(log, sizeof log, "error: Mesa refuses the linked code\n");
    MESA(glGetProgramInfoLog)(program, sizeof log - start, NULL, log + start);
    glspvRejectLink(link, log);
}

static void log_outcome(GLuint program) {
    GLint is_linked = GL_FALSE;
    char log[4096] = "";
    glspvGetProgramiv(current->glspv, program, GL_LINK_STATUS, &is_linked);
    glspvGetProgramInfoLog(current->glspv, program, sizeof log, NULL, log);
    fprintf(stderr, "glspv: %s program %u\n%s", is_linked ? "linked" : "refused", program, log);
}

// The link's present outcome, in place of an earlier one that a rejection may have outdated.
static GlspvLinked *refresh(GlspvLink *link, GlspvLinked *earlier) {
    glspvDestroyLinked(earlier);
    return glspvRunLink(link);
}

void link_spirv(GLuint program, GlspvLink *link) {
    Code code[STAGE_COUNT] = {0};
    GlspvLinked *linked = glspvRunLink(link);
    Copies *copies = linked ? emit(link, linked, code) : NULL;
    linked = refresh(link, linked);

    lock_group();
    if (link_in_mesa(program, linked, code)) {
        if (linked)
            reject_if_mesa_failed(link, program);
        linked = refresh(link, linked);
        set_running(program, linked, copies);
        glspvFinishLink(current->glspv, link);
        if (setting("GLSPV_LOG", false))
            log_outcome(program);
    } else {
        glspvDestroyLink(link);
    }
    unlock_group();

    glspvDestroyLinked(linked);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        free(code[stage].words);
    free(copies);
}

void give_up_if_mesa_linked(GLuint program) {
    if (mesa_succeeded() && glspvOwns(current->glspv, program)) {
        lock_group();
        glspvDisown(current->glspv, program);
        set_running(program, NULL, NULL);
        unlock_group();
    }
}

WRAP(void, glLinkProgram, GLuint program) {
    if (!current)
        return MESA(glLinkProgram)(program);
    GlspvContext *glspv = enter();
    GlspvLink *link = glspvIsProgram(glspv, program) ? glspvBeginLink(glspv, program) : NULL;
    if (glspvOwnsLink(link))
        return link_spirv(program, link);
    glspvDestroyLink(link);
    MESA(glLinkProgram)(program);
    give_up_if_mesa_linked(program);
}

WRAP(void, glValidateProgram, GLuint program) {
    GlspvContext *glspv = owner(program);
    return glspv ? glspvValidateProgram(glspv, program) : MESA(glValidateProgram)(program);
}
