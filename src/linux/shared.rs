//! System V shared memory, which is what AFL's runtime attaches.

use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicU64;
use std::{io, slice};

use super::check;

/// An attached segment. The kernel removes it when the last process lets go, however that ends.
///
/// Another process may write to it at any moment, so no plain reference to it is ever made.
pub(crate) struct SharedMemory {
    id: i32,
    start: NonNull<u8>,
    length: usize,
}

// SAFETY: the mapping belongs to the process, and not to a thread.
unsafe impl Send for SharedMemory {}

impl SharedMemory {
    /// A new segment of zeroes, which takes up memory only where it is touched.
    pub(crate) fn create(length: usize) -> io::Result<Self> {
        // SAFETY: the call takes no pointer.
        let id = check(unsafe { libc::shmget(libc::IPC_PRIVATE, length, 0o600) })? as i32;
        let attached = Self::attach(id);
        // SAFETY: this command uses no buffer. On Linux, others can still attach afterwards.
        check(unsafe { libc::shmctl(id, libc::IPC_RMID, ptr::null_mut()) })?;
        attached
    }

    pub(crate) fn attach(id: i32) -> io::Result<Self> {
        // SAFETY: `shmid_ds` is made of integers, for which zero is valid.
        let mut status: libc::shmid_ds = unsafe { std::mem::zeroed() };
        // SAFETY: `status` is a live value of the right type.
        check(unsafe { libc::shmctl(id, libc::IPC_STAT, &raw mut status) })?;
        // SAFETY: the kernel chooses an address that is not in use.
        let start = unsafe { libc::shmat(id, ptr::null(), 0) };
        match NonNull::new(start.cast::<u8>()).filter(|_| start.addr() != usize::MAX) {
            Some(start) => Ok(Self { id, start, length: status.shm_segsz }),
            None => Err(io::Error::last_os_error()),
        }
    }

    pub(crate) fn id(&self) -> i32 {
        self.id
    }

    /// Its whole words.
    pub(crate) fn words(&self) -> &[AtomicU64] {
        let count = self.length / size_of::<u64>();
        // SAFETY: the mapping is this long, starts at a page, and lives as long as `self`. Atomics
        // may change behind a shared reference, and any value is valid for them.
        unsafe { slice::from_raw_parts(self.start.as_ptr().cast(), count) }
    }

    /// Panics unless the bytes fit.
    pub(crate) fn write(&mut self, offset: usize, bytes: &[u8]) {
        assert!(offset <= self.length && bytes.len() <= self.length - offset);
        // SAFETY: the range is inside the mapping, which `bytes` is not, and nothing borrows it.
        unsafe {
            self.start.add(offset).as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
        };
    }

    /// Zeroes the first `length` bytes, or all that there are.
    pub(crate) fn clear(&mut self, length: usize) {
        // SAFETY: the range is inside the mapping, and nothing borrows it.
        unsafe { self.start.write_bytes(0, length.min(self.length)) };
    }
}

impl Drop for SharedMemory {
    fn drop(&mut self) {
        // SAFETY: this is the address that `shmat` gave, and no borrow of it is left.
        unsafe { libc::shmdt(self.start.as_ptr().cast()) };
    }
}
