//! All tables of one stage.

use super::declarations::{Flattener, Storage, built_in_number, or_none};
use super::*;
use crate::GLuint;
use glspv::Program;
use glspv::ir::{Executable, ExecutionMode};
use glspv::slots::{Capture, VaryingSlot};

pub(super) struct FlatStage {
    tables: GlspvStageTables,
    /// What `tables` points into.
    _storage: Storage,
}

impl FlatStage {
    pub fn new(stage: &Executable, program: &Program) -> Result<FlatStage, String> {
        let slots = StageTables::of(stage, program).map_err(|fault| fault.to_string())?;
        let mut flat = Flattener::new(stage)?;
        code::add_function(&mut flat, &stage.functions[stage.entry_function()])?;
        let Flattener { mut storage, variables, .. } = flat;
        for placed in slots.shared.variables.iter().chain(&slots.private.variables) {
            storage.variables[variables[placed.variable] as usize].size = placed.size;
        }
        storage.varyings = [&slots.inputs, &slots.outputs].map(|table| {
            table.slots.iter().map(|it| varying(it, variables[it.variable])).collect()
        });
        storage.captures =
            slots.captures.iter().map(|it| capture(it, variables[it.variable])).collect();
        let mode = |&(mode, operand): &(ExecutionMode, Option<u32>)| GlspvExecutionMode {
            mode: mode as GLuint,
            operand: or_none(operand),
        };
        storage.modes = stage.entry.modes.iter().map(mode).collect();
        let [inputs, outputs] = &storage.varyings;
        let tables = GlspvStageTables {
            blocks: storage.blocks.as_ptr(),
            blockCount: storage.blocks.len(),
            edges: storage.edges.as_ptr(),
            edgeCount: storage.edges.len(),
            instructions: storage.instructions.as_ptr(),
            instructionCount: storage.instructions.len(),
            operands: storage.operands.as_ptr(),
            operandCount: storage.operands.len(),
            constants: storage.constants.as_ptr(),
            constantCount: storage.constants.len(),
            types: storage.types.as_ptr(),
            typeCount: storage.types.len(),
            members: storage.members.as_ptr(),
            memberCount: storage.members.len(),
            variables: storage.variables.as_ptr(),
            variableCount: storage.variables.len(),
            inputs: inputs.as_ptr(),
            inputCount: inputs.len(),
            outputs: outputs.as_ptr(),
            outputCount: outputs.len(),
            captures: storage.captures.as_ptr(),
            captureCount: storage.captures.len(),
            modes: storage.modes.as_ptr(),
            modeCount: storage.modes.len(),
            inputsRead: slots.inputs.locations_read,
            outputsRead: slots.outputs.locations_read,
            outputsWritten: slots.outputs.locations_written,
            sharedSize: slots.shared.size,
            privateSize: slots.private.size,
            facts: slots.facts.bits(),
            workGroupSize: stage
                .entry
                .work_group_size
                .map_or([0; 3], |size| size.map(|it| it.size)),
        };
        Ok(FlatStage { tables, _storage: storage })
    }

    pub fn tables(&self) -> &GlspvStageTables {
        &self.tables
    }
}

fn varying(slot: &VaryingSlot, variable: GLuint) -> GlspvVaryingSlot {
    GlspvVaryingSlot {
        variable,
        builtIn: built_in_number(slot.built_in),
        location: slot.location,
        index: slot.index.into(),
        stream: slot.stream.into(),
        scalar: slot.scalar as GLuint,
        components: slot.components.into(),
        read: slot.read.into(),
        written: slot.written.into(),
        qualifiers: slot.qualifiers.bits(),
        isPerVertex: slot.is_per_vertex.into(),
    }
}

fn capture(capture: &Capture, variable: GLuint) -> GlspvCapture {
    GlspvCapture {
        variable,
        builtIn: built_in_number(capture.built_in),
        location: capture.location,
        component: capture.component.into(),
        scalar: capture.scalar as GLuint,
        count: capture.count.into(),
        buffer: capture.buffer,
        offset: capture.offset,
        stride: capture.stride,
        stream: capture.stream.into(),
    }
}
