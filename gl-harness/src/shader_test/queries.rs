//! Answering `verify program_query` and `verify program_interface_query` lines.
//!
//! An answer is text in the form that a line states it. `None` means that it is not understood.

use crate::query::stage_parameters;
use glspv_linker::query::ProgramInterface::{self, *};
use glspv_linker::query::{Answer, Program, Property};

const NO_RESOURCE: &str = "no such resource";

/// The enums other than types that a line may expect.
const ENUMS: [(&str, u32); 17] = {
    macro_rules! named {
        ($($name:ident)*) => { [$((stringify!($name), glow::$name as u32)),*] };
    }
    named! {
        FALSE TRUE INVALID_INDEX POINTS LINES LINE_STRIP TRIANGLES TRIANGLE_STRIP QUADS ISOLINES
        LINES_ADJACENCY TRIANGLES_ADJACENCY EQUAL FRACTIONAL_ODD FRACTIONAL_EVEN CW CCW
    }
};

/// The expected value `word`, in the form of an answer.
pub(super) fn value(word: &str) -> String {
    let known = ENUMS.iter().find(|(name, _)| word.strip_prefix("GL_") == Some(name));
    known.map_or_else(|| word.to_owned(), |&(_, value)| (value as i32).to_string())
}

pub(super) fn concerns_names(question: &[&str]) -> bool {
    let by_name = ["resourceName", "resourceIndex", "resourceLocation", "resourceLocationIndex"];
    question.iter().any(|word| word.ends_with("_LENGTH") || by_name.contains(word))
}

fn is_enum(word: &str, name: &str) -> bool {
    word.strip_prefix("GL_").is_some_and(|word| word.eq_ignore_ascii_case(name))
}

fn interface(word: &str) -> Option<ProgramInterface> {
    ProgramInterface::ALL.into_iter().find(|interface| is_enum(word, interface.name()))
}

fn or_minus_one(value: Option<u32>) -> String {
    value.map_or(-1, i64::from).to_string()
}

pub(super) struct Query<'a> {
    pub program: &'a Program,
    /// From the last `block binding` line.
    pub block_binding: u32,
}

impl Query<'_> {
    /// `question` is a line's words between `verify` and the expected value.
    pub fn answer(&self, question: &[&str]) -> Option<String> {
        match *question {
            ["program_query", parameter] => self.of_program(parameter.strip_prefix("GL_")?),
            ["program_interface_query", "interface", name, parameter] => {
                self.of_interface(name, parameter).map(|value| value.to_string())
            }
            ["program_interface_query", ref question @ ..] => self.of_resource(question),
            _ => None,
        }
    }

    fn of_program(&self, parameter: &str) -> Option<String> {
        let program = self.program;
        let value = match parameter {
            "ATTACHED_SHADERS" => program.stages().iter().count() as u32,
            "ACTIVE_ATOMIC_COUNTER_BUFFERS" => program.count(AtomicCounterBuffer),
            "ACTIVE_ATTRIBUTES" => program.count(ProgramInput),
            "ACTIVE_ATTRIBUTE_MAX_LENGTH" => program.max_name_length(ProgramInput),
            "ACTIVE_UNIFORMS" => program.count(Uniform),
            "ACTIVE_UNIFORM_MAX_LENGTH" => program.max_name_length(Uniform),
            "ACTIVE_UNIFORM_BLOCKS" => program.count(UniformBlock),
            "ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH" => program.max_name_length(UniformBlock),
            "TRANSFORM_FEEDBACK_VARYINGS" => program.count(TransformFeedbackVarying),
            "TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH" => {
                program.max_name_length(TransformFeedbackVarying)
            }
            _ => stage_parameters(program).iter().find(|known| known.0 == parameter)?.2[0] as u32,
        };
        Some(value.to_string())
    }

    fn of_interface(&self, name: &str, parameter: &str) -> Option<u32> {
        if name.ends_with("_SUBROUTINE") || name.ends_with("_SUBROUTINE_UNIFORM") {
            // SPIR-V has no subroutines, so these lists are empty in any program.
            let known =
                ["GL_ACTIVE_RESOURCES", "GL_MAX_NAME_LENGTH", "GL_MAX_NUM_COMPATIBLE_SUBROUTINES"];
            return known.contains(&parameter).then_some(0);
        }
        match parameter {
            "GL_ACTIVE_RESOURCES" => Some(self.program.count(interface(name)?)),
            "GL_MAX_NAME_LENGTH" => Some(self.program.max_name_length(interface(name)?)),
            "GL_MAX_NUM_ACTIVE_VARIABLES" => {
                Some(self.program.max_active_variables(interface(name)?))
            }
            _ => None,
        }
    }

    fn of_resource(&self, question: &[&str]) -> Option<String> {
        let program = self.program;
        match *question {
            ["resourceByData", kind, ref data @ .., property] => {
                self.property(interface(kind)?, data, property)
            }
            ["resourceName", kind, ref data @ .., length] => {
                let (kind, length) = (interface(kind)?, length.parse::<usize>().ok()?);
                Some(match self.find(kind, data)?.and_then(|index| program.name(kind, index)) {
                    Some(name) if name.len() == length => format!("\"{name}\""),
                    Some(name) => format!("a name of {} bytes", name.len()),
                    None => NO_RESOURCE.into(),
                })
            }
            ["resourceIndex", kind, name] => {
                Some(or_minus_one(program.find(interface(kind)?, name.trim_matches('"'))))
            }
            ["resourceLocation", kind, name] => {
                Some(or_minus_one(program.location(interface(kind)?, name.trim_matches('"'))))
            }
            ["resourceLocationIndex", "GL_PROGRAM_OUTPUT", name] => {
                Some(or_minus_one(program.location_index(name.trim_matches('"'))))
            }
            // SPIR-V need not have names, so the one in the line only documents the block.
            [kind @ ("GL_UNIFORM_BLOCK" | "GL_SHADER_STORAGE_BLOCK"), _, property] => {
                self.property(interface(kind)?, &[&self.block_binding.to_string()], property)
            }
            _ => None,
        }
    }

    fn property(&self, interface: ProgramInterface, data: &[&str], word: &str) -> Option<String> {
        let property = Property::ALL.into_iter().find(|property| is_enum(word, property.name()))?;
        let Some(index) = self.find(interface, data)? else { return Some(NO_RESOURCE.into()) };
        Some(match self.program.property(interface, index, property) {
            Some(Answer::Type(ty)) => format!("GL_{ty}"),
            Some(answer) => answer.integers().map(|n| n.to_string()).collect::<Vec<_>>().join(" "),
            None => "no such property".into(),
        })
    }

    /// The resource that `data`, the words in a line's parentheses, pick out, if there is one.
    fn find(&self, interface: ProgramInterface, data: &[&str]) -> Option<Option<u32>> {
        use Property::*;
        let get = |interface, index, property| {
            self.program.property(interface, index, property)?.integers().next()
        };
        let (buffers, properties, numbers): (_, &[Property], _) = match (interface, data) {
            (Uniform, ["var", rest @ ..]) => (None, &[Location], rest),
            (Uniform, ["atomic", rest @ ..]) => {
                (Some(AtomicCounterBuffer), &[AtomicCounterBufferIndex, Offset], rest)
            }
            (Uniform, _) => (Some(UniformBlock), &[BlockIndex, Offset], data),
            (BufferVariable, _) => (Some(ShaderStorageBlock), &[BlockIndex, Offset], data),
            (TransformFeedbackVarying, _) => {
                (Some(TransformFeedbackBuffer), &[TransformFeedbackBufferIndex, Offset], data)
            }
            (ProgramInput | ProgramOutput, _) => (None, &[Location, LocationComponent], data),
            _ => (None, &[BufferBinding], data),
        };
        let numbers: Vec<_> = numbers.iter().map(|number| number.parse().ok()).collect();
        if numbers.len() != properties.len() || numbers.contains(&None) {
            return None;
        }
        Some((0..self.program.count(interface)).find(|&index| {
            let mut found: Vec<_> =
                properties.iter().map(|&property| get(interface, index, property)).collect();
            if let Some(buffers) = buffers {
                found[0] = found[0].and_then(|buffer| get(buffers, buffer as u32, BufferBinding));
            }
            found == numbers
        }))
    }
}
