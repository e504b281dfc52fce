//! Decides which blocks are guarded.
//!
//! A guarded block costs about 10 µs, a page and two of the 65,530 mappings that Linux allows a
//! process by default. So only a run's first blocks are all guarded. After those, each call site has
//! its first few guarded and then ever fewer, and a rare site is not crowded out by a busy one.

use core::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// How many blocks are guarded whatever their site, and how many for the sake of their sites.
struct Limits {
    first: usize,
    by_site: usize,
}

/// For the runs that are mixed in among unguarded ones.
const QUICK: Limits = Limits { first: 512, by_site: 1024 };
/// It guards all that the other does, so that a fresh process repeats a fork's error.
const THOROUGH: Limits = Limits { first: 8192, by_site: 12_288 };

const FIRST_OF_A_SITE: u64 = 8;

const SITES: usize = 4096;
const MOST_PROBES: usize = 16;
/// The low bits of an entry count a site's calls, and the rest are those of its hash.
const COUNT: u64 = (1 << 32) - 1;

/// All zeroes is a new one. Threads may lose each other's counts, which only guards a few more.
pub(crate) struct Budget {
    is_thorough: AtomicBool,
    guarded: AtomicUsize,
    sites: [AtomicU64; SITES],
}

impl Budget {
    pub(crate) fn grant(&self, is_thorough: bool) {
        self.is_thorough.store(is_thorough, Relaxed);
    }

    pub(crate) fn is_thorough(&self) -> bool {
        self.is_thorough.load(Relaxed)
    }

    /// Counts a request, and says whether its block is to be guarded.
    pub(crate) fn admits(&self, site: [usize; 2], size: usize) -> bool {
        let limits = if self.is_thorough() { THOROUGH } else { QUICK };
        let guarded = self.guarded.load(Relaxed);
        if guarded >= limits.first + limits.by_site {
            return false;
        }
        // A wrapper's callers may lie at one depth, but seldom ask for the same order of size too.
        let count = self.count([site[0], site[1], size.leading_zeros() as usize]);
        let is_due = count.is_some_and(|it| it <= FIRST_OF_A_SITE || it.is_power_of_two());
        if guarded >= limits.first && !is_due {
            return false;
        }
        self.guarded.fetch_add(1, Relaxed);
        true
    }

    /// How many requests a site has made, with this one. `None` if the table has no room for it.
    fn count(&self, site: [usize; 3]) -> Option<u64> {
        let mix = |hash: u64, &word: &usize| {
            (hash.rotate_left(29) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let key = site.iter().fold(0, mix) & !COUNT;
        let home = (key >> (u64::BITS - SITES.ilog2())) as usize;
        (home..home + MOST_PROBES).find_map(|index| {
            let slot = &self.sites[index % SITES];
            let entry = slot.load(Relaxed);
            (entry == 0 || entry & !COUNT == key).then(|| {
                let count = COUNT.min((entry & COUNT) + 1);
                slot.store(key | count, Relaxed);
                count
            })
        })
    }
}
