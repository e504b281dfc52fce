//! `quickfuzz replay`: which findings are still there, and what any files do to a target.

mod results;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::args::ReplayArgs;
use super::catalogue::Catalogue;
use super::items::{Item, Items, Source, Trial};
use super::{Error, Status, UsageError, options, pile};
use crate::input::Stimulus;
use crate::outdir::schema::Kind;
use crate::progress::Progress;
use crate::report::{findings, html};
use crate::triage::{Examiner, Import, Invocation, Specimen};
use crate::workers::{self, Stop, lock};
use crate::{exec, terminal, text};
use results::{Replayed, Results};

struct Replay<'a> {
    args: &'a ReplayArgs,
    items: &'a Items,
    stop: &'a Stop,
    progress: &'a Progress,
    /// Whether each verdict is printed as it comes.
    prints_lines: bool,
    done: AtomicU64,
    results: Mutex<Results>,
    import: Option<Mutex<Import<'a>>>,
}

pub(super) fn run(args: &ReplayArgs, catalogue: &Catalogue, json: bool) -> Result<Status, Error> {
    let (stop, progress) = (&Stop::on_signals()?, &Progress::new());
    let items = &Items::find(&args.subject, args.outdir.as_deref(), catalogue)?;
    let import = args.outdir.as_deref().map(|root| {
        let command = items.command.clone().ok_or(UsageError::ImportWithoutCommand)?;
        let invocation = Invocation { command, folder: options::here() };
        Ok::<_, Error>(Mutex::new(Import::open(root, invocation, args.same_target)?))
    });
    let replay = Replay {
        args,
        items,
        stop,
        progress,
        prints_lines: !json && items.source != Source::Pile,
        done: AtomicU64::new(0),
        results: Mutex::default(),
        import: import.transpose()?,
    };
    items.damaged.iter().for_each(|cause| replay.note_damage(cause.clone()));
    items.errors.iter().for_each(|error| replay.note_error(error));
    workers::run(NonZeroUsize::MIN, stop, || replay.all(), || replay.show_progress())?;

    let results = &*lock(&replay.results);
    if json {
        terminal::print_json(results)?;
    } else {
        progress.suspend(|| replay.conclude(results))?;
    }
    Ok(results.status())
}

impl<'a> Replay<'a> {
    fn all(&self) -> Result<(), Error> {
        for batch in self.items.list.chunk_by(|a, b| Arc::ptr_eq(&a.subject, &b.subject)) {
            let examiner = &mut Examiner::new(&batch[0].subject, None, self.stop.flag())?;
            for item in batch {
                match self.one(item, examiner) {
                    Ok(Some(result)) => self.note_verdict(result)?,
                    Ok(None) => {}
                    Err(stopped @ Error::Exec(exec::Error::Stopped)) => return Err(stopped),
                    Err(error) => self.note_error(&error),
                }
                self.done.fetch_add(1, Ordering::Relaxed);
            }
        }
        if let Some(import) = &self.import {
            let import = &mut *lock(import);
            lock(&self.results).imported = Some(import.save(self.stop)?);
            html::refresh(import.outdir())?;
        }
        Ok(())
    }

    /// A finding is gone only if each of its files passes: a fix may cover one and miss another.
    /// So a damaged one has no verdict, unless it still fails.
    fn one(&self, item: &'a Item, examiner: &mut Examiner<'_>) -> Result<Option<Replayed>, Error> {
        let mut damage: Vec<_> =
            item.finding().iter().flat_map(|it| &it.damage).map(ToString::to_string).collect();
        let files = item.read_all().into_iter();
        let files: Vec<_> = files
            .filter_map(|it| it.map_err(|error| damage.push(error.to_string())).ok())
            .collect();
        let is_whole = damage.is_empty();
        damage.into_iter().for_each(|cause| self.note_damage(cause));

        let mut first_verdict = None;
        for (path, input) in files {
            let conditions = item.conditions_of(&path);
            let diagnosis = match item.try_input(examiner, Stimulus::new(&input, &conditions))? {
                Trial::Finding(diagnosis) => *diagnosis,
                Trial::Clean(verdict) => {
                    first_verdict.get_or_insert((verdict, conditions));
                    continue;
                }
            };
            let failing = self.fails(item, diagnosis.signature.kind);
            let result = Replayed::of_finding(item, &diagnosis, failing);
            if let Some(import) = &self.import {
                let is_hang = diagnosis.signature.kind == Kind::Hang;
                let took = if is_hang { Duration::ZERO } else { diagnosis.verdict.run.elapsed };
                let (name, timeout) =
                    (pile::input_name(&path), lock(&item.timing).rerun_limit(false, took));
                let subject = &item.subject;
                lock(import).add(Specimen {
                    path,
                    name,
                    input,
                    conditions: diagnosis.conditions(&conditions),
                    diagnosis,
                    subject,
                    timeout,
                    failing,
                });
            }
            return Ok(Some(result));
        }
        if let Some(path) = item.checkout.as_ref().and_then(|checkout| checkout.missing()) {
            return Err(Error::NotInCheckout(path.to_owned()));
        }
        let Some((verdict, conditions)) = first_verdict.filter(|_| is_whole) else {
            return Ok(None);
        };
        // A mended program may well reject every file in silence, but a broken one says why.
        let is_loud = !verdict.run.output.is_empty() && !self.args.allow_same_error;
        let limit = lock(&item.timing).longer_limit();
        if (is_loud || verdict.looks_unloadable())
            && examiner.refuses_everything(&verdict, &conditions, limit)?
        {
            return Err(Error::Untested(verdict.account()));
        }
        Ok(Some(Replayed::passing(item, &verdict.outcome)))
    }

    fn fails(&self, item: &Item, kind: Kind) -> bool {
        match &self.args.fail_on {
            Some(kinds) => kinds.contains(&kind),
            None if matches!(kind, Kind::Crash | Kind::Mismatch)
                || self.items.source != Source::Outdir =>
            {
                true
            }
            None => item.saved.as_ref().is_some_and(|saved| saved.record.failing),
        }
    }

    fn note_verdict(&self, result: Replayed) -> Result<(), Error> {
        if self.prints_lines {
            self.progress.suspend(|| terminal::print(&result.line()))?;
        }
        if let Some(import) = &self.import {
            lock(import).count_run(result.is_accepted);
        }
        lock(&self.results).findings.push(result);
        Ok(())
    }

    fn note_damage(&self, cause: String) {
        if lock(&self.results).add_damage(&cause) {
            self.progress.suspend(|| terminal::error(&cause));
        }
    }

    fn note_error(&self, error: &Error) {
        let message = error.to_string();
        if lock(&self.results).add_error(&message) {
            self.progress.suspend(|| terminal::error(&message));
        }
    }

    fn show_progress(&self) -> Result<(), Error> {
        let (done, all) = (self.done.load(Ordering::Relaxed), self.items.list.len() as u64);
        self.progress.show(&match done < all {
            true => format!("Replaying {} of {}", text::number(done + 1), text::number(all)),
            false => "Saving the findings, with their stacks".to_owned(),
        });
        Ok(())
    }

    fn conclude(&self, results: &Results) -> Result<(), terminal::Error> {
        match self.items.source {
            Source::One => {}
            Source::Outdir => terminal::print(&results.conclusion())?,
            Source::Pile => terminal::print(&results.by_signature())?,
        }
        match self.args.outdir.as_ref().zip(results.imported.as_ref()) {
            Some((root, imported)) => terminal::print(&findings::imported(root, imported)),
            None => Ok(()),
        }
    }
}
