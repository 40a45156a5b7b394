//! Linking stages from their declarations.

use crate::ir::{Executable, Interface};
use crate::{Code, Diagnostics, LinkOptions, Program, Shader, Target};
use glspv_linker::passes::omit_dead_uses;
use smallvec::SmallVec;

/// Links `shaders`, one for each stage and in any order, as `glLinkProgram` does.
///
/// This reads declarations only, unless those do not link and a specialization constant may make
/// the cause dead code. [`ProgramCode::link`](crate::ProgramCode::link) also checks and gives the code.
pub fn link<'s, 'm: 's>(
    shaders: impl IntoIterator<Item = &'s Shader<'m>>,
    target: &Target,
    options: LinkOptions,
) -> Result<Program, Diagnostics> {
    let mut shaders: SmallVec<[_; 6]> = shaders.into_iter().collect();
    let mut outcome = link_shaders(&shaders, target, options);
    if let Err(errors) = &mut outcome {
        let link = |shaders: &[&Shader<'_>]| link_shaders(shaders, target, options);
        *errors = crate::assign::advise(std::mem::take(errors), &shaders, target, link);
    }
    if let Ok(program) = &mut outcome
        && target.portability_warnings
    {
        shaders.sort_unstable_by_key(|shader| shader.stage());
        let warnings = shaders.iter().filter_map(|shader| shader.portability_warning());
        warnings.for_each(|warning| program.warn(warning));
    }
    outcome
}

#[inline]
fn link_shaders(
    shaders: &[&Shader<'_>],
    target: &Target,
    options: LinkOptions,
) -> Result<Program, Diagnostics> {
    link_stages(shaders, |it| it.interface(), |it| it.translate().ok(), target, options)
}

/// Links `stages`. If that fails, it tries again without the uses that specialization makes dead.
pub(crate) fn link_stages<S>(
    stages: &[S],
    interface: impl Fn(&S) -> Interface<'_>,
    code: impl Fn(&S) -> Option<Executable>,
    target: &Target,
    options: LinkOptions,
) -> Result<Program, Diagnostics> {
    let live_code = |stage| {
        interface(stage).declarations.constants.recipes().first()?;
        let mut executable = code(stage)?;
        omit_dead_uses(&mut executable).ok()?.then_some(executable)
    };
    glspv_linker::link::link(stages.iter().map(&interface), target, options).or_else(|errors| {
        if errors.has(Code::StageCombination) {
            return Err(errors);
        }
        let live: Vec<_> = stages.iter().map(live_code).collect();
        if live.iter().all(Option::is_none) {
            return Err(errors);
        }
        let interfaces = stages.iter().zip(&live).map(|(stage, live)| {
            live.as_ref().map_or_else(|| interface(stage), Executable::interface)
        });
        glspv_linker::link::link(interfaces, target, options)
    })
}
