//! Numbering by name from C.

use crate::support::glsl_with;
use crate::tools::{On, PREFIX, build, run, valgrind};
use glspv::Stage;
use serde_json::{Deserializer, Value, json};

const VERTEX: &str = "uniform float scale; void main() { gl_Position = vec4(scale); }";
const FRAGMENT: &str = "uniform vec4 tint; out vec4 color; void main() { color = tint; }";

#[test]
fn a_c_program_assigns_and_gets_the_modules_and_the_moves() {
    for (stage, name, source) in
        [(Stage::Vertex, "apart.vert.spv", VERTEX), (Stage::Fragment, "apart.frag.spv", FRAGMENT)]
    {
        let module = glsl_with(stage, source, &["-G", "--aml"]);
        std::fs::write(PREFIX.join(name), module).unwrap();
    }
    let printed = run(&mut valgrind(On::Mesa, &build("assign")));
    let lists = Deserializer::from_str(&printed).into_iter::<Vec<Value>>().map(Result::unwrap);
    let summary = |it: &Value| json!([it["stage"], it["name"], it["number"], it["from"], it["to"]]);
    let lists: Vec<Vec<_>> = lists.map(|moves| moves.iter().map(summary).collect()).collect();
    assert_eq!(lists, [vec![json!(["fragment", "tint", "location", 0, 1])], vec![]]);
}
