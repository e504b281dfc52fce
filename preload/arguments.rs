//! Gives a run arguments of its own, in place of those that its server was started with.

use core::ffi::c_int;
use core::{ptr, slice};

use crate::Strings;
use crate::protocol::{FLAG_BITS, UNREADABLE};
use crate::system::{MAP_PRIVATE_ANONYMOUS, MMAP, PROT_READ, PROT_WRITE, exit, fetch};

/// The first two parameters of `main`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Arguments {
    pub(crate) count: c_int,
    pub(crate) list: Strings,
}

impl Arguments {
    /// Those of the run that `order` has started.
    ///
    /// # Safety
    /// These must be the process's own, and `variables` an array that ends with a null.
    pub(crate) unsafe fn for_order(self, order: u32, variables: Strings) -> Self {
        let length = (order >> FLAG_BITS) as usize;
        if length == 0 {
            return self;
        }
        // SAFETY: the caller's promise.
        let (own, variables) = unsafe {
            (slice::from_raw_parts(self.list, self.count as usize), until_null(variables))
        };
        // No word is shorter than a byte. The nulls that are left end the variables, and stand for
        // an empty auxiliary vector.
        let (list, file) = allocate(own.len() + length + variables.len(), length);
        fetch(file);
        let Some((replaced, words)) = file.split_first_chunk_mut() else { exit() };
        let kept = own.len().checked_sub(u32::from_ne_bytes(*replaced) as usize);
        let Some(kept) = kept else { exit() };

        let words = words.split_inclusive_mut(|&byte| byte == 0).map(|word| {
            let is_unreadable = word.strip_suffix(&[0]) == Some(UNREADABLE.as_bytes());
            if is_unreadable { ptr::dangling_mut() } else { word.as_mut_ptr().cast() }
        });
        let mut count = 0;
        let arguments = own.iter().copied().take(kept).chain(words).inspect(|_| count += 1);
        // Some runtimes look for the variables behind the arguments, where the kernel puts them.
        let all = arguments.chain([ptr::null_mut()]).chain(variables.iter().copied());
        list.iter_mut().zip(all).for_each(|(slot, pointer)| *slot = pointer);
        Self { count, list: list.as_mut_ptr() }
    }
}

/// # Safety
/// `array` must be null, or end with a null and outlive the result.
unsafe fn until_null<'a, T>(array: *const *mut T) -> &'a [*mut T] {
    if array.is_null() {
        return &[];
    }
    let mut length = 0;
    // SAFETY: the caller's promise.
    unsafe {
        while !array.add(length).read().is_null() {
            length += 1;
        }
        slice::from_raw_parts(array, length)
    }
}

/// Null pointers and zero bytes that last as long as the run. The heap stays as in a fresh process.
fn allocate<T>(pointers: usize, bytes: usize) -> (&'static mut [*mut T], &'static mut [u8]) {
    let (length, mode) = (pointers * size_of::<*mut T>() + bytes, PROT_READ | PROT_WRITE);
    // SAFETY: the mapping is new, starts at a page, holds both parts, and is never unmapped.
    unsafe {
        let start = MMAP.make([0, length, mode, MAP_PRIVATE_ANONYMOUS, usize::MAX]);
        let Ok(start) = usize::try_from(start) else { exit() };
        let start = ptr::with_exposed_provenance_mut::<*mut T>(start);
        let text = slice::from_raw_parts_mut(start.add(pointers).cast(), bytes);
        (slice::from_raw_parts_mut(start, pointers), text)
    }
}
