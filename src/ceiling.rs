//! glspv's own limits, which hold under every target and bound its time, memory and stack.

pub use glspv_linker::ceiling::{
    CALL_DEPTH, CODE_GROWTH, CONSTANT_GROWTH, CONTROL_FLOW_NESTING, Ceiling, GROUP_DECORATIONS,
    LOCATIONS, MODULE_BYTES, NAME_BYTES, REPORTED_ERRORS, RESOURCES, TYPE_NESTING,
    VARYING_LOCATIONS,
};
