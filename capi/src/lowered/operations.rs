//! The numbers in the tables of lowered code. They never change their meaning.

use crate::{GLenum, GLuint};

/// In a field of a table: there is none.
pub const GLSPV_NONE: GLuint = 0xFFFF_FFFF;

/// Core arithmetic, with the operands of the SPIR-V opcode in `code`.
pub const GLSPV_OP_ALU: GLenum = 0;
/// The function of GLSL.std.450 whose number is `code`.
pub const GLSPV_OP_MATH: GLenum = 1;
/// A barrier, or a geometry or subgroup operation, by `code`. `immediate` is its GroupOperation.
pub const GLSPV_OP_INTRINSIC: GLenum = 2;
/// One operand for each predecessor, which its `block` names.
pub const GLSPV_OP_PHI: GLenum = 3;
/// (value)
pub const GLSPV_OP_COPY: GLenum = 4;
/// (parts)
pub const GLSPV_OP_CONSTRUCT: GLenum = 5;
/// (composite): its part `immediate`.
pub const GLSPV_OP_EXTRACT: GLenum = 6;
/// (composite, part): with part `immediate` replaced.
pub const GLSPV_OP_INSERT: GLenum = 7;
/// (vector, vector): each byte of `immediate`, from the lowest, picks a component.
pub const GLSPV_OP_SHUFFLE: GLenum = 8;
/// Ends the invocation, where a block cannot.
pub const GLSPV_OP_DISCARD: GLenum = 9;
/// (block index, byte offset). The mode of `variable` tells a uniform from a storage block.
pub const GLSPV_OP_BLOCK_LOAD: GLenum = 10;
/// (block index, byte offset, value)
pub const GLSPV_OP_BLOCK_STORE: GLenum = 11;
/// (block index, byte offset, scope, semantics, ...): `code` is the SPIR-V opcode of any atomic.
pub const GLSPV_OP_BLOCK_ATOMIC: GLenum = 12;
/// (block index): the bytes that are bound.
pub const GLSPV_OP_BLOCK_SIZE: GLenum = 13;
/// (byte offset into the default block)
pub const GLSPV_OP_UNIFORM_LOAD: GLenum = 14;
/// (index): a texture.
pub const GLSPV_OP_SAMPLER_AT: GLenum = 15;
/// (index): a storage image.
pub const GLSPV_OP_IMAGE_AT: GLenum = 16;
/// (binding, byte offset, scope, semantics, ...)
pub const GLSPV_OP_COUNTER_ATOMIC: GLenum = 17;
/// (byte offset)
pub const GLSPV_OP_SHARED_LOAD: GLenum = 18;
/// (byte offset, value)
pub const GLSPV_OP_SHARED_STORE: GLenum = 19;
/// (byte offset, scope, semantics, ...)
pub const GLSPV_OP_SHARED_ATOMIC: GLenum = 20;
/// (byte offset)
pub const GLSPV_OP_PRIVATE_LOAD: GLenum = 21;
/// (byte offset, value)
pub const GLSPV_OP_PRIVATE_STORE: GLenum = 22;
/// (vertex, location, component), of `builtIn` if that is not GLSPV_NONE.
pub const GLSPV_OP_INPUT_LOAD: GLenum = 23;
/// (vertex, location, component, sample, offset or vertex): `immediate` is a GLSPV_AT_*.
pub const GLSPV_OP_INPUT_INTERPOLATE: GLenum = 24;
/// (vertex, location, component)
pub const GLSPV_OP_OUTPUT_LOAD: GLenum = 25;
/// (vertex, location, component, value)
pub const GLSPV_OP_OUTPUT_STORE: GLenum = 26;
/// (texture, coordinate, sources...): `code` is the SPIR-V opcode, and `immediate` has GLSPV_SOURCE_*.
pub const GLSPV_OP_TEXTURE: GLenum = 27;
/// (texture with sampler)
pub const GLSPV_OP_TEXTURE_OF: GLenum = 28;
/// (texture, sampler)
pub const GLSPV_OP_COMBINE_SAMPLER: GLenum = 29;
/// (texture, level if it has levels)
pub const GLSPV_OP_TEXTURE_SIZE: GLenum = 30;
/// (texture)
pub const GLSPV_OP_TEXTURE_LEVELS: GLenum = 31;
/// (texture)
pub const GLSPV_OP_TEXTURE_SAMPLES: GLenum = 32;
/// (image)
pub const GLSPV_OP_IMAGE_SIZE: GLenum = 33;
/// (image)
pub const GLSPV_OP_IMAGE_SAMPLES: GLenum = 34;
/// (image, four coordinates, sample): `code` tells whether it is sparse.
pub const GLSPV_OP_IMAGE_LOAD: GLenum = 35;
/// (image, four coordinates, sample, four components)
pub const GLSPV_OP_IMAGE_STORE: GLenum = 36;
/// (image, four coordinates, sample, scope, semantics, ...)
pub const GLSPV_OP_IMAGE_ATOMIC: GLenum = 37;
/// A pointer to `variable`. This and all that follow are gone after GLSPV_LOWER_SLOTS.
pub const GLSPV_OP_VARIABLE: GLenum = 38;
/// (pointer): to member `immediate`.
pub const GLSPV_OP_MEMBER: GLenum = 39;
/// (pointer, index)
pub const GLSPV_OP_ELEMENT: GLenum = 40;
/// (pointer)
pub const GLSPV_OP_LOAD: GLenum = 41;
/// (pointer, value)
pub const GLSPV_OP_STORE: GLenum = 42;
/// (pointer, scope, semantics, ...)
pub const GLSPV_OP_ATOMIC: GLenum = 43;
/// (pointer, sample, offset or vertex): `immediate` is a GLSPV_AT_*.
pub const GLSPV_OP_INTERPOLATE: GLenum = 44;
/// (variable pointer)
pub const GLSPV_OP_CAST: GLenum = 45;
/// (pointer, index): steps by the stride `immediate`.
pub const GLSPV_OP_POINTER_ELEMENT: GLenum = 46;
/// (pointer, pointer): `code` is OpPtrEqual or OpPtrNotEqual.
pub const GLSPV_OP_COMPARE_POINTERS: GLenum = 47;
/// (pointer, pointer): in strides of `immediate`.
pub const GLSPV_OP_POINTER_DIFFERENCE: GLenum = 48;

/// `interpolateAtCentroid`.
pub const GLSPV_AT_CENTROID: GLenum = 0;
/// `interpolateAtSample`.
pub const GLSPV_AT_SAMPLE: GLenum = 1;
/// `interpolateAtOffset`.
pub const GLSPV_AT_OFFSET: GLenum = 2;
/// The value at one vertex of the primitive.
pub const GLSPV_AT_VERTEX: GLenum = 3;

/// The reference of a depth comparison. Sources follow the coordinate in the order of these bits.
pub const GLSPV_SOURCE_COMPARATOR: GLenum = 1;
/// Which component a gather reads.
pub const GLSPV_SOURCE_COMPONENT: GLenum = 1 << 1;
/// What to add to the implicit level.
pub const GLSPV_SOURCE_BIAS: GLenum = 1 << 2;
/// An explicit level.
pub const GLSPV_SOURCE_LOD: GLenum = 1 << 3;
/// Two operands: along x, then along y.
pub const GLSPV_SOURCE_GRADIENTS: GLenum = 1 << 4;
/// A constant offset in texels.
pub const GLSPV_SOURCE_CONSTANT_OFFSET: GLenum = 1 << 5;
/// An offset that need not be constant.
pub const GLSPV_SOURCE_OFFSET: GLenum = 1 << 6;
/// A constant array of four offsets.
pub const GLSPV_SOURCE_CONSTANT_OFFSETS: GLenum = 1 << 7;
/// Which sample to fetch.
pub const GLSPV_SOURCE_SAMPLE: GLenum = 1 << 8;
/// The least level.
pub const GLSPV_SOURCE_MIN_LOD: GLenum = 1 << 9;

/// To its one target.
pub const GLSPV_EXIT_BRANCH: GLenum = 0;
/// To its first target if the operand is true, and otherwise to its second.
pub const GLSPV_EXIT_IF: GLenum = 1;
/// To the target whose `value` the operand has, or else to the last.
pub const GLSPV_EXIT_SWITCH: GLenum = 2;
/// The invocation ends.
pub const GLSPV_EXIT_RETURN: GLenum = 3;
/// The invocation ends, and its fragment is dropped.
pub const GLSPV_EXIT_DISCARD: GLenum = 4;
/// Control never gets here.
pub const GLSPV_EXIT_UNREACHABLE: GLenum = 5;
