// What Mesa takes. This runs before the application's first call on a context, so any error that
// it finds is its own.
#include "driver.h"

#include <string.h>

bool takes_spirv(void) {
    GLint count = 0;
    MESA(glGetIntegerv)(GL_NUM_EXTENSIONS, &count);
    if (MESA(glGetError)() != GL_NO_ERROR)
        return false;
    for (GLint index = 0; index < count; index++)
        if (!strcmp((const char *)MESA(glGetStringi)(GL_EXTENSIONS, index), "GL_ARB_gl_spirv"))
            return true;
    return false;
}

// A limit that Mesa does not know belongs to a feature that it lacks, and is 0.
static GLint read_limit(GLenum pname, GLint index) {
    GLint64 value = 0;
    if (index < 0)
        MESA(glGetInteger64v)(pname, &value);
    else
        MESA(glGetInteger64i_v)(pname, index, &value);
    MESA(glGetError)();
    return value < 0 || value > INT32_MAX ? INT32_MAX : value;
}

GlspvContext *create_objects(void) {
    GlspvTarget *target = glspvParseTarget("(name: \"mesa\", base: \"desktop\")", NULL);
    GLenum pname;
    GLint index;
    for (GLuint n = 0; glspvEnumerateLimits(n, &pname, &index); n++)
        glspvSetLimit(target, pname, index, read_limit(pname, index));
    GlspvContext *objects = glspvCreateContext(target);
    glspvDestroyTarget(target);
    glspvReportNames(objects, setting("GLSPV_NAMES", true));
    glspvAssignByName(objects, setting("GLSPV_ASSIGN", false));
    glspvOptimizeCode(objects, setting("GLSPV_OPTIMIZE", true));
    return objects;
}
