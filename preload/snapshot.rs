//! Records a process's memory, and puts it back after a run has used it.

use core::arch::asm;
use core::ffi::CStr;
use core::ops::Range;
use core::{iter, ptr, slice};

use crate::filter::OWN_CALL;
use crate::protocol::LIBRARY;
use crate::system::{Call, PRCTL, PREAD, READ, at, close};

const OPEN: Call = Call::numbered(2);
const MUNMAP: Call = Call::numbered(11);
const BRK: Call = Call::numbered(12);
const MADVISE: Call = Call::numbered(28);
const DUP2: Call = Call::numbered(33);
const MADV_DONTNEED: usize = 4;
const PR_GET_DUMPABLE: usize = 3;

const PAGE: usize = 4096;
const ADDRESS_SPACE_END: usize = 0x7fff_ffff_f000;

/// Copying more than this for each run would take about as long as a fork.
const COPY_BYTES: usize = 4 << 20;
/// From this length on, zeroes are restored by dropping their pages, which runs seldom touch.
const LEAST_DROPPED: usize = 256 << 10;
/// A longer mapping is a sanitizer's shadow or the like, and is not worth looking through.
const LONGEST_MAPPING: usize = 64 << 20;
const MOST_SPANS: usize = 1024;

/// All zeroes is an empty one.
#[repr(C, align(4096))]
pub(crate) struct Snapshot {
    /// The contents of `copied`, end to end.
    contents: [u8; COPY_BYTES],
    copied: Spans,
    dropped: Spans,
    unmapped: Spans,
    program_break: usize,
    footprint: Footprint,
    /// Belongs to the address space, and changes with the user of any process that shares it.
    dumpable: isize,
}

struct Spans {
    all: [Range<usize>; MOST_SPANS],
    count: usize,
}

/// The pages that are mapped, and those of them that are writable.
type Footprint = [usize; 2];

impl Snapshot {
    /// Notes what is mapped. `None` if the process is too large for this to pay.
    ///
    /// Whatever lies in `own` is neither saved nor restored.
    ///
    /// # Safety
    /// The process must have one thread.
    pub(crate) unsafe fn plan(&mut self, own: Range<usize>) -> Option<()> {
        let Self { contents, copied, dropped, unmapped, .. } = self;
        let mut mapped_until = 0;
        for line in read_file(c"/proc/self/maps", contents)?.split(|&byte| byte == b'\n') {
            // "START-END MODE OFFSET DEVICE INODE PATH"
            let mut fields = line.split(|&byte| byte == b' ' || byte == b'-');
            let mut address = || number(fields.next()?, 16);
            let (Some(start), Some(end @ ..=ADDRESS_SPACE_END)) = (address(), address()) else {
                continue;
            };
            unmapped.push(mapped_until..start)?;
            mapped_until = end;
            let mut fields = line.split(|&byte| byte == b' ');
            let (mode, is_anonymous) = (fields.nth(1)?, fields.nth(2)? == b"0");
            if !matches!(mode, [_, b'w', _, b'p']) || own.contains(&start) {
                continue;
            }
            if end - start > LONGEST_MAPPING || !mode.starts_with(b"r") {
                return None;
            }
            let mut rest = start;
            // SAFETY: the kernel has just listed the mapping as readable, and this is the only thread.
            while is_anonymous && let Some(zeroes) = unsafe { long_zeroes(rest..end) } {
                copied.push(rest..zeroes.start)?;
                rest = zeroes.end;
                dropped.push(zeroes)?;
            }
            copied.push(rest..end)?;
        }
        unmapped.push(mapped_until..ADDRESS_SPACE_END)?;
        (copied.iter().map(Range::len).sum::<usize>() <= COPY_BYTES).then_some(())?;

        let statm = open(c"/proc/self/statm")?;
        // SAFETY: neither call touches memory, and the library's descriptor is free again.
        unsafe {
            DUP2.make([statm, LIBRARY as usize]);
            self.program_break = BRK.make([0]) as usize;
        }
        close(statm as _);
        Some(())
    }

    /// The stretches that [`Snapshot::plan`] found mapped.
    pub(crate) fn mapped(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = iter::once(0).chain(self.unmapped.iter().map(|gap| gap.end));
        let ends = self.unmapped.iter().map(|gap| gap.start).chain([ADDRESS_SPACE_END]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|span| !span.is_empty())
    }

    /// Copies the memory. From here on it must not change until the first run.
    ///
    /// # Safety
    /// The mappings must be those of [`Snapshot::plan`].
    pub(crate) unsafe fn save(&mut self, protected_pages: usize) -> Option<()> {
        let mut place = at(self.contents.as_mut_ptr());
        for span in self.copied.iter() {
            // SAFETY: the span is readable, and `plan` saw that all of them fit.
            unsafe { copy(span.start, place, span.len()) };
            place += span.len();
        }
        let [mapped, writable] = footprint()?;
        self.footprint = [mapped, writable - protected_pages];
        self.dumpable = dumpable();
        Some(())
    }

    /// Undoes a run. `None` if the address space is not as it was even so.
    ///
    /// # Safety
    /// Nothing may be using the memory, and the caller's stack must be outside the snapshot.
    pub(crate) unsafe fn restore(&self) -> Option<()> {
        // SAFETY: all that is unmapped or overwritten belongs to the run, which is over.
        unsafe {
            (BRK.make([self.program_break]) as usize == self.program_break).then_some(())?;
            for span in self.unmapped.iter() {
                MUNMAP.make([span.start, span.len(), 0, 0, 0, OWN_CALL]);
            }
            (footprint()? == self.footprint && dumpable() == self.dumpable).then_some(())?;
            for span in self.dropped.iter() {
                let arguments = [span.start, span.len(), MADV_DONTNEED, 0, 0, OWN_CALL];
                (MADVISE.make(arguments) == 0).then_some(())?;
            }
            let mut place = at(self.contents.as_ptr());
            for span in self.copied.iter() {
                copy(place, span.start, span.len());
                place += span.len();
            }
        }
        Some(())
    }
}

impl Spans {
    fn push(&mut self, span: Range<usize>) -> Option<()> {
        if !span.is_empty() {
            *self.all.get_mut(self.count)? = span;
            self.count += 1;
        }
        Some(())
    }

    fn iter(&self) -> impl Iterator<Item = &Range<usize>> {
        self.all.iter().take(self.count)
    }
}

/// The first long stretch of zero pages in `span`.
///
/// # Safety
/// `span` must be whole pages that are mapped and readable, and that no thread writes to.
unsafe fn long_zeroes(span: Range<usize>) -> Option<Range<usize>> {
    let is_zero = |&page: &usize| {
        // SAFETY: the caller's promise.
        let words = unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(page), PAGE / 8) };
        words.iter().fold(0, |all, word: &u64| all | word) == 0
    };
    let mut start = span.start;
    while start + LEAST_DROPPED <= span.end {
        let end = (start..span.end).step_by(PAGE).find(|page| !is_zero(page)).unwrap_or(span.end);
        if end - start >= LEAST_DROPPED {
            return Some(start..end);
        }
        start = end + PAGE;
    }
    None
}

fn footprint() -> Option<Footprint> {
    let mut text = [0_u8; 96];
    // SAFETY: the call writes no more than the buffer holds.
    unsafe { PREAD.make([LIBRARY as usize, at(&raw mut text), size_of_val(&text)]) };
    // "SIZE RESIDENT SHARED TEXT LIBRARY DATA DIRTY"
    let mut fields = text.split(|&byte| byte == b' ');
    Some([number(fields.next()?, 10)?, number(fields.nth(4)?, 10)?])
}

fn dumpable() -> isize {
    // SAFETY: the call takes a number, and touches no memory.
    unsafe { PRCTL.make([PR_GET_DUMPABLE]) }
}

fn number(digits: &[u8], radix: u32) -> Option<usize> {
    digits.iter().try_fold(0_usize, |value, &digit| {
        Some(value.wrapping_mul(radix as usize) + char::from(digit).to_digit(radix)? as usize)
    })
}

fn open(path: &CStr) -> Option<usize> {
    // SAFETY: the path is a C string.
    unsafe { OPEN.make([at(path.as_ptr())]) }.try_into().ok()
}

fn read_file<'a>(path: &CStr, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    let file = open(path)?;
    let mut length = 0;
    let read = |rest: &mut [u8]| {
        // SAFETY: the call writes no more than `rest` holds.
        unsafe { READ.make([file, at(rest.as_mut_ptr()), rest.len()]) }
    };
    while let count @ 1.. = read(buffer.get_mut(length..)?) {
        length += count as usize;
    }
    close(file as _);
    buffer.get(..length)
}

/// `memcpy` is out of reach: the way to it leads through memory that a run may have damaged.
///
/// # Safety
/// As for `ptr::copy_nonoverlapping`.
unsafe fn copy(from: usize, to: usize, length: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        asm!(
            "rep movsb",
            inout("rsi") from => _, inout("rdi") to => _, inout("rcx") length => _,
            options(nostack, preserves_flags),
        );
    }
}
