//! The target's per-stage and combined limits.

use super::{Global, Linker};
use crate::Stage;
use crate::diagnostic::{Code, Fault};
use crate::target::Limit;

/// A resource that is limited by count.
#[derive(Clone, Copy)]
pub(super) enum Counted {
    LooseComponents,
    /// Of loose uniforms and uniform blocks together.
    AllComponents,
    UniformBlocks,
    StorageBlocks,
    Samplers,
    Images,
    Counters,
    CounterBuffers,
}

/// For each of [`Counted`]: its name, its limit in each stage, and its limit in all together.
const COUNTED: &[(&str, [Limit; 6], Option<Limit>); 8] = &[
    ("components of loose uniforms", Limit::UNIFORM_COMPONENTS, None),
    ("components of uniforms and uniform blocks", Limit::TOTAL_UNIFORM_COMPONENTS, None),
    ("uniform blocks", Limit::UNIFORM_BLOCKS, Some(Limit::CombinedUniformBlocks)),
    ("storage blocks", Limit::SHADER_STORAGE_BLOCKS, Some(Limit::CombinedShaderStorageBlocks)),
    ("samplers", Limit::TEXTURE_IMAGE_UNITS, Some(Limit::CombinedTextureImageUnits)),
    ("images", Limit::IMAGE_UNIFORMS, Some(Limit::CombinedImageUniforms)),
    ("atomic counters", Limit::ATOMIC_COUNTERS, Some(Limit::CombinedAtomicCounters)),
    (
        "atomic counter buffers",
        Limit::ATOMIC_COUNTER_BUFFERS,
        Some(Limit::CombinedAtomicCounterBuffers),
    ),
];

/// What the stages use of the resources that are limited by count.
#[derive(Default)]
pub(super) struct Totals {
    /// By resource and stage. They saturate.
    counts: [[u32; 6]; COUNTED.len()],
    /// Bit `n` is set if any stage uses resource `n`.
    used: u8,
    pub color_outputs: u64,
}

impl Totals {
    #[inline]
    pub fn add(&mut self, stage: Stage, resource: Counted, amount: u64) {
        let count = &mut self.counts[resource as usize][stage as usize];
        *count = amount.saturating_add((*count).into()).min(u32::MAX.into()) as u32;
        self.used |= u8::from(amount > 0) << resource as u8;
    }
}

/// Who needs too much. Unlike an enum, this is passed in registers.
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
}

impl Linker<'_> {
    /// The target's value of `limit`, within what GL's signed integers can report.
    #[inline]
    pub(super) fn limit(&self, limit: Limit) -> u32 {
        self.target.limits[limit].min(i32::MAX as u32)
    }

    /// Whether `needed` is within `limit`. If not, reports that `user` needs so many of `what`.
    #[inline(always)]
    pub(super) fn fits(&mut self, user: User<'_>, needed: u64, what: &str, limit: Limit) -> bool {
        let fits = needed <= u64::from(self.limit(limit));
        if !fits {
            self.exceeded(user, needed, what, limit);
        }
        fits
    }

    #[cold]
    #[inline(never)]
    fn exceeded(&mut self, user: User<'_>, needed: u64, what: &str, limit: Limit) {
        let (allowed, target) = (self.limit(limit), &self.target.name);
        self.errors.report(|| -> Fault {
            // Sizes saturate, so this much may stand for more.
            let at_least = if needed >= u32::MAX.into() { "at least " } else { "" };
            let name = limit.name().to_uppercase();
            let complaint = format!(
                "needs {at_least}{needed} {what}, but {name} is {allowed} on target `{target}`"
            );
            match (user.variable, user.stage) {
                (None, None) => Code::Limit.error(format!("the program {complaint}")),
                (None, Some(stage)) => {
                    Code::Limit.error(format!("the {stage} stage {complaint}")).in_stage(stage)
                }
                (Some(global), _) => global.error(Code::Limit, &global.noun(), complaint),
            }
        });
    }

    pub(super) fn check_totals(&mut self) {
        let (mut rest, mut written) = (self.totals.used, self.totals.color_outputs);
        while rest != 0 {
            let resource = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            let ((what, limits, combined), mut sum) = (&COUNTED[resource], 0);
            for stage in self.stages.iter().map(|interface| interface.entry.stage) {
                let count = self.totals.counts[resource][stage as usize].into();
                self.fits(User::stage(stage), count, what, limits[stage as usize]);
                sum += count;
            }
            combined.map(|limit| self.fits(User::PROGRAM, sum, what, limit));
            if resource == Counted::Images as usize || resource == Counted::StorageBlocks as usize {
                written += sum;
            }
        }
        let what = "images, storage blocks and fragment outputs";
        self.fits(User::PROGRAM, written, what, Limit::CombinedShaderOutputResources);
    }
}
