//! What a stage's code does that fixed-function state, or the way to run it, depends on.

use super::VaryingTable;
use crate::Stage;
use crate::ir::*;
use crate::passes::forces_sample_shading;

bitflags::bitflags! {
    /// What a stage's code can do.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct StageFacts: u32 {
        /// It drops fragments, by a discard or a demote.
        const DISCARDS = 1;
        /// It turns invocations into helpers, which run on.
        const DEMOTES = 1 << 1;
        /// It writes `gl_FragDepth`.
        const WRITES_DEPTH = 1 << 2;
        /// It writes the stencil reference.
        const WRITES_STENCIL = 1 << 3;
        /// It writes `gl_SampleMask`.
        const WRITES_SAMPLE_MASK = 1 << 4;
        /// It writes to a storage block, an image or an atomic counter.
        const WRITES_MEMORY = 1 << 5;
        /// It runs for each sample, as it uses `gl_SampleID`, `gl_SamplePosition` or a `sample` input.
        /// A use in dead code counts, and so does that of any member of a block with a `sample` member.
        const RUNS_PER_SAMPLE = 1 << 6;
        /// It takes values from neighbouring fragments, so it needs helper invocations.
        const NEEDS_DERIVATIVES = 1 << 7;
        /// It has subgroup operations.
        const NEEDS_SUBGROUP = 1 << 8;
        /// Its invocations wait for one another.
        const HAS_BARRIER = 1 << 9;
        /// It has a fragment output of dual-source index 1.
        const DUAL_SOURCE = 1 << 10;
    }
}

impl StageFacts {
    pub(super) fn of(executable: &Executable, outputs: &VaryingTable) -> Self {
        let mut facts = StageFacts::empty();
        for function in executable.functions.values() {
            for value in function.scheduled() {
                facts |= Self::of_instruction(&executable.declarations, function, value);
            }
            if function.blocks.values().iter().any(|block| block.exit == Exit::Discard) {
                facts |= Self::DISCARDS;
            }
        }
        if executable.entry.stage != Stage::Fragment {
            return facts;
        }
        for slot in outputs.slots.iter().filter(|slot| slot.written != 0) {
            facts |= match slot.built_in {
                Some(BuiltIn::FragDepth) => Self::WRITES_DEPTH,
                Some(BuiltIn::FragStencilRefEXT) => Self::WRITES_STENCIL,
                Some(BuiltIn::SampleMask) => Self::WRITES_SAMPLE_MASK,
                _ => Self::DUAL_SOURCE.when(slot.index == 1),
            };
        }
        // Any static use counts (GLSL 4.60, 7.1.5), also one that a pass has since found dead.
        let mut active = executable.entry.uses.iter().filter(|usage| usage.is_active());
        let runs_per_sample =
            active.any(|usage| forces_sample_shading(&executable.declarations, usage.variable));
        facts | Self::RUNS_PER_SAMPLE.when(runs_per_sample)
    }

    fn of_instruction(declarations: &Declarations, function: &FunctionData, value: Value) -> Self {
        let op = function.instructions[value].op;
        let effects = op.info().effects;
        let writes_buffer = || {
            let pointer = function.type_of(declarations, function.operands(value)[0]);
            let mode = declarations.types.pointee(pointer).map(|(mode, _)| mode);
            matches!(mode, Some(Mode::StorageBlock | Mode::AtomicCounter))
        };
        let own = match op {
            // The callee's own instructions tell.
            Op::Call(_) => return Self::empty(),
            Op::Discard => Self::DISCARDS,
            Op::Intrinsic(Intrinsic::DemoteToHelperInvocation, _) => Self::DISCARDS | Self::DEMOTES,
            Op::Intrinsic(Intrinsic::ControlBarrier, _) => Self::HAS_BARRIER,
            // These only order or read memory, though the table counts them as writes.
            Op::Intrinsic(..) => Self::empty(),
            _ if op.atomic() == Some(Atomic::AtomicLoad) => Self::empty(),
            _ => Self::WRITES_MEMORY.when(
                effects.writes.intersects(Memory::BUFFERS | Memory::IMAGES)
                    || effects.writes == Memory::POINTEE && writes_buffer(),
            ),
        };
        own | Self::NEEDS_DERIVATIVES.when(effects.needs_derivatives)
            | Self::NEEDS_SUBGROUP.when(effects.needs_subgroup)
    }

    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}
