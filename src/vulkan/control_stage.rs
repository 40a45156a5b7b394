//! A control stage for a program that tessellates without one, which Vulkan cannot.

use super::push_constants::Pushed;
use super::{PushConstant, VulkanOptions};
use crate::{Code, Fault, Stage};
use glspv_linker::ir::*;
use glspv_linker::passes::varyings;
use glspv_linker::translation::new_executable;

/// The stage that does what GL does without one (OpenGL 4.6, 11.2): it passes each vertex on to
/// `evaluation`, and sets the default levels.
pub(super) fn passing_patches_to(
    evaluation: &Executable,
    options: &VulkanOptions,
) -> Result<(Executable, Pushed), Fault> {
    let vertices = options.patch_vertices;
    if !(1..=MOST_VERTICES).contains(&vertices) {
        let message = format!("a patch has 1 to {MOST_VERTICES} vertices, not {vertices}");
        return Err(Code::InvalidSize.error(message));
    }
    let entry = EntryPoint {
        stage: Stage::TessControl,
        modes: [(ExecutionMode::OutputVertices, Some(vertices))].into_iter().collect(),
        uses: Vec::new(),
        ..evaluation.entry.clone()
    };
    let mut code = new_executable(evaluation.declarations.clone(), entry, evaluation.name);
    let mut function = FunctionData::new(code.name, Type::VOID, 1, 0);
    function.blocks.push(BlockData::empty(Exit::Return(None)));
    code.functions.push(function);
    let mut pushed = Pushed::at(options.push_constant_offset)?;
    pushed.run(&mut code, "pass patches on", |code, pushed| {
        fill(code, evaluation, vertices, pushed)
    })?;
    Ok((code, pushed))
}

/// No driver of GL or Vulkan takes more.
const MOST_VERTICES: u32 = 64;

fn fill(
    code: &mut Executable,
    evaluation: &Executable,
    vertices: u32,
    pushed: &mut Pushed,
) -> Result<(), Fault> {
    let mut copies = Vec::new();
    for usage in &evaluation.entry.uses {
        let data = evaluation.declarations.variables[usage.variable];
        let is_passed = match data.placement.built_in {
            Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner) => false,
            _ => data.mode.is_input(),
        };
        if let Some(array) = varyings::vertices(evaluation, &data).filter(|_| is_passed) {
            let types = &mut code.declarations.types;
            let [given, passed] = [array.length.max(vertices), vertices]
                .map(|count| types.array(array.element, count, 0));
            let input = code.add_variable(VariableData { ty: given, ..data });
            let output = code.add_variable(VariableData { ty: passed, mode: Mode::Output, ..data });
            copies.push((input, output));
        } else if is_passed && varyings::is_patch(&code.declarations.types, &data) {
            // It has no value in GL either, but Vulkan wants an output for every input.
            code.add_variable(VariableData { mode: Mode::Output, ..data });
        }
    }
    let levels = [
        (BuiltIn::TessLevelOuter, "gl_TessLevelOuter", PushConstant::OuterLevels),
        (BuiltIn::TessLevelInner, "gl_TessLevelInner", PushConstant::InnerLevels),
    ];
    let levels = levels.map(|(built_in, name, default)| {
        let Declarations { names, types, .. } = &mut code.declarations;
        let ty = types.array(Type::F32, default.shape().rows.into(), 0);
        let mut data = VariableData::new(names.add(name), Mode::Output, ty);
        (data.placement.built_in, data.qualifiers) = (Some(built_in), Qualifiers::PATCH);
        (code.add_variable(data), default)
    });
    let invocation = code.system_value(BuiltIn::InvocationId, "gl_InvocationID", Type::I32);
    let editor = code.entry_editor();
    let entry = editor.function.entry;
    editor.rewrite_blocks([entry], |editor, _, _| {
        let invocation = editor.variable(invocation);
        let vertex = editor.load(invocation)?;
        for &(input, output) in &copies {
            let (input, output) = (editor.variable(input), editor.variable(output));
            let (input, output) = (editor.step(input, vertex)?, editor.step(output, vertex)?);
            let value = editor.load(input)?;
            editor.store(output, value)?;
        }
        levels.iter().try_for_each(|&(output, default)| {
            let (output, values) = (editor.variable(output), pushed.load(editor, default));
            (0..default.shape().rows.into()).try_for_each(|at| {
                let (level, value) = (editor.step_to(output, at)?, editor.extract(values, at)?);
                editor.store(level, value)
            })
        })
    })
}
