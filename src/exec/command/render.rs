//! Fills in a command's placeholders, for the kernel or for a shell.

use std::path::Path;

use super::placeholder::{self, INPUT, OPTIONS, OUTPUT};
use super::syntax::{self, Quoting, quote};
use super::{Command, environment, shell};
use crate::exec::guard::protocol::REPORT;

/// What `@out@` is called in the scratch folder.
pub(crate) const OUTPUT_NAME: &str = "quickfuzz-output";

/// Stands on both sides of a shell variable's name, in a word that is yet to be quoted. No word
/// holds a NUL.
const AROUND_VARIABLE: char = '\0';

/// A command without placeholders.
pub(in crate::exec) struct Filled {
    /// The program, then its arguments.
    pub(in crate::exec) words: Vec<String>,
    pub(in crate::exec) env: Vec<(String, String)>,
}

/// What the marks stand for in one run.
struct Values<'a> {
    input: &'a str,
    output: &'a str,
    /// These may have marks of their own.
    options: &'a [String],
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
        let values = Values { input: &input, output: OUTPUT_NAME, options: &self.options };
        let filled = self.without_defaults().fill(&values);
        self.render(&filled, &input, |word| quote(word).into_owned())
    }

    /// Without our own options for the sanitizers.
    pub(crate) fn without_defaults(&self) -> Self {
        let mut command = self.clone();
        command.env.retain(|name, value| !environment::is_our_default(name, value));
        command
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

    /// The same command with the heap guard, for a [script](Command::script_line) that has the paths
    /// of the library and of the file for its report in these variables.
    pub(crate) fn guarded_by(mut self, library: &str, report: &str) -> Self {
        let libraries = self.env.remove("LD_PRELOAD").into_iter().chain([variable(library)]);
        self.env.insert("LD_PRELOAD".to_owned(), Vec::from_iter(libraries).join(" "));
        self.env.insert(REPORT.to_owned(), variable(report));
        self
    }

    /// The same command, for a script that has the path of its call's driver in this variable.
    pub(crate) fn driven_by(mut self, driver: &str) -> Self {
        self.call.iter_mut().for_each(|call| call.driver = vec![variable(driver)]);
        self
    }

    /// The command as it runs with `scratch` for its scratch folder.
    pub(in crate::exec) fn in_scratch(&self, scratch: &str, input_name: &str) -> Filled {
        let [input, output] = &paths_in(scratch, input_name);
        let mut filled = self.fill(&Values { input, output, options: &self.options });
        if !self.env.contains_key("TMPDIR") {
            filled.env.push(("TMPDIR".to_owned(), scratch.to_owned()));
        }
        filled
    }

    /// The words of [`Command::in_scratch`], with these `options` in place of its own.
    pub(in crate::exec) fn words_in_scratch(
        &self,
        options: &[String],
        scratch: &str,
        input_name: &str,
    ) -> Vec<String> {
        let [input, output] = &paths_in(scratch, input_name);
        self.words(&Values { input, output, options })
    }

    fn fill(&self, values: &Values<'_>) -> Filled {
        let env = self.env.iter().map(|(name, value)| (name.clone(), values.in_word(value)));
        Filled { words: self.words(values), env: env.collect() }
    }

    fn words(&self, values: &Values<'_>) -> Vec<String> {
        let script = shell::inline_script(&self.program, &self.args);
        let mut words: Vec<_> = self.valgrind.iter().chain([&self.program]).cloned().collect();
        if !self.places_options() {
            words.extend(values.options());
        }
        for (index, arg) in self.args.iter().enumerate() {
            match arg.as_str() {
                _ if script == Some(index) => words.push(values.in_script(arg)),
                OPTIONS => words.extend(values.options()),
                _ => words.push(values.in_word(arg)),
            }
        }
        words.extend(self.call.iter().flat_map(|call| call.words(values.input)));
        words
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

fn paths_in(scratch: &str, input_name: &str) -> [String; 2] {
    [input_name, OUTPUT_NAME].map(|name| format!("{scratch}/{name}"))
}

impl Values<'_> {
    fn options(&self) -> impl Iterator<Item = String> {
        let inner = Values { options: &[], ..*self };
        self.options.iter().map(move |option| inner.in_word(option))
    }

    fn of(&self, mark: &str) -> String {
        match mark {
            INPUT => self.input.to_owned(),
            OUTPUT => self.output.to_owned(),
            OPTIONS => self.options().collect::<Vec<_>>().join(" "),
            _ => "@".to_owned(),
        }
    }

    fn in_word(&self, word: &str) -> String {
        placeholder::replace(word, |_, mark| self.of(mark))
    }

    /// In the script of `sh -c` a path or an option is quoted, so that it stays one word whatever
    /// it holds.
    fn in_script(&self, script: &str) -> String {
        placeholder::replace(script, |offset, mark| {
            let quoted = |text: String| quote_in_script(&text, syntax::quoting_at(script, offset));
            match mark {
                OPTIONS => self.options().map(quoted).collect::<Vec<_>>().join(" "),
                _ => quoted(self.of(mark)),
            }
        })
    }
}

fn quote_in_script(text: &str, quoting: Quoting) -> String {
    let render = |(index, part): (usize, &str)| match (index % 2, quoting) {
        (0, _) if part.is_empty() && !text.is_empty() => String::new(),
        (0, _) => syntax::quote_within(part, quoting),
        (_, Quoting::Single) => variable(part),
        (_, Quoting::Double) => format!("\"'{}'\"", variable(part)),
        (_, Quoting::Bare | Quoting::Escaped) => format!("'{}'", variable(part)),
    };
    text.split(AROUND_VARIABLE).enumerate().map(render).collect()
}
