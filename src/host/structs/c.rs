//! The header for C and C++.

use super::constants::Constants;
use super::fields::{Element, Field};
use super::plan::{Plan, Struct};
use crate::ir::Scalar;
use std::collections::HashMap;
use std::fmt::{Result, Write};

const PRELUDE: &str = r#"
#include <stddef.h>
#include <stdint.h>

#ifndef GLSPV_ASSERT
#if defined(__cplusplus)
#define GLSPV_ASSERT(condition) static_assert(condition, #condition)
#elif __STDC_VERSION__ >= 201112L
#define GLSPV_ASSERT(condition) _Static_assert(condition, #condition)
#else
#define GLSPV_ASSERT(condition) extern char GLSPV_ASSERT[(condition) ? 1 : -1]
#endif
// C++ has flexible array members only as an extension.
#if defined(__GNUC__)
#define GLSPV_EXTENSION __extension__
#else
#define GLSPV_EXTENSION
#endif
#endif
"#;

pub fn write(out: &mut String, plan: &Plan<'_>, constants: &Constants) -> Result {
    out.push_str(PRELUDE);
    if !constants.numbers.is_empty() {
        writeln!(out)?;
    }
    for (name, number) in &constants.numbers {
        writeln!(out, "#define {name} {number}")?;
    }
    let sizes: HashMap<_, _> = constants.sizes.iter().map(|(index, name)| (*index, name)).collect();
    for (index, structure) in plan.structs.iter().enumerate() {
        let mut text = String::new();
        write_struct(&mut text, plan, structure)?;
        // A guard for each struct lets the headers of programs that share one stand together.
        let guard = format!("GLSPV_STRUCT_{:016X}", fnv(&text));
        write!(out, "\n#ifndef {guard}\n#define {guard}\n{text}#endif\n")?;
        if let Some((name, stride)) = sizes.get(&index).zip(structure.runtime_stride) {
            writeln!(
                out,
                "// The bytes of the block with `count` elements in its runtime array, or GL's minimum."
            )?;
            let (least, filled) =
                (structure.least_size, format!("{} + (size_t)(count) * {stride}", structure.size));
            writeln!(out, "#define {name}(count) ({filled} < {least} ? {least} : {filled})")?;
        }
    }
    Ok(())
}

fn write_struct(out: &mut String, plan: &Plan<'_>, structure: &Struct) -> Result {
    let Struct { name, fields, size, alignment, is_packed, runtime_stride, .. } = structure;
    // C has no struct of a flexible array alone, so there it has one element.
    let lone_stride = runtime_stride.filter(|_| *size == 0);
    if *is_packed {
        writeln!(out, "#pragma pack(push, {alignment})")?;
    }
    writeln!(out, "typedef struct {name} {{")?;
    for field in fields {
        let is_flexible = field.lengths.first() == Some(&0) && lone_stride.is_none();
        let extension = if is_flexible { "GLSPV_EXTENSION " } else { "" };
        write!(out, "    {extension}{} {}", element(plan, field), field.name)?;
        for &length in &field.lengths {
            match length {
                0 if is_flexible => write!(out, "[]")?,
                _ => write!(out, "[{}]", length.max(1))?,
            }
        }
        let separator = if field.comment.is_empty() { "" } else { " // " };
        writeln!(out, ";{separator}{}", field.comment)?;
    }
    writeln!(out, "}} {name};")?;
    if *is_packed {
        writeln!(out, "#pragma pack(pop)")?;
    }
    writeln!(out, "GLSPV_ASSERT(sizeof({name}) == {});", lone_stride.unwrap_or(*size))?;
    for Field { name: field, offset, size, lengths, comment, .. } in fields {
        let (part, size) = match runtime_stride.filter(|_| lengths.first() == Some(&0)) {
            Some(stride) => ("[0]", stride),
            None => ("", *size),
        };
        if !comment.is_empty() {
            write!(out, "GLSPV_ASSERT(offsetof({name}, {field}) == {offset}")?;
            writeln!(out, " && sizeof((({name} *)0)->{field}{part}) == {size});")?;
        }
    }
    Ok(())
}

fn element(plan: &Plan<'_>, field: &Field) -> String {
    match field.element {
        // With `struct`, C++ lets a field have the name of a type.
        Element::Struct(index) => format!("struct {}", plan.structs[index].name),
        Element::Scalar(Scalar::F32) => "float".to_owned(),
        Element::Scalar(Scalar::F64) => "double".to_owned(),
        Element::Scalar(scalar) => {
            format!("{}int{}_t", if scalar.is_signed() { "" } else { "u" }, scalar.bits())
        }
    }
}

/// The FNV-1a hash, which is the same on every machine and in every release.
fn fnv(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}
