// glspv: an OpenGL SPIR-V program linker.
//
// A function named after a GL command takes a context, then that command's arguments, and behaves
// as OpenGL 4.6 says. The number types are GL's own under other names, so no GL header is needed.
//
// Pointers: any pointer may be null, and is otherwise valid for what GL would read or write there.
// Null where something is needed fails the call: with GL_INVALID_VALUE if there is a context.
// Ownership: free each non-const pointer that a function returns with the matching glspvDestroy*.
// Threads: contexts and linked programs can be used from several threads at once. A link, and a
// target that is being changed, belong to one thread at a time.
// A fault inside glspv fails the call, with GL_OUT_OF_MEMORY. It never unwinds into the caller.

#ifndef GLSPV_H
#define GLSPV_H

// Generated. To update it: GLSPV_BLESS=1 cargo test -p glspv-capi header

#include <stddef.h>
#include <stdint.h>

// Code or text. Its bytes are aligned for 32-bit words, and a terminator follows them.
typedef struct GlspvBuffer GlspvBuffer;

// What glspv keeps for one GL context.
typedef struct GlspvContext GlspvContext;

// The GL modules of a program, and where its resources went. It never changes.
typedef struct GlspvConverted GlspvConverted;

// The shaders and options of one conversion. It belongs to one thread at a time.
//
// The first call on it that fails makes glspvConvert fail, with the reason.
typedef struct GlspvConverter GlspvConverter;

// The state of one GL context. It belongs to one thread at a time.
typedef struct GlspvDrawState GlspvDrawState;

// A resolved path into a block. It never changes, and outlives its reflection.
typedef struct GlspvField GlspvField;

// A link that has taken its inputs, and can run on any thread.
typedef struct GlspvLink GlspvLink;

// What a successful link makes. Its code and resources never change, and its uniform values and
// block bindings are the present ones. It outlives its program object and context.
typedef struct GlspvLinked GlspvLinked;

// The lowered stages of a program. It never changes, and outlives what it was made from.
typedef struct GlspvLowered GlspvLowered;

// The blocks, variables and specialization constants of a program. It never changes.
typedef struct GlspvReflection GlspvReflection;

// What a driver accepts: SPIR-V versions, capabilities, extensions and limits.
typedef struct GlspvTarget GlspvTarget;

// A program's Vulkan modules and their layout. It never changes.
typedef struct GlspvVulkan GlspvVulkan;

// How to write programs for Vulkan. While it is being changed, it belongs to one thread.
typedef struct GlspvVulkanOptions GlspvVulkanOptions;

// GL's type GLenum.
typedef unsigned int GlspvEnum;

// GL's type GLboolean.
typedef unsigned char GlspvBoolean;

// Takes a GL error, a line that says why, and the pointer that came with the callback.
typedef void (*GlspvErrorCallback)(GlspvEnum error, const char *message, void *user);

// GL's type GLuint.
typedef unsigned int GlspvUint;

// GL's type GLint.
typedef int GlspvInt;

// GL's type GLsizei.
typedef int GlspvSizei;

// A basic block. The first is the entry, and each comes after those that dominate it.
typedef struct {
  // Its first instruction. Phis come first.
  GlspvUint firstInstruction;
  // How many instructions it has.
  GlspvUint instructionCount;
  // A GLSPV_EXIT_*.
  GlspvUint exit;
  // The condition or selector of its exit, or GLSPV_NONE.
  GlspvUint operand;
  // The first target of its exit.
  GlspvUint firstEdge;
  // How many targets that has.
  GlspvUint edgeCount;
  // The merge block of the selection or loop that it heads, or GLSPV_NONE.
  GlspvUint merge;
  // The continue target of the loop that it heads, or GLSPV_NONE.
  GlspvUint continuing;
  // 1 to flatten or unroll that, 2 not to, and otherwise 0.
  GlspvUint hint;
} GlspvBlock;

// A target of an exit.
typedef struct {
  // The value of a case; otherwise 0.
  unsigned long long value;
  // Where it leads.
  GlspvUint block;
} GlspvEdge;

// One operation. Its index also stands for its result.
typedef struct {
  // A GLSPV_OP_*.
  GlspvUint op;
  // A number of SPIR-V, where `op` says so.
  GlspvUint code;
  // A number, where `op` says so.
  GlspvUint immediate;
  // The type of its result, which is GLSPV_TYPE_VOID if it has none.
  GlspvUint resultType;
  // The variable that it reaches, or GLSPV_NONE.
  GlspvUint variable;
  // SPIR-V's BuiltIn, or GLSPV_NONE.
  GlspvUint builtIn;
  // GLSPV_QUALIFIER_* bits.
  GlspvUint qualifiers;
  // Its first operand.
  GlspvUint firstOperand;
  // How many operands it has.
  GlspvUint operandCount;
  // Its name in the IR's text, for messages.
  const char *name;
} GlspvInstruction;

// An operand of an instruction or an exit, or a part of a constant.
typedef struct {
  // 1 if `index` is that of a constant, and 0 if it is that of an instruction.
  GlspvUint isConstant;
  // The instruction or constant.
  GlspvUint index;
  // For a phi, the predecessor that it comes from; otherwise GLSPV_NONE.
  GlspvUint block;
} GlspvOperand;

// A constant, which comes after its parts.
typedef struct {
  // The bits of a scalar, zero-extended; otherwise 0.
  unsigned long long bits;
  // A GLSPV_CONSTANT_*.
  GlspvUint kind;
  // Its type.
  GlspvUint valueType;
  // The first part of a composite.
  GlspvUint firstOperand;
  // How many parts it has.
  GlspvUint operandCount;
} GlspvConstant;

// A type, which comes after those that it is made of. Fields that its kind lacks are 0.
typedef struct {
  // A GLSPV_TYPE_*.
  GlspvUint kind;
  // GLSPV_IS_* bits.
  GlspvUint flags;
  // The GLSPV_SCALAR_* of numbers or texels.
  GlspvUint scalar;
  // The components of a vector or column.
  GlspvUint rows;
  // The columns of a matrix; 1 for other numbers.
  GlspvUint columns;
  // The type of an array's elements, or of what a pointer points to.
  GlspvUint element;
  // How many elements or members it has; 0 for a runtime array.
  GlspvUint length;
  // Bytes between elements, columns or rows, in a block.
  GlspvUint stride;
  // A struct's first member.
  GlspvUint firstMember;
  // A pointer's GLSPV_MODE_*.
  GlspvUint mode;
  // SPIR-V's Dim.
  GlspvUint dim;
  // SPIR-V's ImageFormat.
  GlspvUint format;
  // A struct's name, or an empty string.
  const char *name;
} GlspvType;

// A variable, or a member of a struct. A decoration that it lacks is GLSPV_NONE.
typedef struct {
  // Its name, or an empty string.
  const char *name;
  // Its type.
  GlspvUint valueType;
  // A variable's GLSPV_MODE_*.
  GlspvUint mode;
  // GLSPV_QUALIFIER_* bits.
  GlspvUint qualifiers;
  // SPIR-V's BuiltIn.
  GlspvUint builtIn;
  // Its first location.
  GlspvUint location;
  // Its first component.
  GlspvUint component;
  // Its dual-source index.
  GlspvUint index;
  // Its vertex stream.
  GlspvUint stream;
  // Its first binding point or unit.
  GlspvUint binding;
  // Bytes into its struct, its buffer, or shared or private memory.
  GlspvUint offset;
  // The bytes that it has been given in shared or private memory.
  GlspvUint size;
  // The constant that a variable starts with.
  GlspvUint initializer;
} GlspvDeclaration;

// What one input or output has in one location. A mask has a bit for each 32-bit component.
typedef struct {
  // The variable.
  GlspvUint variable;
  // SPIR-V's BuiltIn, or GLSPV_NONE.
  GlspvUint builtIn;
  // The location; for a built-in its element.
  GlspvUint location;
  // The dual-source index.
  GlspvUint index;
  // The vertex stream.
  GlspvUint stream;
  // A GLSPV_SCALAR_*.
  GlspvUint scalar;
  // The mask of the components that it declares.
  GlspvUint components;
  // Those that code reads.
  GlspvUint read;
  // Those that code writes.
  GlspvUint written;
  // GLSPV_QUALIFIER_* bits.
  GlspvUint qualifiers;
  // 1 if it has a value for each vertex.
  GlspvUint isPerVertex;
} GlspvVaryingSlot;

// Some numbers of one output location, and where transform feedback puts them.
typedef struct {
  // The variable.
  GlspvUint variable;
  // SPIR-V's BuiltIn, or GLSPV_NONE.
  GlspvUint builtIn;
  // The location; for a built-in its element.
  GlspvUint location;
  // The first 32-bit component.
  GlspvUint component;
  // A GLSPV_SCALAR_*.
  GlspvUint scalar;
  // How many numbers there are.
  GlspvUint count;
  // The binding point.
  GlspvUint buffer;
  // Bytes from the start of a vertex's record.
  GlspvUint offset;
  // Bytes from one record to the next.
  GlspvUint stride;
  // The vertex stream.
  GlspvUint stream;
} GlspvCapture;

// An execution mode of a stage.
typedef struct {
  // SPIR-V's ExecutionMode.
  GlspvUint mode;
  // Its operand, or GLSPV_NONE.
  GlspvUint operand;
} GlspvExecutionMode;

// One lowered stage. Only glspv makes these, and a later version may add fields at the end.
typedef struct {
  // The blocks of the stage's one function.
  const GlspvBlock *blocks;
  // How many there are.
  size_t blockCount;
  // The targets of their exits.
  const GlspvEdge *edges;
  // How many there are.
  size_t edgeCount;
  // Their instructions, block by block.
  const GlspvInstruction *instructions;
  // How many there are.
  size_t instructionCount;
  // The operands of instructions, exits and constants.
  const GlspvOperand *operands;
  // How many there are.
  size_t operandCount;
  // The constants that code or a variable uses.
  const GlspvConstant *constants;
  // How many there are.
  size_t constantCount;
  // The types that any row uses.
  const GlspvType *types;
  // How many there are.
  size_t typeCount;
  // The members of structs.
  const GlspvDeclaration *members;
  // How many there are.
  size_t memberCount;
  // The global variables, and then any locals.
  const GlspvDeclaration *variables;
  // How many there are.
  size_t variableCount;
  // The inputs by location, and then the built-ins that code reads.
  const GlspvVaryingSlot *inputs;
  // How many there are.
  size_t inputCount;
  // The outputs by location, and then the built-ins that code reaches or that are captured.
  const GlspvVaryingSlot *outputs;
  // How many there are.
  size_t outputCount;
  // Transform feedback, by buffer and offset.
  const GlspvCapture *captures;
  // How many there are.
  size_t captureCount;
  // The execution modes, but for the size of a work group.
  const GlspvExecutionMode *modes;
  // How many there are.
  size_t modeCount;
  // Bit n is set if code reads input location n.
  unsigned long long inputsRead;
  // Likewise, if it reads an output location.
  unsigned long long outputsRead;
  // Likewise, if it writes one.
  unsigned long long outputsWritten;
  // The bytes of shared memory, after GLSPV_LOWER_SHARED.
  GlspvUint sharedSize;
  // The bytes of private memory, after GLSPV_LOWER_PRIVATE.
  GlspvUint privateSize;
  // GLSPV_FACT_* bits.
  GlspvUint facts;
  // A compute stage's invocations along x, y and z; otherwise 0.
  GlspvUint workGroupSize[3];
} GlspvStageTables;

// GL SPIR-V: specialized, with assigned locations, and with one entry point called "main".
#define GLSPV_CODE_SPIRV 0

// The same with each block as an array of words, and one block for each binding.
#define GLSPV_CODE_FLAT_SPIRV 1

// The IR, as text.
#define GLSPV_CODE_IR 2

// The IR after the passes for a back end, as text.
#define GLSPV_CODE_LOWERED_IR 3

// The module that was linked: the application's own, with the numbers that glspvAssignByName gave.
#define GLSPV_CODE_MODULE 4

// Each row of the framebuffer holds what it would in Vulkan, so a window shows it upside down.
#define GLSPV_Y_KEEP 0

// The shaders flip the picture.
#define GLSPV_Y_FLIP 1

// The application flips the picture with glClipControl(GL_UPPER_LEFT, ...).
#define GLSPV_Y_CLIP_CONTROL 2

// The uniform buffer bindings.
#define GLSPV_SPACE_UNIFORM_BLOCKS 0

// The shader storage buffer bindings.
#define GLSPV_SPACE_STORAGE_BLOCKS 1

// The texture units: combined samplers, and each pair of a texture and a sampler.
#define GLSPV_SPACE_TEXTURES 2

// The image units.
#define GLSPV_SPACE_IMAGES 3

// The uniform buffer binding of the push constants, which have no set or binding.
#define GLSPV_SPACE_PUSH_CONSTANTS 4

// The fields of an entry, named as in bindings.json.
#define GLSPV_FIELD_GL_BINDING 0

// The descriptor's set.
#define GLSPV_FIELD_SET 1

// The descriptor's binding in that set.
#define GLSPV_FIELD_BINDING 2

// The first array element of the descriptor that the entry covers.
#define GLSPV_FIELD_ELEMENT 3

// How many array elements it covers.
#define GLSPV_FIELD_COUNT 4

// The set of the separate sampler that a texture is paired with.
#define GLSPV_FIELD_SAMPLER_SET 5

// That sampler's binding in its set.
#define GLSPV_FIELD_SAMPLER_BINDING 6

// That sampler's first array element.
#define GLSPV_FIELD_SAMPLER_ELEMENT 7

// How many of that sampler's array elements the entry covers.
#define GLSPV_FIELD_SAMPLER_COUNT 8

// 1 if the pair is used for depth comparisons, or else 0.
#define GLSPV_FIELD_SAMPLER_COMPARES 9

// As GL_*_SHADER_BIT values; 0 for an entry that was only pinned.
#define GLSPV_FIELD_STAGES 10

// The bytes that the push constants' buffer must have.
#define GLSPV_FIELD_SIZE 11

// Loose uniforms become offsets into the default block.
#define GLSPV_LOWER_UNIFORMS 1

// Samplers and images become indices.
#define GLSPV_LOWER_SAMPLERS (1 << 1)

// Atomic counters become a binding and an offset.
#define GLSPV_LOWER_COUNTERS (1 << 2)

// Shared variables become offsets.
#define GLSPV_LOWER_SHARED (1 << 3)

// Private variables, and the locals that are not SSA values, become offsets.
#define GLSPV_LOWER_PRIVATE (1 << 4)

// Inputs, outputs and system values become locations and components.
#define GLSPV_LOWER_VARYINGS (1 << 5)

// All of those, after which no pointer is left.
#define GLSPV_LOWER_SLOTS 63

// GLSL.std.450 becomes a few primitives.
#define GLSPV_EXPAND_MATH (1 << 8)

// Matrices, structs and arrays become vectors.
#define GLSPV_EXPAND_MATRICES (1 << 9)

// Those and vectors become scalars.
#define GLSPV_EXPAND_VECTORS (1 << 10)

// Every expansion.
#define GLSPV_EXPAND_ALL 1792

// Demotes become discards, and non-uniform indices of resources become constant ones.
#define GLSPV_LOWER_TO_CORE (1 << 16)

// The stages are optimized as one program first, and cleaned up last.
#define GLSPV_LOWER_OPTIMIZED (1 << 17)

// No value.
#define GLSPV_TYPE_VOID 0

// A scalar, vector or matrix.
#define GLSPV_TYPE_NUMERIC 1

// An array.
#define GLSPV_TYPE_ARRAY 2

// A struct or block.
#define GLSPV_TYPE_STRUCT 3

// A pointer.
#define GLSPV_TYPE_POINTER 4

// A texture with its sampler.
#define GLSPV_TYPE_SAMPLED_TEXTURE 5

// A texture alone.
#define GLSPV_TYPE_TEXTURE 6

// A sampler alone.
#define GLSPV_TYPE_SAMPLER 7

// A storage image.
#define GLSPV_TYPE_IMAGE 8

// A matrix lies row by row.
#define GLSPV_IS_ROW_MAJOR 1

// A struct is an interface block.
#define GLSPV_IS_BLOCK (1 << 1)

// A texture or image has layers.
#define GLSPV_IS_ARRAYED (1 << 2)

// It has several samples.
#define GLSPV_IS_MULTISAMPLED (1 << 3)

// It is declared for look-ups that compare.
#define GLSPV_IS_SHADOW (1 << 4)

// GLSL's `bool`.
#define GLSPV_SCALAR_BOOL 0

// GLSL's `int8_t`.
#define GLSPV_SCALAR_I8 1

// GLSL's `int16_t`.
#define GLSPV_SCALAR_I16 2

// GLSL's `int`.
#define GLSPV_SCALAR_I32 3

// GLSL's `int64_t`.
#define GLSPV_SCALAR_I64 4

// GLSL's `uint8_t`.
#define GLSPV_SCALAR_U8 5

// GLSL's `uint16_t`.
#define GLSPV_SCALAR_U16 6

// GLSL's `uint`.
#define GLSPV_SCALAR_U32 7

// GLSL's `uint64_t`.
#define GLSPV_SCALAR_U64 8

// GLSL's `float16_t`.
#define GLSPV_SCALAR_F16 9

// GLSL's `float`.
#define GLSPV_SCALAR_F32 10

// GLSL's `double`.
#define GLSPV_SCALAR_F64 11

// The scalar in `bits`.
#define GLSPV_CONSTANT_SCALAR 0

// Its parts are operands.
#define GLSPV_CONSTANT_COMPOSITE 1

// A composite of zeros.
#define GLSPV_CONSTANT_NULL 2

// Any value will do.
#define GLSPV_CONSTANT_UNDEFINED 3

// An input from the stage before, or an attribute.
#define GLSPV_MODE_INPUT 0

// An output.
#define GLSPV_MODE_OUTPUT 1

// A built-in input that GL supplies.
#define GLSPV_MODE_SYSTEM_VALUE 2

// A loose uniform, sampler or image.
#define GLSPV_MODE_UNIFORM 3

// A uniform block, or an array of them.
#define GLSPV_MODE_UNIFORM_BLOCK 4

// A storage block, or an array of them.
#define GLSPV_MODE_STORAGE_BLOCK 5

// An atomic counter, or an array of them.
#define GLSPV_MODE_ATOMIC_COUNTER 6

// Vulkan's push constants, which no linked program has.
#define GLSPV_MODE_PUSH_CONSTANT 7

// Memory of the work group.
#define GLSPV_MODE_SHARED 8

// Memory of the invocation.
#define GLSPV_MODE_PRIVATE 9

// A local that is not an SSA value.
#define GLSPV_MODE_FUNCTION 10

// SPIR-V's `Flat`.
#define GLSPV_QUALIFIER_FLAT 1

// SPIR-V's `NoPerspective`.
#define GLSPV_QUALIFIER_NO_PERSPECTIVE (1 << 1)

// SPIR-V's `Centroid`.
#define GLSPV_QUALIFIER_CENTROID (1 << 2)

// SPIR-V's `Sample`.
#define GLSPV_QUALIFIER_SAMPLE (1 << 3)

// SPIR-V's `Patch`.
#define GLSPV_QUALIFIER_PATCH (1 << 4)

// SPIR-V's `Invariant`.
#define GLSPV_QUALIFIER_INVARIANT (1 << 5)

// SPIR-V's `NonWritable`.
#define GLSPV_QUALIFIER_NON_WRITABLE (1 << 6)

// SPIR-V's `NonReadable`.
#define GLSPV_QUALIFIER_NON_READABLE (1 << 7)

// SPIR-V's `Coherent`.
#define GLSPV_QUALIFIER_COHERENT (1 << 8)

// SPIR-V's `Volatile`.
#define GLSPV_QUALIFIER_VOLATILE (1 << 9)

// SPIR-V's `Restrict`.
#define GLSPV_QUALIFIER_RESTRICT (1 << 10)

// SPIR-V's `Aliased`.
#define GLSPV_QUALIFIER_ALIASED (1 << 11)

// SPIR-V's `RelaxedPrecision`.
#define GLSPV_QUALIFIER_RELAXED_PRECISION (1 << 12)

// SPIR-V's `NonUniform`.
#define GLSPV_QUALIFIER_NON_UNIFORM (1 << 13)

// SPIR-V's `NoContraction`.
#define GLSPV_QUALIFIER_NO_CONTRACTION (1 << 14)

// SPIR-V's `PassthroughNV`.
#define GLSPV_QUALIFIER_PASSTHROUGH (1 << 15)

// SPIR-V's `OverrideCoverageNV`.
#define GLSPV_QUALIFIER_OVERRIDE_COVERAGE (1 << 16)

// SPIR-V's `ViewportRelativeNV`.
#define GLSPV_QUALIFIER_VIEWPORT_RELATIVE (1 << 17)

// SPIR-V's `PerVertexKHR`.
#define GLSPV_QUALIFIER_PER_VERTEX (1 << 18)

// SPIR-V's `ExplicitInterpAMD`.
#define GLSPV_QUALIFIER_EXPLICIT_INTERPOLATION (1 << 19)

// A conversion rounds to the nearest even number.
#define GLSPV_QUALIFIER_ROUND_TO_EVEN (1 << 28)

// It rounds towards zero.
#define GLSPV_QUALIFIER_ROUND_TO_ZERO (1 << 29)

// It rounds up.
#define GLSPV_QUALIFIER_ROUND_UP (1 << 30)

// It rounds down.
#define GLSPV_QUALIFIER_ROUND_DOWN 2147483648

// The stage drops fragments, by a discard or a demote.
#define GLSPV_FACT_DISCARDS 1

// It turns invocations into helpers.
#define GLSPV_FACT_DEMOTES (1 << 1)

// It writes `gl_FragDepth`.
#define GLSPV_FACT_WRITES_DEPTH (1 << 2)

// It writes the stencil reference.
#define GLSPV_FACT_WRITES_STENCIL (1 << 3)

// It writes `gl_SampleMask`.
#define GLSPV_FACT_WRITES_SAMPLE_MASK (1 << 4)

// It writes to a storage block, an image or an atomic counter.
#define GLSPV_FACT_WRITES_MEMORY (1 << 5)

// It runs for each sample.
#define GLSPV_FACT_RUNS_PER_SAMPLE (1 << 6)

// It takes values from neighbouring fragments.
#define GLSPV_FACT_NEEDS_DERIVATIVES (1 << 7)

// It has subgroup operations.
#define GLSPV_FACT_NEEDS_SUBGROUP (1 << 8)

// Its invocations wait for one another.
#define GLSPV_FACT_HAS_BARRIER (1 << 9)

// It writes a fragment output of index 1.
#define GLSPV_FACT_DUAL_SOURCE (1 << 10)

// In a field of a table: there is none.
#define GLSPV_NONE 4294967295

// Core arithmetic, with the operands of the SPIR-V opcode in `code`.
#define GLSPV_OP_ALU 0

// The function of GLSL.std.450 whose number is `code`.
#define GLSPV_OP_MATH 1

// A barrier, or a geometry or subgroup operation, by `code`. `immediate` is its GroupOperation.
#define GLSPV_OP_INTRINSIC 2

// One operand for each predecessor, which its `block` names.
#define GLSPV_OP_PHI 3

// (value)
#define GLSPV_OP_COPY 4

// (parts)
#define GLSPV_OP_CONSTRUCT 5

// (composite): its part `immediate`.
#define GLSPV_OP_EXTRACT 6

// (composite, part): with part `immediate` replaced.
#define GLSPV_OP_INSERT 7

// (vector, vector): each byte of `immediate`, from the lowest, picks a component.
#define GLSPV_OP_SHUFFLE 8

// Ends the invocation, where a block cannot.
#define GLSPV_OP_DISCARD 9

// (block index, byte offset). The mode of `variable` tells a uniform from a storage block.
#define GLSPV_OP_BLOCK_LOAD 10

// (block index, byte offset, value)
#define GLSPV_OP_BLOCK_STORE 11

// (block index, byte offset, scope, semantics, ...): `code` is the SPIR-V opcode of any atomic.
#define GLSPV_OP_BLOCK_ATOMIC 12

// (block index): the bytes that are bound.
#define GLSPV_OP_BLOCK_SIZE 13

// (byte offset into the default block)
#define GLSPV_OP_UNIFORM_LOAD 14

// (index): a texture.
#define GLSPV_OP_SAMPLER_AT 15

// (index): a storage image.
#define GLSPV_OP_IMAGE_AT 16

// (binding, byte offset, scope, semantics, ...)
#define GLSPV_OP_COUNTER_ATOMIC 17

// (byte offset)
#define GLSPV_OP_SHARED_LOAD 18

// (byte offset, value)
#define GLSPV_OP_SHARED_STORE 19

// (byte offset, scope, semantics, ...)
#define GLSPV_OP_SHARED_ATOMIC 20

// (byte offset)
#define GLSPV_OP_PRIVATE_LOAD 21

// (byte offset, value)
#define GLSPV_OP_PRIVATE_STORE 22

// (vertex, location, component), of `builtIn` if that is not GLSPV_NONE.
#define GLSPV_OP_INPUT_LOAD 23

// (vertex, location, component, sample, offset or vertex): `immediate` is a GLSPV_AT_*.
#define GLSPV_OP_INPUT_INTERPOLATE 24

// (vertex, location, component)
#define GLSPV_OP_OUTPUT_LOAD 25

// (vertex, location, component, value)
#define GLSPV_OP_OUTPUT_STORE 26

// (texture, coordinate, sources...): `code` is the SPIR-V opcode, and `immediate` has GLSPV_SOURCE_*.
#define GLSPV_OP_TEXTURE 27

// (texture with sampler)
#define GLSPV_OP_TEXTURE_OF 28

// (texture, sampler)
#define GLSPV_OP_COMBINE_SAMPLER 29

// (texture, level if it has levels)
#define GLSPV_OP_TEXTURE_SIZE 30

// (texture)
#define GLSPV_OP_TEXTURE_LEVELS 31

// (texture)
#define GLSPV_OP_TEXTURE_SAMPLES 32

// (image)
#define GLSPV_OP_IMAGE_SIZE 33

// (image)
#define GLSPV_OP_IMAGE_SAMPLES 34

// (image, four coordinates, sample): `code` tells whether it is sparse.
#define GLSPV_OP_IMAGE_LOAD 35

// (image, four coordinates, sample, four components)
#define GLSPV_OP_IMAGE_STORE 36

// (image, four coordinates, sample, scope, semantics, ...)
#define GLSPV_OP_IMAGE_ATOMIC 37

// A pointer to `variable`. This and all that follow are gone after GLSPV_LOWER_SLOTS.
#define GLSPV_OP_VARIABLE 38

// (pointer): to member `immediate`.
#define GLSPV_OP_MEMBER 39

// (pointer, index)
#define GLSPV_OP_ELEMENT 40

// (pointer)
#define GLSPV_OP_LOAD 41

// (pointer, value)
#define GLSPV_OP_STORE 42

// (pointer, scope, semantics, ...)
#define GLSPV_OP_ATOMIC 43

// (pointer, sample, offset or vertex): `immediate` is a GLSPV_AT_*.
#define GLSPV_OP_INTERPOLATE 44

// (variable pointer)
#define GLSPV_OP_CAST 45

// (pointer, index): steps by the stride `immediate`.
#define GLSPV_OP_POINTER_ELEMENT 46

// (pointer, pointer): `code` is OpPtrEqual or OpPtrNotEqual.
#define GLSPV_OP_COMPARE_POINTERS 47

// (pointer, pointer): in strides of `immediate`.
#define GLSPV_OP_POINTER_DIFFERENCE 48

// `interpolateAtCentroid`.
#define GLSPV_AT_CENTROID 0

// `interpolateAtSample`.
#define GLSPV_AT_SAMPLE 1

// `interpolateAtOffset`.
#define GLSPV_AT_OFFSET 2

// The value at one vertex of the primitive.
#define GLSPV_AT_VERTEX 3

// The reference of a depth comparison. Sources follow the coordinate in the order of these bits.
#define GLSPV_SOURCE_COMPARATOR 1

// Which component a gather reads.
#define GLSPV_SOURCE_COMPONENT (1 << 1)

// What to add to the implicit level.
#define GLSPV_SOURCE_BIAS (1 << 2)

// An explicit level.
#define GLSPV_SOURCE_LOD (1 << 3)

// Two operands: along x, then along y.
#define GLSPV_SOURCE_GRADIENTS (1 << 4)

// A constant offset in texels.
#define GLSPV_SOURCE_CONSTANT_OFFSET (1 << 5)

// An offset that need not be constant.
#define GLSPV_SOURCE_OFFSET (1 << 6)

// A constant array of four offsets.
#define GLSPV_SOURCE_CONSTANT_OFFSETS (1 << 7)

// Which sample to fetch.
#define GLSPV_SOURCE_SAMPLE (1 << 8)

// The least level.
#define GLSPV_SOURCE_MIN_LOD (1 << 9)

// To its one target.
#define GLSPV_EXIT_BRANCH 0

// To its first target if the operand is true, and otherwise to its second.
#define GLSPV_EXIT_IF 1

// To the target whose `value` the operand has, or else to the last.
#define GLSPV_EXIT_SWITCH 2

// The invocation ends.
#define GLSPV_EXIT_RETURN 3

// The invocation ends, and its fragment is dropped.
#define GLSPV_EXIT_DISCARD 4

// Control never gets here.
#define GLSPV_EXIT_UNREACHABLE 5

// The `binaryFormat` of glspv's program binaries. It lies outside the range of GL's own enums.
#define GLSPV_PROGRAM_BINARY_FORMAT 1196642390

// The bytes of the default uniform block.
#define GLSPV_STORE_BYTES 1

// The texture unit of each sampler, by the index that glspvGetUniformSlot gives.
#define GLSPV_STORE_SAMPLER_UNITS 2

// The image unit of each image, likewise.
#define GLSPV_STORE_IMAGE_UNITS 4

// The binding of each uniform block, by its resource index.
#define GLSPV_STORE_UNIFORM_BLOCK_BINDINGS 8

// The binding of each storage block, likewise.
#define GLSPV_STORE_STORAGE_BLOCK_BINDINGS 16

// The buffer of the loose uniforms.
#define GLSPV_RESOURCE_DEFAULT_BLOCK 0

// A uniform block, or an array of them.
#define GLSPV_RESOURCE_UNIFORM_BLOCK 1

// A storage block, or an array of them.
#define GLSPV_RESOURCE_STORAGE_BLOCK 2

// An atomic counter buffer.
#define GLSPV_RESOURCE_COUNTER_BUFFER 3

// A sampler uniform, or an array of them.
#define GLSPV_RESOURCE_SAMPLER 4

// An image uniform, or an array of them.
#define GLSPV_RESOURCE_IMAGE 5

// Where glspv's push constants start: a multiple of 16. 0 by default.
#define GLSPV_VULKAN_PUSH_CONSTANT_OFFSET 0

// GL_PATCH_VERTICES, for the control stage that is made if a program lacks one. 3 by default.
#define GLSPV_VULKAN_PATCH_VERTICES 1

// 0 for a separable program that another's tessellation or geometry stage follows. 1 by default.
#define GLSPV_VULKAN_FEEDS_RASTERIZER 2

// 1 branches on each dynamic index into an array of samplers or images.
#define GLSPV_VULKAN_CONSTANT_IMAGE_INDICES 3

// 1 makes each uniform or storage block a plain array of words.
#define GLSPV_VULKAN_FLAT_BLOCKS 4

// 1 if the first row of the Vulkan image is GL's top row, as a window needs.
#define GLSPV_DRAW_FLIPPED 0

// The framebuffer's height in pixels.
#define GLSPV_DRAW_HEIGHT 1

// 1 if glClipControl's origin is GL_UPPER_LEFT.
#define GLSPV_DRAW_CLIP_ORIGIN_UPPER_LEFT 2

// 1 if glClipControl's depth is GL_ZERO_TO_ONE.
#define GLSPV_DRAW_DEPTH_ZERO_TO_ONE 3

// 1 if GL_POINT_SPRITE_COORD_ORIGIN is GL_LOWER_LEFT.
#define GLSPV_DRAW_POINT_ORIGIN_LOWER_LEFT 4

// 1 if GL_PROGRAM_POINT_SIZE is enabled.
#define GLSPV_DRAW_PROGRAM_POINT_SIZE 5

// The size of glPointSize.
#define GLSPV_DRAW_POINT_SIZE 6

// Bit i is set if GL_CLIP_DISTANCEi is enabled.
#define GLSPV_DRAW_CLIP_DISTANCES 7

// 1 if the draw has indices.
#define GLSPV_DRAW_INDEXED 8

// For counter buffer `index`, below 16: the words from its descriptor's offset to GL's, below 256.
#define GLSPV_DRAW_COUNTER_OFFSET 9

// Element `index` of GL_PATCH_DEFAULT_OUTER_LEVEL.
#define GLSPV_DRAW_OUTER_LEVEL 10

// Element `index` of GL_PATCH_DEFAULT_INNER_LEVEL.
#define GLSPV_DRAW_INNER_LEVEL 11

// One entry for the whole: STAGES, API_VERSION, and PATCH_VERTICES if glspv made the control stage.
#define GLSPV_LAYOUT_PROGRAM 0

// The descriptors: SET, BINDING, DESCRIPTOR_TYPE, COUNT, STAGES, RESOURCE, and a sampler's or image's
// TYPE. glspvGetVulkanElement says what belongs in them.
#define GLSPV_LAYOUT_DESCRIPTORS 1

// No entry, or one: SIZE. Its bytes are those of the program's default block.
#define GLSPV_LAYOUT_DEFAULT_BLOCK 2

// No range, or one: OFFSET, SIZE and STAGES.
#define GLSPV_LAYOUT_PUSH_CONSTANTS 3

// The vertex attributes: GL_LOCATION, LOCATION, COMPONENT, OFFSET, WORDS and TYPE.
#define GLSPV_LAYOUT_ATTRIBUTES 4

// The transform feedback buffers: BINDING, STRIDE and STREAM.
#define GLSPV_LAYOUT_CAPTURE_BUFFERS 5

// The device features that the code needs. They have only names.
#define GLSPV_LAYOUT_FEATURES 6

// The device extensions, likewise.
#define GLSPV_LAYOUT_EXTENSIONS 7

// The subgroup operations, likewise.
#define GLSPV_LAYOUT_SUBGROUP_OPERATIONS 8

// The uniforms in the default block: TYPE, LOCATION, COUNT, OFFSET, STRIDE and MATRIX_STRIDE.
#define GLSPV_LAYOUT_DEFAULT_BLOCK_MEMBERS 9

// The default block's first 32-bit words after the link: VALUE. The rest are 0.
#define GLSPV_LAYOUT_INITIAL_WORDS 10

// The push constants that the code reads: TYPE, and OFFSET from the start of their range.
#define GLSPV_LAYOUT_PUSH_CONSTANT_MEMBERS 11

// The keys of layout.json. A descriptor set.
#define GLSPV_KEY_SET 0

// A binding in a set, or a transform feedback binding.
#define GLSPV_KEY_BINDING 1

// A VkDescriptorType.
#define GLSPV_KEY_DESCRIPTOR_TYPE 2

// The number of elements of a descriptor or uniform.
#define GLSPV_KEY_COUNT 3

// VkShaderStageFlags.
#define GLSPV_KEY_STAGES 4

// A GLSPV_RESOURCE_* value.
#define GLSPV_KEY_RESOURCE 5

// GL's enum for a type.
#define GLSPV_KEY_TYPE 6

// An offset in bytes.
#define GLSPV_KEY_OFFSET 7

// A size in bytes.
#define GLSPV_KEY_SIZE 8

// An attribute's index in GL.
#define GLSPV_KEY_GL_LOCATION 9

// An attribute's location in Vulkan, or the location of a uniform.
#define GLSPV_KEY_LOCATION 10

// An attribute's first component.
#define GLSPV_KEY_COMPONENT 11

// The 32-bit words to fetch for a 64-bit attribute, or else 0.
#define GLSPV_KEY_WORDS 12

// Bytes from one captured vertex, or element of a uniform, to the next.
#define GLSPV_KEY_STRIDE 13

// A vertex stream.
#define GLSPV_KEY_STREAM 14

// The oldest Vulkan that takes the modules, as VK_MAKE_API_VERSION packs it.
#define GLSPV_KEY_API_VERSION 15

// The size of the patches that the control stage passes on.
#define GLSPV_KEY_PATCH_VERTICES 16

// An element's resource index in the program.
#define GLSPV_KEY_INDEX 17

// The binding point or unit that an element has after the link.
#define GLSPV_KEY_GL_BINDING 18

// Bytes from one column of a matrix to the next.
#define GLSPV_KEY_MATRIX_STRIDE 19

// The bits of a word.
#define GLSPV_KEY_VALUE 20

// A warning's stable code, such as "not-portable".
#define GLSPV_WARNING_CODE 0

// What it says, in one line.
#define GLSPV_WARNING_MESSAGE 1

// All of it, as it stands in the info log.
#define GLSPV_WARNING_TEXT 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The bytes, which last until the buffer is destroyed.
const void *glspvGetBufferData(const GlspvBuffer *buffer);

// The number of bytes, without the terminator.
size_t glspvGetBufferSize(const GlspvBuffer *buffer);

// Frees it. Null is ignored.
void glspvDestroyBuffer(GlspvBuffer *buffer);

// Gives one stage's code, which the link has translated, in a GLSPV_CODE_* form. Lowering and
// emitting can fail, as on code that grows too large. It then returns null, and `*error` gets an
// info log, in a buffer to destroy. On success `*error` gets null.
GlspvBuffer *glspvGetCode(const GlspvLinked *linked,
                          GlspvEnum shaderType,
                          GlspvEnum form,
                          GlspvBuffer **error);

// The numbers that glspvAssignByName changed, as the `moves` of `glspv assign --format json`.
GlspvBuffer *glspvGetMovesJson(const GlspvLinked *linked);

// The first context of a share group. It copies `target`.
GlspvContext *glspvCreateContext(const GlspvTarget *target);

// A context that shares its target and objects with `other`. They can be destroyed in any order.
GlspvContext *glspvCreateSharedContext(const GlspvContext *other);

// Releases the context's current program and its pipelines. The group's objects go with its last context.
void glspvDestroyContext(GlspvContext *context);

// Sets whether the group's later links report the names that modules have. They do at first.
void glspvReportNames(const GlspvContext *context, GlspvBoolean enabled);

// Sets whether the group's later links first number by name, as GLSL's linker does. They do not at
// first. A program without names is linked as it is.
void glspvAssignByName(const GlspvContext *context, GlspvBoolean enabled);

// Sets whether the group's later links optimize their code, which glspvGetCode then gives. They do
// not at first. No answer changes, so the code may no longer use a resource that is listed as active.
void glspvOptimizeCode(const GlspvContext *context,
                       GlspvBoolean enabled);

// Has `callback` told of each GL error of this context, for debug output; null for none. It runs on
// the thread of the call that fails, before that returns and with no lock held. The message lasts
// until the callback returns.
void glspvSetErrorCallback(const GlspvContext *context, GlspvErrorCallback callback, void *user);

// glGetError.
GlspvEnum glspvGetError(const GlspvContext *context);

// glUseProgram.
void glspvUseProgram(const GlspvContext *context, GlspvUint program);

// glGetIntegerv, for GL_CURRENT_PROGRAM, GL_PROGRAM_PIPELINE_BINDING, GL_NUM_SPIR_V_EXTENSIONS,
// GL_NUM_PROGRAM_BINARY_FORMATS and GL_PROGRAM_BINARY_FORMATS. Each has one value.
void glspvGetIntegerv(const GlspvContext *context, GlspvEnum pname, GlspvInt *data);

// glGetStringi, for GL_SPIR_V_EXTENSIONS: those of the target. The string lasts as long as the group.
const char *glspvGetStringi(const GlspvContext *context,
                            GlspvEnum name,
                            GlspvUint index);

// Whether `name` is a shader that was last given a binary, or a program last linked from one.
// A driver that also compiles GLSL answers for all other objects itself.
GlspvBoolean glspvOwns(const GlspvContext *context, GlspvUint name);

// Forgets a shader's module or a program's link. Call it from glShaderSource, and from
// glProgramBinary with a format of the driver's own.
void glspvDisown(const GlspvContext *context, GlspvUint name);

// A converter without shaders, with the default options. Free it with glspvDestroyConverter.
GlspvConverter *glspvCreateConverter(void);

// Frees a converter. What glspvConvert made from it stays valid. Null is ignored.
void glspvDestroyConverter(GlspvConverter *converter);

// Takes a copy of one stage, with the arguments of glShaderBinary and glSpecializeShader. The
// constants stay open, and the values become their defaults.
void glspvAddVulkanShader(GlspvConverter *converter,
                          GlspvEnum shaderType,
                          const void *binary,
                          GlspvSizei length,
                          const char *entryPoint,
                          GlspvUint count,
                          const GlspvUint *constantIndices,
                          const GlspvUint *constantValues);

// `yAxis` is a GLSPV_Y_* value. `mapDepth` maps Vulkan's 0 to 1 into GL's default of -1 to 1.
void glspvSetCoordinates(GlspvConverter *converter, GlspvEnum yAxis, GlspvBoolean mapDepth);

// Whether to optimize the stages as one program, so that they must be used together. Off by default.
void glspvSetOptimize(GlspvConverter *converter,
                      GlspvBoolean optimize);

// Pins a descriptor in a GLSPV_SPACE_*. A texture and sampler pair takes glspvSetPins.
void glspvPinBinding(GlspvConverter *converter,
                     GlspvEnum space,
                     GlspvUint set,
                     GlspvUint binding,
                     GlspvUint glBinding);

// Replaces all pins with those of a bindings.json, such as glspvGetBindingsJson gives.
void glspvSetPins(GlspvConverter *converter, const char *json);

// Converts the shaders as one program. On failure it returns null, and `*error` gets the reason,
// in a buffer to destroy. On success `*error` gets null.
GlspvConverted *glspvConvert(const GlspvConverter *converter, GlspvBuffer **error);

// Frees the result of a conversion, and the modules in it. Null is ignored.
void glspvDestroyConverted(GlspvConverted *converted);

// One stage's GL module, whose entry point has kept its name. Null if there is no such stage.
GlspvBuffer *glspvGetConvertedCode(const GlspvConverted *converted, GlspvEnum shaderType);

// The conversion's warnings as text, which is empty if there are none.
GlspvBuffer *glspvGetConvertWarnings(const GlspvConverted *converted);

// The text of bindings.json.
GlspvBuffer *glspvGetBindingsJson(const GlspvConverted *converted);

// How many entries a GLSPV_SPACE_* has.
GlspvUint glspvGetBindingCount(const GlspvConverted *converted, GlspvEnum space);

// Writes one GLSPV_FIELD_* of an entry. False if there is no such entry, or it lacks the field.
GlspvBoolean glspvGetBindingField(const GlspvConverted *converted,
                                  GlspvEnum space,
                                  GlspvUint index,
                                  GlspvEnum field,
                                  GlspvUint *value);

// Reflects a linked program. On failure it returns null, and `*error` gets the reason, in a buffer
// to destroy. On success `*error` gets null.
GlspvReflection *glspvReflectLinked(const GlspvLinked *linked, GlspvBuffer **error);

// The same for the shaders that glspvAddVulkanShader has taken, as they are: with their own sets,
// bindings and push constants.
GlspvReflection *glspvReflectVulkanShaders(const GlspvConverter *converter, GlspvBuffer **error);

// The same for one entry point of a module, for GL or for Vulkan, with no constant set.
GlspvReflection *glspvReflectModule(GlspvEnum shaderType,
                                    const void *binary,
                                    GlspvSizei length,
                                    const char *entryPoint,
                                    GlspvBuffer **error);

// Frees it. Null is ignored.
void glspvDestroyReflection(GlspvReflection *reflection);

// All of it, as the `reflection` of `glspv link --format json`.
GlspvBuffer *glspvGetReflectionJson(const GlspvReflection *reflection);

// The index in the JSON's `blocks` of the first block called `name`, or else of the first whose
// instance is. GL_INVALID_INDEX if there is none.
GlspvUint glspvFindBlock(const GlspvReflection *reflection, const char *name);

// The bytes to allocate for a block, with `count` elements in its runtime array if it has one.
// 0 if there is no such block.
size_t glspvGetBlockSize(const GlspvReflection *reflection, GlspvUint block, size_t count);

// Resolves a path such as `lights[3].position`. An array without an index is a run of values, and
// so is `lights[].position`. `error` is as for glspvReflectLinked.
GlspvField *glspvFindField(const GlspvReflection *reflection,
                           GlspvUint block,
                           const char *path,
                           GlspvBuffer **error);

// Frees it. Null is ignored.
void glspvDestroyField(GlspvField *field);

// Writes its GL_TYPE (0 for a struct), GL_OFFSET, GL_ARRAY_SIZE (0 for a runtime array),
// GL_ARRAY_STRIDE, GL_MATRIX_STRIDE or GL_IS_ROW_MAJOR. False for any other property.
GlspvBoolean glspvGetFieldProperty(const GlspvField *field, GlspvEnum property, GlspvUint *value);

// Stores `count` values in the field's elements from `first` on. `buffer` holds the whole block,
// and does not overlap `values`. These are of `valueType`, such as GL_FLOAT_VEC3, without padding,
// and matrices go column by column. It allocates nothing.
//
// Returns GL_NO_ERROR; GL_INVALID_OPERATION for another type than the field's; or GL_INVALID_VALUE
// for a null pointer, or an element past the array's or the buffer's end. Then nothing is written.
GlspvEnum glspvWriteField(const GlspvField *field,
                          void *buffer,
                          size_t bufferSize,
                          GlspvEnum valueType,
                          size_t first,
                          size_t count,
                          const void *values);

// Function bodies are checked too. The info log of a link that succeeds holds its warnings.
// No lock is held while it links, so other threads can link and query meanwhile.
void glspvLinkProgram(const GlspvContext *context, GlspvUint program);

// The first step of glspvLinkProgram: takes the inputs. Null after a GL error. The program's
// GL_COMPLETION_STATUS_ARB is false until the link is finished or destroyed.
GlspvLink *glspvBeginLink(const GlspvContext *context, GlspvUint program);

// Whether any of the link's shaders is owned by glspv. If none is, the link is the driver's.
GlspvBoolean glspvOwnsLink(const GlspvLink *link);

// Links, unless that is done already, and gives what was made; null if the link fails.
GlspvLinked *glspvRunLink(GlspvLink *link);

// Makes the link fail with `infoLog`, for a driver whose back end refuses the code.
void glspvRejectLink(GlspvLink *link, const char *infoLog);

// The last step: runs the link if need be, installs its outcome, and destroys it. A link of
// another share group is GL_INVALID_OPERATION. One that a later link has overtaken has no effect.
void glspvFinishLink(const GlspvContext *context, GlspvLink *link);

// Cancels a link that has not been finished.
void glspvDestroyLink(GlspvLink *link);

// What the program's last link made. Null, with GL_INVALID_OPERATION, if it is not linked.
GlspvLinked *glspvGetLinked(const GlspvContext *context, GlspvUint program);

// Frees it. Null is ignored.
void glspvDestroyLinked(GlspvLinked *linked);

// A number that is the same for two GlspvLinked exactly if one link made both, for as long as either
// lives. A driver can find its compiled code by it. It is 0 for null.
size_t glspvGetLinkId(const GlspvLinked *linked);

// Whether the program has a stage of that type.
GlspvBoolean glspvHasStage(const GlspvLinked *linked, GlspvEnum shaderType);

// glGetProgramiv of a link's resources, stage state, GL_PROGRAM_SEPARABLE or
// GL_PROGRAM_BINARY_LENGTH. Like the next three, it returns the GL error, and records it nowhere.
GlspvEnum glspvGetLinkediv(const GlspvLinked *linked, GlspvEnum pname, GlspvInt *params);

// glGetProgramInterfaceiv.
GlspvEnum glspvGetLinkedInterfaceiv(const GlspvLinked *linked,
                                    GlspvEnum programInterface,
                                    GlspvEnum pname,
                                    GlspvInt *params);

// glGetProgramResourceName.
GlspvEnum glspvGetLinkedResourceName(const GlspvLinked *linked,
                                     GlspvEnum programInterface,
                                     GlspvUint index,
                                     GlspvSizei bufSize,
                                     GlspvSizei *length,
                                     char *name);

// glGetProgramResourceiv. A block's GL_BUFFER_BINDING is the one that it has now.
GlspvEnum glspvGetLinkedResourceiv(const GlspvLinked *linked,
                                   GlspvEnum programInterface,
                                   GlspvUint index,
                                   GlspvSizei propCount,
                                   const GlspvEnum *props,
                                   GlspvSizei count,
                                   GlspvSizei *length,
                                   GlspvInt *params);

// glGetProgramResourceIndex; GL_INVALID_INDEX also where GL has an error.
GlspvUint glspvGetLinkedResourceIndex(const GlspvLinked *linked,
                                      GlspvEnum programInterface,
                                      const char *name);

// glGetProgramResourceLocation; -1 also where GL has an error.
GlspvInt glspvGetLinkedResourceLocation(const GlspvLinked *linked,
                                        GlspvEnum programInterface,
                                        const char *name);

// glGetProgramResourceLocationIndex; -1 also where GL has an error.
GlspvInt glspvGetLinkedResourceLocationIndex(const GlspvLinked *linked,
                                             GlspvEnum programInterface,
                                             const char *name);

// Lowers a copy of the program's code: each stage becomes one function in SSA form, with offsets
// into its blocks, and then goes through the GLSPV_LOWER_* and GLSPV_EXPAND_* bits of `steps`.
// If that fails it returns null, and `*error` gets an info log to destroy; otherwise null.
GlspvLowered *glspvLower(const GlspvLinked *linked, GlspvEnum steps, GlspvBuffer **error);

// The tables of one stage, which last until `lowered` is destroyed. Null if it has no such stage.
const GlspvStageTables *glspvGetStageTables(const GlspvLowered *lowered, GlspvEnum shaderType);

// The same as text, as `glspv ir` prints it. Null if there is no such stage, or it is too large.
GlspvBuffer *glspvGetLoweredText(const GlspvLowered *lowered, GlspvEnum shaderType);

// Frees it. Null is ignored.
void glspvDestroyLowered(GlspvLowered *lowered);

// glGetUniformLocation.
GlspvInt glspvGetUniformLocation(const GlspvContext *context, GlspvUint program, const char *name);

// glGetUniformIndices.
void glspvGetUniformIndices(const GlspvContext *context,
                            GlspvUint program,
                            GlspvSizei count,
                            const char *const *names,
                            GlspvUint *indices);

// glGetActiveUniform.
void glspvGetActiveUniform(const GlspvContext *context,
                           GlspvUint program,
                           GlspvUint index,
                           GlspvSizei bufSize,
                           GlspvSizei *length,
                           GlspvInt *size,
                           GlspvEnum *type,
                           char *name);

// glGetActiveUniformName.
void glspvGetActiveUniformName(const GlspvContext *context,
                               GlspvUint program,
                               GlspvUint index,
                               GlspvSizei bufSize,
                               GlspvSizei *length,
                               char *name);

// glGetActiveUniformsiv.
void glspvGetActiveUniformsiv(const GlspvContext *context,
                              GlspvUint program,
                              GlspvSizei count,
                              const GlspvUint *indices,
                              GlspvEnum pname,
                              GlspvInt *params);

// glGetUniformBlockIndex.
GlspvUint glspvGetUniformBlockIndex(const GlspvContext *context,
                                    GlspvUint program,
                                    const char *name);

// glGetActiveUniformBlockName.
void glspvGetActiveUniformBlockName(const GlspvContext *context,
                                    GlspvUint program,
                                    GlspvUint index,
                                    GlspvSizei bufSize,
                                    GlspvSizei *length,
                                    char *name);

// glGetActiveUniformBlockiv.
void glspvGetActiveUniformBlockiv(const GlspvContext *context,
                                  GlspvUint program,
                                  GlspvUint index,
                                  GlspvEnum pname,
                                  GlspvInt *params);

// glGetActiveAtomicCounterBufferiv.
void glspvGetActiveAtomicCounterBufferiv(const GlspvContext *context,
                                         GlspvUint program,
                                         GlspvUint index,
                                         GlspvEnum pname,
                                         GlspvInt *params);

// glGetActiveAttrib.
void glspvGetActiveAttrib(const GlspvContext *context,
                          GlspvUint program,
                          GlspvUint index,
                          GlspvSizei bufSize,
                          GlspvSizei *length,
                          GlspvInt *size,
                          GlspvEnum *type,
                          char *name);

// glGetAttribLocation.
GlspvInt glspvGetAttribLocation(const GlspvContext *context, GlspvUint program, const char *name);

// glGetFragDataLocation.
GlspvInt glspvGetFragDataLocation(const GlspvContext *context, GlspvUint program, const char *name);

// glGetFragDataIndex.
GlspvInt glspvGetFragDataIndex(const GlspvContext *context, GlspvUint program, const char *name);

// glGetTransformFeedbackVarying.
void glspvGetTransformFeedbackVarying(const GlspvContext *context,
                                      GlspvUint program,
                                      GlspvUint index,
                                      GlspvSizei bufSize,
                                      GlspvSizei *length,
                                      GlspvInt *size,
                                      GlspvEnum *type,
                                      char *name);

// Whether `count` linked programs, each with all its stages, make a pipeline: their stages are in
// order, their interfaces match, and they keep to the combined limits. A name that is 0 or is
// repeated is skipped, so `programs` can hold the program of each stage. `*infoLog` gets the errors
// or else any warnings, in a buffer to destroy, or null after a GL error. A program that is not
// linked is GL_INVALID_OPERATION. No lock is held while it checks.
GlspvBoolean glspvCheckPipeline(const GlspvContext *context,
                                GlspvSizei count,
                                const GlspvUint *programs,
                                GlspvBuffer **infoLog);

// glValidateProgramPipeline, for a driver that keeps pipelines itself. `stages` has six programs, or
// null for none: those of the vertex, control, evaluation, geometry, fragment and compute stage.
// `*infoLog` gets the errors or else any warnings, in a buffer to destroy.
GlspvBoolean glspvValidateStages(const GlspvLinked *const *stages,
                                 GlspvBuffer **infoLog);

// glGenProgramPipelines.
void glspvGenProgramPipelines(const GlspvContext *context, GlspvSizei n, GlspvUint *pipelines);

// glCreateProgramPipelines.
void glspvCreateProgramPipelines(const GlspvContext *context, GlspvSizei n, GlspvUint *pipelines);

// glDeleteProgramPipelines.
void glspvDeleteProgramPipelines(const GlspvContext *context,
                                 GlspvSizei n,
                                 const GlspvUint *pipelines);

// glIsProgramPipeline.
GlspvBoolean glspvIsProgramPipeline(const GlspvContext *context, GlspvUint pipeline);

// glBindProgramPipeline.
void glspvBindProgramPipeline(const GlspvContext *context, GlspvUint pipeline);

// glUseProgramStages.
void glspvUseProgramStages(const GlspvContext *context,
                           GlspvUint pipeline,
                           GlspvUint stages,
                           GlspvUint program);

// glActiveShaderProgram.
void glspvActiveShaderProgram(const GlspvContext *context, GlspvUint pipeline, GlspvUint program);

// glValidateProgramPipeline. It also fails where the interfaces of two programs do not match.
void glspvValidateProgramPipeline(const GlspvContext *context, GlspvUint pipeline);

// glGetProgramPipelineiv.
void glspvGetProgramPipelineiv(const GlspvContext *context,
                               GlspvUint pipeline,
                               GlspvEnum pname,
                               GlspvInt *params);

// glGetProgramPipelineInfoLog.
void glspvGetProgramPipelineInfoLog(const GlspvContext *context,
                                    GlspvUint pipeline,
                                    GlspvSizei bufSize,
                                    GlspvSizei *length,
                                    char *infoLog);

// Whether the current program or the bound pipeline can draw. If not, a draw is
// GL_INVALID_OPERATION, which this records. Interfaces that do not match are no error here.
GlspvBoolean glspvValidateDraw(const GlspvContext *context);

// Likewise for a dispatch. It needs a compute stage, and does not mind graphics stages that disagree
// on their primitives or have too many varyings.
GlspvBoolean glspvValidateDispatch(const GlspvContext *context);

// What runs the stage of that type now, from the current program or else the bound pipeline; null
// if nothing does. A link that has failed since does not change it.
GlspvLinked *glspvGetActiveLinked(const GlspvContext *context, GlspvEnum shaderType);

// glGetProgramBinary.
void glspvGetProgramBinary(const GlspvContext *context,
                           GlspvUint program,
                           GlspvSizei bufSize,
                           GlspvSizei *length,
                           GlspvEnum *binaryFormat,
                           void *binary);

// A binary that is damaged, or comes from another version of glspv or another target, is no GL
// error: it fails the link, and the info log says why. No lock is held while it is linked.
void glspvProgramBinary(const GlspvContext *context,
                        GlspvUint program,
                        GlspvEnum binaryFormat,
                        const void *binary,
                        GlspvSizei length);

// The first step of glspvProgramBinary, which the steps after glspvBeginLink follow. It copies the
// bytes. Null after a GL error.
GlspvLink *glspvBeginProgramBinary(const GlspvContext *context,
                                   GlspvUint program,
                                   GlspvEnum binaryFormat,
                                   const void *binary,
                                   GlspvSizei length);

// glCreateProgram.
GlspvUint glspvCreateProgram(const GlspvContext *context);

// For a driver that picks names itself. A name that is 0 or in use is GL_INVALID_VALUE.
void glspvCreateNamedProgram(const GlspvContext *context, GlspvUint name);

// glDeleteProgram.
void glspvDeleteProgram(const GlspvContext *context, GlspvUint program);

// Defers the program's deletion, as a pipeline of the driver's own must.
void glspvRetainProgram(const GlspvContext *context, GlspvUint program);

// Undoes one glspvRetainProgram.
void glspvReleaseProgram(const GlspvContext *context, GlspvUint program);

// glIsProgram.
GlspvBoolean glspvIsProgram(const GlspvContext *context, GlspvUint program);

// glAttachShader.
void glspvAttachShader(const GlspvContext *context, GlspvUint program, GlspvUint shader);

// glDetachShader.
void glspvDetachShader(const GlspvContext *context, GlspvUint program, GlspvUint shader);

// glProgramParameteri.
void glspvProgramParameteri(const GlspvContext *context,
                            GlspvUint program,
                            GlspvEnum pname,
                            GlspvInt value);

// glValidateProgram.
void glspvValidateProgram(const GlspvContext *context, GlspvUint program);

// Records the outcome of glValidateProgram, for a driver that has checks of its own.
void glspvSetValidation(const GlspvContext *context,
                        GlspvUint program,
                        GlspvBoolean isValid,
                        const char *infoLog);

// glUniformBlockBinding.
void glspvUniformBlockBinding(const GlspvContext *context,
                              GlspvUint program,
                              GlspvUint index,
                              GlspvUint binding);

// glShaderStorageBlockBinding.
void glspvShaderStorageBlockBinding(const GlspvContext *context,
                                    GlspvUint program,
                                    GlspvUint index,
                                    GlspvUint binding);

// glGetProgramiv.
void glspvGetProgramiv(const GlspvContext *context,
                       GlspvUint program,
                       GlspvEnum pname,
                       GlspvInt *params);

// glGetProgramInfoLog.
void glspvGetProgramInfoLog(const GlspvContext *context,
                            GlspvUint program,
                            GlspvSizei bufSize,
                            GlspvSizei *length,
                            char *infoLog);

// glGetAttachedShaders.
void glspvGetAttachedShaders(const GlspvContext *context,
                             GlspvUint program,
                             GlspvSizei maxCount,
                             GlspvSizei *count,
                             GlspvUint *shaders);

// glGetProgramInterfaceiv.
void glspvGetProgramInterfaceiv(const GlspvContext *context,
                                GlspvUint program,
                                GlspvEnum programInterface,
                                GlspvEnum pname,
                                GlspvInt *params);

// glGetProgramResourceIndex.
GlspvUint glspvGetProgramResourceIndex(const GlspvContext *context,
                                       GlspvUint program,
                                       GlspvEnum programInterface,
                                       const char *name);

// glGetProgramResourceName.
void glspvGetProgramResourceName(const GlspvContext *context,
                                 GlspvUint program,
                                 GlspvEnum programInterface,
                                 GlspvUint index,
                                 GlspvSizei bufSize,
                                 GlspvSizei *length,
                                 char *name);

// glGetProgramResourceiv.
void glspvGetProgramResourceiv(const GlspvContext *context,
                               GlspvUint program,
                               GlspvEnum programInterface,
                               GlspvUint index,
                               GlspvSizei propCount,
                               const GlspvEnum *props,
                               GlspvSizei count,
                               GlspvSizei *length,
                               GlspvInt *params);

// glGetProgramResourceLocation.
GlspvInt glspvGetProgramResourceLocation(const GlspvContext *context,
                                         GlspvUint program,
                                         GlspvEnum programInterface,
                                         const char *name);

// glGetProgramResourceLocationIndex.
GlspvInt glspvGetProgramResourceLocationIndex(const GlspvContext *context,
                                              GlspvUint program,
                                              GlspvEnum programInterface,
                                              const char *name);

// glCreateShader.
GlspvUint glspvCreateShader(const GlspvContext *context, GlspvEnum shaderType);

// For a driver that picks names itself. A name that is 0 or in use is GL_INVALID_VALUE.
void glspvCreateNamedShader(const GlspvContext *context, GlspvUint name, GlspvEnum shaderType);

// glDeleteShader.
void glspvDeleteShader(const GlspvContext *context, GlspvUint shader);

// glIsShader.
GlspvBoolean glspvIsShader(const GlspvContext *context, GlspvUint shader);

// Malformed SPIR-V is GL_INVALID_VALUE, and the shaders' info logs say why. No lock is held while
// it is parsed.
void glspvShaderBinary(const GlspvContext *context,
                       GlspvSizei count,
                       const GlspvUint *shaders,
                       GlspvEnum binaryFormat,
                       const void *binary,
                       GlspvSizei length);

// A module that the target refuses leaves GL_COMPILE_STATUS false, and the info log says why.
void glspvSpecializeShader(const GlspvContext *context,
                           GlspvUint shader,
                           const char *entryPoint,
                           GlspvUint count,
                           const GlspvUint *constantIndices,
                           const GlspvUint *constantValues);

// glGetShaderiv.
void glspvGetShaderiv(const GlspvContext *context,
                      GlspvUint shader,
                      GlspvEnum pname,
                      GlspvInt *params);

// glGetShaderInfoLog.
void glspvGetShaderInfoLog(const GlspvContext *context,
                           GlspvUint shader,
                           GlspvSizei bufSize,
                           GlspvSizei *length,
                           char *infoLog);

// glGetProgramStageiv. Every answer is 0.
void glspvGetProgramStageiv(const GlspvContext *context,
                            GlspvUint program,
                            GlspvEnum shaderType,
                            GlspvEnum pname,
                            GlspvInt *values);

// glGetSubroutineIndex. No name is found.
GlspvUint glspvGetSubroutineIndex(const GlspvContext *context,
                                  GlspvUint program,
                                  GlspvEnum shaderType,
                                  const char *name);

// glGetSubroutineUniformLocation. No name is found.
GlspvInt glspvGetSubroutineUniformLocation(const GlspvContext *context,
                                           GlspvUint program,
                                           GlspvEnum shaderType,
                                           const char *name);

// glGetActiveSubroutineName. No index is valid.
void glspvGetActiveSubroutineName(const GlspvContext *context,
                                  GlspvUint program,
                                  GlspvEnum shaderType,
                                  GlspvUint index,
                                  GlspvSizei _bufSize,
                                  GlspvSizei *_length,
                                  char *_name);

// glGetActiveSubroutineUniformName. No index is valid.
void glspvGetActiveSubroutineUniformName(const GlspvContext *context,
                                         GlspvUint program,
                                         GlspvEnum shaderType,
                                         GlspvUint index,
                                         GlspvSizei _bufSize,
                                         GlspvSizei *_length,
                                         char *_name);

// glGetActiveSubroutineUniformiv. No index is valid.
void glspvGetActiveSubroutineUniformiv(const GlspvContext *context,
                                       GlspvUint program,
                                       GlspvEnum shaderType,
                                       GlspvUint index,
                                       GlspvEnum _pname,
                                       GlspvInt *_values);

// glUniformSubroutinesuiv. Only a count of 0 is valid.
void glspvUniformSubroutinesuiv(const GlspvContext *context,
                                GlspvEnum shaderType,
                                GlspvSizei count,
                                const GlspvUint *_indices);

// glGetUniformSubroutineuiv. No location is valid.
void glspvGetUniformSubroutineuiv(const GlspvContext *context,
                                  GlspvEnum shaderType,
                                  GlspvInt location,
                                  GlspvUint *_params);

// The built-in target "desktop", "portable", "gl46-min" or "vulkan"; null for any other name.
GlspvTarget *glspvCreateTarget(const char *name);

// Reads the text of a target file. On failure it returns null, and `*error` gets the line and the
// cause, in a buffer to destroy. On success `*error` gets null.
GlspvTarget *glspvParseTarget(const char *text, GlspvBuffer **error);

// Frees it. Null is ignored.
void glspvDestroyTarget(GlspvTarget *target);

// Names the `n`th limit that a target has; false past the last. `*index` gets the index for
// glGetIntegeri_v, or -1 for a limit that glGetIntegerv answers.
GlspvBoolean glspvEnumerateLimits(GlspvUint n, GlspvEnum *pname, GlspvInt *index);

// The value of a GL_MAX_* limit, or -1 if targets have no such limit. `index` is -1 for a limit
// that has none.
GlspvInt glspvGetLimit(const GlspvTarget *target, GlspvEnum pname, GlspvInt index);

// Sets a limit; false if targets have no such limit, or if `value` is negative.
GlspvBoolean glspvSetLimit(GlspvTarget *target, GlspvEnum pname, GlspvInt index, GlspvInt value);

// Where the uniform at `location` is kept: its byte offset in the default block, or a sampler's or
// image's index; -1 if no uniform is there. Each scalar, vector and column starts a row of 16 bytes,
// and a bool is a 32-bit 0 or 1. `*matrixStride` gets the bytes between a matrix's columns, or 0.
GlspvInt glspvGetUniformSlot(const GlspvLinked *linked,
                             GlspvInt location,
                             GlspvInt *matrixStride);

// Which GLSPV_STORE_* parts have changed after `*version`, as bits. `*version` becomes the present
// one: start it at 0 for each link, and keep it with your copy. `*offset` and `*size` get the bytes
// from the first changed uniform to the last. If any block is rebound, both bits for bindings are set.
GlspvEnum glspvGetStoreChanges(const GlspvLinked *linked,
                               uint64_t *version,
                               GlspvSizei *offset,
                               GlspvSizei *size);

// Writes the resource index of each loose uniform whose value or unit has changed after `version`,
// in rising order and up to `capacity` of them. Returns how many have changed, or -1 for a bad
// argument. To miss none, first call glspvGetStoreChanges, and give this the version from before.
GlspvSizei glspvGetChangedUniforms(const GlspvLinked *linked,
                                   uint64_t version,
                                   GlspvSizei capacity,
                                   GlspvUint *indices);

// The size in bytes of a GLSPV_STORE_* part; -1 if there is no such part. Each unit and each
// binding is a GlspvUint.
GlspvSizei glspvGetStoreSize(const GlspvLinked *linked, GlspvEnum part);

// Copies `size` bytes of a GLSPV_STORE_* part, from `offset` on; false if it does not have them.
GlspvBoolean glspvReadStore(const GlspvLinked *linked,
                            GlspvEnum part,
                            GlspvSizei offset,
                            GlspvSizei size,
                            void *data);

// The size of the location table: one more than the highest location that has a uniform or is
// ignored.
GlspvInt glspvGetLocationCount(const GlspvLinked *linked);

// Whether glUniform* does nothing at `location`, without an error: it is -1, or only an unused
// uniform declares it. Any other location without a uniform is GL_INVALID_OPERATION.
GlspvBoolean glspvIgnoresLocation(const GlspvLinked *linked, GlspvInt location);

// The index of the uniform at `location`, and which of its elements is there; false if none is.
GlspvBoolean glspvGetUniformAt(const GlspvLinked *linked,
                               GlspvInt location,
                               GlspvUint *index,
                               GlspvUint *element);

// The type of the components at `location`, such as GL_FLOAT, and how many there are; 0 if no
// uniform is there. A vector is one column, and a sampler or image is one GL_INT.
GlspvEnum glspvGetUniformShape(const GlspvLinked *linked,
                               GlspvInt location,
                               GlspvInt *columns,
                               GlspvInt *rows);

// The declared initial value at `location`, and its length in words; null if there is none, and
// the value starts as zero. It lasts as long as `linked`. Matrices go column by column. A 64-bit
// component takes two words, low word first, and any other one.
const GlspvUint *glspvGetUniformInitializer(const GlspvLinked *linked,
                                            GlspvInt location,
                                            GlspvSizei *wordCount);

// The unit that the sampler or image at `location` starts with; -1 if none is there.
GlspvInt glspvGetUniformUnit(const GlspvLinked *linked, GlspvInt location);

// The binding that a block or an atomic counter buffer has in the emitted code, whatever the
// application has set since; -1 if there is no such resource.
GlspvInt glspvGetDeclaredBinding(const GlspvLinked *linked,
                                 GlspvEnum programInterface,
                                 GlspvUint index);

// The library's version as "MAJOR.MINOR.PATCH", the same that pkg-config gives. It is never freed.
const char *glspvGetVersion(void);

// The default options. Free them with glspvDestroyVulkanOptions.
GlspvVulkanOptions *glspvCreateVulkanOptions(void);

// Frees them. Null is ignored.
void glspvDestroyVulkanOptions(GlspvVulkanOptions *options);

// Sets a GLSPV_VULKAN_* option. False if there is no such option.
GlspvBoolean glspvSetVulkanOption(GlspvVulkanOptions *options, GlspvEnum option, GlspvUint value);

// Puts the descriptors of a GLSPV_RESOURCE_* in `set`: at the free bindings from `binding` on, or
// with `byGlBinding` at `binding` plus their GL binding or unit. False if there is no such kind.
GlspvBoolean glspvSetVulkanNumbering(GlspvVulkanOptions *options,
                                     GlspvEnum resource,
                                     GlspvUint set,
                                     GlspvUint binding,
                                     GlspvBoolean byGlBinding);

// Gives a place to the descriptor of a GLSPV_RESOURCE_* whose first element has this resource
// `index`. False if there is no such kind.
GlspvBoolean glspvPinVulkanDescriptor(GlspvVulkanOptions *options,
                                      GlspvEnum resource,
                                      GlspvUint index,
                                      GlspvUint set,
                                      GlspvUint binding);

// Writes a program for Vulkan; null `options` are the defaults. On failure it returns null, and
// `*error` gets an info log, in a buffer to destroy. On success `*error` gets null.
GlspvVulkan *glspvEmitVulkan(const GlspvLinked *linked,
                             const GlspvVulkanOptions *options,
                             GlspvBuffer **error);

// Frees it. Null is ignored.
void glspvDestroyVulkan(GlspvVulkan *vulkan);

// One stage's module, whose entry point is "main". Null if there is no such stage.
GlspvBuffer *glspvGetVulkanCode(const GlspvVulkan *vulkan, GlspvEnum shaderType);

// GL's initial state, with a framebuffer of height 0 that is not flipped.
GlspvDrawState *glspvCreateDrawState(void);

// Frees it. Null is ignored.
void glspvDestroyDrawState(GlspvDrawState *state);

// Sets a GLSPV_DRAW_* field; only arrays read `index`. False if there is no such field or element,
// or it cannot hold `value`.
GlspvBoolean glspvSetDrawState(GlspvDrawState *state,
                               GlspvEnum field,
                               GlspvUint index,
                               double value);

// Writes the bytes for vkCmdPushConstants. False, with nothing written, if `bufSize` is less than the
// layout's range.
GlspvBoolean glspvGetPushConstants(const GlspvDrawState *state,
                                   GlspvSizei bufSize,
                                   void *bytes);

// Whether Vulkan's front face is VK_FRONT_FACE_CLOCKWISE, given whether glFrontFace is GL_CW.
GlspvBoolean glspvIsFrontFaceClockwise(const GlspvDrawState *state, GlspvBoolean glIsClockwise);

// Vulkan's `y` for a GL viewport or scissor box.
GlspvInt glspvGetRectangleY(const GlspvDrawState *state, GlspvInt y, GlspvUint height);

// The text of layout.json.
GlspvBuffer *glspvGetVulkanLayoutJson(const GlspvVulkan *vulkan);

// How many entries a GLSPV_LAYOUT_* list has.
GlspvUint glspvGetVulkanCount(const GlspvVulkan *vulkan, GlspvEnum list);

// The name of a descriptor, attribute, member, feature, extension or subgroup operation, or else null.
GlspvBuffer *glspvGetVulkanName(const GlspvVulkan *vulkan,
                                GlspvEnum list,
                                GlspvUint index);

// Writes one GLSPV_KEY_* of an entry. False if there is no such entry, or it lacks the key.
GlspvBoolean glspvGetVulkanValue(const GlspvVulkan *vulkan,
                                 GlspvEnum list,
                                 GlspvUint index,
                                 GlspvEnum key,
                                 GlspvUint *value);

// Writes the INDEX, GL_BINDING or LOCATION of one array element of a descriptor. False if there is no
// such element, or it lacks the key.
GlspvBoolean glspvGetVulkanElement(const GlspvVulkan *vulkan,
                                   GlspvUint descriptor,
                                   GlspvUint element,
                                   GlspvEnum key,
                                   GlspvUint *value);

// How many warnings the link has described.
GlspvUint glspvGetWarningCount(const GlspvLinked *linked);

// A GLSPV_WARNING_* part of a warning, in a buffer to destroy; null if there is no such warning
// or part.
GlspvBuffer *glspvGetWarning(const GlspvLinked *linked, GlspvUint index, GlspvEnum part);

// The shader type that a warning is about; 0 if it is about the whole program, or there is no
// such warning.
GlspvEnum glspvGetWarningStage(const GlspvLinked *linked, GlspvUint index);

// glUniform*, glProgramUniform*, glGetUniform* and glGetnUniform*. None of them allocates.
void glspvUniform1f(const GlspvContext *context, GlspvInt location, float v0);
void glspvUniform1fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const float *value);
void glspvUniform2f(const GlspvContext *context, GlspvInt location, float v0, float v1);
void glspvUniform2fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const float *value);
void glspvUniform3f(const GlspvContext *context, GlspvInt location, float v0, float v1, float v2);
void glspvUniform3fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const float *value);
void glspvUniform4f(const GlspvContext *context, GlspvInt location, float v0, float v1, float v2, float v3);
void glspvUniform4fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const float *value);
void glspvUniformMatrix2fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvUniformMatrix3fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvUniformMatrix4fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvUniformMatrix2x3fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvUniformMatrix2x4fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvUniformMatrix3x2fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvUniformMatrix3x4fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvUniformMatrix4x2fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvUniformMatrix4x3fv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvProgramUniform1f(const GlspvContext *context, GlspvUint program, GlspvInt location, float v0);
void glspvProgramUniform1fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const float *value);
void glspvProgramUniform2f(const GlspvContext *context, GlspvUint program, GlspvInt location, float v0, float v1);
void glspvProgramUniform2fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const float *value);
void glspvProgramUniform3f(const GlspvContext *context, GlspvUint program, GlspvInt location, float v0, float v1, float v2);
void glspvProgramUniform3fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const float *value);
void glspvProgramUniform4f(const GlspvContext *context, GlspvUint program, GlspvInt location, float v0, float v1, float v2, float v3);
void glspvProgramUniform4fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const float *value);
void glspvProgramUniformMatrix2fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvProgramUniformMatrix3fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvProgramUniformMatrix4fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvProgramUniformMatrix2x3fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvProgramUniformMatrix2x4fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvProgramUniformMatrix3x2fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvProgramUniformMatrix3x4fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvProgramUniformMatrix4x2fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvProgramUniformMatrix4x3fv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const float *value);
void glspvGetUniformfv(const GlspvContext *context, GlspvUint program, GlspvInt location, float *params);
void glspvGetnUniformfv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei bufSize, float *params);

void glspvUniform1d(const GlspvContext *context, GlspvInt location, double v0);
void glspvUniform1dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const double *value);
void glspvUniform2d(const GlspvContext *context, GlspvInt location, double v0, double v1);
void glspvUniform2dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const double *value);
void glspvUniform3d(const GlspvContext *context, GlspvInt location, double v0, double v1, double v2);
void glspvUniform3dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const double *value);
void glspvUniform4d(const GlspvContext *context, GlspvInt location, double v0, double v1, double v2, double v3);
void glspvUniform4dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const double *value);
void glspvUniformMatrix2dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvUniformMatrix3dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvUniformMatrix4dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvUniformMatrix2x3dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvUniformMatrix2x4dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvUniformMatrix3x2dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvUniformMatrix3x4dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvUniformMatrix4x2dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvUniformMatrix4x3dv(const GlspvContext *context, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvProgramUniform1d(const GlspvContext *context, GlspvUint program, GlspvInt location, double v0);
void glspvProgramUniform1dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const double *value);
void glspvProgramUniform2d(const GlspvContext *context, GlspvUint program, GlspvInt location, double v0, double v1);
void glspvProgramUniform2dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const double *value);
void glspvProgramUniform3d(const GlspvContext *context, GlspvUint program, GlspvInt location, double v0, double v1, double v2);
void glspvProgramUniform3dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const double *value);
void glspvProgramUniform4d(const GlspvContext *context, GlspvUint program, GlspvInt location, double v0, double v1, double v2, double v3);
void glspvProgramUniform4dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const double *value);
void glspvProgramUniformMatrix2dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvProgramUniformMatrix3dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvProgramUniformMatrix4dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvProgramUniformMatrix2x3dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvProgramUniformMatrix2x4dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvProgramUniformMatrix3x2dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvProgramUniformMatrix3x4dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvProgramUniformMatrix4x2dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvProgramUniformMatrix4x3dv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, GlspvBoolean transpose, const double *value);
void glspvGetUniformdv(const GlspvContext *context, GlspvUint program, GlspvInt location, double *params);
void glspvGetnUniformdv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei bufSize, double *params);

void glspvUniform1i(const GlspvContext *context, GlspvInt location, GlspvInt v0);
void glspvUniform1iv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const GlspvInt *value);
void glspvUniform2i(const GlspvContext *context, GlspvInt location, GlspvInt v0, GlspvInt v1);
void glspvUniform2iv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const GlspvInt *value);
void glspvUniform3i(const GlspvContext *context, GlspvInt location, GlspvInt v0, GlspvInt v1, GlspvInt v2);
void glspvUniform3iv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const GlspvInt *value);
void glspvUniform4i(const GlspvContext *context, GlspvInt location, GlspvInt v0, GlspvInt v1, GlspvInt v2, GlspvInt v3);
void glspvUniform4iv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const GlspvInt *value);
void glspvProgramUniform1i(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvInt v0);
void glspvProgramUniform1iv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const GlspvInt *value);
void glspvProgramUniform2i(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvInt v0, GlspvInt v1);
void glspvProgramUniform2iv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const GlspvInt *value);
void glspvProgramUniform3i(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvInt v0, GlspvInt v1, GlspvInt v2);
void glspvProgramUniform3iv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const GlspvInt *value);
void glspvProgramUniform4i(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvInt v0, GlspvInt v1, GlspvInt v2, GlspvInt v3);
void glspvProgramUniform4iv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const GlspvInt *value);
void glspvGetUniformiv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvInt *params);
void glspvGetnUniformiv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei bufSize, GlspvInt *params);

void glspvUniform1ui(const GlspvContext *context, GlspvInt location, GlspvUint v0);
void glspvUniform1uiv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const GlspvUint *value);
void glspvUniform2ui(const GlspvContext *context, GlspvInt location, GlspvUint v0, GlspvUint v1);
void glspvUniform2uiv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const GlspvUint *value);
void glspvUniform3ui(const GlspvContext *context, GlspvInt location, GlspvUint v0, GlspvUint v1, GlspvUint v2);
void glspvUniform3uiv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const GlspvUint *value);
void glspvUniform4ui(const GlspvContext *context, GlspvInt location, GlspvUint v0, GlspvUint v1, GlspvUint v2, GlspvUint v3);
void glspvUniform4uiv(const GlspvContext *context, GlspvInt location, GlspvSizei count, const GlspvUint *value);
void glspvProgramUniform1ui(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvUint v0);
void glspvProgramUniform1uiv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const GlspvUint *value);
void glspvProgramUniform2ui(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvUint v0, GlspvUint v1);
void glspvProgramUniform2uiv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const GlspvUint *value);
void glspvProgramUniform3ui(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvUint v0, GlspvUint v1, GlspvUint v2);
void glspvProgramUniform3uiv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const GlspvUint *value);
void glspvProgramUniform4ui(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvUint v0, GlspvUint v1, GlspvUint v2, GlspvUint v3);
void glspvProgramUniform4uiv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const GlspvUint *value);
void glspvGetUniformuiv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvUint *params);
void glspvGetnUniformuiv(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei bufSize, GlspvUint *params);

void glspvUniform1i64ARB(const GlspvContext *context, GlspvInt location, int64_t v0);
void glspvUniform1i64vARB(const GlspvContext *context, GlspvInt location, GlspvSizei count, const int64_t *value);
void glspvUniform2i64ARB(const GlspvContext *context, GlspvInt location, int64_t v0, int64_t v1);
void glspvUniform2i64vARB(const GlspvContext *context, GlspvInt location, GlspvSizei count, const int64_t *value);
void glspvUniform3i64ARB(const GlspvContext *context, GlspvInt location, int64_t v0, int64_t v1, int64_t v2);
void glspvUniform3i64vARB(const GlspvContext *context, GlspvInt location, GlspvSizei count, const int64_t *value);
void glspvUniform4i64ARB(const GlspvContext *context, GlspvInt location, int64_t v0, int64_t v1, int64_t v2, int64_t v3);
void glspvUniform4i64vARB(const GlspvContext *context, GlspvInt location, GlspvSizei count, const int64_t *value);
void glspvProgramUniform1i64ARB(const GlspvContext *context, GlspvUint program, GlspvInt location, int64_t v0);
void glspvProgramUniform1i64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const int64_t *value);
void glspvProgramUniform2i64ARB(const GlspvContext *context, GlspvUint program, GlspvInt location, int64_t v0, int64_t v1);
void glspvProgramUniform2i64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const int64_t *value);
void glspvProgramUniform3i64ARB(const GlspvContext *context, GlspvUint program, GlspvInt location, int64_t v0, int64_t v1, int64_t v2);
void glspvProgramUniform3i64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const int64_t *value);
void glspvProgramUniform4i64ARB(const GlspvContext *context, GlspvUint program, GlspvInt location, int64_t v0, int64_t v1, int64_t v2, int64_t v3);
void glspvProgramUniform4i64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const int64_t *value);
void glspvGetUniformi64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, int64_t *params);
void glspvGetnUniformi64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei bufSize, int64_t *params);

void glspvUniform1ui64ARB(const GlspvContext *context, GlspvInt location, uint64_t v0);
void glspvUniform1ui64vARB(const GlspvContext *context, GlspvInt location, GlspvSizei count, const uint64_t *value);
void glspvUniform2ui64ARB(const GlspvContext *context, GlspvInt location, uint64_t v0, uint64_t v1);
void glspvUniform2ui64vARB(const GlspvContext *context, GlspvInt location, GlspvSizei count, const uint64_t *value);
void glspvUniform3ui64ARB(const GlspvContext *context, GlspvInt location, uint64_t v0, uint64_t v1, uint64_t v2);
void glspvUniform3ui64vARB(const GlspvContext *context, GlspvInt location, GlspvSizei count, const uint64_t *value);
void glspvUniform4ui64ARB(const GlspvContext *context, GlspvInt location, uint64_t v0, uint64_t v1, uint64_t v2, uint64_t v3);
void glspvUniform4ui64vARB(const GlspvContext *context, GlspvInt location, GlspvSizei count, const uint64_t *value);
void glspvProgramUniform1ui64ARB(const GlspvContext *context, GlspvUint program, GlspvInt location, uint64_t v0);
void glspvProgramUniform1ui64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const uint64_t *value);
void glspvProgramUniform2ui64ARB(const GlspvContext *context, GlspvUint program, GlspvInt location, uint64_t v0, uint64_t v1);
void glspvProgramUniform2ui64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const uint64_t *value);
void glspvProgramUniform3ui64ARB(const GlspvContext *context, GlspvUint program, GlspvInt location, uint64_t v0, uint64_t v1, uint64_t v2);
void glspvProgramUniform3ui64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const uint64_t *value);
void glspvProgramUniform4ui64ARB(const GlspvContext *context, GlspvUint program, GlspvInt location, uint64_t v0, uint64_t v1, uint64_t v2, uint64_t v3);
void glspvProgramUniform4ui64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei count, const uint64_t *value);
void glspvGetUniformui64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, uint64_t *params);
void glspvGetnUniformui64vARB(const GlspvContext *context, GlspvUint program, GlspvInt location, GlspvSizei bufSize, uint64_t *params);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GLSPV_H */
