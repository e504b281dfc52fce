//! The user's command, made to mean the same from any folder.

mod alternatives;
mod environment;
mod modes;
mod paths;
mod placeholder;
mod program;
mod rebase;
mod render;
mod runtime;
mod shell;
mod syntax;
#[cfg(test)]
mod tests;
mod tool_options;
mod user_options;
mod watch;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::CommandError;
use super::call::Call;
pub(crate) use alternatives::split_alternatives;
use paths::UserFolder;
use program::Harness;
pub(super) use program::find_in_file;
pub(crate) use render::OUTPUT_NAME;
pub(crate) use watch::FileWatch;

/// Following children reaches the program behind a wrapper.
const VALGRIND_OPTIONS: &str = "--quiet --error-exitcode=99 --exit-on-first-error=yes \
    --trace-children=yes --vgdb=no --num-callers=64 --fullpath-after= \
    --show-leak-kinds=definite --errors-for-leak-kinds=definite";

/// A program with its arguments, variables and working folder.
///
/// In the arguments and variables, `@@` stands for the input's path, `@out@` for a scratch path to
/// write to, and `@at@` for one `@`. In the arguments, `@vary@` stands for the options.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Command {
    /// Absolute, but with links kept: virtual environments and multi-call binaries go by them.
    pub program: String,
    pub args: Vec<String>,
    /// Those of one case. Without a `@vary@` they come before the arguments.
    #[serde(skip)]
    pub options: Vec<String>,
    /// What is set on top of the inherited environment, which may hold secrets and is never stored.
    pub env: BTreeMap<String, String>,
    /// `None` for the scratch folder.
    pub cwd: Option<PathBuf>,
    /// The words that come before the program to run it under Valgrind, or none.
    pub valgrind: Vec<String>,
    /// The function that the program, a runtime, is to call on the input.
    pub call: Option<Call>,
    /// The existing files that the arguments name.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

impl Command {
    /// Splits `line` as a shell would, and goes on as [`Command::from_words`].
    pub(crate) fn parse(
        line: &str,
        env: &[(String, String)],
        cwd: Option<&Path>,
    ) -> Result<Self, CommandError> {
        Self::from_words(&syntax::split(line)?, env, cwd)
    }

    /// Resolves `[VAR=value...] PROGRAM ARGS` against this process's folder and environment.
    ///
    /// `env` and `cwd` are the values of `--env` and `--cwd`.
    pub(crate) fn from_words(
        words: &[String],
        env: &[(String, String)],
        cwd: Option<&Path>,
    ) -> Result<Self, CommandError> {
        let here = env::current_dir()
            .map_err(|source| CommandError::Folder { path: ".".into(), source })?;
        Self::resolve(words, env, cwd, &here)
    }

    fn resolve(
        words: &[String],
        env: &[(String, String)],
        cwd: Option<&Path>,
        here: &Path,
    ) -> Result<Self, CommandError> {
        let mut given: BTreeMap<_, _> = env.iter().cloned().collect();
        let assignments: Vec<_> = words.iter().map_while(|word| syntax::assignment(word)).collect();
        let (name, args) = words[assignments.len()..].split_first().ok_or(CommandError::Empty)?;
        given.extend(assignments.iter().map(|&(name, value)| (name.into(), value.into())));

        let mut folder = UserFolder::new(here, cwd.is_none())?;
        let args: &Vec<_> = &args.iter().map(|arg| folder.escape_in(arg)).collect();
        let cwd = cwd.map(|cwd| folder.absolute(cwd)).transpose()?.map(PathBuf::from);
        let env = environment::complete(given, name, args, &folder)?;
        let program =
            program::find(name, &environment::search_path(&env), &folder, cwd.as_deref())?;
        let args = folder.resolve_arguments(&program, args);
        Ok(Self { program, args, env, cwd, files: folder.into_named_files(), ..Self::default() })
    }

    /// Makes every run one under Valgrind's Memcheck, which may look for leaks too.
    pub(crate) fn use_valgrind(&mut self, finds_leaks: bool) -> Result<(), CommandError> {
        let search_path = environment::search_path(&self.env);
        let program = program::search("valgrind", &search_path).ok_or(CommandError::NoValgrind)?;
        let leaks = if finds_leaks { "--leak-check=full" } else { "--leak-check=no" };
        let options = VALGRIND_OPTIONS.split_whitespace().chain([leaks]).map(str::to_owned);
        self.valgrind = [program].into_iter().chain(options).collect();
        Ok(())
    }

    pub(crate) fn uses_valgrind(&self) -> bool {
        !self.valgrind.is_empty()
    }

    /// The program's absolute path.
    pub(crate) fn program(&self) -> &Path {
        Path::new(&self.program)
    }

    /// Whether the input arrives on standard input, for want of an `@@`.
    pub(crate) fn reads_stdin(&self) -> bool {
        let mut words = self.args.iter().chain(self.env.values());
        self.call.is_none() && !words.any(|word| placeholder::has_input(word))
    }

    /// Whether the program is built around `LLVMFuzzerTestOneInput`, with libFuzzer's `main`.
    pub(crate) fn is_libfuzzer_harness(&self) -> bool {
        matches!(program::harness(self.program()), Some(Harness::LibFuzzer))
    }

    /// Whether it is given `@out@` to write to.
    pub(crate) fn writes_file(&self) -> bool {
        let mut marks =
            self.args.iter().chain(self.env.values()).flat_map(|it| placeholder::marks(it));
        marks.any(|(_, mark)| mark == placeholder::OUTPUT)
    }

    /// Whether a `@vary@` tells where the options go.
    pub(crate) fn places_options(&self) -> bool {
        self.args.iter().any(|word| placeholder::has_options(word))
    }

    /// Starts watching the program and the files that its arguments name.
    pub(crate) fn watch_files(&self) -> FileWatch {
        FileWatch::new(self.files.iter().map(PathBuf::as_path).chain([self.program()]))
    }

    /// Whether a shell stands between us and the program under test, and so hides its signals.
    pub(crate) fn is_wrapped_in_shell(&self) -> bool {
        shell::wraps(&self.program, &self.args) || program::is_shell_script(self.program())
    }

    pub(super) fn check(&self) -> Result<(), CommandError> {
        let mut words = self.args.iter().chain(self.env.values());
        if words.any(|word| word.contains('\0')) {
            return Err(CommandError::Nul);
        }
        if self.env.values().any(|value| placeholder::has_options(value)) {
            return Err(CommandError::OptionsInVariable);
        }
        if let Some(path) = &self.cwd {
            // Going through `.` also proves that it is a folder, and that we may enter it.
            let entered = path.join(".").metadata();
            entered.map_err(|source| CommandError::Folder { path: path.clone(), source })?;
        }
        program::check(self.program(), &environment::search_path(&self.env))?;
        match self.reads_stdin().then(|| program::harness(self.program())).flatten() {
            Some(Harness::LibFuzzer) => {
                Err(CommandError::HarnessWithoutFile(self.program().into()))
            }
            Some(Harness::AflDriver) if self.args != ["-"] => {
                Err(CommandError::DriverWithoutDash(self.program().into()))
            }
            _ => Ok(()),
        }
    }
}
