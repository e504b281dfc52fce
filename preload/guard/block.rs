//! One guarded block.
//!
//! ```text
//! │ closed │ unused · canary · the block's bytes · slack │ closed │
//!          └────────────── whole pages ──────────────────┘
//! ```
//!
//! The slack is what alignment leaves after the block. It holds the canary too: a known byte, whose
//! loss shows a write. A read there goes unnoticed, but a string that lacks its end runs through it.

use core::ops::Range;
use core::sync::atomic::Ordering::{Relaxed, SeqCst};
use core::sync::atomic::{AtomicU8, AtomicUsize};
use core::{ptr, slice};

use crate::glibc::PAGE;
use crate::stack::Stack;

/// Neither text nor a common fill, and no part of a valid pointer when repeated.
const CANARY: u8 = 0xd7;
const CANARY_BEFORE: usize = 256;

const UNUSED: u8 = 0;
const LIVE: u8 = 1;
const FREED: u8 = 2;

/// What is known of a block, kept far from it. All zeroes is an unused one.
pub(crate) struct Block {
    state: AtomicU8,
    start: AtomicUsize,
    size: AtomicUsize,
    pub(crate) allocated: Stack,
    pub(crate) freed: Stack,
}

impl Block {
    /// Puts the block at the end of `pages`, and gives its start.
    ///
    /// # Safety
    /// The pages must be open, unused and as few as hold `size` bytes. The `alignment` must be a
    /// power of two, and no more than a page.
    pub(crate) unsafe fn place(&self, pages: Range<usize>, size: usize, alignment: usize) -> usize {
        let start = (pages.end - size) & !(alignment - 1);
        self.start.store(start, Relaxed);
        self.size.store(size, Relaxed);
        for canary in self.canaries() {
            let first = ptr::with_exposed_provenance_mut::<u8>(canary.start);
            // SAFETY: the canaries lie in the pages.
            unsafe { first.write_bytes(CANARY, canary.len()) };
        }
        self.allocated.capture();
        self.state.store(LIVE, SeqCst);
        start
    }

    pub(crate) fn exists(&self) -> bool {
        self.state.load(SeqCst) != UNUSED
    }

    pub(crate) fn is_live(&self) -> bool {
        self.state.load(SeqCst) == LIVE
    }

    /// Says whether it was live.
    pub(crate) fn mark_freed(&self) -> bool {
        self.state.swap(FREED, SeqCst) == LIVE
    }

    pub(crate) fn bytes(&self) -> Range<usize> {
        let start = self.start.load(Relaxed);
        start..start + self.size.load(Relaxed)
    }

    pub(crate) fn pages(&self) -> Range<usize> {
        let bytes = self.bytes();
        bytes.start / PAGE * PAGE..bytes.end.next_multiple_of(PAGE)
    }

    /// How many bytes `address` lies outside it. The one that follows its last is at 1.
    pub(crate) fn distance(&self, address: usize) -> usize {
        let bytes = self.bytes();
        bytes.start.saturating_sub(address).max((address + 1).saturating_sub(bytes.end))
    }

    /// The farthest address of a canary that has been overwritten. The pages must still be open.
    pub(crate) fn damage(&self) -> Option<usize> {
        let [before, after] = self.canaries().map(|canary| {
            // SAFETY: the canaries lie in the block's pages, and only a faulty program writes there.
            let bytes = unsafe {
                slice::from_raw_parts(
                    ptr::with_exposed_provenance::<u8>(canary.start),
                    canary.len(),
                )
            };
            // Without an early exit, the common case is compared a vector at a time.
            let is_whole = bytes.iter().fold(0, |all, byte| all | (byte ^ CANARY)) == 0;
            let damaged = canary.zip(if is_whole { &[] } else { bytes });
            damaged.filter(|&(_, &byte)| byte != CANARY).map(|(address, _)| address)
        });
        after.max().or(before.min())
    }

    fn canaries(&self) -> [Range<usize>; 2] {
        let (bytes, pages) = (self.bytes(), self.pages());
        [pages.start.max(bytes.start - CANARY_BEFORE)..bytes.start, bytes.end..pages.end]
    }
}
