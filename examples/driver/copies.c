// When a second stage declares a sampler, an image, a struct or an array of arrays, Mesa does not
// give that stage the uniform's values. So each stage gets its own copy, at the lowest free locations.
#include "driver.h"

#include <stdlib.h>
#include <string.h>

// From the SPIR-V specification.
enum { HEADER_WORDS = 5, BOUND_WORD = 3, STORAGE_UNIFORM_CONSTANT = 0, DECORATION_LOCATION = 30 };
enum { OP_TYPE_IMAGE = 25, OP_TYPE_SAMPLED_IMAGE = 27, OP_TYPE_ARRAY = 28, OP_TYPE_STRUCT = 30 };
enum { OP_TYPE_POINTER = 32, OP_CONSTANT = 43, OP_VARIABLE = 59, OP_DECORATE = 71 };

typedef struct {
    enum { PLAIN, ARRAY_OF_PLAIN, NEEDS_COPY } kind;
    // How many locations it takes; for a constant, its value.
    GLuint size;
} Form;

static const Form ONE_VALUE = {PLAIN, 1};

// The form of each id that is a type or a loose uniform. The code is glspv's, so it is well formed.
static Form *find_forms(Code code) {
    Form *forms = resize(NULL, code.words[BOUND_WORD], sizeof *forms);
    for (GLuint id = 0; id < code.words[BOUND_WORD]; id++)
        forms[id] = ONE_VALUE;
    for (const GLuint *op = code.words + HEADER_WORDS; op < code.end; op += *op >> 16)
        switch (*op & 0xFFFF) {
        case OP_TYPE_IMAGE:
        case OP_TYPE_SAMPLED_IMAGE: forms[op[1]].kind = NEEDS_COPY; break;
        case OP_TYPE_STRUCT:
            forms[op[1]] = (Form){NEEDS_COPY, 0};
            for (GLuint member = 2; member < *op >> 16; member++)
                forms[op[1]].size += forms[op[member]].size;
            break;
        case OP_TYPE_ARRAY:
            forms[op[1]].kind = forms[op[2]].kind == PLAIN ? ARRAY_OF_PLAIN : NEEDS_COPY;
            forms[op[1]].size = forms[op[2]].size * forms[op[3]].size;
            break;
        case OP_TYPE_POINTER: forms[op[1]] = op[2] == STORAGE_UNIFORM_CONSTANT ? forms[op[3]] : ONE_VALUE; break;
        case OP_CONSTANT: forms[op[2]].size = op[3]; break;
        case OP_VARIABLE: forms[op[2]] = forms[op[1]]; break;
        }
    return forms;
}

// Mesa's locations, as they are given out.
typedef struct {
    const GlspvLinked *linked;
    GLint next, limit;
} Room;

// The first of `size` locations in a row that are neither the application's nor a copy's; or -1.
static GLint take_locations(Room *room, GLint size) {
    for (GLint run = 0; room->next < room->limit;) {
        GLint at = room->next++;
        bool is_taken = glspvGetUniformAt(room->linked, at, NULL, NULL) || glspvIgnoresLocation(room->linked, at);
        run = is_taken ? 0 : run + 1;
        if (run == size)
            return room->next - size;
    }
    return -1;
}

static bool separate_stage(Code code, Room *room, Copies *copies) {
    Form *forms = find_forms(code);
    GLint first = 0, locations = glspvGetLocationCount(room->linked);
    for (GLuint *op = code.words + HEADER_WORDS; op < code.end && first >= 0; op += *op >> 16) {
        bool is_location = (*op & 0xFFFF) == OP_DECORATE && op[2] == DECORATION_LOCATION;
        if (!is_location || forms[op[1]].kind != NEEDS_COPY || !glspvGetUniformAt(room->linked, op[3], NULL, NULL))
            continue;
        GLint declared = op[3], size = forms[op[1]].size;
        first = copies[declared].count ? take_locations(room, size) : declared;
        for (GLint at = 0; at < size && declared + at < locations; at++) {
            Copies *known = &copies[declared + at];
            if (known->count < STAGE_COUNT)
                known->at[known->count++] = first + at;
        }
        op[3] = first;
    }
    free(forms);
    return first >= 0;
}

Copies *separate_uniforms(const GlspvLinked *linked, const Code code[STAGE_COUNT]) {
    Room room = {.linked = linked};
    MESA(glGetIntegerv)(GL_MAX_UNIFORM_LOCATIONS, &room.limit);
    GLint locations = glspvGetLocationCount(linked);
    Copies *copies = memset(resize(NULL, locations, sizeof *copies), 0, locations * sizeof *copies);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (code[stage].words && !separate_stage(code[stage], &room, copies)) {
            free(copies);
            return NULL;
        }
    for (GLint at = 0; at < locations; at++)
        if (!copies[at].count && glspvGetUniformAt(linked, at, NULL, NULL))
            copies[at] = (Copies){1, {at}};
    return copies;
}
