//! The descriptors of a program, from what the link made of each stage's variables.

use super::{Descriptor, DescriptorElement, DescriptorType, Resource, Scheme};
use crate::query::{AssignedResource, Buffer, ResourceName, UniformStorage};
use crate::{Fault, Program, Stage, Stages};
use glspv_linker::ir::*;
use std::cmp::Reverse;

/// A kind, and the resource index of the first element.
type Key = (Resource, u32);

/// A set and a binding.
pub(super) type Place = (u32, u32);

pub(super) fn key(descriptor: &Descriptor) -> Key {
    (descriptor.resource, descriptor.elements[0].index)
}

pub(super) struct Descriptors {
    /// Sorted by key.
    list: Vec<Descriptor>,
}

impl Descriptors {
    pub fn new(
        program: &Program,
        stages: &[Executable],
        scheme: &Scheme,
    ) -> Result<Descriptors, Fault> {
        let mut lister = Lister { program, list: Vec::new() };
        lister.default_block();
        let counters = program.counter_buffers();
        for (index, buffer) in (0..).zip(counters) {
            lister.buffers(Resource::CounterBuffer, buffer.referenced_by, counters, index, 1);
        }
        for assignment in program.assignments() {
            let stage = stages.iter().find(|stage| stage.entry.stage == assignment.stage);
            let Some(Declarations { types, variables, .. }) = stage.map(|it| &it.declarations)
            else {
                continue;
            };
            let Some(&VariableData { ty, .. }) = variables.get(assignment.variable) else {
                continue;
            };
            let count = types.without_arrays(ty).1;
            let user = Stages::from_iter([assignment.stage]);
            match assignment.resource {
                AssignedResource::UniformBlock(first) => lister.buffers(
                    Resource::UniformBlock,
                    user,
                    program.uniform_blocks(),
                    first,
                    count,
                ),
                AssignedResource::StorageBlock(first) => lister.buffers(
                    Resource::StorageBlock,
                    user,
                    program.storage_blocks(),
                    first,
                    count,
                ),
                AssignedResource::Location(first) => lister.opaque(user, types, ty, &[first]),
                _ => {}
            }
        }
        let mut list = lister.list;
        // One stage can have fewer blocks of an array than another. The longest serves both.
        list.sort_by_key(|descriptor| (key(descriptor), Reverse(descriptor.elements.len())));
        list.dedup_by(|later, kept| {
            let is_same = key(later) == key(kept);
            if is_same {
                kept.stages |= later.stages;
            }
            is_same
        });
        scheme.number(&mut list)?;
        Ok(Descriptors { list })
    }

    /// The place of the descriptor that has `count` elements from resource `index` on.
    pub fn place(&self, stage: Stage, resource: Resource, index: u32, count: u32) -> Option<Place> {
        let found = &self.list[self.list.binary_search_by_key(&(resource, index), key).ok()?];
        let fits = found.stages.contains(stage) && found.elements.len() >= count as usize;
        fits.then_some((found.set, found.binding))
    }

    pub fn into_list(mut self) -> Vec<Descriptor> {
        self.list.sort_by_key(|descriptor| (descriptor.set, descriptor.binding));
        self.list
    }
}

/// How many uniform locations a value takes.
pub(super) fn uniform_locations(types: &Types, ty: Type) -> u32 {
    let (inner, count) = types.without_arrays(ty);
    let members = types.members_of(inner).iter().map(|member| uniform_locations(types, member.ty));
    count.saturating_mul(types.as_struct(inner).map_or(1, |_| members.fold(0, u32::saturating_add)))
}

/// The kind of a sampler or image in GL, and in Vulkan.
pub(super) fn classify(kind: Kind) -> Option<(Resource, DescriptorType)> {
    let (Kind::Image(image) | Kind::SampledImage(image)) = kind else { return None };
    Some(match (kind, image.dim == Dim::DimBuffer) {
        (_, true) if image.storage => (Resource::Image, DescriptorType::StorageTexelBuffer),
        (_, false) if image.storage => (Resource::Image, DescriptorType::StorageImage),
        (_, true) => (Resource::Sampler, DescriptorType::UniformTexelBuffer),
        (Kind::Image(_), _) => (Resource::Sampler, DescriptorType::SampledImage),
        _ => (Resource::Sampler, DescriptorType::CombinedImageSampler),
    })
}

/// Lists a descriptor once for each stage that has it.
struct Lister<'a> {
    program: &'a Program,
    list: Vec<Descriptor>,
}

impl Lister<'_> {
    fn push(
        &mut self,
        (resource, descriptor_type): (Resource, DescriptorType),
        name: ResourceName,
        stages: Stages,
        elements: Vec<DescriptorElement>,
    ) {
        let Some(first) = elements.first() else { return };
        let ty = first.location.map(|_| self.program.uniforms()[first.index as usize].ty);
        let (name, set, binding) = (self.program[name].to_owned(), 0, 0);
        self.list.push(Descriptor {
            name,
            resource,
            set,
            binding,
            descriptor_type,
            ty,
            stages,
            elements,
        });
    }

    fn default_block(&mut self) {
        let mut stages = Stages::default();
        let uniforms = self.program.uniforms().iter();
        uniforms
            .take_while(|uniform| matches!(uniform.storage, UniformStorage::Loose { .. }))
            .filter(|uniform| uniform.ty.shape().is_some())
            .for_each(|uniform| stages |= uniform.referenced_by);
        if !stages.is_empty() {
            let only = DescriptorElement { index: 0, gl_binding: 0, location: None };
            let kind = (Resource::DefaultBlock, DescriptorType::UniformBuffer);
            self.push(kind, ResourceName::default(), stages, vec![only]);
        }
    }

    fn buffers(
        &mut self,
        resource: Resource,
        stages: Stages,
        all: &[Buffer],
        first: u32,
        count: u32,
    ) {
        let Some(head) = all.get(first as usize) else { return };
        let buffers = (first..).zip(&all[first as usize..]).take(count as usize);
        let elements = buffers.map(|(index, buffer)| DescriptorElement {
            index,
            gl_binding: buffer.binding,
            location: None,
        });
        let descriptor_type = match resource {
            Resource::UniformBlock => DescriptorType::UniformBuffer,
            _ => DescriptorType::StorageBuffer,
        };
        self.push((resource, descriptor_type), head.name, stages, elements.collect());
    }

    /// Lists the samplers and images in `ty`, which has an instance at each of the locations `starts`.
    /// All instances of one member are one descriptor, however the arrays around it nest.
    fn opaque(&mut self, stages: Stages, types: &Types, ty: Type, starts: &[u32]) {
        if !types.facts(ty).contains.contains(Contains::OPAQUE) {
            return;
        }
        let (inner, count) = types.without_arrays(ty);
        let stride = uniform_locations(types, inner);
        let elements = |&start| (0..count).map(move |at| start + at * stride);
        let mut starts: Vec<u32> = starts.iter().flat_map(elements).collect();
        for member in types.members_of(inner) {
            self.opaque(stages, types, member.ty, &starts);
            let taken = uniform_locations(types, member.ty);
            starts.iter_mut().for_each(|start| *start += taken);
        }
        let program = self.program;
        let element = |&location: &u32| {
            let (index, element) = program.uniform_at(location)?;
            let gl_binding = program.uniforms()[index as usize].unit(element)?;
            Some(DescriptorElement { index, gl_binding, location: Some(location) })
        };
        if let Some(kind) = classify(types.kind(inner))
            && let Some(first) = starts.first().and_then(element)
        {
            let uniform = &program.uniforms()[first.index as usize];
            let elements = starts.iter().filter_map(element).collect();
            self.push(kind, uniform.name, stages, elements);
        }
    }
}
