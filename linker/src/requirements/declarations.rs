//! What variables, types and decorations need.

use super::walk::{Needs, Walk};
use crate::Stage;
use crate::ir::Capability::*;
use crate::ir::*;
use spirv::Decoration;

impl<N: Needs> Walk<'_, N> {
    pub(super) fn variable(&mut self, usage: &Use) {
        let Declarations { types, variables, .. } = &self.executable.declarations;
        let data = &variables[usage.variable];
        self.needs.locate(data.word_offset);
        self.type_in(data.mode, data.ty);
        self.decorations(data.placement, data.qualifiers);
        data.placement.built_in.inspect(|&built_in| self.built_in(built_in, usage.is_active()));
        if data.mode.is_input() || data.mode == Mode::Output {
            for (index, member) in
                types.members_of(types.without_arrays(data.ty).0).iter().enumerate()
            {
                types
                    .placement(member)
                    .built_in
                    .inspect(|&built_in| self.built_in(built_in, usage.reaches_member(index)));
            }
        }
        if data.initializer.is_some() {
            self.arithmetic_in(data.ty);
        }
    }

    fn decorations(&mut self, placement: Placement, qualifiers: Qualifiers) {
        let is_plain = placement.stream.is_none()
            && placement.xfb_buffer.is_none()
            && placement.xfb_stride.is_none()
            && placement.secondary_view_offset.is_none();
        if is_plain && qualifiers.is_empty() {
            return;
        }
        let valued = [
            (placement.stream.is_some(), Decoration::Stream),
            (
                placement.xfb_buffer.is_some() || placement.xfb_stride.is_some(),
                Decoration::XfbBuffer,
            ),
            (placement.secondary_view_offset.is_some(), Decoration::SecondaryViewportRelativeNV),
        ];
        let valued =
            valued.into_iter().filter_map(|(is_there, decoration)| is_there.then_some(decoration));
        valued
            .chain(qualifiers.decorations())
            .for_each(|decoration| self.enumerant(decoration.into()));
    }

    /// Compilers declare all of `gl_PerVertex`, so its members need nothing unless they are used.
    fn built_in(&mut self, built_in: BuiltIn, is_used: bool) {
        let stage = self.executable.entry.stage;
        match (built_in, stage) {
            (BuiltIn::ClipDistance | BuiltIn::CullDistance | BuiltIn::PointSize, _) if !is_used => {
            }
            (BuiltIn::PointSize, Stage::Geometry) => self.need(GeometryPointSize),
            (BuiltIn::PointSize, Stage::TessControl | Stage::TessEvaluation) => {
                self.need(TessellationPointSize)
            }
            (BuiltIn::Layer | BuiltIn::ViewportIndex, Stage::Vertex | Stage::TessEvaluation) => {
                self.need(ShaderViewportIndexLayerEXT)
            }
            (BuiltIn::Layer, _) | (BuiltIn::PrimitiveId, Stage::Fragment) => self.need(Geometry),
            (BuiltIn::ViewportIndex, _) => self.need(MultiViewport),
            (BuiltIn::VertexIndex | BuiltIn::InstanceIndex, _) => {
                self.needs
                    .need_vulkan("`VertexIndex` or `InstanceIndex` other than as a vertex input");
            }
            (BuiltIn::ViewIndex | BuiltIn::DeviceIndex, _) => {
                self.needs.need_vulkan("multiview or device groups");
                self.enumerant(built_in.into());
            }
            _ => self.enumerant(built_in.into()),
        }
    }

    /// Takes in a type that lies in memory of `mode`.
    pub(super) fn type_in(&mut self, mode: Mode, ty: Type) {
        self.ty(ty);
        match mode {
            Mode::AtomicCounter => self.need(AtomicStorage),
            Mode::PushConstant => self.needs.need_vulkan("a variable pointer to push constants"),
            _ => {}
        }
        let contains = self.executable.declarations.types.facts(ty).contains;
        if contains.contains(Contains::ABSTRACT) {
            self.needs.need_one_of(&[VariablePointersStorageBuffer, VariablePointers]);
        }
        if !contains.intersects(Contains::SMALL) {
            return;
        }
        let (of_16_bits, of_8_bits) = match mode {
            Mode::StorageBlock => (StorageBuffer16BitAccess, Some(StorageBuffer8BitAccess)),
            Mode::UniformBlock | Mode::PushConstant => {
                (UniformAndStorageBuffer16BitAccess, Some(UniformAndStorageBuffer8BitAccess))
            }
            Mode::Input | Mode::Output | Mode::SystemValue => (StorageInputOutput16, None),
            _ => return self.arithmetic_in(ty),
        };
        // AMD's extensions let a module store what it computes with, and know no storage capability.
        let mut store = |small: Contains, capability: Option<Capability>, family: &[Capability]| {
            let has_family =
                family.iter().any(|declared| self.executable.capabilities.contains(declared));
            match capability.filter(|_| has_family) {
                Some(capability) if contains.intersects(small) => self.need(capability),
                _ => self.small_arithmetic(contains & small),
            }
        };
        store(Contains::FLOAT_16 | Contains::INTEGER_16, Some(of_16_bits), &STORAGE_16);
        store(Contains::INTEGER_8, of_8_bits, &STORAGE_8);
    }

    /// Takes in a type that code does more with than to load, store and convert it.
    pub(super) fn arithmetic_in(&mut self, ty: Type) {
        self.ty(ty);
        self.small_arithmetic(self.executable.declarations.types.facts(ty).contains);
    }

    fn small_arithmetic(&mut self, contains: Contains) {
        let kinds = [
            (Contains::FLOAT_16, Float16),
            (Contains::INTEGER_16, Int16),
            (Contains::INTEGER_8, Int8),
        ];
        kinds
            .into_iter()
            .filter(|kind| contains.contains(kind.0))
            .for_each(|kind| self.need(kind.1));
    }

    /// Takes in what declaring `ty` needs.
    pub(super) fn ty(&mut self, ty: Type) {
        let types = &self.executable.declarations.types;
        if ty.shape().is_some_and(|shape| shape.scalar.bytes() == 4) || self.revisits(ty) {
            return;
        }
        let or_storage = |arithmetic, storage: &[Capability]| [&[arithmetic], storage].concat();
        match types.kind(ty) {
            Kind::Void => {}
            Kind::Numeric(shape, _) => match shape.scalar {
                Scalar::F64 => self.need(Float64),
                Scalar::I64 | Scalar::U64 => self.need(Int64),
                Scalar::F16 => self.needs.need_one_of(&or_storage(Float16, &STORAGE_16[..3])),
                Scalar::I16 | Scalar::U16 => {
                    self.needs.need_one_of(&or_storage(Int16, &STORAGE_16[..3]))
                }
                Scalar::I8 | Scalar::U8 => {
                    self.needs.need_one_of(&or_storage(Int8, &STORAGE_8[..2]))
                }
                Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => {}
            },
            Kind::Array(array) => self.ty(array.element),
            Kind::Struct(structure) => {
                for member in types.members(structure) {
                    self.decorations(*types.placement(member), member.qualifiers);
                    self.ty(member.ty);
                }
            }
            Kind::Image(image) | Kind::SampledImage(image) => self.image(image),
            Kind::Sampler => {
                self.needs.need_vulkan("a separate sampler that is used other than in a look-up")
            }
            Kind::Pointer(mode, pointee) => self.type_in(mode, pointee),
        }
    }

    fn image(&mut self, image: Image) {
        let mut need = |sampled, stored| self.need(if image.storage { stored } else { sampled });
        match image.dim {
            Dim::Dim1D => need(Sampled1D, Image1D),
            Dim::DimRect => need(SampledRect, ImageRect),
            Dim::DimBuffer => need(SampledBuffer, ImageBuffer),
            Dim::DimCube if image.arrayed => need(SampledCubeArray, ImageCubeArray),
            Dim::DimSubpassData => {
                self.needs.need_vulkan("input attachments");
                return self.need(InputAttachment);
            }
            _ => {}
        }
        if image.storage && image.multisampled {
            self.need(StorageImageMultisample);
            if image.arrayed {
                self.need(ImageMSArray);
            }
        }
        if image.format != ImageFormat::Unknown {
            self.enumerant(image.format.into());
        }
    }
}

const STORAGE_16: [Capability; 4] = [
    StorageBuffer16BitAccess,
    UniformAndStorageBuffer16BitAccess,
    StorageInputOutput16,
    StoragePushConstant16,
];
const STORAGE_8: [Capability; 3] =
    [StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8];
