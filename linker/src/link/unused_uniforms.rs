//! Loose uniforms that a stage declares at a location and does not use.
//!
//! They are no resources, but keep their locations (GLSL 4.60, 4.4.3), and can give another stage's
//! declaration of the same uniform its initial value (GLSL 4.60, 4.3.5).

use super::uniform_needs::Needs;
use super::walk_cost::DEEP;
use super::{Linker, WalkCost};
use crate::ceiling;
use crate::diagnostic::Fault;
use crate::ir::{Declarations, Mode, VariableData};
use crate::target::Limit;
use std::ops::Range;

/// An unused uniform with a location.
pub(super) struct Unused<'a> {
    pub declarations: &'a Declarations,
    pub data: &'a VariableData,
    pub locations: Range<u32>,
}

impl<'a> Linker<'a> {
    /// Notes the locations of unused uniforms in the program, and gives the uniforms, by location.
    #[cold]
    pub(super) fn reserve_unused_locations(&mut self) -> Result<Vec<Unused<'a>>, Fault> {
        let (mut unused, mut cost) = (Vec::new(), None);
        for stage in self.stages {
            let (declarations, uses) = (stage.declarations, &stage.entry.uses);
            for (variable, data) in declarations.variables.iter() {
                let (Mode::Uniform, Some(start)) = (data.mode, data.placement.location) else {
                    continue;
                };
                let usage = uses.binary_search_by_key(&variable, |usage| usage.variable);
                if !usage.is_ok_and(|at| uses[at].is_active()) {
                    if declarations.types.facts(data.ty).depth >= DEEP {
                        cost.get_or_insert_with(WalkCost::default)
                            .spend(&declarations.types, data)?;
                    }
                    let locations = self.unused_locations(declarations, data, start)?;
                    unused.push(Unused { declarations, data, locations });
                }
            }
        }
        unused.sort_by_key(|uniform| uniform.locations.start);
        let merged = &mut self.program.unused_locations;
        for Unused { locations, .. } in unused.iter().filter(|it| !it.locations.is_empty()) {
            match merged.last_mut() {
                Some(last) if locations.start <= last.end => last.end = last.end.max(locations.end),
                _ => merged.push(locations.clone()),
            }
        }
        Ok(unused)
    }

    /// The locations of a uniform from `start` on, as far as the target has any.
    fn unused_locations(
        &mut self,
        declarations: &Declarations,
        data: &VariableData,
        start: u32,
    ) -> Result<Range<u32>, Fault> {
        self.resources.spend(declarations.types.facts(data.ty).leaves.into())?;
        let end = u64::from(start) + Needs::of(&declarations.types, data.ty).locations;
        let most = self.target.limits[Limit::UniformLocations].min(ceiling::LOCATIONS.most);
        Ok(start..end.min(most.into()) as u32)
    }
}
