// A SPIR-V program's binary is glspv's, in a format that is listed after Mesa's.
#include "driver.h"

#include <stdlib.h>

FORWARD(void, GetProgramBinary, (GLsizei size, GLsizei *length, GLenum *format, void *binary), size, length, format, binary)

static GLint count_mesa_formats(void) {
    GLint count = 0;
    MESA(glGetIntegerv)(GL_NUM_PROGRAM_BINARY_FORMATS, &count);
    return count;
}

static bool is_mesa_format(GLenum format) {
    GLint count = count_mesa_formats(), *formats = resize(NULL, count, sizeof *formats);
    MESA(glGetIntegerv)(GL_PROGRAM_BINARY_FORMATS, formats);
    bool is_found = false;
    while (count-- > 0)
        is_found |= (GLenum)formats[count] == format;
    free(formats);
    return is_found;
}

WRAP(void, glProgramBinary, GLuint program, GLenum format, const void *binary, GLsizei length) {
    if (!current)
        return MESA(glProgramBinary)(program, format, binary, length);
    GlspvContext *glspv = enter();
    // glspv gives the errors: Mesa would forget the program's link even in a call that it refuses.
    if (length >= 0 && is_mesa_format(format)) {
        MESA(glProgramBinary)(program, format, binary, length);
        return give_up_if_mesa_linked(program);
    }
    GlspvLink *link = glspvBeginProgramBinary(glspv, program, format, binary, length);
    if (link)
        link_spirv(program, link);
}

#define GET(name, T)                                                    \
    WRAP(void, name, GLenum pname, T *values) {                         \
        MESA(name)(pname, values);                                      \
        if (current && pname == GL_NUM_PROGRAM_BINARY_FORMATS)          \
            ++*values;                                                  \
        if (current && pname == GL_PROGRAM_BINARY_FORMATS)              \
            values[count_mesa_formats()] = GLSPV_PROGRAM_BINARY_FORMAT; \
    }

GET(glGetIntegerv, GLint)
GET(glGetInteger64v, GLint64)
