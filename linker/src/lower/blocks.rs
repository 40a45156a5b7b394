//! Turning each access to a block into a block index and a byte offset, from the layout walker.

use super::{BlockIndices, Edit, Editor};
use crate::diagnostic::{Code, Fault};
use crate::ir::layout::Place;
use crate::ir::*;

/// A variable pointer becomes its block index and byte offset.
const POINTER: Type = Type::vector(Scalar::U32, 2);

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
}

pub(super) fn lower(editor: Editor<'_>, indices: &BlockIndices) -> Result<(), Fault> {
    let order = Cfg::new(editor.function).order().to_vec();
    let (origins, has_variable_pointers) = find_origins(&editor, &order, indices)?;
    let mut lowering = Lowering {
        indices,
        addresses: Arena::filled(None, origins.len()),
        origins,
        has_variable_pointers,
    };
    editor.rewrite_blocks(order, |editor, _, body| {
        editor.edit_all(body, |editor, value| lowering.edit(editor, value))
    })
}

/// The variable that each pointer to be lowered points into, and whether any is a variable pointer.
fn find_origins(
    editor: &Editor<'_>,
    order: &[Block],
    indices: &BlockIndices,
) -> Result<(Arena<Value, Option<Variable>>, bool), Fault> {
    let function = &*editor.function;
    let pointers = order.iter().flat_map(|&block| function.body(block)).copied();
    let pointers = pointers.filter(|&value| {
        editor.declarations.types.pointee(editor.type_of(value)).is_some_and(|p| p.0.is_block())
    });
    let mut origins: Arena<Value, Option<Variable>> =
        Arena::filled(None, function.instructions.len());
    for pointer in pointers.clone() {
        origins[pointer] = match function.instructions[pointer].op {
            Op::Variable(variable) => Some(variable),
            Op::Load => None,
            _ => function.operands(pointer).iter().find_map(|&operand| *origins.get(operand)?),
        };
    }
    let mut has_variable_pointers = false;
    for pointer in pointers {
        let instruction = &function.instructions[pointer];
        has_variable_pointers |=
            !matches!(instruction.op, Op::Variable(_) | Op::Member(_) | Op::Element);
        let mut sources =
            function.operands(pointer).iter().filter_map(|&operand| *origins.get(operand)?);
        if origins[pointer].is_none_or(|origin| sources.any(|source| source != origin))
            && indices.values().iter().any(Option::is_some)
        {
            let message = "a variable pointer cannot be lowered, as it does not always point into one block variable";
            return Err(Code::Unsupported.error(message).at(instruction.word_offset));
        }
    }
    let compares = |value| {
        matches!(function.op(value), Some(Op::ComparePointers(_) | Op::PointerDifference { .. }))
    };
    origins
        .values_mut()
        .iter_mut()
        .for_each(|origin| *origin = origin.filter(|&variable| indices[variable].is_some()));
    Ok((origins, has_variable_pointers || function.scheduled().any(compares)))
}

struct Lowering<'a> {
    indices: &'a BlockIndices,
    origins: Arena<Value, Option<Variable>>,
    addresses: Arena<Value, Option<Address>>,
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
            let address = self.address(editor, value, op, &operands)?;
            self.addresses[value] = Some(address);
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
        editor.qualifiers = qualifiers;
        let address = operands
            .first()
            .and_then(|&deref| *self.addresses.get(deref)?)
            .filter(|address| address.block_levels == 0);
        match (op, address) {
            (Op::Load | Op::LoadPushConstant(_), Some(address)) => {
                load(editor, address).map(Edit::Replace)
            }
            (Op::Store, Some(address)) => {
                store(editor, address, operands[1]).map(|()| Edit::Remove)
            }
            (Op::Atomic(atomic), Some(address)) => {
                let all = [&[address.index, offset(editor, address)], &operands[1..]].concat();
                Ok(Edit::Replace(editor.emit(Op::BlockAtomic(address.variable, atomic), ty, &all)))
            }
            (Op::ArrayLength, Some(address)) => Ok(Edit::Replace(array_length(editor, address))),
            _ => self.edit_variable_pointer(editor, value, op, ty),
        }
    }

    /// Lowers an instruction that picks among pointers or compares them.
    fn edit_variable_pointer(
        &mut self,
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
                let [a, b] =
                    [0, 1].map(|at| editor.emit(Op::Extract(1), Type::U32, &[operands[at]]));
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
            _ => Err(Code::Unsupported
                .error("a pointer into a block is used in a way that cannot be lowered")),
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
            let parent = self.addresses[operands[0]].ok_or_else(lost)?;
            return step(editor, parent, op, operands).ok_or_else(lost);
        }
        let place = Place::root(ty);
        if let Op::Variable(_) = op {
            let block_levels = editor.declarations.types.array_levels(ty).count() as u8;
            return Ok(Address {
                variable,
                index: editor.u32(self.indices[variable].unwrap_or(0)),
                block_levels,
                place,
                dynamic: None,
            });
        }
        let [index, offset] =
            [0, 1].map(|at| editor.emit(Op::Extract(at), Type::U32, &operands[..1]));
        let dynamic = match op {
            Op::PointerElement { stride } => editor.add_scaled(Some(offset), operands[1], stride),
            _ => offset,
        };
        Ok(Address { variable, index, block_levels: 0, place, dynamic: Some(dynamic) })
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
        let offset = offset(builder, address);
        return Ok(builder.emit(Op::BlockLoad(address.variable), ty, &[address.index, offset]));
    }
    child(builder, address, 0)?;
    builder.construct_with(ty, ty, |builder, at| load(builder, child(builder, address, at)?))
}

fn store(builder: &mut Builder<'_>, address: Address, value: Value) -> Result<(), Fault> {
    if is_contiguous(address.place) {
        let offset = offset(builder, address);
        builder.emit(Op::BlockStore(address.variable), Type::VOID, &[address.index, offset, value]);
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
    let end = builder.emit(Op::Math(Math::UMax), Type::U32, &[size, start]);
    let bytes = builder.arithmetic(Alu::ISub, end, start);
    builder.arithmetic_with(Alu::UDiv, bytes, stride)
}
