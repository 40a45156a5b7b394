// costly JOB STAGE FILE [STAGE FILE]...: does one job, and prints why it failed, if it did.
#include "support.h"

static void *read_any_size(const char *name, GLsizei *size) {
    FILE *file = fopen(name, "rb");
    CHECK(file && !fseek(file, 0, SEEK_END));
    *size = ftell(file);
    rewind(file);
    void *bytes = malloc(*size);
    CHECK(bytes && fread(bytes, *size, 1, file) == 1 && !fclose(file));
    return bytes;
}

static int refuse(const GlspvBuffer *error) {
    fputs(glspvGetBufferData(error), stderr);
    return 1;
}

int main(int count, char **arguments) {
    const char *job = arguments[1];
    bool converts = !strcmp(job, "Convert");
    GlspvContext *context = glspvCreateContext(glspvCreateTarget("desktop"));
    GlspvConverter *converter = glspvCreateConverter();
    GLuint program = glspvCreateProgram(context);
    GLenum stage = 0;
    static char log[1 << 20];
    for (int at = 2; at < count; at += 2) {
        GLsizei size;
        void *bytes = read_any_size(arguments[at + 1], &size);
        stage = atoi(arguments[at]);
        if (converts) {
            glspvAddVulkanShader(converter, stage, bytes, size, "main", 0, NULL, NULL);
        } else {
            GLuint shader = glspvCreateShader(context, stage);
            glspvShaderBinary(context, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, bytes, size);
            glspvSpecializeShader(context, shader, "main", 0, NULL, NULL);
            glspvGetShaderInfoLog(context, shader, sizeof log, NULL, log);
            fputs(log, stderr);
            glspvAttachShader(context, program, shader);
        }
        free(bytes);
    }
    GlspvBuffer *error;
    if (converts) return glspvConvert(converter, &error) ? 0 : refuse(error);

    glspvLinkProgram(context, program);
    GlspvLinked *linked = glspvGetLinked(context, program);
    if (!linked) {
        glspvGetProgramInfoLog(context, program, sizeof log, NULL, log);
        fputs(log, stderr);
        return 1;
    }
    const struct {
        const char *job;
        GLenum form;
    } forms[] = {{"Emit", GLSPV_CODE_SPIRV}, {"Flat", GLSPV_CODE_FLAT_SPIRV}, {"Ir", GLSPV_CODE_LOWERED_IR}};
    for (size_t at = 0; at < COUNT(forms); at++) {
        if (!strcmp(job, forms[at].job) && !glspvGetCode(linked, stage, forms[at].form, &error)) return refuse(error);
    }
    return 0;
}
