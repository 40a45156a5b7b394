// glspv checks, converts and keeps the values of uniforms. A call that it accepts is repeated for
// each copy that Mesa's code has of the uniform, and there is none if optimization has removed it.
// Mesa sees no other location: it gives the free ones to block members, and can crash on them.
#include "driver.h"

// The program that glUniform* sets; 0 if none can be glspv's.
static GLuint active_program(void) {
    if (!current || !current->group->has_spirv)
        return 0;
    GLint program = 0, pipeline = 0;
    MESA(glGetIntegerv)(GL_CURRENT_PROGRAM, &program);
    if (!program)
        MESA(glGetIntegerv)(GL_PROGRAM_PIPELINE_BINDING, &pipeline);
    if (pipeline)
        MESA(glGetProgramPipelineiv)(pipeline, GL_ACTIVE_PROGRAM, &program);
    return program;
}

// The locations to set in Mesa, once `glspv` has had the call if it is not null.
static Copies left_to_mesa(GlspvContext *glspv, GLuint program, GLint location) {
    if (!glspv)
        return (Copies){1, {location}};
    return glspv_succeeded() ? find_copies(program, location) : (Copies){0};
}

#define SET(name, arguments, on_mesa)                                         \
    GlspvContext *glspv = owner(program);                                     \
    if (glspv)                                                                \
        glspvProgramUniform##name(glspv, program, location, LIST arguments);  \
    Copies copies = left_to_mesa(glspv, program, location);                   \
    for (int copy = 0; copy < copies.count; copy++)                           \
        on_mesa

// The rest spells out GL's many entry points.

#define SETTER(name, parameters, arguments)                                                           \
    WRAP(void, glUniform##name, GLint location, LIST parameters) {                                    \
        GLuint program = active_program();                                                            \
        SET(name, arguments, MESA(glUniform##name)(copies.at[copy], LIST arguments));                 \
    }                                                                                                 \
    WRAP(void, glProgramUniform##name, GLuint program, GLint location, LIST parameters) {             \
        SET(name, arguments, MESA(glProgramUniform##name)(program, copies.at[copy], LIST arguments)); \
    }

#define VECTOR(n, letter, suffix, T, parameters, arguments) \
    SETTER(n##letter##suffix, parameters, arguments)        \
    SETTER(n##letter##v##suffix, (GLsizei count, const T *values), (count, values))

#define COMPONENT(letter, suffix, T)                                                       \
    VECTOR(1, letter, suffix, T, (T x), (x))                                               \
    VECTOR(2, letter, suffix, T, (T x, T y), (x, y))                                       \
    VECTOR(3, letter, suffix, T, (T x, T y, T z), (x, y, z))                               \
    VECTOR(4, letter, suffix, T, (T x, T y, T z, T w), (x, y, z, w))                       \
    FORWARD(void, GetUniform##letter##v##suffix, (GLint location, T *out), location, out)  \
    FORWARD(void, GetnUniform##letter##v##suffix, (GLint location, GLsizei size, T *out), location, size, out)

#define MATRIX(name, T) SETTER(name, (GLsizei count, GLboolean transpose, const T *values), (count, transpose, values))
#define MATRICES(shape) MATRIX(Matrix##shape##fv, GLfloat) MATRIX(Matrix##shape##dv, GLdouble)

COMPONENT(f, , GLfloat)
COMPONENT(d, , GLdouble)
COMPONENT(i, , GLint)
COMPONENT(ui, , GLuint)
COMPONENT(i64, ARB, GLint64)
COMPONENT(ui64, ARB, GLuint64)
MATRICES(2)
MATRICES(3)
MATRICES(4)
MATRICES(2x3)
MATRICES(2x4)
MATRICES(3x2)
MATRICES(3x4)
MATRICES(4x2)
MATRICES(4x3)
