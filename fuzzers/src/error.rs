//! Why there is no mutator, or no mutant.

use std::io;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use crate::Kind;

/// A mutator's program is not installed.
#[derive(Debug, Clone, thiserror::Error)]
#[error(
    "{kind} is not on PATH: {}, or use the built-in mutator with `-a havoc`",
    self.how_to_install()
)]
pub struct Missing {
    pub(crate) kind: Kind,
}

impl Missing {
    /// What the user can do to get the program.
    pub fn how_to_install(&self) -> &'static str {
        match self.kind {
            Kind::Havoc => "nothing needs installing",
            Kind::Radamsa => "build it from https://gitlab.com/akihe/radamsa",
            Kind::Zzuf => "install it with `apt install zzuf`",
            Kind::Honggfuzz => "build it from https://github.com/google/honggfuzz",
        }
    }
}

/// Why one request got no mutant. Later requests may well succeed.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The program could not be started or read.
    #[error("it could not be run: {0}")]
    Io(Arc<io::Error>),
    /// The program reported a failure, or died.
    #[error("it ended with {0}")]
    Ended(ExitStatus),
    /// The program ended before it had given every mutant of a batch.
    #[error("it ended before it had mutated every file")]
    Incomplete,
    /// The program was killed for taking longer than this.
    #[error("it did not finish within {0:?}")]
    TimedOut(Duration),
    /// The program was killed for writing more bytes than this.
    #[error("it wrote more than {0} bytes")]
    Flooded(usize),
    /// The caller no longer wanted the mutant.
    #[error("it was cancelled")]
    Cancelled,
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(Arc::new(error))
    }
}

impl From<rustix::io::Errno> for Failure {
    fn from(errno: rustix::io::Errno) -> Self {
        io::Error::from(errno).into()
    }
}
