//! Compute shaders that are large in one way each.

use anyhow::Result;
use glspv::Target;
use glspv::target::Limit;
use glspv_benches::inputs::Input;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, Operand::LiteralBit32};
use rspirv::spirv::{self, Decoration, StorageClass, Word};

/// Adds `count` of something to a shader, which is in `main` before and after.
type Grow = fn(&mut Sketch, u32) -> Result<()>;

#[derive(Clone, Copy)]
pub struct Shape {
    pub name: &'static str,
    /// The smaller count. The larger is ten times as much.
    pub count: u32,
    grow: Grow,
}

pub const MEMBERS: Shape = Shape { name: "members", count: 1_000, grow: members };
pub const UNIFORMS: Shape = Shape { name: "uniforms", count: 1_000, grow: uniforms };
pub const ALL: [Shape; 9] = [
    MEMBERS,
    UNIFORMS,
    Shape { name: "types", count: 1_000, grow: types },
    Shape {
        name: "functions",
        count: 1_000,
        grow: |sketch, count| functions(sketch, count, false),
    },
    Shape {
        name: "call-chain",
        count: 1_000,
        grow: |sketch, count| functions(sketch, count, true),
    },
    Shape { name: "instructions", count: 10_000, grow: instructions },
    Shape { name: "ifs", count: 10_000, grow: ifs },
    Shape { name: "breaks", count: 10_000, grow: breaks },
    // SPIR-V allows a switch 16,383 cases.
    Shape { name: "switch", count: 1_600, grow: switch },
];

/// `desktop` without its limits.
pub fn roomy_target() -> Target {
    let mut target = Target::desktop();
    Limit::ALL.into_iter().for_each(|limit| target.limits[limit] = i32::MAX as u32);
    target
}

impl Shape {
    pub fn small_and_large(self) -> Result<[Input; 2]> {
        Ok([self.build(self.count, 1)?, self.build(10 * self.count, 1)?])
    }

    /// The module with `count` of its thing, and ids from `first_id` on.
    pub fn build(self, count: u32, first_id: Word) -> Result<Input> {
        let mut sketch = Sketch::begin(first_id)?;
        (self.grow)(&mut sketch, count)?;
        Ok(Input::new(format!("{} {count}", self.name), bytemuck::cast_slice(&sketch.finish()?)))
    }
}

/// A shader that reads a number from a buffer into a local, changes it and writes it back.
struct Sketch {
    b: Builder,
    uint: Word,
    bool: Word,
    /// The type of a pointer to a number in a block.
    in_block: Word,
    zero: Word,
    result: Word,
    total: Word,
}

impl Sketch {
    fn begin(first_id: Word) -> Result<Sketch> {
        let header = Some(dr::ModuleHeader::new(first_id));
        let mut b = Builder::new_from_module(dr::Module { header, ..dr::Module::new() });
        b.set_version(1, 0);
        b.capability(spirv::Capability::Shader);
        b.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
        let (void, uint, bool) = (b.type_void(), b.type_int(32, 0), b.type_bool());
        let in_block = b.type_pointer(None, StorageClass::Uniform, uint);
        let local = b.type_pointer(None, StorageClass::Function, uint);
        let (zero, signature) = (b.constant_bit32(uint, 0), b.type_function(void, []));
        let mut sketch = Sketch { b, uint, bool, in_block, zero, result: 0, total: 0 };
        let buffer = sketch.block("Result", &[uint], Decoration::BufferBlock);

        let b = &mut sketch.b;
        let main = b.begin_function(void, None, spirv::FunctionControl::NONE, signature)?;
        b.entry_point(spirv::ExecutionModel::GLCompute, main, "main", []);
        b.execution_mode(main, spirv::ExecutionMode::LocalSize, [1, 1, 1]);
        b.begin_block(None)?;
        sketch.total = b.variable(local, None, StorageClass::Function, None);
        sketch.result = b.access_chain(in_block, None, buffer, [zero])?;
        sketch.copy(sketch.result, sketch.total)?;
        Ok(sketch)
    }

    fn finish(mut self) -> Result<Vec<u32>> {
        self.copy(self.total, self.result)?;
        self.b.ret()?;
        self.b.end_function()?;
        Ok(self.b.module().assemble())
    }

    /// A struct with a member every 16 bytes.
    fn structure(&mut self, name: &str, members: &[Word]) -> Word {
        let id = self.b.id();
        self.b.type_struct_id(Some(id), members.iter().copied());
        self.b.name(id, name);
        for index in 0..members.len() as u32 {
            self.b.member_name(id, index, format!("member{index}"));
            self.b.member_decorate(id, index, Decoration::Offset, [LiteralBit32(16 * index)]);
        }
        id
    }

    fn block(&mut self, name: &str, members: &[Word], kind: Decoration) -> Word {
        let block = self.structure(name, members);
        self.b.decorate(block, kind, []);
        let pointer = self.b.type_pointer(None, StorageClass::Uniform, block);
        let variable = self.global(pointer, StorageClass::Uniform);
        let binding = LiteralBit32((kind == Decoration::Block).into());
        self.b.decorate(variable, Decoration::Binding, [binding]);
        self.b.decorate(variable, Decoration::DescriptorSet, [LiteralBit32(0)]);
        variable
    }

    fn global(&mut self, pointer: Word, class: StorageClass) -> Word {
        let id = self.b.id();
        let operands = vec![dr::Operand::StorageClass(class)];
        let variable = dr::Instruction::new(spirv::Op::Variable, Some(pointer), Some(id), operands);
        self.b.module_mut().types_global_values.push(variable);
        id
    }

    fn load(&mut self, pointer: Word) -> Result<Word> {
        Ok(self.b.load(self.uint, None, pointer, None, [])?)
    }

    fn copy(&mut self, from: Word, to: Word) -> Result<()> {
        let value = self.load(from)?;
        Ok(self.b.store(to, value, None, [])?)
    }

    /// Adds what `pointer` points at to the total, in four instructions.
    fn add(&mut self, pointer: Word) -> Result<()> {
        let (total, value) = (self.load(self.total)?, self.load(pointer)?);
        let sum = self.b.i_add(self.uint, None, total, value)?;
        Ok(self.b.store(self.total, sum, None, [])?)
    }

    /// Declares a uniform block, and adds up its members, or what is at `rest` within each.
    fn add_block(&mut self, members: &[Word], rest: &[Word]) -> Result<()> {
        let block = self.block("Large", members, Decoration::Block);
        for index in 0..members.len() as u32 {
            let path = [&[self.b.constant_bit32(self.uint, index)], rest].concat();
            let pointer = self.b.access_chain(self.in_block, None, block, path)?;
            self.add(pointer)?;
        }
        Ok(())
    }

    /// An `if` that changes the total, and then goes on or leaves for `exit`.
    fn branch(&mut self, threshold: u32, exit: Option<Word>) -> Result<()> {
        let (total, threshold) =
            (self.load(self.total)?, self.b.constant_bit32(self.uint, threshold));
        let condition = self.b.u_less_than(self.bool, None, total, threshold)?;
        let (then, merge) = (self.b.id(), self.b.id());
        self.b.selection_merge(merge, spirv::SelectionControl::NONE)?;
        self.b.branch_conditional(condition, then, merge, [])?;
        self.b.begin_block(Some(then))?;
        self.add(self.total)?;
        self.jump(exit.unwrap_or(merge), merge)
    }

    /// Ends this block with a branch to `target`, and begins `next`.
    fn jump(&mut self, target: Word, next: Word) -> Result<()> {
        self.b.branch(target)?;
        self.b.begin_block(Some(next))?;
        Ok(())
    }
}

fn members(sketch: &mut Sketch, count: u32) -> Result<()> {
    sketch.add_block(&vec![sketch.uint; count as usize], &[])
}

fn types(sketch: &mut Sketch, count: u32) -> Result<()> {
    let structure = |index| sketch.structure(&format!("Type{index}"), &[sketch.uint]);
    let members: Vec<_> = (0..count).map(structure).collect();
    sketch.add_block(&members, &[sketch.zero])
}

fn uniforms(sketch: &mut Sketch, count: u32) -> Result<()> {
    let pointer = sketch.b.type_pointer(None, StorageClass::UniformConstant, sketch.uint);
    (0..count).try_for_each(|index| {
        let uniform = sketch.global(pointer, StorageClass::UniformConstant);
        sketch.b.name(uniform, format!("uniform{index}"));
        sketch.b.decorate(uniform, Decoration::Location, [LiteralBit32(index)]);
        sketch.add(uniform)
    })
}

/// `main` calls each function, or else only the last, which calls the one before it, and so on.
fn functions(sketch: &mut Sketch, count: u32, is_chain: bool) -> Result<()> {
    let (mut value, uint) = (sketch.load(sketch.total)?, sketch.uint);
    let b = &mut sketch.b;
    let signature = b.type_function(uint, [uint]);
    let (main, block) = (b.selected_function(), b.selected_block());
    b.select_function(None)?;
    let mut functions = Vec::new();
    for _ in 0..count {
        let function = b.begin_function(uint, None, spirv::FunctionControl::NONE, signature)?;
        let parameter = b.function_parameter(uint)?;
        b.begin_block(None)?;
        let factor = match functions.pop_if(|_| is_chain) {
            Some(callee) => b.function_call(uint, None, callee, [parameter])?,
            None => parameter,
        };
        let product = b.i_mul(uint, None, factor, parameter)?;
        b.ret_value(product)?;
        b.end_function()?;
        functions.push(function);
    }
    b.select_function(main)?;
    b.select_block(block)?;
    for function in functions {
        value = b.function_call(uint, None, function, [value])?;
    }
    Ok(b.store(sketch.total, value, None, [])?)
}

fn instructions(sketch: &mut Sketch, count: u32) -> Result<()> {
    (0..count / 4).try_for_each(|_| sketch.add(sketch.result))
}

fn ifs(sketch: &mut Sketch, count: u32) -> Result<()> {
    (0..count).try_for_each(|index| sketch.branch(index, None))
}

fn breaks(sketch: &mut Sketch, count: u32) -> Result<()> {
    let [header, body, latch, exit] = std::array::from_fn(|_| sketch.b.id());
    sketch.jump(header, header)?;
    sketch.b.loop_merge(exit, latch, spirv::LoopControl::NONE, [])?;
    sketch.jump(body, body)?;
    (0..count).try_for_each(|index| sketch.branch(index, Some(exit)))?;
    sketch.jump(latch, latch)?;
    sketch.add(sketch.total)?;
    sketch.jump(header, exit)
}

fn switch(sketch: &mut Sketch, count: u32) -> Result<()> {
    let (selector, merge) = (sketch.load(sketch.total)?, sketch.b.id());
    let cases: Vec<_> = (0..count).map(|value| (LiteralBit32(value), sketch.b.id())).collect();
    sketch.b.selection_merge(merge, spirv::SelectionControl::NONE)?;
    sketch.b.switch(selector, merge, cases.iter().cloned())?;
    for (_, label) in cases {
        sketch.b.begin_block(Some(label))?;
        sketch.add(sketch.total)?;
        sketch.b.branch(merge)?;
    }
    sketch.b.begin_block(Some(merge))?;
    Ok(())
}
