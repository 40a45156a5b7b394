//! Holding a program to the target's limits, and warning where it goes past `portable`.

use super::{Global, Linker};
use crate::diagnostic::{Code, Fault};
use crate::target::{Limit, Limits, Target};
use crate::{PerStage, Stage, StageLimits};

/// A resource that is limited by count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Counted {
    UniformBlocks,
    StorageBlocks,
    Samplers,
    Images,
    Counters,
    CounterBuffers,
    LooseComponents,
    /// What padding loose matrices would add to their components.
    MatrixPadding,
    BlockComponents,
}

/// A resource, its name, its limit in one stage, and its limit in all stages together.
type CombinedRow = (Counted, &'static str, fn(&StageLimits) -> Limit, Limit);

/// A row for each of the first kinds of [`Counted`], in their order.
#[rustfmt::skip]
const COMBINED: &[CombinedRow; 6] = &[
    (Counted::UniformBlocks, "uniform blocks", |of| of.uniform_blocks, Limit::CombinedUniformBlocks),
    (Counted::StorageBlocks, "storage blocks", |of| of.storage_blocks, Limit::CombinedShaderStorageBlocks),
    (Counted::Samplers, "samplers", |of| of.texture_units, Limit::CombinedTextureImageUnits),
    (Counted::Images, "images", |of| of.images, Limit::CombinedImageUniforms),
    (Counted::Counters, "atomic counters", |of| of.counters, Limit::CombinedAtomicCounters),
    (Counted::CounterBuffers, "atomic counter buffers", |of| of.counter_buffers, Limit::CombinedAtomicCounterBuffers),
];

/// What the stages use of the resources that are limited by count.
#[derive(Default)]
pub(super) struct Totals {
    /// For each of [`Counted`]. They saturate.
    counts: [PerStage<u32>; Counted::BlockComponents as usize + 1],
    /// Bit `n` is set if any stage uses resource `n`.
    used: u16,
    pub color_outputs: u64,
}

impl Totals {
    #[inline]
    pub fn add(&mut self, stage: Stage, resource: Counted, amount: u64) {
        let count = &mut self.counts[resource as usize][stage];
        *count = amount.saturating_add((*count).into()).min(u32::MAX.into()) as u32;
        self.used |= u16::from(amount > 0) << resource as u8;
    }

    fn of(&self, stage: Stage, resource: Counted) -> u64 {
        self.counts[resource as usize][stage].into()
    }

    fn has(&self, resource: Counted) -> bool {
        self.used >> resource as u8 & 1 != 0
    }
}

/// What a limit is applied to: the program, a stage or a variable.
/// Unlike an enum, this is passed in registers.
#[derive(Clone, Copy)]
pub(super) struct User<'a> {
    stage: Option<Stage>,
    variable: Option<&'a Global<'a>>,
}

impl<'a> User<'a> {
    const PROGRAM: Self = User { stage: None, variable: None };

    pub fn stage(stage: Stage) -> Self {
        User { stage: Some(stage), variable: None }
    }

    pub fn variable(global: &'a Global<'a>) -> Self {
        User { stage: None, variable: Some(global) }
    }

    fn error(self, is_pipeline: bool, code: Code, complaint: String) -> Fault {
        match (self.variable, self.stage) {
            (None, None) if is_pipeline => code.error(format!("the pipeline {complaint}")),
            (None, None) => code.error(format!("the program {complaint}")),
            (None, Some(stage)) => {
                code.error(format!("the {stage} stage {complaint}")).in_stage(stage)
            }
            (Some(global), _) => global.error(code, &global.noun(), complaint),
        }
    }
}

/// The limits past which a link for `target` warns.
pub(super) fn warning_thresholds(target: &Target) -> &'static Limits {
    if target.portability_warnings { &Limits::PORTABLE } else { &Limits::UNLIMITED }
}

fn excess(needed: u64, what: &str, limit: Limit, allowed: u32, target: &str) -> String {
    // Sizes saturate, so this much may stand for more.
    let at_least = if needed >= u32::MAX.into() { "at least " } else { "" };
    let name = limit.name().to_uppercase();
    format!("needs {at_least}{needed} {what}, but {name} is {allowed} on target `{target}`")
}

impl Linker<'_> {
    /// Whether `needed` is within `limit`. If not, reports that `user` needs so many of `what`.
    #[inline]
    pub(super) fn fits(&mut self, user: User<'_>, needed: u64, what: &str, limit: Limit) -> bool {
        self.is_unremarkable(needed, limit) || self.report_excess(user, needed, what, limit, true)
    }

    /// Like [`Linker::fits`], for an amount that only a driver with worst-case counting arrives at.
    #[inline]
    pub(super) fn fits_at_worst(&mut self, user: User<'_>, needed: u64, what: &str, limit: Limit) {
        if !self.is_unremarkable(needed, limit) {
            self.report_excess(user, needed, what, limit, self.target.worst_case_counting);
        }
    }

    #[inline]
    fn is_unremarkable(&self, needed: u64, limit: Limit) -> bool {
        needed <= self.target.limits[limit].min(self.warning_thresholds[limit]).into()
    }

    /// Reports an error or a warning, and says whether the link can still succeed.
    #[cold]
    fn report_excess(
        &mut self,
        user: User<'_>,
        needed: u64,
        what: &str,
        limit: Limit,
        can_fail: bool,
    ) -> bool {
        let allowed = self.target.limits[limit].min(Limits::UNLIMITED[limit]);
        if can_fail && needed > allowed.into() {
            let complaint = || excess(needed, what, limit, allowed, &self.target.name);
            let fault = || user.error(self.is_pipeline, Code::Limit, complaint());
            let only_warns =
                self.target.limits_only_warn && needed <= Limits::UNLIMITED[limit].into();
            if only_warns {
                self.program.warnings.report(|| fault().into_warning());
            } else {
                self.errors.report(fault);
            }
            return only_warns;
        }
        let portable = Limits::PORTABLE[limit];
        if needed > portable.into() && self.is_new_warning(limit) {
            let complaint = excess(needed, what, limit, portable, "portable");
            self.program.warn(user.error(self.is_pipeline, Code::NotPortable, complaint));
        }
        true
    }

    /// A program gets one warning for each limit.
    fn is_new_warning(&mut self, limit: Limit) -> bool {
        let is_new = self.target.portability_warnings && !self.warned.contains(&limit);
        self.warned.extend(is_new.then_some(limit));
        is_new
    }

    pub(super) fn check_totals(&mut self) {
        let stages = self.stages.iter().map(|interface| interface.entry.stage);
        if self.totals.has(Counted::LooseComponents) || self.totals.has(Counted::BlockComponents) {
            stages.clone().for_each(|stage| self.check_uniform_components(stage));
        }
        let mut written = self.totals.color_outputs;
        let mut rest = self.totals.used & ((1 << COMBINED.len()) - 1);
        while rest != 0 {
            let (resource, what, stage_limit, combined) = COMBINED[rest.trailing_zeros() as usize];
            rest &= rest - 1;
            let mut sum = 0;
            for stage in stages.clone() {
                let count = self.totals.of(stage, resource);
                if count == 0 {
                    continue;
                }
                self.fits(User::stage(stage), count, what, stage_limit(&stage.properties().limits));
                sum += count;
            }
            self.fits(User::PROGRAM, sum, what, combined);
            if matches!(resource, Counted::Images | Counted::StorageBlocks) {
                written += sum;
            }
        }
        let what = "images, storage blocks and fragment outputs";
        self.fits(User::PROGRAM, written, what, Limit::CombinedShaderOutputResources);
    }

    fn check_uniform_components(&mut self, stage: Stage) {
        let (user, limits) = (User::stage(stage), &stage.properties().limits);
        let loose = self.totals.of(stage, Counted::LooseComponents);
        let all = loose + self.totals.of(stage, Counted::BlockComponents);
        if all == 0 {
            return;
        }
        let padding = self.totals.of(stage, Counted::MatrixPadding);
        for (needed, what, limit) in [
            (loose, "components of loose uniforms", limits.uniform_components),
            (all, "components of uniforms and uniform blocks", limits.combined_uniform_components),
        ] {
            if self.fits(user, needed, what, limit) && padding > 0 {
                self.fits_at_worst(user, needed + padding, what, limit);
            }
        }
    }
}
