//! What `replay` and `shrink` work on: saved findings, or any files with a command.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use quickfuzz_formats::Format;

use super::args::{SubjectArgs, TargetArgs};
use super::catalogue::Catalogue;
use super::pile::{self, Pile};
use super::{Error, UsageError, options};
use crate::cases::{Controls, Samples};
use crate::exec::{Command, HeapGuard, Target};
use crate::input::{Conditions, Stimulus};
use crate::oracle::{Priority, Subject, Timing, Verdict};
use crate::outdir::schema::{Kind, Record};
use crate::outdir::{Checkout, Contents, Locator, Saved};
use crate::triage::{self, Diagnosis, Examiner};
use crate::workers::lock;
use crate::{files, terminal, text};

/// One input, and the target to give it to.
pub(super) struct Item {
    /// The finding's folder, or the file.
    pub path: PathBuf,
    /// The finding that it is, or is a file of.
    pub saved: Option<Saved>,
    /// Shared by the items that one supervisor can run.
    pub subject: Arc<Subject>,
    /// Shared by the files of a folder, whose time limit comes from all their runs.
    pub timing: Arc<Mutex<Timing>>,
    /// Where the stored command's paths lead, if that is run.
    pub checkout: Option<Checkout>,
    /// That of the finding, or the one that the file's extension names.
    pub format: Option<&'static Format>,
    /// Whether a file that passes is tried with the heap guard too.
    is_guarded_too: bool,
}

pub(super) struct Items {
    pub list: Vec<Item>,
    pub source: Source,
    /// Why each of a folder's other findings or files cannot be read.
    pub damaged: Vec<String>,
    /// Why the targets of the rest cannot be run.
    pub errors: Vec<Error>,
    /// As it was typed, if one was given. It takes the place of the stored ones.
    pub command: Option<String>,
}

/// What the user has named.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// A finding or a file.
    One,
    Outdir,
    /// Any other folder.
    Pile,
}

/// How an item's input fares now.
pub(super) enum Trial {
    Finding(Box<Diagnosis>),
    Clean(Box<Verdict>),
}

/// Makes items, and checks each distinct target once.
struct Builder<'a> {
    args: &'a SubjectArgs,
    command: Option<Command>,
    catalogue: &'a Catalogue,
    locator: Locator,
    /// By what they were made from.
    subjects: BTreeMap<String, Arc<Subject>>,
    timing_of_files: Arc<Mutex<Timing>>,
    /// The notes on checkouts that have been printed.
    told: Vec<String>,
}

impl Items {
    /// `except` is a folder that holds no items.
    pub(super) fn find(
        args: &SubjectArgs,
        except: Option<&Path>,
        catalogue: &Catalogue,
    ) -> Result<Self, Error> {
        let path = &args.path;
        let (typed, command) = options::command(&args.command, &args.target)?.unzip();
        let TargetArgs { cwd, env, call, .. } = &args.target;
        if command.is_none() && (cwd.is_some() || !env.is_empty() || call.is_some()) {
            return Err(UsageError::PlaceWithoutCommand.into());
        }
        let mut builder = Builder {
            args,
            command,
            catalogue,
            locator: Locator::default(),
            subjects: BTreeMap::new(),
            timing_of_files: Arc::new(Mutex::new(Timing::new(args.target.timeout))),
            told: Vec::new(),
        };
        let (list, damaged, errors) = Default::default();
        let mut items = Self { list, source: Source::One, damaged, errors, command: typed };
        let is_folder = fs::metadata(path).map_err(files::reading(path))?.is_dir();
        let is_outdir = is_folder && Contents::is_in(path);
        if !is_outdir && (!is_folder || Saved::is_in(path)) {
            items.list.push(builder.one(path, is_folder)?);
            return Ok(items);
        }
        let pile = if is_outdir {
            let Contents { findings, unreadable, .. } = Contents::read(path)?;
            let unreadable = unreadable.into_iter().map(|(_, cause)| cause).collect();
            Pile { files: Vec::new(), findings, unreadable }
        } else if items.command.is_some() {
            Some(Pile::read(path, except))
                .filter(|pile| !pile.is_empty())
                .ok_or_else(|| UsageError::NoFiles(path.clone()))?
        } else {
            return Err(UsageError::NoFindings(path.clone()).into());
        };
        items.source = if is_outdir { Source::Outdir } else { Source::Pile };
        items.damaged = pile.unreadable;
        for saved in pile.findings {
            match builder.finding(saved.folder.clone(), saved) {
                Ok(item) => items.list.push(item),
                Err(error) => items.errors.push(error),
            }
        }
        let mut files: Vec<_> =
            pile.files.into_iter().map(|it| (pile::input_name(&it), it)).collect();
        // Each name needs a supervisor of its own.
        files.sort();
        for (name, file) in files {
            items.list.push(builder.file(file, name)?);
        }
        Ok(items)
    }
}

impl Builder<'_> {
    /// A file that is named by itself is given to the target under its own name.
    fn one(&mut self, path: &Path, is_folder: bool) -> Result<Item, Error> {
        let folder = if is_folder { path } else { path.parent().unwrap_or(path) };
        if Saved::is_in(folder) {
            let folder = if folder.as_os_str().is_empty() { ".".as_ref() } else { folder };
            return self.finding(path.to_owned(), Saved::load(folder)?);
        }
        self.file(path.to_owned(), path.file_name().unwrap_or_default().to_string_lossy().into())
    }

    fn finding(&mut self, path: PathBuf, saved: Saved) -> Result<Item, Error> {
        let args = &self.args.target;
        let (record, checkout) = match self.command {
            Some(_) => (saved.record.clone(), None),
            None => self.locator.follow(&saved),
        };
        let Subject { mut target, rules } = triage::record::subject(&record.target)?;
        let is_leak = record.kind == Kind::Leak;
        if let Some(mut command) = self.command.clone() {
            if target.command.uses_valgrind() {
                command.use_valgrind(is_leak)?;
            }
            command.take_over_call(&target.command);
            target.command = command;
        }
        if let Some(checkout) = &checkout {
            self.tell(checkout, &record, &target.command);
            checkout.restore_folders();
        }
        // Another build may be much slower, but a hang is one only by its own limit.
        let keeps_pace = self.command.is_none() && !args.valgrind;
        let stored = (keeps_pace || record.kind == Kind::Hang).then(|| record.timeout());
        let timing = Arc::new(Mutex::new(Timing::new(args.timeout.or(stored))));
        let key = format!("{:?} {is_leak}", record.target);
        let subject = self.subject(key, Subject { target, rules }, is_leak)?;
        let format = self.catalogue.of_finding(&saved);
        let target = &subject.target;
        if let Some(obstacle) = target.guard_obstacle.as_ref().filter(|it| !it.checks_heap())
            && record.needs_guard()
            && target.heap_guard != HeapGuard::Off
        {
            return Err(UsageError::NeedsGuard(obstacle.clone()).into());
        }
        let is_guarded_too = args.heap_guard == Some(HeapGuard::Always);
        let saved = self.locator.with_options_here(saved);
        Ok(Item { path, saved: Some(saved), subject, timing, checkout, format, is_guarded_too })
    }

    /// It runs in the sandbox if its extension calls for one.
    fn file(&mut self, path: PathBuf, name: String) -> Result<Item, Error> {
        let Some(command) = self.command.clone() else {
            return Err(UsageError::FileWithoutCommand(path).into());
        };
        let formats = self.catalogue.with_extension(path.extension().unwrap_or_default());
        let (sandbox, format) =
            (formats.iter().any(|it| it.needs_sandbox()), formats.first().copied());
        let target = Target { sandbox, heap_guard: HeapGuard::Auto, ..Target::new(command, &name) };
        let subject = self.subject(format!("{name} {sandbox}"), target.into(), false)?;
        let timing = Arc::clone(&self.timing_of_files);
        let is_guarded_too = subject.target.can_be_guarded();
        Ok(Item { path, saved: None, subject, timing, checkout: None, format, is_guarded_too })
    }

    fn subject(
        &mut self,
        key: String,
        base: Subject,
        is_leak: bool,
    ) -> Result<Arc<Subject>, Error> {
        Ok(Arc::clone(match self.subjects.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(options::subject(base, &self.args.target, is_leak)?.into())
            }
        }))
    }

    fn tell(&mut self, checkout: &Checkout, record: &Record, command: &Command) {
        let note = format!(
            "Running `{}` as {}, with the project in {}",
            text::safe(&record.command),
            text::path(command.program()),
            text::path(checkout.folder.as_ref()),
        );
        if checkout.is_chosen && !self.told.contains(&note) {
            terminal::note(&note);
            self.told.push(note);
        }
    }
}

impl Item {
    /// The finding, if its whole folder was named.
    pub(super) fn finding(&self) -> Option<&Saved> {
        self.saved.as_ref().filter(|saved| saved.folder == self.path)
    }

    /// The files that it stands for with their bytes, the first input first.
    pub(super) fn read_all(&self) -> Vec<Result<(PathBuf, Vec<u8>), Error>> {
        match self.finding() {
            Some(saved) => saved.read_inputs().into_iter().map(|read| Ok(read?)).collect(),
            None => vec![self.read(&self.path).map(|input| (self.path.clone(), input))],
        }
    }

    /// Reads one of its files.
    pub(super) fn read(&self, file: &Path) -> Result<Vec<u8>, Error> {
        match &self.saved {
            Some(saved) => Ok(saved.read(file)?),
            None => Ok(files::read(file)?),
        }
    }

    /// Those under which one of its files is run.
    pub(super) fn conditions_of(&self, file: &Path) -> Conditions {
        // Whoever gives plain files with --must-accept vouches for them.
        let plain =
            Conditions { is_valid: self.subject.rules.checks.must_accept, ..Conditions::default() };
        self.saved.as_ref().map_or(plain, |saved| saved.conditions_of(file))
    }

    /// A finding that this gives shows under its own [conditions](Diagnosis::conditions).
    pub(super) fn try_input(
        &self,
        examiner: &mut Examiner<'_>,
        input: Stimulus<'_>,
    ) -> Result<Trial, Error> {
        let trial = self.try_as_given(examiner, input)?;
        let limit = lock(&self.timing).limit();
        let heap_error = match &trial {
            _ if !self.is_guarded_too || input.conditions.is_guarded => None,
            Trial::Clean(_) => examiner.heap_error(input, limit)?,
            Trial::Finding(_) if self.saved.is_some() => None,
            Trial::Finding(crash) => examiner.twin_of(input, crash, limit)?,
        };
        Ok(heap_error.map_or(trial, |found| Trial::Finding(Box::new(found))))
    }

    fn try_as_given(
        &self,
        examiner: &mut Examiner<'_>,
        input: Stimulus<'_>,
    ) -> Result<Trial, Error> {
        let controls = self.format.map(|format| Controls::new(format, &Samples::default()));
        examiner.set_controls(&controls.unwrap_or_default());
        let is_known_hang = self.saved.as_ref().is_some_and(|it| it.record.kind == Kind::Hang);
        let mut tries_left = self.saved.as_ref().map_or(1, |it| it.record.repeats.tries_to_clear());
        loop {
            let verdict = examiner.tester.test(input, &self.timing, Priority::Whole)?;
            let limit = lock(&self.timing).limit();
            let verdict = examiner.check(input, verdict, lock(&self.timing).longer_limit())?;
            tries_left -= 1;
            match examiner.diagnose(input, &verdict, limit)? {
                Some(found) if is_known_hang => return Ok(Trial::Finding(Box::new(found))),
                Some(found) => {
                    let limit = lock(&self.timing).long_run_limit();
                    return Ok(Trial::Finding(Box::new(examiner.outlast(input, found, limit)?)));
                }
                None if tries_left == 0 => return Ok(Trial::Clean(Box::new(verdict))),
                None => {}
            }
        }
    }
}
