// The way in: glvnd loads this library, which loads Mesa and replaces some of its entry points.
#include "driver.h"

#include <dlfcn.h>
#include <glvnd/libeglabi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((visibility("hidden"))) extern const Wrapper __start_wrappers[], __stop_wrappers[];

static void *(*mesa_get_proc_address)(const char *name);

void *mesa_function(const char *name) {
    // Under its core name, Mesa's does nothing.
    return mesa_get_proc_address(strcmp(name, "glGetnUniformdv") ? name : "glGetnUniformdvARB");
}

// Extensions gave many entry points a second name, with a suffix.
static bool is_alias(const char *name, const char *wrapped) {
    // The 64-bit integer calls have no core name, and NV_gpu_shader5 had them first.
    bool is_64_bit = strstr(wrapped, "i64");
    size_t length = strlen(wrapped) - (is_64_bit ? strlen("ARB") : 0);
    if (strncmp(name, wrapped, length) != 0)
        return false;
    const char *suffix = name + length;
    if (is_64_bit)
        return !strcmp(suffix, "ARB") || !strcmp(suffix, "NV");
    // These are ARB_vertex_program's, and concern other objects.
    if (!strcmp(name, "glGetProgramivARB") || !strcmp(name, "glIsProgramARB"))
        return false;
    return !*suffix || !strcmp(suffix, "ARB") || !strcmp(suffix, "EXT") || !strcmp(suffix, "KHR") ||
           !strcmp(suffix, "OES");
}

static void *get_proc_address(const char *name) {
    for (const Wrapper *wrapper = __start_wrappers; wrapper < __stop_wrappers; wrapper++)
        if (is_alias(name, wrapper->name))
            return wrapper->function;
    return mesa_function(name);
}

__attribute__((visibility("default"))) EGLBoolean
__egl_Main(uint32_t version, const __EGLapiExports *exports, __EGLvendorInfo *vendor, __EGLapiImports *imports) {
    void *mesa = dlopen("libEGL_mesa.so.0", RTLD_LAZY);
    __PFNEGLMAINPROC mesa_main = mesa ? dlsym(mesa, __EGL_MAIN_PROTO_NAME) : NULL;
    if (!mesa_main) {
        fprintf(stderr, "glspv: cannot load Mesa (Debian: libegl-mesa0): %s\n", dlerror());
        return EGL_FALSE;
    }
    if (!mesa_main(version, exports, vendor, imports))
        return EGL_FALSE;
    mesa_get_proc_address = imports->getProcAddress;
    imports->getProcAddress = get_proc_address;
    // A vendor that patches glvnd's entry points would bypass the wrappers.
    imports->isPatchSupported = NULL;
    imports->initiatePatch = NULL;
    return EGL_TRUE;
}

bool setting(const char *variable, bool otherwise) {
    const char *value = getenv(variable);
    return value && *value ? strcmp(value, "0") != 0 : otherwise;
}

void *resize(void *array, size_t count, size_t size) {
    array = reallocarray(array, count ? count : 1, size);
    if (!array) {
        fputs("glspv: out of memory\n", stderr);
        abort();
    }
    return array;
}
