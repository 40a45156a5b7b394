//! Struct declarations, with the names, layout and placement of their members.

use super::evaluate::Evaluator;
use super::ids::Definition;
use super::roles::Role;
use super::variables::place;
use crate::binary::Site;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{MatrixLayout, Member, Name, Qualifiers};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn structure(
        &mut self,
        site: Site,
        id: u32,
        members: &[u32],
    ) -> Result<Definition, Fault> {
        let annotations = self.annotations(id);
        let (ids, mut draft) = (&self.out.ids, self.out.declarations.types.draft_struct());
        for &id in members {
            draft.push(Member::new(Name::default(), ids.ty(site, id)?));
        }
        let (mut name, mut block, mut shared) = (Name::default(), None, Qualifiers::empty());
        // A matrix's decorations nearly always stand together, and then make one type.
        let mut matrix = (0, MatrixLayout::NONE);
        for annotation in annotations {
            let (role, value) = (annotation.role, annotation.value);
            let Some(index) = annotation.member() else {
                match role {
                    Role::Name => name = self.names.copy(value),
                    Role::Block | Role::BufferBlock => block = Some(role),
                    _ => shared |= annotation.qualifiers(),
                }
                continue;
            };
            let member = draft.members().get_mut(index).ok_or_else(|| lacks(site, index))?;
            match role {
                Role::Name => member.name = self.names.copy(value),
                Role::Offset => member.offset = Some(value),
                Role::Qualifiers => member.qualifiers |= annotation.qualifiers(),
                Role::MatrixStride | Role::RowMajor => {
                    if matrix.0 != index {
                        draft.lay_out_matrix(matrix.0, matrix.1);
                        matrix = (index, MatrixLayout::NONE);
                    }
                    match role {
                        Role::RowMajor => matrix.1.row_major = true,
                        _ => matrix.1.stride = value,
                    }
                }
                _ if role.is_placement() => {
                    place(&mut self.vulkan, site, draft.placement(index), role, value)?
                }
                _ => {}
            }
        }
        draft.lay_out_matrix(matrix.0, matrix.1);
        if !shared.is_empty() {
            draft.members().iter_mut().for_each(|member| member.qualifiers |= shared);
        }
        let ty = draft.finish(name, block.is_some());
        self.nested(ty, block == Some(Role::BufferBlock))
    }
}

#[cold]
fn lacks(site: Site, index: usize) -> Fault {
    site.malformed(format_args!("has no member {index} to name or decorate"))
}
