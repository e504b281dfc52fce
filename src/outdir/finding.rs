//! What the folder of one finding holds.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use quickfuzz_formats::{Model, Tape};
use serde::{Deserialize, Serialize};

use super::{Entry, RECORD, Refusal, SCRIPT, script};
use crate::cases::{Action, Case, Recipe, Settings};
use crate::stack::Frame;
use crate::target::{Signal, Target};
use crate::triage::{Kind, Repeats, Shrunk, Signature};

pub(crate) const OUTPUT: &str = "output.txt";
pub(crate) const VALUE: &str = "value.txt";
/// Named so that `minimized.*` matches the input alone.
pub(crate) const MINIMIZED_VALUE: &str = "minimized-value.txt";
pub(super) const MINIMIZED_TAPE: &str = "minimized-tape";
const TAPE: &str = "tape";

/// The longest readable part of an ID.
const SLUG_LENGTH: usize = 48;

/// The content of `finding.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub id: String,
    pub kind: Kind,
    pub signal: Option<Signal>,
    /// How the run ended, in words.
    pub outcome: String,
    pub signature: String,
    /// Runs with this signature, in all campaigns.
    pub count: u64,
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
    pub case: u64,
    pub action: Action,
    /// The rules of the format that the original breaks or strains.
    pub lies: Vec<String>,
    pub versions: Versions,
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
}

/// What a new finding's other files are made from.
pub(crate) struct Evidence<'a> {
    pub recipe: &'a Recipe,
    pub case: &'a Case,
    pub tape: &'a Tape,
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
    pub(crate) fn signature(&self) -> Signature {
        Signature { kind: self.kind, key: self.signature.clone() }
    }

    /// `STEM.EXT`, with the input's extension.
    pub(crate) fn file_name(&self, stem: &str) -> String {
        format!("{stem}{}", self.input.strip_prefix("input").unwrap_or_default())
    }
}

impl Saved {
    pub(crate) fn is_in(folder: &Path) -> bool {
        folder.join(RECORD).is_file()
    }

    pub(crate) fn load(folder: &Path) -> Result<Self, Refusal> {
        let path = folder.join(RECORD);
        let record: Record = super::read_json(&path)?;
        // This becomes a path, so it must not be taken on trust.
        if !record.input.starts_with("input.") || record.input.contains('/') {
            let cause = serde::de::Error::custom("`input` is not of the form input.EXT");
            return Err(Refusal::Damaged(path, cause));
        }
        Ok(Self { folder: folder.to_owned(), record })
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
    pub(super) fn entries(&self, record: &Record) -> [Entry; 6] {
        let Recipe { format, model, .. } = self.recipe;
        [
            Entry::new(&record.input, self.case.input()),
            Entry::new(record.file_name("original"), &*self.case.original),
            Entry::new(VALUE, model.describe(self.tape)),
            Entry::new(TAPE, self.tape.to_bytes()),
            output_entry(self.output, record),
            Entry::new(SCRIPT, script::write(record, format)),
        ]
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

/// A name such as `memory-error-in-draw-frame-5b1c07e94a2d`, of lower-case letters, digits and
/// inner hyphens. The command is part of it, so that one program's finding cannot hide another's.
pub(crate) fn identify(signature: &Signature, command: &str) -> String {
    let innermost = signature.key.split(" < ").next().unwrap_or_default().to_ascii_lowercase();
    let words = innermost.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    slug.truncate(SLUG_LENGTH);
    let parts = [signature.key.as_bytes(), command.as_bytes()];
    let id = format!("{}-{:012x}", slug.trim_end_matches('-'), fnv1a(&parts.join(&0)) >> 16);
    id.trim_start_matches('-').to_owned()
}

/// The standard library's hashes may change between releases, and IDs must not.
fn fnv1a(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    // The padding carries the last bytes' influence into the high bits, which are the ones used.
    bytes.iter().copied().chain([0; 4]).fold(0xcbf2_9ce4_8422_2325, step)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn id(key: &str, command: &str) -> String {
        identify(&Signature { kind: Kind::Crash, key: key.to_owned() }, command)
    }

    #[test]
    fn ids_never_change() {
        assert_eq!(
            id("SIGFPE in f a.c:1 < main a.c:9", "giffix @@"),
            "sigfpe-in-f-a-c-1-51a927818ec7"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn an_id_is_one_plain_word_that_depends_on_every_part(key in "(?s).{0,200}") {
            let plain = id(&key, "a");
            prop_assert!(plain.len() <= 64 && !plain.starts_with('-'));
            prop_assert!(plain.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')));
            prop_assert_ne!(&plain, &id(&format!("{key}!"), "a"));
            prop_assert_ne!(&plain, &id(&key, "b"));
        }
    }
}
