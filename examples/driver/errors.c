// Joins Mesa's error flag and glspv's into one.
#include "driver.h"

bool record(GLenum error) {
    if (current->error == GL_NO_ERROR)
        current->error = error;
    return error == GL_NO_ERROR;
}

// This runs before each call into glspv, so an error of glspv's is always the earlier one.
void collect_errors(void) {
    glspv_succeeded();
    mesa_succeeded();
}

WRAP(GLenum, glGetError, void) {
    if (!current)
        return MESA(glGetError)();
    collect_errors();
    GLenum error = current->error;
    current->error = GL_NO_ERROR;
    return error;
}
