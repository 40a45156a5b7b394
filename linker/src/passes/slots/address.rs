//! Following a chain of derefs to an offset, an index or a location.

use super::accesses::Access;
use crate::diagnostic::{Code, Fault};
use crate::ir::layout::Place;
use crate::ir::*;

/// Where the parts of a type lie.
pub(super) trait Layout {
    fn member_offset(&mut self, types: &Types, ty: Type, index: u32) -> u32;
    fn element_stride(&mut self, types: &Types, ty: Type) -> u32;
}

impl Layout for Packing {
    fn member_offset(&mut self, types: &Types, ty: Type, index: u32) -> u32 {
        self.offset(types, ty, index)
    }

    fn element_stride(&mut self, types: &Types, ty: Type) -> u32 {
        self.stride(types, ty)
    }
}

/// The offsets and strides that a type itself has. Its matrices must be column-major.
pub(super) struct Declared;

impl Layout for Declared {
    fn member_offset(&mut self, types: &Types, ty: Type, index: u32) -> u32 {
        Place::root(ty).child(types, index).map_or(0, |place| place.offset)
    }

    fn element_stride(&mut self, types: &Types, ty: Type) -> u32 {
        Place::root(ty).elements(types).map_or(0, |(_, stride)| stride)
    }
}

/// Where a value of `ty` lies: a part that is known, and the rest.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub ty: Type,
    pub known: u32,
    pub dynamic: Option<Value>,
}

impl Address {
    pub fn new(ty: Type, known: u32) -> Address {
        Address { ty, known, dynamic: None }
    }

    /// Goes on to the member or element that the deref `link` picks.
    pub fn step(&mut self, builder: &mut Builder<'_>, layout: &mut impl Layout, link: Value) {
        let (types, whole) = (&builder.declarations.types, self.ty);
        if let Some(Op::Member(index)) = builder.function.op(link) {
            self.ty = types.child(whole, index).unwrap_or(whole);
            self.known = self.known.wrapping_add(layout.member_offset(types, whole, index));
            return;
        }
        let (index, stride) =
            (builder.function.operands(link)[1], layout.element_stride(types, whole));
        self.ty = types.element(whole).unwrap_or(whole);
        match builder.known(index) {
            Some(index) => self.known = self.known.wrapping_add(index.wrapping_mul(stride)),
            None => self.dynamic = Some(builder.add_scaled(self.dynamic, index, stride)),
        }
    }

    /// The `uint` that says where all of `links` lead.
    pub fn follow(
        mut self,
        builder: &mut Builder<'_>,
        layout: &mut impl Layout,
        links: &[Value],
    ) -> Value {
        links.iter().for_each(|&link| self.step(builder, layout, link));
        self.moved(builder, 0)
    }

    /// The `uint` that lies `distance` further on.
    pub fn moved(self, builder: &mut Builder<'_>, distance: u32) -> Value {
        let known = self.known.wrapping_add(distance);
        match self.dynamic {
            Some(dynamic) => builder.arithmetic_with(Alu::IAdd, dynamic, known),
            None => builder.u32(known),
        }
    }
}

/// The `uint`s that hold a scalar or vector of `bool`s in memory.
fn words_of(ty: Type) -> Option<Type> {
    let shape = ty.shape().filter(|shape| shape.scalar == Scalar::Bool)?;
    Some(Type::vector(Scalar::U32, shape.rows))
}

fn check_numbers(ty: Type) -> Result<(), Fault> {
    let refusal = || {
        let message = "memory that holds something other than numbers cannot be lowered to offsets";
        Code::Unsupported.error(message)
    };
    ty.shape().map(drop).ok_or_else(refusal)
}

/// Emits the load `op` at `offset` in place of `access`.
pub(super) fn load(
    builder: &mut Builder<'_>,
    access: &Access,
    op: Op,
    offset: Value,
) -> Result<Edit, Fault> {
    check_numbers(access.ty)?;
    let words = words_of(access.ty);
    let loaded = access.emit(builder, (op, words.unwrap_or(access.ty)), &[offset], &[]);
    Ok(Edit::Replace(words.map_or(loaded, |words| {
        let zero = builder.constant(words, Literal::Null);
        builder.emit(Op::Alu(Alu::INotEqual), access.ty, &[loaded, zero])
    })))
}

/// Emits the store `op` at `offset` in place of `access`.
pub(super) fn store(
    builder: &mut Builder<'_>,
    access: &Access,
    op: Op,
    offset: Value,
) -> Result<Edit, Fault> {
    let mut value = access.rest[0];
    check_numbers(builder.type_of(value))?;
    if let Some(words) = words_of(builder.type_of(value)) {
        let [one, zero] = [1, 0].map(|bits| builder.splat(words, bits));
        value = builder.emit(Op::Alu(Alu::Select), words, &[value, one, zero]);
    }
    access.emit(builder, (op, Type::VOID), &[offset], &[value]);
    Ok(Edit::Remove)
}
