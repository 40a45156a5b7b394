//! An entry point: its execution modes, and the globals that it reaches through any depth of calls.

use super::evaluated::Evaluated;
use super::ids::Definition;
use super::parsed::Parsed;
use super::preamble::Entry;
use super::summary::Reference;
use super::types::positive_size;
use crate::binary::{Instruction, Instructions};
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{Constant, EntryPoint, Extent, Handle, ShaderIdentity, Use};
use glspv_linker::{PipelineKind, Stage, ceiling};
use rspirv::spirv::ExecutionMode;
use smallvec::SmallVec;

pub(super) struct EntryReader<'a> {
    pub parsed: &'a Parsed<'a>,
    pub evaluated: &'a Evaluated,
    pub entry: Entry,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Pending,
    Open,
    Done,
}

impl EntryReader<'_> {
    #[inline]
    pub fn read(&self) -> Result<EntryPoint, Fault> {
        let (stage, word_offset) = (self.entry.stage, self.entry.offset);
        let mut entry = EntryPoint {
            stage,
            modes: SmallVec::new(),
            work_group_size: None,
            uses: self.uses()?,
            word_offset,
            source: ShaderIdentity::default(),
        };
        let modes = &self.parsed.preamble.modes;
        let own = &modes[modes.partition_point(|mode| mode.0 < self.entry.function)..];
        for &(_, offset) in own.iter().take_while(|mode| mode.0 == self.entry.function) {
            self.mode(&Instructions::at(&self.parsed.words, offset)?, &mut entry)?;
        }
        if let Some([x, y, z]) =
            self.evaluated.work_group_size.filter(|_| stage.properties().has_work_groups)
        {
            entry.work_group_size = Some([self.extent(x)?, self.extent(y)?, self.extent(z)?]);
        }
        if entry.work_group_size.is_some_and(|size| size.iter().any(|extent| extent.size == 0)) {
            return Err(Code::InvalidSize.error("the work group size is 0").at(word_offset));
        }
        Ok(entry)
    }

    fn mode(&self, instruction: &Instruction<'_>, entry: &mut EntryPoint) -> Result<(), Fault> {
        use ExecutionMode::*;
        let mode = instruction.enumerant(
            instruction.operands[1],
            "execution mode",
            ExecutionMode::from_u32,
        )?;
        let is_tessellation = matches!(entry.stage, Stage::TessControl | Stage::TessEvaluation);
        let suits_stage = match mode {
            LocalSize | LocalSizeId => entry.stage.properties().has_work_groups,
            Xfb => entry.stage.properties().pipeline == PipelineKind::Graphics,
            Triangles | OutputVertices => is_tessellation || entry.stage == Stage::Geometry,
            Quads
            | Isolines
            | PointMode
            | SpacingEqual
            | SpacingFractionalEven
            | SpacingFractionalOdd
            | VertexOrderCw
            | VertexOrderCcw => is_tessellation,
            Invocations
            | InputPoints
            | InputLines
            | InputLinesAdjacency
            | InputTrianglesAdjacency
            | OutputPoints
            | OutputLineStrip
            | OutputTriangleStrip => entry.stage == Stage::Geometry,
            PixelCenterInteger
            | OriginUpperLeft
            | OriginLowerLeft
            | EarlyFragmentTests
            | DepthReplacing
            | DepthGreater
            | DepthLess
            | DepthUnchanged
            | PostDepthCoverage
            | StencilRefReplacingEXT
            | PixelInterlockOrderedEXT
            | PixelInterlockUnorderedEXT
            | SampleInterlockOrderedEXT
            | SampleInterlockUnorderedEXT => entry.stage == Stage::Fragment,
            _ => {
                return Err(instruction
                    .error(Code::Unsupported, format_args!("`{mode:?}` is not supported")));
            }
        };
        if !suits_stage {
            return Err(instruction.error(
                Code::StageMode,
                format_args!("`{mode:?}` is not for the {} stage", entry.stage),
            ));
        }
        match (mode, &instruction.operands[2..]) {
            (LocalSize | LocalSizeId, _) if entry.work_group_size.is_some() => {
                let fault = instruction.error(Code::StageMode, "gives a second work group size");
                return Err(fault.rule("a stage declares each mode that it needs, in one way (OpenGL 4.6, 7.3 and C.4)"));
            }
            (LocalSize, &[x, y, z]) => {
                entry.work_group_size = Some([x, y, z].map(|size| Extent { size, sized_by: None }))
            }
            (LocalSizeId, &[x, y, z]) => {
                let extent = |id| self.extent(self.evaluated.ids.constant(instruction.site, id)?);
                entry.work_group_size = Some([extent(x)?, extent(y)?, extent(z)?]);
            }
            (OutputVertices | Invocations, &[count]) => entry.modes.push((mode, Some(count))),
            (LocalSize | LocalSizeId | OutputVertices | Invocations, _) | (_, [_, ..]) => {
                return Err(instruction
                    .malformed(format_args!("has the wrong number of operands for `{mode:?}`")));
            }
            (_, []) => entry.modes.push((mode, None)),
        }
        Ok(())
    }

    fn extent(&self, constant: Constant) -> Result<Extent, Fault> {
        let declarations = &self.evaluated.declarations;
        let size = positive_size(declarations, constant).map_err(|why| {
            Code::InvalidSize.error(format!("the work group size {why}")).at(self.entry.offset)
        })?;
        Ok(Extent { size, sized_by: declarations.constants.recipe(constant).map(|_| constant) })
    }

    #[inline]
    fn uses(&self) -> Result<Vec<Use>, Fault> {
        let mut uses: Vec<Use> =
            self.evaluated.declarations.variables.handles().map(Use::unused).collect();
        for &(variable, file, line) in
            self.evaluated.sources.iter().flat_map(|sources| &sources.lines)
        {
            (uses[variable.index()].file, uses[variable.index()].line) = (file, line);
        }
        for &id in self.entry.interface(&self.parsed.words) {
            let (Definition::Variable(variable) | Definition::BuiltInBlock(variable)) =
                self.evaluated.ids.get(id)
            else {
                let site = Instructions::at(&self.parsed.words, self.entry.offset)?.site;
                return Err(
                    site.malformed(format_args!("lists %{id}, which is not a global variable"))
                );
            };
            uses[variable.index()].listed = true;
        }
        self.walk_calls(
            |_| {},
            |variable, members, line| {
                let usage = &mut uses[variable];
                usage.members |= members;
                if line != 0 && usage.file.is_empty() {
                    self.locate(usage, line);
                }
            },
        )?;
        // This is `retain` without a branch that would be mispredicted.
        let mut kept = 0;
        for index in 0..uses.len() {
            let usage = uses[index];
            uses[kept] = usage;
            kept += usize::from(usage.listed | usage.is_active());
        }
        uses.truncate(kept);
        Ok(uses)
    }

    /// Takes the file and line from the `OpLine` at `offset`.
    fn locate(&self, usage: &mut Use, offset: u32) {
        let operands = &self.parsed.words[offset as usize + 1..];
        let sources = self.evaluated.sources.as_ref();
        if let Some(file) =
            sources.and_then(|sources| sources.file(&self.evaluated.ids, operands[0]))
        {
            (usage.file, usage.line) = (file, operands[1]);
        }
    }

    /// Visits each function that the entry point reaches, after all that it calls, and each global
    /// that those name, with the members reached and the offset of its `OpLine`.
    #[inline]
    pub fn walk_calls(
        &self,
        mut function: impl FnMut(usize),
        mut global: impl FnMut(usize, u16, u32),
    ) -> Result<(), Fault> {
        let summaries = &self.parsed.summaries;
        let root = self.parsed.function_index(self.entry.function, self.entry.offset)?;
        if !summaries.functions[root].is_procedure {
            let fault = Code::Environment
                .error("the entry point has parameters or a result")
                .at(self.entry.offset);
            return Err(
                fault.rule("an entry point takes nothing and returns nothing (OpenGL 4.6, C.4)")
            );
        }
        let (functions, all) = (&summaries.functions[..], &summaries.references[..]);
        let references = |index: usize| functions[index].references.range();
        // Most entry points call nothing, and then these stay empty.
        let mut visits = SmallVec::<[Visit; 32]>::new();
        // Each caller, and the index of its next reference.
        let mut callers = SmallVec::<[(u32, u32); 8]>::new();
        let (mut current, mut rest) = (root, references(root));
        loop {
            match rest.next().map(|at| &all[at]) {
                Some(&Reference::Global { variable, members, line }) => {
                    global(variable.index(), members, line)
                }
                Some(&Reference::Call { callee, offset }) => {
                    let index = self.parsed.function_index(callee, offset)?;
                    if visits.is_empty() {
                        visits = SmallVec::from_elem(Visit::Pending, functions.len());
                        visits[root] = Visit::Open;
                    }
                    match visits[index] {
                        Visit::Done => {}
                        Visit::Open => return Err(self.recursion(callee).at(offset)),
                        Visit::Pending => {
                            callers.push((current as u32, rest.start as u32));
                            ceiling::CALL_DEPTH
                                .check(callers.len() as u64)
                                .map_err(|fault| fault.at(offset))?;
                            visits[index] = Visit::Open;
                            (current, rest) = (index, references(index));
                        }
                    }
                }
                None => {
                    function(current);
                    let Some((caller, next)) = callers.pop() else { return Ok(()) };
                    visits[current] = Visit::Done;
                    current = caller as usize;
                    rest = next as usize..references(current).end;
                }
            }
        }
    }

    #[cold]
    fn recursion(&self, function: u32) -> Fault {
        let name = self.parsed.name(function).map(|name| format!("`{name}`"));
        let message = format!(
            "function {} calls itself, directly or through others",
            name.unwrap_or(format!("%{function}"))
        );
        Code::Recursion
            .error(message)
            .rule("an entry point's call graph has no cycles (OpenGL 4.6, C.4)")
    }
}
