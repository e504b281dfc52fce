//! What the end-to-end tests share: a folder to work in, C programs, and the quickfuzz binary.
//!
//! A campaign gets a `--seed` wherever its cases decide the test. One that must go without, since a
//! seed turns guidance and adaptation off, gets many times the tries that it needs.

#![allow(dead_code, reason = "each test binary uses its own part of this")]

use std::ffi::OsStr;
use std::fmt;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

/// Reached only by a test that has failed, however loaded the machine is.
const PATIENCE: Duration = Duration::from_secs(900);

/// A test's own temporary folder, in which quickfuzz runs.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::with_prefix("quickfuzz-test-").unwrap());
        fs::create_dir(folder.path("tmp")).unwrap();
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        let path = self.path(name);
        fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    pub fn read_text(&self, name: impl AsRef<Path>) -> String {
        String::from_utf8_lossy(&self.read(name)).into_owned()
    }

    pub fn read_json(&self, name: impl AsRef<Path>) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// The names in a subfolder, sorted.
    pub fn list(&self, name: impl AsRef<Path>) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(name))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
            .collect();
        names.sort();
        names
    }

    /// Writes a file, and the folders on the way to it.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Writes an executable `sh` script. One under `bin/` comes first on quickfuzz's `PATH`.
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        // A file that this process wrote could still be open in another test's forked child, which
        // makes running it fail with "text file busy". A copy made by `cp` cannot.
        let source = self.write(format!("{name}.source"), format!("#!/bin/sh\n{body}\n"));
        let path = self.path(name);
        succeed(Command::new("cp").args([&source, &path]));
        fs::remove_file(source).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// Compiles `tests/programs/NAME.c` with `cc` into this folder, where it is `./NAME`.
    pub fn compile(&self, name: &str) -> PathBuf {
        self.compile_with("cc", name, &[])
    }

    pub fn compile_with(&self, compiler: &str, name: &str, flags: &[&str]) -> PathBuf {
        let source = project().join(format!("tests/programs/{name}.c"));
        let program = self.path(name);
        let mut command = Command::new(compiler);
        succeed(command.args(["-g", "-o"]).args([&program, &source]).args(flags));
        program
    }

    /// The quickfuzz binary, set to run in this folder, and as `nobody` in place of root.
    pub fn unprivileged(&self) -> Command {
        const NOBODY: u32 = 65534;
        // The build folder may be out of another user's reach.
        succeed(Command::new("install").arg(env!("CARGO_BIN_EXE_quickfuzz")).arg(self.root()));
        let mut command = Command::new(self.path("quickfuzz"));
        command.current_dir(self.root()).env("TMPDIR", self.path("tmp"));
        if rustix::process::geteuid().is_root() {
            for name in [".", "tmp"] {
                fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o777)).unwrap();
            }
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// The quickfuzz binary, set to run in this folder with `tmp/` as its `TMPDIR`.
    pub fn command<S: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = S>) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_quickfuzz"));
        command.args(arguments);
        command
    }

    /// Any program, set to run as quickfuzz is.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let ours = [self.path("bin"), project().join(".tools/bin")];
        let path = env::join_paths(ours.into_iter().chain(env::split_paths(&inherited))).unwrap();
        let mut command = Command::new(program);
        command
            .current_dir(self.root())
            .env("PATH", path)
            .env("TMPDIR", self.path("tmp"))
            .stdin(Stdio::null());
        command
    }

    /// Starts quickfuzz with a command line that is split as a shell would split it.
    pub fn start(&self, line: &str) -> Running {
        Running::start(&mut self.command(shell_words::split(line).unwrap()))
    }

    /// Runs quickfuzz to its end: `folder.quickfuzz("gif './reader @@' -t 10 --json")`.
    pub fn quickfuzz(&self, line: &str) -> Finished {
        self.start(line).finish()
    }
}

/// A started process, which is killed if its test ends first.
pub struct Running {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Running {
    /// Collects the output in files, so that a process left behind cannot block the test.
    pub fn start(command: &mut Command) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let writer = |file: &NamedTempFile| File::options().append(true).open(file).unwrap();
        command.stdout(writer(&stdout)).stderr(writer(&stderr));
        let child = command.spawn().unwrap();
        Self { child, stdout, stderr }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn stderr_so_far(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap()).into_owned()
    }

    pub fn finish(mut self) -> Finished {
        wait_until("the process ends", || self.child.try_wait().unwrap().is_some());
        Finished {
            code: self.child.wait().unwrap().code(),
            stdout: String::from_utf8_lossy(&fs::read(&self.stdout).unwrap()).into_owned(),
            stderr: self.stderr_so_far(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// How a process ended. Its checks print all of this when they fail.
pub struct Finished {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        Running::start(command).finish()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// Checks that `text` is on standard output or standard error.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.mentions(text), "expected {text:?}\n{self}");
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.mentions(text), "did not expect {text:?}\n{self}");
        self
    }

    /// All of standard output, as one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{self}"))
    }

    fn mentions(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "exit code: {:?}", self.code)?;
        write!(formatter, "stdout:\n{}stderr:\n{}", self.stdout, self.stderr)
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !has_happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// Whether the process exists and is no zombie: in a container, orphans may never be reaped.
pub fn is_alive(pid: u32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat"))
        .is_ok_and(|stat| !stat.rsplit(") ").next().unwrap().starts_with('Z'))
}

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[track_caller]
fn succeed(command: &mut Command) {
    Finished::of(command).exits(0);
}
