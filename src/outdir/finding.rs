//! What the folder of one finding holds.

use std::path::{Path, PathBuf};

use quickfuzz_grammars::Description;

use super::schema::{self, Anchor, Record, Shrinking};
use super::{Damage, Entry, RECORD, Refusal, SCRIPT, frames, script};
use crate::input::Conditions;
use crate::text;

pub(crate) const OUTPUT: &str = "output.txt";
pub(crate) const VALUE: &str = "value.txt";
/// Named so that `minimized.*` matches the input alone.
pub(crate) const MINIMIZED_VALUE: &str = "minimized-value.txt";
pub(super) const MINIMIZED_TAPE: &str = "minimized-tape";
pub(crate) const TAPE: &str = "tape";
/// What a mismatch shows in, for the minimized file if there is one.
pub(crate) const OUTPUTS: [&str; 2] = ["first-output", "second-output"];
pub(super) const DESCRIPTION: &str = "description.json";

const NO_VALUE: &str =
    "The original is not a value of the model, but a sample or a mutated file.\n";

/// A finding on the disk.
#[derive(Clone, Debug)]
pub(crate) struct Saved {
    pub folder: PathBuf,
    pub record: Record,
    /// Its target's name, if it was read as part of a folder of several.
    pub target: Option<String>,
    /// What was wrong with its files when it was read.
    pub damage: Vec<Damage>,
}

/// What a new finding's other files are made from.
pub(crate) struct Evidence<'a> {
    pub input: &'a [u8],
    pub original: &'a [u8],
    /// That of the original, if the model made it.
    pub value: Option<Value>,
    /// The grammar or the schema that the format was made from, if any.
    pub description: Option<&'a Description>,
    pub output: &'a [u8],
    /// Those that a mismatch shows in.
    pub outputs: Option<&'a [Vec<u8>; 2]>,
    /// Whether readers run or unpack such files.
    pub is_dangerous: bool,
}

/// A generated value.
pub(crate) struct Value {
    /// For people.
    pub text: String,
    pub tape: Vec<u8>,
}

/// The smallest input that was found for a finding.
pub(crate) struct Minimized<'a> {
    pub bytes: &'a [u8],
    pub value: Option<Value>,
    pub shrinking: Shrinking,
    /// What the target says of it, if it has been run for that.
    pub message: Option<String>,
    pub outputs: Option<&'a [Vec<u8>; 2]>,
}

impl Saved {
    /// Whether `folder` is a finding's, though its record may be damaged or gone.
    pub(crate) fn is_in(folder: &Path) -> bool {
        let has = |name| folder.join(name).symlink_metadata().is_ok();
        has(RECORD) || [SCRIPT, OUTPUT, VALUE].into_iter().all(has)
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
        let saved = Self::new(folder.to_owned(), record);
        Ok(Self { damage: saved.find_damage(), ..saved })
    }

    pub(super) fn new(folder: PathBuf, record: Record) -> Self {
        Self { folder, record, target: None, damage: Vec::new() }
    }

    /// Where it is in the output folder that it was read from.
    pub(crate) fn place(&self) -> PathBuf {
        let target = self.target.iter().flat_map(|name| [super::TARGETS, name]);
        let group: PathBuf = target.chain([self.record.kind.plural()]).collect();
        group.join(self.folder.file_name().unwrap_or_default())
    }

    /// The path of `STEM.EXT`.
    pub(crate) fn file(&self, stem: &str) -> PathBuf {
        self.folder.join(self.record.file_name(stem))
    }

    /// Those under which its input and its minimized file are run.
    pub(crate) fn conditions(&self) -> Conditions {
        (&self.record.conditions).into()
    }

    /// Those under which any one of its files is run.
    pub(crate) fn conditions_of(&self, file: &Path) -> Conditions {
        self.record.conditions_of(&file.file_name().unwrap_or_default().to_string_lossy()).into()
    }

    pub(crate) fn minimized(&self) -> Option<PathBuf> {
        self.record.shrinking.as_ref().map(|_| self.file("minimized"))
    }

    /// Only a finding of a grammar or a schema has one.
    pub(crate) fn description(&self) -> Result<Description, Refusal> {
        super::read_json::<schema::Description>(&self.folder.join(DESCRIPTION)).map(Into::into)
    }

    /// Where a tape and its file may be: those of the minimized file, then those of the original.
    pub(crate) fn tapes(&self) -> [(PathBuf, PathBuf); 2] {
        [(MINIMIZED_TAPE, "minimized"), (TAPE, "original")]
            .map(|(name, stem)| (self.folder.join(name), self.file(stem)))
    }

    /// Notes a new minimized file in the record, and gives the files to write for it.
    pub(super) fn take_minimized(&mut self, minimized: Minimized<'_>) -> Vec<Entry> {
        self.record.shrinking = Some(minimized.shrinking);
        let mut entries = vec![Entry::new(self.record.file_name("minimized"), minimized.bytes)];
        minimized.message.into_iter().for_each(|message| self.record.message = message);
        entries.extend(output_entries(minimized.outputs));
        if let Some(Value { text, tape }) = minimized.value {
            entries.extend([Entry::new(MINIMIZED_VALUE, text), Entry::new(MINIMIZED_TAPE, tape)]);
        }
        entries
    }
}

impl Evidence<'_> {
    /// The files of a finding that is to be saved as `folder`.
    pub(super) fn entries(self, record: &mut Record, folder: &Path) -> Vec<Entry> {
        record.anchor = Some(Anchor::new(record, folder));
        let mut entries = vec![
            Entry::new(&record.input, self.input),
            Entry::new(record.file_name("original"), self.original),
            output_entry(self.output, record),
            Entry::new(SCRIPT, script::write(record, self.is_dangerous)),
        ];
        let description = self.description.map(|it| super::to_json(&schema::Description::from(it)));
        entries.extend(description.into_iter().flatten().map(|json| Entry::new(DESCRIPTION, json)));
        entries.extend(output_entries(self.outputs));
        match self.value {
            Some(Value { text, tape }) => {
                entries.extend([Entry::new(VALUE, text), Entry::new(TAPE, tape)]);
            }
            None => entries.push(Entry::new(VALUE, NO_VALUE)),
        }
        entries
    }
}

fn output_entries(outputs: Option<&[Vec<u8>; 2]>) -> impl Iterator<Item = Entry> {
    OUTPUTS.into_iter().zip(outputs.into_iter().flatten()).map(|(name, it)| Entry::new(name, &**it))
}

/// The target's output, and after it the stacks.
pub(super) fn output_entry(output: &[u8], record: &Record) -> Entry {
    let own: Vec<_> = frames(&record.stack).iter().map(|frame| format!("    {frame}")).collect();
    let mut content = output.to_vec();
    for (title, lines) in [("stack", &own), ("gdb's backtrace", &record.backtrace)] {
        if !lines.is_empty() {
            let lines = text::safe_lines(&lines.join("\n"));
            content.extend(format!("\n[quickfuzz: {title}]\n{lines}\n").bytes());
        }
    }
    Entry::new(OUTPUT, content)
}
