//! What a successful link makes.

use super::UniformStore;
use super::binaries::Specialized;
use super::target::SharedTarget;
use crate::assign::{Assigned, Move, Pins, assign};
use crate::query::DefaultBlock;
use crate::{Code, Diagnostics, LinkOptions, Program, ProgramCode, Shader, Stage};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How a program is linked.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Switches {
    pub separable: bool,
    pub reports_names: bool,
    pub assigns: bool,
    pub optimizes: bool,
}

/// What a link is made from, which is all that a program binary holds.
#[derive(Debug, Default)]
pub(super) struct Recipe {
    pub shaders: Vec<Arc<Specialized>>,
    pub switches: Switches,
}

/// What a successful link makes: its code and resources, which never change, and the values that
/// the application gives its uniforms. It outlives its shader and program objects.
#[derive(Debug)]
pub struct Linked {
    code: ProgramCode,
    /// Kept for a separable program, so that optimizing changes no verdict on a pipeline.
    unoptimized: Option<ProgramCode>,
    pub(super) recipe: Recipe,
    pub(super) target: Arc<SharedTarget>,
    /// What was linked in place of the recipe's shaders, if the service assigns.
    assigned: Option<Assigned>,
    default_block: DefaultBlock,
    store: Mutex<UniformStore>,
}

impl Linked {
    /// The resources, with their declared bindings.
    #[inline]
    pub fn program(&self) -> &Program {
        self.code.program()
    }

    /// The IR of every stage, which the link has translated, and optimized if the service
    /// [does](super::Service::optimize_code). Emit it, or run passes on a clone.
    pub fn code(&self) -> &ProgramCode {
        &self.code
    }

    /// The code to give [`check_pipeline`](crate::check_pipeline): that of a separable program as it
    /// was before any optimization.
    pub fn pipeline_code(&self) -> &ProgramCode {
        self.unoptimized.as_ref().unwrap_or(&self.code)
    }

    /// A stage's shader as it was when the link began, or as
    /// [assigning](super::Service::assign_by_name) left it.
    pub fn shader(&self, stage: Stage) -> Option<&Shader<'static>> {
        let assigned = self.assigned.iter().flat_map(|assigned| &assigned.shaders);
        let mut shaders = assigned.chain(self.recipe.shaders.iter().map(|held| &held.shader));
        shaders.find(|shader| shader.stage() == stage)
    }

    /// The numbers that [assigning](super::Service::assign_by_name) changed.
    pub fn moves(&self) -> &[Move] {
        self.assigned.as_ref().map_or(&[], |assigned| &assigned.moves)
    }

    /// The layout of [`UniformStore::bytes`], and the indices of samplers and images.
    #[inline]
    pub fn default_block(&self) -> &DefaultBlock {
        &self.default_block
    }

    /// The present values, units and block bindings.
    ///
    /// They are locked until the result is dropped. Meanwhile this thread must not set or query a
    /// uniform or a binding of this program, or validate it.
    #[inline]
    pub fn uniforms(&self) -> MutexGuard<'_, UniformStore> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The info log of the link.
    pub(super) fn warnings(&self) -> String {
        let guesses = self.assigned.iter().map(|assigned| &assigned.warnings);
        guesses.chain([self.program().warnings()]).map(ToString::to_string).collect()
    }

    pub(super) fn new(recipe: Recipe, target: Arc<SharedTarget>) -> Result<Linked, Diagnostics> {
        let Switches { separable, reports_names, assigns, optimizes } = recipe.switches;
        let options = LinkOptions::new().with_separable(separable).with_names(reports_names);
        let given = || recipe.shaders.iter().map(|held| &held.shader);
        let assigned = match assigns.then(|| assign(given(), &target, &mut Pins::default())) {
            // A program without names was numbered by its author.
            Some(Err(errors)) if errors.has(Code::NoNames) => None,
            other => other.transpose()?,
        };
        let link = || match &assigned {
            Some(assigned) => ProgramCode::link(&assigned.shaders, &target, options),
            None => ProgramCode::link(given(), &target, options),
        };
        let mut code = link()?;
        let unoptimized = (optimizes && separable).then(|| code.clone());
        // Code that would outgrow a limit of the optimizer's still links, as it is.
        if optimizes && code.optimize().is_err() {
            code = link()?;
        }
        // So that no query allocates.
        code.program().index_names();
        let default_block = code.program().default_block();
        let store = UniformStore::new(code.program(), &default_block).into();
        Ok(Linked { code, unoptimized, recipe, target, assigned, default_block, store })
    }
}
