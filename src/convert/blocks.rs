//! Keeping a block's bytes where they are when GL would not take its layout.

use super::bindings::{BufferKind, FlatBlock, FlatMember};
use super::stage::{Converting, unconvertible};
use crate::Code;
use glspv_linker::ceiling::{self, Budget};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::layout::{Path, Place};
use glspv_linker::ir::{
    Arena, Array, BlockSlot, Contains, Declarations, Executable, Kind, Mode, Type, Variable,
};
use glspv_linker::link::layout_rules::{self, Alignments};
use glspv_linker::link::{Layouts, same_type};
use glspv_linker::passes;
use std::collections::BTreeMap;

/// One stage's declaration of a block.
struct View<'a> {
    stage: usize,
    variable: Variable,
    declarations: &'a Declarations,
    block: Type,
}

/// Flattens each block whose layout is not legal in GL, or which is declared in more than one way.
///
/// Vulkan lets each stage see a buffer as it likes; GL wants one layout at each binding.
pub(super) fn flatten_illegal(stages: &mut [Converting]) -> Result<Vec<FlatBlock>, Fault> {
    let mut bindings: BTreeMap<_, Vec<View<'_>>> = BTreeMap::new();
    let mut walked = Budget::new(ceiling::RESOURCES);
    for (stage, Converting { executable, needs }) in stages.iter().enumerate() {
        let declarations = &executable.declarations;
        for variable in needs.iter().map(|need| need.variable) {
            let data = &declarations.variables[variable];
            let (block, _) = declarations.types.without_arrays(data.ty);
            if data.mode.is_block() {
                walked
                    .spend(layout_rules::cost(&declarations.types, block))
                    .map_err(|fault| fault.at(data.word_offset))?;
                bindings.entry((data.mode, data.binding)).or_default().push(View {
                    stage,
                    variable,
                    declarations,
                    block,
                });
            }
        }
    }

    let (mut flat, mut described) = (Vec::new(), Vec::new());
    let mut budgets = Budgets {
        name_bytes: Budget::new(ceiling::CONVERTED_NAME_BYTES),
        members: Budget::new(ceiling::FLAT_MEMBERS),
    };
    for ((mode, binding), views) in bindings {
        let rules = if mode == Mode::StorageBlock {
            Alignments::StorageBlock
        } else {
            Alignments::PortableUniformBlock
        };
        let differ = |pair: &[View<'_>]| {
            let [a, b] = [&pair[0], &pair[1]].map(|view| (&view.declarations.types, view.block));
            pair[0].stage == pair[1].stage || !same_type(a, b, Layouts::Compared)
        };
        let mut is_flat = views.windows(2).any(differ);
        for view in &views {
            is_flat |= is_illegal(view, rules)?;
        }
        let size = views.iter().map(|view| view.declarations.types.facts(view.block).size).max();
        for view in views.iter().filter(|_| is_flat) {
            let facts = view.declarations.types.facts(view.block);
            if mode != Mode::StorageBlock && facts.contains.contains(Contains::SPECIALIZED_LENGTH) {
                let feature = "a uniform block that both has a layout outside std140 and is sized by a specialization constant";
                return Err(unconvertible(feature)
                    .at(view.declarations.variables[view.variable].word_offset));
            }
            let block = describe(view, mode, binding.unwrap_or(0), &mut budgets)?;
            if described.last() != Some(&block) {
                described.push(block);
            }
            flat.push((view.stage, view.variable, size.filter(|_| mode != Mode::StorageBlock)));
        }
    }
    for (stage, variable, size) in flat {
        let Executable { declarations, block_slots, .. } = &mut stages[stage].executable;
        if block_slots.is_empty() {
            *block_slots = Arena::filled(None, declarations.variables.len());
        }
        block_slots[variable] = Some(BlockSlot { index: 0, size });
    }
    let mut flattened = stages.iter_mut().filter(|stage| !stage.executable.block_slots.is_empty());
    flattened.try_for_each(|stage| stage.executable.run(passes::FLATTEN_BLOCKS))?;
    Ok(described)
}

/// Bounds the descriptions of all flat blocks together.
struct Budgets {
    name_bytes: Budget,
    members: Budget,
}

fn describe(
    view: &View<'_>,
    mode: Mode,
    gl_binding: u32,
    budgets: &mut Budgets,
) -> Result<FlatBlock, Fault> {
    let Declarations { types, names, .. } = view.declarations;
    let name = types.as_struct(view.block).map_or("", |block| &names[block.name]).to_owned();
    budgets.name_bytes.spend(name.len() as u64)?;
    let kind = if mode == Mode::StorageBlock {
        BufferKind::StorageBlock
    } else {
        BufferKind::UniformBlock
    };
    let mut members = Members {
        declarations: view.declarations,
        budgets,
        arrays: Vec::new(),
        listed: Vec::new(),
    };
    members.list(Place::root(view.block), &Path::anonymous())?;
    Ok(FlatBlock { name, kind, gl_binding, members: members.listed })
}

struct Members<'a> {
    declarations: &'a Declarations,
    budgets: &'a mut Budgets,
    /// The arrays around the present place.
    arrays: Vec<Array>,
    listed: Vec<FlatMember>,
}

impl Members<'_> {
    fn list(&mut self, place: Place, path: &Path<'_>) -> Result<(), Fault> {
        let Declarations { types, names, .. } = self.declarations;
        match types.kind(place.ty) {
            Kind::Numeric(shape, matrix) => {
                let name = path.text(names).unwrap_or_default();
                self.budgets.name_bytes.spend(name.len() as u64)?;
                self.budgets.members.spend(1 + self.arrays.len() as u64)?;
                self.listed.push(FlatMember {
                    name,
                    ty: shape.to_string(),
                    offset: place.offset,
                    array_sizes: self.arrays.iter().map(|array| array.length).collect(),
                    array_strides: self.arrays.iter().map(|array| array.stride).collect(),
                    matrix_stride: matrix.stride,
                    is_row_major: matrix.row_major,
                });
            }
            Kind::Array(array) => {
                self.arrays.push(array);
                place.child(types, 0).map_or(Ok(()), |first| self.list(first, &path.index(0)))?;
                self.arrays.pop();
            }
            _ => {
                for member in types.members_of(place.ty) {
                    self.list(place.member(member), &path.field(member.name))?;
                }
            }
        }
        Ok(())
    }
}

/// Whether the layout breaks GL's rules on alignment or padding. One that is not whole is an error.
fn is_illegal(view: &View<'_>, rules: Alignments) -> Result<bool, Fault> {
    let mut verdict = Ok(false);
    layout_rules::check(
        view.declarations,
        view.block,
        rules,
        &mut |violation| match violation.code {
            _ if verdict.is_err() => {}
            Code::LayoutAlignment | Code::LayoutOverlap => verdict = Ok(true),
            code => {
                let fault = code.error(format!(
                    "member {} of a block {}",
                    violation.member, violation.complaint
                ));
                verdict = Err(fault
                    .rule(violation.rule)
                    .at(view.declarations.variables[view.variable].word_offset));
            }
        },
    );
    verdict
}
