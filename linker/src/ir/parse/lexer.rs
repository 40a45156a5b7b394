//! Splitting text into tokens, and taking them one at a time.

use crate::diagnostic::{Code, Fault};
use crate::ir::print::spelling::is_label_character;

/// A word, a quoted string, a punctuation mark, the end of a line, or with no text the end of all.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Its first byte in the whole text.
    pub offset: u32,
}

impl Token<'_> {
    /// An error at this token, which `complaint` continues: "`x` is not defined".
    pub fn error(self, complaint: &str) -> Fault {
        Code::Malformed.error(format!("{} {complaint}", self.describe())).at(self.offset)
    }

    /// The error for finding this token in the place of what is `wanted`.
    pub fn unexpected(self, wanted: &str) -> Fault {
        let message = format!("expected {wanted}, but found {}", self.describe());
        Code::Malformed.error(message).at(self.offset)
    }

    fn describe(self) -> String {
        const SHOWN: usize = 80;
        match self.text {
            "" => "the end of the text".to_owned(),
            "\n" => "the end of the line".to_owned(),
            text => format!("`{}`", String::from_iter(text.chars().take(SHOWN))),
        }
    }

    /// Whether it can be a keyword, a number or a label without a sigil.
    pub fn is_word(self) -> bool {
        self.text.starts_with(is_word_character) && self.text != "->"
    }
}

fn is_word_character(character: char) -> bool {
    is_label_character(character) || matches!(character, '#' | '-' | '+')
}

/// A position in the text. Any text is a sequence of tokens, so only taking the wrong one fails.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    /// The token that has not been taken yet.
    pub next: Token<'a>,
    /// Between square brackets, `;` separates the parts of an array type and starts no comment.
    open_brackets: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexer = Lexer { text, next: Token { text: "", offset: 0 }, open_brackets: 0 };
        lexer.take();
        lexer.skip_empty_lines();
        lexer
    }

    /// Takes the next token, whatever it is.
    pub fn take(&mut self) -> Token<'a> {
        let taken = self.next;
        match taken.text {
            "[" => self.open_brackets += 1,
            "]" => self.open_brackets = self.open_brackets.saturating_sub(1),
            _ => {}
        }
        let rest = &self.text[taken.offset as usize + taken.text.len()..];
        let mut rest = rest.trim_start_matches([' ', '\t', '\r']);
        if rest.starts_with(';') && self.open_brackets == 0 {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
        let offset = (self.text.len() - rest.len()) as u32;
        self.next = Token { text: &rest[..token_length(rest)], offset };
        taken
    }

    /// The token after the next.
    pub fn second(mut self) -> Token<'a> {
        self.take();
        self.next
    }

    /// Takes the next token if it is `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.next.text == text;
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Fault> {
        if self.eat(text) { Ok(()) } else { Err(self.next.unexpected(&format!("`{text}`"))) }
    }

    /// Takes the next token if `read` makes something of it. `wanted` says what that would be.
    pub fn read<T>(
        &mut self,
        wanted: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, Fault> {
        let token = self.take();
        read(token.text).ok_or_else(|| token.unexpected(wanted))
    }

    pub fn word(&mut self, wanted: &str) -> Result<Token<'a>, Fault> {
        let token = self.take();
        if token.is_word() { Ok(token) } else { Err(token.unexpected(wanted)) }
    }

    /// Takes a word that starts with `sigil`, such as `%3`.
    pub fn marked(&mut self, sigil: char) -> Result<Token<'a>, Fault> {
        let token = self.take();
        match token.text.starts_with(sigil) {
            true => Ok(token),
            false => Err(token.unexpected(&format!("a name that starts with `{sigil}`"))),
        }
    }

    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T, Fault> {
        let token = self.take();
        let value = integer(token.text).ok_or_else(|| token.unexpected("an integer"))?;
        value.try_into().map_err(|_| token.error("is out of range"))
    }

    /// Takes an integer in parentheses.
    pub fn argument<T: TryFrom<i128>>(&mut self) -> Result<T, Fault> {
        self.expect("(")?;
        let value = self.integer()?;
        self.expect(")").map(|()| value)
    }

    /// Takes a quoted string, and gives its text without the escapes.
    pub fn string(&mut self) -> Result<String, Fault> {
        self.read("a string in quotes, with known escapes", unquote)
    }

    pub fn is_at_line_end(&self) -> bool {
        matches!(self.next.text, "\n" | "")
    }

    /// Goes to the next line that holds anything. Nothing may be left of this one.
    pub fn end_line(&mut self) -> Result<(), Fault> {
        if !self.is_at_line_end() {
            return Err(self.next.unexpected("the end of the line"));
        }
        self.skip_empty_lines();
        Ok(())
    }

    fn skip_empty_lines(&mut self) {
        while self.eat("\n") {}
    }
}

/// The bytes of the token that `text` starts with.
fn token_length(text: &str) -> usize {
    let Some(first) = text.chars().next() else { return 0 };
    let (start, rest) = text.split_at(first.len_utf8());
    let mut is_escaped = false;
    let ends_string = |character| {
        let is_end = character == '\n' || character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_end
    };
    let more = match first {
        '"' => rest.find(ends_string).map(|end| end + usize::from(rest[end..].starts_with('"'))),
        '-' if rest.starts_with('>') => Some(1),
        _ if matches!(first, '@' | '%' | '$') || is_word_character(first) => {
            rest.find(|character| !is_word_character(character))
        }
        _ => Some(0),
    };
    start.len() + more.unwrap_or(rest.len())
}

/// The value of a decimal integer, or of a hexadecimal one after `0x`.
pub(super) fn integer(text: &str) -> Option<i128> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(i128::from),
        None => text.parse().ok(),
    }
}

fn unquote(quoted: &str) -> Option<String> {
    let mut rest = quoted.strip_prefix('"')?.strip_suffix('"')?;
    let mut text = String::new();
    while let Some((before, escape)) = rest.split_once('\\') {
        let (letter, after) = escape.split_at_checked(1)?;
        let (character, after) = match letter {
            "n" => ('\n', after),
            "r" => ('\r', after),
            "t" => ('\t', after),
            "\\" => ('\\', after),
            "\"" => ('"', after),
            "u" => {
                let (digits, after) = after.strip_prefix('{')?.split_once('}')?;
                (char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, after)
            }
            _ => return None,
        };
        text.push_str(before);
        text.push(character);
        rest = after;
    }
    Some(text + rest)
}
