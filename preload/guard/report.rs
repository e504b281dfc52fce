//! Says what has happened, for a person to read and for `src/triage/printed/guard.rs`.
//!
//! This may run in a signal handler on a small stack, so it neither allocates nor buffers.

use core::ffi::{CStr, c_int};
use core::fmt::{self, Write};
use core::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use core::{mem, slice};

use crate::block::Block;
use crate::glibc::{self, PAGE, SIGABRT};
use crate::protocol::{ALLOCATED, FREED, HAPPENED, HEADING};
use crate::protocol::{DOUBLE_FREE, INVALID_FREE, OVERFLOW, USE_AFTER_FREE, WILD_ACCESS};
use crate::stack::{self, Place};

const MOST_FRAMES: usize = 48;

/// An address that is farther from a block may as well have come from another.
const REACH: usize = 4 * PAGE;

const PATH_MAX: usize = 4096;
const STANDARD_ERROR: c_int = 2;
const O_WRONLY_CREAT_APPEND: c_int = 0o2101;

/// A copy, since some programs overwrite their environment. Once the file is open, it is reused.
static PATH: [AtomicU8; PATH_MAX] = [const { AtomicU8::new(0) }; PATH_MAX];

static HAS_REPORTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
pub(crate) enum Error {
    /// A fault, which is being handled.
    Access {
        address: usize,
        is_write: bool,
    },
    /// A canary was overwritten at some earlier time.
    Damage {
        address: usize,
    },
    DoubleFree,
    InvalidFree {
        address: usize,
    },
}

struct Output(c_int);

/// Has reports appended to this file, which works even if standard error is closed or discarded.
pub(crate) fn send_to(path: &CStr) {
    if path.count_bytes() < PATH_MAX {
        PATH.iter().zip(path.to_bytes_with_nul()).for_each(|(to, &byte)| to.store(byte, Relaxed));
    }
}

/// Reports an error, and ends the process whatever handlers it has.
pub(crate) fn abort(error: Error, block: Option<&Block>) -> ! {
    write(error, block);
    glibc::reset(SIGABRT);
    glibc::abort()
}

/// The caller must end the process, as any other thread that gets here waits for that.
pub(crate) fn write(error: Error, block: Option<&Block>) {
    while HAS_REPORTED.swap(true, Relaxed) {
        glibc::pause();
    }
    // SAFETY: the path ends with a NUL. If it is empty, the call fails.
    let file = unsafe { glibc::open(PATH.as_ptr().cast(), O_WRONLY_CREAT_APPEND, 0o600) };
    // There is nowhere to tell of a failure.
    let _ = Output(if file < 0 { STANDARD_ERROR } else { file }).report(error, block);
}

impl Output {
    fn report(&mut self, error: Error, block: Option<&Block>) -> fmt::Result {
        let block = block.filter(|block| match error {
            Error::Access { address, .. } | Error::InvalidFree { address } => {
                block.distance(address) <= REACH
            }
            Error::Damage { .. } | Error::DoubleFree => true,
        });
        write!(self, "=={}=={HEADING}", glibc::getpid())?;
        self.heading(error, block)?;
        if !matches!(error, Error::Damage { .. }) {
            writeln!(self, "{HAPPENED}")?;
            let mut is_kernels = matches!(error, Error::Access { .. });
            let mut numbers = 0..MOST_FRAMES;
            stack::walk(&mut |address| {
                mem::take(&mut is_kernels)
                    || numbers.next().is_some_and(|number| self.frame(number, address).is_ok())
            });
        }
        let stacks = block.iter().flat_map(|it| [(ALLOCATED, &it.allocated), (FREED, &it.freed)]);
        for (title, stack) in stacks.filter(|(_, stack)| stack.addresses().next().is_some()) {
            writeln!(self, "{title}")?;
            stack.addresses().enumerate().try_for_each(|(number, it)| self.frame(number, it))?;
        }
        writeln!(self, "`addr2line -f -e FILE OFFSET` names a frame, if its file has symbols.")
    }

    fn heading(&mut self, error: Error, block: Option<&Block>) -> fmt::Result {
        let verb = |is_write| if is_write { "writes" } else { "reads" };
        let Some(block) = block else {
            let (kind, verb) = match error {
                Error::Access { is_write, .. } => (WILD_ACCESS, verb(is_write)),
                _ => (INVALID_FREE, "frees"),
            };
            return writeln!(self, "{kind}: {verb} an address in the heap, far from any block");
        };
        let (kind, verb, address) = match error {
            // String functions read whole vectors, which may begin before the block.
            Error::Access { address, is_write } if !block.is_live() && is_stale(address, block) => {
                (USE_AFTER_FREE, verb(is_write), Some(address.max(block.bytes().start)))
            }
            Error::Access { address, is_write } => (OVERFLOW, verb(is_write), Some(address)),
            Error::Damage { address } => (OVERFLOW, "writes", Some(address)),
            Error::DoubleFree => (DOUBLE_FREE, "frees", None),
            Error::InvalidFree { address } => (INVALID_FREE, "frees", Some(address)),
        };
        write!(self, "{kind}: {verb} ")?;
        address.into_iter().try_for_each(|address| self.position(address, block))?;
        let size = block.bytes().len();
        match kind {
            USE_AFTER_FREE | DOUBLE_FREE => writeln!(self, "an already freed {size}-byte block"),
            _ => writeln!(self, "{} {size}-byte block", article(size)),
        }
    }

    /// Such as `3 bytes past `.
    fn position(&mut self, address: usize, block: &Block) -> fmt::Result {
        let (start, distance) = (block.bytes().start, block.distance(address));
        let side = if address < start { "before" } else { "past" };
        match distance {
            0 => write!(self, "byte {} of ", address - start),
            1 => write!(self, "1 byte {side} "),
            _ => write!(self, "{distance} bytes {side} "),
        }
    }

    fn frame(&mut self, number: usize, address: usize) -> fmt::Result {
        write!(self, "    #{number} ")?;
        let Some(Place { base, path }) = Place::of(address) else {
            return writeln!(self, "{address:#x}");
        };
        if path.is_empty() {
            let buffer = PATH.as_ptr().cast::<u8>().cast_mut();
            // SAFETY: the buffer is this thread's alone by now, and the call keeps within it.
            self.bytes(unsafe {
                let length = glibc::readlink(c"/proc/self/exe".as_ptr(), buffer, PATH_MAX);
                slice::from_raw_parts(buffer, length.try_into().unwrap_or(0))
            })?;
        }
        self.bytes(path.to_bytes())?;
        writeln!(self, "+{:#x}", address - base)
    }

    fn bytes(&mut self, bytes: &[u8]) -> fmt::Result {
        // SAFETY: the call only reads the slice.
        let written = unsafe { glibc::write(self.0, bytes.as_ptr(), bytes.len()) };
        if written < 0 { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes(text.as_bytes())
    }
}

/// Whether an access to a freed block would have passed while it was live. That of an empty one counts.
fn is_stale(address: usize, block: &Block) -> bool {
    block.pages().contains(&address) || address == block.bytes().start
}

/// The one for a number as it is spoken: "an 8", "an 11", "an 18000".
fn article(mut number: usize) -> &'static str {
    while number >= 1000 {
        number /= 1000;
    }
    if matches!(number, 8 | 11 | 18 | 80..=89 | 800..=899) { "an" } else { "a" }
}
