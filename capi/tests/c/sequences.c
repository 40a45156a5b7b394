// Makes the same random calls, valid and invalid, on the GL driver and on glspv, and demands the
// same errors and answers. Usage: sequences mesa|driver SEEDS STEPS
#include "comparison.h"

enum { NAMES = 14 };

static const struct {
    GLenum type;
    const char *name;
} STAGES[] = {{GL_VERTEX_SHADER, "small.vert"},          {GL_TESS_CONTROL_SHADER, "small.tesc"},
              {GL_TESS_EVALUATION_SHADER, "small.tese"}, {GL_GEOMETRY_SHADER, "small.geom"},
              {GL_FRAGMENT_SHADER, "small.frag"},        {GL_COMPUTE_SHADER, "small.comp"}};
static Module modules[COUNT(STAGES)];
// Sets of stages have a bit for each row.
enum { VERTEX = 1, CONTROL = 2, EVALUATION = 4, GEOMETRY = 8, BEFORE_RASTERIZER = 15, FRAGMENT = 16, COMPUTE = 32 };

// The names that the driver has handed out lately, whether or not they still name anything.
static GLuint names[NAMES];
// By name, the stages that a program has ever been linked with.
static unsigned char linked_stages[1 << 16];
static bool has_pending_setting[COUNT(linked_stages)];

// Mostly a name of the wanted kind, but also one of the other kind, a stale one, or 0.
static GLuint pick_name(GLboolean (*is_wanted)(const GlspvContext *, GLuint)) {
    GLuint name = below(40) ? names[below(NAMES)] : 0;
    for (int tries = below(12) ? 20 : 0; tries > 0 && !is_wanted(ours, name); tries--)
        name = names[below(NAMES)];
    return name;
}

static GLint shader_parameter(GLuint shader, GLenum pname) {
    GLint value = 0;
    if (glspvIsShader(ours, shader))
        glspvGetShaderiv(ours, shader, pname, &value);
    return value;
}

static GLint program_parameter(GLuint program, GLenum pname) {
    GLint value = 0;
    if (glspvIsProgram(ours, program))
        glspvGetProgramiv(ours, program, pname, &value);
    return value;
}

static GLboolean is_linked(const GlspvContext *context, GLuint program) {
    return context && program_parameter(program, GL_LINK_STATUS);
}

// Drivers order resources as they like, so of a longer list only the end is asked about.
static GLuint pick_index(GLuint program, GLenum interface) {
    GLint count = 0;
    glspvGetProgramInterfaceiv(ours, program, interface, GL_ACTIVE_RESOURCES, &count);
    glspvGetError(ours);
    GLint index = PICK(0, 0, 0, 1);
    return on_mesa && count > 1 ? count : index;
}

static void delete_object(GLuint name) {
    if (glspvIsProgram(ours, name))
        CALL(DeleteProgram, name);
    else
        CALL(DeleteShader, name);
}

// glspv takes over the driver's names, so that both reuse the same ones. `type` is 0 for a program.
static GLuint create(GLenum type) {
    GLuint *name = &names[below(NAMES)];
    delete_object(*name);
    if (type)
        BOTH("CreateShader", *name = glCreateShader(type), glspvCreateNamedShader(ours, *name, type));
    else
        BOTH("CreateProgram", *name = glCreateProgram(), glspvCreateNamedProgram(ours, *name));
    CHECK(*name < COUNT(linked_stages));
    linked_stages[*name] = 0;
    return *name;
}

#include "sequences_queries.h"

#include "sequences_commands.h"

int main(int argc, char **argv) {
    CHECK(argc == 4);
    for (size_t stage = 0; stage < COUNT(STAGES); stage++)
        modules[stage] = read_module(STAGES[stage].name);
    GlspvTarget *target = glspvCreateTarget("desktop");
    through_driver = !strcmp(argv[1], "driver");
    for (seed = 0; seed < atoi(argv[2]); seed++) {
        EGLContext context = begin_sequence(target);
        glspvReportNames(ours, GL_FALSE);
        memset(names, 0, sizeof names);
        for (step = 0; step < atoi(argv[3]); step++)
            below(3) ? query(pick_name(below(3) ? is_linked : glspvIsProgram)) : command();
        glspvDestroyContext(ours);
        destroy_context(context);
    }
    glspvDestroyTarget(target);
    close_display();
    printf("%ld calls, %ld errors, %ld successful links\n", calls, errors, links);
    CHECK(errors > 0 && links > 0);
}
