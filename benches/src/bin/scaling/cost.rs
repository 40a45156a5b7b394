//! What a piece of work costs in time and on the heap.

use glspv_benches::timing::seconds;
use rustix::time::{ClockId, clock_gettime};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// Counted from the start of the current measurement, so `LIVE` can fall below zero.
    static LIVE: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

/// The system's allocator, counted. Unlike the `allocation-counter` crate it passes `realloc` and
/// `alloc_zeroed` on, so that growing a vector costs what it costs a user.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocated(bytes: isize) {
    LIVE.set(LIVE.get() + bytes);
    PEAK.set(PEAK.get().max(LIVE.get()));
    ALLOCATIONS.set(ALLOCATIONS.get() + 1);
}

// SAFETY: each call goes to `System` unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        allocated(layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        allocated(layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        allocated(size as isize - layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.set(LIVE.get() - layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn thread_seconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// The most bytes that were in use, above those at the start.
    pub peak: f64,
    /// The bytes still in use at the end: those of the answer.
    pub kept: f64,
    pub allocations: u64,
}

impl Cost {
    /// Runs `work` once. Its answer is dropped after the measurement.
    pub fn of<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<Cost, E> {
        // The first use of the clock allocates.
        seconds(|| ());
        LIVE.set(0);
        PEAK.set(0);
        ALLOCATIONS.set(0);
        let mut answer = None;
        let start = thread_seconds();
        let seconds = seconds(|| answer = Some(std::hint::black_box(work())));
        // The wall clock is finer, but also counts the turns of other processes, which only long work meets.
        let seconds = seconds.min(thread_seconds() - start);
        let (peak, kept) = (PEAK.get() as f64, LIVE.get() as f64);
        let cost = Cost { seconds, peak, kept, allocations: ALLOCATIONS.get() };
        answer.transpose().map(|_| cost)
    }

    /// The quickest cost of each of two measurements, which take turns so that a slow spell of the
    /// machine falls on both. Slow ones get fewer rounds.
    pub fn pair<E>(mut measure: impl FnMut(usize) -> Result<Cost, E>) -> Result<[Cost; 2], E> {
        let start = std::time::Instant::now();
        let mut best = [measure(0)?, measure(1)?];
        for round in 1..31 {
            if start.elapsed().as_secs_f64() > if round < 3 { 3.0 } else { 0.2 } {
                break;
            }
            for (index, best) in best.iter_mut().enumerate() {
                let cost = measure(index)?;
                if cost.seconds < best.seconds {
                    *best = cost;
                }
            }
        }
        Ok(best)
    }
}
