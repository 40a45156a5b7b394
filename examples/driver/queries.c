// Each query goes to whoever linked the program, or holds the shader's code.
#include "driver.h"

#define PARAMETER(name) FORWARD(void, name, (GLenum pname, GLint *params), pname, params)
#define INFO_LOG(name) FORWARD(void, name, (GLsizei size, GLsizei *length, GLchar *log), size, length, log)
#define BY_NAME(type, name) FORWARD(type, name, (const GLchar *text), text)
#define RESOURCE_BY_NAME(type, name) FORWARD(type, name, (GLenum interface, const GLchar *text), interface, text)
#define NAME_OF(name) \
    FORWARD(void, name, (GLuint index, GLsizei size, GLsizei *length, GLchar *text), index, size, length, text)
#define PROPERTY(name) FORWARD(void, name, (GLuint index, GLenum pname, GLint *params), index, pname, params)
#define VARIABLE(name)                                                                                       \
    FORWARD(void, name, (GLuint index, GLsizei room, GLsizei *length, GLint *size, GLenum *type, GLchar *text), \
            index, room, length, size, type, text)

PARAMETER(GetShaderiv)
PARAMETER(GetProgramiv)
INFO_LOG(GetShaderInfoLog)
INFO_LOG(GetProgramInfoLog)
FORWARD(void, GetAttachedShaders, (GLsizei room, GLsizei *count, GLuint *shaders), room, count, shaders)

PROPERTY(GetProgramInterfaceiv)
RESOURCE_BY_NAME(GLuint, GetProgramResourceIndex)
RESOURCE_BY_NAME(GLint, GetProgramResourceLocation)
RESOURCE_BY_NAME(GLint, GetProgramResourceLocationIndex)
FORWARD(void, GetProgramResourceName, (GLenum interface, GLuint index, GLsizei size, GLsizei *length, GLchar *text),
        interface, index, size, length, text)
FORWARD(void, GetProgramResourceiv,
        (GLenum interface, GLuint index, GLsizei count, const GLenum *props, GLsizei room, GLsizei *length, GLint *params),
        interface, index, count, props, room, length, params)

BY_NAME(GLint, GetUniformLocation)
BY_NAME(GLuint, GetUniformBlockIndex)
BY_NAME(GLint, GetAttribLocation)
BY_NAME(GLint, GetFragDataLocation)
BY_NAME(GLint, GetFragDataIndex)
NAME_OF(GetActiveUniformName)
NAME_OF(GetActiveUniformBlockName)
PROPERTY(GetActiveUniformBlockiv)
PROPERTY(GetActiveAtomicCounterBufferiv)
VARIABLE(GetActiveUniform)
VARIABLE(GetActiveAttrib)
VARIABLE(GetTransformFeedbackVarying)
FORWARD(void, GetUniformIndices, (GLsizei count, const GLchar *const *names, GLuint *indices), count, names, indices)
FORWARD(void, GetActiveUniformsiv, (GLsizei count, const GLuint *indices, GLenum pname, GLint *params),
        count, indices, pname, params)

#define SUBROUTINE_NAME(name) \
    FORWARD(void, name, (GLenum type, GLuint index, GLsizei size, GLsizei *length, GLchar *text), type, index, size, length, text)

PROPERTY(GetProgramStageiv)
RESOURCE_BY_NAME(GLuint, GetSubroutineIndex)
RESOURCE_BY_NAME(GLint, GetSubroutineUniformLocation)
SUBROUTINE_NAME(GetActiveSubroutineName)
SUBROUTINE_NAME(GetActiveSubroutineUniformName)
FORWARD(void, GetActiveSubroutineUniformiv, (GLenum type, GLuint index, GLenum pname, GLint *values), type, index, pname, values)

// Mesa's index for the block that glspv has just rebound; GL_INVALID_INDEX if there is nothing to do.
static GLuint rebound_block(GLuint program, GLenum interface, GLuint index) {
    if (!glspv_succeeded())
        return GL_INVALID_INDEX;
    lock_group();
    const Running *running = find_running(program);
    index = running ? running->blocks[interface == BLOCK_INTERFACES[1]][index] : GL_INVALID_INDEX;
    unlock_group();
    return index;
}

#define BLOCK_BINDING(name, interface)                                              \
    WRAP(void, gl##name, GLuint program, GLuint index, GLuint binding) {            \
        GlspvContext *glspv = owner(program);                                       \
        if (glspv) {                                                                \
            glspv##name(glspv, program, index, binding);                            \
            if ((index = rebound_block(program, interface, index)) == GL_INVALID_INDEX) \
                return;                                                             \
        }                                                                           \
        MESA(gl##name)(program, index, binding);                                    \
    }

BLOCK_BINDING(UniformBlockBinding, GL_UNIFORM_BLOCK)
BLOCK_BINDING(ShaderStorageBlockBinding, GL_SHADER_STORAGE_BLOCK)
