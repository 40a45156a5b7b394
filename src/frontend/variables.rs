//! Global variables.

use super::evaluate::Evaluator;
use super::ids::Definition;
use crate::binary::Instruction;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{Mode, Name, Placement, Qualifiers, VariableData};
use rspirv::spirv::{BuiltIn, Decoration};

/// Applies a decoration that places an input or output, and says whether it was one.
#[inline(always)]
pub(super) fn place(
    evaluator: &mut Evaluator<'_>,
    instruction: &Instruction<'_>,
    placement: &mut Placement,
    decoration: Decoration,
    operand: u32,
) -> Result<bool, Fault> {
    let small = Some(u8::try_from(operand).unwrap_or(u8::MAX));
    match decoration {
        Decoration::Location => placement.location = Some(operand),
        Decoration::Component => placement.component = small,
        Decoration::Index => placement.index = small,
        Decoration::Stream => placement.stream = small,
        Decoration::XfbBuffer => placement.xfb_buffer = small,
        Decoration::XfbStride => placement.xfb_stride = Some(operand),
        Decoration::BuiltIn => {
            let built_in = instruction.enumerant(operand, "built-in", BuiltIn::from_u32)?;
            if matches!(built_in, BuiltIn::VertexIndex | BuiltIn::InstanceIndex) {
                evaluator.vulkan_feature(instruction, format_args!("the built-in `{built_in:?}`"));
            }
            placement.built_in = Some(built_in);
        }
        _ => return Ok(false),
    }
    Ok(true)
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
        instruction: &Instruction<'_>,
        line: Option<u32>,
    ) -> Result<Definition, Fault> {
        let operands = instruction.operands;
        let pointer = self.out.declarations.types.pointee(self.out.ty(instruction, operands[0])?);
        let Some((mode, ty)) = pointer.filter(|&(mode, _)| mode != Mode::Function) else {
            return Err(
                instruction.malformed("does not have the type of a pointer to global memory")
            );
        };
        let mut data = VariableData {
            word_offset: instruction.offset,
            ..VariableData::new(Name::default(), mode, ty)
        };
        for annotation in self.preamble.annotations.of(operands[1]) {
            if let Some(offset) = annotation.name() {
                data.name = self.name(offset);
                continue;
            }
            match annotation.decoration() {
                Some((Decoration::Binding, binding)) => data.binding = Some(binding),
                Some((Decoration::DescriptorSet, set)) => data.descriptor_set = set,
                Some((Decoration::Offset, offset)) => data.offset = Some(offset),
                Some((decoration, operand)) => {
                    data.qualifiers |= Qualifiers::from_decoration(decoration);
                    place(self, instruction, &mut data.placement, decoration, operand)?;
                }
                None => {}
            }
        }
        if mode == Mode::Input
            && data.placement.built_in.is_some_and(|built_in| !is_passed_on(built_in))
        {
            data.mode = Mode::SystemValue;
        }
        if mode == Mode::PushConstant {
            self.vulkan_feature(instruction, "push constants (the `PushConstant` storage class)");
        }
        if data.descriptor_set != 0 {
            let set = data.descriptor_set;
            self.vulkan_feature(
                instruction,
                format_args!("`DescriptorSet` {set}, where GL has only set 0"),
            );
        }
        if let Some(&initializer) = operands.get(3) {
            self.initialize(instruction, &mut data, initializer)?;
        }
        let declarations = &mut self.out.declarations;
        let variable = declarations.variables.push(data);
        self.out.lines.extend(line.map(|line| (variable, line)));
        let types = &declarations.types;
        let has_built_ins = matches!(mode, Mode::Input | Mode::Output)
            && ty.shape().is_none()
            && (types.members_of(types.without_arrays(ty).0).first())
                .is_some_and(|member| types.placement(member).built_in.is_some());
        Ok(if has_built_ins {
            Definition::BuiltInBlock(variable)
        } else {
            Definition::Variable(variable)
        })
    }

    fn initialize(
        &mut self,
        instruction: &Instruction<'_>,
        data: &mut VariableData,
        id: u32,
    ) -> Result<(), Fault> {
        let constant = self.out.constant(instruction, id)?;
        let declarations = &mut self.out.declarations;
        if declarations.constants.ty(constant) != declarations.types.bare(data.ty) {
            return Err(instruction.malformed("has an initializer of another type"));
        }
        if !matches!(data.mode, Mode::Uniform | Mode::Output | Mode::Private | Mode::Shared) {
            let complaint = format!("of mode `{}` has an initializer", data.mode.name());
            return Err(instruction.error(Code::Environment, complaint));
        }
        data.initializer = Some(constant);
        Ok(())
    }
}
