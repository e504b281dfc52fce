//! A faster way to make runs than `fork`, on x86-64.
//!
//! Most of a forked run's cost is its address space: building it, faulting its pages in, and tearing
//! it down. Here each run is a new process in all else, but borrows the server's address space,
//! which is put back afterwards. Meanwhile the server waits on a stack of its own.
//!
//! A snapshot holds the contents of memory, but not its protections, locks or other settings. So the
//! server listens for the calls that change those, and exits after a run that has made one.

use core::arch::naked_asm;
use core::ffi::c_void;
use core::ptr;

use crate::filter::{Filter, OWN_CALL};
use crate::listener::Listener;
use crate::snapshot::Snapshot;
use crate::system::{
    Call, MAP_PRIVATE_ANONYMOUS, MMAP, MPROTECT, PROT_READ, PROT_WRITE, at, close, exit, receive,
};
use crate::{NEW_RUN, Thread, dlsym};

const MUNMAP: Call = Call::numbered(11);
const SIGALTSTACK: Call = Call::numbered(131);
const SET_TID_ADDRESS: Call = Call::numbered(218);
const RSEQ: Call = Call::numbered(334);

const CLONE_VM: usize = 0x100;
const RSEQ_SIGNATURE: usize = 0x5305_3053;
const RSEQ_BYTES: usize = 32;
const RSEQ_UNREGISTER: usize = 1;

/// Far from the program's mappings, so that they lie as in a fresh process, and no overflow gets here.
const HOME: usize = 0x3000_0000_0000;

/// The server's own memory, of which a run cannot write to the snapshot.
#[repr(C)]
struct Home {
    stack: [u8; 16 << 10],
    filter: Filter,
    snapshot: Snapshot,
}

unsafe extern "C" {
    safe fn malloc(size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
    safe fn pthread_self() -> usize;
}

/// Serves the `first` order and all later ones, and returns in each new run with its order.
/// `None` if the program or the kernel does not suit this, and then the memory is unchanged.
pub(crate) fn serve(first: u32, thread: &Thread) -> Option<u32> {
    // With the heap's first pages in the snapshot, no run faults them in. A block of this size goes
    // back whole, so that later ones lie where they would have.
    // SAFETY: the block is freed once.
    unsafe { free(core::hint::black_box(malloc(2048))) };
    let sequences = sequences_area();
    let (home, listener) = move_in()?;
    let mut signal_stack = [0_usize; 3];
    // SAFETY: the calls take these very structures. The server lets go of what the kernel would
    // write to in the shared memory, and each run takes that up, with the signal stack that sharing
    // memory costs it. `home` is ours, and planned for the mappings as they still are.
    let order = unsafe {
        SIGALTSTACK.make([0, at(&raw mut signal_stack)]);
        SET_TID_ADDRESS.make([0]);
        let sequences = sequences
            .filter(|&area| RSEQ.make([area, RSEQ_BYTES, RSEQ_UNREGISTER, RSEQ_SIGNATURE]) == 0);
        let snapshot = &raw mut (*home).snapshot;
        let stack_top = (&raw mut (*home).stack).add(1).cast();
        let order = suspend(snapshot, thread.id_address, stack_top, listener, first);
        SIGALTSTACK.make([at(&raw const signal_stack)]);
        if let Some(area) = sequences {
            RSEQ.make([area, RSEQ_BYTES, 0, RSEQ_SIGNATURE]);
        }
        order
    };
    close(listener.0);
    Some(order)
}

/// Maps a [`Home`], with a plan in it, and installs the filter that guards the plan.
fn move_in() -> Option<(*mut Home, Listener)> {
    let (length, mode) = (size_of::<Home>(), PROT_READ | PROT_WRITE);
    // SAFETY: the address is only a wish, so the mapping is new. Its zeroes are a valid `Home`.
    // The supervisor has seen that there is no other thread.
    unsafe {
        let start = MMAP.make([HOME, length, mode, MAP_PRIVATE_ANONYMOUS, usize::MAX]);
        let start = usize::try_from(start).ok()?;
        let home = ptr::with_exposed_provenance_mut::<Home>(start);
        // Anywhere else, the kernel may have merged it with a mapping of the program's.
        if start == HOME
            && (*home).snapshot.plan(start..start + length).is_some()
            && let Some(filter) = (*home).filter.compile((*home).snapshot.mapped())
            && let Some(listener) = Listener::install(filter)
        {
            return Some((home, listener));
        }
        MUNMAP.make([start, length]);
    }
    None
}

/// Where glibc, from 2.35 on, has the kernel note the thread's processor.
fn sequences_area() -> Option<usize> {
    // SAFETY: if there is such a symbol, it is a `ptrdiff_t`.
    let offset =
        unsafe { dlsym(ptr::null_mut(), c"__rseq_offset".as_ptr()).cast::<isize>().as_ref() };
    Some(pthread_self().wrapping_add_signed(*offset?))
}

/// The server's loop. `paused` is the stack pointer that [`suspend`] left.
unsafe extern "C" fn make_runs(
    snapshot: *mut Snapshot,
    id_address: usize,
    paused: usize,
    listener: Listener,
    mut order: u32,
) -> ! {
    const PAGES: usize = size_of::<Snapshot>() / align_of::<Snapshot>();
    // SAFETY: this runs on the stack in `Home`. The supervisor orders a run only when every process
    // of the one before is gone.
    unsafe {
        let mut ready = (*snapshot).save(PAGES);
        MPROTECT.make([at(snapshot), size_of::<Snapshot>(), PROT_READ, 0, 0, OWN_CALL]);
        while ready.is_some()
            && resume_in_new_process(NEW_RUN | CLONE_VM, paused, id_address, order) > 0
        {
            ready = listener.watch_run();
            order = receive();
            ready = ready.and_then(|()| (*snapshot).restore());
        }
    }
    exit()
}

/// Saves the caller's registers on its stack, and goes on with [`make_runs`] on another.
/// It returns once in each run, with that run's order.
#[unsafe(naked)]
unsafe extern "C" fn suspend(
    snapshot: *mut Snapshot,
    id_address: usize,
    stack_top: *mut u8,
    listener: Listener,
    first_order: u32,
) -> u32 {
    naked_asm!(
        "push rbp; push rbx; push r12; push r13; push r14; push r15",
        "xchg rsp, rdx",
        "call {}",
        sym make_runs,
    )
}

/// Calls `clone`. The new process returns `order` from [`suspend`], and this one from here.
#[unsafe(naked)]
unsafe extern "C" fn resume_in_new_process(
    flags: usize,
    paused: usize,
    id_address: usize,
    order: u32,
) -> isize {
    naked_asm!(
        "mov r10, rdx; mov r9d, ecx; mov eax, 56; syscall",
        "test rax, rax; jnz 2f",
        "mov eax, r9d",
        "pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp",
        "2: ret",
    )
}
