//! What comes before a module's types: held to the target, and filed for later.

use super::annotations::Annotations;
use super::census::Census;
use super::ids::{Definition, IdMap};
use crate::binary::{Group, HEADER_WORDS, Header, Instruction, Instructions, text};
use glspv_linker::Stage;
use glspv_linker::diagnostic::{Code, Diagnostics, Fault};
use glspv_linker::target::{Limit, Target};
use rspirv::spirv::{AddressingModel, Capability, ExecutionModel, MemoryModel, Op};
use smallvec::SmallVec;
use std::ops::Range;

pub(super) const CONVERT_HINT: &str =
    "GL does not take this Vulkan feature; `glspv convert` rewrites the module for GL";

/// An `OpEntryPoint`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub stage: Stage,
    pub function: u32,
    pub offset: u32,
}

#[derive(Debug, Default)]
pub(super) struct Preamble {
    pub header: Header,
    pub census: Census,
    pub capabilities: SmallVec<[Capability; 4]>,
    pub entries: SmallVec<[Entry; 1]>,
    /// The function and offset of each execution mode, sorted.
    pub modes: SmallVec<[(u32, u32); 2]>,
    /// The offset of each `OpString`.
    pub strings: Vec<u32>,
    pub annotations: Annotations,
    /// Where the types, constants and variables are.
    pub declarations: Range<u32>,
    /// Whether the target takes Vulkan's features.
    pub takes_vulkan: bool,
    pub takes_storage_buffer_class: bool,
    /// How many vertex streams the target has.
    pub streams: u32,
    /// Whether the module declares that pointers can be stored, selected and returned.
    pub has_variable_pointers: bool,
}

impl Preamble {
    /// Reads the preamble into an empty `self`. What the target refuses goes to `refusals`, and reading goes on.
    #[inline(never)]
    pub fn read(
        &mut self,
        words: &[u32],
        target: &Target,
        definitions: &mut IdMap<Definition>,
        refusals: &mut Diagnostics,
    ) -> Result<(), Fault> {
        self.header = Header::of(words);
        check_version(self.header, target, refusals);
        self.census.take(words);
        let end = self.census.functions_start;
        self.declarations = end..end;
        self.takes_vulkan = target.vulkan;
        self.streams = target.limits[Limit::VertexStreams];
        self.takes_storage_buffer_class = target.spirv_version >= (1, 3)
            || target.has_extension("SPV_KHR_storage_buffer_storage_class");
        // This covers a compactly numbered module.
        let room = words.len() / 3;
        *definitions = IdMap::new(self.header.bound, room);
        let annotations = self.census.count(Group::Name) + self.census.count(Group::Decoration);
        self.annotations = Annotations::new(IdMap::new(self.header.bound, room), annotations);
        let mut has_memory_model = false;
        let mut instructions = Instructions::new(words, HEADER_WORDS as u32..end);
        while let Some(instruction) = instructions.next()? {
            match instruction.form.group {
                Group::Name => self.annotations.add_name(&instruction)?,
                Group::Decoration => self.annotations.add_decoration(&instruction)?,
                _ if self.read_other(&instruction, target, definitions, refusals)? => {
                    has_memory_model |= instruction.op() == Op::MemoryModel;
                }
                _ => {
                    self.declarations.start = instruction.offset;
                    break;
                }
            }
        }
        if refusals.is_empty() && (!has_memory_model || self.entries.is_empty()) {
            let missing = if has_memory_model { "OpEntryPoint" } else { "OpMemoryModel" };
            let message = format!("the module is truncated or incomplete: it has no `{missing}`");
            return Err(Code::Malformed.error(message).at(self.declarations.start));
        }
        self.modes.sort_unstable();
        self.has_variable_pointers = self
            .declares(&[Capability::VariablePointers, Capability::VariablePointersStorageBuffer]);
        Ok(())
    }

    /// Reads an instruction that is no annotation, and says whether it belongs to the preamble.
    #[inline(never)]
    fn read_other(
        &mut self,
        instruction: &Instruction<'_>,
        target: &Target,
        definitions: &mut IdMap<Definition>,
        refusals: &mut Diagnostics,
    ) -> Result<bool, Fault> {
        let operands = instruction.operands;
        let mut refuse = |fault: Fault| refusals.push(fault.at(instruction.offset));
        match instruction.op() {
            Op::Capability => match Capability::from_u32(operands[0]) {
                Some(capability) if self.capabilities.contains(&capability) => {}
                Some(capability) if target.has_capability(capability) => {
                    self.capabilities.push(capability)
                }
                Some(capability) => refuse(missing_capability(capability, target)),
                None => {
                    refuse(Code::Capability.error(format!("capability {} is unknown", operands[0])))
                }
            },
            Op::Extension => {
                let name = text(instruction.string(0)?.0);
                if !target.has_extension(&name) {
                    let message = format!("{} lacks the extension `{name}`", lacking(target));
                    refuse(Code::Extension.error(message));
                }
            }
            Op::ExtInstImport => match instruction.string(1)?.0 {
                b"GLSL.std.450" => {
                    define(definitions, self.header, instruction, operands[0], Definition::Glsl)?
                }
                name if name.starts_with(b"NonSemantic.") || name == b"OpenCL.DebugInfo.100" => {
                    define(
                        definitions,
                        self.header,
                        instruction,
                        operands[0],
                        Definition::NonSemantic,
                    )?;
                }
                name => refuse(
                    Code::Unsupported
                        .error(format!("the instruction set `{}` is not supported", text(name))),
                ),
            },
            Op::MemoryModel => {
                let addressing = instruction.enumerant(
                    operands[0],
                    "addressing model",
                    AddressingModel::from_u32,
                )?;
                let memory =
                    instruction.enumerant(operands[1], "memory model", MemoryModel::from_u32)?;
                if addressing != AddressingModel::Logical || memory == MemoryModel::OpenCL {
                    let message = format!(
                        "the module uses `{addressing:?}` addressing and the `{memory:?}` memory model"
                    );
                    refuse(
                        Code::Environment
                            .error(message)
                            .rule("GL's addressing is `Logical` (OpenGL 4.6, C.4)"),
                    );
                } else if memory == MemoryModel::Vulkan && !target.vulkan {
                    refuse(
                        Code::VulkanFeature
                            .error("the module uses the `Vulkan` memory model")
                            .rule(CONVERT_HINT),
                    );
                }
            }
            Op::EntryPoint => {
                let model = instruction.enumerant(
                    operands[0],
                    "execution model",
                    ExecutionModel::from_u32,
                )?;
                instruction.string(2)?;
                match Stage::from_execution_model(model) {
                    Some(stage) => self.entries.push(Entry {
                        stage,
                        function: operands[1],
                        offset: instruction.offset,
                    }),
                    None => refuse(Code::Environment.error(format!("GL has no `{model:?}` stage"))),
                }
            }
            Op::ExecutionMode | Op::ExecutionModeId => {
                self.modes.push((operands[0], instruction.offset))
            }
            Op::String => {
                let string = Definition::String(self.strings.len() as u32);
                define(definitions, self.header, instruction, operands[0], string)?;
                self.strings.push(instruction.offset);
            }
            Op::DecorationGroup => {
                define(definitions, self.header, instruction, operands[0], Definition::Other)?
            }
            Op::GroupDecorate | Op::GroupMemberDecorate => {
                self.annotations.apply_group(instruction)?
            }
            // The string and id decorations that a target's extensions allow are only for reflection.
            Op::DecorateString | Op::MemberDecorateString | Op::DecorateId => {}
            Op::Source | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed => {}
            Op::Nop if instruction.form.group != Group::Unknown => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn declares(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|capability| self.capabilities.contains(capability))
    }
}

/// Records what `id` stands for. An id is defined once, and lies below the bound.
#[inline(always)]
pub(super) fn define(
    definitions: &mut IdMap<Definition>,
    header: Header,
    instruction: &Instruction<'_>,
    id: u32,
    definition: Definition,
) -> Result<(), Fault> {
    if header.admits(id) && definitions.replace(id, definition) == Definition::None {
        return Ok(());
    }
    Err(undefinable(header, instruction, id))
}

#[cold]
pub(super) fn undefinable(header: Header, instruction: &Instruction<'_>, id: u32) -> Fault {
    match header.admits(id) {
        true => instruction.malformed(format_args!("defines %{id} a second time")),
        false => instruction
            .malformed(format_args!("defines %{id}, but the id bound is {}", header.bound)),
    }
}

fn check_version(header: Header, target: &Target, refusals: &mut Diagnostics) {
    let ((major, minor), (newest_major, newest_minor)) =
        (header.version, target.spirv_version.min((1, 6)));
    if major != 1 || (major, minor) > (newest_major, newest_minor) {
        let message = format!(
            "the module is SPIR-V {major}.{minor}, but target `{}` takes 1.0 to {newest_major}.{newest_minor}",
            target.name
        );
        let fault = Code::Version.error(message).at(1);
        let is_known = ((1, 1)..=(1, 6)).contains(&header.version);
        refusals.push(if is_known {
            fault.rule("`glspv convert` writes SPIR-V 1.0")
        } else {
            fault
        });
    }
}

/// A target that reads Vulkan's features refuses only those that have no GL form.
fn lacking(target: &Target) -> String {
    if target.vulkan { "GL".to_owned() } else { format!("target `{}`", target.name) }
}

#[cold]
fn missing_capability(capability: Capability, target: &Target) -> Fault {
    let name = format!("{capability:?}");
    let features = [
        ("PhysicalStorageBuffer", " (buffer device addresses)"),
        ("Ray", " (ray tracing)"),
        ("MeshShading", " (mesh shaders)"),
        ("InputAttachment", " (input attachments)"),
        ("RuntimeDescriptorArray", " (unbounded descriptor arrays)"),
        ("DescriptorHeap", " (descriptor heaps)"),
    ];
    let feature = features
        .iter()
        .find(|(prefix, _)| name.starts_with(prefix))
        .map_or("", |feature| feature.1);
    let fault = Code::Capability
        .error(format!("{} lacks the capability `{name}`{feature}", lacking(target)));
    let is_mended =
        name.starts_with("VulkanMemoryModel") || name.starts_with("StoragePushConstant");
    if is_mended { fault.rule(CONVERT_HINT) } else { fault }
}
