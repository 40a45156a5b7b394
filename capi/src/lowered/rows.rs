//! The rows of the tables of lowered code. A field that refers to a row holds its index.

use crate::GLuint;
use std::ffi::{c_char, c_ulonglong};

/// One operation. Its index also stands for its result.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GlspvInstruction {
    /// A GLSPV_OP_*.
    pub op: GLuint,
    /// A number of SPIR-V, where `op` says so.
    pub code: GLuint,
    /// A number, where `op` says so.
    pub immediate: GLuint,
    /// The type of its result, which is GLSPV_TYPE_VOID if it has none.
    pub resultType: GLuint,
    /// The variable that it reaches, or GLSPV_NONE.
    pub variable: GLuint,
    /// SPIR-V's BuiltIn, or GLSPV_NONE.
    pub builtIn: GLuint,
    /// GLSPV_QUALIFIER_* bits.
    pub qualifiers: GLuint,
    /// Its first operand.
    pub firstOperand: GLuint,
    /// How many operands it has.
    pub operandCount: GLuint,
    /// Its name in the IR's text, for messages.
    pub name: *const c_char,
}

/// An operand of an instruction or an exit, or a part of a constant.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GlspvOperand {
    /// 1 if `index` is that of a constant, and 0 if it is that of an instruction.
    pub isConstant: GLuint,
    /// The instruction or constant.
    pub index: GLuint,
    /// For a phi, the predecessor that it comes from; otherwise GLSPV_NONE.
    pub block: GLuint,
}

/// A basic block. The first is the entry, and each comes after those that dominate it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GlspvBlock {
    /// Its first instruction. Phis come first.
    pub firstInstruction: GLuint,
    /// How many instructions it has.
    pub instructionCount: GLuint,
    /// A GLSPV_EXIT_*.
    pub exit: GLuint,
    /// The condition or selector of its exit, or GLSPV_NONE.
    pub operand: GLuint,
    /// The first target of its exit.
    pub firstEdge: GLuint,
    /// How many targets that has.
    pub edgeCount: GLuint,
    /// The merge block of the selection or loop that it heads, or GLSPV_NONE.
    pub merge: GLuint,
    /// The continue target of the loop that it heads, or GLSPV_NONE.
    pub continuing: GLuint,
    /// 1 to flatten or unroll that, 2 not to, and otherwise 0.
    pub hint: GLuint,
}

/// A target of an exit.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GlspvEdge {
    /// The value of a case; otherwise 0.
    pub value: c_ulonglong,
    /// Where it leads.
    pub block: GLuint,
}

/// A type, which comes after those that it is made of. Fields that its kind lacks are 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GlspvType {
    /// A GLSPV_TYPE_*.
    pub kind: GLuint,
    /// GLSPV_IS_* bits.
    pub flags: GLuint,
    /// The GLSPV_SCALAR_* of numbers or texels.
    pub scalar: GLuint,
    /// The components of a vector or column.
    pub rows: GLuint,
    /// The columns of a matrix; 1 for other numbers.
    pub columns: GLuint,
    /// The type of an array's elements, or of what a pointer points to.
    pub element: GLuint,
    /// How many elements or members it has; 0 for a runtime array.
    pub length: GLuint,
    /// Bytes between elements, columns or rows, in a block.
    pub stride: GLuint,
    /// A struct's first member.
    pub firstMember: GLuint,
    /// A pointer's GLSPV_MODE_*.
    pub mode: GLuint,
    /// SPIR-V's Dim.
    pub dim: GLuint,
    /// SPIR-V's ImageFormat.
    pub format: GLuint,
    /// A struct's name, or an empty string.
    pub name: *const c_char,
}

/// A variable, or a member of a struct. A decoration that it lacks is GLSPV_NONE.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GlspvDeclaration {
    /// Its name, or an empty string.
    pub name: *const c_char,
    /// Its type.
    pub valueType: GLuint,
    /// A variable's GLSPV_MODE_*.
    pub mode: GLuint,
    /// GLSPV_QUALIFIER_* bits.
    pub qualifiers: GLuint,
    /// SPIR-V's BuiltIn.
    pub builtIn: GLuint,
    /// Its first location.
    pub location: GLuint,
    /// Its first component.
    pub component: GLuint,
    /// Its dual-source index.
    pub index: GLuint,
    /// Its vertex stream.
    pub stream: GLuint,
    /// Its first binding point or unit.
    pub binding: GLuint,
    /// Bytes into its struct, its buffer, or shared or private memory.
    pub offset: GLuint,
    /// The bytes that it has been given in shared or private memory.
    pub size: GLuint,
    /// The constant that a variable starts with.
    pub initializer: GLuint,
}

/// A constant, which comes after its parts.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GlspvConstant {
    /// The bits of a scalar, zero-extended; otherwise 0.
    pub bits: c_ulonglong,
    /// A GLSPV_CONSTANT_*.
    pub kind: GLuint,
    /// Its type.
    pub valueType: GLuint,
    /// The first part of a composite.
    pub firstOperand: GLuint,
    /// How many parts it has.
    pub operandCount: GLuint,
}

/// What one input or output has in one location. A mask has a bit for each 32-bit component.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GlspvVaryingSlot {
    /// The variable.
    pub variable: GLuint,
    /// SPIR-V's BuiltIn, or GLSPV_NONE.
    pub builtIn: GLuint,
    /// The location; for a built-in its element.
    pub location: GLuint,
    /// The dual-source index.
    pub index: GLuint,
    /// The vertex stream.
    pub stream: GLuint,
    /// A GLSPV_SCALAR_*.
    pub scalar: GLuint,
    /// The mask of the components that it declares.
    pub components: GLuint,
    /// Those that code reads.
    pub read: GLuint,
    /// Those that code writes.
    pub written: GLuint,
    /// GLSPV_QUALIFIER_* bits.
    pub qualifiers: GLuint,
    /// 1 if it has a value for each vertex.
    pub isPerVertex: GLuint,
}

/// Some numbers of one output location, and where transform feedback puts them.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GlspvCapture {
    /// The variable.
    pub variable: GLuint,
    /// SPIR-V's BuiltIn, or GLSPV_NONE.
    pub builtIn: GLuint,
    /// The location; for a built-in its element.
    pub location: GLuint,
    /// The first 32-bit component.
    pub component: GLuint,
    /// A GLSPV_SCALAR_*.
    pub scalar: GLuint,
    /// How many numbers there are.
    pub count: GLuint,
    /// The binding point.
    pub buffer: GLuint,
    /// Bytes from the start of a vertex's record.
    pub offset: GLuint,
    /// Bytes from one record to the next.
    pub stride: GLuint,
    /// The vertex stream.
    pub stream: GLuint,
}

/// An execution mode of a stage.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GlspvExecutionMode {
    /// SPIR-V's ExecutionMode.
    pub mode: GLuint,
    /// Its operand, or GLSPV_NONE.
    pub operand: GLuint,
}

/// One lowered stage. Only glspv makes these, and a later version may add fields at the end.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GlspvStageTables {
    /// The blocks of the stage's one function.
    pub blocks: *const GlspvBlock,
    /// How many there are.
    pub blockCount: usize,
    /// The targets of their exits.
    pub edges: *const GlspvEdge,
    /// How many there are.
    pub edgeCount: usize,
    /// Their instructions, block by block.
    pub instructions: *const GlspvInstruction,
    /// How many there are.
    pub instructionCount: usize,
    /// The operands of instructions, exits and constants.
    pub operands: *const GlspvOperand,
    /// How many there are.
    pub operandCount: usize,
    /// The constants that code or a variable uses.
    pub constants: *const GlspvConstant,
    /// How many there are.
    pub constantCount: usize,
    /// The types that any row uses.
    pub types: *const GlspvType,
    /// How many there are.
    pub typeCount: usize,
    /// The members of structs.
    pub members: *const GlspvDeclaration,
    /// How many there are.
    pub memberCount: usize,
    /// The global variables, and then any locals.
    pub variables: *const GlspvDeclaration,
    /// How many there are.
    pub variableCount: usize,
    /// The inputs by location, and then the built-ins that code reads.
    pub inputs: *const GlspvVaryingSlot,
    /// How many there are.
    pub inputCount: usize,
    /// The outputs by location, and then the built-ins that code reaches or that are captured.
    pub outputs: *const GlspvVaryingSlot,
    /// How many there are.
    pub outputCount: usize,
    /// Transform feedback, by buffer and offset.
    pub captures: *const GlspvCapture,
    /// How many there are.
    pub captureCount: usize,
    /// The execution modes, but for the size of a work group.
    pub modes: *const GlspvExecutionMode,
    /// How many there are.
    pub modeCount: usize,
    /// Bit n is set if code reads input location n.
    pub inputsRead: c_ulonglong,
    /// Likewise, if it reads an output location.
    pub outputsRead: c_ulonglong,
    /// Likewise, if it writes one.
    pub outputsWritten: c_ulonglong,
    /// The bytes of shared memory, after GLSPV_LOWER_SHARED.
    pub sharedSize: GLuint,
    /// The bytes of private memory, after GLSPV_LOWER_PRIVATE.
    pub privateSize: GLuint,
    /// GLSPV_FACT_* bits.
    pub facts: GLuint,
    /// A compute stage's invocations along x, y and z; otherwise 0.
    pub workGroupSize: [GLuint; 3],
}
