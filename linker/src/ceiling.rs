//! glspv's own limits, which hold under every target and bound its time, memory and stack.

use crate::diagnostic::{Code, Fault};

/// One of glspv's own limits.
#[derive(Clone, Copy, Debug)]
pub struct Ceiling {
    /// The largest amount that is accepted.
    pub most: u32,
    /// What is counted.
    pub what: &'static str,
}

pub const MODULE_BYTES: Ceiling = Ceiling { most: 32 << 20, what: "module size in bytes" };
pub const TYPE_NESTING: Ceiling = Ceiling { most: 64, what: "type nesting" };
pub const GROUP_DECORATIONS: Ceiling =
    Ceiling { most: 1 << 20, what: "decorations applied through groups" };
pub const CONSTANT_GROWTH: Ceiling =
    Ceiling { most: 1 << 22, what: "components from expanding constants" };
pub const CALL_DEPTH: Ceiling = Ceiling { most: 1 << 14, what: "call depth" };
pub const CONTROL_FLOW_NESTING: Ceiling = Ceiling { most: 1023, what: "control-flow nesting" };
pub const CODE_GROWTH: Ceiling =
    Ceiling { most: 1 << 20, what: "code growth from inlining, promoting and splitting copies" };
pub const RESOURCES: Ceiling = Ceiling { most: 1 << 20, what: "listed resources" };
pub const LOCATIONS: Ceiling = Ceiling { most: 1 << 20, what: "uniform locations" };
pub const VARYING_LOCATIONS: Ceiling =
    Ceiling { most: 1 << 16, what: "input and output locations" };
pub const NAME_BYTES: Ceiling = Ceiling { most: 64 << 20, what: "bytes of resource names" };
/// Errors past this many are counted, not described.
pub const REPORTED_ERRORS: usize = 256;

impl Ceiling {
    /// Refuses an `amount` above the ceiling.
    #[inline]
    pub fn check(self, amount: u64) -> Result<(), Fault> {
        if amount > u64::from(self.most) { Err(exceeded(self.most, self.what)) } else { Ok(()) }
    }
}

#[cold]
#[inline(never)]
fn exceeded(most: u32, what: &str) -> Fault {
    Code::TooLarge.error(format!("past glspv's limit of {most} for {what}"))
}

/// A running total that is held below a [`Ceiling`].
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    ceiling: Ceiling,
    spent: u64,
}

impl Budget {
    pub const fn new(ceiling: Ceiling) -> Self {
        Self { ceiling, spent: 0 }
    }

    /// Adds `amount` to the total. Call it before doing the work.
    #[inline]
    pub fn spend(&mut self, amount: u64) -> Result<(), Fault> {
        self.spent = self.spent.saturating_add(amount);
        self.ceiling.check(self.spent)
    }
}
