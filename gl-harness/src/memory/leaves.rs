//! The members of a block as its module declares them, numbered by OpenGL 4.6, 7.3.1.1.

use super::declarations::{Declarations, Lengths, id_at};
use super::obstacle::{Obstacle, unreadable};
use crate::compute::BufferKind;
use crate::module::literal_at;
use glspv_linker::ir::Scalar;
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

/// The most components that are read of one leaf. A larger one is sampled evenly.
const MOST_READS: u64 = 1 << 14;
/// The elements that are read of a runtime array.
const RUNTIME_ELEMENTS: u32 = 3;

/// What an index chooses among, and so which of glspv's answers predicts its effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axis {
    Blocks,
    /// A storage block's top-level array, of which GL lists the first element.
    TopLevel,
    /// An array of aggregates, of which GL lists this many variables for each element.
    Listed(u64),
    /// An array of a basic type.
    Elements,
    Columns,
    Rows,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Index {
    pub axis: Axis,
    /// 0 for a runtime array.
    pub length: u32,
    /// How many of its values are read.
    pub samples: u32,
}

impl Index {
    pub fn last(self) -> u32 {
        self.length.checked_sub(1).unwrap_or(RUNTIME_ELEMENTS - 1)
    }

    /// Sample `n` is element `n * spacing`, except that the last sample is the last element.
    pub fn spacing(self) -> u32 {
        self.last() / (self.samples - 1).max(1)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Member(u32),
    Index(Index),
}

/// A path from the block down to a scalar, such as `lights[i].color[j]`, with its indices left open.
#[derive(Clone, Debug)]
pub(super) struct Leaf {
    pub steps: Vec<Step>,
    pub scalar_type: Word,
    pub scalar: Scalar,
    /// Which of the block's variables holds it when every index is 0.
    pub first_variable: u64,
}

impl Leaf {
    pub fn indices(&self) -> impl Iterator<Item = Index> {
        self.steps.iter().filter_map(|step| match *step {
            Step::Index(index) => Some(index),
            Step::Member(_) => None,
        })
    }

    pub fn reads(&self) -> u32 {
        self.indices().fold(1, |reads, index| index.samples.saturating_mul(reads))
    }

    /// The value of each index in read number `read`, as `shader::Shader::choose` computes it.
    pub fn choices(&self, mut read: u32) -> impl Iterator<Item = (Index, u32)> {
        self.indices().map(move |index| {
            let sample = read % index.samples;
            read /= index.samples;
            (
                index,
                if sample + 1 == index.samples { index.last() } else { sample * index.spacing() },
            )
        })
    }

    /// Halves the samples of the longest index until the reads are few enough.
    fn thin_out(&mut self) {
        while u64::from(self.reads()) > MOST_READS {
            let samples = self.steps.iter_mut().filter_map(|step| match step {
                Step::Index(index) => Some(&mut index.samples),
                Step::Member(_) => None,
            });
            samples.max().into_iter().for_each(|most| *most = most.div_ceil(2));
        }
    }
}

/// A block variable: one block, or an array of them.
#[derive(Debug)]
pub(super) struct Block {
    pub kind: BufferKind,
    pub binding: u32,
    pub count: u32,
    /// How many variables GL lists for it.
    pub variables: u64,
    pub leaves: Vec<Leaf>,
    /// The room for the elements that are read of a runtime array.
    pub runtime_bytes: u64,
}

impl Block {
    pub fn has_aggregate_arrays(&self) -> bool {
        self.leaves.iter().any(|leaf| {
            let members = leaf.steps.iter().filter(|step| matches!(step, Step::Member(_))).count();
            leaf.indices().any(|index| match index.axis {
                Axis::TopLevel | Axis::Listed(_) => true,
                Axis::Blocks => members > 1,
                Axis::Elements | Axis::Columns | Axis::Rows => false,
            })
        })
    }

    /// Walks the variable's type, and stops once it has found more than `most` variables.
    pub fn of(
        declarations: &Declarations,
        lengths: &Lengths,
        most: u64,
    ) -> Result<Block, Obstacle> {
        let variable = declarations.definition(declarations.variable)?;
        let binding = declarations.decoration(declarations.variable, Decoration::Binding);
        let binding = binding.ok_or_else(|| unreadable("it has no binding"))?;
        let (kind, leaves) = (BufferKind::Uniform, Vec::new());
        let block = Block { kind, binding, count: 1, variables: 0, leaves, runtime_bytes: 0 };
        let mut walk = Walk { declarations, lengths, most, block, steps: Vec::new() };
        let mut ty = id_at(declarations.definition(variable.result_type.unwrap_or(0))?, 1)?;
        while let Some((element, length)) = walk.array(ty)? {
            walk.steps.push(step(Axis::Blocks, length));
            (ty, walk.block.count) = (element, walk.block.count.saturating_mul(length));
        }
        if variable.operands.first() == Some(&Operand::StorageClass(StorageClass::StorageBuffer))
            || declarations.decoration(ty, Decoration::BufferBlock).is_some()
        {
            walk.block.kind = BufferKind::Storage;
        }
        walk.visit(ty)?;
        walk.block.leaves.iter_mut().for_each(Leaf::thin_out);
        Ok(walk.block)
    }
}

fn step(axis: Axis, length: u32) -> Step {
    Step::Index(Index {
        axis,
        length,
        samples: if length == 0 { RUNTIME_ELEMENTS } else { length },
    })
}

struct Walk<'a> {
    declarations: &'a Declarations,
    lengths: &'a Lengths,
    most: u64,
    block: Block,
    steps: Vec<Step>,
}

impl Walk<'_> {
    /// The element type and length of `ty`, if it is an array.
    fn array(&self, ty: Word) -> Result<Option<(Word, u32)>, Obstacle> {
        let definition = self.declarations.definition(ty)?;
        let length = match definition.class.opcode {
            Op::TypeArray => self.lengths.get(&id_at(definition, 1)?).copied(),
            Op::TypeRuntimeArray => Some(0),
            _ => return Ok(None),
        };
        Ok(Some((
            id_at(definition, 0)?,
            length.ok_or_else(|| unreadable("an array has no length"))?,
        )))
    }

    fn descend(&mut self, step: Step, ty: Word) -> Result<(), Obstacle> {
        self.steps.push(step);
        self.visit(ty)?;
        self.steps.pop();
        Ok(())
    }

    fn visit(&mut self, ty: Word) -> Result<(), Obstacle> {
        if self.block.variables > self.most {
            return Ok(());
        }
        if let Some((element, length)) = self.array(ty)? {
            if length == 0 {
                let stride = self.declarations.decoration(ty, Decoration::ArrayStride).unwrap_or(0);
                self.block.runtime_bytes = u64::from(stride) * u64::from(RUNTIME_ELEMENTS);
            }
            return self.visit_array(element, length);
        }
        let definition = self.declarations.definition(ty)?;
        let (first, second) = (literal_at(definition, 0), literal_at(definition, 1).unwrap_or(0));
        let scalar = match definition.class.opcode {
            Op::TypeStruct => {
                return (0..definition.operands.len()).try_for_each(|member| {
                    self.descend(Step::Member(member as u32), id_at(definition, member)?)
                });
            }
            Op::TypeMatrix => {
                return self.descend(step(Axis::Columns, second), id_at(definition, 0)?);
            }
            Op::TypeVector => return self.descend(step(Axis::Rows, second), id_at(definition, 0)?),
            Op::TypeInt => first.and_then(|bits| Scalar::integer(bits, second != 0)),
            Op::TypeFloat => first.and_then(Scalar::float),
            _ => None,
        };
        let scalar = scalar.ok_or_else(|| unreadable(format_args!("%{ty} has no layout")))?;
        let (steps, first_variable) = (self.steps.clone(), self.block.variables);
        self.block.leaves.push(Leaf { steps, scalar_type: ty, scalar, first_variable });
        self.block.variables += 1;
        Ok(())
    }

    fn visit_array(&mut self, element: Word, length: u32) -> Result<(), Obstacle> {
        let opcode = self.declarations.definition(element)?.class.opcode;
        if !matches!(opcode, Op::TypeArray | Op::TypeStruct) {
            return self.descend(step(Axis::Elements, length), element);
        }
        let first_member = self.steps.iter().position(|step| matches!(step, Step::Member(_)));
        if self.block.kind == BufferKind::Storage && first_member == self.steps.len().checked_sub(1)
        {
            return self.descend(step(Axis::TopLevel, length), element);
        }
        let (variables, leaves) = (self.block.variables, self.block.leaves.len());
        self.descend(step(Axis::Listed(0), length), element)?;
        let each = self.block.variables - variables;
        for leaf in &mut self.block.leaves[leaves..] {
            leaf.steps[self.steps.len()] = step(Axis::Listed(each), length);
        }
        self.block.variables = variables.saturating_add(each.saturating_mul(length.into()));
        Ok(())
    }
}
