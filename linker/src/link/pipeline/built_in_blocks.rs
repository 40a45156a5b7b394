//! `gl_PerVertex` between two programs, where GL asks for an exact match (OpenGL 4.6, 7.4.1).
//!
//! A member that is read and missing is an error of the link's matching. Any other difference is
//! only a warning, as it is harmless on a driver that gives each built-in a fixed place.

use crate::diagnostic::Code;
use crate::ir::{Interface, Member};
use crate::link::parts::Port;
use crate::link::{Global, Layouts, Linker, same_type};

fn built_in_block<'a>(stage: &Interface<'a>, is_output: bool) -> Option<Port<'a>> {
    let is_wanted = |port: &Port<'_>| match is_output {
        true => port.is_output,
        false => !port.is_output && port.is_per_vertex,
    };
    let blocks = Global::all(stage).filter(|global| global.block_name().is_some());
    blocks.map(Port::new).find(|port| port.is_built_in && is_wanted(port))
}

/// A member as a message shows it.
fn describe(block: &Port<'_>, member: Option<&Member>) -> String {
    let Some(member) = member else { return "nothing".to_owned() };
    let built_in = block.global.types().placement(member).built_in;
    let name = built_in.map(|built_in| format!("{built_in:?}")).unwrap_or_default();
    format!("`{}`", block.global.declarations.glsl(member.ty, &name))
}

impl Linker<'_> {
    pub(super) fn compare_built_in_blocks(&mut self, from: &Interface<'_>, to: &Interface<'_>) {
        let Some((output, input)) = built_in_block(from, true).zip(built_in_block(to, false))
        else {
            return;
        };
        let (theirs, ours) = (output.global.types(), input.global.types());
        let (given, taken) = (theirs.members_of(output.ty), ours.members_of(input.ty));
        let is_alike = |(a, b): &(&Member, &Member)| {
            theirs.placement(a).built_in == ours.placement(b).built_in
                && same_type((theirs, a.ty), (ours, b.ty), Layouts::Ignored)
        };
        let at = given.iter().zip(taken).take_while(is_alike).count();
        if at == given.len().max(taken.len()) {
            return;
        }
        let complaint = format!(
            "has {} as member {at}, where the {} stage's block has {}",
            describe(&input, taken.get(at)),
            from.entry.stage,
            describe(&output, given.get(at)),
        );
        let rule =
            "between two programs, the blocks of built-ins match exactly (OpenGL 4.6, 7.4.1)";
        let fault =
            input.global.clash(output.global, Code::InexactBuiltIns, &input.noun(), complaint);
        self.program.warn(fault.rule(rule));
    }
}
