//! Random compute shaders write the same bytes from glspv's code as from their own.

#[path = "../property/mod.rs"]
pub mod property;

use crate::generator::{self, Buffers, INVOCATIONS};
use crate::stage::{FORMS, Linked, run, words};
use crate::support::glsl;
use glspv::{Stage, Target};
use glspv_harness::{Context, tools};
use property::{Choices, TestCaseError, TestCaseResult, fail};
use std::collections::HashSet;
use std::fmt;

/// Holds six modules against the original: as compiled and after `spirv-opt -O`, each plain, flat and
/// through the optimizer.
fn check(context: &Context, source: &str, buffers: &Buffers) -> TestCaseResult {
    let (original, inputs) = (glsl(Stage::Compute, source), buffers.inputs());
    // The driver can crash on invalid code.
    tools::validate(&original, "opengl4.5")
        .map_err(|error| TestCaseError::reject(error.to_string()))?;
    let expected = words(&run(context, &original, &inputs).concat());
    if HashSet::<_>::from_iter(&expected[..INVOCATIONS]).len() < INVOCATIONS
        || expected[..INVOCATIONS] == buffers.first_words()
    {
        return Err(TestCaseError::reject("the output does not tell the invocations apart"));
    }
    let optimized = tools::optimize(&original).map_err(fail)?;
    for (input, kind) in [(&original, "as compiled"), (&optimized, "optimized")] {
        let linked = Linked::new(input, &Target::desktop());
        let mut emitted = linked.emit_valid(input).map_err(|log| fail(format!("{kind}, {log}")))?;
        emitted.push(linked.emit_optimized(&Target::desktop()).map_err(fail)?);
        tools::validate(&emitted[2], "opengl4.5").map_err(fail)?;
        for (module, form) in
            emitted.iter().zip(FORMS.iter().map(|form| form.1).chain(["by the optimizer"]))
        {
            let found = words(&run(context, module, &inputs).concat());
            if let Some(at) = (0..expected.len()).find(|&at| found[at] != expected[at]) {
                return Err(fail(format!(
                    "{kind}, {form}: word {at} is {:x}, not {:x}",
                    found[at], expected[at]
                )));
            }
        }
    }
    Ok(())
}

/// A shader, and the seed of its buffers' contents.
struct Program {
    source: String,
    contents: u32,
}

impl Program {
    fn random(choices: &mut Choices) -> Program {
        Program { contents: choices.range(..), source: generator::shader(choices) }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#version 460\n// Buffers::new({})\n{}", self.contents, self.source)
    }
}

#[test]
fn random_shaders_write_the_same_bytes() {
    let context = Context::new().unwrap();
    property::check(12, Program::random, |program| {
        check(&context, &program.source, &Buffers::new(program.contents.into()))
    });
}

/// The planted fault shows in any shader that has a `switch` after a `for`.
#[test]
fn a_shrunk_shader_is_small_and_still_compiles() {
    let holds = |program: &Program| {
        let after_loop = program.source.split_once("for (").map_or("", |(_, rest)| rest);
        if after_loop.contains("switch") { Err(fail("planted")) } else { Ok(()) }
    };
    let after =
        |seed, trials| Some(property::counterexample(seed, trials, Program::random, holds)?.1);
    let is_large = |seed: &u64| after(*seed, 0).is_some_and(|found| found.source.len() > 5000);
    let shrunk = after((0..1000).find(is_large).unwrap(), 1000).unwrap().source;
    // About 1,300 bytes are the declarations that every shader has.
    assert!(shrunk.len() < 2200, "{shrunk}");
    tools::validate(&glsl(Stage::Compute, &shrunk), "opengl4.5").unwrap();
}
