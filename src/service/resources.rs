//! `glGetProgramInterfaceiv` and `glGetProgramResource*` (OpenGL 4.6, 7.3.1).
//!
//! A program that is not linked has no resources.

use super::GlError::{InvalidOperation, InvalidValue};
use super::error::unknown_enum;
use super::program_object::no_resource;
use super::{GlResult, ProgramObject, gl};
use crate::query::Answer;
use crate::{Program, ProgramInterface, Property};

/// Any interface that GL has. Those of subroutines are always empty, as SPIR-V has none.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Interface {
    Listed(ProgramInterface),
    Subroutines,
    SubroutineUniforms,
}

use Interface::{Listed, SubroutineUniforms, Subroutines};

impl Interface {
    #[inline]
    fn of(value: u32) -> GlResult<Interface> {
        match value {
            gl::VERTEX_SUBROUTINE..=gl::COMPUTE_SUBROUTINE => Ok(Subroutines),
            gl::VERTEX_SUBROUTINE_UNIFORM..=gl::COMPUTE_SUBROUTINE_UNIFORM => {
                Ok(SubroutineUniforms)
            }
            _ => ProgramInterface::from_gl_enum(value)
                .map(Listed)
                .ok_or_else(|| unknown_enum(value, "a program interface")),
        }
    }

    #[inline]
    fn with_names(value: u32) -> GlResult<Interface> {
        let interface = Interface::of(value)?;
        match interface.has_names() {
            true => Ok(interface),
            false => Err(unknown_enum(value, "an interface whose resources have names")),
        }
    }

    fn listed(self) -> Option<ProgramInterface> {
        match self {
            Listed(interface) => Some(interface),
            Subroutines | SubroutineUniforms => None,
        }
    }

    fn has_names(self) -> bool {
        self.listed().is_none_or(ProgramInterface::has_names)
    }

    fn has_variables(self) -> bool {
        use ProgramInterface::*;
        matches!(
            self,
            Listed(
                UniformBlock | ShaderStorageBlock | AtomicCounterBuffer | TransformFeedbackBuffer
            )
        )
    }

    fn has_locations(self) -> bool {
        use ProgramInterface::*;
        matches!(self, Listed(Uniform | ProgramInput | ProgramOutput) | SubroutineUniforms)
    }
}

impl ProgramObject {
    #[inline]
    fn list(&self, interface: Interface) -> Option<(&Program, ProgramInterface)> {
        self.program().zip(interface.listed())
    }

    /// `glGetProgramInterfaceiv`.
    pub fn interface_parameter(&self, interface: u32, pname: u32) -> GlResult<i32> {
        let interface = Interface::of(interface)?;
        let (applies, measure): (_, fn(&Program, ProgramInterface) -> u32) = match pname {
            gl::ACTIVE_RESOURCES => (true, Program::count),
            gl::MAX_NAME_LENGTH => (interface.has_names(), Program::max_name_length),
            gl::MAX_NUM_ACTIVE_VARIABLES => {
                (interface.has_variables(), Program::max_active_variables)
            }
            gl::MAX_NUM_COMPATIBLE_SUBROUTINES => (interface == SubroutineUniforms, |_, _| 0),
            _ => return Err(unknown_enum(pname, "a parameter of a program interface")),
        };
        InvalidOperation
            .require(applies, format_args!("the interface has no parameter {pname:#06X}"))?;
        Ok(self.list(interface).map_or(0, |(program, listed)| measure(program, listed) as i32))
    }

    /// `glGetProgramResourceIndex`; `None` is GL's `INVALID_INDEX`.
    pub fn resource_index(&self, interface: u32, name: &str) -> GlResult<Option<u32>> {
        let list = self.list(Interface::with_names(interface)?);
        Ok(list.and_then(|(program, listed)| program.find(listed, name)))
    }

    /// `glGetProgramResourceName`.
    pub fn resource_name(&self, interface: u32, index: u32) -> GlResult<&str> {
        let list = self.list(Interface::with_names(interface)?);
        list.and_then(|(program, listed)| program.name(listed, index))
            .ok_or_else(|| no_resource(index))
    }

    /// `glGetProgramResourceiv`: the values of all `properties`, one after another.
    pub fn resource_values<'a>(
        &'a self,
        interface: u32,
        index: u32,
        properties: &'a [u32],
    ) -> GlResult<impl Iterator<Item = i32> + 'a> {
        let interface = Interface::of(interface)?.listed().ok_or_else(|| no_resource(index))?;
        self.having(interface, index)?;
        InvalidValue.require(!properties.is_empty(), "no property is asked for")?;
        let answers = properties.iter().map(move |&property| match property {
            gl::NUM_COMPATIBLE_SUBROUTINES | gl::COMPATIBLE_SUBROUTINES => {
                Err(InvalidOperation
                    .because("only subroutine uniforms have compatible subroutines"))
            }
            _ => self.property(
                interface,
                index,
                Property::from_gl_enum(property)
                    .ok_or_else(|| unknown_enum(property, "a property of a resource"))?,
            ),
        });
        answers.clone().try_for_each(|answer| answer.map(drop))?;
        Ok(answers.flatten().flat_map(|answer| answer.integers()))
    }

    /// One property of one resource. A block's binding is the one that it has now.
    #[inline]
    pub fn property(
        &self,
        interface: ProgramInterface,
        index: u32,
        property: Property,
    ) -> GlResult<Answer> {
        let linked = self.having(interface, index)?;
        if property == Property::BufferBinding
            && let Some(&binding) = linked.uniforms().block_bindings(interface).get(index as usize)
        {
            return Ok(Answer::Integer(binding as i32));
        }
        linked.program().property(interface, index, property).ok_or_else(|| {
            let (interface, property) = (interface.name(), property.name());
            InvalidOperation.because(format_args!("a `{interface}` has no property `{property}`"))
        })
    }

    /// `glGetProgramResourceLocation`; `None` is GL's -1.
    pub fn resource_location(&self, interface: u32, name: &str) -> GlResult<Option<u32>> {
        let program = self.require_linked()?.program();
        let known = Interface::of(interface)?;
        if !known.has_locations() {
            return Err(unknown_enum(interface, "an interface whose resources have locations"));
        }
        Ok(known.listed().and_then(|listed| program.location(listed, name)))
    }

    /// `glGetProgramResourceLocationIndex`; `None` is GL's -1.
    pub fn resource_location_index(&self, interface: u32, name: &str) -> GlResult<Option<u32>> {
        let program = self.require_linked()?.program();
        if interface != ProgramInterface::ProgramOutput.gl_enum() {
            return Err(unknown_enum(interface, "GL_PROGRAM_OUTPUT"));
        }
        Ok(program.location_index(name))
    }
}
