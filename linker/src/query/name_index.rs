//! Look-ups by name, and the maxima of each interface, in constant time.
//!
//! The first look-up in a long list builds a table, so that a link does not. No later one allocates.

use super::{Program, ProgramInterface, Resource};
use crate::ir::Name;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

/// A list this short is searched, which is quicker than building a table for it.
const SEARCHED: u32 = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct NameIndex {
    /// Resources of the longer lists, by interface and by name without a final `[0]`.
    table: OnceLock<HashTable<(ProgramInterface, u32)>>,
    longest_name: [u32; ProgramInterface::ALL.len()],
    most_variables: [u32; ProgramInterface::ALL.len()],
}

fn stem(name: &str) -> &str {
    name.strip_suffix("[0]").unwrap_or(name)
}

fn hash(interface: ProgramInterface, stem: &str) -> u64 {
    FixedState::with_seed(interface as u64).hash_one(stem)
}

/// Splits `name[index]`, where the index is decimal with no sign, space or leading zero.
fn split_subscript(name: &str) -> Option<(&str, u32)> {
    let (array, digits) = name.strip_suffix(']')?.rsplit_once('[')?;
    let canonical = digits == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
    Some((array, digits.parse().ok().filter(|_| canonical)?))
}

impl NameIndex {
    fn long_lists(program: &Program) -> impl Iterator<Item = ProgramInterface> {
        ProgramInterface::ALL.into_iter().filter(|&interface| program.count(interface) > SEARCHED)
    }

    /// Takes in the name of a new resource.
    #[inline]
    pub(crate) fn note_name(&mut self, interface: ProgramInterface, name: Name) {
        let longest = &mut self.longest_name[interface as usize];
        *longest = (name.0.len + 1).max(*longest);
    }

    /// Takes in the active variables of a new buffer.
    #[inline]
    pub(crate) fn note_variables(&mut self, interface: ProgramInterface, variables: &Range<u32>) {
        let most = &mut self.most_variables[interface as usize];
        *most = (variables.end - variables.start).max(*most);
    }

    #[cold]
    fn table(program: &Program) -> HashTable<(ProgramInterface, u32)> {
        let listed: u32 = Self::long_lists(program).map(|interface| program.count(interface)).sum();
        let mut table = HashTable::with_capacity(listed as usize);
        for interface in Self::long_lists(program) {
            for index in 0..program.count(interface) {
                let name = program.stem(interface, index);
                if !name.is_empty() {
                    let same =
                        |&(of, index): &_| of == interface && program.stem(of, index) == name;
                    let rehash = |&(of, index): &_| hash(of, program.stem(of, index));
                    table.entry(hash(interface, name), same, rehash).or_insert((interface, index));
                }
            }
        }
        table
    }
}

impl Program {
    /// Builds the table that the first look-up by name in a long list would, so that none allocates.
    pub fn index_names(&self) {
        self.name_table();
    }

    #[inline]
    fn name_table(&self) -> &HashTable<(ProgramInterface, u32)> {
        self.index.table.get_or_init(|| NameIndex::table(self))
    }

    #[inline]
    fn stem(&self, interface: ProgramInterface, index: u32) -> &str {
        stem(self.name(interface, index).unwrap_or_default())
    }

    fn find_stem(&self, interface: ProgramInterface, stem: &str) -> Option<u32> {
        let has_stem = |index: &u32| self.stem(interface, *index) == stem;
        match self.count(interface) {
            _ if stem.is_empty() => None,
            count @ ..=SEARCHED => (0..count).find(has_stem),
            _ => {
                let same = |(of, index): &(_, u32)| *of == interface && has_stem(index);
                self.name_table().find(hash(interface, stem), same).map(|&(_, index)| index)
            }
        }
    }

    /// The resource that `name` is, or is an element of, and which element.
    fn find_element(&self, interface: ProgramInterface, name: &str) -> Option<(u32, u32)> {
        self.find_stem(interface, name).map(|index| (index, 0)).or_else(|| {
            let (array, element) = split_subscript(name)?;
            let index = self.find_stem(interface, array)?;
            (self.name(interface, index)?.len() > array.len()).then_some((index, element))
        })
    }

    /// `glGetProgramResourceIndex`: the resource called `name`, with or without a final `[0]`.
    pub fn find(&self, interface: ProgramInterface, name: &str) -> Option<u32> {
        self.find_element(interface, name).filter(|&(_, element)| element == 0).map(|found| found.0)
    }

    /// `glGetProgramResourceLocation`: the location of a variable or of an element of it.
    pub fn location(&self, interface: ProgramInterface, name: &str) -> Option<u32> {
        let (index, element) = self.find_element(interface, name)?;
        let (first, stride, length) = match self.resource(interface, index)? {
            Resource::Uniform(uniform) => (uniform.location()?, 1, uniform.array_size),
            Resource::Input(varying) | Resource::Output(varying) => {
                (varying.location?, varying.location_stride.into(), varying.array_size)
            }
            _ => return None,
        };
        (element < length).then(|| first + element * stride)
    }

    /// `glGetProgramResourceLocationIndex`: the dual-source index of a fragment output.
    pub fn location_index(&self, name: &str) -> Option<u32> {
        let (index, element) = self.find_element(ProgramInterface::ProgramOutput, name)?;
        let output = &self.outputs()[index as usize];
        output.index.filter(|_| element < output.array_size).map(u32::from)
    }

    /// `MAX_NAME_LENGTH`, which counts a terminator; 0 if the interface is empty.
    pub fn max_name_length(&self, interface: ProgramInterface) -> u32 {
        self.index.longest_name[interface as usize]
    }

    /// `MAX_NUM_ACTIVE_VARIABLES`.
    pub fn max_active_variables(&self, interface: ProgramInterface) -> u32 {
        self.index.most_variables[interface as usize]
    }
}
