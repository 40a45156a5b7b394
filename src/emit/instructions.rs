//! The instructions of a block.

use super::functions::FunctionWriter;
use super::{Section, Words};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{
    self, Image, Instruction, Interpolation, Kind, Qualifiers, Scalar, Shape, Sources, Type, Value,
    invalid,
};
use rspirv::spirv::{
    Decoration, GlslStd450Op, ImageOperands, MemoryAccess, Op, StorageClass, Word,
};
use smallvec::smallvec;

fn joined(parts: &[&[Word]]) -> Words {
    parts.iter().copied().flatten().copied().collect()
}

impl FunctionWriter<'_, '_> {
    pub(super) fn instruction(&mut self, value: Value) -> Result<(), Fault> {
        let Instruction { op, ty, qualifiers, .. } = self.function.instructions[value];
        // A chain is written as one instruction by its first user.
        let is_link = matches!(op, ir::Op::Member(_) | ir::Op::Element);
        if is_link && !self.has_variable_pointers || self.is_needless(value) {
            return Ok(());
        }
        let Some((opcode, operands)) = self.translate(value, op, ty)? else { return Ok(()) };
        let has_result = ty != Type::VOID || opcode == Op::FunctionCall;
        let result = has_result.then(|| (self.writer.ty(ty), self.id(value))).unzip();
        self.writer.push(Section::Code, opcode, result, operands.iter().copied());
        if let Some(id) = result.1.filter(|_| !qualifiers.is_empty()) {
            if let Some(mode) =
                qualifiers.rounding().filter(|_| op == ir::Op::Alu(ir::Alu::FConvert))
            {
                self.writer.decorate(id, None, Decoration::FPRoundingMode, Some(mode as Word));
            }
            let mut kept = qualifiers & Qualifiers::NON_UNIFORM;
            if matches!(op, ir::Op::Alu(_) | ir::Op::Math(_)) {
                kept |= qualifiers & (Qualifiers::NO_CONTRACTION | Qualifiers::RELAXED_PRECISION);
            }
            kept.decorations()
                .for_each(|decoration| self.writer.decorate(id, None, decoration, None));
        }
        Ok(())
    }

    /// Writes an extra instruction, and returns its id.
    fn temporary(&mut self, op: Op, ty: Word, operands: Words) -> Word {
        let id = self.writer.id();
        self.writer.push(Section::Code, op, (Some(ty), Some(id)), operands);
        id
    }

    /// SPIR-V forbids a negative constant as an index, even where it never runs, and passes can make
    /// one of a variable. As an unsigned number it is just as far out of bounds.
    fn index(&mut self, index: Value) -> Word {
        let constants = &self.writer.executable.declarations.constants;
        let bits = index
            .as_constant()
            .filter(|&constant| constants.recipe(constant).is_none())
            .and_then(|constant| constants.bits(constant));
        match self.type_of(index).as_scalar().zip(bits) {
            Some((scalar, bits)) if scalar.is_signed() && scalar.sign_extend(bits) < 0 => {
                self.writer.scalar(Scalar::U32, u32::MAX.into())
            }
            _ => self.id(index),
        }
    }

    /// The operands of the access chain for `deref`.
    fn chain(&mut self, deref: Value) -> Words {
        let mut operands: Words = (self.function.chain(deref))
            .map(|link| match self.function.instructions[link].op {
                ir::Op::Member(index) => self.writer.member_index(index),
                ir::Op::Element => self.index(self.function.operands(link)[1]),
                _ => self.id(link),
            })
            .collect();
        operands.reverse();
        operands
    }

    /// The id of an operand, after writing its access chain if that is still to do.
    #[inline]
    fn operand(&mut self, value: Value) -> Word {
        match self.value_ids.get(value) {
            Some(&id) if id != 0 => id,
            _ => self.new_operand(value),
        }
    }

    fn new_operand(&mut self, value: Value) -> Word {
        let is_link = matches!(self.function.op(value), Some(ir::Op::Member(_) | ir::Op::Element));
        if is_link {
            let (ty, operands) = (self.writer.ty(self.type_of(value)), self.chain(value));
            self.value_ids[value] = self.temporary(Op::AccessChain, ty, operands);
            if self.function.instructions[value].qualifiers.contains(Qualifiers::NON_UNIFORM) {
                self.writer.decorate(self.value_ids[value], None, Decoration::NonUniform, None);
            }
        }
        self.id(value)
    }

    fn operands(&mut self, values: &[Value]) -> Words {
        self.operands_with(values, &[])
    }

    fn operands_with(&mut self, values: &[Value], literals: &[Word]) -> Words {
        let mut words = Words::new();
        values.iter().for_each(|&value| words.push(self.operand(value)));
        literals.iter().for_each(|&literal| words.push(literal));
        words
    }

    fn extended(&mut self, op: GlslStd450Op, values: &[Value]) -> (Op, Words) {
        self.extended_in("GLSL.std.450", op as Word, values)
    }

    fn extended_in(&mut self, name: &'static str, number: Word, values: &[Value]) -> (Op, Words) {
        let imported =
            self.writer.imports.iter().find(|import| import.0 == name).map(|import| import.1);
        let set = imported.unwrap_or_else(|| {
            let id = self.writer.id();
            self.writer.imports.push((name, id));
            id
        });
        let mut words: Words = smallvec![set, number];
        values.iter().for_each(|&value| words.push(self.operand(value)));
        (Op::ExtInst, words)
    }

    /// The opcode and operands for an instruction, unless it needs none.
    fn translate(
        &mut self,
        value: Value,
        op: ir::Op,
        ty: Type,
    ) -> Result<Option<(Op, Words)>, Fault> {
        use ir::Op as Ir;
        let values = self.function.operands(value);
        let is_volatile =
            self.function.instructions[value].qualifiers.contains(Qualifiers::VOLATILE);
        let volatile: &[Word] = if is_volatile { &[MemoryAccess::VOLATILE.bits()] } else { &[] };
        let mut with = |opcode, literals: &[Word]| (opcode, self.operands_with(values, literals));
        Ok(Some(match op {
            Ir::Variable(_) | Ir::Local(_) => return Ok(None),
            Ir::Member(_) | Ir::Element => (Op::AccessChain, self.chain(value)),

            Ir::PointerElement { stride } | Ir::PointerDifference { stride } => {
                let result =
                    with(if op.is_deref() { Op::PtrAccessChain } else { Op::PtrDiff }, &[]);
                self.pointer_stride(values[0], stride)?;
                result
            }
            Ir::Alu(alu) => with(alu.to_spirv(), &[]),
            Ir::Load | Ir::LoadPushConstant(_) => with(Op::Load, volatile),
            Ir::Store => with(Op::Store, volatile),
            Ir::ArrayLength => {
                let Some(Ir::Member(member)) = self.function.op(values[0]) else { return Ok(None) };
                (
                    Op::ArrayLength,
                    smallvec![self.operand(self.function.operands(values[0])[0]), member],
                )
            }
            Ir::Extract(index) => {
                let (mut whole, mut operands): (_, Words) = (values[0], smallvec![index]);
                while let Some(Ir::Extract(outer)) =
                    self.function.op(whole).filter(|_| self.is_needless(whole))
                {
                    operands.push(outer);
                    whole = self.function.operands(whole)[0];
                }
                operands.push(self.id(whole));
                operands.reverse();
                (Op::CompositeExtract, operands)
            }
            Ir::Insert(index) => {
                (Op::CompositeInsert, smallvec![self.id(values[1]), self.id(values[0]), index])
            }
            Ir::Shuffle(picks) => with(
                Op::VectorShuffle,
                &picks.map(Word::from)[..ty.shape().map_or(0, |shape| shape.rows.into())],
            ),
            Ir::TextureSize if values.len() == 2 => with(Op::ImageQuerySizeLod, &[]),
            Ir::Intrinsic(intrinsic, operation) => {
                let (opcode, mut operands) = with(intrinsic.to_spirv(), &[]);
                operation.inspect(|&operation| operands.insert(1, operation as Word));
                (opcode, operands)
            }
            Ir::Texture(texture) => {
                let (opcode, mut operands) = with(texture.to_spirv().unwrap_or(Op::Nop), &[]);
                let mask = texture.sources.bits() >> Sources::SHIFT;
                let fixed = 2 + usize::from(
                    texture.sources.intersects(Sources::COMPARATOR | Sources::COMPONENT),
                );
                if mask != 0 {
                    operands.insert(fixed, mask.into());
                }
                (opcode, operands)
            }
            Ir::Math(math) => self.extended(math.to_spirv(), values),
            Ir::Interpolate(Interpolation::Centroid) => {
                self.extended(GlslStd450Op::InterpolateAtCentroid, values)
            }
            Ir::Interpolate(Interpolation::Sample) => {
                self.extended(GlslStd450Op::InterpolateAtSample, values)
            }
            Ir::Interpolate(Interpolation::Offset) => {
                self.extended(GlslStd450Op::InterpolateAtOffset, values)
            }
            Ir::Interpolate(Interpolation::Vertex) => {
                self.extended_in("SPV_AMD_shader_explicit_vertex_parameter", 1, values)
            }
            Ir::Phi(_) => (
                Op::Phi,
                self.function
                    .incoming(value)
                    .flat_map(|(from, value)| [self.id(value), self.label(from)])
                    .collect(),
            ),
            Ir::Discard => {
                let function = self.writer.discard.unwrap_or_else(|| self.writer.id());
                (Op::FunctionCall, smallvec![*self.writer.discard.insert(function)])
            }
            Ir::ImageLoad { .. } | Ir::ImageStore | Ir::ImageAtomic(_) => {
                self.image_access(op, values)?
            }
            _ => {
                let unwritable =
                    || invalid("a call or an offset into a block is left, which cannot be emitted");
                with(op.info().opcode.ok_or_else(unwritable)?, &[])
            }
        }))
    }

    /// Decorates the type of `pointer`. Pointers to one type share it, so they cannot differ in stride.
    fn pointer_stride(&mut self, pointer: Value, stride: u32) -> Result<(), Fault> {
        let ty = self.writer.ty(self.type_of(pointer));
        match self.writer.pointer_strides.insert(ty, stride) {
            None if stride != 0 => {
                self.writer.decorate(ty, None, Decoration::ArrayStride, Some(stride))
            }
            Some(other) if other != stride => {
                return Err(crate::Code::Unsupported.error(
                    "pointers to one type have two strides, which only flat blocks can emit",
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// Narrows the IR's four coordinates to those that `image` has.
    fn coordinates(&mut self, image: Image, coordinates: Value) -> Word {
        let count = image.texel_coordinates();
        if !self.is_needless(coordinates) {
            return self.pick(&[coordinates; 2], &[0, 1, 2][..count.into()]);
        }
        let parts = self.function.operands(coordinates);
        if let Some(ir::Op::Shuffle(picks)) = self.function.op(coordinates) {
            return self.pick(parts, &picks[..count.into()]);
        }
        let (mut ids, mut left) = (Words::new(), count);
        for &part in parts {
            let taken = self.shape_of(part).rows.min(left);
            ids.extend((taken > 0).then(|| self.pick(&[part; 2], &[0, 1, 2][..taken.into()])));
            left -= taken;
        }
        if let [only] = ids[..] {
            return only;
        }
        let ty = self.writer.ty(Type::vector(self.shape_of(coordinates).scalar, count));
        self.temporary(Op::CompositeConstruct, ty, ids)
    }

    fn shape_of(&self, value: Value) -> Shape {
        self.type_of(value).shape().unwrap_or(Shape::vector(Scalar::I32, 1))
    }

    /// The id of the components `picks` of two vectors, numbered as a shuffle does.
    fn pick(&mut self, vectors: &[Value], picks: &[u8]) -> Word {
        let Shape { scalar, rows, .. } = self.shape_of(vectors[0]);
        let (first, second) = (self.id(vectors[0]), self.id(vectors[1]));
        if picks.iter().copied().eq(0..rows) {
            return first;
        }
        let ty = self.writer.ty(Type::vector(scalar, picks.len() as u8));
        let (op, operands) = match *picks {
            [only] if only < rows => (Op::CompositeExtract, smallvec![first, only.into()]),
            [only] => (Op::CompositeExtract, smallvec![second, (only - rows).into()]),
            _ => (
                Op::VectorShuffle,
                [first, second].into_iter().chain(picks.iter().map(|&it| it.into())).collect(),
            ),
        };
        self.temporary(op, ty, operands)
    }

    fn image_access(&mut self, op: ir::Op, values: &[Value]) -> Result<(Op, Words), Fault> {
        let Kind::Image(image) = self.writer.types.kind(self.type_of(values[0])) else {
            return Err(invalid("an operand is no image"));
        };
        let coordinates = self.coordinates(image, values[1]);
        let sample = if image.multisampled {
            self.id(values[2])
        } else {
            self.writer.scalar(Scalar::U32, 0)
        };
        let rest = self.operands(&values[3..]);
        let opcode = match op {
            ir::Op::ImageAtomic(atomic) => {
                let texel = self.writer.ty(Type::vector(image.texel, 1));
                let ty = self.writer.declare_once(
                    Op::TypePointer,
                    None,
                    &[StorageClass::Image as Word, texel],
                );
                let deref = self.operand(self.function.operands(values[0])[0]);
                let pointer = self.temporary(
                    Op::ImageTexelPointer,
                    ty,
                    smallvec![deref, coordinates, sample],
                );
                return Ok((atomic.to_spirv(), joined(&[&[pointer], &rest])));
            }
            ir::Op::ImageLoad { is_sparse: true } => Op::ImageSparseRead,
            ir::Op::ImageLoad { is_sparse: false } => Op::ImageRead,
            _ => Op::ImageWrite,
        };
        let sample: &[Word] =
            if image.multisampled { &[ImageOperands::SAMPLE.bits(), sample] } else { &[] };
        Ok((opcode, joined(&[&[self.id(values[0]), coordinates], &rest, sample])))
    }
}
