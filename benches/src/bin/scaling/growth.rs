//! Time and peak heap, as modules grow and against their size.

use crate::cost::Cost;
use crate::materials::{Style, materials};
use crate::shapes::{self, MEMBERS};
use crate::steps;
use crate::table::Table;
use anyhow::Result;
use glspv::Stage;
use glspv_benches::inputs::Input;
use glspv_harness::tools;

/// For ten times the input.
pub const LINEAR: f64 = 13.0;
/// For the same work, with room for noise.
pub const SAME: f64 = 2.0;

/// The largest id bound that SPIR-V allows.
const HUGE_BOUND: u32 = 0x3f_ffff;

pub fn shapes(table: &mut Table) -> Result<()> {
    for shape in shapes::ALL {
        let case = format!("{} {} to {}", shape.name, shape.count, 10 * shape.count);
        compare(table, &case, LINEAR, || shape.small_and_large())?;
    }
    Ok(())
}

pub fn material_shaders(table: &mut Table) -> Result<()> {
    for style in Style::ALL {
        // Each `else if` nests one level deeper, and SPIR-V has 1,023.
        let count = if matches!(style, Style::Chain) { 100 } else { 500 };
        let build = |count| -> Result<Input> {
            let bytes = tools::compile(Stage::Fragment, &materials(style, count), &["-G"])?;
            Ok(Input::new("", &bytes))
        };
        let case = format!("materials {style:?} {count} to {}", 10 * count);
        compare(table, &case, LINEAR, || Ok([build(count)?, build(10 * count)?]))?;
    }
    Ok(())
}

/// One small module, as it is and with a huge bound: first alone, then with ids just below it.
pub fn id_bounds(table: &mut Table) -> Result<()> {
    let plain = MEMBERS.build(100, 1)?;
    let mut unused = plain.clone();
    unused.words[3] = HUGE_BOUND;
    let used = MEMBERS.build(100, HUGE_BOUND + 1 - plain.words[3])?;
    compare(table, "huge-bound", SAME, || Ok([plain.clone(), unused]))?;
    compare(table, "huge-ids", SAME, || Ok([plain, used]))
}

fn compare(
    table: &mut Table,
    case: &str,
    bound: f64,
    build: impl FnOnce() -> Result<[Input; 2]>,
) -> Result<()> {
    let steps = steps::ALL.into_iter().map(|(name, step)| (format!("{case}: {name}"), step));
    let steps: Vec<_> = steps.filter(|(label, _)| table.wants(label)).collect();
    if steps.is_empty() {
        return Ok(());
    }
    let modules = build()?;
    for (label, step) in steps {
        match Cost::pair(|which| step(modules[which].bytes())) {
            Ok(costs) => {
                table.times(&label, costs.map(|cost| cost.seconds), bound);
                table.bytes(&format!("{label}, heap"), costs.map(|cost| cost.peak), bound);
            }
            Err(error) => table.failure(&label, error),
        }
    }
    Ok(())
}

/// From a module's size to the peak heap of its link, without the answer, and of its IR.
pub fn footprints(table: &mut Table) -> Result<()> {
    let link = |bytes: &[u8]| steps::link(bytes).map(|cost| cost.peak - cost.kept);
    footprint(table, "link", 2.0, link)?;
    let ir = |bytes: &[u8]| steps::translate(bytes).map(|cost| cost.peak);
    footprint(table, "translate", 8.0, ir)
}

fn footprint(
    table: &mut Table,
    job: &str,
    bound: f64,
    heap: impl Fn(&[u8]) -> Result<f64>,
) -> Result<()> {
    let measure =
        |input: &Input| heap(input.bytes()).map(|heap| [input.bytes().len() as f64, heap]);
    for shape in shapes::ALL {
        let label = format!("footprint of {job}: {} {}", shape.name, 10 * shape.count);
        if table.wants(&label) {
            match measure(&shape.build(10 * shape.count, 1)?) {
                Ok(bytes) => table.bytes(&label, bytes, bound),
                Err(error) => table.failure(&label, error),
            }
        }
    }
    Ok(())
}
