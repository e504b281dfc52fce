//! System V shared memory, which is what AFL's runtime attaches.

use std::ptr::{self, NonNull};
use std::{io, slice};

use super::check;

/// An attached segment. The kernel removes it when the last process lets go, however that ends.
pub(in crate::target) struct SharedMemory {
    id: i32,
    start: NonNull<u8>,
    length: usize,
}

// SAFETY: the mapping belongs to the process, and not to a thread.
unsafe impl Send for SharedMemory {}

impl SharedMemory {
    /// A new segment of zeroes, which takes up memory only where it is touched.
    pub(in crate::target) fn create(length: usize) -> io::Result<Self> {
        // SAFETY: the call takes no pointer.
        let id = check(unsafe { libc::shmget(libc::IPC_PRIVATE, length, 0o600) })? as i32;
        let attached = Self::attach(id);
        // SAFETY: this command uses no buffer. On Linux, others can still attach afterwards.
        check(unsafe { libc::shmctl(id, libc::IPC_RMID, ptr::null_mut()) })?;
        attached
    }

    pub(in crate::target) fn attach(id: i32) -> io::Result<Self> {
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

    pub(in crate::target) fn id(&self) -> i32 {
        self.id
    }

    /// For use between runs, when every other process that has it attached is waiting.
    pub(in crate::target) fn bytes(&self) -> &[u8] {
        // SAFETY: the mapping is this long, lives as long as `self`, and any value is a valid byte.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }

    pub(in crate::target) fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `bytes`.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}

impl Drop for SharedMemory {
    fn drop(&mut self) {
        // SAFETY: this is the address that `shmat` gave, and no borrow of it is left.
        unsafe { libc::shmdt(self.start.as_ptr().cast()) };
    }
}
