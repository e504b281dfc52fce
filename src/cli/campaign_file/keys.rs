//! Turns one key of a campaign file into an option of `run`.

use std::fmt::Display;

use clap::{Args, Command, FromArgMatches};
use toml::de::DeValue;

use super::Fault;
use crate::cli::args::RunArgs;
use crate::cli::spelling::nearest;

/// The options that a target adds to those at the top of the file. Any other it replaces.
const ADDITIVE: [&str; 4] = ["env", "weight", "allow-write", "skip-frame"];

/// A key and its value.
pub(super) struct Entry<'a> {
    pub written: &'a str,
    /// With hyphens for underscores.
    pub key: String,
    pub at: usize,
    pub value: &'a DeValue<'a>,
}

/// An option that `run` accepts.
pub(super) struct Setting {
    pub key: String,
    pub at: usize,
    pub words: Vec<String>,
}

impl<'a> Entry<'a> {
    pub(super) fn new(written: &'a str, at: usize, value: &'a DeValue<'a>) -> Self {
        Self { written, key: written.replace('_', "-"), at, value }
    }

    pub(super) fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::at(self.at, message)
    }

    pub(super) fn bad_value(&self, why: impl Display) -> Fault {
        self.fault(format!("bad value for `{}`: {why}", self.written))
    }

    pub(super) fn text(&self) -> Result<String, Fault> {
        self.text_of(self.value)
    }

    /// A single value, the items of a list, or a table's entries as `NAME=VALUE`.
    pub(super) fn texts(&self) -> Result<Vec<String>, Fault> {
        match self.value {
            DeValue::Array(items) => {
                items.iter().map(|item| self.text_of(item.get_ref())).collect()
            }
            DeValue::Table(table) if ADDITIVE.contains(&&*self.key) => (table.iter())
                .map(|(name, value)| {
                    Ok(format!("{}={}", name.get_ref(), self.text_of(value.get_ref())?))
                })
                .collect(),
            _ => Ok(vec![self.text()?]),
        }
    }

    fn text_of(&self, value: &DeValue<'_>) -> Result<String, Fault> {
        match value {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map(|number| number.to_string())
                .map_err(|why| self.bad_value(why)),
            DeValue::Float(number) => Ok(number.as_str().to_owned()),
            other => {
                Err(self
                    .bad_value(format!("write a string or a number, and no {}", other.type_str())))
            }
        }
    }
}

impl Setting {
    /// A night should not end at its first finding.
    pub(super) fn keep_going() -> Self {
        Self { key: "keep-going".to_owned(), at: 0, words: vec!["--keep-going".to_owned()] }
    }

    /// `others` are further keys that the user may have meant.
    pub(super) fn parse(entry: &Entry<'_>, others: &[&str]) -> Result<Self, Fault> {
        let (key, run) = (&entry.key, run());
        let Some(option) = run.get_arguments().find(|option| option.get_long() == Some(key)) else {
            let known = run.get_arguments().filter_map(clap::Arg::get_long);
            let advice = nearest(key, others.iter().copied().chain(known)).map_or_else(
                || "the keys are the long options in `quickfuzz run --help`".to_owned(),
                |near| format!("did you mean `{near}`?"),
            );
            return Err(entry.fault(format!("there is no key {:?}; {advice}", entry.written)));
        };
        let words = match (option.get_action(), entry.value.as_bool()) {
            (clap::ArgAction::Append, _) => {
                entry.texts()?.iter().map(|it| format!("--{key}={it}")).collect()
            }
            (clap::ArgAction::Set, _) => vec![format!("--{key}={}", entry.text()?)],
            (_, Some(true)) => vec![format!("--{key}")],
            (_, Some(false)) if key == "sandbox" => vec!["--no-sandbox".to_owned()],
            (_, Some(false)) => Vec::new(),
            (_, None) => return Err(entry.bad_value("write true or false, without quotes")),
        };
        if words.is_empty() && ["action", "fail-on"].contains(&&**key) {
            return Err(entry.bad_value("the list is empty"));
        }
        parse_run("format", words.iter().map(|word| &**word)).map_err(|why| entry.fault(why))?;
        Ok(Self { key: key.clone(), at: entry.at, words })
    }

    pub(super) fn replaces(&self, earlier: &Self) -> bool {
        self.key == earlier.key && !ADDITIVE.contains(&&*self.key)
    }
}

/// Gives clap's objection on one line, without its advice on the command line.
pub(super) fn parse_run<'a>(
    format: &'a str,
    words: impl Iterator<Item = &'a str>,
) -> Result<RunArgs, String> {
    let matches = run().try_get_matches_from(["run", format].into_iter().chain(words));
    matches.and_then(|matches| RunArgs::from_arg_matches(&matches)).map_err(|error| {
        let text = error.to_string();
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let lines = lines.take_while(|it| !it.starts_with("Usage:") && !it.starts_with("For more"));
        lines
            .collect::<Vec<_>>()
            .join(" ")
            .trim_start_matches("error: ")
            .replacen("for '--", "for '", 1)
    })
}

fn run() -> Command {
    RunArgs::augment_args(Command::new("run"))
}
