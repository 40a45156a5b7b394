#include "support.h"

#include <EGL/eglext.h>

static EGLDisplay display;

Module read_file(const char *path) {
    Module module = {0};
    FILE *file = fopen(path, "rb");
    CHECK(file);
    module.size = fread(module.bytes, 1, sizeof module.bytes, file);
    CHECK(feof(file));
    fclose(file);
    return module;
}

Module read_module(const char *name) {
    char path[64];
    snprintf(path, sizeof path, "%s.spv", name);
    return read_file(path);
}

EGLContext open_context(EGLContext share) {
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, share, version);
    CHECK(context);
    make_current(context);
    return context;
}

void make_current(EGLContext context) {
    CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
}

void destroy_context(EGLContext context) {
    CHECK(eglDestroyContext(display, context));
}

void close_display(void) {
    make_current(EGL_NO_CONTEXT);
    CHECK(eglTerminate(display) && eglReleaseThread());
}

void specialize(GLuint shader, const char *entry, GLuint count, const GLuint *ids, const GLuint *values) {
    ((PFNGLSPECIALIZESHADERARBPROC)eglGetProcAddress("glSpecializeShaderARB"))(shader, entry, count, ids, values);
}
