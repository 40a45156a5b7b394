//! The results, as rows and as text.

use crate::race::Times;
use crate::{Job, Size};
use clap::ValueEnum;
use glspv::Printable;
use glspv_benches::inputs::Input;
use glspv_benches::timing::median;
use serde::Serialize;

/// glspv beside one peer, on the modules of one size that both accept. Each figure is a median.
#[derive(Serialize)]
pub struct Row {
    job: Job,
    size: Size,
    peer: &'static str,
    modules: usize,
    speedup: f64,
    #[serde(skip)]
    microseconds: [f64; 3],
}

/// `times` are those of the floor, of glspv and then of the peers.
pub fn rows(job: Job, inputs: &[&Input], times: &[Times]) -> Vec<Row> {
    let [floor, ours, peers @ ..] = times else { return Vec::new() };
    let row = |peer: &Times, size| {
        let of_size = (0..inputs.len()).filter(|&index| Size::of(inputs[index]) == size);
        let shared: Vec<_> = of_size
            .filter_map(|at| Some([floor.seconds[at]?, ours.seconds[at]?, peer.seconds[at]?]))
            .collect();
        (!shared.is_empty()).then(|| Row {
            job,
            size,
            peer: peer.name,
            modules: shared.len(),
            speedup: median(shared.iter().map(|[_, ours, theirs]| theirs / ours)),
            microseconds: [0, 1, 2].map(|who| median(shared.iter().map(|all| all[who] * 1e6))),
        })
    };
    let sizes = Size::value_variants();
    peers.iter().flat_map(|peer| sizes.iter().filter_map(move |&size| row(peer, size))).collect()
}

pub fn print_table(rows: &[Row]) {
    println!("job      peer         size    modules   floor µs   glspv µs     peer µs  speedup");
    for &Row { job, size, peer, modules, speedup, microseconds: [floor, ours, theirs] } in rows {
        let (job, size) = (name(job), name(size));
        println!(
            "{job:8} {peer:12} {size:6} {modules:8} {floor:10.2} {ours:10.2} {theirs:11.2} {speedup:8.2}"
        );
    }
    println!("\nEach figure is a median over the modules that glspv and the peer both accept.");
    println!("The floor is hopping over the instructions.");
    if rows.iter().any(|row| row.peer == "mesa") {
        println!("Mesa also translates and optimizes the code, so it does more than the link job.");
    }
}

/// One line for each module, with each contender's microseconds.
pub fn print_modules(job: Job, inputs: &[&Input], times: &[Times]) {
    for (index, input) in inputs.iter().enumerate() {
        print!("{:8} {:8} B", name(job), input.bytes().len());
        for Times { name, seconds } in times {
            let time = seconds[index].map_or("refused".into(), |time| format!("{:.2}", time * 1e6));
            print!("  {name} {time:>9}");
        }
        println!("  {}", Printable(&input.name));
    }
}

/// glspv's median for each size, and its total.
pub fn print_alone(job: Job, inputs: &[&Input], ours: &Times) {
    for &size in Size::value_variants() {
        let of_size = inputs.iter().zip(&ours.seconds).filter(|(input, _)| Size::of(input) == size);
        let times: Vec<_> = of_size.filter_map(|(_, seconds)| Some((*seconds)? * 1e6)).collect();
        if !times.is_empty() {
            let (job, size, modules) = (name(job), name(size), times.len());
            let (total, median) = (times.iter().sum::<f64>(), median(times));
            println!(
                "{job:8} {size:6} {modules:5} modules, median {median:9.2} µs, in all {total:9.0} µs"
            );
        }
    }
}

fn name(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}
