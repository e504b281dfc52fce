//! Tells the calls that may have leaked. LeakSanitizer's own check takes as long as a thousand runs.

use core::ffi::c_int;
use core::mem;
use core::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use crate::Opaque;

type InstallHooks =
    unsafe extern "C" fn(extern "C" fn(Opaque, usize), extern "C" fn(Opaque)) -> c_int;

/// Threads that race only cause a needless check, or put one off.
static BLOCKS: AtomicIsize = AtomicIsize::new(0);

/// # Safety
/// `install_hooks` must be null or `__sanitizer_install_malloc_and_free_hooks`.
pub(super) unsafe fn count_blocks(install_hooks: Opaque) {
    extern "C" fn on_malloc(_: Opaque, _: usize) {
        BLOCKS.store(BLOCKS.load(Relaxed) + 1, Relaxed);
    }
    extern "C" fn on_free(_: Opaque) {
        BLOCKS.store(BLOCKS.load(Relaxed) - 1, Relaxed);
    }
    // SAFETY: the caller's promise.
    unsafe {
        if let Some(install) = mem::transmute::<Opaque, Option<InstallHooks>>(install_hooks) {
            install(on_malloc, on_free);
        }
    }
}

/// Whether `work` allocates more blocks than it frees. False if they are not counted.
pub(super) fn keeps_blocks(work: impl FnOnce()) -> bool {
    let before = BLOCKS.load(Relaxed);
    work();
    BLOCKS.load(Relaxed) > before
}
