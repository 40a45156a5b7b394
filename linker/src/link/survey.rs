//! A first pass over all variables: the rules that hold for every kind, and how much there is to list.

use super::walk_cost::DEEP;
use super::{Global, Linker, WalkCost};
use crate::diagnostic::{Code, Fault};
use crate::ir::{Contains, Mode, Qualifiers};

/// A set of variable modes.
#[derive(Clone, Copy, Default)]
pub(super) struct ModeSet(u32);

impl ModeSet {
    pub const INPUTS: ModeSet = ModeSet(1 << Mode::Input as u32 | 1 << Mode::SystemValue as u32);
    pub const OUTPUTS: ModeSet = ModeSet(1 << Mode::Output as u32);
    pub const VARYINGS: ModeSet = ModeSet(Self::INPUTS.0 | Self::OUTPUTS.0);

    pub fn intersects(self, other: ModeSet) -> bool {
        self.0 & other.0 != 0
    }

    pub fn has(self, mode: Mode) -> bool {
        self.0 >> mode as u32 & 1 != 0
    }
}

impl Linker<'_> {
    /// Gives the modes of the inputs, the outputs and the other variables that are active.
    ///
    /// Also charges the budget of resources for each variable that a later step walks. Storage
    /// blocks are charged when they are linked, since only one element of their arrays is listed.
    pub(super) fn survey(&mut self) -> Result<ModeSet, Fault> {
        let mut modes = ModeSet::default();
        let (mut uniforms, mut varyings, mut assigned) = (0, 0, 0);
        let (mut name_bytes, mut depth) = (0, 0);
        for stage in self.stages {
            self.has_unused_variables |=
                stage.declarations.variables.len() > stage.entry.uses.len();
            name_bytes += stage.declarations.names.0.len();
            for global in Global::all(stage) {
                let (mode, types) = (global.data.mode, global.types());
                let is_varying = ModeSet::VARYINGS.has(mode);
                if !global.usage.is_active() & !is_varying {
                    self.has_unused_variables = true;
                    continue;
                }
                modes.0 |= 1 << mode as u32;
                let facts = types.facts(global.data.ty);
                depth = facts.depth.max(depth);
                let is_walked = !matches!(
                    mode,
                    Mode::Shared | Mode::Private | Mode::StorageBlock | Mode::PushConstant
                );
                let leaves = match types.as_array(global.data.ty) {
                    Some(array) if mode == Mode::UniformBlock => {
                        types.facts(types.without_arrays(array.element).0).leaves
                    }
                    _ => facts.leaves * u32::from(is_walked),
                };
                self.resources
                    .spend(leaves.into())
                    .map_err(|fault| fault.about(global.subject()))?;
                varyings += if is_varying { leaves as usize } else { 0 };
                uniforms += if is_varying { 0 } else { leaves as usize };
                assigned += usize::from(!is_varying);
                self.check_variable(&global, facts.contains, is_varying);
            }
        }
        if depth >= DEEP {
            self.pay_for_deep_types()?;
        }
        self.program.uniforms = Vec::with_capacity(uniforms);
        self.program.varyings = Vec::with_capacity(varyings.min(64));
        self.program.slot_map.slots = Vec::with_capacity(varyings.min(16));
        self.program.slot_map.assignments = Vec::with_capacity(assigned);
        if self.options.names {
            self.program.names.0 = String::with_capacity(name_bytes + name_bytes / 2);
        }
        Ok(modes)
    }

    #[cold]
    fn pay_for_deep_types(&self) -> Result<(), Fault> {
        let (mut cost, globals) = (WalkCost::default(), self.stages.iter().flat_map(Global::all));
        let is_listed = |global: &Global<'_>| {
            global.usage.is_active() || ModeSet::VARYINGS.has(global.data.mode)
        };
        globals.filter(is_listed).try_for_each(|global| {
            cost.spend(global.types(), global.data).map_err(|fault| fault.about(global.subject()))
        })
    }

    #[inline]
    fn check_variable(&mut self, global: &Global<'_>, contains: Contains, is_varying: bool) {
        let mode = global.data.mode;
        if contains.contains(Contains::RUNTIME_ARRAY) && !mode.is_block() {
            let fault = global.error(Code::InvalidType, "variable", "has an array with no length");
            self.errors.push(fault.rule(super::layout_rules::RUNTIME_ARRAYS));
        }
        if global.data.qualifiers.intersects(Qualifiers::INTERPOLATION | Qualifiers::PATCH)
            & !is_varying
        {
            let complaint = "has an interpolation or `Patch` decoration";
            let rule = "only inputs and outputs take these decorations (OpenGL 4.6, C.4)";
            self.errors
                .push(global.error(Code::InvalidDecoration, "variable", complaint).rule(rule));
        }
        if is_varying & !global.usage.listed {
            let complaint = "is used, but `OpEntryPoint` does not list it";
            let rule = "an entry point lists all of its inputs and outputs (OpenGL 4.6, 7.4.2)";
            self.errors.push(global.error(Code::Environment, "variable", complaint).rule(rule));
        }
        if mode == Mode::Shared && !global.stage.properties().has_work_groups {
            let rule = "only a compute shader has shared variables (OpenGL 4.6, 19.1)";
            let complaint = format!("is used in the {} stage", global.stage);
            self.errors
                .push(global.error(Code::Environment, "shared variable", complaint).rule(rule));
        }
        if mode == Mode::PushConstant || global.data.descriptor_set != 0 {
            let complaint = "is a push constant or in a descriptor set other than 0";
            let rule = "a GL program has neither (OpenGL 4.6, C.4)";
            self.errors.push(global.error(Code::VulkanFeature, "variable", complaint).rule(rule));
        }
    }
}
