// Links two modules as a driver does: embed VERTEX.spv FRAGMENT.spv
#include <GL/glcorearb.h>
#include <glspv.h>
#include <stdio.h>

static void attach(GlspvContext *gl, GLuint program, GLenum type, const char *path) {
    static char module[1 << 20], log[4096];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return;
    }
    GLsizei size = fread(module, 1, sizeof module, file);
    fclose(file);

    GLuint shader = glspvCreateShader(gl, type);
    glspvShaderBinary(gl, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module, size);
    glspvSpecializeShader(gl, shader, "main", 0, NULL, NULL);
    glspvGetShaderInfoLog(gl, shader, sizeof log, NULL, log);
    fputs(log, stderr);
    glspvAttachShader(gl, program, shader);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    GlspvTarget *target = glspvCreateTarget("desktop");
    glspvSetLimit(target, GL_MAX_DRAW_BUFFERS, -1, 4);
    GlspvContext *gl = glspvCreateContext(target);
    glspvDestroyTarget(target);

    GLuint program = glspvCreateProgram(gl);
    attach(gl, program, GL_VERTEX_SHADER, argv[1]);
    attach(gl, program, GL_FRAGMENT_SHADER, argv[2]);
    glspvLinkProgram(gl, program);
    char log[4096];
    glspvGetProgramInfoLog(gl, program, sizeof log, NULL, log);
    fputs(log, stderr);
    printf("red is at location %d\n", glspvGetUniformLocation(gl, program, "red"));

    GlspvLinked *linked = glspvGetLinked(gl, program);
    GlspvBuffer *error, *ir = glspvGetCode(linked, GL_FRAGMENT_SHADER, GLSPV_CODE_LOWERED_IR, &error);
    int status = ir ? 0 : 1;
    fputs(glspvGetBufferData(ir ? ir : error), ir ? stdout : stderr);

    glspvDestroyBuffer(ir ? ir : error);
    glspvDestroyLinked(linked);
    glspvDestroyContext(gl);
    return status;
}
