//! Knows the programs that a tracer would harm.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use object::{Object, ObjectSection, ReadCache};
use rustix::process::{self, Pid};

use crate::exec::command::find_in_file;

/// The shared runtimes that hold LeakSanitizer.
const LEAK_CHECKERS: [&str; 5] =
    ["libasan.so", "liblsan.so", "libhwasan.so", "libclang_rt.asan", "libclang_rt.hwasan"];

/// A run that builds programs and starts them would fill the cache.
const MOST_KNOWN: usize = 1024;

#[derive(Clone, Copy)]
pub(super) enum Tolerance {
    Bears,
    /// LeakSanitizer traces the program's threads itself, and ends it with an error if it cannot.
    ChecksLeaks,
    /// The kernel has ignored its setuid bit or the like, because it is traced (execve(2)).
    LosesPrivileges,
}

/// By device, inode and time of the last change.
#[derive(Default)]
pub(super) struct Programs(HashMap<(u64, u64, i64, i64), Tolerance>);

impl Programs {
    /// Of the program that `process` has just loaded.
    pub(super) fn tolerance(&mut self, process: Pid) -> Tolerance {
        let link = format!("/proc/{process}/exe");
        let file = match fs::metadata(&link) {
            Ok(file) => file,
            // It may be run but not read, as some setuid programs are.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                return Tolerance::LosesPrivileges;
            }
            Err(_) => return Tolerance::Bears,
        };
        if self.0.len() >= MOST_KNOWN {
            self.0.clear();
        }
        let version = (file.dev(), file.ino(), file.ctime(), file.ctime_nsec());
        match *self.0.entry(version).or_insert_with(|| inspect(link.as_ref(), &file)) {
            Tolerance::Bears if preloads_leak_checker(process) => Tolerance::ChecksLeaks,
            tolerance => tolerance,
        }
    }
}

fn inspect(program: &Path, file: &Metadata) -> Tolerance {
    if would_gain_privileges(program, file) {
        Tolerance::LosesPrivileges
    } else if has_leak_checker(program).unwrap_or(false) {
        Tolerance::ChecksLeaks
    } else {
        Tolerance::Bears
    }
}

fn would_gain_privileges(program: &Path, file: &Metadata) -> bool {
    let (user, group) = (process::geteuid(), process::getegid());
    // A tracer that is root takes nothing away, and in the sandbox nothing is to be had anyway.
    let is_at_stake = !user.is_root() && !rustix::thread::no_new_privs().unwrap_or(false);
    is_at_stake
        && ((file.mode() & libc::S_ISUID != 0 && file.uid() != user.as_raw())
            || (file.mode() & libc::S_ISGID != 0 && file.gid() != group.as_raw())
            || rustix::fs::getxattr(program, "security.capability", &mut [0_u8; 64]).is_ok())
}

/// This happens within a run's time, so a large program is read whole only if it has the section
/// from which a sanitizer's static runtime starts.
fn has_leak_checker(program: &Path) -> Option<bool> {
    let file = ReadCache::new(File::open(program).ok()?);
    let elf = object::File::parse(&file).ok()?;
    let names = elf.section_by_name(".dynstr").and_then(|section| section.data().ok());
    let may_hide_one =
        elf.section_by_name(".preinit_array").is_some() || elf.sections().next().is_none();
    let signs = [r"LeakSanitizer has\x20encountered", r"lib[al]san\.so\.[0-9]"];
    Some(
        names.is_some_and(names_leak_checker)
            || (may_hide_one && find_in_file(program, signs).contains(&true)),
    )
}

fn preloads_leak_checker(process: Pid) -> bool {
    let variables = fs::read(format!("/proc/{process}/environ")).unwrap_or_default();
    let variables = variables.split(|&byte| byte == 0);
    variables.filter_map(|entry| entry.strip_prefix(b"LD_PRELOAD=")).any(names_leak_checker)
}

fn names_leak_checker(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    LEAK_CHECKERS.iter().any(|name| text.contains(name))
}
