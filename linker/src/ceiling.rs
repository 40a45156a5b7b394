//! glspv's own limits, which hold under every target and bound its time, memory and stack.

use crate::diagnostic::{Code, Diagnostics, Fault};

/// One of glspv's own limits.
#[derive(Clone, Copy, Debug)]
pub struct Ceiling {
    /// The largest amount that is accepted.
    pub most: u32,
    /// What is counted.
    pub what: &'static str,
}

/// The size of one module.
pub const MODULE_BYTES: Ceiling = Ceiling { most: 32 << 20, what: "module size in bytes" };
/// How deeply arrays and structs nest in a type.
pub const TYPE_NESTING: Ceiling = Ceiling { most: 64, what: "type nesting" };
/// The decorations that `OpGroupDecorate` and `OpGroupMemberDecorate` copy.
pub const GROUP_DECORATIONS: Ceiling =
    Ceiling { most: 1 << 20, what: "decorations applied through groups" };
/// The components that null and composite constants expand to.
pub const CONSTANT_GROWTH: Ceiling =
    Ceiling { most: 1 << 22, what: "components from expanding constants" };
/// The longest chain of function calls.
pub const CALL_DEPTH: Ceiling = Ceiling { most: 1 << 14, what: "call depth" };
/// How deeply selections and loops nest.
pub const CONTROL_FLOW_NESTING: Ceiling = Ceiling { most: 1023, what: "control-flow nesting" };
/// The instructions that all passes together add to one stage.
pub const CODE_GROWTH: Ceiling =
    Ceiling { most: 1 << 20, what: "code growth from inlining, promoting and splitting copies" };
/// The resources that one program lists.
pub const RESOURCES: Ceiling = Ceiling { most: 1 << 20, what: "listed resources" };
/// The size of a program's table of uniform locations.
pub const LOCATIONS: Ceiling = Ceiling { most: 1 << 20, what: "uniform locations" };
/// The locations of one stage's inputs, or of its outputs.
pub const VARYING_LOCATIONS: Ceiling =
    Ceiling { most: 1 << 16, what: "input and output locations" };
/// The text of all of a program's resource names.
pub const NAME_BYTES: Ceiling = Ceiling { most: 64 << 20, what: "bytes of resource names" };
/// Errors past this many are counted, not described.
pub const REPORTED_ERRORS: usize = Diagnostics::MOST_REPORTED;

impl Ceiling {
    /// Refuses an `amount` above the ceiling.
    #[inline]
    pub fn check(self, amount: u64) -> Result<(), Fault> {
        if amount > u64::from(self.most) { Err(exceeded(self.most, self.what)) } else { Ok(()) }
    }
}

#[cold]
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
    /// A total of nothing so far.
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
