// Joins Mesa's error flag and glspv's into one, and their debug output too.
#include "driver.h"

bool record(GLenum error) {
    if (current->error == GL_NO_ERROR)
        current->error = error;
    return error == GL_NO_ERROR;
}

// Mesa takes no message from outside that claims to be from the API.
void explain(GLenum error, const char *message, void *unused) {
    (void)unused;
    if (current && !current->is_mirroring)
        MESA(glDebugMessageInsert)(GL_DEBUG_SOURCE_THIRD_PARTY, GL_DEBUG_TYPE_ERROR, error, GL_DEBUG_SEVERITY_HIGH, -1, message);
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
