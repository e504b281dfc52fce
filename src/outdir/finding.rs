//! What the folder of one finding holds.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use quickfuzz_formats::{Model, Tape};
use serde::{Deserialize, Serialize};

use super::{Entry, RECORD, Refusal, SCRIPT, script};
use crate::cases::{Action, Case, Recipe, Settings};
use crate::stack::{self, Frame};
use crate::target::{Engine, Signal, Target};
use crate::triage::{Kind, Repeats, Shrunk, Signature};

pub(crate) const OUTPUT: &str = "output.txt";
pub(crate) const VALUE: &str = "value.txt";
/// Named so that `minimized.*` matches the input alone.
pub(crate) const MINIMIZED_VALUE: &str = "minimized-value.txt";
pub(super) const MINIMIZED_TAPE: &str = "minimized-tape";
pub(crate) const TAPE: &str = "tape";

/// A damaged record must not overflow the clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(u32::MAX as u64);

/// Each rebuild may add an alias, and old builds do not come back.
const MOST_ALIASES: usize = 32;

/// The content of `finding.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub id: String,
    pub kind: Kind,
    pub signal: Option<Signal>,
    /// How the run ended, in words.
    pub outcome: String,
    pub signature: String,
    /// Its signatures in later builds of the target, the latest last.
    pub aliases: Vec<String>,
    /// Runs with any of its signatures, in all campaigns.
    pub count: u64,
    /// The same by the campaigns' IDs, so that merging can count each campaign once.
    pub counts: BTreeMap<String, u64>,
    #[serde(flatten)]
    pub standing: Standing,
    /// The engine that found it. It is always run again in fresh processes.
    pub engine: Engine,
    pub repeats: Repeats,
    /// Whether its kind failed the campaign that found it.
    pub failing: bool,
    /// RFC 3339.
    pub found_at: String,
    /// The lines of the output that say most.
    pub message: String,
    pub stack: Vec<Frame>,
    /// The same stack in gdb's words.
    pub backtrace: Vec<String>,
    /// The input's file in the finding's folder, and its length.
    pub input: String,
    pub input_bytes: u64,
    pub shrinking: Option<Shrinking>,
    /// The command as the user gave it, and the folder that they gave it in.
    pub command: String,
    pub folder: String,
    /// What was set on top of the inherited environment.
    pub environment: BTreeMap<String, String>,
    pub target: Target,
    pub timeout_seconds: f64,
    pub format: String,
    pub model: Settings,
    pub seed: u64,
    /// `None` for a file that was run as it was.
    pub case: Option<u64>,
    /// The file that the original was read from, if the model did not make it.
    pub sample: Option<String>,
    pub action: Action,
    /// The rules of the format that the original breaks or strains.
    pub lies: Vec<String>,
    pub versions: Versions,
}

/// What a finding is to the latest campaign or merge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    /// It was not in the folder before, or was fixed and has come back; and it is not ignored.
    pub new: bool,
    pub ignored: bool,
    /// When its files were first seen to pass (RFC 3339), while they still do.
    pub fixed_at: Option<String>,
}

/// How `minimized.EXT` came about.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shrinking {
    pub bytes: u64,
    pub runs: u64,
    pub complete: bool,
    /// The lies that are left, or `None` if the file is no generated value.
    pub lies: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Versions {
    quickfuzz: String,
    kernel: String,
}

/// A finding on the disk.
#[derive(Clone, Debug)]
pub(crate) struct Saved {
    pub folder: PathBuf,
    pub record: Record,
    /// Its target's name, if it was read as part of a folder of several.
    pub target: Option<String>,
}

/// What a new finding's other files are made from.
pub(crate) struct Evidence<'a> {
    pub recipe: &'a Recipe,
    pub case: &'a Case,
    pub tape: Option<&'a Tape>,
    pub output: &'a [u8],
}

impl Versions {
    pub(crate) fn current() -> Self {
        Self {
            quickfuzz: env!("CARGO_PKG_VERSION").to_owned(),
            kernel: rustix::system::uname().release().to_string_lossy().into_owned(),
        }
    }
}

impl Record {
    /// The first one, and then its aliases.
    pub(crate) fn signatures(&self) -> impl Iterator<Item = Signature> {
        let keys = [&self.signature].into_iter().chain(&self.aliases);
        keys.map(|key| Signature { kind: self.kind, key: key.clone() })
    }

    /// The time limit that was in force.
    pub(crate) fn timeout(&self) -> Duration {
        Duration::try_from_secs_f64(self.timeout_seconds).unwrap_or_default().min(LONGEST_TIMEOUT)
    }

    /// Whether its signature names the function that failed.
    pub(crate) fn is_named(&self) -> bool {
        let innermost = stack::own_frames(&self.stack).next();
        innermost.is_some_and(|frame| frame.function.is_some()) && self.signature.contains(" in ")
    }

    pub(crate) fn has(&self, signature: &Signature) -> bool {
        self.signatures().any(|own| own == *signature)
    }

    pub(crate) fn add_alias(&mut self, signature: &Signature) {
        if !self.has(signature) {
            self.aliases.push(signature.key.clone());
            self.aliases.drain(..self.aliases.len().saturating_sub(MOST_ALIASES));
        }
    }

    /// Notes that a campaign has met it at least this often. Says whether that is news.
    pub(crate) fn count_for(&mut self, campaign: &str, count: u64) -> bool {
        let more = count.saturating_sub(self.counts.get(campaign).copied().unwrap_or(0));
        if more > 0 {
            self.counts.insert(campaign.to_owned(), count);
            self.count = self.count.saturating_add(more);
        }
        more > 0
    }

    /// `STEM.EXT`, with the input's extension.
    pub(crate) fn file_name(&self, stem: &str) -> String {
        format!("{stem}{}", self.input.strip_prefix("input").unwrap_or_default())
    }
}

/// The time, as the output folder has it.
pub(crate) fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

impl Saved {
    pub(crate) fn is_in(folder: &Path) -> bool {
        folder.join(RECORD).is_file()
    }

    pub(crate) fn load(folder: &Path) -> Result<Self, Refusal> {
        let path = folder.join(RECORD);
        let record: Record = super::read_json(&path)?;
        // These become paths, so they must not be taken on trust.
        let is_input = record.input.starts_with("input.") && !record.input.contains('/');
        if !is_input || !super::id::is_plain(&record.id) {
            let cause = serde::de::Error::custom("`id` or `input` is not a plain name");
            return Err(Refusal::Damaged(path, cause));
        }
        Ok(Self { folder: folder.to_owned(), record, target: None })
    }

    /// Where it is in the output folder that it was read from.
    pub(crate) fn place(&self) -> PathBuf {
        let target = self.target.iter().flat_map(|name| [super::TARGETS, name]);
        let group: PathBuf = target.chain([self.record.kind.plural()]).collect();
        group.join(self.folder.file_name().unwrap_or_default())
    }

    /// The files that the target failed on, the first input first.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let others = ["minimized", "latest"].map(|stem| self.file(stem));
        [self.file("input")]
            .into_iter()
            .chain(others.into_iter().filter(|it| it.exists()))
            .collect()
    }

    /// The path of `STEM.EXT`.
    pub(crate) fn file(&self, stem: &str) -> PathBuf {
        self.folder.join(self.record.file_name(stem))
    }

    pub(crate) fn minimized(&self) -> Option<PathBuf> {
        self.record.shrinking.as_ref().map(|_| self.file("minimized"))
    }

    /// The tape of the minimized file or else of the original, if `model` still makes that of it.
    pub(crate) fn tape(&self, model: &Model) -> Option<Tape> {
        [(MINIMIZED_TAPE, "minimized"), (TAPE, "original")].into_iter().find_map(|(name, stem)| {
            let tape = Tape::from_bytes(&fs::read(self.folder.join(name)).ok()?)?;
            (model.replay(&tape).ok()? == fs::read(self.file(stem)).ok()?).then_some(tape)
        })
    }

    /// Notes a new minimized file in the record, and gives the files to write for it.
    pub(super) fn take_minimized(&mut self, shrunk: &Shrunk, model: Option<&Model>) -> Vec<Entry> {
        let value = model.zip(shrunk.tape.as_ref());
        self.record.shrinking = Some(Shrinking {
            bytes: shrunk.bytes.len() as u64,
            runs: shrunk.runs,
            complete: shrunk.is_complete,
            lies: value.map(|(model, tape)| model.lies(tape)),
        });
        let mut entries = vec![Entry::new(self.record.file_name("minimized"), &*shrunk.bytes)];
        if let Some((model, tape)) = value {
            entries.push(Entry::new(MINIMIZED_VALUE, model.describe(tape)));
            entries.push(Entry::new(MINIMIZED_TAPE, tape.to_bytes()));
        }
        entries
    }
}

impl Evidence<'_> {
    pub(super) fn entries(&self, record: &Record) -> Vec<Entry> {
        let Recipe { format, model, .. } = self.recipe;
        let value = self.tape.map_or_else(
            || "The original is not a value of the model, but a sample or a mutated file.\n".into(),
            |tape| model.describe(tape),
        );
        let entries = [
            Entry::new(&record.input, self.case.input()),
            Entry::new(record.file_name("original"), &*self.case.original),
            Entry::new(VALUE, value),
            output_entry(self.output, record),
            Entry::new(SCRIPT, script::write(record, format)),
        ];
        entries.into_iter().chain(self.tape.map(|tape| Entry::new(TAPE, tape.to_bytes()))).collect()
    }
}

/// The target's output, and after it the stacks.
pub(super) fn output_entry(output: &[u8], record: &Record) -> Entry {
    let own: Vec<_> = record.stack.iter().map(|frame| format!("    {frame}")).collect();
    let mut content = output.to_vec();
    for (title, lines) in [("stack", &own), ("gdb's backtrace", &record.backtrace)] {
        if !lines.is_empty() {
            let lines = crate::report::text::safe_lines(&lines.join("\n"));
            content.extend(format!("\n[quickfuzz: {title}]\n{lines}\n").bytes());
        }
    }
    Entry::new(OUTPUT, content)
}
