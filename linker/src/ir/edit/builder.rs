//! Appending instructions to a function.
//!
//! The forced inlining here is measured with the frontend's translator, which says why.

use crate::ceiling::Budget;
use crate::diagnostic::{Code, Fault};
use crate::ir::fold::Folded;
use crate::ir::layout::Place;
use crate::ir::*;
use smallvec::SmallVec;

/// Makes instructions and constants. An [`Editor`] is one, and decides where the instructions go.
///
/// ```
/// # use glspv_linker as glspv;
/// use glspv::ir::{Alu, Edit, Executable, Mode, Op, Type, VariableData};
///
/// let mut stage: Executable =
///     "compute main work_group_size(1, 1, 1)\nfunction main() -> void {\nentry:\nreturn\n}".parse()?;
/// let name = stage.declarations.names.add("visits");
/// let visits = stage.add_variable(VariableData::new(name, Mode::Private, Type::U32));
///
/// // Ends each block with `visits += 1`.
/// let editor = stage.entry_editor();
/// let blocks = editor.function.blocks.handles();
/// editor.rewrite_blocks(blocks, |editor, _, body| {
///     editor.edit_all(body, |_, _| Ok(Edit::Keep))?;
///     let pointer = editor.variable(visits);
///     let (old, one) = (editor.load(pointer)?, editor.u32(1));
///     let new = editor.emit(Op::Alu(Alu::IAdd), Type::U32, &[old, one]);
///     editor.store(pointer, new)
/// })?;
/// stage.validate()?;
/// assert!(stage.to_string().contains("store %0, %2"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Builder<'a> {
    /// The stage's types, constants and global variables.
    pub declarations: &'a mut Declarations,
    /// The function that is being changed.
    pub function: &'a mut FunctionData,
    /// What is left of the stage's allowance of added code.
    pub(crate) growth: &'a mut Budget,
    /// The place in the module that errors in new instructions will point to.
    pub word_offset: u32,
    /// The qualifiers that each new instruction gets. An [`Editor`] clears them after each edit.
    pub qualifiers: Qualifiers,
}

impl<'a> Builder<'a> {
    #[inline]
    pub(crate) fn new(
        declarations: &'a mut Declarations,
        function: &'a mut FunctionData,
        growth: &'a mut Budget,
    ) -> Self {
        Builder { declarations, function, growth, word_offset: 0, qualifiers: Qualifiers::empty() }
    }

    /// Counts `instructions` towards [`CODE_GROWTH`](crate::ceiling::CODE_GROWTH), and fails past it.
    /// A pass whose output can be far larger than its input calls this before it emits.
    pub fn charge_growth(&mut self, instructions: u64) -> Result<(), Fault> {
        self.growth.spend(instructions)
    }

    /// Appends an instruction whose result has type `ty`, and gives that result. Nothing is checked
    /// until the IR is validated; [`Op`] lists the operands.
    #[inline]
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let start = self.function.operands.len();
        operands.iter().for_each(|&operand| self.function.operands.push(operand));
        self.emit_pooled(op, ty, start)
    }

    /// Emits an instruction whose operands are the function's pool of them from `start` on.
    #[inline]
    pub(crate) fn emit_pooled(&mut self, op: Op, ty: Type, start: usize) -> Value {
        let operands = Span::between(start, self.function.operands.len());
        let instruction = Instruction {
            op,
            ty,
            operands,
            qualifiers: self.qualifiers,
            word_offset: self.word_offset,
        };
        let value = self.function.instructions.push(instruction);
        self.function.schedule.push(value);
        value
    }

    /// The type of an instruction's result, or of a constant.
    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.function.type_of(self.declarations, value)
    }

    /// The constant `literal` of type `ty`, as an operand. This emits nothing.
    pub fn constant(&mut self, ty: Type, literal: Literal<'_>) -> Value {
        self.declarations.constants.add(ty, literal).into()
    }

    /// The `uint` constant `value`.
    pub fn u32(&mut self, value: u32) -> Value {
        self.constant(Type::U32, Literal::Scalar(value.into()))
    }

    /// The constant `true` or `false`.
    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Type::BOOL, Literal::Scalar(value.into()))
    }

    /// The `float` constant `value`.
    pub fn f32(&mut self, value: f32) -> Value {
        self.constant(Type::F32, Literal::Scalar(value.to_bits().into()))
    }

    /// Emits another instruction like `value`, with the same operands and qualifiers.
    pub fn duplicate(&mut self, value: Value) -> Value {
        let Instruction { op, ty, operands, qualifiers, .. } = self.function.instructions[value];
        let start = self.function.operands.len();
        self.function.operands.extend_from_within(operands.range());
        let copy = self.emit_pooled(op, ty, start);
        self.function.instructions[copy].qualifiers = qualifiers;
        copy
    }

    /// The value of an integer constant that specialization cannot change.
    #[inline]
    pub fn known(&self, value: Value) -> Option<u32> {
        self.declarations.known(value)
    }

    /// Integer arithmetic that gives a `uint`, done now if both operands are known.
    pub fn arithmetic(&mut self, alu: Alu, a: Value, b: Value) -> Value {
        let known = self.known(a).zip(self.known(b));
        match known.and_then(|(a, b)| alu.fold(Scalar::U32, Scalar::U32, a.into(), b.into())) {
            Some(Folded::Bits(bits)) => self.u32(bits as u32),
            _ => self.emit(Op::Alu(alu), Type::U32, &[a, b]),
        }
    }

    /// Like [`Builder::arithmetic`], with a number on the right.
    pub fn arithmetic_with(&mut self, alu: Alu, a: Value, b: u32) -> Value {
        let is_identity =
            matches!((alu, b), (Alu::IAdd | Alu::ISub, 0) | (Alu::IMul | Alu::UDiv, 1));
        if is_identity && self.type_of(a) == Type::U32 {
            return a;
        }
        let b = self.u32(b);
        self.arithmetic(alu, a, b)
    }

    /// `base + index * scale`, as a `uint`.
    pub fn add_scaled(&mut self, base: Option<Value>, mut index: Value, scale: u32) -> Value {
        if self.type_of(index).as_scalar().is_some_and(|scalar| scalar.bits() != 32) {
            index = self.emit(Op::Alu(Alu::SConvert), Type::U32, &[index]);
        }
        let scaled = self.arithmetic_with(Alu::IMul, index, scale);
        let base = base.filter(|&base| self.known(base) != Some(0));
        base.map_or(scaled, |base| self.arithmetic(Alu::IAdd, base, scaled))
    }

    /// Emits a pointer to a global variable, for [`Builder::load`], [`Builder::store`] or
    /// [`Builder::step`].
    #[inline]
    pub fn variable(&mut self, variable: Variable) -> Value {
        let data = &self.declarations.variables[variable];
        let ty = self.declarations.types.pointer(data.mode, data.ty);
        self.emit(Op::Variable(variable), ty, &[])
    }

    /// Emits a pointer to a local variable.
    #[inline(always)]
    pub fn local(&mut self, local: Local) -> Value {
        let ty = self.declarations.types.pointer(Mode::Function, self.function.locals[local].ty);
        self.emit(Op::Local(local), ty, &[])
    }

    /// Declares an unnamed local.
    pub fn new_local(&mut self, ty: Type) -> Local {
        self.function.locals.push(LocalData { name: Name::default(), ty })
    }

    /// Emits a load of the whole of `local`.
    pub fn load_local(&mut self, local: Local) -> Value {
        let deref = self.local(local);
        self.emit(Op::Load, self.function.locals[local].ty, &[deref])
    }

    /// Emits a store of `value` to the whole of `local`.
    pub fn store_local(&mut self, local: Local, value: Value) {
        let deref = self.local(local);
        self.emit(Op::Store, Type::VOID, &[deref, value]);
    }

    /// The mode and type of what `pointer` points to. It is an error if that is no pointer.
    #[inline]
    pub fn pointee(&self, pointer: Value) -> Result<(Mode, Type), Fault> {
        self.declarations
            .types
            .pointee(self.type_of(pointer))
            .ok_or_else(|| invalid("an operand is not a pointer"))
    }

    /// Emits a pointer to the member or element `index` of `deref`. A struct needs a constant
    /// index.
    #[inline]
    pub fn step(&mut self, deref: Value, index: Value) -> Result<Value, Fault> {
        self.step_with(deref, |builder| builder.known(index), |_| index)
    }

    /// Like [`Builder::step`], for an index that is a number.
    #[inline]
    pub fn step_to(&mut self, deref: Value, index: u32) -> Result<Value, Fault> {
        self.step_with(deref, |_| Some(index), |builder| builder.u32(index))
    }

    /// A member is picked by a number, and an element by a value.
    #[inline(always)]
    fn step_with(
        &mut self,
        deref: Value,
        number: impl FnOnce(&Self) -> Option<u32>,
        value: impl FnOnce(&mut Self) -> Value,
    ) -> Result<Value, Fault> {
        let (mode, ty) = self.pointee(deref)?;
        if let Some(element) = self.declarations.types.element(ty) {
            let (pointer, index) = (self.declarations.types.pointer(mode, element), value(self));
            return Ok(self.emit(Op::Element, pointer, &[deref, index]));
        }
        let members = self.declarations.types.members_of(ty);
        let member = number(self).and_then(|at| Some((at, members.get(at as usize)?.ty)));
        let (at, member) = member.ok_or_else(|| invalid("an index picks no member or element"))?;
        let pointer = self.declarations.types.pointer(mode, member);
        Ok(self.emit(Op::Member(at), pointer, &[deref]))
    }

    /// How many parts `ty` has. The code to handle each of them is charged to the budget for
    /// growth.
    pub fn split(&mut self, ty: Type) -> Result<u32, Fault> {
        if self.declarations.types.facts(ty).contains.contains(Contains::RUNTIME_ARRAY) {
            return Err(invalid("a runtime array is used as a value"));
        }
        let count = self.declarations.types.child_count(ty);
        self.growth.spend(2 * u64::from(count))?;
        self.function.reserve(2 * count as usize);
        Ok(count)
    }

    #[inline]
    fn is_laid_out_aggregate(&self, ty: Type) -> bool {
        ty.shape().is_none() && {
            let facts = self.declarations.types.facts(ty);
            facts.depth > 0 && facts.contains.has_layout()
        }
    }

    /// Loads a bare value, member by member if the pointee has a layout.
    #[inline(always)]
    pub fn load(&mut self, deref: Value) -> Result<Value, Fault> {
        let (mode, ty) = self.pointee(deref)?;
        let bare = self.declarations.types.bare(ty);
        if self.is_laid_out_aggregate(ty) {
            return self.load_parts(deref, ty, bare);
        }
        let op = if mode == Mode::PushConstant {
            Op::LoadPushConstant(self.byte_range(deref))
        } else {
            Op::Load
        };
        Ok(self.emit(op, bare, &[deref]))
    }

    fn load_parts(&mut self, deref: Value, ty: Type, bare: Type) -> Result<Value, Fault> {
        self.construct_with(ty, bare, |builder, at| {
            let part = builder.step_to(deref, at)?;
            builder.load(part)
        })
    }

    /// Makes a value of type `result` from one new part for each part of `ty`.
    pub fn construct_with(
        &mut self,
        ty: Type,
        result: Type,
        mut part: impl FnMut(&mut Self, u32) -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        let count = self.split(ty)?;
        let mut parts = SmallVec::<[Value; 8]>::with_capacity(count as usize);
        for at in 0..count {
            parts.push(part(self, at)?);
        }
        Ok(self.emit(Op::Construct, result, &parts))
    }

    /// Stores a bare value, member by member if the pointee has a layout.
    #[inline(always)]
    pub fn store(&mut self, deref: Value, value: Value) -> Result<(), Fault> {
        let (_, ty) = self.pointee(deref)?;
        if self.declarations.types.bare(ty) != self.type_of(value) {
            return Err(invalid("a value is stored through a pointer to another type"));
        }
        if self.is_laid_out_aggregate(ty) {
            return self.store_parts(deref, ty, value);
        }
        self.emit(Op::Store, Type::VOID, &[deref, value]);
        Ok(())
    }

    fn store_parts(&mut self, deref: Value, ty: Type, value: Value) -> Result<(), Fault> {
        (0..self.split(ty)?).try_for_each(|at| {
            let (target, part) = (self.step_to(deref, at)?, self.extract(value, at)?);
            self.store(target, part)
        })
    }

    /// The bytes of its block that `deref` can reach, whatever its indices turn out to be.
    fn byte_range(&self, deref: Value) -> Span {
        let (types, function) = (&self.declarations.types, &*self.function);
        let mut links = function.chain(deref).collect::<SmallVec<[Value; 8]>>().into_iter().rev();
        let root = links.next().filter(|&root| matches!(function.op(root), Some(Op::Variable(_))));
        let Some((_, ty)) = root.and_then(|root| self.pointee(root).ok()) else {
            return Span { start: 0, len: u32::MAX };
        };
        let (mut first, mut last) = (Place::root(ty), Place::root(ty));
        for link in links {
            let index = match function.instructions[link].op {
                Op::Member(index) => Some(index),
                _ => self.known(function.operands(link)[1]),
            };
            let highest = index.unwrap_or(types.child_count(last.ty).saturating_sub(1));
            first = first.child(types, index.unwrap_or(0)).unwrap_or(first);
            last = last.child(types, highest).unwrap_or(last);
        }
        Span {
            start: first.offset,
            len: last.offset.wrapping_sub(first.offset).saturating_add(last.size(types)),
        }
    }

    /// Member, element, column or component `index` of a value.
    #[inline]
    pub fn extract(&mut self, whole: Value, index: u32) -> Result<Value, Fault> {
        let whole_type = self.type_of(whole);
        let ty = self
            .declarations
            .types
            .child(whole_type, index)
            .ok_or_else(|| invalid("an index is out of range"))?;
        if matches!(self.function.op(whole), Some(Op::Construct)) && whole_type.shape().is_none() {
            let part = self.function.operands(whole).get(index as usize).copied();
            return part
                .filter(|&part| self.type_of(part) == ty)
                .ok_or_else(|| invalid("parts do not fit their type"));
        }
        Ok(self.emit(Op::Extract(index), ty, &[whole]))
    }

    /// `whole` with the part that `path` leads to replaced.
    pub fn insert(&mut self, whole: Value, path: &[u32], part: Value) -> Result<Value, Fault> {
        let part = match *path {
            [] => return Ok(part),
            [_] => part,
            [index, ref deeper @ ..] => {
                let inner = self.extract(whole, index)?;
                self.insert(inner, deeper, part)?
            }
        };
        Ok(self.emit(Op::Insert(path[0]), self.type_of(whole), &[whole, part]))
    }

    /// `value` as type `to`, which has the same parts: `OpCopyLogical`.
    pub fn convert(&mut self, value: Value, to: Type) -> Result<Value, Fault> {
        let (from, types) = (self.type_of(value), &self.declarations.types);
        if from == to {
            return Ok(value);
        }
        if from.shape().or(to.shape()).is_some() || types.child_count(from) != types.child_count(to)
        {
            return Err(invalid("a value is copied to a type with other parts"));
        }
        self.construct_with(to, to, |builder, at| {
            let part = builder.extract(value, at)?;
            builder.convert(part, builder.declarations.types.child(to, at).unwrap_or(Type::VOID))
        })
    }

    /// The first `rows` components of a scalar or vector, padded with zeros.
    pub fn resize(&mut self, value: Value, rows: u8) -> Result<Value, Fault> {
        let shape = self.type_of(value).shape().filter(|shape| !shape.is_matrix());
        let shape = shape.ok_or_else(|| invalid("an operand is not a scalar or vector"))?;
        let ty = Type::vector(shape.scalar, rows);
        if rows > shape.rows {
            let zero = self.constant(Type::vector(shape.scalar, 1), Literal::Null);
            return Ok(self.emit(
                Op::Construct,
                ty,
                &[value, zero, zero, zero][..usize::from(1 + rows - shape.rows)],
            ));
        }
        match rows {
            _ if rows == shape.rows => Ok(value),
            1 => self.extract(value, 0),
            _ => Ok(self.emit(Op::Shuffle([0, 1, 2, 3]), ty, &[value, value])),
        }
    }
}

impl Declarations {
    /// The low word of an integer constant that specialization cannot change.
    #[inline]
    pub fn known(&self, value: Value) -> Option<u32> {
        let constant =
            value.as_constant().filter(|&constant| self.constants.recipe(constant).is_none())?;
        let scalar =
            self.constants.ty(constant).as_scalar().filter(|scalar| scalar.is_integer())?;
        let bits = self.constants.bits(constant)?;
        Some(if scalar.is_signed() { scalar.sign_extend(bits) as u32 } else { bits as u32 })
    }
}

/// The error for code that breaks a rule of SPIR-V or of the IR.
#[cold]
pub fn invalid(complaint: impl Into<String>) -> Fault {
    Code::InvalidCode.error(complaint)
}
