//! The textured scene of the examples.

#[path = "../../examples/textured_scene/scene.rs"]
mod scene;

#[test]
fn the_scene_is_upright_textured_and_depth_tested() {
    let pixels = scene::render([160, 100]).unwrap();
    let at = |x: usize, y: usize| pixels[y * 160 + x].map(i32::from);
    let count = |row: usize, columns: std::ops::Range<usize>, wanted: fn([i32; 3]) -> bool| {
        columns.filter(|&x| wanted(at(x, row))).count()
    };
    let is_red = |[r, g, b]: [i32; 3]| r > 2 * g && r > 2 * b;
    let is_blue = |[r, _, b]: [i32; 3]| b > r + 50;
    let is_pale = |[r, g, b]: [i32; 3]| r.min(g).min(b) > 190;
    assert_eq!(count(0, 0..160, is_blue), 160, "the sky is at the top");
    // The horizon has the shader's HAZE, after gamma.
    let haze = [0.95f32, 0.78, 0.62].map(|linear| (linear.powf(1. / 2.2) * 255.).round() as i32);
    assert_eq!(at(10, 30), haze);
    assert!(
        count(46, 64..96, is_red) > 10 && count(46, 64..96, is_pale) > 2,
        "the first ball is striped"
    );
    assert!(count(38, 98..114, is_blue) > 4, "the last ball is at its own instance's place");
    assert_eq!(count(44, 88..96, is_blue), 0, "and stays behind the first");
    assert!((40..120).contains(&count(95, 0..160, is_pale)), "the floor is tiled");
}
