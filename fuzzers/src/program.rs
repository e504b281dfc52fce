//! Running an outside mutator, within limits of time and output.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::{self, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Access, MemfdFlags, access, memfd_create};
use rustix::io::Errno;
use rustix::process::{self, Pid, WaitId, WaitIdOptions};

use crate::group::Group;
use crate::{Failure, Kind, Missing};

/// Far above the usual tens of milliseconds, so that a loaded machine does not change a case.
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// How often a silent program's deadline and the cancel flag are looked at.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

/// The most that a mutant of `original` may hold. Radamsa has no such limit of its own.
pub(crate) fn output_limit(original: &[u8]) -> usize {
    original.len() * 4 + (1 << 20)
}

pub(crate) fn locate(kind: Kind) -> Result<PathBuf, Missing> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .filter_map(|folder| path::absolute(folder.join(kind.name())).ok())
        .find(|path| path.is_file() && access(path, Access::EXEC_OK).is_ok())
        .ok_or(Missing { kind })
}

pub(crate) struct Program {
    path: PathBuf,
    cancel: Arc<AtomicBool>,
    /// The groups that no run is using.
    groups: Mutex<Vec<Group>>,
}

impl Program {
    pub(crate) fn find(kind: Kind, cancel: Arc<AtomicBool>) -> Result<Self, Missing> {
        let path = locate(kind)?;
        Ok(Self { path, cancel, groups: Mutex::default() })
    }

    pub(crate) fn command(&self) -> Command {
        Command::new(&self.path)
    }

    /// Runs the program from standard input to standard output.
    pub(crate) fn filter(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Failure> {
        // A file, unlike a pipe, cannot block us when the program does not read it.
        let mut stdin = File::from(memfd_create("original", MemfdFlags::CLOEXEC)?);
        stdin.write_all(input)?;
        stdin.rewind()?;

        let mut running = self.start(self.command().args(arguments).stdin(stdin))?;
        let mut output = Vec::new();
        while running.read_more(&mut output, output_limit(input))? {}
        running.expect_success()?;
        Ok(output)
    }

    pub(crate) fn start(&self, command: &mut Command) -> Result<Running<'_>, Failure> {
        // A group of its own lets us kill its children too, and keeps Ctrl-C from reaching it.
        let idle = self.groups.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let group = idle.map_or_else(Group::new, Ok)?;
        command.stdout(Stdio::piped()).stderr(Stdio::null()).process_group(group.id().as_raw_pid());
        let mut child = command.spawn()?;
        Ok(Running {
            group: Some(group),
            groups: &self.groups,
            stdout: child.stdout.take().expect("standard output is piped"),
            child,
            deadline: Instant::now() + TIME_LIMIT,
            cancel: &self.cancel,
        })
    }
}

/// A started program. Dropping it kills its whole process group.
pub(crate) struct Running<'a> {
    child: Child,
    stdout: ChildStdout,
    deadline: Instant,
    cancel: &'a AtomicBool,
    /// `None` once it has gone back to `groups`.
    group: Option<Group>,
    groups: &'a Mutex<Vec<Group>>,
}

impl Running<'_> {
    /// Appends the next piece of the program's output, or gives `false` at its end.
    pub(crate) fn read_more(
        &mut self,
        output: &mut Vec<u8>,
        limit: usize,
    ) -> Result<bool, Failure> {
        self.wait_for_output()?;
        let mut piece = [0; 1 << 16];
        let length = match self.stdout.read(&mut piece) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(true),
            result => result?,
        };
        if output.len() + length > limit {
            return Err(Failure::Flooded(limit));
        }
        output.extend_from_slice(&piece[..length]);
        Ok(length > 0)
    }

    /// Grants the time limit anew, to a program that has just delivered part of a batch.
    pub(crate) fn renew_deadline(&mut self) {
        self.deadline = Instant::now() + TIME_LIMIT;
    }

    pub(crate) fn expect_success(mut self) -> Result<(), Failure> {
        let mut pause = Duration::from_micros(20);
        while !self.has_exited()? {
            self.check_patience()?;
            thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(20));
        }
        self.kill_group();
        match self.child.wait()? {
            status if status.success() => Ok(()),
            status => Err(Failure::Ended(status)),
        }
    }

    fn wait_for_output(&self) -> Result<(), Failure> {
        loop {
            self.check_patience()?;
            match poll(&mut [PollFd::new(&self.stdout, PollFlags::IN)], Some(&TICK)) {
                Ok(0) | Err(Errno::INTR) => {}
                Ok(_) => return Ok(()),
                Err(errno) => return Err(errno.into()),
            }
        }
    }

    fn check_patience(&self) -> Result<(), Failure> {
        if self.cancel.load(Ordering::Relaxed) {
            Err(Failure::Cancelled)
        } else if Instant::now() > self.deadline {
            Err(Failure::TimedOut(TIME_LIMIT))
        } else {
            Ok(())
        }
    }

    fn has_exited(&self) -> Result<bool, Errno> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = process::waitid(WaitId::Pid(Pid::from_child(&self.child)), peek)?;
        Ok(status.is_some())
    }

    fn kill_group(&mut self) {
        self.group.iter().for_each(Group::kill);
        // The program may have left its group. This fails only where nothing is left to kill.
        let _ = self.child.kill();
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.kill_group();
        let _ = self.child.wait();
        self.groups.lock().unwrap_or_else(PoisonError::into_inner).extend(self.group.take());
    }
}
