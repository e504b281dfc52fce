//! Has runs load the heap guard, and fetches its reports.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::libraries;
use crate::exec::guard::{REPORT_NAME, protocol};
use crate::exec::{HeapGuard, Target};

/// Several processes may each report, but the first one counts.
const MOST_REPORT_BYTES: u64 = 32 << 10;

/// The guard's files, for a target that can have it.
#[derive(Clone)]
pub(super) struct Guard {
    pub(super) library: PathBuf,
    report: PathBuf,
    /// Whether a fork guards as many blocks as a fresh process does.
    pub(super) is_thorough: bool,
}

impl Guard {
    pub(super) fn of(target: &Target, scratch: &Path) -> io::Result<Option<Self>> {
        let is_thorough = target.heap_guard == HeapGuard::Always;
        match target.can_be_guarded().then(|| libraries::GUARD.file(scratch)) {
            Some(Some(library)) => {
                Ok(Some(Self { library, report: scratch.join(REPORT_NAME), is_thorough }))
            }
            Some(None) if is_thorough => {
                Err(io::Error::other("no folder lets the heap guard be written and loaded"))
            }
            _ => Ok(None),
        }
    }

    /// The variable that sends its reports to where [`add_report`] looks.
    pub(super) fn report_variable(&self) -> (&'static str, &[u8]) {
        (protocol::REPORT, self.report.as_os_str().as_bytes())
    }
}

/// Adds the latest run's report, if it has left one, to its `output`.
pub(super) fn add_report(scratch: &Path, output: &mut Vec<u8>) {
    // The target may have put anything there.
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    let opened = File::options().read(true).custom_flags(flags).open(scratch.join(REPORT_NAME));
    if let Ok(file) = opened {
        output.extend(output.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
        // What has been read before a failure is kept.
        let _ = file.take(MOST_REPORT_BYTES).read_to_end(output);
    }
}
