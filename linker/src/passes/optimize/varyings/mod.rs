//! The varyings between two stages of one program, which nothing else can see.
//!
//! No variable is changed in place: a new one takes its place among the entry point's uses. The
//! declarations that were linked thus stay, and with them every answer about the program.

mod accesses;
mod forward;
mod narrow;
mod pack;

pub(super) use forward::forward;
pub(super) use narrow::narrow;
pub(super) use pack::pack;

use super::liveness::{Mask, WHOLE};
use crate::Stage;
use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::run;
use crate::passes::varyings::{is_patch, split, vertices};
use smallvec::SmallVec;

/// The most members of a block that is taken apart.
const MOST_MEMBERS: usize = 128;

/// An input or output that is not built in.
#[derive(Clone, Copy)]
struct End {
    variable: Variable,
    /// Its first location and component, and whether it is per patch.
    start: (u32, u8, bool),
    /// Its type for one vertex.
    ty: Type,
    /// Whether transform feedback needs it as it is.
    is_captured: bool,
}

type Ends = SmallVec<[End; 12]>;

/// The qualifiers of a variable and of all its members.
fn all_qualifiers(types: &Types, data: &VariableData) -> Qualifiers {
    let members = types.members_of(types.without_arrays(data.ty).0).iter();
    members.fold(data.qualifiers, |all, member| all | member.qualifiers)
}

/// Whether any of the stage's variables of `mode`, or a member of one, has `qualifier`.
pub(super) fn declares(stage: &Executable, mode: Mode, qualifier: Qualifiers) -> bool {
    let Declarations { variables, types, .. } = &stage.declarations;
    let all = stage.entry.uses.iter().map(|usage| &variables[usage.variable]);
    all.filter(|data| data.mode == mode).any(|data| all_qualifiers(types, data).contains(qualifier))
}

/// Sorted by where they start.
fn ends(stage: &Executable, mode: Mode) -> Ends {
    let Declarations { variables, types, .. } = &stage.declarations;
    let all = || {
        stage
            .entry
            .uses
            .iter()
            .map(|usage| (usage.variable, &variables[usage.variable]))
            .filter(|it| it.1.mode == mode)
    };
    // A variable that is not captured can still be the one that gives its buffer's stride.
    let mut strides: SmallVec<[_; 4]> = SmallVec::new();
    for (_, data) in all().filter(|it| it.1.offset.is_some()) {
        let stride = (data.placement.xfb_buffer, data.placement.xfb_stride);
        strides.extend((!strides.contains(&stride)).then_some(stride));
    }
    let end = |(variable, data): (Variable, &VariableData)| {
        let (members, own) = (types.members_of(types.without_arrays(data.ty).0), &data.placement);
        let first = members.first().map_or(own, |member| types.placement(member));
        let is_captured = mode == Mode::Output
            && (data.offset.is_some()
                || own.xfb_stride.is_some()
                    && !strides.contains(&(own.xfb_buffer, own.xfb_stride))
                || members
                    .iter()
                    .any(|it| it.offset.is_some() || types.placement(it).xfb_stride.is_some()));
        let location = first.location.or(own.location).filter(|_| first.built_in.is_none())?;
        let start = (location, first.component.unwrap_or(0), is_patch(types, data));
        let ty = vertices(stage, data).map_or(data.ty, |array| array.element);
        Some(End { variable, start, ty, is_captured })
    };
    let mut ends: Ends = all().filter_map(end).collect();
    ends.sort_unstable_by_key(|end| end.start);
    ends
}

/// Whether no specialization can change how many locations it takes.
fn has_final_size(types: &Types, end: &End) -> bool {
    !types.facts(end.ty).contains.contains(Contains::SPECIALIZED_LENGTH)
}

/// The one of `ends` that starts where `other` does. The link has made sure that they match.
fn partner(ends: &[End], other: &End) -> Option<End> {
    ends.binary_search_by_key(&other.start, |end| end.start).ok().map(|at| ends[at])
}

/// Each output that feeds an input, with that.
fn pairs(producer: &Executable, consumer: &Executable) -> SmallVec<[(End, End); 12]> {
    let inputs = ends(consumer, Mode::Input);
    let outputs = ends(producer, Mode::Output).into_iter();
    outputs.filter_map(|output| Some((output, partner(&inputs, &output)?))).collect()
}

/// Gives each member of a block or struct a variable of its own, so that it can go or move alone.
pub(super) fn split_blocks(
    producer: &mut Executable,
    consumer: &mut Executable,
) -> Result<(), Fault> {
    let is_struct = |stage: &Executable, end: &End| {
        let types = &stage.declarations.types;
        (1..=MOST_MEMBERS).contains(&types.members_of(end.ty).len()) && has_final_size(types, end)
    };
    let mut blocks = pairs(producer, consumer);
    blocks.retain(|(output, input)| {
        !output.is_captured && is_struct(producer, output) && is_struct(consumer, input)
    });
    if blocks.is_empty() {
        return Ok(());
    }
    let (written, read) =
        (accesses::survey(producer, Mode::Output), accesses::survey(consumer, Mode::Input));
    blocks.retain(|(output, input)| {
        // An input that is not read need not match its output.
        let has_initializer =
            producer.declarations.variables[output.variable].initializer.is_some();
        read[input.variable].is_loaded
            && !has_initializer
            && !written[output.variable].escapes
            && !read[input.variable].escapes
    });
    let (mut outputs, mut inputs): (Vec<_>, Vec<_>) =
        blocks.iter().map(|pair| (pair.0.variable, pair.1.variable)).unzip();
    outputs.sort_unstable();
    inputs.sort_unstable();
    run(producer, "split outputs", |code| split(code, &outputs))?;
    run(consumer, "split inputs", |code| split(code, &inputs))
}

/// The components that a stage reads of `variable`, given what its last clean-up found.
fn components_read(read: &Arena<Variable, Mask>, variable: Variable) -> Mask {
    read.get(variable).copied().unwrap_or(WHOLE)
}

/// Drops the inputs that `consumer` does not `read`, and gives the outputs that nothing needs, sorted.
pub(super) fn find_unread(
    producer: &Executable,
    consumer: &mut Executable,
    read: &Arena<Variable, Mask>,
) -> Vec<Variable> {
    let mut inputs = ends(consumer, Mode::Input);
    let mut unread: Vec<_> = inputs
        .iter()
        .map(|input| input.variable)
        .filter(|&input| components_read(read, input) == 0)
        .collect();
    unread.sort_unstable();
    consumer.entry.uses.retain(|usage| unread.binary_search(&usage.variable).is_err());
    inputs.retain(|input| components_read(read, input.variable) != 0);

    let outputs = ends(producer, Mode::Output).into_iter();
    let unmatched =
        outputs.filter(|output| !output.is_captured && partner(&inputs, output).is_none());
    let mut unread: Vec<_> = unmatched.map(|output| output.variable).collect();
    // The invocations of a control stage read each other's outputs.
    if producer.entry.stage == Stage::TessControl && !unread.is_empty() {
        let written = accesses::survey(producer, Mode::Output);
        unread.retain(|&output| !written[output].is_loaded);
    }
    unread.sort_unstable();
    unread
}

/// Declares a variable that takes the place of `old` among the uses, with the changes that `edit` makes.
fn succeed(
    stage: &mut Executable,
    old: Variable,
    edit: impl FnOnce(&mut VariableData),
) -> Variable {
    let mut data = stage.declarations.variables[old];
    edit(&mut data);
    let new = stage.declarations.variables.push(data);
    if let Some(at) = stage.entry.uses.iter().position(|usage| usage.variable == old) {
        let usage = stage.entry.uses.remove(at);
        stage.entry.uses.push(Use { variable: new, ..usage });
    }
    new
}

/// Makes code name the second variable of each pair instead of the first, which has the same type.
fn rename(stage: &mut Executable, renamed: &mut [(Variable, Variable)]) {
    renamed.sort_unstable();
    for instruction in stage.entry_editor().function.instructions.values_mut() {
        if let Op::Variable(variable) = &mut instruction.op
            && let Ok(at) = renamed.binary_search_by_key(variable, |pair| pair.0)
        {
            *variable = renamed[at].1;
        }
    }
}
