//! Offsets and sizes in types that have no layout of their own, as their parts follow one another.

use super::{Kind, Type, Types};
use hashbrown::HashMap;

/// What a [`Packing`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Bytes, by the rules of std430. A `bool` takes four.
    Bytes,
    /// Textures, with or without a sampler.
    Samplers,
    /// Storage images.
    Images,
    /// The locations of a varying (GLSL 4.60, 4.4.1).
    Locations,
    /// The locations of a vertex attribute, where any vector takes one.
    Attributes,
}

impl Unit {
    /// Whether a type of `kind` is one of the samplers or images that this unit counts.
    pub fn counts(self, kind: Kind) -> bool {
        match kind {
            Kind::Image(image) if image.storage => self == Unit::Images,
            Kind::Image(_) | Kind::SampledImage(_) => self == Unit::Samplers,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Extent {
    size: u32,
    alignment: u32,
}

impl Extent {
    const EMPTY: Extent = Extent { size: 0, alignment: 1 };

    fn padded_to(self, alignment: u32) -> u32 {
        self.size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
    }

    /// Grows by `next`, and gives where that starts.
    fn append(&mut self, next: Extent) -> u32 {
        let start = self.padded_to(next.alignment);
        self.size = start.saturating_add(next.size);
        self.alignment = self.alignment.max(next.alignment);
        start
    }

    fn repeated(self, count: u32) -> Extent {
        Extent { size: self.padded_to(self.alignment).saturating_mul(count), ..self }
    }
}

/// Measures the types of one stage in one [`Unit`], and ignores their own offsets and strides.
/// All results saturate.
#[derive(Debug)]
pub struct Packing {
    unit: Unit,
    /// Each struct's extent, and where its members start in `offsets`. It is measured once, since
    /// nesting can repeat it exponentially often.
    structs: HashMap<Type, (Extent, usize)>,
    offsets: Vec<u32>,
}

impl Packing {
    /// One that has measured nothing yet.
    pub fn new(unit: Unit) -> Packing {
        Packing { unit, structs: HashMap::new(), offsets: Vec::new() }
    }

    /// How much `ty` takes.
    pub fn size(&mut self, types: &Types, ty: Type) -> u32 {
        self.measure(types, ty).size
    }

    /// The distance between the elements, columns or components of `ty`.
    pub fn stride(&mut self, types: &Types, ty: Type) -> u32 {
        types.element(ty).map_or(0, |element| self.padded_size(types, element))
    }

    /// How much `ty` takes as an element of an array.
    pub fn padded_size(&mut self, types: &Types, ty: Type) -> u32 {
        self.measure(types, ty).repeated(1).size
    }

    /// Where member `index` starts in the struct `ty`, which must have it.
    pub fn offset(&mut self, types: &Types, ty: Type, index: u32) -> u32 {
        let (_, first) = self.measure_struct(types, ty);
        self.offsets[first + index as usize]
    }

    /// Places a value of `ty` at or after `end`, moves `end` past it, and gives where it starts.
    pub fn append(&mut self, types: &Types, ty: Type, end: &mut u32) -> u32 {
        let mut all = Extent { size: *end, alignment: 1 };
        let start = all.append(self.measure(types, ty));
        *end = all.size;
        start
    }

    fn measure(&mut self, types: &Types, ty: Type) -> Extent {
        let units = |size| Extent { size, alignment: 1 };
        match types.kind(ty) {
            Kind::Numeric(shape, _) => {
                let facts = types.facts(Type::numeric(shape.column()));
                let column = match self.unit {
                    Unit::Bytes => Extent { size: facts.size, alignment: facts.alignment.into() },
                    Unit::Locations => units(shape.locations_per_column()),
                    Unit::Attributes => units(1),
                    Unit::Samplers | Unit::Images => Extent::EMPTY,
                };
                if shape.is_matrix() { column.repeated(shape.columns.into()) } else { column }
            }
            Kind::Array(array) => self.measure(types, array.element).repeated(array.length),
            Kind::Struct(_) => self.measure_struct(types, ty).0,
            kind => units(self.unit.counts(kind).into()),
        }
    }

    fn measure_struct(&mut self, types: &Types, ty: Type) -> (Extent, usize) {
        if let Some(&known) = self.structs.get(&ty) {
            return known;
        }
        let (members, first, mut all) = (types.members_of(ty), self.offsets.len(), Extent::EMPTY);
        self.offsets.resize(first + members.len(), 0);
        for (at, member) in members.iter().enumerate() {
            self.offsets[first + at] = all.append(self.measure(types, member.ty));
        }
        let measured = (all.repeated(1), first);
        self.structs.insert(ty, measured);
        measured
    }
}
