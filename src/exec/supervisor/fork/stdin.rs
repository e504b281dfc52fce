//! The standard input of a fork server's runs.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::MemfdFlags;

/// A file that all runs of a server read through one offset, which we rewind.
pub(super) struct StandardInput {
    writer: File,
    reader: File,
}

impl StandardInput {
    pub(super) fn new() -> io::Result<Self> {
        let writer = File::from(rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC)?);
        let reader = File::open(format!("/proc/self/fd/{}", writer.as_raw_fd()))?;
        Ok(Self { writer, reader })
    }

    pub(super) fn fill(&mut self, input: &[u8]) -> io::Result<()> {
        self.writer.write_all_at(input, 0)?;
        self.writer.set_len(input.len() as u64)?;
        self.reader.rewind()
    }
}

impl AsFd for StandardInput {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}
