//! The size of a work group's shared variables, which have no layout of their own (OpenGL 4.6, 19.1).

use super::Global;
use crate::ir::{Interface, Kind, Mode, Type, Types};
use hashbrown::HashMap;

/// A size and an alignment in bytes, by the rules of std430. Sizes saturate.
#[derive(Clone, Copy)]
struct Extent {
    size: u32,
    alignment: u32,
}

impl Extent {
    const EMPTY: Extent = Extent { size: 0, alignment: 1 };

    fn padded_to(self, alignment: u32) -> u32 {
        self.size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
    }

    fn followed_by(self, next: Extent) -> Extent {
        let size = self.padded_to(next.alignment).saturating_add(next.size);
        Extent { size, alignment: self.alignment.max(next.alignment) }
    }

    fn repeated(self, count: u32) -> Extent {
        Extent { size: self.padded_to(self.alignment).saturating_mul(count), ..self }
    }
}

struct Std430<'a> {
    types: &'a Types,
    /// Each struct is measured once, since nesting can repeat it exponentially often.
    structs: HashMap<Type, Extent>,
}

impl Std430<'_> {
    fn measure(&mut self, ty: Type) -> Extent {
        let types = self.types;
        match types.kind(ty) {
            Kind::Numeric(shape, _) => {
                let facts = types.facts(Type::numeric(shape.column()));
                let column = Extent { size: facts.size, alignment: facts.alignment.into() };
                if shape.is_matrix() { column.repeated(shape.columns.into()) } else { column }
            }
            Kind::Array(array) => self.measure(array.element).repeated(array.length),
            Kind::Struct(structure) => self.structs.get(&ty).copied().unwrap_or_else(|| {
                let members = types.members(structure).iter().map(|member| member.ty);
                let extent = self.in_a_row(members).repeated(1);
                self.structs.insert(ty, extent);
                extent
            }),
            _ => Extent::EMPTY,
        }
    }

    fn in_a_row(&mut self, types: impl Iterator<Item = Type>) -> Extent {
        types.fold(Extent::EMPTY, |so_far, ty| so_far.followed_by(self.measure(ty)))
    }
}

/// The bytes that the active shared variables of `stage` would take as the members of a block.
pub(super) fn size(stage: &Interface<'_>) -> u32 {
    let shared = Global::all(stage)
        .filter(|global| global.data.mode == Mode::Shared && global.usage.is_active());
    let mut layout = Std430 { types: &stage.declarations.types, structs: HashMap::new() };
    layout.in_a_row(shared.map(|global| global.data.ty)).size
}
