// Prints lowered code from its tables alone, as the Rust printer does.
//
//     lowered STEPS TYPE:MODULE...
//
// What only SPIR-V's grammar can name is printed as {kind:number}, for the Rust side to look up.
#include "support.h"

static const GlspvStageTables *t;
// The number of each instruction that has a result.
static unsigned *numbers;

#define NAMES(table, ...) static const char *const table[] = {__VA_ARGS__}
#define OP(kind, name) [GLSPV_OP_##kind] = name
// Those with a name of their own. Any other has a prefix here, and its `code` says the rest.
NAMES(ops, OP(ALU, ""), OP(MATH, ""), OP(INTRINSIC, ""), OP(PHI, "phi"), OP(COPY, "copy"), OP(CONSTRUCT, "construct"),
      OP(EXTRACT, "extract"), OP(INSERT, "insert"), OP(SHUFFLE, "shuffle"), OP(DISCARD, "discard"),
      OP(BLOCK_LOAD, "block_load"), OP(BLOCK_STORE, "block_store"), OP(BLOCK_ATOMIC, "block_"),
      OP(BLOCK_SIZE, "block_size"), OP(UNIFORM_LOAD, "uniform_load"), OP(SAMPLER_AT, "sampler_at"),
      OP(IMAGE_AT, "image_at"), OP(COUNTER_ATOMIC, "counter_"), OP(SHARED_LOAD, "shared_load"),
      OP(SHARED_STORE, "shared_store"), OP(SHARED_ATOMIC, "shared_"), OP(PRIVATE_LOAD, "private_load"),
      OP(PRIVATE_STORE, "private_store"), OP(INPUT_LOAD, "input_load"), OP(INPUT_INTERPOLATE, "input_at_"),
      OP(OUTPUT_LOAD, "output_load"), OP(OUTPUT_STORE, "output_store"), OP(TEXTURE, ""), OP(TEXTURE_OF, "texture_of"),
      OP(COMBINE_SAMPLER, "combine_sampler"), OP(TEXTURE_SIZE, "texture_size"), OP(TEXTURE_LEVELS, "texture_levels"),
      OP(TEXTURE_SAMPLES, "texture_samples"), OP(IMAGE_SIZE, "image_size"), OP(IMAGE_SAMPLES, "image_samples"),
      OP(IMAGE_LOAD, "image_load"), OP(IMAGE_STORE, "image_store"), OP(IMAGE_ATOMIC, "image_"),
      OP(VARIABLE, "variable"), OP(MEMBER, "member"), OP(ELEMENT, "element"), OP(LOAD, "load"), OP(STORE, "store"),
      OP(ATOMIC, ""), OP(INTERPOLATE, "interpolate_at_"));
NAMES(places, [GLSPV_AT_CENTROID] = "centroid", [GLSPV_AT_SAMPLE] = "sample", [GLSPV_AT_OFFSET] = "offset",
      [GLSPV_AT_VERTEX] = "vertex");
NAMES(exits, [GLSPV_EXIT_BRANCH] = "branch", [GLSPV_EXIT_IF] = "if", [GLSPV_EXIT_SWITCH] = "switch",
      [GLSPV_EXIT_RETURN] = "return", [GLSPV_EXIT_DISCARD] = "discard", [GLSPV_EXIT_UNREACHABLE] = "unreachable");
NAMES(modes, [GLSPV_MODE_INPUT] = "in", [GLSPV_MODE_OUTPUT] = "out", [GLSPV_MODE_SYSTEM_VALUE] = "system_value",
      [GLSPV_MODE_UNIFORM] = "uniform", [GLSPV_MODE_UNIFORM_BLOCK] = "ubo", [GLSPV_MODE_STORAGE_BLOCK] = "ssbo",
      [GLSPV_MODE_ATOMIC_COUNTER] = "counter", [GLSPV_MODE_SHARED] = "shared", [GLSPV_MODE_PRIVATE] = "private",
      [GLSPV_MODE_FUNCTION] = "function");
NAMES(scalars, [GLSPV_SCALAR_BOOL] = "bool", [GLSPV_SCALAR_I32] = "int", [GLSPV_SCALAR_U32] = "uint",
      [GLSPV_SCALAR_U64] = "uint64_t", [GLSPV_SCALAR_F32] = "float", [GLSPV_SCALAR_F64] = "double");
NAMES(prefixes, [GLSPV_SCALAR_BOOL] = "b", [GLSPV_SCALAR_I32] = "i", [GLSPV_SCALAR_U32] = "u",
      [GLSPV_SCALAR_U64] = "u64", [GLSPV_SCALAR_F32] = "", [GLSPV_SCALAR_F64] = "d");
NAMES(dims, "1D", "2D", "3D", "Cube", "2DRect", "Buffer");
NAMES(sources, "comparator", "component", "bias", "lod", "gradients", "constant_offset", "offset", "constant_offsets",
      "sample", "min_lod");

static void print_shape(unsigned scalar, unsigned rows, unsigned columns) {
    if (rows == 1) printf("%s", scalars[scalar]);
    else if (columns == 1) printf("%svec%u", prefixes[scalar], rows);
    else printf(rows == columns ? "%smat%u" : "%smat%ux%u", prefixes[scalar], columns, rows);
}

static void print_type(unsigned index) {
    CHECK(index < t->typeCount);
    GlspvType type = t->types[index];
    switch (type.kind) {
    case GLSPV_TYPE_NUMERIC:
        print_shape(type.scalar, type.rows, type.columns);
        if (type.stride) printf("(%s stride %u)", type.flags & GLSPV_IS_ROW_MAJOR ? "row" : "column", type.stride);
        break;
    case GLSPV_TYPE_ARRAY:
        printf("[");
        print_type(type.element);
        if (type.length) printf("; %u", type.length);
        printf(type.stride ? "; stride %u]" : "]", type.stride);
        break;
    case GLSPV_TYPE_STRUCT:
        printf("%s#", type.name);
        break;
    case GLSPV_TYPE_POINTER:
        printf("&%s ", modes[type.mode]);
        print_type(type.element);
        break;
    default:
        printf("%s%s%s%s%s%s", prefixes[type.scalar],
               type.kind == GLSPV_TYPE_IMAGE ? "image" : type.kind == GLSPV_TYPE_TEXTURE ? "texture" : "sampler",
               dims[type.dim], type.flags & GLSPV_IS_MULTISAMPLED ? "MS" : "",
               type.flags & GLSPV_IS_ARRAYED ? "Array" : "", type.flags & GLSPV_IS_SHADOW ? "Shadow" : "");
        if (type.format) printf("({format:%u})", type.format);
    }
}

static void print_operand(unsigned index);

static void print_constant(GlspvConstant constant) {
    GlspvType type = t->types[constant.valueType];
    if (constant.kind == GLSPV_CONSTANT_SCALAR) {
        if (type.scalar == GLSPV_SCALAR_BOOL) printf(constant.bits ? "true" : "false");
        else if (type.scalar == GLSPV_SCALAR_I32) printf("%d", (int)constant.bits);
        else if (type.scalar == GLSPV_SCALAR_U32) printf("%lluu", constant.bits);
        else if (type.scalar == GLSPV_SCALAR_U64) printf("uint64_t(%llu)", constant.bits);
        else printf(type.scalar == GLSPV_SCALAR_F32 ? "{float:%llu}" : "double({double:%llu})", constant.bits);
    } else if (constant.kind == GLSPV_CONSTANT_COMPOSITE && type.kind != GLSPV_TYPE_NUMERIC) {
        CHECK(constant.operandCount == type.length);
        printf("$");
    } else {
        print_type(constant.valueType);
        printf(constant.kind == GLSPV_CONSTANT_NULL ? "(null" : constant.operandCount ? "(" : "(undefined");
        for (unsigned at = 0; at < constant.operandCount; at++) {
            printf(at ? ", " : "");
            print_operand(constant.firstOperand + at);
        }
        printf(")");
    }
}

static void print_operand(unsigned index) {
    CHECK(index < t->operandCount);
    GlspvOperand operand = t->operands[index];
    CHECK(operand.index < (operand.isConstant ? t->constantCount : t->instructionCount));
    if (operand.block != GLSPV_NONE) printf("b%u: ", operand.block);
    if (operand.isConstant) print_constant(t->constants[operand.index]);
    else printf("%%%u", numbers[operand.index]);
}

static void print_number(const char *word, unsigned number) {
    if (number != GLSPV_NONE) printf(" %s(%u)", word, number);
}

static void print_declaration(GlspvDeclaration it, unsigned number) {
    printf("%s.%u: ", it.name, number);
    print_type(it.valueType);
    print_number("binding", it.binding);
    if (it.builtIn != GLSPV_NONE) printf(" built_in({built_in:%u})", it.builtIn);
    print_number("location", it.location);
    print_number("component", it.component);
    print_number("index", it.index);
    print_number("stream", it.stream);
    print_number("offset", it.offset);
    printf("{qualifiers:%u}", it.qualifiers);
    if (it.initializer != GLSPV_NONE) {
        printf(" = ");
        print_constant(t->constants[it.initializer]);
    }
    printf("\n");
}

static void print_operation(GlspvInstruction it) {
    bool is_local = it.op == GLSPV_OP_VARIABLE && t->variables[it.variable].mode == GLSPV_MODE_FUNCTION;
    const char *name = is_local ? "local" : ops[it.op];
    size_t length = strlen(name);
    CHECK(!strncmp(name, it.name, length));
    printf("%s", name);
    if (it.op == GLSPV_OP_INTERPOLATE || it.op == GLSPV_OP_INPUT_INTERPOLATE) printf("%s", places[it.immediate]);
    else if (!length || name[length - 1] == '_') printf(it.op == GLSPV_OP_MATH ? "{math:%u}" : "{op:%u}", it.code);
    else CHECK(!strcmp(name, it.name));

    if (it.op == GLSPV_OP_MEMBER || it.op == GLSPV_OP_EXTRACT || it.op == GLSPV_OP_INSERT) printf("(%u)", it.immediate);
    if (it.op == GLSPV_OP_INTRINSIC && it.immediate != GLSPV_NONE) printf("({group:%u})", it.immediate);
    for (unsigned at = 0, rows = t->types[it.resultType].rows; it.op == GLSPV_OP_SHUFFLE && at < rows; at++)
        printf("%s%u%s", at ? ", " : "[", it.immediate >> 8 * at & 255, at + 1 == rows ? "]" : "");
    if (it.builtIn != GLSPV_NONE) printf("({built_in:%u})", it.builtIn);
    if (it.variable != GLSPV_NONE) printf(is_local ? " %s." : " @%s.%u", t->variables[it.variable].name, it.variable);
}

static void print_instruction(unsigned index) {
    GlspvInstruction it = t->instructions[index];
    printf("  ");
    if (t->types[it.resultType].kind != GLSPV_TYPE_VOID) {
        printf("%%%u: ", numbers[index]);
        print_type(it.resultType);
        printf(" = ");
    }
    print_operation(it);
    unsigned left = it.op == GLSPV_OP_TEXTURE ? it.immediate : 0, gradients = 0;
    for (unsigned at = 0; at < it.operandCount; at++) {
        printf(at ? ", " : " ");
        if (at >= 2 && left) {
            int bit = __builtin_ctz(left);
            printf("%s: ", sources[bit]);
            if (1u << bit != GLSPV_SOURCE_GRADIENTS || gradients++) left &= left - 1;
        }
        print_operand(it.firstOperand + at);
    }
    printf("{qualifiers:%u}\n", it.qualifiers);
}

static void print_block(unsigned index) {
    GlspvBlock block = t->blocks[index];
    printf("b%u:\n", index);
    for (unsigned at = 0; at < block.instructionCount; at++) print_instruction(block.firstInstruction + at);
    printf("  %s", exits[block.exit]);
    if (block.operand != GLSPV_NONE) {
        printf(" ");
        print_operand(block.operand);
    }
    for (unsigned at = 0; at < block.edgeCount; at++) {
        CHECK(block.firstEdge + at < t->edgeCount);
        GlspvEdge edge = t->edges[block.firstEdge + at];
        printf(at ? ", " : " ");
        if (block.exit == GLSPV_EXIT_SWITCH) printf(at + 1 < block.edgeCount ? "%d: " : "default: ", (int)edge.value);
        printf("b%u", edge.block);
    }
    if (block.continuing != GLSPV_NONE) printf(" loop_merge(b%u) continue(b%u)", block.merge, block.continuing);
    else if (block.merge != GLSPV_NONE) printf(" merge(b%u)", block.merge);
    printf("%s\n", block.hint == 1 ? " flatten" : block.hint == 2 ? " keep" : "");
}

static void print_place(const char *noun, unsigned builtIn, unsigned location) {
    printf("; %s ", noun);
    printf(builtIn == GLSPV_NONE ? "location" : "{built_in:%u}", builtIn);
    printf(" %u: ", location);
}

static void print_mask(const char *before, unsigned mask) {
    printf("%s%s", before, mask ? "" : "-");
    for (int bit = 0; bit < 8; bit++)
        if (mask >> bit & 1) putchar("xyzwXYZW"[bit]);
}

static void print_varyings(const char *noun, const GlspvVaryingSlot *slots, size_t count, unsigned long long read,
                           unsigned long long written) {
    unsigned long long found[2] = {0, 0};
    for (const GlspvVaryingSlot *slot = slots; slot < slots + count; slot++) {
        print_place(noun, slot->builtIn, slot->location);
        printf("%s", scalars[slot->scalar]);
        print_mask(" ", slot->components);
        print_mask(" read(", slot->read);
        print_mask(") written(", slot->written);
        printf(")");
        print_number("index", slot->index ? slot->index : GLSPV_NONE);
        print_number("stream", slot->stream ? slot->stream : GLSPV_NONE);
        printf("{qualifiers:%u}%s\n", slot->qualifiers, slot->isPerVertex ? " each_vertex" : "");
        CHECK((t->variables[slot->variable].mode == GLSPV_MODE_OUTPUT) == (noun[0] == 'o'));
        if (slot->builtIn != GLSPV_NONE) continue;
        found[0] |= (unsigned long long)(slot->read != 0) << slot->location;
        found[1] |= (unsigned long long)(slot->written != 0) << slot->location;
    }
    CHECK(found[0] == read && found[1] == written);
}

static void print_slots(void) {
    print_varyings("input", t->inputs, t->inputCount, t->inputsRead, 0);
    print_varyings("output", t->outputs, t->outputCount, t->outputsRead, t->outputsWritten);
    for (const GlspvCapture *it = t->captures; it < t->captures + t->captureCount; it++) {
        print_place("capture", it->builtIn, it->location);
        print_shape(it->scalar, it->count, 1);
        printf(" component(%u) buffer(%u) offset(%u) stride(%u) stream(%u)\n", it->component, it->buffer, it->offset,
               it->stride, it->stream);
    }
    if (t->sharedSize) printf("; shared memory: %u bytes\n", t->sharedSize);
    if (t->privateSize) printf("; private memory: %u bytes\n", t->privateSize);
    if (t->facts) printf("; facts:{facts:%u}\n", t->facts);
}

// Structs are in the order of the table, and the rest in that of the text.
static void print_stage(void) {
    if (t->workGroupSize[0]) printf(" work_group_size(%u, %u, %u)", t->workGroupSize[0], t->workGroupSize[1], t->workGroupSize[2]);
    for (const GlspvExecutionMode *it = t->modes; it < t->modes + t->modeCount; it++)
        printf(it->operand == GLSPV_NONE ? " {mode:%u}" : " {mode:%u}(%u)", it->mode, it->operand);
    printf("\n");
    for (const GlspvType *type = t->types; type < t->types + t->typeCount; type++) {
        if (type->kind != GLSPV_TYPE_STRUCT) continue;
        printf("%s %s# {\n", type->flags & GLSPV_IS_BLOCK ? "block" : "struct", type->name);
        CHECK(type->firstMember + type->length <= t->memberCount);
        for (unsigned at = 0; at < type->length; at++) {
            printf("  ");
            print_declaration(t->members[type->firstMember + at], at);
        }
    }
    unsigned ends[GLSPV_MODE_FUNCTION] = {0};
    for (unsigned at = 0; at < t->variableCount && t->variables[at].mode != GLSPV_MODE_FUNCTION; at++) {
        GlspvDeclaration it = t->variables[at];
        printf("%s @", modes[it.mode]);
        print_declaration(it, at);
        if (it.size != GLSPV_NONE && it.offset + it.size > ends[it.mode]) ends[it.mode] = it.offset + it.size;
    }
    CHECK(ends[GLSPV_MODE_SHARED] == t->sharedSize && ends[GLSPV_MODE_PRIVATE] == t->privateSize);
    numbers = calloc(t->instructionCount + 1, sizeof *numbers);
    for (unsigned at = 0; at < t->instructionCount; at++)
        numbers[at + 1] = numbers[at] + (t->types[t->instructions[at].resultType].kind != GLSPV_TYPE_VOID);
    for (unsigned at = 0; at < t->blockCount; at++) print_block(at);
    free(numbers);
    print_slots();
}

static void check_refusals(GlspvLinked *linked) {
    GlspvBuffer *error;
    CHECK(!glspvLower(linked, 1u << 30, &error) && strstr(glspvGetBufferData(error), "0x40000000"));
    glspvDestroyBuffer(error);
    CHECK(!glspvLower(NULL, 0, NULL) && !glspvGetStageTables(NULL, GL_VERTEX_SHADER));
    CHECK(!glspvGetLoweredText(NULL, GL_VERTEX_SHADER));
    glspvDestroyLowered(NULL);
}

// Links one module alone, and frees all but its lowered code.
static GlspvLowered *lower(GLenum type, const char *name, unsigned steps) {
    GlspvTarget *target = glspvCreateTarget("desktop");
    GlspvContext *gl = glspvCreateContext(target);
    Module module = read_module(name);
    GLuint program = glspvCreateProgram(gl), shader = glspvCreateShader(gl, type);
    glspvShaderBinary(gl, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
    glspvSpecializeShader(gl, shader, "main", 0, NULL, NULL);
    glspvAttachShader(gl, program, shader);
    glspvProgramParameteri(gl, program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    glspvLinkProgram(gl, program);
    GlspvLinked *linked = glspvGetLinked(gl, program);
    GlspvBuffer *error;
    GlspvLowered *lowered = glspvLower(linked, steps, &error);
    CHECK(lowered && !error);
    check_refusals(linked);
    glspvDestroyLinked(linked);
    glspvDestroyContext(gl);
    glspvDestroyTarget(target);
    return lowered;
}

int main(int count, char **arguments) {
    for (int at = 2; at < count; at++) {
        char *name;
        GLenum type = strtoul(arguments[at], &name, 10);
        GlspvLowered *lowered = lower(type, name + 1, atoi(arguments[1]));
        CHECK(!glspvGetStageTables(lowered, type == GL_VERTEX_SHADER ? GL_COMPUTE_SHADER : GL_VERTEX_SHADER));
        CHECK((t = glspvGetStageTables(lowered, type)));
        print_stage();
        GlspvBuffer *text = glspvGetLoweredText(lowered, type);
        printf("\f%s\f", (const char *)glspvGetBufferData(text));
        glspvDestroyBuffer(text);
        glspvDestroyLowered(lowered);
    }
}
