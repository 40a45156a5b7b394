//! The types of textures and storage images.

use super::Scalar;
use spirv::{Dim, ImageFormat};

/// What an image type says about its texels and their arrangement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    /// The type of each component that a shader reads or writes.
    pub texel: Scalar,
    /// Its dimensionality: 1D, 2D, 3D, cube, rectangle, buffer or subpass input.
    pub dim: Dim,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether each texel has several samples.
    pub multisampled: bool,
    /// Whether it is declared as a depth texture, for look-ups that compare.
    pub shadow: bool,
    /// Whether it is a storage image, which is read and written, and not a texture.
    pub storage: bool,
    /// A storage image's format qualifier, or `Unknown`.
    pub format: ImageFormat,
}

impl Image {
    /// The components of a direction or position within one layer.
    pub const fn dimensions(self) -> u8 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// The components of an integer texel coordinate. A cube array's faces count as layers.
    pub const fn texel_coordinates(self) -> u8 {
        self.dimensions() + (self.arrayed && !matches!(self.dim, Dim::DimCube)) as u8
    }

    /// Whether a texture of this kind has levels of detail.
    pub const fn has_levels(self) -> bool {
        !self.multisampled
            && matches!(self.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimCube)
    }

    /// GLSL's name for the type, given its noun: `sampler`, `texture` or `image`.
    pub fn glsl(self, noun: &str) -> String {
        let noun = if self.dim == Dim::DimSubpassData { "subpass" } else { noun };
        let dim = match self.dim {
            Dim::Dim1D => "1D",
            Dim::Dim2D => "2D",
            Dim::Dim3D => "3D",
            Dim::DimCube => "Cube",
            Dim::DimRect => "2DRect",
            Dim::DimBuffer => "Buffer",
            _ => "Input",
        };
        let part = |present: bool, text: &'static str| if present { text } else { "" };
        let shadow = part(self.shadow && !self.storage, "Shadow");
        let (multisampled, arrayed) = (part(self.multisampled, "MS"), part(self.arrayed, "Array"));
        [self.texel.glsl().1, noun, dim, multisampled, arrayed, shadow].concat()
    }
}
