//! The structs to write, in terms that C and Rust share. Every byte is in a field, so no compiler
//! adds padding of its own.

use super::StructOptions;
use super::fields::{
    Element, Field, Site, block_name, by_offset, end, named, numeric, overlap, part,
};
use super::identifiers::{Scope, cut, identifier};
use crate::ceiling::GENERATED_FIELDS;
use crate::host::{Block, BlockKind, Dimension, Member, Reflection};
use crate::ir::Scalar;
use crate::{Code, Fault};
use glspv_linker::ceiling::Budget;
use std::collections::HashMap;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<Field>,
    pub size: u64,
    pub alignment: u64,
    /// Whether its alignment must be held below that of its fields.
    pub is_packed: bool,
    /// The stride of the runtime array that it ends in.
    pub runtime_stride: Option<u64>,
    /// With a runtime array, the fewest bytes that a buffer for it can have.
    pub least_size: u64,
}

pub struct Plan<'a> {
    pub options: &'a StructOptions,
    /// Each after those that it holds.
    pub structs: Vec<Struct>,
    /// The blocks that have a struct, and its index.
    pub blocks: Vec<(&'a Block, usize)>,
    pub scope: Scope,
    /// Finds a struct from the name that it wanted, and its fields.
    known: HashMap<Struct, usize>,
    /// The names that are kept for blocks whose structs are still to come.
    reserved: HashMap<String, String>,
    /// The structs inside blocks, which are named last, and the first block that holds each.
    inner: Vec<(usize, String)>,
    fields: Budget,
}

/// Past any offset, and small enough that sums do not overflow.
const UNBOUNDED: u64 = 1 << 32;

impl<'a> Plan<'a> {
    pub fn of(reflection: &'a Reflection, options: &'a StructOptions) -> Result<Self, Fault> {
        let mut plan = Plan {
            options,
            structs: Vec::new(),
            blocks: Vec::new(),
            scope: Scope::of_file(options.language),
            known: HashMap::new(),
            reserved: HashMap::new(),
            inner: Vec::new(),
            fields: Budget::new(GENERATED_FIELDS),
        };
        // Where a module has several blocks of one name, one that is used gets it.
        let mut blocks: Vec<_> = reflection.blocks.iter().collect();
        blocks.sort_by_key(|block| block.referenced_by.is_empty());
        for name in blocks.iter().map(|block| block_name(block)) {
            if let Some(taken) = plan.scope.take_exactly(&format!("{}{name}", options.prefix)) {
                plan.reserved.insert(name, taken);
            }
        }
        for block in blocks {
            match plan.block(block) {
                Ok(index) => plan.blocks.push((block, index)),
                Err(fault) if fault.code != Code::TooLarge && block.referenced_by.is_empty() => {}
                Err(fault) => return Err(fault),
            }
        }
        plan.name_inner_structs();
        Ok(plan)
    }

    fn block(&mut self, block: &Block) -> Result<usize, Fault> {
        let name = block_name(block);
        let owner = identifier(self.options.language, &name);
        let site =
            Site { block, owner: &owner, name: "", offset: 0, room: UNBOUNDED, is_element: false };
        let fields = self.members(&block.members, site)?;
        let runtime_stride = block.runtime_array().map(|array| array.arrays[0].stride.into());
        let size = match runtime_stride {
            Some(_) => end(&fields),
            None => {
                let granule = self.widest(&fields).max(block.kind.granule().into());
                end(&fields).max(1).next_multiple_of(granule)
            }
        };
        let least_size = runtime_stride.map_or(0, |_| block.size_with(0) as u64);
        let structure = Struct { runtime_stride, least_size, ..self.complete(name, fields, size) };
        Ok(self.intern(structure, None))
    }

    /// The fields for the `members` of the struct `site.owner`, which has `site.room` bytes.
    fn members(&mut self, members: &[Member], site: Site<'_>) -> Result<Vec<Field>, Fault> {
        let mut scope = Scope::of_members(self.options.language);
        let in_order = by_offset(members, &mut scope);
        let mut fields = Vec::new();
        for (at, (member, name)) in in_order.iter().enumerate() {
            let next = in_order.get(at + 1).map(|next| u64::from(next.0.offset));
            let offset = u64::from(member.offset);
            let room = next.unwrap_or(site.room).saturating_sub(offset);
            let site = Site { name, offset, room, is_element: false, ..site };
            if member.is_runtime_array() && next.is_some() {
                return Err(overlap(site));
            }
            // An empty struct has no bytes, which C cannot say.
            if member.size > 0 {
                let parts = self.parts(member, &member.arrays, site)?;
                fields.extend(named(parts, name, &mut scope));
            }
        }
        Ok(fields)
    }

    /// The field for `member` inside `arrays`. If the next member lies in the padding of its last
    /// element or column, that one is a field of its own.
    fn parts(
        &mut self,
        member: &Member,
        arrays: &[Dimension],
        site: Site<'_>,
    ) -> Result<Vec<Field>, Fault> {
        self.fields.spend(1 + arrays.len() as u64)?;
        match member.shape {
            _ if !arrays.is_empty() => self.array(member, arrays, site),
            Some(shape) => numeric(member, shape, site),
            None => self.structure(member, site),
        }
    }

    fn array(
        &mut self,
        member: &Member,
        arrays: &[Dimension],
        site: Site<'_>,
    ) -> Result<Vec<Field>, Fault> {
        let (length, stride) = (u64::from(arrays[0].length), u64::from(arrays[0].stride));
        let whole = if length * stride <= site.room { length } else { length - 1 };
        let mut parts = Vec::new();
        if whole > 0 || length == 0 {
            let inside = Site { offset: 0, room: stride, is_element: true, ..site };
            let one = self.parts(member, &arrays[1..], inside)?;
            let (element, mut lengths) = self.element(one, inside);
            lengths.insert(0, whole);
            parts.push(Field { lengths, ..part(member, arrays, site, element, whole * stride) });
        }
        if whole < length {
            let room = site.room.checked_sub(whole * stride).ok_or_else(|| overlap(site))?;
            let last =
                Site { offset: site.offset + whole * stride, room, is_element: false, ..site };
            parts.append(&mut self.parts(member, &arrays[1..], last)?);
        }
        Ok(parts)
    }

    /// A type that fills the stride `site.room` with the `parts` of one element. Where that takes
    /// padding, it is a struct with a field `value`.
    fn element(&mut self, mut parts: Vec<Field>, site: Site<'_>) -> (Element, Vec<u64>) {
        if let [part] = &mut parts[..]
            && part.size == site.room
        {
            return (part.element, std::mem::take(&mut part.lengths));
        }
        let mut scope = Scope::of_members(self.options.language);
        let fields = named(parts, "value", &mut scope).collect();
        let wrapper = self.complete(format!("{}_{}", site.owner, site.name), fields, site.room);
        (Element::Struct(self.intern(wrapper, Some(site.block))), Vec::new())
    }

    fn structure(&mut self, member: &Member, site: Site<'_>) -> Result<Vec<Field>, Fault> {
        let name = match member.struct_name.is_empty() {
            true => format!("{}_{}", site.owner, site.name),
            false => member.struct_name.clone(),
        };
        let owner = identifier(self.options.language, &name);
        let fields = self.members(&member.members, Site { owner: &owner, ..site })?;
        self.enclose(member, name, fields, site)
    }

    /// The field for the struct `member`. It is apart from the recursion, which so takes less stack.
    fn enclose(
        &mut self,
        member: &Member,
        name: String,
        fields: Vec<Field>,
        site: Site<'_>,
    ) -> Result<Vec<Field>, Fault> {
        // Padded as it would be in an array, so that both uses have one type.
        let least = if site.block.kind == BlockKind::Uniform { 16 } else { 1 };
        let padded = end(&fields).max(1).next_multiple_of(member.alignment.max(least).into());
        let size = if site.is_element { site.room } else { padded.min(site.room) };
        if size == 0 {
            return Err(overlap(site));
        }
        let structure = self.complete(name, fields, size);
        let element = Element::Struct(self.intern(structure, Some(site.block)));
        Ok(vec![part(member, &[], site, element, size)])
    }

    fn alignment(&self, field: &Field) -> u64 {
        match field.element {
            Element::Scalar(scalar) => scalar.bytes().into(),
            Element::Struct(index) => self.structs[index].alignment,
        }
    }

    fn widest(&self, fields: &[Field]) -> u64 {
        fields.iter().map(|field| self.alignment(field)).max().unwrap_or(1)
    }

    /// A struct of `size` bytes, with padding wherever `fields` leave a gap.
    fn complete(&self, name: String, fields: Vec<Field>, size: u64) -> Struct {
        let widest = self.widest(&fields);
        let misaligned = fields.iter().filter(|field| field.offset % self.alignment(field) != 0);
        let bits = misaligned.fold(widest | size, |bits, field| bits | field.offset);
        let alignment = 1 << bits.trailing_zeros();

        let mut scope = Scope::of_members(self.options.language);
        fields.iter().for_each(|field| scope.reserve(&field.name));
        let mut all = Vec::new();
        for field in fields.into_iter().map(Some).chain([None]) {
            let (offset, next) = (end(&all), field.as_ref().map_or(size, |field| field.offset));
            if next > offset {
                all.push(Field {
                    name: scope.take(&format!("_pad{offset}")),
                    element: Element::Scalar(Scalar::U8),
                    lengths: vec![next - offset],
                    offset,
                    size: next - offset,
                    comment: String::new(),
                });
            }
            all.extend(field);
        }
        let is_packed = alignment < widest;
        Struct {
            name,
            fields: all,
            size,
            alignment,
            is_packed,
            runtime_stride: None,
            least_size: 0,
        }
    }

    /// The index of `structure`, which lies `inside` a block or is one.
    fn intern(&mut self, structure: Struct, inside: Option<&Block>) -> usize {
        let reserved = inside.is_none().then(|| self.reserved.remove(&structure.name)).flatten();
        if let Some(&index) = self.known.get(&structure).filter(|_| reserved.is_none()) {
            return index;
        }
        let wanted = format!("{}{}", self.options.prefix, structure.name);
        let name = match inside {
            Some(block) => {
                self.inner.push((self.structs.len(), cut(&block_name(block)).collect()));
                wanted
            }
            None => reserved.unwrap_or_else(|| self.scope.take(&wanted)),
        };
        self.structs.push(Struct { name, ..structure.clone() });
        self.known.insert(structure, self.structs.len() - 1);
        self.structs.len() - 1
    }

    /// Where a name has several layouts, each gains the name of its block. Were one to keep the
    /// plain name, a new block could take that over, and old code would compile with wrong bytes.
    fn name_inner_structs(&mut self) {
        let mut layouts = HashMap::<String, usize>::new();
        for &(index, _) in &self.inner {
            *layouts.entry(self.structs[index].name.clone()).or_default() += 1;
        }
        for (index, block) in &self.inner {
            let name = &mut self.structs[*index].name;
            *name = match layouts[name] == 1 && self.scope.is_free(name) {
                true => self.scope.take(name),
                false => self.scope.take(&format!("{name}_{block}")),
            };
        }
    }
}
