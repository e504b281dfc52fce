//! Call stacks, read from `.eh_frame` by GCC's unwinder.
//!
//! That is linked in, since glibc's `backtrace` would load it in each run, and allocate meanwhile.

use core::ffi::{CStr, c_char, c_int, c_void};
use core::ptr;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::glibc;

/// Enough to get out of a C++ or Rust container that was built without optimisation.
const KEPT_FRAMES: usize = 16;

const GO_ON: c_int = 0;
const STOP: c_int = 4;
const RTLD_DL_LINKMAP: c_int = 2;

type Visitor<'a> = &'a mut dyn FnMut(usize) -> bool;

#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {
    fn _Unwind_Backtrace(
        step: unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int,
        state: *mut c_void,
    ) -> c_int;
    fn _Unwind_GetIPInfo(context: *mut c_void, is_interrupted: &mut c_int) -> usize;
}

// The linker puts these around the guard's own code.
unsafe extern "C" {
    static __ehdr_start: u8;
    static _etext: u8;
}

/// The innermost calls at some moment. All zeroes is an empty one.
pub(crate) struct Stack([AtomicUsize; KEPT_FRAMES]);

impl Stack {
    pub(crate) fn capture(&self) {
        let mut slots = self.0.iter();
        walk(&mut |address| {
            slots.next().into_iter().for_each(|slot| slot.store(address, Relaxed));
            slots.len() > 0
        });
    }

    pub(crate) fn addresses(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|slot| slot.load(Relaxed)).take_while(|&address| address != 0)
    }
}

/// Gives `visit` an address in each of the program's calls, innermost first, while it says to go on.
/// In a signal handler, the frame that the kernel has made comes first.
pub(crate) fn walk(mut visit: Visitor<'_>) {
    unsafe extern "C" fn step(context: *mut c_void, visit: *mut c_void) -> c_int {
        let mut is_interrupted = 0;
        // SAFETY: the unwinder passes its context, and the state that it was given below.
        let (counter, visit) = unsafe {
            (_Unwind_GetIPInfo(context, &mut is_interrupted), &mut *visit.cast::<Visitor<'_>>())
        };
        let own = (&raw const __ehdr_start).addr()..(&raw const _etext).addr();
        let address = counter.wrapping_sub(usize::from(is_interrupted == 0));
        if counter != 0 && (own.contains(&address) || visit(address)) { GO_ON } else { STOP }
    }
    // SAFETY: the state outlives the call.
    unsafe { _Unwind_Backtrace(step, (&raw mut visit).cast()) };
}

/// The file that an address lies in.
pub(crate) struct Place {
    /// What the loader has added to the file's own addresses.
    pub(crate) base: usize,
    /// Empty for the program itself.
    pub(crate) path: &'static CStr,
}

/// The start of `struct link_map`.
#[repr(C)]
struct Loaded {
    base: usize,
    path: *const c_char,
}

impl Place {
    pub(crate) fn of(address: usize) -> Option<Self> {
        let (mut details, mut file) = ([0_usize; 4], ptr::null::<Loaded>());
        // SAFETY: the call fills in a `Dl_info` and a pointer to the loader's own record.
        unsafe {
            let (details, extra) = ((&raw mut details).cast(), (&raw mut file).cast());
            (glibc::dladdr1(address, details, extra, RTLD_DL_LINKMAP) != 0).then_some(())?;
            let Loaded { base, path } = *file.as_ref()?;
            Some(Self { base, path: CStr::from_ptr(path) })
        }
    }
}
