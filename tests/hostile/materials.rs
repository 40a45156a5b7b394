//! Large fragment shaders of the kind that a material system generates.

use super::modules::repeat;

/// How `main` picks a material.
#[derive(Clone, Copy, Debug)]
pub enum Style {
    Switch,
    Chain,
    Ifs,
    EarlyReturns,
}

impl Style {
    pub const ALL: [Style; 4] = [Style::Switch, Style::Chain, Style::Ifs, Style::EarlyReturns];
}

const HELPERS: &str = "#version 450
layout(location = 0) in vec3 position;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Scene { int material; int lamps; vec4 places[8]; vec4 tints[8]; };

float grain(vec3 p) {
    float sum = 0, weight = 0.5;
    for (int octave = 0; octave < 3; octave++) { sum += weight * sin(p.x * p.y); p *= 2; weight /= 2; }
    return sum;
}
float fade(float reach, float span) {
    if (span > reach) return 0;
    float rest = 1 - span / reach;
    return rest * rest;
}
vec3 light(vec3 albedo, float gloss) {
    vec3 sum = vec3(0);
    for (int lamp = 0; lamp < lamps; lamp++) {
        vec3 ray = places[lamp].xyz - position;
        float strength = fade(places[lamp].w, length(ray));
        if (strength <= 0) continue;
        float shine = ray.z > 0 ? pow(ray.z, gloss) : 0;
        sum += (albedo + shine) * strength * tints[lamp].rgb;
    }
    return sum;
}
";

/// GLSL with `count` materials, each of which calls helpers with loops and locals.
pub fn materials(style: Style, count: usize) -> String {
    let functions = repeat(count, |n, _| {
        format!(
            "vec3 material{n}() {{
                 vec3 albedo = fract(position * {n}.5);
                 float wear = grain(position * {n}.25), dirt = grain(position.zxy + {n}), gloss = 8;
                 if (wear > 0.{n}) {{ albedo *= dirt; gloss = 2; }}
                 return light(albedo, gloss);
             }}"
        )
    });
    let choices = repeat(count, |n, _| match style {
        Style::Switch => format!("case {n}: c = material{n}(); break;"),
        Style::Chain => format!("if (material == {n}) c = material{n}(); else"),
        Style::Ifs => format!("if (material == {n}) c = material{n}();"),
        Style::EarlyReturns => format!("if (material == {n}) return material{n}();"),
    });
    let choices = match style {
        Style::Switch => format!("switch (material) {{ {choices} }}"),
        _ => choices + "{}",
    };
    format!(
        "{HELPERS}{functions}vec3 pick() {{ vec3 c = vec3(0); {choices} return c; }}
         void main() {{ color = vec4(pick(), 1); }}"
    )
}
