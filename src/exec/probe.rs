//! What this machine offers, for `doctor` and for warnings.

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use rustix::fs::{Access, StatVfsMountFlags};

use super::supervisor::SCRATCH_LIMIT;
use crate::linux;

/// The kernel's Landlock version, or `None` if it has none or has it turned off.
pub(crate) fn landlock_abi() -> Option<u32> {
    linux::landlock_abi()
}

/// What the sandbox cannot do on this kernel, as a sentence for a warning.
pub(crate) fn sandbox_gap() -> Option<&'static str> {
    Some(match landlock_abi() {
        None => "this kernel has no Landlock (Linux 5.13), so the target runs without a sandbox",
        Some(..=2) => {
            "this kernel's sandbox cannot stop the target from truncating files (Linux 6.2), \
             using TCP (6.7) or sending signals (6.12)"
        }
        Some(3) => {
            "this kernel's sandbox cannot stop the target from using TCP (Linux 6.7) or sending \
             signals (6.12)"
        }
        Some(4 | 5) => {
            "this kernel's sandbox cannot stop the target from sending signals (Linux 6.12)"
        }
        Some(_) => return None,
    })
}

/// Where the kernel sends core dumps. A leading `|` means a handler program, which is skipped.
pub(crate) fn core_pattern() -> Option<String> {
    let pattern = fs::read_to_string("/proc/sys/kernel/core_pattern").ok()?;
    Some(pattern.trim_end().to_owned())
}

/// Where scratch folders go: `TMPDIR` if set, else memory-backed storage if it will do, else `/tmp`.
pub(crate) fn scratch_parent() -> PathBuf {
    let chosen = env::var_os("TMPDIR").and_then(|folder| std::path::absolute(folder).ok());
    chosen.unwrap_or_else(|| {
        let memory = Path::new("/dev/shm");
        if suits_scratch(memory) { memory.into() } else { "/tmp".into() }
    })
}

/// Containers often give `/dev/shm` 64 MiB and `noexec`, which would change what targets do.
fn suits_scratch(folder: &Path) -> bool {
    let cores = thread::available_parallelism().map_or(1, usize::from) as u64;
    rustix::fs::access(folder, Access::WRITE_OK).is_ok()
        && rustix::fs::statvfs(folder).is_ok_and(|space| {
            !space.f_flag.contains(StatVfsMountFlags::NOEXEC)
                && space.f_bavail.saturating_mul(space.f_frsize) >= (cores + 1) * SCRATCH_LIMIT
        })
}
