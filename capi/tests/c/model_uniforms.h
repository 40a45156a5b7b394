// The calls of model.c on uniforms: each of GL's, with ARB_gpu_shader_int64's.

// libOpenGL exports only the core calls. Under its core name, Mesa's GetnUniformdv does nothing.
static void (*entry_point(const char *name))(void) {
    return eglGetProcAddress(on_mesa && !strcmp(name, "glGetnUniformdv") ? "glGetnUniformdvARB" : name);
}
#define GL(name) ((__typeof__(gl##name) *)entry_point("gl" #name))
#define ANY(name, ...) BOTH(#name, GL(name)(__VA_ARGS__), glspv##name(ours, __VA_ARGS__))

enum { MOST_ELEMENTS = 4 };
static GLint texture_units, image_units;

// The arguments of the next call. Each type takes its own from `numbers`.
static struct {
    bool names_program;
    GLuint program;
    GLint location;
    GLsizei count;
    GLboolean transpose;
    double numbers[16 * MOST_ELEMENTS];
} next;

#define SETTER(name, T, Via, ...)                                          \
    static void set_##name(void) {                                         \
        T v[COUNT(next.numbers)];                                          \
        for (size_t at = 0; at < COUNT(v); at++)                           \
            v[at] = (T)(Via)next.numbers[at];                              \
        if (next.names_program)                                            \
            ANY(ProgramUniform##name, next.program, next.location, __VA_ARGS__); \
        else                                                               \
            ANY(Uniform##name, next.location, __VA_ARGS__);                \
    }

#define VECTORS(X, letters, suffix, T, Via, component)                       \
    X(1##letters##suffix, component, 1, 1, T, Via, v[0])                     \
    X(2##letters##suffix, component, 1, 2, T, Via, v[0], v[1])               \
    X(3##letters##suffix, component, 1, 3, T, Via, v[0], v[1], v[2])         \
    X(4##letters##suffix, component, 1, 4, T, Via, v[0], v[1], v[2], v[3])   \
    X(1##letters##v##suffix, component, 1, 1, T, Via, next.count, v)         \
    X(2##letters##v##suffix, component, 1, 2, T, Via, next.count, v)         \
    X(3##letters##v##suffix, component, 1, 3, T, Via, next.count, v)         \
    X(4##letters##v##suffix, component, 1, 4, T, Via, next.count, v)
#define MATRIX(X, shape, columns, rows)                                                         \
    X(Matrix##shape##fv, GL_FLOAT, columns, rows, GLfloat, double, next.count, next.transpose, v) \
    X(Matrix##shape##dv, GL_DOUBLE, columns, rows, GLdouble, double, next.count, next.transpose, v)
#define EACH_SETTER(X)                                                    \
    VECTORS(X, f, , GLfloat, double, GL_FLOAT)                            \
    VECTORS(X, d, , GLdouble, double, GL_DOUBLE)                          \
    VECTORS(X, i, , GLint, int64_t, GL_INT)                               \
    VECTORS(X, ui, , GLuint, int64_t, GL_UNSIGNED_INT)                    \
    VECTORS(X, i64, ARB, GLint64, int64_t, GL_INT64_ARB)                  \
    VECTORS(X, ui64, ARB, GLuint64, int64_t, GL_UNSIGNED_INT64_ARB)       \
    MATRIX(X, 2, 2, 2) MATRIX(X, 2x3, 2, 3) MATRIX(X, 2x4, 2, 4)          \
    MATRIX(X, 3x2, 3, 2) MATRIX(X, 3, 3, 3) MATRIX(X, 3x4, 3, 4)          \
    MATRIX(X, 4x2, 4, 2) MATRIX(X, 4x3, 4, 3) MATRIX(X, 4, 4, 4)

#define DEFINE(name, component, columns, rows, ...) SETTER(name, __VA_ARGS__)
EACH_SETTER(DEFINE)

typedef struct {
    GLenum component;
    GLint columns, rows;
} Shape;

#define ROW(name, component, columns, rows, ...) {set_##name, {component, columns, rows}},
static const struct {
    void (*call)(void);
    Shape shape;
} SETTERS[] = {EACH_SETTER(ROW)};

#define GET(letters, suffix, T)                                                              \
    (is_bounded ? ANY(GetnUniform##letters##v##suffix, program, location, size, (T *)out.numbers) \
                : ANY(GetUniform##letters##v##suffix, program, location, (T *)out.numbers))

// Mesa wraps a number that is out of an integer type's range, where GL has the nearest value. It also
// takes an int64_t for unsigned when it makes a float, and gives at most INT_MAX for a uint64_t.
static bool converts_wrongly(GLuint program, GLint location, GLenum from, GLenum to) {
    double values[16] = {0}, least = -HUGE_VAL, most = HUGE_VAL;
    if (to == GL_INT)
        least = INT32_MIN, most = INT32_MAX;
    if (to == GL_UNSIGNED_INT)
        most = from == GL_UNSIGNED_INT64_ARB ? INT32_MAX : UINT32_MAX;
    if (to == GL_INT64_ARB)
        most = from == GL_UNSIGNED_INT64_ARB ? INT32_MAX : HUGE_VAL;
    if (to == GL_UNSIGNED_INT64_ARB || (from == GL_INT64_ARB && to == GL_FLOAT))
        least = 0;
    glspvGetUniformdv(ours, program, location, values);
    for (size_t at = 0; at < COUNT(values); at++)
        if (values[at] < least || values[at] > most)
            return from != to;
    return false;
}

static void get_uniform(GLuint program, GLint location, Shape shape, GLenum component) {
    if (on_mesa && shape.component && converts_wrongly(program, location, shape.component, component))
        return;
    bool is_bounded = below(2);
    GLsizei size = below(4) || !shape.component ? (GLsizei)sizeof out.numbers : (GLsizei)below(40) - 1;
    NOTE("location %d, of type %#x, size %d", location, shape.component, size);
    FAULT(size < 0, GL_INVALID_OPERATION, GL_INVALID_VALUE);
    switch (component) {
    case GL_FLOAT: GET(f, , GLfloat); break;
    case GL_DOUBLE: GET(d, , GLdouble); break;
    case GL_UNSIGNED_INT: GET(ui, , GLuint); break;
    case GL_INT64_ARB: GET(i64, ARB, GLint64); break;
    case GL_UNSIGNED_INT64_ARB: GET(ui64, ARB, GLuint64); break;
    default: GET(i, , GLint);
    }
}

static GLuint active_program(void) {
    GLint program = 0, pipeline = 0;
    glspvGetIntegerv(ours, GL_CURRENT_PROGRAM, &program);
    glspvGetIntegerv(ours, GL_PROGRAM_PIPELINE_BINDING, &pipeline);
    if (!program && pipeline)
        glspvGetProgramPipelineiv(ours, pipeline, GL_ACTIVE_PROGRAM, &program);
    return program;
}

// Mostly a call that suits `shape`.
static size_t pick_setter(Shape shape) {
    size_t at = below(COUNT(SETTERS));
    bool is_64_bit = SETTERS[at].shape.component == GL_INT64_ARB || SETTERS[at].shape.component == GL_UNSIGNED_INT64_ARB;
    // Mesa lets a 64-bit integer set a bool.
    bool must_suit = on_mesa && is_64_bit && shape.component == GL_BOOL;
    if (shape.component == GL_BOOL)
        shape.component = PICK(GL_FLOAT, GL_INT, GL_UNSIGNED_INT);
    if (must_suit || (shape.component && below(4)))
        while (memcmp(&SETTERS[at].shape, &shape, sizeof shape))
            at = below(COUNT(SETTERS));
    return at;
}

// Mesa also checks the units past the end of an array, which GL ignores. So only the first is wild.
static void pick_numbers(bool are_units) {
    for (size_t at = 0; at < COUNT(next.numbers); at++)
        if (are_units)
            next.numbers[at] = at || below(8) ? (GLint)below(8) : PICK(-1, image_units - 1, image_units, texture_units - 1, texture_units);
        else
            next.numbers[at] = below(6) ? ((int)below(2000) - 300) / 4.0 : below(8) ? 0 : PICK(-1, 1) * 3e9;
}

static void uniform_call(void) {
    next.names_program = below(2);
    GLuint program = next.program = next.names_program ? pick_program() : active_program();
    on_mesa = !through_driver || !glspvOwns(ours, program);
    GlspvLinked *linked = parameter(program, GL_LINK_STATUS) ? glspvGetLinked(ours, program) : NULL;
    GLint location = next.location = (GLint)below(glspvGetLocationCount(linked) + 3) - 2;
    Shape shape = {0};
    shape.component = glspvGetUniformShape(linked, location, &shape.columns, &shape.rows);
    bool is_opaque = glspvGetUniformUnit(linked, location) >= 0;
    glspvDestroyLinked(linked);

    next.count = below(2) ? 1 : (GLsizei)below(MOST_ELEMENTS + 1) - (shape.component != 0);
    next.transpose = below(2);
    pick_numbers(is_opaque);
    size_t setter = pick_setter(shape);
    NOTE("location %d, of type %#x, count %d, first %g", location, shape.component, next.count, next.numbers[0]);
    SETTERS[setter].call();
    sets += shape.component && !out.error;
    get_uniform(program, location, shape, shape.component);
    get_uniform(program, location, shape, SETTERS[below(COUNT(SETTERS))].shape.component);
}
