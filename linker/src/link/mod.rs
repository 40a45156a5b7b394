//! Linking: from each stage's declarations to a checked [`Program`].
//!
//! Each kind of resource has a module, which checks it, merges it across stages and lists it.

pub mod assign;
mod block_mismatch;
mod blocks;
mod built_ins;
mod capture;
mod code_interface;
mod connections;
mod counters;
mod extension_rules;
mod free_ranges;
mod global;
mod initial_values;
pub mod layout_rules;
mod limits;
mod locations;
mod matching;
mod name_warnings;
mod parts;
mod pipeline;
mod port_rules;
mod same_type;
mod shared_memory;
mod stages;
mod survey;
mod uniform_needs;
mod uniforms;
mod unused_uniforms;
mod varyings;
mod walk_cost;

pub(crate) use code_interface::code_ports;
pub use connections::varyings_between;
pub use free_ranges::FreeRanges;
pub(crate) use initial_values::adopt_initial_value;
pub(crate) use locations::column_components;
pub use pipeline::{Pipeline, PipelineProgram, check_pipeline, check_primitive_flow};
pub use same_type::{Layouts, same_type};
pub use walk_cost::WalkCost;

use crate::ceiling::{self, Budget};
use crate::diagnostic::{Diagnostics, Fault};
use crate::ir::layout::Path;
use crate::ir::{Interface, Mode, Name, Names};
use crate::query::{AssignedResource, Assignment, Program, ProgramInterface, ResourceName};
use crate::target::{Limit, Limits, Target};
use global::{Global, Globals};
use smallvec::SmallVec;
use survey::ModeSet;

/// How to link.
///
/// ```
/// # use glspv_linker::link::LinkOptions;
///
/// let options = LinkOptions::new().with_separable(true);
/// assert!(options.separable && options.names);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkOptions {
    /// GL's `PROGRAM_SEPARABLE`. Off by default.
    pub separable: bool,
    /// Whether resources get the names that the modules have. On by default.
    pub names: bool,
}

impl LinkOptions {
    /// The defaults.
    pub const fn new() -> LinkOptions {
        LinkOptions { separable: false, names: true }
    }

    /// Sets [`separable`](Self::separable).
    #[must_use]
    pub const fn with_separable(self, separable: bool) -> LinkOptions {
        LinkOptions { separable, ..self }
    }

    /// Sets [`names`](Self::names).
    #[must_use]
    pub const fn with_names(self, names: bool) -> LinkOptions {
        LinkOptions { names, ..self }
    }
}

impl Default for LinkOptions {
    fn default() -> Self {
        LinkOptions::new()
    }
}

/// Links `stages`, given in any order, and reports every error that they have.
pub fn link<'a>(
    stages: impl IntoIterator<Item = Interface<'a>>,
    target: &Target,
    options: LinkOptions,
) -> Result<Program, Diagnostics> {
    let mut sorted = SmallVec::<[Interface<'a>; crate::Stage::ALL.len()]>::new();
    stages.into_iter().for_each(|stage| sorted.push(stage));
    sorted.sort_by_key(|stage| stage.entry.stage);
    link_sorted(&sorted, target, options)
}

fn link_sorted(
    stages: &[Interface<'_>],
    target: &Target,
    options: LinkOptions,
) -> Result<Program, Diagnostics> {
    let mut program = Program { separable: options.separable, ..Program::default() };
    stages.iter().for_each(|stage| program.sources[stage.entry.stage] = stage.entry.source);
    let mut linker = Linker::new(stages, target, options, &mut program);
    if let Err(fault) = linker.run() {
        linker.errors.push(fault);
    }
    linker.errors.or_ok(())?;
    Ok(program)
}

struct Linker<'a> {
    /// In pipeline order.
    stages: &'a [Interface<'a>],
    target: &'a Target,
    options: LinkOptions,
    program: &'a mut Program,
    errors: Diagnostics,
    resources: Budget,
    totals: limits::Totals,
    warning_thresholds: &'static Limits,
    warned: Vec<Limit>,
    /// Whether the stages are those of several programs, and `program` only holds the findings.
    is_pipeline: bool,
    /// Whether the geometry stage passes inputs through.
    is_passthrough: bool,
    /// Whether a module declares a variable that its stage neither uses nor has in its interface.
    has_unused_variables: bool,
    /// No name is added once there are this many bytes of them.
    name_room: usize,
}

impl<'a> Linker<'a> {
    #[inline]
    fn new(
        stages: &'a [Interface<'a>],
        target: &'a Target,
        options: LinkOptions,
        program: &'a mut Program,
    ) -> Self {
        Linker {
            stages,
            target,
            options,
            program,
            errors: Diagnostics::default(),
            resources: Budget::new(ceiling::RESOURCES),
            totals: Default::default(),
            warning_thresholds: limits::warning_thresholds(target),
            warned: Vec::new(),
            is_pipeline: false,
            is_passthrough: false,
            has_unused_variables: false,
            name_room: if options.names { ceiling::NAME_BYTES.most as usize + 1 } else { 0 },
        }
    }

    /// Most errors are collected in `self.errors`. One that is returned stops the link.
    fn run(&mut self) -> Result<(), Fault> {
        if !self.check_stage_combination() {
            return Ok(());
        }
        self.link_stage_state();
        let modes = self.survey()?;
        let unused =
            if self.has_unused_variables { self.reserve_unused_locations()? } else { Vec::new() };
        if modes.has(Mode::Uniform) {
            self.link_uniforms(&unused)?;
        }
        for mode in [Mode::UniformBlock, Mode::StorageBlock] {
            if modes.has(mode) {
                self.link_blocks(mode)?;
            }
        }
        if modes.has(Mode::AtomicCounter) {
            self.link_counters();
        }
        if modes.intersects(ModeSet::VARYINGS) {
            self.link_varyings();
        }
        self.check_totals();
        if self.stages.len() > 1 && self.options.names && self.errors.is_empty() {
            self.warn_of_names();
        }
        ceiling::NAME_BYTES.check(self.program.names.0.len() as u64)
    }

    /// The active variables of `mode`, stage by stage.
    #[inline]
    fn active(&self, mode: Mode) -> Globals<'a> {
        Globals::new(self.stages, mode)
    }

    /// The name of a new resource. Names stop at their ceiling, which `run` then reports.
    #[inline]
    fn name(
        &mut self,
        interface: ProgramInterface,
        path: &Path<'_>,
        source: &Names,
    ) -> ResourceName {
        let name = match path.is_named() & (self.program.names.0.len() < self.name_room) {
            true => path.spell(source, &mut self.program.names),
            false => Name::default(),
        };
        self.program.index.note_name(interface, name);
        ResourceName(name)
    }

    fn assign(&mut self, global: &Global<'_>, resource: AssignedResource) {
        self.program.slot_map.assignments.push(Assignment {
            stage: global.stage,
            variable: global.usage.variable,
            word_offset: global.data.word_offset,
            resource,
        });
    }
}
