// A SPIR-V program's binary is glspv's, in a format that is listed after Mesa's.
#include "driver.h"

FORWARD(void, GetProgramBinary, (GLsizei size, GLsizei *length, GLenum *format, void *binary), size, length, format, binary)

WRAP(void, glProgramBinary, GLuint program, GLenum format, const void *binary, GLsizei length) {
    if (!current)
        return MESA(glProgramBinary)(program, format, binary, length);
    GlspvContext *glspv = enter();
    if (format != GLSPV_PROGRAM_BINARY_FORMAT) {
        MESA(glProgramBinary)(program, format, binary, length);
        return give_up_if_mesa_linked(program);
    }
    GlspvLink *link = glspvBeginProgramBinary(glspv, program, format, binary, length);
    if (link)
        link_spirv(program, link);
}

#define GET(name, T)                                                       \
    WRAP(void, name, GLenum pname, T *values) {                            \
        MESA(name)(pname, values);                                         \
        if (current && pname == GL_NUM_PROGRAM_BINARY_FORMATS)             \
            ++*values;                                                     \
        if (current && pname == GL_PROGRAM_BINARY_FORMATS) {               \
            GLint count = 0;                                               \
            MESA(glGetIntegerv)(GL_NUM_PROGRAM_BINARY_FORMATS, &count);    \
            values[count] = GLSPV_PROGRAM_BINARY_FORMAT;                   \
        }                                                                  \
    }

GET(glGetIntegerv, GLint)
GET(glGetInteger64v, GLint64)
