//! Types and declarations written as GLSL, for messages.

use super::{Declarations, Kind, Mode, Qualifiers, Type, VariableData};
use crate::text::abridged;

impl Declarations {
    /// GLSL for `name` of type `ty`, such as `vec4 colors[2]`; or the type alone for no name.
    pub fn glsl(&self, ty: Type, name: &str) -> String {
        let mut text = match self.types.kind(self.types.without_arrays(ty).0) {
            Kind::Void | Kind::Array(_) => "void".to_owned(),
            Kind::Numeric(shape, _) => shape.to_string(),
            Kind::Struct(structure) if structure.name.is_empty() => "struct".to_owned(),
            Kind::Struct(structure) => abridged(&self.names[structure.name]).into_owned(),
            Kind::Image(image) => image.glsl(if image.storage { "image" } else { "texture" }),
            Kind::SampledImage(image) => image.glsl("sampler"),
            Kind::Sampler => "sampler".to_owned(),
            Kind::Pointer(..) => "pointer".to_owned(),
        };
        if !name.is_empty() {
            text = format!("{text} {}", abridged(name));
        }
        for array in self.types.array_levels(ty) {
            match array.length {
                0 => text += "[]",
                length => text += &format!("[{length}]"),
            }
        }
        text
    }

    /// GLSL for the declaration of `variable`.
    pub fn glsl_declaration(&self, variable: &VariableData) -> String {
        let name = &self.names[variable.name];
        let declarator = self.glsl(variable.ty, name);
        let patch = if variable.qualifiers.contains(Qualifiers::PATCH) { "patch " } else { "" };
        match variable.mode {
            Mode::Input | Mode::SystemValue => format!("{patch}in  {declarator}"),
            Mode::Output => format!("{patch}out {declarator}"),
            Mode::AtomicCounter => format!("uniform atomic_{declarator}"),
            Mode::Uniform | Mode::UniformBlock | Mode::PushConstant => {
                format!("uniform {declarator}")
            }
            Mode::StorageBlock => format!("buffer {declarator}"),
            Mode::Shared => format!("shared {declarator}"),
            Mode::Private | Mode::Function => declarator,
        }
    }
}
