//! Tells whether a run has read its input, which its output need not show.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::inotify::{self, CreateFlags, Reader, WatchFlags};

use crate::exec::Target;

/// Room for an event with the longest file name.
const EVENT_BYTES: usize = 512;

/// A watch on the input in one scratch folder.
pub(super) struct Reads {
    events: OwnedFd,
    input_name: String,
}

impl Reads {
    pub(super) fn watch(scratch: &Path, target: &Target) -> io::Result<Self> {
        let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        // A file that is mapped is never read, but closed. Standard input is closed in any case.
        let kinds = match target.command.reads_stdin() {
            true => WatchFlags::ACCESS,
            false => WatchFlags::ACCESS | WatchFlags::CLOSE_NOWRITE,
        };
        inotify::add_watch(&events, scratch, kinds)?;
        Ok(Self { events, input_name: target.input_name.clone() })
    }

    /// Whether the input has been read since the last call.
    pub(super) fn take(&self) -> bool {
        let mut buffer = [MaybeUninit::uninit(); EVENT_BYTES];
        let (mut reader, mut was_read) = (Reader::new(&self.events, &mut buffer), false);
        while let Ok(event) = reader.next() {
            was_read |=
                event.file_name().is_some_and(|it| it.to_bytes() == self.input_name.as_bytes());
        }
        was_read
    }
}
