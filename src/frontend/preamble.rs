//! What comes before a module's types: held to the target, and filed for later.

use super::annotations::Annotations;

use super::decorations::AnnotationKind;
use super::ids::{Definition, Ids};
use super::target_check::{Features, TargetCheck};
use crate::binary::{Group, HEADER_WORDS, Header, Instruction, Instructions, Site, text};
use glspv_linker::Stage;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::target::Limit;
use rspirv::spirv::{Capability, ExecutionModel, Op};
use smallvec::SmallVec;

/// An `OpEntryPoint`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub stage: Stage,
    pub function: u32,
    pub offset: u32,
    name_bytes: u32,
}

impl Entry {
    /// The word of an `OpEntryPoint` at which its name starts.
    const NAME: usize = 3;

    #[inline]
    pub fn name(self, module: &[u32]) -> &[u8] {
        let rest = &module[self.offset as usize + Entry::NAME..];
        &bytemuck::cast_slice(rest)[..self.name_bytes as usize]
    }

    /// The ids that it lists.
    #[inline]
    pub fn interface(self, module: &[u32]) -> &[u32] {
        let words = &module[self.offset as usize..];
        &words[Entry::NAME + self.name_bytes as usize / 4 + 1..words[0] as usize >> 16]
    }
}

#[derive(Debug, Default)]
pub(super) struct Preamble {
    pub header: Header,

    pub capabilities: SmallVec<[Capability; 4]>,
    /// The offset of each `OpExtension`.
    pub extensions: SmallVec<[u32; 4]>,
    pub entries: SmallVec<[Entry; 1]>,
    /// The function and offset of each execution mode, sorted.
    pub modes: SmallVec<[(u32, u32); 2]>,
    /// The offset of each `OpString`.
    pub strings: Vec<u32>,
    pub annotations: Annotations,
    /// Where the types, constants and variables start.
    pub declarations_start: u32,
    pub features: Features,
    /// Whether the target takes Vulkan's features.
    pub takes_vulkan: bool,
    pub takes_storage_buffer_class: bool,
    pub takes_shared_initializers: bool,
    /// Whether a driver is known to have all that the module declares.
    pub driver_is_known: bool,
    /// The id of the instruction set with debug information, and whether its numbers are literals.
    pub debug_info: Option<(u32, bool)>,
    /// How many vertex streams the target has.
    pub streams: u32,
    /// Whether the module declares that pointers can be stored, selected and returned.
    pub has_variable_pointers: bool,
}

impl Preamble {
    /// Reads the preamble into an empty `self`.
    #[inline]
    pub fn read(
        &mut self,
        words: &[u32],
        ids: &mut Ids,
        check: &mut TargetCheck<'_>,
    ) -> Result<(), Fault> {
        let target = check.target;
        self.header = Header::of(words);
        check.version(self.header);
        self.features = Features::of(target);
        self.takes_vulkan = target.vulkan;
        self.takes_shared_initializers = target.shared_initializers;
        self.driver_is_known = target.describes_driver;
        self.streams = target.limits[Limit::VertexStreams];
        self.takes_storage_buffer_class = target.spirv_version >= (1, 3)
            || target.has_extension("SPV_KHR_storage_buffer_storage_class");
        ids.make_room(self.header, words.len());
        self.annotations.make_room(words.len());
        let mut has_memory_model = false;
        let mut instructions = Instructions::new(words, HEADER_WORDS as u32..words.len() as u32);
        self.declarations_start = loop {
            if instructions.is_at(Group::Annotation) {
                self.annotations.file_run(ids, &mut instructions)?;
            }
            let start = instructions.offset();
            let Some(instruction) = instructions.next()? else { break start };
            let Instruction { site, operands, form } = instruction;
            match form.op {
                Op::Capability => self.capability(site, operands[0], check),
                Op::ExtInstImport => self.import(site, operands, ids, check)?,
                Op::MemoryModel => {
                    check.memory_model(site, operands[0], operands[1])?;
                    has_memory_model = true;
                }
                Op::EntryPoint => self.entry_point(site, operands, check)?,
                Op::ExecutionMode | Op::ExecutionModeId => {
                    self.modes.push((operands[0], site.offset))
                }
                Op::Source => {}
                _ if self.read_rare(&instruction, ids, check)? => {}
                _ => break start,
            }
        };

        self.modes.sort_unstable();
        if (!has_memory_model || self.entries.is_empty()) && check.refusals.is_empty() {
            return Err(incomplete(has_memory_model).at(self.declarations_start));
        }
        Ok(())
    }

    fn capability(&mut self, site: Site, number: u32, check: &mut TargetCheck<'_>) {
        use Capability::{VariablePointers, VariablePointersStorageBuffer};
        if let Some(capability) = check.capability(site, number)
            && !self.capabilities.contains(&capability)
        {
            self.capabilities.push(capability);
            self.has_variable_pointers |=
                matches!(capability, VariablePointers | VariablePointersStorageBuffer);
        }
    }

    fn import(
        &mut self,
        site: Site,
        operands: &[u32],
        ids: &mut Ids,
        check: &mut TargetCheck<'_>,
    ) -> Result<(), Fault> {
        let (id, name) = (operands[0], &operands[1..]);
        if bytemuck::cast_slice(name).starts_with(b"GLSL.std.450\0") {
            return ids.define(self.header, site, id, Definition::Glsl);
        }
        let name = site.string(name)?;
        if name == b"SPV_AMD_shader_explicit_vertex_parameter" {
            return ids.define(self.header, site, id, Definition::ExplicitVertexParameter);
        }
        let has_literals = name == b"OpenCL.DebugInfo.100";
        if has_literals || name.starts_with(b"NonSemantic.Shader.DebugInfo.") {
            self.debug_info = Some((id, has_literals));
        }
        if has_literals || name.starts_with(b"NonSemantic.") {
            return ids.define(self.header, site, id, Definition::NonSemantic);
        }
        let message = format!("the instruction set `{}` is not supported", text(name));
        check.refuse(site, Code::Unsupported.error(message));
        Ok(())
    }

    fn entry_point(
        &mut self,
        site: Site,
        operands: &[u32],
        check: &mut TargetCheck<'_>,
    ) -> Result<(), Fault> {
        let (model, function) = (operands[0], operands[1]);
        let name_bytes = site.string(&operands[2..])?.len() as u32;
        match Stage::ALL.into_iter().find(|stage| stage.execution_model() as u32 == model) {
            Some(stage) => {
                self.entries.push(Entry { stage, function, offset: site.offset, name_bytes })
            }
            _ => {
                let model = site.enumerant(model, "execution model", ExecutionModel::from_u32)?;
                check.refuse(site, Code::Environment.error(format!("GL has no `{model:?}` stage")));
            }
        }
        Ok(())
    }

    /// Says whether the instruction belongs to the preamble.
    fn read_rare(
        &mut self,
        instruction: &Instruction<'_>,
        ids: &mut Ids,
        check: &mut TargetCheck<'_>,
    ) -> Result<bool, Fault> {
        let Instruction { site, operands, .. } = *instruction;
        match instruction.op() {
            Op::Extension => {
                check.extension(site, &text(site.string(operands)?));
                self.extensions.push(site.offset);
            }
            Op::String => {
                let string = Definition::String(self.strings.len() as u32);
                ids.define(self.header, site, operands[0], string)?;
                self.strings.push(site.offset);
            }
            Op::DecorationGroup => ids.define(self.header, site, operands[0], Definition::Other)?,
            Op::GroupDecorate | Op::GroupMemberDecorate => {
                self.annotations.apply_group(ids, instruction)?
            }
            Op::DecorateString | Op::DecorateId => AnnotationKind::drop_hint(site, operands[1])?,
            Op::MemberDecorateString => AnnotationKind::drop_hint(site, operands[2])?,
            Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed => {}
            Op::Nop if instruction.form.is_known() => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn declares(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|capability| self.capabilities.contains(capability))
    }
}

#[cold]
fn incomplete(has_memory_model: bool) -> Fault {
    let missing = if has_memory_model { "OpEntryPoint" } else { "OpMemoryModel" };
    Code::Malformed.error(format!("the module is truncated or incomplete: it has no `{missing}`"))
}
