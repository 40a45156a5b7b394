//! The GL state that can change between draws, and the push constants that carry it.

use crate::ir::{Scalar, Shape};
use crate::query::GlType;
use serde::ser::{Serialize, SerializeStruct, Serializer};

macro_rules! members {
    ($($(#[$doc:meta])* $variant:ident $name:literal $scalar:ident $rows:literal at $offset:literal,)*) => {
        /// A member of the push constants. [`DrawState::push_constants`] works out all of them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum PushConstant {
            $($(#[$doc])* $variant,)*
        }

        impl PushConstant {
            /// Its name in `layout.json` and in the modules.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// Its type.
            pub const fn shape(self) -> Shape {
                match self { $(Self::$variant => Shape::vector(Scalar::$scalar, $rows),)* }
            }

            /// Bytes from the start of the range.
            pub const fn offset(self) -> u32 {
                match self { $(Self::$variant => $offset,)* }
            }
        }
    };
}

members! {
    /// 1 or -1: the factor for a position's Y.
    ClipYScale "clip_y_scale" F32 1 at 0,
    /// 0.5 if clip space has depths from -1 to 1, and 1 if it has them from 0.
    DepthScale "depth_scale" F32 1 at 4,
    /// The size of `glPointSize`.
    PointSize "point_size" F32 1 at 8,
    /// 1 if `PROGRAM_POINT_SIZE` is enabled, or else 0.
    ProgramPointSize "program_point_size" U32 1 at 12,
    /// Bit `i` is set if `CLIP_DISTANCEi` is enabled.
    ClipDistances "clip_distances" U32 1 at 16,
    /// 1 in a draw with indices, or else 0.
    IsIndexed "is_indexed" U32 1 at 20,
    /// -1 if the framebuffer is flipped, or else 1.
    WindowYScale "window_y_scale" F32 1 at 24,
    /// The framebuffer's height.
    WindowHeight "window_height" F32 1 at 28,
    /// A byte for each counter buffer, lowest first: the words from its descriptor to its range.
    CounterOffsets "counter_offsets" U32 4 at 32,
    /// `PATCH_DEFAULT_OUTER_LEVEL`.
    OuterLevels "outer_levels" F32 4 at 48,
    /// `PATCH_DEFAULT_INNER_LEVEL`.
    InnerLevels "inner_levels" F32 2 at 64,
    /// 1 if a point's Y coordinate grows with the rows of the Vulkan image, or else -1.
    PointYScale "point_y_scale" F32 1 at 72,
}

impl Serialize for PushConstant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut member = serializer.serialize_struct("PushConstant", 3)?;
        member.serialize_field("name", self.name())?;
        member.serialize_field("type", &GlType::Numeric(self.shape()))?;
        member.serialize_field("offset", &self.offset())?;
        member.end()
    }
}

/// The state of a GL context that the Vulkan modules read. Start from [`DrawState::texture`] or
/// [`DrawState::window`], which have GL's initial values.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawState {
    /// Whether the first row of the Vulkan image is GL's top row, as a window needs.
    pub is_flipped: bool,
    /// The framebuffer's height in pixels.
    pub height: u32,
    /// Whether `glClipControl`'s origin is `UPPER_LEFT`.
    pub clip_origin_upper_left: bool,
    /// Whether `glClipControl`'s depth is `ZERO_TO_ONE`.
    pub depth_zero_to_one: bool,
    /// Whether `POINT_SPRITE_COORD_ORIGIN` is `LOWER_LEFT`.
    pub point_origin_lower_left: bool,
    /// Whether `PROGRAM_POINT_SIZE` is enabled.
    pub program_point_size: bool,
    /// The size of `glPointSize`.
    pub point_size: f32,
    /// Bit `i` is set if `CLIP_DISTANCEi` is enabled.
    pub clip_distances: u32,
    /// Whether the draw has indices. Without them `gl_BaseVertex` is 0.
    pub is_indexed: bool,
    /// For each of the program's counter buffers, by index: the 32-bit words from the offset
    /// of its descriptor, which Vulkan wants aligned, to that of GL's range.
    pub counter_offsets: [u8; 16],
    /// `PATCH_DEFAULT_OUTER_LEVEL`, for a program without a control stage.
    pub outer_levels: [f32; 4],
    /// `PATCH_DEFAULT_INNER_LEVEL`, likewise.
    pub inner_levels: [f32; 2],
}

impl DrawState {
    /// The size of the push constants in bytes.
    pub const SIZE: usize = 76;

    /// For an image that GL may sample or read back: its first row is GL's row 0, the bottom one.
    pub const fn texture(height: u32) -> DrawState {
        DrawState {
            is_flipped: false,
            height,
            clip_origin_upper_left: false,
            depth_zero_to_one: false,
            point_origin_lower_left: false,
            program_point_size: false,
            point_size: 1.0,
            clip_distances: 0,
            is_indexed: false,
            counter_offsets: [0; 16],
            outer_levels: [1.0; 4],
            inner_levels: [1.0; 2],
        }
    }

    /// For an image that is presented: its first row is GL's top one.
    pub const fn window(height: u32) -> DrawState {
        DrawState { is_flipped: true, ..DrawState::texture(height) }
    }

    /// The bytes for `vkCmdPushConstants`.
    pub fn push_constants(&self) -> [u8; DrawState::SIZE] {
        use PushConstant::*;
        let sign = |is_negative| if is_negative { -1f32 } else { 1.0 }.to_bits();
        let counters: [u32; 4] =
            std::array::from_fn(|at| u32::from_le_bytes(self.counter_offsets.as_chunks().0[at]));
        let members: [(_, &[u32]); _] = [
            (ClipYScale, &[sign(self.negates_y())]),
            (DepthScale, &[if self.depth_zero_to_one { 1f32 } else { 0.5 }.to_bits()]),
            (PointSize, &[self.point_size.to_bits()]),
            (ProgramPointSize, &[self.program_point_size.into()]),
            (ClipDistances, &[self.clip_distances]),
            (IsIndexed, &[self.is_indexed.into()]),
            (WindowYScale, &[sign(self.is_flipped)]),
            (WindowHeight, &[(self.height as f32).to_bits()]),
            (CounterOffsets, &counters),
            (OuterLevels, &self.outer_levels.map(f32::to_bits)),
            (InnerLevels, &self.inner_levels.map(f32::to_bits)),
            (PointYScale, &[sign(self.is_flipped == self.point_origin_lower_left)]),
        ];
        let mut bytes = [0; DrawState::SIZE];
        for (member, words) in members {
            let place = &mut bytes[member.offset() as usize..][..size_of_val(words)];
            place.copy_from_slice(bytemuck::cast_slice(words));
        }
        bytes
    }

    /// Whether Vulkan's front face is `CLOCKWISE`, given whether `glFrontFace` is `CW`.
    pub const fn front_face_is_clockwise(&self, gl_is_clockwise: bool) -> bool {
        gl_is_clockwise == self.negates_y()
    }

    /// Vulkan's `y` for a GL viewport or scissor box. Its height stays as it is.
    pub const fn rectangle_y(&self, y: i32, height: u32) -> i32 {
        if self.is_flipped { (self.height.wrapping_sub(height) as i32).wrapping_sub(y) } else { y }
    }

    const fn negates_y(&self) -> bool {
        self.is_flipped != self.clip_origin_upper_left
    }
}
