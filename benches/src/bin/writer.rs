//! Times writing a block's members: through a resolved field in Rust and in C, and by name. Beside
//! them stands a copy of the same bytes to an offset that is known only at run time.

use anyhow::{Context, Result, ensure};
use glspv::Stage;
use glspv::host::{Reflection, Value, Writer};
use glspv::query::GlType;
use glspv_benches::timing::{median, seconds};
use glspv_capi::{glspvFindBlock, glspvFindField, glspvReflectModule, glspvWriteField};
use std::ffi::CString;
use std::hint::black_box;

const MODULE: &[u8] = include_bytes!("../../../examples/shaders/lit.frag.spv");
const CALLS: u32 = 10_000;

/// The median nanoseconds of a call of `work`, which says whether it has succeeded.
fn time(mut work: impl FnMut() -> bool) -> Result<f64> {
    ensure!(work(), "a write was refused");
    let mut calls = || (0..CALLS).for_each(|_| _ = black_box(work()));
    Ok(median((0..101).map(|_| seconds(&mut calls))) * 1e9 / f64::from(CALLS))
}

fn row<V: Value + bytemuck::Pod>(what: &str, name: &str, path: &str, values: &[V]) -> Result<()> {
    let reflection = Reflection::of_modules([MODULE])?;
    let block = reflection.block(name).context("no such block")?;
    let (field, bytes) = (block.field(path)?, &mut vec![0u8; block.size_with(values.len())][..]);
    let (name, c_path) = (CString::new(name)?, CString::new(path)?);
    // SAFETY: each pointer is to a terminated string, or comes with its length.
    let c_field = unsafe {
        let (stage, length) = (Stage::Fragment.gl_enum(), MODULE.len() as i32);
        let owned =
            glspvReflectModule(stage, MODULE.as_ptr().cast(), length, c"main".as_ptr(), None);
        let block = glspvFindBlock(owned.as_deref(), name.as_ptr());
        glspvFindField(owned.as_deref(), block, c_path.as_ptr(), None)
    };

    let (ty, is_run) = (GlType::Numeric(V::SHAPE).gl_enum(), field.length.is_some());
    let copy = time(|| {
        let (place, values) =
            (&mut black_box(&mut *bytes)[black_box(&field).offset as usize..], black_box(values));
        match is_run {
            true => place[..size_of_val(values)].copy_from_slice(bytemuck::cast_slice(values)),
            false => place[..size_of::<V>()].copy_from_slice(bytemuck::bytes_of(&values[0])),
        }
        true
    })?;
    let resolved = time(|| {
        let (field, bytes, values) = (black_box(&field), black_box(&mut *bytes), black_box(values));
        match is_run {
            true => field.write_array(bytes, 0, values).is_ok(),
            false => field.write(bytes, &values[0]).is_ok(),
        }
    })?;
    let in_c = time(|| {
        let (buffer, data) =
            (black_box(bytes.as_mut_ptr()).cast(), black_box(values.as_ptr()).cast());
        let field = black_box(c_field.as_deref());
        // SAFETY: both pointers come with their lengths.
        unsafe { glspvWriteField(field, buffer, bytes.len(), ty, 0, values.len(), data) == 0 }
    })?;
    let by_name =
        time(|| Writer::new(block, bytes).set_array(black_box(path), black_box(values)).is_ok())?;
    println!("{what:<24} {copy:>8.1} {resolved:>8.1} {in_c:>8.1} {by_name:>8.1}");
    Ok(())
}

fn main() -> Result<()> {
    println!("{:<24} {:>8} {:>8} {:>8} {:>8}", "nanoseconds", "copy", "field", "in C", "by name");
    row("float", "Scene", "exposure", &[1f32])?;
    row("vec3", "Lights", "lights[0].position", &[[1f32; 3]])?;
    row("mat4", "Scene", "viewProjection", &[[[1f32; 4]; 4]])?;
    row("row-major mat4x3", "Scene", "model", &[[[1f32; 3]; 4]])?;
    row("64 vec3, 32 bytes apart", "Lights", "lights[].color", &[[1f32; 3]; 64])
}
