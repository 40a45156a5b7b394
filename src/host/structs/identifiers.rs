//! Valid, distinct identifiers for any names that a module may hold.

use super::Language;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

/// Longer names are cut, since one name can stand in any number of places.
const LONGEST: usize = 128;

/// The keywords of C and C++, and what their compilers or the included headers define.
const C: &str = "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char \
    class co_await co_return co_yield compl complex concept const const_cast consteval constexpr \
    constinit continue contract_assert decltype default defined delete do double dynamic_cast else \
    enum errno explicit export extern false float for friend goto i386 if inline int linux long \
    mutable namespace new noexcept not not_eq NULL nullptr offsetof operator or or_eq private \
    protected public register reinterpret_cast requires restrict return short signed sizeof static \
    static_assert static_cast stderr stdin stdout struct switch template this thread_local throw \
    true try typedef typeid typename typeof typeof_unqual union unix unreachable unsigned using \
    virtual void volatile while xor xor_eq char8_t char16_t char32_t max_align_t nullptr_t ptrdiff_t \
    size_t wchar_t";
/// The macros without parameters of C's standard headers, with POSIX's additions to those, and the
/// plainest words that <windows.h> defines. Any of them may be included first.
const C_MACROS: &str = include_str!("c_macros.txt");
/// The functions and types of the same headers. A member can have such a name, and a struct cannot.
const C_GLOBALS: &str = include_str!("c_globals.txt");

const RUST: &str = "abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return self Self static struct super trait true try type typeof unsafe unsized use virtual where \
    while yield";
/// The types that the generated code, or bytemuck's derive, refers to.
const RUST_GLOBALS: &str =
    "bool f32 f64 i8 i16 i32 i64 isize str u8 u16 u32 u64 usize TypeWithoutPadding";

type Words = LazyLock<HashSet<&'static str>>;

fn is_keyword(language: Language, name: &str) -> bool {
    static C_WORDS: Words =
        LazyLock::new(|| C.split_whitespace().chain(C_MACROS.split_whitespace()).collect());
    static RUST_WORDS: Words = LazyLock::new(|| RUST.split_whitespace().collect());
    let has = |starts: &[&str], ends: &[&str]| {
        starts.iter().any(|start| name.starts_with(start))
            && ends.iter().any(|end| name.ends_with(end))
    };
    match language {
        Language::Rust => RUST_WORDS.contains(name),
        // The last two patterns are those that <stdint.h> reserves.
        Language::C => {
            let limits = ["INT", "UINT", "SIZE_", "PTRDIFF_", "SIG_ATOMIC_", "WCHAR_", "WINT_"];
            C_WORDS.contains(name)
                || name.starts_with("GLSPV_") && !name.ends_with('_')
                || has(&["int", "uint"], &["_t"])
                || has(&limits, &["_MIN", "_MAX", "_WIDTH", "_C"])
        }
    }
}

fn is_global(language: Language, name: &str) -> bool {
    static C_WORDS: Words = LazyLock::new(|| C_GLOBALS.split_whitespace().collect());
    match language {
        Language::C => C_WORDS.contains(name),
        Language::Rust => RUST_GLOBALS.split(' ').any(|global| global == name),
    }
}

/// As much of `name` as an identifier keeps.
pub fn cut(name: &str) -> impl Iterator<Item = char> {
    name.chars().take(LONGEST)
}

/// `name` if it is an identifier of `language`, and else the nearest that is.
pub fn identifier(language: Language, name: &str) -> String {
    let plain = |character: char| if character.is_ascii_alphanumeric() { character } else { '_' };
    let mut text: String = cut(name).map(plain).collect();
    // C keeps these for its compilers, which define such macros freely.
    let is_reserved = matches!(text.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..]);
    if language == Language::C && is_reserved || text == "_" {
        text = text.trim_start_matches('_').to_owned();
    }
    if !text.starts_with(|first: char| !first.is_ascii_digit()) {
        text.insert(0, 'n');
    }
    if is_keyword(language, &text) {
        text.push('_');
    }
    text
}

/// The identifiers that are taken in one scope.
pub struct Scope {
    language: Language,
    is_file: bool,
    /// Each with the last number that was put after it to make another.
    taken: HashMap<String, u32>,
}

impl Scope {
    /// The scope of a struct's members.
    pub fn of_members(language: Language) -> Scope {
        Scope { language, is_file: false, taken: HashMap::new() }
    }

    /// The scope of structs and constants.
    pub fn of_file(language: Language) -> Scope {
        Scope { is_file: true, ..Scope::of_members(language) }
    }

    fn identifier(&self, name: &str) -> String {
        let text = identifier(self.language, name);
        if self.is_file && is_global(self.language, &text) { text + "_" } else { text }
    }

    /// Takes `name` unchanged, if it is valid and free.
    pub fn take_exactly(&mut self, name: &str) -> Option<String> {
        let is_free = !self.taken.contains_key(name) && self.identifier(name) == name;
        is_free.then(|| self.take(name))
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.taken.contains_key(&self.identifier(name))
    }

    /// Takes the identifier for `name`, with a number after it if need be.
    pub fn take(&mut self, name: &str) -> String {
        let stem = self.identifier(name);
        let mut candidate = stem.clone();
        while self.taken.contains_key(&candidate) {
            let number = self.taken.entry(stem.clone()).or_default();
            *number += 1;
            candidate = format!("{stem}_{number}");
        }
        self.reserve(&candidate);
        candidate
    }

    pub fn reserve(&mut self, identifier: &str) {
        self.taken.entry(identifier.to_owned()).or_insert(1);
    }
}
