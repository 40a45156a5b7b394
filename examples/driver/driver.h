// A glvnd EGL vendor library that puts glspv in front of Mesa.
//
// Mesa picks the names, decides when objects die, compiles GLSL and draws. glspv mirrors each
// object under the same name. For SPIR-V it links and answers, and Mesa sees only emitted code.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <glspv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

// vendor.c

typedef struct {
    const char *name;
    void *function;
} Wrapper;

// Has glvnd call `function` for the entry point `name`. The linker gathers these into a table.
#define REGISTER(name, function) \
    static const Wrapper entry_##name __attribute__((used, section("wrappers"))) = {#name, function}

// Starts the definition of our version of an entry point, whose signature the compiler checks.
#define WRAP(type, name, ...)            \
    static __typeof__(name) wrap_##name; \
    REGISTER(name, wrap_##name);         \
    static type wrap_##name(__VA_ARGS__)

// Unwraps a list that is passed to a macro in parentheses.
#define LIST(...) __VA_ARGS__

// Mesa's version of an entry point.
#define MESA(name)                          \
    ({                                      \
        static void *_Atomic address;       \
        if (!address)                       \
            address = mesa_function(#name); \
        (__typeof__(name) *)address;        \
    })

void *mesa_function(const char *name);
// Whether the environment variable is anything but 0; `otherwise` if it is unset or empty.
bool setting(const char *variable, bool otherwise);
// Resizes an array, and ends the process if memory has run out, as glspv itself does.
void *resize(void *array, size_t count, size_t size);

// contexts.c

typedef struct Running Running;
typedef struct Verdict Verdict;

typedef struct {
    // Guarded by the lock of the list of contexts.
    int contexts;
    // Holds the group's objects, once a context that takes SPIR-V has been current.
    GlspvContext *objects;

    // Guards the rest, and keeps Mesa's names and glspv's in step.
    pthread_mutex_t lock;
    // The deleted programs that Mesa still holds.
    GLuint *doomed;
    atomic_size_t doomed_count;
    // By program name.
    Running **running;
    size_t running_count;
    // Whether glspv has linked any program. Until then, glUniform* need not ask Mesa which is active.
    atomic_bool has_spirv;
} Group;

typedef struct Context {
    struct Context *next;
    EGLDisplay display;
    EGLContext handle;
    // One for being listed, and one for being current.
    int references;
    Group *group;
    bool is_examined;
    // Null unless it takes SPIR-V.
    GlspvContext *glspv;
    GLenum error;
    // While set, glspv only follows a call of Mesa's, so its errors are not the application's.
    bool is_mirroring;
    // What glspv has found of each pipeline that it was the last to validate.
    Verdict *verdicts;
} Context;

// The thread's context; null if it has none, or one that does not take SPIR-V.
extern _Thread_local Context *current;

// target.c

// A first glspv context with Mesa's limits.
GlspvContext *create_objects(void);
bool takes_spirv(void);

// errors.c: GL has one error flag, which keeps the first error of Mesa's, glspv's or ours.

// Moves earlier errors into the flag, so that the next call's can be told apart.
void collect_errors(void);
// Records an error, and returns whether there is none.
bool record(GLenum error);
// Passes the message of an error that is not Mesa's to Mesa's debug output.
void explain(GLenum error, const char *message, void *unused);
#define mesa_succeeded() record(MESA(glGetError)())
#define glspv_succeeded() record(glspvGetError(current->glspv))

// objects.c

// Brings glspv's objects and the error flag up to date, and gives the context to call.
GlspvContext *enter(void);
// The same, but null if Mesa answers for `name`.
GlspvContext *owner(GLuint name);
void lock_group(void);
void unlock_group(void);

// Defines an entry point that goes to whoever answers for its first argument.
#define FORWARD(type, name, parameters, ...)                                                    \
    WRAP(type, gl##name, GLuint object, LIST parameters) {                                      \
        GlspvContext *glspv = owner(object);                                                    \
        return glspv ? glspv##name(glspv, object, __VA_ARGS__) : MESA(gl##name)(object, __VA_ARGS__); \
    }

// link.c

enum { STAGE_COUNT = 6 };
extern const GLenum STAGES[STAGE_COUNT];

// Runs `link`, has Mesa link the emitted code as `program`, and finishes it.
void link_spirv(GLuint program, GlspvLink *link);
// Follows a call in which Mesa links `program` by itself.
void give_up_if_mesa_linked(GLuint program);

// pipelines.c

// Takes the verdict that `link` points to, if any, off its list.
void remove_verdict(Verdict **link);

// copies.c

// A stage's SPIR-V; null if the program lacks the stage.
typedef struct {
    GLuint *words, *end;
} Code;

// The locations that Mesa has for one of the application's: one for each copy.
typedef struct {
    int count;
    GLint at[STAGE_COUNT];
} Copies;

// Moves the uniforms that Mesa cannot share with an earlier stage, and gives the copies of each
// location; null if there are too few free locations.
Copies *separate_uniforms(const GlspvLinked *linked, const Code code[STAGE_COUNT]);

// running.c: how a linked program's resources relate to those of the code that Mesa runs.

struct Running {
    // Mesa's index for each of glspv's uniform blocks and storage blocks, or GL_INVALID_INDEX.
    GLuint *blocks[2];
    // By location, without those that optimization has removed.
    Copies *copies;
    GLint locations;
};

Copies find_copies(GLuint program, GLint location);

static const GLenum BLOCK_INTERFACES[2] = {GL_UNIFORM_BLOCK, GL_SHADER_STORAGE_BLOCK};

// These need the group's lock. `linked` is what Mesa has just linked as `program`, or null;
// `copies` are those of its code.
void set_running(GLuint program, const GlspvLinked *linked, const Copies *copies);
Running *find_running(GLuint program);
void free_running(Running *running);
size_t count_blocks(const GlspvLinked *linked, GLenum interface);
