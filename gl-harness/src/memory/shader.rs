//! The compute shaders of the memory witness, built on a module's own declarations.

use super::declarations::Declarations;
use super::leaves::{Index, Leaf, Step};
use super::obstacle::{Obstacle, unreadable};
use crate::module::literal_at;
use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Error, Operand};
use rspirv::spirv::{self, Capability, Decoration, Op, StorageClass, Word};

/// A shader in which work group `n` makes read number `n` of each of `leaves`, and writes the low
/// words as row `n` of its output. Its size depends on the leaves, not on their arrays' lengths.
pub(super) fn reader(
    declarations: &Declarations,
    leaves: &[Leaf],
    output_binding: u32,
) -> Result<Vec<u32>, Obstacle> {
    let class = declarations.definition(declarations.variable)?.operands[0].unwrap_storage_class();
    let build = || {
        let mut shader = Shader::new(declarations.module.clone(), output_binding)?;
        let row = shader.with_literal(Builder::i_mul, shader.group, leaves.len() as u32)?;
        for (column, leaf) in (0..).zip(leaves) {
            let value = shader.read(declarations.variable, class, leaf)?;
            let at = shader.with_literal(Builder::i_add, row, column)?;
            shader.write(at, value)?;
        }
        shader.finish()
    };
    build().map_err(unreadable)
}

/// A shader that writes the values of `constants` to binding 0.
pub(super) fn constants(
    declarations: &Declarations,
    constants: &[Word],
) -> Result<Vec<u32>, Obstacle> {
    let mut module = declarations.module.clone();
    // The block variable is removed, since it could take binding 0 from the output.
    module.types_global_values.pop();
    module.annotations.retain(|note| note.operands[0] != Operand::IdRef(declarations.variable));
    let mut shader = Shader::new(module, 0).map_err(unreadable)?;
    for (at, &constant) in (0..).zip(constants) {
        let ty =
            declarations.definition(declarations.definition(constant)?.result_type.unwrap_or(0))?;
        let (at, bits) = (shader.literal(at), literal_at(ty, 0).unwrap_or(32));
        let value = shader.low_word(constant, bits);
        value.and_then(|value| shader.write(at, value)).map_err(unreadable)?;
    }
    shader.finish().map_err(unreadable)
}

type Binary = fn(&mut Builder, Word, Option<Word>, Word, Word) -> Result<Word, Error>;

struct Shader {
    builder: Builder,
    uint: Word,
    output: Word,
    /// The work group's number. It is dynamically uniform, so it can index an array of blocks.
    group: Word,
}

impl Shader {
    fn new(module: rspirv::dr::Module, output_binding: u32) -> Result<Shader, Error> {
        let mut b = Builder::new_from_module(module);
        b.set_version(1, 0);
        b.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
        let (uint, words, block) = (b.type_int(32, 0), b.id(), b.id());
        b.type_runtime_array_id(Some(words), uint);
        b.decorate(words, Decoration::ArrayStride, [4u32.into()]);
        b.type_struct_id(Some(block), [words]);
        b.decorate(block, Decoration::BufferBlock, []);
        b.member_decorate(block, 0, Decoration::Offset, [0u32.into()]);
        let pointer = b.type_pointer(None, StorageClass::Uniform, block);
        let output = b.variable(pointer, None, StorageClass::Uniform, None);
        b.decorate(output, Decoration::Binding, [output_binding.into()]);

        let uvec3 = b.type_vector(uint, 3);
        let pointer = b.type_pointer(None, StorageClass::Input, uvec3);
        let groups = b.variable(pointer, None, StorageClass::Input, None);
        b.decorate(groups, Decoration::BuiltIn, [spirv::BuiltIn::WorkgroupId.into()]);

        let void = b.type_void();
        let signature = b.type_function(void, []);
        let main = b.begin_function(void, None, spirv::FunctionControl::NONE, signature)?;
        b.entry_point(spirv::ExecutionModel::GLCompute, main, "main", [groups]);
        b.execution_mode(main, spirv::ExecutionMode::LocalSize, [1, 1, 1]);
        b.begin_block(None)?;
        let groups = b.load(uvec3, None, groups, None, [])?;
        let group = b.composite_extract(uint, None, groups, [0])?;
        Ok(Shader { builder: b, uint, output, group })
    }

    fn literal(&mut self, value: u32) -> Word {
        self.builder.constant_bit32(self.uint, value)
    }

    fn with_literal(&mut self, operation: Binary, left: Word, right: u32) -> Result<Word, Error> {
        let right = self.literal(right);
        operation(&mut self.builder, self.uint, None, left, right)
    }

    /// The value of `index` in this work group. The group's number is read as a mixed-radix number
    /// with a digit for each index, and `earlier` is the weight of this digit.
    fn choose(&mut self, index: Index, earlier: u32) -> Result<Word, Error> {
        let rest = self.with_literal(Builder::u_div, self.group, earlier)?;
        let sample = self.with_literal(Builder::u_mod, rest, index.samples)?;
        if index.samples - 1 == index.last() {
            return Ok(sample);
        }
        let spaced = self.with_literal(Builder::i_mul, sample, index.spacing())?;
        let (last_sample, last) = (self.literal(index.samples - 1), self.literal(index.last()));
        let boolean = self.builder.type_bool();
        let is_last = self.builder.i_equal(boolean, None, sample, last_sample)?;
        self.builder.select(self.uint, None, is_last, last, spaced)
    }

    fn read(&mut self, variable: Word, class: StorageClass, leaf: &Leaf) -> Result<Word, Error> {
        let (mut chain, mut combinations) = (Vec::new(), 1);
        for &step in &leaf.steps {
            match step {
                Step::Member(member) => chain.push(self.literal(member)),
                Step::Index(index) => {
                    chain.push(self.choose(index, combinations)?);
                    combinations *= index.samples;
                }
            }
        }
        let pointer = self.builder.type_pointer(None, class, leaf.scalar_type);
        let pointer = self.builder.access_chain(pointer, None, variable, chain)?;
        let value = self.builder.load(leaf.scalar_type, None, pointer, None, [])?;
        self.low_word(value, leaf.scalar.bits())
    }

    fn low_word(&mut self, value: Word, bits: u32) -> Result<Word, Error> {
        if bits == 64 {
            let pair = self.builder.type_vector(self.uint, 2);
            let halves = self.builder.bitcast(pair, None, value)?;
            return self.builder.composite_extract(self.uint, None, halves, [0]);
        }
        let unsigned = self.builder.type_int(bits, 0);
        let value = self.builder.bitcast(unsigned, None, value)?;
        if bits == 32 { Ok(value) } else { self.builder.u_convert(self.uint, None, value) }
    }

    fn write(&mut self, at: Word, value: Word) -> Result<(), Error> {
        let (zero, b) = (self.literal(0), &mut self.builder);
        let pointer = b.type_pointer(None, StorageClass::Uniform, self.uint);
        let pointer = b.access_chain(pointer, None, self.output, [zero, at])?;
        b.store(pointer, value, None, [])
    }

    fn finish(mut self) -> Result<Vec<u32>, Error> {
        self.builder.ret()?;
        self.builder.end_function()?;
        self.declare_features();
        Ok(self.builder.module().assemble())
    }

    /// Declares the capabilities and extensions that the types call for.
    fn declare_features(&mut self) {
        use Capability::*;
        let mut capabilities =
            vec![Shader, UniformBufferArrayDynamicIndexing, StorageBufferArrayDynamicIndexing];
        let mut extensions = std::collections::BTreeSet::new();
        for global in &self.builder.module_ref().types_global_values {
            let (needed, extension): (&[_], _) = match (global.class.opcode, literal_at(global, 0))
            {
                (Op::TypeInt, Some(8)) => {
                    (&[Int8, UniformAndStorageBuffer8BitAccess], Some("SPV_KHR_8bit_storage"))
                }
                (Op::TypeInt, Some(16)) => {
                    (&[Int16, UniformAndStorageBuffer16BitAccess], Some("SPV_KHR_16bit_storage"))
                }
                (Op::TypeInt, Some(64)) => (&[Int64], None),
                (Op::TypeFloat, Some(16)) => (&[Float16], None),
                (Op::TypeFloat, Some(64)) => (&[Float64], None),
                (Op::Variable, _) if global.operands[0] == StorageClass::StorageBuffer.into() => {
                    (&[], Some("SPV_KHR_storage_buffer_storage_class"))
                }
                _ => continue,
            };
            capabilities.extend(needed);
            extensions.extend(extension);
        }
        capabilities.into_iter().for_each(|capability| self.builder.capability(capability));
        extensions.into_iter().for_each(|extension| self.builder.extension(extension));
    }
}
