//! A whole program as one short text.
//!
//! `[vertex]` and the like start a stage in GLSL, where `AT(n)` gives a location, `BIND(n)` a
//! binding, and `READ(x)` reads a variable. A line that starts with `!` is a directive:
//!
//! - `!patch OLD => NEW` edits the stage's disassembly, for what glslang refuses to write.
//! - `!flags ...` replaces glslang's `-G`, and `!spec ID=BITS` sets one of the stage's constants.
//! - `!target NAME` and `!separable` say how to link, and `!allow NAME` adds a capability or an
//!   extension to the target.

use crate::support;
use glspv::{Diagnostics, LinkOptions, Module, Program, Shader, SpecValue, Stage, Target};
use glspv_harness::tools;
use std::collections::BTreeMap;
use std::sync::Mutex;

const PRELUDE: &str = "#version 460
#define AT(n) layout(location = n)
#define BIND(n) layout(binding = n)
#define READ(x) x == x
";

pub struct Sketch {
    pub target: Target,
    pub options: LinkOptions,
    pub stages: Vec<(Stage, Vec<u8>, Vec<SpecValue>)>,
}

impl Sketch {
    pub fn new(text: &str) -> Sketch {
        let mut sketch = Sketch {
            target: Target::desktop(),
            options: LinkOptions::default(),
            stages: Vec::new(),
        };
        let lines: Vec<_> = text.lines().map(str::trim).collect();
        for section in lines.chunk_by(|_, next| !next.starts_with('[')) {
            sketch.add(section);
        }
        sketch
    }

    fn add(&mut self, section: &[&str]) {
        let (mut source, mut flags) = (PRELUDE.to_owned(), "-G");
        let (mut patches, mut values) = (Vec::new(), Vec::new());
        for line in section.iter().filter(|line| !line.starts_with('[')) {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("!separable", _) => self.options.separable = true,
                ("!target", name) => self.target = Target::built_in(name).unwrap(),
                ("!allow", feature) => match feature.parse() {
                    Ok(capability) => self.target.capabilities.to_mut().push(capability),
                    Err(()) => self.target.extensions.to_mut().push(feature.to_owned().into()),
                },
                ("!flags", given) => flags = given,
                ("!patch", patch) => patches.push(patch.split_once("=>").unwrap()),
                ("!spec", value) => {
                    let (id, bits) = value.split_once('=').unwrap();
                    values.push(SpecValue { id: id.parse().unwrap(), bits: bits.parse().unwrap() });
                }
                ("", _) => {}
                _ => source += &format!("{line}\n"),
            }
        }
        if let Some(header) = section[0].strip_prefix('[') {
            let stage = header.trim_end_matches(']').parse().unwrap();
            self.stages.push((stage, patched(compile(stage, source, flags), &patches), values));
        }
    }

    pub fn shaders(&self) -> Result<Vec<Shader<'static>>, Diagnostics> {
        let specialize = |(stage, bytes, values): &(_, Vec<u8>, Vec<_>)| {
            Module::parse_owned(bytes, &self.target)?.specialize(*stage, "main", values)
        };
        self.stages.iter().map(specialize).collect()
    }

    pub fn link(&self) -> Result<Program, Diagnostics> {
        glspv::link(&self.shaders()?, &self.target, self.options)
    }
}

/// Links a sketch that is valid.
pub fn program(text: &str) -> Program {
    Sketch::new(text).link().unwrap_or_else(|errors| panic!("{errors}"))
}

/// Compiles each distinct source once, since glslang takes most of the tests' time.
fn compile(stage: Stage, source: String, flags: &str) -> Vec<u8> {
    static BUILT: Mutex<BTreeMap<String, Vec<u8>>> = Mutex::new(BTreeMap::new());
    let key = format!("{stage} {flags} {source}");
    if let Some(module) = BUILT.lock().unwrap().get(&key) {
        return module.clone();
    }
    let module = support::glsl_with(stage, &source, &flags.split(' ').collect::<Vec<_>>());
    BUILT.lock().unwrap().insert(key, module.clone());
    module
}

fn patched(module: Vec<u8>, patches: &[(&str, &str)]) -> Vec<u8> {
    if patches.is_empty() {
        return module;
    }
    let mut text = tools::disassemble(&module).unwrap();
    for (old, new) in patches {
        assert!(text.contains(old.trim()), "no `{old}` in\n{text}");
        text = text.replace(old.trim(), new.trim());
    }
    support::assembly(&text)
}
