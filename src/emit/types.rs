//! Types, with their layout turned back into decorations.

use super::{Words, Writer};
use glspv_linker::ir::{Array, Image, Kind, Mode, Scalar, Shape, Struct, Type};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

impl Writer<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> Word {
        match ty.shape() {
            Some(shape) => self.numeric(shape),
            None => self.type_in(ty, false),
        }
    }

    /// The id of `ty`. If `is_buffer`, a block that it is or holds is a `BufferBlock`.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn type_in(&mut self, ty: Type, is_buffer: bool) -> Word {
        if let Some(shape) = ty.shape() {
            return self.numeric(shape);
        }
        let is_block = |ty| matches!(self.types.kind(self.types.without_arrays(ty).0), Kind::Struct(inner) if inner.is_block);
        let is_buffer = is_buffer && is_block(ty);
        if let Some(&id) = self.type_ids.get(&(ty, is_buffer)) {
            return id;
        }
        let id = match self.types.kind(ty) {
            Kind::Void => self.declare_once(Op::TypeVoid, None, &[]),
            Kind::Numeric(shape, _) => self.numeric(shape),
            Kind::Array(array) => self.array(array, is_buffer),
            Kind::Struct(structure) => self.structure(structure, is_buffer),
            Kind::Image(image) => self.image(image),
            Kind::SampledImage(image) => {
                let image = self.image(image);
                self.declare_once(Op::TypeSampledImage, None, &[image])
            }
            Kind::Sampler => self.declare_once(Op::TypeSampler, None, &[]),
            Kind::Pointer(mode, pointee) => self.pointer(mode, pointee),
            _ => unreachable!("clippy checks that each kind of type has an arm"),
        };
        self.type_ids.insert((ty, is_buffer), id);
        id
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    pub(super) fn storage_class(&self, mode: Mode) -> StorageClass {
        match mode {
            Mode::Input | Mode::SystemValue => StorageClass::Input,
            Mode::Output => StorageClass::Output,
            Mode::Uniform => StorageClass::UniformConstant,
            Mode::StorageBlock if self.requirements.has_storage_buffer_class => {
                StorageClass::StorageBuffer
            }
            Mode::UniformBlock | Mode::StorageBlock => StorageClass::Uniform,
            Mode::AtomicCounter => StorageClass::AtomicCounter,
            Mode::PushConstant => StorageClass::PushConstant,
            Mode::Shared => StorageClass::Workgroup,
            Mode::Private => StorageClass::Private,
            Mode::Function => StorageClass::Function,
            _ => unreachable!("clippy checks that each mode has an arm"),
        }
    }

    pub(super) fn pointer(&mut self, mode: Mode, pointee: Type) -> Word {
        let pointee = self.type_in(
            pointee,
            mode == Mode::StorageBlock && !self.requirements.has_storage_buffer_class,
        );
        self.declare_once(Op::TypePointer, None, &[self.storage_class(mode) as Word, pointee])
    }

    #[inline]
    fn numeric(&mut self, shape: Shape) -> Word {
        let [scalar, columns, rows] =
            [shape.scalar as usize, usize::from(shape.columns) - 1, usize::from(shape.rows) - 1];
        if self.numeric_ids[scalar][columns][rows] == 0 {
            self.numeric_ids[scalar][columns][rows] = self.declare_numeric(shape);
        }
        self.numeric_ids[scalar][columns][rows]
    }

    #[cold]
    fn declare_numeric(&mut self, shape: Shape) -> Word {
        let scalar = shape.scalar;
        let (op, part, count) = match scalar {
            _ if shape.is_matrix() => (Op::TypeMatrix, shape.column(), shape.columns),
            _ if shape.is_vector() => (Op::TypeVector, Shape::vector(scalar, 1), shape.rows),
            Scalar::Bool => return self.declare(Op::TypeBool, None, &[]),
            _ if scalar.is_float() => return self.declare(Op::TypeFloat, None, &[scalar.bits()]),
            _ => {
                return self.declare(
                    Op::TypeInt,
                    None,
                    &[scalar.bits(), scalar.is_signed().into()],
                );
            }
        };
        let part = self.numeric(part);
        self.declare(op, None, &[part, count.into()])
    }

    fn image(&mut self, image: Image) -> Word {
        let Image { texel, dim, arrayed, multisampled, shadow, storage, format } = image;
        let texel = self.ty(Type::vector(texel, 1));
        let operands = [
            texel,
            dim as Word,
            shadow.into(),
            arrayed.into(),
            multisampled.into(),
            1 + Word::from(storage),
            format as Word,
        ];
        self.declare_once(Op::TypeImage, None, &operands)
    }

    fn array(&mut self, array: Array, is_buffer: bool) -> Word {
        let element = self.type_in(array.element, is_buffer);
        let id = if array.length == 0 {
            self.declare(Op::TypeRuntimeArray, None, &[element])
        } else {
            let length = match array.sized_by.filter(|&constant| {
                self.executable.declarations.constants.recipe(constant).is_some()
            }) {
                Some(constant) => self.constant(constant),
                None => self.scalar(Scalar::U32, array.length.into()),
            };
            self.declare(Op::TypeArray, None, &[element, length])
        };
        if array.stride != 0 {
            self.decorate(id, None, Decoration::ArrayStride, Some(array.stride));
        }
        id
    }

    fn structure(&mut self, structure: Struct, is_buffer: bool) -> Word {
        let members = self.types.members(structure);
        let types: Words = members.iter().map(|member| self.ty(member.ty)).collect();
        let id = self.declare(Op::TypeStruct, None, &types);
        self.name(id, None, structure.name);
        if structure.is_block {
            self.decorate(
                id,
                None,
                if is_buffer { Decoration::BufferBlock } else { Decoration::Block },
                None,
            );
        }
        for (index, member) in (0..).zip(members) {
            self.name(id, Some(index), member.name);
            self.place(
                id,
                Some(index),
                *self.types.placement(member),
                member.offset,
                member.qualifiers,
            );
            if let Kind::Numeric(_, matrix) =
                self.types.kind(self.types.without_arrays(member.ty).0)
                && matrix.stride != 0
            {
                self.decorate(
                    id,
                    Some(index),
                    if matrix.row_major { Decoration::RowMajor } else { Decoration::ColMajor },
                    None,
                );
                self.decorate(id, Some(index), Decoration::MatrixStride, Some(matrix.stride));
            }
        }
        id
    }
}
