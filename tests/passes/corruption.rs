//! Whatever a pass does to IR, validating, tidying and printing it do not panic.

use crate::samples::{self, assert_round_trip, parse};
use crate::support::seeds;
use fastrand::Rng;
use glspv::Stage;
use glspv::ir::*;
use glspv_linker::passes::check_edit;
use glspv_linker::translation::{DeclaringConstants, name_at};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Makes handles that are often in range, often just past it, and sometimes far away.
struct Corrupter<'a> {
    rng: Rng,
    /// Gives types, names and other things that cannot be made from a number: the IR itself, or another.
    donor: &'a Executable,
}

impl<'a> Corrupter<'a> {
    fn number(&mut self) -> u32 {
        match self.rng.u8(..8) {
            0 => self.rng.choice([1 << 30, (1 << 30) - 1, 1 << 31, u32::MAX]).unwrap(),
            1 | 2 => self.rng.u32(..64),
            _ => self.rng.u32(..6),
        }
    }

    fn handle<H: Handle>(&mut self) -> H {
        H::from_index(self.number() as usize)
    }

    fn handles<H: Handle>(&mut self) -> Vec<H> {
        (0..self.rng.u8(..4)).map(|_| self.handle()).collect()
    }

    fn numbers(&mut self) -> Vec<u32> {
        (0..self.rng.u8(..4)).map(|_| self.number()).collect()
    }

    fn value(&mut self) -> Value {
        if self.rng.u8(..4) == 0 { self.handle::<Constant>().into() } else { self.handle() }
    }

    fn span(&mut self) -> Span {
        Span { start: self.number(), len: self.number() }
    }

    fn name(&mut self) -> Name {
        if self.rng.bool() { name_at(self.span()) } else { self.donated_function().name }
    }

    fn qualifiers(&mut self) -> Qualifiers {
        Qualifiers::from_bits_retain(1 << self.rng.u32(..32))
    }

    fn donated_function(&mut self) -> &'a FunctionData {
        self.rng.choice(self.donor.functions.values()).unwrap()
    }

    fn donated_instruction(&mut self) -> Option<Instruction> {
        let instructions = self.donated_function().instructions.values();
        self.rng.choice(instructions).copied()
    }

    fn shape(&mut self) -> Shape {
        let scalar = self.rng.choice(Scalar::ALL).unwrap();
        Shape { scalar, rows: self.rng.u8(1..=5), columns: self.rng.u8(1..=5) }
    }

    fn ty(&mut self) -> Type {
        let donated = match self.rng.u8(..4) {
            0 => Some(Type::numeric(self.shape())),
            1 => self.rng.choice(self.donor.declarations.variables.values()).map(|data| data.ty),
            _ => self.donated_instruction().map(|instruction| instruction.ty),
        };
        donated.unwrap_or(Type::VOID)
    }

    fn op(&mut self) -> Op {
        let (atomic, sources) = (self.rng.choice(Atomic::ALL).unwrap(), self.rng.u16(..));
        match (self.rng.u8(..16), self.donated_instruction().map_or(Op::Load, |data| data.op)) {
            (0, _) => Op::Variable(self.handle()),
            (1, _) => Op::Local(self.handle()),
            (2, _) => Op::Call(self.handle()),
            (3, _) => Op::Phi(self.span()),
            (4, _) => Op::Member(self.number()),
            (5, _) => Op::Parameter(self.number()),
            (6, _) => Op::BlockLoad(self.handle()),
            (7, _) => Op::BlockAtomic(self.handle(), *atomic),
            (8, _) => Op::Shuffle([(); 4].map(|()| self.number() as u8)),
            (9, _) => Op::Intrinsic(*self.rng.choice(Intrinsic::ALL).unwrap(), None),
            (10, _) => {
                self.rng.choice([Op::Element, Op::Cast, Op::TextureOf, Op::CombineSampler]).unwrap()
            }
            (11, Op::Texture(texture)) => {
                Op::Texture(Texture { sources: Sources::from_bits_retain(sources), ..texture })
            }
            (_, donated) => donated,
        }
    }

    fn exit(&mut self) -> Exit {
        let (value, first, second) = (self.value(), self.handle(), self.handle());
        match self.rng.u8(..6) {
            0 => Exit::Branch(first),
            1 => Exit::If { condition: value, then: first, otherwise: second },
            2 => Exit::Switch { selector: value, default: first, cases: self.span() },
            3 => Exit::Return(self.rng.bool().then_some(value)),
            4 => Exit::Discard,
            _ => Exit::Unreachable,
        }
    }

    fn merge(&mut self) -> Merge {
        let (merge, continuing, hint) = (self.handle(), self.handle(), Hint::None);
        let merges = [
            Merge::None,
            Merge::Selection { merge, hint },
            Merge::Loop { merge, continuing, hint },
        ];
        self.rng.choice(merges).unwrap()
    }

    fn new_type(&mut self, types: &mut Types) -> Type {
        let (inner, sized_by) = (self.ty(), self.rng.bool().then(|| self.handle()));
        match self.rng.u8(..6) {
            0 => types.intern(Kind::Array(Array {
                element: inner,
                length: self.number(),
                stride: 0,
                sized_by,
            })),
            1 => types.pointer(self.rng.choice(Mode::ALL).unwrap(), inner),
            2 => (0..self.rng.u32(..300)).fold(inner, |element, _| types.array(element, 1, 0)),
            3 => types
                .intern(Kind::Numeric(self.shape(), MatrixLayout { stride: 16, row_major: true })),
            4 => {
                let mut member = Member::new(self.name(), inner);
                member.qualifiers = self.qualifiers();
                types.add_struct(self.name(), self.rng.bool(), &[member])
            }
            _ => {
                let donated = &self.donor.declarations.types;
                let members = donated.members_of(donated.without_arrays(inner).0);
                types.add_struct(Name::default(), false, members)
            }
        }
    }

    fn new_constant(&mut self, constants: &mut Constants) -> Constant {
        let (parts, bits) = (self.handles(), self.rng.u64(..) >> self.rng.u32(..64));
        let literals =
            [Literal::Composite(&parts), Literal::Scalar(bits), Literal::Null, Literal::Undefined];
        let constant = constants.add(self.ty(), self.rng.choice(literals).unwrap());
        let recipe = match self.rng.u8(..10) {
            0 => Recipe::Settable { id: self.number(), name: self.name() },
            1 => Recipe::Composite,
            2 => Recipe::Alu(*self.rng.choice(Alu::ALL).unwrap(), self.handles()),
            3 => Recipe::Extract(self.handle(), self.numbers()),
            4 => Recipe::Insert {
                part: self.handle(),
                whole: self.handle(),
                indices: self.numbers(),
            },
            5 => Recipe::Shuffle(self.handle(), self.handle(), self.numbers()),
            _ => return constant,
        };
        constants.add_specialized(constant, recipe)
    }

    /// Changes valid IR through a method. These follow handles, so they come before other changes.
    fn call_method(&mut self, executable: &mut Executable) -> Option<()> {
        let handle = self.rng.choice(Vec::from_iter(executable.functions.handles()))?;
        let function = &mut executable.functions[handle];
        let value = self.rng.choice(Vec::from_iter(function.scheduled()))?;
        let (other, block) = (self.value(), self.handle());
        let operands = Vec::from_iter((0..self.rng.u8(..5)).map(|_| self.value()));
        match self.rng.u8(..8) {
            0 => function.set_incoming(
                value,
                &Vec::from_iter(operands.into_iter().map(|value| (block, value))),
            ),
            1 => function
                .retarget(self.rng.choice(Vec::from_iter(function.blocks.handles()))?, |_| block),
            2 | 3 => {
                let position = self.rng.choice(0..function.operands(value).len())?;
                let operand = self.rng.choice([value, other])?;
                executable.editor(handle).set_operand(value, position, operand);
            }
            4 => {
                function.instructions[value].ty = self.new_type(&mut executable.declarations.types)
            }
            choice => {
                let constant = (choice == 5)
                    .then(|| self.new_constant(&mut executable.declarations.constants));
                let edit = |editor: &mut Editor<'_>, visited| {
                    Ok(match (visited == value, choice) {
                        (false, _) => Edit::Keep,
                        (true, 6) => Edit::Replace(editor.emit(self.op(), self.ty(), &operands)),
                        (true, _) => constant.map_or(Edit::Remove, |new| Edit::Replace(new.into())),
                    })
                };
                executable.editor(handle).rewrite(edit).unwrap();
            }
        }
        Some(())
    }

    fn set_field(&mut self, executable: &mut Executable) -> Option<()> {
        match self.rng.u8(..6) {
            0 => self.set_table(executable),
            1 => self.set_entry_field(executable),
            2 => {
                let variable = self.rng.choice(executable.declarations.variables.values_mut())?;
                match self.rng.u8(..5) {
                    0 => variable.name = self.name(),
                    1 => variable.ty = self.ty(),
                    2 => variable.mode = self.rng.choice(Mode::ALL)?,
                    3 => variable.qualifiers = self.qualifiers(),
                    _ => variable.initializer = Some(self.handle()),
                }
                Some(())
            }
            _ => {
                let function = self.rng.choice(executable.functions.values_mut())?;
                self.set_function_field(function)
            }
        }
    }

    fn set_table(&mut self, executable: &mut Executable) -> Option<()> {
        let (declarations, donor) = (&mut executable.declarations, self.donor.clone());
        match self.rng.u8(..9) {
            0 => declarations.names = donor.declarations.names,
            1 => declarations.types = donor.declarations.types,
            2 => declarations.constants = donor.declarations.constants,
            3 => declarations.variables = donor.declarations.variables,
            4 => declarations.variables.retain(|_| self.rng.bool()),
            5 => executable.functions.retain(|_| self.rng.bool()),
            6 => executable.functions.values_mut().reverse(),
            7 => _ = executable.functions.push(self.donated_function().clone()),
            _ => {
                executable.block_slots =
                    Arena::filled(Some(BlockSlot { index: 0, size: None }), self.rng.usize(..8))
            }
        }
        Some(())
    }

    fn set_entry_field(&mut self, executable: &mut Executable) -> Option<()> {
        let entry = &mut executable.entry;
        match self.rng.u8(..9) {
            0 => executable.name = self.name(),
            1 => executable.capabilities.clear(),
            2 => *entry = self.donor.entry.clone(),
            3 => entry.stage = self.rng.choice(Stage::ALL)?,
            4 => {
                entry.work_group_size =
                    Some([Extent { size: self.number(), sized_by: Some(self.handle()) }; 3])
            }
            5 => entry.uses.push(Use::of_whole(self.handle())),
            6 => entry.uses.retain(|_| self.rng.bool()),
            7 => self.rng.choice(&mut entry.uses)?.members = self.rng.u16(..),
            _ => self.rng.choice(&mut entry.uses)?.file = self.name(),
        }
        Some(())
    }

    fn set_function_field(&mut self, function: &mut FunctionData) -> Option<()> {
        let FunctionData { instructions, blocks, locals, .. } = function;
        match self.rng.u8(..17) {
            0 => function.name = self.name(),
            1 => function.parameters.push(self.ty()),
            2 => function.result = self.ty(),
            3 => function.entry = self.handle(),
            4 => {
                *self.rng.choice(locals.values_mut())? =
                    LocalData { name: self.name(), ty: self.ty() }
            }
            5 => locals.retain(|_| self.rng.bool()),
            6 => blocks.retain(|_| self.rng.bool()),
            7 => instructions.retain(|_| self.rng.u8(..8) > 0),
            8 => _ = blocks.push(BlockData { body: self.span(), ..BlockData::empty(self.exit()) }),
            9 => self.rng.choice(blocks.values_mut())?.body = self.span(),
            10 => self.rng.choice(blocks.values_mut())?.merge = self.merge(),
            11 => self.rng.choice(blocks.values_mut())?.exit = self.exit(),
            12 => self.rng.choice(instructions.values_mut())?.op = self.op(),
            13 => self.rng.choice(instructions.values_mut())?.ty = self.ty(),
            14 => self.rng.choice(instructions.values_mut())?.operands = self.span(),
            15 => self.rng.choice(instructions.values_mut())?.qualifiers = self.qualifiers(),
            _ => *self.rng.choice(instructions.values_mut())? = self.donated_instruction()?,
        }
        Some(())
    }
}

/// Whether `executable` is valid. It must get through all that may meet invalid IR either way.
fn exercise(mut executable: Executable) -> bool {
    let (verdict, text) = (executable.validate(), executable.to_string());
    assert_eq!(verdict.is_err(), text.starts_with("; error["));
    if verdict.is_ok() {
        assert_round_trip(&executable);
    }
    match check_edit(&mut executable, "corrupt") {
        Ok(()) => assert_round_trip(&executable),
        Err(fault) => {
            assert!(verdict.is_err(), "{fault}\n{text}");
            assert!(fault.message.contains("the pass `corrupt`"));
        }
    }
    verdict.is_ok()
}

#[test]
fn corrupt_ir_is_refused_without_a_panic() {
    let originals = Vec::from_iter(samples::all().iter().map(|text| parse(text)));
    let (mut accepted, mut refused) = (0, 0);
    for seed in seeds(6000) {
        let mut rng = Rng::with_seed(seed);
        let original = rng.choice(&originals).unwrap();
        let donor = if rng.bool() { original } else { rng.choice(&originals).unwrap() };
        let (calls_method, more) = (rng.u8(..3) == 0, rng.u8(..8).saturating_sub(5));
        let (mut corrupter, mut executable) = (Corrupter { rng, donor }, original.clone());
        if calls_method {
            corrupter.call_method(&mut executable);
        }
        for _ in 0..more + u8::from(!calls_method) {
            corrupter.set_field(&mut executable);
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| exercise(executable)));
        let is_valid = outcome.unwrap_or_else(|_| panic!("seed {seed}"));
        *if is_valid { &mut accepted } else { &mut refused } += 1;
    }
    println!("{refused} refused, {accepted} still valid");
    assert!(accepted > 0 && refused > accepted);
}

const CHAIN: &str = "compute main
private @list: [uint; 2]
function main() -> void {
entry:
  branch next
next:
  %list: &private [uint; 2] = variable @list
  %first: &private uint = element %list, 0u
  store %first, 1u
  return
}";

/// Valid IR with an access in its second block, and the handle of the `element` that leads there.
fn chain() -> (Executable, Value) {
    let executable = parse(CHAIN);
    let main = &executable.functions[executable.entry_function()];
    let element = main.scheduled().find(|&value| main.op(value) == Some(Op::Element)).unwrap();
    (executable, element)
}

#[test]
fn a_deref_chain_that_is_a_cycle_is_refused_after_a_pass() {
    let (mut executable, element) = chain();
    executable.entry_editor().set_operand(element, 0, element);
    let message = check_edit(&mut executable, "knot").unwrap_err().message;
    assert_eq!(
        message,
        "after the pass `knot`, an operand is not defined on every path to its use"
    );
}

#[test]
fn uses_that_miss_a_variable_are_refused_until_they_are_tidied() {
    let (mut executable, _) = chain();
    executable.entry.uses.clear();
    let message = executable.validate().unwrap_err().message;
    assert_eq!(message, "code names the variable `list`, which the entry point's uses miss");
    check_edit(&mut executable, "forget").unwrap();
    assert_eq!(executable.entry.uses.len(), 1);
}

#[test]
fn ir_without_functions_is_refused() {
    let (mut executable, _) = chain();
    executable.functions = Arena::default();
    assert_eq!(executable.to_string(), "; error[invalid-code]: there is no function\n");
}

#[test]
fn invalid_ir_whose_handles_are_sound_is_printed_below_its_error() {
    let (mut executable, element) = chain();
    executable.functions.values_mut()[0].instructions[element].op = Op::Copy;
    let text = executable.to_string();
    assert!(text.starts_with("; error[invalid-code]: `copy` cannot give"), "{text}");
    assert!(text.contains("  %1: &private uint = copy %0, 0u\n"), "{text}");
}
