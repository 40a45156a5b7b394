//! Random compute shaders write the same bytes from glspv's code as from their own.

use crate::generator::{self, Buffers, INVOCATIONS};
use crate::stage::{FORMS, Linked, run, words};
use crate::support::{glsl, seeds};
use glspv::{Stage, Target};
use glspv_harness::{Context, tools};
use std::collections::HashSet;
use std::sync::Mutex;

/// Holds four modules against the original: as compiled and after `spirv-opt -O`, plain and flat.
fn check(context: &Context, source: &str, buffers: &Buffers) -> Result<(), String> {
    let (original, inputs) = (glsl(Stage::Compute, source), buffers.inputs());
    // The driver can crash on invalid code.
    tools::validate(&original, "opengl4.5").map_err(|error| format!("the original: {error}"))?;
    let expected = words(&run(context, &original, &inputs).concat());
    if HashSet::<_>::from_iter(&expected[..INVOCATIONS]).len() < INVOCATIONS
        || expected[..INVOCATIONS] == buffers.first_words()
    {
        return Err("the output does not tell the invocations apart".into());
    }
    let optimized = tools::optimize(&original).map_err(|error| error.to_string())?;
    for (input, kind) in [(&original, "as compiled"), (&optimized, "optimized")] {
        let emitted = Linked::new(input, &Target::desktop()).emit_valid(input);
        for (module, (_, form)) in
            emitted.map_err(|log| format!("{kind}, {log}"))?.iter().zip(FORMS)
        {
            let found = words(&run(context, module, &inputs).concat());
            if let Some(at) = (0..expected.len()).find(|&at| found[at] != expected[at]) {
                return Err(format!(
                    "{kind}, {form}: word {at} is {:x}, not {:x}",
                    found[at], expected[at]
                ));
            }
        }
    }
    Ok(())
}

/// A shader that fails is left in `target/tmp`.
#[test]
fn random_shaders_write_the_same_bytes() {
    let (left, failures) = (Mutex::new(seeds(12)), Mutex::new(Vec::new()));
    let work = || {
        let context = Context::new().unwrap();
        for seed in std::iter::from_fn(|| left.lock().unwrap().next()) {
            let source = generator::shader(seed);
            match check(&context, &source, &Buffers::new(seed)) {
                Ok(()) => println!("seed {seed} agrees"),
                Err(reason) => {
                    let path = format!("{}/seed-{seed}.comp", env!("CARGO_TARGET_TMPDIR"));
                    std::fs::write(&path, format!("#version 460\n{source}")).unwrap();
                    println!("{path}: {reason}");
                    failures.lock().unwrap().push(seed);
                }
            }
        }
    };
    let threads = std::thread::available_parallelism().unwrap().get();
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    assert_eq!(*failures.lock().unwrap(), [0; 0]);
}
