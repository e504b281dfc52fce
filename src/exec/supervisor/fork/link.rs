//! A fork server's process, and the two pipes that lead to it.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::Pid;

use crate::exec::Status;
use crate::exec::supervisor::executor::{Executor, Exit};
use crate::exec::supervisor::program::Program;
use crate::exec::supervisor::tree::ProcessTree;
use crate::exec::supervisor::watch::Input;
use crate::input::Stimulus;
use crate::linux::{self, Launch};

/// How long a server may take over an answer that needs no work of the target's.
const PATIENCE: Duration = Duration::from_secs(3);

/// Where a server expects its descriptors.
pub(super) struct Wiring {
    pub(super) control: RawFd,
    pub(super) status: RawFd,
    pub(super) files: Vec<(File, RawFd)>,
    /// Whether its runs may be watched, which takes tracing the server.
    pub(super) may_be_traced: bool,
    /// What the tracer is to stop the program at, if that is not `main`.
    pub(super) stops_at: Option<Input>,
}

/// Messages either way are words of 32 bits.
pub(super) struct Link {
    pub(super) pid: Pid,
    pub(super) tree: Rc<ProcessTree>,
    control: File,
    status: File,
    /// Ends the server's process group with the supervisor, even if both that and the keeper get
    /// SIGKILL. AFL's runs are in that group, and have no parent-death signal.
    _tripwire: [OwnedFd; 2],
}

/// An engine whose one run is a server's start, up to its first word. So that start is under the
/// limits of any run.
pub(super) struct Boot<'a> {
    pub(super) program: &'a Program,
    pub(super) wiring: &'a Wiring,
    pub(super) tree: &'a Rc<ProcessTree>,
    pub(super) link: Option<Link>,
}

impl Link {
    pub(super) fn send(&mut self, word: u32) -> io::Result<()> {
        self.control.write_all(&word.to_ne_bytes())
    }

    pub(super) fn receive(&mut self) -> io::Result<u32> {
        let mut word = [0; 4];
        self.read_exact(&mut word)?;
        Ok(u32::from_ne_bytes(word))
    }

    /// The next word, if it is here already.
    pub(super) fn try_receive(&mut self) -> io::Result<Option<u32>> {
        let mut word = [0; 4];
        match self.status.read(&mut word) {
            Ok(4) => Ok(Some(u32::from_ne_bytes(word))),
            Ok(_) => Err(ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Readable once a word has come, or the server has gone.
    pub(super) fn pipe(&self) -> BorrowedFd<'_> {
        self.status.as_fd()
    }
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let deadline = Instant::now() + PATIENCE;
        while let Some(rest) = deadline.checked_duration_since(Instant::now()) {
            // A traced server gets nowhere unless its stops are served.
            while self.tree.next_ended()?.is_some() {}
            let fds = [self.pipe(), self.tree.notifier()];
            let mut fds = fds.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            poll(&mut fds, Some(&Timespec::try_from(rest).map_err(io::Error::other)?))?;
            if !fds[0].revents().is_empty() {
                break;
            }
            self.tree.clear_notice();
        }
        self.status.read(buffer)
    }
}

impl Executor for Boot<'_> {
    fn start(&mut self, _input: Stimulus<'_>, stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        let (their_control, control) = pipe_with(PipeFlags::CLOEXEC)?;
        let (status, their_status) = pipe_with(PipeFlags::CLOEXEC)?;
        for ours in [&control, &status] {
            fcntl_setfl(ours, OFlags::NONBLOCK)?;
        }
        let mut passed = vec![
            (their_control.as_fd(), self.wiring.control),
            (their_status.as_fd(), self.wiring.status),
        ];
        passed.extend(self.wiring.files.iter().map(|(file, number)| (file.as_fd(), *number)));
        let launch = Launch { passed: &passed, ..self.program.launch(stdio) };
        let pid = self.tree.tracer.borrow_mut().launch(launch, self.wiring.may_be_traced)?;
        if let Some(input) = &self.wiring.stops_at {
            self.tree.tracer.borrow_mut().await_touch(pid, input.clone());
        }
        self.link = Some(Link {
            pid,
            tree: Rc::clone(self.tree),
            control: control.into(),
            status: status.into(),
            _tripwire: linux::kill_group_on_close(pid)?,
        });
        Ok(())
    }

    fn pipe(&self) -> Option<BorrowedFd<'_>> {
        self.link.as_ref().map(Link::pipe)
    }

    fn hear(&mut self) -> io::Result<Option<Exit>> {
        Ok(Some(Exit { status: Status::Exit(0), peak_memory: 0 }))
    }

    fn leader(&mut self) -> io::Result<Option<Pid>> {
        Ok(self.link.as_ref().map(|link| link.pid))
    }

    fn processes(&self) -> Vec<Pid> {
        self.tree.unspared()
    }

    fn finish(&mut self) -> io::Result<()> {
        Ok(())
    }
}
