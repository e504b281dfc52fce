//! The words, variables and sandbox that a run is started with.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::{env, io, mem};

use super::guard::Guard;
use super::{drivers, libraries, sandbox};
use crate::exec::call::Runtime;
use crate::exec::channel::{Failure, Setup, Stage};
use crate::exec::{Command, Mode, method};
use crate::linux::{CStrings, Launch, affinity};

/// The target in the form that the kernel takes, prepared once for all runs.
pub(super) struct Program {
    /// With the options that `words` hold.
    command: Command,
    scratch: String,
    input_name: String,
    words: CStrings,
    env: CStrings,
    /// The heap guard, and the variables of a fresh process that has it.
    guard: Option<(Guard, CStrings)>,
    cwd: CString,
    sandbox: Option<OwnedFd>,
}

impl Program {
    pub(super) fn new(setup: &Setup, scratch: &Path, mode: Mode) -> Result<Self, Failure> {
        let target = &setup.target;
        let folder = scratch
            .to_str()
            .ok_or_else(|| Stage::Scratch.failed(io::ErrorKind::InvalidFilename))?;
        let mut command = target.command_for(mode, &setup.given_up);
        drivers::install(&mut command, scratch, Runtime::driver)
            .map_err(|it| Stage::Start.failed(it))?;
        let filled = command.in_scratch(folder, &target.input_name);
        let cwd = target.command.cwd.as_deref().unwrap_or(scratch).as_os_str().to_owned();

        let mut variables: BTreeMap<_, _> = env::vars_os().collect();
        variables.insert("PWD".into(), cwd.clone());
        variables.extend(filled.env.into_iter().map(|(name, value)| (name.into(), value.into())));
        let env = variables
            .into_iter()
            .map(|(name, value)| [name.into_vec(), value.into_vec()].join(&b'='));

        let sandbox = target.sandbox.then(|| sandbox::prepare(scratch, &target.allow_write));
        let mut program = Self {
            command,
            scratch: folder.to_owned(),
            input_name: target.input_name.clone(),
            words: CStrings::new(filled.words)?,
            env: CStrings::new(env)?,
            guard: None,
            cwd: CString::new(cwd.into_vec()).map_err(io::Error::from)?,
            sandbox: sandbox.transpose().map_err(|error| Stage::Sandbox.failed(error))?.flatten(),
        };
        // A loader that cannot use the library would complain of it in the target's output.
        if target.sandbox && method::preload_obstacle(&target.command).is_none() {
            program.redirect_temporary_files(scratch)?;
        }
        if let Some(guard) = Guard::of(target, scratch)? {
            program.prepare_guard(guard)?;
        }
        Ok(program)
    }

    fn redirect_temporary_files(&mut self, scratch: &Path) -> io::Result<()> {
        let Some(library) = libraries::TEMPORARY.file(scratch) else { return Ok(()) };
        self.preload(&library)?;
        self.set(libraries::SCRATCH_VARIABLE, scratch.as_os_str().as_bytes())
    }

    fn prepare_guard(&mut self, guard: Guard) -> io::Result<()> {
        let plain = CStrings::new(self.env.iter())?;
        self.preload(&guard.library)?;
        let (name, path) = guard.report_variable();
        self.set(name, path)?;
        self.guard = Some((guard, mem::replace(&mut self.env, plain)));
        Ok(())
    }

    fn preload(&mut self, library: &Path) -> io::Result<()> {
        let libraries = [self.get("LD_PRELOAD"), library.as_os_str().as_bytes()].join(&b' ');
        self.set("LD_PRELOAD", libraries.trim_ascii_start())?;
        // GCC's ASan wants to be the first library.
        self.prepend("ASAN_OPTIONS", "verify_asan_link_order=0:")
    }

    pub(super) fn guard(&self) -> Option<&Guard> {
        self.guard.as_ref().map(|(guard, _)| guard)
    }

    /// `launch` with the heap guard, if it `is_guarded` and can be.
    pub(super) fn guarding<'a>(&'a self, launch: Launch<'a>, is_guarded: bool) -> Launch<'a> {
        match self.guard.as_ref().filter(|_| is_guarded) {
            Some((_, env)) => Launch { env, ..launch },
            None => launch,
        }
    }

    /// The program and its arguments, for a run with these `options`.
    pub(super) fn words_with(&self, options: &[String]) -> Vec<String> {
        self.command.words_in_scratch(options, &self.scratch, &self.input_name)
    }

    /// Holds for the launches from now on.
    pub(super) fn set_options(&mut self, options: &[String]) -> io::Result<()> {
        if self.command.options != options {
            self.words = CStrings::new(self.words_with(options))?;
            self.command.options = options.to_vec();
        }
        Ok(())
    }

    /// Has the command's call made by the driver that serves. Gives its runtime.
    pub(super) fn serve_calls(&mut self) -> io::Result<Option<Runtime>> {
        drivers::install(&mut self.command, self.scratch.as_ref(), Runtime::server)?;
        self.words = CStrings::new(self.words_with(&self.command.options))?;
        Ok(self.command.call.as_ref().map(|call| call.runtime))
    }

    pub(super) fn argument_count(&self) -> usize {
        self.words.iter().skip(1).count()
    }

    pub(super) fn launch<'a>(&'a self, stdio: [BorrowedFd<'a>; 3]) -> Launch<'a> {
        let Self { words, env, cwd, sandbox, .. } = self;
        let sandbox = sandbox.as_ref().map(AsFd::as_fd);
        Launch {
            words,
            env,
            cwd,
            stdio,
            passed: &[],
            sandbox,
            is_traced: false,
            cores: affinity::allowed(),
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

    /// Puts `defaults` before a variable's value, where the user's options override them.
    pub(super) fn prepend(&mut self, name: &str, defaults: &str) -> io::Result<()> {
        self.set(name, [defaults.as_bytes(), self.get(name)].concat())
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
