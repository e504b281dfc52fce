//! Records what a harness compares, by taking the place of libFuzzer's callbacks.
//!
//! Those are linked into the program, so their code is overwritten. That is done only on x86-64.

use core::ptr;
use core::sync::atomic::{AtomicPtr, AtomicU8, AtomicUsize, Ordering::Relaxed};

use super::protocol::{BYTES, CALLBACKS, CONSTANT, PATCH_BYTES};
use crate::Opaque;
use crate::protocol::EXCHANGE;
use crate::system::{MAP_PRIVATE_ANONYMOUS, MMAP, MPROTECT, PROT_READ, PROT_WRITE, PWRITE, at};

const PAGE: usize = 4096;
const PROT_EXEC: usize = 4;

/// `mov r9, [rsp]` makes the caller's address the sixth argument. `mov rax, HOOK` and `jmp rax`.
const BEFORE_HOOK: [u8; 6] = [0x4c, 0x8b, 0x0c, 0x24, 0x48, 0xb8];
const AFTER_HOOK: [u8; 2] = [0xff, 0xe0];
const RETURN: u8 = 0xc3;

const LONGEST_OPERAND: usize = 64;
const MOST_CASES: usize = 64;
/// A loop's counter would fill the log.
const MOST_VISITS: u8 = 12;

type Hook = unsafe extern "C" fn(u64, u64, u64, u64, u64, u64);

/// One for each of [`CALLBACKS`].
const HOOKS: [Hook; CALLBACKS.len()] = [
    numbers::<1>,
    numbers::<2>,
    numbers::<4>,
    numbers::<8>,
    constant::<1>,
    constant::<2>,
    constant::<4>,
    constant::<8>,
    switch,
    memory,
    prefixes,
    prefixes,
    strings,
    strings,
    strings,
    strings,
    ignore,
    ignore,
    ignore,
    ignore,
];

/// All zeroes is an empty one. Any of the harness's threads may add to it.
struct Log {
    /// By a hash of the caller's address.
    visits: [AtomicU8; 1 << 16],
    length: AtomicUsize,
    bytes: [AtomicU8; 256 << 10],
}

static LOG: AtomicPtr<Log> = AtomicPtr::new(ptr::null_mut());

pub(super) struct Recorder {
    /// The callbacks that are ours now. The others are null.
    patched: [*mut u8; CALLBACKS.len()],
}

impl Recorder {
    /// # Safety
    /// Each must be null, or the function of its name, and no shorter than [`PATCH_BYTES`].
    pub(super) unsafe fn install(callbacks: [Opaque; CALLBACKS.len()]) -> Self {
        let mut patched = [ptr::null_mut(); CALLBACKS.len()];
        let mode = PROT_READ | PROT_WRITE;
        // SAFETY: the mapping is new.
        let log = unsafe { MMAP.make([0, size_of::<Log>(), mode, MAP_PRIVATE_ANONYMOUS, !0]) };
        if log < 0 || !cfg!(target_arch = "x86_64") {
            return Self { patched };
        }
        LOG.store(ptr::with_exposed_provenance_mut(log as usize), Relaxed);
        for ((callback, hook), patched) in callbacks.into_iter().zip(HOOKS).zip(&mut patched) {
            let (page, length) = (at(callback) / PAGE * PAGE, at(callback) % PAGE + PATCH_BYTES);
            // SAFETY: the function is long enough, and none of the harness's code is running.
            unsafe {
                if !callback.is_null() && MPROTECT.make([page, length, mode | PROT_EXEC]) == 0 {
                    *patched = callback.cast();
                    let code = BEFORE_HOOK.into_iter().chain((hook as usize).to_le_bytes());
                    for (offset, byte) in code.chain(AFTER_HOOK).enumerate() {
                        patched.add(offset).write_volatile(byte);
                    }
                }
            }
        }
        let recorder = Self { patched };
        recorder.set_first_bytes(RETURN);
        recorder
    }

    /// Leaves the comparisons of `work` in the supervisor's file, and gives their length.
    pub(super) fn record(&self, work: impl FnOnce()) -> u32 {
        self.set_first_bytes(BEFORE_HOOK[0]);
        work();
        self.set_first_bytes(RETURN);
        let Some(log) = Log::get() else { return 0 };
        log.visits.iter().for_each(|visits| visits.store(0, Relaxed));
        let length = log.length.swap(0, Relaxed);
        // SAFETY: the call only reads the log.
        unsafe { PWRITE.make([EXCHANGE as usize, at(log.bytes.as_ptr()), length]).max(0) as u32 }
    }

    fn set_first_bytes(&self, byte: u8) {
        for callback in self.patched.into_iter().filter(|it| !it.is_null()) {
            // SAFETY: it is writable, and with either byte it is whole code.
            unsafe { callback.write_volatile(byte) };
        }
    }
}

impl Log {
    fn get() -> Option<&'static Self> {
        // SAFETY: the pointer is null or that of a mapping which is never removed.
        unsafe { LOG.load(Relaxed).as_ref() }
    }

    /// `None` if `site` has had its visits.
    fn visit(site: u64) -> Option<&'static Self> {
        let log = Self::get()?;
        let visits = &log.visits[(site ^ site >> 16) as usize % log.visits.len()];
        let count = visits.load(Relaxed);
        (count < MOST_VISITS).then(|| visits.store(count + 1, Relaxed)).map(|()| log)
    }

    fn add_numbers(&self, tag: u8, left: u64, right: u64) {
        self.add(tag, [&left.to_le_bytes(), &right.to_le_bytes()]);
    }

    fn add(&self, tag: u8, [left, right]: [&[u8]; 2]) {
        let heading = [tag, left.len() as u8, right.len() as u8];
        let length = heading.len() + left.len() + right.len();
        let grown = |start: usize| Some(start + length).filter(|&end| end <= self.bytes.len());
        if let Ok(start) = self.length.fetch_update(Relaxed, Relaxed, grown) {
            let record = heading.iter().chain(left).chain(right);
            self.bytes.iter().skip(start).zip(record).for_each(|(to, &it)| to.store(it, Relaxed));
        }
    }
}

/// The bits of an argument beyond its width may be anything.
fn narrowed(value: u64, width: u8) -> u64 {
    value & u64::MAX >> (64 - 8 * u32::from(width))
}

fn compare_numbers(site: u64, tag: u8, operands: [u64; 2]) {
    let [left, right] = operands.map(|operand| narrowed(operand, tag & !CONSTANT));
    if left != right
        && let Some(log) = Log::visit(site)
    {
        log.add_numbers(tag, left, right);
    }
}

/// # Safety
/// Each address must be that of `length` bytes, or if it `is_text`, of a C string.
unsafe fn compare_bytes(site: u64, addresses: [u64; 2], length: u64, is_text: bool) {
    let Some(log) = Log::visit(site) else { return };
    let operands = addresses.map(|address| {
        let start = ptr::with_exposed_provenance::<u8>(address as usize);
        // SAFETY: the caller's promise. A volatile loop does not become a call that is intercepted.
        unsafe {
            let offsets = 0..(length as usize).min(LONGEST_OPERAND);
            let length = offsets.take_while(|&at| !is_text || start.add(at).read_volatile() != 0);
            core::slice::from_raw_parts(start, length.count())
        }
    });
    log.add(BYTES, operands);
}

extern "C" fn numbers<const WIDTH: u8>(left: u64, right: u64, _: u64, _: u64, _: u64, site: u64) {
    compare_numbers(site, WIDTH, [left, right]);
}

extern "C" fn constant<const WIDTH: u8>(fixed: u64, value: u64, _: u64, _: u64, _: u64, site: u64) {
    compare_numbers(site, WIDTH | CONSTANT, [value, fixed]);
}

/// `cases` leads to their number, their width in bits, and then their values.
unsafe extern "C" fn switch(value: u64, cases: u64, _: u64, _: u64, _: u64, site: u64) {
    let Some(log) = Log::visit(site) else { return };
    // SAFETY: the compiler has made the array.
    let word = |at| unsafe { ptr::with_exposed_provenance::<u64>(cases as usize).add(at).read() };
    let width = word(1).div_ceil(8).clamp(1, 8).next_power_of_two() as u8;
    for case in 0..(word(0) as usize).min(MOST_CASES) {
        log.add_numbers(width | CONSTANT, narrowed(value, width), narrowed(word(2 + case), width));
    }
}

unsafe extern "C" fn memory(site: u64, left: u64, right: u64, length: u64, _: u64, _: u64) {
    // SAFETY: these are the arguments of `memcmp`.
    unsafe { compare_bytes(site, [left, right], length, false) };
}

unsafe extern "C" fn prefixes(site: u64, left: u64, right: u64, length: u64, _: u64, _: u64) {
    // SAFETY: these are the arguments of `strncmp`.
    unsafe { compare_bytes(site, [left, right], length, true) };
}

unsafe extern "C" fn strings(site: u64, left: u64, right: u64, _: u64, _: u64, _: u64) {
    // SAFETY: these are the arguments of `strcmp` or `strstr`.
    unsafe { compare_bytes(site, [left, right], u64::MAX, true) };
}

extern "C" fn ignore(_: u64, _: u64, _: u64, _: u64, _: u64, _: u64) {}
