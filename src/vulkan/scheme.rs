//! Giving each descriptor a set and a binding.

use super::descriptors::key;
use super::{Descriptor, Resource};
use crate::{Code, Fault};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Which set and binding each descriptor gets. By default all are in set 0, numbered from 0 without
/// gaps: by [`Resource`], and then by resource index.
///
/// ```
/// use glspv::vulkan::{Numbering, Resource, Scheme};
///
/// // Textures in a set of their own, each at the binding of its unit.
/// let scheme = Scheme::default().with_kind(Resource::Sampler, Numbering::by_gl_binding(1, 0));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scheme {
    /// How each kind of resource is numbered. One that is left out starts at set 0, binding 0.
    pub kinds: BTreeMap<Resource, Numbering>,
    /// The descriptors that have a place of their own. The rest go around them.
    pub pins: Vec<Pin>,
}

/// Where the descriptors of one kind go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Numbering {
    /// Their set.
    pub set: u32,
    /// Their lowest binding.
    pub binding: u32,
    /// Whether each is at `binding` plus the GL binding of its first element, and not at the next
    /// that is free. Two that start at one GL binding are then an error.
    pub by_gl_binding: bool,
}

/// The set and binding of one descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// The descriptor's kind.
    pub resource: Resource,
    /// The [resource index](super::DescriptorElement::index) of its first element.
    #[serde(default)]
    pub index: u32,
    /// The set that it gets.
    pub set: u32,
    /// The binding that it gets.
    pub binding: u32,
}

impl Numbering {
    /// The free bindings of `set`, from `binding` on.
    pub const fn starting_at(set: u32, binding: u32) -> Numbering {
        Numbering { set, binding, by_gl_binding: false }
    }

    /// In `set`, `binding` plus each descriptor's GL binding.
    pub const fn by_gl_binding(set: u32, binding: u32) -> Numbering {
        Numbering { set, binding, by_gl_binding: true }
    }
}

impl Scheme {
    /// This scheme with another numbering for `resource`.
    #[must_use]
    pub fn with_kind(mut self, resource: Resource, numbering: Numbering) -> Scheme {
        self.kinds.insert(resource, numbering);
        self
    }

    /// This scheme with one more pin.
    #[must_use]
    pub fn with_pin(mut self, pin: Pin) -> Scheme {
        self.pins.push(pin);
        self
    }

    /// Numbers `descriptors`, which are sorted by kind and resource index.
    pub(super) fn number(&self, descriptors: &mut [Descriptor]) -> Result<(), Fault> {
        if *self == Scheme::default() {
            (0..).zip(descriptors).for_each(|(binding, descriptor)| descriptor.binding = binding);
            return Ok(());
        }
        let numbering = |resource| self.kinds.get(&resource).copied().unwrap_or_default();
        let mut places = self.pinned_places(descriptors)?;
        let mut taken = HashMap::new();
        for (place, descriptor) in places.iter_mut().zip(&*descriptors) {
            let Numbering { set, binding, by_gl_binding } = numbering(descriptor.resource);
            if by_gl_binding && place.is_none() {
                let binding = binding.checked_add(descriptor.elements[0].gl_binding);
                *place = Some((set, binding.ok_or_else(|| no_binding_left(descriptor))?));
            }
            if let Some(place @ (set, binding)) = *place
                && let Some(other) = taken.insert(place, describe(descriptor))
            {
                let both = format!("{other} and {}", describe(descriptor));
                let message = format!("the scheme puts both {both} at set {set} binding {binding}");
                return Err(Code::BindingConflict.error(message));
            }
        }
        let mut next = Resource::ALL.map(|resource| numbering(resource).binding);
        for (place, descriptor) in places.into_iter().zip(descriptors) {
            let (set, next) =
                (numbering(descriptor.resource).set, &mut next[descriptor.resource as usize]);
            let mut free = || {
                *next = (*next..=u32::MAX).find(|&binding| !taken.contains_key(&(set, binding)))?;
                taken.insert((set, *next), String::new());
                Some((set, *next))
            };
            (descriptor.set, descriptor.binding) =
                place.or_else(&mut free).ok_or_else(|| no_binding_left(descriptor))?;
        }
        Ok(())
    }

    fn pinned_places(&self, descriptors: &[Descriptor]) -> Result<Vec<Option<(u32, u32)>>, Fault> {
        let mut places = vec![None; descriptors.len()];
        for &Pin { resource, index, set, binding } in &self.pins {
            let message = match descriptors.binary_search_by_key(&(resource, index), key) {
                Ok(at) if places[at].replace((set, binding)).is_none() => continue,
                Ok(at) => format!("the scheme pins {} twice", describe(&descriptors[at])),
                Err(_) => format!(
                    "the scheme pins {} {index}, which starts no descriptor of this program",
                    noun(resource)
                ),
            };
            return Err(Code::BindingConflict.error(message));
        }
        Ok(places)
    }
}

fn noun(resource: Resource) -> &'static str {
    match resource {
        Resource::DefaultBlock => "default block",
        Resource::UniformBlock => "uniform block",
        Resource::StorageBlock => "storage block",
        Resource::CounterBuffer => "counter buffer",
        Resource::Sampler => "sampler",
        Resource::Image => "image",
    }
}

fn describe(descriptor: &Descriptor) -> String {
    match (noun(descriptor.resource), descriptor.name.as_str()) {
        (noun, "") => format!("{noun} {}", descriptor.elements[0].index),
        (noun, name) => format!("{noun} `{name}`"),
    }
}

fn no_binding_left(descriptor: &Descriptor) -> Fault {
    let message = format!("the scheme leaves no binding for {}", describe(descriptor));
    Code::BindingConflict.error(message)
}
