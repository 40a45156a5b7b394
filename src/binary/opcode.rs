//! The commonest opcodes as numbers, to match an instruction by before it is looked up in the grammar.

use rspirv::spirv::Op;

pub(crate) const SOURCE: u16 = Op::Source as u16;
pub(crate) const NAME: u16 = Op::Name as u16;
pub(crate) const MEMBER_NAME: u16 = Op::MemberName as u16;
pub(crate) const EXT_INST_IMPORT: u16 = Op::ExtInstImport as u16;
pub(crate) const MEMORY_MODEL: u16 = Op::MemoryModel as u16;
pub(crate) const ENTRY_POINT: u16 = Op::EntryPoint as u16;
pub(crate) const EXECUTION_MODE: u16 = Op::ExecutionMode as u16;
pub(crate) const CAPABILITY: u16 = Op::Capability as u16;
pub(crate) const TYPE_VOID: u16 = Op::TypeVoid as u16;
pub(crate) const TYPE_BOOL: u16 = Op::TypeBool as u16;
pub(crate) const TYPE_INT: u16 = Op::TypeInt as u16;
pub(crate) const TYPE_FLOAT: u16 = Op::TypeFloat as u16;
pub(crate) const TYPE_VECTOR: u16 = Op::TypeVector as u16;
pub(crate) const TYPE_MATRIX: u16 = Op::TypeMatrix as u16;
pub(crate) const TYPE_ARRAY: u16 = Op::TypeArray as u16;
pub(crate) const TYPE_STRUCT: u16 = Op::TypeStruct as u16;
pub(crate) const TYPE_POINTER: u16 = Op::TypePointer as u16;
pub(crate) const TYPE_FUNCTION: u16 = Op::TypeFunction as u16;
pub(crate) const CONSTANT: u16 = Op::Constant as u16;
pub(crate) const CONSTANT_COMPOSITE: u16 = Op::ConstantComposite as u16;
pub(crate) const SPEC_CONSTANT_COMPOSITE: u16 = Op::SpecConstantComposite as u16;
pub(crate) const FUNCTION: u16 = Op::Function as u16;
pub(crate) const FUNCTION_END: u16 = Op::FunctionEnd as u16;
pub(crate) const VARIABLE: u16 = Op::Variable as u16;
pub(crate) const DECORATE: u16 = Op::Decorate as u16;
pub(crate) const MEMBER_DECORATE: u16 = Op::MemberDecorate as u16;
