//! Flat blocks: each block is a plain array of words, and each access uses its computed offset.
//!
//! A storage block holds `uint words[n]`, or `uint words[]`. A uniform block's arrays have a stride of 16, so it holds
//! `uvec4 words[n]`.

use super::derefs;
use super::origins::BlockSlots;
use crate::diagnostic::{Code, Fault};
use crate::ir::*;

use spirv::Scope;
use std::collections::BTreeMap;

/// For each flattened variable, the one that holds its words: views of one binding share theirs.
type Homes = Arena<Variable, Option<Variable>>;

pub(super) fn lower(executable: &mut Executable) -> Result<(), Fault> {
    let slots = BlockSlots(std::mem::take(&mut executable.block_slots));
    let homes = retype(executable, &slots)?;
    executable.edit_functions(|editor| lower_accesses(editor, &slots, &homes))?;
    executable.edit_functions(derefs::localize)
}

/// Changes the type of each variable that has a slot.
fn retype(executable: &mut Executable, slots: &BlockSlots) -> Result<Homes, Fault> {
    let Declarations { names, types, variables, .. } = &mut executable.declarations;
    let mut homes = Homes::filled(None, variables.len());
    let mut groups: BTreeMap<_, (Variable, Option<u32>, Qualifiers, Qualifiers)> = BTreeMap::new();
    for (variable, data) in variables.iter() {
        let Some(slot) = slots.get(variable) else { continue };
        let (block, count) = types.without_arrays(data.ty);
        let key = (data.mode, data.binding.ok_or(variable), count);
        let (home, size, any, all) = groups.entry(key).or_insert((
            variable,
            Some(0),
            Qualifiers::empty(),
            Qualifiers::all(),
        ));
        let own = types.facts(block).size;
        *size = size.zip(slot.size).map(|(size, least)| size.max(least).max(own));
        for member in types.members_of(block) {
            *any |= member.qualifiers | data.qualifiers;
            *all &= member.qualifiers | data.qualifiers;
        }
        homes[variable] = Some(*home);
    }
    let name = names.add("words");
    for ((mode, _, count), (variable, size, any, all)) in groups {
        let data = &mut variables[variable];
        let Kind::Struct(block) = types.kind(types.without_arrays(data.ty).0) else {
            return Err(invalid("a block is not a struct").at(data.word_offset));
        };
        let lanes = if mode == Mode::StorageBlock { 1 } else { 4 };
        let stride = 4 * u32::from(lanes);
        let length = size.map_or(0, |size| size.div_ceil(stride).max(1));
        let words = types.array(Type::vector(Scalar::U32, lanes), length, stride);
        let mut member = Member::new(name, words);
        member.offset = Some(0);
        member.qualifiers = any & (Qualifiers::COHERENT | Qualifiers::VOLATILE)
            | any & all & Qualifiers::NON_WRITABLE;
        let flat = types.add_struct(block.name, true, &[member]);
        data.ty =
            if types.as_array(data.ty).is_some() { types.array(flat, count, 0) } else { flat };
        data.qualifiers = Qualifiers::empty();
    }
    executable
        .entry
        .uses
        .retain(|usage| homes[usage.variable].is_none_or(|home| home == usage.variable));
    Ok(homes)
}

fn lower_accesses(editor: Editor<'_>, slots: &BlockSlots, homes: &Homes) -> Result<(), Fault> {
    editor.rewrite(|editor, value| {
        let Instruction { op, ty, qualifiers, .. } = editor.function.instructions[value];
        let Some(variable) = op.variable().filter(|_| !op.is_deref()) else {
            return Ok(Edit::Keep);
        };
        let operands = editor.operands_of(value);
        editor.qualifiers = qualifiers & (Qualifiers::NON_UNIFORM | Qualifiers::VOLATILE);
        let mut block = editor.variable(homes[variable].unwrap_or(variable));
        if editor.declarations.types.as_array(editor.pointee(block)?.1).is_some() {
            let element =
                editor.arithmetic_with(Alu::ISub, operands[0], slots.index(variable).unwrap_or(0));
            block = editor.step(block, element)?;
        }
        let mut words = Words { array: editor.step_to(block, 0)?, builder: editor };
        Ok(match op {
            Op::BlockLoad(_) => Edit::Replace(words.load(operands[1], ty)?),
            Op::BlockStore(_) => words.store(operands[1], operands[2]).map(|()| Edit::Remove)?,
            Op::BlockAtomic(_, atomic) => {
                Edit::Replace(words.atomic(atomic, operands[1], &operands[2..], ty)?)
            }
            _ => {
                let length = words.builder.emit(Op::ArrayLength, Type::U32, &[words.array]);
                Edit::Replace(words.builder.arithmetic_with(Alu::IMul, length, 4))
            }
        })
    })
}

/// One block's array of words.
struct Words<'a, 'b> {
    builder: &'a mut Builder<'b>,
    array: Value,
}

impl Words<'_, '_> {
    /// The word that holds byte `offset + extra`, and that byte's offset.
    fn word(&mut self, offset: Value, extra: u32) -> Result<(Value, Value), Fault> {
        let builder = &mut *self.builder;
        let offset = builder.arithmetic_with(Alu::IAdd, offset, extra);
        let word = builder.arithmetic_with(Alu::ShiftRightLogical, offset, 2);
        if builder.pointee(self.array)?.0 == Mode::StorageBlock {
            return Ok((builder.step(self.array, word)?, offset));
        }
        let (row, lane) = (
            builder.arithmetic_with(Alu::ShiftRightLogical, word, 2),
            builder.arithmetic_with(Alu::BitwiseAnd, word, 3),
        );
        let row = builder.step(self.array, row)?;
        Ok((builder.step(row, lane)?, offset))
    }

    /// How many bits into its word byte `offset` is.
    fn shift(&mut self, offset: Value) -> Value {
        let byte = self.builder.arithmetic_with(Alu::BitwiseAnd, offset, 3);
        self.builder.arithmetic_with(Alu::IMul, byte, 8)
    }

    fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.builder.type_of(value) == ty {
            value
        } else {
            self.builder.emit(Op::Alu(Alu::Bitcast), ty, &[value])
        }
    }

    fn load(&mut self, offset: Value, ty: Type) -> Result<Value, Fault> {
        let shape = shape_of(ty)?;
        let mut parts = smallvec::SmallVec::<[Value; 4]>::new();
        for at in 0..shape.rows.into() {
            parts.push(self.load_component(offset, at * shape.scalar.bytes(), shape.scalar)?);
        }
        // A module that can only store small types cannot build vectors of them, so they are narrowed last.
        let (wide, narrow) = widened(shape);
        let whole = if let [only] = parts[..] {
            only
        } else {
            self.builder.emit(Op::Construct, wide, &parts)
        };
        Ok(narrow.map_or(whole, |convert| self.builder.emit(Op::Alu(convert), ty, &[whole])))
    }

    fn load_component(
        &mut self,
        offset: Value,
        extra: u32,
        scalar: Scalar,
    ) -> Result<Value, Fault> {
        let (deref, at) = self.word(offset, extra)?;
        let mut bits = self.builder.load(deref)?;
        if scalar.bytes() == 8 {
            let (deref, _) = self.word(offset, extra + 4)?;
            let high = self.builder.load(deref)?;
            bits = self.builder.emit(Op::Construct, Type::vector(Scalar::U32, 2), &[bits, high]);
        }
        if scalar.bytes() >= 4 {
            return Ok(self.bitcast(bits, Type::vector(scalar, 1)));
        }
        let shift = self.shift(at);
        let bits = self.builder.arithmetic(Alu::ShiftRightLogical, bits, shift);
        if !scalar.is_float() {
            return Ok(bits);
        }
        let halves = self.builder.emit(
            Op::Math(Math::UnpackHalf2x16),
            Type::vector(Scalar::F32, 2),
            &[bits],
        );
        self.builder.extract(halves, 0)
    }

    fn store(&mut self, offset: Value, value: Value) -> Result<(), Fault> {
        let source = self.builder.function.instructions.get(value);
        if source.is_some_and(|conversion| conversion.qualifiers.intersects(Qualifiers::ROUNDING)) {
            return Err(Code::Unsupported
                .error("a flat block cannot take a store with an `FPRoundingMode`"));
        }
        let shape = shape_of(self.builder.type_of(value))?;
        let (wide, widen) = widened(shape);
        let value =
            widen.map_or(value, |convert| self.builder.emit(Op::Alu(convert), wide, &[value]));
        for at in 0..shape.rows.into() {
            let component =
                if shape.is_scalar() { value } else { self.builder.extract(value, at)? };
            let (extra, words) = (at * shape.scalar.bytes(), shape.scalar.bytes() / 4);
            if words == 0 {
                self.store_small(offset, extra, shape.scalar, component)?;
                continue;
            }
            let bits = self.bitcast(component, Type::vector(Scalar::U32, words as u8));
            for word in 0..words {
                let part = if words == 1 { bits } else { self.builder.extract(bits, word)? };
                let (deref, _) = self.word(offset, extra + 4 * word)?;
                self.builder.store(deref, part)?;
            }
        }
        Ok(())
    }

    /// Changes part of a word with two atomics, since other invocations may be writing the rest.
    fn store_small(
        &mut self,
        offset: Value,
        extra: u32,
        scalar: Scalar,
        mut value: Value,
    ) -> Result<(), Fault> {
        if scalar.is_float() {
            let halves = self.builder.resize(value, 2)?;
            value = self.builder.emit(Op::Math(Math::PackHalf2x16), Type::U32, &[halves]);
        }
        let (deref, at) = self.word(offset, extra)?;
        let shift = self.shift(at);
        let builder = &mut *self.builder;
        let (mask, scope, relaxed) = (
            builder.u32((1 << scalar.bits()) - 1),
            builder.u32(Scope::Device as u32),
            builder.u32(0),
        );
        let bits = builder.arithmetic(Alu::BitwiseAnd, value, mask);
        let [mask, bits] =
            [mask, bits].map(|low| builder.arithmetic(Alu::ShiftLeftLogical, low, shift));
        let others = builder.arithmetic_with(Alu::BitwiseXor, mask, u32::MAX);
        builder.emit(Op::Atomic(Atomic::AtomicAnd), Type::U32, &[deref, scope, relaxed, others]);
        builder.emit(Op::Atomic(Atomic::AtomicOr), Type::U32, &[deref, scope, relaxed, bits]);
        Ok(())
    }

    fn atomic(
        &mut self,
        atomic: Atomic,
        offset: Value,
        operands: &[Value],
        ty: Type,
    ) -> Result<Value, Fault> {
        let mut all = vec![self.word(offset, 0)?.0];
        let is_wide = |ty: Type| ty.as_scalar().is_some_and(|scalar| scalar.bits() != 32);
        if atomic == Atomic::AtomicFAddEXT
            || is_wide(ty)
            || operands.iter().any(|&operand| is_wide(self.builder.type_of(operand)))
        {
            return Err(Code::Unsupported
                .error("a flat block cannot take a 64-bit atomic or a floating-point addition"));
        }
        for (&kind, &operand) in atomic.kinds().1.iter().zip(operands) {
            all.push(if matches!(kind, OperandKind::Data | OperandKind::Result) {
                self.bitcast(operand, Type::U32)
            } else {
                operand
            });
        }
        let result = self.builder.emit(
            Op::Atomic(atomic),
            if ty == Type::VOID { ty } else { Type::U32 },
            &all,
        );
        Ok(self.bitcast(result, ty))
    }
}

fn shape_of(ty: Type) -> Result<Shape, Fault> {
    ty.shape().ok_or_else(|| invalid("a block access is not of a scalar or vector"))
}

/// The type that `shape` is handled in, and for a small type the conversion to and from that.
fn widened(shape: Shape) -> (Type, Option<Alu>) {
    match shape.scalar {
        scalar if scalar.bytes() >= 4 => (Type::numeric(shape), None),
        Scalar::F16 => (Type::vector(Scalar::F32, shape.rows), Some(Alu::FConvert)),
        _ => (Type::vector(Scalar::U32, shape.rows), Some(Alu::SConvert)),
    }
}
