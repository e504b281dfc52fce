//! Fills in a command's placeholders, for the kernel or for a shell.

use std::path::Path;

use super::placeholder::{self, INPUT, OUTPUT};
use super::syntax::{self, Quoting, quote};
use super::{Command, shell};

/// What `@out@` is called in the scratch folder.
const OUTPUT_NAME: &str = "quickfuzz-output";

/// Stands on both sides of a shell variable's name, in a word that is yet to be quoted. No word
/// holds a NUL.
const AROUND_VARIABLE: char = '\0';

/// A command without placeholders.
pub(in crate::exec) struct Filled {
    /// The program, then its arguments.
    pub(in crate::exec) words: Vec<String>,
    pub(in crate::exec) env: Vec<(String, String)>,
}

impl Command {
    /// A shell line that runs the command on `input`, for a person to read and paste.
    ///
    /// It has every variable that [`Command::script_line`] has but our own sanitizer options, and
    /// `@out@` is a file in the folder that it runs in.
    pub(crate) fn shell_line(&self, input: &Path) -> String {
        let input = match self.cwd {
            Some(_) => std::path::absolute(input).unwrap_or_else(|_| input.into()),
            None => input.into(),
        };
        let input = input.to_string_lossy();
        let mut filled = self.fill(&input, OUTPUT_NAME);
        filled.env.retain(|(name, value)| !super::environment::is_our_default(name, value));
        self.render(&filled, &input, |word| quote(word).into_owned())
    }

    /// A line for a script whose `$variable` holds a scratch folder with the input in it, under
    /// `input_name`. The line enters the working folder and sets all that a run has, `TMPDIR` too.
    pub(crate) fn script_line(&self, variable: &str, input_name: &str) -> String {
        let scratch = self::variable(variable);
        let filled = self.in_scratch(&scratch, input_name);
        let line = self.render(&filled, &format!("{scratch}/{input_name}"), quote_around_variables);
        match self.cwd {
            Some(_) => line,
            None => format!("cd \"${variable}\" && {line}"),
        }
    }

    /// The command as it runs with `scratch` for its scratch folder.
    pub(in crate::exec) fn in_scratch(&self, scratch: &str, input_name: &str) -> Filled {
        let mut filled =
            self.fill(&format!("{scratch}/{input_name}"), &format!("{scratch}/{OUTPUT_NAME}"));
        if !self.env.contains_key("TMPDIR") {
            filled.env.push(("TMPDIR".to_owned(), scratch.to_owned()));
        }
        filled
    }

    fn fill(&self, input: &str, output: &str) -> Filled {
        let script = shell::inline_script(&self.program, &self.args);
        let fill = |word, is_script| fill_word(word, is_script, input, output);
        let args =
            self.args.iter().enumerate().map(|(index, arg)| fill(arg, script == Some(index)));
        Filled {
            words: self.valgrind.iter().chain([&self.program]).cloned().chain(args).collect(),
            env: self.env.iter().map(|(name, value)| (name.clone(), fill(value, false))).collect(),
        }
    }

    fn render(&self, filled: &Filled, input: &str, quote: impl Fn(&str) -> String) -> String {
        let cd = self.cwd.iter().map(|cwd| format!("cd {} &&", quote(&cwd.to_string_lossy())));
        // A name from a stored command may be anything. Quoted, it is at worst an unknown program.
        let env =
            filled.env.iter().map(|(name, value)| format!("{}={}", quote(name), quote(value)));
        let words = filled.words.iter().map(|word| quote(word));
        let stdin = format!("< {}", quote(if self.reads_stdin() { input } else { "/dev/null" }));
        cd.chain(env).chain(words).chain([stdin]).collect::<Vec<_>>().join(" ")
    }
}

/// What [`Command::script_line`] turns into the expansion of a shell variable.
pub(super) fn variable(name: &str) -> String {
    format!("{AROUND_VARIABLE}{name}{AROUND_VARIABLE}")
}

fn quote_around_variables(word: &str) -> String {
    let render = |(index, part): (usize, &str)| match index % 2 {
        1 if syntax::is_variable_name(part) => format!("\"${part}\""),
        _ if part.is_empty() && !word.is_empty() => String::new(),
        _ => quote(part).into_owned(),
    };
    word.split(AROUND_VARIABLE).enumerate().map(render).collect()
}

/// In the script of `sh -c` a path is quoted, so that it stays one word whatever it holds.
fn fill_word(word: &str, is_script: bool, input: &str, output: &str) -> String {
    placeholder::replace(word, |offset, mark| {
        let text = match mark {
            INPUT => input,
            OUTPUT => output,
            _ => "@",
        };
        if is_script { path_in_script(text, syntax::quoting_at(word, offset)) } else { text.into() }
    })
}

fn path_in_script(path: &str, quoting: Quoting) -> String {
    let Some(end) = path.rfind(AROUND_VARIABLE) else {
        return syntax::quote_within(path, quoting);
    };
    let (variable, rest) = path.split_at(end + 1);
    let folder = match quoting {
        Quoting::Single => variable.to_owned(),
        Quoting::Double => format!("\"'{variable}'\""),
        Quoting::Bare | Quoting::Escaped => format!("'{variable}'"),
    };
    folder + &syntax::quote_within(rest, quoting)
}
