//! The values that uniforms start with: what is reported, and what emitted code has on the driver.

use crate::sketch::Sketch;
use glspv::{EmitOptions, Program, ProgramCode};
use glspv_harness::{Canvas, Context, Draw, DriverProgram, Sampling, SpirvStage, Texels, Texture};

/// Draws one point with the emitted code. The texture at unit `n` has `n` in every component.
fn draw(vertex_declarations: &str, fragment: &str) -> (Program, [f32; 4]) {
    let sketch = Sketch::new(&format!(
        "[vertex]
        {vertex_declarations} void main() {{ gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }}
        [fragment]
        AT(0) out vec4 color; {fragment}"
    ));
    let code =
        ProgramCode::link(&sketch.shaders().unwrap(), &sketch.target, sketch.options).unwrap();
    let modules = code.emit(EmitOptions::default()).unwrap();
    let stages: Vec<_> = (modules.iter())
        .map(|(stage, words)| SpirvStage::new(*stage, bytemuck::cast_slice(words)))
        .collect();
    let context = Context::new().unwrap();
    let textures = [0., 1., 2., 3., 4., 5.]
        .map(|value| Texture::new(&context, Texels::Colors(1, &[[value; 4]])).unwrap());
    for (unit, texture) in (0..).zip(&textures) {
        texture.bind(unit, Some(Sampling::NEAREST)).unwrap();
    }
    let canvas = Canvas::new(&context, [1, 1]).unwrap();
    let program = DriverProgram::from_spirv(&context, &stages, false).unwrap();
    canvas.draw(&program, Draw::new(glow::POINTS, 1), &[]).unwrap();
    (code.program().clone(), canvas.colors().unwrap()[0])
}

#[test]
fn a_stage_that_does_not_use_a_uniform_still_initializes_it() {
    let fade = "struct Fade { double rate; vec2 steps[2]; }; AT(1) uniform Fade fade";
    let (program, color) = draw(
        &format!(
            "AT(0) uniform float gain = 2.0; {fade} = Fade(0.5, vec2[](vec2(1, 2), vec2(3, 4)));
            AT(4) BIND(5) uniform sampler2D page;"
        ),
        &format!(
            "AT(0) uniform float gain; {fade}; AT(4) BIND(1) uniform sampler2D page;
            void main() {{ color = vec4(gain, fade.rate, fade.steps[1].x, texture(page, vec2(0)).x); }}
            !patch OpDecorate %page Binding 1 =>"
        ),
    );
    assert_eq!(color, [2.0, 0.5, 3.0, 5.0]);
    assert_eq!(program.initializer(&program.uniforms()[0]), Some(&[2f32.to_bits()][..]));
    assert_eq!(program.uniforms()[3].unit(0), Some(5));
}

#[test]
fn another_uniform_at_the_same_location_initializes_nothing() {
    let (program, color) = draw(
        "AT(0) uniform float height = 2.0; AT(1) uniform int bias = 3;",
        "AT(0) uniform float gain; AT(1) uniform float bias;
        void main() { color = vec4(gain, bias, 1, 1); }",
    );
    assert_eq!(color, [0.0, 0.0, 1.0, 1.0]);
    assert!(program.uniforms().iter().all(|uniform| program.initializer(uniform).is_none()));
}

#[test]
fn samplers_read_the_units_that_are_reported() {
    let (program, color) = draw(
        "",
        "struct Coat { sampler2D base; sampler2D gloss; };
        AT(0) uniform Coat coat; AT(2) BIND(4) uniform sampler2D pages[2];
        #define SAMPLE(s) texture(s, vec2(0)).x
        void main() { color = vec4(SAMPLE(coat.base), SAMPLE(coat.gloss), SAMPLE(pages[0]), SAMPLE(pages[1])); }
        !flags -G --amb
        !patch %coat Binding 0 => %coat Binding 2",
    );
    let reported = [0, 1, 2, 3].map(|location| {
        let (index, element) = program.uniform_at(location).unwrap();
        program.uniforms()[index as usize].unit(element).unwrap() as f32
    });
    assert_eq!((color, reported), ([0.0, 0.0, 4.0, 5.0], color));
}
