//! A member's type as it is stored: GLSL's word for it, or `struct`.

use crate::ir::{Scalar, Shape};
use crate::query::GlType;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};
use std::collections::HashMap;
use std::sync::LazyLock;

/// Each shape under GLSL's name, and under that of GL's enum.
static SHAPES: LazyLock<HashMap<String, Shape>> = LazyLock::new(|| {
    let mut shapes = HashMap::new();
    for scalar in Scalar::ALL {
        for (columns, rows) in (1..=4).flat_map(|columns| (1..=4).map(move |rows| (columns, rows)))
        {
            if columns == 1 || rows > 1 && scalar.is_float() {
                let shape = Shape { scalar, rows, columns };
                shapes.insert(shape.to_string(), shape);
                shapes.insert(GlType::Numeric(shape).to_string(), shape);
            }
        }
    }
    shapes
});

pub fn parse(name: &str) -> Option<Shape> {
    SHAPES.get(name).copied()
}

pub fn name(shape: Option<Shape>) -> String {
    shape.map_or("struct".to_owned(), |shape| shape.to_string())
}

pub fn serialize<S: Serializer>(shape: &Option<Shape>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&name(*shape))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Shape>, D::Error> {
    match &*String::deserialize(deserializer)? {
        "struct" => Ok(None),
        name => parse(name).map(Some).ok_or_else(|| {
            D::Error::custom(format_args!("`{name}` is not the type of a block's member"))
        }),
    }
}
