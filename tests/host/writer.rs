//! Resolving paths, and writing through them.

use crate::reflect;
use glspv::host::{Block, FieldError, Writer};
use std::sync::LazyLock;

static BLOCK: LazyLock<Block> = LazyLock::new(|| {
    let source = "struct Light { vec3 position; bool is_on; float weights[2]; };
        layout(std140, binding = 0) buffer Scene {
            layout(row_major) mat2x3 turn; float grid[2][3]; mat3 basis; Light lights[];
        } scene;
        void main() { scene.grid[0][0] = 1; }";
    reflect(source).blocks.remove(0)
});

#[test]
fn a_path_gives_the_offset_type_and_strides_of_any_element() {
    for (path, offset, ty, length, stride) in [
        ("lights[3].position", 336, "vec3", None, 0),
        ("Scene.lights[1000].weights[1]", 48224, "float", None, 0),
        ("scene.lights[1].weights", 256, "float", Some(2), 16),
        ("lights[].position[2]", 200, "float", Some(0), 48),
        ("lights", 192, "", Some(0), 48),
        ("lights[].weights", 208, "", Some(0), 48),
        ("3[1].1", 252, "uint", None, 0),
        ("grid", 48, "float", Some(6), 16),
        ("grid[1]", 96, "float", Some(3), 16),
        ("grid[][2]", 80, "float", Some(2), 48),
        ("turn[1]", 4, "vec3", None, 0),
        ("turn[1][2]", 36, "float", None, 0),
        ("basis[1][2]", 168, "float", None, 0),
    ] {
        let field = BLOCK.field(path).unwrap();
        let found = field.shape.map(|shape| shape.to_string()).unwrap_or_default();
        assert_eq!(
            (field.offset, &*found, field.length, field.array_stride),
            (offset, ty, length, stride),
            "{path}"
        );
    }
    assert_eq!(
        BLOCK.field("lights[].position").unwrap().element(3),
        BLOCK.field("lights[3].position")
    );
}

#[test]
fn a_wrong_path_is_refused_with_its_cause() {
    for (path, cause) in [
        ("lights[0].colour.x", "no `lights[0].colour`"),
        ("lights.position", "`lights` is an array and needs an index"),
        ("lights[0].is_on[0]", "no `lights[0].is_on[0]`"),
        ("grid[2]", "index 2 is past the last of 2"),
        ("turn[2]", "index 2 is past the last of 2"),
        ("turn[0][3]", "index 3 is past the last of 3"),
        ("lights[18446744073709551615].position", "ends at byte"),
        ("lights[90000000].position", "ends at byte"),
    ] {
        let error = BLOCK.field(path).unwrap_err().to_string();
        assert!(error.contains(cause), "{path}: {error}");
    }
    for path in [
        "", ".", "grid[", "grid[-1]", "grid[+1]", "grid[0]x", "grid[0].", "grid[][]", "turn[]",
        "[0]",
    ] {
        assert_eq!(BLOCK.field(path), Err(FieldError::Syntax(path.to_owned())));
    }
}

#[test]
fn a_write_minds_padding_and_matrix_order_and_allocates_nothing() {
    let mut words = vec![-1f32; BLOCK.size_with(2) / 4];
    let mut expected = words.clone();
    let fields =
        ["turn", "turn[0]", "grid", "lights[].position"].map(|path| BLOCK.field(path).unwrap());
    let bytes = bytemuck::cast_slice_mut(&mut words);
    let allocations = allocation_counter::measure(|| {
        fields[0].write(bytes, &[[0f32; 3], [4., 5., 6.]]).unwrap();
        fields[1].write(bytes, &[1f32, 2., 3.]).unwrap();
        fields[2].write_array(bytes, 2, &[7f32, 8.]).unwrap();
        fields[3].write_array(bytes, 0, &[[9f32; 3], [10.; 3]]).unwrap();
        Writer::new(&BLOCK, bytes).set("lights[1].is_on", &true).unwrap();
    });
    assert_eq!(allocations.count_total, 0);
    for (at, value) in [(0, 1.), (1, 4.), (4, 2.), (5, 5.), (8, 3.), (9, 6.), (20, 7.), (24, 8.)] {
        expected[at] = value;
    }
    expected[48..51].fill(9.);
    expected[60..64].copy_from_slice(&[10., 10., 10., f32::from_bits(1)]);
    assert_eq!(words, expected);
}

#[test]
fn a_wrong_write_changes_nothing() {
    let mut bytes = vec![0; BLOCK.size_with(2)];
    let mut writer = Writer::new(&BLOCK, &mut bytes);
    let errors = [
        (writer.set("turn", &[[1f32; 2]; 3]).map(drop), "a mat3x2 cannot be written to a mat2x3"),
        (writer.set("grid[0][0]", &1f64).map(drop), "a double cannot be written to a float"),
        (writer.set("lights[0]", &1f32).map(drop), "a float cannot be written to a struct"),
        (writer.set("grid[0]", &1f32).map(drop), "is an array"),
        (writer.set_array("grid[0]", &[1f32; 4]).map(drop), "index 3 is past the last of 3"),
        (writer.set_array("grid[0][0]", &[1f32; 2]).map(drop), "index 1 is past the last of 1"),
        (
            writer.set_array("lights[].is_on", &[true; 3]).map(drop),
            "ends at byte 304, and the buffer at 288",
        ),
        (writer.set("lights[2].is_on", &true).map(drop), "ends at byte 304"),
    ];
    for (error, cause) in errors {
        assert!(error.as_ref().unwrap_err().to_string().contains(cause), "{error:?}");
    }
    let grid = BLOCK.field("grid").unwrap();
    assert_eq!(
        grid.write_packed(&mut bytes, 0, grid.shape.unwrap(), &[1; 6]),
        Err(FieldError::PartialValue)
    );
    assert!(grid.write_array(&mut bytes, usize::MAX, &[1f32; 2]).is_err());
    assert!(bytes.iter().all(|&byte| byte == 0));
}
