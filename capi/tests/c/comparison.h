// Makes each call on the GL driver and on glspv, and demands the same error and the same answer.
//
// `on_mesa` and FAULT mark where Mesa departs from the specification; docs/embedding.md lists
// those places. What the example driver answers itself gets none of these allowances.
#include "support.h"

#include <stdint.h>

enum { ROOM = 8 };
static GlspvContext *ours;
static bool through_driver;
// Whether Mesa itself answers the next call.
static bool on_mesa;
static uint64_t state;
static int seed, step;
static long calls, errors, links;

static unsigned below(unsigned bound) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % bound;
}
#define PICK(...) ((const GLint[]){__VA_ARGS__}[below(COUNT(((const GLint[]){__VA_ARGS__})))])

// All that a call can write or return.
static struct Answer {
    GLint result, length, size, values[ROOM];
    GLenum type, error;
    char text[ROOM];
    // Room for any uniform's value.
    uint64_t numbers[16];
} out, theirs;

// Mesa's error where the specification demands another, for the next call.
static GLenum faulty_error, right_error;
// Whether the next call asks Mesa for the location of an output. It puts gl_Position at -32.
static bool has_faulty_location;

// The arguments of this step, for the report of a difference.
static char note[512];
#define NOTE(...) snprintf(note, sizeof note, __VA_ARGS__)

// This call's message from glspv, and that of its error in the driver's debug output.
static char explained[256], logged[256];

static void on_error(GLenum error, const char *message, void *unused) {
    (void)unused;
    CHECK(error != GL_NO_ERROR && *message);
    snprintf(explained, sizeof explained, "%s", message);
}

static void on_debug(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const char *text, const void *unused) {
    (void)source, (void)id, (void)severity, (void)length, (void)unused;
    if (type == GL_DEBUG_TYPE_ERROR)
        snprintf(logged, sizeof logged, "%s", text);
}

// Starts the sequence of `seed`, with a new context on each side.
static EGLContext begin_sequence(const GlspvTarget *target) {
    EGLContext context = open_context(EGL_NO_CONTEXT);
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_debug, NULL);
    ours = glspvCreateContext(target);
    glspvSetErrorCallback(ours, on_error, NULL);
    state = seed;
    return context;
}

static void compare(const char *call) {
    if (faulty_error && theirs.error == faulty_error && out.error == right_error)
        theirs.error = right_error;
    if (has_faulty_location && theirs.values[0] == -32)
        theirs.values[0] = -1;
    faulty_error = has_faulty_location = 0;
    calls++;
    errors += out.error != GL_NO_ERROR;
    // A call that fails has no answer.
    if (out.error == theirs.error && (out.error || !memcmp(&out, &theirs, sizeof out))) {
        CHECK(!*explained == !out.error && (on_mesa || !*logged == !out.error));
        return;
    }
    fprintf(stderr, "seed %d, step %d: %s with %s\n", seed, step, call, note);
    for (const struct Answer *each = &theirs; each; each = each == &out ? NULL : &out)
        fprintf(stderr, "  %s: error %#x, result %d, length %d, size %d, type %#x, values %d %d %d, numbers %llx %llx\n",
                each == &out ? "glspv" : "driver", each->error, each->result, each->length, each->size, each->type,
                each->values[0], each->values[1], each->values[2], (unsigned long long)each->numbers[0],
                (unsigned long long)each->numbers[1]);
    fprintf(stderr, "  driver: %s\n  glspv: %s\n", logged, explained);
    exit(1);
}

#define BOTH(call, on_driver, on_ours) \
    (*explained = *logged = 0, memset(&out, 0x55, sizeof out), on_driver, out.error = glGetError(), theirs = out, \
     memset(&out, 0x55, sizeof out), on_ours, out.error = glspvGetError(ours), compare(call))
#define CALL(name, ...) BOTH(#name "(" #__VA_ARGS__ ")", gl##name(__VA_ARGS__), glspv##name(ours, __VA_ARGS__))
#define ASK(name, ...) \
    BOTH(#name "(" #__VA_ARGS__ ")", out.result = gl##name(__VA_ARGS__), out.result = glspv##name(ours, __VA_ARGS__))
#define FAULT(condition, mesa, right) (on_mesa && (condition) ? (faulty_error = (mesa), right_error = (right)) : 0)
