//! Declaring a stage's resources as Vulkan has them: one variable for each descriptor.

use super::accesses::{Home, Homes, Part};
use super::descriptors::{Place, classify, uniform_locations};
use super::{Context, Resource, inexpressible_in};
use crate::query::{AssignedResource, DefaultBlock, UniformStorage};
use crate::{Fault, ceiling};
use glspv_linker::ir::*;

/// Numbers the variables that can stay, and declares new ones in place of the rest. The result says
/// where those went.
pub(super) fn declare(code: &mut Executable, context: &Context<'_>) -> Result<Homes, Fault> {
    let count = code.declarations.variables.len();
    let mut assigned = Arena::filled(None, count);
    let assignments = context.program.assignments().iter();
    for assignment in assignments.filter(|assignment| assignment.stage == code.entry.stage) {
        if assigned.get(assignment.variable).is_some() {
            assigned[assignment.variable] = Some(assignment.resource);
        }
    }
    let mut homes = Homes::filled(None, count);
    let mut declarer =
        Declarer { code, context, loose: Vec::new(), block: None, counters: Vec::new() };
    for at in 0..declarer.code.entry.uses.len() {
        let variable = declarer.code.entry.uses[at].variable;
        let data = declarer.code.declarations.variables[variable];
        if let Mode::Uniform | Mode::UniformBlock | Mode::StorageBlock | Mode::AtomicCounter =
            data.mode
        {
            let home = assigned[variable].and_then(|resource| declarer.home(variable, resource));
            let what = "a resource that the linked program does not have";
            homes[variable] = home.ok_or_else(|| inexpressible_in(what, declarer.code, &data))?;
        }
    }
    if let Some(block) = declarer.block {
        let Declarations { names, types, variables, .. } = &mut declarer.code.declarations;
        variables[block].ty = types.add_struct(names.add("DefaultBlock"), true, &declarer.loose);
    }
    ceiling::GLOBAL_VARIABLES.check(code.entry.uses.len() as u64)?;
    Ok(homes)
}

struct Declarer<'a> {
    code: &'a mut Executable,
    context: &'a Context<'a>,
    /// The default block's members and variable, once a loose uniform holds numbers.
    loose: Vec<Member>,
    block: Option<Variable>,
    /// The variable of each counter buffer, by index.
    counters: Vec<Option<Variable>>,
}

/// What a sampler or image takes from the variable, structs and arrays around it.
#[derive(Clone, Copy)]
struct Surroundings {
    data: VariableData,
    location: u32,
    /// How many elements the arrays have together, if there are any.
    elements: Option<u32>,
}

impl Declarer<'_> {
    fn place(&self, resource: Resource, index: u32, count: u32) -> Option<Place> {
        self.context.descriptors.place(self.code.entry.stage, resource, index, count)
    }

    fn add(&mut self, data: VariableData, place: Place) -> Variable {
        self.code.add_variable(bound(data, place))
    }

    /// Gives `Some(None)` if the variable stays, and `None` if it has no descriptor.
    fn home(&mut self, variable: Variable, resource: AssignedResource) -> Option<Option<Home>> {
        let data = self.code.declarations.variables[variable];
        let types = &mut self.code.declarations.types;
        let ((inner, count), levels) =
            (types.without_arrays(data.ty), types.array_levels(data.ty).count());
        let opaque = classify(types.kind(data.ty));
        let (resource, index) = match (resource, opaque) {
            (AssignedResource::UniformBlock(index), _) => (Resource::UniformBlock, index),
            (AssignedResource::StorageBlock(index), _) => (Resource::StorageBlock, index),
            (AssignedResource::Location(location), Some((resource, _))) => {
                (resource, self.context.program.uniform_at(location)?.0)
            }
            (AssignedResource::Location(location), None) => {
                return self.loose_uniform(data, location).map(Some);
            }
            (AssignedResource::AtomicCounter(index), _) => return self.counter(index).map(Some),
            _ => return None,
        };
        let ty = if levels > 0 { types.array(inner, count, 0) } else { inner };
        let place = self.place(resource, index, count)?;
        if levels > 1 || has_stride(&self.code.declarations.types, data.ty) {
            return Some(Some(Home::Blocks(self.add(VariableData { ty, ..data }, place))));
        }
        self.code.declarations.variables[variable] = bound(data, place);
        Some(None)
    }

    fn counter(&mut self, uniform: u32) -> Option<Home> {
        let UniformStorage::Counter { buffer_index: index, offset, .. } =
            self.context.program.uniforms()[uniform as usize].storage
        else {
            return None;
        };
        self.counters.resize(self.context.program.counter_buffers().len(), None);
        if self.counters[index as usize].is_none() {
            let place = self.place(Resource::CounterBuffer, index, 1)?;
            let Declarations { names, types, .. } = &mut self.code.declarations;
            let mut words = Member::new(names.add("counters"), types.array(Type::U32, 0, 4));
            words.offset = Some(0);
            let ty = types.add_struct(names.add("Counters"), true, &[words]);
            let data = VariableData::new(Name::default(), Mode::StorageBlock, ty);
            self.counters[index as usize] = Some(self.add(data, place));
        }
        Some(Home::Counters { buffer: self.counters[index as usize]?, index, first: offset / 4 })
    }

    fn loose_uniform(&mut self, data: VariableData, location: u32) -> Option<Home> {
        let mut part = self.part(data.ty, Surroundings { data, location, elements: None })?;
        let types = &mut self.code.declarations.types;
        if holds_numbers(types, data.ty) {
            let laid_out = DefaultBlock::lay_out(types, data.ty);
            let mut member = Member::new(data.name, only_numbers(types, laid_out));
            let (index, _) = self.context.program.uniform_at(location)?;
            member.offset = Some(self.context.default_block.slots()[index as usize].offset);
            part.member = self.loose.len() as u32;
            self.loose.push(member);
            if self.block.is_none() {
                let place = self.place(Resource::DefaultBlock, 0, 1)?;
                let data = VariableData::new(Name::default(), Mode::UniformBlock, Type::VOID);
                self.block = Some(self.add(data, place));
            }
        }
        Some(Home::Loose { block: self.block, part })
    }

    /// Declares a variable for each sampler or image in `ty`.
    fn part(&mut self, ty: Type, mut around: Surroundings) -> Option<Part> {
        let (types, mut part) = (&mut self.code.declarations.types, Part::default());
        if !types.facts(ty).contains.contains(Contains::OPAQUE) {
            return Some(part);
        }
        let (inner, count) = types.without_arrays(ty);
        if inner != ty {
            around.elements = Some(count.saturating_mul(around.elements.unwrap_or(1)));
        }
        if let Some((resource, _)) = classify(types.kind(inner)) {
            let ty = around.elements.map_or(inner, |count| types.array(inner, count, 0));
            let (index, _) = self.context.program.uniform_at(around.location)?;
            let place = self.place(resource, index, around.elements.unwrap_or(1))?;
            part.descriptor = Some(self.add(VariableData { ty, ..around.data }, place));
        }
        let mut kept = 0;
        for member in self.code.declarations.types.members_of(inner).to_vec() {
            let qualifiers = around.data.qualifiers | member.qualifiers;
            let data = VariableData { name: member.name, qualifiers, ..around.data };
            let inside = self.part(member.ty, Surroundings { data, ..around })?;
            part.members.push(Part { member: kept, ..inside });
            let types = &self.code.declarations.types;
            kept += u32::from(holds_numbers(types, member.ty));
            around.location += uniform_locations(types, member.ty);
        }
        Some(part)
    }
}

/// Vulkan forbids a stride on an array of blocks.
fn has_stride(types: &Types, ty: Type) -> bool {
    types.as_array(ty).is_some_and(|array| array.stride != 0)
}

/// `data` as a descriptor, without the location and initial value that GL's uniforms can have.
fn bound(data: VariableData, (descriptor_set, binding): Place) -> VariableData {
    VariableData {
        descriptor_set,
        binding: Some(binding),
        placement: Placement::NONE,
        offset: None,
        initializer: None,
        ..data
    }
}

fn holds_numbers(types: &Types, ty: Type) -> bool {
    let facts = types.facts(ty);
    facts.packed_size > 0 || !facts.contains.contains(Contains::OPAQUE)
}

/// A laid-out type without its samplers and images, and with a `uint` for each `bool`.
fn only_numbers(types: &mut Types, ty: Type) -> Type {
    if !types.facts(ty).contains.intersects(Contains::OPAQUE | Contains::BOOL) {
        return ty;
    }
    match types.kind(ty) {
        Kind::Numeric(shape, _) => Type::vector(Scalar::U32, shape.rows),
        Kind::Array(array) => {
            let element = only_numbers(types, array.element);
            types.array(element, array.length, array.stride)
        }
        Kind::Struct(structure) => {
            let mut members = types.members(structure).to_vec();
            members.retain(|member| holds_numbers(types, member.ty));
            members.iter_mut().for_each(|member| member.ty = only_numbers(types, member.ty));
            types.add_struct(structure.name, false, &members)
        }
        _ => ty,
    }
}
