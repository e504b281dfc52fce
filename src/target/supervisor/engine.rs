//! The seam between supervising a run and the way in which it is started.

use std::ffi::CString;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::{collections::BTreeMap, env};

use rustix::process::Pid;

use super::sandbox;
use crate::target::channel::{Failure, Stage};
use crate::target::linux::CStrings;
use crate::target::{Mode, Status, Target};

/// A way of starting runs. Time, memory, output and the scratch folder are the supervisor's job.
pub(super) trait Engine {
    /// Starts a run on the input that is in the scratch folder.
    fn start(&mut self, stdio: [BorrowedFd<'_>; 3]) -> io::Result<()>;

    /// Becomes readable when [`Engine::try_wait`] may have news.
    fn notifier(&self) -> BorrowedFd<'_>;

    /// How the run's first process ended, if it has.
    fn try_wait(&mut self) -> io::Result<Option<Exit>>;

    /// The processes that count against the run's limits.
    fn processes(&self) -> Vec<Pid>;

    /// Kills what is left of the run, and returns once it is gone.
    fn finish(&mut self) -> io::Result<()>;
}

/// The end of a run's first process.
pub(super) struct Exit {
    pub(super) status: Status,
    /// Bytes resident at the peak, in it or in a child that it waited for.
    pub(super) peak_memory: u64,
}

/// The target in the form that the kernel takes, prepared once for all runs.
pub(super) struct Program {
    pub(super) words: CStrings,
    pub(super) env: CStrings,
    pub(super) cwd: CString,
    pub(super) sandbox: Option<OwnedFd>,
    pub(super) is_traced: bool,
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
}
