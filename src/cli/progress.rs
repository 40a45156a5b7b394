//! A progress bar. The usual crate for this needs libm, whose loading slows every `glspv link`.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

const WIDTH: usize = 40;
/// The bar is drawn at most this many times.
const STEPS: usize = 200;

/// Shows on standard error, if that is a terminal, how much is done. It goes away when dropped.
pub struct Progress {
    done: AtomicUsize,
    /// Nothing is shown while this is 0.
    total: AtomicUsize,
    is_shown: bool,
}

impl Progress {
    pub fn new() -> Progress {
        let [done, total] = [0; 2].map(AtomicUsize::new);
        Progress { done, total, is_shown: io::stderr().is_terminal() }
    }

    pub fn set_total(&self, total: usize) {
        self.total.store(total, Ordering::Relaxed);
    }

    pub fn advance(&self) {
        if !self.is_shown {
            return;
        }
        let (done, total) =
            (self.done.fetch_add(1, Ordering::Relaxed) + 1, self.total.load(Ordering::Relaxed));
        if total > 0 && done * STEPS / total != (done - 1) * STEPS / total {
            draw(&format!("{:░<WIDTH$} {done}/{total}", "█".repeat(done * WIDTH / total)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown {
            draw("");
        }
    }
}

fn draw(line: &str) {
    _ = io::stderr().write_all(format!("\r{line}\x1b[K").as_bytes());
}
