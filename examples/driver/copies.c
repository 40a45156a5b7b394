// When a second stage declares a sampler, an image, a struct or an array of arrays, Mesa does not
// give that stage the uniform's values. So each stage gets its own copy at locations of its own:
// copy N of location L is at L + N * the program's count of locations.
#include "driver.h"

#include <stdlib.h>
#include <string.h>

// From the SPIR-V specification.
enum { HEADER_WORDS = 5, BOUND_WORD = 3, STORAGE_UNIFORM_CONSTANT = 0, DECORATION_LOCATION = 30 };
enum { OP_TYPE_IMAGE = 25, OP_TYPE_SAMPLED_IMAGE = 27, OP_TYPE_ARRAY = 28, OP_TYPE_STRUCT = 30 };
enum { OP_TYPE_POINTER = 32, OP_VARIABLE = 59, OP_DECORATE = 71 };

typedef enum { PLAIN, ARRAY_OF_PLAIN, NEEDS_COPY } Form;

// The form of each id that is a type or a loose uniform. The code is glspv's, so it is well formed.
static Form *find_forms(const GLuint *words, const GLuint *end) {
    Form *forms = resize(NULL, words[BOUND_WORD], sizeof *forms);
    memset(forms, 0, words[BOUND_WORD] * sizeof *forms);
    for (const GLuint *op = words + HEADER_WORDS; op < end; op += *op >> 16)
        switch (*op & 0xFFFF) {
        case OP_TYPE_IMAGE:
        case OP_TYPE_SAMPLED_IMAGE:
        case OP_TYPE_STRUCT: forms[op[1]] = NEEDS_COPY; break;
        case OP_TYPE_ARRAY: forms[op[1]] = forms[op[2]] == PLAIN ? ARRAY_OF_PLAIN : NEEDS_COPY; break;
        case OP_TYPE_POINTER: forms[op[1]] = op[2] == STORAGE_UNIFORM_CONSTANT ? forms[op[3]] : PLAIN; break;
        case OP_VARIABLE: forms[op[2]] = forms[op[1]]; break;
        }
    return forms;
}

void separate_uniforms(GLuint *words, size_t count, GLint locations, unsigned char *declarations) {
    GLint limit = 0;
    MESA(glGetIntegerv)(GL_MAX_UNIFORM_LOCATIONS, &limit);
    Form *forms = find_forms(words, words + count);
    for (GLuint *op = words + HEADER_WORDS; op < words + count; op += *op >> 16) {
        bool is_location = (*op & 0xFFFF) == OP_DECORATE && op[2] == DECORATION_LOCATION;
        if (!is_location || forms[op[1]] != NEEDS_COPY || op[3] >= (GLuint)locations)
            continue;
        int copy = declarations[op[3]]++;
        if (locations <= limit / (copy + 1))
            op[3] += copy * locations;
    }
    free(forms);
}
