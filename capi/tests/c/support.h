// What the C tests share. They run in the folder that holds their modules.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <glspv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition)                                                    \
    do {                                                                    \
        if (!(condition)) {                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

typedef struct {
    GLsizei size;
    char bytes[1 << 14];
} Module;

Module read_file(const char *path);
Module read_module(const char *name);

// Makes a new core context current.
EGLContext open_context(EGLContext share);
void make_current(EGLContext context);
void destroy_context(EGLContext context);
void close_display(void);

// libOpenGL does not export the extension's name for it.
void specialize(GLuint shader, const char *entry, GLuint count, const GLuint *ids, const GLuint *values);
