//! Statements and control flow.

use super::Generator;
use super::types::{Type, UINT};

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Nest<'a> {
    result: Option<&'a Type>,
    /// How many more constructs may nest.
    room: u32,
    in_loop: bool,
    can_break: bool,
}

impl Generator<'_, '_> {
    /// The statements of a function, up to its last return.
    pub(super) fn body(&mut self, result: Option<&Type>, constructs: u32) -> String {
        self.constructs_left = constructs;
        let (nest, outer) =
            (Nest { result, room: 3, in_loop: false, can_break: false }, self.scope.len());
        let mut source = self.local();
        source += &self.construct(nest);
        source += &self.note();
        if result.is_some() {
            source += &self.leave(nest);
        }
        self.scope.truncate(outer);
        source
    }

    /// Stirs a value into the hash.
    fn note(&mut self) -> String {
        let depth = self.choices.range(0..=1);
        let (value, salt) = (self.uint(depth), self.choices.range(..));
        format!("hash = stir({value} + hash + {salt}u);\n")
    }

    fn local(&mut self) -> String {
        let (name, ty) = (self.name("v"), self.any_type());
        let source = format!("{ty} {name} = {};\n", self.value(&ty, 1));
        self.declare(name, &ty, true);
        source
    }

    fn block(&mut self, nest: Nest<'_>) -> String {
        let outer = self.scope.len();
        let source = self.statement(nest) + &self.note();
        self.scope.truncate(outer);
        source
    }

    fn statement(&mut self, nest: Nest<'_>) -> String {
        match self.choices.range(0..12) {
            1..=3 | 8 | 9 if nest.room > 0 && self.constructs_left > 0 => self.construct(nest),
            4 => self.local(),
            5 | 6 if nest.room < 3 => format!("if ({}) {}", self.condition(1), self.jump(nest)),
            7 => {
                let atomic = self.choices.pick(&[
                    "atomicMax(largest",
                    "atomicAdd(total",
                    "atomicAdd(sum",
                    "atomicXor(slots[id]",
                ]);
                format!("{atomic}, {});\n", self.uint(1))
            }
            _ => {
                let (target, ty) = self.target();
                format!("{target} = {};\n", self.value(&ty, 1))
            }
        }
    }

    fn leave(&mut self, nest: Nest<'_>) -> String {
        format!("return {};\n", nest.result.map_or(String::new(), |ty| self.value(ty, 1)))
    }

    fn jump(&mut self, nest: Nest<'_>) -> String {
        match self.choices.range(0..3) {
            0 if nest.in_loop => "continue;\n".into(),
            1 if nest.can_break => "break;\n".into(),
            _ => self.leave(nest),
        }
    }

    /// A block that at times ends in a jump, which can leave the code after it unreachable.
    fn arm(&mut self, nest: Nest<'_>) -> String {
        let block = self.block(nest);
        let jump = if self.choices.one_in(6) { self.jump(nest) } else { String::new() };
        format!("{{\n{block}{jump}}}\n")
    }

    fn construct(&mut self, nest: Nest<'_>) -> String {
        self.constructs_left -= 1;
        let nest = Nest { room: nest.room - 1, ..nest };
        match self.choices.range(0..7) {
            0 => format!("if ({}) {}", self.condition(1), self.arm(nest)),
            1 => format!("if ({}) {}else {}", self.condition(1), self.arm(nest), self.arm(nest)),
            2 | 3 => self.switch(Nest { can_break: true, ..nest }),
            _ => self.repeat(Nest { in_loop: true, can_break: true, ..nest }),
        }
    }

    fn switch(&mut self, nest: Nest<'_>) -> String {
        let mut labels = ["case 0u:", "case 1u: case 4u:", "case 2u:", "default:"];
        self.choices.shuffle(&mut labels);
        let mut source = format!("switch (({} + hash) % 5u) {{\n", self.uint(1));
        for label in &labels[..self.choices.range(1..=3) as usize] {
            let end = self.choices.pick(&["break;\n", ""]);
            source += &format!("{label} {}{end}", self.arm(nest));
        }
        source + "}\n"
    }

    fn repeat(&mut self, nest: Nest<'_>) -> String {
        let (i, outer) = (self.name("i"), self.scope.len());
        let mut limit = format!("< {} % 2u + 2u", self.uint(0));
        if self.choices.one_in(3) {
            limit += &format!(" && {} % 8u != 0u", self.used_call());
        }
        self.declare(&i, &UINT, false);
        let step = match self.choices.bool() {
            true => format!("{i} += 1u + {} % 4u / 3u", self.used_call()),
            false => format!("{i}++"),
        };
        let body = self.arm(nest);
        self.scope.truncate(outer);
        match self.choices.range(0..4) {
            0 => format!("uint {i} = 0u;\nwhile ({i}++ {limit}) {body}"),
            // Invocations part at a `break`, not at the condition. In Mesa 22's llvmpipe, one that
            // leaves such a loop early by its only exit loses what it last loaded from a buffer.
            1 => format!(
                "uint {i} = 0u;\ndo {{\nif (!({i} {limit})) break;\n{body}}} while (++{i} < choice % 2u + 2u);\n"
            ),
            _ => format!("for (uint {i} = 0u; {i} {limit}; {step}) {body}"),
        }
    }
}
