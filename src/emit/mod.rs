//! IR to SPIR-V for GL.

mod constants;
mod functions;
mod header;
mod instructions;
mod limits;
mod shortcuts;
mod types;
mod variables;

pub(crate) use limits::EmittedSize;

use crate::{Diagnostics, Program, Shader, ceiling};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{Arena, Constant, Executable, Handle, Name, Scalar, Type, Types, Variable};
use glspv_linker::passes;
use glspv_linker::requirements::Requirements;
use hashbrown::HashMap;
use rspirv::spirv::{Decoration, Op, Word};
use smallvec::SmallVec;

/// Room for a section of a small module.
const SECTION_WORDS: usize = 256;

/// How to emit a linked stage. Start from [`EmitOptions::default`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EmitOptions {
    /// Makes each block a plain array of words, which is accessed at the offsets that glspv computed.
    /// Views of one binding become one block.
    pub flat_blocks: bool,
}

impl EmitOptions {
    /// These options with [`flat_blocks`](Self::flat_blocks) set or cleared.
    #[must_use]
    pub const fn with_flat_blocks(mut self, flat_blocks: bool) -> EmitOptions {
        self.flat_blocks = flat_blocks;
        self
    }
}

/// Writes one stage of `program` as GL SPIR-V: specialized, inlined, with its assigned locations,
/// and with one entry point called `main`. It is an error if `program` was not linked from `shader`.
///
/// The version, capabilities and extensions are those that the written code needs. What core GL
/// can express another way is rewritten, unless the shader's target describes one driver.
pub fn emit(
    shader: &Shader<'_>,
    program: &Program,
    options: EmitOptions,
) -> Result<Vec<u32>, Diagnostics> {
    let mut executable = shader.translate()?;
    passes::adopt(&mut executable, program)?;
    executable.run(passes::SIMPLIFY)?;
    Ok(emit_stage(executable, options, shader.driver_is_known())?)
}

/// Rewrites a stage that has adopted its program and is simplified for GL, and writes it.
pub(crate) fn emit_stage(
    mut executable: Executable,
    options: EmitOptions,
    driver_is_known: bool,
) -> Result<Vec<u32>, Fault> {
    executable.name = executable.declarations.names.add("main");
    executable.run(passes::TO_GL)?;
    if !driver_is_known {
        executable.run(passes::TO_CORE_FEATURES)?;
    }
    if options.flat_blocks {
        executable.run(passes::FLATTEN_BLOCKS)?;
    }
    executable.run(BEFORE_WRITING)?;
    write(&executable, &Requirements::of(&executable))
}

/// The passes that rewrite what the IR allows but GL's SPIR-V 1.0 does not.
pub(crate) const BEFORE_WRITING: &[passes::Pass] =
    &[passes::STEADY_HELPER_BUILT_IN, passes::SPLIT_SELECTS, passes::CLOSE_DEAD_ENDS];

/// The words of a valid executable that has one function and no offsets into blocks.
pub(crate) fn write(
    executable: &Executable,
    requirements: &Requirements,
) -> Result<Vec<u32>, Fault> {
    let declarations = &executable.declarations;
    let instructions: usize =
        executable.functions.values().iter().map(|it| it.instructions.len()).sum();
    let mut writer = Writer {
        executable,
        types: &declarations.types,
        requirements,
        next_id: 1,
        header: Vec::with_capacity(SECTION_WORDS),
        names: Vec::with_capacity(SECTION_WORDS),
        annotations: Vec::with_capacity(SECTION_WORDS),
        globals: Vec::with_capacity(SECTION_WORDS),
        code: Vec::with_capacity(SECTION_WORDS.max(5 * instructions)),
        short: HashMap::with_capacity(28),
        long: HashMap::new(),
        type_ids: HashMap::with_capacity(28),
        numeric_ids: [[[0; 4]; 4]; Scalar::ALL.len()],
        constant_ids: Arena::filled(0, declarations.constants.len()),
        retyped_constants: HashMap::new(),
        member_indices: SmallVec::new(),
        variable_ids: Arena::filled(0, declarations.variables.len()),
        pointer_strides: HashMap::new(),
        imports: SmallVec::new(),
        discard: None,
        excess: None,
        locals: 0,
        words: 0,
    };
    writer.specialization_constants();
    executable.entry.uses.iter().for_each(|usage| _ = writer.variable(usage.variable));
    let main = writer.functions().map_err(|fault| fault.in_stage(executable.entry.stage))?;
    writer.header(main);
    writer.check_totals().map_err(|fault| fault.in_stage(executable.entry.stage))?;
    Ok([writer.header, writer.names, writer.annotations, writer.globals, writer.code].concat())
}

struct Writer<'a> {
    executable: &'a Executable,
    types: &'a Types,
    requirements: &'a Requirements,
    next_id: Word,
    header: Vec<Word>,
    names: Vec<Word>,
    annotations: Vec<Word>,
    globals: Vec<Word>,
    code: Vec<Word>,
    /// The types and constants that SPIR-V wants declared once, by their words without the result id.
    short: HashMap<[Word; 4], Word>,
    long: HashMap<Vec<Word>, Word>,
    /// By type, and by whether it is, or holds, a `BufferBlock`.
    type_ids: HashMap<(Type, bool), Word>,
    /// The same for numbers without layout, by scalar, columns and rows; 0 if not yet declared.
    numeric_ids: [[[Word; 4]; 4]; Scalar::ALL.len()],
    constant_ids: Arena<Constant, Word>,
    /// Initializers, whose type is the variable's and not the bare one.
    retyped_constants: HashMap<(Constant, Type), Word>,
    /// The constant for each member index, or 0. Long access chains are made of little else.
    member_indices: SmallVec<[Word; 16]>,
    variable_ids: Arena<Variable, Word>,
    pointer_strides: HashMap<Word, u32>,
    /// The name and id of each extended instruction set that is in use.
    imports: SmallVec<[(&'static str, Word); 1]>,
    /// The id of the function that discards, once it is needed.
    discard: Option<Word>,
    /// How many local variables have been written.
    locals: u64,
    /// How many words have been written, in all sections.
    words: usize,
    /// The first limit that the module has gone past. Nothing more is written then.
    excess: Option<Fault>,
}

#[derive(Clone, Copy)]
enum Section {
    Header,
    Names,
    Annotations,
    Globals,
    Code,
}

/// A string as operands. The last word holds what is left, and the terminator.
fn string(text: &str) -> impl Iterator<Item = Word> {
    let (whole, rest) = text.as_bytes().as_chunks();
    let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | Word::from(byte));
    whole.iter().copied().map(Word::from_le_bytes).chain([last])
}

type Words = SmallVec<[Word; 8]>;

impl Writer<'_> {
    fn id(&mut self) -> Word {
        self.ids(1)
    }

    /// The first of `count` new ids.
    fn ids(&mut self, count: usize) -> Word {
        self.next_id += count as Word;
        self.next_id - count as Word
    }

    #[inline]
    fn push(
        &mut self,
        section: Section,
        op: Op,
        result: (Option<Word>, Option<Word>),
        operands: impl IntoIterator<Item = Word>,
    ) {
        if self.excess.is_some() {
            return;
        }
        let out = match section {
            Section::Header => &mut self.header,
            Section::Names => &mut self.names,
            Section::Annotations => &mut self.annotations,
            Section::Globals => &mut self.globals,
            Section::Code => &mut self.code,
        };
        let start = out.len();
        match result {
            (Some(ty), Some(id)) => out.extend([0, ty, id]),
            (Some(only), None) | (None, Some(only)) => out.extend([0, only]),
            (None, None) => out.push(0),
        }
        out.extend(operands);
        let length = out.len() - start;
        out[start] = (length as Word) << 16 | op as Word;
        self.words += length;
        if !self.is_far_from_limits(length) {
            self.excess = self.check_instruction(op, length).err();
        }
    }

    /// Declares a type or constant, and returns its new id.
    fn declare(&mut self, op: Op, ty: Option<Word>, operands: &[Word]) -> Word {
        let id = self.id();
        self.push(Section::Globals, op, (ty, Some(id)), operands.iter().copied());
        id
    }

    /// Like [`Writer::declare`], but only once for the same words.
    fn declare_once(&mut self, op: Op, ty: Option<Word>, operands: &[Word]) -> Word {
        // Nearly all are short, and a key of fixed length is much quicker to hash and compare.
        let head = [op as Word, ty.unwrap_or(0)];
        let slot = match *operands {
            [] => self.short.entry([head[0], head[1], 0, 0]).or_default(),
            [a] => self.short.entry([head[0], head[1], a, 0]).or_default(),
            [a, b] => self.short.entry([head[0], head[1], a, b]).or_default(),
            _ => self.long.entry([&head, operands].concat()).or_default(),
        };
        if *slot != 0 {
            return *slot;
        }
        *slot = self.next_id;
        self.declare(op, ty, operands)
    }

    /// Names `id`, or one of its members.
    fn name(&mut self, id: Word, member: Option<Word>, name: Name) {
        let text = &self.executable.declarations.names[name];
        if text.len() > ceiling::NAME_CHARACTERS.most as usize && self.excess.is_none() {
            self.excess = ceiling::NAME_CHARACTERS.check(text.chars().count() as u64).err();
        }
        if !name.is_empty() {
            let operands = [id].into_iter().chain(member).chain(string(text));
            self.push(
                Section::Names,
                member.map_or(Op::Name, |_| Op::MemberName),
                (None, None),
                operands,
            );
        }
    }

    /// Decorates `id`, or one of its members.
    fn decorate(
        &mut self,
        id: Word,
        member: Option<Word>,
        decoration: Decoration,
        operand: Option<Word>,
    ) {
        let operands = [id].into_iter().chain(member).chain([decoration as Word]).chain(operand);
        self.push(
            Section::Annotations,
            member.map_or(Op::Decorate, |_| Op::MemberDecorate),
            (None, None),
            operands,
        );
    }
}

/// The id of one of a run of handles whose first has the id `first`.
fn nth_id(first: Word, handle: impl Handle) -> Word {
    first + handle.index() as Word
}
