//! Leading each access to a variable that Vulkan declares another way to its new home.

use super::push_constants::Pushed;
use super::{PushConstant, inexpressible};
use crate::Fault;
use glspv_linker::ir::*;
use glspv_linker::passes::finish_constructs;
use smallvec::SmallVec;

/// For each variable, what has taken its place.
pub(super) type Homes = Arena<Variable, Option<Home>>;

#[derive(Clone)]
pub(super) enum Home {
    /// A loose uniform: its numbers are in the default `block`, and its opaque parts are descriptors.
    Loose { block: Option<Variable>, part: Part },
    /// An array of arrays of blocks, as one array.
    Blocks(Variable),
    /// Counters, from word `first` on in the counter buffer with this `index`.
    Counters { buffer: Variable, index: u32, first: u32 },
    /// An input with as many components, or distances, as its output.
    Widened(Variable),
}

/// What became of a loose uniform or of one of its members, whatever arrays are around it.
#[derive(Clone, Default)]
pub(super) struct Part {
    /// If it holds numbers, their member in the default block or in the struct around it.
    pub member: u32,
    /// The variable of a sampler or image.
    pub descriptor: Option<Variable>,
    /// The members of a struct that holds samplers or images. Any other keeps its members.
    pub members: Vec<Part>,
}

pub(super) fn redirect(
    code: &mut Executable,
    homes: &Homes,
    pushed: &mut Pushed,
) -> Result<(), Fault> {
    let count = code.entry.uses.len();
    code.entry.uses.retain(|usage| !matches!(homes.get(usage.variable), Some(Some(_))));
    if code.entry.uses.len() == count {
        return Ok(());
    }
    let blocks = code.entry_editor().function.blocks.len();
    code.entry_editor().rewrite(|editor, value| {
        let Instruction { op, ty, .. } = editor.function.instructions[value];
        match Path::of(editor, homes, value) {
            Some(path) if path.is_unfinished(editor, value) => Ok(Edit::Remove),
            Some(path)
                if op.is_deref() || matches!(path.home, Home::Loose { .. } | Home::Widened(_)) =>
            {
                path.rebuild(editor, value, ty, pushed)
            }
            _ => check_operands(editor, homes, value).map(|()| Edit::Keep),
        }
    })?;
    let editor = code.entry_editor();
    if editor.function.blocks.len() > blocks { finish_constructs(editor) } else { Ok(()) }
}

/// Refuses an instruction that takes a pointer or value which has no counterpart in Vulkan.
fn check_operands(builder: &Builder<'_>, homes: &Homes, user: Value) -> Result<(), Fault> {
    for &operand in builder.function.operands(user) {
        if builder.type_of(operand).shape().is_none()
            && let Some(path) = Path::of(builder, homes, operand)
            && path.is_unfinished(builder, operand)
        {
            let declarations = &builder.declarations;
            let declaration = declarations.glsl_declaration(&declarations.variables[path.variable]);
            return Err(inexpressible(format_args!(
                "a copy of a whole array or struct of resources, or a pointer to one: `{declaration}`"
            )));
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum Step {
    /// A member or element that a number picks.
    At(u32),
    /// An element that a value picks.
    Index(Value),
}

impl Step {
    fn value(self, builder: &mut Builder<'_>) -> Value {
        match self {
            Step::At(number) => builder.u32(number),
            Step::Index(index) => index,
        }
    }

    fn take(self, builder: &mut Builder<'_>, deref: Value) -> Result<Value, Fault> {
        match self {
            Step::At(number) => builder.step_to(deref, number),
            Step::Index(index) => builder.step(deref, index),
        }
    }
}

/// How an instruction reaches into a variable that has moved.
struct Path<'a> {
    variable: Variable,
    home: &'a Home,
    /// Outermost first.
    steps: SmallVec<[Step; 6]>,
}

/// Such a value is never loaded in Vulkan: each part that is taken from it is loaded instead.
fn is_aggregate_of_resources(builder: &Builder<'_>, value: Value) -> bool {
    let ty = builder.type_of(value);
    ty.shape().is_none() && {
        let facts = builder.declarations.types.facts(ty);
        facts.depth > 0 && facts.contains.contains(Contains::OPAQUE)
    }
}

impl<'a> Path<'a> {
    fn of(builder: &Builder<'_>, homes: &'a Homes, value: Value) -> Option<Path<'a>> {
        let (function, mut link, mut steps) = (&*builder.function, value, SmallVec::new());
        loop {
            match function.op(link)? {
                Op::Variable(variable) => {
                    let home = homes.get(variable)?.as_ref()?;
                    steps.reverse();
                    return Some(Path { variable, home, steps });
                }
                Op::Member(index) => steps.push(Step::At(index)),
                Op::Element => steps.push(Step::Index(function.operands(link)[1])),
                Op::Extract(index)
                    if is_aggregate_of_resources(builder, function.operands(link)[0]) =>
                {
                    steps.push(Step::At(index))
                }
                Op::Load | Op::Interpolate(_)
                    if link == value || is_aggregate_of_resources(builder, link) => {}
                _ => return None,
            }
            link = function.operands(link)[0];
        }
    }

    /// Whether `value`, which the path leads to, is only a step on the way to what Vulkan has.
    fn is_unfinished(&self, builder: &Builder<'_>, value: Value) -> bool {
        let is_deref = builder.function.instructions[value].op.is_deref();
        match self.home {
            Home::Loose { .. } => is_deref || is_aggregate_of_resources(builder, value),
            Home::Widened(_) => is_deref,
            Home::Blocks(_) | Home::Counters { .. } => {
                is_deref && self.steps.len() < self.array_levels(builder)
            }
        }
    }

    fn ty(&self, builder: &Builder<'_>) -> Type {
        builder.declarations.variables[self.variable].ty
    }

    fn array_levels(&self, builder: &Builder<'_>) -> usize {
        builder.declarations.types.array_levels(self.ty(builder)).count()
    }

    /// Emits what takes the place of `value`, whose type is `ty`.
    fn rebuild(
        &self,
        builder: &mut Editor<'_>,
        value: Value,
        ty: Type,
        pushed: &mut Pushed,
    ) -> Result<Edit, Fault> {
        Ok(Edit::Replace(match *self.home {
            Home::Loose { block, ref part } => {
                let is_opaque =
                    builder.declarations.types.facts(ty).contains.contains(Contains::OPAQUE);
                let deref = match block.filter(|_| !is_opaque) {
                    Some(block) => self.in_default_block(builder, block, part)?,
                    None => self.descriptor(builder, part)?,
                };
                load_as(builder, deref, ty)?
            }
            Home::Blocks(_) if self.steps.len() > self.array_levels(builder) => {
                return Ok(Edit::Keep);
            }
            Home::Blocks(blocks) => self.element_of(builder, blocks)?,
            Home::Counters { buffer, index, first } => {
                let mut word = self.flat_index(builder).unwrap_or_else(|| builder.u32(0));
                word = builder.add_scaled(None, word, 1);
                word = builder.arithmetic_with(Alu::IAdd, word, first);
                let start = counter_offset(builder, index, pushed)?;
                word = builder.add_scaled(Some(word), start, 1);
                let buffer = builder.variable(buffer);
                let words = builder.step_to(buffer, 0)?;
                builder.step(words, word)?
            }
            Home::Widened(input) => self.in_widened(builder, input, value, ty)?,
        }))
    }

    /// The number of the element that all array indices of the path pick together, row by row.
    fn flat_index(&self, builder: &mut Builder<'_>) -> Option<Value> {
        let (mut ty, mut flat) = (self.ty(builder), None);
        for &step in &self.steps {
            let types = &builder.declarations.types;
            match (types.as_array(ty), step) {
                (Some(array), _) => {
                    let index = step.value(builder);
                    flat = Some(flat.map_or(index, |outer| {
                        let index = builder.add_scaled(None, index, 1);
                        builder.add_scaled(Some(index), outer, array.length)
                    }));
                    ty = array.element;
                }
                (None, Step::At(member)) => ty = types.child(ty, member)?,
                (None, Step::Index(_)) => return None,
            }
        }
        flat
    }

    fn element_of(&self, builder: &mut Builder<'_>, variable: Variable) -> Result<Value, Fault> {
        let (index, whole) = (self.flat_index(builder), builder.variable(variable));
        index.map_or(Ok(whole), |index| builder.step(whole, index))
    }

    /// Each step, with the part that it leads to if that is a member of a struct that was taken apart.
    fn parts<'p>(
        &self,
        types: &Types,
        mut ty: Type,
        root: &'p Part,
    ) -> SmallVec<[Option<&'p Part>; 6]> {
        let mut part = root;
        let follow = |step: &Step| match (types.element(ty), *step) {
            (None, Step::At(index)) => {
                ty = types.child(ty, index)?;
                part = part.members.get(index as usize)?;
                Some(part)
            }
            (element, _) => {
                ty = element?;
                None
            }
        };
        self.steps.iter().map(follow).collect()
    }

    fn descriptor(&self, builder: &mut Builder<'_>, root: &Part) -> Result<Value, Fault> {
        let parts = self.parts(&builder.declarations.types, self.ty(builder), root);
        let variable = parts.into_iter().flatten().last().unwrap_or(root).descriptor;
        self.element_of(
            builder,
            variable.ok_or_else(|| inexpressible("a sampler without a texture"))?,
        )
    }

    fn in_default_block(
        &self,
        builder: &mut Builder<'_>,
        block: Variable,
        root: &Part,
    ) -> Result<Value, Fault> {
        let parts = self.parts(&builder.declarations.types, self.ty(builder), root);
        let block = builder.variable(block);
        let start = builder.step_to(block, root.member)?;
        self.steps.iter().zip(parts).try_fold(start, |deref, (&step, part)| {
            part.map_or(step, |part| Step::At(part.member)).take(builder, deref)
        })
    }

    fn in_widened(
        &self,
        builder: &mut Editor<'_>,
        input: Variable,
        access: Value,
        ty: Type,
    ) -> Result<Value, Fault> {
        let whole = builder.variable(input);
        let deref = self.steps.iter().try_fold(whole, |deref, step| step.take(builder, deref))?;
        let op @ Op::Interpolate(_) = builder.function.instructions[access].op else {
            return load_as(builder, deref, ty);
        };
        let mut operands = SmallVec::<[_; 2]>::from_slice(builder.function.operands(access));
        operands[0] = deref;
        let (_, wide) = builder.pointee(deref)?;
        let wide = builder.emit(op, wide, &operands);
        builder.resize(wide, ty.shape().map_or(1, |shape| shape.rows))
    }
}

fn counter_offset(
    builder: &mut Builder<'_>,
    index: u32,
    pushed: &mut Pushed,
) -> Result<Value, Fault> {
    let all = pushed.load(builder, PushConstant::CounterOffsets);
    let operands = [builder.extract(all, index / 4)?, builder.u32(index % 4 * 8), builder.u32(8)];
    Ok(builder.emit(Op::Alu(Alu::BitFieldUExtract), Type::U32, &operands))
}

/// The longest array that is loaded without a loop.
const MOST_UNROLLED: u32 = 16;

/// Loads a value of type `ty` from memory that has a `uint` for each `bool`, or longer vectors or arrays.
fn load_as(builder: &mut Editor<'_>, deref: Value, ty: Type) -> Result<Value, Fault> {
    let types = &builder.declarations.types;
    if let Some(array) = types.as_array(ty).filter(|array| array.length > MOST_UNROLLED) {
        let (copy, range) = (builder.new_local(ty), [0, array.length, 1].map(|it| builder.u32(it)));
        builder.for_range(range, |editor, index| {
            let (source, copy) = (editor.step(deref, index)?, editor.local(copy));
            let element = load_as(editor, source, array.element)?;
            let target = editor.step(copy, index)?;
            editor.store(target, element)
        })?;
        return Ok(builder.load_local(copy));
    }
    if types.facts(ty).depth > 0 {
        let parts = (0..builder.split(ty)?).map(|at| {
            let part = builder.step_to(deref, at)?;
            let ty = builder.declarations.types.child(ty, at).unwrap_or(Type::VOID);
            load_as(builder, part, ty)
        });
        let parts = parts.collect::<Result<SmallVec<[_; 8]>, _>>()?;
        return Ok(builder.emit(Op::Construct, ty, &parts));
    }
    let stored = builder.load(deref)?;
    let stored_type = builder.type_of(stored);
    match ty.shape().filter(|_| stored_type != ty) {
        Some(Shape { scalar: Scalar::Bool, .. }) => {
            let zero = builder.constant(stored_type, Literal::Null);
            Ok(builder.emit(Op::Alu(Alu::INotEqual), ty, &[stored, zero]))
        }
        Some(shape) => builder.resize(stored, shape.rows),
        None => Ok(stored),
    }
}
