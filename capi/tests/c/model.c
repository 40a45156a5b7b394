// Random calls for uniforms, pipelines, validation, binaries and subroutines, valid and invalid. Mesa
// is given each shader as GLSL, and glspv and the example driver as SPIR-V.
// Usage: model mesa|driver SEEDS STEPS SOURCE_FOLDER
#include "comparison.h"

#include <math.h>

static const struct {
    GLenum type;
    const char *name;
} STAGES[] = {{GL_VERTEX_SHADER, "units.vert"},
              {GL_GEOMETRY_SHADER, "units.geom"},
              {GL_FRAGMENT_SHADER, "units.frag"},
              {GL_COMPUTE_SHADER, "values.comp"}};
// Sets of stages have a bit for each row.
enum { VERTEX = 1, GEOMETRY = 2, FRAGMENT = 4, COMPUTE = 8 };

static GLuint shaders[COUNT(STAGES)];
// Whether or not they still name anything.
static GLuint programs[6];
// By name: the stages of a program's last successful link, and whether Mesa would never let go of it.
static unsigned char last_stages[1 << 16];
static bool is_leaked[COUNT(last_stages)];
static long sets, loads, valid, invalid;

static void create_shader(size_t stage, const char *folder) {
    GLuint shader = shaders[stage] = glCreateShader(STAGES[stage].type);
    Module module = read_module(STAGES[stage].name);
    glspvCreateNamedShader(ours, shader, STAGES[stage].type);
    glspvShaderBinary(ours, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
    glspvSpecializeShader(ours, shader, "main", 0, NULL, NULL);
    if (through_driver) {
        glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
        specialize(shader, "main", 0, NULL, NULL);
    } else {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", folder, STAGES[stage].name);
        Module source = read_file(path);
        glShaderSource(shader, 1, &(const char *){source.bytes}, &source.size);
        glCompileShader(shader);
    }
    CALL(GetShaderiv, shader, GL_COMPILE_STATUS, out.values);
    CALL(GetShaderiv, shader, GL_COMPLETION_STATUS_ARB, out.values);
}

static GLint parameter(GLuint program, GLenum pname) {
    GLint value = 0;
    if (glspvIsProgram(ours, program))
        glspvGetProgramiv(ours, program, pname, &value);
    return value;
}

// Mostly a program, but also a shader, a stale name, or 0.
static GLuint pick_program(void) {
    GLuint program = below(30) ? programs[below(COUNT(programs))] : (GLuint)PICK(0, shaders[0]);
    on_mesa = !through_driver || !glspvOwns(ours, program);
    return program;
}

static unsigned stages_of(GLuint program) {
    GlspvLinked *linked = parameter(program, GL_LINK_STATUS) ? glspvGetLinked(ours, program) : NULL;
    unsigned stages = 0;
    for (size_t stage = 0; stage < COUNT(STAGES); stage++)
        stages |= glspvHasStage(linked, STAGES[stage].type) << stage;
    glspvDestroyLinked(linked);
    return stages;
}

// Of one program, Mesa misses or invents clashes between the samplers of two stages, and takes a
// geometry stage without a vertex stage.
static bool mesa_can_validate(GLuint program) {
    unsigned stages = last_stages[program];
    return stages != GEOMETRY && (stages & (stages - 1)) == 0;
}

#include "model_pipelines.h"

#include "model_programs.h"

#include "model_uniforms.h"

// A draw of no vertices is still validated.
static void prepare_to_draw(void) {
    GLuint vertices, framebuffer;
    glCreateVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferParameteri(framebuffer, GL_FRAMEBUFFER_DEFAULT_WIDTH, 1);
    glNamedFramebufferParameteri(framebuffer, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

static GlspvTarget *target_with_the_drivers_units(void) {
    GlspvTarget *target = glspvCreateTarget("desktop");
    EGLContext context = open_context(EGL_NO_CONTEXT);
    glGetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &texture_units);
    glGetIntegerv(GL_MAX_IMAGE_UNITS, &image_units);
    glspvSetLimit(target, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, -1, texture_units);
    glspvSetLimit(target, GL_MAX_IMAGE_UNITS, -1, image_units);
    destroy_context(context);
    return target;
}

int main(int argc, char **argv) {
    CHECK(argc == 5);
    through_driver = !strcmp(argv[1], "driver");
    GlspvTarget *target = target_with_the_drivers_units();
    for (seed = 0; seed < atoi(argv[2]); seed++) {
        EGLContext context = begin_sequence(target);
        prepare_to_draw();
        forget_pipelines();
        for (size_t stage = 0; stage < COUNT(STAGES); stage++)
            create_shader(stage, argv[4]);
        for (size_t at = 0; at < COUNT(programs); at++)
            programs[at] = build_program(at ? pick_stages() : COMPUTE);
        for (step = 0; step < atoi(argv[3]); step++) {
            unsigned kind = below(20);
            kind < 2 ? program_call() : kind < 3 ? subroutine_call() : kind < 11 ? pipeline_call() : uniform_call();
        }
        glspvDestroyContext(ours);
        destroy_context(context);
    }
    glspvDestroyTarget(target);
    close_display();
    printf("%ld calls, %ld errors, %ld links, %ld binaries loaded, %ld uniforms set, %ld valid, %ld invalid\n", calls,
           errors, links, loads, sets, valid, invalid);
    CHECK(errors > 0 && links > 0 && sets > 0 && (calls < 5000 || (loads > 0 && valid > 0 && invalid > 0)));
}
