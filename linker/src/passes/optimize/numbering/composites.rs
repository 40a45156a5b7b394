//! Forwarding through constructs, extracts, inserts and shuffles, and building each vector from
//! its components in the fewest steps.

use super::{Numbering, Operands};
use crate::ir::*;
use smallvec::SmallVec;

/// How many instructions a component or member is traced back through.
const LONGEST_TRACE: usize = 32;

/// Where one component of a vector comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Component {
    Undefined,
    Scalar(Value),
    /// A component of a vector that is not itself put together from parts.
    Of(Value, u8),
}

type Components = SmallVec<[Component; 4]>;

impl Numbering<'_, '_> {
    pub(super) fn composite(
        &mut self,
        value: Value,
        op: Op,
        ty: Type,
        operands: &[Value],
    ) -> Option<Value> {
        match (op, operands) {
            (Op::Extract(index), &[whole]) => self.extract(whole, index, ty),
            (Op::Construct | Op::Insert(_) | Op::Shuffle(_), _) => match ty.shape() {
                Some(shape) if shape.is_vector() => self.vector(value, shape),
                _ => self.aggregate(op, ty, operands),
            },
            _ => None,
        }
    }

    fn rows(&self, value: Value) -> u8 {
        self.builder.type_of(value).shape().map_or(0, |shape| shape.rows)
    }

    fn extract(&mut self, whole: Value, index: u32, ty: Type) -> Option<Value> {
        if self.builder.type_of(whole).shape().is_some_and(Shape::is_vector) {
            return match self.component(whole, index as u8) {
                Component::Of(source, _) if source == whole => None,
                component => Some(self.scalar(component, ty)),
            };
        }
        let mut source = whole;
        for _ in 0..LONGEST_TRACE {
            match self.definition(source) {
                Some(Op::Construct) => {
                    return Some(self.builder.function.operands(source)[index as usize]);
                }
                Some(Op::Insert(at)) if at == index => {
                    return Some(self.builder.function.operands(source)[1]);
                }
                Some(Op::Insert(_)) => source = self.builder.function.operands(source)[0],
                _ => break,
            }
        }
        (source != whole).then(|| self.make(Op::Extract(index), ty, &[source]))
    }

    fn aggregate(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let source_of = |sweep: &Self, part: Value, index: u32| {
            Some(sweep.operands_if(part, Op::Extract(index))?[0])
        };
        match (op, operands) {
            (Op::Construct, &[first, ..]) => {
                let whole =
                    source_of(self, first, 0).filter(|&whole| self.builder.type_of(whole) == ty)?;
                (0..)
                    .zip(operands)
                    .all(|(index, &part)| source_of(self, part, index) == Some(whole))
                    .then_some(whole)
            }
            (Op::Insert(index), &[whole, part]) if source_of(self, part, index) == Some(whole) => {
                Some(whole)
            }
            (Op::Insert(index), &[whole, part]) => {
                if let Some(before) = self.operands_if(whole, op) {
                    return Some(self.make(op, ty, &[before[0], part]));
                }
                // A small aggregate is made anew, so that the earlier steps fall away.
                let count = Some(self.builder.declarations.types.child_count(ty))
                    .filter(|&count| count <= 8)?;
                let has_open_length = self
                    .builder
                    .declarations
                    .types
                    .as_array(ty)
                    .is_some_and(|array| array.sized_by.is_some());
                let mut parts = match self.constant(whole).filter(|_| !has_open_length) {
                    Some(_) => (0..count)
                        .map(|at| self.part_of_constant(whole, at))
                        .collect::<Option<_>>()?,
                    None => self.operands_if(whole, Op::Construct)?,
                };
                parts[index as usize] = part;
                Some(self.make(Op::Construct, ty, &parts))
            }
            _ => None,
        }
    }

    fn part_of_constant(&mut self, whole: Value, index: u32) -> Option<Value> {
        let (whole, declarations) = (self.constant(whole)?, &mut *self.builder.declarations);
        declarations.constants.part(&declarations.types, whole, index).map(Value::from)
    }

    fn scalar(&mut self, component: Component, ty: Type) -> Value {
        match component {
            Component::Undefined => self.builder.constant(ty, Literal::Undefined),
            Component::Scalar(scalar) => scalar,
            Component::Of(vector, index) => {
                self.make_as_is(Op::Extract(index.into()), ty, &[vector])
            }
        }
    }

    fn origin(&self, scalar: Value) -> Component {
        match (self.definition(scalar), self.constant(scalar)) {
            (Some(Op::Extract(index)), _) => {
                let whole = self.builder.function.operands(scalar)[0];
                if self.rows(whole) > 1 {
                    Component::Of(whole, index as u8)
                } else {
                    Component::Scalar(scalar)
                }
            }
            (_, Some(constant))
                if self.builder.declarations.constants.literal(constant) == Literal::Undefined =>
            {
                Component::Undefined
            }
            _ => Component::Scalar(scalar),
        }
    }

    /// Traces component `index` of `vector` back to where it was computed.
    fn component(&mut self, mut vector: Value, mut index: u8) -> Component {
        for _ in 0..LONGEST_TRACE {
            let Some(op @ (Op::Construct | Op::Insert(_) | Op::Shuffle(_))) =
                self.definition(vector)
            else {
                break;
            };
            let mut sources = self.builder.function.operands(vector);
            match op {
                Op::Insert(at) if at == index.into() => return self.origin(sources[1]),
                Op::Shuffle(picks) => index = picks[usize::from(index)],
                _ => {}
            }
            while index >= self.rows(sources[0]) {
                (index, sources) = (index - self.rows(sources[0]), &sources[1..]);
            }
            vector = sources[0];
            if self.rows(vector) == 1 {
                return self.origin(vector);
            }
        }
        self.part_of_constant(vector, index.into())
            .map_or(Component::Of(vector, index), |part| self.origin(part))
    }

    /// The scalar that each component of `vector` is, if it was built so.
    pub(super) fn splatted(&self, vector: Value) -> Option<Value> {
        let parts = self.operands_if(vector, Op::Construct)?;
        (self.rows(parts[0]) == 1 && parts.iter().all(|&part| part == parts[0])).then_some(parts[0])
    }

    /// Builds `vector` in fewer instructions, if there is a way.
    fn vector(&mut self, vector: Value, shape: Shape) -> Option<Value> {
        let (ty, function) = (Type::numeric(shape), &*self.builder.function);
        // A construct of values that were all computed as they are is the shortest way already.
        let is_computed = |&part: &Value| {
            matches!(
                function.op(part),
                None | Some(Op::Alu(_) | Op::Math(_) | Op::Load | Op::Phi(_))
            )
        };
        if matches!(function.op(vector), Some(Op::Construct))
            && function.operands(vector).iter().all(is_computed)
        {
            return None;
        }
        let components: Components =
            (0..shape.rows).map(|index| self.component(vector, index)).collect();
        let strays = |sweep: &Self, source: Value| {
            let is_in_place = |index: u8| {
                [Component::Undefined, Component::Of(source, index)]
                    .contains(&components[usize::from(index)])
            };
            (sweep.rows(source) == shape.rows).then(|| {
                (0..shape.rows).filter(|&index| !is_in_place(index)).collect::<SmallVec<[u8; 4]>>()
            })
        };
        let mut sources = Operands::new();
        let (mut has_constants, mut has_scalars) = (false, false);
        for &component in &components {
            match component {
                Component::Of(source, _) if !sources.contains(&source) => sources.push(source),
                Component::Scalar(scalar) if self.constant(scalar).is_some() => {
                    has_constants = true
                }
                Component::Scalar(_) => has_scalars = true,
                _ => {}
            }
        }
        if sources.is_empty() && !has_scalars {
            return Some(self.constant_part(&components, ty, Literal::Undefined));
        }
        if let &[source] = &sources[..]
            && strays(self, source).is_some_and(|strays| strays.is_empty())
        {
            return Some(source);
        }
        let runs: SmallVec<[&[Component]; 4]> = components
            .chunk_by(|a, b| matches!((a, b), (Component::Of(a, _), Component::Of(b, _)) if a == b))
            .collect();
        let steps = runs
            .iter()
            .filter(|run| matches!(run[0], Component::Of(..)) && self.whole_of(run).is_none())
            .count();
        if steps > 0 && !has_scalars && sources.len() + usize::from(has_constants) <= 2 {
            // A splat is left as it is, for the product that it is likely a factor of.
            return self
                .splatted(vector)
                .is_none()
                .then(|| self.shuffle(&components, &sources, has_constants, ty));
        }
        let scalar = Type::vector(shape.scalar, 1);
        for &source in sources.iter().filter(|_| steps > 0) {
            if let Some(&[index]) = strays(self, source).as_deref() {
                let part = self.scalar(components[usize::from(index)], scalar);
                return Some(self.make_as_is(Op::Insert(index.into()), ty, &[source, part]));
            }
        }
        let moves_components = |&&operand: &&Value| {
            matches!(
                self.definition(operand),
                Some(Op::Extract(_) | Op::Construct | Op::Insert(_) | Op::Shuffle(_))
            )
        };
        let old_steps =
            self.builder.function.operands(vector).iter().filter(moves_components).count();
        let is_construct = self.definition(vector) == Some(Op::Construct);
        if steps >= old_steps && (steps > 0 || is_construct) || self.splatted(vector).is_some() {
            return None;
        }
        let parts = runs.iter().map(|&run| match (self.whole_of(run), run) {
            (Some(whole), _) => whole,
            (_, &[Component::Of(source, _), _, ..]) => {
                self.shuffle(run, &[source], false, Type::vector(shape.scalar, run.len() as u8))
            }
            _ => self.scalar(run[0], scalar),
        });
        let parts: Operands = parts.collect();
        Some(self.make_as_is(Op::Construct, ty, &parts))
    }

    /// The vector whose components `run` has, all and in order.
    fn whole_of(&self, run: &[Component]) -> Option<Value> {
        let Component::Of(source, _) = run[0] else { return None };
        run.iter()
            .copied()
            .eq((0..self.rows(source)).map(|index| Component::Of(source, index)))
            .then_some(source)
    }

    /// A vector with the constants among `components`, and `filler` elsewhere.
    fn constant_part(&mut self, components: &[Component], ty: Type, filler: Literal<'_>) -> Value {
        let scalar = self.builder.declarations.types.element(ty).unwrap_or(ty);
        let constants = &mut self.builder.declarations.constants;
        let part = |component: &Component| match component {
            Component::Scalar(value) => value.as_constant(),
            _ => None,
        };
        let parts =
            components.iter().map(|it| part(it).unwrap_or_else(|| constants.add(scalar, filler)));
        let parts: SmallVec<[Constant; 4]> = parts.collect();
        self.builder.constant(ty, Literal::Composite(&parts))
    }

    fn shuffle(
        &mut self,
        components: &[Component],
        sources: &[Value],
        has_constants: bool,
        ty: Type,
    ) -> Value {
        let first = sources[0];
        let second = match has_constants {
            true => self.constant_part(components, ty, Literal::Null),
            false => sources[sources.len() - 1],
        };
        let mut picks = [0; 4];
        for ((pick, component), position) in picks.iter_mut().zip(components).zip(0..) {
            *pick = match *component {
                Component::Undefined => 0,
                Component::Of(source, index) if source == first => index,
                Component::Of(_, index) => self.rows(first) + index,
                Component::Scalar(_) => self.rows(first) + position,
            };
        }
        self.make_as_is(Op::Shuffle(picks), ty, &[first, second])
    }
}
