//! The seam between supervising a run and the way in which it is started.

use std::ffi::CString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::{collections::BTreeMap, env};

use rustix::process::Pid;

use super::sandbox;
use crate::target::channel::{Failure, Stage};
use crate::target::linux::{CStrings, Launch};
use crate::target::{Mode, Status, Target, seat};

/// A way of starting runs. Time, memory, output and the scratch folder are the supervisor's job.
pub(super) trait Engine {
    /// Starts a run on `input`, which is also in the scratch folder. A fork has the `stdio` that
    /// its server was started with.
    fn start(&mut self, input: &[u8], stdio: [BorrowedFd<'_>; 3]) -> io::Result<()>;

    /// Becomes readable when [`Engine::try_wait`] may have news.
    fn notifier(&self) -> BorrowedFd<'_>;

    /// How the run's first process ended, if it has.
    fn try_wait(&mut self) -> io::Result<Option<Exit>>;

    /// The processes that count against the run's limits.
    fn processes(&self) -> Vec<Pid>;

    /// Kills what is left of the run, and returns once it is gone.
    fn finish(&mut self) -> io::Result<()>;

    /// How many hit counts each run leaves in the runner's map.
    fn edges(&self) -> Option<usize> {
        None
    }

    /// Whether the next run is an old process that takes its input from shared memory.
    fn resumes_from_memory(&self) -> bool {
        false
    }
}

/// The end of a run's first process.
pub(super) struct Exit {
    pub(super) status: Status,
    /// Bytes resident at the peak, in it or in a child that it waited for. Zero if unknown.
    pub(super) peak_memory: u64,
}

/// The target in the form that the kernel takes, prepared once for all runs.
pub(super) struct Program {
    words: CStrings,
    env: CStrings,
    cwd: CString,
    sandbox: Option<OwnedFd>,
    is_traced: bool,
}

impl Program {
    pub(super) fn new(target: &Target, scratch: &Path, mode: Mode) -> Result<Self, Failure> {
        let folder = scratch
            .to_str()
            .ok_or_else(|| Stage::Scratch.failed(io::ErrorKind::InvalidFilename))?;
        let command = target.command.for_mode(mode).in_scratch(folder, &target.input_name);
        let cwd = target.command.cwd().unwrap_or(scratch).as_os_str().to_owned();

        let mut variables: BTreeMap<_, _> = env::vars_os().collect();
        variables.insert("PWD".into(), cwd.clone());
        variables.extend(command.env.into_iter().map(|(name, value)| (name.into(), value.into())));
        let env = variables
            .into_iter()
            .map(|(name, value)| [name.into_vec(), value.into_vec()].join(&b'='));

        let sandbox = target.sandbox.then(|| sandbox::prepare(scratch, &target.allow_write));
        Ok(Self {
            words: CStrings::new(command.words)?,
            env: CStrings::new(env)?,
            cwd: CString::new(cwd.into_vec()).map_err(io::Error::from)?,
            sandbox: sandbox.transpose().map_err(|error| Stage::Sandbox.failed(error))?.flatten(),
            is_traced: mode.is_traced(),
        })
    }

    pub(super) fn launch<'a>(&'a self, stdio: [BorrowedFd<'a>; 3]) -> Launch<'a> {
        let Self { words, env, cwd, sandbox, is_traced } = self;
        let sandbox = sandbox.as_ref().map(AsFd::as_fd);
        Launch {
            words,
            env,
            cwd,
            stdio,
            passed: &[],
            sandbox,
            is_traced: *is_traced,
            cores: seat::allowed(),
        }
    }

    /// A variable's value, which is empty if it is not set.
    pub(super) fn get(&self, name: &str) -> &[u8] {
        self.env.iter().find_map(|entry| value_of(entry, name)).unwrap_or_default()
    }

    pub(super) fn set(&mut self, name: &str, value: impl AsRef<[u8]>) -> io::Result<()> {
        self.env = CStrings::new(self.env.iter().filter(|entry| value_of(entry, name).is_none()))?;
        self.append(name, value)
    }

    /// Adds a variable after all others, even if one has the same name.
    pub(super) fn append(&mut self, name: &str, value: impl AsRef<[u8]>) -> io::Result<()> {
        let entry = [name.as_bytes(), value.as_ref()].join(&b'=');
        self.env = CStrings::new(self.env.iter().chain([entry.as_slice()]))?;
        Ok(())
    }
}

fn value_of<'a>(entry: &'a [u8], name: &str) -> Option<&'a [u8]> {
    entry.strip_prefix(name.as_bytes())?.strip_prefix(b"=")
}
