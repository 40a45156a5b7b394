//! Function bodies to IR.

mod control;
mod dot;
mod images;
mod intrinsics;
mod memory;
mod operands;
mod translator;
mod values;

use super::entry::EntryReader;
use crate::binary::{Instructions, string_bytes, text};
use glspv_linker::ceiling::Budget;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{Arena, EntryPoint, Executable, Function, FunctionData, Name, Type};
use glspv_linker::translation::{
    SHORT_NAME, clone_with_room, finish_translation, new_builder, new_executable,
};
use hashbrown::HashMap;
use rspirv::spirv::Capability;
use smallvec::SmallVec;
use translator::{Context, Counts, Translator};

pub(super) fn translate(reader: &EntryReader<'_>, entry: &EntryPoint) -> Result<Executable, Fault> {
    let EntryReader { parsed, evaluated, .. } = *reader;
    let preamble = &parsed.preamble;
    let mut reached = SmallVec::<[usize; 16]>::new();
    reader.walk_calls(|index| reached.push(index), |_, _, _| {})?;
    let (name, all_names) =
        (text(parsed.entry_name(&reader.entry)), preamble.annotations.name_words);
    let name_bytes = 4 * all_names as usize + name.len() + 2 * SHORT_NAME;
    let mut declarations = clone_with_room(&evaluated.declarations, name_bytes);
    let name = declarations.names.add(&name);
    let mut context = Context {
        parsed,
        entry,
        handles: SmallVec::from_elem(None, parsed.summaries.functions.len()),
        pointer_strides: HashMap::new(),

        is_sound: true,
    };
    let mut ids = evaluated.ids.for_translation(preamble.header, parsed.words.len());
    let mut functions = Arena::<Function, FunctionData>::with_capacity(reached.len());
    let (mut growth, mut before) = (Budget::for_code(4 * parsed.words.len()), Counts::default());
    for index in reached {
        let range = parsed.summaries.functions[index].words.clone();
        // This is room enough for most, as growing the tables would copy them.
        let (blocks, instructions) = (range.len() / 32 + 1, range.len() * 3 / 8);
        let mut function = FunctionData::new(Name::default(), Type::VOID, blocks, instructions);
        let mut translator = Translator {
            context: &mut context,
            ids,
            builder: new_builder(&mut declarations, &mut function, &mut growth),
            callees: functions.values(),
            before,
            words: range.clone(),
            open: None,
            checked: 0,
            phis: Vec::new(),
            local_derefs: SmallVec::new(),
            folded: Vec::new(),
            has_variable_pointers: preamble.has_variable_pointers,
            has_non_uniform: preamble.capabilities.contains(&Capability::ShaderNonUniform),
        };
        translator.function(Instructions::new(&parsed.words, range))?;
        ids = translator.ids;
        before.values += function.instructions.len() as u32;
        before.locals += function.locals.len() as u32;
        before.blocks += function.blocks.len() as u32;
        context.handles[index] = Some(functions.push(function));
    }
    drop(ids);
    let mut executable = new_executable(declarations, without_repeated_modes(entry), name);
    (executable.capabilities, executable.functions) = (preamble.capabilities.clone(), functions);
    let extension =
        |&offset: &u32| text(string_bytes(&parsed.words[offset as usize + 1..])).into_owned();
    executable.extensions = preamble.extensions.iter().map(extension).collect();
    finish_translation(&mut executable, growth, context.is_sound)?;
    preamble.features.admit(&executable)?;
    Ok(executable)
}

/// SPIR-V forbids to repeat a mode, but it changes nothing. The link refuses two different operands.
fn without_repeated_modes(entry: &EntryPoint) -> EntryPoint {
    let mut entry = entry.clone();
    let mut seen = SmallVec::<[_; 8]>::new();
    entry.modes.retain(|&mut (mode, _)| {
        let is_new = !seen.contains(&mode);
        seen.extend(is_new.then_some(mode));
        is_new
    });
    entry
}
