// Mirrors the life of each shader and program in glspv.
#include "driver.h"

void lock_group(void) {
    pthread_mutex_lock(&current->group->lock);
}

void unlock_group(void) {
    pthread_mutex_unlock(&current->group->lock);
}

// Mesa knows which contexts and pipelines hold a deleted program, so glspv retains it for as long
// as Mesa does. `reused` is a name that Mesa has just given to a new object.
static void release_dead_programs(GLuint reused) {
    Group *group = current->group;
    for (size_t at = group->doomed_count; at-- > 0;) {
        GLuint program = group->doomed[at];
        if (program == reused || !MESA(glIsProgram)(program)) {
            group->doomed[at] = group->doomed[--group->doomed_count];
            set_running(program, NULL, NULL);
            glspvReleaseProgram(current->glspv, program);
        }
    }
}

GlspvContext *enter(void) {
    collect_errors();
    if (current->group->doomed_count > 0) {
        lock_group();
        release_dead_programs(0);
        unlock_group();
    }
    return current->glspv;
}

GlspvContext *owner(GLuint name) {
    if (!current || !glspvOwns(current->glspv, name))
        return NULL;
    // The object may turn out to have died. glspv then gives the right error.
    return enter();
}

// Makes a call on Mesa and, if it succeeds, on glspv. The outcome is Mesa's.
#define MIRROR(on_mesa, on_glspv)          \
    do {                                   \
        if (!current) {                    \
            on_mesa;                       \
            break;                         \
        }                                  \
        GlspvContext *glspv = enter();     \
        lock_group();                      \
        on_mesa;                           \
        current->is_mirroring = true;      \
        if (mesa_succeeded())              \
            on_glspv;                      \
        current->is_mirroring = false;     \
        glspvGetError(glspv);              \
        unlock_group();                    \
    } while (0)

// `type` is 0 for a program.
static void adopt(GLuint name, GLenum type) {
    release_dead_programs(name);
    if (type)
        glspvCreateNamedShader(current->glspv, name, type);
    else
        glspvCreateNamedProgram(current->glspv, name);
}

static void doom(GLuint program) {
    Group *group = current->group;
    GLint is_deleted = GL_TRUE;
    glspvGetProgramiv(current->glspv, program, GL_DELETE_STATUS, &is_deleted);
    if (is_deleted)
        return;
    group->doomed = resize(group->doomed, group->doomed_count + 1, sizeof *group->doomed);
    group->doomed[group->doomed_count++] = program;
    glspvRetainProgram(current->glspv, program);
    glspvDeleteProgram(current->glspv, program);
    release_dead_programs(0);
}

WRAP(GLuint, glCreateShader, GLenum type) {
    GLuint shader;
    MIRROR(shader = MESA(glCreateShader)(type), adopt(shader, type));
    return shader;
}

WRAP(GLuint, glCreateProgram, void) {
    GLuint program;
    MIRROR(program = MESA(glCreateProgram)(), adopt(program, 0));
    return program;
}

WRAP(GLuint, glCreateShaderProgramv, GLenum type, GLsizei count, const GLchar *const *strings) {
    GLuint program;
    MIRROR(program = MESA(glCreateShaderProgramv)(type, count, strings),
           (adopt(program, 0), glspvProgramParameteri(glspv, program, GL_PROGRAM_SEPARABLE, GL_TRUE)));
    return program;
}

WRAP(void, glDeleteShader, GLuint shader) {
    MIRROR(MESA(glDeleteShader)(shader), glspvDeleteShader(glspv, shader));
}

WRAP(void, glDeleteProgram, GLuint program) {
    MIRROR(MESA(glDeleteProgram)(program), doom(program));
}

WRAP(void, glAttachShader, GLuint program, GLuint shader) {
    MIRROR(MESA(glAttachShader)(program, shader), glspvAttachShader(glspv, program, shader));
}

WRAP(void, glDetachShader, GLuint program, GLuint shader) {
    MIRROR(MESA(glDetachShader)(program, shader), glspvDetachShader(glspv, program, shader));
}

WRAP(void, glProgramParameteri, GLuint program, GLenum pname, GLint value) {
    MIRROR(MESA(glProgramParameteri)(program, pname, value), glspvProgramParameteri(glspv, program, pname, value));
}

WRAP(void, glShaderSource, GLuint shader, GLsizei count, const GLchar *const *strings, const GLint *lengths) {
    MIRROR(MESA(glShaderSource)(shader, count, strings, lengths), glspvDisown(glspv, shader));
}

// GL_ARB_shader_objects has older names for these, and one call that deletes either kind.
static void delete_object(GLuint name) {
    if (MESA(glIsProgram)(name))
        wrap_glDeleteProgram(name);
    else
        wrap_glDeleteShader(name);
}

REGISTER(glCreateShaderObjectARB, wrap_glCreateShader);
REGISTER(glCreateProgramObjectARB, wrap_glCreateProgram);
REGISTER(glAttachObjectARB, wrap_glAttachShader);
REGISTER(glDetachObjectARB, wrap_glDetachShader);
REGISTER(glDeleteObjectARB, delete_object);
