//! The folder that a target runs in.
//!
//! All work goes through descriptors and follows no link, since the target controls the contents.

use std::ffi::{CStr, CString};
use std::fs::{self, File};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, FileType, FlockOperation, Mode, OFlags, RawDir, SeekFrom};
use rustix::io::Errno;

use super::{drivers, libraries};

pub(super) const PREFIX: &str = "quickfuzz-scratch-";

pub(super) struct Scratch {
    path: PathBuf,
    folder: OwnedFd,
    /// Device and inode, which tell whether `path` still leads here.
    identity: (u64, u64),
    /// The input file as we made it.
    input: Option<Stamp>,
}

/// What tells a file that a run has left alone, but for its contents.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    inode: u64,
    links: u64,
    mode: u32,
    owner: (u32, u32),
}

impl Stamp {
    fn of(file: &File) -> io::Result<Self> {
        let found = file.metadata()?;
        let owner = (found.uid(), found.gid());
        Ok(Self { inode: found.ino(), links: found.nlink(), mode: found.mode(), owner })
    }
}

impl Scratch {
    /// Makes a folder, which is locked, and so not stale, for as long as this value lives.
    pub(super) fn create(parent: &Path) -> io::Result<Self> {
        let private = fs::Permissions::from_mode(0o700);
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX).permissions(private);
        loop {
            // Until it is locked, another campaign may take it for stale and remove it.
            match Self::join(&builder.tempdir_in(parent)?.keep()) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                result => return result,
            }
        }
    }

    /// Opens a folder, and adds a lock of our own to it.
    pub(super) fn join(path: &Path) -> io::Result<Self> {
        let scratch = Self::open(path)?;
        // Where locks do not work, none can be taken to call the folder stale either.
        let _ = rustix::fs::flock(&scratch.folder, FlockOperation::LockShared);
        path.symlink_metadata().map(|_| scratch)
    }

    fn open(path: &Path) -> io::Result<Self> {
        let folder = File::from(open_folder(CWD, path)?);
        let metadata = folder.metadata()?;
        Ok(Self {
            path: path.into(),
            folder: folder.into(),
            identity: (metadata.dev(), metadata.ino()),
            input: None,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves the folder with nothing in it but a file `name` that holds `input`.
    pub(super) fn reset(&mut self, name: &str, input: &[u8]) -> io::Result<()> {
        let found = self.path.symlink_metadata()?;
        if (found.dev(), found.ino()) != self.identity {
            return Err(io::Error::other("it was replaced"));
        }
        if found.mode() & 0o7777 != 0o700 {
            rustix::fs::fchmod(&self.folder, Mode::RWXU)?;
        }
        // Writing over the old file takes a third of the time of making a new one.
        if let Some(file) = self.sole_input(name) {
            file.write_all_at(input, 0)?;
            return file.set_len(input.len() as u64);
        }
        self.empty(None)?;
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let file =
            File::from(rustix::fs::openat(&self.folder, name, flags, Mode::from_raw_mode(0o644))?);
        self.input = Some(Stamp::of(&file)?);
        file.write_all_at(input, 0)
    }

    /// Removes all but the latest input, and opens that, if it is as we made it.
    fn sole_input(&self, name: &str) -> Option<File> {
        let stamp = self.input?;
        self.empty(Some(name)).ok()?;
        let flags = OFlags::WRONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::openat(&self.folder, name, flags, Mode::empty()).ok()?);
        (Stamp::of(&file).ok()? == stamp).then_some(file)
    }

    pub(super) fn open_input(&self, name: &str) -> io::Result<OwnedFd> {
        Ok(rustix::fs::openat(&self.folder, name, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())?)
    }

    /// `None` for anything but a regular file.
    pub(super) fn open_output(&self, name: &str) -> Option<File> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::openat(&self.folder, name, flags, Mode::empty()).ok()?);
        file.metadata().ok()?.is_file().then_some(file)
    }

    /// Bytes in use on the folder's whole file system, which is quick to learn.
    pub(super) fn file_system_usage(&self) -> u64 {
        let space = rustix::fs::fstatvfs(&self.folder);
        space.map_or(0, |space| space.f_blocks.saturating_sub(space.f_bfree) * space.f_frsize)
    }

    /// Bytes that the readable contents take up, which needs a walk.
    pub(super) fn usage(&self) -> u64 {
        let mut bytes = 0;
        let mut folders = vec![self.path.clone()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let Ok(metadata) = entry.metadata() else {
                    continue;
                };
                bytes += metadata.blocks() * 512;
                folders.extend(metadata.is_dir().then(|| entry.path()));
            }
        }
        bytes
    }

    pub(super) fn remove(self) -> io::Result<()> {
        libraries::remove_all(&self.path);
        drivers::remove(&self.path);
        let emptied = rustix::fs::fchmod(&self.folder, Mode::RWXU)
            .map_err(io::Error::from)
            .and_then(|()| self.empty(None));
        // The target may have put a link or a new folder in its place.
        fs::remove_file(&self.path).or_else(|_| fs::remove_dir_all(&self.path)).and(emptied)
    }

    /// Full subfolders are moved up here instead of being descended into, so that no depth of
    /// nesting can exhaust the stack, the descriptors or the length of a path.
    fn empty(&self, kept: Option<&str>) -> io::Result<()> {
        let mut full = remove_entries(&self.folder, kept)?;
        let mut moved = 0_u64;
        while let Some(name) = full.pop() {
            let subfolder = open_folder(&self.folder, &name)?;
            for inner in remove_entries(&subfolder, None)? {
                let new_name = loop {
                    moved += 1;
                    let name = CString::new(moved.to_string())?;
                    if rustix::fs::statat(&self.folder, &name, AtFlags::SYMLINK_NOFOLLOW).is_err() {
                        break name;
                    }
                };
                rustix::fs::renameat(&subfolder, &inner, &self.folder, &new_name)?;
                full.push(new_name);
            }
            rustix::fs::unlinkat(&self.folder, &name, AtFlags::REMOVEDIR)?;
        }
        Ok(())
    }
}

fn open_folder(parent: impl AsFd, name: impl rustix::path::Arg) -> io::Result<OwnedFd> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(rustix::fs::openat(parent, name, flags, Mode::empty())?)
}

/// Removes all that `folder` holds but its full subfolders, which it makes accessible and returns.
/// A regular file named `kept` stays too.
fn remove_entries(folder: &OwnedFd, kept: Option<&str>) -> io::Result<Vec<CString>> {
    rustix::fs::seek(folder, SeekFrom::Start(0))?;
    let mut buffer = [MaybeUninit::uninit(); 8192];
    let mut entries = RawDir::new(folder, &mut buffer);
    let mut full = Vec::new();
    while let Some(entry) = entries.next().transpose()? {
        let name = entry.file_name();
        let is_kept = entry.file_type() == FileType::RegularFile
            && kept.is_some_and(|kept| kept.as_bytes() == name.to_bytes());
        if !is_kept && name != c"." && name != c".." && !try_remove(folder, name)? {
            rustix::fs::chmodat(folder, name, Mode::RWXU, AtFlags::empty())?;
            full.push(name.to_owned());
        }
    }
    Ok(full)
}

/// False for a folder that is not empty. A mount point is an error, and so is never entered.
fn try_remove(folder: &OwnedFd, name: &CStr) -> io::Result<bool> {
    let result = match rustix::fs::unlinkat(folder, name, AtFlags::empty()) {
        Err(Errno::ISDIR) => rustix::fs::unlinkat(folder, name, AtFlags::REMOVEDIR),
        result => result,
    };
    match result {
        Ok(()) | Err(Errno::NOENT) => Ok(true),
        Err(Errno::NOTEMPTY | Errno::EXIST) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

/// Removes this user's scratch folders that no process holds. Failing to is no reason to stop.
pub(super) fn remove_stale(parent: &Path) {
    let is_ours = |metadata: fs::Metadata| metadata.uid() == rustix::process::geteuid().as_raw();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(is_ours)
            && let Ok(scratch) = Scratch::open(&entry.path())
            && rustix::fs::flock(&scratch.folder, FlockOperation::NonBlockingLockExclusive).is_ok()
        {
            let _ = scratch.remove();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_scratch_folders_that_nobody_holds_are_stale() {
        let parent = tempfile::tempdir().unwrap();
        let live = Scratch::create(parent.path()).unwrap();
        let [stale, other] =
            [&format!("{PREFIX}stale"), "other"].map(|name| parent.path().join(name));
        for path in [&stale, &other] {
            fs::create_dir_all(path.join("a/b")).unwrap();
        }
        remove_stale(parent.path());
        assert!(!stale.exists());
        assert!(live.path().exists() && other.exists());
    }
}
