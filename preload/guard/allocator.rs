//! `malloc` and its kin. What the guard cannot or need not serve goes to glibc, so a request that
//! is invalid or too large fails as it would have.

use core::ptr;

use crate::block::Block;
use crate::glibc::{self, PAGE};
use crate::heap::Heap;
use crate::hooks::Call;
use crate::report::{self, Error};

/// That of `max_align_t`.
const ALIGNMENT: usize = 16;

pub(crate) fn malloc(call: &Call) -> usize {
    allocate(call, call.arguments[0], ALIGNMENT).unwrap_or_else(|| call.pass_on())
}

/// A new block's pages have never been used, and so hold zeroes.
pub(crate) fn calloc(call: &Call) -> usize {
    let [count, each, _] = call.arguments;
    let start = count.checked_mul(each).and_then(|size| allocate(call, size, ALIGNMENT));
    start.unwrap_or_else(|| call.pass_on())
}

pub(crate) fn memalign(call: &Call) -> usize {
    let [alignment, size, _] = call.arguments;
    allocate(call, size, alignment).unwrap_or_else(|| call.pass_on())
}

pub(crate) fn valloc(call: &Call) -> usize {
    allocate(call, call.arguments[0], PAGE).unwrap_or_else(|| call.pass_on())
}

pub(crate) fn posix_memalign(call: &Call) -> usize {
    let [result, alignment, size] = call.arguments;
    let start = (alignment >= size_of::<usize>()).then(|| allocate(call, size, alignment));
    let Some(start) = start.flatten() else { return call.pass_on() };
    // SAFETY: the program has given this address for the result.
    unsafe { ptr::with_exposed_provenance_mut::<usize>(result).write(start) };
    0
}

/// A guarded block always moves, so that a pointer to the old one is caught.
pub(crate) fn realloc(call: &Call) -> usize {
    let [address, size, _] = call.arguments;
    if address == 0 {
        return allocate(call, size, ALIGNMENT).unwrap_or_else(|| call.pass_on());
    }
    let Some((heap, old)) = live_block(address) else { return call.pass_on() };
    let mut start = 0;
    if size > 0 {
        start = allocate(call, size, ALIGNMENT).unwrap_or_else(|| glibc::__libc_malloc(size));
        if start == 0 {
            return 0;
        }
        let (from, to) =
            (ptr::with_exposed_provenance(address), ptr::with_exposed_provenance_mut(start));
        // SAFETY: both blocks are live, and have at least this many bytes.
        unsafe { ptr::copy_nonoverlapping::<u8>(from, to, size.min(old.bytes().len())) };
    }
    release(heap, old);
    start
}

pub(crate) fn free(call: &Call) -> usize {
    let Some((heap, block)) = live_block(call.arguments[0]) else { return call.pass_on() };
    release(heap, block);
    0
}

/// No more than was asked for, as the rest holds the canary.
pub(crate) fn usable_size(call: &Call) -> usize {
    let address = call.arguments[0];
    match Heap::holding(address) {
        Some(heap) => heap.nearest(address).map_or(0, |block| block.bytes().len()),
        None => call.pass_on(),
    }
}

pub(crate) fn exit(call: &Call) -> usize {
    check_live_blocks();
    call.pass_on()
}

/// Reports a write beside a block that was never freed.
pub(crate) extern "C" fn check_live_blocks() {
    if let Some((block, address)) = Heap::current().and_then(Heap::find_damage) {
        report::abort(Error::Damage { address }, Some(block));
    }
}

fn allocate(call: &Call, size: usize, alignment: usize) -> Option<usize> {
    let heap = Heap::current().filter(|_| alignment.is_power_of_two() && alignment <= PAGE)?;
    heap.budget.admits(call.site(), size).then_some(())?;
    let errno = glibc::Errno::save();
    let start = heap.allocate(size, alignment.max(ALIGNMENT));
    errno.restore();
    start
}

/// The block that the program means to give back, or `None` if that is for glibc to judge.
fn live_block(address: usize) -> Option<(&'static Heap, &'static Block)> {
    let heap = Heap::holding(address)?;
    match heap.nearest(address) {
        Some(block) if block.bytes().start == address && block.is_live() => Some((heap, block)),
        Some(block) if block.bytes().start == address => {
            report::abort(Error::DoubleFree, Some(block))
        }
        block => report::abort(Error::InvalidFree { address }, block),
    }
}

fn release(heap: &Heap, block: &Block) {
    let (errno, damage) = (glibc::Errno::save(), block.damage());
    if !block.mark_freed() {
        // Another thread has come first.
        report::abort(Error::DoubleFree, Some(block));
    }
    // No signature needs this stack, and each finding is explained by a fresh process.
    if heap.budget.is_thorough() {
        block.freed.capture();
    }
    if let Some(address) = damage {
        report::abort(Error::Damage { address }, Some(block));
    }
    heap.close(block);
    errno.restore();
}
