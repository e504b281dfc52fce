//! `finding.json`.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Kind, Model, Target, Versions};

/// A damaged record must not overflow the clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(u32::MAX as u64);

/// Each rebuild may add an alias, and old builds do not come back.
const MOST_ALIASES: usize = 32;

const FLAKY_TRIES: u32 = 20;

/// The content of `finding.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub id: String,
    pub kind: Kind,
    pub signal: Option<String>,
    /// How the run ended, in words.
    pub outcome: String,
    pub signature: String,
    /// Its signatures in later builds of the target, the latest last.
    pub aliases: Vec<String>,
    /// Other ways to write its signature, which ignore lists match too.
    #[serde(default)]
    pub synonyms: Vec<String>,
    /// What the first release would have called it, where that differs. `None` if that release
    /// wrote this record.
    #[serde(default)]
    pub former_signatures: Option<Vec<String>>,
    /// Runs with any of its signatures, in all campaigns.
    pub count: u64,
    /// The same by the campaigns' IDs, so that merging can count each campaign once.
    pub counts: BTreeMap<String, u64>,
    #[serde(flatten)]
    pub standing: Standing,
    /// The engine that found it. It is always run again in fresh processes.
    pub engine: String,
    pub repeats: Repeats,
    /// Only a hang has one.
    #[serde(default)]
    pub long_run: Option<LongRun>,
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
    /// Those of the input and of the minimized file.
    #[serde(flatten)]
    pub conditions: Conditions,
    /// Those of `latest.EXT`, if they are others.
    #[serde(default)]
    pub latest_conditions: Option<Conditions>,
    pub shrinking: Option<Shrinking>,
    /// The command as the user gave it, and the folder that they gave it in.
    pub command: String,
    pub folder: String,
    /// What was set on top of the inherited environment.
    pub environment: BTreeMap<String, String>,
    pub target: Target,
    pub timeout_seconds: f64,
    pub format: String,
    pub model: Model,
    /// The lines of `--vary` that the options were drawn from.
    #[serde(default)]
    pub vary: Vec<String>,
    pub seed: u64,
    /// `None` for a file that was run as it was.
    pub case: Option<u64>,
    /// The file that the original was read from, if the model did not make it.
    pub sample: Option<String>,
    pub action: String,
    /// The rules of the format that the original breaks or strains.
    pub lies: Vec<String>,
    /// The same, each by its field and its value.
    #[serde(default)]
    pub faults: Vec<String>,
    /// The lines around the place where it failed, if their file could be read.
    #[serde(default)]
    pub source: Option<Excerpt>,
    /// The files of code that it was found in.
    #[serde(default)]
    pub builds: Vec<Build>,
    pub versions: Versions,
    /// The output folder fills in these two. Those of the first release have neither.
    #[serde(default)]
    pub anchor: Option<super::Anchor>,
    #[serde(default)]
    pub checksums: Vec<super::Checksum>,
}

/// What a file's run depends on besides its bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Conditions {
    /// The words that `--vary` added to the command.
    pub options: Vec<String>,
    /// Whether the heap guard was on.
    pub guarded: bool,
    /// Whether the file is valid, so that `--must-accept` holds for it.
    pub valid: bool,
}

/// Some lines of a source file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub file: String,
    /// The number of the one that failed, and that of the first.
    pub line: u64,
    pub first_line: u64,
    pub lines: Vec<String>,
}

/// A program, a library or a module, as it was.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Build {
    pub name: String,
    pub sha256: String,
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

/// The one run in which a hang was given much more time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct LongRun {
    pub seconds: f64,
    /// Whether it ended by itself after that long.
    pub ended: bool,
}

/// How `minimized.EXT` came about.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shrinking {
    pub bytes: u64,
    pub runs: u64,
    pub complete: bool,
    /// The lies that are left, or `None` if the file is no generated value.
    pub lies: Option<Vec<String>>,
    /// The same, each by its field and its value.
    #[serde(default)]
    pub faults: Vec<String>,
}

/// How a finding's input fared when it was run again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Repeats {
    pub reruns: u32,
    /// How many of the reruns had the finding's signature.
    pub reproduced: u32,
}

/// One call on a stack, with whatever is known of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Frame {
    pub function: Option<String>,
    pub file: Option<String>,
    pub line: Option<u64>,
    pub module: Option<String>,
    pub offset: Option<u64>,
    /// Whether signatures skip it.
    pub runtime: bool,
    /// Whether signatures go on past it.
    pub helper: bool,
}

impl Record {
    /// The first one, and then its aliases.
    pub(crate) fn signatures(&self) -> impl Iterator<Item = &str> {
        [&self.signature].into_iter().chain(&self.aliases).map(String::as_str)
    }

    /// Whether one of its files fails only under the heap guard.
    pub(crate) fn needs_guard(&self) -> bool {
        self.conditions.guarded || self.latest_conditions.as_ref().is_some_and(|it| it.guarded)
    }

    /// The rules that its smallest generated file breaks or strains.
    pub(crate) fn blamed(&self) -> &[String] {
        let left = self.shrinking.as_ref().and_then(|it| Some((it.lies.as_ref()?, &it.faults)));
        let (lies, faults) = left.unwrap_or((&self.lies, &self.faults));
        // Earlier releases wrote only the names.
        if faults.is_empty() { lies } else { faults }
    }

    /// The time limit that was in force.
    pub(crate) fn timeout(&self) -> Duration {
        Duration::try_from_secs_f64(self.timeout_seconds).unwrap_or_default().min(LONGEST_TIMEOUT)
    }

    /// Whether its signature names the function that failed.
    pub(crate) fn is_named(&self) -> bool {
        self.has_names() && self.signature.contains(" in ")
    }

    /// Whether its stack names that function.
    pub(crate) fn has_names(&self) -> bool {
        let innermost = self.stack.iter().find(|frame| !frame.runtime).or(self.stack.first());
        innermost.is_some_and(|frame| frame.function.is_some())
    }

    pub(crate) fn add_alias(&mut self, signature: &str) {
        if self.signatures().all(|own| own != signature) {
            self.aliases.push(signature.to_owned());
            self.aliases.drain(..self.aliases.len().saturating_sub(MOST_ALIASES));
        }
    }

    pub(crate) fn add_synonyms(&mut self, synonyms: &[String]) {
        for synonym in synonyms {
            if !self.synonyms.contains(synonym) && self.synonyms.len() < MOST_ALIASES {
                self.synonyms.push(synonym.clone());
            }
        }
    }

    pub(crate) fn add_former_signatures(&mut self, signatures: &[String]) {
        let Some(former) = &mut self.former_signatures else { return };
        for signature in signatures {
            if !former.contains(signature) && former.len() < MOST_ALIASES {
                former.push(signature.clone());
            }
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

    /// Those under which its file of this name is run.
    pub(crate) fn conditions_of(&self, name: &str) -> &Conditions {
        let latest = self.latest_conditions.as_ref().filter(|_| name == self.file_name("latest"));
        latest.unwrap_or(&self.conditions)
    }

    /// `STEM.EXT`, with the input's extension.
    pub(crate) fn file_name(&self, stem: &str) -> String {
        format!("{stem}{}", self.input.strip_prefix("input").unwrap_or_default())
    }
}

impl Repeats {
    pub(crate) fn is_flaky(self) -> bool {
        self.reproduced < self.reruns
    }

    /// Whether it was run again, and never repeated.
    pub(crate) fn is_never(self) -> bool {
        self.reruns > 0 && self.reproduced == 0
    }

    /// How often an input must pass before it counts as fixed.
    pub(crate) fn tries_to_clear(self) -> u32 {
        if self.is_flaky() { FLAKY_TRIES } else { 1 }
    }
}
