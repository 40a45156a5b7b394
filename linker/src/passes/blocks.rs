//! Turning each access to a block into a block index and a byte offset, from the layout walker.

use super::origins::BlockSlots;
use super::{access, origins};
use crate::diagnostic::{Code, Fault};
use crate::ir::layout::Place;
use crate::ir::*;
use smallvec::SmallVec;

/// A variable pointer becomes its block index and byte offset.
pub(super) const POINTER: Type = Type::vector(Scalar::U32, 2);

/// Where a deref leads.
#[derive(Clone, Copy)]
struct Address {
    variable: Variable,
    index: Value,
    /// How many levels of the variable's arrays of blocks have yet to be indexed.
    block_levels: u8,
    /// The part of the offset that is known, and the rest.
    place: Place,
    dynamic: Option<Value>,
    /// The qualifiers gathered along the chain. The lowered access carries them, as its chain will
    /// be gone.
    qualifiers: Qualifiers,
}

pub(super) fn lower(executable: &mut Executable) -> Result<(), Fault> {
    let slots = BlockSlots::of(executable);
    executable.edit_functions(|editor| lower_function(editor, &slots))
}

fn lower_function(editor: Editor<'_>, slots: &BlockSlots) -> Result<(), Fault> {
    let order = Cfg::order_of(editor.function);
    let (origins, has_variable_pointers) = origins::find(&editor, &order, slots)?;
    let pointers = origins.values().iter().flatten().count();
    let mut lowering = Lowering {
        slots,
        addresses: Addresses {
            places: Arena::filled(0, origins.len()),
            all: Vec::with_capacity(pointers),
        },
        origins,
        has_variable_pointers,
    };
    editor.rewrite_blocks(order, |editor, _, body| {
        editor.edit_all(body, |editor, value| lowering.edit(editor, value))
    })
}

/// The address of each deref so far. An address is large, and few values have one.
struct Addresses {
    /// One more than the index in `all`, or 0.
    places: Arena<Value, u32>,
    all: Vec<Address>,
}

impl Addresses {
    fn get(&self, deref: Value) -> Option<Address> {
        Some(self.all[self.places.get(deref)?.checked_sub(1)? as usize])
    }

    fn set(&mut self, deref: Value, address: Address) {
        self.all.push(address);
        self.places[deref] = self.all.len() as u32;
    }
}

struct Lowering<'a> {
    slots: &'a BlockSlots,
    origins: Arena<Value, Option<Variable>>,
    addresses: Addresses,
    has_variable_pointers: bool,
}

impl Lowering<'_> {
    fn is_lowered(&self, pointer: Value) -> bool {
        self.origins.get(pointer).is_some_and(Option::is_some)
    }

    fn edit(&mut self, editor: &mut Editor<'_>, value: Value) -> Result<Edit, Fault> {
        let Instruction { op, ty, qualifiers, .. } = editor.function.instructions[value];
        if !self.is_lowered(value)
            && !editor.function.operands(value).iter().any(|&operand| self.is_lowered(operand))
        {
            return Ok(Edit::Keep);
        }
        let operands = editor.operands_of(value);
        if op.is_deref() {
            let mut address = self.address(editor, value, op, &operands)?;
            address.qualifiers |= access::of_link(editor.declarations, editor.function, value);
            self.addresses.set(value, address);
            if !self.has_variable_pointers {
                return Ok(Edit::Remove);
            }
            let offset = offset(editor, address);
            return Ok(Edit::Replace(editor.emit(
                Op::Construct,
                POINTER,
                &[address.index, offset],
            )));
        }
        let address = operands
            .first()
            .and_then(|&deref| self.addresses.get(deref))
            .filter(|address| address.block_levels == 0)
            .map(|address| Address { qualifiers: address.qualifiers | qualifiers, ..address });
        match (op, address) {
            (Op::Load | Op::LoadPushConstant(_), Some(address)) => {
                load(editor, address).map(Edit::Replace)
            }
            (Op::Store, Some(address)) => {
                store(editor, address, operands[1]).map(|()| Edit::Remove)
            }
            (Op::Atomic(atomic), Some(address)) => {
                let op = Op::BlockAtomic(address.variable, atomic);
                Ok(Edit::Replace(emit_access(editor, address, op, ty, &operands[1..])))
            }
            (Op::ArrayLength, Some(address)) => Ok(Edit::Replace(array_length(editor, address))),
            _ => edit_variable_pointer(editor, value, op, ty),
        }
    }

    fn address(
        &self,
        editor: &mut Editor<'_>,
        deref: Value,
        op: Op,
        operands: &[Value],
    ) -> Result<Address, Fault> {
        let lost = || invalid("a deref leads into no block");
        let (variable, (_, ty)) = (self.origins[deref].ok_or_else(lost)?, editor.pointee(deref)?);
        if matches!(op, Op::Member(_) | Op::Element) {
            let parent = self.addresses.get(operands[0]).ok_or_else(lost)?;
            return step(editor, parent, op, operands).ok_or_else(lost);
        }
        let (place, qualifiers) = (Place::root(ty), Qualifiers::empty());
        if let Op::Variable(_) = op {
            let block_levels = editor.declarations.types.array_levels(ty).count() as u8;
            return Ok(Address {
                variable,
                index: editor.u32(self.slots.index(variable).unwrap_or(0)),
                block_levels,
                place,
                dynamic: None,
                qualifiers,
            });
        }
        let [index, offset] =
            [0, 1].map(|at| editor.emit(Op::Extract(at), Type::U32, &operands[..1]));
        let dynamic = match op {
            Op::PointerElement { stride } => editor.add_scaled(Some(offset), operands[1], stride),
            _ => offset,
        };
        Ok(Address { variable, index, block_levels: 0, place, dynamic: Some(dynamic), qualifiers })
    }
}

/// Lowers an instruction that picks among pointers or compares them.
pub(super) fn edit_variable_pointer(
    editor: &mut Editor<'_>,
    value: Value,
    op: Op,
    ty: Type,
) -> Result<Edit, Fault> {
    let mut operands = editor.operands_of(value);
    for (position, operand) in operands.iter_mut().enumerate() {
        if operand.as_constant().is_some() && editor.pointee(*operand).is_ok() {
            let all_ones =
                editor.declarations.constants.add(Type::U32, Literal::Scalar(u32::MAX.into()));
            *operand = editor.constant(POINTER, Literal::Composite(&[all_ones; 2]));
            editor.set_operand(value, position, *operand);
        }
    }
    match op {
        Op::Phi(_) | Op::Alu(Alu::Select) | Op::Copy => {
            editor.function.instructions[value].ty = POINTER;
            Ok(Edit::Keep)
        }
        Op::ComparePointers(equal) => {
            let (compare, reduce) =
                if equal { (Alu::IEqual, Alu::All) } else { (Alu::INotEqual, Alu::Any) };
            let parts = editor.emit(Op::Alu(compare), Type::vector(Scalar::Bool, 2), &operands);
            Ok(Edit::Replace(editor.emit(Op::Alu(reduce), ty, &[parts])))
        }
        Op::PointerDifference { stride } => {
            let [a, b] = [0, 1].map(|at| editor.emit(Op::Extract(1), Type::U32, &[operands[at]]));
            let (bytes, stride) = (editor.arithmetic(Alu::ISub, a, b), editor.u32(stride));
            let is_word = ty.as_scalar().is_some_and(|scalar| scalar.bits() == 32);
            let count = editor.emit(
                Op::Alu(Alu::SDiv),
                if is_word { ty } else { Type::I32 },
                &[bytes, stride],
            );
            Ok(Edit::Replace(if is_word {
                count
            } else {
                editor.emit(Op::Alu(Alu::SConvert), ty, &[count])
            }))
        }
        _ => {
            Err(Code::Unsupported
                .error("a variable pointer is used in a way that cannot be lowered"))
        }
    }
}

fn step(builder: &mut Builder<'_>, parent: Address, op: Op, operands: &[Value]) -> Option<Address> {
    let types = &builder.declarations.types;
    if let Op::Member(index) = op {
        return Some(Address { place: parent.place.child(types, index)?, ..parent });
    }
    let (first, stride) = parent.place.elements(types)?;
    if parent.block_levels > 0 {
        let blocks = types.without_arrays(first.ty).1;
        let index = builder.add_scaled(Some(parent.index), operands[1], blocks);
        return Some(Address {
            index,
            block_levels: parent.block_levels - 1,
            place: first,
            ..parent
        });
    }
    Some(match builder.known(operands[1]) {
        Some(index) => Address { place: first.moved(stride.wrapping_mul(index)), ..parent },
        None => Address {
            place: first,
            dynamic: Some(builder.add_scaled(parent.dynamic, operands[1], stride)),
            ..parent
        },
    })
}

fn offset(builder: &mut Builder<'_>, address: Address) -> Value {
    match address.dynamic {
        Some(dynamic) => builder.arithmetic_with(Alu::IAdd, dynamic, address.place.offset),
        None => builder.u32(address.place.offset),
    }
}

/// Emits `op` on the block index, the byte offset and `rest`.
fn emit_access(
    builder: &mut Builder<'_>,
    address: Address,
    op: Op,
    ty: Type,
    rest: &[Value],
) -> Value {
    let mut operands =
        SmallVec::<[Value; 8]>::from_slice(&[address.index, offset(builder, address)]);
    operands.extend_from_slice(rest);
    let access = builder.emit(op, ty, &operands);
    builder.function.instructions[access].qualifiers = address.qualifiers;
    access
}

/// Whether the place is a scalar, or a vector whose components lie together.
fn is_contiguous(place: Place) -> bool {
    place.ty.shape().is_some_and(|shape| !shape.is_matrix() && shape.scalar != Scalar::Bool)
        && !place.is_scattered()
}

fn child(builder: &Builder<'_>, address: Address, at: u32) -> Result<Address, Fault> {
    let place = address.place.child(&builder.declarations.types, at);
    place
        .map(|place| Address { place, ..address })
        .ok_or_else(|| invalid("a block holds something other than numbers"))
}

fn load(builder: &mut Builder<'_>, address: Address) -> Result<Value, Fault> {
    let ty = builder.declarations.types.bare(address.place.ty);
    if is_contiguous(address.place) {
        return Ok(emit_access(builder, address, Op::BlockLoad(address.variable), ty, &[]));
    }
    child(builder, address, 0)?;
    builder.construct_with(ty, ty, |builder, at| load(builder, child(builder, address, at)?))
}

fn store(builder: &mut Builder<'_>, address: Address, value: Value) -> Result<(), Fault> {
    if is_contiguous(address.place) {
        emit_access(builder, address, Op::BlockStore(address.variable), Type::VOID, &[value]);
        return Ok(());
    }
    (0..builder.split(address.place.ty)?).try_for_each(|at| {
        let part = builder.extract(value, at)?;
        store(builder, child(builder, address, at)?, part)
    })
}

/// `max(size - offset, 0) / stride` (OpenGL 4.6, 7.8).
fn array_length(builder: &mut Builder<'_>, address: Address) -> Value {
    let stride =
        address.place.elements(&builder.declarations.types).map_or(1, |(_, stride)| stride);
    let (size, start) = (
        builder.emit(Op::BlockSize(address.variable), Type::U32, &[address.index]),
        offset(builder, address),
    );
    builder.function.instructions[size].qualifiers = address.qualifiers & Qualifiers::NON_UNIFORM;
    let end = builder.emit(Op::Math(Math::UMax), Type::U32, &[size, start]);
    let bytes = builder.arithmetic(Alu::ISub, end, start);
    builder.arithmetic_with(Alu::UDiv, bytes, stride)
}
