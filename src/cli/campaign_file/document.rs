//! The layout of a campaign file: what stands at its top, and what in a target's table.

use std::path::PathBuf;
use std::time::Duration;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Fault;
use super::keys::{self, Entry, Setting};
use crate::cli::Error;
use crate::cli::UsageError;
use crate::cli::args::RunArgs;
use crate::cli::catalogue::Catalogue;
use crate::cli::values;
use crate::exec::{self, CommandError};

/// The keys that are no options of `run`, or mean more than there.
const TOP_KEYS: [&str; 3] = ["targets", "duration", "outdir"];
const TARGET_KEYS: [&str; 4] = ["command", "formats", "format", "share"];

const A_TARGET: &str = "write each target as a table [targets.NAME], with `formats` and `command`";

const LONGEST_NAME: usize = 64;

#[derive(Default)]
pub(super) struct Document {
    pub duration: Option<Duration>,
    pub outdir: Option<PathBuf>,
    /// The options for all targets.
    pub defaults: Vec<Setting>,
    /// In the file's order.
    pub targets: Vec<Section>,
}

/// One target's table.
#[derive(Default)]
pub(super) struct Section {
    pub name: String,
    pub at: usize,
    /// Never empty.
    pub formats: Vec<String>,
    pub share: f64,
    /// The arguments of `run` that give it, and where it stands.
    command: Option<(Vec<String>, usize)>,
    settings: Vec<Setting>,
}

impl Document {
    pub(super) fn parse(text: &str, catalogue: &Catalogue) -> Result<Self, Fault> {
        let table = DeTable::parse(text).map_err(|error| syntax(text, &error))?;
        let mut document = Self { defaults: vec![Setting::keep_going()], ..Self::default() };
        for entry in entries(table.get_ref()) {
            match &*entry.key {
                "targets" => {
                    let targets = entry.value.as_table().ok_or_else(|| entry.fault(A_TARGET))?;
                    let sections = entries(targets).map(|it| Section::parse(&it, catalogue));
                    document.targets = sections.collect::<Result<_, _>>()?;
                }
                "target" => return Err(entry.fault(A_TARGET)),
                "duration" => {
                    let duration = values::duration(&entry.text()?);
                    document.duration = Some(duration.map_err(|why| entry.bad_value(why))?);
                }
                "outdir" => document.outdir = Some(entry.text()?.into()),
                key if TARGET_KEYS.contains(&key) => {
                    return Err(entry.fault(format!("`{key}` belongs to one target; {A_TARGET}")));
                }
                _ => document.defaults.push(Setting::parse(&entry, &TOP_KEYS)?),
            }
        }
        if document.targets.is_empty() {
            return Err(Fault { at: None, message: format!("there is no target; {A_TARGET}") });
        }
        Ok(document)
    }
}

impl Section {
    fn parse(target: &Entry<'_>, catalogue: &Catalogue) -> Result<Self, Fault> {
        let table = target.value.as_table().ok_or_else(|| target.fault(A_TARGET))?;
        let name = target.written.to_owned();
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.+".contains(&byte);
        let starts_well = name.starts_with(|first: char| first.is_ascii_alphanumeric());
        if !starts_well || name.len() > LONGEST_NAME || !name.bytes().all(is_plain) {
            return Err(target.fault(format!(
                "{name:?} becomes a folder's name; use up to {LONGEST_NAME} letters, digits and \
                 `-_.+`, and start with a letter or a digit"
            )));
        }
        let mut section = Self { name, at: target.at, share: 1.0, ..Self::default() };
        for entry in entries(table) {
            section.take(&entry, catalogue)?;
        }
        let lacks = |key: &str| target.fault(format!("the target `{}` needs {key}", section.name));
        match (&section.formats[..], &section.command) {
            ([], _) => Err(lacks("`formats`, such as [\"gif\", \"png\"]")),
            (_, None) => Err(lacks("a `command`, such as \"giffix @@\"")),
            _ => Ok(section),
        }
    }

    fn take(&mut self, entry: &Entry<'_>, catalogue: &Catalogue) -> Result<(), Fault> {
        match &*entry.key {
            "command" => {
                let words = match entry.value {
                    DeValue::Array(_) => [vec!["--".to_owned()], entry.texts()?].concat(),
                    _ if entry.text()?.starts_with('-') => {
                        return Err(entry.bad_value("it must start with the program"));
                    }
                    _ => vec![entry.text()?],
                };
                self.command = Some((words, entry.at));
            }
            "formats" | "format" => {
                for name in entry.texts()?.iter().flat_map(|names| names.split(',')) {
                    let format = catalogue
                        .spelling(name.trim())
                        .map_err(|it| entry.fault(it.to_string()))?;
                    if !self.formats.iter().any(|known| known == format) {
                        self.formats.push(format.to_owned());
                    }
                }
            }
            "share" => {
                let share = entry.text()?.parse().ok().filter(|it| (0.001..=1000.0).contains(it));
                self.share =
                    share.ok_or_else(|| entry.bad_value("write a number from 0.001 to 1000"))?;
            }
            key if TOP_KEYS.contains(&key) => {
                return Err(entry.fault(format!(
                    "`{key}` is for the whole campaign, so put it above the first table{}",
                    if key == "duration" { "; `share` sets a target's part of it" } else { "" }
                )));
            }
            _ => self.settings.push(Setting::parse(entry, &TARGET_KEYS)?),
        }
        Ok(())
    }

    /// What `run` would be given for one of its formats.
    pub(super) fn arguments(&self, format: &str, defaults: &[Setting]) -> Result<RunArgs, Fault> {
        let settings: Vec<_> = defaults.iter().chain(&self.settings).collect();
        let options = settings.iter().enumerate().filter(|&(at, setting)| {
            !settings[at + 1..].iter().any(|later| later.replaces(setting))
        });
        let options = options.flat_map(|(_, setting)| &setting.words).map(|word| &**word);
        let command = self.command.iter().flat_map(|(words, _)| words).map(|word| &**word);
        keys::parse_run(format, options.chain(command)).map_err(|why| Fault::at(self.at, why))
    }

    /// Gives the error back if it lies with this machine, such as a missing program, and else the
    /// place in the file that is at fault.
    pub(super) fn blame(&self, error: Error) -> Result<Error, Fault> {
        let line_of = |keys: &[&str]| {
            self.settings.iter().find(|it| keys.contains(&&*it.key)).map(|it| it.at)
        };
        let at = match &error {
            Error::Model(_) => line_of(&["only", "without", "weight"]),
            Error::Usage(UsageError::StartWithoutDescription(_)) => line_of(&["start"]),
            Error::Pattern(_) => line_of(&["crash-output"]),
            Error::Exec(exec::Error::Command(CommandError::Alternatives { .. }))
            | Error::Usage(UsageError::AutoOnWrapper | UsageError::AutoWithoutSandbox) => {
                line_of(&["vary"])
            }
            Error::Exec(exec::Error::InputName(_)) => line_of(&["name"]),
            Error::Exec(exec::Error::Command(
                CommandError::Empty
                | CommandError::UnclosedQuote
                | CommandError::Nul
                | CommandError::OptionsInVariable
                | CommandError::ShellOperator { .. }
                | CommandError::InputRedirection,
            ))
            | Error::Usage(UsageError::NoCommand(_)) => self.command.as_ref().map(|&(_, at)| at),
            Error::Usage(UsageError::AutoWithoutLandlock) => return Ok(error),
            Error::Usage(_) => None,
            _ => return Ok(error),
        };
        Err(Fault::at(at.unwrap_or(self.at), error.to_string()))
    }
}

/// In the order in which they are written.
fn entries<'a>(table: &'a DeTable<'a>) -> impl Iterator<Item = Entry<'a>> {
    let entry = |(key, value): (&'a Spanned<_>, &'a Spanned<_>)| {
        let written: &'a std::borrow::Cow<'a, str> = key.get_ref();
        Entry::new(written, key.span().start, value.get_ref())
    };
    let mut entries: Vec<_> = table.iter().map(entry).collect();
    entries.sort_by_key(|entry| entry.at);
    entries.into_iter()
}

/// Word processors and web pages bring characters that look right and are not.
fn syntax(text: &str, error: &toml::de::Error) -> Fault {
    let at = error.span().map(|span| span.start);
    let line = at.and_then(|at| text.split('\n').nth(super::text_file::line_of(text, at) - 1));
    let hint = line.unwrap_or_default().chars().find_map(|letter| match letter {
        '‘' | '’' | '“' | '”' | '„' => {
            Some("; the line has curly quotes, so type straight ones")
        }
        '\u{a0}' | '\u{200b}' | '\u{202f}' | '\u{3000}' | '\u{feff}' => {
            Some("; the line has an invisible character or a special space, so type it again")
        }
        '`' => Some("; backquotes are Markdown, and no part of the file"),
        '\\' => Some("; in 'single quotes', a backslash is an ordinary character"),
        _ => None,
    });
    Fault { at, message: format!("{}{}", error.message().trim_end(), hint.unwrap_or_default()) }
}
