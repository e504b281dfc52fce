//! The address space in which guarded blocks lie.
//!
//! It is a row of closed cells, and each block opens pages at the start of the next one. No address
//! is used twice, so a freed block stays in quarantine for good. There is no lock, which makes it
//! safe in threads, in signal handlers and after `fork`.

use core::ptr;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicPtr, AtomicUsize};

use crate::block::Block;
use crate::budget::Budget;
use crate::glibc::{self, PAGE, PROT_NONE, PROT_READ_WRITE};

/// At least half a cell stays closed after each block, so that few strides reach the next one.
const CELL: usize = 64 << 10;
const CELLS: usize = 1 << 15;

/// Closed cells between the records and the first block.
const MARGIN: usize = 16 * CELL;
const CELLS_OFFSET: usize = size_of::<Heap>().next_multiple_of(PAGE) + MARGIN;

/// No block takes more than this fraction of the cells that are left.
const LARGEST_PART: usize = 16;

/// A freed block that is larger gives its memory back at once, for one more system call.
const KEPT_BYTES: usize = 2 * PAGE;

const MAP_PRIVATE_ANONYMOUS_NORESERVE: i32 = 0x4022;
const MADV_DONTNEED: i32 = 4;
const MADV_NOHUGEPAGE: i32 = 15;

static CURRENT: AtomicPtr<Heap> = AtomicPtr::new(ptr::null_mut());

/// The start of the mapping, which the cells follow. All zeroes is an empty one.
#[repr(C)]
pub(crate) struct Heap {
    used_cells: AtomicUsize,
    /// How many threads are reading the canaries of all blocks.
    checkers: AtomicUsize,
    pub(crate) budget: Budget,
    /// By their first cells.
    blocks: [Block; CELLS],
}

impl Heap {
    /// The mapping is made in the run, so a fork server that rewinds only has to drop it.
    pub(crate) fn create(is_thorough: bool) -> Option<&'static Self> {
        let (length, flags) = (CELLS_OFFSET + CELLS * CELL, MAP_PRIVATE_ANONYMOUS_NORESERVE);
        // SAFETY: the mapping is new and is never unmapped, and its zeroes are a valid heap.
        let heap = unsafe {
            let start = usize::try_from(glibc::mmap(0, length, PROT_NONE, flags, -1, 0)).ok()?;
            glibc::madvise(start, length, MADV_NOHUGEPAGE);
            (glibc::mprotect(start, size_of::<Self>(), PROT_READ_WRITE) == 0).then_some(())?;
            &*ptr::with_exposed_provenance::<Self>(start)
        };
        heap.budget.grant(is_thorough);
        CURRENT.store(ptr::from_ref(heap).cast_mut(), Release);
        Some(heap)
    }

    /// `None` while the guard is off.
    pub(crate) fn current() -> Option<&'static Self> {
        // SAFETY: only `create` sets it.
        unsafe { CURRENT.load(Acquire).as_ref() }
    }

    /// The heap, if `address` lies in its cells or their margin.
    pub(crate) fn holding(address: usize) -> Option<&'static Self> {
        Self::current().filter(|heap| (heap.cell(0) - MARGIN..heap.cell(CELLS)).contains(&address))
    }

    /// Gives the new block's start. `None` if it is too large, or the kernel refuses.
    pub(crate) fn allocate(&self, size: usize, alignment: usize) -> Option<usize> {
        let length = size.checked_next_multiple_of(PAGE)?;
        let cells = length.checked_add(CELL / 2)?.div_ceil(CELL);
        let take = |used| (cells <= (CELLS - used) / LARGEST_PART).then_some(used + cells);
        let first = self.used_cells.fetch_update(Relaxed, Relaxed, take).ok()?;
        let start = self.cell(first);
        // SAFETY: these cells are in the mapping, and have been given to nobody else.
        unsafe {
            (glibc::mprotect(start, length, PROT_READ_WRITE) == 0).then_some(())?;
            Some(self.blocks.get(first)?.place(start..start + length, size, alignment))
        }
    }

    /// Makes any later access to a freed block fault.
    pub(crate) fn close(&self, block: &Block) {
        // A checker that began before the block was marked as freed may be reading its canaries.
        if self.checkers.load(SeqCst) > 0 {
            return;
        }
        let pages = block.pages();
        // SAFETY: the pages are this block's alone, and the program has given it up.
        unsafe {
            glibc::mprotect(pages.start, pages.len(), PROT_NONE);
            if pages.len() > KEPT_BYTES {
                glibc::madvise(pages.start, pages.len(), MADV_DONTNEED);
            }
        }
    }

    /// The block, live or freed, that holds `address` or is closest to it.
    pub(crate) fn nearest(&self, address: usize) -> Option<&Block> {
        let used = self.blocks.get(..self.used_cells.load(Relaxed))?;
        let cell = address.checked_sub(self.cell(0)).map_or(0, |offset| offset / CELL + 1);
        let (before, after) = used.split_at_checked(cell.min(used.len()))?;
        let before = before.iter().rfind(|block| block.exists());
        let after = after.first().filter(|block| block.exists());
        before.into_iter().chain(after).min_by_key(|block| block.distance(address))
    }

    /// The first live block with a damaged canary, and the address of the damage.
    pub(crate) fn find_damage(&self) -> Option<(&Block, usize)> {
        let used = self.blocks.get(..self.used_cells.load(Relaxed))?;
        self.checkers.fetch_add(1, SeqCst);
        let mut live = used.iter().filter(|block| block.is_live());
        let found = live.find_map(|block| Some((block, block.damage()?)));
        self.checkers.fetch_sub(1, SeqCst);
        found
    }

    fn cell(&self, index: usize) -> usize {
        ptr::from_ref(self).addr() + CELLS_OFFSET + index * CELL
    }
}
