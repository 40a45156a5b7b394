//! `glGetProgramInterfaceiv` and `glGetProgramResource*` (OpenGL 4.6, 7.3.1).
//!
//! A program that is not linked has no resources.

use super::GlError::{InvalidEnum, InvalidOperation, InvalidValue};
use super::{GlResult, ProgramObject, gl};
use crate::query::Answer;
use crate::{Program, ProgramInterface, Property, Stage};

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
            _ => ProgramInterface::from_gl_enum(value).map(Listed).ok_or(InvalidEnum),
        }
    }

    #[inline]
    fn with_names(value: u32) -> GlResult<Interface> {
        let interface = Interface::of(value)?;
        InvalidEnum.unless(interface.has_names())?;
        Ok(interface)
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
    pub(super) fn program(&self) -> Option<&Program> {
        self.linked().map(|linked| linked.program())
    }

    pub(super) fn has_stage(&self, stage: Stage) -> bool {
        self.program().is_some_and(|program| program.stages().contains(stage))
    }

    pub(super) fn count(&self, interface: ProgramInterface) -> u32 {
        self.program().map_or(0, |program| program.count(interface))
    }

    pub(super) fn max_name_length(&self, interface: ProgramInterface) -> u32 {
        self.program().map_or(0, |program| program.max_name_length(interface))
    }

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
            _ => return Err(InvalidEnum),
        };
        InvalidOperation.unless(applies)?;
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
        list.and_then(|(program, listed)| program.name(listed, index)).ok_or(InvalidValue)
    }

    /// `glGetProgramResourceiv`: the values of all `properties`, one after another.
    pub fn resource_values<'a>(
        &'a self,
        interface: u32,
        index: u32,
        properties: &'a [u32],
    ) -> GlResult<impl Iterator<Item = i32> + 'a> {
        let interface = Interface::of(interface)?.listed().ok_or(InvalidValue)?;
        InvalidValue.unless(index < self.count(interface) && !properties.is_empty())?;
        let answers = properties.iter().map(move |&property| match property {
            gl::NUM_COMPATIBLE_SUBROUTINES | gl::COMPATIBLE_SUBROUTINES => Err(InvalidOperation),
            _ => self.property(
                interface,
                index,
                Property::from_gl_enum(property).ok_or(InvalidEnum)?,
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
        let program = self.program().filter(|program| index < program.count(interface));
        let declared = program.ok_or(InvalidValue)?.property(interface, index, property);
        if property == Property::BufferBinding
            && let Some(&binding) = self.last_link.bindings.get(&(interface, index))
        {
            return Ok(Answer::Integer(binding as i32));
        }
        declared.ok_or(InvalidOperation)
    }

    /// `glGetProgramResourceLocation`; `None` is GL's -1.
    pub fn resource_location(&self, interface: u32, name: &str) -> GlResult<Option<u32>> {
        let program = self.program().ok_or(InvalidOperation)?;
        let interface = Interface::of(interface)?;
        InvalidEnum.unless(interface.has_locations())?;
        Ok(interface.listed().and_then(|listed| program.location(listed, name)))
    }

    /// `glGetProgramResourceLocationIndex`; `None` is GL's -1.
    pub fn resource_location_index(&self, interface: u32, name: &str) -> GlResult<Option<u32>> {
        let program = self.program().ok_or(InvalidOperation)?;
        InvalidEnum.unless(interface == ProgramInterface::ProgramOutput.gl_enum())?;
        Ok(program.location_index(name))
    }
}
