// Relates glspv's resources to Mesa's. Mesa orders blocks its own way, and optimization removes
// uniforms and blocks that glspv lists as active.
#include "driver.h"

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
    GLint count = 0;
    glspvGetLinkedInterfaceiv(linked, interface, GL_ACTIVE_RESOURCES, &count);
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

static Copies *match_locations(GLuint program, const Copies *all, GLint locations) {
    GLint limit = 0;
    MESA(glGetIntegerv)(GL_MAX_UNIFORM_LOCATIONS, &limit);
    bool *is_active = memset(resize(NULL, limit, sizeof(bool)), 0, limit * sizeof(bool));
    for (GLint index = mesa_count(program, GL_UNIFORM); index-- > 0;) {
        GLint first = mesa_property(program, GL_UNIFORM, index, GL_LOCATION);
        GLint end = first + mesa_property(program, GL_UNIFORM, index, GL_ARRAY_SIZE);
        for (GLint at = first; first >= 0 && at < end && at < limit; at++)
            is_active[at] = true;
    }
    Copies *copies = resize(NULL, locations, sizeof *copies);
    for (GLint location = 0; location < locations; location++) {
        copies[location] = (Copies){0};
        for (const GLint *at = all[location].at; at < all[location].at + all[location].count; at++)
            if (*at < limit && is_active[*at])
                copies[location].at[copies[location].count++] = *at;
    }
    free(is_active);
    return copies;
}

static Running *create_running(GLuint program, const GlspvLinked *linked, const Copies *copies) {
    Running *running = resize(NULL, 1, sizeof *running);
    *running = (Running){.locations = glspvGetLocationCount(linked)};
    for (int kind = 0; kind < 2; kind++)
        running->blocks[kind] = match_blocks(program, linked, BLOCK_INTERFACES[kind]);
    running->copies = match_locations(program, copies, running->locations);
    return running;
}

void free_running(Running *running) {
    if (!running)
        return;
    free(running->blocks[0]);
    free(running->blocks[1]);
    free(running->copies);
    free(running);
}

Running *find_running(GLuint program) {
    return program < current->group->running_count ? current->group->running[program] : NULL;
}

Copies find_copies(GLuint program, GLint location) {
    Copies copies = {0};
    lock_group();
    const Running *running = find_running(program);
    if (running && location >= 0 && location < running->locations)
        copies = running->copies[location];
    unlock_group();
    return copies;
}

// Mesa's names are small and dense, so they index the table.
void set_running(GLuint program, const GlspvLinked *linked, const Copies *copies) {
    Group *group = current->group;
    if (program >= group->running_count) {
        size_t count = 2 * (size_t)program + 1;
        group->running = resize(group->running, count, sizeof *group->running);
        while (group->running_count < count)
            group->running[group->running_count++] = NULL;
    }
    Running *old = group->running[program];
    group->running[program] = linked ? create_running(program, linked, copies) : NULL;
    if (linked)
        group->has_spirv = true;
    free_running(old);
}
