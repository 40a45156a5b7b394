//! From files to specialized shaders.

use crate::ceilings::{PROGRAM_FILES, REPEATED_BYTES};
use crate::failure::{Failure, in_file};
use crate::files;
use crate::selection::{ConstantKey, EntryChoice, SpecChoice};
use glspv::ir::{Scalar, Shape};
use glspv::{Code, Diagnostics, Module, Shader, SpecValue, Stage, Target};
use glspv_linker::ceiling::Budget;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

/// Which shaders to load.
#[derive(clap::Args, Debug)]
pub struct Sources {
    /// SPIR-V modules. Their entry points give the stages. `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Picks a stage's entry point, and with it the graphics or the compute stages of its module
    #[arg(long, value_name = "STAGE=NAME")]
    pub entry: Vec<EntryChoice>,
    /// Sets a specialization constant, in its type (5, -1, 0.5, true) or as bits (0x3f000000)
    #[arg(long, value_name = "[STAGE:]ID|NAME=VALUE")]
    pub spec: Vec<SpecChoice>,
}

/// What to do where a module has several entry points for a stage, and `--entry` picks none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Several {
    Refuse,
    TakeAll,
}

/// A file that holds a module.
#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub module: Module<'static>,
    /// The type of each specialization constant, by its id.
    constant_types: HashMap<u32, Scalar>,
    /// The id of each constant that has a name.
    constant_ids: HashMap<String, u32>,
}

impl Source {
    fn new(path: PathBuf, bytes: Vec<u8>, module: Module<'static>) -> Source {
        let (mut constant_types, mut constant_ids) = (HashMap::new(), HashMap::new());
        for constant in module.spec_constants() {
            constant_types.entry(constant.id).or_insert(constant.scalar);
            constant_ids.entry(constant.name.to_owned()).or_insert(constant.id);
        }
        Source { path, bytes, module, constant_types, constant_ids }
    }

    /// The id and type of the constant that `key` names.
    fn constant(&self, key: &ConstantKey) -> Option<(u32, Scalar)> {
        let id = match key {
            ConstantKey::Id(id) => id,
            ConstantKey::Name(name) => self.constant_ids.get(name)?,
        };
        Some((*id, *self.constant_types.get(id)?))
    }
}

/// One stage, and where it came from.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub source: Rc<Source>,
    pub entry_point: String,
    pub values: Vec<SpecValue>,
    pub shader: Shader<'static>,
}

impl Loaded {
    /// The same entry point, with `values`, of the module in `bytes` as `target` reads it.
    pub fn reload(
        &self,
        bytes: &[u8],
        values: &[SpecValue],
        target: &Target,
    ) -> Result<Loaded, Diagnostics> {
        let (path, entry_point) = (&self.source.path, self.entry_point.clone());
        let module = Module::parse_owned(bytes, target).map_err(|errors| in_file(path, errors))?;
        let shader = module.specialize(self.shader.stage(), &entry_point, values);
        let shader = shader.map_err(|errors| in_file(path, errors))?;
        let source = Rc::new(Source::new(path.clone(), bytes.to_vec(), module));
        Ok(Loaded { source, entry_point, values: values.to_vec(), shader })
    }
}

impl Sources {
    /// Reads the files and specializes the chosen entry points, in pipeline order.
    pub fn load(&self, target: &Target) -> Result<Vec<Loaded>, Failure> {
        self.load_with(target, Several::Refuse)
    }

    pub fn load_with(&self, target: &Target, several: Several) -> Result<Vec<Loaded>, Failure> {
        if several == Several::Refuse {
            PROGRAM_FILES.check(self.files.len() as u64).map_err(Diagnostics::from)?;
        }
        let sources = self.read(target)?;
        let mut chosen = Vec::new();
        for stage in Stage::ALL {
            let entries = self.choose(&sources, stage, several)?;
            chosen.extend(entries.into_iter().map(|(source, name)| (stage, source, name)));
        }
        let mut repeated = Budget::new(REPEATED_BYTES);
        for pair in chosen
            .windows(2)
            .filter(|pair| pair[0].0 == pair[1].0 && Rc::ptr_eq(pair[0].1, pair[1].1))
        {
            let source = pair[1].1;
            let bytes = source.bytes.len() + size_of::<SpecValue>() * self.spec.len();
            repeated.spend(bytes as u64).map_err(|fault| in_file(&source.path, fault))?;
        }
        let (mut loaded, mut errors) = (Vec::new(), self.unplaced_constants(&chosen));
        for (stage, source, entry_point) in chosen {
            let values = self.values(source, stage)?;
            match source.module.specialize(stage, &entry_point, &values) {
                Ok(shader) => {
                    loaded.push(Loaded { source: source.clone(), entry_point, values, shader })
                }
                Err(refusal) => errors.append(in_file(&source.path, refusal)),
            }
        }
        Ok(errors.or_ok(loaded)?)
    }

    fn read(&self, target: &Target) -> Result<Vec<Rc<Source>>, Failure> {
        let (mut sources, mut errors) = (Vec::<Rc<Source>>::new(), Diagnostics::default());
        for path in &self.files {
            let bytes = match files::read_module(path) {
                Err(Failure::Rejected(refusal)) => {
                    errors.append(refusal);
                    continue;
                }
                other => other?,
            };
            // GL loads a module with several entry points once for each stage, so people repeat it.
            let is_repeat = |source: &Rc<Source>| {
                source.module.entry_points().len() > 1 && source.bytes == bytes
            };
            if sources.iter().any(is_repeat) {
                continue;
            }
            match Module::parse_owned(&bytes, target) {
                Ok(module) => sources.push(Rc::new(Source::new(path.clone(), bytes, module))),
                Err(refusal) => errors.append(in_file(path, refusal)),
            }
        }
        Ok(errors.or_ok(sources)?)
    }

    /// The entry points to take for `stage`. The linker refuses more than one.
    fn choose<'a>(
        &self,
        sources: &'a [Rc<Source>],
        stage: Stage,
        several: Several,
    ) -> Result<Vec<(&'a Rc<Source>, String)>, Failure> {
        let wanted = self.entry.iter().rfind(|choice| choice.stage == stage);
        let is_of_this_kind = |choice: &EntryChoice| {
            choice.stage.properties().pipeline == stage.properties().pipeline
        };
        let is_other_pipeline = !self.entry.is_empty() && !self.entry.iter().any(is_of_this_kind);
        let mut chosen = Vec::new();
        for source in sources {
            if is_other_pipeline && source.module.entry_points().len() > 1 {
                continue;
            }
            let mut names = entry_names(source, stage);
            names.retain(|name| wanted.is_none_or(|wanted| wanted.name == *name));
            if names.len() > 1 && several == Several::Refuse {
                let (count, listed) = (names.len(), names[..names.len().min(32)].join("`, `"));
                let cause = format!(
                    "has {count} {stage} entry points (`{listed}`); pick one with --entry {stage}=NAME"
                );
                return Err(Failure::of_file(&source.path, cause));
            }
            chosen.extend(names.into_iter().map(|name| (source, name)));
        }
        if let Some(wanted) = wanted.filter(|_| chosen.is_empty()) {
            // Specializing the likeliest module says what it has instead.
            let likeliest =
                sources.iter().min_by_key(|source| entry_names(source, stage).is_empty());
            chosen.extend(likeliest.map(|source| (source, wanted.name.clone())));
        }
        Ok(chosen)
    }

    /// An error for each `--spec` that reaches no stage.
    fn unplaced_constants(&self, chosen: &[(Stage, &Rc<Source>, String)]) -> Diagnostics {
        let mut errors = Diagnostics::default();
        for choice in &self.spec {
            let is_meant = |stage: Stage| choice.stage.is_none_or(|wanted| wanted == stage);
            let meant = || chosen.iter().filter(|(stage, ..)| is_meant(*stage));
            if meant().any(|(_, source, _)| source.constant(&choice.key).is_some()) {
                continue;
            }
            let key = &choice.key;
            errors.push(Code::UnknownConstant.error(match (choice.stage, key) {
                (Some(stage), _) if meant().next().is_none() => {
                    format!("there is no {stage} stage for constant {key}")
                }
                // Specializing refuses the id.
                (Some(_), ConstantKey::Id(_)) => continue,
                (None, ConstantKey::Id(id)) => {
                    format!("no module has a specialization constant with id {id}")
                }
                (stage, ConstantKey::Name(_)) => {
                    let stage = stage.map(|stage| format!("{stage} ")).unwrap_or_default();
                    format!("no {stage}module has a specialization constant called {key}")
                }
            }));
        }
        errors
    }

    fn values(&self, source: &Source, stage: Stage) -> Result<Vec<SpecValue>, Failure> {
        let mut values = Vec::new();
        for choice in self.spec.iter().filter(|choice| choice.stage.is_none_or(|of| of == stage)) {
            match (source.constant(&choice.key), &choice.key) {
                (Some((id, scalar)), key) => {
                    let bits = choice.bits(scalar).ok_or_else(|| {
                        let (ty, value) = (Shape::vector(scalar, 1), &choice.value);
                        let cause =
                            format!("constant {key} has type {ty}, which cannot hold `{value}`");
                        Failure::of_file(&source.path, cause)
                    })?;
                    values.push(SpecValue { id, bits });
                }
                // Specializing refuses the id.
                (None, &ConstantKey::Id(id)) if choice.stage.is_some() => {
                    values.push(SpecValue { id, bits: 0 })
                }
                (None, _) => {}
            }
        }
        Ok(values)
    }
}

/// One of `choices` that later ones override in each of the `stages` that it reaches.
pub fn overridden<'a>(choices: &'a [SpecChoice], stages: &[Loaded]) -> Option<&'a SpecChoice> {
    let mut set = HashSet::new();
    choices.iter().rev().find(|choice| {
        let stages = stages.iter().map(|it| (it.shader.stage(), it.source.constant(&choice.key)));
        let meant = stages.filter(|(stage, _)| choice.stage.is_none_or(|of| of == *stage));
        let constants = meant.filter_map(|(stage, constant)| Some((stage, constant?.0)));
        constants.filter(|&constant| set.insert(constant)).count() == 0
    })
}

fn entry_names(source: &Source, stage: Stage) -> Vec<String> {
    let of_stage = source.module.entry_points().filter(|entry| entry.0 == stage);
    of_stage.map(|(_, name)| name.into_owned()).collect()
}
