//! The shape of each opcode's operands. It comes from the Khronos grammar, and is packed so that
//! reading an instruction is one look-up. Nothing else counts operands.

use glspv_linker::ir::{Alu, Texture};
use rspirv::grammar::{self, OperandKind, OperandQuantifier};
use rspirv::spirv::Op;
use std::sync::LazyLock;

/// A kind of instruction that is common enough for its readers to test for it first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    /// A name or a decoration.
    Annotation,
    Constant,
    Other,
    Load,
    Store,
    AccessChain,
    Extract,
    Arithmetic,
    Label,
    Branch,
    /// The opcode is not in the grammar.
    Unknown,
}

/// The form of one opcode's instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    pub op: Op,
    pub group: Group,
    /// The least count of words, and how many more there can be.
    pub least: u8,
    pub optional: u16,
    /// Bit `n` is set if operand word `n` is an id that is used. Words past the last bit are like it.
    pub ids: u16,
    /// Where in a function it can name a variable.
    pub pointers: Pointers,
    /// Whether its second operand is the index of a struct's member.
    pub is_of_member: bool,
    /// The operation, if it is plain arithmetic.
    pub alu: Option<Alu>,
    /// How many of the result type and the result id come first.
    pub results: u8,
    /// Its place in the grammar.
    index: u16,
}

/// Which words of an instruction can be pointers, in a module without variable pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pointers {
    Nowhere,
    /// Only this word, which always is one.
    At(u8),
    /// Perhaps these two words, in an instruction of at most `words` words.
    Perhaps {
        at: [u8; 2],
        words: u8,
    },
    /// Any operand that is an id.
    Anywhere,
}

const UNKNOWN: Form = Form {
    op: Op::Nop,
    group: Group::Unknown,
    least: 1,
    optional: u16::MAX,
    ids: 0,
    pointers: Pointers::Anywhere,
    is_of_member: false,
    alu: None,
    results: 0,
    index: 0,
};

/// The core opcodes are below this. Those of extensions are few, and spread far above it.
pub(crate) const CORE: usize = 512;

pub(crate) struct Grammar {
    core: [Form; CORE],
    /// The forms of the extensions' opcodes, sorted. Few modules need them, so they are built on
    /// first use.
    extended: LazyLock<Vec<Form>>,
    entries: LazyLock<Vec<&'static grammar::Instruction<'static>>>,
}

pub(crate) static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let mut core = [UNKNOWN; CORE];
    forms(true).for_each(|form| core[form.op as usize] = form);
    let extended = || {
        let mut forms: Vec<Form> = forms(false).collect();
        forms.sort_unstable_by_key(|form| form.op as u32);
        forms
    };
    let entries = || grammar::INSTRUCTION_TABLE.iter().collect();
    Grammar { core, extended: LazyLock::new(extended), entries: LazyLock::new(entries) }
});

/// The forms of the core opcodes, or of the others.
fn forms(of_core: bool) -> impl Iterator<Item = Form> {
    let entries = (0..).zip(grammar::INSTRUCTION_TABLE.iter());
    entries
        .filter(move |(_, entry)| ((entry.opcode as usize) < CORE) == of_core)
        .map(|(index, entry)| Form { index, ..Form::of(entry) })
}

/// The grammar's entry for `op`.
pub(crate) fn grammar_of(op: Op) -> &'static grammar::Instruction<'static> {
    GRAMMAR.entries[usize::from(GRAMMAR.form(op as u16).index)]
}

impl Grammar {
    #[inline]
    pub fn form(&self, opcode: u16) -> &Form {
        self.core.get(usize::from(opcode)).unwrap_or_else(|| self.extended_form(opcode))
    }

    #[cold]
    fn extended_form(&self, opcode: u16) -> &Form {
        let found = self.extended.binary_search_by_key(&u32::from(opcode), |form| form.op as u32);
        found.map_or(&UNKNOWN, |index| &self.extended[index])
    }
}

impl Form {
    pub fn is_known(&self) -> bool {
        self.group != Group::Unknown
    }

    /// Whether an instruction can have this many words.
    #[inline]
    pub fn takes(&self, words: u32) -> bool {
        words.wrapping_sub(self.least.into()) <= self.optional.into()
    }

    fn of(instruction: &grammar::Instruction<'_>) -> Form {
        use OperandKind::*;
        let op = instruction.opcode;
        let mut form = Form { op, group: group(op), optional: 0, ..UNKNOWN };
        // Operands stand at known words only until the first one whose length varies.
        let mut is_fixed = true;
        for (position, operand) in instruction.operands.iter().enumerate() {
            let repeats = operand.quantifier == OperandQuantifier::ZeroOrMore;
            let is_id =
                matches!(operand.kind, IdRef | IdScope | IdMemorySemantics | PairIdRefIdRef);
            if is_id && is_fixed && position < 16 {
                form.ids |= if repeats { u16::MAX } else { 1 } << position;
            }
            form.results += u8::from(matches!(operand.kind, IdResultType | IdResult));
            form.least += u8::from(operand.quantifier == OperandQuantifier::One);
            form.optional += u16::from(operand.quantifier == OperandQuantifier::ZeroOrOne);
            is_fixed &= !repeats && !has_parameters(operand.kind);
        }
        let alu = Alu::from_spirv(op);
        Form {
            optional: if is_fixed { form.optional } else { u16::MAX },
            is_of_member: matches!(op, Op::MemberName | Op::MemberDecorate),
            alu,
            pointers: pointers(op),
            ..form
        }
    }
}

/// Whether an operand of this kind can take more than one word.
fn has_parameters(kind: OperandKind) -> bool {
    use OperandKind::*;
    matches!(
        kind,
        LiteralString
            | LiteralContextDependentNumber
            | LiteralSpecConstantOpInteger
            | Decoration
            | ExecutionMode
            | ImageOperands
            | LoopControl
            | MemoryAccess
            | TensorOperands
            | TensorAddressingOperands
    )
}

fn group(op: Op) -> Group {
    match op {
        Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate => Group::Annotation,
        Op::Load => Group::Load,
        Op::Store => Group::Store,
        Op::AccessChain | Op::InBoundsAccessChain => Group::AccessChain,
        Op::CompositeExtract => Group::Extract,
        Op::Label => Group::Label,
        Op::Branch => Group::Branch,
        _ if Alu::from_spirv(op).is_some() => Group::Arithmetic,
        _ if op.is_constant() || op == Op::Undef => Group::Constant,
        _ => Group::Other,
    }
}

fn pointers(op: Op) -> Pointers {
    match op {
        Op::Store | Op::ReturnValue => Pointers::At(1),
        Op::Load | Op::AccessChain | Op::InBoundsAccessChain => Pointers::At(3),
        Op::Select => Pointers::Perhaps { at: [4, 5], words: 6 },
        // Interpolation takes a pointer first, and `modf` and `frexp` take one second.
        Op::ExtInst => Pointers::Perhaps { at: [5, 6], words: u8::MAX },
        Op::Phi => Pointers::Perhaps { at: [3, 5], words: 7 },
        Op::Variable
        | Op::CompositeExtract
        | Op::CompositeConstruct
        | Op::CompositeInsert
        | Op::VectorShuffle
        | Op::Label
        | Op::Branch
        | Op::BranchConditional
        | Op::Switch
        | Op::SelectionMerge
        | Op::LoopMerge
        | Op::Return => Pointers::Nowhere,
        _ if Alu::from_spirv(op).is_some() || Texture::from_spirv(op).is_some() => {
            Pointers::Nowhere
        }
        _ => Pointers::Anywhere,
    }
}
