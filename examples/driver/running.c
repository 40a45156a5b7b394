// Relates glspv's resources to Mesa's. Mesa orders blocks its own way, and optimization removes
// uniforms and blocks that glspv lists as active.
#include "driver.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static GLint mesa_count(GLuint program, GLenum interface) {
    GLint count = 0;
    MESA(glGetProgramInterfaceiv)(program, interface, GL_ACTIVE_RESOURCES, &count);
    return count;
}

static GLint mesa_property(GLuint program, GLenum interface, GLuint index, GLenum property) {
    GLint value = -1;
    MESA(glGetProgramResourceiv)(program, interface, index, 1, &property, 1, NULL, &value);
    return value;
}

size_t count_blocks(const GlspvLinked *linked, GLenum interface) {
    size_t count = 0;
    while (glspvGetDeclaredBinding(linked, interface, count) >= 0)
        count++;
    return count;
}

// Blocks are matched by their declared bindings, which Mesa's still have.
static GLuint *match_blocks(GLuint program, const GlspvLinked *linked, GLenum interface) {
    size_t count = count_blocks(linked, interface);
    GLuint *indices = resize(NULL, count, sizeof *indices);
    for (size_t ours = 0; ours < count; ours++)
        indices[ours] = GL_INVALID_INDEX;
    for (GLint theirs = mesa_count(program, interface); theirs-- > 0;) {
        GLint binding = mesa_property(program, interface, theirs, GL_BUFFER_BINDING);
        for (size_t ours = 0; ours < count; ours++)
            if (glspvGetDeclaredBinding(linked, interface, ours) == binding)
                indices[ours] = theirs;
    }
    return indices;
}

// Component `at` of an initializer.
static long double decode(GLenum component, const GLuint *words, int at) {
    union {
        GLfloat f32;
        GLdouble f64;
        GLint i32;
        GLint64 i64;
        GLuint64 u64;
    } value;
    int width = component == GL_DOUBLE || component == GL_INT64_ARB || component == GL_UNSIGNED_INT64_ARB ? 2 : 1;
    memcpy(&value, words + at * width, width * sizeof *words);
    switch (component) {
    case GL_FLOAT: return value.f32;
    case GL_DOUBLE: return value.f64;
    case GL_INT: return value.i32;
    case GL_INT64_ARB: return value.i64;
    case GL_UNSIGNED_INT64_ARB: return value.u64;
    default: return words[at];
    }
}

static Dropped initial_state(const GlspvLinked *linked, GLint location) {
    Dropped dropped = {.location = location};
    glspvGetUniformAt(linked, location, &dropped.uniform, NULL);
    dropped.component = glspvGetUniformShape(linked, location, &dropped.columns, &dropped.rows);
    const GLuint *words = glspvGetUniformInitializer(linked, location, NULL);
    for (int at = 0; words && at < dropped.columns * dropped.rows; at++)
        dropped.values[at] = decode(dropped.component, words, at);
    GLint unit = glspvGetUniformUnit(linked, location);
    if (unit >= 0)
        dropped.values[0] = unit;
    return dropped;
}

static void find_dropped_uniforms(Running *running, GLuint program, const GlspvLinked *linked) {
    GLint locations = running->locations = glspvGetLocationCount(linked);
    running->uses = resize(NULL, locations, sizeof *running->uses);
    running->copies = resize(NULL, locations, sizeof *running->copies);
    bool *is_dropped = resize(NULL, locations, sizeof *is_dropped);
    for (GLint location = 0; location < locations; location++) {
        is_dropped[location] = glspvGetUniformAt(linked, location, NULL, NULL);
        LocationUse unlisted = glspvIgnoresLocation(linked, location) ? LOCATION_IGNORED : LOCATION_FREE;
        running->uses[location] = is_dropped[location] ? LOCATION_LISTED : unlisted;
        running->copies[location] = 0;
    }
    for (GLint index = mesa_count(program, GL_UNIFORM); index-- > 0;) {
        GLint first = mesa_property(program, GL_UNIFORM, index, GL_LOCATION);
        GLint end = first + mesa_property(program, GL_UNIFORM, index, GL_ARRAY_SIZE);
        for (GLint at = first; first >= 0 && at < end && at < CHAR_BIT * locations; at++) {
            is_dropped[at % locations] = false;
            running->copies[at % locations] |= 1 << at / locations;
        }
    }
    size_t count = 0;
    for (GLint location = 0; location < locations; location++)
        count += is_dropped[location];
    running->dropped = resize(NULL, count, sizeof *running->dropped);
    for (GLint location = 0; location < locations; location++)
        if (is_dropped[location])
            running->dropped[running->dropped_count++] = initial_state(linked, location);
    free(is_dropped);
}

static Running *create_running(GLuint program, const GlspvLinked *linked) {
    Running *running = resize(NULL, 1, sizeof *running);
    *running = (Running){0};
    for (int kind = 0; kind < 2; kind++)
        running->blocks[kind] = match_blocks(program, linked, BLOCK_INTERFACES[kind]);
    find_dropped_uniforms(running, program, linked);
    return running;
}

void free_running(Running *running) {
    if (!running)
        return;
    free(running->blocks[0]);
    free(running->blocks[1]);
    free(running->uses);
    free(running->copies);
    free(running->dropped);
    free(running);
}

Running *find_running(GLuint program) {
    return program < current->group->running_count ? current->group->running[program] : NULL;
}

// Mesa's names are small and dense, so they index the table.
void set_running(GLuint program, const GlspvLinked *linked) {
    Group *group = current->group;
    if (program >= group->running_count) {
        size_t count = 2 * (size_t)program + 1;
        group->running = resize(group->running, count, sizeof *group->running);
        while (group->running_count < count)
            group->running[group->running_count++] = NULL;
    }
    Running *old = group->running[program];
    group->running[program] = linked ? create_running(program, linked) : NULL;
    group->spirv_programs += (linked != NULL) - (old != NULL);
    free_running(old);
}
