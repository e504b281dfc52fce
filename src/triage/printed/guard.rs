//! The heap guard's reports, which `preload/guard/report.rs` writes.

use std::fs;

use crate::exec::guard::protocol::{ALLOCATED, FREED, HAPPENED, HEADING};
use crate::stack::{self, Address, Frame};

/// A stack that the report lacks is empty.
#[derive(Default)]
pub(in crate::triage) struct Report {
    /// Such as `reads 3 bytes past a 16-byte block`.
    pub deed: String,
    /// A damaged canary does not tell where it happened.
    pub happened: Vec<Frame>,
    pub allocated: Vec<Frame>,
    pub freed: Vec<Frame>,
}

impl Report {
    /// The one with which `text` begins.
    pub(in crate::triage) fn read(text: &str) -> Self {
        let mut lines = text.lines();
        let heading = lines.next().and_then(|line| line.split_once(HEADING)?.1.split_once(": "));
        let lines = lines.take_while(|line| !line.contains(HEADING));
        let stack = |title: &str| {
            let frames = lines.clone().skip_while(|&line| line != title).skip(1);
            let frames = frames.map_while(|line| line.strip_prefix("    #"));
            let addresses: Vec<_> = frames.take(super::MOST_FRAMES).filter_map(address).collect();
            stack::resolve_all(&addresses)
        };
        Self {
            deed: heading.map(|(_, deed)| deed.to_owned()).unwrap_or_default(),
            happened: stack(HAPPENED),
            allocated: stack(ALLOCATED),
            freed: stack(FREED),
        }
    }
}

/// `None` for code that is in no file.
fn address(frame: &str) -> Option<Address> {
    let (path, offset) = frame.split_once(' ')?.1.rsplit_once("+0x")?;
    // The loader knows a library by the name of a link, and a tracer by that of the file.
    let real = fs::canonicalize(path).ok().and_then(|it| it.into_os_string().into_string().ok());
    let offset = u64::from_str_radix(offset, 16).ok()?;
    Some(Address { module: real.unwrap_or_else(|| path.to_owned()), offset })
}
