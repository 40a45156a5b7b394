//! Reflecting the variables outside blocks.

use super::reflect::{Global, Size, dimensions, memory_qualifiers, merge_qualifiers};
use super::{Dimension, Variable, VariableKind};
use crate::ir::layout::{self, Leaf, Path, Place};
use crate::ir::{self, Dim, ImageFormat, Kind, Mode};
use crate::query::{AssignedResource, GlType};
use crate::{Fault, PipelineKind, Program, Shader, Stage};
use std::collections::HashMap;

pub(super) struct Variables<'a> {
    program: Option<&'a Program>,
    /// The stages whose inputs and whose outputs face the application.
    first: Option<Stage>,
    last: Option<Stage>,
    /// The location that the link gave to each loose uniform.
    locations: HashMap<(Stage, ir::Variable), u32>,
    list: Vec<Variable>,
    /// Finds an entry of the list from all that stages must agree on.
    index: HashMap<Variable, usize>,
}

impl<'a> Variables<'a> {
    pub fn new(shaders: &[&Shader<'_>], program: Option<&'a Program>) -> Self {
        let stages = shaders.iter().map(|shader| shader.stage());
        let mut graphics =
            stages.filter(|stage| stage.properties().pipeline == PipelineKind::Graphics);
        let mut locations = HashMap::new();
        for assignment in program.map_or(&[][..], Program::assignments) {
            if let AssignedResource::Location(location) = assignment.resource {
                locations.insert((assignment.stage, assignment.variable), location);
            }
        }
        let (first, last) = (graphics.clone().next(), graphics.next_back());
        Variables { program, first, last, locations, list: Vec::new(), index: HashMap::new() }
    }

    /// Adds `global`, if the application deals with it.
    pub fn add(&mut self, global: &Global<'_>, size: &mut Size) -> Result<(), Fault> {
        let (Global { declarations, data, .. }, types) = (global, &global.declarations.types);
        let element = types.without_arrays(data.ty).0;
        let Some(kind) = self.kind(global, element) else { return Ok(()) };
        let assigned = self.locations.get(&(global.stage, global.variable)).copied();
        let (ty, format) = match types.kind(element) {
            _ if kind == VariableKind::AtomicCounter => (GlType::AtomicCounter.glsl(), None),
            Kind::Struct(structure) => {
                if self.program.is_some() && kind == VariableKind::Uniform {
                    return self.add_members(global, assigned, size);
                }
                let name = &declarations.names[structure.name];
                (format!("struct {name}").trim_end().to_owned(), None)
            }
            Kind::Image(image) if image.storage => {
                (declarations.glsl(element, ""), format_name(image.format))
            }
            _ => (declarations.glsl(element, ""), None),
        };
        let holds_opaque = types.facts(element).contains.contains(ir::Contains::OPAQUE);
        let variable = Variable {
            arrays: dimensions(declarations, data.ty),
            location: assigned.or(data.placement.location),
            is_location_automatic: assigned.is_some() && data.placement.location.is_none(),
            component: data.placement.component.map_or(0, u32::from),
            index: data.placement.index.map_or(0, u32::from),
            set: data.descriptor_set,
            // Compilers that number automatically give a binding to plain numbers too.
            binding: data.binding.filter(|_| kind != VariableKind::Uniform || holds_opaque),
            offset: (kind == VariableKind::AtomicCounter).then(|| data.offset.unwrap_or(0)),
            input_attachment_index: global.input_attachment_index,
            format,
            ..Variable::new(kind, global.name(), ty)
        };
        self.push(variable, global, size)
    }

    fn kind(&self, global: &Global<'_>, element: ir::Type) -> Option<VariableKind> {
        let (data, types) = (global.data, &global.declarations.types);
        let first_member = types.members_of(element).first();
        let is_built_in = data.placement.built_in.is_some()
            || first_member.is_some_and(|member| types.placement(member).built_in.is_some());
        let faces = |end| global.is_listed && !is_built_in && Some(global.stage) == end;
        Some(match (data.mode, types.kind(element)) {
            (Mode::Input, _) if faces(self.first) => VariableKind::Input,
            (Mode::Output, _) if faces(self.last) => VariableKind::Output,
            (Mode::AtomicCounter, _) => VariableKind::AtomicCounter,
            (Mode::Uniform, Kind::SampledImage(_)) => VariableKind::Texture,
            (Mode::Uniform, Kind::Sampler) => VariableKind::SeparateSampler,
            (Mode::Uniform, Kind::Image(image)) => {
                let is_image = image.storage || image.dim == Dim::DimSubpassData;
                if is_image { VariableKind::Image } else { VariableKind::SeparateTexture }
            }
            (Mode::Uniform, _) => VariableKind::Uniform,
            _ => return None,
        })
    }

    /// Adds the uniforms that GL makes of a struct, whether or not the link has `assigned` them.
    fn add_members(
        &mut self,
        global: &Global<'_>,
        assigned: Option<u32>,
        size: &mut Size,
    ) -> Result<(), Fault> {
        let (Global { declarations, data, .. }, types) = (global, &global.declarations.types);
        // The walk cannot be stopped, so it is paid for first.
        size.charge_steps(types.facts(data.ty).leaves.into())?;
        let (mut next, mut outcome) = (assigned.or(data.placement.location), Ok(()));
        let mut add = |leaf: Leaf<'_>| {
            let Some(ty) = GlType::of(leaf.kind).filter(|_| outcome.is_ok()) else { return };
            let kind = match ty {
                GlType::Sampler(_) => VariableKind::Texture,
                GlType::Image(_) => VariableKind::Image,
                _ => VariableKind::Uniform,
            };
            let name = leaf.path.text(&declarations.names).unwrap_or_default();
            let variable = Variable {
                location: next,
                is_location_automatic: next.is_some() && data.placement.location.is_none(),
                ..Variable::listed(kind, &name, ty.glsl(), leaf.array_size())
            };
            next = next.map(|location| location.saturating_add(leaf.array_size()));
            outcome = self.push(variable, global, size);
        };
        layout::walk(types, Place::root(data.ty), &Path::root(data.name), &mut add);
        outcome
    }

    fn push(&mut self, key: Variable, global: &Global<'_>, size: &mut Size) -> Result<(), Fault> {
        size.charge(&[&key.name, &key.ty], key.arrays.len())?;
        let qualifiers = memory_qualifiers(global.data.qualifiers);
        let at = *self.index.entry(key).or_insert_with_key(|key| {
            self.list.push(key.clone());
            self.list.len() - 1
        });
        let kept = &mut self.list[at];
        if kept.referenced_by.is_empty() {
            kept.qualifiers = qualifiers;
        } else if global.is_active {
            merge_qualifiers(&mut kept.qualifiers, &qualifiers);
        }
        kept.referenced_by.extend(global.referenced_by());
        kept.referenced_by.dedup();
        Ok(())
    }

    pub fn finish(mut self, size: &mut Size) -> Result<Vec<Variable>, Fault> {
        // A stage that does not use a uniform has not been given its location.
        let placed = self.list.iter().filter(|variable| variable.location.is_some());
        let unplaced = placed.map(|variable| Variable {
            location: None,
            is_location_automatic: false,
            qualifiers: Vec::new(),
            referenced_by: Vec::new(),
            ..variable.clone()
        });
        let mut is_repeat = vec![false; self.list.len()];
        unplaced.filter_map(|key| self.index.get(&key)).for_each(|&at| is_repeat[at] = true);
        let mut is_repeat = is_repeat.into_iter();
        self.list.retain(|it| is_repeat.next() != Some(true) || !it.referenced_by.is_empty());

        if let Some(program) = self.program {
            let stage = program.stages().iter().rfind(|it| it.properties().can_feed_rasterizer);
            for varying in program.captured_varyings() {
                let buffer = &program.capture_buffers()[varying.buffer_index as usize];
                let (name, ty) = (&program[varying.name], varying.ty.glsl());
                size.charge(&[name], 0)?;
                self.list.push(Variable {
                    binding: Some(buffer.binding),
                    offset: Some(varying.offset),
                    stride: Some(buffer.stride),
                    referenced_by: stage.into_iter().collect(),
                    ..Variable::listed(VariableKind::Capture, name, ty, varying.array_size)
                });
            }
        }
        self.list.sort_by_key(|it| (it.kind, it.set, it.binding, it.location, it.offset));
        Ok(self.list)
    }
}

impl Variable {
    fn new(kind: VariableKind, name: &str, ty: String) -> Variable {
        Variable {
            kind,
            name: name.to_owned(),
            ty,
            arrays: Vec::new(),
            location: None,
            is_location_automatic: false,
            component: 0,
            index: 0,
            set: 0,
            binding: None,
            offset: None,
            stride: None,
            input_attachment_index: None,
            format: None,
            qualifiers: Vec::new(),
            referenced_by: Vec::new(),
        }
    }

    /// A resource as GL lists it, where the `name` of an array ends in `[0]`.
    pub(super) fn listed(kind: VariableKind, name: &str, ty: String, length: u32) -> Variable {
        let stem = name.strip_suffix("[0]");
        let array =
            (stem.is_some() || length != 1).then(|| Dimension { length, ..Dimension::default() });
        Variable {
            arrays: array.into_iter().collect(),
            ..Variable::new(kind, stem.unwrap_or(name), ty)
        }
    }
}

/// GLSL's layout qualifier for `format`.
fn format_name(format: ImageFormat) -> Option<String> {
    Some(match format {
        ImageFormat::Unknown => return None,
        ImageFormat::R11fG11fB10f => "r11f_g11f_b10f".to_owned(),
        _ => {
            let name = format!("{format:?}").to_lowercase();
            name.replace("snorm", "_snorm").replace("10a2", "10_a2")
        }
    })
}
