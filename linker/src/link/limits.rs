//! The target's per-stage and combined limits.

use super::{Global, Linker};
use crate::Stage;
use crate::diagnostic::{Code, Fault};
use crate::target::Limit;

/// What one stage uses of the resources that are limited by count.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub uniform_components: u64,
    pub block_components: u64,
    pub uniform_blocks: u64,
    pub storage_blocks: u64,
    pub samplers: u64,
    pub images: u64,
    pub counters: u64,
    pub counter_buffers: u64,
    pub color_outputs: u64,
}

/// For each of [`Totals::counted`]: its name, its limit in each stage, and its limit in all together.
const COUNTED: [(&str, [Limit; 6], Option<Limit>); 8] = [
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

impl Totals {
    fn counted(&self) -> [u64; COUNTED.len()] {
        [
            self.uniform_components,
            self.uniform_components + self.block_components,
            self.uniform_blocks,
            self.storage_blocks,
            self.samplers,
            self.images,
            self.counters,
            self.counter_buffers,
        ]
    }
}

/// Who needs too much.
#[derive(Clone, Copy)]
pub(super) enum User<'a> {
    Program,
    Stage(Stage),
    Variable(Global<'a>),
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
    fn exceeded(&mut self, user: User<'_>, needed: u64, what: &str, limit: Limit) {
        let (allowed, target) = (self.limit(limit), &self.target.name);
        self.errors.report(|| -> Fault {
            // Sizes saturate, so this much may stand for more.
            let at_least = if needed >= u32::MAX.into() { "at least " } else { "" };
            let name = limit.name().to_uppercase();
            let complaint = format!(
                "needs {at_least}{needed} {what}, but {name} is {allowed} on target `{target}`"
            );
            match user {
                User::Program => Code::Limit.error(format!("the program {complaint}")),
                User::Stage(stage) => {
                    Code::Limit.error(format!("the {stage} stage {complaint}")).in_stage(stage)
                }
                User::Variable(global) => global.error(Code::Limit, &global.noun(), complaint),
            }
        });
    }

    pub(super) fn check_totals(&mut self) {
        let mut combined = [0; COUNTED.len()];
        let mut written = 0;
        for interface in self.stages {
            let stage = interface.entry.stage;
            let totals = self.totals[stage as usize];
            for (((what, limits, _), count), sum) in
                COUNTED.iter().zip(totals.counted()).zip(&mut combined)
            {
                self.fits(User::Stage(stage), count, what, limits[stage as usize]);
                *sum += count;
            }
            written += totals.images + totals.storage_blocks + totals.color_outputs;
        }
        for ((what, _, limit), sum) in COUNTED.iter().zip(combined) {
            limit.map(|limit| self.fits(User::Program, sum, what, limit));
        }
        let what = "images, storage blocks and fragment outputs";
        self.fits(User::Program, written, what, Limit::CombinedShaderOutputResources);
    }
}
