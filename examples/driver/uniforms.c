// The emitted code has glspv's locations, so Mesa keeps the values of uniforms. Those that
// optimization has removed are kept here instead. Mesa never sees a location that glspv does not list,
// because it gives the free ones to block members, and can crash on them.
#include "driver.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

// The values that a call passes or asks for.
typedef struct {
    GLenum component;
    GLint columns, rows;
    GLsizei count;
    GLboolean transpose;
    long double (*read)(const void *values, size_t at);
    const void *values;
} Values;

static bool any_spirv(void) {
    return current && current->group->spirv_programs > 0;
}

// The program that glUniform* sets.
static GLuint active_program(void) {
    GLint program = 0, pipeline = 0;
    MESA(glGetIntegerv)(GL_CURRENT_PROGRAM, &program);
    if (!program)
        MESA(glGetIntegerv)(GL_PROGRAM_PIPELINE_BINDING, &pipeline);
    if (pipeline)
        MESA(glGetProgramPipelineiv)(pipeline, GL_ACTIVE_PROGRAM, &program);
    return program;
}

static int compare_location(const void *location, const void *dropped) {
    GLint wanted = *(const GLint *)location, found = ((const Dropped *)dropped)->location;
    return (wanted > found) - (wanted < found);
}

// The locations that Mesa has for one of the application's: one for each copy (see copies.c).
typedef struct {
    int count;
    GLint at[CHAR_BIT];
} Copies;

// Locks the group. If Mesa has no copy, `*dropped` is null after an error, or if the call is to be ignored.
static Copies locate(GLuint program, GLint location, Dropped **dropped) {
    enter();
    lock_group();
    *dropped = NULL;
    const Running *running = find_running(program);
    if (!running || location < 0)
        return (Copies){1, {location}};
    Copies copies = {0};
    bool is_free = location >= running->locations || running->uses[location] == LOCATION_FREE;
    if (!record(is_free ? GL_INVALID_OPERATION : GL_NO_ERROR) || running->uses[location] == LOCATION_IGNORED)
        return copies;
    for (int copy = 0; copy < CHAR_BIT; copy++)
        if (running->copies[location] >> copy & 1)
            copies.at[copies.count++] = location + copy * running->locations;
    *dropped = bsearch(&location, running->dropped, running->dropped_count, sizeof(Dropped), compare_location);
    return copies;
}

static GLenum check(const Dropped *dropped, Values given) {
    bool converts = dropped->component == GL_BOOL && given.component != GL_DOUBLE;
    if (given.count < 0)
        return GL_INVALID_VALUE;
    if (given.columns != dropped->columns || given.rows != dropped->rows)
        return GL_INVALID_OPERATION;
    return given.component == dropped->component || converts ? GL_NO_ERROR : GL_INVALID_OPERATION;
}

static void store_element(Dropped *dropped, Values given, size_t element) {
    int size = given.columns * given.rows;
    for (int at = 0; at < size; at++) {
        int source = given.transpose ? at % given.rows * given.columns + at / given.rows : at;
        long double value = given.read(given.values, element * size + source);
        dropped->values[at] = dropped->component == GL_BOOL ? value != 0 : value;
    }
}

// Sets a dropped uniform, or else gives the locations to set in Mesa.
static Copies store(GLuint program, GLint location, Values given) {
    Dropped *first;
    Copies copies = locate(program, location, &first);
    if (first && record(check(first, given))) {
        const Running *running = find_running(program);
        GLsizei left = running->dropped + running->dropped_count - first;
        for (GLsizei at = 0; at < given.count && at < left && first[at].uniform == first->uniform; at++)
            store_element(&first[at], given, at);
    }
    unlock_group();
    return copies;
}

// The number of components, 0 after an error or for an ignored location, or -1 if Mesa is to be
// asked, for the new `*location`.
static int load(GLuint program, GLint *location, int room, long double values[16]) {
    if (!any_spirv())
        return -1;
    Dropped *dropped;
    Copies copies = locate(program, *location, &dropped);
    int count = copies.count ? -1 : 0;
    *location = copies.at[0];
    if (dropped && record(dropped->columns * dropped->rows <= room ? GL_NO_ERROR : GL_INVALID_OPERATION))
        count = dropped->columns * dropped->rows;
    for (int at = 0; at < count; at++)
        values[at] = dropped->values[at];
    unlock_group();
    return count;
}

// The rest spells out GL's many entry points.

#define STORE(program, ...) (any_spirv() ? store(program, location, (Values){__VA_ARGS__}) : (Copies){1, {location}})

#define SETTER(name, parameters, arguments, ...)                                          \
    WRAP(void, glUniform##name, GLint location, LIST parameters) {                        \
        Copies copies = STORE(active_program(), __VA_ARGS__);                             \
        for (int copy = 0; copy < copies.count; copy++)                                   \
            MESA(glUniform##name)(copies.at[copy], LIST arguments);                       \
    }                                                                                     \
    WRAP(void, glProgramUniform##name, GLuint program, GLint location, LIST parameters) { \
        Copies copies = STORE(program, __VA_ARGS__);                                      \
        for (int copy = 0; copy < copies.count; copy++)                                   \
            MESA(glProgramUniform##name)(program, copies.at[copy], LIST arguments);       \
    }

#define VECTOR(n, letter, suffix, T, component, parameters, arguments)                                       \
    SETTER(n##letter##suffix, parameters, arguments, component, 1, n, 1, false, read_##T, (T[]){LIST arguments}) \
    SETTER(n##letter##v##suffix, (GLsizei count, const T *values), (count, values), \
           component, 1, n, count, false, read_##T, values)

#define GETTER(name, T, convert, room, parameters, arguments)              \
    WRAP(void, name, GLuint program, GLint location, LIST parameters) {    \
        long double values[16];                                            \
        int count = load(program, &location, room, values);                \
        if (count < 0)                                                     \
            MESA(name)(program, location, LIST arguments);                 \
        for (int at = 0; at < count; at++)                                 \
            out[at] = convert(values[at]);                                 \
    }

#define COMPONENT(letter, suffix, T, component, convert)                              \
    static long double read_##T(const void *values, size_t at) {                      \
        return ((const T *)values)[at];                                               \
    }                                                                                 \
    VECTOR(1, letter, suffix, T, component, (T x), (x))                               \
    VECTOR(2, letter, suffix, T, component, (T x, T y), (x, y))                       \
    VECTOR(3, letter, suffix, T, component, (T x, T y, T z), (x, y, z))               \
    VECTOR(4, letter, suffix, T, component, (T x, T y, T z, T w), (x, y, z, w))       \
    GETTER(glGetUniform##letter##v##suffix, T, convert, 16, (T *out), (out))          \
    GETTER(glGetnUniform##letter##v##suffix, T, convert, size / (int)sizeof(T), (GLsizei size, T *out), (size, out))

#define MATRIX(shape, columns, rows, letter, T, component)                                                    \
    SETTER(Matrix##shape##letter##v, (GLsizei count, GLboolean transpose, const T *values), (count, transpose, values), \
           component, columns, rows, count, transpose, read_##T, values)

#define MATRICES(shape, columns, rows)                 \
    MATRIX(shape, columns, rows, f, GLfloat, GL_FLOAT) \
    MATRIX(shape, columns, rows, d, GLdouble, GL_DOUBLE)

COMPONENT(f, , GLfloat, GL_FLOAT, )
COMPONENT(d, , GLdouble, GL_DOUBLE, )
COMPONENT(i, , GLint, GL_INT, roundl)
COMPONENT(ui, , GLuint, GL_UNSIGNED_INT, roundl)
COMPONENT(i64, ARB, GLint64, GL_INT64_ARB, roundl)
COMPONENT(ui64, ARB, GLuint64, GL_UNSIGNED_INT64_ARB, roundl)
MATRICES(2, 2, 2)
MATRICES(3, 3, 3)
MATRICES(4, 4, 4)
MATRICES(2x3, 2, 3)
MATRICES(2x4, 2, 4)
MATRICES(3x2, 3, 2)
MATRICES(3x4, 3, 4)
MATRICES(4x2, 4, 2)
MATRICES(4x3, 4, 3)
