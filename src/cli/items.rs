//! What `replay` and `shrink` work on: saved findings, or any file with a command.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::args::SubjectArgs;
use super::catalogue::Catalogue;
use super::{Error, UsageError, options};
use crate::exec::{Command, Target};
use crate::files;
use crate::oracle::{Outcome, Priority, Subject, Timing};
use crate::outdir::schema::{Kind, Record};
use crate::outdir::{Contents, Saved};
use crate::triage::{self, Diagnosis, Examiner};
use crate::workers::lock;

/// One input, and the target to give it to.
pub(super) struct Item {
    /// The finding's folder, or the file that was named.
    pub path: PathBuf,
    /// The finding that it is, or is a file of.
    pub saved: Option<Saved>,
    pub subject: Subject,
    pub timing: Mutex<Timing>,
}

pub(super) struct Items {
    pub list: Vec<Item>,
    /// Why each of an output folder's other findings cannot be read.
    pub damaged: Vec<String>,
    pub is_outdir: bool,
    /// Whether a command was given, which takes the place of the stored ones.
    pub has_command: bool,
}

/// How an item's input fares now.
pub(super) enum Trial {
    Finding(Box<Diagnosis>),
    Clean(Outcome),
}

impl Items {
    pub(super) fn find(args: &SubjectArgs, catalogue: &Catalogue) -> Result<Self, Error> {
        let path = &args.path;
        let command = options::command(&args.command, &args.target)?.map(|(_, command)| command);
        if command.is_none() && (args.target.cwd.is_some() || !args.target.env.is_empty()) {
            return Err(UsageError::PlaceWithoutCommand.into());
        }
        let is_folder = fs::metadata(path).map_err(files::reading(path))?.is_dir();
        let is_outdir = is_folder && Contents::is_in(path);
        let mut damaged = Vec::new();
        let found = if is_outdir {
            let contents = Contents::read(path)?;
            damaged = contents.damaged;
            contents.findings.into_iter().map(|it| (it.folder.clone(), Some(it))).collect()
        } else {
            let folder = if is_folder { path } else { path.parent().unwrap_or(path) };
            if is_folder && !Saved::is_in(folder) {
                return Err(UsageError::NoFindings(path.clone()).into());
            }
            vec![(path.clone(), Saved::is_in(folder).then(|| Saved::load(folder)).transpose()?)]
        };
        let item = |(path, saved)| Item::new(path, saved, command.clone(), args, catalogue);
        let list = found.into_iter().map(item).collect::<Result<_, _>>()?;
        Ok(Self { list, damaged, is_outdir, has_command: command.is_some() })
    }
}

impl Item {
    fn new(
        path: PathBuf,
        saved: Option<Saved>,
        command: Option<Command>,
        args: &SubjectArgs,
        catalogue: &Catalogue,
    ) -> Result<Self, Error> {
        let record = saved.as_ref().map(|saved| &saved.record);
        let is_leak = record.is_some_and(|record| record.kind == Kind::Leak);
        // Another build may be much slower, but a hang is one only by its own limit.
        let keeps_pace = command.is_none() && !args.target.valgrind;
        let stored = record.filter(|record| keeps_pace || record.kind == Kind::Hang);
        let subject = match (record, command) {
            (Some(record), None) => triage::record::subject(&record.target)?,
            (Some(record), Some(mut command)) => {
                let stored = triage::record::subject(&record.target)?;
                if stored.target.command.uses_valgrind() {
                    command.use_valgrind(is_leak)?;
                }
                Subject { target: Target { command, ..stored.target }, ..stored }
            }
            (None, Some(command)) => plain_target(&path, command, catalogue).into(),
            (None, None) => return Err(UsageError::FileWithoutCommand(path).into()),
        };
        let timing = Mutex::new(Timing::new(args.target.timeout.or(stored.map(Record::timeout))));
        Ok(Self { path, saved, subject: options::subject(subject, &args.target, is_leak)?, timing })
    }

    /// The finding, if its whole folder was named.
    pub(super) fn finding(&self) -> Option<&Saved> {
        self.saved.as_ref().filter(|saved| saved.folder == self.path)
    }

    /// The files that it stands for, the first input first.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.finding().map_or_else(|| vec![self.path.clone()], Saved::inputs)
    }

    pub(super) fn try_input(
        &self,
        examiner: &mut Examiner<'_>,
        input: &[u8],
    ) -> Result<Trial, Error> {
        let mut tries_left = self.saved.as_ref().map_or(1, |it| it.record.repeats.tries_to_clear());
        loop {
            let verdict = examiner.tester.test(input, &self.timing, Priority::Whole)?;
            let limit = lock(&self.timing).limit();
            tries_left -= 1;
            match examiner.diagnose(input, &verdict, limit)? {
                Some(diagnosis) => return Ok(Trial::Finding(Box::new(diagnosis))),
                None if tries_left == 0 => return Ok(Trial::Clean(verdict.outcome)),
                None => {}
            }
        }
    }
}

/// The target gets the file under its own name, in the sandbox if its extension calls for one.
fn plain_target(file: &Path, command: Command, catalogue: &Catalogue) -> Target {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let extension = file.extension().unwrap_or_default();
    let mut formats = catalogue.formats().iter();
    let sandbox =
        formats.any(|it| it.needs_sandbox() && extension.eq_ignore_ascii_case(it.extension()));
    Target { sandbox, ..Target::new(command, name) }
}
