//! Expressions. `depth` bounds how far they nest.

use super::types::{Scalar, Type, UINT};
use super::{Function, Generator, Variable};

impl Generator<'_, '_> {
    /// An index below `count`: a constant, or one that differs between invocations.
    fn index(&mut self, count: usize, depth: u32) -> String {
        match self.choices.range(0..3) {
            0 => self.choices.index(count).to_string(),
            1 => format!("int({} % {count}u)", self.uint(depth.saturating_sub(1))),
            _ => format!("{} % {count}u", self.uint(0)),
        }
    }

    /// One of the variables in scope that `fits`. Those of the function are the likeliest.
    fn variable(&mut self, fits: impl Fn(&Variable) -> bool) -> (String, Type) {
        let all: Vec<_> = self.scope.iter().filter(|variable| fits(variable)).cloned().collect();
        let skipped = if self.choices.bool() { all.len().saturating_sub(3) } else { 0 };
        let Variable { mut path, ty, .. } = self.choices.pick(&all[skipped..]);
        // GL wants the index of a block to be the same in all invocations.
        while path.contains('@') {
            let index =
                self.choices.pick(&["0", "1", "(choice >> 20) % 2u", "(choice >> 21) % 2u"]);
            path = path.replacen('@', index, 1);
        }
        (path.replace('$', "hash % uint(tail.length())"), ty)
    }

    /// A part of `path` that `fits`.
    fn step(
        &mut self,
        path: &str,
        ty: &Type,
        depth: u32,
        fits: impl Fn(&Type) -> bool,
    ) -> (String, Type) {
        let parts: Vec<_> =
            ty.parts().into_iter().enumerate().filter(|part| fits(&part.1)).collect();
        let (at, part) = self.choices.pick(&parts);
        match ty {
            Type::Struct(..) => (format!("{path}.m{at}"), part),
            _ => (format!("{path}[{}]", self.index(parts.len(), depth)), part),
        }
    }

    /// A variable, or part of one, of type `wanted`.
    pub(super) fn place(&mut self, wanted: &Type, to_write: bool) -> String {
        let (mut path, mut ty) =
            self.variable(|variable| variable.ty.holds(wanted) && variable.is_writable >= to_write);
        while ty != *wanted {
            (path, ty) = self.step(&path, &ty, 0, |part| part.holds(wanted));
        }
        path
    }

    /// Any place that can be written, and its type.
    pub(super) fn target(&mut self) -> (String, Type) {
        let (mut path, mut ty) = self.variable(|variable| variable.is_writable);
        while !ty.parts().is_empty() && self.choices.bool() {
            (path, ty) = self.step(&path, &ty, 1, |_| true);
        }
        (path, ty)
    }

    /// A `uint` from one scalar of `path`, or from a product with one of its matrices.
    pub(super) fn digest(&mut self, path: String, ty: Type, depth: u32) -> String {
        let (path, ty) = match ty {
            Type::Scalar(scalar) => return scalar.bits_of(&path),
            Type::Matrix(Scalar::Float, columns, rows) if self.choices.one_in(3) => {
                let weights = |count| format!("vec{count}(vec4(1, 2, 3, 5))");
                match self.choices.range(0..3) {
                    0 => (
                        format!("({path} * {})", weights(columns)),
                        Type::Vector(Scalar::Float, rows),
                    ),
                    1 => (
                        format!("({} * {path})", weights(rows)),
                        Type::Vector(Scalar::Float, columns),
                    ),
                    _ => (format!("transpose({path})"), Type::Matrix(Scalar::Float, rows, columns)),
                }
            }
            _ => self.step(&path, &ty, depth, |_| true),
        };
        self.digest(path, ty, depth)
    }

    pub(super) fn uint(&mut self, depth: u32) -> String {
        let Some(deeper) = depth.checked_sub(1) else {
            let shift = self.choices.range(0..24);
            return format!("(hash >> {shift})");
        };
        match self.choices.range(0..12) {
            10 | 11 => {
                let operator = self.choices.pick(&["+", "-", "^", "* 3u +"]);
                format!("({} {operator} {})", self.uint(deeper), self.uint(depth.min(1)))
            }
            9 => format!("({} ? {} : {})", self.condition(deeper), self.uint(deeper), self.uint(1)),
            3 => self.choices.pick(&["uint(tail.length())", "atomicAdd(slots[id], hash)"]).into(),
            4..=6 if self.calls_left > 0 => self.used_call(),
            _ => {
                let (path, ty) = self.variable(|_| true);
                format!("stir({})", self.digest(path, ty, deeper))
            }
        }
    }

    /// A `uint` from a call, if there is a function to call.
    pub(super) fn used_call(&mut self) -> String {
        let Some(function) = self.callee(|_| true) else { return self.uint(0) };
        let call = self.call(&function);
        match function.result {
            Some(ty) => format!("stir({})", self.digest(call, ty, 0)),
            None => format!("({call}, hash)"),
        }
    }

    pub(super) fn condition(&mut self, depth: u32) -> String {
        let (value, parts) = (self.uint(depth), self.choices.range(2..=3));
        let test = format!("({value} + hash) % {parts}u == 0u");
        match self.choices.range(0..5) {
            3 if depth > 0 => format!("({test} || {})", self.condition(depth)),
            4 if depth > 0 => format!("(!({test}) && {})", self.condition(depth)),
            _ => test,
        }
    }

    pub(super) fn value(&mut self, ty: &Type, depth: u32) -> String {
        if self.choices.one_in(3)
            && let Some(function) = self.callee(|function| function.result.as_ref() == Some(ty))
        {
            return self.call(&function);
        }
        match ty {
            &UINT => self.uint(depth),
            Type::Scalar(scalar) if self.choices.bool() => scalar.made_from(&self.uint(depth)),
            Type::Scalar(_) => self.place(ty, false),
            _ if depth > 0 && self.choices.one_in(3) => {
                let parts: Vec<_> = ty.parts().iter().map(|part| self.value(part, 0)).collect();
                format!("{ty}({})", parts.join(", "))
            }
            _ => self.place(ty, false),
        }
    }

    fn callee(&mut self, fits: impl Fn(&Function) -> bool) -> Option<Function> {
        let all: Vec<_> = self.functions.iter().filter(|function| fits(function)).collect();
        let function = (!all.is_empty()).then(|| self.choices.pick(&all).clone())?;
        self.calls_left = self.calls_left.checked_sub(1)?;
        Some(function)
    }

    pub(super) fn call(&mut self, function: &Function) -> String {
        let argument = |(direction, ty): &(&str, Type)| match *direction {
            "in" => self.value(ty, 1),
            _ => self.place(ty, true),
        };
        let arguments: Vec<_> = function.parameters.iter().map(argument).collect();
        format!("{}({})", function.name, arguments.join(", "))
    }
}
