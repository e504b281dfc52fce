//! Commands that start Python, Node or Java.

use std::path::Path;

use super::paths::UserFolder;
use super::{Command, placeholder, program};
use crate::exec::CommandError;
use crate::exec::call::{Call, Pass, Runtime};

/// A module with one of these is a file, even without a slash.
const EXTENSIONS: [&str; 4] = [".py", ".js", ".cjs", ".mjs"];

impl Command {
    /// Makes it call the function that `--call` names, as seen from the user's folder, `here`.
    pub(crate) fn set_call(&mut self, name: &str, here: &Path) -> Result<(), CommandError> {
        let parts = name.rsplit_once(':').filter(|it| !it.0.is_empty() && !it.1.is_empty());
        let (module, function) = parts.ok_or_else(|| CommandError::CallName(name.to_owned()))?;
        let runtime = self.runtime().ok_or(CommandError::NoRuntime)?;
        if self.args.iter().any(|word| placeholder::has_input(word)) {
            return Err(CommandError::InputInCall);
        }
        let folder = UserFolder::new(here, true)?;
        let path = folder.join(module);
        let is_file = module.starts_with(['.', '/', '~'])
            || (EXTENSIONS.iter().any(|it| module.ends_with(it)) && Path::new(&path).is_file());
        self.files.extend(is_file.then(|| path.clone().into()));
        self.call = Some(Call {
            runtime,
            folder: folder.join("."),
            module: if is_file { path } else { module.to_owned() },
            function: function.to_owned(),
            pass: Pass::default(),
            expected: Vec::new(),
            driver: Vec::new(),
        });
        Ok(())
    }

    /// Makes the call of `other`, if this is only its runtime. If this names a function of its own,
    /// that is called in the same way.
    pub(crate) fn take_over_call(&mut self, other: &Self) {
        let Some(theirs) = other.call.as_ref().filter(|it| self.runtime() == Some(it.runtime))
        else {
            return;
        };
        if let Some(ours) = &mut self.call {
            (ours.pass, ours.expected) = (theirs.pass, theirs.expected.clone());
        } else if self.is_bare_runtime() {
            self.call = Some(theirs.clone());
        }
    }

    /// The one that it starts, also through a launcher such as `uv run python`.
    fn runtime(&self) -> Option<Runtime> {
        Runtime::named(self.runtime_program()?)
    }

    /// The word that names that.
    pub(in crate::exec) fn runtime_program(&self) -> Option<&String> {
        [&self.program].into_iter().chain(&self.args).find(|word| Runtime::named(word).is_some())
    }

    /// Whether it is only a runtime with its options, and so waits to be told what to run.
    fn is_bare_runtime(&self) -> bool {
        Runtime::named(&self.program).is_some() && self.first_operand().is_none()
    }

    /// The runtime in which it runs a program of the user's. `None` if the input is that program.
    pub(crate) fn hosting_runtime(&self) -> Option<Runtime> {
        let has_program = self.first_operand().is_some_and(|it| !placeholder::has_input(it));
        let named = Runtime::named(&self.program).filter(|_| has_program);
        named.or_else(|| {
            program::interpreter(self.program()).iter().find_map(|it| Runtime::named(it))
        })
    }

    fn first_operand(&self) -> Option<&String> {
        let previous = [""].into_iter().chain(self.args.iter().map(String::as_str));
        let is_operand = |(word, previous): &(&String, &str)| {
            !word.starts_with('-') && !super::paths::PATH_LIST_OPTIONS.contains(previous)
        };
        self.args.iter().zip(previous).find(is_operand).map(|(word, _)| word)
    }
}
