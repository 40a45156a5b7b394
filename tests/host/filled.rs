//! Random blocks are filled in three ways, and a shader on the real driver reads every number back.

use crate::property::Choices;
use crate::readers::{self, Leaf, OUTPUT, RUNTIME_LENGTH};
use crate::{compilers, support, types};
use glspv::Stage;
use glspv::host::{Block, Component, Field, Language, Reflection, StructOptions};
use glspv::ir::layout::major_vectors;
use glspv::ir::{MatrixLayout, Scalar, Shape};
use glspv_harness::{Context, DriverProgram, Input, SpirvStage, tools};

/// How many programs share one run of each compiler.
const BATCH: usize = 50;

/// A leaf, and the number for each of its components.
type Filled = (Leaf, Vec<f64>);

struct Case {
    seed: u64,
    module: Vec<u8>,
    reflection: Reflection,
    blocks: Vec<types::Block>,
}

/// The number for the component at `index` among all of a program's.
fn number(scalar: Scalar, index: usize) -> f64 {
    match scalar {
        Scalar::I32 => -1.0 - index as f64,
        Scalar::U32 => 1.0 + index as f64,
        _ => 0.5 + index as f64,
    }
}

impl Case {
    /// Even seeds are compiled from GLSL, and odd ones have layouts that GLSL cannot express.
    fn all(seeds: &[u64]) -> Vec<Case> {
        let mut sources = Vec::new();
        let mut draft = |seed: u64| {
            let mut random = fastrand::Rng::with_seed(seed);
            let numbers: Vec<_> = (0..1 << 13).map(|_| random.u16(..)).collect();
            let choices = &mut Choices::new(&numbers);
            let blocks = readers::random_blocks(choices);
            let module = (seed % 2 == 1).then(|| readers::odd_module(choices, &blocks));
            sources.extend(
                module.is_none().then(|| (Stage::Compute, readers::glsl(choices, &blocks))),
            );
            (seed, blocks, module)
        };
        let drafts: Vec<_> = seeds.iter().map(|&seed| draft(seed)).collect();
        let mut compiled = tools::compile_apart(&sources).unwrap().into_iter();
        let finish = |(seed, blocks, module): (_, _, Option<_>)| {
            let module = module.unwrap_or_else(|| compiled.next().unwrap().unwrap());
            Case { seed, reflection: Reflection::of_modules([&module]).unwrap(), module, blocks }
        };
        drafts.into_iter().map(finish).collect()
    }

    /// Each block as it is reflected, and its leaves with their numbers.
    fn contents(&self) -> Vec<(&Block, Vec<Filled>)> {
        let mut index = 0..;
        let mut with_numbers = |leaf: Leaf| {
            let indices = (&mut index).take(leaf.shape.components() as usize);
            let numbers = indices.map(|index| number(leaf.shape.scalar, index)).collect();
            (leaf, numbers)
        };
        let contents = self.blocks.iter().map(|block| {
            let reflected =
                self.reflection.blocks.iter().find(|it| it.binding == Some(block.binding));
            (
                reflected.unwrap(),
                readers::leaves(block).into_iter().map(&mut with_numbers).collect(),
            )
        });
        contents.collect()
    }

    fn structs(&self, language: Language) -> String {
        let options = StructOptions::new(language).with_prefix(format!("P{}_", self.seed));
        self.reflection.structs(&options).unwrap()
    }

    fn struct_name(&self, block: &Block) -> String {
        match &*block.name {
            "" => format!("P{}_{:?}Block{}", self.seed, block.kind, block.binding.unwrap()),
            name => format!("P{}_{name}", self.seed),
        }
    }
}

/// The expression for each component of `leaf`, by the rules that the manual gives.
fn accesses(block: &Block, leaf: &Leaf) -> Vec<String> {
    let (mut text, mut members, mut indices) =
        (String::new(), &block.members, leaf.indices().into_iter());
    let mut matrix = MatrixLayout::NONE;
    while let Some(index) = indices.next() {
        let member = &members[index as usize];
        text +=
            &if member.name.is_empty() { format!(".member{index}") } else { format!(".m{index}") };
        matrix = MatrixLayout { stride: member.matrix_stride, row_major: member.is_row_major };
        for (level, array) in member.arrays.iter().enumerate() {
            let filled = match (member.arrays.get(level + 1), member.shape) {
                (Some(inner), _) => inner.length * inner.stride,
                (_, Some(shape)) if shape.is_matrix() => {
                    major_vectors(shape, matrix).0 * matrix.stride
                }
                (_, Some(shape)) => shape.bytes(),
                (_, None) => array.stride,
            };
            let value = if filled < array.stride { ".value" } else { "" };
            text += &format!("[{}]{value}", indices.next().unwrap());
        }
        members = &member.members;
    }
    let access = |mut component: Vec<u32>| {
        if matrix.row_major {
            component.reverse();
        }
        component.iter().fold(text.clone(), |text, index| format!("{text}[{index}]"))
    };
    leaf.components().into_iter().map(access).collect()
}

/// Statements that store every number of a block, given the expression for the start of a path.
fn assignments(block: &Block, leaves: &[Filled], place: impl Fn(&str) -> String) -> String {
    let pairs =
        leaves.iter().flat_map(|(leaf, numbers)| accesses(block, leaf).into_iter().zip(numbers));
    pairs.map(|(access, number)| format!("{} = {number};\n", place(&access))).collect()
}

/// Splits what a program has printed: buffers, each after its size.
fn buffers(mut printed: &[u8]) -> Vec<Vec<u8>> {
    let mut buffers = Vec::new();
    while let Some((size, rest)) = printed.split_first_chunk() {
        let buffer;
        (buffer, printed) = rest.split_at(usize::from_ne_bytes(*size));
        buffers.push(buffer.to_vec());
    }
    buffers
}

fn fill_in_c(cases: &[Case]) -> Vec<Vec<u8>> {
    let mut source: String = cases.iter().map(|case| case.structs(Language::C)).collect();
    source += "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n";
    for case in cases {
        for (block, leaves) in case.contents() {
            let name = case.struct_name(block);
            let size = match block.runtime_array() {
                Some(_) => format!(
                    "{}_SIZE({RUNTIME_LENGTH})",
                    name.replace("Block", "_Block").to_uppercase()
                ),
                None => format!("sizeof({name})"),
            };
            source += &format!("{{ size_t size = {size}; {name} *block = calloc(size, 1);\n");
            source += &assignments(block, &leaves, |access| format!("(*block){access}"));
            source += "fwrite(&size, sizeof size, 1, stdout); fwrite(block, size, 1, stdout); }\n";
        }
    }
    buffers(&compilers::c("c11", &(source + "}\n")))
}

const RUST_HELPERS: &str = "
    fn bytes<T>(value: &T) -> &[u8] {
        unsafe { std::slice::from_raw_parts(std::ptr::from_ref(value).cast(), size_of::<T>()) }
    }
    #[allow(dead_code)]
    fn elements<B, T: Default + Copy, const N: usize>(_: fn(B) -> [T; 0]) -> [T; N] { [T::default(); N] }
    fn print(head: &[u8], tail: &[u8]) {
        let all = [&(head.len() + tail.len()).to_ne_bytes(), head, tail].concat();
        std::io::Write::write_all(&mut std::io::stdout(), &all).unwrap();
    }";

fn fill_in_rust(cases: &[Case]) -> Vec<Vec<u8>> {
    let mut source: String = cases.iter().map(|case| case.structs(Language::Rust)).collect();
    let mut calls = String::new();
    for case in cases {
        for (block, leaves) in case.contents() {
            let (name, last) = (case.struct_name(block), block.members.len() - 1);
            let array = format!(".{}{last}", if block.name.is_empty() { "member" } else { "m" });
            let tail = match block.runtime_array() {
                Some(_) => format!("elements::<_, _, {RUNTIME_LENGTH}>(|it: {name}| it{array})"),
                None => "()".to_owned(),
            };
            let place = |access: &str| match access.strip_prefix(&array) {
                Some(rest) if block.runtime_array().is_some() => format!("tail{rest}"),
                _ => format!("head{access}"),
            };
            source += &format!("#[allow(unused_mut, non_snake_case)] fn fill_{name}() {{\n");
            source += &format!("let (mut head, mut tail) = ({name}::default(), {tail});\n");
            source +=
                &(assignments(block, &leaves, place) + "print(bytes(&head), bytes(&tail)); }\n");
            calls += &format!("fill_{name}();");
        }
    }
    buffers(&compilers::rust(&format!("{source}{RUST_HELPERS}\nfn main() {{ {calls} }}")))
}

fn write<T: Component + Copy>(field: Field, bytes: &mut [u8], shape: Shape, numbers: Vec<T>) {
    macro_rules! by_shape {
        ($($rows:literal: $($columns:literal)*;)*) => {
            match (shape.rows, shape.columns) {
                $(($rows, 1) => field.write(bytes, &numbers.as_chunks::<$rows>().0[0]),
                $(($rows, $columns) => {
                    field.write(bytes, &numbers.as_chunks::<$rows>().0.as_chunks::<$columns>().0[0])
                })*)*
                _ => field.write(bytes, &numbers[0]),
            }
        };
    }
    by_shape! { 2: 2 3 4; 3: 2 3 4; 4: 2 3 4; }.unwrap()
}

fn fill_by_name(cases: &[Case]) -> Vec<Vec<u8>> {
    let fill = |(block, leaves): (&Block, Vec<Filled>)| {
        let mut bytes = vec![0; block.size_with(RUNTIME_LENGTH as usize)];
        for (Leaf { path, shape }, numbers) in leaves {
            let path = if block.name.is_empty() { path.replace('m', "") } else { path };
            let (field, numbers) = (block.field(&path).unwrap(), numbers.into_iter());
            match shape.scalar {
                Scalar::F32 => {
                    write(field, &mut bytes, shape, numbers.map(|it| it as f32).collect())
                }
                Scalar::I32 => {
                    write(field, &mut bytes, shape, numbers.map(|it| it as i32).collect())
                }
                Scalar::U32 => {
                    write(field, &mut bytes, shape, numbers.map(|it| it as u32).collect())
                }
                _ => write(field, &mut bytes, shape, numbers.collect()),
            }
        }
        bytes
    };
    cases.iter().flat_map(Case::contents).map(fill).collect()
}

#[test]
fn the_driver_reads_back_what_structs_and_the_writer_store() {
    let (context, mut total) = (Context::new().unwrap(), 0);
    let seeds: Vec<_> = support::seeds(12).collect();
    for cases in seeds.chunks(BATCH).map(Case::all) {
        let ways = [
            ("C", fill_in_c(&cases)),
            ("Rust", fill_in_rust(&cases)),
            ("the writer", fill_by_name(&cases)),
        ];
        let mut ways = ways.map(|(way, buffers)| (way, buffers.into_iter()));
        for case in &cases {
            let stages = [SpirvStage::new(Stage::Compute, &case.module)];
            let program = DriverProgram::from_spirv(&context, &stages, false).unwrap();
            let numbers =
                case.contents().into_iter().flat_map(|block| block.1).flat_map(|leaf| leaf.1);
            let expected: Vec<_> = numbers.map(|number| number as f32).collect();
            let zeros = vec![0; 4 * expected.len()];
            for (way, buffers) in &mut ways {
                let buffers: Vec<_> = buffers.take(case.blocks.len()).collect();
                let inputs =
                    case.blocks.iter().zip(&buffers).map(|(block, bytes)| match block.is_storage {
                        true => Input::storage(block.binding, bytes),
                        false => Input::uniform(block.binding, bytes),
                    });
                let inputs: Vec<_> = inputs.chain([Input::storage(OUTPUT, &zeros)]).collect();
                let output = program.run([1; 3], &inputs).unwrap().pop().unwrap();
                let read: Vec<_> =
                    output.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
                assert_eq!(read, expected, "seed {}, through {way}", case.seed);
            }
            total += expected.len();
        }
    }
    println!("{} programs, {total} numbers, each stored in three ways", seeds.len());
}
