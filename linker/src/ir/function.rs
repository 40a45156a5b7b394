//! Functions: blocks of SSA instructions, with SPIR-V's structured control flow.

use super::arena::handle;
use super::{Arena, Constant, Declarations, Handle, Mode, Name, Op, Qualifiers, Span, Type, Types};

handle! {
    /// A handle to a function of an [`Executable`](super::Executable).
    pub Function
}
handle! {
    /// A handle to a basic block of a function.
    pub Block
}
handle! {
    /// A handle to a variable of a function.
    pub Local
}
handle! {
    /// An operand: the result of one of the function's instructions, or a constant of its module.
    pub Value
}

/// Values from here on are constants. No function comes near so many instructions.
const FIRST_CONSTANT: usize = 1 << 30;

impl Value {
    /// The constant that it is, or `None` for the result of an instruction.
    #[inline]
    pub fn as_constant(self) -> Option<Constant> {
        self.index().checked_sub(FIRST_CONSTANT).map(Constant::from_index)
    }
}

impl From<Constant> for Value {
    #[inline]
    fn from(constant: Constant) -> Value {
        Value::from_index(FIRST_CONSTANT + constant.index())
    }
}

/// One operation on its operands. Its handle, a [`Value`], also stands for its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// The type of its result; bare, or a pointer, or `void`.
    pub ty: Type,
    /// Where its operands are kept; read them with [`FunctionData::operands`].
    pub operands: Span,
    /// Its decorations, such as `NonUniform` or `NoContraction`.
    pub qualifiers: Qualifiers,
    /// The instruction of the module that it came from.
    pub word_offset: u32,
}

/// A variable of one function. It has no initializer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalData {
    /// The name that the module gives it; empty if there is none.
    pub name: Name,
    /// A bare type.
    pub ty: Type,
}

/// A basic block: instructions that run in order, and then one exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockData {
    /// Its instructions, phis first; see [`FunctionData::body`].
    pub body: Span,
    /// The selection or loop that it is the header of, if any.
    pub merge: Merge,
    /// Where control goes after its last instruction.
    pub exit: Exit,
    /// The instruction of the module that its exit came from.
    pub word_offset: u32,
}

impl BlockData {
    /// A block without instructions.
    pub fn empty(exit: Exit) -> BlockData {
        BlockData { body: Span::default(), merge: Merge::None, exit, word_offset: 0 }
    }
}

/// The construct that a block is the header of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    /// It starts no construct.
    None,
    /// An `if` or a `switch`.
    Selection {
        /// The block where its arms meet again.
        merge: Block,
        /// Whether to run all arms and select among their results.
        hint: Hint,
    },
    /// A loop. The header is the target of its one back edge.
    Loop {
        /// The block after the loop, where a `break` goes.
        merge: Block,
        /// The continue target, which leads to the back edge. It can be the header itself.
        continuing: Block,
        /// Whether to unroll it.
        hint: Hint,
    },
}

/// Whether the author asks for a selection to be flattened or a loop to be unrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// The choice is the compiler's.
    None = 0,
    /// `Flatten` or `Unroll`.
    Flatten = 1,
    /// `DontFlatten` or `DontUnroll`.
    Keep = 2,
}

/// How a block ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// Goes on to this block.
    Branch(Block),
    /// Goes one of two ways.
    If {
        /// A `bool` scalar.
        condition: Value,
        /// The target if the condition is true.
        then: Block,
        /// The target if it is false.
        otherwise: Block,
    },
    /// See [`FunctionData::cases`]. A case falls through by branching to the next.
    Switch {
        /// An integer scalar.
        selector: Value,
        /// The target if no case has the selector's value.
        default: Block,
        /// Where the cases are kept; [`FunctionData::add_cases`] makes one.
        cases: Span,
    },
    /// Leaves the function, with its result unless that is `void`.
    Return(Option<Value>),
    /// Ends the invocation and drops its fragment, as GLSL's `discard` does.
    Discard,
    /// Control never gets here.
    Unreachable,
}

impl Exit {
    /// The value that it reads.
    #[inline]
    pub fn operand(&mut self) -> Option<&mut Value> {
        match self {
            Exit::If { condition: value, .. } | Exit::Switch { selector: value, .. } => Some(value),
            Exit::Return(value) => value.as_mut(),
            _ => None,
        }
    }
}

/// A function. Its tables may keep entries that no block refers to any more.
#[derive(Clone, Debug)]
pub struct FunctionData {
    /// The name that the module gives it; empty if there is none.
    pub name: Name,
    /// The type of each parameter, which [`Op::Parameter`] reads.
    pub parameters: Vec<Type>,
    /// The type that it returns, or [`Type::VOID`].
    pub result: Type,
    /// The block that runs first.
    pub entry: Block,
    /// Its variables, which [`Op::Local`] points to.
    pub locals: Arena<Local, LocalData>,
    /// Its blocks, in no particular order; [`Cfg::order`](super::Cfg::order) gives one.
    pub blocks: Arena<Block, BlockData>,
    /// Its instructions. Only those in a block's [body](FunctionData::body) run.
    pub instructions: Arena<Value, Instruction>,
    /// The pool of every block's body.
    pub(crate) schedule: Vec<Value>,
    /// The pool of every instruction's operands.
    pub(crate) operands: Vec<Value>,
    /// The pool of every phi's predecessors.
    pub(crate) incoming: Vec<Block>,
    /// The pool of every switch's cases.
    pub(crate) cases: Vec<(u64, Block)>,
}

impl FunctionData {
    /// A function without blocks, whose first block will be its entry.
    pub fn new(name: Name, result: Type, blocks: usize, instructions: usize) -> FunctionData {
        FunctionData {
            name,
            parameters: Vec::new(),
            result,
            entry: Block::from_index(0),
            locals: Arena::default(),
            blocks: Arena::with_capacity(blocks),
            instructions: Arena::with_capacity(instructions),
            schedule: Vec::with_capacity(instructions),
            operands: Vec::with_capacity(instructions * 3 / 2),
            incoming: Vec::new(),
            cases: Vec::new(),
        }
    }

    /// Makes room for this many more instructions.
    pub fn reserve(&mut self, instructions: usize) {
        self.instructions.reserve(instructions);
        self.schedule.reserve(instructions);
        self.operands.reserve(2 * instructions);
    }

    /// The instructions of `block`, in the order that they run.
    #[inline]
    pub fn body(&self, block: Block) -> &[Value] {
        &self.schedule[self.blocks[block].body.range()]
    }

    /// The operands of the instruction `value`, as its [`Op`] lists them. A constant makes this
    /// panic.
    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        &self.operands[self.instructions[value].operands.range()]
    }

    /// The operation that gives `value`, unless it is a constant.
    #[inline]
    pub fn op(&self, value: Value) -> Option<Op> {
        self.instructions.get(value).map(|instruction| instruction.op)
    }

    /// The type of an instruction's result, or of a constant of `declarations`.
    #[inline]
    pub fn type_of(&self, declarations: &Declarations, value: Value) -> Type {
        // One comparison tells an instruction from a constant, and checks its index.
        match self.instructions.get(value) {
            Some(instruction) => instruction.ty,
            None => declarations.constants.ty(Constant::from_index(value.index() ^ FIRST_CONSTANT)),
        }
    }

    /// The phis that `block` starts with.
    pub fn phis(&self, block: Block) -> &[Value] {
        let body = self.body(block);
        &body[..body
            .iter()
            .take_while(|&&value| matches!(self.instructions[value].op, Op::Phi(_)))
            .count()]
    }

    /// Each predecessor of a phi's block, with the phi's value when control comes from there.
    pub fn incoming(&self, phi: Value) -> impl Iterator<Item = (Block, Value)> {
        let blocks =
            if let Op::Phi(span) = self.instructions[phi].op { span } else { Span::default() };
        self.incoming[blocks.range()].iter().copied().zip(self.operands(phi).iter().copied())
    }

    /// Makes `phi` a phi with these predecessors and values.
    pub fn set_incoming(&mut self, phi: Value, incoming: &[(Block, Value)]) {
        let instruction = &mut self.instructions[phi];
        // Reusing its room keeps the pools small when edges are removed one by one.
        if let Op::Phi(blocks) = &mut instruction.op
            && incoming.len() <= blocks.len.min(instruction.operands.len) as usize
        {
            (blocks.len, instruction.operands.len) = (incoming.len() as u32, incoming.len() as u32);
            let room = self.incoming[blocks.range()]
                .iter_mut()
                .zip(&mut self.operands[instruction.operands.range()]);
            return room.zip(incoming).for_each(|((block, value), &edge)| (*block, *value) = edge);
        }
        instruction.op =
            Op::Phi(Span::append(&mut self.incoming, incoming.iter().map(|edge| edge.0)));
        instruction.operands = Span::append(&mut self.operands, incoming.iter().map(|edge| edge.1));
    }

    /// The value and target of each case of the switch that ends `block`.
    #[inline]
    pub fn cases(&self, block: Block) -> &[(u64, Block)] {
        match self.blocks[block].exit {
            Exit::Switch { cases, .. } => &self.cases[cases.range()],
            _ => &[],
        }
    }

    /// Keeps the value and target of each case of a new switch, for its [`Exit::Switch`].
    pub fn add_cases(&mut self, cases: impl IntoIterator<Item = (u64, Block)>) -> Span {
        Span::append(&mut self.cases, cases)
    }

    /// Where `block` can go. A target can come more than once.
    #[inline]
    pub fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        let (cases, first, second) = match self.blocks[block].exit {
            Exit::Branch(target) => (&[][..], Some(target), None),
            Exit::If { then, otherwise, .. } => (&[][..], Some(then), Some(otherwise)),
            Exit::Switch { default, cases, .. } => {
                (&self.cases[cases.range()], Some(default), None)
            }
            _ => (&[][..], None, None),
        };
        cases.iter().map(|case| case.1).chain(first).chain(second)
    }

    /// Changes each target of `block`'s exit.
    pub fn retarget(&mut self, block: Block, change: impl Fn(Block) -> Block) {
        match &mut self.blocks[block].exit {
            Exit::Branch(target) => *target = change(*target),
            Exit::If { then, otherwise, .. } => {
                (*then, *otherwise) = (change(*then), change(*otherwise))
            }
            Exit::Switch { default, cases, .. } => {
                *default = change(*default);
                self.cases[cases.range()].iter_mut().for_each(|case| case.1 = change(case.1));
            }
            _ => {}
        }
    }

    /// Changes every operand, those of phis and exits too.
    pub fn map_operands(&mut self, mut change: impl FnMut(Value) -> Value) {
        let exits = self.blocks.values_mut().iter_mut().filter_map(|block| block.exit.operand());
        self.operands.iter_mut().chain(exits).for_each(|value| *value = change(*value));
    }

    /// Changes operand `position` of the instruction `user`.
    pub fn set_operand(&mut self, user: Value, position: usize, operand: Value) {
        self.operands[self.instructions[user].operands.range()][position] = operand;
    }

    /// Every instruction that is in a block, in no particular order of blocks.
    pub fn scheduled(&self) -> impl Iterator<Item = Value> {
        self.blocks.handles().flat_map(|block| self.body(block).iter().copied())
    }

    /// Calls `visit` for each use in `block` of a deref into memory whose mode `is_wanted`, other than by a
    /// longer deref. It gets the user, the position among its operands, and the deref.
    #[inline]
    pub(crate) fn visit_pointer_uses(
        &self,
        block: Block,
        types: &Types,
        is_wanted: impl Fn(Mode) -> bool,
        mut visit: impl FnMut(Value, usize, Value),
    ) {
        let points_there = |value: Value| {
            let deref = self.instructions.get(value).filter(|it| it.op.is_deref());
            deref.and_then(|it| types.pointee(it.ty)).is_some_and(|(mode, _)| is_wanted(mode))
        };
        for &user in self.body(block) {
            let Instruction { op, ty, operands, .. } = self.instructions[user];
            let takes_none = match op {
                Op::Member(_) | Op::Element | Op::Variable(_) | Op::Local(_) => true,
                Op::Alu(_) | Op::Math(_) | Op::Construct | Op::Extract(_) | Op::Shuffle(_) => {
                    ty.shape().is_some()
                }
                _ => false,
            };
            if takes_none {
                continue;
            }
            for (position, &operand) in self.operands[operands.range()].iter().enumerate() {
                if points_there(operand) {
                    visit(user, position, operand);
                }
            }
        }
    }

    /// A deref and the derefs that it is built on, back to the start of its chain.
    #[inline]
    pub fn chain(&self, deref: Value) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(deref), |&link| {
            matches!(self.op(link)?, Op::Member(_) | Op::Element).then(|| self.operands(link)[0])
        })
    }

    /// What an operand was made from, back to its variable if it can be followed so far: a deref's
    /// chain, or the texture or image that is loaded through one. It leaves a separate sampler out.
    pub fn source_chain(&self, operand: Value) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(operand), |&link| match self.op(link)? {
            Op::Load if self.instructions[link].ty.shape().is_some() => None,
            Op::Member(_) | Op::Element | Op::Load | Op::TextureOf | Op::CombineSampler => {
                Some(self.operands(link)[0])
            }
            _ => None,
        })
    }

    /// The operation at the start of a deref's chain.
    #[inline]
    pub fn root(&self, deref: Value) -> Option<Op> {
        let mut link = deref;
        loop {
            match self.op(link)? {
                Op::Member(_) | Op::Element => link = self.operands(link)[0],
                root => return Some(root),
            }
        }
    }
}
