//! Every answer about a program's resources, from glspv or from the driver, in one form.

use super::initial_values;
use crate::compute::BufferKind;
use crate::program::DriverProgram;
use glspv_linker::Stage;
use glspv_linker::query::ProgramInterface::{self, *};
use glspv_linker::query::{Program, Property};

/// The entries of each interface, indexed by [`ProgramInterface`].
pub(super) type Lists = [Vec<Entry>; ProgramInterface::ALL.len()];

/// Stands for a resource index that is past the end of its list.
pub(super) const NO_SUCH_RESOURCE: i32 = i32::MIN;

/// Something that answers GL's program interface queries.
pub(super) trait Queried {
    fn count(&self, interface: ProgramInterface) -> u32;
    fn name(&self, interface: ProgramInterface, index: u32) -> String;
    fn values(&self, interface: ProgramInterface, index: u32, property: Property) -> Vec<i32>;
    /// The first component of a loose uniform's initial value.
    fn first_value(&self, index: u32) -> Option<f64>;
    /// The `BuiltIn` of an input or output. GL has no such query, so only glspv answers it.
    fn built_in(&self, _interface: ProgramInterface, _index: u32) -> Option<u32> {
        None
    }
}

impl Queried for Program {
    fn built_in(&self, interface: ProgramInterface, index: u32) -> Option<u32> {
        let varyings = match interface {
            ProgramInput => self.inputs(),
            ProgramOutput => self.outputs(),
            _ => return None,
        };
        varyings[index as usize].built_in.map(|built_in| built_in as u32)
    }

    fn first_value(&self, index: u32) -> Option<f64> {
        initial_values::of_glspv(self, &self.uniforms()[index as usize], 0).map(|value| value[0])
    }

    fn count(&self, interface: ProgramInterface) -> u32 {
        self.count(interface)
    }

    fn name(&self, interface: ProgramInterface, index: u32) -> String {
        self.name(interface, index).unwrap_or_default().to_owned()
    }

    fn values(&self, interface: ProgramInterface, index: u32, property: Property) -> Vec<i32> {
        self.property(interface, index, property)
            .iter()
            .flat_map(|answer| answer.integers())
            .collect()
    }
}

impl Queried for DriverProgram<'_> {
    fn first_value(&self, index: u32) -> Option<f64> {
        let location = self.values(Uniform, index, Property::Location).pop()?;
        Some(initial_values::of_driver(self, location.try_into().ok()?)?[0])
    }

    fn count(&self, interface: ProgramInterface) -> u32 {
        let (get, mut count) = (self.context.functions().get_interface, 0);
        // SAFETY: the context is current, and the query writes one integer.
        unsafe {
            get(self.handle().0.get(), interface.gl_enum(), glow::ACTIVE_RESOURCES, &mut count)
        };
        count as u32
    }

    fn name(&self, interface: ProgramInterface, index: u32) -> String {
        if !interface.has_names() {
            return String::new();
        }
        let room = self.values(interface, index, Property::NameLength).pop().unwrap_or(0).max(1);
        let (mut name, mut length) = (vec![0u8; room as usize], 0);
        let (get, program) = (self.context.functions().get_resource_name, self.handle().0.get());
        // SAFETY: the context is current, and `name` has `room` bytes.
        unsafe {
            get(program, interface.gl_enum(), index, room, &mut length, name.as_mut_ptr().cast())
        };
        name.truncate(length as usize);
        String::from_utf8_lossy(&name).into_owned()
    }

    fn values(&self, interface: ProgramInterface, index: u32, property: Property) -> Vec<i32> {
        let room = match property {
            // A driver that miscounts may write more than `NUM_ACTIVE_VARIABLES`, and past `bufSize`.
            Property::ActiveVariables => {
                let stated = self.values(interface, index, Property::NumActiveVariables).pop();
                stated.unwrap_or(0).max(self.count(members_of(interface)) as i32)
            }
            _ => 1,
        };
        let (mut values, mut length) = (vec![0; room as usize], 0);
        let (get, program) = (self.context.functions().get_resource, self.handle().0.get());
        let (interface, property) = (interface.gl_enum(), property.gl_enum());
        // SAFETY: the context is current, there is one property, and `values` has `room` integers.
        unsafe {
            get(program, interface, index, 1, &property, room, &mut length, values.as_mut_ptr())
        };
        values.truncate(if self.context.take_error().is_some() { 0 } else { length as usize });
        values
    }
}

/// The properties of `interface` (OpenGL 4.6, table 7.2), but for the name's length.
fn properties(interface: ProgramInterface) -> Vec<Property> {
    use Property::*;
    let variable = [Type, ArraySize];
    let member = [Offset, BlockIndex, ArrayStride, MatrixStride, IsRowMajor];
    let buffer = [BufferBinding, NumActiveVariables, ActiveVariables];
    let varying = [Location, LocationComponent, IsPerPatch];
    let stages = Stage::ALL.map(Property::referenced_by);
    let groups: &[&[Property]] = match interface {
        Uniform => &[&variable, &member, &[AtomicCounterBufferIndex, Location], &stages],
        BufferVariable => &[&variable, &member, &[TopLevelArraySize, TopLevelArrayStride], &stages],
        UniformBlock | ShaderStorageBlock | AtomicCounterBuffer => {
            &[&buffer, &[BufferDataSize], &stages]
        }
        ProgramInput => &[&variable, &varying, &stages],
        ProgramOutput => &[&variable, &varying, &[LocationIndex], &stages],
        TransformFeedbackVarying => &[&variable, &[Offset, TransformFeedbackBufferIndex]],
        TransformFeedbackBuffer => &[&buffer, &[TransformFeedbackBufferStride]],
    };
    groups.concat()
}

fn members_of(buffers: ProgramInterface) -> ProgramInterface {
    match buffers {
        ShaderStorageBlock => BufferVariable,
        TransformFeedbackBuffer => TransformFeedbackVarying,
        _ => Uniform,
    }
}

/// For a property whose values are resource indices: the interface that they index, and the
/// property by which a resource of that interface can be recognized on both sides.
fn referent(
    interface: ProgramInterface,
    property: Property,
) -> Option<(ProgramInterface, Property)> {
    let buffers = match property {
        Property::ActiveVariables => return Some((members_of(interface), Property::Offset)),
        Property::BlockIndex if interface == Uniform => UniformBlock,
        Property::BlockIndex => ShaderStorageBlock,
        Property::AtomicCounterBufferIndex => AtomicCounterBuffer,
        Property::TransformFeedbackBufferIndex => TransformFeedbackBuffer,
        _ => return None,
    };
    Some((buffers, Property::BufferBinding))
}

/// One resource. Each side numbers its resources in its own way, so the index of a buffer is
/// replaced by its binding, and the index of a variable by its offset.
#[derive(Debug)]
pub(super) struct Entry {
    pub interface: ProgramInterface,
    pub name: String,
    pub answers: Vec<(Property, Vec<i32>)>,
    /// The bits of a loose uniform's first initial component. It tells samplers apart by unit.
    pub first_value: u64,
    pub built_in: Option<u32>,
}

impl Entry {
    pub fn all(program: &impl Queried) -> Lists {
        ProgramInterface::ALL.map(|interface| Entry::list(program, interface))
    }

    fn list(program: &impl Queried, interface: ProgramInterface) -> Vec<Entry> {
        let answer = |index, property| {
            let mut values = program.values(interface, index, property);
            if let Some((other, identity)) = referent(interface, property) {
                for value in values.iter_mut().filter(|value| **value >= 0) {
                    *value = program
                        .values(other, *value as u32, identity)
                        .pop()
                        .unwrap_or(NO_SUCH_RESOURCE);
                }
                values.sort_unstable();
            }
            (property, values)
        };
        let entry = |index| Entry {
            interface,
            name: program.name(interface, index),
            built_in: program.built_in(interface, index),
            first_value: (interface == Uniform)
                .then(|| program.first_value(index))
                .flatten()
                .map_or(0, f64::to_bits),
            answers: properties(interface)
                .into_iter()
                .map(|property| answer(index, property))
                .collect(),
        };
        (0..program.count(interface)).map(entry).collect()
    }

    /// The answer for `property`; empty if the interface has no such property.
    pub fn values(&self, property: Property) -> &[i32] {
        let answer = self.answers.iter().find(|(known, _)| *known == property);
        answer.map_or(&[], |(_, values)| values)
    }

    /// The value of `property`, unless it has none or GL's -1.
    pub fn get(&self, property: Property) -> Option<u32> {
        u32::try_from(*self.values(property).first()?).ok()
    }

    /// The kind and binding of the block that this is, or is a member of.
    pub fn block(&self) -> Option<(BufferKind, u32)> {
        let (kind, binding) = match self.interface {
            Uniform => (BufferKind::Uniform, Property::BlockIndex),
            UniformBlock => (BufferKind::Uniform, Property::BufferBinding),
            BufferVariable => (BufferKind::Storage, Property::BlockIndex),
            ShaderStorageBlock => (BufferKind::Storage, Property::BufferBinding),
            _ => return None,
        };
        Some((kind, self.get(binding)?))
    }

    /// The binding of the counter buffer that it is, or is in.
    pub fn counter_binding(&self) -> Option<u32> {
        match self.interface {
            AtomicCounterBuffer => self.get(Property::BufferBinding),
            _ => self.get(Property::AtomicCounterBufferIndex),
        }
    }

    /// Its binding, offset and location, which identify it without a name.
    pub fn place(&self) -> String {
        use Property::*;
        let labels = [
            (BufferBinding, "binding"),
            (BlockIndex, "binding"),
            (AtomicCounterBufferIndex, "counter binding"),
            (TransformFeedbackBufferIndex, "buffer"),
            (Offset, "offset"),
            (Location, "location"),
            (LocationComponent, "component"),
            (LocationIndex, "index"),
        ];
        if self.is_built_in() {
            let [ty, size] = [Type, ArraySize].map(|property| self.get(property).unwrap_or(0));
            return format!("built-in of type {ty:#06x} and size {size}");
        }
        let parts = labels
            .iter()
            .filter_map(|&(property, label)| Some(format!("{label} {}", self.get(property)?)));
        let patch = (self.get(IsPerPatch) == Some(1)).then(|| "per patch".to_owned());
        parts.chain(patch).collect::<Vec<_>>().join(", ")
    }

    /// The location of a loose uniform.
    pub fn uniform_location(&self) -> Option<u32> {
        self.get(Property::Location).filter(|_| self.interface == Uniform)
    }

    pub fn is_varying(&self) -> bool {
        matches!(self.interface, ProgramInput | ProgramOutput)
    }

    pub fn is_built_in(&self) -> bool {
        self.is_varying() && self.get(Property::Location).is_none()
    }
}
