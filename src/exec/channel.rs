//! The messages between a runner and its supervisor.
//!
//! The runner sends a [`Setup`], then [`Request`]s, and gets a [`Reply`] to each.
//! A frame is a JSON message and raw bytes (the input or the output), each after its length.

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::coverage::Reached;
use super::method::Method;
use super::{Comparison, Ending, Mode, Target, Trace};
use crate::input::{Conditions, Stimulus};

/// How often a waiting runner looks at its stop flag.
const STOP_CHECK: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

/// Most frames arrive in one read.
const READ_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) target: Target,
    /// Regular expressions. The first match of each is kept, however much output follows it.
    pub(super) landmarks: Vec<String>,
    pub(super) service: Option<Service>,
    pub(super) given_up: Vec<super::Shortcut>,
    /// Whether each [fuzzing run](Job::Fuzz) has breakpoints at the [new blocks](Probes::NewBlocks).
    pub(super) finds_blocks: bool,
}

/// The fork server that a supervisor is to keep.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Service {
    pub(super) method: Method,
    /// The runner's [`Map`](super::coverage::Map), if the method gives coverage.
    pub(super) map_id: Option<i32>,
}

/// Asks for one job, on the bytes that come with it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) timeout: Duration,
    pub(super) job: Job,
    #[serde(default, skip_serializing_if = "Conditions::is_plain")]
    pub(super) conditions: Conditions,
    /// Given if the run before is a witness to its new blocks: how many make a block seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) witnesses: Option<u8>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Job {
    /// A run in a fresh process.
    Fresh(Mode),
    /// A run in a fork, if a server can be had. The runner waits on this core.
    /// Getting the stack of a run that times out takes about 65 ms, and so is optional.
    Fuzz { core: Option<usize>, samples_hang: bool },
    /// A run in a fresh process, which is made only for what its breakpoints show. It shares this
    /// core with the runner, as it stops thousands of times.
    Survey { probes: Probes, core: Option<usize> },
    /// Only the start of a server.
    Probe,
}

/// Where a run has breakpoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Probes {
    /// At the blocks that have not been seen yet.
    NewBlocks,
    /// At all the others.
    KnownBlocks,
    Comparisons,
}

/// What a run's breakpoints have shown.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Sightings {
    pub(super) modules: Vec<Reached>,
    pub(super) comparisons: Vec<Comparison>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Reply {
    Ready {
        scratch: PathBuf,
    },
    /// The target's output comes with this. If a [dumped](Mode::Dumped) run has a trace, another
    /// frame follows with its core file.
    Finished(Finished),
    Probed {
        /// Why no server could be started.
        refusal: Option<String>,
        /// AFL++'s own dictionary for the program.
        tokens: Vec<Vec<u8>>,
    },
    /// The supervisor cannot go on.
    Failed(Failure),
    /// From the keeper: the supervisor got SIGKILL.
    Killed,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Finished {
    pub(super) ending: Ending,
    pub(super) elapsed: Duration,
    pub(super) is_forked: bool,
    /// How many hit counts the run has left in the map.
    pub(super) edges: Option<usize>,
    pub(super) is_watched: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) trace: Option<Trace>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) sightings: Option<Sightings>,
    /// Where standard error and the product's two parts begin in the frame's bytes.
    pub(super) parts: [usize; 3],
}

/// An [`io::Error`] on its way to the runner.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Failure {
    pub(super) stage: Stage,
    code: Option<i32>,
    message: String,
}

/// What the supervisor was doing when it failed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Stage {
    Scratch,
    Sandbox,
    Start,
    Supervise,
}

impl Request {
    pub(super) fn new(job: Job, input: Stimulus<'_>, timeout: Duration) -> Self {
        Self { timeout, job, conditions: input.conditions.clone(), witnesses: None }
    }
}

impl Job {
    pub(super) fn dumps_core(self) -> bool {
        matches!(self, Self::Fresh(Mode::Dumped))
    }
}

impl Finished {
    /// A run in a fresh process that nobody watched.
    pub(super) fn new(ending: Ending, elapsed: Duration) -> Self {
        let (edges, trace, sightings) = (None, None, None);
        Self {
            ending,
            elapsed,
            is_forked: false,
            edges,
            is_watched: false,
            trace,
            sightings,
            parts: [0; 3],
        }
    }
}

impl Stage {
    pub(super) fn failed(self, error: impl Into<io::Error>) -> Failure {
        let error = error.into();
        Failure { stage: self, code: error.raw_os_error(), message: error.to_string() }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Stage::Supervise.failed(error)
    }
}

impl Failure {
    pub(super) fn to_io_error(&self) -> io::Error {
        self.code
            .map_or_else(|| io::Error::other(self.message.clone()), io::Error::from_raw_os_error)
    }
}

/// One end of the socket.
pub(super) struct Channel {
    socket: BufReader<Socket>,
    frame: Vec<u8>,
}

/// A socket whose reads give up once a flag is raised.
struct Socket {
    stream: UnixStream,
    stop: Arc<AtomicBool>,
}

impl Channel {
    pub(super) fn new(stream: UnixStream) -> Self {
        Self::stoppable(stream, Arc::default())
    }

    /// A channel on which receiving fails once `stop` is raised.
    pub(super) fn stoppable(stream: UnixStream, stop: Arc<AtomicBool>) -> Self {
        let socket = BufReader::with_capacity(READ_BYTES, Socket { stream, stop });
        Self { socket, frame: Vec::new() }
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.socket.get_ref().stop.load(Ordering::Relaxed)
    }

    pub(super) fn send(&mut self, message: &impl Serialize, bytes: &[u8]) -> io::Result<()> {
        let message = serde_json::to_vec(message)?;
        self.frame.clear();
        for part in [&message, bytes] {
            let length = u32::try_from(part.len()).map_err(|_| ErrorKind::FileTooLarge)?;
            self.frame.extend(length.to_le_bytes());
            self.frame.extend_from_slice(part);
        }
        self.socket.get_mut().stream.write_all(&self.frame)
    }

    pub(super) fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<u8>)> {
        let message = serde_json::from_slice(&self.receive_part()?)?;
        Ok((message, self.receive_part()?))
    }

    fn receive_part(&mut self) -> io::Result<Vec<u8>> {
        let mut length = [0; 4];
        self.socket.read_exact(&mut length)?;
        let mut part = vec![0; u32::from_le_bytes(length) as usize];
        self.socket.read_exact(&mut part)?;
        Ok(part)
    }

    /// Tells the other end to finish.
    pub(super) fn close(&self) {
        // This fails only if the other end has already gone.
        let _ = self.socket.get_ref().stream.shutdown(Shutdown::Both);
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.get_ref().stream.as_fd()
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.stop.load(Ordering::Relaxed) {
            // A blocked `read` would also be woken, in vain, when the other end takes our message.
            if poll(&mut [PollFd::new(&self.stream, PollFlags::IN)], Some(&STOP_CHECK))? > 0 {
                return self.stream.read(buffer);
            }
        }
        Err(ErrorKind::ConnectionAborted.into())
    }
}
