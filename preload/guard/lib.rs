//! The heap guard: a library for `LD_PRELOAD` that catches a stock program's heap errors.
//!
//! Each block ends at a page that cannot be touched, and a freed block's pages are closed for good.
//! In a fresh process the guard is on from its constructor. Under the fork server it is dormant until
//! a run wakes it. `build.rs` compiles it, for x86-64, and `docs/heap-guard.md` describes it.

#![no_std]
#![deny(clippy::undocumented_unsafe_blocks)]

mod allocator;
mod block;
mod budget;
mod faults;
mod glibc;
mod heap;
mod hooks;
#[allow(dead_code, reason = "the supervisor and the fork server use the rest")]
mod protocol;
mod report;
mod stack;

use core::ffi::{CStr, c_char, c_int};
use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use heap::Heap;

type Strings = *mut *mut c_char;

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: unsafe extern "C" fn(c_int, Strings, Strings) = load;

/// Libraries that the program needs are finalised after this one, so their frees are checked too.
#[used]
#[unsafe(link_section = ".fini_array")]
static DESTRUCTOR: extern "C" fn() = allocator::check_live_blocks;

/// The entries of the environment that make a child process guard itself.
static FOR_CHILDREN: [AtomicPtr<c_char>; 2] = [const { AtomicPtr::new(ptr::null_mut()) }; 2];

/// # Safety
/// `variables` must be the environment, as glibc passes it to constructors.
unsafe extern "C" fn load(_count: c_int, _arguments: Strings, variables: Strings) {
    hooks::bypass();
    let mut is_dormant = false;
    // SAFETY: the caller's promise.
    for entry in unsafe { entries(variables) } {
        if let Some(path) = value(entry, protocol::REPORT) {
            report::send_to(path);
            FOR_CHILDREN[0].store(entry.as_ptr().cast_mut(), Relaxed);
        } else if let Some(preload) = value(entry, protocol::DORMANT) {
            is_dormant = true;
            FOR_CHILDREN[1].store(preload.as_ptr().cast_mut(), Relaxed);
        }
    }
    if !is_dormant {
        start(true);
    }
}

/// See [`protocol::WAKE`].
///
/// # Safety
/// The process must have one thread, and `variables` must be as described there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quickfuzz_guard_wake(variables: Strings, is_thorough: bool) {
    // SAFETY: the caller's promise. The room is filled with nulls.
    unsafe {
        let end = variables.add(entries(variables).count());
        for (index, entry) in FOR_CHILDREN.iter().enumerate() {
            end.add(index).write(entry.load(Relaxed));
        }
    }
    start(is_thorough);
}
const _: protocol::Wake = quickfuzz_guard_wake;

/// With another allocator, or without the address space for a heap, the guard stays off.
fn start(is_thorough: bool) {
    let errno = glibc::Errno::save();
    if hooks::lead_to_glibc() && Heap::create(is_thorough).is_some() {
        faults::take_over();
        hooks::engage();
    }
    errno.restore();
}

/// # Safety
/// `variables` must be null, or an array of lasting C strings that ends with a null.
unsafe fn entries(variables: Strings) -> impl Iterator<Item = &'static CStr> {
    // SAFETY: the caller's promise. Nothing past the null is read.
    (0..).map_while(move |index| unsafe {
        let entry = *variables.wrapping_add(index).as_ref()?;
        (!entry.is_null()).then(|| CStr::from_ptr(entry))
    })
}

fn value<'a>(entry: &'a CStr, name: &str) -> Option<&'a CStr> {
    let rest = entry.to_bytes_with_nul().strip_prefix(name.as_bytes())?.strip_prefix(b"=")?;
    CStr::from_bytes_with_nul(rest).ok()
}

/// GCC's ASan refuses to start unless it is the first library. A wrapper script may run such a
/// program, whose allocator the guard then leaves alone.
#[unsafe(no_mangle)]
pub extern "C" fn __asan_default_options() -> *const c_char {
    c"verify_asan_link_order=0".as_ptr()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    glibc::abort()
}
