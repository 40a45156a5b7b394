//! Random compute shaders that have one right answer.
//!
//! Every variable is set before it is read, every index is in range and every loop is short. An
//! invocation writes only its own memory, but for atomics whose order does not matter. Each branch
//! that it takes and most values that it computes go into `hash`, which it writes out.

mod expressions;
pub mod slots;
mod statements;
mod types;

use crate::generated::property::Choices;
use glspv_harness::{BufferKind, Input};
use types::{Type, UINT};

pub const INVOCATIONS: usize = 4;

#[derive(Clone)]
struct Variable {
    /// In it, `@` stands for an index into an array of blocks and `$` for one into `tail`.
    path: String,
    ty: Type,
    is_writable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Option<Type>,
    parameters: Vec<(&'static str, Type)>,
}

struct Generator<'a, 'c> {
    choices: &'a mut Choices<'c>,
    /// The types of the shader's variables. The blocks have a member of each.
    types: Vec<Type>,
    scope: Vec<Variable>,
    functions: Vec<Function>,
    /// How many more calls the present function may make. It bounds the size after inlining.
    calls_left: u32,
    /// The same for loops, switches and selections. The driver is slow to compile large shaders.
    constructs_left: u32,
    names: u32,
}

pub fn shader(choices: &mut Choices) -> String {
    shader_with(choices, |_| String::new())
}

/// A shader that can also use what `more` declares.
fn shader_with(choices: &mut Choices, more: fn(&mut Generator<'_, '_>) -> String) -> String {
    let (types, scope, functions) = Default::default();
    let mut generator =
        Generator { choices, types, scope, functions, calls_left: 0, constructs_left: 0, names: 0 };
    let mut source = generator.structs() + &generator.globals() + &more(&mut generator);
    for _ in 0..generator.choices.range(1..=2) {
        source += &generator.function();
    }
    source + &generator.main()
}

/// The contents of each binding. As a float, each word is a small integer.
pub struct Buffers(Vec<(BufferKind, u32, Vec<u8>)>);

impl Buffers {
    pub fn new(seed: u64) -> Buffers {
        let mut rng = fastrand::Rng::with_seed(seed);
        let uniform = (0..5).map(|binding| (BufferKind::Uniform, binding));
        let storage = (0..4).map(|binding| (BufferKind::Storage, binding));
        let fill = |(kind, binding)| {
            let count = if binding == 0 { 4096 } else { rng.usize(1000..1024) };
            let words = (0..count).flat_map(|_| f32::from(rng.u16(1..1024)).to_ne_bytes());
            (kind, binding, words.collect())
        };
        Buffers(uniform.chain(storage).map(fill).collect())
    }

    /// The start of the first storage buffer, where each invocation writes its hash.
    pub fn first_words(&self) -> Vec<u32> {
        let (.., bytes) = self.0.iter().find(|buffer| buffer.0 == BufferKind::Storage).unwrap();
        crate::stage::words(&bytes[..4 * INVOCATIONS])
    }

    pub fn inputs(&self) -> Vec<Input<'_>> {
        self.0.iter().map(|&(kind, binding, ref bytes)| Input { kind, binding, bytes }).collect()
    }
}

impl Generator<'_, '_> {
    fn any_type(&mut self) -> Type {
        self.choices.pick(&self.types.clone())
    }

    fn types_up_to(&self, scalars: u32) -> Vec<Type> {
        self.types.iter().filter(|ty| ty.scalars() <= scalars).cloned().collect()
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn declare(&mut self, path: impl Into<String>, ty: &Type, is_writable: bool) {
        self.scope.push(Variable { path: path.into(), ty: ty.clone(), is_writable });
    }

    fn structs(&mut self) -> String {
        let mut source = String::new();
        for number in 0..2 {
            let small = self.types_up_to(6);
            let members: Vec<_> = (0..self.choices.range(1..=2))
                .map(|_| Type::random(self.choices, &small))
                .collect();
            let fields: String =
                members.iter().enumerate().map(|(at, ty)| format!(" {ty} m{at};")).collect();
            source += &format!("struct S{number} {{{fields} }};\n");
            self.types.push(Type::Struct(number, members));
        }
        let structs = self.types.clone();
        self.types.extend((0..3).map(|_| Type::random(self.choices, &structs)));
        self.types.push(UINT);
        source
    }

    /// A member of each type, in a random order, named in the scope by `path` and its own name.
    fn members(&mut self, path: &str, is_writable: bool) -> String {
        let mut types = self.types.clone();
        self.choices.shuffle(&mut types);
        let member = |ty: &Type| {
            let (name, order) = (self.name("f"), self.choices.pick(&["row_major", "column_major"]));
            let (length, index) = match is_writable {
                true => (format!("[{INVOCATIONS}]"), "[id]"),
                false => (String::new(), ""),
            };
            self.declare(format!("{path}{name}{index}"), ty, is_writable);
            format!("  layout({order}) {ty} {name}{length};\n")
        };
        types.iter().map(member).collect()
    }

    fn globals(&mut self) -> String {
        let (uniform, grid) = (self.members("", false), self.members("grid[@][@].", false));
        let (written, read) = (self.members("", true), self.members("sources[@].", false));
        let [tail, private] = [(); 2].map(|()| self.any_type());
        let shared = self.choices.pick(&self.types_up_to(4));
        let [a, b, c] = [(); 3].map(|()| self.choices.pick(&["std140", "std430"]));
        let order = self.choices.pick(&["row_major", "column_major"]);
        let [first_shared, first_private] = [&shared, &private].map(|ty| self.place(ty, false));
        self.declare("tail[$]", &tail, false);
        self.declare("tile[id]", &shared, true);
        self.declare("own", &private, true);
        format!(
            "layout(local_size_x = {INVOCATIONS}) in;
#define id gl_LocalInvocationIndex
layout(std140, binding = 0) uniform Uniforms {{\n  uint choice;\n{uniform}}};
layout(std140, binding = 1) uniform Grid {{\n{grid}}} grid[2][2];
layout({a}, binding = 0) buffer Results {{
  uvec4 hashes; uint total; uint largest; uvec4 slots;\n{written}}};
layout({b}, binding = 1) readonly buffer Sources {{\n{read}}} sources[2];
layout({c}, {order}, binding = 3) readonly buffer Tail {{ vec3 head; {tail} tail[]; }};
shared {shared} tile[{INVOCATIONS}];
shared uint sum;
{private} own;
uint hash = 1u;
uint fold(uvec2 v) {{ return v.x * 31u + v.y; }}
uint stir(uint x) {{ x *= 2654435761u; return x ^ x >> 15 ^ x >> 24; }}
void start() {{
  hash = stir(choice + id);
  tile[id] = {first_shared};
  own = {first_private};
  if (id == 0u) sum = 0u;
}}
"
        )
    }

    fn function(&mut self) -> String {
        let (name, outer) = (self.name("function"), self.scope.len());
        let result = (self.choices.range(0..4) > 0).then(|| self.any_type());
        let (mut parameters, mut list, mut body) = (Vec::new(), Vec::new(), String::new());
        self.calls_left = 0;
        for _ in 0..self.choices.range(0..=3) {
            let (direction, ty) = (self.choices.pick(&["in", "out", "inout"]), self.any_type());
            let parameter = self.name("p");
            if direction == "out" {
                body += &format!("{parameter} = {};\n", self.value(&ty, 1));
            }
            list.push(format!("{direction} {ty} {parameter}"));
            self.declare(parameter, &ty, true);
            parameters.push((direction, ty));
        }
        self.calls_left = 1;
        body += &self.body(result.as_ref(), 3);
        self.scope.truncate(outer);
        let returned = result.as_ref().map_or("void".into(), Type::to_string);
        let source = format!("{returned} {name}({}) {{\n{body}}}\n", list.join(", "));
        self.functions.push(Function { name, result, parameters });
        source
    }

    fn main(&mut self) -> String {
        self.calls_left = 1;
        let body = self.body(None, 2);
        self.calls_left += 1;
        let call = self.used_call();
        let shared = self.scope.iter().find(|variable| variable.path == "tile[id]").unwrap();
        let neighbour = self.digest("tile[id ^ 1u]".into(), shared.ty.clone(), 0);
        // The driver is slow to compile barriers, so only some shaders have them.
        let (barrier, seen) = match self.choices.range(0..8) {
            0 => ("barrier();", format!("sum + {neighbour}")),
            _ => ("", neighbour.replace("id ^ 1u", "id")),
        };
        format!(
            "void work() {{\n{body}}}
void main() {{
  start(); {barrier}
  work();
  hash += {call};
  {barrier}
  hashes[id] = hash * 33u + {seen};\n}}\n"
        )
    }
}
