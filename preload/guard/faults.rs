//! Hears of each SIGSEGV before the program does, and passes on those that are not the guard's.
//!
//! The kernel has our handler with the program's mask and flags, so it goes on doing what those say.

use core::ffi::c_int;
use core::mem;
use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use crate::glibc::{self, Action, Errno, SIG_DFL, SIG_IGN, SIGSEGV};
use crate::heap::Heap;
use crate::hooks::Call;
use crate::report::{self, Error};

const SA_SIGINFO: u32 = 4;
const SA_RESETHAND: u32 = 1 << 31;

/// The index of a page fault's error code in `ucontext_t`, in words, and its bit for a write.
const ERROR_CODE: usize = 24;
const WAS_WRITE: u64 = 2;

/// What the program believes to be installed.
static HANDLER: AtomicUsize = AtomicUsize::new(SIG_DFL);
static FLAGS: AtomicU32 = AtomicU32::new(0);

/// The start of `siginfo_t`.
#[repr(C)]
struct Details {
    signal: c_int,
    errno: c_int,
    /// Positive if the kernel has sent it, and only then is there an address.
    code: c_int,
    address: usize,
}

type Handler = unsafe extern "C" fn(c_int, *mut Details, *mut u64);

/// Puts our handler in the place of the program's.
pub(crate) fn take_over() {
    let mut action = Action::of(SIGSEGV);
    if action.handler != ours() {
        HANDLER.store(mem::replace(&mut action.handler, ours()), Relaxed);
        FLAGS.store(action.flags, Relaxed);
        action.flags |= SA_SIGINFO;
        // SAFETY: our handler takes what that flag says.
        unsafe { action.install(SIGSEGV) };
    }
}

fn step_aside() {
    let mut action = Action::of(SIGSEGV);
    if action.handler == ours() {
        (action.handler, action.flags) = (HANDLER.load(Relaxed), FLAGS.load(Relaxed));
        // SAFETY: the program has installed this very action.
        unsafe { action.install(SIGSEGV) };
    }
}

/// `sigaction`, `signal` and their kin, which see and set the program's own action.
pub(crate) fn set_action(call: &Call) -> usize {
    if call.arguments[0] as c_int != SIGSEGV || Heap::current().is_none() {
        return call.pass_on();
    }
    step_aside();
    let result = call.pass_on();
    take_over();
    result
}

fn ours() -> usize {
    on_fault as Handler as usize
}

/// # Safety
/// The arguments must be those that the kernel gives a handler.
unsafe extern "C" fn on_fault(signal: c_int, details: *mut Details, context: *mut u64) {
    // SAFETY: the caller's promise.
    let (code, address, error_code) =
        unsafe { ((*details).code, (*details).address, context.add(ERROR_CODE).read()) };
    if let Some(heap) = Heap::holding(address).filter(|_| code > 0) {
        let block = heap.nearest(address);
        // A program may protect the pages of its own block, to hear of accesses to them.
        if !block.is_some_and(|block| block.is_live() && block.pages().contains(&address)) {
            report::write(Error::Access { address, is_write: error_code & WAS_WRITE != 0 }, block);
            // The access is made again, and a debugger or a core file shows it as it was.
            return glibc::reset(SIGSEGV);
        }
    }
    let (handler, errno) = (HANDLER.load(Relaxed), Errno::save());
    if matches!(handler, SIG_DFL | SIG_IGN) {
        step_aside();
        if code <= 0 {
            glibc::raise(SIGSEGV);
        }
        return errno.restore();
    }
    if FLAGS.load(Relaxed) & SA_RESETHAND != 0 {
        take_over();
    }
    // SAFETY: it is the program's handler. One that takes only the signal ignores the rest.
    unsafe { mem::transmute::<usize, Handler>(handler)(signal, details, context) }
}
