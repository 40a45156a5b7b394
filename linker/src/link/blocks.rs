//! Uniform and storage blocks (OpenGL 4.6, 7.6.2 and 7.8). They match by binding, never by name.

use super::layout_rules::{self, Alignments};
use super::limits::{Counted, User};
use super::same_type::{Layouts, TypeComparer, same_type};
use super::{Global, Linker, block_mismatch};
use crate::Stages;
use crate::ceiling::{self, Budget};
use crate::diagnostic::{Code, Fault};
use crate::ir::layout::{self, Leaf, Path, Place};
use crate::ir::{Array, Kind, Member, Mode, Name, Type, Types};
use crate::query::{
    AssignedResource, BlockMember, Buffer, BufferVariable, GlType, ProgramInterface, ResourceName,
    Uniform, UniformStorage,
};
use crate::target::Limit;
use smallvec::SmallVec;
use std::ops::Range;

/// One stage's declaration of a block, or of an array of blocks.
#[derive(Clone)]
struct View<'a> {
    global: Global<'a>,
    block: Type,
    name: Name,
    bindings: Range<u32>,
    /// `None` if its layout breaks a rule. Views with the same number have the same layout.
    sound_layout: Option<usize>,
    /// A view that this one is merged with, or itself. These links end at the group's leader.
    merged: usize,
}

/// How many earlier views are searched for one of the same layout.
const SEARCHED: usize = 16;

type Views<'a> = SmallVec<[View<'a>; 4]>;

impl View<'_> {
    fn has_layout_of(&self, other: &View<'_>, layouts: &mut TypeComparer) -> bool {
        self.sound_layout.is_some() && self.sound_layout == other.sound_layout
            || layouts.same((self.global.types(), self.block), (other.global.types(), other.block))
    }
}

fn noun(mode: Mode) -> &'static str {
    if mode == Mode::UniformBlock { "uniform block" } else { "storage block" }
}

fn interface(mode: Mode) -> ProgramInterface {
    if mode == Mode::UniformBlock {
        ProgramInterface::UniformBlock
    } else {
        ProgramInterface::ShaderStorageBlock
    }
}

/// The top-level array that `member` is, of which a storage block lists one element (7.3.1.1).
fn top_level_array(types: &Types, member: &Member) -> Option<Array> {
    types.as_array(member.ty).filter(|array| types.facts(array.element).depth > 0)
}

fn data_size(types: &Types, block: Type) -> u64 {
    u64::from(types.facts(block).size).next_multiple_of(16)
}

fn leader(views: &[View<'_>], mut index: usize) -> usize {
    while views[index].merged != index {
        index = views[index].merged;
    }
    index
}

/// Listing a group of merged views looks at each of them for each binding that the group covers.
#[cold]
fn check_groups(views: &[View<'_>]) -> Result<(), Fault> {
    let mut pairs = Budget::new(ceiling::BLOCK_COMPARISONS);
    views.chunk_by(|a, b| a.merged == b.merged).try_for_each(|group| {
        let end = group.iter().fold(0, |end, view| view.bindings.end.max(end));
        pairs.spend(group.len() as u64 * u64::from(end - group[0].bindings.start))
    })
}

impl<'a> Linker<'a> {
    pub(super) fn link_blocks(&mut self, mode: Mode) -> Result<(), Fault> {
        let mut views = Views::new();
        for global in self.active(mode) {
            self.check_block(&global, &mut views).map_err(|fault| fault.about(global.subject()))?;
        }
        let views = &mut views[..];
        if !views.is_sorted_by_key(|view| view.bindings.start) {
            views.sort_by_key(|view| view.bindings.start);
        }
        views.iter_mut().enumerate().for_each(|(index, view)| view.merged = index);
        if views.iter().any(|view| view.global.stage != views[0].global.stage) {
            self.merge_across_stages(views)?;
            (0..views.len()).for_each(|index| views[index].merged = leader(views, index));
            views.sort_by_key(|view| view.merged);
            if views.len() > SEARCHED {
                check_groups(views)?;
            }
        }
        views.chunk_by(|a, b| a.merged == b.merged).for_each(|group| self.list_group(group, mode));
        Ok(())
    }

    /// Checks one declaration on its own. It adds no view if it cannot be listed.
    fn check_block(&mut self, global: &Global<'a>, views: &mut Views<'a>) -> Result<(), Fault> {
        let (types, mode) = (global.types(), global.data.mode);
        let (block, count) = types.without_arrays(global.data.ty);
        let Some(name) = global.block_name().filter(|_| count > 0) else {
            let complaint = "is not a `Block` struct, or an array of them with a length";
            self.errors.push(global.error(Code::InvalidType, noun(mode), complaint));
            return Ok(());
        };
        let (alignments, size_limit, binding_limit) = if mode == Mode::UniformBlock {
            (Alignments::UniformBlock, Limit::UniformBlockSize, Limit::UniformBufferBindings)
        } else {
            let listed = |member| {
                types.facts(top_level_array(types, member).map_or(member.ty, |a| a.element))
            };
            let leaves =
                types.members_of(block).iter().map(|member| u64::from(listed(member).leaves));
            self.resources.spend(leaves.sum())?;
            (
                Alignments::StorageBlock,
                Limit::ShaderStorageBlockSize,
                Limit::ShaderStorageBufferBindings,
            )
        };
        // Stages often share a block, whose layout then needs checking only once.
        let is_at_binding = |view: &&View<'_>| Some(view.bindings.start) == global.data.binding;
        let twin = views.iter().take(SEARCHED).find(is_at_binding).filter(|view| {
            same_type((view.global.types(), view.block), (types, block), Layouts::Compared)
        });
        let sound_layout = twin
            .and_then(|view| view.sound_layout)
            .or_else(|| self.check_layout(global, block, alignments).then_some(views.len()));
        let size = data_size(types, block);
        if mode == Mode::UniformBlock {
            self.totals.add(global.stage, Counted::UniformBlocks, count.into());
            self.totals.add(global.stage, Counted::BlockComponents, u64::from(count) * (size / 4));
        } else {
            self.totals.add(global.stage, Counted::StorageBlocks, count.into());
        }
        let user = User::variable(global);
        self.fits(user, size, "bytes", size_limit);
        let Some(first) = self.require_binding(global, noun(mode)) else { return Ok(()) };
        if !self.fits(user, u64::from(first) + u64::from(count), "binding points", binding_limit) {
            return Ok(());
        }
        self.resources.spend(count.into())?;
        views.push(View {
            global: *global,
            block,
            name,
            bindings: first..first + count,
            sound_layout,
            merged: 0,
        });
        Ok(())
    }

    /// Reports each rule that the layout of `block` breaks, and says whether there is none.
    fn check_layout(&mut self, global: &Global<'_>, block: Type, alignments: Alignments) -> bool {
        let (mode, errors_before) = (global.data.mode, self.errors.count());
        layout_rules::check(global.declarations, block, alignments, &mut |violation| {
            self.errors.report(|| {
                let text = violation.path.text(&global.declarations.names);
                let member = text.map_or(violation.member.to_string(), |text| format!("`{text}`"));
                let noun = format!("member {member} of {}", noun(mode));
                global.error(violation.code, &noun, violation.complaint).rule(violation.rule)
            });
        });
        self.errors.count() == errors_before
    }

    pub(super) fn require_binding(&mut self, global: &Global<'_>, noun: &str) -> Option<u32> {
        if global.data.binding.is_none() {
            let rule = "blocks and atomic counters are matched by binding (OpenGL 4.6, 7.4.2)";
            self.errors
                .push(global.error(Code::MissingDecoration, noun, "has no `Binding`").rule(rule));
        }
        global.data.binding
    }

    /// At each binding, merges later stages' views with those of the first stage that uses it.
    fn merge_across_stages(&mut self, views: &mut [View<'_>]) -> Result<(), Fault> {
        /// No driver takes this many blocks in a stage, and it bounds the comparisons.
        const COMPARED: usize = 256;
        let mut claims = SmallVec::<[_; 16]>::new();
        for (index, view) in views.iter().enumerate() {
            claims.extend(view.bindings.clone().map(|binding| (binding, view.global.stage, index)));
        }
        claims.sort_unstable();
        let mut layouts = TypeComparer::new(Layouts::Compared);
        let mut pairs = Budget::new(ceiling::BLOCK_COMPARISONS);
        for sharers in claims.chunk_by(|a, b| a.0 == b.0) {
            let (first, later) = sharers.split_at(sharers.partition_point(|s| s.1 == sharers[0].1));
            let mut taken =
                SmallVec::<[Stages; 8]>::from_elem(Stages::default(), first.len().min(COMPARED));
            pairs.spend(later.len() as u64 * taken.len() as u64)?;
            for &(binding, stage, index) in later {
                let view = &views[index];
                let is_first_shared = |at: usize| {
                    binding == view.bindings.start.max(views[first[at].2].bindings.start)
                };
                let is_merged = |at: usize| leader(views, first[at].2) == leader(views, index);
                let mut matches = |at: usize| {
                    is_merged(at)
                        || is_first_shared(at)
                            && view.has_layout_of(&views[first[at].2], &mut layouts)
                };
                // Two equal views within one stage stay separate blocks.
                if let Some(at) =
                    (0..taken.len()).find(|&at| !taken[at].contains(stage) && matches(at))
                {
                    taken[at] |= stage;
                    let (a, b) = (leader(views, first[at].2), leader(views, index));
                    views[a.max(b)].merged = a.min(b);
                } else if is_first_shared(0) && !(0..taken.len()).any(matches) {
                    let earlier = views[first[0].2].global;
                    self.errors.report(|| {
                        block_mismatch::error([earlier, view.global], binding, &mut layouts)
                    });
                }
            }
        }
        Ok(())
    }

    /// Lists the members of merged views once, and a block for each binding that they cover.
    fn list_group(&mut self, group: &[View<'_>], mode: Mode) {
        let model = group.iter().find(|view| !view.name.is_empty()).unwrap_or(&group[0]);
        let is_uniform = mode == Mode::UniformBlock;
        let blocks =
            if is_uniform { &self.program.uniform_blocks } else { &self.program.storage_blocks };
        let block_index = blocks.len() as u32;
        let (mut stages, start, mut end) = (Stages::default(), group[0].bindings.start, 0);
        for view in group {
            stages |= view.global.stage;
            end = view.bindings.end.max(end);
        }
        let variables = self.list_members(model, block_index, stages);
        self.program.index.note_variables(interface(mode), &variables);
        let data_size = data_size(model.global.types(), model.block) as u32;
        for binding in start..end {
            let (mut named, mut referenced_by) = (None, Stages::default());
            for view in group.iter().rev().filter(|view| view.bindings.contains(&binding)) {
                named = if view.name.is_empty() { named.or(Some(view)) } else { Some(view) };
                referenced_by |= view.global.stage;
            }
            let name = named.map_or_else(ResourceName::default, |view| {
                self.element_name(
                    view,
                    view.global.data.ty,
                    binding - view.bindings.start,
                    &Path::root(view.name),
                )
            });
            let buffer = Buffer {
                interface: interface(mode),
                name,
                binding,
                data_size,
                variables: variables.clone(),
                referenced_by,
            };
            if is_uniform {
                &mut self.program.uniform_blocks
            } else {
                &mut self.program.storage_blocks
            }
            .push(buffer);
        }
        for view in group {
            let index = block_index + (view.bindings.start - start);
            self.assign(
                &view.global,
                if is_uniform {
                    AssignedResource::UniformBlock(index)
                } else {
                    AssignedResource::StorageBlock(index)
                },
            );
        }
    }

    /// The name of the block that is number `element` in the arrays of `ty`.
    fn element_name(
        &mut self,
        view: &View<'_>,
        ty: Type,
        element: u32,
        path: &Path<'_>,
    ) -> ResourceName {
        let Some(array) = view.global.types().as_array(ty) else {
            return self.name(
                interface(view.global.data.mode),
                path,
                &view.global.declarations.names,
            );
        };
        let inner = view.global.types().without_arrays(array.element).1;
        self.element_name(view, array.element, element % inner, &path.index(element / inner))
    }

    fn list_members(
        &mut self,
        view: &View<'_>,
        block_index: u32,
        referenced_by: Stages,
    ) -> Range<u32> {
        let (types, names) = (view.global.types(), &view.global.declarations.names);
        let (prefix, root) = (view.global.member_prefix(view.name), Place::root(view.block));
        let describe = |leaf: Leaf<'_>| {
            let Kind::Numeric(shape, matrix) = leaf.kind else { return None };
            let member = BlockMember {
                block_index,
                offset: leaf.offset,
                array_stride: leaf.array.map_or(0, |array| array.stride),
                matrix_stride: matrix.stride,
                is_row_major: matrix.row_major,
            };
            Some((GlType::Numeric(shape), leaf.array_size(), member))
        };
        if view.global.data.mode == Mode::UniformBlock {
            let start = self.program.uniforms.len() as u32;
            layout::walk(types, root, &prefix, &mut |leaf| {
                let Some((ty, array_size, member)) = describe(leaf) else { return };
                let (name, storage) = (
                    self.name(ProgramInterface::Uniform, leaf.path, names),
                    UniformStorage::Block(member),
                );
                self.program.uniforms.push(Uniform {
                    name,
                    ty,
                    array_size,
                    referenced_by,
                    storage,
                });
            });
            return start..self.program.uniforms.len() as u32;
        }
        let start = self.program.buffer_variables.len() as u32;
        self.program.buffer_variables.reserve(types.members_of(view.block).len());
        for member in types.members_of(view.block) {
            let (place, path) = (root.member(member), prefix.field(member.name));
            let top_level = top_level_array(types, member);
            let first = top_level.and_then(|_| place.child(types, 0));
            let (place, path) = match first {
                Some(first) => (first, &path.index(0)),
                None => (place, &path),
            };
            layout::walk(types, place, path, &mut |leaf| {
                let Some((ty, array_size, member)) = describe(leaf) else { return };
                let name = self.name(ProgramInterface::BufferVariable, leaf.path, names);
                self.program.buffer_variables.push(BufferVariable {
                    name,
                    ty,
                    array_size,
                    referenced_by,
                    member,
                    top_level_array_size: top_level.map_or(1, |array| array.length),
                    top_level_array_stride: top_level.map_or(0, |array| array.stride),
                });
            });
        }
        start..self.program.buffer_variables.len() as u32
    }
}
