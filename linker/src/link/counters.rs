//! Atomic counters and their buffers (OpenGL 4.6, 7.7). They match by binding and offset.

use super::limits::{Counted, User};
use super::same_type::{Layouts, same_type};
use super::{Global, Linker};
use crate::Stages;
use crate::diagnostic::Code;
use crate::ir::layout::{self, Path, Place};
use crate::ir::{Mode, Type};
use crate::query::{
    AssignedResource, Buffer, GlType, ProgramInterface, ResourceName, Uniform, UniformStorage,
};
use crate::target::Limit;

const NOUN: &str = "atomic counter";
const COUNTER_BYTES: u32 = 4;

/// One stage's declaration of a counter, or of an array of them.
#[derive(Clone, Copy)]
struct Counter<'a> {
    global: Global<'a>,
    binding: u32,
    offset: u32,
    end: u32,
}

impl<'a> Linker<'a> {
    pub(super) fn link_counters(&mut self) {
        let mut all: Vec<_> = self
            .active(Mode::AtomicCounter)
            .filter_map(|global| self.check_counter(global))
            .collect();
        all.sort_by_key(|counter| (counter.binding, counter.offset));
        for counters in all.chunk_by(|a, b| a.binding == b.binding) {
            let start = self.program.uniforms.len() as u32;
            let mut furthest = counters[0];
            for (at, sharers) in counters.chunk_by(|a, b| a.offset == b.offset).enumerate() {
                if at > 0 && sharers[0].offset < furthest.end {
                    self.overlap(furthest, sharers[0]);
                }
                self.list_counter(sharers);
                furthest = if sharers[0].end > furthest.end { sharers[0] } else { furthest };
            }
            let referenced_by: Stages =
                counters.iter().map(|counter| counter.global.stage).collect();
            referenced_by
                .iter()
                .for_each(|stage| self.totals.add(stage, Counted::CounterBuffers, 1));
            let variables = start..self.program.uniforms.len() as u32;
            self.program.index.note_variables(ProgramInterface::AtomicCounterBuffer, &variables);
            self.program.counter_buffers.push(Buffer {
                interface: ProgramInterface::AtomicCounterBuffer,
                name: ResourceName::default(),
                binding: furthest.binding,
                data_size: furthest.end,
                variables,
                referenced_by,
            });
        }
    }

    fn check_counter(&mut self, global: Global<'a>) -> Option<Counter<'a>> {
        let (element, count) = global.types().without_arrays(global.data.ty);
        if element != Type::U32 {
            let rule = "an atomic counter is an unsigned 32-bit integer (OpenGL 4.6, C.4)";
            self.errors.push(global.error(Code::InvalidType, NOUN, "is not a `uint`").rule(rule));
            return None;
        }
        self.totals.add(global.stage, Counted::Counters, count.into());
        let offset = global.data.offset.unwrap_or(0);
        if !offset.is_multiple_of(COUNTER_BYTES) {
            let complaint =
                format!("has offset {offset}, which is not a multiple of {COUNTER_BYTES}");
            let rule = "a counter is aligned to its size (OpenGL 4.6, 7.7.1)";
            self.errors.push(global.error(Code::LayoutAlignment, NOUN, complaint).rule(rule));
        }
        let (binding, user) = (self.require_binding(&global, NOUN)?, User::variable(&global));
        let end = u64::from(offset) + u64::from(count) * u64::from(COUNTER_BYTES);
        let fits = self.fits(
            user,
            u64::from(binding) + 1,
            "binding points",
            Limit::AtomicCounterBufferBindings,
        ) & self.fits(user, end, "bytes of its buffer", Limit::AtomicCounterBufferSize);
        fits.then_some(Counter { global, binding, offset, end: end as u32 })
    }

    fn overlap(&mut self, earlier: Counter<'_>, later: Counter<'_>) {
        self.errors.report(|| {
            let (Counter { binding, offset, .. }, other) = (later, earlier.global.label());
            let complaint = format!(
                "at offset {offset} of binding {binding} overlaps {other}, which takes bytes {} to {}",
                earlier.offset,
                earlier.end.saturating_sub(1)
            );
            let rule = "different counters do not share bytes of a buffer (OpenGL 4.6, 7.7.1)";
            later.global.clash(earlier.global, Code::CounterOverlap, NOUN, complaint).rule(rule)
        });
    }

    /// Lists the counter that each of `sharers`, which have one binding and offset, must be.
    fn list_counter(&mut self, sharers: &[Counter<'_>]) {
        for pair in sharers.windows(2) {
            let [a, b] = [pair[0].global, pair[1].global];
            if a.stage == b.stage
                || !same_type((a.types(), a.data.ty), (b.types(), b.data.ty), Layouts::Ignored)
            {
                self.overlap(pair[0], pair[1]);
            }
        }
        let first = AssignedResource::AtomicCounter(self.program.uniforms.len() as u32);
        sharers.iter().for_each(|counter| self.assign(&counter.global, first));
        let referenced_by = sharers.iter().map(|counter| counter.global.stage).collect();
        let named = sharers.iter().find(|counter| !counter.global.data.name.is_empty());
        let Counter { global, mut offset, .. } = *named.unwrap_or(&sharers[0]);
        let buffer_index = self.program.counter_buffers.len() as u32;
        layout::walk(
            global.types(),
            Place::root(global.data.ty),
            &Path::root(global.data.name),
            &mut |leaf| {
                let (name, array_size) = (
                    self.name(ProgramInterface::Uniform, leaf.path, &global.declarations.names),
                    leaf.array_size(),
                );
                let array_stride = leaf.array.map_or(0, |_| COUNTER_BYTES);
                let storage = UniformStorage::Counter { buffer_index, offset, array_stride };
                self.program.uniforms.push(Uniform {
                    name,
                    ty: GlType::AtomicCounter,
                    array_size,
                    referenced_by,
                    storage,
                });
                offset = offset.saturating_add(array_size.saturating_mul(COUNTER_BYTES));
            },
        );
    }
}
