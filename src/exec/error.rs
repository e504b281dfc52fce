//! Why a target cannot be run. Names are shown quoted and escaped, so they are safe in a terminal.

use std::io;
use std::path::PathBuf;

use super::Engine;

/// A fault in the command that the user gave.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    #[error("the command names no program; give one, as in 'giffix @@'")]
    Empty,
    #[error("the command has a quote that is never closed")]
    UnclosedQuote,
    #[error("the command or its environment holds a NUL byte, which no program can be given")]
    Nul,
    #[error(
        "no shell runs the command, so its `{operator}` would not work; \
         use this in its place: -- bash -o pipefail -c {quoted}"
    )]
    ShellOperator { operator: String, quoted: String },
    #[error("no shell runs the command; leave out `< @@`, and the input arrives on standard input")]
    InputRedirection,
    #[error("--vary {line:?} {why}")]
    Alternatives { line: String, why: &'static str },
    #[error("@vary@ stands in a variable, but only arguments can vary; put it among those")]
    OptionsInVariable,
    #[error("{0:?} is not the name of an environment variable; use VAR=VALUE")]
    VariableName(String),
    #[error("{0:?} is not valid UTF-8, so a finding could not record it; rename it")]
    NotUnicode(PathBuf),
    #[error("cannot use {path:?} as the working folder: {source}")]
    Folder { path: PathBuf, source: io::Error },
    #[error("program {0:?} was not found on PATH; install it, or give its path")]
    NotOnPath(String),
    #[error("program {0:?} was not found on PATH; for the one in this folder, put ./ before it")]
    OnlyInFolder(String),
    #[error("program {0:?} was not found; check its path, or build it first")]
    Missing(PathBuf),
    #[error("{0:?} is not a program but a folder or a device")]
    NotAFile(PathBuf),
    #[error("program {0:?} is not executable; run `chmod +x` on it, or put its interpreter first")]
    NotExecutable(PathBuf),
    #[error("script {0:?} has no #! line; add one, or put its interpreter first")]
    NoInterpreter(PathBuf),
    #[error("script {0:?} has Windows line endings, which break its #! line; convert them")]
    CarriageReturn(PathBuf),
    #[error(
        "script {script:?} needs the interpreter {interpreter:?}, which is missing or not \
         executable; install it, or correct the #! line"
    )]
    BadInterpreter { script: PathBuf, interpreter: String },
    #[error(
        "{0:?} is a libFuzzer harness: without a file it would ignore the input and fuzz by \
         itself; add @@ to the command"
    )]
    HarnessWithoutFile(PathBuf),
    #[error(
        "{0:?} has AFL++'s driver, which would ignore the input when a finding is run again; \
         give it - as its one argument"
    )]
    DriverWithoutDash(PathBuf),
    #[error("--call {0:?} names no function; write MODULE:FUNCTION, or for Java CLASS:METHOD")]
    CallName(String),
    #[error(
        "with --call, the command is the runtime and nothing else: python3, node, or \
         'java -cp lib.jar'"
    )]
    NoRuntime,
    #[error(
        "with --call the function gets the input, so leave out @@; --pass path gives it a file"
    )]
    InputInCall,
    #[error("valgrind was not found on PATH; install it, or leave out --valgrind")]
    NoValgrind,
}

/// A run that could not be made or finished.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// The stop flag was raised. The run has no outcome, and its processes are dead.
    #[error("the run was cut short")]
    Stopped,
    #[error(transparent)]
    Command(#[from] CommandError),
    #[error("--name {0:?} is not a file name; give one of 1 to 255 bytes, without a folder")]
    InputName(String),
    #[error("--allow-write {path:?}: {source}")]
    AllowWrite { path: PathBuf, source: io::Error },
    #[error("cannot start {program:?}: {source}{}", start_advice(.source))]
    Start { program: PathBuf, source: io::Error },
    #[error("--engine {engine} cannot run this target: {cause}; {}", engine_advice(*.engine))]
    Engine { engine: Engine, cause: String },
    #[error("cannot share memory with the target: {0}; --engine spawn needs none")]
    SharedMemory(io::Error),
    #[error("cannot use a scratch folder in {parent:?}: {source}; set TMPDIR to another place")]
    Scratch { parent: PathBuf, source: io::Error },
    #[error("cannot set up the sandbox: {0}; --no-sandbox runs the target without it")]
    Sandbox(io::Error),
    #[error("the process that supervises the target failed: {0}")]
    Supervisor(io::Error),
    #[error("this program cannot run targets, because its `main` skipped quickfuzz's entry point")]
    NoHook,
}

fn engine_advice(engine: Engine) -> &'static str {
    match engine {
        Engine::Afl => "build it with afl-clang-fast, or leave out --engine",
        Engine::Libfuzzer => "build it with -fsanitize=fuzzer, or leave out --engine",
        _ => "leave out --engine",
    }
}

fn start_advice(error: &io::Error) -> &'static str {
    match error.raw_os_error() {
        Some(libc::ENOENT) => "; the program, its loader or its working folder is missing",
        Some(libc::ENOEXEC) => "; it is damaged, or built for another kind of machine",
        Some(libc::ETXTBSY) => "; wait until its build has finished",
        _ => "",
    }
}
