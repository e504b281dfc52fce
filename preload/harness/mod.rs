//! Calls a libFuzzer harness in a loop, in place of the program's own `main`.

mod comparisons;
mod counters;
mod leaks;
#[allow(dead_code, reason = "the supervisor uses the rest")]
mod protocol;

use core::ffi::{c_int, c_ulong, c_void};
use core::{mem, ptr, slice};

use crate::arguments::Arguments;
use crate::protocol::{CONTROL, EXCHANGE, FLAG_BITS, GREETING, STATUS};
use crate::system::{FCNTL, exit, fetch, receive, send};
use crate::{Opaque, Strings, dlsym};
use comparisons::Recorder;
use counters::Counters;
use protocol::{CALLBACKS, CHECK_LEAKS, FUNCTIONS, MAY_LEAK, ORDER_BITS, RECORD};

type TestOneInput = unsafe extern "C" fn(*const u8, usize) -> c_int;
type Initialize = unsafe extern "C" fn(*mut c_int, *mut Strings) -> c_int;

unsafe extern "C" {
    safe fn abort() -> !;
    safe fn getauxval(kind: c_ulong) -> c_ulong;
    safe fn malloc(size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
    fn fflush(stream: Opaque) -> c_int;
    fn __cxa_atexit(handler: extern "C" fn(Opaque), argument: Opaque, module: Opaque) -> c_int;
}

const AT_ENTRY: c_ulong = 9;
const F_SETFD: usize = 2;
const FD_CLOEXEC: usize = 1;

/// # Safety
/// The program must be a harness with the functions that the supervisor has listed, and `own` what
/// it was started with.
pub(crate) unsafe fn serve(mut own: Arguments) -> ! {
    let mut words = [0_u64; 2 + FUNCTIONS.len() + CALLBACKS.len()];
    fetch(&mut words);
    let address = |index: usize| match words[2 + index] {
        0 => ptr::null_mut(),
        distance => ptr::with_exposed_provenance_mut::<c_void>(
            (getauxval(AT_ENTRY) as usize).wrapping_add(distance as usize),
        ),
    };
    // SAFETY: each function has the type of its name, and is the program's or else a library's.
    unsafe {
        let [test, initialize, install_hooks, leak_check] = core::array::from_fn(|index| {
            let own = address(index);
            if own.is_null() { dlsym(ptr::null_mut(), FUNCTIONS[index].as_ptr()) } else { own }
        });
        let Some(test) = mem::transmute::<Opaque, Option<TestOneInput>>(test) else { exit() };
        let recorder = Recorder::install(core::array::from_fn(|at| address(FUNCTIONS.len() + at)));
        for descriptor in [EXCHANGE, CONTROL, STATUS] {
            FCNTL.make([descriptor as usize, F_SETFD, FD_CLOEXEC]);
        }
        if let Some(initialize) = mem::transmute::<Opaque, Option<Initialize>>(initialize) {
            initialize(&raw mut own.count, &raw mut own.list);
        }
        if !leak_check.is_null() {
            leaks::count_blocks(install_hooks);
        }
        __cxa_atexit(abort_on_exit, ptr::null_mut(), ptr::null_mut());
        fflush(ptr::null_mut());
        send(GREETING);
        receive();
        let counters = Counters::attach(words[1] as usize);
        send(GREETING);
        answer_orders(test, &recorder, &counters)
    }
}

/// # Safety
/// `test` must take any bytes.
unsafe fn answer_orders(test: TestOneInput, recorder: &Recorder, counters: &Counters) -> ! {
    counters.clear();
    loop {
        let order = receive();
        // SAFETY: the caller's promise.
        let call = || unsafe { call(test, (order >> ORDER_BITS) as usize) };
        let mut recorded = 0;
        let keeps_memory = leaks::keeps_blocks(|| match order & RECORD {
            0 => call(),
            _ => recorded = recorder.record(call),
        });
        counters.publish();
        // A first call may only fill a cache.
        let is_checked = keeps_memory && order & CHECK_LEAKS != 0;
        let may_leak = is_checked && leaks::keeps_blocks(call);
        if is_checked {
            counters.clear();
        }
        send(recorded << FLAG_BITS | u32::from(if may_leak { MAY_LEAK } else { 0 }));
    }
}

/// The input gets a block of its very length, so that a sanitizer sees each access beyond it.
///
/// # Safety
/// `test` must take any bytes.
unsafe fn call(test: TestOneInput, length: usize) {
    let block = malloc(length).cast::<u8>();
    if block.is_null() {
        exit();
    }
    // SAFETY: the block is ours and has this length. Null asks for every stream.
    unsafe {
        fetch(slice::from_raw_parts_mut(block, length));
        test(block, length);
        free(block.cast());
        fflush(ptr::null_mut());
    }
}

/// libFuzzer takes a call of `exit` for a crash.
extern "C" fn abort_on_exit(_: Opaque) {
    abort()
}
