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
/// The instructions that translation and all passes together add to one stage. A module gets more
/// in proportion to its size: see [`Budget::for_code`].
pub const CODE_GROWTH: Ceiling =
    Ceiling { most: 1 << 20, what: "code growth from inlining, lowering and splitting copies" };
/// The most that [`CODE_GROWTH`] rises to for a large module.
pub const LARGEST_CODE_GROWTH: Ceiling = Ceiling { most: 1 << 23, ..CODE_GROWTH };
/// The shared memory of a stage, or its private memory, once that is lowered to offsets.
pub const MEMORY_BYTES: Ceiling =
    Ceiling { most: 1 << 30, what: "bytes of shared or private memory" };
/// The members and elements, at all levels, of a program's deeply nested variables.
pub const NESTED_MEMBERS: Ceiling = Ceiling { most: 1 << 22, what: "members of nested types" };
/// The pairs of blocks that a link compares because they have a binding in common.
pub const BLOCK_COMPARISONS: Ceiling =
    Ceiling { most: 1 << 23, what: "pairs of blocks that share a binding" };
/// The text of the names that one conversion makes up or repeats.
pub const CONVERTED_NAME_BYTES: Ceiling =
    Ceiling { most: 16 << 20, what: "bytes of names in a conversion" };
/// The members that one conversion describes for its flat blocks, with the arrays around each.
pub const FLAT_MEMBERS: Ceiling = Ceiling { most: 1 << 17, what: "members of flat blocks" };
/// The size of IR as text: of one stage, or of all that the command prints for a lowered program.
pub const IR_TEXT_BYTES: Ceiling = Ceiling { most: 128 << 20, what: "bytes of IR text" };
/// The size of the modules that one call emits or converts.
pub const EMITTED_BYTES: Ceiling = Ceiling { most: 64 << 20, what: "bytes of emitted code" };
/// The id bound of an emitted module. This and the next six are SPIR-V's universal limits (2.17).
pub const EMITTED_IDS: Ceiling = Ceiling { most: 4_194_303, what: "ids of an emitted module" };
/// The words of one emitted instruction.
pub const INSTRUCTION_WORDS: Ceiling = Ceiling { most: 65_535, what: "words of an instruction" };
/// The characters of one emitted name.
pub const NAME_CHARACTERS: Ceiling = Ceiling { most: 65_535, what: "characters of a name" };
/// The members of one emitted struct.
pub const STRUCT_MEMBERS: Ceiling = Ceiling { most: 16_383, what: "members of a struct" };
/// The cases of one emitted switch.
pub const SWITCH_CASES: Ceiling = Ceiling { most: 16_383, what: "cases of a switch" };
/// The global variables of an emitted module.
pub const GLOBAL_VARIABLES: Ceiling = Ceiling { most: 65_535, what: "global variables" };
/// The local variables of an emitted module.
pub const LOCAL_VARIABLES: Ceiling = Ceiling { most: 524_287, what: "local variables" };
/// The entries of one list of capabilities or extensions in a target file.
pub const TARGET_LIST: Ceiling = Ceiling { most: 1024, what: "entries in a target's list" };
/// The resources that one program lists.
pub const RESOURCES: Ceiling = Ceiling { most: 1 << 20, what: "listed resources" };
/// The size of a program's table of uniform locations.
pub const LOCATIONS: Ceiling = Ceiling { most: 1 << 20, what: "uniform locations" };
/// The locations of one stage's inputs, or of its outputs.
pub const VARYING_LOCATIONS: Ceiling =
    Ceiling { most: 1 << 16, what: "input and output locations" };
/// The locations of one stage's inputs, or of its outputs, that `assign` places.
pub const ASSIGNED_LOCATIONS: Ceiling =
    Ceiling { most: 1024, what: "input or output locations to assign" };
/// The text of all of a program's resource names.
pub const NAME_BYTES: Ceiling = Ceiling { most: 64 << 20, what: "bytes of resource names" };
/// The size of one typed reflection: its names, 128 for each entry, and 32 for each level around one.
pub const REFLECTED_BYTES: Ceiling = Ceiling { most: 64 << 20, what: "bytes of typed reflection" };
/// The fields of one program's host structs, with the arrays around each.
pub const GENERATED_FIELDS: Ceiling = Ceiling { most: 1 << 17, what: "fields of host structs" };
/// Errors past this many are counted, not described.
pub const REPORTED_ERRORS: usize = Diagnostics::MOST_REPORTED;

impl Ceiling {
    /// Refuses an `amount` above the ceiling.
    #[inline]
    pub fn check(self, amount: u64) -> Result<(), Fault> {
        if amount > u64::from(self.most) { Err(exceeded(self.most, self.what)) } else { Ok(()) }
    }

    /// The error for going past the ceiling.
    pub fn exceeded(self) -> Fault {
        exceeded(self.most, self.what)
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

    /// The budget for the code of a module of `bytes`: [`CODE_GROWTH`] and one instruction for each
    /// byte, up to [`LARGEST_CODE_GROWTH`].
    pub fn for_code(bytes: usize) -> Self {
        let most = bytes.saturating_add(CODE_GROWTH.most as usize);
        let most = most.min(LARGEST_CODE_GROWTH.most as usize) as u32;
        Self::new(Ceiling { most, ..CODE_GROWTH })
    }

    /// The total so far.
    pub const fn spent(&self) -> u64 {
        self.spent
    }

    /// Adds `amount` to the total. Call it before doing the work.
    #[inline]
    pub fn spend(&mut self, amount: u64) -> Result<(), Fault> {
        self.spent = self.spent.saturating_add(amount);
        self.ceiling.check(self.spent)
    }
}
