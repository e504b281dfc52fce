//! A fork server for programs that were not built with one.
//!
//! Loaded through `LD_PRELOAD`, it stops the program just before `main`, when loading, linking and
//! constructors are done, and forks one copy for each run. It can also stop [later](late), or drive a
//! libFuzzer [harness]. `build.rs` compiles it.

#![no_std]
#![deny(clippy::undocumented_unsafe_blocks)]

mod arguments;
#[cfg(target_arch = "x86_64")]
mod filter;
#[allow(dead_code, reason = "the guard and the supervisor use the rest")]
#[path = "guard/protocol.rs"]
mod guard;
mod harness;
#[cfg(target_arch = "x86_64")]
mod late;
#[cfg(target_arch = "x86_64")]
mod listener;
#[allow(dead_code, reason = "the supervisor uses the rest")]
mod protocol;
#[cfg(target_arch = "x86_64")]
mod rewind;
#[cfg(target_arch = "x86_64")]
mod snapshot;
mod system;

use core::ffi::{CStr, c_char, c_int, c_void};
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use core::{mem, ptr};

use arguments::Arguments;
use protocol::{CONTROL, EXCHANGE, FOR_LOADER, GREETING, LIBRARY, STATUS, SUPERVISOR};
use system::{CLONE, GET_ROBUST_LIST, PRCTL, SET_ROBUST_LIST, SETPGID};
use system::{
    SCHED_GETAFFINITY, SCHED_SETAFFINITY, at, close, exit, fetch, parent_id, process_id, receive, send,
};

type Strings = *mut *mut c_char;
type Opaque = *mut c_void;
type Main = unsafe extern "C" fn(c_int, Strings, Strings) -> c_int;
type Start = unsafe extern "C" fn(Main, c_int, Strings, Opaque, Opaque, Opaque, Opaque) -> c_int;

#[link(name = "c")]
#[link(name = "dl")]
unsafe extern "C" {
    fn dlsym(handle: Opaque, name: *const c_char) -> Opaque;
}

const RTLD_NEXT: Opaque = ptr::without_provenance_mut(usize::MAX);
const PR_SET_PDEATHSIG: usize = 1;
const PR_GET_TID_ADDRESS: usize = 40;
const SIGKILL: usize = 9;
const CLONE_PTRACE: usize = 0x2000;
const CLONE_PARENT: usize = 0x8000;
const CLONE_CHILD_CLEARTID: usize = 0x20_0000;
const CLONE_UNTRACED: usize = 0x80_0000;
const CLONE_CHILD_SETTID: usize = 0x100_0000;

/// A run is a child of the supervisor, as a spawned one is, and glibc gets to know its id. If the
/// server is traced, so is the run, but the server does not stop to tell of it.
const NEW_RUN: usize =
    CLONE_PARENT | CLONE_PTRACE | CLONE_UNTRACED | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID;

static PROGRAM_MAIN: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());

/// Takes the place of glibc's function, to have it call [`before_main`].
///
/// Both end in tail calls, so that a run's stack is that of a fresh process.
///
/// # Safety
/// Only a program's entry code may call this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __libc_start_main(
    main: Main,
    count: c_int,
    arguments: Strings,
    init: Opaque,
    fini: Opaque,
    loader_fini: Opaque,
    stack_end: Opaque,
) -> c_int {
    PROGRAM_MAIN.store(main as Opaque, Relaxed);
    // SAFETY: the program was linked against a function of this name and type, in a later library.
    unsafe {
        let start =
            mem::transmute::<Opaque, Start>(dlsym(RTLD_NEXT, c"__libc_start_main".as_ptr()));
        start(before_main, count, arguments, init, fini, loader_fini, stack_end)
    }
}

unsafe extern "C" fn before_main(count: c_int, list: Strings, variables: Strings) -> c_int {
    // SAFETY: glibc passes `environ`, and `PROGRAM_MAIN` was set before it was called.
    unsafe {
        let Arguments { count, list } = become_a_run(Arguments { count, list }, variables);
        mem::transmute::<Opaque, Main>(PROGRAM_MAIN.load(Relaxed))(count, list, variables)
    }
}

/// Gives the run's arguments.
///
/// Not inlined, since locals whose addresses are taken would rule out the caller's tail call.
///
/// # Safety
/// `own` must be what the process was started with, and `variables` must be `environ`.
#[inline(never)]
unsafe fn become_a_run(own: Arguments, variables: Strings) -> Arguments {
    // SAFETY: passed on from the caller.
    let supervisor = unsafe { take_our_variables(variables) };
    close(LIBRARY);
    // A process that a constructor started has the variables too, but is no server.
    let order = match (supervisor == Some(parent_id())).then(role) {
        None => 0,
        // SAFETY: the supervisor has found that the program is one.
        Some(protocol::HARNESS) => unsafe { harness::serve(own) },
        #[cfg(target_arch = "x86_64")]
        Some(protocol::AT_INPUT) => {
            late::announce();
            return own;
        }
        Some(_) => serve(),
    };
    if order & protocol::GUARD != 0 {
        // SAFETY: a new run has one thread, and our variables have left their room.
        unsafe { wake_guard(variables, order & protocol::THOROUGH != 0) };
    }
    // SAFETY: passed on from the caller.
    let arguments = unsafe { own.for_order(order, variables) };
    close_our_descriptors();
    arguments
}

fn role() -> u64 {
    let mut role = [0];
    fetch(&mut role);
    role[0]
}

fn close_our_descriptors() {
    for descriptor in [EXCHANGE, LIBRARY, CONTROL, STATUS] {
        close(descriptor);
    }
}

/// # Safety
/// As for [`guard::WAKE`].
unsafe fn wake_guard(variables: Strings, is_thorough: bool) {
    // SAFETY: a function of this name has this type. The rest is the caller's promise.
    unsafe {
        let wake = dlsym(RTLD_NEXT, guard::WAKE.as_ptr());
        if let Some(wake) = mem::transmute::<Opaque, Option<guard::Wake>>(wake) {
            wake(variables, is_thorough);
        }
    }
}

/// Removes what the supervisor appended, and returns its process id. `unsetenv` would not do, as
/// bash has one of its own, which leaves `environ` as it is.
///
/// # Safety
/// `variables` must be null, or a writable array of C strings that ends with a null.
unsafe fn take_our_variables(variables: Strings) -> Option<isize> {
    let ours = || FOR_LOADER.into_iter().chain([guard::REPORT, guard::DORMANT]);
    let mut supervisor = None;
    let (mut from, mut to) = (variables, variables);
    // SAFETY: `to` never passes `from`, which stops at the final null.
    unsafe {
        while !from.is_null() && !(*from).is_null() {
            let entry = from.replace(ptr::null_mut());
            let value = |name: &str| {
                CStr::from_ptr(entry).to_bytes().strip_prefix(name.as_bytes())?.strip_prefix(b"=")
            };
            if let Some(digits) = value(SUPERVISOR) {
                supervisor = Some(digits.iter().fold(0, |id, &it| id * 10 + isize::from(it & 0xf)));
            } else if supervisor.is_none() || ours().all(|name| value(name).is_none()) {
                to.write(entry);
                to = to.add(1);
            }
            from = from.add(1);
        }
    }
    supervisor
}

/// Returns only in a new run, with the order that started it.
fn serve() -> u32 {
    let Some(thread) = Thread::current() else { exit() };
    // The supervisor keeps the server on one core, but a run has those of a fresh process.
    let mut cores = [0_u64; 16];
    // SAFETY: the call writes no more than `cores` holds.
    unsafe { SCHED_GETAFFINITY.make([0, size_of_val(&cores), at(&raw mut cores)]) };
    send(GREETING);
    let first = receive();
    let order = by_rewinding(first, &thread).unwrap_or_else(|| by_forking(first, &thread));
    // SAFETY: the list is the one that glibc gave the kernel, `cores` is only read, and the other
    // calls take numbers.
    unsafe {
        SET_ROBUST_LIST.make([thread.robust_list, thread.robust_list_bytes]);
        SCHED_SETAFFINITY.make([0, size_of_val(&cores), at(&raw const cores)]);
        PRCTL.make([PR_SET_PDEATHSIG, SIGKILL]);
        SETPGID.make([0, 0]);
    }
    send(process_id() as u32);
    order
}

/// Serves `order` and all later ones. Returns in each run, with its own.
fn by_forking(mut order: u32, thread: &Thread) -> u32 {
    while !thread.fork() {
        order = receive();
    }
    order
}

/// As [`by_forking`], unless rewinding is not asked for or cannot be done.
#[cfg(target_arch = "x86_64")]
fn by_rewinding(order: u32, thread: &Thread) -> Option<u32> {
    (order & protocol::REWIND != 0).then(|| rewind::serve(order, thread))?
}

#[cfg(not(target_arch = "x86_64"))]
fn by_rewinding(_order: u32, _thread: &Thread) -> Option<u32> {
    None
}

/// What glibc has told the kernel about this thread, and a new process must tell it again.
#[derive(Default)]
struct Thread {
    id_address: usize,
    robust_list: usize,
    robust_list_bytes: usize,
}

impl Thread {
    fn current() -> Option<Self> {
        let mut thread = Self::default();
        let Self { id_address, robust_list, robust_list_bytes } = &mut thread;
        // SAFETY: the calls write one word through each pointer.
        unsafe {
            GET_ROBUST_LIST.make([0, at(&raw mut *robust_list), at(&raw mut *robust_list_bytes)]);
            (PRCTL.make([PR_GET_TID_ADDRESS, at(&raw mut *id_address)]) == 0).then_some(thread)
        }
    }

    /// True in the copy. No `atfork` handler runs, since to the program nothing has happened.
    fn fork(&self) -> bool {
        // SAFETY: no memory is shared, the supervisor has seen that there is no other thread, and
        // the address is the kernel's own. Processors differ in which of the last two arguments it
        // is; the other is ignored.
        match unsafe { CLONE.make([NEW_RUN, 0, 0, self.id_address, self.id_address]) } {
            ..0 => exit(),
            id => id == 0,
        }
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    exit()
}
