//! The Landlock rules that keep a target from writing, connecting or signalling.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};

/// Devices that keep nothing of what is written to them.
const HARMLESS_DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// Builds as much of the ruleset as this kernel knows, or `None` if it has no Landlock.
///
/// Each run enters it for itself. The supervisor stays outside, where no run can signal it.
pub(super) fn prepare(scratch: &Path, allow_write: &[PathBuf]) -> io::Result<Option<OwnedFd>> {
    // Landlock demands this of an unprivileged process. Children inherit it.
    rustix::thread::set_no_new_privs(true)?;
    let writable = allow_write.iter().map(PathBuf::as_path).chain([scratch]);
    ruleset(writable).map(Into::into).map_err(io::Error::other)
}

fn ruleset<'a>(writable: impl Iterator<Item = &'a Path>) -> Result<RulesetCreated, RulesetError> {
    let write = AccessFs::from_write(ABI::V3);
    // Through a device node of its own making, root could write to a disk.
    let write_files = write & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    Ruleset::default()
        .handle_access(write)?
        .handle_access(AccessNet::BindTcp | AccessNet::ConnectTcp)?
        .scope(Scope::Signal)?
        .create()?
        .add_rules(path_beneath_rules(writable, write_files))?
        .add_rules(path_beneath_rules(HARMLESS_DEVICES, write_files))
}
