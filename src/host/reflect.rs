//! From shaders to a [`Reflection`].

use super::attachments::input_attachments;
use super::blocks::Blocks;
use super::variables::Variables;
use super::{Constant, Dimension, MemoryQualifier, Reflection};
use crate::ceiling::REFLECTED_BYTES;
use crate::code::in_pipeline_order;
use crate::ir::{self, Declarations, Qualifiers, Recipe, Scalar, Shape, Type};
use crate::service::Linked;
use crate::{Code, Diagnostics, Fault, Module, Program, Shader, Stage, Target};
use glspv_linker::ceiling::Budget;
use std::collections::BTreeMap;

impl Reflection {
    /// Reflects the stages of one program, for GL or for Vulkan, without linking them.
    ///
    /// It is an error if a block that is used has an incomplete layout. One that is not used is
    /// then left out.
    pub fn of<'s, 'm: 's>(
        shaders: impl IntoIterator<Item = &'s Shader<'m>>,
    ) -> Result<Reflection, Diagnostics> {
        Ok(reflect(&in_pipeline_order(shaders)?, None)?)
    }

    /// The same for modules as a compiler wrote them, with no constant set.
    ///
    /// There must be no more than one entry point for each stage among them.
    pub fn of_modules(
        modules: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Reflection, Diagnostics> {
        let (target, mut shaders) = (Target::vulkan(), Vec::new());
        for bytes in modules {
            let module = Module::parse_owned(bytes.as_ref(), &target)?;
            // More than this cannot be one program, which is then the error.
            for (stage, name) in module.entry_points().take(Stage::ALL.len() + 1) {
                shaders.push(module.specialize(stage, &name, &[])?);
            }
        }
        Reflection::of(&shaders)
    }

    /// Reflects the `shaders` that `program` was linked from. This adds what only a link knows: the
    /// locations that it chose, the members of uniform structs, and transform feedback.
    pub fn of_program<'s, 'm: 's>(
        program: &Program,
        shaders: impl IntoIterator<Item = &'s Shader<'m>>,
    ) -> Result<Reflection, Diagnostics> {
        let shaders = in_pipeline_order(shaders)?;
        let is_its_stage = |shader: &&Shader<'_>| program.was_linked_from(shader.interface().entry);
        if shaders.len() != program.stages().iter().count() || !shaders.iter().all(is_its_stage) {
            let message = "these are not the shaders that the program was linked from";
            return Err(Code::StageCombination.error(message).into());
        }
        Ok(reflect(&shaders, Some(program))?)
    }

    /// The same for a program of the [`service`](crate::service), with names if that reports them.
    pub fn of_linked(linked: &Linked) -> Result<Reflection, Diagnostics> {
        let shaders = Stage::ALL.into_iter().filter_map(|stage| linked.shader(stage));
        let reflection = Reflection::of_program(linked.program(), shaders)?;
        Ok(if linked.code().reports_names { reflection } else { reflection.without_names() })
    }
}

fn reflect(shaders: &[&Shader<'_>], program: Option<&Program>) -> Result<Reflection, Fault> {
    let mut size = Size(Budget::new(REFLECTED_BYTES));
    let (mut blocks, mut variables) = (Blocks::default(), Variables::new(shaders, program));
    let mut work_group_size = Vec::new();
    for shader in shaders {
        let ir::Interface { declarations, entry } = shader.interface();
        let attachments = input_attachments(shader)?;
        let mut uses = entry.uses.iter().peekable();
        for variable in declarations.variables.handles() {
            let usage = uses.next_if(|usage| usage.variable == variable);
            let global = Global {
                stage: entry.stage,
                declarations,
                variable,
                data: &declarations.variables[variable],
                input_attachment_index: attachments
                    .get(&declarations.variables[variable].word_offset)
                    .copied(),
                is_listed: usage.is_some(),
                is_active: usage.is_some_and(ir::Use::is_active),
            };
            blocks.add(&global, &mut size).map_err(|fault| fault.in_stage(entry.stage))?;
            variables.add(&global, &mut size)?;
        }
        let axes = entry.work_group_size.iter().flatten();
        work_group_size.extend(axes.map(|axis| dimension(declarations, axis.size, axis.sized_by)));
    }
    Ok(Reflection {
        version: Reflection::VERSION,
        blocks: blocks.finish(),
        variables: variables.finish(&mut size)?,
        specialization_constants: constants(shaders, &mut size)?,
        work_group_size,
    })
}

/// Holds a reflection to [`REFLECTED_BYTES`], since a few types can stand for a huge tree.
pub(super) struct Size(Budget);

impl Size {
    /// Pays for an entry with these `names`, inside `levels` of arrays and structs.
    pub fn charge(&mut self, names: &[&str], levels: usize) -> Result<(), Fault> {
        let text: usize = names.iter().map(|name| name.len()).sum();
        self.0.spend((text + 128 + 32 * levels) as u64)
    }

    /// Pays for walking over `count` members.
    pub fn charge_steps(&mut self, count: u64) -> Result<(), Fault> {
        self.0.spend(count.saturating_mul(16))
    }
}

/// One stage's declaration of a global variable.
pub(super) struct Global<'a> {
    pub stage: Stage,
    pub declarations: &'a Declarations,
    pub variable: ir::Variable,
    pub data: &'a ir::VariableData,
    /// Whether the entry point lists it or uses it.
    pub is_listed: bool,
    pub is_active: bool,
    pub input_attachment_index: Option<u32>,
}

impl Global<'_> {
    pub fn name(&self) -> &str {
        &self.declarations.names[self.data.name]
    }

    pub fn referenced_by(&self) -> Vec<Stage> {
        self.is_active.then_some(self.stage).into_iter().collect()
    }
}

fn dimension(
    declarations: &Declarations,
    length: u32,
    sized_by: Option<ir::Constant>,
) -> Dimension {
    let recipe = sized_by.and_then(|constant| declarations.constants.recipe(constant));
    let constant_id = if let Some(&Recipe::Settable { id, .. }) = recipe { Some(id) } else { None };
    Dimension { length, stride: 0, is_specialized: recipe.is_some(), constant_id }
}

/// The arrays around `ty`, outermost first.
pub(super) fn dimensions(declarations: &Declarations, ty: Type) -> Vec<Dimension> {
    let level = |array: ir::Array| Dimension {
        stride: array.stride,
        ..dimension(declarations, array.length, array.sized_by)
    };
    declarations.types.array_levels(ty).map(level).collect()
}

pub(super) fn memory_qualifiers(flags: Qualifiers) -> Vec<MemoryQualifier> {
    let all = [
        (Qualifiers::NON_WRITABLE, MemoryQualifier::ReadOnly),
        (Qualifiers::NON_READABLE, MemoryQualifier::WriteOnly),
        (Qualifiers::RESTRICT, MemoryQualifier::Restrict),
        (Qualifiers::COHERENT, MemoryQualifier::Coherent),
        (Qualifiers::VOLATILE, MemoryQualifier::Volatile),
    ];
    all.into_iter().filter(|row| flags.contains(row.0)).map(|row| row.1).collect()
}

/// Keeps the promises that both stages make, and the demands that either does.
pub(super) fn merge_qualifiers(kept: &mut Vec<MemoryQualifier>, other: &[MemoryQualifier]) {
    let is_demand =
        |it: &MemoryQualifier| matches!(it, MemoryQualifier::Coherent | MemoryQualifier::Volatile);
    kept.retain(|qualifier| is_demand(qualifier) || other.contains(qualifier));
    kept.extend(other.iter().copied().filter(is_demand));
    kept.sort_unstable();
    kept.dedup();
}

fn constants(shaders: &[&Shader<'_>], size: &mut Size) -> Result<Vec<Constant>, Fault> {
    let mut stages_of = BTreeMap::<_, Vec<Stage>>::new();
    for shader in shaders {
        let (module, constants) = (shader.module(), &shader.interface().declarations.constants);
        let values = (constants.recipes().iter())
            .filter(|(_, recipe)| matches!(recipe, Recipe::Settable { .. }))
            .filter_map(|&(constant, _)| constants.bits(constant));
        for (constant, bits) in module.spec_constants().zip(values) {
            size.charge(&[constant.name], 0)?;
            let texts = [constant.default_bits, bits].map(|bits| literal(constant.scalar, bits));
            let ty = Shape::vector(constant.scalar, 1).to_string();
            let stages = stages_of.entry((constant.id, constant.name.to_owned(), ty, texts));
            let stages = stages.or_default();
            stages.push(shader.stage());
            stages.dedup();
        }
    }
    let constants = stages_of.into_iter().map(|((id, name, ty, [default, value]), stages)| {
        Constant { id, name, ty, default, value, stages }
    });
    Ok(constants.collect())
}

fn literal(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::F64 => format!("{:?}", scalar.to_float(bits)),
        Scalar::F16 | Scalar::F32 => format!("{:?}", scalar.to_float(bits) as f32),
        _ if scalar.is_signed() => scalar.sign_extend(bits).to_string(),
        _ => bits.to_string(),
    }
}
