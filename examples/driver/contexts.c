// Follows EGL's contexts and share groups.
#include "driver.h"

#include <stdlib.h>

_Thread_local Context *current;
// Like `current`, whether or not it takes SPIR-V.
static _Thread_local Context *bound;

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static Context *list;

static Context *find(EGLDisplay display, EGLContext handle) {
    Context *context = list;
    while (context && (context->display != display || context->handle != handle))
        context = context->next;
    return context;
}

static Group *create_group(void) {
    Group *group = resize(NULL, 1, sizeof *group);
    *group = (Group){.lock = PTHREAD_MUTEX_INITIALIZER};
    return group;
}

static void release_group(Group *group) {
    if (--group->contexts > 0)
        return;
    for (size_t program = 0; program < group->running_count; program++)
        free_running(group->running[program]);
    glspvDestroyContext(group->objects);
    pthread_mutex_destroy(&group->lock);
    free(group->running);
    free(group->doomed);
    free(group);
}

static void release(Context *context) {
    if (!context || --context->references > 0)
        return;
    while (context->verdicts)
        remove_verdict(&context->verdicts);
    glspvDestroyContext(context->glspv);
    release_group(context->group);
    free(context);
}

// Destroys one context of the display, or with EGL_NO_CONTEXT all. A current one lives on.
static void destroy(EGLDisplay display, EGLContext handle) {
    pthread_mutex_lock(&list_lock);
    for (Context **link = &list, *context; (context = *link);) {
        if (context->display == display && (handle == EGL_NO_CONTEXT || context->handle == handle)) {
            *link = context->next;
            release(context);
        } else {
            link = &context->next;
        }
    }
    pthread_mutex_unlock(&list_lock);
}

// Mesa can be asked about a context only once it is current.
static void attach_glspv(Context *context) {
    if (!context->group->objects)
        context->group->objects = create_objects();
    context->glspv = glspvCreateSharedContext(context->group->objects);
    glspvSetErrorCallback(context->glspv, explain, NULL);
}

static void make_current(EGLDisplay display, EGLContext handle) {
    pthread_mutex_lock(&list_lock);
    Context *context = find(display, handle);
    if (context) {
        context->references++;
        if (!context->is_examined && takes_spirv())
            attach_glspv(context);
        context->is_examined = true;
    }
    release(bound);
    bound = context;
    current = context && context->glspv ? context : NULL;
    pthread_mutex_unlock(&list_lock);
}

WRAP(EGLContext, eglCreateContext, EGLDisplay display, EGLConfig config, EGLContext share, const EGLint *attributes) {
    EGLContext handle = MESA(eglCreateContext)(display, config, share, attributes);
    if (handle == EGL_NO_CONTEXT)
        return handle;
    Context *context = resize(NULL, 1, sizeof *context);
    pthread_mutex_lock(&list_lock);
    Context *other = find(display, share);
    Group *group = other ? other->group : create_group();
    group->contexts++;
    *context = (Context){.next = list, .display = display, .handle = handle, .references = 1, .group = group};
    list = context;
    pthread_mutex_unlock(&list_lock);
    return handle;
}

// Ours goes first: once Mesa's is gone, another thread may get the same handle.
WRAP(EGLBoolean, eglDestroyContext, EGLDisplay display, EGLContext handle) {
    if (handle != EGL_NO_CONTEXT)
        destroy(display, handle);
    return MESA(eglDestroyContext)(display, handle);
}

WRAP(EGLBoolean, eglTerminate, EGLDisplay display) {
    destroy(display, EGL_NO_CONTEXT);
    return MESA(eglTerminate)(display);
}

WRAP(EGLBoolean, eglMakeCurrent, EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext handle) {
    if (!MESA(eglMakeCurrent)(display, draw, read, handle))
        return EGL_FALSE;
    make_current(display, handle);
    return EGL_TRUE;
}

WRAP(EGLBoolean, eglReleaseThread, void) {
    make_current(EGL_NO_DISPLAY, EGL_NO_CONTEXT);
    return MESA(eglReleaseThread)();
}
