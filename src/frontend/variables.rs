//! Global variables.

use super::decorations::AnnotationKind;
use super::evaluate::{Evaluator, VulkanFeatures};
use super::ids::Definition;
use crate::binary::Site;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{Declarations, Mode, Name, Placement, Variable, VariableData};
use rspirv::spirv::BuiltIn;

/// Applies a decoration that places an input or output.
#[inline]
pub(super) fn place(
    vulkan: &mut VulkanFeatures<'_>,
    site: Site,
    placement: &mut Placement,
    kind: AnnotationKind,
    value: u32,
) -> Result<(), Fault> {
    let small = Some(u8::try_from(value).unwrap_or(u8::MAX));
    match kind {
        AnnotationKind::Location => placement.location = Some(value),
        AnnotationKind::Component => placement.component = small,
        AnnotationKind::Index => placement.index = small,
        AnnotationKind::Stream => placement.stream = small,
        AnnotationKind::XfbBuffer => placement.xfb_buffer = small,
        AnnotationKind::XfbStride => placement.xfb_stride = Some(value),
        AnnotationKind::SecondaryViewportRelativeNV => {
            let too_far = |_| {
                site.error(
                    Code::InvalidDecoration,
                    "has a secondary view offset past any count of layers",
                )
            };
            placement.secondary_view_offset = Some(i16::try_from(value as i32).map_err(too_far)?);
        }
        AnnotationKind::BuiltIn => placement.built_in = Some(built_in(vulkan, site, value)?),
        _ => {}
    }
    Ok(())
}

fn built_in(vulkan: &mut VulkanFeatures<'_>, site: Site, number: u32) -> Result<BuiltIn, Fault> {
    let built_in = site.enumerant(number, "built-in", BuiltIn::from_u32)?;
    if matches!(built_in, BuiltIn::VertexIndex | BuiltIn::InstanceIndex) {
        vulkan.uses(site, format_args!("the built-in `{built_in:?}`"));
    }
    Ok(built_in)
}

/// Whether a built-in input comes from the stage before, and not from GL itself.
fn is_passed_on(built_in: BuiltIn) -> bool {
    use BuiltIn::*;
    matches!(
        built_in,
        Position
            | PointSize
            | ClipDistance
            | CullDistance
            | Layer
            | ViewportIndex
            | TessLevelOuter
            | TessLevelInner
    )
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn variable(
        &mut self,
        site: Site,
        ty: u32,
        id: u32,
        initializer: Option<&u32>,
    ) -> Result<Definition, Fault> {
        let pointer = self.out.declarations.types.pointee(self.out.ids.ty(site, ty)?);
        let Some((mode, ty)) = pointer.filter(|&(mode, _)| mode != Mode::Function) else {
            return Err(site.malformed("does not have the type of a pointer to global memory"));
        };
        let annotations = self.annotations(id);
        let Declarations { variables, types, .. } = &mut self.out.declarations;
        // Filled in place, which is measurably quicker than to build it and then move it.
        let variable = variables.push(VariableData::new(Name::default(), mode, ty));
        let data = &mut variables[variable];
        data.word_offset = site.offset;
        for annotation in annotations {
            match (annotation.kind, annotation.value) {
                (AnnotationKind::Name, offset) => data.name = self.names.copy(offset),
                (AnnotationKind::Qualifiers, _) => data.qualifiers |= annotation.qualifiers(),
                (AnnotationKind::Binding, binding) => data.binding = Some(binding),
                (AnnotationKind::DescriptorSet, set) => data.descriptor_set = set,
                (AnnotationKind::Offset, offset) => data.offset = Some(offset),
                (kind, value) => place(&mut self.vulkan, site, &mut data.placement, kind, value)?,
            }
        }
        if data.placement.built_in.is_some_and(|built_in| !is_passed_on(built_in))
            && mode == Mode::Input
        {
            data.mode = Mode::SystemValue;
        }
        if mode == Mode::PushConstant {
            self.vulkan.uses(site, "push constants (the `PushConstant` storage class)");
        }
        if let set @ 1.. = data.descriptor_set {
            let feature = format_args!("`DescriptorSet` {set}, where GL has only set 0");
            self.vulkan.uses(site, feature);
        }
        let has_built_ins = ty.shape().is_none()
            && matches!(mode, Mode::Input | Mode::Output)
            && (types.members_of(types.without_arrays(ty).0).first())
                .is_some_and(|member| types.placement(member).built_in.is_some());
        if let Some(&initializer) = initializer {
            self.initialize(site, variable, initializer)?;
        }
        if let Some(offset) = self.line {
            self.note_line(variable, offset);
        }
        Ok(if has_built_ins {
            Definition::BuiltInBlock(variable)
        } else {
            Definition::Variable(variable)
        })
    }

    fn initialize(&mut self, site: Site, variable: Variable, id: u32) -> Result<(), Fault> {
        let constant = self.out.ids.constant(site, id)?;
        let Declarations { variables, types, constants, .. } = &mut self.out.declarations;
        let data = &mut variables[variable];
        if constants.ty(constant) != types.bare(data.ty) {
            return Err(site.malformed("has an initializer of another type"));
        }
        if !matches!(data.mode, Mode::Uniform | Mode::Output | Mode::Private | Mode::Shared) {
            let complaint = format!("of mode `{}` has an initializer", data.mode.name());
            return Err(site.error(Code::Environment, complaint));
        }
        if data.mode == Mode::Shared && !self.preamble.takes_shared_initializers {
            let fault = site.error(
                Code::Environment,
                "of mode `shared` has an initializer, which the target does not take",
            );
            return Err(fault.rule("a shared variable has no initializer (GLSL 4.60, 4.3.8)"));
        }
        data.initializer = Some(constant);
        Ok(())
    }
}
