// An application's SPIR-V goes to glspv alone.
#include "driver.h"

WRAP(void, glShaderBinary, GLsizei count, const GLuint *shaders, GLenum format, const void *binary, GLsizei length) {
    if (!current || format != GL_SHADER_BINARY_FORMAT_SPIR_V)
        return MESA(glShaderBinary)(count, shaders, format, binary, length);
    glspvShaderBinary(enter(), count, shaders, format, binary, length);
    if (!glspv_succeeded())
        return;
    // Mesa answers glGetShaderSource, and a binary removes the source.
    const GLchar *nothing = "";
    for (GLsizei at = 0; at < count; at++)
        MESA(glShaderSource)(shaders[at], 1, &nothing, NULL);
}

WRAP(void, glSpecializeShader, GLuint shader, const GLchar *entry, GLuint count, const GLuint *ids, const GLuint *values) {
    if (current)
        glspvSpecializeShader(enter(), shader, entry, count, ids, values);
    else
        MESA(glSpecializeShaderARB)(shader, entry, count, ids, values);
}

WRAP(void, glCompileShader, GLuint shader) {
    GlspvContext *glspv = owner(shader);
    if (glspv) {
        GLint is_spirv = GL_FALSE;
        glspvGetShaderiv(glspv, shader, GL_SPIR_V_BINARY, &is_spirv);
        if (!glspv_succeeded())
            return;
        if (is_spirv) {
            record(GL_INVALID_OPERATION);
            return explain(GL_INVALID_OPERATION, "a shader that holds SPIR-V is specialized, not compiled", NULL);
        }
        glspvDisown(glspv, shader);
    }
    MESA(glCompileShader)(shader);
}
