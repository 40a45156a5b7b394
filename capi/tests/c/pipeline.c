// glspvCheckPipeline by itself, or with any argument against the driver's verdicts and pixels.
#include "support.h"

static GlspvContext *gl;

// Each program is its modules, in which the extension gives the stage.
typedef const char *Program[2];

static const struct {
    Program programs[3];
    // A part of glspv's log, or null if the programs fit.
    const char *error;
    // Whether the driver validates the pipeline. GL does not have it look at interfaces.
    bool validates;
    // Whether a triangle then shows the values that screen.vert writes.
    bool shows_place;
} CASES[] = {
    {{{"screen.vert"}, {"place.frag"}}, NULL, true, true},
    {{{"screen.vert", "place.frag"}, {"small.comp"}}, NULL, true, true},
    {{{"screen.vert"}, {"elsewhere.frag"}}, "error[interface-missing]", true, false},
    {{{"small.vert"}, {"small.geom", "small.frag"}}, NULL, true, false},
    {{{"small.vert", "small.frag"}, {"small.geom"}}, "lies between two stages", false, false},
    {{{"small.geom"}, {"small.frag"}}, "no vertex stage", false, false},
    {{{"small.tesc", "small.tese"}}, "no vertex stage", false, false},
    {{{NULL}}, "no programs", false, false},
};

static GLenum stage_of(const char *name, GLbitfield *bits) {
    static const struct {
        const char *extension;
        GLenum type;
        GLbitfield bit;
    } STAGES[] = {
        {".vert", GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT},
        {".tesc", GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SHADER_BIT},
        {".tese", GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SHADER_BIT},
        {".geom", GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT},
        {".frag", GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT},
        {".comp", GL_COMPUTE_SHADER, GL_COMPUTE_SHADER_BIT},
    };
    size_t at = 0;
    while (!strstr(name, STAGES[at].extension))
        CHECK(++at < COUNT(STAGES));
    *bits |= STAGES[at].bit;
    return STAGES[at].type;
}

static GLuint link_in_glspv(const Program modules, bool separable) {
    GLuint program = glspvCreateProgram(gl);
    GLbitfield bits = 0;
    for (size_t at = 0; at < 2 && modules[at]; at++) {
        Module module = read_module(modules[at]);
        GLuint shader = glspvCreateShader(gl, stage_of(modules[at], &bits));
        glspvShaderBinary(gl, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
        glspvSpecializeShader(gl, shader, "main", 0, NULL, NULL);
        glspvAttachShader(gl, program, shader);
    }
    glspvProgramParameteri(gl, program, GL_PROGRAM_SEPARABLE, separable);
    glspvLinkProgram(gl, program);
    return program;
}

static void use_in_driver(GLuint pipeline, const Program modules) {
    GLuint program = glCreateProgram();
    GLbitfield bits = 0;
    for (size_t at = 0; at < 2 && modules[at]; at++) {
        Module module = read_module(modules[at]);
        GLuint shader = glCreateShader(stage_of(modules[at], &bits));
        glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
        specialize(shader, "main", 0, NULL, NULL);
        glAttachShader(program, shader);
    }
    glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    glLinkProgram(program);
    glUseProgramStages(pipeline, bits, program);
    CHECK(glGetError() == GL_NO_ERROR);
}

static void expect(GLsizei count, const GLuint *programs, const char *error) {
    GlspvBuffer *log;
    CHECK(glspvCheckPipeline(gl, count, programs, &log) == !error && glspvGetError(gl) == GL_NO_ERROR);
    CHECK(error ? strstr(glspvGetBufferData(log), error) != NULL : glspvGetBufferSize(log) == 0);
    glspvDestroyBuffer(log);
}

static void expect_gl_error(GLsizei count, const GLuint *programs, GLenum error) {
    GlspvBuffer *log = (GlspvBuffer *)gl;
    CHECK(!glspvCheckPipeline(gl, count, programs, &log) && !log && glspvGetError(gl) == error);
}

static void check_in_glspv(void) {
    GlspvTarget *target = glspvCreateTarget("desktop");
    gl = glspvCreateContext(target);
    glspvDestroyTarget(target);
    for (size_t at = 0; at < COUNT(CASES); at++) {
        GLuint programs[3] = {0};
        for (size_t next = 0; next < 3 && CASES[at].programs[next][0]; next++)
            programs[next] = link_in_glspv(CASES[at].programs[next], true);
        expect(3, programs, CASES[at].error);
    }
    GLuint both = link_in_glspv((Program){"screen.vert", "place.frag"}, true);
    expect(3, (GLuint[]){both, 0, both}, NULL);
    CHECK(glspvCheckPipeline(gl, 1, &both, NULL) && !glspvCheckPipeline(NULL, 1, &both, NULL));
    expect(1, (GLuint[]){link_in_glspv((Program){"screen.vert"}, false)}, "is not separable");

    expect_gl_error(-1, &both, GL_INVALID_VALUE);
    expect_gl_error(1, NULL, GL_INVALID_VALUE);
    expect_gl_error(2, (GLuint[]){both, 9999}, GL_INVALID_VALUE);
    expect_gl_error(2, (GLuint[]){both, glspvCreateProgram(gl)}, GL_INVALID_OPERATION);
    glspvDestroyContext(gl);
}

static void check_in_driver(void) {
    open_context(EGL_NO_CONTEXT);
    GLuint framebuffer, storage, vertex_array;
    glCreateRenderbuffers(1, &storage);
    glNamedRenderbufferStorage(storage, GL_RGBA32F, 1, 1);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, 1, 1);
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    for (size_t at = 0; at < COUNT(CASES); at++) {
        fprintf(stderr, "case %zu\n", at);
        GLuint pipeline;
        glCreateProgramPipelines(1, &pipeline);
        for (size_t next = 0; next < 3 && CASES[at].programs[next][0]; next++)
            use_in_driver(pipeline, CASES[at].programs[next]);
        GLint status;
        glValidateProgramPipeline(pipeline);
        glGetProgramPipelineiv(pipeline, GL_VALIDATE_STATUS, &status);
        CHECK(status == CASES[at].validates);
        if (!status || strcmp(CASES[at].programs[0][0], "screen.vert"))
            continue;
        float pixel[4];
        glBindProgramPipeline(pipeline);
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, pixel);
        CHECK(glGetError() == GL_NO_ERROR && pixel[3] == 1.0f);
        CHECK((pixel[0] == 0.5f && pixel[1] == 0.5f) == CASES[at].shows_place);
    }
    close_display();
}

int main(int count, char **arguments) {
    (void)arguments;
    if (count > 1)
        check_in_driver();
    else
        check_in_glspv();
    return 0;
}
