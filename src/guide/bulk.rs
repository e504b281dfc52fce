//! Keeps the few very large files from taking most of a campaign's time.
//!
//! They find exhausted stacks and overflowing counts, but in an interpreted parser one of them
//! takes as long as hundreds of ordinary files.

use super::ration::Ration;

const LARGE: usize = 64 << 10;

/// Gives large files as much time as all the others.
pub(super) struct BulkRation(Ration);

impl Default for BulkRation {
    fn default() -> Self {
        Self(Ration::new(0.5, 0.0))
    }
}

impl BulkRation {
    pub(super) fn allows(&self, length: usize) -> bool {
        length < LARGE || self.0.has_time()
    }

    /// Books a file that took this long.
    pub(super) fn pay(&mut self, length: usize, seconds: f64) {
        self.0.book(length >= LARGE, seconds);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 10,000 large files are run, and their share of the time. Each is offered after
    /// 24 small ones of a millisecond.
    fn large_runs(seconds: f64) -> (u32, f64) {
        let (mut ration, mut runs) = (BulkRation::default(), 0);
        for _ in 0..10_000 {
            assert!(ration.allows(LARGE - 1));
            ration.pay(LARGE - 1, 0.024);
            if ration.allows(LARGE) {
                ration.pay(LARGE, seconds);
                runs += 1;
            }
        }
        let spent = f64::from(runs) * seconds;
        (runs, spent / (spent + 240.0))
    }

    #[test]
    fn slow_large_files_get_half_of_the_time() {
        let (_, share) = large_runs(0.5);
        assert!((0.49..0.51).contains(&share), "{share}");
    }

    #[test]
    fn quick_large_files_are_all_run() {
        assert_eq!(large_runs(0.02).0, 10_000);
    }
}
