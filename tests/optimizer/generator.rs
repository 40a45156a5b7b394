//! Random GLSL that is full of what an optimizer looks for: constants, swizzles, repeats and short loops.
//!
//! Every float is a small whole number, so no regrouping of arithmetic changes a result.

use crate::property::Choices;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Float,
    Int,
    Uint,
    Bool,
}

/// A kind of scalar, and how many components.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type(pub Kind, pub usize);

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (name, prefix) =
            [("float", ""), ("int", "i"), ("uint", "u"), ("bool", "b")][self.0 as usize];
        if self.1 == 1 { f.write_str(name) } else { write!(f, "{prefix}vec{}", self.1) }
    }
}

const INT: Type = Type(Kind::Int, 1);
const BOOL: Type = Type(Kind::Bool, 1);

/// Something to read. A `#` in its text stands for an index below 3.
#[derive(Clone)]
struct Place {
    text: String,
    ty: Type,
    is_writable: bool,
}

pub struct Generator<'a, 'b> {
    pub choices: &'a mut Choices<'b>,
    scope: Vec<Place>,
    /// Expressions of this scope, to be written again.
    earlier: Vec<(Type, String)>,
    counters: Vec<String>,
    functions: Vec<(String, Type, Type)>,
    names: usize,
}

impl<'a, 'b> Generator<'a, 'b> {
    /// Its code needs a variable `int hash`.
    pub fn new(choices: &'a mut Choices<'b>) -> Self {
        let mut generator = Generator {
            choices,
            scope: Vec::new(),
            earlier: Vec::new(),
            counters: Vec::new(),
            functions: Vec::new(),
            names: 0,
        };
        generator.declare("(hash & 7)", INT, false);
        generator
    }

    /// A float in `text` must be a whole number from -8 to 8.
    pub fn declare(&mut self, text: &str, ty: Type, is_writable: bool) {
        self.scope.push(Place { text: text.into(), ty, is_writable });
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("t{}", self.names)
    }

    pub fn any_type(&mut self) -> Type {
        use Kind::*;
        Type(
            self.choices.pick(&[Float, Float, Float, Int, Int, Uint, Bool]),
            self.choices.pick(&[1, 1, 2, 3, 4]),
        )
    }

    pub fn constant(&mut self, ty: Type) -> String {
        let count = if self.choices.one_in(3) { ty.1 } else { 1 };
        let numbers: &[i32] =
            if ty.0 == Kind::Uint { &[0, 1, 2, 3] } else { &[0, 1, 0, 1, -1, 2, 3, -4] };
        let parts: Vec<_> = (0..count).map(|_| self.choices.pick(numbers).to_string()).collect();
        format!("{ty}({})", parts.join(", "))
    }

    fn path(&mut self, place: &Place) -> String {
        let mut indices = vec!["0".to_owned(), "1".into(), "2".into(), "(hash & 1)".into()];
        indices
            .extend(self.counters.iter().cycle().take(4).map(|counter| format!("{counter} % 3")));
        place.text.replace('#', &self.choices.pick(&indices))
    }

    fn leaf(&mut self, ty: Type) -> String {
        let alike: Vec<_> = self.scope.iter().filter(|place| place.ty.0 == ty.0).cloned().collect();
        let pool =
            if alike.is_empty() || self.choices.one_in(6) { self.scope.clone() } else { alike };
        let place = self.choices.pick(&pool);
        let (path, is_in_order) = (self.path(&place), self.choices.bool());
        let pick = |row| {
            ['x', 'y', 'z', 'w']
                [if is_in_order { row % place.ty.1 } else { self.choices.index(place.ty.1) }]
        };
        let swizzled = format!("{path}.{}", (0..ty.1).map(pick).collect::<String>());
        self.cast(swizzled, Type(place.ty.0, ty.1), ty)
    }

    fn cast(&mut self, text: String, from: Type, to: Type) -> String {
        match (from.0, to.0) {
            (Kind::Int | Kind::Uint, Kind::Float) => format!("{to}({text} & {from}(7))"),
            (Kind::Float, Kind::Uint) => format!("{to}(abs({text}))"),
            _ => format!("{to}({text})"),
        }
    }

    /// An expression whose floats are within the bounds of a variable's.
    pub fn value(&mut self, ty: Type) -> String {
        let depth = self.choices.range(0..=3);
        let text = self.expression(ty, depth);
        let is_bounded =
            ty.0 != Kind::Float || !text.contains(['+', '*', '|']) && !text.contains(" - ");
        if is_bounded { text } else { format!("mod({text}, 8.0)") }
    }

    /// At depth 3, its floats stay below 2^24, as a product always has a leaf as one factor.
    fn expression(&mut self, ty: Type, depth: u32) -> String {
        let Some(deeper) = depth.checked_sub(1) else {
            return if self.choices.one_in(3) { self.constant(ty) } else { self.leaf(ty) };
        };
        let earlier: Vec<_> =
            self.earlier.iter().filter(|it| it.0 == ty).map(|it| it.1.clone()).collect();
        let text = match self.choices.range(0..12) {
            0 if !earlier.is_empty() => return self.choices.pick(&earlier),
            1 => format!(
                "({} ? {} : {})",
                self.expression(BOOL, deeper),
                self.expression(ty, deeper),
                self.expression(ty, 0)
            ),
            2 | 3 if ty.1 > 1 => {
                let first = 1 + self.choices.index(ty.1 - 1);
                format!(
                    "{ty}({}, {})",
                    self.expression(Type(ty.0, first), deeper),
                    self.expression(Type(ty.0, ty.1 - first), deeper)
                )
            }
            4 => {
                let picks: String =
                    (0..ty.1).map(|_| self.choices.pick(&['x', 'y', 'z', 'w'])).collect();
                format!("{}.{picks}", self.expression(Type(ty.0, 4), deeper))
            }
            5 => {
                let from = Type(self.any_type().0, ty.1);
                let text = self.expression(from, deeper);
                self.cast(text, from, ty)
            }
            _ => self.operation(ty, deeper),
        };
        self.earlier.extend((depth == 1).then(|| (ty, text.clone())));
        text
    }

    fn operation(&mut self, ty: Type, depth: u32) -> String {
        // In a pattern, A is a subexpression, B a leaf or a constant, C a constant, and S a scalar.
        let patterns: &[&str] = match ty.0 {
            Kind::Float => &[
                "(A + B)",
                "(B - A)",
                "(A - B)",
                "(A * B)",
                "(C * A * 2.0)",
                "(A * S)",
                "(A * T(S))",
                "(-A)",
                "(B + -A)",
                "(A * 4.0 / 2.0)",
                "abs(-A)",
                "floor(A)",
                "min(max(A, -2.0), 3.0)",
                "max(min(A, 1.0), 2.0)",
                "max(A, B)",
                "(mix(A, B, T(1.0)) + 0.0)",
                "(mix(A, B, 0.0) + 0.0)",
                "step(A, B)",
                "sign(A)",
                "(T(dot(A, B)) + 0.0)",
                "T(transpose(mat4(vec4(S), vec4(1, 0, 2, 0), vec4(S), vec4(0))) * vec4(S, 1, S, 2))",
                "T(mat4(1.0) * vec4(S, S, 0, 1))",
            ],
            Kind::Int | Kind::Uint => &[
                "(A + B)",
                "(A - B)",
                "(A * B)",
                "(A & B)",
                "(A | B)",
                "(A ^ B)",
                "(A + C - C)",
                "(A - C + C)",
                "(A * C * C)",
                "(-A)",
                "(B - -A)",
                "(~~A)",
                "(A << 2)",
                "(A >> 0)",
                "(A >> 1)",
                "((A & T(255)) / T(3))",
                "((A & T(255)) % T(1))",
                "min(A, B)",
                "clamp(A, T(1), T(5))",
                "T(bitCount(A))",
                "T(findMSB(A))",
                "bitfieldExtract(A, 1, 3)",
            ],
            Kind::Bool if ty.1 > 1 => {
                &["not(A)", "equal(A, B)", "lessThan(N, N)", "not(equal(N, N))", "mix(A, B, B)"]
            }
            Kind::Bool => &[
                "(!A)",
                "(A && B)",
                "(B || A)",
                "(A != B)",
                "(N < N)",
                "(!(N >= N))",
                "(N == N)",
                "(!(N != N))",
                "(int(A) != 0)",
            ],
        };
        let compared = Type(self.choices.pick(&[Kind::Float, Kind::Int, Kind::Uint]), ty.1);
        let pattern = self
            .choices
            .pick(patterns)
            .replace("findMSB", "findmsb")
            .replace("bitCount", "bitcount");
        let fill = |letter| match letter {
            'A' => self.expression(ty, depth),
            'B' => self.expression(ty, 0),
            'C' => self.constant(ty),
            'S' => self.expression(Type(ty.0, 1), 0),
            'N' => self.expression(compared, depth),
            'T' if !pattern.contains("lessThan") => ty.to_string(),
            _ => letter.to_string(),
        };
        pattern
            .chars()
            .map(fill)
            .collect::<String>()
            .replace("findmsb", "findMSB")
            .replace("bitcount", "bitCount")
    }

    /// Stirs each component of `text` into the hash.
    pub fn note(text: &str, ty: Type) -> String {
        (0..ty.1)
            .map(|row| format!("hash = hash * 31 + int({text}.{});\n", &"xyzw"[row..=row]))
            .collect()
    }

    /// Declares a function, for later statements to call.
    pub fn function(&mut self) -> String {
        let (name, parameter, result) = (self.name(), self.any_type(), self.any_type());
        let body = self.scoped(|generator| {
            generator.declare("given", parameter, true);
            let mut body = generator.statement(1);
            for _ in 0..generator.choices.range(0..3) {
                body += &format!(
                    "if ({}) return {};\n",
                    generator.value(BOOL),
                    generator.value(result)
                );
            }
            body + &format!("return {};\n", generator.value(result))
        });
        self.functions.push((name.clone(), parameter, result));
        format!("{result} {name}({parameter} given) {{\n{body}}}\n")
    }

    fn scoped(&mut self, make: impl FnOnce(&mut Self) -> String) -> String {
        let kept = (self.scope.len(), self.earlier.len(), self.counters.len());
        let text = make(self);
        self.scope.truncate(kept.0);
        self.earlier.truncate(kept.1);
        self.counters.truncate(kept.2);
        text
    }

    fn block(&mut self, room: u32) -> String {
        let count = self.choices.range(1..=2);
        format!(
            "{{\n{}}}\n",
            self.scoped(|generator| (0..count).map(|_| generator.statement(room)).collect())
        )
    }

    /// Declares a variable, an array or a struct, which also serves outside functions if `is_global`.
    pub fn variable(&mut self, is_global: bool) -> String {
        let (name, ty, other) = (self.name(), self.any_type(), self.any_type());
        let (form, is_constant) = (self.choices.range(0..5), is_global || self.choices.one_in(3));
        let mut initial = |ty| if is_constant { self.constant(ty) } else { self.value(ty) };
        let (text, places) = match form {
            0 => (
                format!(
                    "{ty} {name}[3] = {{{}, {}, {}}};\n",
                    initial(ty),
                    initial(ty),
                    initial(ty)
                ),
                vec![(format!("{name}[#]"), ty)],
            ),
            1 => (
                format!(
                    "struct S{name} {{ {ty} a; {other} b; }};\nS{name} {name} = {{{}, {}}};\n",
                    initial(ty),
                    initial(other)
                ),
                vec![(format!("{name}.a"), ty), (format!("{name}.b"), other)],
            ),
            _ => (format!("{ty} {name} = {};\n", initial(ty)), vec![(name, ty)]),
        };
        places.iter().for_each(|(place, ty)| self.declare(place, *ty, true));
        text
    }

    fn assignment(&mut self) -> String {
        let writable: Vec<_> =
            self.scope.iter().filter(|place| place.is_writable).cloned().collect();
        if writable.is_empty() {
            return self.variable(false);
        }
        let place = self.choices.pick(&writable);
        let (mut path, mut ty) = (self.path(&place), place.ty);
        if ty.1 > 1 && self.choices.bool() {
            let mut rows = ['x', 'y', 'z', 'w'][..ty.1].to_vec();
            self.choices.shuffle(&mut rows);
            ty.1 = 1 + self.choices.index(ty.1 - 1);
            path = format!("{path}.{}", String::from_iter(&rows[..ty.1]));
        }
        format!("{path} = {};\n", self.value(ty))
    }

    /// `room` is how many constructs may nest in it.
    pub fn statement(&mut self, room: u32) -> String {
        let inner = room.saturating_sub(1);
        match self.choices.range(0..14) {
            0 | 1 => self.variable(false),
            2 if room > 0 => format!("if ({}) {}", self.value(BOOL), self.block(inner)),
            3 if room > 0 => {
                format!("if ({}) {}else {}", self.value(BOOL), self.block(inner), self.block(inner))
            }
            4 if room > 0 => format!(
                "switch ({} & 3) {{\ncase 0: {}case 1: {}break;\ndefault: {}}}\n",
                self.value(INT),
                self.block(0),
                self.block(inner),
                self.block(0)
            ),
            5 | 6 if room > 0 => self.scoped(|generator| generator.repeat(inner)),
            7 if !self.functions.is_empty() => {
                let ((function, parameter, result), name) =
                    (self.choices.pick(&self.functions), self.name());
                let text = format!("{result} {name} = {function}({});\n", self.value(parameter));
                self.declare(&name, result, true);
                text
            }
            8 | 9 => {
                let (name, ty) = (self.name(), self.any_type());
                format!("{ty} {name} = {};\n{}", self.value(ty), Self::note(&name, ty))
            }
            _ => self.assignment(),
        }
    }

    fn repeat(&mut self, room: u32) -> String {
        let (counter, rounds) =
            (self.name(), self.choices.pick(&["0", "1", "2", "3", "3", "(seed & 3)"]));
        self.declare(&counter, INT, false);
        self.counters.push(counter.clone());
        let jump = match self.choices.range(0..6) {
            0 => format!("if ({}) break;\n", self.value(BOOL)),
            1 => format!("if ({}) continue;\n", self.value(BOOL)),
            _ => String::new(),
        };
        let body = self.block(room);
        match self.choices.one_in(4) && !rounds.contains("seed") && jump.is_empty() {
            true => format!("int {counter} = 0;\ndo {body} while (++{counter} < {rounds});\n"),
            false => format!(
                "for (int {counter} = 0; {counter} < {rounds}; {counter}++) {{\n{jump}{body}}}\n"
            ),
        }
    }

    /// Stirs some of what can be written into the hash.
    pub fn note_variables(&mut self) -> String {
        let writable: Vec<_> =
            self.scope.iter().filter(|place| place.is_writable).cloned().collect();
        let note = |place: &Place| {
            (!self.choices.one_in(4)).then(|| Self::note(&self.path(place), place.ty))
        };
        writable.iter().filter_map(note).collect()
    }
}
