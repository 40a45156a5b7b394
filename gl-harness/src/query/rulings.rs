//! The known differences between a driver's answers and glspv's. Any other one is a failure.
//!
//! `docs/drivers.md` has a row for each ruling.

use super::answers::Entry;
use super::declared::Declared;
use super::differences::Difference::{self, *};
use crate::Judgement::{self, Allowed, DriverFault, Failure, Unwitnessed};
use crate::memory::Doubted;
use crate::{BufferKind, Witness};
use glspv_linker::Stage;
use glspv_linker::query::ProgramInterface::*;
use glspv_linker::query::Property::*;
use glspv_linker::query::{self, Program};
use std::collections::{HashMap, HashSet};

type Ruling = (Judgement, &'static str);

const DEAD: Ruling = (Allowed, "a driver may leave out what its optimizer finds dead");
const UNUSED_BLOCK: Ruling = (Allowed, "GLSL keeps unused blocks active");
const FREE_LOCATION: Ruling =
    (Allowed, "a driver places and merges uniforms without a location as it likes");
const SHORTENED: Ruling = (Allowed, "GLSL may shorten an array to its last used element");
const BOOL: Ruling = (Allowed, "SPIR-V declares a bool member as a uint");
const SUBSCRIPT: Ruling = (Allowed, "a captured array is named with or without `[0]`");
const LAYOUT: Ruling = (DriverFault, "memory agrees with glspv");
const BUILT_IN: Ruling = (DriverFault, "the driver misreports built-ins");
const IGNORED: Ruling = (DriverFault, "the driver ignores `Component` and `Patch`");
const SHADOW: Ruling = (DriverFault, "the driver gives a shadow sampler the plain type");
const AGGREGATE: Ruling = (DriverFault, "the driver does not list an aggregate member by member");
const WIDE_INPUT: Ruling = (DriverFault, "the driver moves the inputs after a dvec3 or dvec4");
const CAPTURE_INDEX: Ruling =
    (DriverFault, "the driver misnumbers capture buffers after the first");
const MATRIX_ARRAY: Ruling =
    (DriverFault, "the driver lists a captured array of matrices again for each element");
const UNPADDED: Ruling =
    (DriverFault, "the driver does not pad a captured struct that holds a double");
const HALF: Ruling = (DriverFault, "the driver gives a 16-bit float the 32-bit type");
const SHARED_COUNTER: Ruling = (DriverFault, "the driver lists a counter once for each stage");

/// Each shadow sampler type, and the plain one.
const SHADOWS: [(u32, u32); 7] = {
    use glow::*;
    [
        (SAMPLER_1D_SHADOW, SAMPLER_1D),
        (SAMPLER_2D_SHADOW, SAMPLER_2D),
        (SAMPLER_CUBE_SHADOW, SAMPLER_CUBE),
        (SAMPLER_2D_RECT_SHADOW, SAMPLER_2D_RECT),
        (SAMPLER_1D_ARRAY_SHADOW, SAMPLER_1D_ARRAY),
        (SAMPLER_2D_ARRAY_SHADOW, SAMPLER_2D_ARRAY),
        (SAMPLER_CUBE_MAP_ARRAY_SHADOW, SAMPLER_CUBE_MAP_ARRAY),
    ]
};

/// What a difference is judged by.
pub(super) struct Evidence<'a> {
    program: &'a Program,
    is_glsl: bool,
    doubted: &'a Doubted,
    declared: &'a Declared,
    our_blocks: HashSet<(BufferKind, u32)>,
    their_blocks: HashSet<(BufferKind, u32)>,
    /// How many stages use the counter at each binding and offset.
    counter_users: HashMap<(u32, u32), usize>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        program: &'a Program,
        witness: Witness,
        doubted: &'a Doubted,
        declared: &'a Declared,
        ours: &[Vec<Entry>],
        theirs: &[Vec<Entry>],
    ) -> Self {
        let [our_blocks, their_blocks] =
            [ours, theirs].map(|lists| lists.iter().flatten().filter_map(Entry::block).collect());
        let users = |(entry, uniform): (&Entry, &query::Uniform)| {
            Some((
                (entry.counter_binding()?, entry.get(Offset)?),
                uniform.referenced_by.iter().count(),
            ))
        };
        let counter_users =
            ours[Uniform as usize].iter().zip(program.uniforms()).filter_map(users).collect();
        let is_glsl = witness == Witness::Glsl;
        Evidence { program, is_glsl, doubted, declared, our_blocks, their_blocks, counter_users }
    }

    pub fn judge(&self, entry: &Entry, difference: &Difference<'_>) -> Ruling {
        let known = if let Some(block) = entry.block() {
            self.of_block(entry, block, difference)
        } else if let Some(binding) = entry.counter_binding() {
            self.of_counters(entry, binding, difference)
        } else if entry.is_varying() {
            self.of_varying(entry, difference)
        } else if entry.interface == Uniform {
            self.of_loose_uniform(entry, difference)
        } else {
            self.of_capture(entry, difference)
        };
        known.or_else(|| half_as_float(difference)).unwrap_or((Failure, ""))
    }

    fn of_block(
        &self,
        entry: &Entry,
        block: (BufferKind, u32),
        difference: &Difference<'_>,
    ) -> Option<Ruling> {
        let bools = [glow::BOOL, glow::BOOL_VEC2, glow::BOOL_VEC3, glow::BOOL_VEC4];
        let uints = [
            glow::UNSIGNED_INT,
            glow::UNSIGNED_INT_VEC2,
            glow::UNSIGNED_INT_VEC3,
            glow::UNSIGNED_INT_VEC4,
        ];
        let is_bool = |ours: i32, theirs: i32| {
            uints.into_iter().zip(bools).any(|pair| pair == (ours as u32, theirs as u32))
        };
        let layout = (!self.doubted.contains(&block)).then_some(LAYOUT);
        match *difference {
            Missing if !self.their_blocks.contains(&block) => Some(DEAD),
            Extra if !self.our_blocks.contains(&block) => self.is_glsl.then_some(UNUSED_BLOCK),
            Missing | Extra => layout.filter(|_| entry.get(Offset).is_some()),
            Value(property, [1], [0]) if property.stage().is_some() => Some(DEAD),
            Value(property, ..) if property.stage().is_some() => {
                self.is_glsl.then_some(UNUSED_BLOCK)
            }
            Value(Type, &[ours], &[theirs]) if self.is_glsl && is_bool(ours, theirs) => Some(BOOL),
            Value(..) => layout,
            Name(_) | InitialValue(_) | NoInitialValue => None,
        }
    }

    fn of_loose_uniform(&self, entry: &Entry, difference: &Difference<'_>) -> Option<Ruling> {
        let is_movable = |location: u32| self.declared.is_chosen_by_linker(location);
        let is_shared_like_it = |uniform: &query::Uniform| {
            uniform.location().is_some_and(is_movable)
                && uniform.referenced_by.iter().count() > 1
                && uniform.unit(0).map(|unit| f64::from(unit).to_bits()) == Some(entry.first_value)
        };
        match *difference {
            Value(Location, &[ours], _) if is_movable(ours as u32) => Some(FREE_LOCATION),
            Extra if self.program.uniforms().iter().any(is_shared_like_it) => Some(FREE_LOCATION),
            NoInitialValue => Some((Unwitnessed, "")),
            Value(ArraySize, [ours], [theirs]) if self.is_glsl && theirs < ours => Some(SHORTENED),
            Value(Type, &[ours], &[theirs])
                if !self.is_glsl && SHADOWS.contains(&(ours as u32, theirs as u32)) =>
            {
                Some(SHADOW)
            }
            _ => dead(difference),
        }
    }

    fn of_counters(
        &self,
        entry: &Entry,
        binding: u32,
        difference: &Difference<'_>,
    ) -> Option<Ruling> {
        let users = |offset: u32| self.counter_users.get(&(binding, offset)).copied().unwrap_or(0);
        let offsets = entry
            .answers
            .iter()
            .filter(|answer| answer.0 == ActiveVariables)
            .flat_map(|answer| &answer.1);
        let uses: usize = offsets.map(|&offset| users(offset as u32)).sum();
        let is_repetition = match *difference {
            Extra => entry.get(Offset).is_some_and(|offset| users(offset) > 1),
            Value(NumActiveVariables, &[ours], &[theirs]) => {
                ours < theirs && theirs as usize <= uses
            }
            Value(ActiveVariables, ours, theirs) => {
                theirs.chunk_by(i32::eq).map(|run| &run[0]).eq(ours)
            }
            Value(property, [1], [0]) => {
                let is_shared = entry.get(Offset).is_some_and(|offset| users(offset) > 1);
                !self.is_glsl && is_shared && property.stage().is_some()
            }
            _ => false,
        };
        let is_offset = matches!(difference, Missing | Extra | Value(ActiveVariables, ..));
        match is_repetition {
            true => Some(SHARED_COUNTER),
            false
                if is_offset && !self.is_glsl && self.declared.has_nested_counters_at(binding) =>
            {
                Some(AGGREGATE)
            }
            false => dead(difference),
        }
    }

    fn of_varying(&self, entry: &Entry, difference: &Difference<'_>) -> Option<Ruling> {
        let may_be_dead = entry.interface == ProgramInput || entry.is_built_in();
        let dead = dead(difference).filter(|_| may_be_dead);
        if self.is_glsl {
            return dead;
        }
        // A compute shader has no inputs but built-ins, whatever location the driver gives them.
        let Some(location) =
            entry.get(Location).filter(|_| !self.program.stages().contains(Stage::Compute))
        else {
            return match *difference {
                Extra | Value(Location | LocationIndex | ArraySize | IsPerPatch, ..) => {
                    Some(BUILT_IN)
                }
                _ => dead,
            };
        };
        match *difference {
            Value(LocationComponent | IsPerPatch, _, [0]) => Some(IGNORED),
            _ if self.declared.is_aggregate_at(entry.interface, location) => Some(AGGREGATE),
            _ if entry.interface == ProgramInput && self.follows_wide_attribute(location) => {
                Some(WIDE_INPUT)
            }
            _ => dead,
        }
    }

    fn follows_wide_attribute(&self, location: u32) -> bool {
        let earlier = self
            .program
            .inputs()
            .iter()
            .filter(|input| input.location.is_some_and(|first| first < location));
        let mut shapes = earlier.filter_map(|input| input.ty.shape());
        self.program.stages().contains(Stage::Vertex)
            && shapes.any(|shape| shape.scalar.bytes() == 8 && shape.rows > 2)
    }

    fn of_capture(&self, entry: &Entry, difference: &Difference<'_>) -> Option<Ruling> {
        let types = || self.program.captured_varyings().iter().map(|varying| varying.ty);
        let matrices = || {
            types().filter(|ty| !self.is_glsl && ty.shape().is_some_and(|shape| shape.columns > 1))
        };
        let has_later_buffers =
            self.program.capture_buffers().iter().any(|buffer| buffer.binding != 0);
        let binding = entry.get(TransformFeedbackBufferIndex).or(entry.get(BufferBinding));
        let paddings: Vec<_> =
            self.padded_captures().filter(|padded| Some(padded.0) == binding).collect();
        let paddings_up_to =
            |offset: u32| paddings.iter().filter(|padded| padded.1 <= offset).count() as u32;
        let is_moved = |offset: u32| paddings_up_to(offset) > 0;
        let is_unpadded = |ours: &query::CapturedVarying| {
            let buffer = &self.program.capture_buffers()[ours.buffer_index as usize];
            Some(buffer.binding) == binding
                && is_moved(ours.offset)
                && entry.get(Offset) == Some(ours.offset - 4 * paddings_up_to(ours.offset))
                && entry.get(Type) == Some(ours.ty.gl_enum())
        };
        match *difference {
            Missing if entry.get(Offset).is_some_and(is_moved) => Some(UNPADDED),
            Extra if self.program.captured_varyings().iter().any(is_unpadded) => Some(UNPADDED),
            Value(Offset | ActiveVariables, ours, theirs)
                if ours != theirs
                    && ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(&ours, &theirs)| {
                        theirs == ours || (theirs < ours && is_moved(ours as u32))
                    }) =>
            {
                Some(UNPADDED)
            }
            Name(name) if entry.name.strip_suffix("[0]") == Some(name) => Some(SUBSCRIPT),
            Extra if matrices().any(|ty| entry.get(Type) == Some(ty.gl_enum())) => {
                Some(MATRIX_ARRAY)
            }
            Value(NumActiveVariables | ActiveVariables, ours, theirs)
                if (ours.len(), ours) < (theirs.len(), theirs) && matrices().next().is_some() =>
            {
                Some(MATRIX_ARRAY)
            }
            Value(TransformFeedbackBufferIndex | ActiveVariables, ..)
                if !self.is_glsl && has_later_buffers =>
            {
                Some(CAPTURE_INDEX)
            }
            _ => None,
        }
    }

    /// The binding and offset of each 32-bit capture that only the padding of a struct with a double
    /// (GLSL 4.60, 4.4.2.1) parts from the capture before them.
    fn padded_captures(&self) -> impl Iterator<Item = (u32, u32)> {
        let varyings = self.program.captured_varyings();
        let name = |at: usize| self.program.name(TransformFeedbackVarying, at as u32);
        let owner = move |at: usize| Some(name(at)?.split_once('.')?.0.split('[').next());
        let is_wide =
            |at: usize| varyings[at].ty.shape().is_some_and(|shape| shape.scalar.bytes() == 8);
        (1..varyings.len()).filter_map(move |at| {
            let (before, offset) = (&varyings[at - 1], varyings[at].offset);
            let end = before.offset + before.ty.shape()?.bytes() * before.array_size;
            let is_sibling = |other: usize| owner(at).is_some() && owner(other) == owner(at);
            let has_double = (0..varyings.len()).any(|other| is_sibling(other) && is_wide(other));
            let is_padded = end + 4 == offset && offset.is_multiple_of(8) && !is_wide(at);
            let buffer = &self.program.capture_buffers()[varyings[at].buffer_index as usize];
            let follows = is_sibling(at - 1) && before.buffer_index == varyings[at].buffer_index;
            (is_padded && follows && has_double).then_some((buffer.binding, offset))
        })
    }
}

/// The driver lists less than glspv does.
fn dead(difference: &Difference<'_>) -> Option<Ruling> {
    match *difference {
        Missing => Some(DEAD),
        Value(property, [1], [0]) => property.stage().map(|_| DEAD),
        _ => None,
    }
}

fn half_as_float(difference: &Difference<'_>) -> Option<Ruling> {
    const FLOAT16_NV: i32 = 0x8FF8;
    let floats = [glow::FLOAT, glow::FLOAT_VEC2, glow::FLOAT_VEC3, glow::FLOAT_VEC4];
    let Value(Type, &[ours], &[theirs]) = *difference else { return None };
    (FLOAT16_NV..).zip(floats).any(|pair| pair == (ours, theirs as u32)).then_some(HALF)
}
