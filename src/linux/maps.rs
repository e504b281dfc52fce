//! What a process has mapped, from `/proc/PID/maps`.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;

use rustix::process::Pid;

pub(crate) struct Mapping {
    pub range: Range<u64>,
    pub is_readable: bool,
    pub is_code: bool,
    /// Whether other processes see what is written to it.
    pub is_shared: bool,
    pub start_in_file: u64,
    /// Empty for anonymous memory, or a name such as `[stack]`.
    pub path: String,
}

/// In the order of their addresses.
pub(crate) fn read(process: Pid) -> io::Result<Vec<Mapping>> {
    // The file tells no size, so `fs::read` would begin with many small reads.
    let mut maps = Vec::with_capacity(16 << 10);
    File::open(format!("/proc/{process}/maps"))?.take(u64::MAX).read_to_end(&mut maps)?;
    Ok(String::from_utf8_lossy(&maps).lines().filter_map(Mapping::parse).collect())
}

impl Mapping {
    /// Reads "START-END MODE OFFSET DEVICE INODE PATH".
    fn parse(line: &str) -> Option<Self> {
        let hex = |text| u64::from_str_radix(text, 16).ok();
        let mut fields = line.splitn(6, ' ');
        let (start, end) = fields.next()?.split_once('-')?;
        let mode = fields.next()?;
        Some(Self {
            range: hex(start)?..hex(end)?,
            is_readable: mode.contains('r'),
            is_code: mode.contains('x'),
            is_shared: mode.contains('w') && mode.ends_with('s'),
            start_in_file: hex(fields.next()?)?,
            path: fields.nth(2).unwrap_or_default().trim_start().to_owned(),
        })
    }

    pub(crate) fn is_file(&self) -> bool {
        self.path.starts_with('/')
    }

    /// Whether it is backed by memory alone. The kernel names shared memory as it names files.
    pub(crate) fn is_anonymous(&self) -> bool {
        let shared = ["/memfd:", "/dev/zero", "/SYSV", "/anon_hugepage"];
        !self.is_file() || shared.iter().any(|name| self.path.starts_with(name))
    }
}
