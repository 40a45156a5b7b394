//! Struct declarations, with the names, layout and placement of their members.

use super::decorations::AnnotationKind;
use super::evaluate::Evaluator;
use super::ids::Definition;
use super::variables::place;
use crate::binary::Site;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{MatrixLayout, Member, Name, Qualifiers};
use glspv_linker::translation::DeclaringTypes;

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
            let (kind, value) = (annotation.kind, annotation.value);
            let Some(index) = annotation.member() else {
                match kind {
                    AnnotationKind::Name => name = self.names.copy(value),
                    AnnotationKind::Block | AnnotationKind::BufferBlock => block = Some(kind),
                    _ => shared |= annotation.qualifiers(),
                }
                continue;
            };
            let member = draft.members().get_mut(index).ok_or_else(|| lacks(site, index))?;
            match kind {
                AnnotationKind::Name => member.name = self.names.copy(value),
                AnnotationKind::Offset => member.offset = Some(value),
                AnnotationKind::Qualifiers => member.qualifiers |= annotation.qualifiers(),
                AnnotationKind::MatrixStride | AnnotationKind::RowMajor => {
                    if matrix.0 != index {
                        draft.lay_out_matrix(matrix.0, matrix.1);
                        matrix = (index, MatrixLayout::NONE);
                    }
                    match kind {
                        AnnotationKind::RowMajor => matrix.1.row_major = true,
                        _ => matrix.1.stride = value,
                    }
                }
                _ if kind.is_placement() => {
                    place(&mut self.vulkan, site, draft.placement(index), kind, value)?
                }
                _ => {}
            }
        }
        draft.lay_out_matrix(matrix.0, matrix.1);
        if !shared.is_empty() {
            draft.members().iter_mut().for_each(|member| member.qualifiers |= shared);
        }
        let ty = draft.finish(name, block.is_some());
        self.nested(ty, block == Some(AnnotationKind::BufferBlock))
    }
}

#[cold]
fn lacks(site: Site, index: usize) -> Fault {
    site.malformed(format_args!("has no member {index} to name or decorate"))
}
