//! What the programs of a pipeline share: the combined limits, and the texture units.

use crate::Stages;
use crate::ceiling::{self, Budget};
use crate::diagnostic::{Code, Fault};
use crate::ir::Mode;
use crate::link::Linker;
use crate::link::limits::Counted;
use crate::query::{GlType, Program};
use hashbrown::HashMap;

impl Linker<'_> {
    /// Adds the active resources of `program` to the totals, once for each stage that uses them.
    pub(super) fn count_resources(&mut self, program: &Program) {
        let mut add = |stages: Stages, resource, amount: u32| {
            stages.iter().for_each(|stage| self.totals.add(stage, resource, amount.into()));
        };
        for (buffers, resource) in [
            (program.uniform_blocks(), Counted::UniformBlocks),
            (program.storage_blocks(), Counted::StorageBlocks),
            (program.counter_buffers(), Counted::CounterBuffers),
        ] {
            buffers.iter().for_each(|buffer| add(buffer.referenced_by, resource, 1));
        }
        for uniform in program.uniforms() {
            let resource = match uniform.ty {
                GlType::Numeric(_) => continue,
                GlType::Sampler(_) => Counted::Samplers,
                GlType::Image(_) => Counted::Images,
                GlType::AtomicCounter => Counted::Counters,
            };
            add(uniform.referenced_by, resource, uniform.array_size);
        }
    }

    /// Warns of samplers of two types that are declared with one unit. An application can still
    /// move one before it draws, so this is no error.
    pub(super) fn check_sampler_units(&mut self) -> Result<(), Fault> {
        let (mut users, mut units) = (HashMap::new(), Budget::new(ceiling::LOCATIONS));
        for global in self.active(Mode::Uniform) {
            let (element, count) = global.types().without_arrays(global.data.ty);
            let (Some(ty @ GlType::Sampler(_)), Some(first)) =
                (GlType::of(global.types().kind(element)), global.data.binding)
            else {
                continue;
            };
            units.spend(count.into())?;
            let clash = (first..first.saturating_add(count)).find_map(|unit| {
                let &mut (other_type, other) = users.entry(unit).or_insert((ty, global));
                (other_type != ty).then_some((unit, other))
            });
            let Some((unit, other)) = clash else { continue };
            self.program.warnings.report(|| {
                let complaint = format!(
                    "starts on texture unit {unit}, as does {} {} of another type",
                    other.noun(),
                    other.label()
                );
                let rule = "nothing is drawn while samplers of two types have one unit (OpenGL 4.6, 11.1.3.11)";
                global.clash(other, Code::SharedUnit, &global.noun(), complaint).rule(rule).into_warning()
            });
        }
        Ok(())
    }
}
