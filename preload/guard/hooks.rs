//! The functions of glibc that the guard takes the place of.
//!
//! Each is a jump through a pointer. While the guard is off, that leads straight to the function
//! that the program would have called, so the run has the heap and the stacks of one without it.

use core::arch::naked_asm;
use core::ffi::CStr;
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};
use core::{mem, ptr};

use crate::stack::Place;
use crate::{allocator, faults, glibc};

const RTLD_NEXT: isize = -1;

/// Whether the hooks have begun to look for the functions that they hide.
static HAS_LOOKED: AtomicBool = AtomicBool::new(false);
static IS_GLIBC: AtomicBool = AtomicBool::new(false);

#[repr(C)]
struct Hook {
    /// Where calls go now. The jump needs it to come first.
    target: AtomicPtr<()>,
    ours: AtomicPtr<()>,
    /// The function of the same name in a later library.
    next: AtomicPtr<()>,
    name: &'static CStr,
}

/// A call of a hooked function. Each takes at most three words, and gives at most one.
pub(crate) struct Call {
    pub(crate) arguments: [usize; 3],
    /// The stack pointer on entry, where the return address is.
    frame: *const usize,
    hook: &'static Hook,
}

macro_rules! hooks {
    ($($($name:ident)|+ => $handler:path,)*) => {
        $($(mod $name {
            use super::*;

            pub(super) static HOOK: Hook = Hook {
                target: AtomicPtr::new(enter as *mut ()),
                ours: AtomicPtr::new(enter as *mut ()),
                next: AtomicPtr::new(ptr::null_mut()),
                name: c_string(concat!(stringify!($name), "\0")),
            };

            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name() {
                naked_asm!(
                    ".cfi_startproc",
                    "mov rcx, rsp",
                    "jmp [rip + {}]",
                    ".cfi_endproc",
                    sym HOOK,
                )
            }

            unsafe extern "C" fn enter(a: usize, b: usize, c: usize, frame: *const usize) -> usize {
                $handler(&Call { arguments: [a, b, c], frame, hook: &HOOK })
            }
        })+)*

        static ALL: &[&Hook] = &[$($(&$name::HOOK,)+)*];
    };
}

// glibc's `reallocarray`, `strdup` and the like, and C++'s `new` and `delete`, call these.
hooks! {
    malloc => allocator::malloc,
    calloc => allocator::calloc,
    realloc => allocator::realloc,
    free => allocator::free,
    memalign | aligned_alloc => allocator::memalign,
    posix_memalign => allocator::posix_memalign,
    valloc => allocator::valloc,
    malloc_usable_size => allocator::usable_size,
    _exit => allocator::exit,
    sigaction | signal | bsd_signal | sysv_signal | __sysv_signal | sigset => faults::set_action,
}

impl Call {
    /// Makes the call as it would have been made without the guard.
    pub(crate) fn pass_on(&self) -> usize {
        look_up();
        let (next, [a, b, c]) = (self.hook.next.load(Relaxed), self.arguments);
        // SAFETY: these are the program's own arguments for that function. One that takes fewer
        // ignores the rest.
        let next = unsafe { mem::transmute::<*mut (), Option<Function>>(next) };
        // Before glibc 2.34, `dlsym` itself asks for a block, and can do without.
        next.map_or(0, |next| next(a, b, c))
    }

    /// The return address and the depth of the stack, which together tell most chains of calls apart.
    pub(crate) fn site(&self) -> [usize; 2] {
        // SAFETY: the call has not returned, so its return address is in place.
        [unsafe { self.frame.read() }, self.frame.addr()]
    }
}

type Function = extern "C" fn(usize, usize, usize) -> usize;

/// Has all calls go past the guard.
pub(crate) fn bypass() {
    look_up();
    for hook in ALL.iter().filter(|hook| !hook.next.load(Relaxed).is_null()) {
        hook.target.store(hook.next.load(Relaxed), Relaxed);
    }
}

/// Has all calls go to the guard.
pub(crate) fn engage() {
    ALL.iter().for_each(|hook| hook.target.store(hook.ours.load(Relaxed), Relaxed));
}

/// Whether the allocator that the hooks hide is glibc's.
pub(crate) fn lead_to_glibc() -> bool {
    IS_GLIBC.load(Relaxed)
}

/// Another library's constructor may allocate before ours has run. No second thread can exist by
/// the first call, since starting one allocates.
fn look_up() {
    if !HAS_LOOKED.load(Relaxed) {
        HAS_LOOKED.store(true, Relaxed);
        ALL.iter().for_each(|hook| hook.next.store(next(hook.name), Relaxed));
        let file = |name| Place::of(next(name).addr()).map(|place| place.base);
        IS_GLIBC.store(file(c"malloc") == file(c"gnu_get_libc_version"), Relaxed);
    }
}

fn next(name: &CStr) -> *mut () {
    // SAFETY: the name is a C string.
    unsafe { glibc::dlsym(RTLD_NEXT, name.as_ptr()) }
}

const fn c_string(text: &str) -> &CStr {
    match CStr::from_bytes_with_nul(text.as_bytes()) {
        Ok(name) => name,
        Err(_) => panic!("a name ends with its only NUL"),
    }
}
