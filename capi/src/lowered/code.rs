//! The tables of blocks, instructions and operands, in the order of the IR's text.

use super::declarations::{Flattener, append, built_in_number, or_none};
use super::*;
use crate::GLuint;
use glspv::ir::*;
use std::collections::HashMap;
use std::ffi::c_char;

/// The row of each handle of one function.
struct Rows<'a, 'f> {
    flat: &'a mut Flattener<'f>,
    function: &'a FunctionData,
    blocks: Arena<Block, GLuint>,
    values: Arena<Value, GLuint>,
    locals: Arena<Local, GLuint>,
    /// By a GLSPV_OP_*, its code, and whatever else tells its names apart.
    names: HashMap<[GLuint; 3], *const c_char>,
}

pub(super) fn add_function(
    flat: &mut Flattener<'_>,
    function: &FunctionData,
) -> Result<(), String> {
    let order = Cfg::order_of(function);
    let mut rows = Rows {
        flat,
        function,
        blocks: Arena::filled(GLSPV_NONE, function.blocks.len()),
        values: Arena::filled(GLSPV_NONE, function.instructions.len()),
        locals: Arena::filled(GLSPV_NONE, function.locals.len()),
        names: HashMap::new(),
    };
    order.iter().zip(0..).for_each(|(&block, row)| rows.blocks[block] = row);
    let values = order.iter().flat_map(|&block| function.body(block));
    values.zip(0..).for_each(|(&value, row)| rows.values[value] = row);
    order.into_iter().try_for_each(|block| rows.block(block))
}

impl Rows<'_, '_> {
    fn operand(&mut self, value: Value) -> Result<GlspvOperand, String> {
        match value.as_constant() {
            Some(constant) => self.flat.constant_operand(constant),
            None => {
                Ok(GlspvOperand { isConstant: 0, index: self.values[value], block: GLSPV_NONE })
            }
        }
    }

    fn block(&mut self, block: Block) -> Result<(), String> {
        let (function, firstInstruction) =
            (self.function, self.flat.storage.instructions.len() as GLuint);
        function.body(block).iter().try_for_each(|&value| self.instruction(value))?;
        let BlockData { merge, mut exit, .. } = function.blocks[block];
        let operand = exit.operand().map(|value| self.operand(*value)).transpose()?;
        let values = function.cases(block).iter().map(|case| case.0).chain([0; 2]);
        let edges = values.zip(function.successors(block));
        let edges = edges.map(|(value, target)| GlspvEdge { value, block: self.blocks[target] });
        let storage = &mut self.flat.storage;
        let firstEdge = append(&mut storage.edges, edges);
        let (merge, continuing, hint) = match merge {
            Merge::None => (None, None, Hint::None),
            Merge::Selection { merge, hint } => (Some(merge), None, hint),
            Merge::Loop { merge, continuing, hint } => (Some(merge), Some(continuing), hint),
        };
        let row = GlspvBlock {
            firstInstruction,
            instructionCount: function.body(block).len() as GLuint,
            exit: match exit {
                Exit::Branch(_) => GLSPV_EXIT_BRANCH,
                Exit::If { .. } => GLSPV_EXIT_IF,
                Exit::Switch { .. } => GLSPV_EXIT_SWITCH,
                Exit::Return(_) => GLSPV_EXIT_RETURN,
                Exit::Discard => GLSPV_EXIT_DISCARD,
                Exit::Unreachable => GLSPV_EXIT_UNREACHABLE,
                _ => return Err(format!("the tables have no row for the exit {exit:?}")),
            },
            operand: or_none(operand.map(|operand| append(&mut storage.operands, [operand]))),
            firstEdge,
            edgeCount: storage.edges.len() as GLuint - firstEdge,
            merge: or_none(merge.map(|block| self.blocks[block])),
            continuing: or_none(continuing.map(|block| self.blocks[block])),
            hint: hint as GLuint,
        };
        storage.blocks.push(row);
        Ok(())
    }

    fn instruction(&mut self, value: Value) -> Result<(), String> {
        let (function, Instruction { op, ty, qualifiers, .. }) =
            (self.function, self.function.instructions[value]);
        let operands = function.operands(value).iter().map(|&operand| self.operand(operand));
        let mut operands: SmallVec<[_; 8]> = operands.collect::<Result<_, _>>()?;
        for (operand, (from, _)) in operands.iter_mut().zip(function.incoming(value)) {
            operand.block = self.blocks[from];
        }
        let variable = match op {
            Op::Local(local) => self.local(local)?,
            _ => or_none(op.variable().map(|variable| self.flat.variables[variable])),
        };
        let missing = || format!("the tables have no row for `{}`", op.mnemonic());
        let (kind, immediate) = kind_of(op).ok_or_else(missing)?;
        let code = match (op, op.atomic()) {
            (Op::Math(math), _) => math.to_spirv() as GLuint,
            (_, Some(atomic)) => atomic.to_spirv() as GLuint,
            _ => or_none(op.info().opcode.map(|opcode| opcode as GLuint)),
        };
        let resultType = self.flat.ty(ty)?;
        let variant = match op {
            Op::Interpolate(_) | Op::InputInterpolate(..) => immediate,
            _ => matches!(op, Op::Local(_)).into(),
        };
        let storage = &mut self.flat.storage;
        let name = self.names.entry([kind, code, variant]);
        let row = GlspvInstruction {
            op: kind,
            code,
            immediate,
            resultType,
            variable,
            builtIn: built_in_number(op.built_in()),
            qualifiers: qualifiers.bits(),
            operandCount: operands.len() as GLuint,
            firstOperand: append(&mut storage.operands, operands),
            name: *name.or_insert_with(|| storage.string(&op.mnemonic())),
        };
        storage.instructions.push(row);
        Ok(())
    }

    fn local(&mut self, local: Local) -> Result<GLuint, String> {
        if self.locals[local] == GLSPV_NONE {
            let LocalData { name, ty } = self.function.locals[local];
            self.locals[local] =
                self.flat.variable(&VariableData::new(name, Mode::Function, ty))?;
        }
        Ok(self.locals[local])
    }
}

/// The GLSPV_OP_* and the immediate of an operation that `passes::LOWER` can leave.
fn kind_of(op: Op) -> Option<(GLuint, GLuint)> {
    let plain = |kind| (kind, GLSPV_NONE);
    Some(match op {
        Op::Alu(_) => plain(GLSPV_OP_ALU),
        Op::Math(_) => plain(GLSPV_OP_MATH),
        Op::Intrinsic(_, group) => {
            (GLSPV_OP_INTRINSIC, or_none(group.map(|group| group as GLuint)))
        }
        Op::Phi(_) => plain(GLSPV_OP_PHI),
        Op::Copy => plain(GLSPV_OP_COPY),
        Op::Construct => plain(GLSPV_OP_CONSTRUCT),
        Op::Extract(index) => (GLSPV_OP_EXTRACT, index),
        Op::Insert(index) => (GLSPV_OP_INSERT, index),
        Op::Shuffle(picks) => (GLSPV_OP_SHUFFLE, GLuint::from_le_bytes(picks)),
        Op::Discard => plain(GLSPV_OP_DISCARD),
        Op::BlockLoad(_) => plain(GLSPV_OP_BLOCK_LOAD),
        Op::BlockStore(_) => plain(GLSPV_OP_BLOCK_STORE),
        Op::BlockAtomic(..) => plain(GLSPV_OP_BLOCK_ATOMIC),
        Op::BlockSize(_) => plain(GLSPV_OP_BLOCK_SIZE),
        Op::UniformLoad(_) => plain(GLSPV_OP_UNIFORM_LOAD),
        Op::SamplerAt(_) => plain(GLSPV_OP_SAMPLER_AT),
        Op::ImageAt(_) => plain(GLSPV_OP_IMAGE_AT),
        Op::CounterAtomic(..) => plain(GLSPV_OP_COUNTER_ATOMIC),
        Op::SharedLoad(_) => plain(GLSPV_OP_SHARED_LOAD),
        Op::SharedStore(_) => plain(GLSPV_OP_SHARED_STORE),
        Op::SharedAtomic(..) => plain(GLSPV_OP_SHARED_ATOMIC),
        Op::PrivateLoad(_) => plain(GLSPV_OP_PRIVATE_LOAD),
        Op::PrivateStore(_) => plain(GLSPV_OP_PRIVATE_STORE),
        Op::InputLoad(..) => plain(GLSPV_OP_INPUT_LOAD),
        Op::InputInterpolate(at, ..) => (GLSPV_OP_INPUT_INTERPOLATE, at as GLuint),
        Op::OutputLoad(..) => plain(GLSPV_OP_OUTPUT_LOAD),
        Op::OutputStore(..) => plain(GLSPV_OP_OUTPUT_STORE),
        Op::Texture(texture) => (GLSPV_OP_TEXTURE, texture.sources.bits().into()),
        Op::TextureOf => plain(GLSPV_OP_TEXTURE_OF),
        Op::CombineSampler => plain(GLSPV_OP_COMBINE_SAMPLER),
        Op::TextureSize => plain(GLSPV_OP_TEXTURE_SIZE),
        Op::TextureLevels => plain(GLSPV_OP_TEXTURE_LEVELS),
        Op::TextureSamples => plain(GLSPV_OP_TEXTURE_SAMPLES),
        Op::ImageSize => plain(GLSPV_OP_IMAGE_SIZE),
        Op::ImageSamples => plain(GLSPV_OP_IMAGE_SAMPLES),
        Op::ImageLoad { .. } => plain(GLSPV_OP_IMAGE_LOAD),
        Op::ImageStore => plain(GLSPV_OP_IMAGE_STORE),
        Op::ImageAtomic(_) => plain(GLSPV_OP_IMAGE_ATOMIC),
        Op::Variable(_) | Op::Local(_) => plain(GLSPV_OP_VARIABLE),
        Op::Member(index) => (GLSPV_OP_MEMBER, index),
        Op::Element => plain(GLSPV_OP_ELEMENT),
        Op::Load => plain(GLSPV_OP_LOAD),
        Op::Store => plain(GLSPV_OP_STORE),
        Op::Atomic(_) => plain(GLSPV_OP_ATOMIC),
        Op::Interpolate(at) => (GLSPV_OP_INTERPOLATE, at as GLuint),
        Op::Cast => plain(GLSPV_OP_CAST),
        Op::PointerElement { stride } => (GLSPV_OP_POINTER_ELEMENT, stride),
        Op::ComparePointers(_) => plain(GLSPV_OP_COMPARE_POINTERS),
        Op::PointerDifference { stride } => (GLSPV_OP_POINTER_DIFFERENCE, stride),
        _ => return None,
    })
}
