//! Mutations that know SPIR-V's grammar, so that each one breaks a rule of meaning or none at all.

use fastrand::Rng;
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind, OperandQuantifier};
use rspirv::spirv::{self, Decoration, ExecutionMode, Op};

const HEADER: usize = 5;

macro_rules! kinds {
    ($($kind:ident)*) => {
        /// What a mutation changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Kind { $($kind),* }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$kind),*];
        }
    };
}

kinds! {
    IdOfSameType IdOfSameOpcode AnyId ResultType Opcode ExtendedOpcode Enumerant Mask Literal
    ConstantValue ScopeOrSemantics TypeOperand ImageOperand Decoration DecorationTarget
    NewDecoration BuiltIn StorageClass Capability NoCapability Mode Stage MergeTarget BranchTarget
    Delete Duplicate Move
}

#[derive(Clone)]
struct Instruction {
    op: Op,
    /// The words after the first.
    words: Vec<u32>,
}

impl Instruction {
    /// What each word is. The parameters of an enumerant count as literals, or for an image as ids.
    fn kinds(&self) -> Vec<OperandKind> {
        use OperandKind::*;
        let mut kinds = Vec::new();
        for operand in INSTRUCTION_TABLE.get(self.op).operands {
            let rest: &[OperandKind] = match operand.kind {
                LiteralString => &[LiteralString],
                PairLiteralIntegerIdRef => &[LiteralInteger, IdRef],
                PairIdRefIdRef => &[IdRef],
                _ if operand.quantifier == OperandQuantifier::ZeroOrMore => {
                    std::slice::from_ref(&operand.kind)
                }
                kind => {
                    kinds.push(kind);
                    continue;
                }
            };
            kinds.extend(rest.iter().cycle().take(self.words.len()));
        }
        let takes_ids = matches!(kinds.last(), Some(ImageOperands | LiteralSpecConstantOpInteger));
        kinds.resize(self.words.len(), if takes_ids { IdRef } else { LiteralInteger });
        kinds
    }

    /// Its result type, if it has one, and its result.
    fn result(&self) -> Option<(Option<u32>, u32)> {
        let position = INSTRUCTION_TABLE
            .get(self.op)
            .operands
            .iter()
            .position(|operand| operand.kind == OperandKind::IdResult)?;
        Some(((position == 1).then_some(self.words[0]), self.words[position]))
    }
}

/// A valid module, ready to be mutated any number of times.
#[derive(Clone)]
pub struct Original {
    header: [u32; HEADER],
    instructions: Vec<Instruction>,
    /// The instruction, position and kind of each word.
    operands: Vec<(usize, usize, OperandKind)>,
}

impl Original {
    pub fn new(bytes: &[u8]) -> Original {
        let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
        let (&header, mut rest) = words.split_first_chunk().unwrap();
        let (mut instructions, mut operands) = (Vec::new(), Vec::new());
        while let Some(&first) = rest.first() {
            let words = rest.split_off(..first as usize >> 16).unwrap()[1..].to_vec();
            let instruction = Instruction { op: Op::from_u32(first & 0xFFFF).unwrap(), words };
            if !matches!(
                instruction.op,
                Op::Name | Op::MemberName | Op::Source | Op::SourceExtension
            ) {
                let kinds = instruction.kinds().into_iter().enumerate();
                operands.extend(kinds.map(|(position, kind)| (instructions.len(), position, kind)));
            }
            instructions.push(instruction);
        }
        Original { header, instructions, operands }
    }

    /// The module with one change of `kind`, unless it has no place for that.
    pub fn mutant(&self, kind: Kind, rng: &mut Rng) -> Option<Vec<u8>> {
        let mut mutator =
            Mutator { original: self, header: self.header, all: self.instructions.clone(), rng };
        mutator.apply(kind)?;
        let bytes = assemble(mutator.header, &mutator.all);
        (bytes != assemble(self.header, &self.instructions)).then_some(bytes)
    }
}

fn assemble(header: [u32; HEADER], instructions: &[Instruction]) -> Vec<u8> {
    let mut words = header.to_vec();
    for Instruction { op, words: operands } in instructions {
        words.push((operands.len() as u32 + 1) << 16 | *op as u32);
        words.extend(operands);
    }
    bytemuck::cast_slice(&words).to_vec()
}

struct Mutator<'a> {
    original: &'a Original,
    header: [u32; HEADER],
    all: Vec<Instruction>,
    rng: &'a mut Rng,
}

impl Mutator<'_> {
    fn apply(&mut self, kind: Kind) -> Option<()> {
        use OperandKind as K;
        let is_id = |op: Op, kind| kind == K::IdRef && !op.is_annotation();
        match kind {
            Kind::IdOfSameType => self.swap_id(is_id, |old, new| {
                old.result().unwrap().0.is_some()
                    && old.result().unwrap().0 == new.result().unwrap().0
            }),
            Kind::IdOfSameOpcode => self.swap_id(is_id, |old, new| old.op == new.op),
            Kind::AnyId => self.swap_id(is_id, |_, _| true),
            Kind::ResultType => {
                self.swap_id(|_, kind| kind == K::IdResultType, |_, new| new.op.is_type())
            }
            Kind::DecorationTarget => self.swap_id(
                |op, kind| op.is_annotation() && kind == K::IdRef,
                |_, new| {
                    matches!(new.op, Op::Variable | Op::TypeStruct | Op::TypeArray | Op::Constant)
                },
            ),
            Kind::MergeTarget => self.swap_label(&[Op::SelectionMerge, Op::LoopMerge]),
            Kind::BranchTarget => self.swap_label(&[Op::Branch, Op::BranchConditional, Op::Switch]),
            Kind::Opcode => self.opcode(),
            Kind::ExtendedOpcode => {
                self.change(|_, kind| kind == K::LiteralExtInstInteger, |rng, _| rng.u32(1..82))
            }
            Kind::Enumerant => self.change(
                |_, kind| {
                    matches!(
                        kind,
                        K::Dim
                            | K::ImageFormat
                            | K::GroupOperation
                            | K::MemoryModel
                            | K::LiteralSpecConstantOpInteger
                    )
                },
                |rng, old| if rng.bool() { nearby(rng, old) } else { rng.u32(..42) },
            ),
            Kind::Mask => self.change(
                |_, kind| {
                    matches!(
                        kind,
                        K::ImageOperands
                            | K::MemoryAccess
                            | K::LoopControl
                            | K::SelectionControl
                            | K::FunctionControl
                    )
                },
                |rng, old| if rng.bool() { old ^ 1 << rng.u32(..14) } else { 1 << rng.u32(..8) },
            ),
            Kind::Literal => {
                self.change(|op, kind| kind == K::LiteralInteger && !op.is_type(), nearby)
            }
            Kind::TypeOperand => {
                self.change(|op, kind| kind == K::LiteralInteger && op.is_type(), nearby)
            }
            Kind::ConstantValue => {
                self.change(|_, kind| kind == K::LiteralContextDependentNumber, nearby)
            }
            Kind::ScopeOrSemantics => self.scope_or_semantics(),
            Kind::ImageOperand => self.image_operand(),
            Kind::Decoration => {
                let (at, position) = self.operand(|_, kind| kind == K::Decoration)?;
                let decoration = self.decoration();
                self.all[at].words.splice(position.., decoration);
                Some(())
            }
            Kind::NewDecoration => {
                let decoration = self.decoration();
                self.decorate(decoration)
            }
            Kind::BuiltIn => self.built_in(),
            Kind::StorageClass => self.storage_class(),
            Kind::Capability => self.change(
                |_, kind| kind == K::Capability,
                |rng, _| enumerant(rng, spirv::Capability::from_u32) as u32,
            ),
            Kind::NoCapability => self
                .instruction(|it| matches!(it.op, Op::Capability | Op::Extension))
                .map(|at| _ = self.all.remove(at)),
            Kind::Mode => self.mode(),
            Kind::Stage => {
                if self.rng.bool() {
                    self.all.retain(|instruction| instruction.op != Op::ExecutionMode);
                }
                let at = self.instruction(|it| it.op == Op::EntryPoint)?;
                self.all[at].words[0] = self.rng.u32(..6);
                Some(())
            }
            Kind::Delete | Kind::Duplicate | Kind::Move => {
                let (at, _) = self.operand(|_, _| true)?;
                let (instruction, near) =
                    (self.all[at].clone(), (at + self.rng.usize(..17)).saturating_sub(8));
                if kind != Kind::Duplicate {
                    self.all.remove(at);
                }
                if kind != Kind::Delete {
                    self.all.insert(near.min(self.all.len()), instruction);
                }
                Some(())
            }
        }
    }

    fn instruction(&mut self, is_wanted: impl Fn(&Instruction) -> bool) -> Option<usize> {
        let wanted: Vec<usize> =
            (0..self.all.len()).filter(|&at| is_wanted(&self.all[at])).collect();
        self.rng.choice(wanted)
    }

    /// The instruction and position of a word that `is_wanted`.
    fn operand(&mut self, is_wanted: impl Fn(Op, OperandKind) -> bool) -> Option<(usize, usize)> {
        let wanted = self
            .original
            .operands
            .iter()
            .filter(|&&(at, _, kind)| is_wanted(self.all[at].op, kind));
        self.rng.choice(wanted.collect::<Vec<_>>()).map(|&(at, position, _)| (at, position))
    }

    fn definition(&self, id: u32) -> Option<usize> {
        self.all.iter().position(|it| it.result().is_some_and(|result| result.1 == id))
    }

    fn change(
        &mut self,
        is_wanted: impl Fn(Op, OperandKind) -> bool,
        new: impl Fn(&mut Rng, u32) -> u32,
    ) -> Option<()> {
        let (at, position) = self.operand(is_wanted)?;
        self.all[at].words[position] = new(self.rng, self.all[at].words[position]);
        Some(())
    }

    fn swap_id(
        &mut self,
        is_wanted: impl Fn(Op, OperandKind) -> bool,
        is_like: impl Fn(&Instruction, &Instruction) -> bool,
    ) -> Option<()> {
        let (at, position) = self.operand(is_wanted)?;
        let old = self.all[self.definition(self.all[at].words[position])?].clone();
        let new = self.instruction(|new| new.result().is_some() && is_like(&old, new))?;
        self.all[at].words[position] = self.all[new].result()?.1;
        Some(())
    }

    /// Most labels are of other functions or far away, so this takes one of the nearest.
    fn swap_label(&mut self, ops: &[Op]) -> Option<()> {
        let (at, position) =
            self.operand(|op, kind| ops.contains(&op) && kind == OperandKind::IdRef)?;
        let labels: Vec<usize> =
            (0..self.all.len()).filter(|&at| self.all[at].op == Op::Label).collect();
        let near =
            (labels.partition_point(|&label| label < at) + self.rng.usize(..11)).saturating_sub(3);
        self.all[at].words[position] = self.all[*labels.get(near)?].words[0];
        Some(())
    }

    /// Another opcode of a nearby number that takes the same kinds of operand.
    fn opcode(&mut self) -> Option<()> {
        let at = self.instruction(|it| {
            !it.op.is_annotation()
                && !matches!(
                    it.op,
                    Op::Name
                        | Op::MemberName
                        | Op::Label
                        | Op::Load
                        | Op::Store
                        | Op::Variable
                        | Op::Constant
                        | Op::TypePointer
                )
        })?;
        let old = &self.all[at];
        let numbers = (old.op as u32).saturating_sub(24)..old.op as u32 + 24;
        let fits = |&op: &Op| {
            let needed = INSTRUCTION_TABLE
                .get(op)
                .operands
                .iter()
                .filter(|operand| operand.quantifier == OperandQuantifier::One);
            needed.count() <= old.words.len()
                && Instruction { op, ..old.clone() }.kinds() == old.kinds()
        };
        let others: Vec<Op> = numbers.filter_map(Op::from_u32).filter(fits).collect();
        self.all[at].op = self.rng.choice(others)?;
        Some(())
    }

    /// A constant of its own, so that nothing else changes with it.
    fn scope_or_semantics(&mut self) -> Option<()> {
        let (at, position) = self.operand(|_, kind| {
            matches!(kind, OperandKind::IdScope | OperandKind::IdMemorySemantics)
        })?;
        let old = self.definition(self.all[at].words[position])?;
        let (mut constant, id) = (self.all[old].clone(), self.header[3]);
        self.header[3] += 1;
        let value = if self.rng.bool() {
            self.rng.u32(..8)
        } else {
            constant.words.get(2)? ^ 1 << self.rng.u32(..17)
        };
        constant.words.splice(1.., [id, value]);
        self.all[at].words[position] = id;
        self.all.insert(old, constant);
        Some(())
    }

    fn image_operand(&mut self) -> Option<()> {
        let takes_them = |op| {
            INSTRUCTION_TABLE
                .get(op)
                .operands
                .iter()
                .position(|operand| operand.kind == OperandKind::ImageOperands)
        };
        let at = self.instruction(|it| takes_them(it.op).is_some())?;
        let constant =
            self.instruction(|it| matches!(it.op, Op::Constant | Op::ConstantComposite))?;
        let (position, id, bit) =
            (takes_them(self.all[at].op)?, self.all[constant].words[1], self.rng.u32(..8));
        let words = &mut self.all[at].words;
        if self.rng.bool() || words.len() == position {
            words.splice(position.., [0]);
        }
        const GRADIENTS: u32 = 2;
        let earlier = words[position] & ((1 << bit) - 1);
        let place = position + 1 + (earlier.count_ones() + (earlier >> GRADIENTS & 1)) as usize;
        words[position] |= 1 << bit;
        words.splice(place..place, vec![id; 1 + usize::from(bit == GRADIENTS)]);
        Some(())
    }

    /// A decoration with its operands.
    fn decoration(&mut self) -> Vec<u32> {
        let decoration = enumerant(self.rng, Decoration::from_u32);
        self.with_parameters(decoration as u32, decoration.into())
    }

    fn with_parameters(&mut self, number: u32, operand: rspirv::dr::Operand) -> Vec<u32> {
        let parameters = operand
            .additional_operands()
            .into_iter()
            .map(|_| [0, 1, 2, 3, 4, 16][self.rng.usize(..6)]);
        [number].into_iter().chain(parameters).collect()
    }

    fn decorate(&mut self, decoration: Vec<u32>) -> Option<()> {
        let wanted = [Some(Op::Variable), Some(Op::TypeStruct), None][self.rng.usize(..3)];
        let target =
            self.instruction(|it| it.result().is_some() && wanted.is_none_or(|op| it.op == op))?;
        let (target, mut op) = (&self.all[target], Op::Decorate);
        let mut words = vec![target.result()?.1];
        if target.op == Op::TypeStruct && self.rng.u8(..4) > 0 {
            words.push(self.rng.choice(0..target.words.len() as u32 - 1)?);
            op = Op::MemberDecorate;
        }
        words.extend(decoration);
        let first_type = self.all.iter().position(|it| it.op.is_type())?;
        self.all.insert(first_type, Instruction { op, words });
        Some(())
    }

    fn built_in(&mut self) -> Option<()> {
        let decoration =
            [Decoration::BuiltIn as u32, enumerant(self.rng, spirv::BuiltIn::from_u32) as u32];
        if self.rng.bool() {
            return self.decorate(decoration.to_vec());
        }
        let at = self.instruction(|it| {
            let number = it.words.iter().nth_back(1).copied().and_then(Decoration::from_u32);
            it.op.is_annotation()
                && it.words.len() > 2
                && matches!(number, Some(Decoration::BuiltIn | Decoration::Location))
        })?;
        let words = &mut self.all[at].words;
        words.splice(words.len() - 2.., decoration);
        Some(())
    }

    /// Changes one variable and its type, or everything of one class, which keeps access chains sound.
    fn storage_class(&mut self) -> Option<()> {
        let variable = self.instruction(|it| {
            it.op == Op::Variable && it.words[2] != spirv::StorageClass::Function as u32
        })?;
        let (ty, old, new) =
            (self.all[variable].words[0], self.all[variable].words[2], self.rng.u32(..13));
        let is_wholesale = self.rng.bool();
        for &(at, position, kind) in &self.original.operands {
            let words = &mut self.all[at].words;
            if kind == OperandKind::StorageClass
                && words[position] == old
                && (is_wholesale || words[0] == ty)
            {
                words[position] = new;
            }
        }
        Some(())
    }

    fn mode(&mut self) -> Option<()> {
        let entry = self.instruction(|it| it.op == Op::EntryPoint)?;
        let mode = enumerant(self.rng, ExecutionMode::from_u32);
        let words =
            [vec![self.all[entry].words[1]], self.with_parameters(mode as u32, mode.into())]
                .concat();
        if let Some(old) =
            self.instruction(|it| it.op == Op::ExecutionMode).filter(|_| self.rng.bool())
        {
            self.all.remove(old);
        }
        self.all.insert(entry + 1, Instruction { op: Op::ExecutionMode, words });
        Some(())
    }
}

fn nearby(rng: &mut Rng, old: u32) -> u32 {
    match rng.u8(..8) {
        0 | 1 => old ^ 1,
        2 => old.wrapping_mul(2),
        3 => old / 2,
        4 => old.wrapping_add_signed(rng.i32(-4..=4)),
        5 => [255, 65536, 1 << 31, u32::MAX][rng.usize(..4)],
        _ => rng.u32(..5),
    }
}

/// Three times in four one of SPIR-V 1.0's, and otherwise an extension's.
fn enumerant<T>(rng: &mut Rng, from_number: fn(u32) -> Option<T>) -> T {
    let numbers = if rng.u8(..4) > 0 { 0..70 } else { 4400..5700 };
    std::iter::repeat_with(|| from_number(rng.u32(numbers.clone()))).flatten().next().unwrap()
}
