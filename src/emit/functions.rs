//! The entry point's blocks and branches.

use super::constants::literal_words;
use super::shortcuts::find_needless;
use super::{Section, Words, Writer, nth_id};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{
    self, Arena, Block, Cfg, Exit, FunctionData, Local, Merge, Mode, Scalar, Type, Value, invalid,
};
use rspirv::spirv::{Op, StorageClass, Word};
use smallvec::smallvec;

/// Writes one function.
pub(super) struct FunctionWriter<'a, 'b> {
    pub writer: &'b mut Writer<'a>,
    pub function: &'a FunctionData,
    /// The id of each value and local that has been given one; otherwise 0.
    pub value_ids: Arena<Value, Word>,
    pub local_ids: Arena<Local, Word>,
    /// Whether a deref can be used outside its block, so that each must be written where it stands.
    pub has_variable_pointers: bool,
    /// See [`find_needless`].
    is_needless: Arena<Value, bool>,
    first_label: Word,
}

impl Writer<'_> {
    /// Writes the entry point, and returns its id.
    pub(super) fn functions(&mut self) -> Result<Word, Fault> {
        let [function] = self.executable.functions.values() else {
            return Err(invalid("calls have not been inlined"));
        };
        let main = self.id();
        self.name(main, None, self.executable.name);
        self.begin_function(main);
        let first_label = self.ids(function.blocks.len());
        let (value_ids, local_ids) = (
            Arena::filled(0, function.instructions.len()),
            Arena::filled(0, function.locals.len()),
        );
        let has_variable_pointers =
            function.instructions.values().iter().any(|&ir::Instruction { op, ty, .. }| {
                matches!(op, ir::Op::Phi(_) | ir::Op::PointerElement { .. })
                    && self.types.pointee(ty).is_some()
            });
        let mut writer = FunctionWriter {
            writer: self,
            function,
            value_ids,
            local_ids,
            has_variable_pointers,
            is_needless: find_needless(function),
            first_label,
        };
        Cfg::order_of(function).into_iter().try_for_each(|block| writer.block(block))?;
        self.statement(Op::FunctionEnd, []);
        if let Some(discard) = self.discard {
            self.begin_function(discard);
            let label = self.id();
            self.push(Section::Code, Op::Label, (None, Some(label)), []);
            self.statement(Op::Kill, []);
            self.statement(Op::FunctionEnd, []);
        }
        Ok(main)
    }

    fn begin_function(&mut self, id: Word) {
        let void = self.ty(Type::VOID);
        let signature = self.declare_once(Op::TypeFunction, None, &[void]);
        self.push(Section::Code, Op::Function, (Some(void), Some(id)), [0, signature]);
    }

    /// Writes an instruction that has no result.
    pub(super) fn statement(&mut self, op: Op, operands: impl IntoIterator<Item = Word>) {
        self.push(Section::Code, op, (None, None), operands);
    }
}

impl FunctionWriter<'_, '_> {
    pub fn label(&self, block: Block) -> Word {
        nth_id(self.first_label, block)
    }

    /// The id of `value`, which a phi may need before it is defined.
    pub fn id(&mut self, value: Value) -> Word {
        if let Some(constant) = value.as_constant() {
            return self.writer.constant(constant);
        }
        match self.function.instructions[value].op {
            ir::Op::Variable(variable) => self.writer.variable(variable),
            ir::Op::Local(local) => self.local_ids[local],
            _ => {
                if self.value_ids[value] == 0 {
                    self.value_ids[value] = self.writer.id();
                }
                self.value_ids[value]
            }
        }
    }

    /// Whether `value` is left out, as its users look through it.
    pub fn is_needless(&self, value: Value) -> bool {
        self.is_needless.get(value) == Some(&true)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.function.type_of(&self.writer.executable.declarations, value)
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn block(&mut self, block: Block) -> Result<(), Fault> {
        self.writer.push(Section::Code, Op::Label, (None, Some(self.label(block))), []);
        if block == self.function.entry {
            self.locals();
        }
        for &value in self.function.body(block) {
            self.instruction(value)
                .and_then(|()| self.writer.stop_at_limit())
                .map_err(|fault| fault.at(self.function.instructions[value].word_offset))?;
        }
        let data = self.function.blocks[block];
        match data.merge {
            Merge::None => {}
            Merge::Selection { merge, hint } => {
                self.writer.statement(Op::SelectionMerge, [self.label(merge), hint as Word])
            }
            Merge::Loop { merge, continuing, hint } => {
                self.writer.statement(
                    Op::LoopMerge,
                    [self.label(merge), self.label(continuing), hint as Word],
                );
            }
        }
        let (op, operands) = match data.exit {
            Exit::Branch(target) => (Op::Branch, smallvec![self.label(target)]),
            Exit::If { condition, then, otherwise } => (
                Op::BranchConditional,
                smallvec![self.id(condition), self.label(then), self.label(otherwise)],
            ),
            Exit::Switch { selector, default, .. } => {
                let cases = self.function.cases(block).len() as u64;
                crate::ceiling::SWITCH_CASES
                    .check(cases)
                    .map_err(|fault| fault.at(data.word_offset))?;
                let mut operands: Words = smallvec![self.id(selector), self.label(default)];
                let scalar = self.type_of(selector).as_scalar().unwrap_or(Scalar::U32);
                for &(value, target) in self.function.cases(block) {
                    operands.extend(
                        literal_words(scalar, value).into_iter().chain([self.label(target)]),
                    );
                }
                (Op::Switch, operands)
            }
            Exit::Return(_) => (Op::Return, Words::new()),
            Exit::Discard => (Op::Kill, Words::new()),
            Exit::Unreachable => (Op::Unreachable, Words::new()),
            _ => unreachable!("clippy checks that each exit has an arm"),
        };
        self.writer.statement(op, operands);
        Ok(())
    }

    /// Declares the locals that are in use.
    fn locals(&mut self) {
        for value in self.function.scheduled().take_while(|_| !self.function.locals.is_empty()) {
            if let Some(ir::Op::Local(local)) = self.function.op(value)
                && self.local_ids[local] == 0
            {
                let data = self.function.locals[local];
                let (ty, id) = (self.writer.pointer(Mode::Function, data.ty), self.writer.id());
                self.writer.push(
                    Section::Code,
                    Op::Variable,
                    (Some(ty), Some(id)),
                    [StorageClass::Function as Word],
                );
                self.writer.name(id, None, data.name);
                self.writer.locals += 1;
                self.local_ids[local] = id;
            }
        }
    }
}
