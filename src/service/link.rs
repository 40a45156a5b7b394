//! `glLinkProgram` and `glProgramBinary` in three steps, of which the long one needs no access to
//! the service.

use super::error::unknown_enum;
use super::linked::{Recipe, Switches};
use super::program_binary::{self, PROGRAM_BINARY_FORMAT};
use super::program_object::LastLink;
use super::{BinaryParser, GlResult, Handle, InfoLog, Linked, ProgramObject, Service};
use crate::ir::Executable;
use crate::{Code, Diagnostics};
use std::sync::Arc;

/// A link that has taken its inputs, and can run on any thread. Dropping it cancels it.
#[derive(Debug)]
#[must_use = "a link has no effect until it is given to `Service::finish_link`"]
pub struct Link {
    program: Handle,
    serial: u64,
    /// Keeps the program's `COMPLETION_STATUS` false.
    _in_flight: Arc<()>,
    is_owned: bool,
    is_retrievable: bool,
    parser: BinaryParser,
    recipe: Recipe,
    /// A program binary, which then gives the recipe's shaders and most of its switches.
    binary: Option<Vec<u8>>,
    /// What was made, or the info log.
    outcome: Option<Result<Arc<Linked>, InfoLog>>,
}

impl Link {
    /// Links, unless that is done already. Gives what was made, or the info log.
    ///
    /// A function body that is invalid fails the link, as OpenGL 4.6, 7.3 has it.
    pub fn run(&mut self) -> Result<&Arc<Linked>, InfoLog> {
        let outcome = self.outcome.get_or_insert_with(|| {
            let recipe = match &self.binary {
                Some(bytes) => program_binary::read(bytes, &self.parser, self.recipe.switches),
                None => Ok(std::mem::take(&mut self.recipe)),
            };
            let linked = recipe.and_then(|recipe| Linked::new(recipe, self.parser.target.clone()));
            linked.map(Arc::new).map_err(|errors| InfoLog(errors.to_string().into()))
        });
        outcome.as_ref().map_err(InfoLog::clone)
    }

    /// Like [`Link::run`], but gives a copy of each stage's IR, in pipeline order.
    pub fn translate(&mut self) -> Result<Vec<Executable>, InfoLog> {
        self.run().map(|linked| linked.code().stages().to_vec())
    }

    /// Makes the link fail with `log`, as a driver does whose back end refuses the code.
    pub fn reject(&mut self, log: impl Into<String>) {
        self.outcome = Some(Err(InfoLog(log.into().into())));
    }

    /// Whether the service will [own](Service::owns) the program once this link is finished.
    pub fn is_owned(&self) -> bool {
        self.is_owned
    }

    fn install_in(mut self, program: &mut ProgramObject) {
        let base = LastLink { serial: self.serial, is_owned: self.is_owned, ..Default::default() };
        let (is_retrievable, is_loaded) = (self.is_retrievable, self.binary.is_some());
        let last_link = match self.run() {
            Ok(linked) => {
                if is_loaded {
                    program.settings.separable = linked.program().is_separable();
                }
                let log = linked.warnings();
                LastLink { linked: Some(linked.clone()), is_retrievable, log, ..base }
            }
            Err(log) => LastLink { log: log.to_string(), ..base },
        };
        program.install(last_link);
    }
}

impl Service {
    /// `glLinkProgram`. A failure is no GL error: see `LINK_STATUS` and the info log.
    /// That also holds the warnings of a link that succeeds.
    pub fn link_program(&mut self, program: Handle) -> GlResult {
        let link = self.begin_link(program)?;
        self.finish_link(link);
        Ok(())
    }

    /// `glProgramBinary`. Bytes that are damaged, or come from another version of glspv or another
    /// target, are no GL error: they fail the link, and the info log says why.
    pub fn program_binary(&mut self, program: Handle, format: u32, bytes: &[u8]) -> GlResult {
        let link = self.begin_program_binary(program, format, bytes)?;
        self.finish_link(link);
        Ok(())
    }

    /// Takes a link's inputs. Later changes to the program and its shaders do not affect it.
    pub fn begin_link(&mut self, program: Handle) -> GlResult<Link> {
        let mut link = self.empty_link(program)?;
        let mut unready = Diagnostics::default();
        for &handle in &self.program(program)?.shaders {
            let shader = self.shader(handle)?;
            link.is_owned |= shader.is_owned();
            match &shader.specialized {
                Some(specialized) => link.recipe.shaders.push(specialized.clone()),
                None => unready.report(|| {
                    let (stage, name) = (shader.stage(), self.name(handle));
                    let complaint = match shader.binary {
                        Some(_) => "has not been specialized successfully",
                        None => "holds no SPIR-V",
                    };
                    Code::StageCombination
                        .error(format!("{stage} shader {name} {complaint}"))
                        .rule("every attached shader is specialized SPIR-V (OpenGL 4.6, 7.3)")
                }),
            }
        }
        if !unready.is_empty() {
            link.reject(unready.to_string());
        }
        Ok(link)
    }

    /// The first step of [`Service::program_binary`], which only copies the bytes.
    pub fn begin_program_binary(
        &mut self,
        program: Handle,
        format: u32,
        bytes: &[u8],
    ) -> GlResult<Link> {
        self.program(program)?;
        if format != PROGRAM_BINARY_FORMAT {
            return Err(unknown_enum(format, "a format of program binaries"));
        }
        Ok(Link { is_owned: true, binary: Some(bytes.to_vec()), ..self.empty_link(program)? })
    }

    fn empty_link(&mut self, program: Handle) -> GlResult<Link> {
        let object = self.objects.program_mut(program)?;
        let (serial, _in_flight) = object.begin_link();
        let switches = Switches { separable: object.settings.separable, ..self.switches };
        Ok(Link {
            program,
            serial,
            _in_flight,
            is_owned: false,
            is_retrievable: object.settings.retrievable,
            parser: self.parser.clone(),
            recipe: Recipe { shaders: Vec::new(), switches },
            binary: None,
            outcome: None,
        })
    }

    /// Runs a link that this service began, if it has not run, and installs its outcome.
    ///
    /// Nothing happens if the program has been deleted, or has the outcome of a later link.
    pub fn finish_link(&mut self, link: Link) {
        if let Ok(program) = self.objects.program_mut(link.program)
            && link.serial >= program.last_link.serial
        {
            link.install_in(program);
        }
    }
}
