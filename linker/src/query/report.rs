//! The report of a link, for JSON and RON.

use super::{Answer, Program, ProgramInterface, Property, Resource};
use crate::diagnostic::Diagnostics;
use serde::ser::{Serialize, SerializeStruct, Serializer};

/// Serializes the outcome of a link: its status, its log, and every property of every resource.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a>(pub Result<&'a Program, &'a Diagnostics>);

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut report = serializer.serialize_struct("Report", Report::FIELDS)?;
        self.serialize_fields(&mut report)?;
        report.end()
    }
}

impl Report<'_> {
    /// How many fields a report has.
    pub const FIELDS: usize = 7;

    /// Writes the report into a struct, to which the caller can add fields of its own.
    pub fn serialize_fields<S: SerializeStruct>(self, report: &mut S) -> Result<(), S::Error> {
        self.serialize_fields_with_log(
            report,
            self.0.map_or_else(|errors| errors, Program::warnings),
        )
    }

    /// The same with another `log`, such as one that has the warnings of earlier steps too.
    pub fn serialize_fields_with_log<S: SerializeStruct>(
        self,
        report: &mut S,
        log: &Diagnostics,
    ) -> Result<(), S::Error> {
        let empty = Program::default();
        let program = self.0.unwrap_or(&empty);
        let (warnings, errors): (Vec<_>, Vec<_>) = log.iter().partition(|each| each.is_warning());

        report.serialize_field("link_status", &self.0.is_ok())?;
        report.serialize_field("info_log", &log.to_string())?;
        report.serialize_field("diagnostics", &errors)?;
        report.serialize_field("warnings", &warnings)?;
        report.serialize_field("stages", &program.stages())?;
        report.serialize_field("state", program.state())?;
        report.serialize_field("resources", &Resources(program))
    }
}

struct Resources<'a>(&'a Program);

impl Serialize for Resources<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut lists = serializer.serialize_struct("Resources", ProgramInterface::ALL.len())?;
        for interface in ProgramInterface::ALL {
            lists.serialize_field(interface.name(), &List(self.0, interface))?;
        }
        lists.end()
    }
}

struct List<'a>(&'a Program, ProgramInterface);

impl Serialize for List<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let List(program, interface) = *self;
        serializer.collect_seq((0..program.count(interface)).map(|i| Entry(program, interface, i)))
    }
}

struct Entry<'a>(&'a Program, ProgramInterface, u32);

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Entry(program, interface, index) = *self;
        let mut entry = serializer.serialize_struct("Resource", Property::ALL.len())?;
        if interface.has_names() {
            entry.serialize_field("name", program.name(interface, index).unwrap_or_default())?;
        }
        for property in Property::ALL {
            let is_length = matches!(property, Property::NameLength | Property::NumActiveVariables);
            if !is_length
                && property.stage().is_none()
                && let Some(answer) = program.property(interface, index, property)
            {
                entry.serialize_field(property.name(), &answer)?;
            }
        }
        let resource = program.resource(interface, index);
        if let Some(stages) = resource.and_then(Resource::referenced_by) {
            entry.serialize_field("referenced_by", &stages)?;
        }
        // What follows is known to a driver, but is not among GL's properties.
        match resource {
            Some(Resource::Uniform(uniform)) => {
                uniform.unit(0).map(|unit| entry.serialize_field("unit", &unit)).transpose()?;
                let initializer = program.initializer(uniform);
                initializer.map(|words| entry.serialize_field("initializer", words)).transpose()?;
            }
            Some(Resource::CaptureBuffer(buffer)) => {
                entry.serialize_field("stream", &buffer.stream)?
            }
            _ => {}
        }
        entry.end()
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Answer::Integer(value) => value.serialize(serializer),
            Answer::Boolean(value) => value.serialize(serializer),
            Answer::Type(ty) => ty.serialize(serializer),
            Answer::Indices(indices) => serializer.collect_seq(indices.clone()),
        }
    }
}
