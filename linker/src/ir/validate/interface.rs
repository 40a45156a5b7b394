//! The rules on types, global variables and execution modes that the link does not need.

use super::built_ins::{exists, has_right_type};
use crate::diagnostic::{Code, Fault};
use crate::ir::*;
use smallvec::SmallVec;

pub(super) const INTERLOCKS: [ExecutionMode; 4] = [
    ExecutionMode::PixelInterlockOrderedEXT,
    ExecutionMode::PixelInterlockUnorderedEXT,
    ExecutionMode::SampleInterlockOrderedEXT,
    ExecutionMode::SampleInterlockUnorderedEXT,
];

/// What only an input or output can be.
const OF_VARYINGS: Qualifiers = Qualifiers::INTERPOLATION
    .union(Qualifiers::PATCH)
    .union(Qualifiers::PASSTHROUGH)
    .union(Qualifiers::OVERRIDE_COVERAGE)
    .union(Qualifiers::VIEWPORT_RELATIVE)
    .union(Qualifiers::PER_VERTEX)
    .union(Qualifiers::EXPLICIT_INTERPOLATION);

/// The structs that have a built-in member, in the order of the table of types.
#[derive(Default)]
struct BuiltInStructs(SmallVec<[Type; 4]>);

impl BuiltInStructs {
    fn holds(&self, types: &Types, ty: Type) -> bool {
        self.0.binary_search_by_key(&types.position(ty), |&known| types.position(known)).is_ok()
    }
}

impl Executable {
    /// Forgets the built-in variables, of other stages or of Vulkan, that are listed but not used.
    pub(crate) fn drop_foreign_built_ins(&mut self) {
        let (variables, stage) = (&self.declarations.variables, self.entry.stage);
        self.entry.uses.retain(|usage| {
            let data = &variables[usage.variable];
            match data.placement.built_in.filter(|_| !usage.is_active()) {
                Some(BuiltIn::ViewIndex | BuiltIn::DeviceIndex) => false,
                built_in => built_in.is_none_or(|it| exists(it, stage, data.mode == Mode::Output)),
            }
        });
    }

    pub(crate) fn check_interface(&self) -> Result<(), Fault> {
        let Declarations { types, variables, .. } = &self.declarations;
        let mut built_in_structs = BuiltInStructs::default();
        for ty in types.table() {
            self.check_declared_type(ty, &mut built_in_structs)
                .map_err(|fault| fault.at(self.entry.word_offset))?;
        }
        for usage in &self.entry.uses {
            let data = &variables[usage.variable];
            self.check_global(usage, data, &built_in_structs)
                .map_err(|fault| fault.at(data.word_offset))?;
        }
        if self.entry.modes.iter().filter(|mode| INTERLOCKS.contains(&mode.0)).count() > 1 {
            let fault = Code::StageMode.error("the entry point has more than one interlock mode");
            return Err(fault.at(self.entry.word_offset));
        }
        Ok(())
    }

    fn check_declared_type(
        &self,
        ty: Type,
        built_in_structs: &mut BuiltInStructs,
    ) -> Result<(), Fault> {
        let types = &self.declarations.types;
        let refuse = |complaint, rule| {
            let name = self.declarations.glsl(ty, "");
            Err(Code::InvalidType.error(format!("the type `{name}` {complaint}")).rule(rule))
        };
        match types.kind(ty) {
            Kind::Struct(structure) => {
                let members = types.members(structure);
                let is_nested = |member: &Member| {
                    let inner = types.without_arrays(member.ty).0;
                    types.as_struct(inner).is_some_and(|found| {
                        structure.is_block && found.is_block || built_in_structs.holds(types, inner)
                    })
                };
                if types.facts(ty).depth > 1 && members.iter().any(is_nested) {
                    return refuse("holds a block", "blocks do not nest (GLSL 4.60, 4.3.9)");
                }
                let is_misplaced = |member: &Member| {
                    member.qualifiers.contains(Qualifiers::ALIASED)
                        || types.placement(member).index.is_some()
                };
                if members.iter().any(is_misplaced) {
                    return refuse(
                        "has a member with `Index` or `Aliased`",
                        "only a whole variable has those (SPIR-V, 3.20)",
                    );
                }
                if members.iter().any(|member| types.placement(member).built_in.is_some()) {
                    built_in_structs.0.push(ty);
                }
                Ok(())
            }
            Kind::Image(image) | Kind::SampledImage(image) if !is_gl_image(image) => refuse(
                "combines a dimension, layers, samples and a format that do not go together",
                "textures and images are of the kinds that GLSL has (GLSL 4.60, 4.1.7 and 4.4.7)",
            ),
            _ => Ok(()),
        }
    }

    fn check_global(
        &self,
        usage: &Use,
        data: &VariableData,
        built_in_structs: &BuiltInStructs,
    ) -> Result<(), Fault> {
        let types = &self.declarations.types;
        let refuse = |code: Code, complaint, rule| {
            let (mode, declaration) = (data.mode.name(), self.declarations.glsl_declaration(data));
            Err(code.error(format!("`{declaration}`, of mode `{mode}`, {complaint}")).rule(rule))
        };
        let inner = types.without_arrays(data.ty).0;
        let built_ins = types.as_struct(inner).filter(|_| built_in_structs.holds(types, inner));
        if built_ins.is_some_and(|structure| !structure.is_block) {
            let rule = "built-ins are variables, or members of a block (OpenGL 4.6, 7.4.2)";
            return refuse(
                Code::BuiltIn,
                "has built-in members, but is not decorated `Block`",
                rule,
            );
        }
        if data.placement.built_in.is_some() && types.as_struct(inner).is_some() {
            let rule = "a built-in has the type of its GLSL variable (GLSL 4.60, 7.1)";
            return refuse(Code::BuiltIn, "is a struct, and decorated `BuiltIn` as a whole", rule);
        }
        if data.mode.is_input() || data.mode == Mode::Output {
            return self.check_unused_built_ins(usage, data, built_ins);
        }
        let contains = types.facts(data.ty).contains;
        let is_internal = matches!(data.mode, Mode::Shared | Mode::Private);
        let mut place = Placement { location: None, ..data.placement };
        // ARB_shader_ballot declares it as a uniform, and glslang follows.
        if data.mode == Mode::Uniform && data.ty == Type::U32 {
            place.built_in.take_if(|built_in| *built_in == BuiltIn::SubgroupSize);
        }
        if place != Placement::NONE
            || built_ins.is_some()
            || data.qualifiers.intersects(OF_VARYINGS)
        {
            let rule =
                "only inputs and outputs are built in, interpolated or captured (OpenGL 4.6, C.4)";
            refuse(Code::InvalidDecoration, "is decorated as an input or output", rule)
        } else if data.mode == Mode::Shared && !self.entry.stage.properties().has_work_groups {
            let rule = "only compute shaders have shared variables (GLSL 4.60, 4.3.8)";
            refuse(Code::Environment, "is in a stage without work groups", rule)
        } else if is_internal && contains.contains(Contains::OPAQUE) {
            let rule = "textures and images are uniforms (GLSL 4.60, 4.1.7)";
            refuse(Code::InvalidType, "holds an opaque type", rule)
        } else if is_internal && contains.contains(Contains::RUNTIME_ARRAY) {
            let rule = "only a storage block ends in a runtime array (OpenGL 4.6, C.4)";
            refuse(Code::InvalidType, "holds a runtime array", rule)
        } else {
            Ok(())
        }
    }

    /// The link checks the built-ins that code reaches. The others are handed on all the same.
    fn check_unused_built_ins(
        &self,
        usage: &Use,
        data: &VariableData,
        block: Option<Struct>,
    ) -> Result<(), Fault> {
        let (types, stage) = (&self.declarations.types, self.entry.stage);
        let check = |built_in: Option<BuiltIn>, is_typed: &dyn Fn(BuiltIn) -> bool| match built_in {
            Some(built_in)
                if !exists(built_in, stage, data.mode == Mode::Output) || !is_typed(built_in) =>
            {
                let declaration = self.declarations.glsl_declaration(data);
                let message =
                    format!("`{declaration}` cannot be, or hold, the built-in `{built_in:?}`");
                Err(Code::BuiltIn.error(message).rule(
                    "a built-in has the stages and the type of its GLSL variable (GLSL 4.60, 7.1)",
                ))
            }
            _ => Ok(()),
        };
        if !usage.is_active() {
            let per_vertex =
                types.as_array(data.ty).filter(|_| stage.properties().has_arrayed_inputs);
            check(data.placement.built_in, &|built_in| {
                has_right_type(built_in, types, data.ty)
                    || per_vertex
                        .is_some_and(|array| has_right_type(built_in, types, array.element))
            })?;
        }
        let members = block.map_or(&[][..], |block| types.members(block)).iter().enumerate();
        members.filter(|&(index, _)| !usage.reaches_member(index)).try_for_each(|(_, member)| {
            check(types.placement(member).built_in, &|built_in| {
                has_right_type(built_in, types, member.ty)
            })
        })
    }
}

fn is_gl_image(image: Image) -> bool {
    use ImageFormat::*;
    let is_arranged = match image.dim {
        Dim::Dim2D | Dim::DimSubpassData => true,
        Dim::Dim1D | Dim::DimCube => !image.multisampled,
        Dim::Dim3D | Dim::DimRect | Dim::DimBuffer => !image.multisampled && !image.arrayed,

        _ => false,
    };
    // SPIR-V numbers the floating-point formats first.
    let is_float = (image.format as u32) < Rgba32i as u32;
    is_arranged && (image.format == Unknown || is_float == image.texel.is_float())
}
