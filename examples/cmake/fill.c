// Fills the block `Scene` of lit.frag.spv twice: as a generated struct, and by name.
#include "lit.h"
#include <glspv.h>
#include <stdio.h>
#include <string.h>

enum { FRAGMENT_SHADER = 0x8B30, FLOAT_VEC3 = 0x8B51 };

int main(int count, char **arguments) {
    static char module[1 << 16];
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file) return fputs("usage: fill lit.frag.spv\n", stderr), 2;
    int size = (int)fread(module, 1, sizeof module, file);
    fclose(file);

    const Scene scene = {.eye = {1, 2, 3}};

    GlspvBuffer *error;
    GlspvReflection *reflection = glspvReflectModule(FRAGMENT_SHADER, module, size, "main", &error);
    GlspvField *eye = reflection ? glspvFindField(reflection, glspvFindBlock(reflection, "Scene"), "eye", &error) : NULL;
    if (!eye) return fprintf(stderr, "%s\n", (const char *)glspvGetBufferData(error)), 1;
    char bytes[sizeof scene] = {0};
    int agree = glspvWriteField(eye, bytes, sizeof bytes, FLOAT_VEC3, 0, 1, scene.eye) == 0 &&
                memcmp(bytes, &scene, sizeof scene) == 0;
    glspvDestroyField(eye);
    glspvDestroyReflection(reflection);

    printf("the struct and the writer %s on %zu bytes\n", agree ? "agree" : "disagree", sizeof scene);
    return !agree;
}
