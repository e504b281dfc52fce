//! Moves the counts of `-fsanitize-coverage=inline-8bit-counters` to the supervisor's map.

use core::ptr;

use super::protocol::MOST_REGIONS;
use crate::system::{SHMAT, exit, fetch};

const WORD: usize = size_of::<u64>();

pub(super) struct Counters {
    /// The address and the length of each array. In the map, each starts at a whole word.
    regions: [u64; 2 * MOST_REGIONS],
    map: *mut u64,
}

impl Counters {
    /// # Safety
    /// The supervisor's file must list arrays of counters, for all of which the map has room.
    pub(super) unsafe fn attach(map_id: usize) -> Self {
        let mut regions = [0; 2 * MOST_REGIONS];
        fetch(&mut regions);
        // SAFETY: the kernel chooses an address that is not in use.
        let Ok(map) = usize::try_from(unsafe { SHMAT.make([map_id]) }) else { exit() };
        Self { regions, map: ptr::with_exposed_provenance_mut(map) }
    }

    pub(super) fn clear(&self) {
        self.take(|_, _| {});
    }

    pub(super) fn publish(&self) {
        // SAFETY: the map has room for every word.
        self.take(|index, counts| unsafe { self.map.add(index).write(counts) });
    }

    /// Gives each word of counts with its place in the map, and leaves zeroes. A sanitizer would
    /// check every byte of a `memcpy`.
    fn take(&self, mut give: impl FnMut(usize, u64)) {
        let mut index = 0;
        for &[start, length] in self.regions.as_chunks().0.iter().take_while(|it| it[1] > 0) {
            let start = ptr::with_exposed_provenance_mut::<u8>(start as usize);
            let (words, rest) = (length as usize / WORD, length as usize % WORD);
            // SAFETY: all of this is inside the array, which holds nothing but counts.
            unsafe {
                for word in (0..words).map(|at| start.cast::<u64>().add(at)) {
                    let counts = word.read_unaligned();
                    if counts != 0 {
                        word.write_unaligned(0);
                    }
                    give(index, counts);
                    index += 1;
                }
                if rest > 0 {
                    let last = start.add(words * WORD);
                    let count = |at| if at < rest { last.add(at).replace(0) } else { 0 };
                    give(index, u64::from_ne_bytes(core::array::from_fn(count)));
                    index += 1;
                }
            }
        }
    }
}
