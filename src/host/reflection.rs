//! What a program declares, with its types whole: the `reflection` of the JSON and RON report.

use super::type_names;
use crate::Stage;
use crate::ir::{MatrixLayout, Shape};
use serde::{Deserialize, Serialize};

/// The blocks, variables and specialization constants that a program's modules declare.
///
/// It borrows nothing, and serde writes and reads it, so an engine can store it with its shaders.
/// What no stage uses is listed too, with an empty `referenced_by`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reflection {
    /// The version of the stored form, which is [`Reflection::VERSION`] when glspv makes it.
    pub version: u32,
    /// By kind, set and binding. Stages that declare a block alike share one entry.
    pub blocks: Vec<Block>,
    /// All that the application binds, sets, feeds or receives outside blocks.
    pub variables: Vec<Variable>,
    /// The constants that can be set, by id.
    pub specialization_constants: Vec<Constant>,
    /// A compute stage's local size in x, y and z; otherwise empty.
    pub work_group_size: Vec<Dimension>,
}

/// Where a block's bytes come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BlockKind {
    /// A uniform buffer.
    Uniform,
    /// A shader storage buffer.
    Storage,
    /// Vulkan's push constants.
    PushConstant,
}

/// A uniform block, a storage block or the push constants, as a tree of members.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Block {
    /// Where its bytes come from.
    pub kind: BlockKind,
    /// The name of its type; empty if the module gives none.
    pub name: String,
    /// The name of its variable; empty if it has none.
    pub instance_name: String,
    /// Vulkan's descriptor set; 0 in GL.
    pub set: u32,
    /// Its binding, or that of its first element. Push constants have none.
    pub binding: Option<u32>,
    /// The arrays around it, outermost first.
    pub arrays: Vec<Dimension>,
    /// One past the furthest byte of any member. A runtime array counts as one stride.
    pub size: u32,
    /// The qualifiers of its variable, and those that all its members have.
    pub qualifiers: Vec<MemoryQualifier>,
    /// The stages that use it.
    pub referenced_by: Vec<Stage>,
    /// In order of declaration.
    pub members: Vec<Member>,
}

/// A member of a block or of a struct.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Empty if the module gives none.
    pub name: String,
    /// Its type, or that of its elements; `None` for a struct. It is stored as GLSL's word for it.
    #[serde(rename = "type", with = "type_names")]
    pub shape: Option<Shape>,
    /// The name of its struct type, if it has one.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub struct_name: String,
    /// Bytes from the start of the block or struct that declares it.
    pub offset: u32,
    /// Bytes from there to just past its furthest one. A runtime array counts as one stride.
    pub size: u32,
    /// Its base alignment in a storage block.
    pub alignment: u32,
    /// The arrays around it, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arrays: Vec<Dimension>,
    /// Bytes between a matrix's columns, or its rows; otherwise 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub matrix_stride: u32,
    /// Whether it is a matrix that is stored row by row.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_row_major: bool,
    /// What shaders promise about their accesses to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub qualifiers: Vec<MemoryQualifier>,
    /// A struct's members, in order of declaration.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Member>,
}

/// One level of an array, or one axis of a work group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dimension {
    /// The length after specialization; 0 for a runtime array.
    pub length: u32,
    /// Bytes between elements, inside a block; otherwise 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stride: u32,
    /// Whether specialization can change the length.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_specialized: bool,
    /// The id of the specialization constant that is the length, where that is not computed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub constant_id: Option<u32>,
}

/// GLSL's memory qualifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MemoryQualifier {
    /// No stage writes it.
    ReadOnly,
    /// No stage reads it.
    WriteOnly,
    /// No stage reaches its memory through another variable.
    Restrict,
    /// Some stage sees the writes of other invocations.
    Coherent,
    /// Some stage expects it to change at any time.
    Volatile,
}

/// What a [`Variable`] is to the application.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum VariableKind {
    /// A loose uniform that holds numbers.
    Uniform,
    /// A texture with its sampler.
    Texture,
    /// Vulkan's texture without a sampler.
    SeparateTexture,
    /// Vulkan's sampler without a texture.
    SeparateSampler,
    /// A storage image, or Vulkan's subpass input.
    Image,
    /// An `atomic_uint`.
    AtomicCounter,
    /// An input of the first stage.
    Input,
    /// An output of the last stage.
    Output,
    /// An output that transform feedback captures. Only a link finds these.
    Capture,
}

/// A variable outside any block. In a linked program, a uniform struct is listed member by member.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variable {
    /// What it is to the application.
    pub kind: VariableKind,
    /// Empty if the module gives none.
    pub name: String,
    /// GLSL's name for its type, or for that of its elements.
    #[serde(rename = "type")]
    pub ty: String,
    /// The arrays around it, outermost first.
    pub arrays: Vec<Dimension>,
    /// Its first location.
    pub location: Option<u32>,
    /// Whether the link chose that location, as the module gives none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_location_automatic: bool,
    /// An input's or output's first component in that location.
    #[serde(default, skip_serializing_if = "is_default")]
    pub component: u32,
    /// A fragment output's dual-source index.
    #[serde(default, skip_serializing_if = "is_default")]
    pub index: u32,
    /// Vulkan's descriptor set; 0 in GL.
    pub set: u32,
    /// Its first texture or image unit, or the binding of a counter's or a capture's buffer.
    pub binding: Option<u32>,
    /// Bytes into a counter's buffer, or into a captured vertex.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<u32>,
    /// Bytes from one captured vertex to the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stride: Option<u32>,
    /// The input attachment that Vulkan's subpass input reads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_attachment_index: Option<u32>,
    /// An image's format qualifier, such as `rgba8`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    /// What shaders promise about their accesses to an image.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub qualifiers: Vec<MemoryQualifier>,
    /// The stages that use it.
    pub referenced_by: Vec<Stage>,
}

/// A specialization constant. Stages that declare it alike, and give it one value, share an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Constant {
    /// Its `SpecId`.
    pub id: u32,
    /// Empty if the module gives none.
    pub name: String,
    /// GLSL's name for its type.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its value unless it is set, as `--spec` takes it: `5`, `-1`, `0.5` or `true`.
    pub default: String,
    /// Its value in this program, in the same form.
    pub value: String,
    /// The stages whose modules declare it.
    pub stages: Vec<Stage>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for Reflection {
    fn default() -> Reflection {
        Reflection {
            version: Reflection::VERSION,
            blocks: Vec::new(),
            variables: Vec::new(),
            specialization_constants: Vec::new(),
            work_group_size: Vec::new(),
        }
    }
}

impl Reflection {
    /// The version of the stored form. New keys do not change it.
    pub const VERSION: u32 = 1;

    /// The first block called `name`, or else the first whose instance is.
    pub fn block(&self, name: &str) -> Option<&Block> {
        let by_instance = || self.blocks.iter().find(|block| block.instance_name == name);
        let found = self.blocks.iter().find(|block| block.name == name).or_else(by_instance);
        found.filter(|_| !name.is_empty())
    }

    /// The same as if the modules had no names.
    pub fn without_names(mut self) -> Reflection {
        fn strip(members: &mut [Member]) {
            for member in members {
                member.name.clear();
                member.struct_name.clear();
                strip(&mut member.members);
            }
        }
        for block in &mut self.blocks {
            block.name.clear();
            block.instance_name.clear();
            strip(&mut block.members);
        }
        for variable in &mut self.variables {
            variable.name.clear();
            if variable.ty.starts_with("struct") {
                variable.ty.truncate("struct".len());
            }
        }
        self.specialization_constants.iter_mut().for_each(|constant| constant.name.clear());
        self
    }
}

impl BlockKind {
    /// What messages call it.
    pub const fn noun(self) -> &'static str {
        match self {
            BlockKind::Uniform => "uniform block",
            BlockKind::Storage => "storage block",
            BlockKind::PushConstant => "push constant block",
        }
    }

    /// What the size of a buffer, or of a range of push constants, is a multiple of.
    pub(super) const fn granule(self) -> u32 {
        if matches!(self, BlockKind::PushConstant) { 4 } else { 16 }
    }
}

impl VariableKind {
    /// What messages call it.
    pub const fn noun(self) -> &'static str {
        match self {
            VariableKind::Input => "input",
            VariableKind::Output => "output",
            VariableKind::Capture => "captured output",
            _ => "uniform",
        }
    }
}

impl Variable {
    /// Its location, if the application goes by that. A sampler that declares a unit and no location
    /// is known by the unit alone, since any new uniform can change what the link gives it.
    pub(super) fn lasting_location(&self) -> Option<u32> {
        self.location.filter(|_| !(self.is_location_automatic && self.binding.is_some()))
    }
}

impl Block {
    /// The name that its author gave it. Slang calls all structured buffers after their kind,
    /// whatever they hold, so only their instances tell them apart.
    pub(super) fn given_name(&self) -> &str {
        const KINDS: [&str; 3] =
            ["StructuredBuffer", "RWStructuredBuffer", "RasterizerOrderedStructuredBuffer"];
        let goes_by_instance = KINDS.contains(&&*self.name) && !self.instance_name.is_empty();
        if goes_by_instance { &self.instance_name } else { &self.name }
    }

    /// The member whose length is that of the buffer, if there is one.
    pub fn runtime_array(&self) -> Option<&Member> {
        self.members.last().filter(|member| member.is_runtime_array())
    }

    /// The bytes to allocate, with `count` elements in its runtime array if it has one.
    ///
    /// It is never below GL's `BUFFER_DATA_SIZE`, which has room for one element. Past that it is
    /// exact, so that the shader finds `count` as the array's length.
    pub fn size_with(&self, count: usize) -> usize {
        let least = (self.size as usize).checked_next_multiple_of(self.kind.granule() as usize);
        let filled = self.runtime_array().map_or(0, |array| {
            let elements = count.saturating_mul(array.arrays[0].stride as usize);
            elements.saturating_add(array.offset as usize)
        });
        filled.max(least.unwrap_or(usize::MAX))
    }
}

impl Member {
    /// Its type as GLSL writes it, such as `vec3[4]` or `Light[]`.
    pub fn glsl(&self) -> String {
        let is_named = self.shape.is_none() && !self.struct_name.is_empty();
        let element =
            if is_named { self.struct_name.clone() } else { type_names::name(self.shape) };
        element + &brackets(&self.arrays)
    }

    pub(super) fn is_runtime_array(&self) -> bool {
        self.arrays.first().is_some_and(|array| array.length == 0)
    }

    pub(super) fn matrix(&self) -> MatrixLayout {
        MatrixLayout { stride: self.matrix_stride, row_major: self.is_row_major }
    }
}

/// The length as GLSL writes it after a name: `[4]`, or `[]`.
impl std::fmt::Display for Dimension {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.length == 0 { f.write_str("[]") } else { write!(f, "[{}]", self.length) }
    }
}

pub(super) fn brackets(arrays: &[Dimension]) -> String {
    arrays.iter().map(Dimension::to_string).collect()
}
