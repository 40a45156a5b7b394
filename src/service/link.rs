//! `glLinkProgram` in three steps, of which the long one needs no access to the service.

use super::programs::{LastLink, Settings};
use super::shaders::Specialized;
use super::{GlResult, Handle, InfoLog, Service};
use crate::assign::{Assigned, Move, Pins, assign};
use crate::ir::Executable;
use crate::{Code, Diagnostics, LinkOptions, Program, ProgramCode, Shader, Stage, Target};
use std::sync::Arc;

/// What a successful link makes. It never changes, and outlives its shader and program objects.
#[derive(Debug)]
pub struct Linked {
    code: ProgramCode,
    shaders: Vec<Arc<Specialized>>,
    /// What was linked in their place, if the service assigns.
    assigned: Option<Assigned>,
}

impl Linked {
    /// The resources, with their declared bindings.
    #[inline]
    pub fn program(&self) -> &Program {
        self.code.program()
    }

    /// The IR of every stage, which the link has translated. Emit it, or run passes on a clone.
    pub fn code(&self) -> &ProgramCode {
        &self.code
    }

    /// A stage's shader as it was when the link began, or as [assigning](Service::assign_by_name) left it.
    pub fn shader(&self, stage: Stage) -> Option<&Shader<'static>> {
        let assigned = self.assigned.iter().flat_map(|assigned| &assigned.shaders);
        let mut shaders = assigned.chain(self.shaders.iter().map(|held| &held.shader));
        shaders.find(|shader| shader.stage() == stage)
    }

    /// The numbers that [assigning](Service::assign_by_name) changed.
    pub fn moves(&self) -> &[Move] {
        self.assigned.as_ref().map_or(&[], |assigned| &assigned.moves)
    }

    fn new(
        shaders: Vec<Arc<Specialized>>,
        target: &Target,
        options: LinkOptions,
        assigns: bool,
    ) -> Result<Linked, Diagnostics> {
        let given = || shaders.iter().map(|held| &held.shader);
        let assigned = match assigns.then(|| assign(given(), target, &mut Pins::default())) {
            // A program without names was numbered by its author.
            Some(Err(errors)) if errors.has(Code::NoNames) => None,
            other => other.transpose()?,
        };
        let code = match &assigned {
            Some(assigned) => ProgramCode::link(&assigned.shaders, target, options)?,
            None => ProgramCode::link(given(), target, options)?,
        };
        Ok(Linked { code, shaders, assigned })
    }
}

/// A link that has taken its inputs, and can run on any thread. Dropping it cancels it.
#[derive(Debug)]
#[must_use = "a link has no effect until it is given to `Service::finish_link`"]
pub struct Link {
    program: Handle,
    serial: u64,
    is_owned: bool,
    settings: Settings,
    reports_names: bool,
    assigns: bool,
    target: Arc<Target>,
    shaders: Vec<Arc<Specialized>>,
    /// What was made, or the info log.
    outcome: Option<Result<Arc<Linked>, InfoLog>>,
}

impl Link {
    /// Links, unless that is done already. Gives what was made, or the info log.
    ///
    /// A function body that is invalid fails the link, as OpenGL 4.6, 7.3 has it.
    pub fn run(&mut self) -> Result<&Arc<Linked>, InfoLog> {
        let outcome = self.outcome.get_or_insert_with(|| {
            let shaders = std::mem::take(&mut self.shaders);
            let options = LinkOptions::new()
                .with_separable(self.settings.separable)
                .with_names(self.reports_names);
            let linked = Linked::new(shaders, &self.target, options, self.assigns);
            linked.map(Arc::new).map_err(|errors| InfoLog(errors.to_string().into()))
        });
        outcome.as_ref().map_err(InfoLog::clone)
    }

    /// Like [`Link::run`], but gives a copy of each stage's IR, in pipeline order.
    pub fn translate(&mut self) -> Result<Vec<Executable>, InfoLog> {
        self.run().map(|linked| linked.code.stages().to_vec())
    }

    /// Makes the link fail with `log`, as a driver does whose back end refuses the code.
    pub fn reject(&mut self, log: impl Into<String>) {
        self.outcome = Some(Err(InfoLog(log.into().into())));
    }

    /// Whether the service will [own](Service::owns) the program once this link is finished.
    pub fn is_owned(&self) -> bool {
        self.is_owned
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

    /// Takes a link's inputs. Later changes to the program and its shaders do not affect it.
    pub fn begin_link(&mut self, program: Handle) -> GlResult<Link> {
        self.objects.program_mut(program)?.links_begun += 1;
        let object = self.program(program)?;
        let mut link = Link {
            program,
            serial: object.links_begun,
            is_owned: object.shaders.iter().any(|&shader| self.owns(shader)),
            settings: object.settings,
            reports_names: self.reports_names,
            assigns: self.assigns,
            target: self.target.clone(),
            shaders: Vec::with_capacity(object.shaders.len()),
            outcome: None,
        };
        let mut unready = Diagnostics::default();
        for &handle in &object.shaders {
            let shader = self.shader(handle)?;
            match &shader.specialized {
                Some(specialized) => link.shaders.push(specialized.clone()),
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

    /// Runs a link that this service began, if it has not run, and installs its outcome.
    ///
    /// Nothing happens if the program has been deleted, or has the outcome of a later link.
    pub fn finish_link(&mut self, mut link: Link) {
        let Ok(program) = self.objects.program_mut(link.program) else { return };
        if link.serial < program.last_link.serial {
            return;
        }
        let base = LastLink { serial: link.serial, is_owned: link.is_owned, ..Default::default() };
        let settings = link.settings;
        program.last_link = match link.run() {
            Ok(linked) => {
                let guesses = linked.assigned.iter().map(|assigned| &assigned.warnings);
                let log =
                    guesses.chain([linked.program().warnings()]).map(ToString::to_string).collect();
                LastLink { linked: Some(linked.clone()), settings, log, ..base }
            }
            Err(log) => LastLink { log: log.to_string(), ..base },
        };
    }
}
