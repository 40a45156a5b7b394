//! What each word means. The tables are the printer's spellings, turned around.

use crate::ir::print::spelling::{image_name, mnemonic, operations, snake_case};
use crate::ir::*;
use hashbrown::HashMap;
use std::fmt::Debug;
use std::sync::LazyLock;

type Table<T> = LazyLock<HashMap<String, T>>;

pub(super) static OPERATIONS: Table<Op> =
    LazyLock::new(|| operations().map(|op| (mnemonic(op), op)).collect());
/// The types that are one word, without a matrix's layout or an image's format.
pub(super) static TYPES: Table<Kind> = LazyLock::new(|| one_word_types().collect());
pub(super) static EXECUTION_MODES: Table<ExecutionMode> =
    LazyLock::new(|| by_snake_case(ExecutionMode::from_u32));
pub(super) static IMAGE_FORMATS: Table<ImageFormat> =
    LazyLock::new(|| by_snake_case(ImageFormat::from_u32));
pub(super) static GROUP_OPERATIONS: Table<GroupOperation> =
    LazyLock::new(|| by_snake_case(GroupOperation::from_u32));

/// Every value of one of SPIR-V's enums, whose numbers all fit in 16 bits.
fn enumerants<T>(from_number: fn(u32) -> Option<T>) -> impl Iterator<Item = T> {
    (0..=u16::MAX.into()).filter_map(from_number)
}

fn by_snake_case<T: Debug>(from_number: fn(u32) -> Option<T>) -> HashMap<String, T> {
    enumerants(from_number).map(|value| (snake_case(&value), value)).collect()
}

fn one_word_types() -> impl Iterator<Item = (String, Kind)> {
    let mut types = vec![("void".to_owned(), Kind::Void), ("sampler".to_owned(), Kind::Sampler)];
    for scalar in Scalar::ALL {
        let widths = |rows| 1..=if scalar.is_float() && rows > 1 { 4 } else { 1 };
        let shapes = (1..=4)
            .flat_map(|rows| widths(rows).map(move |columns| Shape { scalar, rows, columns }));
        types.extend(
            shapes.map(|shape| (shape.to_string(), Kind::Numeric(shape, MatrixLayout::NONE))),
        );
    }
    for image in enumerants(Dim::from_u32).flat_map(images) {
        types.push((image_name(image, false), Kind::Image(image)));
        if !image.storage {
            types.push((image_name(image, true), Kind::SampledImage(image)));
        }
    }
    types.into_iter()
}

/// Each image of `dim` that has no format.
fn images(dim: Dim) -> impl Iterator<Item = Image> {
    Scalar::ALL.into_iter().flat_map(move |texel| {
        (0..16).map(move |flags| {
            let [arrayed, multisampled, shadow, storage] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
            Image {
                texel,
                dim,
                arrayed,
                multisampled,
                shadow,
                storage,
                format: ImageFormat::Unknown,
            }
        })
    })
}

pub(super) fn mode(word: &str) -> Option<Mode> {
    Mode::ALL.into_iter().find(|mode| mode.name() == word)
}

/// The qualifier or texture source that `word` names.
pub(super) fn flag<F: bitflags::Flags + Copy>(word: &str) -> Option<F> {
    F::FLAGS.iter().find(|flag| flag.name().eq_ignore_ascii_case(word)).map(|flag| *flag.value())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_things_are_spelled_alike() {
        assert_eq!(OPERATIONS.len(), operations().count());
        assert_eq!(TYPES.len(), one_word_types().count());
        assert_eq!(EXECUTION_MODES.len(), enumerants(ExecutionMode::from_u32).count());
        assert_eq!(IMAGE_FORMATS.len(), enumerants(ImageFormat::from_u32).count());
        assert_eq!(GROUP_OPERATIONS.len(), enumerants(GroupOperation::from_u32).count());
    }
}
