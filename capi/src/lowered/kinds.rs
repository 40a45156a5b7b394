//! The numbers that describe types, constants and variables. They never change their meaning.

use crate::GLenum;

/// No value.
pub const GLSPV_TYPE_VOID: GLenum = 0;
/// A scalar, vector or matrix.
pub const GLSPV_TYPE_NUMERIC: GLenum = 1;
/// An array.
pub const GLSPV_TYPE_ARRAY: GLenum = 2;
/// A struct or block.
pub const GLSPV_TYPE_STRUCT: GLenum = 3;
/// A pointer.
pub const GLSPV_TYPE_POINTER: GLenum = 4;
/// A texture with its sampler.
pub const GLSPV_TYPE_SAMPLED_TEXTURE: GLenum = 5;
/// A texture alone.
pub const GLSPV_TYPE_TEXTURE: GLenum = 6;
/// A sampler alone.
pub const GLSPV_TYPE_SAMPLER: GLenum = 7;
/// A storage image.
pub const GLSPV_TYPE_IMAGE: GLenum = 8;

/// A matrix lies row by row.
pub const GLSPV_IS_ROW_MAJOR: GLenum = 1;
/// A struct is an interface block.
pub const GLSPV_IS_BLOCK: GLenum = 1 << 1;
/// A texture or image has layers.
pub const GLSPV_IS_ARRAYED: GLenum = 1 << 2;
/// It has several samples.
pub const GLSPV_IS_MULTISAMPLED: GLenum = 1 << 3;
/// It is declared for look-ups that compare.
pub const GLSPV_IS_SHADOW: GLenum = 1 << 4;

/// GLSL's `bool`.
pub const GLSPV_SCALAR_BOOL: GLenum = 0;
/// GLSL's `int8_t`.
pub const GLSPV_SCALAR_I8: GLenum = 1;
/// GLSL's `int16_t`.
pub const GLSPV_SCALAR_I16: GLenum = 2;
/// GLSL's `int`.
pub const GLSPV_SCALAR_I32: GLenum = 3;
/// GLSL's `int64_t`.
pub const GLSPV_SCALAR_I64: GLenum = 4;
/// GLSL's `uint8_t`.
pub const GLSPV_SCALAR_U8: GLenum = 5;
/// GLSL's `uint16_t`.
pub const GLSPV_SCALAR_U16: GLenum = 6;
/// GLSL's `uint`.
pub const GLSPV_SCALAR_U32: GLenum = 7;
/// GLSL's `uint64_t`.
pub const GLSPV_SCALAR_U64: GLenum = 8;
/// GLSL's `float16_t`.
pub const GLSPV_SCALAR_F16: GLenum = 9;
/// GLSL's `float`.
pub const GLSPV_SCALAR_F32: GLenum = 10;
/// GLSL's `double`.
pub const GLSPV_SCALAR_F64: GLenum = 11;

/// The scalar in `bits`.
pub const GLSPV_CONSTANT_SCALAR: GLenum = 0;
/// Its parts are operands.
pub const GLSPV_CONSTANT_COMPOSITE: GLenum = 1;
/// A composite of zeros.
pub const GLSPV_CONSTANT_NULL: GLenum = 2;
/// Any value will do.
pub const GLSPV_CONSTANT_UNDEFINED: GLenum = 3;

/// An input from the stage before, or an attribute.
pub const GLSPV_MODE_INPUT: GLenum = 0;
/// An output.
pub const GLSPV_MODE_OUTPUT: GLenum = 1;
/// A built-in input that GL supplies.
pub const GLSPV_MODE_SYSTEM_VALUE: GLenum = 2;
/// A loose uniform, sampler or image.
pub const GLSPV_MODE_UNIFORM: GLenum = 3;
/// A uniform block, or an array of them.
pub const GLSPV_MODE_UNIFORM_BLOCK: GLenum = 4;
/// A storage block, or an array of them.
pub const GLSPV_MODE_STORAGE_BLOCK: GLenum = 5;
/// An atomic counter, or an array of them.
pub const GLSPV_MODE_ATOMIC_COUNTER: GLenum = 6;
/// Vulkan's push constants, which no linked program has.
pub const GLSPV_MODE_PUSH_CONSTANT: GLenum = 7;
/// Memory of the work group.
pub const GLSPV_MODE_SHARED: GLenum = 8;
/// Memory of the invocation.
pub const GLSPV_MODE_PRIVATE: GLenum = 9;
/// A local that is not an SSA value.
pub const GLSPV_MODE_FUNCTION: GLenum = 10;

/// SPIR-V's `Flat`.
pub const GLSPV_QUALIFIER_FLAT: GLenum = 1;
/// SPIR-V's `NoPerspective`.
pub const GLSPV_QUALIFIER_NO_PERSPECTIVE: GLenum = 1 << 1;
/// SPIR-V's `Centroid`.
pub const GLSPV_QUALIFIER_CENTROID: GLenum = 1 << 2;
/// SPIR-V's `Sample`.
pub const GLSPV_QUALIFIER_SAMPLE: GLenum = 1 << 3;
/// SPIR-V's `Patch`.
pub const GLSPV_QUALIFIER_PATCH: GLenum = 1 << 4;
/// SPIR-V's `Invariant`.
pub const GLSPV_QUALIFIER_INVARIANT: GLenum = 1 << 5;
/// SPIR-V's `NonWritable`.
pub const GLSPV_QUALIFIER_NON_WRITABLE: GLenum = 1 << 6;
/// SPIR-V's `NonReadable`.
pub const GLSPV_QUALIFIER_NON_READABLE: GLenum = 1 << 7;
/// SPIR-V's `Coherent`.
pub const GLSPV_QUALIFIER_COHERENT: GLenum = 1 << 8;
/// SPIR-V's `Volatile`.
pub const GLSPV_QUALIFIER_VOLATILE: GLenum = 1 << 9;
/// SPIR-V's `Restrict`.
pub const GLSPV_QUALIFIER_RESTRICT: GLenum = 1 << 10;
/// SPIR-V's `Aliased`.
pub const GLSPV_QUALIFIER_ALIASED: GLenum = 1 << 11;
/// SPIR-V's `RelaxedPrecision`.
pub const GLSPV_QUALIFIER_RELAXED_PRECISION: GLenum = 1 << 12;
/// SPIR-V's `NonUniform`.
pub const GLSPV_QUALIFIER_NON_UNIFORM: GLenum = 1 << 13;
/// SPIR-V's `NoContraction`.
pub const GLSPV_QUALIFIER_NO_CONTRACTION: GLenum = 1 << 14;
/// SPIR-V's `PassthroughNV`.
pub const GLSPV_QUALIFIER_PASSTHROUGH: GLenum = 1 << 15;
/// SPIR-V's `OverrideCoverageNV`.
pub const GLSPV_QUALIFIER_OVERRIDE_COVERAGE: GLenum = 1 << 16;
/// SPIR-V's `ViewportRelativeNV`.
pub const GLSPV_QUALIFIER_VIEWPORT_RELATIVE: GLenum = 1 << 17;
/// SPIR-V's `PerVertexKHR`.
pub const GLSPV_QUALIFIER_PER_VERTEX: GLenum = 1 << 18;
/// SPIR-V's `ExplicitInterpAMD`.
pub const GLSPV_QUALIFIER_EXPLICIT_INTERPOLATION: GLenum = 1 << 19;
/// A conversion rounds to the nearest even number.
pub const GLSPV_QUALIFIER_ROUND_TO_EVEN: GLenum = 1 << 28;
/// It rounds towards zero.
pub const GLSPV_QUALIFIER_ROUND_TO_ZERO: GLenum = 1 << 29;
/// It rounds up.
pub const GLSPV_QUALIFIER_ROUND_UP: GLenum = 1 << 30;
/// It rounds down.
pub const GLSPV_QUALIFIER_ROUND_DOWN: GLenum = 0x8000_0000;

/// The stage drops fragments, by a discard or a demote.
pub const GLSPV_FACT_DISCARDS: GLenum = 1;
/// It turns invocations into helpers.
pub const GLSPV_FACT_DEMOTES: GLenum = 1 << 1;
/// It writes `gl_FragDepth`.
pub const GLSPV_FACT_WRITES_DEPTH: GLenum = 1 << 2;
/// It writes the stencil reference.
pub const GLSPV_FACT_WRITES_STENCIL: GLenum = 1 << 3;
/// It writes `gl_SampleMask`.
pub const GLSPV_FACT_WRITES_SAMPLE_MASK: GLenum = 1 << 4;
/// It writes to a storage block, an image or an atomic counter.
pub const GLSPV_FACT_WRITES_MEMORY: GLenum = 1 << 5;
/// It runs for each sample.
pub const GLSPV_FACT_RUNS_PER_SAMPLE: GLenum = 1 << 6;
/// It takes values from neighbouring fragments.
pub const GLSPV_FACT_NEEDS_DERIVATIVES: GLenum = 1 << 7;
/// It has subgroup operations.
pub const GLSPV_FACT_NEEDS_SUBGROUP: GLenum = 1 << 8;
/// Its invocations wait for one another.
pub const GLSPV_FACT_HAS_BARRIER: GLenum = 1 << 9;
/// It writes a fragment output of index 1.
pub const GLSPV_FACT_DUAL_SOURCE: GLenum = 1 << 10;
